//! The ensemble model.

use super::{Entry, Unavailable};

pub const MARKOV_ENSEMBLE: Entry = Entry {
    name: "markov-ensemble",
    title: "markov-ensemble",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

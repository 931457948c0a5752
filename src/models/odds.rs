//! The odds model.

use super::{Entry, Unavailable};

pub const MARKOV_ODDS: Entry = Entry {
    name: "markov-odds",
    title: "markov-odds",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

//! The shapley model.

use super::{Entry, Unavailable};

pub const SHAPLEY: Entry = Entry {
    name: "shapley",
    title: "shapley",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

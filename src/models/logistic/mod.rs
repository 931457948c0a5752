//! The logistic model.

use super::{Entry, Unavailable};

pub const LOGISTIC: Entry = Entry {
    name: "logistic",
    title: "logistic",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

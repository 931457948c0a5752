//! The incremental model.

use super::{Entry, Unavailable};

pub const INCREMENTAL: Entry = Entry {
    name: "incremental",
    title: "incremental",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

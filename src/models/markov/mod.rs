//! The markov model.

use super::{Entry, Unavailable};

pub const MARKOV: Entry =
    Entry { name: "markov", title: "markov", description: "", prepare: |_| Err(Unavailable("Not built yet.".into())) };

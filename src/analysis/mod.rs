//! Settings and journeys in, report out.

pub mod findings;
pub mod summary;

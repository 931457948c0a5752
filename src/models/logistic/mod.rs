//! The logistic model.

use super::{Entry, Unavailable};

pub const LOGISTIC: Entry = Entry {
    name: "logistic",
    title: "logistic",
    description: "",
    prepare: |_| Err(Unavailable("Not built yet.".into())),
};

/// The model with another sampling and penalty than the settings name.
pub fn variant(
    study: &super::Study,
    _sampling: crate::settings::Sampling,
    _penalty: crate::settings::Penalty,
) -> Result<Box<dyn super::Model>, Unavailable> {
    (LOGISTIC.prepare)(study)
}

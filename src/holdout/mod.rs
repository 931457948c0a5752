//! The holdout module.

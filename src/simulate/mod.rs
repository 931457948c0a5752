//! The simulate module.

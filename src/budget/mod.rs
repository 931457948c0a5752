//! The budget module.

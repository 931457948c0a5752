//! The report as tables.

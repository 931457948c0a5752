//! What the report supports saying.

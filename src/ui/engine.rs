//! The engine part of the page.

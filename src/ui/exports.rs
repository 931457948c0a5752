//! The exports part of the page.

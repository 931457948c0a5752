//! The canvas/mod part of the page.

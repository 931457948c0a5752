//! The element part of the page.

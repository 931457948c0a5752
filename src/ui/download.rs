//! The download part of the page.

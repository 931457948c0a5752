//! The budget/mod part of the page.

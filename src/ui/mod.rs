//! The page: Yew components over one reducer, inside the custom element.

pub mod budget;
pub mod canvas;
pub mod download;
pub mod element;
pub mod engine;
pub mod exports;

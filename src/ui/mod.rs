//! The page: Yew components over one reducer, inside the custom element.

pub mod budget;
pub mod canvas;
mod changes;
pub mod choices;
pub mod controller;
pub mod download;
pub mod element;
pub mod engine;
pub mod exports;
mod page;
mod shell;
pub mod state;
mod views;
pub mod widgets;

pub use page::Page;
pub use shell::{App, AppProps};

/// The shadow root adopts these, so the page needs no stylesheet of its own.
pub const STYLES: &str = concat!(
    include_str!("../../www/styles/tokens.css"),
    include_str!("../../www/styles/base.css"),
    include_str!("../../www/styles/controls.css"),
    include_str!("../../www/styles/content.css"),
    include_str!("../../www/styles/shell.css"),
    include_str!("../../www/styles/views.css"),
    include_str!("../../www/styles/charts.css"),
    include_str!("../../www/styles/budget.css"),
);

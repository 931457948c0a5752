//! Marketing attribution: which channels earn the conversions, how far to trust that, and where to move the budget.
//!
//! Data flows one way: bytes → table → `Journeys` → fitted models → `Report` → charts, exports, page.
//! `docs/architecture.md` maps the modules.

pub mod budget;
pub mod chart;
pub mod error;
pub mod locale;
pub mod protocol;
pub mod report;
pub mod settings;
pub mod sort;
pub mod sql;
pub mod tables;

#[cfg(feature = "engine")]
pub mod analysis;
#[cfg(feature = "engine")]
mod bulk;
#[cfg(feature = "engine")]
pub mod export;
#[cfg(feature = "engine")]
pub mod holdout;
#[cfg(feature = "engine")]
pub mod input;
#[cfg(feature = "engine")]
pub mod intervals;
#[cfg(feature = "engine")]
pub mod journeys;
#[cfg(feature = "engine")]
pub mod math;
#[cfg(feature = "engine")]
pub mod models;
#[cfg(feature = "engine")]
pub mod parallel;
#[cfg(feature = "engine")]
pub mod session;
#[cfg(feature = "engine")]
pub mod simulate;
#[cfg(feature = "engine")]
pub mod validation;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "page")]
mod json;
#[cfg(feature = "page")]
pub mod ui;
#[cfg(feature = "worker")]
pub mod worker;

pub use error::{Error, ErrorKind, Result};

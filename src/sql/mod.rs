//! The query that builds a path table inside the user's own warehouse.

mod dialect;

pub use dialect::Dialect;

use crate::settings::Settings;
use crate::{Error, Result};

/// Turns the touch log in `table` into a path table, by `settings.input.columns` and `settings.rules`.
pub fn query(dialect: Dialect, table: &str, _settings: &Settings) -> Result<String> {
    Err(Error::settings(format!("There is no {} query for {table} yet.", dialect.title())))
}

//! Files in, journeys out, with every row accounted for.

mod source;

pub use source::{FileInfo, MemorySource, Source, Text};

use crate::journeys::Journeys;
use crate::report::{DataSummary, Preview};
use crate::settings::{InputSettings, Rules, Settings};
use crate::{Error, Result};
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct ParseJob {}

#[derive(Serialize, Deserialize)]
pub struct Parsed {}

impl ParseJob {
    pub fn run(&self, _bytes: &[u8]) -> Parsed {
        Parsed {}
    }
}

pub struct Dataset {}

impl Dataset {
    pub fn journeys(&self, _rules: &Rules) -> Result<(Journeys, DataSummary)> {
        Err(Error::input("Files cannot be read yet."))
    }
}

pub async fn read(_source: &impl Source, _settings: &InputSettings) -> (Preview, Result<Dataset>) {
    (Preview::default(), Ok(Dataset {}))
}

/// Reads files that are in memory, each a name and its contents.
pub fn read_bytes(files: &[(&str, &[u8])], settings: &Settings) -> Result<(Journeys, DataSummary)> {
    let source = MemorySource::new(files);
    let (_, dataset) = read(&source, &settings.input).now_or_never().expect("a source in memory never waits");
    dataset?.journeys(&settings.rules)
}

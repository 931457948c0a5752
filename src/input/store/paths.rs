//! The distinct paths of path tables, step columns and counts.

use crate::Result;
use crate::input::dictionary::{Dictionary, Keys};
use crate::input::exact::Exact;
use crate::input::parse::{self, PathRows, PathSum, PathTable};
use crate::input::{cell, limits};

#[derive(Default)]
pub struct PathStore {
    names: Dictionary,
    table: PathTable,
}

pub struct Paths {
    /// The channel of each code, as the file spells it.
    pub names: Vec<String>,
    pub paths: Keys,
    pub sums: Vec<PathSum>,
    pub ordered: bool,
}

impl PathStore {
    pub fn absorb(&mut self, rows: &PathRows) -> Result<()> {
        let codes: Vec<_> = rows.names.iter().map(|name| self.names.code(name.as_bytes()) as u16).collect();
        if self.names.keys.len() > limits::LABELS {
            return Err(limits::too_many_channels());
        }
        let mut path = Vec::new();
        rows.paths.iter().zip(&rows.sums).try_for_each(|(steps, sum)| {
            path.clear();
            path.extend(parse::steps(steps).map(|step| codes[step]));
            self.table.add(&path, sum)
        })
    }

    pub fn finish(self, ordered: bool) -> Paths {
        Paths {
            names: self.names.keys.iter().map(cell::name).collect(),
            paths: self.table.paths.keys,
            sums: self.table.sums,
            ordered,
        }
    }
}

/// How many journeys' touches each code has.
pub fn touches(paths: &Keys, sums: &[PathSum], codes: usize) -> Vec<f64> {
    let mut touches = vec![Exact::default(); codes];
    for (path, sum) in paths.iter().zip(sums) {
        let mut journeys = sum.conversions;
        journeys += sum.nulls;
        parse::steps(path).for_each(|step| touches[step] += journeys);
    }
    touches.into_iter().map(Exact::get).collect()
}

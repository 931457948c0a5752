//! Journeys from stored paths.

use super::Channels;
use crate::input::ledger::{Reason, Tally};
use crate::input::parse::{self, PathSum, PathTable};
use crate::input::store::{self, Paths};
use crate::journeys::{ChannelId, Journeys};
use crate::settings::Rules;
use crate::{Error, Result};

pub fn from_paths(paths: &Paths, channels: &Channels, rules: &Rules, tally: &mut Tally) -> Result<Journeys> {
    super::selection::refuse_rules_on_time(rules)?;
    if let Some(filter) = rules.filters.first() {
        return Err(Error::settings(format!(
            "There is no feature \"{}\" to filter on: only touch logs have features.",
            filter.column
        )));
    }
    let table = apply_rules(paths, channels, rules, tally)?;
    let (names, ranks) = channels.ranked(&store::touches(&table.paths.keys, &table.sums, channels.names.len()));
    let ranked = |(path, sum)| {
        let mut path: Vec<ChannelId> = parse::steps(path).map(|channel| ranks[channel]).collect();
        if !paths.ordered {
            path.sort_unstable();
        }
        (path, sum)
    };
    let mut sorted: Vec<(_, &PathSum)> = table.paths.keys.iter().zip(&table.sums).map(ranked).collect();
    sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut journeys = Journeys { channels: names, offsets: vec![0], ordered: paths.ordered, ..Journeys::default() };
    for (path, sum) in sorted {
        journeys.touches.extend(path);
        journeys.offsets.push(journeys.touches.len() as u32);
        journeys.weights.push(sum.conversions.get(), sum.nulls.get(), sum.value.get());
    }
    Ok(journeys)
}

fn apply_rules(paths: &Paths, channels: &Channels, rules: &Rules, tally: &mut Tally) -> Result<PathTable> {
    let (mut table, mut path) = (PathTable::default(), Vec::new());
    for (steps, sum) in paths.paths.iter().zip(&paths.sums) {
        path.clear();
        path.extend(parse::steps(steps).filter_map(|step| channels.of[step]));
        if !paths.ordered {
            path.sort_unstable();
        }
        if rules.drop_direct {
            channels.drop_direct(&mut path, |&channel| channel);
        }
        if rules.collapse_repeats {
            path.dedup();
        }
        let has_journeys = sum.conversions.get() + sum.nulls.get() > 0.0;
        let entry = tally.of(match () {
            () if !has_journeys => Reason::NotConverting,
            () if path.is_empty() => Reason::NoTouch,
            () => Reason::Used,
        });
        entry.rows += sum.rows;
        entry.conversions += sum.conversions;
        entry.value += sum.value;
        if has_journeys && !path.is_empty() {
            table.add(&path, sum)?;
        }
    }
    Ok(table)
}

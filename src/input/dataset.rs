//! Everything that was read, from which journeys can be built under any rules.

use super::build::{self, Channels};
use super::cell::time::{self, DAY};
use super::cell::words::compact;
use super::exact::Exact;
use super::ledger::{Note, Tally};
use super::parse::SpendRows;
use super::store::{self, Log, Paths};
use crate::journeys::{Journeys, Times};
use crate::report::{Amount, DataSummary, Fate, FileSummary, SpendItem, SpendSummary};
use crate::settings::Rules;
use crate::{Error, Result};
use std::collections::BTreeMap;

/// Without a timeout or a lookback, a journey counts as open if it was touched this near the end of the data.
const OPEN_DAYS: f64 = 7.0;

pub struct Dataset {
    pub(super) content: Content,
    pub(super) spend: Option<SpendRows>,
    /// The rows whose fate was settled in reading.
    pub(super) tally: Tally,
    pub(super) warning: Option<String>,
    pub(super) parts: Vec<String>,
    pub(super) files: Vec<FileSummary>,
    pub(super) currency: Option<String>,
    pub(super) notices: Vec<String>,
}

pub(super) enum Content {
    Log(Log),
    Paths(Paths),
}

impl Content {
    /// The channel that each code stands for, as the file spells it, and its touches.
    pub fn touches_by_name(&self) -> Vec<(&str, f64)> {
        match self {
            Self::Log(log) => build::label_channels(log),
            Self::Paths(paths) => paths
                .names
                .iter()
                .map(String::as_str)
                .zip(store::touches(&paths.paths, &paths.sums, paths.names.len()))
                .collect(),
        }
    }
}

impl Dataset {
    pub fn journeys(&self, rules: &Rules) -> Result<(Journeys, DataSummary)> {
        let mut tally = self.tally.clone();
        let channels = Channels::new(&self.content.touches_by_name(), rules)?;
        let mut journeys = match &self.content {
            Content::Log(log) => build::from_log(log, &channels, rules, &mut tally)?,
            Content::Paths(paths) => build::from_paths(paths, &channels, rules, &mut tally)?,
        };
        let unattributed = tally.sum(Fate::Unattributed);
        (journeys.unattributed_conversions, journeys.unattributed_value) =
            (unattributed.conversions.get(), unattributed.value.get());
        if tally.sum(Fate::Used).conversions == Exact::default() {
            return Err(nothing_to_credit(&tally));
        }
        let span = journeys.times.as_ref().map(span);
        if let Some((times, (_, last))) = journeys.times.as_ref().zip(span) {
            let since = last - rules.timeout_days.or(rules.lookback_days).unwrap_or(OPEN_DAYS) * DAY;
            let open =
                times.ends.iter().zip(&journeys.weights.nulls).filter(|&(&end, &nulls)| (end > since) & (nulls > 0.0));
            tally.note(Note::Open, open.count() as u64);
        }
        let period = span.filter(|_| journeys.times.as_ref().is_some_and(|times| times.calendar)).and_then(days);
        let spend = self.spend.as_ref().map(|spend| spend_summary(spend, &channels, rules));
        let summary = DataSummary { period, spend, ..self.summary(&journeys, &tally) };
        Ok((journeys, summary))
    }

    fn summary(&self, journeys: &Journeys, tally: &Tally) -> DataSummary {
        let (mut total, unattributed, weights) =
            (tally.sum(Fate::Used), tally.sum(Fate::Unattributed), &journeys.weights);
        let (converting, nulls) = (total.conversions.get(), weights.total_nulls());
        total.conversions += unattributed.conversions;
        total.value += unattributed.value;
        let touches = |journey: usize| {
            journeys.span(journey).len() as f64 * (weights.conversions[journey] + weights.nulls[journey])
        };
        let direct = (tally.noted(Note::ReadAsDirect) > 0)
            .then(|| "Visits with no source or medium were read as Direct.".to_owned());
        DataSummary {
            conversions: total.conversions.get(),
            value: total.value.get(),
            channels: journeys.channels.clone(),
            unattributed: Amount { conversions: journeys.unattributed_conversions, value: journeys.unattributed_value },
            journeys: converting + nulls,
            nulls,
            touches: (0..journeys.len()).map(touches).sum(),
            currency: self.currency.clone(),
            files: self.files.clone(),
            ledger: tally.ledger(&self.parts, self.warning.clone()),
            notices: self.notices.iter().cloned().chain(direct).chain(look_alikes(&journeys.channels)).collect(),
            ..DataSummary::default()
        }
    }
}

/// Names that differ only in punctuation may be one channel, but only the user can say.
fn look_alikes(channels: &[String]) -> Option<String> {
    let mut seen = BTreeMap::new();
    let (first, second) = channels
        .iter()
        .find_map(|name| Some((seen.insert(Some(compact(name)).filter(|key| !key.is_empty())?, name)?, name)))?;
    Some(format!("\"{first}\" and \"{second}\" were read as two channels. If they are one, merge them (rules.rename)."))
}

fn nothing_to_credit(tally: &Tally) -> Error {
    if tally.sum(Fate::Filtered).rows > 0 {
        return Error::settings(
            "The journey rules leave no conversion that has a touch. Widen the dates, filters or lookback.",
        );
    }
    Error::input(
        "No conversion has a touch before it. Check that touches and conversions have the same ids, and that the channel \
         column is filled.",
    )
}

/// The first and last time.
fn span(times: &Times) -> (f64, f64) {
    let first = times.touches.iter().fold(f64::INFINITY, |first, &time| if time < first { time } else { first });
    (first, times.ends.iter().fold(f64::NEG_INFINITY, |last, &time| if time > last { time } else { last }))
}

fn days((first, last): (f64, f64)) -> Option<[String; 2]> {
    Some([time::day(first)?, time::day(last)?])
}

fn spend_summary(spend: &SpendRows, channels: &Channels, rules: &Rules) -> SpendSummary {
    let (mut items, mut total) = (BTreeMap::<String, (String, Exact)>::new(), Exact::default());
    for (name, &amount) in &spend.items {
        if let Some(name) = channels.name_for(if name.is_empty() { "(no channel)" } else { name }, rules) {
            items.entry(name.to_lowercase()).or_insert((name, Exact::default())).1 += amount;
            total += amount;
        }
    }
    let items = items.into_values().map(|(name, spend)| SpendItem { name, spend: spend.get() }).collect();
    SpendSummary { total: total.get(), period: spend.period.and_then(days), items }
}

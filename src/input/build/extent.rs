//! How much the finished journeys hold, and over what time.

use crate::input::cell::time::DAY;
use crate::journeys::Journeys;
use crate::settings::Rules;
use std::ops::Range;

/// Without a timeout or a lookback, a journey counts as open if it was touched this near the end of the data.
const OPEN_DAYS: f64 = 7.0;
/// A browser optimises a function only between calls, so long passes are made in many.
const JOURNEYS_PER_CALL: usize = 1 << 12;

pub struct Extent {
    pub touches: f64,
    pub nulls: f64,
    /// The first and last time, if there are times.
    pub first: f64,
    pub last: f64,
}

fn ranges(journeys: &Journeys) -> impl Iterator<Item = Range<usize>> {
    (0..journeys.len()).step_by(JOURNEYS_PER_CALL).map(|start| start..journeys.len().min(start + JOURNEYS_PER_CALL))
}

impl Extent {
    pub fn of(journeys: &Journeys) -> Self {
        let mut extent = Self { touches: 0.0, nulls: 0.0, first: f64::INFINITY, last: f64::NEG_INFINITY };
        ranges(journeys).for_each(|range| extent.add(journeys, range));
        extent
    }

    #[inline(never)]
    fn add(&mut self, journeys: &Journeys, range: Range<usize>) {
        for journey in range {
            let (span, nulls) = (journeys.span(journey), journeys.weights.nulls[journey]);
            self.touches += span.len() as f64 * (journeys.weights.conversions[journey] + nulls);
            self.nulls += nulls;
            if let Some(times) = &journeys.times {
                if times.touches[span.start] < self.first {
                    self.first = times.touches[span.start];
                }
                if times.ends[journey] > self.last {
                    self.last = times.ends[journey];
                }
            }
        }
    }

    pub fn open_journeys(&self, journeys: &Journeys, rules: &Rules) -> u64 {
        #[inline(never)]
        fn count(ends: &[f64], nulls: &[f64], since: f64) -> u64 {
            ends.iter().zip(nulls).filter(|&(&end, &nulls)| (end > since) & (nulls > 0.0)).count() as u64
        }
        let Some(times) = &journeys.times else { return 0 };
        let since = self.last - rules.timeout_days.or(rules.lookback_days).unwrap_or(OPEN_DAYS) * DAY;
        ranges(journeys).map(|range| count(&times.ends[range.clone()], &journeys.weights.nulls[range], since)).sum()
    }
}

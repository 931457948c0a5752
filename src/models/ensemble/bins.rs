//! Cuts a numeric feature into quantile bins.

use super::levels::{Levels, MISSING};
use crate::journeys::Journeys;
use crate::math::random::mix;
use crate::sort::Arrange;

const BINS: usize = 10;
/// The quantiles of this many touches are within a percentile of those of all.
const SAMPLE: usize = 1 << 15;

/// `values` has one number per touch, or NaN.
pub fn levels(journeys: &Journeys, values: &[f32]) -> Levels {
    let cuts = cuts(sample(journeys, values));
    let mut padded = [f32::INFINITY; BINS];
    padded[..cuts.len()].copy_from_slice(&cuts);
    let bin = |&value: &f32| u32::from(!value.is_nan()) + padded.iter().map(|&cut| u32::from(value > cut)).sum::<u32>();
    let names = (0..=cuts.len()).map(|bin| match (bin.checked_sub(1).map(|below| cuts[below]), cuts.get(bin)) {
        (None, None) => "any".into(),
        (None, Some(most)) => format!("up to {most}"),
        (Some(least), Some(most)) => format!("over {least}, up to {most}"),
        (Some(least), None) => format!("over {least}"),
    });
    Levels { names: std::iter::once(MISSING.into()).chain(names).collect(), of_touch: values.iter().map(bin).collect() }
}

/// `(value, journeys)` for one touch in every stretch, picked unevenly so as not to fall in step with the journeys.
fn sample(journeys: &Journeys, values: &[f32]) -> Vec<(f32, f64)> {
    let stretch = values.len().div_ceil(SAMPLE).max(1);
    let touches =
        (0..values.len()).step_by(stretch).map(|first| first + (mix(0, first as u64) % stretch as u64) as usize);
    let mut journey = 0;
    let weighted = |touch: usize| {
        while journeys.span(journey).end <= touch {
            journey += 1;
        }
        (values[touch], journeys.weights.conversions[journey] + journeys.weights.nulls[journey])
    };
    touches.filter(|&touch| values.get(touch).is_some_and(|value| !value.is_nan())).map(weighted).collect()
}

/// The greatest value of each bin but the last. Equal values stay in one bin, so there may be fewer than asked for.
fn cuts(mut sample: Vec<(f32, f64)>) -> Vec<f32> {
    sample.arrange_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = sample.iter().map(|(_, weight)| weight).sum();
    let groups: Vec<_> = sample.chunk_by(|a, b| a.0 == b.0).collect();
    let (mut cuts, mut passed, mut full_bins) = (Vec::new(), 0.0, 0);
    for group in groups.iter().take(groups.len().saturating_sub(1)) {
        passed += group.iter().map(|(_, weight)| weight).sum::<f64>();
        let filled = ((passed * BINS as f64 / total) as usize).min(BINS - 1);
        // With few distinct values each is a bin, however rare.
        if filled > full_bins || groups.len() <= BINS {
            cuts.push(group[0].0);
            full_bins = filled;
        }
    }
    cuts
}

//! The choices that are made once, on all the data: the reading, the use of times, and whether to show a baseline.

use super::estimate::Estimate;
use super::lift::Effects;
use super::likelihood::Data;
use super::parameters::{BASE, FADE_BY_TIME, Layout, place};
use super::patterns::{Groups, Patterns};
use super::posterior::{Posterior, Prior};
use super::reading::{Chances, Reading};
use crate::journeys::Journeys;
use std::sync::Arc;

/// Standard errors by which a parameter must be above 0 to settle a choice.
const CLEAR: f64 = 3.0;
/// The most, as a share of the conversions, that the baseline may rest on one channel or be left open by noise.
const MOST_BASELINE_SHIFT: f64 = 0.15;
/// Only the weakest channels can hold the baseline down.
const WEAKEST_TRIED: usize = 3;

pub struct Incremental {
    pub journeys: Arc<Journeys>,
    pub groups: Groups,
    pub layout: Layout,
    /// The reading that explains the data better.
    pub best: Fitted,
    /// The other, where touches have an order.
    pub other: Option<Fitted>,
    pub has_baseline: bool,
}

pub struct Fitted {
    pub patterns: Arc<Patterns>,
    pub estimate: Estimate,
}

impl Incremental {
    pub fn choose(journeys: Arc<Journeys>) -> Option<Self> {
        let groups = Groups::of(&journeys);
        let layout = Layout::new(&journeys, &groups);
        let patterns = Arc::new(Patterns::without_times(&journeys, &groups));
        let (best, other) = both_readings(&journeys, &layout, &patterns, 2 * groups.count)?;
        let fitted = |estimate| Fitted { patterns: patterns.clone(), estimate };
        let best = with_times(&journeys, &layout, &patterns, &best).unwrap_or_else(|| fitted(best));
        let mut model = Self { journeys, groups, layout, best, other: other.map(fitted), has_baseline: false };
        model.has_baseline = model.baseline_shift() <= MOST_BASELINE_SHIFT;
        Some(model)
    }

    pub fn effects<'a>(&'a self, fitted: &'a Fitted, values: Vec<f64>) -> Effects<'a> {
        let response = fitted.estimate.response(&self.layout, values);
        Effects { journeys: &self.journeys, patterns: &fitted.patterns, chances: &fitted.estimate.chances, response }
    }

    /// The values for credit. An effect that is more likely absent than present gets none: its mean is above 0 only
    /// because it cannot be below.
    pub fn credible_values(&self, fitted: &Fitted, posterior: &Posterior) -> Vec<f64> {
        let mut values = posterior.values(&fitted.estimate.priors);
        let strengths = self.layout.effects.start..self.layout.prompts.end;
        strengths.filter(|&index| posterior.present[index] < 0.5).for_each(|index| values[index] = 0.0);
        values[super::parameters::FRESH] = values[super::parameters::FRESH].clamp(-1.0, 1.0);
        values
    }

    /// Nobody without a touch is in the data, so the baseline is an extrapolation. This is how far it moves when one
    /// of the weakest channels no longer bounds it, or by chance alone.
    fn baseline_shift(&self) -> f64 {
        let (estimate, weights) = (&self.best.estimate, &self.journeys.weights);
        let baseline = |values: Vec<f64>| {
            1.0 - self.effects(&self.best, values).lost_without(weights, |_| true).conversions
                / weights.total_conversions()
        };
        let values = estimate.values();
        let places = |group| {
            [&self.layout.effects, &self.layout.prompts].into_iter().filter_map(move |block| place(block, group))
        };
        let strength = |group: usize| places(group).map(|index| values[index]).sum::<f64>();
        let mut weakest: Vec<usize> = (0..self.layout.prompts.len().max(self.groups.count.min(32))).collect();
        weakest.sort_by(|&a, &b| strength(a).total_cmp(&strength(b)));
        let freed = weakest.into_iter().take(WEAKEST_TRIED).map(|group| {
            let mut priors = estimate.priors.clone();
            places(group).for_each(|index| priors[index] = Prior::normal(0.0, 3.0));
            estimate.posterior.clone().settle(&priors).values(&priors)
        });
        let by_chance = [-1.645, 1.645].map(|z| estimate.posterior.given(BASE, z).values(&estimate.priors));
        let central = baseline(values.clone());
        let shifts: Vec<f64> = freed.chain(by_chance).map(|values| (baseline(values) - central).abs()).collect();
        shifts.into_iter().fold(0.0, f64::max)
    }
}

/// The better reading, and the other.
fn both_readings(
    journeys: &Journeys,
    layout: &Layout,
    patterns: &Patterns,
    kinds: usize,
) -> Option<(Estimate, Option<Estimate>)> {
    let outcomes = &patterns.outcomes(&journeys.weights);
    let search = |reading, open: &[bool], start| {
        let chances = &Chances { reading, open: open.to_vec() };
        Estimate::search(layout, Data { patterns, outcomes, chances }, start, None)
    };
    let all_open = vec![true; kinds];
    if !journeys.ordered {
        return Some((search(Reading::PerJourney, &all_open, None)?, None));
    }
    let both = |open: &[bool]| {
        let per_journey = search(Reading::PerJourney, open, None)?;
        let per_touch = search(Reading::PerTouch, open, None)?;
        let touch_wins = per_touch.evidence > per_journey.evidence;
        Some(if touch_wins { (per_touch, Some(per_journey)) } else { (per_journey, Some(per_touch)) })
    };
    let open = Chances::open_kinds(patterns, outcomes, kinds);
    let readings = both(&open)?;
    // Where no touch works later on, one that no conversion follows is simply one with no effect.
    if open == all_open || history_matters(layout, &readings.0) { Some(readings) } else { both(&all_open) }
}

fn history_matters(layout: &Layout, estimate: &Estimate) -> bool {
    use super::parameters::{FADE_BY_TOUCH, FRESH};
    let values = estimate.values();
    let lasts = (1.0 - values[FRESH]) * libm::exp(-values[FADE_BY_TOUCH]) > 0.2;
    lasts && layout.effects.clone().any(|index| estimate.posterior.z(index) > CLEAR)
}

/// The estimate with effects that fade with time, if they clearly do. Otherwise a log gives what its path table gives.
fn with_times(journeys: &Journeys, layout: &Layout, patterns: &Patterns, untimed: &Estimate) -> Option<Fitted> {
    let patterns = patterns.with_times(journeys)?;
    let data = Data { patterns: &patterns, outcomes: &patterns.outcomes(&journeys.weights), chances: &untimed.chances };
    let mut start = untimed.values();
    start[FADE_BY_TIME] = 0.0;
    let glance = Estimate::search(layout, data, Some(start), Some(1))?;
    let estimate = (glance.posterior.z(FADE_BY_TIME) > CLEAR)
        .then(|| Estimate::search(layout, data, Some(glance.values()), None))??;
    Some(Fitted { patterns: Arc::new(patterns), estimate })
}

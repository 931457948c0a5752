//! The model's parameters, and what is believed about each before the data is seen.

use super::patterns::{Groups, PLACES, place_of, touch_at};
use super::posterior::Prior;
use crate::journeys::Journeys;
use std::ops::Range;

/// The level of the response with no touch.
pub const BASE: usize = 0;
/// How effects combine: 0 multiplies the odds, 1 adds to them, and above 1 they crowd each other out.
pub const BEND: usize = 1;
/// How low a ceiling the odds have.
pub const CEILING: usize = 2;
/// From -1, where a touch only works later, to 1, where it only works at once.
pub const FRESH: usize = 3;
/// How fast an effect fades with each later touch, and with time.
pub const FADE_BY_TOUCH: usize = 4;
pub const FADE_BY_TIME: usize = 5;
/// A channel's nth touch counts n to the power of minus this.
pub const WEAR: usize = 6;
/// The log of how much more the other types count than the commonest.
pub const TYPE: usize = 7;
/// How the odds vary with the length so far, and for returning users. No channel gets credit for these two.
pub const LENGTH: usize = 8;
pub const RETURNING: usize = 9;
/// How much of the base comes only at the first touch, only where journeys tend to end, or anew with each touch.
pub const BASE_AT_START: usize = 10;
pub const BASE_AT_END: usize = 11;
pub const BASE_PER_TOUCH: usize = 12;
pub const LENGTH2: usize = 13;
pub const ENDING: usize = 14;
const SHARED: usize = 15;

/// Only the most touched groups can depart from the shared shape.
const MOST_DETAILED: usize = 32;

/// Where the parameters of the groups lie, after the shared ones.
pub struct Layout {
    /// The effect of one touch.
    pub effects: Range<usize>,
    /// A further effect, on the conversion that may follow at once.
    pub prompts: Range<usize>,
    /// Departures from `WEAR` and `TYPE`.
    pub wears: Range<usize>,
    pub types: Range<usize>,
    pub cells: usize,
    /// By class of length so far: how much more often than usual journeys end there.
    pub endings: [f64; PLACES],
    ordered: bool,
    pub mean_length: f64,
}

impl Layout {
    pub fn new(journeys: &Journeys, groups: &Groups) -> Self {
        let detailed = groups.count.min(MOST_DETAILED);
        let after = |before: &Range<usize>, wanted: bool| before.end..before.end + if wanted { detailed } else { 0 };
        let effects = SHARED..SHARED + groups.count;
        let prompts = after(&effects, journeys.ordered);
        let wears = after(&prompts, true);
        let types = after(&wears, groups.commonest_type.is_some());
        let weight = |journey: usize| journeys.weights.conversions[journey] + journeys.weights.nulls[journey];
        let touches: f64 = (0..journeys.len()).map(|j| weight(j) * journeys.span(j).len() as f64).sum();
        let mean_length = touches / (0..journeys.len()).map(weight).sum::<f64>();
        Self {
            effects,
            prompts,
            wears,
            types,
            cells: groups.cells(),
            endings: endings(journeys),
            ordered: journeys.ordered,
            mean_length,
        }
    }

    pub fn len(&self) -> usize {
        self.types.end
    }

    /// What adds to the level at a place, whatever the touches.
    pub fn base_terms(&self, place: usize) -> [(usize, f64); 4] {
        [
            (BASE, 1.0),
            (BASE_AT_START, f64::from(place == 0)),
            (BASE_AT_END, self.endings[place] - 1.0),
            (BASE_PER_TOUCH, touch_at(place) as f64 / self.mean_length),
        ]
    }

    /// What adds to the log odds at a place.
    pub fn scale_terms(&self, place: usize) -> [(usize, f64); 3] {
        let length = libm::log((touch_at(place) + 1) as f64 / self.mean_length);
        [(LENGTH, length), (LENGTH2, length * length), (ENDING, libm::log(self.endings[place]))]
    }

    /// Every channel alike, and together a modest part of the response.
    pub fn start(&self) -> Vec<f64> {
        let mut values = vec![0.0; self.len()];
        (values[BASE], values[BEND], values[WEAR]) = (-0.4, 0.5, 0.3);
        values[self.effects.clone()].fill(0.5 / self.mean_length);
        values
    }

    /// Most parameters are believed to be exactly 0 until the data says otherwise, so that detail which a market does
    /// not have adds no noise. The size of an effect is judged from the current `values` of them all.
    pub fn priors(&self, values: &[f64], present: Option<&[f64]>, per_touch: bool) -> Vec<Prior> {
        let strengths = &values[self.effects.start..self.prompts.end];
        let mean_square = strengths.iter().map(|value| value * value).sum::<f64>() / self.effects.len() as f64;
        let size = 1.3 * mean_square.sqrt().max(0.05 / self.mean_length);
        let fade = (2.0 / self.mean_length).min(0.5);
        let if_ordered = |chance: f64| if self.ordered { chance } else { 0.0 };

        let mut priors = vec![Prior::normal(0.0, 3.0); self.len()];
        priors[BEND] = Prior::normal(0.6, 0.6);
        priors[CEILING] = Prior::positive(0.2).with_chance(0.3);
        priors[FRESH] = Prior::normal(0.0, 0.6).with_chance(if_ordered(0.3));
        priors[FADE_BY_TOUCH] = Prior::positive(fade).with_chance(if_ordered(0.5));
        priors[FADE_BY_TIME] = Prior::positive(fade).with_chance(0.5);
        priors[WEAR] = Prior::normal(0.5, 0.8);
        priors[TYPE] = Prior::normal(0.0, 1.0).with_chance(0.7);
        priors[LENGTH] = Prior::normal(0.0, 0.4).with_chance(0.2);
        let if_per_touch = |chance: f64| if per_touch { chance } else { 0.0 };
        priors[ENDING] = Prior::normal(if per_touch { 1.0 } else { -1.0 }, 0.2).with_chance(if_ordered(0.2));
        priors[LENGTH2] = Prior::normal(0.0, 0.15).with_chance(0.0);
        priors[BASE_AT_START] = Prior::positive(0.7).with_chance(if_per_touch(0.1));
        priors[BASE_AT_END] = Prior::positive(0.4).with_chance(if_per_touch(0.3));
        priors[BASE_PER_TOUCH] = Prior::positive(0.4).with_chance(0.3);
        let learnt = |block: &Range<usize>, chance: f64, weight: f64| {
            present.map_or(chance, |present| {
                (present[block.clone()].iter().sum::<f64>() + weight * chance) / (block.len() as f64 + weight)
            })
        };
        let effect = learnt(&self.effects, 0.75, 12.0);
        let prompt = learnt(&self.prompts, 0.1, 4.0);
        priors[self.effects.clone()].fill(Prior::positive(size).with_chance(effect));
        priors[self.prompts.clone()].fill(Prior::positive(size).with_chance(prompt));
        priors[self.wears.clone()].fill(Prior::normal(0.0, 0.6).with_chance(0.3));
        priors[self.types.clone()].fill(Prior::normal(0.0, 0.7).with_chance(0.3));
        priors
    }
}

/// The place of a group's parameter in one of the layout's blocks, if it has one there.
pub fn place(block: &Range<usize>, group: usize) -> Option<usize> {
    block.clone().nth(group)
}

fn endings(journeys: &Journeys) -> [f64; PLACES] {
    let (mut ended, mut reached) = ([0.0; PLACES], [0.0; PLACES]);
    for journey in 0..journeys.len() {
        let (last, nulls) = (journeys.span(journey).len() - 1, journeys.weights.nulls[journey]);
        ended[place_of(last)] += nulls;
        reached[place_of(last)] += nulls;
        (0..last).for_each(|touch| reached[place_of(touch)] += nulls + journeys.weights.conversions[journey]);
    }
    let usual = ended.iter().sum::<f64>() / reached.iter().sum::<f64>();
    let mut rate = usual;
    std::array::from_fn(|place| {
        rate = (ended[place] + 5.0) / (reached[place] + 5.0 / rate);
        rate / usual
    })
}

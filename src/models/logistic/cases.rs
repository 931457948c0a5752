//! What the regression is fitted to: one case per journey, or one per user.

use super::counts::Counts;
use super::neighbours::Neighbours;
use crate::journeys::{Journeys, Weights};
use crate::math::regression::{Problem, Restraint, Rows};
use crate::models::{Study, Unavailable};
use crate::settings::Unit;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use xxhash_rust::xxh64::xxh64;

pub(super) struct Cases {
    counts: Arc<Counts>,
    pub rows: Arc<Rows>,
    /// `None` where each journey is a case.
    users: Option<Vec<User>>,
    neighbours: OnceLock<Result<Neighbours, Unavailable>>,
}

struct User {
    first_journey: u32,
    row: u32,
    converted: bool,
}

/// The weight of each outcome, per row.
#[derive(Clone)]
pub(super) struct Outcomes {
    pub positives: Vec<f64>,
    pub negatives: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) enum Class {
    Positive,
    Negative,
}

impl Cases {
    /// Without user ids, each journey is a person of its own, so the units are the same.
    pub fn of(study: &Study, unit: Unit) -> Arc<Self> {
        struct ByJourney(Arc<Cases>);
        struct ByUser(Arc<Cases>);
        match unit == Unit::User && study.journeys.users.is_some() {
            true => study.shared(|| ByUser(Arc::new(Self::by_user(Counts::of(study))))).0.clone(),
            false => study.shared(|| ByJourney(Arc::new(Self::by_journey(Counts::of(study))))).0.clone(),
        }
    }

    fn by_journey(counts: Arc<Counts>) -> Self {
        Self { rows: counts.rows.clone(), counts, users: None, neighbours: OnceLock::new() }
    }

    fn by_user(counts: Arc<Counts>) -> Self {
        let journeys: &Journeys = &counts.journeys;
        let spans = || crate::holdout::user_spans(journeys.users.as_deref().unwrap_or_default());
        let touches = |span: Range<usize>| journeys.offsets[span.start] as usize..journeys.offsets[span.end] as usize;
        let (rows, row_of_user) = counts.columns.count(journeys, spans().map(touches));
        let user = |(span, row): (Range<usize>, u32)| User {
            first_journey: span.start as u32,
            row,
            converted: journeys.weights.conversions[span].iter().any(|&conversions| conversions > 0.0),
        };
        let users = Some(spans().zip(row_of_user).map(user).collect());
        Self { rows: Arc::new(rows), counts, users, neighbours: OnceLock::new() }
    }

    pub fn unit(&self) -> Unit {
        if self.users.is_some() { Unit::User } else { Unit::Journey }
    }

    pub fn outcomes(&self, weights: &Weights) -> Outcomes {
        let (mut positives, mut negatives) = (vec![0.0; self.rows.len()], vec![0.0; self.rows.len()]);
        let Some(users) = &self.users else {
            for (&row, (conversions, nulls)) in
                self.counts.row_of_journey.iter().zip(weights.conversions.iter().zip(&weights.nulls))
            {
                positives[row as usize] += conversions;
                negatives[row as usize] += nulls;
            }
            return Outcomes { positives, negatives };
        };
        // Folds and resamples take users whole, so any one journey tells how many times its user was taken.
        for user in users {
            let size = |weights: &Weights| {
                weights.conversions[user.first_journey as usize] + weights.nulls[user.first_journey as usize]
            };
            let class = if user.converted { &mut positives } else { &mut negatives };
            class[user.row as usize] += size(weights) / size(&self.counts.journeys.weights);
        }
        Outcomes { positives, negatives }
    }

    pub fn neighbours(&self) -> Result<&Neighbours, Unavailable> {
        let find = || Neighbours::among(&self.rows, &self.outcomes(&self.counts.journeys.weights));
        self.neighbours.get_or_init(find).as_ref().map_err(Clone::clone)
    }
}

impl Outcomes {
    pub fn of(&self, class: Class) -> &[f64] {
        match class {
            Class::Positive => &self.positives,
            Class::Negative => &self.negatives,
        }
    }

    pub fn of_mut(&mut self, class: Class) -> &mut Vec<f64> {
        match class {
            Class::Positive => &mut self.positives,
            Class::Negative => &mut self.negatives,
        }
    }

    pub fn total(&self, class: Class) -> f64 {
        self.of(class).iter().sum()
    }

    pub fn minority(&self) -> Class {
        if self.total(Class::Positive) <= self.total(Class::Negative) { Class::Positive } else { Class::Negative }
    }

    /// Not finite where an outcome is missing.
    pub fn log_odds(&self) -> f64 {
        libm::log(self.total(Class::Positive) / self.total(Class::Negative))
    }

    /// The same for equal weights and, but for a chance of 1 in 2⁶⁴, different for others.
    pub fn fingerprint(&self) -> u64 {
        xxh64(bytemuck::cast_slice(&self.negatives), xxh64(bytemuck::cast_slice(&self.positives), 0))
    }

    pub fn problem<'a>(&'a self, rows: &'a Rows, restraint: Restraint) -> Problem<'a> {
        Problem { rows, positives: &self.positives, negatives: &self.negatives, restraint }
    }
}

impl Class {
    pub fn other(self) -> Self {
        match self {
            Self::Positive => Self::Negative,
            Self::Negative => Self::Positive,
        }
    }
}

/// How many cases a weight stands for. Those of a fractional weight share it equally.
pub(super) fn units(weight: f64) -> u64 {
    // The cap keeps a sum over all rows within 64 bits.
    let whole = weight.min(1e11) as u64;
    whole + u64::from(weight > whole as f64)
}

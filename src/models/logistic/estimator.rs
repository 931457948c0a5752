//! Fits the coefficients: resample, solve, and move the intercept back to the true rate.

use super::cases::{Cases, Class, Outcomes};
use super::counts::Counts;
use super::undersample::Undersampler;
use super::{smote, strength};
use crate::journeys::Weights;
use crate::math::random::{self, Random};
use crate::math::regression::{Restraint, Rows, Solution};
use crate::models::{Study, Unavailable};
use crate::settings::{LogisticSettings, Sampling, Unit};
use std::sync::Arc;

const BAGS: usize = 25;
/// A smaller coefficient is rounding error, as for a constant column, and its sign must not decide who gets credit.
const NEGLIGIBLE: f64 = 1e-7;

pub(super) struct Estimator {
    pub counts: Arc<Counts>,
    pub c: f64,
    /// The fit to all of the data.
    pub solution: Solution,
    /// The same before its intercept was moved, which is where other resampled fits end up too.
    start: Solution,
    method: Method,
}

struct Method {
    cases: Arc<Cases>,
    restraints: Vec<Restraint>,
    sampling: Sampling,
    seed: u32,
}

impl Estimator {
    pub fn new(
        study: &Study,
        counts: Arc<Counts>,
        cases: Arc<Cases>,
        settings: &LogisticSettings,
    ) -> Result<Self, Unavailable> {
        let outcomes = cases.outcomes(&study.journeys.weights);
        check(&outcomes, cases.unit())?;
        let c = strength::choose(study, &cases, settings);
        let restraints = strength::restraints(settings.penalty, c, cases.rows.columns());
        let method = Method { cases, restraints, sampling: settings.sampling, seed: study.settings.seed };
        let (start, shift) = method.solve(outcomes, None)?;
        Ok(Self { counts, c, solution: finish(start.clone(), shift), start, method })
    }

    pub fn unit(&self) -> Unit {
        self.method.cases.unit()
    }

    pub fn refit(&self, weights: &Weights) -> Result<Solution, Unavailable> {
        let outcomes = self.method.cases.outcomes(weights);
        check(&outcomes, self.unit())?;
        let (solution, shift) = self.method.solve(outcomes, Some(&self.start))?;
        Ok(finish(solution, shift))
    }
}

fn check(outcomes: &Outcomes, unit: Unit) -> Result<(), Unavailable> {
    let has = |class| outcomes.of(class).iter().any(|&weight| weight > 0.0);
    let reason = match (has(Class::Positive), has(Class::Negative), unit) {
        (true, true, _) => return Ok(()),
        (false, ..) => "This model needs some journeys that converted, and this data has none.",
        (.., Unit::User) => "Every user here converted, so there is nobody to compare with. Fit per journey instead.",
        _ => {
            "This model compares journeys that converted with those that did not, and this data has only the first kind."
        }
    };
    Err(Unavailable(reason.into()))
}

fn finish(mut solution: Solution, shift: f64) -> Solution {
    solution.intercept += shift;
    solution.coefficients.iter_mut().filter(|value| value.abs() < NEGLIGIBLE).for_each(|value| *value = 0.0);
    solution
}

impl Method {
    /// The fit to the resampled cases, and what its intercept lacks of the true rate.
    fn solve(&self, outcomes: Outcomes, start: Option<&Solution>) -> Result<(Solution, f64), Unavailable> {
        let rows = &self.cases.rows;
        Ok(match self.sampling {
            Sampling::None => (self.solve_sample(rows, &outcomes, start), 0.0),
            Sampling::Undersample => self.solve_bags(1, &outcomes, start),
            Sampling::Bagging => self.solve_bags(BAGS, &outcomes, start),
            Sampling::Smote => {
                let (rows, balanced) =
                    smote::balance(rows, &outcomes, self.cases.neighbours()?, &mut self.random(&outcomes));
                (self.solve_sample(&rows, &balanced, start), outcomes.log_odds() - balanced.log_odds())
            }
        })
    }

    fn solve_sample(&self, rows: &Rows, outcomes: &Outcomes, start: Option<&Solution>) -> Solution {
        let problem = outcomes.problem(rows, &self.restraints);
        start.map_or_else(|| problem.solve(), |start| problem.refit(start))
    }

    fn solve_bags(&self, bags: usize, outcomes: &Outcomes, start: Option<&Solution>) -> (Solution, f64) {
        let mut sampler = Undersampler::new(outcomes, self.random(outcomes));
        let mut mean = self.solve_sample(&self.cases.rows, sampler.draw(), start);
        for bag in 2..=bags {
            let next = self.solve_sample(&self.cases.rows, sampler.draw(), Some(&mean));
            mean.converged &= next.converged;
            mean.intercept += (next.intercept - mean.intercept) / bag as f64;
            for (mean, next) in mean.coefficients.iter_mut().zip(next.coefficients) {
                *mean += (next - *mean) / bag as f64;
            }
        }
        (mean, sampler.intercept_shift())
    }

    /// Each fold and resample draws afresh, and the same cases always draw alike.
    fn random(&self, outcomes: &Outcomes) -> Random {
        let weights = outcomes.positives.iter().zip(&outcomes.negatives);
        let fingerprint =
            weights.fold(0, |salt, (positive, negative)| random::mix(salt, (positive - negative).to_bits() >> 24));
        random::stream(self.seed, "resampling", fingerprint)
    }
}

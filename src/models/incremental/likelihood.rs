//! The log-likelihood of the outcomes, with its slope and curvature, in one pass over the patterns.

use super::parameters::*;
use super::patterns::{Cell, Outcomes, PLACES, Pattern, Patterns, place_of};
use super::reading::Chances;
use super::response::{Moment, Point, Response, probability, trace_back};
use crate::math::random::mix;
use libm::log;
use nalgebra::{DMatrix, DVector};

#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub patterns: &'a Patterns,
    pub outcomes: &'a [Outcomes],
}

pub struct Likelihood {
    pub log: f64,
    pub slope: DVector<f64>,
}

/// Fisher's information. It only steers the search and weighs the priors, so a sample of the chances is enough.
pub struct Curvature {
    sums: DMatrix<f64>,
    /// A chance whose outcome varies less than this is sampled in proportion.
    least_variance: f64,
    row: Vec<f64>,
    filled: Vec<usize>,
}

impl Likelihood {
    pub fn of(response: &Response, data: Data, chances: &Chances, mut curvature: Option<&mut Curvature>) -> Self {
        let mut result = Self { log: 0.0, slope: DVector::zeros(response.layout.len()) };
        let slope = result.slope.as_mut_slice();
        let mut by_cell = vec![[0.0; 2]; response.cells.len()];
        let mut by_place = [[0.0; 2]; PLACES];
        let (mut moments, mut by_stock) = (Vec::new(), Vec::new());
        for (pattern, outcomes) in data.patterns.with(data.outcomes) {
            response.walk(pattern, &mut moments);
            by_stock.clear();
            by_stock.resize(moments.len(), 0.0);
            // Every chance in a pattern was met equally often, so one logarithm serves them all.
            let mut against = 1.0;
            chances.each(pattern, outcomes, |touch, chance| {
                let point = response.curve(touch, response.stock(pattern, &moments, touch));
                let odds = response.scale(pattern, touch) * point.factor;
                let expected = chance.total() * probability(odds);
                let surplus = chance.conversions - expected;
                against *= 1.0 + odds;
                if against > 1e100 {
                    result.log -= chance.total() * log(std::mem::replace(&mut against, 1.0));
                }
                if chance.conversions > 0.0 {
                    result.log += chance.conversions * log(odds);
                }
                by_stock[touch] = surplus * point.by_stock;
                direct_terms(pattern, point, |index, value| slope[index] += surplus * value);
                let sums = &mut by_place[place_of(touch)];
                *sums = [sums[0] + by_stock[touch], sums[1] + surplus];
                if let Some(curvature) = &mut curvature {
                    curvature.offer(response, pattern, &moments[..=touch], point, expected / (1.0 + odds));
                }
            });
            result.log -= outcomes.total() * log(against);
            trace_back(
                &moments,
                |touch| by_stock[touch],
                |touch, by_now, by_later| {
                    let sums = &mut by_cell[pattern.cells[touch].index()];
                    *sums = [sums[0] + by_now, sums[1] + by_later];
                    fading_terms(pattern, &moments, touch, by_now + by_later, |index, value| slope[index] += value);
                },
            );
        }
        for (cell, [by_now, by_later]) in by_cell.into_iter().enumerate() {
            response.chain(Cell(cell as u16), by_now, by_later, |index, value| slope[index] += value);
        }
        for (place, [by_level, by_odds]) in by_place.into_iter().enumerate() {
            place_terms(response.layout, place, by_level, by_odds, |index, value| slope[index] += value);
        }
        result
    }
}

impl Curvature {
    pub fn new(parameters: usize, least_variance: f64) -> Self {
        let sums = DMatrix::zeros(parameters, parameters);
        Self { sums, least_variance, row: vec![0.0; parameters], filled: Vec::new() }
    }

    pub fn finish(mut self) -> DMatrix<f64> {
        self.sums.fill_upper_triangle_with_lower_triangle();
        self.sums
    }

    /// Considers the chance at the last of `moments`. The draw depends on the pattern alone, not on its place.
    fn offer(&mut self, response: &Response, pattern: Pattern, moments: &[Moment], point: Point, variance: f64) {
        let last = moments.len() - 1;
        let draw = f64::from((mix(pattern.hash, last as u64) >> 32) as u32) / f64::from(u32::MAX);
        if variance <= draw * self.least_variance {
            return;
        }
        let mut add = |index: usize, value: f64| {
            if self.row[index] == 0.0 && value != 0.0 {
                self.filled.push(index);
            }
            self.row[index] += value;
        };
        direct_terms(pattern, point, &mut add);
        place_terms(response.layout, place_of(last), point.by_stock, 1.0, &mut add);
        trace_back(
            moments,
            |touch| if touch == last { point.by_stock } else { 0.0 },
            |touch, by_now, by_later| {
                response.chain(pattern.cells[touch], by_now, by_later, &mut add);
                fading_terms(pattern, moments, touch, by_now + by_later, &mut add);
            },
        );
        self.filled.sort_unstable();
        self.filled.dedup();
        let weight = variance.max(self.least_variance);
        for (start, &a) in self.filled.iter().enumerate() {
            let column = &mut self.sums.as_mut_slice()[a * self.row.len()..];
            let factor = weight * self.row[a];
            self.filled[start..].iter().for_each(|&b| column[b] += factor * self.row[b]);
        }
        self.filled.drain(..).for_each(|index| self.row[index] = 0.0);
    }
}

/// The derivatives of the log odds that do not pass through the touches' effects.
fn direct_terms(pattern: Pattern, point: Point, mut add: impl FnMut(usize, f64)) {
    add(BEND, point.by_bend);
    add(CEILING, point.by_ceiling);
    add(RETURNING, f64::from(pattern.returning));
}

fn place_terms(layout: &Layout, place: usize, by_level: f64, by_odds: f64, mut add: impl FnMut(usize, f64)) {
    layout.base_terms(place).into_iter().for_each(|(index, term)| add(index, by_level * term));
    layout.scale_terms(place).into_iter().for_each(|(index, term)| add(index, by_odds * term));
}

fn fading_terms(pattern: Pattern, moments: &[Moment], touch: usize, by_history: f64, mut add: impl FnMut(usize, f64)) {
    let by_fading = -by_history * moments[touch].history;
    add(FADE_BY_TOUCH, by_fading);
    add(FADE_BY_TIME, by_fading * f64::from(pattern.gaps.get(touch).copied().unwrap_or(0.0)));
}

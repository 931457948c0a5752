//! SMOTE: new cases of the rarer outcome, each at a random point between a real one and one of its five nearest.

use super::cases::{Outcomes, units};
use super::neighbours::Neighbours;
use crate::math::random::Random;
use crate::math::regression::{Cell, Rows};
use rand::RngExt;
use rand_distr::{Binomial, Distribution};

const NEIGHBOURS: u64 = 5;
/// Where the new rows would have more cells than this, fewer are drawn and each weighs more.
const MOST_CELLS: f64 = 16e6;

/// A line on which new cases fall, in proportion to `mass`. Between identical cases it is a point.
struct Segment {
    from: usize,
    to: usize,
    mass: f64,
}

/// The rows with the new ones after them, and weights in which the two outcomes are level.
pub(super) fn balance(
    rows: &Rows,
    outcomes: &Outcomes,
    neighbours: &Neighbours,
    random: &mut Random,
) -> (Rows, Outcomes) {
    let class = neighbours.class;
    let segments = segments(outcomes.of(class), neighbours);
    let mut mass = outcomes.total(class);
    let shortfall = (outcomes.total(class.other()) - mass).max(0.0);
    let cases: u64 = outcomes.of(class).iter().map(|&weight| units(weight)).sum();
    let lines = segments.iter().filter(|segment| segment.from != segment.to);
    let cells: f64 = lines.map(|line| line.mass * (rows.row(line.from).len() + rows.row(line.to).len()) as f64).sum();
    let mut draws = (shortfall / mass * cases as f64).round().min(MOST_CELLS * mass / cells).min(1e15) as u64;
    let weight = shortfall / draws.max(1) as f64;

    let (mut all, mut balanced) = (rows.clone(), outcomes.clone());
    let mut ends = Vec::new();
    for (index, segment) in segments.iter().enumerate() {
        let chance = if index + 1 == segments.len() { 1.0 } else { segment.mass / mass };
        let drawn = Binomial::new(draws, chance).map_or(draws, |binomial| binomial.sample(random));
        (draws, mass) = (draws - drawn, mass - segment.mass);
        if segment.from == segment.to {
            balanced.of_mut(class)[segment.from] += drawn as f64 * weight;
            continue;
        }
        align(rows.row(segment.from), rows.row(segment.to), &mut ends);
        for _ in 0..drawn {
            let way: f32 = random.random();
            all.push(ends.iter().map(|&(column, from, to)| Cell { column, value: from + way * (to - from) }));
        }
    }
    balanced.of_mut(class).resize(all.len(), weight);
    balanced.of_mut(class.other()).resize(all.len(), 0.0);
    (all, balanced)
}

/// Each case's nearest are its own copies first, and every copy of another row takes a place of its own.
fn segments(weights: &[f64], neighbours: &Neighbours) -> Vec<Segment> {
    let mut segments = Vec::new();
    for (from, others) in neighbours.lists.iter().filter(|(row, _)| weights[*row] > 0.0) {
        let (from, first) = (*from, segments.len());
        let others = others.iter().map(|&to| (to as usize, units(weights[to as usize])));
        let mut taken = 0;
        for (to, copies) in [(from, units(weights[from]) - 1)].into_iter().chain(others) {
            let places = copies.min(NEIGHBOURS - taken);
            if places > 0 {
                segments.push(Segment { from, to, mass: places as f64 });
                taken += places;
            }
        }
        if taken == 0 {
            segments.push(Segment { from, to: from, mass: 1.0 });
        }
        segments[first..].iter_mut().for_each(|segment| segment.mass *= weights[from] / taken.max(1) as f64);
    }
    segments
}

/// Lists each column of either row, with its value in both. Cells come by rising column.
fn align(mut from: &[Cell], mut to: &[Cell], ends: &mut Vec<(u32, f32, f32)>) {
    ends.clear();
    while let Some(column) = from.first().into_iter().chain(to.first()).map(|cell| cell.column).min() {
        let take = |cells: &mut &[Cell]| match cells.split_first() {
            Some((cell, rest)) if cell.column == column => {
                *cells = rest;
                cell.value
            }
            _ => 0.0,
        };
        ends.push((column, take(&mut from), take(&mut to)));
    }
}

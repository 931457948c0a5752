//! The nearest rows of the rarer outcome, for SMOTE.
//!
//! They are found once. A fold then skips those that it holds out, which leaves what its own search would find.

use super::cases::{Class, Outcomes};
use crate::math::random::mix;
use crate::math::regression::{Cell, Rows};
use crate::models::Unavailable;

/// So many that a fold or a resample all but certainly keeps five.
const KEPT: usize = 24;
/// Steps of the search, which grow with the square of the rows. This many take some seconds.
const MOST_WORK: f64 = 1e10;

pub(super) struct Neighbours {
    pub class: Class,
    /// Each row that has the rarer outcome, with the others that do, nearest first.
    pub lists: Vec<(usize, Vec<u32>)>,
}

/// The rows by column, so that a row's distance to all of them takes one sweep over each of its own columns.
struct Index {
    members: Vec<usize>,
    squares: Vec<f32>,
    columns: Vec<Vec<(u32, f32)>>,
}

impl Neighbours {
    pub fn among(rows: &Rows, outcomes: &Outcomes) -> Result<Self, Unavailable> {
        let class = outcomes.minority();
        let index = Index::new(rows, (0..rows.len()).filter(|&row| outcomes.of(class)[row] > 0.0).collect());
        index.check_work()?;
        let mut distances = Vec::new();
        let lists = index.members.iter().map(|&row| (row, index.nearest(row, rows.row(row), &mut distances))).collect();
        Ok(Self { class, lists })
    }
}

impl Index {
    fn new(rows: &Rows, members: Vec<usize>) -> Self {
        let mut columns = vec![Vec::new(); rows.columns()];
        for (member, &row) in members.iter().enumerate() {
            rows.row(row).iter().for_each(|cell| columns[cell.column as usize].push((member as u32, cell.value)));
        }
        let squares =
            members.iter().map(|&row| rows.row(row).iter().map(|cell| cell.value * cell.value).sum()).collect();
        Self { members, squares, columns }
    }

    fn check_work(&self) -> Result<(), Unavailable> {
        let count = self.members.len();
        let work: f64 = self.columns.iter().map(Vec::len).chain([count]).map(|size| size as f64 * size as f64).sum();
        if work <= MOST_WORK {
            return Ok(());
        }
        let limit = (count as f64 * (MOST_WORK / work).sqrt() / 100.0) as usize * 100;
        Err(Unavailable(format!(
            "SMOTE would have to compare {count} different journeys with each other, and its limit for journeys like \
             these is about {limit}. Choose undersampling, bagging or no sampling."
        )))
    }

    fn nearest(&self, row: usize, cells: &[Cell], distances: &mut Vec<f32>) -> Vec<u32> {
        // Squared distances, less the row's own square, which changes no order.
        distances.clone_from(&self.squares);
        for cell in cells {
            for &(member, value) in &self.columns[cell.column as usize] {
                distances[member as usize] -= 2.0 * cell.value * value;
            }
        }
        // Counts tie all the time. Settling that by position would favour short journeys, so it is settled by lot.
        let mut near: Vec<(f32, u64, u32)> = Vec::with_capacity(4 * KEPT);
        let order =
            |left: &(f32, u64, u32), right: &(f32, u64, u32)| left.0.total_cmp(&right.0).then(left.1.cmp(&right.1));
        let mut furthest = f32::INFINITY;
        for (&distance, &other) in distances.iter().zip(&self.members) {
            if distance <= furthest && other != row {
                near.push((distance, mix(row as u64, other as u64), other as u32));
                if near.len() == 4 * KEPT {
                    furthest = near.select_nth_unstable_by(KEPT - 1, order).1.0;
                    near.truncate(KEPT);
                }
            }
        }
        near.sort_unstable_by(order);
        near.iter().take(KEPT).map(|&(.., other)| other).collect()
    }
}

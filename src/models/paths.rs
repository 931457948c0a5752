//! The distinct channel sequences among the journeys, so that a model can work on each once.

use super::Study;
use crate::journeys::{ChannelId, Journeys, Weights};
use crate::math::blocks::for_each_index;
use hashbrown::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// Numbered in the order in which the journeys first show them.
#[derive(Clone, Debug, Default)]
pub struct Paths {
    pub touches: Vec<ChannelId>,
    /// Path `p` is `touches[offsets[p]..offsets[p + 1]]`.
    pub offsets: Vec<u32>,
    /// Each journey's path.
    pub of_journey: Vec<u32>,
}

impl Paths {
    pub fn of(study: &Study) -> Arc<Self> {
        study.shared(|| Self::new(&study.journeys))
    }

    pub fn new(journeys: &Journeys) -> Self {
        let mut paths = Self { touches: Vec::new(), offsets: vec![0], of_journey: Vec::with_capacity(journeys.len()) };
        let mut known: HashMap<&[ChannelId], u32> = HashMap::new();
        for_each_index(journeys.len(), |journey| {
            let (path, next) = (journeys.path(journey), known.len() as u32);
            let index = *known.entry(path).or_insert(next);
            if index == next {
                paths.touches.extend_from_slice(path);
                paths.offsets.push(paths.touches.len() as u32);
            }
            paths.of_journey.push(index);
        });
        paths
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn span(&self, path: usize) -> Range<usize> {
        self.offsets[path] as usize..self.offsets[path + 1] as usize
    }

    pub fn path(&self, path: usize) -> &[ChannelId] {
        &self.touches[self.span(path)]
    }

    /// Turns weights per journey into weights per path.
    pub fn sum(&self, weights: &Weights) -> Weights {
        let mut sums = Weights::zeros(self.len());
        for (journey, &path) in self.of_journey.iter().enumerate() {
            sums.nulls[path as usize] += weights.nulls[journey];
            if weights.conversions[journey] > 0.0 {
                sums.conversions[path as usize] += weights.conversions[journey];
                sums.value[path as usize] += weights.value[journey];
            }
        }
        sums
    }
}

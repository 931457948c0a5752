//! Removal effects in a large sparse chain, for many channels at once.
//!
//! Each lane holds, for one channel and every state, the probability that a journey in that state has met the
//! channel. Only its sum over the conversions is wanted, so each sweep carries just the latest increment, and the
//! sums of the increments are extrapolated.

use super::chain::Chain;
use super::series::Series;
use super::walk::{Heading, Walk};
use crate::report::Amount;
use std::ops::Range;

const LANES: usize = 16;
const MOST_SWEEPS: usize = 80;

type Lanes = [f64; LANES];

/// One channel's sums.
#[derive(Clone, Copy, Default)]
struct Sums {
    conversions: Series,
    value: Series,
    /// Over all states. The other two can stand still while the increment is on its way to a converting state.
    everywhere: Series,
}

struct Sweeper<'a> {
    chain: &'a Chain<'a>,
    walk: Walk,
    converting: Vec<(usize, Amount)>,
    increments: Vec<Lanes>,
}

/// `None` for a channel whose sums did not settle.
pub fn losses(chain: &Chain) -> Vec<Option<Amount>> {
    let (states, channels) = (chain.graph.states, chain.graph.journeys.channels.len());
    let ends = chain.flows.ends.conversions.iter().zip(&chain.flows.ends.value);
    let ends = ends.map(|(&conversions, &value)| Amount { conversions, value }).enumerate();
    let mut sweeper = Sweeper {
        chain,
        walk: Walk::new(Heading::ToStart, states, chain.steps_back()),
        converting: ends.filter(|(_, end)| end.conversions > 0.0).collect(),
        increments: Vec::new(),
    };
    (0..channels).step_by(LANES).flat_map(|first| sweeper.solve(first..channels.min(first + LANES))).collect()
}

impl Sweeper<'_> {
    fn solve(&mut self, channels: Range<usize>) -> Vec<Option<Amount>> {
        let holds = self.lanes_held(&channels);
        self.increments.clear();
        self.increments.resize(holds.len(), [0.0; LANES]);
        let mut sums = [Sums::default(); LANES];
        let mut losses = vec![None; channels.len()];
        for sweep in 0..MOST_SWEEPS {
            let everywhere = self.sweep(&holds, if sweep == 0 { 1.0 } else { 0.0 });
            let (conversions, value) = self.at_conversions();
            for (lane, (sums, loss)) in sums.iter_mut().zip(&mut losses).enumerate() {
                sums.conversions.add(conversions[lane]);
                sums.value.add(value[lane]);
                sums.everywhere.add(everywhere[lane]);
                *loss = sums.limit().or(*loss);
            }
            if losses.iter().all(Option::is_some) {
                break;
            }
        }
        losses
    }

    /// For each state, a bit for each of the channels that is in its window.
    fn lanes_held(&self, channels: &Range<usize>) -> Vec<u16> {
        let bit = |&channel: &u16| {
            let lane = usize::from(channel).wrapping_sub(channels.start);
            u16::from(lane < LANES) << (lane % LANES)
        };
        let bits = |state| self.chain.windows.of(state).iter().map(bit).fold(0, |all, bit| all | bit);
        (0..self.walk.states()).map(bits).collect()
    }

    /// One Gauss-Seidel sweep, in which a state that holds a lane's channel is set to `held`.
    fn sweep(&mut self, holds: &[u16], held: f64) -> Lanes {
        let mut total = [0.0; LANES];
        for (state, &lanes) in holds.iter().enumerate() {
            let mut sum = [0.0; LANES];
            for step in self.walk.steps_from(state) {
                add_scaled(&mut sum, step.chance, &self.increments[step.to as usize]);
            }
            add_scaled(&mut total, 1.0, &sum);
            let increment = &mut self.increments[state];
            *increment = sum;
            let mut lanes = lanes;
            while lanes != 0 {
                increment[lanes.trailing_zeros() as usize] = held;
                lanes &= lanes - 1;
            }
        }
        total
    }

    fn at_conversions(&self) -> (Lanes, Lanes) {
        let (mut conversions, mut value) = ([0.0; LANES], [0.0; LANES]);
        for &(state, end) in &self.converting {
            add_scaled(&mut conversions, end.conversions, &self.increments[state]);
            add_scaled(&mut value, end.value, &self.increments[state]);
        }
        (conversions, value)
    }
}

impl Sums {
    fn limit(&self) -> Option<Amount> {
        self.everywhere.limit()?;
        Some(Amount { conversions: self.conversions.limit()?, value: self.value.limit()? })
    }
}

#[inline]
fn add_scaled(sum: &mut Lanes, factor: f64, other: &Lanes) {
    for lane in 0..LANES {
        sum[lane] += factor * other[lane];
    }
}

//! The best split of a budget among the moves that the intervals support.

use crate::settings::BudgetSettings;
use crate::tables::ordered;

/// Stands in for the logarithm of no return. It is below that of any positive number, so such a channel comes last.
const NO_RETURN: f64 = -1000.0;
const BISECTIONS: usize = 64;

/// A channel whose spend may change.
pub(super) struct Candidate {
    pub spend: f64,
    pub credit: f64,
    /// Of the credit. Without one, nothing supports a move.
    pub interval: Option<[f64; 2]>,
}

/// What to multiply each channel's spend by, given that their total is multiplied by `scale`.
///
/// Beyond that scaling, a channel may gain only if the whole interval of its return lies above that of every channel
/// that loses. So some dividing return separates the two groups: each is tried, and the best plan wins.
pub(super) fn factors(candidates: &[Candidate], scale: f64, settings: &BudgetSettings) -> Vec<f64> {
    let unknown = [f64::NEG_INFINITY, f64::INFINITY];
    let returns =
        |candidate: &Candidate| candidate.interval.map_or(unknown, |ends| ends.map(|end| end / candidate.spend));
    let returns: Vec<[f64; 2]> = candidates.iter().map(returns).collect();
    let (least, most) = ((1.0 - settings.max_change).min(scale), (1.0 + settings.max_change).max(scale));
    let response = |factors: &[f64]| -> f64 {
        let channels = candidates.iter().zip(factors);
        channels.map(|(candidate, &factor)| candidate.credit * libm::pow(factor, settings.elasticity)).sum()
    };

    let mut best = vec![scale; candidates.len()];
    let mut best_response = response(&best);
    for divide in dividing_returns(&returns) {
        let limit = |&[low, high]: &[f64; 2]| {
            [if high <= divide { least } else { scale }, if low > divide { most } else { scale }]
        };
        let limits: Vec<[f64; 2]> = returns.iter().map(limit).collect();
        let factors = optimum(candidates, &limits, scale, settings.elasticity);
        let response = response(&factors);
        if response > best_response * (1.0 + 1e-12) {
            (best, best_response) = (factors, response);
        }
    }
    best
}

/// The upper ends that are followed by a lower end. Any other divide allows only moves that one of these allows too.
fn dividing_returns(returns: &[[f64; 2]]) -> Vec<f64> {
    // Even places are lower ends, and come first in a tie: intervals that touch are not apart.
    let ends = returns.as_flattened();
    let rising = ordered(ends.len(), &|a, b| ends[a].total_cmp(&ends[b]).then((a % 2).cmp(&(b % 2))));
    rising.windows(2).filter(|pair| pair[0] % 2 > pair[1] % 2).map(|pair| ends[pair[0]]).collect()
}

/// The response is concave, so at the optimum every channel that is not at a limit has the same marginal return.
/// The total falls as that return rises, and bisecting its logarithm finds it to the last digit.
fn optimum(candidates: &[Candidate], limits: &[[f64; 2]], scale: f64, elasticity: f64) -> Vec<f64> {
    struct Curve {
        log_return: f64,
        limits: [f64; 2],
        log_limits: [f64; 2],
    }
    let curve = |(candidate, &limits): (&Candidate, &[f64; 2])| Curve {
        log_return: (libm::log(candidate.credit) - libm::log(candidate.spend)).max(NO_RETURN),
        limits,
        log_limits: limits.map(libm::log),
    };
    let curves: Vec<Curve> = candidates.iter().zip(limits).map(curve).collect();
    let steepness = 1.0 / (1.0 - elasticity);
    let factor = |curve: &Curve, level: f64| match (curve.log_return - level) * steepness {
        log if log <= curve.log_limits[0] => curve.limits[0],
        log if log >= curve.log_limits[1] => curve.limits[1],
        log => libm::exp(log),
    };

    let (mut low, mut high) = (2.0 * NO_RETURN, -2.0 * NO_RETURN);
    for _ in 0..BISECTIONS {
        let level = low.midpoint(high);
        let changes =
            candidates.iter().zip(&curves).map(|(channel, curve)| channel.spend * (factor(curve, level) - scale));
        *(if changes.sum::<f64>() > 0.0 { &mut low } else { &mut high }) = level;
    }
    curves.iter().map(|curve| factor(curve, high)).collect()
}

//! Finds the parameters for one reading, by Fisher scoring under the priors.

use super::likelihood::{Curvature, Data, Likelihood};
use super::parameters::Layout;
use super::patterns::{Outcomes, Patterns};
use super::posterior::{Posterior, Prior, Site};
use super::reading::{Chances, Endings};
use super::response::Response;
use nalgebra::{DMatrix, DVector};

const MOST_PASSES: usize = 30;
/// The search ends when the next step is this short, in squared standard errors.
const TOLERANCE: f64 = 0.3;
/// With at most this many touches, the curvature is summed over every chance.
const FEW_TOUCHES: usize = 20_000;

pub struct Estimate {
    pub chances: Chances,
    pub priors: Vec<Prior>,
    pub posterior: Posterior,
    pub converged: bool,
    /// The log-likelihood of outcomes and endings together, less one for each parameter that the data set.
    pub evidence: f64,
    total: Outcomes,
    probe: Probe,
}

/// The likelihood around one set of values.
struct Probe {
    values: Vec<f64>,
    likelihood: Likelihood,
    curvature: DMatrix<f64>,
}

impl Estimate {
    /// Searches from `start`, for at most `passes` over the data. `None` if the numbers break down.
    pub fn search(layout: &Layout, data: Data, start: Option<Vec<f64>>, passes: Option<usize>) -> Option<Self> {
        let total = data.chances.total(data.patterns, data.outcomes);
        let least_variance = least_variance(layout, data, total);
        let probe_at = |values: Vec<f64>| {
            let mut curvature = Curvature::new(layout.len(), least_variance);
            let response = Response::new(layout, values, odds(total));
            let likelihood = Likelihood::of(&response, data, Some(&mut curvature));
            Probe { values: response.values, likelihood, curvature: curvature.finish() }
        };
        let per_touch = data.chances.reading == super::reading::Reading::PerTouch;
        let mut present: Option<Vec<f64>> = None;
        let mut probe = probe_at(start.unwrap_or_else(|| layout.start()));
        let mut sites: Vec<Site> = layout.priors(&probe.values, None, per_touch).into_iter().map(Prior::site).collect();
        let mut passes_left = passes.unwrap_or(MOST_PASSES) - 1;
        let mut stride: f64 = 1.0;
        loop {
            let priors = layout.priors(&probe.values, present.as_deref(), per_touch);
            let posterior = probe.posterior(&sites)?.settle(&priors);
            sites.clone_from(&posterior.sites);
            present = Some(posterior.present.clone());
            let step = DVector::from_vec(posterior.values(&priors)) - DVector::from_column_slice(&probe.values);
            let length = probe.squared_length(&step);
            if length < TOLERANCE || passes_left == 0 {
                let endings = Endings::fit(data.chances, data.patterns, data.outcomes);
                let evidence = probe.likelihood.log + endings.evidence - probe.curvature.dot(&posterior.covariance);
                let converged = length < 10.0 * TOLERANCE;
                return Some(Self {
                    chances: data.chances.clone(),
                    priors,
                    posterior,
                    converged,
                    evidence,
                    total,
                    probe,
                });
            }
            stride = stride.min(1.0 / step.amax());
            while passes_left > 0 {
                passes_left -= 1;
                let trial =
                    probe_at(probe.values.iter().zip(&step).map(|(value, step)| value + stride * step).collect());
                if trial.merit(&sites) >= probe.merit(&sites) - 0.1 {
                    (probe, stride) = (trial, (2.0 * stride).min(1.0));
                    break;
                }
                stride *= 0.4;
            }
        }
    }

    pub fn values(&self) -> Vec<f64> {
        self.posterior.values(&self.priors)
    }

    /// The posterior for a fold or a resample. These are so like the full data that one step from its optimum will do.
    pub fn reweighted(
        &self,
        layout: &Layout,
        patterns: &Patterns,
        outcomes: &[Outcomes],
        share: f64,
    ) -> Option<Posterior> {
        let Probe { values, curvature, .. } = &self.probe;
        let data = Data { patterns, outcomes, chances: &self.chances };
        let slope = Likelihood::of(&self.response(layout, values.clone()), data, None).slope;
        Some(Posterior::new(values, &slope, &(curvature * share), &self.posterior.sites)?.settle(&self.priors))
    }

    pub fn response<'a>(&self, layout: &'a Layout, values: Vec<f64>) -> Response<'a> {
        Response::new(layout, values, odds(self.total))
    }
}

impl Probe {
    fn posterior(&self, sites: &[Site]) -> Option<Posterior> {
        Posterior::new(&self.values, &self.likelihood.slope, &self.curvature, sites)
    }

    fn merit(&self, sites: &[Site]) -> f64 {
        self.likelihood.log + sites.iter().zip(&self.values).map(|(site, &value)| site.log(value)).sum::<f64>()
    }

    fn squared_length(&self, step: &DVector<f64>) -> f64 {
        self.curvature.column_iter().zip(step).map(|(column, along)| along * column.dot(step)).sum()
    }
}

fn odds(total: Outcomes) -> f64 {
    (total.conversions + 0.5) / (total.nulls + 0.5)
}

/// Sets the size of the curvature's sample: enough chances for each group, and no more than the conversions warrant.
fn least_variance(layout: &Layout, data: Data, total: Outcomes) -> f64 {
    let touches: usize = data.patterns.with(data.outcomes).map(|(pattern, _)| pattern.cells.len()).sum();
    let variance = total.conversions * total.nulls / total.total();
    let sample = (8000.0 + 100.0 * layout.effects.len() as f64).min(1000.0 + 8.0 * variance);
    if touches <= FEW_TOUCHES { 0.0 } else { variance / sample }
}

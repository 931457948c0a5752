//! Credit by odds from one chain per feature, averaged by how well each predicts journeys that it has not seen.

mod bins;
mod levels;
mod member;

use super::markov::NOT_CONVERGED;
use super::markov::graph::Graph;
use super::odds::{Odds, require_order_and_nulls};
use super::{Credit, Entry, Fit, Model, Study, Unavailable};
use crate::holdout::{self, Folds};
use crate::journeys::Weights;
use crate::math::regression::sigmoid;
use crate::report::{self, Amount, ModelResult, Scores};
use levels::Source;
use member::{MOST_STATES, Member};

/// Features times touches. Each takes four bytes.
const MOST_CELLS: u64 = 200_000_000;

pub const MARKOV_ENSEMBLE: Entry = Entry {
    name: "markov-ensemble",
    title: "Markov ensemble",
    description: "Like Markov odds, but also uses what else is known about each touch, such as its device or position.",
    prepare,
};

struct Ensemble {
    channels: Graph,
    /// `None` if nothing can be held out.
    channel_only: Option<Scores>,
    members: Vec<Member>,
    notes: Vec<String>,
}

struct EnsembleFit<'a> {
    model: &'a Ensemble,
    weights: &'a Weights,
    /// The chains that have a say, and shares of it that add up to 1.
    voices: Vec<(Odds<'a>, f64)>,
}

fn prepare(study: &Study) -> Result<Box<dyn Model>, Unavailable> {
    let journeys = &study.journeys;
    require_order_and_nulls(journeys)?;
    let sources = Source::chosen(journeys, study.settings.ensemble.features.as_deref())?;
    if sources.len() as u64 * journeys.touches.len() as u64 > MOST_CELLS {
        return Err(Unavailable(format!(
            "{} features of this many touches are past the limit of 200 million values. Choose fewer features.",
            sources.len()
        )));
    }
    let mut ensemble =
        Ensemble { channels: Graph::of_channels(journeys), channel_only: None, members: Vec::new(), notes: Vec::new() };
    match Folds::shared(study) {
        Ok(folds) => ensemble.recruit(study, &sources, &folds),
        Err(reason) => ensemble.notes.push(format!("No feature could be tested, so this is Markov odds. {reason}")),
    }
    Ok(Box::new(ensemble))
}

impl Ensemble {
    fn recruit(&mut self, study: &Study, sources: &[Source], folds: &Folds) {
        let threshold = study.settings.threshold;
        let channel_only = holdout::scores(member::held_out(&self.channels, folds).points(), threshold);
        for &source in sources {
            match candidate(study, source) {
                Ok(mut member) => {
                    member.weigh(folds, threshold, &channel_only);
                    self.members.push(member);
                }
                Err(reason) => self.notes.push(format!("The feature {} is left out: {reason}.", source.name())),
            }
        }
        if self.total_weight() == 0.0 {
            self.notes.push("No feature predicts conversions better than chance, so this is Markov odds.".into());
        }
        self.channel_only = Some(channel_only);
    }

    fn total_weight(&self) -> f64 {
        self.members.iter().map(|member| member.figures.weight).sum()
    }
}

/// The error says why the feature is not used.
fn candidate(study: &Study, source: Source) -> Result<Member, String> {
    let levels = source.levels(&study.journeys);
    let unasked_column = matches!(source, Source::Column(_)) && study.settings.ensemble.features.is_none();
    if unasked_column && levels.give_outcome_away(&study.journeys) {
        return Err("it gives away whether a journey converted".into());
    }
    Member::new(&study.journeys, source.name(), levels)
        .ok_or_else(|| format!("it makes over {MOST_STATES} pairs of a channel and a value"))
}

impl Model for Ensemble {
    fn fit<'a>(&'a self, weights: &'a Weights) -> Result<Box<dyn Fit + 'a>, Unavailable> {
        let total = self.total_weight();
        let voice = |graph: &'a Graph, share: f64| (Odds::new(graph, &graph.flows(weights)), share);
        let voices = if total > 0.0 {
            let weighted = self.members.iter().filter(|member| member.figures.weight > 0.0);
            weighted.map(|member| voice(&member.graph, member.figures.weight / total)).collect()
        } else {
            vec![voice(&self.channels, 1.0)]
        };
        Ok(Box::new(EnsembleFit { model: self, weights, voices }))
    }
}

impl EnsembleFit<'_> {
    /// For each member, the ensemble's credit by that member's states.
    fn credit_by_state(&self) -> Vec<Vec<Amount>> {
        let (members, journeys) = (&self.model.members, &self.model.channels.journeys);
        let mut credit: Vec<_> = members.iter().map(|member| vec![Amount::default(); member.graph.states]).collect();
        Credit::from_splits(journeys, self.weights, |journey, shares| {
            self.split(journey, shares);
            for (member, credit) in members.iter().zip(&mut credit) {
                for (touch, share) in journeys.span(journey).zip(&*shares) {
                    let cell = &mut credit[member.graph.state_at(touch)];
                    cell.conversions += share * self.weights.conversions[journey];
                    cell.value += share * self.weights.value[journey];
                }
            }
        });
        credit
    }
}

impl Fit for EnsembleFit<'_> {
    fn credit(&self) -> Result<Credit, Unavailable> {
        Ok(Credit::from_splits(&self.model.channels.journeys, self.weights, |journey, shares| {
            self.split(journey, shares);
        }))
    }

    fn predict(&self, journey: usize) -> Option<f64> {
        Some(sigmoid(self.voices.iter().map(|(odds, say)| say * odds.mean_log_odds(journey)).sum()))
    }

    fn split(&self, journey: usize, shares: &mut [f64]) -> bool {
        shares.fill(0.0);
        self.voices.iter().for_each(|(odds, say)| odds.add_shares(journey, *say, shares));
        true
    }

    fn describe(&self, result: &mut ModelResult) {
        result.ensemble = self.model.channel_only.clone().map(|channel_only| {
            let members = self.model.members.iter().zip(self.credit_by_state());
            report::Ensemble {
                channel_only,
                features: members.map(|(member, credit)| member.describe(&credit)).collect(),
            }
        });
        result.notes.extend_from_slice(&self.model.notes);
        if self.voices.iter().any(|(odds, _)| !odds.converged) {
            result.notes.push(NOT_CONVERGED.into());
        }
    }
}

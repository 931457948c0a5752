//! The features that the ensemble can use, each as a level per touch.

use super::bins;
use crate::journeys::{Feature, FeatureValues, Journeys, Times, TouchTypes};
use crate::models::Unavailable;

pub const MISSING: &str = "(missing)";
const RARE: &str = "(rare values)";
/// A value that fewer people share could identify one of them, and is not named in a report.
const FEWEST_PEOPLE: f64 = 5.0;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Column(&'a Feature),
    Interaction(&'a TouchTypes),
    Position,
    SecondsToLastTouch(&'a Times),
}

pub struct Levels {
    pub names: Vec<String>,
    pub of_touch: Vec<u32>,
}

impl<'a> Source<'a> {
    /// The features that are `wanted`, or else the file's columns and the derived features that it lacks.
    pub fn chosen(journeys: &'a Journeys, wanted: Option<&[String]>) -> Result<Vec<Self>, Unavailable> {
        let types = journeys.types.as_ref().filter(|types| types.names.len() > 1);
        let derived =
            [types.map(Self::Interaction), Some(Self::Position), journeys.times.as_ref().map(Self::SecondsToLastTouch)];
        let in_file = |name: &str| journeys.features.iter().any(|column| column.name.eq_ignore_ascii_case(name));
        let derived = derived.into_iter().flatten().filter(|source| !in_file(source.name()));
        let mut all: Vec<_> = journeys.features.iter().map(Self::Column).chain(derived).collect();
        let Some(wanted) = wanted else { return Ok(all) };
        if let Some(unknown) = wanted.iter().find(|name| !all.iter().any(|source| source.is_called(name))) {
            let known: Vec<_> = all.iter().map(|source| source.name()).collect();
            return Err(Unavailable(format!(
                "There is no feature called {unknown}. Choose among: {}.",
                known.join(", ")
            )));
        }
        all.retain(|source| wanted.iter().any(|name| source.is_called(name)));
        Ok(all)
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Column(column) => &column.name,
            Self::Interaction(_) => "interaction",
            Self::Position => "position",
            Self::SecondsToLastTouch(_) => "seconds_to_last_touch",
        }
    }

    fn is_called(self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name.trim())
    }

    pub fn levels(self, journeys: &Journeys) -> Levels {
        match self {
            Self::Column(Feature { values: FeatureValues::Numbers(values), .. }) => bins::levels(journeys, values),
            Self::Column(Feature { values: FeatureValues::Categories { names, codes }, .. }) => {
                Levels { names: public_names(journeys, names, codes), of_touch: codes.clone() }
            }
            Self::Interaction(types) => {
                Levels { names: types.names.clone(), of_touch: types.codes.iter().map(|&code| code.into()).collect() }
            }
            Self::Position => positions(journeys),
            Self::SecondsToLastTouch(times) => bins::levels(journeys, &seconds_to_last_touch(journeys, &times.touches)),
        }
    }
}

fn positions(journeys: &Journeys) -> Levels {
    let mut of_touch = vec![0; journeys.touches.len()];
    for touches in (0..journeys.len()).map(|journey| journeys.span(journey)) {
        of_touch[touches.start] += 1;
        of_touch[touches.end - 1] += 2;
    }
    Levels { names: ["middle", "first", "last", "first_last"].map(String::from).into(), of_touch }
}

/// Counted to the last touch, since only converting journeys have a conversion to count to.
fn seconds_to_last_touch(journeys: &Journeys, times: &[f64]) -> Vec<f32> {
    let mut seconds = Vec::with_capacity(times.len());
    for times in (0..journeys.len()).map(|journey| &times[journeys.span(journey)]) {
        seconds.extend(times.iter().map(|time| (times[times.len() - 1] - time) as f32));
    }
    seconds
}

/// The categories' names as a report may show them.
fn public_names(journeys: &Journeys, names: &[String], codes: &[u32]) -> Vec<String> {
    let mut people = vec![(None, 0.0); names.len()];
    let mut too_rare = names.len();
    for journey in 0..journeys.len() {
        let rows = journeys.weights.conversions[journey] + journeys.weights.nulls[journey];
        let (person, count) = journeys.users.as_ref().map_or((journey as u64, rows), |users| (users[journey], 1.0));
        for &code in &codes[journeys.span(journey)] {
            let (last_person, seen) = &mut people[code as usize];
            if *seen < FEWEST_PEOPLE && last_person.replace(person) != Some(person) {
                *seen += count;
                too_rare -= usize::from(*seen >= FEWEST_PEOPLE);
            }
        }
        if too_rare == 0 {
            break;
        }
    }
    let public = |(name, (_, seen)): (&String, (_, f64))| match name.as_str() {
        "" => MISSING.into(),
        _ if seen < FEWEST_PEOPLE => RARE.into(),
        name => name.into(),
    };
    names.iter().zip(people).map(public).collect()
}

//! What the journeys look like, before any model.

use crate::journeys::{ChannelId, Journeys};
use crate::models::Study;
use crate::report::{Bucket, JourneySummary, PathSummary, Reach};
use hashbrown::HashMap;

const TOP_PATHS: usize = 25;
/// Far more places than there are top paths, so that few other paths share a place with one.
const FINGERPRINTS: usize = 4096;

/// Each bucket's label, and the least that it holds.
type Scale = [(&'static str, usize)];

const TOUCHES: &Scale = &[
    ("1", 1),
    ("2", 2),
    ("3", 3),
    ("4", 4),
    ("5", 5),
    ("6", 6),
    ("7", 7),
    ("8", 8),
    ("9", 9),
    ("10", 10),
    ("11–20", 11),
    ("21–50", 21),
    ("51+", 51),
];

const DAYS: &Scale = &[
    ("Under 1 day", 0),
    ("1 day", 1),
    ("2–3 days", 2),
    ("4–7 days", 4),
    ("8–14 days", 8),
    ("15–30 days", 15),
    ("31–60 days", 31),
    ("61+ days", 61),
];

pub fn summarise(study: &Study) -> JourneySummary {
    let journeys = &study.journeys;
    JourneySummary {
        top_paths: if journeys.ordered { top_paths(journeys) } else { Vec::new() },
        lengths: histogram(journeys, TOUCHES, (0..journeys.len()).map(|j| (j, journeys.span(j).len()))),
        time_to_convert: time_to_convert(journeys),
        reach: reach(journeys),
    }
}

fn top_paths(journeys: &Journeys) -> Vec<PathSummary> {
    let mut converting: HashMap<&[ChannelId], PathSummary> = HashMap::new();
    for journey in journeys.converting() {
        let summary = converting.entry(journeys.path(journey)).or_default();
        summary.conversions += journeys.weights.conversions[journey];
        summary.value += journeys.weights.value[journey];
    }
    let mut top: Vec<_> = converting.into_iter().collect();
    let rank = |a: &(&[ChannelId], PathSummary), b: &(&[ChannelId], PathSummary)| {
        b.1.conversions.total_cmp(&a.1.conversions).then(a.0.len().cmp(&b.0.len())).then(a.0.cmp(b.0))
    };
    if top.len() > TOP_PATHS {
        top.select_nth_unstable_by(TOP_PATHS, rank);
        top.truncate(TOP_PATHS);
    }
    top.sort_unstable_by(rank);
    add_nulls(journeys, &mut top);
    let names = |path: &[ChannelId]| path.iter().map(|&id| journeys.channels[usize::from(id)].clone()).collect();
    top.into_iter().map(|(path, summary)| PathSummary { path: names(path), ..summary }).collect()
}

fn add_nulls(journeys: &Journeys, top: &mut [(&[ChannelId], PathSummary)]) {
    let mut candidates = vec![0u32; FINGERPRINTS];
    for (rank, (path, _)) in top.iter().enumerate() {
        candidates[fingerprint(path)] |= 1 << rank;
    }
    for (journey, nulls) in journeys.weights.nulls.iter().enumerate() {
        let path = journeys.path(journey);
        let mut ranks = candidates[fingerprint(path)];
        while ranks != 0 {
            let (candidate, summary) = &mut top[ranks.trailing_zeros() as usize];
            if candidate.iter().eq(path) {
                summary.nulls += nulls;
            }
            ranks &= ranks - 1;
        }
    }
}

/// Tells most paths apart without reading them through.
fn fingerprint(path: &[ChannelId]) -> usize {
    let at = |position: usize| usize::from(path[position]);
    (path.len() % FINGERPRINTS * 1021 + at(0) * 251 + at(path.len() / 2) * 17 + at(path.len() - 1)) % FINGERPRINTS
}

fn time_to_convert(journeys: &Journeys) -> Vec<Bucket> {
    let Some(times) = &journeys.times else { return Vec::new() };
    let days = |journey: usize| (times.ends[journey] - times.touches[journeys.span(journey).start]) / 86_400.0;
    let buckets = histogram(journeys, DAYS, journeys.converting().map(|journey| (journey, days(journey) as usize)));
    buckets.into_iter().map(|bucket| Bucket { nulls: 0.0, ..bucket }).collect()
}

/// Sums `(journey, size)` by the bucket of the size, leaving off the empty buckets at the end.
fn histogram(journeys: &Journeys, scale: &Scale, sizes: impl Iterator<Item = (usize, usize)>) -> Vec<Bucket> {
    let greatest = scale[scale.len() - 1].1;
    let bucket_of: Vec<_> =
        (0..=greatest).map(|size| scale[1..].partition_point(|(_, least)| *least <= size)).collect();
    let mut buckets: Vec<_> =
        scale.iter().map(|&(label, _)| Bucket { label: label.into(), ..Bucket::default() }).collect();
    for (journey, size) in sizes {
        let bucket = &mut buckets[bucket_of[size.min(greatest)]];
        bucket.conversions += journeys.weights.conversions[journey];
        bucket.nulls += journeys.weights.nulls[journey];
    }
    while buckets.pop_if(|last| last.conversions + last.nulls == 0.0).is_some() {}
    buckets
}

fn reach(journeys: &Journeys) -> Vec<Reach> {
    let conversions = reached(journeys, &journeys.weights.conversions);
    let nulls = reached(journeys, &journeys.weights.nulls);
    let rows = journeys.channels.iter().zip(conversions).zip(nulls);
    rows.map(|((channel, conversions), nulls)| Reach { channel: channel.clone(), conversions, nulls }).collect()
}

/// For each channel, the weight of the journeys that it touches.
fn reached(journeys: &Journeys, weights: &[f64]) -> Vec<f64> {
    let mut channels = vec![(usize::MAX, 0.0); journeys.channels.len()];
    for (journey, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
        for &channel in journeys.path(journey) {
            let (last_seen_in, total) = &mut channels[usize::from(channel)];
            // A look-up in place of a branch, which would be mispredicted at every other touch.
            *total += [weight, 0.0][usize::from(*last_seen_in == journey)];
            *last_seen_in = journey;
        }
    }
    channels.into_iter().map(|(_, total)| total).collect()
}

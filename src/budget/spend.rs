//! Which spend pays for which channel.

use crate::report::{Budget, Report, SpendItem};

/// Words that ad platforms add to a channel's name. "Paid" is not one: it tells two channels apart.
const FILLER: [&str; 6] = ["ad", "ads", "advertising", "campaign", "campaigns", "marketing"];

/// From the strictest to the loosest. The first that fits any channel decides.
const SPELLINGS: [fn(&str) -> String; 4] = [str::to_owned, lower_case, letters, telling_letters];

fn lower_case(name: &str) -> String {
    name.trim().to_lowercase()
}

fn letters(name: &str) -> String {
    lower_case(name).chars().filter(|character| character.is_alphanumeric()).collect()
}

fn telling_letters(name: &str) -> String {
    lower_case(name).split(|c: char| !c.is_alphanumeric()).filter(|word| !FILLER.contains(word)).collect()
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a == b || lower_case(a) == lower_case(b)
}

/// The channels' names in each of `SPELLINGS`.
struct Names([Vec<String>; 4]);

impl Names {
    /// The one channel that a name can mean.
    fn find(&self, name: &str) -> Option<usize> {
        for (spell, channels) in SPELLINGS.iter().zip(&self.0) {
            let spelling = spell(name);
            let mut fits = (0..channels.len()).filter(|&index| !spelling.is_empty() && channels[index] == spelling);
            if let Some(channel) = fits.next() {
                return fits.next().is_none().then_some(channel);
            }
        }
        None
    }
}

/// Each channel's spend, or 0. What was matched loosely, or not at all, is listed in `budget`.
pub(super) fn per_channel(report: &Report, budget: &mut Budget) -> Vec<f64> {
    let (channels, settings) = (&report.data.channels, &report.settings.budget);
    let names = Names(SPELLINGS.map(|spell| channels.iter().map(|channel| spell(channel)).collect()));
    let mut spend = vec![0.0; channels.len()];
    let pairs: Vec<_> = settings.pairs.iter().map(|(name, channel)| (lower_case(name), channel)).collect();

    for item in report.data.spend.iter().flat_map(|file| &file.items) {
        let name = lower_case(&item.name);
        let paired = settings.pairs.get(&item.name).or(pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1));
        match names.find(paired.unwrap_or(&item.name)) {
            Some(channel) => {
                spend[channel] += item.spend;
                if !same_name(&item.name, &channels[channel]) {
                    budget.matches.insert(item.name.clone(), channels[channel].clone());
                }
            }
            None if item.spend != 0.0 => budget.unmatched_spend.push(item.clone()),
            None => {}
        }
    }
    for (name, &typed) in &settings.spend {
        match names.find(name) {
            Some(channel) => spend[channel] = typed,
            None => budget.unmatched_spend.push(SpendItem { name: name.clone(), spend: typed }),
        }
    }
    spend
}

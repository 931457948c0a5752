//! The plan in words. Its only figures are whole percentages, which read the same in every locale.

use super::spend::same_name;
use crate::report::{Budget, ChannelPlan, Metric, Report};
use crate::tables::ordered;

/// How many channels a sentence names.
const NAMED: usize = 3;

pub(super) struct Outcome {
    /// Whether the mix changes, and not just the total.
    pub moved: bool,
    /// How many channels have spend and no lock.
    pub movable: usize,
    pub has_intervals: bool,
    /// The total that was asked for, less the nearest that the limits allow.
    pub shortfall: f64,
}

pub(super) fn write(report: &Report, outcome: &Outcome, budget: &mut Budget) {
    let settings = &report.settings.budget;
    let doubled = percent(libm::pow(2.0, settings.elasticity) - 1.0);
    budget.assumption = format!(
        "This assumes diminishing returns: twice the spend on a channel brings {doubled} more credit. The data cannot \
         confirm that, so no channel moves by more than {}.",
        percent(settings.max_change)
    );
    budget.advice = if outcome.moved { moves(budget) } else { hold(report, outcome, budget) };
    budget.notes = notes(report, outcome, budget);
}

fn moves(budget: &Budget) -> String {
    let scale = budget.new_spend / budget.spend;
    let (raised, cut) = (movers(budget, 1.0), movers(budget, -1.0));
    let moved: f64 = budget.channels.iter().map(|plan| (plan.new_spend - plan.spend).max(0.0)).sum();
    let action = match (raised.is_empty(), cut.is_empty()) {
        (false, false) if scale == 1.0 => {
            format!("Move {} of the budget from {cut} to {raised}.", percent(moved / budget.spend))
        }
        (false, false) => format!("Spend more on {raised}, and less on {cut}."),
        (false, true) => format!("Put the extra money into {raised}."),
        (true, _) => format!("Take the saving from {cut}."),
    };
    let credit: f64 = budget.channels.iter().map(|plan| plan.credit).sum();
    let gain = percent(budget.expected_gain.abs() / credit);
    let (direction, what) = match (budget.expected_gain >= 0.0, budget.metric) {
        (true, Metric::Value) => ("more", "value"),
        (false, Metric::Value) => ("less", "value"),
        (true, Metric::Conversions) => ("more", "conversions"),
        (false, Metric::Conversions) => ("fewer", "conversions"),
    };
    format!("{action} If the assumed response holds, the paid channels then bring {gain} {direction} {what}.")
}

/// The channels that gain most, or with a `sign` of -1, lose most.
fn movers(budget: &Budget, sign: f64) -> String {
    let change = |plan: &ChannelPlan| sign * (plan.new_spend - plan.spend);
    let plans: Vec<&ChannelPlan> = budget.channels.iter().filter(|plan| change(plan) > 0.0).collect();
    let largest = ordered(plans.len(), &|a, b| change(plans[b]).total_cmp(&change(plans[a])));
    list(&largest.into_iter().map(|index| plans[index].channel.as_str()).collect::<Vec<_>>())
}

fn hold(report: &Report, outcome: &Outcome, budget: &Budget) -> String {
    let settings = &report.settings.budget;
    let at_limit = budget
        .channels
        .iter()
        .filter(|plan| !plan.locked)
        .all(|plan| (plan.new_spend / plan.spend - 1.0).abs() >= settings.max_change - super::NEGLIGIBLE);
    let reason = match &settings.model {
        _ if budget.channels.is_empty() => "None of the spend is matched to a channel yet.",
        Some(_) if budget.model.is_none() => "The model chosen for the plan has no results for this data.",
        None if budget.model.is_none() => {
            "No model measures effect in this data, so nothing shows that a move would pay."
        }
        _ if outcome.movable < 2 => "A move needs two channels that have spend and are not locked.",
        _ if at_limit => "The limit on each channel's change leaves no room for a move.",
        _ if !outcome.has_intervals => "A move needs the model's intervals, and there are none so far.",
        _ => "The channels' returns are too close to tell apart, given their intervals.",
    };
    let action =
        if budget.new_spend == budget.spend { "Hold." } else { "Hold the mix, and change spend in proportion." };
    format!("{action} {reason}")
}

fn notes(report: &Report, outcome: &Outcome, budget: &Budget) -> Vec<String> {
    let (settings, mut notes) = (&report.settings.budget, Vec::new());
    if outcome.shortfall != 0.0 && budget.spend > 0.0 {
        let (verb, room) =
            (if outcome.shortfall > 0.0 { "rise" } else { "fall" }, budget.new_spend / budget.spend - 1.0);
        notes.push(format!(
            "The total that you asked for is out of reach: within the limits and locks, spend can {verb} by {} at \
             most, and the plan stops there. Allow a larger change, or unlock a channel.",
            percent(room.abs())
        ));
    }
    let spend_period = report.data.spend.as_ref().and_then(|spend| spend.period.as_ref());
    if let (Some([from, to]), Some([first, last])) = (spend_period, &report.data.period)
        && (from != first || to != last)
    {
        notes.push(format!(
            "The spend is for {from} to {to}, and the journeys are from {first} to {last}. Costs and returns are \
             right only if the two cover the same days."
        ));
    }
    let unmatched: Vec<&str> = budget.unmatched_spend.iter().map(|item| item.name.as_str()).collect();
    if !unmatched.is_empty() {
        notes.push(format!("The spend on {} matches no channel, and is left out.", list(&unmatched)));
    }
    let is_unknown = |name: &&str| !report.data.channels.iter().any(|channel| same_name(channel, name));
    let unknown: Vec<&str> = settings.locked.iter().map(String::as_str).filter(is_unknown).collect();
    if !unknown.is_empty() {
        notes.push(format!("The lock on {} matches no channel.", list(&unknown)));
    }
    if budget.model.is_some() && budget.model != report.recommended {
        notes.push("The plan rests on a model that you chose. It is not the one recommended for this data.".into());
    }
    if outcome.moved && !report.settings.intervals {
        notes.push("Intervals are switched off, so these moves may follow sampling noise.".into());
    }
    notes
}

fn list(names: &[&str]) -> String {
    match names {
        [] | [_] => names.concat(),
        _ if names.len() > NAMED + 1 => format!("{} and {} others", names[..NAMED].join(", "), names.len() - NAMED),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

fn percent(share: f64) -> String {
    match (share * 100.0).round() as i64 {
        0 if share > 0.0 => "under 1%".into(),
        whole => format!("{whole}%"),
    }
}

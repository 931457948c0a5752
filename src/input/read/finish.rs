//! From the stored rows to a dataset: totals rows are checked, the log is surveyed, and the preview is completed.

use super::{Chosen, notices, refuse, settle};
use crate::input::build::{self, Survey};
use crate::input::dataset::{Content, Dataset};
use crate::input::ledger::{Reason, Tally};
use crate::input::parse::{Evidence, SpendRows};
use crate::input::plan::{Outcome, Plan, RowPlan};
use crate::input::recognise::{self, Problem};
use crate::input::store::{Log, Store};
use crate::report::{Answer, Fate, Preview, Question, Shape};
use crate::settings::{InputSettings, Role};
use crate::{Error, Result};

const MOST_ANSWERS: usize = 20;

pub(super) fn dataset(
    mut store: Store,
    chosen: &Chosen,
    plans: &[Plan],
    evidence: &[Evidence],
    mut notices: Vec<String>,
    preview: &mut Preview,
) -> Result<Dataset> {
    let settings = chosen.tables[0].settings;
    let (mut tally, mut spend) = (Tally::default(), None::<SpendRows>);
    for (index, mut part) in store.parts.drain(..).enumerate() {
        let (table, name) = (chosen.table_of[index], &chosen.parts[index].part.name);
        notices.extend(part.check_totals(&plans[table]).into_iter().map(|notice| format!("{name}: {notice}")));
        preview.files[chosen.file_of[index]].summary.rows = part.tally.data_rows();
        tally.absorb(&part.tally);
        if chosen.tables[table].shape == Shape::Spend {
            part.spend.period = part.spend.period.filter(|_| !settle::dates_are_in_doubt(&evidence[table], settings));
            spend.get_or_insert_default().absorb(part.spend)?;
        }
    }
    let parts: Vec<_> = chosen.parts.iter().map(|opened| opened.part.name.clone()).collect();
    let journeys = chosen.tables.iter().position(|roles| roles.shape.holds_journeys());
    let Some(main) = journeys else {
        return Err(spend_alone(spend.map_or(0.0, |spend| spend.total())).in_file(&parts[0]));
    };
    let content = match &plans[main].rows {
        RowPlan::Log(plan) => {
            let log = finish_log(store.log.finish(plan), chosen, plans, preview, &mut notices);
            spend = spend.or_else(|| log.spend());
            Content::Log(log)
        }
        _ => Content::Paths(store.paths.finish(chosen.tables[main].shape != Shape::CountsPerUser)),
    };
    preview.channels = build::channel_names(&content.touches_by_name());
    preview.has_source_and_medium =
        preview.channels.iter().any(|name| name.contains(" / ")) || chosen.tables[main].has(Role::Source);
    notices.extend(notices::of_plan(&plans[main], &evidence[main], &preview.channels));
    require_conversions(&mut tally, &content, &parts, preview, settings)
        .map_err(|error| error.in_file(chosen.name(main)))?;

    let currency = chosen.tables.iter().find_map(|roles| notices::currencies(roles).into_iter().next());
    let files = chosen.file_of.iter().map(|&file| preview.files[file].summary.clone()).collect();
    let mut seen = hashbrown::HashSet::new();
    notices.retain(|notice| seen.insert(notice.clone()));
    Ok(Dataset { content, spend, tally, parts, files, currency, notices })
}

fn spend_alone(total: f64) -> Error {
    Error::input(format!(
        "This is spend, {total:.2} in all, and attribution needs journeys too. Load it together with a touch log or a path table."
    ))
}

fn finish_log(mut log: Log, chosen: &Chosen, plans: &[Plan], preview: &mut Preview, notices: &mut Vec<String>) -> Log {
    let settings = chosen.tables[0].settings;
    let survey = Survey::of(&log);
    preview.recognised.repeated_conversions = settings.repeated_conversions.or(survey.conversions_are_repeated());
    log.conversions_are_repeated = preview.recognised.repeated_conversions.unwrap_or(false);
    if log.conversions_are_repeated && settings.repeated_conversions.is_none() {
        notices.push(
            "A conversion is written on every row of its journey, and was counted once (input.repeated_conversions)."
                .to_owned(),
        );
    }
    if survey.channels_never_change() {
        notices.push(
            "No user's channel ever changes. The column may hold where users first came from, not each visit's source."
                .to_owned(),
        );
    }
    for (index, feature) in log.features.iter_mut().enumerate() {
        let is_chosen = chosen.tables.iter().any(|roles| {
            roles
                .all(Role::Feature)
                .iter()
                .any(|&column| roles.was_chosen(column) && roles.columns[column].name == feature.name)
        });
        let reason = match () {
            () if !feature.is_used => "It has too many different values",
            () if survey.gives_outcome_away(index) && !is_chosen => "It gives the outcome away",
            () => continue,
        };
        feature.is_used = false;
        notices.push(format!("The column \"{}\" is not used as a feature. {reason}.", feature.name));
        preview.recognised.columns.entry(feature.name.clone()).and_modify(|role| *role = Role::Ignore);
        for column in preview
            .files
            .iter_mut()
            .flat_map(|file| &mut file.summary.columns)
            .filter(|column| column.name == feature.name && column.role == Role::Feature)
        {
            (column.role, column.reason) = (Role::Ignore, format!("{reason}."));
        }
    }
    let is_named = |plan: &Plan| matches!(&plan.rows, RowPlan::Log(log) if log.outcome == Outcome::Named);
    let is_other = |plan: &Plan| matches!(&plan.rows, RowPlan::Log(log) if !matches!(log.outcome, Outcome::Named | Outcome::Never));
    let names = log.conversion_names();
    if plans.iter().any(is_named)
        && !plans.iter().any(is_other)
        && !names.is_empty()
        && settings.conversion_values.is_none()
    {
        notices
            .extend((names.len() > 1).then(|| format!("Each of these counts as a conversion: {}.", names.join(", "))));
        preview.recognised.conversion_values = Some(names);
    }
    preview.features = log.features.iter().filter(|feature| feature.is_used).map(|feature| feature.preview()).collect();
    preview.has_times = log.clock.is_some();
    log
}

fn require_conversions(
    tally: &mut Tally,
    content: &Content,
    parts: &[String],
    preview: &mut Preview,
    settings: &InputSettings,
) -> Result<()> {
    if tally.total.conversions > tally.sum(Fate::SetAside).conversions {
        return Ok(());
    }
    let ledger = tally.ledger(parts);
    let lost = ledger.entries.iter().filter(|entry| entry.fate == Fate::SetAside).max_by_key(|entry| entry.rows);
    if let Some((entry, place)) =
        lost.filter(|_| ledger.warning.is_some()).and_then(|entry| Some((entry, entry.lines.first()?)))
    {
        let message =
            format!("{}. That sets aside {} of the rows, and leaves no conversions.", entry.reason, entry.rows);
        return Err(Error::input(message).in_file(&place.file).at_line(place.line));
    }
    if let Content::Log(log) = content {
        let events = recognise::commonest(
            log.labels.iter().filter(|label| !label.kind.is_empty()).map(|label| (label.kind.clone(), label.rows)),
        );
        let others: Vec<_> =
            events.into_iter().rev().filter(|event| !recognise::is_touch_type(event.as_bytes())).collect();
        if !others.is_empty() && log.outcome_is_open && settings.conversion_values.is_none() {
            return Err(refuse(&which_event(&others, settings), preview));
        }
    }
    let rows = tally.data_rows() - tally.of(Reason::Spend).rows;
    Err(Error::input(format!(
        "There are no conversions in its {rows} rows. Give a column the role \"conversion\" (input.columns), or name \
         the values that mean one (input.conversion_values)."
    )))
}

fn which_event(events: &[String], settings: &InputSettings) -> Problem {
    let answer = |event: &String| Answer {
        label: event.clone(),
        input: InputSettings { conversion_values: Some(vec![event.clone()]), ..settings.clone() },
    };
    let answers = events.iter().take(MOST_ANSWERS).map(answer).collect();
    let setting = format!("input.conversion_values, for example to {}", serde_json::json!([events[0]]));
    Problem::Ask(Question { text: "No event is a purchase. Which one is the conversion?".to_owned(), answers }, setting)
}

//! Tables with one touch or one conversion on each row.

use super::names::{self, Hint};
use super::{CHANNEL_ROLES, Column, OUTCOME_ROLES, Problem, Roles, aggregated};
use crate::input::cell::time::Clock;
use crate::input::cell::words::ConversionWords;
use crate::input::cell::{self, number};
use crate::report::Shape;
use crate::settings::Role;
use hashbrown::HashSet;

const KEY_ROLES: [Role; 2] = [Role::User, Role::Journey];
const MOST_INTERACTIONS: usize = 200;

/// What the other tables are.
#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    None,
    Touches,
    Conversions,
}

pub fn assign(roles: &mut Roles, company: Company) {
    assign_ids(roles);
    assign_times(roles);
    if company != Company::Conversions {
        assign_outcome(roles);
    }
    if company == Company::Touches {
        return assign_conversions(roles);
    }
    assign_channel_by_name(roles);
    roles.give_by_name(Role::Position, |column| column.is_whole_numbers());
    let is_kind = |column: &Column| {
        let is_vague =
            names::has_word(column.name, "type typ tipo action activity") && names::words(column.name).len() == 1;
        let words = ConversionWords::new(None);
        let has_kinds = column.values().any(|text| is_touch_type(text) || words.is_event(&cell::name(text)));
        column.distinct <= MOST_INTERACTIONS && (column.is_text() || column.is_flag()) && (!is_vague || has_kinds)
    };
    roles.give_by_name(Role::Interaction, is_kind);
    if !roles.has_any(&CHANNEL_ROLES) && aggregated::assign_counts(roles) {
        return;
    }
    // Where the main names mean nothing to us, contents must decide the rest too.
    let is_foreign = !roles.has_any(&CHANNEL_ROLES) || !roles.has_any(&KEY_ROLES);
    guess_interaction(roles);
    guess_user(roles, is_foreign && !roles.has_any(&CHANNEL_ROLES));
    guess_channel(roles);
    if company == Company::None {
        guess_outcome(roles, is_foreign);
    }
    if roles.has_any(&CHANNEL_ROLES) && !matches!(roles.problem, Some(Problem::Missing(_))) {
        roles.shape = Shape::TouchLog;
    }
}

/// Whether the table, beside a touch log, would be its conversions.
pub fn could_be_conversions(roles: &Roles) -> bool {
    let all_positive = |column: &Column| {
        column.filled == column.cells.len()
            && column.plain_numbers().filter(|&n| n == 0.0).count() * 10 <= column.filled
    };
    let names_channel = CHANNEL_ROLES
        .iter()
        .filter_map(|&role| roles.column(role))
        .any(|column| column.hint.is_some() || column.holds_usual_channels());
    match roles.shape {
        Shape::Unknown => true,
        Shape::TouchLog => {
            !names_channel || (!roles.has(Role::Conversion) && roles.column(Role::Value).is_some_and(all_positive))
        }
        _ => false,
    }
}

pub fn assign_channel_by_name(roles: &mut Roles) {
    if roles.has_any(&CHANNEL_ROLES) {
        return;
    }
    let is_sure = |column: &Column| !column.hint.is_some_and(Hint::is_last_resort);
    let has_names = |column: &Column| column.filled > 0 && column.clock != Some(Clock::Dates) && !column.is_flag();
    if roles.give_by_name(Role::Channel, |column| is_sure(column) && has_names(column)) {
        return;
    }
    let has_source = roles.give_by_name(Role::Source, has_names);
    if !(roles.give_by_name(Role::Medium, |column| has_source || has_names(column)) || has_source) {
        let is_campaign = |column: &Column| {
            names::has_word(column.name, "campaign kampagne campagne campaña campanha campagna kampania")
        };
        let fits = |column: &Column| is_sure(column) || is_campaign(column) || column.holds_usual_channels();
        roles.give_by_name(Role::Channel, fits);
    }
}

fn assign_ids(roles: &mut Roles) {
    let is_id = |column: &Column| column.clock != Some(Clock::Dates) && !(column.is_flag() && column.is_text());
    for role in [Role::User, Role::Journey, Role::Session] {
        roles.give_by_name(role, is_id);
    }
    if roles.column(Role::User).is_some_and(|user| user.filled == 0) && roles.has_any(&[Role::Journey, Role::Session]) {
        roles.withdraw(Role::User, "Its first rows are empty.");
    }
    if let Some(session) = roles.first(Role::Session).filter(|_| !roles.has_any(&KEY_ROLES)) {
        roles.give(session, Role::User, "No column names the user, so each session is a journey.");
    }
}

fn assign_times(roles: &mut Roles) {
    if roles.has(Role::Time) {
        return;
    }
    let is_whole = |column: &Column| column.hint.is_some_and(Hint::is_whole_name);
    let has_date = |column: &Column| column.clock.is_some_and(Clock::is_calendar);
    let found = roles
        .give_by_name(Role::Time, |column| has_date(column) && is_whole(column) && column.has_time_of_day())
        || roles.give_by_name(Role::Time, |column| has_date(column) && is_whole(column))
        || roles.give_by_name(Role::Time, has_date);
    let unnamed =
        roles.free(|column| column.hint.is_none() && column.clock == Some(Clock::Dates) && column.is_mostly_filled());
    if let Some(&column) = unnamed.first().filter(|_| !found) {
        roles.guess(column, Role::Time, "the time", "it holds dates");
    }
    // A time that cannot be read keeps its role, so that its rows are set aside and not left in file order.
    roles.give_by_name(Role::Time, |column| {
        is_whole(column) && column.values().any(|text| text.iter().any(u8::is_ascii_digit))
    });
    let is_date_only = roles.column(Role::Time).is_some_and(|column| has_date(column) && !column.has_time_of_day());
    let hours = roles.free(|column| {
        column.clock == Some(Clock::TimeOfDay) && !names::is_derived(column.name) && column.is_mostly_filled()
    });
    if let Some(&column) = hours.first().filter(|_| is_date_only) {
        roles.give(column, Role::Time, "It adds the time of day to the date.");
    }
}

fn assign_outcome(roles: &mut Roles) {
    let is_whole = |column: &Column| column.hint.is_some_and(Hint::is_whole_name);
    let is_vague = |column: &Column| names::has_word(column.name, "label target y outcome");
    for column in roles.free(|column| column.suggests(Role::Conversion) && column.clock == Some(Clock::Dates)) {
        if !roles.has(Role::ConversionTime) {
            roles.give(column, Role::ConversionTime, "It holds the dates of conversions.");
        }
    }
    let is_money = |column: &Column| {
        column.is_numeric() && !column.is_whole_numbers() && column.plain_numbers().any(|number| number > 5.0)
    };
    if let Some(&column) = roles.free(|column| column.suggests(Role::Conversion) && is_money(column)).first()
        && !roles.names(Role::Value)
    {
        roles.guess(column, Role::Value, "the value", "it holds amounts and not counts");
    }
    let _ = roles
        .give_by_name(Role::Conversion, |column| column.is_flag() || (column.is_numeric() && !is_vague(column)))
        || roles.give_by_name(Role::Conversion, |column| is_whole(column) && !is_vague(column));
    roles.give_by_name(Role::Value, |column| is_whole(column) || !column.is_text());
    roles.give_by_name(Role::ConversionTime, |column| !column.is_text());
    let users = KEY_ROLES.iter().find_map(|&role| roles.column(role)).map(|column| column.cells.clone());
    // An id that many users share names a kind of conversion, not one conversion.
    let is_one_each = |column: &Column| {
        let Some(users) = &users else { return true };
        let with_id = users.iter().zip(&column.cells).filter(|(_, id)| !matches!(**id, b"" | b"-1" | b"0"));
        with_id.map(|(user, _)| user).collect::<HashSet<_>>().len() <= 2 * column.distinct
    };
    roles.give_by_name(Role::ConversionId, is_one_each);
}

fn assign_conversions(roles: &mut Roles) {
    if let Some(column) = roles.first(Role::ConversionTime).filter(|_| !roles.has(Role::Time)) {
        roles.give(column, Role::Time, "It holds the times of the conversions.");
    }
    CHANNEL_ROLES
        .into_iter()
        .for_each(|role| roles.withdraw(role, "Conversions take their channels from the touches."));
    guess_user(roles, true);
    let money = roles.free(|column| column.hint.is_none() && column.is_numeric() && !column.is_whole_numbers());
    if let ([column], false) = (&money[..], roles.has(Role::Value)) {
        roles.guess(*column, Role::Value, "the value", "it is the only column of amounts");
    }
    if roles.problem.is_none() && (roles.has_any(&OUTCOME_ROLES) || roles.has(Role::Time)) {
        roles.shape = Shape::Conversions;
    } else {
        roles.lacks("channel or conversion", "channel");
    }
}

pub fn is_touch_type(text: &[u8]) -> bool {
    cell::words::is_any(text, &["click", "impression", "view", "visit", "page_view", "pageview", "klick", "clic"])
}

fn guess_interaction(roles: &mut Roles) {
    let kinds = roles
        .free(|column| column.is_text() && column.distinct <= MOST_INTERACTIONS && column.share(is_touch_type) >= 0.5);
    if let Some(&column) = kinds.first().filter(|_| !roles.has(Role::Interaction)) {
        roles.give(column, Role::Interaction, "It holds clicks, impressions or the like.");
    }
}

fn guess_user(roles: &mut Roles, may_be_unique: bool) {
    if roles.has_any(&KEY_ROLES) {
        return;
    }
    let could_be_id = |column: &Column| {
        let is_id_like = column.is_whole_numbers()
            || column.share(|text| text.iter().any(|&byte| byte.is_ascii_digit() || byte == b'@')) > 0.8;
        let is_measure = names::has_word(column.name, "sessions clicks impressions users visits views")
            || names::is_derived(column.name);
        let repeats = column.distinct < column.filled;
        let is_name = column.is_text() && !column.holds_usual_channels() && column.distinct > 50;
        let is_other = column.hint.is_some() || column.clock == Some(Clock::Dates) || column.is_flag() || is_measure;
        (is_id_like || is_name)
            && !is_other
            && column.is_mostly_filled()
            && (repeats || may_be_unique || names::has_word(column.name, "id"))
    };
    let likeness = |&column: &usize| {
        let column = &roles.columns[column];
        (
            column.distinct < column.filled,
            names::has_word(column.name, "id"),
            column.clock.is_none(),
            column.is_text(),
            column.distinct,
        )
    };
    match roles.free(could_be_id).into_iter().rev().max_by_key(likeness) {
        _ if roles.has(Role::ConversionId)
            && roles.column(Role::ConversionId).is_some_and(Column::is_mostly_filled)
            && !may_be_unique => {}
        Some(column) => roles.guess(column, Role::User, "the user id", "it looks most like one"),
        None if roles.has_any(&CHANNEL_ROLES) || roles.has(Role::Time) => roles.lacks("user id", "user"),
        None => roles.lacks("path, or user id and channel", "path"),
    }
    let epochs = roles.free(|column| {
        column.hint.is_none() && column.clock.is_some_and(Clock::is_calendar) && column.is_mostly_filled()
    });
    if let Some(&column) = epochs.first().filter(|_| !roles.has(Role::Time)) {
        roles.guess(column, Role::Time, "the time", "its numbers are plausible times");
    }
}

fn guess_channel(roles: &mut Roles) {
    if roles.has_any(&CHANNEL_ROLES) {
        return;
    }
    let names = roles.free(|column| column.is_text() && !column.is_near_unique() && !column.is_flag());
    let usual: Vec<_> = names.iter().copied().filter(|&column| roles.columns[column].holds_usual_channels()).collect();
    let is_foreign = roles.columns.iter().filter(|column| column.hint.is_some()).count() < 2;
    match (&usual[..], &names[..]) {
        (&[column], _) => roles.guess(column, Role::Channel, "the channel", "it holds the names of channels"),
        (_, &[column]) if is_foreign => {
            roles.guess(column, Role::Channel, "the channel", "it is the only column of names")
        }
        (_, []) => roles.lacks("channel", "channel"),
        _ => roles.ask_which("No column is named as the channel. Which one is it?", Role::Channel, &names),
    }
}

fn guess_outcome(roles: &mut Roles, is_foreign: bool) {
    let words = ConversionWords::new(roles.settings.conversion_values.as_deref());
    let names_conversions =
        |role| roles.column(role).is_some_and(|column| column.values().any(|text| words.is_event(&cell::name(text))));
    let has_events = names_conversions(Role::Interaction) || names_conversions(Role::Channel);
    if !roles.has(Role::Conversion) && !has_events {
        let holds_chosen = roles.free(|column| {
            words.are_chosen() && column.is_text() && column.values().any(|text| words.is_chosen(&cell::name(text)))
        });
        let flags = roles.free(|column| column.is_flag() && column.hint.is_none());
        let events = roles.free(|column| {
            column.is_text()
                && !column.is_near_unique()
                && column.values().any(|text| words.is_event(&cell::name(text)))
        });
        match (holds_chosen.first(), &flags[..]) {
            (Some(&column), _) => roles.give(column, Role::Conversion, "It holds the values that mean a conversion."),
            (_, &[column]) if is_foreign => {
                roles.guess(column, Role::Conversion, "the conversion", "it is the only yes-or-no column")
            }
            _ if roles.has_any(&OUTCOME_ROLES) || roles.has(Role::Interaction) || words.are_chosen() => {}
            (_, []) if events.len() == 1 => {
                roles.guess(events[0], Role::Interaction, "the event", "it names conversions")
            }
            (_, []) => {}
            _ => roles.ask_which("No column is named as the conversion. Which one marks it?", Role::Conversion, &flags),
        }
    }
    guess_value(roles, is_foreign);
}

fn guess_value(roles: &mut Roles, is_foreign: bool) {
    let flag = roles.column(Role::Conversion);
    let is_value = |column: &Column| {
        let rows = || (0..column.cells.len()).filter(|&row| column.amount(row) > 0.0);
        let is_money = !column.is_whole_numbers() || column.share(|text| number::currency(text).is_some()) > 0.5;
        let with_conversions = match flag {
            Some(flag) => (is_money || is_foreign) && rows().all(|row| flag.amount(row) > 0.0),
            None => is_foreign && 2 * rows().count() <= column.cells.len(),
        };
        with_conversions && rows().next().is_some()
    };
    let values = roles.free(|column| {
        column.hint.is_none()
            && column.is_numeric()
            && !column.is_flag()
            && !names::is_derived(column.name)
            && is_value(column)
    });
    if let ([column], false) = (&values[..], roles.has(Role::Value)) {
        roles.guess(*column, Role::Value, "the value", "it holds amounts on a few rows only");
    }
}

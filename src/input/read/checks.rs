//! Whether the tables make one set of journeys, and what the user should know about them.

use crate::input::cell::words::compact;
use crate::input::cell::{self, number};
use crate::input::plan::{Plan, RowPlan};
use crate::input::recognise::{self, Roles};
use crate::report::Shape;
use crate::settings::{InputSettings, Role};
use crate::{Error, Result};

pub fn holds_journeys(shape: Shape) -> bool {
    matches!(shape, Shape::TouchLog | Shape::PathTable | Shape::StepColumns | Shape::CountsPerUser)
}

pub fn shapes_agree(tables: &[&Roles]) -> Result<()> {
    let has = |shapes: &[Shape]| tables.iter().any(|roles| shapes.contains(&roles.shape));
    let kinds = [has(&[Shape::TouchLog]), has(&[Shape::PathTable, Shape::StepColumns]), has(&[Shape::CountsPerUser])];
    if kinds.into_iter().filter(|&kind| kind).count() > 1 {
        return Err(Error::input(
            "The files hold journeys in different shapes, such as a touch log and a path table, which may count the same \
             conversions twice. Load one kind at a time.",
        ));
    }
    Ok(())
}

/// Touches and conversions can be put in one order only if their times are of one kind.
pub fn times_agree(plans: &[Plan]) -> Result<()> {
    let logs = plans.iter().filter_map(|plan| if let RowPlan::Log(log) = &plan.rows { Some(log) } else { None });
    let mut kinds = logs
        .filter(|log| log.time.is_some() || !log.channel.is_empty())
        .map(|log| log.time.as_ref().map(|time| time.clock.is_calendar()));
    match kinds.next() {
        Some(first) if kinds.any(|other| other != first) => Err(Error::input(
            "One file has dates where another has none, or only a count, so their rows cannot be put in order. \
             Give each file a time column, or give them all the role \"ignore\".",
        )),
        _ => Ok(()),
    }
}

/// A column that the settings rely on for figures must be there.
pub fn chosen_columns_exist(tables: &[&Roles], settings: &InputSettings) -> Result<()> {
    let exists =
        |name: &str| tables.iter().flat_map(|roles| &roles.columns).any(|column| compact(column.name) == compact(name));
    let is_filled = |role| tables.iter().any(|roles| roles.has(role));
    let figures =
        settings.columns.iter().filter(|(_, role)| matches!(role, Role::Conversion | Role::Value | Role::Nulls));
    match figures.into_iter().find(|&(name, &role)| !exists(name) && !is_filled(role)) {
        Some((name, _)) => {
            Err(Error::input(format!("The settings name the column \"{name}\" (input.columns), but no file has it.")))
        }
        None => Ok(()),
    }
}

pub fn notices(roles: &Roles) -> Vec<String> {
    let counted: Vec<_> = roles.all(Role::Count).into_iter().map(|column| roles.columns[column].name).collect();
    let has_order = roles.has_any(&[Role::Time, Role::Position]);
    let notice = match roles.shape {
        Shape::TouchLog if !has_order => {
            Some("The touches have no time or position, so they are taken in file order.".to_owned())
        }
        Shape::Conversions => {
            Some("Conversions come from their own file, so any that the touches record are not counted.".to_owned())
        }
        Shape::CountsPerUser => Some(format!("These columns were read as counts of touches: {}.", counted.join(", "))),
        _ => None,
    };
    let mixed = (currencies(roles).len() > 1)
        .then(|| "The amounts are in several currencies, and were added up as they are.".to_owned());
    roles.notices.iter().cloned().chain(notice).chain(mixed).collect()
}

/// Those that the first rows name: in a column of their own, beside the amounts, or in the amounts' header.
pub fn currencies(roles: &Roles) -> Vec<String> {
    let Some(amounts) = roles.column(Role::Value).or(roles.column(Role::Spend)) else { return Vec::new() };
    let own_column = roles
        .columns
        .iter()
        .find(|column| recognise::has_word(column.name, "currency währung devise moneda") && column.is_text());
    let mut found: Vec<_> = match own_column {
        Some(column) => column.values().map(cell::name).filter(|code| number::is_currency(code)).collect(),
        None => amounts.values().filter_map(number::currency).collect(),
    };
    if found.is_empty() {
        found.extend(
            amounts.name.split(['(', ')', '[', ']']).nth(1).filter(|unit| number::is_currency(unit)).map(str::to_owned),
        );
    }
    recognise::commonest(found.into_iter().map(|currency| (currency, 1)))
}

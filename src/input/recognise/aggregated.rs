//! Tables with a whole journey on each row: a path in one cell, a column per step, or a count per channel.

use super::{Column, Problem, Roles, names};
use crate::input::cell::step::{self, Separator};
use crate::input::cell::words::{self, ConversionWords};
use crate::input::cell::{self, number};
use crate::report::{Answer, Question, Shape};
use crate::settings::{InputSettings, Role};
use hashbrown::HashSet;
use std::collections::BTreeMap;

const ARROWS: [&str; 4] = ["→", "»", "›", ">>"];
/// These separate steps only in a column that is known to hold paths.
const PLAIN_SEPARATORS: [&str; 3] = ["|", ",", ";"];
/// Numbers about a person, which are no counts of touches.
const PERSONAL: &str =
    "id age gender sex income tenure member loyalty total is has new returning year month day hour children";

/// Recognises a path table or step columns.
pub fn assign_paths(roles: &mut Roles) -> bool {
    roles.shape = match () {
        () if roles.has(Role::Count) => Shape::CountsPerUser,
        () if !roles.has(Role::Step) && (roles.has(Role::Path) || assign_path(roles)) => Shape::PathTable,
        () if roles.has(Role::Step) || assign_steps(roles) => Shape::StepColumns,
        () if assign_single_steps(roles) => Shape::PathTable,
        () => return false,
    };
    assign_amounts(roles);
    if roles.shape == Shape::StepColumns && !roles.has(Role::Conversion) {
        ask_about_end_codes(roles);
    }
    true
}

/// Recognises counts per user, in a table that has an outcome and no channel.
pub fn assign_counts(roles: &mut Roles) -> bool {
    let is_count = |column: &Column| {
        let is_small = column.is_whole_numbers() && column.plain_numbers().all(|count| count <= 1e4);
        let has_none = column.filled < column.cells.len() || column.plain_numbers().any(|count| count == 0.0);
        let is_channel = words::is_usual_channel(column.name);
        let is_other = !is_channel && (names::has_word(column.name, PERSONAL) || names::is_derived(column.name));
        (column.is_flag() || (is_small && (has_none || is_channel)))
            && !is_other
            && !names::speaks_of_outcome(column.name)
    };
    let counts = roles.free(|column| is_count(column) && column.hint.is_none_or(|hint| hint.role == Role::Channel));
    if counts.len() < 2 || !roles.has_any(&[Role::Conversion, Role::Value]) {
        return false;
    }
    counts.into_iter().for_each(|column| roles.give(column, Role::Count, "It holds small counts, one per row."));
    roles.shape = Shape::CountsPerUser;
    assign_amounts(roles);
    true
}

/// How a column of paths separates its steps.
pub fn list_separator(column: &Column) -> Separator {
    let cells_with =
        |text: &str| column.values().filter(|cell| memchr::memmem::find(cell, text.as_bytes()).is_some()).count();
    let is_list =
        |text: &[u8]| step::list_items(text).is_some_and(|items| items.starts_with(b"\"") || !items.contains(&b']'));
    if column.share(is_list) > 0.9 {
        return Separator::List;
    }
    let arrows = cells_with(">");
    let other = ARROWS.into_iter().find(|arrow| 2 * cells_with(arrow) > arrows);
    let plain = PLAIN_SEPARATORS.into_iter().find(|mark| arrows == 0 && joins_names(column, mark));
    match other.or(plain) {
        Some(text) => Separator::Text(text.to_owned()),
        None if cells_with(" > ") > 0 && needs_spaces(column) => Separator::Text(" > ".to_owned()),
        None => Separator::Arrow,
    }
}

/// Whether a `>` without spaces is part of a name, as in `Age>30`, rather than a separator that was typed carelessly.
fn needs_spaces(column: &Column) -> bool {
    let mut steps = HashSet::new();
    column.values().for_each(|path| Separator::Text(" > ".to_owned()).split(path, |step| _ = steps.insert(step)));
    let joins_steps = |name: &[u8]| {
        let mut has_known_piece = false;
        Separator::Arrow
            .split(name, |piece| has_known_piece |= piece != name && (piece.is_empty() || steps.contains(piece)));
        has_known_piece || cell::name(name).contains(" > ")
    };
    let mut bare = steps.iter().filter(|step| step.contains(&b'>')).peekable();
    // A long file that never omits the spaces was written by a program, which will not omit them later.
    if bare.peek().is_none() { column.filled >= 1_000 } else { !bare.any(|name| joins_steps(name)) }
}

/// Whether the pieces around a mark also stand alone or in another place, as steps do and parts of one name do not.
fn joins_names(column: &Column, mark: &str) -> bool {
    let (mut first, mut later) = (HashSet::new(), HashSet::new());
    for path in column.values() {
        let mut steps = path.split(|byte| mark.as_bytes()[0] == *byte).map(<[u8]>::trim_ascii);
        first.extend(steps.next());
        later.extend(steps);
    }
    !later.is_empty() && (column.filled <= 3 || !first.is_disjoint(&later))
}

fn has_steps(column: &Column) -> bool {
    match list_separator(column) {
        Separator::Arrow => column.values().any(|text| text.contains(&b'>') && !text.contains(&b'<')),
        Separator::Text(text) => {
            column.suggests(Role::Path) || column.suggests(Role::Journey) || !PLAIN_SEPARATORS.contains(&text.as_str())
        }
        Separator::List => true,
    }
}

fn assign_path(roles: &mut Roles) -> bool {
    let has_channel = roles.names(Role::Channel) || roles.names(Role::Source);
    let has_id = roles.names(Role::User) || roles.names(Role::Journey);
    let is_log = has_channel && has_id && (roles.names(Role::Time) || roles.names(Role::Position));

    if roles.give_by_name(Role::Path, |column| {
        !holds_addresses(column) && has_steps(column) && !(is_log && names::has_word(column.name, "category"))
    }) {
        return true;
    }
    let could_be_spend = roles.names(Role::Spend) && !roles.names(Role::Conversion);
    let is_breadcrumb = |column: &Column| has_channel && has_id && !column.suggests(Role::Channel);
    let found = roles.free(|column| !column.is_numeric() && !is_breadcrumb(column) && has_steps(column));
    let rank = |&column: &usize| roles.columns[column].hint.map_or(usize::MAX, |hint| hint.rank);
    if let Some(column) = found.into_iter().min_by_key(rank).filter(|_| !is_log && !could_be_spend) {
        roles.give(column, Role::Path, "Its cells hold sequences of steps.");
    }
    roles.has(Role::Path)
}

/// A column that is named as the path, though its first rows have one step each.
fn assign_single_steps(roles: &mut Roles) -> bool {
    let has_channel = roles.names(Role::Channel) || roles.names(Role::Source);
    let has_id = roles.names(Role::User) || roles.names(Role::Journey);
    !has_channel
        && roles.give_by_name(Role::Path, |column| !(holds_addresses(column) || (has_id && column.is_numeric())))
}

fn holds_addresses(column: &Column) -> bool {
    column.share(|text| text.starts_with(b"/") || text.starts_with(b"http")) >= 0.5
}

fn assign_steps(roles: &mut Roles) -> bool {
    let mut series = BTreeMap::<String, Vec<(u64, usize)>>::new();
    for column in roles.free(|_| true) {
        if let Some((stem, number)) = names::numbered(roles.columns[column].name) {
            series.entry(stem).or_default().push((number, column));
        }
    }
    series.retain(|_, columns| columns.len() >= 2);
    series.values_mut().for_each(|columns| columns.sort_unstable());
    let has_channel =
        !roles.free(|column| column.suggests(Role::Channel) && names::numbered(column.name).is_none()).is_empty();
    let are_steps = |stem: &str, columns: &[(u64, usize)]| {
        let columns: Vec<_> = columns.iter().map(|&(_, column)| &roles.columns[column]).collect();
        let is_named = names::is_step_stem(stem) || (!has_channel && stem == "channel");
        could_be_steps(&columns) && (is_named || (!has_channel && share_values(&columns)))
    };
    let rank = |stem: &str| {
        names::stem_hint(stem).map_or(1_000, |hint| if hint.role == Role::Channel { hint.rank } else { 2_000 })
    };
    let best = series.iter().filter(|(stem, columns)| are_steps(stem, columns)).min_by_key(|(stem, _)| rank(stem));
    let Some((_, steps)) = best else { return false };
    steps.iter().for_each(|&(_, column)| roles.give(column, Role::Step, "It is one of a numbered series of channels."));
    let are_times =
        |columns: &&Vec<(u64, usize)>| columns.len() == steps.len() && roles.columns[columns[0].1].clock.is_some();
    if let Some(times) = series.values().find(are_times) {
        times.iter().for_each(|&(_, column)| roles.give(column, Role::Time, "It puts the steps in order."));
    }
    true
}

/// Steps are names or codes. Counts have zeros, and their blanks fall anywhere.
fn could_be_steps(columns: &[&Column]) -> bool {
    let has_hole =
        |row: usize| columns.windows(2).any(|pair| pair[0].cells[row].is_empty() && !pair[1].cells[row].is_empty());
    let rows = columns[0].cells.len();
    let are_codes = || {
        let ends_early = columns.iter().any(|column| column.filled < rows);
        ends_early
            && !(0..rows).any(has_hole)
            && columns.iter().all(|column| column.plain_numbers().all(|code| code > 0.0))
    };
    let first = columns[0];
    first.clock.is_none() && !first.is_flag() && if first.is_numeric() { are_codes() } else { first.filled > 0 }
}

fn share_values(columns: &[&Column]) -> bool {
    let first: HashSet<_> = columns[0].values().collect();
    columns[1].share(|text| first.contains(text)) >= 0.3
}

/// The values that end rows of step columns and occur nowhere else, if nearly every row ends with one.
pub fn step_ends(roles: &Roles) -> Vec<String> {
    let mut steps = roles.all(Role::Step);
    steps.sort_by_key(|&column| names::numbered(roles.columns[column].name).map(|(_, number)| number));
    let (mut ends, mut inner) = (Vec::new(), HashSet::new());
    for row in 0..roles.columns[0].cells.len() {
        let mut cells =
            steps.iter().rev().map(|&column| roles.columns[column].cells[row]).filter(|text| !text.is_empty());
        ends.extend(cells.next());
        inner.extend(cells);
    }
    let rows = ends.len();
    ends.retain(|end| !inner.contains(end));
    let codes = super::commonest(ends.iter().map(|end| (cell::name(end), 1)));
    if rows >= 3 * codes.len() && codes.len() <= 3 && 100 * ends.len() >= 95 * rows { codes } else { Vec::new() }
}

fn ask_about_end_codes(roles: &mut Roles) {
    let codes = step_ends(roles);
    let words = ConversionWords::new(roles.settings.conversion_values.as_deref());
    if codes.is_empty() || words.are_chosen() || codes.iter().any(|code| words.is_marker(code)) {
        return;
    }
    let answer = |label, values| Answer {
        label,
        input: InputSettings { conversion_values: Some(values), ..roles.settings.clone() },
    };
    let mut answers: Vec<_> =
        codes.iter().map(|code| answer(format!("{code} means a conversion"), vec![code.clone()])).collect();
    answers.push(answer("It is a channel, and every row converted".to_owned(), Vec::new()));
    let text = format!("The rows end with {}, which occurs nowhere else. What does it mean?", codes.join(" or "));
    let setting = format!("input.conversion_values to {}, or to [] if it is a channel", serde_json::json!([codes[0]]));
    roles.problem = Some(Problem::Ask(Question { text, answers }, setting));
}

fn assign_amounts(roles: &mut Roles) {
    let is_number = |column: &Column| column.filled == 0 || !column.numbers.is_empty();
    roles.give_by_name(Role::Conversion, |column| column.is_numeric() || column.is_flag());
    for role in [Role::Value, Role::Nulls] {
        roles.give_by_name(role, |column| is_number(column) || column.hint.is_some_and(names::Hint::is_whole_name));
    }
    if !roles.has(Role::Nulls) {
        // A count of the users who converted is no count of journeys.
        let conversions = roles
            .column(Role::Conversion)
            .map(|column| Vec::from_iter((0..column.cells.len()).map(|row| column.amount(row))));
        let fewer = |column: &Column| {
            conversions.iter().flatten().enumerate().filter(|&(row, &count)| column.amount(row) < count).count()
        };
        roles.give_by_name(Role::Total, |column| column.is_numeric() && 20 * fewer(column) <= column.filled);
    }
    if roles.shape == Shape::PathTable || roles.columns.iter().all(|column| column.hint.is_none()) {
        guess_amounts(roles);
    }
    if roles.shape == Shape::CountsPerUser && !roles.has_any(&[Role::Conversion, Role::Value]) {
        roles.lacks("conversion", "conversion");
    }
    // An empty or unreadable column of conversions must not pass for none, which would make every row convert.
    if roles.shape == Shape::PathTable {
        roles.give_by_name(Role::Conversion, |column| column.hint.is_some_and(names::Hint::is_whole_name));
    }
}

/// For headers in a language that we do not know, or none.
fn guess_amounts(roles: &mut Roles) {
    let unnamed = |column: &Column| {
        let is_id = names::has_word(column.name, "id index unnamed row") || counts_rows(column);
        column.hint.is_none() && column.clock.is_none() && !names::is_derived(column.name) && !is_id
    };
    let has_currency = |column: &Column| column.share(|text| number::currency(text).is_some()) > 0.5;
    let is_foreign = !roles.has_any(&[Role::Conversion, Role::Total]) && !roles.names(Role::Conversion);
    if is_foreign {
        let counts = roles
            .free(|column| unnamed(column) && (column.is_whole_numbers() || column.is_flag()) && !has_currency(column));
        let sum = |&column: &usize| roles.columns[column].plain_numbers().sum::<f64>();
        let fewest = counts.into_iter().min_by(|a, b| sum(a).total_cmp(&sum(b)));
        let Some(column) = fewest.or(roles.free(|column| unnamed(column) && column.is_numeric()).first().copied())
        else {
            return;
        };
        roles.guess(column, Role::Conversion, "the conversions", "it holds the smallest counts");
    }
    let Some(conversions) = roles.first(Role::Conversion) else { return };
    for index in roles.free(|column| unnamed(column) && column.is_numeric()) {
        let (column, conversions) = (&roles.columns[index], &roles.columns[conversions]);
        let without: Vec<_> = (0..column.cells.len()).filter(|&row| conversions.amount(row) == 0.0).collect();
        let only_with_conversions = without.iter().all(|&row| column.amount(row) == 0.0);
        let is_money = has_currency(column)
            || (only_with_conversions && (!without.is_empty() || (is_foreign && !column.is_whole_numbers())));
        if is_money && !roles.has(Role::Value) {
            roles.guess(index, Role::Value, "the value", "it holds amounts that go with conversions");
        } else if column.is_whole_numbers() && !roles.has_any(&[Role::Nulls, Role::Total]) && !is_money {
            if !without.is_empty() && without.iter().all(|&row| column.amount(row) > 0.0) && !conversions.is_flag() {
                roles.guess(
                    index,
                    Role::Nulls,
                    "the journeys that did not convert",
                    "it counts where conversions are 0",
                );
            } else if is_foreign {
                roles.notices.push(format!(
                    "The column \"{}\" was not used. Give it a role if it holds value or nulls.",
                    column.name
                ));
            }
        }
    }
}

/// The index that pandas and R write before a table.
fn counts_rows(column: &Column) -> bool {
    let first = column.plain_numbers().next().unwrap_or_default();
    column.numbers.len() > 2
        && first <= 1.0
        && column.plain_numbers().enumerate().all(|(row, number)| number == first + row as f64)
}

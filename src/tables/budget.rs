//! Tables of spend, what it returns, and the plan.

use super::credit::INTERVAL_HINT;
use super::{Cell, Table};
use crate::locale::Format;
use crate::report::{Advice, ChannelPlan, Metric, Report};

/// Cost per conversion and return on spend under one model, for the channels that have spend.
pub fn returns(report: &Report, model: &str) -> Table {
    let Some(model) = report.available(model) else { return Table::default() };
    let mut table = Table::new(
        &format!("Return on spend: {}", model.title),
        &[
            ("Channel", ""),
            ("Spend", ""),
            ("Conversions", ""),
            ("Cost per conversion", "Spend divided by the conversions credited."),
            ("Cost, 90% interval", INTERVAL_HINT),
            ("Value", ""),
            ("Return on spend", "The value credited for each unit of spend."),
            ("Return, 90% interval", INTERVAL_HINT),
        ],
    );
    let money = Format::amount(Metric::Value, model.channels.iter().filter_map(|credit| credit.spend).sum());
    let row = |name, [spend, conversions, value]: [f64; 3], costs, returns| {
        let value = (report.data.value != 0.0).then_some(value);
        vec![
            name,
            Cell::Number(spend, money),
            Cell::Number(conversions, report.format_of(Metric::Conversions)),
            Cell::number(Some(spend / conversions), Format::Money(2)),
            Cell::range(costs, Format::Money(2)),
            Cell::number(value, report.format_of(Metric::Value)),
            Cell::number(value.map(|value| value / spend), Format::Times),
            Cell::range(returns, Format::Times),
        ]
    };
    let mut totals = [0.0; 3];
    for credit in &model.channels {
        let Some(spend) = credit.spend else { continue };
        let amounts = [spend, credit.conversions, credit.value];
        let costs = credit.interval.map(|[low, high]| [spend / high, spend / low]);
        table.rows.push(row(Cell::channel(report, &credit.channel), amounts, costs, credit.roas_interval));
        totals = std::array::from_fn(|index| totals[index] + amounts[index]);
    }
    table.footer.push(row(Cell::label("Total"), totals, None, None));
    table.largest_first(1)
}

pub fn plan(report: &Report) -> Table {
    let Some(budget) = &report.budget else { return Table::default() };
    let mut table = Table::new(
        "Budget plan",
        &[
            ("Channel", ""),
            ("Advice", ""),
            ("Spend now", ""),
            ("Planned", ""),
            ("Change", ""),
            (&format!("{} now", budget.metric.title()), "The channel's credit."),
            ("Expected", "The credit at the planned spend, if the assumed response holds."),
        ],
    );
    table.note.clone_from(&budget.assumption);
    let (money, format) = (Format::amount(Metric::Value, budget.spend), report.format_of(budget.metric));
    let row = |name, advice, [spend, new_spend, credit, new_credit]: [f64; 4]| {
        let (now, planned) = (Cell::Number(spend, money), Cell::Number(new_spend, money));
        let [credit, new_credit] =
            [credit, new_credit].map(|n| Cell::number(budget.model.as_ref().and(Some(n)), format));
        vec![name, advice, now, planned, Cell::change(spend, new_spend), credit, new_credit]
    };
    let mut totals = [0.0; 4];
    for plan in &budget.channels {
        let amounts = [plan.spend, plan.new_spend, plan.credit, plan.new_credit];
        table.rows.push(row(Cell::channel(report, &plan.channel), Cell::label(advice_name(plan)), amounts));
        totals = std::array::from_fn(|index| totals[index] + amounts[index]);
    }
    table.footer.push(row(Cell::label("Total"), Cell::Empty, totals));
    table.largest_first(2)
}

pub fn advice_name(plan: &ChannelPlan) -> &'static str {
    match plan.advice {
        _ if plan.locked => "Locked",
        Advice::Raise => "Raise",
        Advice::Cut => "Cut",
        Advice::Hold => "Hold",
    }
}

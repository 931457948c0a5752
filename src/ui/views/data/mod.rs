//! The Data step: what was recognised, what became of every row, and the rules that turn rows into journeys.

mod channels;
mod filters;
mod preview;
mod rules;
mod warehouse;

pub use filters::describe as describe_filter;

use super::parts::{csv_button, notes, totals};
use crate::report::{DataSummary, Question};
use crate::tables;
use crate::ui::choices::View;
use crate::ui::controller::Controller;
use crate::ui::page::Page;
use crate::ui::widgets::{Card, Tone, button, group, muted, notice_with, paragraph, pending, primary_button, table};
use yew::Html;

pub fn view(page: &Page) -> Html {
    let Some(preview) = page.state.preview() else {
        return if page.state.is_running() { pending() } else { Html::default() };
    };
    let data = page.state.data();
    let cards = vec![
        preview::card(page, preview),
        data.map(|data| ledger(page, data)).unwrap_or_default(),
        rules::card(page, preview),
        channels::card(page, preview),
        filters::card(page, preview),
        warehouse::card(page),
    ];
    Html::from_iter([decision(page), data.map(|data| totals(page, data)).unwrap_or_default(), group("cards", cards)])
}

/// What stands between the user and the results, if anything does.
fn decision(page: &Page) -> Html {
    let state = &page.state;
    if let Some(question) = state.preview().and_then(|preview| preview.question.as_ref()) {
        return ask(page, question);
    }
    let back = state.previous.as_ref().filter(|_| !page.hide_upload).map(|previous| {
        button(&format!("Back to {}", previous.file_names()), page.act(|controller, ()| controller.go_back()))
    });
    match state.loaded.as_ref().map(|loaded| &loaded.data) {
        Some(Ok(_)) if state.is_ready() => {
            let text = "The journeys are ready. Check how the files were read, or go straight on.";
            notice_with(Tone::Info, text, primary_button("Show results", page.show(View::Overview)))
        }
        Some(Ok(data)) => {
            let accept = page.act(|controller, ()| {
                let mut input = controller.settings().input;
                input.accept_set_aside = true;
                controller.answer(input);
            });
            let text = format!("{} The ledger below says why.", data.ledger.warning.as_deref().unwrap_or_default());
            notice_with(
                Tone::Warning,
                &text,
                Html::from_iter([primary_button("Go on without them", accept), back.unwrap_or_default()]),
            )
        }
        Some(Err(error)) if state.error.is_none() => {
            notice_with(Tone::Error, &error.to_string(), back.unwrap_or_default())
        }
        _ => notice_with(Tone::Info, "Check each column's role and the rules below.", back.unwrap_or_default()),
    }
}

fn ask(page: &Page, question: &Question) -> Html {
    let answer = page.act(Controller::answer);
    let answers = question.answers.iter().map(|option| {
        let input = option.input.clone();
        button(&option.label, answer.reform(move |()| input.clone()))
    });
    let words = vec![paragraph("verdict", "One question first"), paragraph("", &question.text)];
    Card::new("").parts(vec![group("verdict-text", words), group("row", answers.collect())])
}

fn ledger(page: &Page, data: &DataSummary) -> Html {
    let ledger = tables::ledger(&data.ledger);
    let observations = data.ledger.observations.iter().filter(|observation| observation.count > 0);
    let observations =
        observations.map(|seen| muted(&format!("{}: {}", seen.what, page.locale.count(seen.count as f64))));
    Card::new("Ledger")
        .help("Where every row, conversion and unit of value went. Unattributed conversions have no touch to credit.")
        .tools(csv_button(&ledger))
        .parts(vec![table(ledger, &page.locale), group("observations", observations.collect()), notes(&data.notices)])
}

//! The query that builds the path table where the data already is.

use crate::sql::{self, Dialect};
use crate::ui::download;
use crate::ui::page::Page;
use crate::ui::widgets::{Card, Field, button, group, needs};
use yew::{Html, html};

pub fn card(page: &Page) -> Html {
    let choices = &page.state.choices;
    let card = Card::new("Warehouse query").help(
        "For a log that is too large to export: load a few of its rows here, then run this query where the log is. \
         It applies the same roles and rules, and its result is a small path table to drop on this page.",
    );
    let is_open = choices.shows_query;
    let toggle = page.choose(move |choices, ()| choices.shows_query = !is_open);
    let card = card.tools(button(if is_open { "Hide the query" } else { "Write the query" }, toggle));
    if !is_open {
        return card.body(Html::default());
    }
    let table = choices.warehouse_table.as_deref().unwrap_or("touches");
    let on_table = page.choose(|choices, name: String| choices.warehouse_table = (!name.is_empty()).then_some(name));
    let fields = vec![
        Field::new("Dialect").select(
            &Dialect::ALL.map(Dialect::title),
            choices.dialect,
            page.choose(|choices, index| choices.dialect = index),
        ),
        Field::new("Table name").text(table, on_table),
    ];
    let query = match sql::query(Dialect::ALL[choices.dialect], table, &page.state.settings_to_save()) {
        Ok(query) => {
            let text = html! { <pre class="query" tabindex="0" role="group" aria-label="Query">{ &query }</pre> };
            let save = move |()| download::text(&download::file_name("paths", "sql"), "application/sql", &query);
            Html::from_iter([text, group("row", vec![button("Download the query", save.into())])])
        }
        Err(error) => needs(&error.message),
    };
    card.parts(vec![group("fields", fields), query])
}

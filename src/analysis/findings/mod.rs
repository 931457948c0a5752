//! Which model to believe, and the sentences that the data supports.

use crate::report::Report;

/// Sets the recommended model, the reason and the findings, from the rest of the report.
pub fn conclude(report: &mut Report) {
    let signal = report.validation.signal == Some(true);
    let recommended = ["incremental", "logistic"].into_iter().find(|name| signal && report.available(name).is_some());
    report.recommended = recommended.map(str::to_owned);
}

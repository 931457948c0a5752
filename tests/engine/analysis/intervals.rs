use pathcredit::analysis::report_now;
use pathcredit::input::read_bytes;
use pathcredit::settings::Settings;

/// Half the width of the interval on Email's last-touch credit.
fn margin(file: &str) -> f64 {
    let settings = Settings::from_json(r#"{ "models": ["last-touch"], "validation": "off" }"#).unwrap();
    let (journeys, data) = read_bytes(&[("file.csv", file.as_bytes())], &settings).unwrap();
    let report = report_now(journeys, data, &settings).unwrap();
    let email = report.models["last-touch"].channels.iter().find(|row| row.channel == "Email").unwrap();
    let [low, high] = email.interval.unwrap();
    assert!(low < email.conversions && email.conversions < high);
    (high - low) / 2.0
}

/// 300 of 1,000 users buy through Email, each `purchases` times.
fn log(purchases: usize) -> String {
    let row = |user, day| {
        let channel = if user < 300 { "Email" } else { "Search" };
        format!("u{user},2026-01-{day:02},Video,0\nu{user},2026-01-{day:02},{channel},1\n")
    };
    let rows = (0..1000).flat_map(|user| (1..=purchases).map(move |day| row(user, day)));
    format!("user,time,channel,converted\n{}", rows.collect::<String>())
}

/// A share of 0.3 among 1,000 is binomial, and 200 resamples tell its spread to within 5% (one standard error).
fn assert_binomial(margin: f64, scale: f64) {
    let expected = scale * 1.645 * (1000.0_f64 * 0.3 * 0.7).sqrt();
    assert!((margin / expected - 1.0).abs() < 0.15, "{margin} against {expected}");
}

#[test]
fn a_log_and_its_path_table_have_the_binomial_interval() {
    assert_binomial(margin(&log(1)), 1.0);
    assert_binomial(margin("path,conversions\nEmail,300\nSearch,700\n"), 1.0);
}

#[test]
fn a_users_journeys_are_resampled_together() {
    // Were the four purchases of a user drawn apart, the interval would be only twice as wide.
    assert_binomial(margin(&log(4)), 4.0);
}

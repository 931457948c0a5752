//! Numbers and dates as the reader writes them: in the browser's locale on the page, and in plain English elsewhere.

use crate::report::{DataSummary, Metric};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locale {
    /// A symbol or a three-letter code.
    currency: Option<String>,
}

/// How a number is shown. Those that hold a number show that many decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Decimal(u8),
    Money(u8),
    /// A share, where 1 is 100%.
    Percent(u8),
    /// A relative change, with its sign: "+12%".
    Change,
    /// A multiple: "3.20×".
    Times,
}

impl Format {
    /// One format for a whole column of amounts, with the decimals that its largest needs.
    pub fn amount(metric: Metric, largest: f64) -> Self {
        match metric {
            Metric::Conversions => Self::Decimal(u8::from(largest < 1000.0) + u8::from(largest < 20.0)),
            Metric::Value => Self::Money(if largest < 1000.0 { 2 } else { 0 }),
        }
    }

    pub fn decimals(self) -> u8 {
        match self {
            Self::Decimal(decimals) | Self::Money(decimals) | Self::Percent(decimals) => decimals,
            Self::Change => 0,
            Self::Times => 2,
        }
    }

    /// For the ticks of an axis, whose title says what they are.
    #[must_use]
    pub fn with_decimals(self, decimals: u8) -> Self {
        match self {
            Self::Decimal(_) | Self::Times => Self::Decimal(decimals),
            Self::Money(_) => Self::Money(decimals),
            Self::Percent(_) | Self::Change => Self::Percent(decimals),
        }
    }

    /// What a number is multiplied by before it is shown.
    pub fn scale(self) -> f64 {
        if matches!(self, Self::Percent(_) | Self::Change) { 100.0 } else { 1.0 }
    }
}

impl Metric {
    pub fn title(self) -> &'static str {
        match self {
            Self::Conversions => "Conversions",
            Self::Value => "Value",
        }
    }
}

/// For sentences in a report, since it reads the same in every locale. Rounding never turns some into none or all.
pub fn whole_percent(share: f64) -> String {
    match (100.0 * share).round() as i64 {
        0 if share > 0.0 => "under 1%".into(),
        100 if share < 1.0 - 1e-9 => "over 99%".into(),
        whole => format!("{whole}%"),
    }
}

impl Locale {
    pub fn of(data: &DataSummary) -> Self {
        Self { currency: data.currency.clone() }
    }

    /// ```
    /// use pathcredit::locale::{Format, Locale};
    /// assert_eq!(Locale::default().format(12345.678, Format::Decimal(1)), "12,345.7");
    /// ```
    pub fn format(&self, number: f64, format: Format) -> String {
        // Otherwise a tiny negative number would show as "-0".
        let vanishes = number.abs() * format.scale() * libm::pow(10.0, format.decimals().into()) < 0.5;
        let text = platform::number(if vanishes { 0.0 } else { number }, format, self.currency.as_deref());
        if format == Format::Times { text + "×" } else { text }
    }

    /// Whole, unless it is small and has a fraction.
    pub fn count(&self, count: f64) -> String {
        let whole = (count - count.round()).abs() < 1e-6;
        self.format(count, if whole { Format::Decimal(0) } else { Format::amount(Metric::Conversions, count.abs()) })
    }

    pub fn money(&self, amount: f64) -> String {
        self.format(amount, Format::amount(Metric::Value, amount.abs()))
    }

    pub fn amount(&self, amount: f64, metric: Metric) -> String {
        match metric {
            Metric::Conversions => self.count(amount),
            Metric::Value => self.money(amount),
        }
    }

    pub fn percent(&self, share: f64) -> String {
        let tiny = share != 0.0 && share.abs() < 0.001;
        self.format(share, Format::Percent(if tiny { 3 } else { 1 }))
    }

    pub fn decimal(&self, number: f64, decimals: u8) -> String {
        self.format(number, Format::Decimal(decimals))
    }

    /// `day` is written `2026-01-31`.
    pub fn date(&self, day: &str) -> String {
        platform::date(day)
    }

    pub fn period(&self, [first, last]: &[String; 2]) -> String {
        format!("{} – {}", self.date(first), self.date(last))
    }
}

fn is_currency_code(currency: &str) -> bool {
    currency.len() == 3 && currency.bytes().all(|letter| letter.is_ascii_uppercase())
}

#[cfg(not(feature = "browser"))]
mod platform {
    use super::{Format, is_currency_code};

    pub fn number(number: f64, format: Format, currency: Option<&str>) -> String {
        let mut text = format!("{:.*}", format.decimals().into(), number.abs() * format.scale());
        let whole = text.find('.').unwrap_or(text.len());
        for place in (1..whole).rev().filter(|place| (whole - place).is_multiple_of(3)) {
            text.insert(place, ',');
        }
        let plus = if format == Format::Change && number > 0.0 { "+" } else { "" };
        let sign = if number < 0.0 { "-" } else { plus };
        match (format, currency) {
            (Format::Percent(_) | Format::Change, _) => format!("{sign}{text}%"),
            (Format::Money(_), Some(code)) if is_currency_code(code) => format!("{sign}{code} {text}"),
            (Format::Money(_), Some(symbol)) => format!("{sign}{symbol}{text}"),
            _ => format!("{sign}{text}"),
        }
    }

    pub fn date(day: &str) -> String {
        day.to_owned()
    }
}

#[cfg(feature = "browser")]
mod platform {
    use super::{Format, is_currency_code};
    use js_sys::{Array, Date, Function, Intl, JSON, Object};
    use std::cell::RefCell;
    use wasm_bindgen::{JsCast, JsValue};

    thread_local! {
        /// By their options. Making a formatter takes a hundred times as long as using it.
        static FORMATTERS: RefCell<Vec<(String, Function)>> = RefCell::default();
    }

    pub fn number(number: f64, format: Format, currency: Option<&str>) -> String {
        let currency = currency.filter(|_| matches!(format, Format::Money(_)));
        // Intl knows codes only, so a symbol takes the place that the euro's would have.
        let symbol = currency.filter(|currency| !is_currency_code(currency));
        let style = match (format, currency, symbol) {
            (Format::Percent(_), ..) => r#""percent""#.to_owned(),
            (Format::Change, ..) => r#""percent","signDisplay":"exceptZero""#.to_owned(),
            (_, _, Some(_)) => r#""currency","currency":"EUR","currencyDisplay":"narrowSymbol""#.to_owned(),
            (_, Some(code), _) => format!(r#""currency","currency":"{code}""#),
            _ => r#""decimal""#.to_owned(),
        };
        let digits = format.decimals();
        let options =
            format!(r#"{{"style":{style},"minimumFractionDigits":{digits},"maximumFractionDigits":{digits}}}"#);
        let text = apply(&options, &number.into(), |options| Intl::NumberFormat::new(&Array::new(), options).format());
        symbol.map(|symbol| text.replace('€', symbol)).unwrap_or(text)
    }

    pub fn date(day: &str) -> String {
        let time = Date::parse(day);
        if time.is_nan() {
            return day.to_owned();
        }
        let options = r#"{"dateStyle":"medium","timeZone":"UTC"}"#;
        apply(options, &time.into(), |options| Intl::DateTimeFormat::new(&Array::new(), options).format())
    }

    fn apply(options: &str, value: &JsValue, make: fn(&Object) -> Function) -> String {
        FORMATTERS.with_borrow_mut(|formatters| {
            let index = formatters.iter().position(|(known, _)| known == options).unwrap_or_else(|| {
                formatters.push((options.to_owned(), make(JSON::parse(options).unwrap_or_default().unchecked_ref())));
                formatters.len() - 1
            });
            formatters[index].1.call1(&JsValue::NULL, value).ok().and_then(|text| text.as_string()).unwrap_or_default()
        })
    }
}

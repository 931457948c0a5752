//! Words whose meaning the query must know.

pub const YES_WORDS: &str = "true t yes y x ja j oui si sí sì sim tak da да evet wahr vrai verdadero vero waar ano kyllä igen はい 是 won \
    success ✓";
pub const CONVERSION_MARKERS: &str = "conv conversion converted convert purchase";
pub const CONVERSION_EVENTS: &str = "conversions purchases purchased order ordered orderplaced ordercompleted completedorder \
    checkoutcompleted transaction sale buy ecommercepurchase inapppurchase kauf bestellung konversion achat commande \
    compra conversión conversão acquisto conversione aankoop conversie zakup konwersja köp покупка конверсия 購入 购买";
pub const NULL_MARKERS: &str =
    "null nonconversion noconversion notconverted nonconverted noconv nopurchase dropoff lost exit";
pub const BLANKS: [&str; 14] =
    ["-", "--", "---", "–", "—", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n", "<na>"];
pub fn tidied(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
pub fn folded(text: &str) -> String {
    tidied(text).to_lowercase()
}

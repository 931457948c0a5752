//! The logistic function and its loss, in plain arithmetic without branches or tables.
//!
//! Loops over these compile to SIMD, and give the same bits on every platform.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

#[inline]
pub fn sigmoid(log_odds: f64) -> f64 {
    let odds = lesser_odds(log_odds);
    (if log_odds >= 0.0 { 1.0 } else { odds }) / (1.0 + odds)
}

/// One row's log-loss, with its first and second derivatives in the log-odds.
#[inline(always)]
pub(super) fn loss_terms(log_odds: f64, positives: f64, negatives: f64) -> (f64, f64, f64) {
    let odds = lesser_odds(log_odds);
    let likelier = 1.0 / (1.0 + odds);
    let rarer = odds * likelier;
    let (expected, surprising, sign) =
        if log_odds >= 0.0 { (positives, negatives, 1.0) } else { (negatives, positives, -1.0) };
    let total = positives + negatives;
    (
        total * log_1p(odds) + surprising * log_odds.abs(),
        sign * (surprising * likelier - expected * rarer),
        total * likelier * rarer,
    )
}

/// exp(−|x|), as a power of two times a Taylor series.
#[inline(always)]
fn lesser_odds(log_odds: f64) -> f64 {
    // Adding this rounds to a whole number and leaves it, plus the exponent's bias, in the lowest bits.
    const ROUNDER: f64 = (3u64 << 51) as f64 + 1023.0;
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    // Far enough to count as 0, and near enough that products of the result stay normal numbers.
    const FURTHEST: f64 = 300.0;
    const SERIES: [f64; 14] = {
        let mut terms = [1.0; 14];
        let mut power = 1;
        while power < terms.len() {
            terms[power] = terms[power - 1] / power as f64;
            power += 1;
        }
        terms
    };
    let x = -(if log_odds.abs() < FURTHEST { log_odds.abs() } else { FURTHEST });
    let rounded = x * LOG2_E + ROUNDER;
    let twos = rounded - ROUNDER;
    let rest = x - twos * LN_2_HIGH - twos * LN_2_LOW;
    polynomial(&SERIES, rest) * f64::from_bits(rounded.to_bits() << 52)
}

/// ln(1 + x) for x from 0 to 1, by the series of 2 atanh.
#[inline(always)]
fn log_1p(x: f64) -> f64 {
    const SERIES: [f64; 10] =
        [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0, 2.0 / 17.0, 2.0 / 19.0];
    let halved = if x > SQRT_2 - 1.0 { 1.0 } else { 0.0 };
    let ratio = (x - halved) / (x + 2.0 + halved);
    halved * LN_2 + ratio * polynomial(&SERIES, ratio * ratio)
}

/// Even and odd powers are summed apart, which halves the chain of operations that wait for each other.
#[inline(always)]
fn polynomial<const TERMS: usize>(terms: &[f64; TERMS], x: f64) -> f64 {
    let square = x * x;
    let (mut even, mut odd) = (terms[TERMS - 2], terms[TERMS - 1]);
    let mut power = TERMS - 2;
    while power > 0 {
        power -= 2;
        even = even * square + terms[power];
        odd = odd * square + terms[power + 1];
    }
    even + odd * x
}

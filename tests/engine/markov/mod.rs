//! Tests of markov.

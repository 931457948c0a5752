//! Tests of logistic.

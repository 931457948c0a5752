//! Weighted logistic regression.

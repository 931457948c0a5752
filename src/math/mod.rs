//! Solvers and sampling. Nothing here knows about journeys.

pub mod distributions;
pub mod random;
pub mod regression;

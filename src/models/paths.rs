//! The distinct paths among the journeys.

//! What the journeys look like.

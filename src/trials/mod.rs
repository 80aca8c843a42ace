//! Measures how a ship behaves by running it in a [`World`](crate::World), as a model basin does with a real one.

mod response_amplitude_operator;

pub use response_amplitude_operator::{RaoConditions, ResponseAmplitudeOperator};

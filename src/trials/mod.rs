//! Measures how a ship behaves by running it in a [`World`](crate::World), as a model basin does with a real one.

mod basin;
mod manoeuvres;
mod polar;
mod response_amplitude_operator;
mod sea_trials;

pub use manoeuvres::{CrashStop, TurningCircle, ZigZag};
pub use polar::PolarPoint;
pub use response_amplitude_operator::{RaoConditions, ResponseAmplitudeOperator};
pub use sea_trials::{ResistancePoint, SeaTrials};

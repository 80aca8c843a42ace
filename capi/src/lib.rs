//! deepswell's C ABI. `include/deepswell.h` is written from this crate, and begins with the rules that every function
//! keeps and that its caller must.
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for pointers once, for every function")]

mod axes;
mod character;
mod deck;
mod floater;
mod hull;
mod maps;
mod pointers;
mod sea;
mod ship;
mod status;
mod surroundings;
mod values;
mod water;
mod waves;

pub use axes::*;
pub use character::*;
pub use deck::*;
pub use floater::*;
pub use hull::*;
pub use maps::*;
pub use sea::*;
pub use ship::*;
pub use status::*;
pub use surroundings::*;
pub use values::*;
pub use water::*;
pub use waves::*;

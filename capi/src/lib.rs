//! deepswell's C ABI: a thin layer over the public Rust API, with one module for each group of `ds_` functions.
//!
//! cbindgen writes `include/deepswell.h` from this crate, doc comments included. The header begins with the rules for
//! errors, structs, handles and threads. A handle is a `Box` that C holds as an opaque pointer. Each function checks
//! its pointers before it changes anything, so a failed call has no effect.
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for pointers once, for every function")]

mod axes;
mod character;
mod deck;
mod fittings;
mod floater;
mod hull;
mod maps;
mod pointers;
mod sea;
mod ship;
mod sized_struct;
mod status;
mod surroundings;
mod values;
mod wakes;
mod water;
mod waves;

pub use axes::*;
pub use character::*;
pub use deck::*;
pub use fittings::*;
pub use floater::*;
pub use hull::*;
pub use maps::*;
pub use sea::*;
pub use ship::*;
pub use status::*;
pub use surroundings::*;
pub use values::*;
pub use wakes::*;
pub use water::*;
pub use waves::*;

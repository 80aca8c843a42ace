//! Quantisation: an entity's state as a record of whole numbers, called words.
//!
//! Real numbers are stored in fixed point. A small change of state is then a small change of a word, which delta
//! compression sends in a byte or two. A record also has no way to hold a NaN or an infinity.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, DVec4};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{pack, unpack};

/// One entity's state at one tick, shared by every client's encoder. An empty record means that the entity is hidden
/// or gone.
pub(crate) type Record = Arc<[i64]>;

/// How one kind of real number is quantised.
#[derive(Clone, Copy)]
pub(crate) struct FixedPoint {
    pub steps_per_unit: f64,
    /// A reader clamps values to within this of zero, since it does not trust the writer.
    pub limit: f64,
}

/// A position, to a millimetre, within 100,000 km of the origin.
pub(crate) const POSITION_M: FixedPoint = FixedPoint { steps_per_unit: 1000.0, limit: 1e8 };

/// With fewer than 16 bits for each component of its quaternion, a ship's bow visibly shakes.
const QUATERNION_COMPONENT: FixedPoint = FixedPoint { steps_per_unit: 32768.0, limit: 1.0 };

impl FixedPoint {
    /// The nearest whole number of steps. A NaN gives zero.
    pub fn quantise(self, value: f64) -> i64 {
        (value * self.steps_per_unit).round() as i64
    }
}

/// Builds a record, one field after another. [`RecordReader`] has a matching method for each method here.
#[derive(Default)]
pub(crate) struct RecordWriter {
    pub words: Vec<i64>,
}

impl RecordWriter {
    pub fn integer(&mut self, value: impl Into<i64>) {
        self.words.push(value.into());
    }

    pub fn flag(&mut self, value: bool) {
        self.integer(value);
    }

    /// Writes an optional index as one more than itself, so that zero can stand for `None`.
    pub fn index(&mut self, index: Option<usize>) {
        self.integer(index.map_or(0, |index| index as i64 + 1));
    }

    pub fn real(&mut self, value: f64, format: FixedPoint) {
        self.integer(format.quantise(value));
    }

    /// Writes a real number so that a small positive value does not arrive as zero.
    pub fn real_rounded_up(&mut self, value: f64, format: FixedPoint) {
        self.integer((value * format.steps_per_unit).ceil() as i64);
    }

    pub fn vec2(&mut self, vector: DVec2, format: FixedPoint) {
        self.reals(vector.to_array(), format);
    }

    pub fn vec3(&mut self, vector: DVec3, format: FixedPoint) {
        self.reals(vector.to_array(), format);
    }

    pub fn rotation(&mut self, rotation: DQuat) {
        self.reals(rotation.to_array(), QUATERNION_COMPONENT);
    }

    fn reals<const N: usize>(&mut self, values: [f64; N], format: FixedPoint) {
        self.words.extend(values.map(|value| format.quantise(value)));
    }

    /// Writes any serde value, one byte to a word. It must be the last field of its record.
    ///
    /// The bytes are taken as signed, so that a byte that wraps from 255 to 0 makes a small difference.
    pub fn blob(&mut self, value: &impl Serialize) {
        self.words.extend(pack(value).into_iter().map(|byte| i64::from(byte as i8)));
    }
}

/// Reads a record's fields in the order in which they were written. Past the record's end, every word is zero.
pub(crate) struct RecordReader<'a> {
    remaining: &'a [i64],
}

impl<'a> RecordReader<'a> {
    pub fn new(record: &'a [i64]) -> Self {
        Self { remaining: record }
    }

    /// The words that have not been read.
    pub fn remaining(&self) -> &'a [i64] {
        self.remaining
    }

    pub fn integer(&mut self) -> i64 {
        self.remaining.split_off_first().copied().unwrap_or(0)
    }

    pub fn flag(&mut self) -> bool {
        self.integer() != 0
    }

    pub fn index(&mut self) -> Option<usize> {
        usize::try_from(self.integer()).ok()?.checked_sub(1)
    }

    pub fn real(&mut self, format: FixedPoint) -> f64 {
        (self.integer() as f64 / format.steps_per_unit).clamp(-format.limit, format.limit)
    }

    pub fn vec2(&mut self, format: FixedPoint) -> DVec2 {
        DVec2::from(self.reals(format))
    }

    pub fn vec3(&mut self, format: FixedPoint) -> DVec3 {
        DVec3::from(self.reals(format))
    }

    /// Reads a unit quaternion. Four zeros give the identity.
    pub fn rotation(&mut self) -> DQuat {
        let components = DVec4::from(self.reals::<4>(QUATERNION_COMPONENT));
        DQuat::from_vec4(components.normalize_or(DVec4::W))
    }

    fn reals<const N: usize>(&mut self, format: FixedPoint) -> [f64; N] {
        std::array::from_fn(|_| self.real(format))
    }

    /// Reads the rest of the record as a serde value.
    pub fn blob<T: DeserializeOwned>(self) -> Option<T> {
        let bytes: Vec<u8> = self.remaining.iter().map(|&word| word as u8).collect();
        unpack(&bytes)
    }
}

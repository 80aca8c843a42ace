//! A prepared hull as bytes, which load at once and need no importer.
//!
//! After the mark come little-endian words: the version, the source's fingerprint and the two counts (`u32`); the mass,
//! the inertia, the volume, the origin and the three periods (`f64`); the vertices (`f64`); each panel's corners
//! (`u32`) and shares (`f32`); and a CRC-32 of all that.

use glam::{DMat3, DVec3};

use super::prepared::{Afloat, Share};
use super::shape::Shape;
use super::{Hull, Hydrostatics, MassProperties, NaturalPeriods};
use crate::error::require;
use crate::{Error, Result};

const MARK: &[u8] = b"deepswell hull\r\n";
const VERSION: u32 = 1;
const MOST_BYTES: usize = 1_000_000;

fn damaged() -> Error {
    Error::Invalid("the prepared hull is damaged or cut short; save it again with `deepswell hull --save`".to_owned())
}

struct Words<'a>(&'a [u8]);

impl Words<'_> {
    fn take<T, const BYTES: usize, const N: usize>(&mut self, word: fn([u8; BYTES]) -> T) -> Result<[T; N]> {
        let (taken, rest) = self.0.split_at_checked(BYTES * N).ok_or_else(damaged)?;
        self.0 = rest;
        Ok(std::array::from_fn(|index| word(taken.as_chunks().0[index])))
    }

    /// No number in a hull is NaN or astronomical.
    fn numbers<T: Copy + Into<f64>, const BYTES: usize, const N: usize>(
        &mut self,
        word: fn([u8; BYTES]) -> T,
    ) -> Result<[T; N]> {
        let numbers = self.take(word)?;
        if numbers.iter().all(|&it| it.into().abs() < 1e24) { Ok(numbers) } else { Err(damaged()) }
    }
}

impl Hull {
    /// The hull as a file's contents: about 45 kB, with the usual 600 panels.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Afloat { shape, mass, upright, origin_m } = &self.afloat;
        let NaturalPeriods { heave_s, pitch_s, roll_s } = self.periods;
        let header = [VERSION, self.source, shape.vertices_m.len() as u32, shape.triangles.len() as u32];
        let numbers = [mass.mass_kg].into_iter().chain(mass.inertia_kg_m2.to_cols_array()).chain([upright.volume_m3]);
        let numbers = numbers.chain(origin_m.to_array()).chain([heave_s, pitch_s, roll_s].map(|it| it.unwrap_or(0.0)));

        let mut bytes = MARK.to_vec();
        bytes.extend(header.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(numbers.chain(shape.vertices_m.iter().flat_map(DVec3::to_array)).flat_map(f64::to_le_bytes));
        for (triangle, share) in shape.triangles.iter().zip(&self.shares) {
            bytes.extend(triangle.iter().copied().flat_map(u32::to_le_bytes));
            let numbers = share.added_m.into_iter().chain(share.damping_m_s).chain([share.thickness_m]);
            bytes.extend(numbers.flat_map(f32::to_le_bytes));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in a few milliseconds.
    ///
    /// # Errors
    /// If it is not a prepared hull, is damaged, or is of a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let is_hull = bytes.starts_with(MARK) && bytes.len() <= MOST_BYTES;
        require(is_hull, "it is not a prepared hull; make one with `deepswell hull --save`")?;
        let (checked, sum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        let mut words = Words(checked.get(MARK.len()..).ok_or_else(damaged)?);
        let [version, source, vertices, panels] = words.take(u32::from_le_bytes)?;
        require(version <= VERSION, "the prepared hull is newer than this deepswell reads; upgrade deepswell")?;
        if crc32fast::hash(checked) != u32::from_le_bytes(*sum) {
            return Err(damaged());
        }

        let [mass_kg, inertia @ .., volume_m3, x, y, z, heave_s, pitch_s, roll_s]: [f64; 17] =
            words.numbers(f64::from_le_bytes)?;
        let vertices_m = (0..vertices).map(|_| words.numbers(f64::from_le_bytes).map(DVec3::from));
        let mut shape = Shape { vertices_m: vertices_m.collect::<Result<_>>()?, triangles: Vec::new() };
        let mut shares = Vec::new();
        for _ in 0..panels {
            shape.triangles.push(words.take(u32::from_le_bytes)?);
            let (added_m, damping_m_s) = (words.numbers(f32::from_le_bytes)?, words.numbers(f32::from_le_bytes)?);
            let [thickness_m] = words.numbers(f32::from_le_bytes)?;
            shares.push(Share { added_m, damping_m_s, thickness_m });
        }

        let mass = MassProperties::new(mass_kg, DMat3::from_cols_array(&inertia));
        let is_sound = shape.triangles.as_flattened().iter().all(|&index| index < vertices)
            && shares.iter().all(|share| share.thickness_m > 0.0)
            && mass.check().is_ok();
        if !(is_sound && 0.0 < volume_m3 && volume_m3 < shape.solid().0) {
            return Err(damaged());
        }
        let [heave_s, pitch_s, roll_s] = [heave_s, pitch_s, roll_s].map(|it| (it > 0.0).then_some(it));
        let upright = Hydrostatics::settle(&shape, volume_m3, 0.0);
        let afloat = Afloat { shape, mass, upright, origin_m: DVec3::new(x, y, z) };
        Ok(Self::new(afloat, NaturalPeriods { heave_s, pitch_s, roll_s }, shares, source))
    }
}

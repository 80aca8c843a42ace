//! The binary format of a prepared hull, which loads at once and needs no importer.
//!
//! Numbers are little-endian. In order, a file holds:
//!
//! 1. the magic bytes;
//! 2. the version, the source's fingerprint, and the numbers of vertices and of panels (`u32`);
//! 3. the mass, the inertia, the displaced volume, the origin, and the periods of heave, pitch and roll (`f64`);
//! 4. the vertices (`f64`);
//! 5. each panel's corners (`u32`) and coefficients (`f32`);
//! 6. a CRC-32 of all that.

use glam::{DMat3, DVec3};

use super::prepared::{LoadingCondition, PanelCoefficients};
use super::shape::Shape;
use super::{Hull, Hydrostatics, MassProperties, NaturalPeriods};
use crate::error::require_or;
use crate::{Error, ErrorKind, Result};

const MAGIC: &[u8] = b"deepswell hull\r\n";
const VERSION: u32 = 1;
const MAX_BYTES: usize = 1_000_000;
/// No number in a sound hull is this large.
const MAX_MAGNITUDE: f64 = 1e24;
/// No hull is prepared for water as dense as this.
const MAX_DENSITY_KG_M3: f64 = 1e6;
/// The period that is stored for a motion which has none.
const NO_PERIOD_S: f64 = 0.0;

impl Hull {
    /// Serialises the hull. With the usual 600 panels it takes about 45 kB.
    pub fn to_bytes(&self) -> Vec<u8> {
        let LoadingCondition { shape, mass, upright, origin_m } = &*self.loading;
        let NaturalPeriods { heave_s, pitch_s, roll_s } = self.periods;
        let mut writer = Writer(MAGIC.to_vec());
        writer.u32s([VERSION, self.source, shape.vertices_m.len() as u32, shape.triangles.len() as u32]);
        writer.f64s([mass.mass_kg]);
        writer.f64s(mass.inertia_kg_m2.to_cols_array());
        writer.f64s([upright.volume_m3]);
        writer.f64s(origin_m.to_array());
        writer.f64s([heave_s, pitch_s, roll_s].map(|period_s| period_s.unwrap_or(NO_PERIOD_S)));
        for vertex_m in &shape.vertices_m {
            writer.f64s(vertex_m.to_array());
        }
        for (&triangle, coefficients) in shape.triangles.iter().zip(&self.shared.coefficients) {
            writer.u32s(triangle);
            writer.f32s(coefficients.added_m);
            writer.f32s(coefficients.damping_m_s);
            writer.f32s([coefficients.thickness_m]);
        }
        writer.u32s([crc32fast::hash(&writer.0)]);
        writer.0
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in a few milliseconds.
    ///
    /// # Errors
    /// [`ErrorKind::Malformed`] if the bytes are not a prepared hull or are damaged, and [`ErrorKind::NewerVersion`] if
    /// a newer release wrote them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_stored(bytes, None)
    }

    /// Reads a stored hull. Its hydrostatics are found afresh unless they are given, which may change their last bits.
    pub(crate) fn from_stored(bytes: &[u8], known: Option<Hydrostatics>) -> Result<Self> {
        let mut reader = Reader::open(bytes)?;
        let [source, vertex_count, panel_count] = reader.u32s()?;
        let [mass_kg] = reader.f64s()?;
        let mass = MassProperties::new(mass_kg, DMat3::from_cols_array(&reader.f64s()?));
        let [volume_m3] = reader.f64s()?;
        let origin_m = DVec3::from_array(reader.f64s()?);
        let [heave_s, pitch_s, roll_s] = reader.f64s()?.map(|period_s| (period_s > NO_PERIOD_S).then_some(period_s));

        let mut shape = Shape::default();
        for _ in 0..vertex_count {
            shape.vertices_m.push(DVec3::from_array(reader.f64s()?));
        }
        let mut coefficients = Vec::new();
        for _ in 0..panel_count {
            shape.triangles.push(reader.u32s()?);
            let added_m = reader.f32s()?;
            let damping_m_s = reader.f32s()?;
            let [thickness_m] = reader.f32s()?;
            coefficients.push(PanelCoefficients { added_m, damping_m_s, thickness_m });
        }

        let is_sound = shape.triangles.as_flattened().iter().all(|&index| index < vertex_count)
            && coefficients.iter().all(|panel| panel.thickness_m > 0.0)
            && mass.check().is_ok()
            && (0.0..MAX_DENSITY_KG_M3).contains(&(mass_kg / volume_m3))
            && volume_m3 < shape.volume_m3();
        if !is_sound {
            return Err(damaged());
        }
        let settled = Hydrostatics::settle(&shape, volume_m3, 0.0);
        let upright = known.filter(|known| known.is_about(&settled)).unwrap_or(settled);
        let loading = LoadingCondition { shape, mass, upright, origin_m };
        Ok(Self::new(loading, NaturalPeriods { heave_s, pitch_s, roll_s }, coefficients, source))
    }
}

fn damaged() -> Error {
    let message = "the prepared hull is damaged or cut short; save it again with `deepswell hull --save`";
    Error::new(ErrorKind::Malformed, message)
}

struct Writer(Vec<u8>);

impl Writer {
    fn u32s<const N: usize>(&mut self, numbers: [u32; N]) {
        self.0.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
    }

    fn f32s<const N: usize>(&mut self, numbers: [f32; N]) {
        self.0.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
    }

    fn f64s<const N: usize>(&mut self, numbers: [f64; N]) {
        self.0.extend(numbers.into_iter().flat_map(f64::to_le_bytes));
    }
}

struct Reader<'a> {
    unread: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Checks the magic bytes, the version and the checksum, and starts after the version.
    fn open(bytes: &'a [u8]) -> Result<Self> {
        let is_hull = bytes.starts_with(MAGIC) && bytes.len() <= MAX_BYTES;
        require_or(is_hull, ErrorKind::Malformed, "it is not a prepared hull; make one with `deepswell hull --save`")?;
        let (contents, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        let mut reader = Self { unread: contents.get(MAGIC.len()..).ok_or_else(damaged)? };
        let [version] = reader.u32s()?;
        let too_new = "the prepared hull is newer than this deepswell reads; upgrade deepswell";
        require_or(version <= VERSION, ErrorKind::NewerVersion, too_new)?;
        if crc32fast::hash(contents) != u32::from_le_bytes(*checksum) {
            return Err(damaged());
        }
        Ok(reader)
    }

    fn u32s<const N: usize>(&mut self) -> Result<[u32; N]> {
        self.numbers(u32::from_le_bytes)
    }

    fn f32s<const N: usize>(&mut self) -> Result<[f32; N]> {
        self.numbers(f32::from_le_bytes)
    }

    fn f64s<const N: usize>(&mut self) -> Result<[f64; N]> {
        self.numbers(f64::from_le_bytes)
    }

    /// Reads `N` numbers, and refuses any that is NaN or absurdly large.
    fn numbers<T: Copy + Into<f64>, const SIZE: usize, const N: usize>(
        &mut self,
        decode: fn([u8; SIZE]) -> T,
    ) -> Result<[T; N]> {
        let (taken, rest) = self.unread.split_at_checked(SIZE * N).ok_or_else(damaged)?;
        self.unread = rest;
        let (chunks, _) = taken.as_chunks();
        let numbers: [T; N] = std::array::from_fn(|index| decode(chunks[index]));
        let are_plausible = numbers.iter().all(|&number| number.into().abs() < MAX_MAGNITUDE);
        if are_plausible { Ok(numbers) } else { Err(damaged()) }
    }
}

impl Hydrostatics {
    /// Returns whether two results differ by no more than the search for them leaves open.
    fn is_about(&self, other: &Self) -> bool {
        const TOLERANCE: f64 = 1e-4;
        let figures = |of: &Self| {
            let sizes = [of.volume_m3, of.draught_m, of.height_m, of.waterplane_area_m2, of.wetted_area_m2];
            let stability = [of.heel_rad, of.trim_rad, of.gm_transverse_m, of.gm_longitudinal_m];
            let centres_m = of.centre_of_buoyancy_m.to_array().into_iter().chain(of.centre_of_flotation_m.to_array());
            sizes.into_iter().chain(stability).chain(centres_m)
        };
        figures(self).zip(figures(other)).all(|(own, other)| (own - other).abs() <= TOLERANCE * other.abs().max(1.0))
    }
}

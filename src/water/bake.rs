//! Each cascade as repeating maps of true samples, made on the CPU, for another program to draw.

use std::f64::consts::TAU;

use glam::{DMat2, DVec2, Vec2, Vec3};
use num_complex::{Complex32, Complex64};

use super::drifting_foam::DriftingFoam;
use super::map::{Map, Transform, Workspace};
use super::{resolution, surface_normal};
use crate::Result;
use crate::error::{check, check_time, require};
use crate::sea::whitecaps::{BUILD_S, DECAY_S, Squeeze, Whitecaps, breaking_weight, observed_cover};
use crate::sea::{Cascade, Harmonic, Mode, Sea, Shares, Weather};

/// One cascade's maps. Texel (i, j), at index j·size + i, is the water that belongs (i + ½, j + ½)/size of the way
/// along the tile's two axes. Vectors are in world axes, and there is no shelter in them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedMaps {
    /// Texels along each side.
    pub size: usize,
    /// How far the water has moved. The cascades' add up.
    pub displacement_m: Vec<Vec3>,
    /// Unit normals, of this cascade alone.
    pub normal: Vec<Vec3>,
    /// The share of the water that foam covers, how hard it is breaking, and its Jacobian.
    pub foam: Vec<Vec3>,
}

/// Makes a sea's maps at one time after another, with no GPU.
///
/// ```
/// use deepswell::{Bake, Sea, SeaSettings, Waves};
///
/// let mut bake = Bake::new(&Sea::new(&SeaSettings::new(Waves::regular(2.0, 8.0)))?, None)?;
/// let highest_m = bake.maps_at(0.0)?[0].displacement_m.iter().map(|it| it.y).fold(0.0, f32::max);
/// assert!((highest_m - 1.0).abs() < 0.05);
/// # Ok::<(), deepswell::Error>(())
/// ```
pub struct Bake {
    sea: Sea,
    ovens: Vec<Oven>,
    maps: Vec<BakedMaps>,
    time_s: Option<f64>,
}

/// What turns one cascade into maps.
struct Oven {
    cascade: Cascade,
    weather: Weather,
    /// For one mix of the weather's stages.
    harmonics: (Shares, Vec<Harmonic>),
    squeezes: Vec<Squeeze>,
    foam: DriftingFoam,
    transform: Transform,
    workspace: Workspace,
    /// As `ocean/spectrum.wgsl` pairs the eight fields: the two shifts, the two slopes, height and shear, and the two
    /// stretches.
    fields: [Map; 4],
}

impl Bake {
    /// Foam is aged in steps no longer than this (s), and has forgotten anything older than that.
    const FOAM_STEP_S: f64 = 0.1;
    const FOAM_MEMORY_S: f64 = 8.0 * DECAY_S;

    /// With no `size`, each cascade gets the least from 256 up at which bilinear sampling is within 7 mm RMS.
    ///
    /// # Errors
    /// If the size is not a power of two from 128 to 1,024.
    pub fn new(sea: &Sea, size: Option<usize>) -> Result<Self> {
        check("the size of a baked map", size.unwrap_or(256) as f64, 128.0..=1024.0)?;
        require(size.is_none_or(usize::is_power_of_two), "the size of a baked map must be a power of two")?;
        let ovens: Vec<_> = sea.cascades().iter().map(|it| Oven::new(it, sea, size.unwrap_or(size_for(it)))).collect();
        let flat = |oven: &Oven| {
            let (size, zeros) = (oven.transform.size(), vec![Vec3::ZERO; oven.transform.size().pow(2)]);
            BakedMaps { size, displacement_m: zeros.clone(), normal: zeros.clone(), foam: zeros }
        };
        Ok(Self { sea: sea.clone(), maps: ovens.iter().map(flat).collect(), ovens, time_s: None })
    }

    /// The maps of each of the [`Sea::cascades`]. Foam has a memory, so it is run up to the time: that takes a second
    /// or so at first, and after a leap.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero.
    pub fn maps_at(&mut self, time_s: f64) -> Result<&[BakedMaps]> {
        check_time(time_s)?;
        let gap_s =
            self.time_s.replace(time_s).map(|it| time_s - it).filter(|it| (0.0..Self::FOAM_MEMORY_S).contains(it));
        if gap_s.is_none() {
            self.ovens.iter_mut().for_each(|oven| oven.foam.texels.fill(Vec2::ZERO));
        }
        // Steps end on whole multiples of their length, so foam does not depend on which times are asked for.
        let step_s = self.sea.settings().loop_s.map_or(Self::FOAM_STEP_S, |it| it / (it / Self::FOAM_STEP_S).ceil());
        let whole_steps = |time_s: f64| (time_s / step_s + 1e-6).floor() as i64;
        for step in whole_steps(time_s - gap_s.unwrap_or(Self::FOAM_MEMORY_S)) + 1..=whole_steps(time_s) {
            self.age_foam(step as f64 * step_s, step_s);
        }
        let shares = self.sea.weather.shares(time_s);
        self.ovens.iter_mut().zip(&mut self.maps).for_each(|(oven, maps)| oven.fill(maps, shares, time_s));
        Ok(&self.maps)
    }

    /// The maps of the time last asked for. They are all zero until then.
    pub fn maps(&self) -> &[BakedMaps] {
        &self.maps
    }

    /// The sum of the cascades does not repeat, so here each breaks by itself, and makes its share of the foam.
    fn age_foam(&mut self, time_s: f64, seconds: f64) {
        let shares = self.sea.weather.shares(time_s);
        let chop = self.sea.weather.chop(&shares);
        let squeeze = |oven: &Oven| shares.mix(|stage| oven.squeezes[stage]) * (chop * chop);
        let total = self.ovens.iter().map(squeeze).sum::<Squeeze>().variance.max(f64::MIN_POSITIVE);
        let cover = observed_cover(self.sea.weather.climate(&shares).wind_m_s);
        for oven in &mut self.ovens {
            let whitecaps = Whitecaps::new(squeeze(oven), cover * squeeze(oven).variance / total);
            if whitecaps.mean_cover > 0.0 {
                oven.transform(2..4, shares, time_s, oven.foam.offset_texels(time_s));
            }
            let (weight, [start, full]) = (breaking_weight(&oven.cascade) as f32, whitecaps.jacobian.into());
            let (kept, is_foaming) = ((-seconds / DECAY_S).exp() as f32, whitecaps.mean_cover > 0.0);
            for index in 0..oven.foam.texels.len() {
                let jacobian = if is_foaming { oven.jacobian(index, weight) } else { 1.0 };
                let foam = &mut oven.foam.texels[index];
                foam.y = ((start - jacobian) / (start - full)).clamp(0.0, 1.0);
                foam.x = if foam.y > 0.0 { aged(foam.x, foam.y, seconds as f32) } else { foam.x * kept };
            }
        }
    }
}

impl std::fmt::Debug for Bake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bake").field("time_s", &self.time_s).finish_non_exhaustive()
    }
}

/// Bilinear sampling of a wave of θ radians a texel is θ²/√120 of its height off, as RMS.
fn size_for(cascade: &Cascade) -> usize {
    let lost = |mode: &Mode, size| (mode.bin.as_dvec2() * TAU / size as f64).length_squared().powi(2) / 120.0;
    [256, 512].into_iter().find(|&size| resolution::is_within(cascade, 0.007, |it| lost(it, size))).unwrap_or(1024)
}

/// As in `ocean/foam.wgsl`.
fn aged(cover: f32, breaking: f32, seconds: f32) -> f32 {
    let gain = breaking / BUILD_S as f32;
    let rate = gain + 1.0 / DECAY_S as f32;
    gain / rate + (cover - gain / rate) * (-rate * seconds).exp()
}

impl Oven {
    fn new(cascade: &Cascade, sea: &Sea, size: usize) -> Self {
        let (chop, transform) = (sea.chop(), Transform::new(size, cascade.reach() as usize));
        Self {
            cascade: cascade.clone(),
            weather: sea.weather.clone(),
            harmonics: (sea.shares, cascade.harmonics(cascade.reach(), chop)),
            squeezes: cascade.stages().map(|stage| Squeeze::of(cascade, stage, u32::MAX)).collect(),
            foam: DriftingFoam::new(cascade.tile(), size, sea.settings()),
            workspace: Workspace::new([&transform].into_iter()),
            fields: std::array::from_fn(|_| Map::new(size)),
            transform,
        }
    }

    /// Fills some of the fields, sampled `offset_texels` past the centres of their texels.
    fn transform(&mut self, pairs: std::ops::Range<usize>, shares: Shares, time_s: f64, offset_texels: DVec2) {
        let chop = self.weather.chop(&shares);
        if self.harmonics.0 != shares {
            self.harmonics = (shares, self.cascade.clone().mixed(&shares).harmonics(self.cascade.reach(), chop));
        }
        let tile = self.cascade.tile();
        let spectra = |harmonic: &Harmonic| {
            let (sin, cos) = (TAU * (harmonic.intrinsic_hz * time_s).fract()).sin_cos();
            let offset_turns = harmonic.bin.as_dvec2().dot(offset_texels + 0.5) / self.transform.size() as f64;
            let moved = Complex64::cis(TAU * (offset_turns - (harmonic.doppler_hz * time_s).fract()));
            let height = (harmonic.at_start * cos + harmonic.at_quarter * sin) * moved;
            let k = tile.world_from_axes() * harmonic.bin.as_dvec2() * (TAU / tile.length_m);
            let sway = harmonic.sway * chop;
            [sway.perp(), k.perp(), DVec2::new(1.0, -k.y * sway.x), -k * sway]
                .map(|it| Complex64::new(it.x, it.y) * height)
        };
        let all: Vec<_> = self.harmonics.1.iter().map(spectra).collect();
        for pair in pairs {
            let spectrum: Vec<_> =
                all.iter().map(|it| Complex32::new(it[pair].re as f32, it[pair].im as f32)).collect();
            self.transform.run(&spectrum, &mut self.fields[pair], &mut self.workspace);
        }
    }

    /// A transform leaves its map transposed.
    #[inline]
    fn pair(&self, pair: usize, index: usize) -> Vec2 {
        let size = self.transform.size();
        let (i, j) = (index & (size - 1), index >> size.trailing_zeros());
        Vec2::from_slice(&self.fields[pair].floats()[2 * (i * Map::stride(size) + j)..])
    }

    #[inline]
    fn jacobian(&self, index: usize, weight: f32) -> f32 {
        (1.0 + weight * self.pair(3, index)).element_product() - (weight * self.pair(2, index).y).powi(2)
    }

    fn fill(&mut self, maps: &mut BakedMaps, shares: Shares, time_s: f64) {
        self.transform(0..4, shares, time_s, DVec2::ZERO);
        for (index, foam) in self.foam.in_the_tile(time_s).enumerate() {
            let [shift_m, slope, rise, stretch] = [0, 1, 2, 3].map(|pair| self.pair(pair, index).as_dvec2());
            maps.displacement_m[index] = Vec3::new(shift_m.x as f32, rise.x as f32, shift_m.y as f32);
            let strain = DMat2::from_cols_array(&[stretch.x, rise.y, rise.y, stretch.y]);
            maps.normal[index] = surface_normal(slope, strain).as_vec3();
            maps.foam[index] = foam.extend(self.jacobian(index, 1.0));
        }
    }
}

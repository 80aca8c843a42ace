//! Times the CPU's water queries and updates, beside the sum of Gerstner waves that games usually use instead.
//!
//! `cargo bench --bench water [-- --csv]`

mod harness;

use std::f32::consts::TAU;
use std::hint::black_box;

use deepswell::glam::{DVec2, DVec3, UVec2, Vec2};
use deepswell::{
    Change, Chart, ExactWater, Heightfield, Land, Mode, Ray, Result, Sea, SeaSettings, Transition, Water, WaterSample,
    Waves,
};
use harness::{Case, Unit};
use num_complex::Complex32;

const POINTS: usize = 4096;
/// About as many heights as a small game asks for in a tick.
const FEW_POINTS: usize = 100;
/// Rays and direct sums are slow, so their cases use fewer points.
const RAYS: usize = 256;
const EXACT_POINTS: usize = 4;
/// The side of the square that the points are scattered over.
const SPAN_M: f64 = 1000.0;

/// One Gerstner wave, frozen at a time of one second.
struct GerstnerWave {
    wavevector_rad_m: Vec2,
    /// The amplitude of the horizontal motion, along the wave's direction.
    horizontal_amplitude_m: Vec2,
    amplitude_m: f32,
    phase_rad: f32,
}

impl GerstnerWave {
    fn new(mode: &Mode) -> Self {
        let wavevector_rad_m = mode.wavevector_rad_m.as_vec2();
        let amplitude_m = mode.amplitude_m as f32;
        Self {
            wavevector_rad_m,
            horizontal_amplitude_m: wavevector_rad_m.normalize() * amplitude_m,
            amplitude_m,
            phase_rad: mode.phase_rad as f32 - TAU * mode.frequency_hz as f32,
        }
    }

    fn phase_at(&self, position_m: Vec2) -> f32 {
        self.wavevector_rad_m.dot(position_m) + self.phase_rad
    }
}

/// The height query of a typical game: the eight strongest waves, summed in scalar `f32`.
fn gerstner8(sea: &Sea) -> impl Fn(DVec2) -> f32 {
    /// Gerstner waves move the water sideways, so fixed-point steps find which water is at the position.
    const INVERSION_STEPS: usize = 3;

    let mut modes: Vec<_> = sea.modes().collect();
    modes.sort_by(|first, second| second.amplitude_m.total_cmp(&first.amplitude_m));
    let waves: [GerstnerWave; 8] = std::array::from_fn(|index| GerstnerWave::new(modes[index]));
    move |position_m| {
        let position_m = position_m.as_vec2();
        let mut source_m = position_m;
        for _ in 0..INVERSION_STEPS {
            let offset_m: Vec2 =
                waves.iter().map(|wave| wave.horizontal_amplitude_m * wave.phase_at(source_m).sin()).sum();
            source_m = position_m + offset_m;
        }
        waves.iter().map(|wave| wave.amplitude_m * wave.phase_at(source_m).cos()).sum()
    }
}

/// The row and column FFTs of an update and nothing else, not even the transposes between them.
fn bare_ffts(water: &Water) -> impl FnMut() + use<> {
    const FFTS_PER_MAP: usize = 3;

    let mut planner = rustfft::FftPlanner::new();
    let mut grids = Vec::new();
    for size in water.map_sizes() {
        for _ in 0..FFTS_PER_MAP {
            grids.push((planner.plan_fft_inverse(size), vec![Complex32::ZERO; size * size]));
        }
    }
    let mut scratch = vec![Complex32::ZERO; grids.iter().map(|(fft, _)| fft.get_inplace_scratch_len()).sum()];
    move || {
        for (fft, grid) in &mut grids {
            fft.process_with_scratch(black_box(grid), &mut scratch);
            fft.process_with_scratch(black_box(grid), &mut scratch);
        }
    }
}

fn batched_heights<'a>(water: &'a Water, positions_m: &'a [DVec2]) -> impl FnMut() + 'a {
    let mut heights_m = vec![0.0; positions_m.len()];
    move || water.heights_m(black_box(positions_m), black_box(&mut heights_m)).expect("equal lengths")
}

fn batched_samples<'a>(water: &'a Water, positions_m: &'a [DVec2]) -> impl FnMut() + 'a {
    let mut samples = vec![WaterSample::default(); positions_m.len()];
    move || water.samples(black_box(positions_m), black_box(&mut samples)).expect("equal lengths")
}

fn one_by_one<'a, T>(positions_m: &'a [DVec2], query: impl Fn(DVec2) -> T + 'a) -> impl FnMut() + 'a {
    move || {
        for &position_m in positions_m {
            black_box(query(black_box(position_m)));
        }
    }
}

fn update(water: Water) -> impl FnMut() {
    update_then(water, |_| {})
}

/// What a game pays on each tick: the update, and then its queries.
fn update_then(mut water: Water, mut queries: impl FnMut(&Water)) -> impl FnMut() {
    move || {
        water.set_time(water.time_s() + 1.0 / 60.0).expect("a finite time");
        queries(&water);
    }
}

fn water_of(settings: &SeaSettings) -> Result<Water> {
    Ok(Water::new(&Sea::new(settings)?))
}

/// A sea that is halfway through a slow change of direction, for as long as the benchmark runs.
fn veering_sea() -> SeaSettings {
    let after = SeaSettings::new(Waves::default().coming_from(1.0));
    SeaSettings::default().with_change(Change::new(Transition::new(-5e3, 1e4), &after))
}

/// The built-in island, five times as wide and sampled 2,048 times each way.
fn large_land() -> Result<Land> {
    let island = Land::island();
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(4096.0), UVec2::splat(2048));
    let heights_m = chart.positions_m().map(|position_m| island.height_m(0.2 * position_m).unwrap_or_default() as f32);
    Ok(Land::default().with_heightfield(Heightfield::new(chart, heights_m)?))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sea = Sea::new(&SeaSettings::default())?;
    let water = Water::new(&sea);
    let exact = ExactWater::new(&sea, 0.0)?;
    let storm = water_of(&SeaSettings::new(Waves::height(12.0, 14.0)))?;
    let steep = water_of(&SeaSettings::new(Waves::height(8.0, 5.0)))?;
    let sheltered = water_of(&Land::island().shelter(sea.settings())?)?;
    let veering = water_of(&veering_sea())?;
    let flowing = water_of(&SeaSettings::default().with_current(DVec2::new(1.0, 0.5)))?;
    let land = large_land()?;

    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<_> = (0..POINTS).map(|_| (DVec2::new(random.f64(), random.f64()) - 0.5) * SPAN_M).collect();
    let batched = |water| batched_heights(water, &points);

    let sums_of_eight = one_by_one(&points, gerstner8(&sea));
    let single_heights = one_by_one(&points, |point| water.height_m(point));
    let exact_heights = one_by_one(&points[..EXACT_POINTS], |point| exact.height_m(point));
    let rays = one_by_one(&points[..RAYS], |point| {
        water.cast_ray(Ray::new(DVec3::new(point.x, 10.0, point.y), DVec3::new(1.0, -0.2, 0.3)))
    });
    let tick_with_singles =
        update_then(water.clone(), |water| one_by_one(&points[..FEW_POINTS], |point| water.height_m(point))());
    let mut heights_m = vec![0.0; POINTS];
    let tick_with_batch = update_then(water.clone(), |water| {
        water.heights_m(black_box(&points), black_box(&mut heights_m)).expect("equal lengths");
    });
    let derive_shelter = || drop(black_box(land.shelter(sea.settings())));
    let new_sea = || drop(black_box(water_of(sea.settings())));

    let mut cases = [
        Case::new("query", "a height, in a batch scattered over 1 km²", POINTS, batched(&water)),
        Case::new("gerstner8", "a height from 8 waves, with 3 inversion steps", POINTS, sums_of_eight),
        Case::new("update", "Water::set_time", 1, update(water.clone())),
        Case::new("bare-ffts", "that update's 2D FFTs, without transposes", 1, bare_ffts(&water)),
        Case::new("query-shelter", "a batched height round the island", POINTS, batched(&sheltered)),
        Case::new("update-weather", "Water::set_time while the wind veers", 1, update(veering)),
        Case::new("derive-shelter", "Land::shelter for a 2048² heightfield", 1, derive_shelter),
        Case::new("query-storm", "a batched height in Hs 12 m", POINTS, batched(&storm)),
        Case::new("query-single", "a height on its own", POINTS, single_heights),
        Case::new("tick-single", "a height, as one of 100 on their own after an update", FEW_POINTS, tick_with_singles),
        Case::new("tick-batch", "a height, as one of a batch of 4,096 after an update", POINTS, tick_with_batch),
        Case::new("update-current", "Water::set_time with a current", 1, update(flowing)),
        Case::new("query-steep", "a batched height in a sea at the limit of its chop", POINTS, batched(&steep)),
        Case::new("sample", "height, normal and velocity, in a batch", POINTS, batched_samples(&water, &points)),
        Case::new("ray", "a ray from 10 m up, sloping 11°", RAYS, rays),
        Case::new("exact", "a height from the direct sum", EXACT_POINTS, exact_heights),
        Case::new("new-sea", "Sea::new and Water::new", 1, new_sea),
    ];
    Ok(harness::report("The default sea", Unit::NANOSECONDS, &mut cases)?)
}

//! The CPU evaluator beside what it replaces: `cargo bench --bench water [-- --csv]`.

mod common;

use std::f32::consts::TAU;
use std::hint::black_box;

use common::case;
use deepswell::glam::{DVec2, DVec3, UVec2, Vec2};
use deepswell::{
    Change, Chart, ExactWater, Heightfield, Land, Ray, Sea, SeaSettings, Transition, Water, WaterSample, Waves,
};
use num_complex::Complex32;

const POINTS: usize = 4096;
/// About as many heights as a small game asks for in a tick.
const FEW_POINTS: usize = 100;

/// What games usually do: the eight strongest waves, summed in scalar `f32` with three inversion steps.
fn gerstner8(sea: &Sea) -> impl Fn(DVec2) -> f32 {
    let mut modes: Vec<_> = sea.modes().collect();
    modes.sort_by(|a, b| b.amplitude_m.total_cmp(&a.amplitude_m));
    let waves: [(Vec2, Vec2, f32, f32); 8] = std::array::from_fn(|i| {
        let (k, amplitude_m) = (modes[i].wavevector_rad_m.as_vec2(), modes[i].amplitude_m as f32);
        (k, k.normalize() * amplitude_m, amplitude_m, modes[i].phase_rad as f32 - TAU * modes[i].frequency_hz as f32)
    });
    move |position_m| {
        let position_m = position_m.as_vec2();
        let mut source_m = position_m;
        for _ in 0..3 {
            let back_m: Vec2 = waves.iter().map(|&(k, swing, _, phase)| swing * (k.dot(source_m) + phase).sin()).sum();
            source_m = position_m + back_m;
        }
        waves.iter().map(|&(k, _, amplitude_m, phase)| amplitude_m * (k.dot(source_m) + phase).cos()).sum()
    }
}

/// The row and column FFTs of an update's maps and nothing else, not even the transposes between them.
fn bare_ffts(water: &Water) -> impl FnMut() + use<> {
    let mut planner = rustfft::FftPlanner::new();
    let mut maps: Vec<_> = (water.map_sizes().flat_map(|size| [size; 3]))
        .map(|size| (planner.plan_fft_inverse(size), vec![Complex32::ZERO; size * size]))
        .collect();
    let mut scratch = vec![Complex32::ZERO; maps.iter().map(|(fft, _)| fft.get_inplace_scratch_len()).sum()];
    move || {
        for (fft, map) in &mut maps {
            fft.process_with_scratch(black_box(map), &mut scratch);
            fft.process_with_scratch(black_box(map), &mut scratch);
        }
    }
}

fn batched<'a>(water: &'a Water, positions_m: &'a [DVec2]) -> impl FnMut() + 'a {
    let mut heights_m = vec![0.0; positions_m.len()];
    move || water.heights_m(black_box(positions_m), black_box(&mut heights_m)).expect("equal lengths")
}

fn each<'a, T>(positions_m: &'a [DVec2], query: impl Fn(DVec2) -> T + 'a) -> impl FnMut() + 'a {
    move || positions_m.iter().for_each(|&at| drop(black_box(query(black_box(at)))))
}

fn ticks(water: Water) -> impl FnMut() {
    ticks_with(water, |_| {})
}

/// What a game pays each tick: the update, and then its queries.
fn ticks_with(mut water: Water, mut queries: impl FnMut(&Water)) -> impl FnMut() {
    move || {
        water.set_time(water.time_s() + 1.0 / 60.0).expect("a finite time");
        queries(&water);
    }
}

/// The island, sampled 2,048 times each way.
fn large_land() -> deepswell::Result<Land> {
    let (island, chart) = (Land::island(), Chart::new(DVec2::ZERO, DVec2::splat(4096.0), UVec2::splat(2048)));
    let heights_m = chart.positions_m().map(|at| island.height_m(0.2 * at).unwrap_or_default() as f32);
    Ok(Land::default().with_heightfield(Heightfield::new(chart, heights_m)?))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sea = Sea::new(&SeaSettings::default())?;
    let (water, storm) = (Water::new(&sea), Water::new(&Sea::new(&SeaSettings::new(Waves::height(12.0, 14.0)))?));
    let exact = ExactWater::new(&sea, 0.0)?;
    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<_> = (0..POINTS).map(|_| (DVec2::new(random.f64(), random.f64()) - 0.5) * 1000.0).collect();
    let mut samples = vec![WaterSample::default(); POINTS];
    let (sheltered, land) = (Water::new(&Sea::new(&Land::island().shelter(sea.settings())?)?), large_land()?);
    let veering = Change::new(Transition::new(-5e3, 1e4), &SeaSettings::new(Waves::default().coming_from(1.0)));
    let changing = Water::new(&Sea::new(&SeaSettings::default().with_change(veering))?);
    let ray = |at: DVec2| water.cast_ray(Ray::new(DVec3::new(at.x, 10.0, at.y), DVec3::new(1.0, -0.2, 0.3)));
    let flowing = Water::new(&Sea::new(&SeaSettings::default().with_current(DVec2::new(1.0, 0.5)))?);
    let steep = Water::new(&Sea::new(&SeaSettings::new(Waves::height(8.0, 5.0)))?);
    let few_singly = ticks_with(water.clone(), |water| each(&points[..FEW_POINTS], |at| water.height_m(at))());
    let mut heights_m = vec![0.0; POINTS];
    let all_in_a_batch = ticks_with(water.clone(), |water| {
        water.heights_m(black_box(&points), black_box(&mut heights_m)).expect("equal lengths");
    });

    let mut cases = [
        case("query", "a height, in a batch scattered over 1 km²", POINTS, batched(&water, &points)),
        case("gerstner8", "a height from 8 waves, with 3 inversion steps", POINTS, each(&points, gerstner8(&sea))),
        case("update", "Water::set_time", 1, ticks(water.clone())),
        case("bare-ffts", "that update's 2D FFTs, without transposes", 1, bare_ffts(&water)),
        case("query-shelter", "a batched height round the island", POINTS, batched(&sheltered, &points)),
        case("update-weather", "Water::set_time while the wind veers", 1, ticks(changing)),
        case("derive-shelter", "Land::shelter for a 2048² heightfield", 1, || {
            drop(black_box(land.shelter(sea.settings())))
        }),
        case("query-storm", "a batched height in Hs 12 m", POINTS, batched(&storm, &points)),
        case("query-single", "a height on its own", POINTS, each(&points, |at| water.height_m(at))),
        case("tick-single", "a height, as one of 100 on their own after an update", FEW_POINTS, few_singly),
        case("tick-batch", "a height, as one of a batch of 4,096 after an update", POINTS, all_in_a_batch),
        case("update-current", "Water::set_time with a current", 1, ticks(flowing)),
        case("query-steep", "a batched height in a sea at the limit of its chop", POINTS, batched(&steep, &points)),
        case("sample", "height, normal and velocity, in a batch", POINTS, || {
            water.samples(black_box(&points), black_box(&mut samples)).expect("equal lengths");
        }),
        case("ray", "a ray from 10 m up, sloping 11°", 256, each(&points[..256], ray)),
        case("exact", "a height from the direct sum", 4, each(&points[..4], |at| exact.height_m(at))),
        case("new-sea", "Sea::new and Water::new", 1, || {
            drop(black_box(Sea::new(sea.settings()).map(|it| Water::new(&it))))
        }),
    ];
    Ok(common::report("The default sea", ("ns", 1.0), &mut cases)?)
}

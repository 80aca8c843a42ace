//! Times the CPU's water queries and updates, beside the sum of Gerstner waves that games usually use instead.
//!
//! `cargo bench --bench water [-- --csv]`

mod gerstner;
mod harness;

use std::collections::HashMap;
use std::hint::black_box;

use deepswell::glam::{DVec2, DVec3, UVec2};
use deepswell::{
    Change, Chart, ExactWater, Heightfield, Land, Ray, Result, Sea, SeaSettings, Transition, WakeSource, Water,
    WaterSample, Waves,
};
use gerstner::Gerstner8;
use harness::{Case, Unit};
use num_complex::Complex32;

const POINTS: usize = 4096;
/// About as many heights as a small game asks for in a tick.
const FEW_POINTS: usize = 100;
/// Rays and direct sums are slow, so their cases use fewer points.
const RAYS: usize = 256;
const EXACT_POINTS: usize = 4;
/// The points at which each evaluator is compared with the direct sum.
const CHECKED_POINTS: usize = 512;
/// The side of the square that the points are scattered over.
const SPAN_M: f64 = 1000.0;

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

/// Water on which a ship has run along +x for a minute, and has got to this position.
fn with_wake(mut water: Water, position_m: DVec2) -> Result<Water> {
    let velocity_m_s = DVec2::X * 6.0;
    for time_s in (-64..=0).map(f64::from) {
        water.set_time(time_s)?;
        water.record_wake(
            1,
            WakeSource::new(position_m + velocity_m_s * time_s, velocity_m_s, DVec2::new(16.0, 6.8), 40.0),
        )?;
    }
    Ok(water)
}

/// The built-in island, five times as wide and sampled 2,048 times each way.
fn large_land() -> Result<Land> {
    let island = Land::island();
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(4096.0), UVec2::splat(2048));
    let heights_m = chart.positions_m().map(|position_m| island.height_m(0.2 * position_m).unwrap_or_default() as f32);
    Ok(Land::default().with_heightfield(Heightfield::new(chart, heights_m)?))
}

/// Says how far each evaluator is from the true sea, and from how many queries a tick ours is the cheaper.
fn comparison(
    sea: &Sea,
    gerstner: &Gerstner8,
    positions_m: &[DVec2],
    times_ns: &HashMap<&str, f64>,
) -> Result<Vec<String>> {
    let exact = ExactWater::new(sea, gerstner::TIME_S)?;
    let true_heights_m: Vec<f64> = positions_m.iter().map(|&position_m| exact.height_m(position_m)).collect();
    let rms_error_m = |heights_m: &[f64]| {
        let squares = heights_m.iter().zip(&true_heights_m).map(|(found_m, true_m)| (found_m - true_m).powi(2));
        (squares.sum::<f64>() / heights_m.len() as f64).sqrt()
    };

    let mut water = Water::new(sea);
    water.set_time(gerstner::TIME_S)?;
    let mut heights_m = vec![0.0; positions_m.len()];
    water.heights_m(positions_m, &mut heights_m)?;
    let our_error_m = rms_error_m(&heights_m);
    gerstner.heights_m(positions_m, &mut heights_m);
    let simd_error_m = rms_error_m(&heights_m);
    let scalar_heights_m: Vec<f64> = positions_m.iter().map(|&position_m| gerstner.height_m(position_m)).collect();

    let break_even = |our_case: &str, rival_ns: f64| {
        let saving_ns = rival_ns - times_ns[our_case];
        if saving_ns > 0.0 {
            format!("from {:.0} queries a tick", (times_ns["update"] / saving_ns).ceil())
        } else {
            "never".to_owned()
        }
    };
    let waves_needed = gerstner::waves_for_error(sea, our_error_m);
    let as_accurate_ns = times_ns["gerstner8-simd"] * waves_needed as f64 / gerstner::WAVES as f64;
    Ok(vec![
        String::new(),
        format!(
            "RMS error against the direct sum, of an RMS height of {:.0} mm:",
            1e3 * rms_error_m(&vec![0.0; positions_m.len()])
        ),
        format!("  query           {:.1} mm", 1e3 * our_error_m),
        format!("  gerstner8       {:.1} mm", 1e3 * rms_error_m(&scalar_heights_m)),
        format!("  gerstner8-simd  {:.1} mm", 1e3 * simd_error_m),
        "With its update included, the sea breaks even:".to_owned(),
        format!("  query-single against gerstner8: {}", break_even("query-single", times_ns["gerstner8"])),
        format!("  query against gerstner8: {}", break_even("query", times_ns["gerstner8"])),
        format!("  query against gerstner8-simd: {}", break_even("query", times_ns["gerstner8-simd"])),
        format!(
            "  query against that time scaled to the {waves_needed} waves that would match our error: {}",
            break_even("query", as_accurate_ns)
        ),
    ])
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
    let swell = SeaSettings::new(Waves::height(2.0, 9.0).coming_from(-1.5));

    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<_> = (0..POINTS).map(|_| (DVec2::new(random.f64(), random.f64()) - 0.5) * SPAN_M).collect();
    let batched = |water| batched_heights(water, &points);

    let gerstner = Gerstner8::new(&sea);
    let sums_of_eight = one_by_one(&points, |point| gerstner.height_m(point));
    let mut gerstner_heights_m = vec![0.0; POINTS];
    let batched_sums_of_eight = || gerstner.heights_m(black_box(&points), black_box(&mut gerstner_heights_m));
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
    let bake_coast = || {
        let coast = Sea::new(&land.shelter(&swell).expect("valid land")).expect("a valid sea");
        coast.bake_ahead(0.0..0.0, |_| ()).expect("a finite time");
    };
    let clustered: Vec<_> = points.iter().map(|point| DVec2::new(0.0, -215.0) + 0.03 * point).collect();
    let (open_swell, surf) = (water_of(&swell)?, water_of(&Land::island().shelter(&swell)?)?);
    let far_wake = with_wake(water.clone(), DVec2::splat(5e3))?;
    let near_wake = with_wake(open_swell.clone(), DVec2::new(100.0, -215.0))?;
    let new_sea = || drop(black_box(water_of(sea.settings())));

    let mut cases = [
        Case::new("query", "a height, in a batch scattered over 1 km²", POINTS, batched(&water)),
        Case::new("gerstner8", "a height from 8 waves, with 3 inversion steps", POINTS, sums_of_eight),
        Case::new("update", "Water::set_time", 1, update(water.clone())),
        Case::new("bare-ffts", "that update's 2D FFTs, without transposes", 1, bare_ffts(&water)),
        Case::new("query-shelter", "a batched height round the island", POINTS, batched(&sheltered)),
        Case::new("update-weather", "Water::set_time while the wind veers", 1, update(veering)),
        Case::new("bake-coast", "the lee and the surf of a 2 km island", 1, bake_coast),
        Case::new(
            "query-cluster",
            "a batched height within 30 m, in an open swell",
            POINTS,
            batched_heights(&open_swell, &clustered),
        ),
        Case::new("query-surf", "the same in that swell's surf", POINTS, batched_heights(&surf, &clustered)),
        Case::new(
            "sample-cluster",
            "a batched sample within 30 m, in the open swell",
            POINTS,
            batched_samples(&open_swell, &clustered),
        ),
        Case::new("sample-surf", "the same in its surf", POINTS, batched_samples(&surf, &clustered)),
        Case::new("query-far-wake", "`query`, with a wake that is out of reach", POINTS, batched(&far_wake)),
        Case::new("query-wake", "`query-cluster`, within a wake", POINTS, batched_heights(&near_wake, &clustered)),
        Case::new("sample-wake", "`sample-cluster`, within it", POINTS, batched_samples(&near_wake, &clustered)),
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
        Case::new("gerstner8-simd", "a height from 8 waves, batched and vectorised", POINTS, batched_sums_of_eight),
    ];
    let times_ns = harness::report_and_keep("The default sea", Unit::NANOSECONDS, &mut cases)?;
    for line in comparison(&sea, &gerstner, &points[..CHECKED_POINTS], &times_ns)? {
        if harness::is_csv() {
            eprintln!("{line}");
        } else {
            harness::print_line(&line)?;
        }
    }
    Ok(())
}

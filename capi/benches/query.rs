//! Times batched water queries through the C ABI, beside the same queries in Rust.
//!
//! `cargo bench -p deepswell-c [-- --csv]`

#[path = "../../benches/harness/mod.rs"]
mod harness;

use std::hint::black_box;
use std::mem::MaybeUninit;

use deepswell::glam::DVec2;
use deepswell::{Sea, SeaSettings, Water, WaterSample, Waves};
use deepswell_c::*;
use harness::{Case, Unit};

const POINTS: usize = 4096;
const HS_M: f64 = 2.0;
const TP_S: f64 = 7.0;

/// Points on a sunflower spiral, which covers a disc about 1 km across evenly.
fn spiral_point_m(index: usize) -> DVec2 {
    const GOLDEN_ANGLE_RAD: f64 = 2.4;
    const SPACING_M: f64 = 8.0;
    DVec2::from_angle(GOLDEN_ANGLE_RAD * index as f64) * SPACING_M * (index as f64).sqrt()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rust_water = Water::new(&Sea::new(&SeaSettings::new(Waves::height(HS_M, TP_S)))?);
    let rust_points: Vec<DVec2> = (0..POINTS).map(spiral_point_m).collect();
    let mut rust_heights = vec![0.0; POINTS];
    let mut rust_samples = vec![WaterSample::default(); POINTS];

    let waves = DsWaves { size: size_of::<DsWaves>() as u32, hs_m: HS_M, tp_s: TP_S, ..DsWaves::default() };
    let settings = DsSeaSettings { size: size_of::<DsSeaSettings>() as u32, ..DsSeaSettings::default() };
    let mut sea = MaybeUninit::uninit();
    let mut water = MaybeUninit::uninit();
    // SAFETY: the arguments are valid, and each handle is read only after the call that writes it has succeeded.
    let c_water = unsafe {
        assert_eq!(ds_sea_new(&settings, &waves, 1, Some(&mut sea)), DsStatus::DsOk);
        assert_eq!(ds_water_new(Some(&sea.assume_init()), Some(&mut water)), DsStatus::DsOk);
        water.assume_init()
    };
    let c_points: Vec<DsVec2> = rust_points.iter().copied().map(DsVec2::from).collect();
    let mut c_heights = vec![0.0; POINTS];
    let mut c_samples = vec![DsWaterSample::default(); POINTS];

    // A C program's calls cannot be inlined, so these go through pointers that the optimiser cannot see through.
    let query_heights = black_box(ds_water_heights as unsafe extern "C" fn(_, _, _, _) -> _);
    let query_samples = black_box(ds_water_samples as unsafe extern "C" fn(_, _, _, _) -> _);

    let mut cases = [
        Case::new("heights-rust", "Water::heights_m", POINTS, || {
            rust_water.heights_m(&rust_points, &mut rust_heights).expect("equal lengths");
        }),
        Case::new("heights-c", "ds_water_heights", POINTS, || {
            // SAFETY: both arrays have `POINTS` items.
            unsafe { query_heights(Some(&*c_water), c_points.as_ptr(), POINTS, c_heights.as_mut_ptr()) };
        }),
        Case::new("samples-rust", "Water::samples", POINTS, || {
            rust_water.samples(&rust_points, &mut rust_samples).expect("equal lengths");
        }),
        Case::new("samples-c", "ds_water_samples", POINTS, || {
            // SAFETY: both arrays have `POINTS` items.
            unsafe { query_samples(Some(&*c_water), c_points.as_ptr(), POINTS, c_samples.as_mut_ptr()) };
        }),
    ];
    harness::report("A query in a batch", Unit::NANOSECONDS, &mut cases)?;
    drop(cases);
    assert_eq!(rust_heights, c_heights);
    Ok(())
}

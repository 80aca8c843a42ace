//! Batched queries through the C ABI beside the same in Rust: `cargo bench -p deepswell-c [-- --csv]`.

#[path = "../../benches/common/mod.rs"]
mod common;

use std::hint::black_box;
use std::mem::MaybeUninit;

use common::case;
use deepswell::glam::DVec2;
use deepswell::{Sea, SeaSettings, Water, WaterSample, Waves};
use deepswell_c::*;

const POINTS: usize = 4096;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ours = Water::new(&Sea::new(&SeaSettings::new(Waves::height(2.0, 7.0)))?);
    let waves = DsWaves { size: size_of::<DsWaves>() as u32, hs_m: 2.0, tp_s: 7.0, ..DsWaves::default() };
    let settings = DsSeaSettings { size: size_of::<DsSeaSettings>() as u32, ..DsSeaSettings::default() };
    let (mut sea, mut water) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let theirs = unsafe {
        assert_eq!(ds_sea_new(&settings, &waves, 1, Some(&mut sea)), DsStatus::DsOk);
        assert_eq!(ds_water_new(Some(&sea.assume_init()), Some(&mut water)), DsStatus::DsOk);
        water.assume_init()
    };
    let points = Vec::from_iter((0..POINTS).map(|it| DVec2::from_angle(2.4 * it as f64) * 8.0 * (it as f64).sqrt()));
    let positions = Vec::from_iter(points.iter().map(|&it| DsVec2::from(it)));
    let (mut heights, mut samples) = ([vec![0.0; POINTS], vec![0.0; POINTS]], vec![WaterSample::default(); POINTS]);
    let ([rust_heights, c_heights], mut c_samples) = (&mut heights, vec![DsWaterSample::default(); POINTS]);
    // Calls through hidden pointers are not inlined, as a C program's are not.
    let ask_heights = black_box(ds_water_heights as unsafe extern "C" fn(_, _, _, _) -> _);
    let ask_samples = black_box(ds_water_samples as unsafe extern "C" fn(_, _, _, _) -> _);

    let mut cases = [
        case("heights-rust", "Water::heights_m", POINTS, || {
            ours.heights_m(&points, rust_heights).expect("equal lengths")
        }),
        case("heights-c", "ds_water_heights", POINTS, || {
            unsafe { ask_heights(Some(&*theirs), positions.as_ptr(), POINTS, c_heights.as_mut_ptr()) };
        }),
        case("samples-rust", "Water::samples", POINTS, || ours.samples(&points, &mut samples).expect("equal lengths")),
        case("samples-c", "ds_water_samples", POINTS, || {
            unsafe { ask_samples(Some(&*theirs), positions.as_ptr(), POINTS, c_samples.as_mut_ptr()) };
        }),
    ];
    common::report("A query in a batch", ("ns", 1.0), &mut cases)?;
    drop(cases);
    assert_eq!(heights[0], heights[1]);
    Ok(())
}

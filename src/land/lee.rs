//! Derives a shelter from the land.
//!
//! The energy that travels in each direction is swept across the chart in straight lines. Shallows cap it, what they take
//! is not given back, and the wind raises short waves again. Nothing bends: there is no refraction.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec4};

use super::Soundings;
use crate::sea::ShelterMap;
use crate::{Chart, Depth, Result, Sea};

const DIRECTIONS: usize = 48;
/// The wavelength (m) that stands for each of a shelter's weights.
const WAVELENGTHS_M: Vec4 = Vec4::new(73.0, 12.0, 2.0, 0.35);

/// The share of each class's energy that travels toward each bearing.
pub(super) type Rose = [Vec4; DIRECTIONS];

/// The lee fades out over the outermost `margin_m` of the chart.
pub(super) fn derive(soundings: &Soundings, margin_m: f64, sea: &Sea, rose: &Rose) -> Result<ShelterMap> {
    let (chart, variances_m2) = (soundings.chart, sea.weather.climate(&sea.shares).variance_m2.as_vec4());
    let caps: Vec<Vec4> = soundings.heights_m.iter().map(|&it| left_in_the_shallows(-it, variances_m2)).collect();
    let mut weights = swept(&caps, chart, rose);
    for (weight, position_m) in weights.iter_mut().zip(chart.positions_m()) {
        let inside_m = 0.5 * chart.size_m - (position_m - chart.middle_m).abs();
        let inside = inside_m.map(|it| it.smoothstep(0.0, margin_m));
        *weight = Vec4::ONE.lerp(weight.sqrt(), inside.element_product() as f32);
    }
    // Water must not be moved from one weight to a very different one, so high waves take some way to die.
    soundings.limit_slope(&mut weights, (10.0 * variances_m2.sqrt()).max(Vec4::splat(0.1)).recip());
    ShelterMap::new(chart, weights)
}

/// The share of each class's energy that water this deep can hold. Long waves feel the bottom first. Breaking keeps Hs
/// under about 0.55 of the depth, and the shorter waves have first call on that.
fn left_in_the_shallows(depth_m: f32, variances_m2: Vec4) -> Vec4 {
    if depth_m >= -Soundings::DEEP_M {
        return Vec4::ONE;
    }
    let (mut left, mut room_m2) = (Vec4::ZERO, (Depth::BREAKING_HS_OVER_DEPTH as f32 / 4.0 * depth_m).powi(2));
    for class in (0..4).rev().filter(|_| depth_m > 0.0) {
        let ratio = 0.6 * room_m2 / variances_m2[class].max(1e-9);
        left[class] = (2.5 * TAU * depth_m / WAVELENGTHS_M[class]).tanh().powi(2) * ratio / ratio.hypot(1.0);
        room_m2 -= left[class] * variances_m2[class];
    }
    left
}

pub(super) fn rose(sea: &Sea) -> Rose {
    let mut rose = [Vec4::splat(1e-15); DIRECTIONS];
    for cascade in sea.cascades() {
        for mode in cascade.modes() {
            let place = mode.wavevector_rad_m.as_vec2().to_angle().rem_euclid(TAU) / TAU * DIRECTIONS as f32;
            for (step, share) in [(0, 1.0 - place.fract()), (1, place.fract())] {
                rose[(place as usize + step) % DIRECTIONS][cascade.shelter_weight()] +=
                    share * mode.variance_m2() as f32;
            }
        }
    }
    let total: Vec4 = rose.iter().sum();
    rose.map(|it| it / total)
}

/// The share of each class's energy that reaches each node.
fn swept(caps: &[Vec4], chart: Chart, rose: &Rose) -> Vec<Vec4> {
    let [columns, rows] = chart.nodes.to_array().map(|it| it as usize);
    let turned_caps = transposed(caps, columns);
    let (mut sums, mut turned_sums) = (vec![Vec4::ZERO; caps.len()], vec![Vec4::ZERO; caps.len()]);
    // JONSWAP's fetch for a fresh breeze to raise waves of each length.
    let regrowth = chart.cell_m().x as f32 / (160.0 * WAVELENGTHS_M.powf(1.5));
    for (index, &share) in rose.iter().enumerate().filter(|it| it.1.max_element() > 1e-5) {
        let way = -Vec2::from_angle(TAU * index as f32 / DIRECTIONS as f32).perp();
        if way.y.abs() >= way.x.abs() {
            sweep(caps, &mut sums, columns, way, share, regrowth);
        } else {
            sweep(&turned_caps, &mut turned_sums, rows, Vec2::new(way.y, way.x), share, regrowth);
        }
    }
    sums.into_iter().zip(transposed(&turned_sums, rows)).map(|(a, b)| a + b).collect()
}

/// Carries energy from row to row. `way` is a unit vector along rows and columns, and runs more across rows than along.
fn sweep(caps: &[Vec4], sums: &mut [Vec4], columns: usize, way: Vec2, share: Vec4, regrowth: Vec4) {
    let (rows, drift, regrown) = (caps.len() / columns, way.x / way.y.abs(), 1.0 - (-regrowth / way.y.abs()).exp());
    // A little is shared with both neighbours, as diffraction would.
    let [left, right] = [drift.max(0.0), (-drift).max(0.0)].map(|it| 0.8 * it + 0.1);
    let (mut before, mut now) = (vec![Vec4::ONE; columns + 2], vec![Vec4::ONE; columns + 2]);
    for row in (0..rows).map(|step| if way.y > 0.0 { step } else { rows - 1 - step }) {
        let nodes = caps[row * columns..][..columns].iter().zip(&mut sums[row * columns..]);
        for (((cap, sum), three), now) in nodes.zip(before.windows(3)).zip(&mut now[1..]) {
            let arriving = three[1] + (three[0] - three[1]) * left + (three[2] - three[1]) * right;
            *now = (arriving + (1.0 - arriving) * regrown).min(*cap);
            *sum += *now * share;
        }
        std::mem::swap(&mut before, &mut now);
    }
}

fn transposed(values: &[Vec4], columns: usize) -> Vec<Vec4> {
    (0..columns).flat_map(|column| values[column..].iter().step_by(columns).copied()).collect()
}

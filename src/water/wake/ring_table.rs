//! The ring that spreads from a sudden push on deep water, which is the problem of Cauchy and Poisson.
//!
//! For a Gaussian patch, the height is −(1/2π) ∫ k^1.5 · e^(−k²/2) · sin(√k · τ) · J₀(k·r) dk. Lengths are in the patch's
//! standard deviation σ, and τ is the age in units of √(σ/g). One table therefore serves every ring.

use std::sync::LazyLock;

use glam::{FloatExt, Vec2, Vec4};

/// The table's columns are radii and its rows are ages. Both are in steps of a quarter.
const RADII: usize = 256;
const AGES: usize = 192;
const STEP: f32 = 0.25;
pub(crate) const RING_TABLE_TEXELS: usize = RADII * AGES;

/// A ring has faded out by this radius and this age, and begins to at this share of either.
pub(super) const LAST_RADIUS: f32 = (RADII - 2) as f32 * STEP;
pub(super) const LAST_AGE: f32 = (AGES - 2) as f32 * STEP;
const FADE_START: f32 = 0.8;

const WAVENUMBERS: usize = 400;
const LAST_WAVENUMBER: f32 = 4.5;

/// The height, its outward slope, its rate of rise, and the outward velocity. It is made when the first ring is.
pub(crate) static RING_TABLE: LazyLock<Vec<Vec4>> = LazyLock::new(|| {
    let wavenumbers = || (0..WAVENUMBERS).map(|index| (index as f32 + 0.5) * LAST_WAVENUMBER / WAVENUMBERS as f32);
    let in_space = |column: usize| -> Vec<Vec4> {
        let radius = column as f32 * STEP;
        let bessels = |k: f32| Vec2::new(libm::j0f(k * radius), libm::j1f(k * radius));
        wavenumbers().map(bessels).map(|bessels| bessels.extend(bessels.x).extend(bessels.y)).collect()
    };
    let columns: Vec<Vec<Vec4>> = (0..RADII).map(in_space).collect();

    let mut table = Vec::with_capacity(RING_TABLE_TEXELS);
    for age in (0..AGES).map(|row| row as f32 * STEP) {
        let in_time = |k: f32| {
            let (omega, step) = (k.sqrt(), LAST_WAVENUMBER / WAVENUMBERS as f32);
            let (sin, cos) = (omega * age).sin_cos();
            -k * omega * (-0.5 * k * k).exp() * step / std::f32::consts::TAU
                * Vec4::new(sin, -k * sin, omega * cos, -omega * cos)
        };
        let weights: Vec<Vec4> = wavenumbers().map(in_time).collect();
        for (column, bessels) in columns.iter().enumerate() {
            let integral: Vec4 = weights.iter().zip(bessels).map(|(&weight, &bessel)| weight * bessel).sum();
            let left = |share: f32| 1.0 - share.smoothstep(FADE_START, 1.0);
            table.push(integral * left(age / LAST_AGE) * left(column as f32 * STEP / LAST_RADIUS));
        }
    }
    table
});

/// Reads the table bilinearly, at a radius and an age that are within it.
#[inline]
pub(super) fn look_up(radius: f32, age: f32) -> Vec4 {
    let place = Vec2::new(radius, age) / STEP;
    let (first, fraction) = (place.y as usize * RADII + place.x as usize, place.fract());
    let table = &RING_TABLE[first..first + RADII + 2];
    table[0].lerp(table[1], fraction.x).lerp(table[RADII].lerp(table[RADII + 1], fraction.x), fraction.y)
}

//! The potential of a pulsing source under a free surface, in deep water (Wehausen and Laitone 1960, §13).
//!
//! G = 1/r + 1/r′ + 2K·(L + iπ·e^(−a)·J₀(X)). r′ is the distance to the source's image above the surface, K = ω²/g,
//! X is K times the level distance, a is K times the two depths added, and L = PV ∫ e^(−ka)·J₀(kX) / (k − 1) dk.

use std::f64::consts::PI;

use glam::DVec3;
use num_complex::Complex64;

use crate::hull::area_vector;

/// ∫ 1/r dS over a triangle, and the same of its derivative along the triangle's normal: the signed solid angle.
pub(super) fn rankine(corners: [DVec3; 3], point: DVec3) -> (f64, f64) {
    let normal = area_vector(corners).normalize();
    let [a, b, c] = corners.map(|corner| corner - point);
    let [la, lb, lc] = [a, b, c].map(DVec3::length);
    // Van Oosterom and Strackee 1983.
    let solid_angle = -2.0 * a.dot(b.cross(c)).atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
    let edge = |from: DVec3, to: DVec3, reach: f64| {
        let (along, length) = (to - from).normalize_and_length();
        from.dot(along.cross(normal)) * ((reach + length) / (reach - length).max(1e-12 * length)).ln()
    };
    (edge(a, b, la + lb) + edge(b, c, lb + lc) + edge(c, a, lc + la) + a.dot(normal) * solid_angle, solid_angle)
}

/// L + iπ·e^(−a)·J₀(X), and its derivative by X. Its derivative by −a is itself, plus 1/√(X² + a²).
pub(super) fn wave_term(x: f64, a: f64) -> (Complex64, Complex64) {
    // Right above a source the two parts of L cancel. It is even in X there, so a parabola stands in.
    let near = x.max(0.1 * a).max(1e-9);
    let decay = (-a).exp();
    let (integral, slope) = standing_part(near, a);
    let value = Complex64::new(-PI * decay * libm::y0(near) - integral, PI * decay * libm::j0(near));
    let derivative = Complex64::new(PI * decay * libm::y1(near) - slope, -PI * decay * libm::j1(near));
    (value - derivative * (near * near - x * x) / (2.0 * near), derivative * x / near)
}

/// L = −π·e^(−a)·Y₀(X) − I, with I = ∫ e^(t − a) / √(X² + t²) dt from −∞ to a. This gives I and dI/dX, by Simpson's
/// rule after putting t = X·sinh u, which flattens the spike at t = 0.
fn standing_part(x: f64, a: f64) -> (f64, f64) {
    const STEPS: u32 = 48;
    const NEGLIGIBLE_BELOW: f64 = 12.0;
    let (first, last) = (((a - NEGLIGIBLE_BELOW) / x).asinh(), (a / x).asinh());
    let step = (last - first) / f64::from(STEPS);
    let (mut growing, growth) = (first.exp(), step.exp());
    let (mut integral, mut slope) = (0.0, 0.0);
    for index in 0..=STEPS {
        let weight = if index % STEPS == 0 { 1.0 } else { f64::from(2 + 2 * (index % 2)) };
        let (sinh, cosh) = (0.5 * (growing - 1.0 / growing), 0.5 * (growing + 1.0 / growing));
        let term = weight * (x * sinh - a).exp();
        integral += term;
        slope -= term / (x * cosh * cosh);
        growing *= growth;
    }
    (integral * step / 3.0, slope * step / 3.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wave_term_is_its_principal_value_integral() {
        // Points paired about the pole at k = 1 cancel it.
        let principal_value = |x: f64, a: f64, bessel: fn(f64, f64) -> f64| {
            let wavenumbers = (0..400_000).map(|i| (f64::from(i) + 0.5) * 5e-4);
            wavenumbers.map(|k| (-k * a).exp() * bessel(k, k * x) / (k - 1.0) * 5e-4).sum::<f64>()
        };
        for (x, a) in [(0.0, 0.5), (0.06, 0.5), (0.3, 0.1), (1.0, 1.0), (7.0, 0.4), (0.5, 3.0)] {
            let (value, derivative) = wave_term(x, a);
            assert!((value.re - principal_value(x, a, |_, kx| libm::j0(kx))).abs() < 2e-3, "L({x}, {a})");
            assert!((derivative.re - principal_value(x, a, |k, kx| -k * libm::j1(kx))).abs() < 1e-2, "L′({x}, {a})");
        }
    }

    #[test]
    fn a_triangle_s_integrals_are_the_sums_over_its_pieces() {
        let corners = [DVec3::ZERO, DVec3::X * 2.0, DVec3::new(0.5, 1.0, 0.3)];
        let (point, area) = (DVec3::new(0.7, 0.2, 0.6), area_vector(corners));
        let grid = (0..1000).flat_map(|i| (0..1000 - i).map(move |j| (f64::from(i) + 0.33, f64::from(j) + 0.33)));
        let rays: Vec<DVec3> = grid.map(|(i, j)| point - (corners[1] * i + corners[2] * j) / 1000.0).collect();
        let mean = |of: &dyn Fn(DVec3) -> f64| rays.iter().map(|&ray| of(ray)).sum::<f64>() / rays.len() as f64;
        let (potential, solid_angle) = rankine(corners, point);
        assert!((potential / mean(&|ray| area.length() / ray.length()) - 1.0).abs() < 3e-3);
        assert!((solid_angle / mean(&|ray| area.dot(ray) / ray.length().powi(3)) - 1.0).abs() < 3e-3);
    }
}

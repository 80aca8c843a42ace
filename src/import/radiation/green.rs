//! The free-surface Green's function for deep water (Wehausen and Laitone 1960, §13).
//!
//! It is the potential of a pulsating point source under the surface:
//!
//! G = 1/r + 1/r′ + 2K·(L + iπ·e^(−a)·J₀(X)), with L = PV ∫ e^(−ka)·J₀(kX) / (k − 1) dk
//!
//! r is the distance to the source, r′ the distance to its image above the surface, and K = ω²/g. X is K times the
//! horizontal distance, and a is K times the sum of the two depths. The first two terms are the *Rankine* part, and the
//! bracket is the *wave term*.

use std::f64::consts::PI;

use glam::DVec3;
use num_complex::Complex64;

use crate::hull::area_vector;

/// A point on an edge would make a logarithm infinite, so it is taken to be off the edge by this fraction of its
/// length.
const MIN_EDGE_GAP: f64 = 1e-12;
/// Right above a source the two parts of L cancel, and precision is lost. So X is at least this fraction of a.
const MIN_X_OVER_A: f64 = 0.1;
const MIN_X: f64 = 1e-9;
/// The number of intervals of Simpson's rule, which must be even.
const SIMPSON_INTERVALS: u32 = 48;
/// The local integral starts where its exponential is e⁻¹², which is negligible.
const NEGLIGIBLE_EXPONENT: f64 = 12.0;

/// The integrals of a Rankine source, 1/r, over a flat triangle.
pub(super) struct RankineIntegrals {
    /// ∫ 1/r dS.
    pub potential: f64,
    /// ∫ ∂(1/r)/∂n dS, which is the signed solid angle of the triangle.
    pub solid_angle: f64,
}

/// Integrates 1/r over a triangle in closed form, where r is the distance to `point`.
pub(super) fn rankine_integrals(corners: [DVec3; 3], point: DVec3) -> RankineIntegrals {
    let normal = area_vector(corners).normalize();
    let [a, b, c] = corners.map(|corner| corner - point);
    let [r_a, r_b, r_c] = [a, b, c].map(DVec3::length);

    // This is the formula of Van Oosterom and Strackee (1983).
    let denominator = r_a * r_b * r_c + a.dot(b) * r_c + b.dot(c) * r_a + c.dot(a) * r_b;
    let solid_angle = -2.0 * a.dot(b.cross(c)).atan2(denominator);

    let edge_term = |from: DVec3, to: DVec3, distance_sum: f64| {
        let (along, length) = (to - from).normalize_and_length();
        let ratio = (distance_sum + length) / (distance_sum - length).max(MIN_EDGE_GAP * length);
        from.dot(along.cross(normal)) * ratio.ln()
    };
    let edges = edge_term(a, b, r_a + r_b) + edge_term(b, c, r_b + r_c) + edge_term(c, a, r_c + r_a);
    RankineIntegrals { potential: edges + a.dot(normal) * solid_angle, solid_angle }
}

/// A function's value, and its derivative with respect to X.
pub(super) struct WithDerivative<T> {
    pub value: T,
    pub x_derivative: T,
}

/// The wave term, L + iπ·e^(−a)·J₀(X). Its derivative with respect to −a is its own value, plus 1/√(X² + a²).
pub(super) fn wave_term(x: f64, a: f64) -> WithDerivative<Complex64> {
    let safe_x = x.max(MIN_X_OVER_A * a).max(MIN_X);
    let decay = (-a).exp();
    // L = −π·e^(−a)·Y₀(X) − I, where I is the local integral.
    let local = local_integral(safe_x, a);
    let value = Complex64::new(-PI * decay * libm::y0(safe_x) - local.value, PI * decay * libm::j0(safe_x));
    let slope = Complex64::new(PI * decay * libm::y1(safe_x) - local.x_derivative, -PI * decay * libm::j1(safe_x));
    // The term is even in X, so a parabola carries it from the safe distance in to the true one.
    WithDerivative {
        value: value - slope * (safe_x * safe_x - x * x) / (2.0 * safe_x),
        x_derivative: slope * x / safe_x,
    }
}

/// I = ∫ e^(t − a) / √(X² + t²) dt from −∞ to a, which is the part of the flow that does not radiate.
///
/// It is found by Simpson's rule after putting t = X·sinh u, which flattens the spike at t = 0.
fn local_integral(x: f64, a: f64) -> WithDerivative<f64> {
    let first_u = ((a - NEGLIGIBLE_EXPONENT) / x).asinh();
    let last_u = (a / x).asinh();
    let step = (last_u - first_u) / f64::from(SIMPSON_INTERVALS);
    let exp_step = step.exp();
    let mut exp_u = first_u.exp();
    let mut sum = 0.0;
    let mut derivative_sum = 0.0;
    for index in 0..=SIMPSON_INTERVALS {
        // Simpson's weights are 1, 4, 2, 4, …, 2, 4, 1.
        let weight = if index % SIMPSON_INTERVALS == 0 { 1.0 } else { f64::from(2 + 2 * (index % 2)) };
        let sinh = 0.5 * (exp_u - 1.0 / exp_u);
        let cosh = 0.5 * (exp_u + 1.0 / exp_u);
        let term = weight * (x * sinh - a).exp();
        sum += term;
        derivative_sum -= term / (x * cosh * cosh);
        exp_u *= exp_step;
    }
    WithDerivative { value: sum * step / 3.0, x_derivative: derivative_sum * step / 3.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Integrates e^(−ka)·f(k) / (k − 1) by the midpoint rule. Points that are paired about the pole at k = 1 cancel
    /// it.
    fn principal_value(a: f64, f: impl Fn(f64) -> f64) -> f64 {
        const STEP: f64 = 5e-4;
        let wavenumbers = (0..400_000).map(|index| (f64::from(index) + 0.5) * STEP);
        wavenumbers.map(|k| (-k * a).exp() * f(k) / (k - 1.0) * STEP).sum()
    }

    #[test]
    fn the_wave_term_is_its_principal_value_integral() {
        for (x, a) in [(0.0, 0.5), (0.06, 0.5), (0.3, 0.1), (1.0, 1.0), (7.0, 0.4), (0.5, 3.0)] {
            let term = wave_term(x, a);
            let value = principal_value(a, |k| libm::j0(k * x));
            let x_derivative = principal_value(a, |k| -k * libm::j1(k * x));
            assert!((term.value.re - value).abs() < 2e-3, "L({x}, {a})");
            assert!((term.x_derivative.re - x_derivative).abs() < 1e-2, "L′({x}, {a})");
        }
    }

    #[test]
    fn a_triangle_s_integrals_are_the_sums_over_its_pieces() {
        let corners = [DVec3::ZERO, DVec3::X * 2.0, DVec3::new(0.5, 1.0, 0.3)];
        let point = DVec3::new(0.7, 0.2, 0.6);
        let area = area_vector(corners);
        let grid = (0..1000).flat_map(|i| (0..1000 - i).map(move |j| (f64::from(i) + 0.33, f64::from(j) + 0.33)));
        let rays: Vec<DVec3> = grid.map(|(i, j)| point - (corners[1] * i + corners[2] * j) / 1000.0).collect();
        let count = rays.len() as f64;
        let potential = rays.iter().map(|ray| area.length() / ray.length()).sum::<f64>() / count;
        let solid_angle = rays.iter().map(|&ray| area.dot(ray) / ray.length().powi(3)).sum::<f64>() / count;

        let exact = rankine_integrals(corners, point);
        assert!((exact.potential / potential - 1.0).abs() < 3e-3);
        assert!((exact.solid_angle / solid_angle - 1.0).abs() < 3e-3);
    }
}

//! Wave resistance, sinkage and trim by Michell's thin-ship theory (1898), tabulated against the Froude number.
//!
//! The hull is a sheet of sources on its centreplane, whose strength is how fast its breadth b grows toward the stern.
//! With k₀ = g/U², the waves that leave at each angle have wavenumber k = k₀·cosh²t, of which α = k₀·cosh t is along
//! the hull. Their amplitude is
//!
//! S = ∬ −∂b/∂x·exp(k·y − i·α·x) dx dy
//!
//! and the resistance is (ρ·U²/π)·∫ α²·|S|² dt. The same pressure gives a vertical force and a moment, in which one S
//! is replaced by the like transform of the hull's upward-facing area. Those two also have a part that makes no waves,
//! which is a principal-value integral over every α and k (Yeung 1972).
//!
//! The theory is linear, and overstates the waves of a hull that is not thin. Two limits are therefore put on it: waves
//! that are short beside the beam fade out, and the resistance levels off where its waves would break.

use std::f64::consts::PI;
use std::ops::{Add, Mul};

use num_complex::Complex64;

use super::offsets::{Offsets, STATIONS, WATERLINES};

const FROUDE_STEP: f64 = 0.025;
/// The table ends at a Froude number of 1.6, past which the waves hardly change.
const FROUDE_STEPS: usize = 64;
/// The number of wavenumbers along the hull at which the sources are transformed, and their step in radians over the
/// hull's length. The last is about half the most that the stations resolve.
const WAVENUMBERS: usize = 128;
const PHASE_STEP_RAD: f64 = 0.6;
/// The number of steps in t, and the last t. Waves beyond it leave at over 87° to the track.
const ANGLES: usize = 72;
const MAX_T: f64 = 3.8;
/// The local flow is smooth, so it takes only one in this many of the wavenumbers and of the angles.
const LOCAL_STRIDE: usize = 3;
/// Waves keep half their energy when the beam times their wavenumber is this. It is a tuned value.
const THIN_LIMIT: f64 = 2.6;
/// The local flow is felt this fraction of the beam away from the centreplane. It is a tuned value.
const SIDE_OVER_BEAM: f64 = 0.1;

/// What a hull's own waves do to it at one speed.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::hull) struct WaveLoad {
    /// The resistance, over the hull's weight.
    pub resistance: f64,
    /// The upward force, over the hull's weight.
    pub lift: f64,
    /// The bow-up moment about the centre of mass, over the hull's weight.
    pub moment_m: f64,
}

impl Add for WaveLoad {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            resistance: self.resistance + other.resistance,
            lift: self.lift + other.lift,
            moment_m: self.moment_m + other.moment_m,
        }
    }
}

impl Mul<f64> for WaveLoad {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { resistance: self.resistance * factor, lift: self.lift * factor, moment_m: self.moment_m * factor }
    }
}

/// A hull's [`WaveLoad`] at every speed.
pub(in crate::hull) struct WaveMaking {
    table: [WaveLoad; FROUDE_STEPS + 1],
}

impl WaveMaking {
    pub(super) fn new(offsets: &Offsets, volume_m3: f64) -> Self {
        let sheet = SourceSheet::new(offsets);
        let local_flow = sheet.local_flow();
        let load_at = |step: usize| {
            if step == 0 {
                return WaveLoad::default();
            }
            let k0_rad_m = (offsets.length_m() * (step as f64 * FROUDE_STEP).powi(2)).recip();
            let linear = sheet.wave_part(k0_rad_m) + local_part(&local_flow, k0_rad_m);
            // The integrals are over ρ·U², and the weight is ρ·g·volume.
            limited(linear * (k0_rad_m * volume_m3).recip())
        };
        Self { table: std::array::from_fn(load_at) }
    }

    pub fn at(&self, froude: f64) -> WaveLoad {
        let position = (froude / FROUDE_STEP).min(FROUDE_STEPS as f64);
        let index = (position as usize).min(FROUDE_STEPS - 1);
        let fraction = position - index as f64;
        self.table[index] * (1.0 - fraction) + self.table[index + 1] * fraction
    }
}

/// Scales a load down as it nears the most that breaking waves can carry away. The stubbiest hulls that have been
/// towed lose about a seventh of their weight to waves.
fn limited(load: WaveLoad) -> WaveLoad {
    const MAX_RESISTANCE: f64 = 0.14;
    const MAX_LIFT: f64 = 0.35;
    load * (1.0 + (load.resistance / MAX_RESISTANCE).powi(2) + (load.lift / MAX_LIFT).powi(2)).sqrt().recip()
}

/// One layer's sources and areas, or those of all the layers, transformed along the hull.
#[derive(Clone, Copy, Default)]
struct Transform {
    /// The source strength −∂b/∂x, which is also the area that faces ahead.
    source: Complex64,
    /// The area that faces down, ∂b/∂y.
    lift: Complex64,
    /// The moment of both areas about the centre of mass.
    moment: Complex64,
}

impl Transform {
    fn plus(self, other: Self, weight: f64) -> Self {
        Self {
            source: self.source + other.source * weight,
            lift: self.lift + other.lift * weight,
            moment: self.moment + other.moment * weight,
        }
    }
}

/// The flow that makes no waves, at one wavenumber and angle. It does not depend on the speed.
struct LocalTerm {
    alpha_rad_m: f64,
    cosh_t: f64,
    /// The load of the sources on the hull, as it would be with no surface.
    direct: WaveLoad,
    /// The load of their image in the surface.
    image: WaveLoad,
}

struct SourceSheet<'a> {
    offsets: &'a Offsets,
    alpha_step_rad_m: f64,
    /// Indexed by the wavenumber along the hull, and then by the layer.
    transforms: Vec<[Transform; WATERLINES]>,
    /// The beam of one hull.
    beam_m: f64,
}

impl<'a> SourceSheet<'a> {
    fn new(offsets: &'a Offsets) -> Self {
        let alpha_step_rad_m = PHASE_STEP_RAD / offsets.length_m();
        let transform = |index: usize| transform_layers(offsets, index as f64 * alpha_step_rad_m);
        let transforms = (0..=WAVENUMBERS).map(transform).collect();
        Self { offsets, alpha_step_rad_m, transforms, beam_m: offsets.beam_m() / offsets.hull_count }
    }

    /// Sums the layers, each weighted by the mean of exp(k·y) over it.
    fn sum_over_depth(&self, layers: &[Transform; WATERLINES], k_rad_m: f64) -> Transform {
        let Offsets { keel_y_m, layer_m, .. } = *self.offsets;
        let decay = (-k_rad_m * layer_m).exp();
        let top_y_m = keel_y_m + WATERLINES as f64 * layer_m;
        let mut weight = (k_rad_m * top_y_m).exp() * (1.0 - decay) / (k_rad_m * layer_m);
        let mut sum = Transform::default();
        for &layer in layers.iter().rev() {
            sum = sum.plus(layer, weight);
            weight *= decay;
        }
        sum
    }

    /// Returns the fraction of their linear energy that waves of this wavenumber along the hull really have.
    fn thinness(&self, alpha_rad_m: f64) -> f64 {
        (1.0 + (alpha_rad_m * self.beam_m / THIN_LIMIT).powi(4)).recip()
    }

    /// Returns the load of the waves that are left behind, over ρ·U².
    fn wave_part(&self, k0_rad_m: f64) -> WaveLoad {
        let t_step = MAX_T / ANGLES as f64;
        let mut sum = WaveLoad::default();
        for angle in 0..ANGLES {
            let t = (angle as f64 + 0.5) * t_step;
            let alpha_rad_m = k0_rad_m * t.cosh();
            let position = alpha_rad_m / self.alpha_step_rad_m;
            let (index, fraction) = (position as usize, position.fract());
            let Some([below, above]) = self.transforms.get(index..).and_then(<[_]>::first_chunk) else { break };
            let [below, above] = [below, above].map(|layers| self.sum_over_depth(layers, alpha_rad_m * t.cosh()));
            let Transform { source, lift, moment } =
                Transform::default().plus(below, 1.0 - fraction).plus(above, fraction);

            // The waves of a catamaran's two hulls interfere.
            let interference = (alpha_rad_m * t.sinh() * self.offsets.hull_offset_m).cos().powi(2);
            let on = |area: Complex64| (area.conj() * source).re;
            let load = WaveLoad { resistance: on(source), lift: on(lift), moment_m: on(moment) };
            sum = sum + load * (alpha_rad_m.powi(2) * interference * self.thinness(alpha_rad_m));
        }
        sum * (t_step / PI)
    }

    fn local_flow(&self) -> Vec<LocalTerm> {
        let t_step = MAX_T / (ANGLES / LOCAL_STRIDE) as f64;
        let mut terms = Vec::new();
        for (index, layers) in self.transforms.iter().enumerate().skip(1).step_by(LOCAL_STRIDE) {
            let alpha_rad_m = index as f64 * self.alpha_step_rad_m;
            for angle in 0..ANGLES / LOCAL_STRIDE {
                let cosh_t = ((angle as f64 + 0.5) * t_step).cosh();
                let k_rad_m = alpha_rad_m * cosh_t;
                // The pressure acts on the hull's sides, which are some way from the sources.
                let spread = (-SIDE_OVER_BEAM * k_rad_m * self.beam_m).exp() / self.offsets.hull_count;
                let weight =
                    spread * alpha_rad_m * LOCAL_STRIDE as f64 * self.alpha_step_rad_m * t_step / (2.0 * PI * PI);
                let image = self.sum_over_depth(layers, k_rad_m);
                let direct = direct_load(layers, (-k_rad_m * self.offsets.layer_m).exp());
                let image = local_load(image, image.source);
                terms.push(LocalTerm { alpha_rad_m, cosh_t, direct: direct * weight, image: image * weight });
            }
        }
        terms
    }
}

/// Returns the load of each layer's sources on every layer, when their effect falls by `decay` from one to the next.
fn direct_load(layers: &[Transform; WATERLINES], decay: f64) -> WaveLoad {
    let decays: [f64; WATERLINES] = std::array::from_fn(|gap| decay.powi(gap as i32));
    let mut sum = WaveLoad::default();
    for (index, &layer) in layers.iter().enumerate() {
        let sources = layers.iter().enumerate().map(|(other, layer)| layer.source * decays[index.abs_diff(other)]);
        sum = sum + local_load(layer, sources.sum());
    }
    sum
}

/// The local flow is a quarter of a wave out of phase with its sources, and so makes no resistance.
fn local_load(areas: Transform, source: Complex64) -> WaveLoad {
    WaveLoad { resistance: 0.0, lift: (areas.lift.conj() * source).im, moment_m: (areas.moment.conj() * source).im }
}

/// Returns the load of the flow that makes no waves, over ρ·U².
fn local_part(terms: &[LocalTerm], k0_rad_m: f64) -> WaveLoad {
    /// The pole is rounded off over this fraction of its wavenumber, which gives its principal value.
    const POLE_WIDTH: f64 = 0.12;
    terms.iter().fold(WaveLoad::default(), |sum, term| {
        // The surface reflects as a wall does at low speed, and with the opposite sign at high speed.
        let detuning = 1.0 - term.alpha_rad_m / (k0_rad_m * term.cosh_t);
        let reflection = 2.0 * detuning / (detuning * detuning + POLE_WIDTH * POLE_WIDTH) - 1.0;
        sum + term.direct + term.image * reflection
    })
}

/// Takes each layer's Fourier transform along the hull, with the breadth linear between stations.
fn transform_layers(offsets: &Offsets, alpha_rad_m: f64) -> [Transform; WATERLINES] {
    let Offsets { breadths_m, stern_x_m, station_spacing_m, keel_y_m, layer_m, centre_y_m, .. } = offsets;
    let half_phase_rad = 0.5 * alpha_rad_m * station_spacing_m;
    let sinc = if half_phase_rad > 0.0 { half_phase_rad.sin() / half_phase_rad } else { 1.0 };
    let mut layers = [Transform::default(); WATERLINES];
    for station in 0..STATIONS - 1 {
        let x_m = stern_x_m + (station as f64 + 0.5) * station_spacing_m;
        // Phases are from the middle of the hull, where they change slowest with the wavenumber.
        let phase = Complex64::from_polar(sinc, -alpha_rad_m * (x_m - stern_x_m - 0.5 * offsets.length_m()));
        let (aft_m, fore_m) = (&breadths_m[station], &breadths_m[station + 1]);
        let mut breadth_below_m = 0.0;
        for (index, layer) in layers.iter_mut().enumerate() {
            let breadth_m = aft_m[index].midpoint(fore_m[index]);
            let facing_ahead_m2 = (aft_m[index] - fore_m[index]) * layer_m;
            let facing_down_m2 = (breadth_m - breadth_below_m) * station_spacing_m;
            let above_centre_m = keel_y_m + (index as f64 + 0.5) * layer_m - centre_y_m;
            layer.source += phase * facing_ahead_m2;
            layer.lift += phase * facing_down_m2;
            layer.moment += phase * (x_m * facing_down_m2 + above_centre_m * facing_ahead_m2);
            breadth_below_m = breadth_m;
        }
    }
    layers
}

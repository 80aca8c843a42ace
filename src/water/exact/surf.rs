//! The surf layer in `f64`, with one train at a time, and with derivatives by central differences.

use std::f64::consts::TAU;

use arrayvec::ArrayVec;
use glam::{DVec2, FloatExt};
use num_complex::Complex64;

use crate::sea::{BREAKER_INDEX, MAX_HARMONIC, MAX_MIXED_BAKES, Sea, Shore, SurfCell, SurfPart, TRAINS, swash};
use crate::water::ray::{Ray, SurfaceBounds};
use crate::water::surf::motion::{LocalSurf, SurfMotion};

/// The step of the central differences, in metres and in seconds.
const STEP: f64 = 1e-4;
const TINY_M: f64 = 1e-9;

/// The surf layer at one time.
#[derive(Clone, Debug)]
pub(super) struct ExactSurfLayer {
    parts: ArrayVec<SurfPart, MAX_MIXED_BAKES>,
    time_s: f64,
    /// How far the still water is above its mean level.
    tide_m: f64,
    gravity_m_s2: f64,
    current_m_s: DVec2,
}

/// The surf at one position and time.
struct Probe {
    /// The analytic signal Z = Σ amplitude · e^(i·phase). Its real part is the linear waves' height, and its size is
    /// their envelope.
    signal_m: Complex64,
    orbital_m_s: DVec2,
    shore: Shore<f64>,
    mean_depth_m: f64,
    wave_m: f64,
    swash_m: f64,
}

impl ExactSurfLayer {
    pub fn new(sea: &Sea, time_s: f64) -> Self {
        let (weather, settings) = (&sea.weather, sea.settings());
        let level_m = weather.level.at(time_s).level_m;
        Self {
            parts: weather.nearshore(&weather.shares(time_s), level_m).surf_parts(time_s),
            time_s,
            tide_m: level_m - settings.level_m,
            gravity_m_s2: settings.gravity_m_s2,
            current_m_s: settings.current_m_s,
        }
    }

    pub fn add_bounds(&self, ray: &Ray, sum: &mut SurfaceBounds) {
        *sum += SurfaceBounds::of_surf(self.parts.iter(), ray);
    }

    /// Returns `None` where there is no surf.
    pub fn at(&self, position_m: DVec2) -> Option<SurfMotion> {
        let cells: Vec<(&SurfPart, SurfCell)> =
            self.parts.iter().filter_map(|part| Some((part, part.surf().cell_at(position_m)?))).collect();
        if cells.is_empty() {
            return None;
        }
        let here = self.probe(&cells, DVec2::ZERO, 0.0);
        let [along_x, along_z, in_time] = [(DVec2::X, 0.0), (DVec2::Y, 0.0), (DVec2::ZERO, 1.0)]
            .map(|(direction, delay)| [STEP, -STEP].map(|step| self.probe(&cells, direction * step, delay * step)));
        let rate = |[ahead, behind]: &[Probe; 2], of: fn(&Probe) -> f64| (of(ahead) - of(behind)) / (2.0 * STEP);
        let gradient = |of: fn(&Probe) -> f64| DVec2::new(rate(&along_x, of), rate(&along_z, of));
        let height_m = |probe: &Probe| probe.wave_m + probe.swash_m;
        let local = LocalSurf {
            height_m: height_m(&here),
            height_gradient: gradient(height_m),
            rise_m_s: rate(&in_time, height_m),
            swash_m: here.swash_m,
            swash_rise_m_s: rate(&in_time, |probe| probe.swash_m),
            run_up_m: here.shore.setup_m + here.shore.infragravity_m,
            bed_gradient: gradient(|probe| probe.shore.bed_m),
            mean_depth_m: here.mean_depth_m,
            wavenumber_rad_m: here.shore.wavenumber_rad_m,
            unbroken_amplitude_m: here.shore.gain * here.signal_m.norm(),
            heading: here.signal_m.re * gradient(|probe| probe.signal_m.im)
                - here.signal_m.im * gradient(|probe| probe.signal_m.re),
            orbital_m_s: here.orbital_m_s,
        };
        Some(local.motion(self.gravity_m_s2, self.current_m_s))
    }

    fn probe(&self, cells: &[(&SurfPart, SurfCell)], offset_m: DVec2, delay_s: f64) -> Probe {
        let (mut signal_m, mut orbital_m_s) = (Complex64::ZERO, DVec2::ZERO);
        for (part, cell) in cells {
            let surf = part.surf();
            for train in 0..TRAINS {
                let phase_rad = |offset_m: DVec2| TAU * phase_turns(cell, train, offset_m);
                let elapsed_turns =
                    (surf.frequencies_hz[train] * self.time_s).fract() + surf.frequencies_hz[train] * delay_s;
                let units = interpolate(cell, offset_m, |corner| f64::from(cell.corners[corner].trains[train] as u16));
                let amplitude_m = units * f64::from(cell.map.amplitude_unit_m * part.weights[train]);
                let wave_m = Complex64::from_polar(amplitude_m, phase_rad(offset_m) - TAU * elapsed_turns);
                signal_m += wave_m;

                // Within a cell the phase is linear along each axis, so any step gives its gradient.
                let wavevector_rad_m =
                    DVec2::from(DVec2::AXES.map(|axis| phase_rad(offset_m + axis) - phase_rad(offset_m)));
                orbital_m_s += wavevector_rad_m * wave_m.re * self.gravity_m_s2 / (TAU * surf.intrinsic_hz[train]);
            }
        }

        let shore = mixed_shore(cells, offset_m);
        let still_depth_m = self.tide_m - shore.bed_m;
        let swash_share = swash_share(still_depth_m, &shore);
        let mean_depth_m = (still_depth_m + swash_share * shore.setup_m).max(0.0);
        // A wave that is too high for the depth has broken, and goes on as a bore of the greatest height.
        let max_amplitude_m = 0.5 * f64::from(BREAKER_INDEX) * mean_depth_m;
        let scale = shore.gain.min(max_amplitude_m / signal_m.norm().max(TINY_M));
        Probe {
            signal_m,
            orbital_m_s: scale * orbital_m_s,
            mean_depth_m,
            wave_m: skewed_height_m(scale * signal_m, &shore),
            swash_m: swash_share * swash_m(signal_m, &shore),
            shore,
        }
    }
}

/// Y / (1 − w) is the series Y·(1 + w + w² + …), whose harmonics peak the crests and steepen their fronts. It is the wave
/// form of Abreu, Silva, Sancho and Temperville (2010). The last factor keeps the wave's energy as it was.
fn skewed_height_m(wave_m: Complex64, shore: &Shore<f64>) -> f64 {
    let wanted = Complex64::new(shore.skewness, shore.asymmetry) * wave_m / shore.deviation_m.max(TINY_M);
    let harmonic = wanted * (f64::from(MAX_HARMONIC) / wanted.norm()).min(1.0);
    (wave_m / (1.0 - harmonic)).re * (1.0 - harmonic.norm_sqr()).sqrt()
}

/// The level at the shoreline: the set-up, the swash of each wave, and the slow swash of each group of waves.
fn swash_m(signal_m: Complex64, shore: &Shore<f64>) -> f64 {
    let signal = signal_m / shore.deviation_m.max(TINY_M);
    let group = (signal.norm() - f64::from(swash::ENVELOPE_MEAN)) / f64::from(swash::ENVELOPE_DEVIATION);
    let incident_m = f64::from(swash::INCIDENT_OVER_SETUP) * shore.setup_m;
    // A significant height is four standard deviations.
    shore.setup_m + f64::from(swash::SHARE) * (incident_m * signal.re + shore.infragravity_m * group) / 4.0
}

fn swash_share(depth_m: f64, shore: &Shore<f64>) -> f64 {
    let deepest_m = f64::from(swash::DEPTH_PER_SETUP) * shore.setup_m
        + f64::from(swash::DEPTH_PER_INFRAGRAVITY) * shore.infragravity_m;
    1.0 - depth_m.smoothstep(0.0, deepest_m + 1e-6)
}

/// The bakes' variances and run-ups add by their shares. What shapes their waves counts as much as those waves do.
fn mixed_shore(cells: &[(&SurfPart, SurfCell)], offset_m: DVec2) -> Shore<f64> {
    let shore_in = |cell: &SurfCell| {
        let field = |index: usize| interpolate(cell, offset_m, |corner| cell.corners[corner].shore[index].into());
        Shore::from(std::array::from_fn(field))
    };
    let shores: Vec<(f64, Shore<f64>)> = cells.iter().map(|(part, cell)| (part.share, shore_in(cell))).collect();
    let by_share = |of: &dyn Fn(&Shore<f64>) -> f64| shores.iter().map(|(share, shore)| share * of(shore)).sum::<f64>();
    let variance_m2 = |shore: &Shore<f64>| shore.deviation_m.powi(2) + 1e-12;
    let by_energy =
        |of: fn(&Shore<f64>) -> f64| by_share(&|shore| variance_m2(shore) * of(shore)) / by_share(&variance_m2);
    Shore {
        bed_m: by_energy(|shore| shore.bed_m),
        deviation_m: by_share(&variance_m2).sqrt(),
        gain: by_energy(|shore| shore.gain),
        skewness: by_energy(|shore| shore.skewness),
        asymmetry: by_energy(|shore| shore.asymmetry),
        wavenumber_rad_m: by_energy(|shore| shore.wavenumber_rad_m),
        setup_m: by_share(&|shore| shore.setup_m),
        infragravity_m: by_share(&|shore| shore.infragravity_m),
    }
}

/// A train's phase at time zero. The stored phases wrap, so each corner is taken by its difference from the first.
fn phase_turns(cell: &SurfCell, train: usize, offset_m: DVec2) -> f64 {
    let stored = cell.corners.map(|node| (node.trains[train] >> 16) as i16);
    let difference = interpolate(cell, offset_m, |corner| stored[corner].wrapping_sub(stored[0]).into());
    (f64::from(stored[0]) + difference) * f64::from(cell.map.phase_unit_turns)
}

/// Bilinear interpolation, at a world offset from the cell's position.
fn interpolate(cell: &SurfCell, offset_m: DVec2, value_at: impl Fn(usize) -> f64) -> f64 {
    let DVec2 { x: east, y: south } = cell.fraction - offset_m.perp() / cell.map.chart.cell_m();
    value_at(0).lerp(value_at(1), east).lerp(value_at(2).lerp(value_at(3), east), south)
}

//! A small panel-method solve for the water that a hull carries along, the waves that it makes, and its natural
//! periods.

mod green;
mod panels;

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DMat3, DVec3};
use nalgebra::{DMatrix, Matrix3, Matrix6};
use num_complex::Complex64;

use panels::Panels;

use super::HullSettings;
use crate::NaturalPeriods;
use crate::hull::{Afloat, Share};

const HEAVE: usize = 1;
const ROLL: usize = 3;
const PITCH: usize = 5;
/// Surge, sway and yaw, which nothing restores.
const FREE: [usize; 3] = [0, 2, 4];

/// The water is solved for at frequencies (rad/s) that are whole powers of this, which the three motions share.
const RUNG_RATIO: f64 = 1.15;

struct Solver<'a> {
    afloat: &'a Afloat,
    settings: &'a HullSettings,
    panels: Panels,
    /// By the bits of the wavenumber.
    solved: HashMap<u64, Option<DMatrix<Complex64>>>,
}

pub(super) fn solve(afloat: &Afloat, settings: &HullSettings) -> (NaturalPeriods, Vec<Share>) {
    let mut solver = Solver { afloat, settings, panels: Panels::of(afloat), solved: HashMap::new() };
    let (upright, weight_n_m3) = (&afloat.upright, settings.density_kg_m3 * settings.gravity_m_s2);
    let periods = NaturalPeriods {
        heave_s: solver.period_s(HEAVE, weight_n_m3 * upright.waterplane_area_m2),
        pitch_s: solver.period_s(PITCH, weight_n_m3 * upright.volume_m3 * upright.gm_longitudinal_m),
        roll_s: solver.period_s(ROLL, weight_n_m3 * upright.volume_m3 * upright.gm_transverse_m),
    };
    let mut shares = solver.shares(periods);
    if afloat.shape.is_symmetric_about_its_origin() {
        // The surface cuts a panel and its image into different triangles, so their solutions differ a little.
        for [starboard, port] in shares.as_chunks_mut().0 {
            *starboard = mean(*starboard, mirror_image(*port));
            *port = mirror_image(*starboard);
        }
    }
    (periods, shares)
}

/// The share of the panel across the mirror plane, whose sway, roll and yaw are the other way.
fn mirror_image(share: Share) -> Share {
    let mirror = |[surge, heave, sway, roll, yaw, pitch]: [f32; 6]| [surge, heave, -sway, -roll, -yaw, pitch];
    Share { added_m: mirror(share.added_m), damping_m_s: mirror(share.damping_m_s), ..share }
}

fn mean(a: Share, b: Share) -> Share {
    Share {
        added_m: std::array::from_fn(|motion| a.added_m[motion].midpoint(b.added_m[motion])),
        damping_m_s: std::array::from_fn(|motion| a.damping_m_s[motion].midpoint(b.damping_m_s[motion])),
        thickness_m: a.thickness_m.midpoint(b.thickness_m),
    }
}

impl Solver<'_> {
    fn potentials(&mut self, rung: i32) -> Option<DMatrix<Complex64>> {
        // Waves under four panels long cannot be resolved, and by then the added mass has nearly stopped changing.
        let shortest_k = TAU / (4.0 * (2.0 * self.afloat.upright.wetted_area_m2 / self.panels.len() as f64).sqrt());
        let k = (RUNG_RATIO.powi(2 * rung) / self.settings.gravity_m_s2).min(shortest_k);
        self.solved.entry(k.to_bits()).or_insert_with(|| self.panels.potentials(k)).clone()
    }

    fn period_s(&mut self, motion: usize, stiffness: f64) -> Option<f64> {
        let (mass, turn) = (self.afloat.mass, self.afloat.upright.world_from_hull());
        let mut rigid = Matrix6::identity() * mass.mass_kg;
        let inertia_kg_m2 = turn * mass.inertia_kg_m2 * turn.transpose();
        rigid.fixed_view_mut::<3, 3>(3, 3).copy_from(&Matrix3::from_column_slice(&inertia_kg_m2.to_cols_array()));
        let dry_rad_s = Some(stiffness / rigid[(motion, motion)]).filter(|&it| it > 0.0)?.sqrt();
        let inertia_at = |rung| {
            let potentials = self.potentials(rung)?;
            free_inertia(rigid + self.panels.added_volume(&potentials) * self.settings.density_kg_m3, motion)
        };
        lowest_resonance_rad_s(stiffness, dry_rad_s, inertia_at).map(|omega| TAU / omega)
    }

    /// Each motion's shares are taken at the frequency where they matter: heave's for heave, pitch's for pitch and
    /// surge, and roll's for roll, sway and yaw. The real part of a potential is added mass, and the rest is damping.
    fn shares(&mut self, periods: NaturalPeriods) -> Vec<Share> {
        let (shape, gravity_m_s2) = (&self.afloat.shape, self.settings.gravity_m_s2);
        let [least_m, greatest_m] = shape.bounds_m(DMat3::IDENTITY);
        let size_m = greatest_m - least_m;
        let heave = periods.heave_s.map_or((gravity_m_s2 / size_m.y).sqrt(), |period_s| TAU / period_s);
        let (pitch, roll) = (periods.pitch_s.map_or(heave, |it| TAU / it), periods.roll_rad_s(gravity_m_s2, size_m.z));

        let mut pushes = vec![[[0.0; 6]; 2]; shape.triangles.len()];
        for (motion, omega) in [pitch, heave, roll, roll, roll, pitch].into_iter().enumerate() {
            let place = omega.log(RUNG_RATIO);
            for (rung, weight) in
                [(place.floor(), 1.0 - place.rem_euclid(1.0)), (place.floor() + 1.0, place.rem_euclid(1.0))]
            {
                let potentials = self.potentials(rung as i32);
                let means = potentials.map(|it| self.panels.by_triangle(&it, motion, pushes.len())).unwrap_or_default();
                for ([added, damping], potential) in pushes.iter_mut().zip(means) {
                    added[motion] -= weight * potential.re;
                    damping[motion] -= weight * potential.im * omega;
                }
            }
        }

        let hull_from_world = self.afloat.upright.world_from_hull().transpose();
        let in_hull = |push: [f64; 6]| {
            let [force, torque] =
                [&push[..3], &push[3..]].map(|it| (hull_from_world * DVec3::from_slice(it)).as_vec3());
            [force.x, force.y, force.z, torque.x, torque.y, torque.z]
        };
        let share = |([added, damping], thickness_m): ([[f64; 6]; 2], f64)| Share {
            added_m: in_hull(added),
            damping_m_s: in_hull(damping),
            thickness_m: thickness_m as f32,
        };
        pushes.into_iter().zip(panels::sunk_thicknesses_m(shape)).map(share).collect()
    }
}

/// The lowest ω at which ω²·inertia(ω) = stiffness. It is climbed up to, since between a catamaran's hulls the added
/// mass swings too wildly to iterate on.
fn lowest_resonance_rad_s(
    stiffness: f64,
    dry_rad_s: f64,
    mut inertia_at: impl FnMut(i32) -> Option<f64>,
) -> Option<f64> {
    const MOST_RUNGS: usize = 80;
    let mut excess = |rung: i32| Some(RUNG_RATIO.powi(rung) * (inertia_at(rung)?.max(0.0) / stiffness).sqrt() - 1.0);
    let mut rung = (0.65 * dry_rad_s).log(RUNG_RATIO).floor() as i32;
    for _ in 0..MOST_RUNGS {
        let below = excess(rung)?;
        if below > 0.0 {
            rung -= 1;
            continue;
        }
        let above = excess(rung + 1)?;
        if above > 0.0 {
            return Some(RUNG_RATIO.powi(rung) * (1.0 + (RUNG_RATIO - 1.0) * below / (below - above)));
        }
        rung += 1;
    }
    None
}

/// The inertia of one motion when the hull is free to surge, sway and yaw with it: a Schur complement.
fn free_inertia(inertia: Matrix6<f64>, motion: usize) -> Option<f64> {
    let coupling = inertia.select_rows(&FREE).column(motion).into_owned();
    let recoil = inertia.select_rows(&FREE).select_columns(&FREE).lu().solve(&coupling)?;
    Some(inertia[(motion, motion)] - coupling.dot(&recoil))
}

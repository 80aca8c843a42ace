//! A small panel-method solve for the water that a hull carries along, and the natural periods that follow.

mod green;
mod panels;

use std::collections::HashMap;
use std::f64::consts::TAU;

use nalgebra::{Matrix3, Matrix6};

use panels::Panels;

use super::HullSettings;
use crate::{Hull, NaturalPeriods};

const HEAVE: usize = 1;
const ROLL: usize = 3;
const PITCH: usize = 5;
/// Surge, sway and yaw, which nothing restores.
const FREE: [usize; 3] = [0, 2, 4];

/// The water is solved for at frequencies (rad/s) that are whole powers of this, which the three motions share.
const RUNG_RATIO: f64 = 1.15;

pub(super) fn natural_periods(hull: &Hull, settings: &HullSettings) -> NaturalPeriods {
    let (upright, panels) = (&hull.upright, Panels::of(hull));
    let turn = upright.world_from_hull();
    let mut rigid = Matrix6::identity() * hull.mass.mass_kg;
    let inertia_kg_m2 = turn * hull.mass.inertia_kg_m2 * turn.transpose();
    rigid.fixed_view_mut::<3, 3>(3, 3).copy_from(&Matrix3::from_column_slice(&inertia_kg_m2.to_cols_array()));

    // Waves under four panels long cannot be resolved, and by then the added mass has nearly stopped changing.
    let shortest_k = TAU / (4.0 * (2.0 * upright.wetted_area_m2 / panels.len() as f64).sqrt());
    let mut solved = HashMap::new();
    let mut inertia_at = |rung: i32| {
        let k = (RUNG_RATIO.powi(2 * rung) / settings.gravity_m_s2).min(shortest_k);
        *solved.entry(k.to_bits()).or_insert_with(|| Some(rigid + panels.added_volume(k)? * settings.density_kg_m3))
    };
    let weight_n_m3 = settings.density_kg_m3 * settings.gravity_m_s2;
    let mut period_s = |motion: usize, stiffness: f64| {
        let dry_rad_s = Some(stiffness / rigid[(motion, motion)]).filter(|&it| it > 0.0)?.sqrt();
        lowest_resonance_rad_s(stiffness, dry_rad_s, |rung| free_inertia(inertia_at(rung)?, motion))
            .map(|omega| TAU / omega)
    };
    NaturalPeriods {
        heave_s: period_s(HEAVE, weight_n_m3 * upright.waterplane_area_m2),
        pitch_s: period_s(PITCH, weight_n_m3 * upright.volume_m3 * upright.gm_longitudinal_m),
        roll_s: period_s(ROLL, weight_n_m3 * upright.volume_m3 * upright.gm_transverse_m),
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

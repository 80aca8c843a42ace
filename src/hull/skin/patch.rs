//! A few neighbouring panels, and the sums over them that never change.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::clip::Pack;
use super::pressure::linear_pressure;
use crate::hull::Wrench;
use crate::hull::prepared::Share;
use crate::hull::shape::{area_vector, wet_part};
use crate::hull::solve::Inertia;

/// Sliding along a plate meets about this share of the drag of pushing it.
const SLIDING: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct Panel {
    pub corners_m: [DVec3; 3],
    pub area_vector_m2: DVec3,
    pub area_m2: f64,
    share: Share,
}

impl Panel {
    pub fn new(corners_m: [DVec3; 3], share: Share) -> Self {
        let area_vector_m2 = area_vector(corners_m);
        Self { corners_m, area_vector_m2, area_m2: area_vector_m2.length(), share }
    }

    pub fn centre_m(&self) -> DVec3 {
        self.corners_m.iter().sum::<DVec3>() / 3.0
    }

    /// The same panel, with its corners in the order that its mirror image's would have. Sums over the two then round
    /// alike. Only the area vector still says which way it faces.
    fn with_sorted_corners(mut self) -> Self {
        self.corners_m
            .sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.abs().total_cmp(&b.z.abs())));
        self
    }

    pub fn normal(&self) -> DVec3 {
        self.area_vector_m2 / self.area_m2
    }
}

/// A wrench that is linear in a vector.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gain {
    force: DMat3,
    torque: DMat3,
}

impl Gain {
    fn new(wrench_for: impl Fn(DVec3) -> Wrench) -> Self {
        let [x, y, z] = DVec3::AXES.map(wrench_for);
        Self {
            force: DMat3::from_cols(x.force_n, y.force_n, z.force_n),
            torque: DMat3::from_cols(x.torque_n_m, y.torque_n_m, z.torque_n_m),
        }
    }

    #[inline]
    pub fn of(&self, vector: DVec3) -> Wrench {
        Wrench { force_n: self.force * vector, torque_n_m: self.torque * vector }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub panels: Range<usize>,
    pub packs: Vec<Pack>,
    /// Where it asks the water.
    pub centre_m: DVec3,
    /// How far its corners lie from there, along each axis.
    pub reach_m: DVec3,
    pub area_m2: f64,
    /// The share of its area that is under water at rest.
    pub resting_wetness: f64,
    /// What a unit of pressure does to all of it, and what a gradient about its centre does.
    pub even_pressure: Wrench,
    pub sloping_pressure: Gain,
    /// Its shares of added mass and of wave damping, as what the water's acceleration and velocity here do to the hull.
    pub added_m3: Gain,
    pub damping_m3_s: Gain,
    /// Its area, as a mass that resists only motion along its normals.
    pub plate_m2: Inertia,
    /// The depth of the water that it carries along when the hull is sunk.
    pub thickness_m: f64,
    /// The area that meets the flow along the hull too squarely for it to stay attached.
    pub bluff_m2: f64,
}

impl Patch {
    /// Also adds its shares to the whole hull's added mass and damping, by force and then by motion.
    pub fn new(
        panels: &[Panel],
        first: usize,
        resting_depth_m: impl Fn(DVec3) -> f64,
        totals: [&mut [[f64; 6]; 6]; 2],
    ) -> Self {
        let panels: &[Panel] = &panels.iter().map(|panel| panel.with_sorted_corners()).collect::<Vec<_>>();
        let sum = |of: &dyn Fn(&Panel) -> f64| panels.iter().map(|panel| of(panel) * panel.area_m2).sum::<f64>();
        let area_m2 = sum(&|_| 1.0);
        let centre_m = panels.iter().map(|panel| panel.centre_m() * panel.area_m2).sum::<DVec3>() / area_m2;
        let corners_m = panels.iter().flat_map(|panel| panel.corners_m);
        let pressed = |pressure: &dyn Fn(DVec3) -> f64| {
            panels.iter().map(|it| linear_pressure(it.corners_m, it.area_vector_m2, it.corners_m.map(pressure))).sum()
        };

        let (mut plate_m2, mut wet_m2, mut shares) = (Inertia::ZERO, 0.0, [[[0.0; 6]; 6]; 2]);
        for panel in panels {
            let normal = panel.normal();
            plate_m2.add_point_along(panel.centre_m(), normal, panel.area_m2);
            plate_m2.add_point(panel.centre_m(), SLIDING * panel.area_m2);
            for part_m in wet_part(panel.corners_m, &resting_depth_m) {
                let (part_m2, lever_m) =
                    (area_vector(part_m).length(), part_m.iter().sum::<DVec3>().cross(normal) / 3.0);
                let motions = [normal, lever_m].map(|it| it.to_array());
                wet_m2 += part_m2;
                for (share, pushes) in shares.iter_mut().zip([panel.share.added_m, panel.share.damping_m_s]) {
                    for (row, push) in share.iter_mut().zip(pushes) {
                        let cells = row.iter_mut().zip(motions.as_flattened());
                        cells.for_each(|(cell, motion)| *cell += part_m2 * f64::from(push) * motion);
                    }
                }
            }
        }
        for (total, share) in totals.into_iter().zip(&shares) {
            total.as_flattened_mut().iter_mut().zip(share.as_flattened()).for_each(|(total, share)| *total += share);
        }
        let [added_m3, damping_m3_s] = shares
            .map(|share| Gain::new(|axis| Wrench::from_array(share.map(|row| DVec3::from_slice(&row).dot(axis)))));

        Self {
            panels: first..first + panels.len(),
            packs: Pack::all(panels, centre_m),
            reach_m: corners_m.fold(DVec3::ZERO, |reach_m, corner_m| reach_m.max((corner_m - centre_m).abs())),
            resting_wetness: wet_m2 / area_m2,
            even_pressure: pressed(&|_| 1.0),
            sloping_pressure: Gain::new(|axis| pressed(&|point_m| axis.dot(point_m - centre_m))),
            thickness_m: sum(&|panel| panel.share.thickness_m.into()) / area_m2,
            // The fifth power leaves a box its whole front and back, a sphere a third of them, and a fine bow nothing.
            bluff_m2: sum(&|panel| panel.normal().x.abs().powi(5)),
            centre_m,
            area_m2,
            added_m3,
            damping_m3_s,
            plate_m2,
        }
    }
}

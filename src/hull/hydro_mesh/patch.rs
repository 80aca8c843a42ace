//! A patch: a few neighbouring panels that share one sample of the water, and the sums over them that never change.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::panel::{Panel, PanelBatch};
use crate::hull::Wrench;
use crate::hull::geometry::{area_vector, submerged_part};
use crate::hull::spatial_algebra::{Rows, SpatialMatrix};

/// Sliding along a plate meets about this fraction of the drag of pushing it face on.
const TANGENTIAL_FRACTION: f64 = 0.01;
/// The power of a normal's forward component that says how bluff a panel is. The fifth leaves a box its whole front
/// and back, a sphere a third of them, and a fine bow nothing.
const BLUFFNESS_EXPONENT: i32 = 5;

#[derive(Clone, Debug)]
pub(in crate::hull) struct Patch {
    /// Its place in the mesh's list of panels.
    pub panels: Range<usize>,
    pub batches: Vec<PanelBatch>,
    /// Its centroid, where it samples the water.
    pub centre_m: DVec3,
    /// How far its corners lie from the centroid, along each axis.
    pub half_extent_m: DVec3,
    pub area_m2: f64,
    /// The fraction of its area that is under water at rest.
    pub resting_wetness: f64,
    /// The wrench of a uniform unit pressure over all of it.
    pub unit_pressure: Wrench,
    /// The wrench of a pressure that is zero at its centroid, as a function of the pressure's gradient.
    pub pressure_gradient: WrenchMatrix,
    /// Its part of the added mass, over the water's density: the wrench from the water's acceleration here.
    pub added_mass_m3: WrenchMatrix,
    /// Its part of the radiation damping, over the water's density: the wrench from the water's velocity here.
    pub radiation_damping_m3_s: WrenchMatrix,
    /// Its area as each motion sees it. This is the mass matrix of thin plates that resist motion along their normals.
    pub projected_area_m2: SpatialMatrix,
    /// The thickness of the layer of water that it carries along when the hull is deeply sunk.
    pub layer_thickness_m: f64,
    /// The areas that face squarely astern and squarely ahead.
    pub bluff_area_m2: [f64; 2],
}

impl Patch {
    /// Sums over the panels, and adds their part to the whole hull's matrices.
    pub(super) fn new(
        panels: &[Panel],
        first_panel: usize,
        resting_depth_m: impl Fn(DVec3) -> f64,
        hull_radiation: &mut RadiationMatrices,
    ) -> Self {
        let panels: Vec<Panel> = panels.iter().map(|panel| panel.with_sorted_corners()).collect();
        let integral =
            |value: &dyn Fn(&Panel) -> f64| panels.iter().map(|panel| value(panel) * panel.area_m2).sum::<f64>();
        let pressure_wrench = |pressure_at: &dyn Fn(DVec3) -> f64| -> Wrench {
            panels.iter().map(|panel| panel.pressure_wrench(pressure_at)).sum()
        };
        let area_m2 = integral(&|_| 1.0);
        let centre_m = panels.iter().map(|panel| panel.centre_m() * panel.area_m2).sum::<DVec3>() / area_m2;
        let offsets_m = panels.iter().flat_map(|panel| panel.corners_m).map(|corner_m| (corner_m - centre_m).abs());

        let mut projected_area_m2 = SpatialMatrix::ZERO;
        let mut wet_area_m2 = 0.0;
        let mut radiation = RadiationMatrices::default();
        for panel in &panels {
            projected_area_m2.add_point_along(panel.centre_m(), panel.normal(), panel.area_m2);
            projected_area_m2.add_point(panel.centre_m(), TANGENTIAL_FRACTION * panel.area_m2);
            for part_m in submerged_part(panel.corners_m, &resting_depth_m) {
                wet_area_m2 += area_vector(part_m).length();
                radiation.add_wet_part(panel, part_m);
            }
        }
        hull_radiation.add(&radiation);

        Self {
            panels: first_panel..first_panel + panels.len(),
            batches: PanelBatch::pack(&panels, centre_m),
            centre_m,
            half_extent_m: offsets_m.fold(DVec3::ZERO, DVec3::max),
            area_m2,
            resting_wetness: wet_area_m2 / area_m2,
            unit_pressure: pressure_wrench(&|_| 1.0),
            pressure_gradient: WrenchMatrix::new(|axis| pressure_wrench(&|point_m| axis.dot(point_m - centre_m))),
            added_mass_m3: WrenchMatrix::from_linear_columns(&radiation.added_mass_m3),
            radiation_damping_m3_s: WrenchMatrix::from_linear_columns(&radiation.damping_m3_s),
            projected_area_m2,
            layer_thickness_m: integral(&|panel| panel.coefficients.thickness_m.into()) / area_m2,
            bluff_area_m2: [-1.0, 1.0]
                .map(|ahead| integral(&|panel| (ahead * panel.normal().x).max(0.0).powi(BLUFFNESS_EXPONENT))),
        }
    }
}

/// Added mass and radiation damping, over the water's density. A row is a force, and a column is a motion.
#[derive(Default)]
pub(super) struct RadiationMatrices {
    pub added_mass_m3: Rows,
    pub damping_m3_s: Rows,
}

impl RadiationMatrices {
    /// Adds a triangle that is cut from a panel.
    fn add_wet_part(&mut self, panel: &Panel, part_m: [DVec3; 3]) {
        let area_m2 = area_vector(part_m).length();
        // The generalised normal says how fast the part moves along its normal, in each of the six motions.
        let lever_m = part_m.iter().sum::<DVec3>().cross(panel.normal()) / 3.0;
        let generalised_normal = [panel.normal().to_array(), lever_m.to_array()];
        let add_to = |matrix: &mut Rows, coefficients: [f32; 6]| {
            for (row, coefficient) in matrix.iter_mut().zip(coefficients) {
                for (cell, motion) in row.iter_mut().zip(generalised_normal.as_flattened()) {
                    *cell += area_m2 * f64::from(coefficient) * motion;
                }
            }
        };
        add_to(&mut self.added_mass_m3, panel.coefficients.added_m);
        add_to(&mut self.damping_m3_s, panel.coefficients.damping_m_s);
    }

    fn add(&mut self, other: &Self) {
        let add_to = |matrix: &mut Rows, terms: &Rows| {
            for (cell, term) in matrix.as_flattened_mut().iter_mut().zip(terms.as_flattened()) {
                *cell += term;
            }
        };
        add_to(&mut self.added_mass_m3, &other.added_mass_m3);
        add_to(&mut self.damping_m3_s, &other.damping_m3_s);
    }
}

/// A 6×3 matrix, which gives a wrench that is linear in a vector.
#[derive(Clone, Copy, Debug)]
pub(in crate::hull) struct WrenchMatrix {
    force: DMat3,
    torque: DMat3,
}

impl WrenchMatrix {
    /// Tabulates a linear function at the three unit vectors.
    fn new(wrench_for: impl Fn(DVec3) -> Wrench) -> Self {
        let [x, y, z] = DVec3::AXES.map(wrench_for);
        Self {
            force: DMat3::from_cols(x.force_n, y.force_n, z.force_n),
            torque: DMat3::from_cols(x.torque_n_m, y.torque_n_m, z.torque_n_m),
        }
    }

    /// Takes the three columns of a 6×6 matrix that belong to translation.
    fn from_linear_columns(rows: &Rows) -> Self {
        Self::new(|axis| Wrench::from_array(rows.map(|row| DVec3::from_slice(&row).dot(axis))))
    }

    #[inline]
    pub fn times(&self, vector: DVec3) -> Wrench {
        Wrench { force_n: self.force * vector, torque_n_m: self.torque * vector }
    }
}

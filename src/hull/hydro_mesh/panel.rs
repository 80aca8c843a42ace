//! One triangle of a hull, and batches of them in a structure-of-arrays layout for SIMD.

use glam::DVec3;

use crate::hull::Wrench;
use crate::hull::geometry::area_vector;
use crate::hull::prepared::PanelCoefficients;

/// The number of panels in a [`PanelBatch`].
pub(in crate::hull) const LANES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(in crate::hull) struct Panel {
    pub corners_m: [DVec3; 3],
    /// The outward normal, scaled to be as long as the area.
    pub area_vector_m2: DVec3,
    pub area_m2: f64,
    pub coefficients: PanelCoefficients,
}

impl Panel {
    pub fn new(corners_m: [DVec3; 3], coefficients: PanelCoefficients) -> Self {
        let area_vector_m2 = area_vector(corners_m);
        Self { corners_m, area_vector_m2, area_m2: area_vector_m2.length(), coefficients }
    }

    pub fn centre_m(&self) -> DVec3 {
        self.corners_m.iter().sum::<DVec3>() / 3.0
    }

    pub fn normal(&self) -> DVec3 {
        self.area_vector_m2 / self.area_m2
    }

    /// Puts the corners in the order that its mirror image's will have, so that sums over the two round alike. Only
    /// the area vector then says which way the panel faces.
    pub fn with_sorted_corners(mut self) -> Self {
        self.corners_m
            .sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.abs().total_cmp(&b.z.abs())));
        self
    }

    /// Integrates a pressure that is linear in position over the panel, exactly.
    pub fn pressure_wrench(&self, pressure_at: impl Fn(DVec3) -> f64) -> Wrench {
        let [a, b, c] = self.corners_m;
        let pressures = self.corners_m.map(pressure_at);
        let sum: f64 = pressures.iter().sum();
        let moment = a * (pressures[0] + sum) + b * (pressures[1] + sum) + c * (pressures[2] + sum);
        Wrench { force_n: self.area_vector_m2 * (sum / -3.0), torque_n_m: self.area_vector_m2.cross(moment / 12.0) }
    }
}

/// Eight panels, field by field. Spare lanes have no area.
#[derive(Clone, Debug, Default)]
pub(in crate::hull) struct PanelBatch {
    /// The corners, from the patch's centre. They are indexed by corner, then by axis, and then by lane.
    pub corners_m: [[[f32; LANES]; 3]; 3],
    pub area_vector_m2: [[f32; LANES]; 3],
    pub area_m2: [f32; LANES],
}

impl PanelBatch {
    /// Packs the panels of a patch with this centre into as few batches as will hold them.
    pub fn pack(panels: &[Panel], centre_m: DVec3) -> Vec<Self> {
        let mut batches = vec![Self::default(); panels.len().div_ceil(LANES)];
        for (index, panel) in panels.iter().enumerate() {
            let (batch, lane) = (&mut batches[index / LANES], index % LANES);
            batch.area_m2[lane] = panel.area_m2 as f32;
            for axis in 0..3 {
                batch.area_vector_m2[axis][lane] = panel.area_vector_m2[axis] as f32;
                for (packed_m, corner_m) in batch.corners_m.iter_mut().zip(panel.corners_m) {
                    packed_m[axis][lane] = (corner_m - centre_m)[axis] as f32;
                }
            }
        }
        batches
    }
}

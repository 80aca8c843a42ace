//! Lays probes out over a solid. Its box is cut into 3 × 3 columns across its thinnest side, and each column that holds
//! some of the solid gets a probe there, with that share of the volume.

use glam::{DVec3, UVec3};

use super::piece::ConvexMesh;
use crate::Probe;
use crate::hull::box_around;

const COLUMNS: u32 = 3;
/// Each piece's own box is sampled at this many points along each side, so that a thin piece is not missed.
const SAMPLES: u32 = 12;
const MIN_CELL_M: f64 = 1e-3;

#[derive(Clone, Default)]
struct Column {
    volume_m3: f64,
    moment_m4: DVec3,
    corners_m: Vec<DVec3>,
}

pub(super) fn lay_out(meshes: &[ConvexMesh], [min_m, max_m]: [DVec3; 2], volume_m3: f64) -> Vec<Probe> {
    let size_m = max_m - min_m;
    // A sphere's or a cube's columns stand upright.
    let thinnest = if size_m.y < 1.05 * size_m.min_element() { 1 } else { size_m.min_position() };
    let mut columns = vec![Column::default(); (COLUMNS * COLUMNS) as usize];
    for (index, mesh) in meshes.iter().enumerate() {
        let step_m = (mesh.bounds_m[1] - mesh.bounds_m[0]) / f64::from(SAMPLES);
        for sample in 0..SAMPLES.pow(3) {
            let place = UVec3::new(sample, sample / SAMPLES, sample / SAMPLES.pow(2)) % SAMPLES;
            let point_m = mesh.bounds_m[0] + (place.as_dvec3() + 0.5) * step_m;
            if mesh.contains(point_m) && !meshes[..index].iter().any(|earlier| earlier.contains(point_m)) {
                let cell = ((point_m - min_m) / size_m * f64::from(COLUMNS)).as_uvec3().min(UVec3::splat(COLUMNS - 1));
                let column = &mut columns[(cell[(thinnest + 1) % 3] * COLUMNS + cell[(thinnest + 2) % 3]) as usize];
                column.volume_m3 += step_m.element_product();
                column.moment_m4 += point_m * step_m.element_product();
                column.corners_m.extend([point_m - 0.5 * step_m, point_m + 0.5 * step_m]);
            }
        }
    }

    columns.retain(|column| column.volume_m3 > 0.0);
    let sampled_m3: f64 = columns.iter().map(|column| column.volume_m3).sum();
    let to_probe = |(column, number): (Column, u32)| {
        let [low_m, high_m] = box_around(column.corners_m);
        let cell_m = (high_m - low_m).max(DVec3::splat(MIN_CELL_M));
        let probe = Probe::new(format!("probe {number}"), column.moment_m4 / column.volume_m3, cell_m);
        Probe { volume_m3: volume_m3 * column.volume_m3 / sampled_m3, ..probe }
    };
    if columns.is_empty() {
        // A thin slanting plate can slip between all the samples.
        return vec![Probe { volume_m3, ..Probe::new("probe 1", min_m.midpoint(max_m), size_m) }];
    }
    columns.into_iter().zip(1..).map(to_probe).collect()
}

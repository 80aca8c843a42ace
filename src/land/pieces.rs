//! Splits the land into the pieces that stand apart.
//!
//! Each heightfield is one piece. One model may hold both a harbour and a distant rock, so a structure is split into
//! its connected components on a coarse grid.

use std::collections::BTreeMap;

use glam::{DVec2, UVec2, Vec3Swizzles};

use super::disjoint_sets::DisjointSets;
use super::{Land, Structure, longer_side_m};
use crate::hull::box_around;

/// The cells of the grid on which a structure is split are at least this wide.
const MIN_CELL_M: f64 = 100.0;
const MAX_CELLS_PER_SIDE: f64 = 512.0;

/// Some of the land, with its bounding rectangle.
#[derive(Clone)]
pub(crate) struct Piece {
    pub land: Land,
    /// The minimum and maximum (x, z).
    pub bounds_m: [DVec2; 2],
}

impl Piece {
    /// One piece that holds the land of both.
    #[cfg(feature = "render")]
    pub fn joined(mut self, other: Self) -> Self {
        self.land.extend(&other.land);
        Self { bounds_m: crate::sea::rectangle_around([self.bounds_m, other.bounds_m]), ..self }
    }

    /// The longer side of the bounding rectangle.
    pub fn side_m(&self) -> f64 {
        longer_side_m(self.bounds_m)
    }
}

/// A piece for each heightfield, and for each separate part of each structure that stops waves.
pub(super) fn split(land: &Land) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for field in &land.heightfields {
        let bounds_m = field.chart().bounds_m();
        pieces.push(Piece { land: Land::default().with_heightfield(field.clone()), bounds_m });
    }
    for part in land.sheltering_structures().flat_map(separate_parts) {
        let bounds_m = part.footprint_m();
        pieces.push(Piece { land: Land::default().with_structure(part), bounds_m });
    }
    pieces
}

/// Splits a structure into parts. Two triangles are in one part if they cover cells of a coarse grid that touch.
fn separate_parts(structure: &Structure) -> Vec<Structure> {
    let [min_m, max_m] = structure.footprint_m();
    let cell_m = MIN_CELL_M.max(longer_side_m([min_m, max_m]) / MAX_CELLS_PER_SIDE);
    let cell_at = |position_m: DVec2| ((position_m - min_m) / cell_m).as_uvec2();

    // Cells that touch share a corner, so it is the corners that are joined.
    let corner_counts = cell_at(max_m) + 2;
    let corner_index = |corner: UVec2| (corner.y * corner_counts.x + corner.x) as usize;
    let mut corner_sets = DisjointSets::new(corner_counts.element_product() as usize);
    for &triangle_m in structure.triangles_m() {
        let [first, last] = box_around(triangle_m).map(|corner_m| cell_at(corner_m.xz()));
        for row in first.y..=last.y + 1 {
            for column in first.x..=last.x + 1 {
                corner_sets.join(corner_index(first), corner_index(UVec2::new(column, row)));
            }
        }
    }

    let mut triangles_by_root = BTreeMap::<usize, Vec<_>>::new();
    for &triangle_m in structure.triangles_m() {
        let root = corner_sets.root(corner_index(cell_at(triangle_m[0].xz())));
        triangles_by_root.entry(root).or_default().push(triangle_m);
    }
    if triangles_by_root.len() == 1 {
        return vec![structure.clone()];
    }
    // Each part gets a finer grid than the whole had, and may come apart on that.
    let part_with = |triangles_m: Vec<_>| Structure { triangles_m: triangles_m.into(), ..structure.clone() };
    triangles_by_root.into_values().flat_map(|triangles_m| separate_parts(&part_with(triangles_m))).collect()
}

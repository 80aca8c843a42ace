//! Splits the land into the pieces that stand apart.

use std::collections::BTreeMap;

use glam::{DVec2, UVec2, Vec3Swizzles};

use super::disjoint_sets::DisjointSets;
use super::{Land, Structure};
use crate::hull::box_around;

/// Some of the land, and the rectangle round it.
#[derive(Clone)]
pub(crate) struct Piece {
    pub land: Land,
    /// The least and the greatest (x, z).
    pub bounds_m: [DVec2; 2],
}

impl Piece {
    /// Both as one.
    #[cfg(feature = "render")]
    pub fn joined(mut self, other: Self) -> Self {
        self.land.extend(&other.land);
        Self { bounds_m: crate::sea::rectangle_around([self.bounds_m, other.bounds_m]), ..self }
    }

    /// Its longer side.
    pub fn side_m(&self) -> f64 {
        (self.bounds_m[1] - self.bounds_m[0]).max_element()
    }
}

/// Each heightfield, and each part of each structure that stops waves.
pub(super) fn of(land: &Land) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for field in &land.heightfields {
        pieces
            .push(Piece { land: Land::default().with_heightfield(field.clone()), bounds_m: field.chart().bounds_m() });
    }
    for part in land.structures.iter().filter(|structure| structure.shelters).flat_map(separate_parts) {
        let bounds_m = part.bounds_m().map(|corner_m| corner_m.xz());
        pieces.push(Piece { land: Land::default().with_structure(part), bounds_m });
    }
    pieces
}

/// One model may hold a harbour and a rock that is far from it. Triangles are in one part if they cover cells of a
/// coarse grid that touch.
fn separate_parts(structure: &Structure) -> Vec<Structure> {
    const LEAST_CELL_M: f64 = 100.0;
    const MOST_CELLS_A_SIDE: f64 = 512.0;
    let [least_m, greatest_m] = structure.bounds_m().map(|corner_m| corner_m.xz());
    let cell_m = LEAST_CELL_M.max((greatest_m - least_m).max_element() / MOST_CELLS_A_SIDE);
    let cell_at = |position_m: DVec2| ((position_m - least_m) / cell_m).as_uvec2();
    // Cells that touch share a corner, so it is the corners that are joined.
    let corners = cell_at(greatest_m) + 2;
    let index = |corner: UVec2| (corner.y * corners.x + corner.x) as usize;
    let mut joined = DisjointSets::new(corners.element_product() as usize);
    for &triangle_m in structure.triangles_m.iter() {
        let [first, last] = box_around(triangle_m).map(|corner_m| cell_at(corner_m.xz()));
        for row in first.y..=last.y + 1 {
            for column in first.x..=last.x + 1 {
                joined.join(index(first), index(UVec2::new(column, row)));
            }
        }
    }
    let mut parts = BTreeMap::<usize, Vec<_>>::new();
    for &triangle_m in structure.triangles_m.iter() {
        parts.entry(joined.root(index(cell_at(triangle_m[0].xz())))).or_default().push(triangle_m);
    }
    if parts.len() == 1 {
        return vec![structure.clone()];
    }
    // Each part has a finer grid than the whole had, and may come apart on that.
    let part = |triangles_m: Vec<_>| Structure { triangles_m: triangles_m.into(), ..structure.clone() };
    parts.into_values().flat_map(|triangles_m| separate_parts(&part(triangles_m))).collect()
}

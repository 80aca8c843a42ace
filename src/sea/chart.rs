//! A regular grid of nodes, laid on the world as a nautical chart is: north at the top, and east to the right.
//!
//! Heightfields and shelter maps use it to place their pixels. A *grid position* is a (column, row) that may lie
//! between nodes.

use glam::{DVec2, UVec2};

use crate::Result;
use crate::error::{check, check_position};

/// The georeference of a map: where in the world its pixels lie.
///
/// Pixels run row by row from the north-west corner, so a row goes along +Z and a column along −X. The corner pixels
/// are centred on the rectangle's corners.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "grid", alias = "georeference")]
pub struct Chart {
    /// The centre of the rectangle, as world (x, z).
    pub middle_m: DVec2,
    /// The rectangle's sides along x and z, each from 1 m to 1,000 km.
    pub size_m: DVec2,
    /// The numbers of columns and of rows, which are an image's width and height. Each is from 2 to 4,097.
    pub nodes: UVec2,
}

impl Chart {
    /// The most nodes along either side.
    pub(crate) const MAX_NODES: u32 = 4097;

    /// Lays this many columns and rows on a rectangle with this centre and size.
    pub fn new(middle_m: DVec2, size_m: DVec2, nodes: UVec2) -> Self {
        Self { middle_m, size_m, nodes }
    }

    /// The world (x, z) of each node, row by row.
    pub fn positions_m(self) -> impl Iterator<Item = DVec2> {
        let nodes_in_row = move |row| (0..self.nodes.x).map(move |column| UVec2::new(column, row));
        (0..self.nodes.y).flat_map(nodes_in_row).map(move |node| self.position_m(node.as_dvec2()))
    }

    /// The least and the greatest world (x, z) of the rectangle.
    pub(crate) fn bounds_m(self) -> [DVec2; 2] {
        [self.middle_m - 0.5 * self.size_m, self.middle_m + 0.5 * self.size_m]
    }

    /// The distance from one column to the next (as x), and from one row to the next (as y).
    #[inline(always)]
    pub(crate) fn cell_m(self) -> DVec2 {
        DVec2::new(self.size_m.y, self.size_m.x) / (self.nodes - 1).as_dvec2()
    }

    /// The world (x, z) of the first node.
    #[inline(always)]
    pub(crate) fn north_west_m(self) -> DVec2 {
        self.middle_m + DVec2::new(0.5, -0.5) * self.size_m
    }

    /// The world (x, z) of a grid position.
    pub(crate) fn position_m(self, grid_position: DVec2) -> DVec2 {
        self.north_west_m() + (grid_position * self.cell_m()).perp()
    }

    /// The grid position of a world (x, z).
    #[inline(always)]
    pub(crate) fn place(self, position_m: DVec2) -> DVec2 {
        (self.north_west_m() - position_m).perp() * self.cell_m().recip()
    }

    /// Finds the cell that holds a position. Returns the index of its north-west node, and how far across the cell the
    /// position is, from 0 to 1 along each axis. Returns `None` off the chart.
    #[inline(always)]
    pub(crate) fn cell_at(self, position_m: DVec2) -> Option<(usize, DVec2)> {
        let grid_position = self.place(position_m);
        let last_node = (self.nodes - 1).as_dvec2();
        let is_inside = grid_position.cmpge(DVec2::ZERO).all() && grid_position.cmple(last_node).all();
        is_inside.then(|| {
            let node = grid_position.as_ivec2().as_uvec2().min(self.nodes - 2);
            (self.index(node), grid_position - node.as_dvec2())
        })
    }

    /// The index of the node at a (column, row).
    #[inline(always)]
    pub(crate) fn index(self, node: UVec2) -> usize {
        (node.y * self.nodes.x + node.x) as usize
    }

    /// The indices of a cell's north-west, north-east, south-west and south-east nodes, from the first of them.
    #[inline(always)]
    pub(crate) fn corners(self, north_west: usize) -> [usize; 4] {
        let south_west = north_west + self.nodes.x as usize;
        [north_west, north_west + 1, south_west, south_west + 1]
    }

    /// Whether a (column, row) is one of the outermost nodes.
    pub(crate) fn is_on_edge(self, node: UVec2) -> bool {
        node.min_element() == 0 || node.cmpeq(self.nodes - 1).any()
    }

    /// The number of nodes.
    pub(crate) fn len(self) -> usize {
        self.nodes.element_product() as usize
    }

    pub(crate) fn check(self) -> Result<()> {
        check_position("a map's position (m)", &self.middle_m.to_array())?;
        for side_m in self.size_m.to_array() {
            check("a map's size (m)", side_m, 1.0..=1e6)?;
        }
        for side in self.nodes.to_array() {
            check("a map's side in pixels", side.into(), 2.0..=Self::MAX_NODES.into())?;
        }
        Ok(())
    }
}

//! A grid of nodes laid on the world as a chart is: north at the top, and east to the right.

use glam::{DVec2, UVec2};

use crate::Result;
use crate::error::{check, check_position};

/// Where the pixels of a map lie. They run row by row from the north-west corner, so a row goes along +Z and a column
/// along −X. The corner pixels are centred on the rectangle's corners.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chart {
    /// The rectangle's middle, as world (x, z).
    pub middle_m: DVec2,
    /// Its sides along x and z, each from 1 m to 1,000 km.
    pub size_m: DVec2,
    /// Columns, and then rows: an image's width and height. Each is from 2 to 4,097.
    pub nodes: UVec2,
}

impl Chart {
    pub(crate) const MOST_NODES: u32 = 4097;

    /// This many columns and rows, on a rectangle of this size about this middle.
    pub fn new(middle_m: DVec2, size_m: DVec2, nodes: UVec2) -> Self {
        Self { middle_m, size_m, nodes }
    }

    /// The world (x, z) of each node, in order.
    pub fn positions_m(self) -> impl Iterator<Item = DVec2> {
        let row = move |row| (0..self.nodes.x).map(move |column| self.position_m(UVec2::new(column, row).as_dvec2()));
        (0..self.nodes.y).flat_map(row)
    }

    /// Its least and its greatest (x, z).
    pub(crate) fn bounds_m(self) -> [DVec2; 2] {
        [self.middle_m - 0.5 * self.size_m, self.middle_m + 0.5 * self.size_m]
    }

    /// From one column to the next, and from one row to the next.
    #[inline(always)]
    pub(crate) fn cell_m(self) -> DVec2 {
        DVec2::new(self.size_m.y, self.size_m.x) / (self.nodes - 1).as_dvec2()
    }

    #[inline(always)]
    pub(crate) fn north_west_m(self) -> DVec2 {
        self.middle_m + DVec2::new(0.5, -0.5) * self.size_m
    }

    pub(crate) fn position_m(self, place: DVec2) -> DVec2 {
        self.north_west_m() + (place * self.cell_m()).perp()
    }

    /// A world (x, z) as a column and a row.
    #[inline(always)]
    pub(crate) fn place(self, position_m: DVec2) -> DVec2 {
        (self.north_west_m() - position_m).perp() * self.cell_m().recip()
    }

    /// The index of the north-west node of the cell that a position is in, and how far across that cell it is.
    #[inline(always)]
    pub(crate) fn cell_at(self, position_m: DVec2) -> Option<(usize, DVec2)> {
        let (place, last) = (self.place(position_m), (self.nodes - 1).as_dvec2());
        let is_inside = place.cmpge(DVec2::ZERO).all() && place.cmple(last).all();
        is_inside.then(|| {
            let node = place.as_ivec2().as_uvec2().min(self.nodes - 2);
            (self.index(node), place - node.as_dvec2())
        })
    }

    #[inline(always)]
    pub(crate) fn index(self, node: UVec2) -> usize {
        (node.y * self.nodes.x + node.x) as usize
    }

    pub(crate) fn len(self) -> usize {
        self.nodes.element_product() as usize
    }

    pub(crate) fn check(self) -> Result<()> {
        check_position("a map's position (m)", &self.middle_m.to_array())?;
        self.size_m.to_array().into_iter().try_for_each(|side_m| check("a map's size (m)", side_m, 1.0..=1e6))?;
        let sides = self.nodes.as_dvec2().to_array();
        sides.into_iter().try_for_each(|side| check("a map's side in pixels", side, 2.0..=Self::MOST_NODES.into()))
    }
}

//! A model's body: the voxels of its hull and deckhouses, without its masts, sails, oars or any plane of water.
//!
//! A cell is inside if the model hides it from at least five of the six sides, so an open boat is filled. A
//! morphological opening then removes what is thin. Remeshing voxelises in a like way, but it knows which way is up.
//! Here no step may favour an axis, since none is known yet.

use glam::{DVec3, USizeVec3};

use super::depth_maps::{CELLS, DepthMaps, other_axes};
use crate::model::Triangle;

const ALL_SIDES: u8 = 6;
const MIN_HIDDEN_SIDES: u8 = 5;
/// How many cells a thin part, such as a stem, may reach out from a thick one.
const THIN_REACH_CELLS: usize = 4;
/// A separate closed piece is kept if it has this fraction of the largest one's volume, as a pontoon does.
const MIN_CLOSED_PIECE_FRACTION: f64 = 0.15;
/// An open piece is kept only if it is large enough to be a twin hull. Any other is the air in a sail or a lifeboat.
const MIN_OPEN_PIECE_FRACTION: f64 = 0.8;
/// The grid is fitted to the body again at most this many times.
const MAX_REFITS: usize = 4;
/// A grid fits well enough once the body's box, with its margin, has over this fraction of its volume.
const GOOD_FIT_FRACTION: f64 = 0.7;
const REFIT_MARGIN_CELLS: f64 = 2.0;

/// The step in a cell's index for one step along each axis.
const STRIDES: [usize; 3] = [1, CELLS, CELLS * CELLS];

pub(super) struct Body {
    pub maps: DepthMaps,
    is_inside: Vec<bool>,
    /// The minimum and maximum cells of the body's bounding box.
    cell_bounds: [USizeVec3; 2],
    /// The bounding box of the whole model, with its masts and sails.
    pub model_bounds: [DVec3; 2],
}

impl Body {
    /// Finds a model's body, or gives `None` if the model encloses nothing.
    pub fn find(triangles: &[Triangle], model_bounds: [DVec3; 2]) -> Option<Self> {
        let [model_min, model_max] = model_bounds;
        let mut body = Self::voxelise(triangles, model_bounds, model_bounds)?;
        for _ in 0..MAX_REFITS {
            let [min, max] = body.bounds();
            let margin = REFIT_MARGIN_CELLS * body.maps.cell_size;
            let tighter_min = (min - margin).max(model_min);
            let tighter_max = (max + margin).min(model_max);
            let grid_size = body.maps.cell_size * CELLS as f64;
            if ((tighter_max - tighter_min) / grid_size).element_product() > GOOD_FIT_FRACTION {
                break;
            }
            body = Self::voxelise(triangles, [tighter_min, tighter_max], model_bounds)?;
        }
        Some(body)
    }

    fn voxelise(triangles: &[Triangle], grid_bounds: [DVec3; 2], model_bounds: [DVec3; 2]) -> Option<Self> {
        let maps = DepthMaps::new(triangles, grid_bounds);
        let hidden_sides: Vec<u8> = (0..CELLS.pow(3)).map(|index| count_hidden_sides(&maps, cell_at(index))).collect();
        let is_enclosed: Vec<bool> = hidden_sides.iter().map(|&count| count >= MIN_HIDDEN_SIDES).collect();

        let is_thick = erode(&is_enclosed);
        let is_core = if is_thick.contains(&true) { is_thick } else { is_enclosed.clone() };
        let mut is_inside = keep_hull_pieces(is_core, &hidden_sides);
        for _ in 0..THIN_REACH_CELLS {
            is_inside = dilate(&is_inside);
            for (is_inside, &is_enclosed) in is_inside.iter_mut().zip(&is_enclosed) {
                *is_inside &= is_enclosed;
            }
        }

        let mut body = Self { maps, is_inside, cell_bounds: Default::default(), model_bounds };
        body.cell_bounds = [body.cells().reduce(USizeVec3::min)?, body.cells().reduce(USizeVec3::max)?];
        Some(body)
    }

    pub fn contains(&self, cell: USizeVec3) -> bool {
        cell.max_element() < CELLS && self.is_inside[cell.dot(STRIDES.into())]
    }

    pub fn cells(&self) -> impl Iterator<Item = USizeVec3> {
        (0..self.is_inside.len()).filter(|&index| self.is_inside[index]).map(cell_at)
    }

    /// The body's bounding box, in the model's units.
    pub fn bounds(&self) -> [DVec3; 2] {
        let [first, last] = self.cell_bounds.map(|cell| cell.as_dvec3());
        [first - 0.5, last + 0.5].map(|corner| self.maps.origin + corner * self.maps.cell_size)
    }

    pub fn size(&self) -> DVec3 {
        let [min, max] = self.bounds();
        max - min
    }

    /// The body's first and last cells on the line that runs along `axis` through a cell.
    pub fn span(&self, axis: usize, through: USizeVec3) -> Option<[USizeVec3; 2]> {
        let cell_on_line = |step: usize| {
            let mut cell = through;
            cell[axis] = step;
            cell
        };
        let mut inside = (0..CELLS).map(cell_on_line).filter(|&cell| self.contains(cell));
        let first = inside.next()?;
        Some([first, inside.next_back().unwrap_or(first)])
    }

    /// The [`span`](Self::span) of every line along `axis` that passes through the body.
    pub fn spans(&self, axis: usize) -> impl Iterator<Item = [USizeVec3; 2]> {
        let [u, v] = other_axes(axis).map(|other| USizeVec3::AXES[other]);
        (0..CELLS * CELLS).filter_map(move |line| self.span(axis, u * (line % CELLS) + v * (line / CELLS)))
    }
}

fn cell_at(index: usize) -> USizeVec3 {
    STRIDES.map(|stride| index / stride % CELLS).into()
}

/// From how many of the six sides the model hides a cell.
fn count_hidden_sides(maps: &DepthMaps, cell: USizeVec3) -> u8 {
    let along = |axis: usize| {
        let Some([first, last]) = maps.hits(axis, cell) else { return 0 };
        u8::from(first.depth < cell[axis] as f64) + u8::from(last.depth > cell[axis] as f64)
    };
    (0..3).map(along).sum()
}

/// Sets every cell that shares a face with one that is set.
fn dilate(mask: &[bool]) -> Vec<bool> {
    combine_with_neighbours(mask, |own, neighbour| own | neighbour)
}

/// Clears every cell that shares a face with one that is clear.
fn erode(mask: &[bool]) -> Vec<bool> {
    combine_with_neighbours(mask, |own, neighbour| own & neighbour)
}

fn combine_with_neighbours(mask: &[bool], combine: impl Fn(bool, bool) -> bool) -> Vec<bool> {
    let mut result = mask.to_vec();
    for stride in STRIDES {
        // Within such a block, cells that are a stride apart are neighbours.
        for (result, block) in result.chunks_mut(stride * CELLS).zip(mask.chunks(stride * CELLS)) {
            for (from, to) in [(0, stride), (stride, 0)] {
                for (own, &neighbour) in result[to..].iter_mut().zip(&block[from..]) {
                    *own = combine(*own, neighbour);
                }
            }
        }
    }
    result
}

/// Keeps the largest connected piece of a mask, and any others that are large enough to be hulls.
fn keep_hull_pieces(mut mask: Vec<bool>, hidden_sides: &[u8]) -> Vec<bool> {
    let mut pieces = Vec::new();
    for seed in 0..mask.len() {
        if mask[seed] {
            pieces.push(take_piece(&mut mask, seed));
        }
    }
    let largest_volume = pieces.iter().map(Vec::len).max().unwrap_or(0) as f64;
    for piece in pieces {
        let closed_volume = piece.iter().filter(|&&index| hidden_sides[index] == ALL_SIDES).count() as f64;
        let is_hull = closed_volume >= MIN_CLOSED_PIECE_FRACTION * largest_volume
            || piece.len() as f64 >= MIN_OPEN_PIECE_FRACTION * largest_volume;
        for index in piece {
            mask[index] = is_hull;
        }
    }
    mask
}

/// Removes the connected piece that holds one cell from a mask by a flood fill, and gives the indices of its cells.
fn take_piece(mask: &mut [bool], seed: usize) -> Vec<usize> {
    mask[seed] = false;
    let mut piece = vec![seed];
    let mut visited_count = 0;
    while let Some(&index) = piece.get(visited_count) {
        visited_count += 1;
        for stride in STRIDES {
            let coordinate = index / stride % CELLS;
            if coordinate > 0 && std::mem::take(&mut mask[index - stride]) {
                piece.push(index - stride);
            }
            if coordinate < CELLS - 1 && std::mem::take(&mut mask[index + stride]) {
                piece.push(index + stride);
            }
        }
    }
    piece
}

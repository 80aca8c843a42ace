//! A model's body: the voxels of its hull and deckhouses, without its masts, sails, oars or any plane of water.
//!
//! A cell is inside if the model hides it from at least five of the six sides, so an open boat is filled. A
//! morphological opening then removes what is thin. No step favours an axis, since none is known yet.

use glam::{DVec3, USizeVec3};

use super::depth_maps::{CELLS, DepthMaps, others};
use crate::model::Triangle;

/// How many cells a thin part, such as a stem, may reach out from a thick one.
const REACH_CELLS: usize = 4;
/// A separate closed piece is kept if it has this share of the largest one's volume, as a pontoon does.
const LEAST_CLOSED_SHARE: f64 = 0.15;
/// An open piece is kept only as a twin hull. Any other is the air in a sail's belly or in a lifeboat.
const LEAST_OPEN_SHARE: f64 = 0.8;
/// The box closes in on the body at most this often, and until that leaves this share of its volume.
const MOST_ZOOMS: usize = 4;
const CLOSE_ENOUGH_SHARE: f64 = 0.7;

const STRIDES: [usize; 3] = [1, CELLS, CELLS * CELLS];

pub(super) struct Body {
    pub maps: DepthMaps,
    is_inside: Vec<bool>,
    /// The first and the last cell of the box round it.
    pub cell_bounds: [USizeVec3; 2],
    /// The box round the whole model, rig and all.
    pub model_bounds: [DVec3; 2],
}

fn cell_at(index: usize) -> USizeVec3 {
    STRIDES.map(|stride| index / stride % CELLS).into()
}

impl Body {
    /// `None` if the model encloses nothing.
    pub fn of(triangles: &[Triangle], model_bounds: [DVec3; 2]) -> Option<Self> {
        let mut body = Self::within(triangles, model_bounds, model_bounds)?;
        for _ in 0..MOST_ZOOMS {
            let ([least, greatest], margin) = (body.bounds(), 2.0 * body.maps.cell_size);
            let tighter = [(least - margin).max(model_bounds[0]), (greatest + margin).min(model_bounds[1])];
            let share = ((tighter[1] - tighter[0]) / (body.maps.cell_size * CELLS as f64)).element_product();
            if share > CLOSE_ENOUGH_SHARE {
                break;
            }
            body = Self::within(triangles, tighter, model_bounds)?;
        }
        Some(body)
    }

    fn within(triangles: &[Triangle], scanned: [DVec3; 2], model_bounds: [DVec3; 2]) -> Option<Self> {
        let maps = DepthMaps::new(triangles.iter().copied(), scanned);
        let hidden_sides: Vec<u8> = (0..CELLS.pow(3)).map(|index| hidden_sides(&maps, cell_at(index))).collect();
        let filled: Vec<bool> = hidden_sides.iter().map(|&sides| sides >= 5).collect();

        let thick = spread(&filled, false);
        let mut is_inside = main_pieces(if thick.contains(&true) { thick } else { filled.clone() }, &hidden_sides);
        for _ in 0..REACH_CELLS {
            is_inside = spread(&is_inside, true).iter().zip(&filled).map(|(&near, &filled)| near && filled).collect();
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

    /// The box round it, in the model's units.
    pub fn bounds(&self) -> [DVec3; 2] {
        let [first, last] = self.cell_bounds.map(|cell| cell.as_dvec3());
        [first - 0.5, last + 0.5].map(|corner| self.maps.origin + corner * self.maps.cell_size)
    }

    pub fn size(&self) -> DVec3 {
        let [least, greatest] = self.bounds();
        greatest - least
    }

    /// The first and last of its cells on the line along `axis` through a cell.
    pub fn span(&self, axis: usize, through: USizeVec3) -> Option<[USizeVec3; 2]> {
        let along = |step: usize| {
            let mut cell = through;
            cell[axis] = step;
            cell
        };
        let mut inside = (0..CELLS).map(along).filter(|&cell| self.contains(cell));
        let first = inside.next()?;
        Some([first, inside.next_back().unwrap_or(first)])
    }

    /// The [`span`](Self::span) of every line along `axis` that passes through it.
    pub fn spans(&self, axis: usize) -> impl Iterator<Item = [USizeVec3; 2]> {
        let [u, v] = others(axis).map(|other| USizeVec3::AXES[other]);
        (0..CELLS * CELLS).filter_map(move |line| self.span(axis, u * (line % CELLS) + v * (line / CELLS)))
    }
}

/// From how many of the six sides the model hides a cell.
fn hidden_sides(maps: &DepthMaps, cell: USizeVec3) -> u8 {
    let along = |axis: usize| {
        let Some([first, last]) = maps.hits(axis, cell) else { return 0 };
        u8::from(first.depth < cell[axis] as f64) + u8::from(last.depth > cell[axis] as f64)
    };
    (0..3).map(along).sum()
}

/// The indices of the cells that share a face with one.
fn neighbours(index: usize) -> impl Iterator<Item = usize> {
    let either_side = move |stride: usize| {
        let step = index / stride % CELLS;
        [(step > 0).then(|| index - stride), (step < CELLS - 1).then(|| index + stride)]
    };
    STRIDES.into_iter().flat_map(either_side).flatten()
}

/// Gives `value` to every cell beside one that has it: a dilation for `true`, and an erosion for `false`.
fn spread(cells: &[bool], value: bool) -> Vec<bool> {
    let mut result = cells.to_vec();
    for stride in STRIDES {
        // Within such a block, cells that are a stride apart are neighbours.
        for (result, block) in result.chunks_mut(stride * CELLS).zip(cells.chunks(stride * CELLS)) {
            for (from, to) in [(0, stride), (stride, 0)] {
                for (cell, &neighbour) in result[to..].iter_mut().zip(&block[from..]) {
                    *cell = if neighbour == value { value } else { *cell };
                }
            }
        }
    }
    result
}

/// The largest connected piece, and any others that are large enough to be hulls.
fn main_pieces(mut cells: Vec<bool>, hidden_sides: &[u8]) -> Vec<bool> {
    let mut pieces: Vec<Vec<usize>> = Vec::new();
    for seed in 0..cells.len() {
        if !std::mem::take(&mut cells[seed]) {
            continue;
        }
        let (mut piece, mut visited) = (vec![seed], 0);
        while let Some(&index) = piece.get(visited) {
            piece.extend(neighbours(index).filter(|&neighbour| std::mem::take(&mut cells[neighbour])));
            visited += 1;
        }
        pieces.push(piece);
    }
    let largest = pieces.iter().map(Vec::len).max().unwrap_or(0) as f64;
    for piece in pieces {
        let closed = piece.iter().filter(|&&index| hidden_sides[index] == 6).count() as f64;
        if closed >= LEAST_CLOSED_SHARE * largest || piece.len() as f64 >= LEAST_OPEN_SHARE * largest {
            piece.into_iter().for_each(|index| cells[index] = true);
        }
    }
    cells
}

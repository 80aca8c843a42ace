//! Describes the two ends of a body, so that its bow can be told from its stern.
//!
//! Most of the description comes from an end's outline in plan, which is the farthest hit in each lengthwise slice.

use glam::{DVec2, USizeVec3};

use super::body::Body;
use super::depth_maps::{CELLS, Hit};
use super::measures::{Layout, SURFACE_TOLERANCE_CELLS, mean, surface_hits};

/// The taper is measured between the places where the outline has reached these fractions of the beam.
const TAPER_FROM_BEAM_FRACTION: f64 = 1.0 / 4.0;
const TAPER_TO_BEAM_FRACTION: f64 = 2.0 / 3.0;
/// The tip of an end is where its outline is narrower than this fraction of the beam.
const TIP_BEAM_FRACTION: f64 = 1.0 / 3.0;
/// A slice is a deck between two hulls if it is shorter than this fraction of the longest slice on each side of it.
const MIN_HULL_LENGTH_FRACTION: f64 = 0.8;

/// The shape of one end of a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    /// The mean sine of the angle between the outline and a line across the boat: 0 for a transom, 0.5 for a half
    /// circle, and nearly 1 for a fine entry.
    pub sharpness: f64,
    /// How far the outline falls back between a quarter and two thirds of the beam, in beams.
    pub taper: f64,
    /// The [`flare`](super::measures::flare) of this end alone, which is 0 for an upright stem or transom.
    pub rake: f64,
    /// The body's lowest coordinate along the height axis at the tip, as a fraction of the grid.
    pub tip_min: f64,
    /// The body's highest coordinate along the height axis at the tip, as a fraction of the grid.
    pub tip_max: f64,
}

/// The end that lies toward the negative direction of the length axis, and then the other.
pub(super) fn measure_ends(body: &Body, layout: Layout) -> [End; 2] {
    let is_hull_slice = hull_slices(body, layout);
    std::array::from_fn(|end| {
        let mut hits_by_slice = vec![Vec::new(); CELLS];
        for span in body.spans(layout.length) {
            let slice = span[end][layout.beam];
            if is_hull_slice[slice] {
                hits_by_slice[slice].extend(surface_hits(body, layout.length, span)[end]);
            }
        }
        let outward_sign = if end == 0 { -1.0 } else { 1.0 };
        measure_end(body, layout, &hits_by_slice, outward_sign)
    })
}

fn measure_end(body: &Body, layout: Layout, hits_by_slice: &[Vec<Hit>], outward_sign: f64) -> End {
    let farthest_first = |a: &Hit, b: &Hit| (outward_sign * b.depth).total_cmp(&(outward_sign * a.depth));
    let mut outline: Vec<Hit> =
        hits_by_slice.iter().filter_map(|hits| hits.iter().copied().min_by(farthest_first)).collect();
    outline.sort_by(farthest_first);
    let depth_at_width = |beam_fraction: f64| {
        let rank = (beam_fraction * outline.len() as f64) as usize;
        outline.get(rank).map_or(0.0, |hit| hit.depth)
    };

    let taper_cells = (depth_at_width(TAPER_FROM_BEAM_FRACTION) - depth_at_width(TAPER_TO_BEAM_FRACTION)).abs();
    let normal_in_plan = |hit: &Hit| DVec2::new(hit.normal[layout.length], hit.normal[layout.beam]).normalize_or_zero();
    let tip_depth = depth_at_width(TIP_BEAM_FRACTION);
    let is_in_tip =
        |cell: &USizeVec3| outward_sign * (cell[layout.length] as f64 - tip_depth) > -SURFACE_TOLERANCE_CELLS;
    let tip_heights: Vec<f64> =
        body.cells().filter(is_in_tip).map(|cell| cell[layout.height] as f64 / CELLS as f64).collect();
    End {
        sharpness: mean(outline.iter().map(|hit| normal_in_plan(hit).y.abs())),
        taper: taper_cells * body.maps.cell_size[layout.length] / body.size()[layout.beam],
        rake: mean(hits_by_slice.iter().flatten().map(|hit| -hit.normal[layout.height])),
        tip_min: tip_heights.iter().copied().fold(1.0, f64::min),
        tip_max: tip_heights.iter().copied().fold(0.0, f64::max),
    }
}

/// For each lengthwise slice, whether it goes through a hull and not through a shorter deck between two hulls.
fn hull_slices(body: &Body, layout: Layout) -> [bool; CELLS] {
    let mut lengths = [0.0_f64; CELLS];
    for [first, last] in body.spans(layout.length) {
        let slice = first[layout.beam];
        lengths[slice] = lengths[slice].max((last - first)[layout.length] as f64);
    }
    let longest = |lengths: &[f64]| lengths.iter().copied().fold(0.0, f64::max);
    std::array::from_fn(|slice| {
        let flanking_length = longest(&lengths[..slice]).min(longest(&lengths[slice..]));
        lengths[slice] >= MIN_HULL_LENGTH_FRACTION * flanking_length
    })
}

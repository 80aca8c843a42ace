//! Shape descriptors that tell a body's length from its beam, and its top from its bottom.
//!
//! A signed measure is positive if it favours the positive direction of the axis in question. Only the prismatic extent
//! depends on the model's size.

use glam::{DVec2, USizeVec3};

use super::body::Body;
use super::depth_maps::{CELLS, Hit};

/// How near to the body a hit must be to count as on its surface.
pub(super) const SURFACE_TOLERANCE_CELLS: f64 = 2.0;

/// Which of the file's axes is which, before their directions are known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub length: usize,
    pub height: usize,
    pub beam: usize,
}

/// The mean of some values, or 0 if there are none.
pub(super) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for value in values {
        sum += value;
        count += 1.0;
    }
    if count > 0.0 { sum / count } else { 0.0 }
}

/// The hits at the two ends of a span. One that lies off the body is on something else, such as an oar, and is `None`.
pub(super) fn surface_hits(body: &Body, axis: usize, span: [USizeVec3; 2]) -> [Option<Hit>; 2] {
    let Some(hits) = body.maps.hits(axis, span[0]) else { return [None; 2] };
    std::array::from_fn(|end| {
        let gap_cells = (hits[end].depth - span[end][axis] as f64).abs();
        (gap_cells < SURFACE_TOLERANCE_CELLS).then_some(hits[end])
    })
}

/// Every hit on the body's surface, as seen from both ends of an axis.
fn all_surface_hits(body: &Body, axis: usize) -> impl Iterator<Item = Hit> {
    body.spans(axis).flat_map(move |span| surface_hits(body, axis, span)).flatten()
}

/// The body's volume over its largest cross-section along an axis, which is the length of an equivalent prism.
///
/// Unlike the bounding box, this is hardly changed by a thick mast, a bowsprit, or the gap between a catamaran's hulls.
pub(super) fn prismatic_extent(body: &Body, axis: usize) -> f64 {
    let mut section_areas = [0.0; CELLS];
    for cell in body.cells() {
        section_areas[cell[axis]] += 1.0;
    }
    let volume: f64 = section_areas.iter().sum();
    let max_area = section_areas.into_iter().fold(0.0, f64::max);
    volume / max_area * body.maps.cell_size[axis]
}

/// The fraction of the body that lies outside its own mirror image, for the best plane across an axis.
pub(super) fn asymmetry(body: &Body, axis: usize) -> f64 {
    let cells: Vec<USizeVec3> = body.cells().collect();
    // A plane may go through cells or between them, so it is given by twice its coordinate.
    let unmatched_fraction = |doubled_plane: usize| {
        let is_unmatched = |&cell: &USizeVec3| {
            let mut image = cell;
            image[axis] = doubled_plane.wrapping_sub(cell[axis]);
            f64::from(!body.contains(image))
        };
        mean(cells.iter().map(is_unmatched))
    };
    let doubled_centroid = 2.0 * mean(cells.iter().map(|cell| cell[axis] as f64));
    unmatched_fraction(doubled_centroid.floor() as usize).min(unmatched_fraction(doubled_centroid.ceil() as usize))
}

/// How far the faces that are seen along `view_axis` lean over, from −1 to 1.
///
/// A hull widens toward its deck, so its sides and ends face a little downward. Decks and deckhouses add nothing, since
/// they are level or upright.
pub(super) fn flare(body: &Body, view_axis: usize, height_axis: usize) -> f64 {
    mean(all_surface_hits(body, view_axis).map(|hit| -hit.normal[height_axis]))
}

/// How round the body is in section: 0.25 for a cylinder, whose sides face up as much as down, and little for a boat.
pub(super) fn roundness(body: &Body, layout: Layout) -> f64 {
    let tilts: Vec<f64> = all_surface_hits(body, layout.beam).map(|hit| hit.normal[layout.height]).collect();
    let upward = mean(tilts.iter().map(|tilt| tilt.max(0.0)));
    let downward = mean(tilts.iter().map(|tilt| (-tilt).max(0.0)));
    upward.min(downward)
}

/// How much more concave the body's profiles are on top than below, as a fraction of its volume.
///
/// Deckhouses, cockpits and sheer leave gaps under a line stretched from end to end, while a bottom is convex.
pub(super) fn concavity(body: &Body, layout: Layout) -> f64 {
    let along = USizeVec3::AXES[layout.length];
    let across = USizeVec3::AXES[layout.beam];
    let in_profile = |cell: USizeVec3| DVec2::new(cell[layout.length] as f64, cell[layout.height] as f64);
    let in_slice = |slice: usize| {
        let mut top = Vec::new();
        let mut inverted_bottom = Vec::new();
        for [lowest, highest] in (0..CELLS).filter_map(|step| body.span(layout.height, across * slice + along * step)) {
            top.push(in_profile(highest));
            inverted_bottom.push(in_profile(lowest) * DVec2::new(1.0, -1.0));
        }
        area_below_convex_hull(&top) - area_below_convex_hull(&inverted_bottom)
    };
    (0..CELLS).map(in_slice).sum::<f64>() / body.cells().count() as f64
}

/// The area between a polyline, in order of x, and its upper convex hull, which is found by Andrew's monotone chain.
fn area_below_convex_hull(points: &[DVec2]) -> f64 {
    let mut convex_hull: Vec<DVec2> = Vec::new();
    for &point in points {
        while let [.., before, last] = convex_hull[..]
            && (last - before).perp_dot(point - before) >= 0.0
        {
            convex_hull.pop();
        }
        convex_hull.push(point);
    }
    area_under(&convex_hull) - area_under(points)
}

fn area_under(polyline: &[DVec2]) -> f64 {
    polyline.array_windows().map(|&[left, right]| 0.5 * (right.x - left.x) * (left.y + right.y)).sum()
}

/// How much more of the body is a hollow that opens upward than one that opens downward, as a fraction of its volume.
pub(super) fn openness(body: &Body, height_axis: usize) -> f64 {
    let opening_direction = |cell: USizeVec3| match body.maps.hits(height_axis, cell) {
        Some([_, last]) if last.depth < cell[height_axis] as f64 => 1.0,
        Some([first, _]) if first.depth > cell[height_axis] as f64 => -1.0,
        _ => 0.0,
    };
    mean(body.cells().map(opening_direction))
}

/// How much more space between the body's two sides is roofed over than floored, as a fraction of its volume.
///
/// A catamaran's deck lies above the tunnel between its hulls.
pub(super) fn tunnel(body: &Body, layout: Layout) -> f64 {
    let across = USizeVec3::AXES[layout.beam];
    let mut roofed_volume = 0.0;
    for [first, last] in body.spans(layout.beam) {
        let between_sides = (0..last[layout.beam] - first[layout.beam]).map(|step| first + across * step);
        for cell in between_sides.filter(|&cell| !body.contains(cell)) {
            // Each of the two hits adds a half if it is above the cell, and takes a half away if it is below.
            for hit in body.maps.hits(layout.height, cell).into_iter().flatten() {
                roofed_volume += 0.5 * (hit.depth - cell[layout.height] as f64).signum();
            }
        }
    }
    roofed_volume / body.cells().count() as f64
}

/// How much farther the model's thin parts, such as masts, reach above the body than below it, in lengths.
pub(super) fn rig_height(body: &Body, layout: Layout) -> f64 {
    let [body_bottom, body_top] = body.bounds().map(|corner| corner[layout.height]);
    let [model_bottom, model_top] = body.model_bounds.map(|corner| corner[layout.height]);
    ((model_top - body_top) - (body_bottom - model_bottom)) / body.size()[layout.length]
}

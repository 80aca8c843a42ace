//! Measures of a body's shape that tell one axis or direction from another. None depends on the model's size.
//!
//! A signed measure is positive if it favours the positive direction of the axis in question.

use glam::{DVec2, USizeVec3};

use super::body::Body;
use super::depth_maps::{CELLS, Hit};

/// Which of the file's axes is which, by index, before their directions are known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub length: usize,
    pub height: usize,
    pub beam: usize,
}

/// How near to the body a hit must be to count as on it.
const SKIN_CELLS: f64 = 2.0;

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    if count > 0.0 { sum / count } else { 0.0 }
}

/// The body's volume over its greatest section across an axis. Unlike its box, this is hardly changed by a thick mast,
/// a bowsprit, or the gap between a catamaran's hulls.
pub(super) fn prismatic_extent(body: &Body, axis: usize) -> f64 {
    let mut sections = [0.0; CELLS];
    body.cells().for_each(|cell| sections[cell[axis]] += 1.0);
    sections.iter().sum::<f64>() / sections.into_iter().fold(0.0, f64::max) * body.maps.cell_size[axis]
}

/// The share of the body that is outside its own image in the best mirror across an axis.
pub(super) fn asymmetry(body: &Body, axis: usize) -> f64 {
    let cells: Vec<USizeVec3> = body.cells().collect();
    let unmatched = |twice_plane: usize| {
        let is_unmatched = |&(mut cell): &USizeVec3| {
            cell[axis] = twice_plane.wrapping_sub(cell[axis]);
            f64::from(!body.contains(cell))
        };
        mean(cells.iter().map(is_unmatched))
    };
    let twice_centroid = 2.0 * mean(cells.iter().map(|cell| cell[axis] as f64));
    unmatched(twice_centroid.floor() as usize).min(unmatched(twice_centroid.ceil() as usize))
}

/// How far the faces that are seen along `view` lean over, from −1 to 1. A hull widens toward its deck, so its sides
/// and ends face a little downward, while decks are level and deckhouses upright.
pub(super) fn flare(body: &Body, view: usize, height: usize) -> f64 {
    let hits = body.spans(view).flat_map(|span| skin_hits(body, view, span)).flatten();
    mean(hits.map(|hit| -hit.normal[height]))
}

/// How round the body is in section: 0.25 for a cylinder, whose sides face up as much as down, and little for a boat.
pub(super) fn roundness(body: &Body, layout: Layout) -> f64 {
    let hits = body.spans(layout.beam).flat_map(|span| skin_hits(body, layout.beam, span)).flatten();
    let tilts: Vec<f64> = hits.map(|hit| hit.normal[layout.height]).collect();
    mean(tilts.iter().map(|tilt| tilt.max(0.0))).min(mean(tilts.iter().map(|tilt| (-tilt).max(0.0))))
}

/// The hits at the two ends of a span. One that lies off the body is on something else, such as an oar.
fn skin_hits(body: &Body, axis: usize, span: [USizeVec3; 2]) -> [Option<Hit>; 2] {
    let hits = body.maps.hits(axis, span[0]);
    [0, 1]
        .map(|side| hits.map(|hits| hits[side]).filter(|hit| (hit.depth - span[side][axis] as f64).abs() < SKIN_CELLS))
}

/// How much more hollow the body's profiles are on top than below, as a share of its height. Deckhouses, cockpits and
/// sheer leave gaps under a line stretched from end to end, while a bottom is convex.
pub(super) fn clutter(body: &Body, layout: Layout) -> f64 {
    let [along, across] = [layout.length, layout.beam].map(|axis| USizeVec3::AXES[axis]);
    let gap_difference = |row: usize| {
        let spans: Vec<_> =
            (0..CELLS).filter_map(|step| body.span(layout.height, across * row + along * step)).collect();
        let outline = |end: usize, sign: f64| -> Vec<[f64; 2]> {
            spans.iter().map(|span| [span[end][layout.length] as f64, sign * span[end][layout.height] as f64]).collect()
        };
        gap_area(&outline(1, 1.0)) - gap_area(&outline(0, -1.0))
    };
    (0..CELLS).map(gap_difference).sum::<f64>() / body.cells().count() as f64
}

/// The area between a line of points, in order of x, and its upper convex hull (Andrew's monotone chain).
fn gap_area(points: &[[f64; 2]]) -> f64 {
    let mut hull: Vec<[f64; 2]> = Vec::new();
    for &[x, y] in points {
        while let [.., [x0, y0], [x1, y1]] = hull[..]
            && (x1 - x0) * (y - y0) >= (y1 - y0) * (x - x0)
        {
            hull.pop();
        }
        hull.push([x, y]);
    }
    let area_under = |line: &[[f64; 2]]| -> f64 {
        line.array_windows().map(|&[[x0, y0], [x1, y1]]| 0.5 * (x1 - x0) * (y0 + y1)).sum()
    };
    area_under(&hull) - area_under(points)
}

/// How much more of the body is a hollow that opens upward than one that opens downward, as a share of its volume.
pub(super) fn openness(body: &Body, height: usize) -> f64 {
    let of_cell = |cell: USizeVec3| match body.maps.hits(height, cell) {
        Some([_, last]) if last.depth < cell[height] as f64 => 1.0,
        Some([first, _]) if first.depth > cell[height] as f64 => -1.0,
        _ => 0.0,
    };
    mean(body.cells().map(of_cell))
}

/// How much more space between the body's two sides is roofed over than floored, as a share of its volume. A
/// catamaran's deck lies above the tunnel between its hulls.
pub(super) fn tunnel(body: &Body, layout: Layout) -> f64 {
    let across = USizeVec3::AXES[layout.beam];
    let between_sides = body
        .spans(layout.beam)
        .flat_map(|[first, last]| (0..last[layout.beam] - first[layout.beam]).map(move |step| first + across * step));
    let roofed = between_sides.filter(|&cell| !body.contains(cell)).map(|cell| {
        let hits = body.maps.hits(layout.height, cell).into_iter().flatten();
        0.5 * hits.map(|hit| (hit.depth - cell[layout.height] as f64).signum()).sum::<f64>()
    });
    roofed.sum::<f64>() / body.cells().count() as f64
}

/// How much farther the model's thin parts reach above the body's middle than below it, in lengths.
pub(super) fn rig(body: &Body, layout: Layout) -> f64 {
    let [bottom, top] = body.bounds().map(|corner| corner[layout.height]);
    let [lowest, highest] = body.model_bounds.map(|corner| corner[layout.height]);
    ((highest - top) - (bottom - lowest)) / body.size()[layout.length]
}

/// The outline of one end of the body as seen from above.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    /// The mean sine of the angle between the outline and a line across the boat: 0 for a transom, 0.5 for a half
    /// circle, and nearly 1 for a fine entry.
    pub sharpness: f64,
    /// How far the outline falls back between a quarter and two thirds of the beam, in beams.
    pub taper: f64,
    /// The [`flare`] of this end alone: 0 for an upright stem or transom.
    pub rake: f64,
    /// The lowest and the highest that the body reaches at its tip, as shares of its whole height.
    pub reach: [f64; 2],
}

/// The end toward the negative direction, and the other.
pub(super) fn ends(body: &Body, layout: Layout) -> [End; 2] {
    let hull_rows = hull_rows(body, layout);
    [(0, -1.0), (1, 1.0)].map(|(side, outward)| {
        let mut rows: [Vec<Hit>; CELLS] = std::array::from_fn(|_| Vec::new());
        for span in body.spans(layout.length).filter(|[first, _]| hull_rows[first[layout.beam]]) {
            rows[span[side][layout.beam]].extend(skin_hits(body, layout.length, span)[side]);
        }
        let farthest_first = |a: &Hit, b: &Hit| (outward * b.depth).total_cmp(&(outward * a.depth));
        let mut outline: Vec<Hit> = rows.iter().filter_map(|row| row.iter().copied().min_by(farthest_first)).collect();
        outline.sort_by(farthest_first);

        let depth_at = |share: f64| outline.get((share * outline.len() as f64) as usize).map_or(0.0, |hit| hit.depth);
        let taper_cells = (depth_at(1.0 / 4.0) - depth_at(2.0 / 3.0)).abs();
        let plan_normal =
            |hit: &Hit| DVec2::new(hit.normal[layout.length], hit.normal[layout.beam]).normalize_or_zero();
        let is_at_tip = |cell: &USizeVec3| outward * (cell[layout.length] as f64 - depth_at(1.0 / 3.0)) > -SKIN_CELLS;
        let heights = body.cells().filter(is_at_tip).map(|cell| cell[layout.height] as f64 / CELLS as f64);
        End {
            reach: heights.fold([1.0, 0.0], |[lowest, highest], height| [height.min(lowest), height.max(highest)]),
            sharpness: mean(outline.iter().map(|hit| plan_normal(hit).y.abs())),
            taper: taper_cells * body.maps.cell_size[layout.length] / body.size()[layout.beam],
            rake: mean(rows.iter().flatten().map(|hit| -hit.normal[layout.height])),
        }
    })
}

/// For each row of cells across the beam, whether it is in a hull rather than in a shorter deck between two hulls.
fn hull_rows(body: &Body, layout: Layout) -> [bool; CELLS] {
    const SHORTER: f64 = 0.8;
    let mut lengths = [0.0_f64; CELLS];
    for [first, last] in body.spans(layout.length) {
        let row = first[layout.beam];
        lengths[row] = lengths[row].max((last - first)[layout.length] as f64);
    }
    let longest = |rows: &[f64]| rows.iter().copied().fold(0.0, f64::max);
    std::array::from_fn(|row| lengths[row] >= SHORTER * longest(&lengths[..row]).min(longest(&lengths[row..])))
}

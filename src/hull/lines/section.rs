//! One cross-section of a hull, as the outline that a transverse plane cuts from its panels.

use glam::{DMat3, DVec2};

use crate::hull::shape::Shape;

/// The outline's segments, with points as (z, y).
pub(super) struct Section {
    segments_m: Vec<[DVec2; 2]>,
}

/// A stretch of a level line that lies inside the hull.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub middle_z_m: f64,
    pub width_m: f64,
}

impl Section {
    /// Cuts a shape at `x_m`, after rotating it.
    pub fn cut(shape: &Shape, rotation: DMat3, x_m: f64) -> Self {
        let along = rotation.row(0);
        let mut segments_m = Vec::new();
        for &triangle in &shape.triangles {
            let corners_m = shape.corners(triangle);
            let ahead_m = corners_m.map(|corner_m| along.dot(corner_m) - x_m);
            let crossing = |from: usize, to: usize| {
                let point_m =
                    rotation * corners_m[from].lerp(corners_m[to], ahead_m[from] / (ahead_m[from] - ahead_m[to]));
                DVec2::new(point_m.z, point_m.y)
            };
            // The outline's direction follows the winding, so that the enclosed area has one sign.
            let edges = [(0, 1), (1, 2), (2, 0)];
            let going_aft = edges.into_iter().find(|&(from, to)| ahead_m[from] > 0.0 && ahead_m[to] <= 0.0);
            let going_ahead = edges.into_iter().find(|&(from, to)| ahead_m[from] <= 0.0 && ahead_m[to] > 0.0);
            if let (Some(first), Some(second)) = (going_aft, going_ahead) {
                segments_m.push([crossing(first.0, first.1), crossing(second.1, second.0)]);
            }
        }
        Self { segments_m }
    }

    /// Returns the heights of its lowest and its highest point, unless it is empty.
    pub fn heights_m(&self) -> Option<[f64; 2]> {
        let heights_m = self.segments_m.as_flattened().iter().map(|point_m| [point_m.y; 2]);
        heights_m.reduce(|[low_m, high_m], [y_m, _]| [low_m.min(y_m), high_m.max(y_m)])
    }

    /// Returns the stretches of the level line at `y_m` that are inside, from port to starboard.
    pub fn spans(&self, y_m: f64) -> Vec<Span> {
        let crossed = self.segments_m.iter().filter(|[from, to]| (from.y > y_m) != (to.y > y_m));
        let mut crossings_m: Vec<f64> = crossed.map(|&[from, to]| z_at_height(from, to, y_m)).collect();
        crossings_m.sort_by(f64::total_cmp);
        let (pairs, _) = crossings_m.as_chunks::<2>();
        let span = |&[port_m, starboard_m]: &[f64; 2]| Span {
            middle_z_m: port_m.midpoint(starboard_m),
            width_m: starboard_m - port_m,
        };
        pairs.iter().map(span).collect()
    }

    /// Returns the width of everything that is inside at `y_m`.
    pub fn breadth_m(&self, y_m: f64) -> f64 {
        self.spans(y_m).iter().map(|span| span.width_m).sum()
    }

    /// Returns the area below `y_m`, as the integral of z·dy round the outline.
    pub fn area_below_m2(&self, y_m: f64) -> f64 {
        let below = |from: DVec2, to: DVec2| {
            let clipped = |end: DVec2| if end.y > y_m { DVec2::new(z_at_height(from, to, y_m), y_m) } else { end };
            let (from, to) = (clipped(from), clipped(to));
            from.x.midpoint(to.x) * (to.y - from.y)
        };
        let wet = self.segments_m.iter().filter(|[from, to]| from.y.min(to.y) < y_m);
        wet.map(|&[from, to]| below(from, to)).sum::<f64>().abs()
    }
}

fn z_at_height(from: DVec2, to: DVec2, y_m: f64) -> f64 {
    from.x + (to.x - from.x) * (y_m - from.y) / (to.y - from.y)
}

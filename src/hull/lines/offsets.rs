//! A table of offsets: the breadth of a hull at rest, at evenly spaced stations and waterlines.

use super::section::Section;
use crate::hull::box_around;
use crate::hull::prepared::LoadingCondition;

pub(super) const STATIONS: usize = 48;
pub(super) const WATERLINES: usize = 10;
/// Keeps the dimensions of a hull that hardly touches the water from vanishing, as a fraction of its size.
const MIN_SIZE_FRACTION: f64 = 1e-6;
/// A waterline that is narrower than this fraction of the beam cuts only a keel or a skeg.
const KEEL_BREADTH_FRACTION: f64 = 0.12;

/// Positions are in the world's axes, from the point of the surface that is above or below the centre of mass.
pub(super) struct Offsets {
    /// The breadth at each station from the stern, and at the middle of each layer from the keel up. The last station
    /// is ahead of the bow, and so is empty. The first is inside any transom, which is thus left open.
    pub breadths_m: [[f64; WATERLINES]; STATIONS],
    pub stern_x_m: f64,
    pub station_spacing_m: f64,
    pub keel_y_m: f64,
    pub layer_m: f64,
    /// The height of the centre of mass.
    pub centre_y_m: f64,
    pub hull_count: f64,
    pub hull_offset_m: f64,
    min_size_m: f64,
}

impl Offsets {
    pub fn new(loading: &LoadingCondition, transom_x_m: f64) -> Self {
        let LoadingCondition { shape, upright, .. } = loading;
        let rotation = upright.world_from_hull();
        let [min_m, max_m] = box_around(shape.wetted(rotation, upright.height_m).flat_map(|(_, corners_m)| corners_m));
        let [whole_min_m, whole_max_m] = shape.bounds_m(rotation);
        let min_size_m = MIN_SIZE_FRACTION * whole_min_m.distance(whole_max_m);
        let stern_x_m = transom_x_m.max(min_m.x + min_size_m).min(min_m.x.midpoint(max_m.x));
        let station_spacing_m = (max_m.x + min_size_m - stern_x_m) / (STATIONS - 1) as f64;
        let layer_m = (max_m.y - min_m.y).max(min_size_m) / WATERLINES as f64;

        let mut breadths_m = [[0.0; WATERLINES]; STATIONS];
        let (mut sum_m, mut count_sum_m, mut offset_sum_m2) = (f64::MIN_POSITIVE, 0.0, 0.0);
        for (station, breadths_m) in breadths_m.iter_mut().enumerate() {
            let section = Section::cut(shape, rotation, stern_x_m + station as f64 * station_spacing_m);
            for (layer, breadth_m) in breadths_m.iter_mut().enumerate() {
                let spans = section.spans(min_m.y + (layer as f64 + 0.5) * layer_m - upright.height_m);
                for span in &spans {
                    *breadth_m += span.width_m;
                    offset_sum_m2 += span.width_m * (span.middle_z_m - min_m.z.midpoint(max_m.z)).abs();
                }
                sum_m += *breadth_m;
                count_sum_m += *breadth_m * spans.len() as f64;
            }
        }
        Self {
            breadths_m,
            stern_x_m,
            station_spacing_m,
            keel_y_m: min_m.y,
            layer_m,
            centre_y_m: upright.height_m,
            hull_count: (count_sum_m / sum_m).max(1.0),
            hull_offset_m: offset_sum_m2 / sum_m,
            min_size_m,
        }
    }

    pub fn length_m(&self) -> f64 {
        self.station_spacing_m * (STATIONS - 1) as f64
    }

    pub fn beam_m(&self) -> f64 {
        self.breadths_m.as_flattened().iter().copied().fold(self.min_size_m, f64::max)
    }

    /// Returns the depth of the hull's body, which leaves out a thin keel.
    pub fn body_draught_m(&self) -> f64 {
        let min_breadth_m = KEEL_BREADTH_FRACTION * self.beam_m();
        let is_body = |layer: &usize| self.breadths_m.iter().any(|breadths_m| breadths_m[*layer] > min_breadth_m);
        (0..WATERLINES).filter(is_body).count().max(1) as f64 * self.layer_m
    }

    pub fn midship_area_m2(&self) -> f64 {
        (0..STATIONS).map(|station| self.area_m2(station)).fold(self.min_size_m.powi(2), f64::max)
    }

    /// Returns whether the hull keeps half its section right up to the bow.
    pub fn has_square_bow(&self) -> bool {
        self.area_m2(STATIONS - 2) > 0.5 * self.midship_area_m2()
    }

    pub fn area_m2(&self, station: usize) -> f64 {
        self.breadths_m[station].iter().sum::<f64>() * self.layer_m
    }
}

//! Finds which way is up in a model's file, and which way its bow points, from its shape.
//!
//! The model is voxelised into a [`body`] without its masts and sails. The body's longest axis is the length, and the
//! beam lies across its mirror plane. Up is the way that the hull widens and that deckhouses and masts stand. The bow
//! is the sharper end. [`measures`] and [`ends`] take these numbers from the body, and [`evidence`] weighs them.
//!
//! An axis is given by its index here: 0, 1 or 2 for the file's X, Y or Z.

mod body;
mod depth_maps;
mod ends;
mod evidence;
mod measures;

use body::Body;
use depth_maps::other_axes;
use evidence::{MIN_ELONGATION, Verdict};
use glam::DVec3;
use measures::Layout;

use super::{Axis, HullSettings};
use crate::model::{Model, Triangle, bounds};

const Y_AXIS: usize = 1;

/// A model's orientation, as [`Model::find_axes`] detects it: its up axis and its forward axis.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "orientation")]
pub struct FoundAxes {
    /// Which way is up in the file.
    pub up: Axis,
    /// Which way the bow points in the file.
    #[doc(alias = "forward")]
    pub bow: Axis,
    /// The other ways that may be up. The list is empty if the shape settles the question.
    pub other_ups: Vec<Axis>,
    /// The other ways that the bow may point. The list is empty if the shape settles the question.
    pub other_bows: Vec<Axis>,
    /// The whole model's length, height and beam, after scaling.
    pub size_m: DVec3,
}

impl FoundAxes {
    /// Whether each axis was either given or settled by the shape.
    pub fn is_certain(&self) -> bool {
        self.other_ups.is_empty() && self.other_bows.is_empty()
    }
}

impl Model {
    /// Detects whichever of the up and bow axes is not given, from the model's shape after
    /// [scaling](HullSettings::scale).
    ///
    /// Where the shape does not settle an axis, the default of [`HullSettings`] is taken unless the shape rules it out,
    /// and the other possibilities are listed.
    ///
    /// ```no_run
    /// use deepswell::import::{HullSettings, Model};
    ///
    /// let model = Model::load("boat.glb")?;
    /// let axes = model.find_axes(None, None, 1.0);
    /// let prepared = model.prepare(&HullSettings::default().with_axes(axes.up, axes.bow))?;
    /// # Ok::<(), deepswell::Error>(())
    /// ```
    pub fn find_axes(&self, up: Option<Axis>, bow: Option<Axis>, scale: f64) -> FoundAxes {
        let scale_sign = if scale < 0.0 { -1.0 } else { 1.0 };
        let triangles: Vec<Triangle> =
            self.triangles().map(|triangle| triangle.map(|corner| scale_sign * corner)).collect();
        let [min, max] = bounds(&triangles);

        let known = KnownAxes { up, bow, is_y_up_by_format: self.is_y_up_by_format && scale_sign > 0.0 };
        let body = if up.is_some() && bow.is_some() { None } else { Body::find(&triangles, [min, max]) };
        let by_shape = body.and_then(|body| known.candidates_by_shape(&body));
        let Candidates { ups, bows } = by_shape.unwrap_or_else(|| known.all_candidates());

        let size_in_file_m = (max - min) * scale.abs();
        let hull_from_file = HullSettings::default().with_axes(ups[0], bows[0]).hull_from_file();
        FoundAxes {
            up: ups[0],
            bow: bows[0],
            other_ups: ups[1..].to_vec(),
            other_bows: bows[1..].to_vec(),
            size_m: (hull_from_file * size_in_file_m).abs(),
        }
    }
}

/// The directions that each axis may have. Neither list is empty, and the first of each is the one that is taken.
struct Candidates {
    ups: Vec<Axis>,
    bows: Vec<Axis>,
}

/// What is known before the shape is looked at.
struct KnownAxes {
    up: Option<Axis>,
    bow: Option<Axis>,
    is_y_up_by_format: bool,
}

impl KnownAxes {
    /// The candidates that a body's shape leaves, or `None` if it is nothing like a boat, as a buoy or a crate is not.
    fn candidates_by_shape(&self, body: &Body) -> Option<Candidates> {
        let length = self.length_axis(body)?;
        let [first, second] = other_axes(length);
        let layout_with = |height: usize| Layout { length, height, beam: if height == first { second } else { first } };
        let ups = match self.up {
            Some(up) => vec![up],
            None => self.up_candidates(body, [layout_with(first), layout_with(second)])?,
        };
        let bows = match self.bow {
            Some(bow) => vec![bow],
            None => {
                let points_forward = evidence::points_forward(body, layout_with(ups[0].index()), ups[0].is_positive());
                candidates_along(length, points_forward, HullSettings::default().bow)
            }
        };
        Some(Candidates { ups, bows })
    }

    fn length_axis(&self, body: &Body) -> Option<usize> {
        if let Some(bow) = self.bow {
            return Some(bow.index());
        }
        let level_axes = (0..3).filter(|&axis| self.up.is_none_or(|up| up.index() != axis));
        let longest = evidence::longest_axis(body, level_axes);
        longest.is_settled.then_some(longest.guess)
    }

    /// The candidates for up, or `None` for a spar or a pillar buoy, whose long axis stands along Y as it should.
    fn up_candidates(&self, body: &Body, layouts: [Layout; 2]) -> Option<Vec<Axis>> {
        let Verdict { guess: layout, is_settled: is_layout_settled } = evidence::best_layout(body, layouts);
        let points_up = evidence::points_up(body, layout, self.is_y_up_by_format && layout.height == Y_AXIS);

        let size = body.size();
        let [height, beam] = [size[layout.height], size[layout.beam]];
        let has_flat_section = height.max(beam) > MIN_ELONGATION * height.min(beam);
        let may_be_spar = layout.length == Y_AXIS && self.bow.is_none() && !has_flat_section;
        if may_be_spar && !(is_layout_settled && points_up.is_settled) {
            return None;
        }
        if is_layout_settled {
            return Some(candidates_along(layout.height, points_up, HullSettings::default().up));
        }

        // Nothing tells the height from the beam. Y comes first if it is one of them, and otherwise the body lies flat.
        let mut axes = [layout.height, layout.beam];
        axes.sort_by(|&a, &b| (b == Y_AXIS).cmp(&(a == Y_AXIS)).then(size[a].total_cmp(&size[b])));
        Some([true, false].map(|is_positive| axes.map(|axis| Axis::along(axis, is_positive))).concat())
    }

    /// The candidates when the shape says nothing, with the commonest conventions first.
    fn all_candidates(&self) -> Candidates {
        use Axis::{MinusX, MinusY, MinusZ, PlusX, PlusY, PlusZ};
        let ups = match self.up {
            Some(up) => vec![up],
            None => perpendicular_to(self.bow, [PlusY, PlusZ, PlusX, MinusY, MinusZ, MinusX]),
        };
        let bows = match self.bow {
            Some(bow) => vec![bow],
            None => perpendicular_to(Some(ups[0]), [PlusX, MinusX, PlusZ, MinusZ, PlusY, MinusY]),
        };
        Candidates { ups, bows }
    }
}

fn perpendicular_to(other: Option<Axis>, directions: [Axis; 6]) -> Vec<Axis> {
    directions.into_iter().filter(|axis| other.is_none_or(|other| other.index() != axis.index())).collect()
}

/// The candidates along one axis, given a verdict on whether its positive direction is the right one.
fn candidates_along(axis: usize, is_positive: Verdict<bool>, default: Axis) -> Vec<Axis> {
    if is_positive.is_settled {
        return vec![Axis::along(axis, is_positive.guess)];
    }
    let is_first_positive = if default.index() == axis { default.is_positive() } else { is_positive.guess };
    vec![Axis::along(axis, is_first_positive), Axis::along(axis, !is_first_positive)]
}

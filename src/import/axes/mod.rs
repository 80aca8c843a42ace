//! Finds which way is up in a model's file, and which way its bow points, from its shape.
//!
//! The model becomes a voxel `body` without its rig. The body's longest axis is the length, and the beam lies across
//! its mirror plane. Up is the way that the hull widens and that deckhouses and masts stand. The bow is the sharper
//! end. `measures` takes these from the body, and `evidence` weighs them.

mod body;
mod depth_maps;
mod evidence;
mod measures;

use body::Body;
use depth_maps::others;
use evidence::{CLEARLY_LONGER, Verdict};
use glam::DVec3;
use measures::Layout;

use super::{Axis, HullSettings};
use crate::model::{Model, Triangle, bounds};

/// A model's up and bow axes, as [`Model::find_axes`] finds them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FoundAxes {
    /// Which way is up in the file.
    pub up: Axis,
    /// Which way the bow points in the file.
    pub bow: Axis,
    /// The other ways that may be up, if the shape does not settle it.
    pub other_ups: Vec<Axis>,
    /// The other ways that the bow may point, likewise.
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
    /// Finds the up and bow axes that are not given from the model's shape, as the model is after
    /// [scaling](HullSettings::scale). Where the shape does not settle one, it is the default of [`HullSettings`]
    /// unless the shape rules that out, and the other possibilities are listed.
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
        let mirror = if scale < 0.0 { -1.0 } else { 1.0 };
        let triangles: Vec<Triangle> =
            self.triangles().map(|triangle| triangle.map(|corner| mirror * corner)).collect();
        let model_bounds = bounds(&triangles);
        let body = if up.is_some() && bow.is_some() { None } else { Body::of(&triangles, model_bounds) };
        let given = Given { up, bow, is_y_up_by_format: self.is_y_up_by_format && mirror > 0.0 };
        let [ups, bows] = body.and_then(|body| given.choices_by_shape(&body)).unwrap_or_else(|| given.open_choices());

        let size_m = (model_bounds[1] - model_bounds[0]) * scale.abs();
        let hull_from_file = HullSettings::default().with_axes(ups[0], bows[0]).hull_from_file();
        FoundAxes {
            up: ups[0],
            bow: bows[0],
            other_ups: ups[1..].to_vec(),
            other_bows: bows[1..].to_vec(),
            size_m: (hull_from_file * size_m).abs(),
        }
    }
}

/// The directions that an axis may have. The first is the one that is taken.
type Choices = Vec<Axis>;

/// What is known before the shape is looked at.
struct Given {
    up: Option<Axis>,
    bow: Option<Axis>,
    is_y_up_by_format: bool,
}

const Y: usize = 1;

impl Given {
    /// The choices for up and for the bow. `None` if the body is nothing like a boat, as a buoy or a crate is not.
    fn choices_by_shape(&self, body: &Body) -> Option<[Choices; 2]> {
        let length = match self.bow {
            Some(bow) => bow.index(),
            None => {
                let level_axes = (0..3).filter(|&axis| self.up.is_none_or(|up| up.index() != axis));
                Some(evidence::length_axis(body, level_axes)).filter(|verdict| verdict.is_settled)?.guess
            }
        };
        let [first, second] = others(length);
        let with_height = |height: usize| Layout { length, height, beam: first + second - height };
        let ups = match self.up {
            Some(up) => vec![up],
            None => self.ups(body, [first, second].map(with_height))?,
        };
        let bows = self.bow.map_or_else(
            || {
                let verdict = evidence::points_forward(body, with_height(ups[0].index()), ups[0].is_positive());
                directions(length, verdict, HullSettings::default().bow)
            },
            |bow| vec![bow],
        );
        Some([ups, bows])
    }

    /// `None` for a spar or a pillar buoy, which stands along Y as it should.
    fn ups(&self, body: &Body, layouts: [Layout; 2]) -> Option<Choices> {
        let Verdict { guess: layout, is_settled: is_layout_settled } = evidence::layout(body, layouts);
        let points_up = evidence::points_up(body, layout, self.is_y_up_by_format && layout.height == Y);
        let size = body.size();
        let is_flat =
            size[layout.height].max(size[layout.beam]) > CLEARLY_LONGER * size[layout.height].min(size[layout.beam]);
        let may_be_spar = layout.length == Y && self.bow.is_none() && !is_flat;
        if may_be_spar && !(is_layout_settled && points_up.is_settled) {
            return None;
        }
        if is_layout_settled {
            return Some(directions(layout.height, points_up, HullSettings::default().up));
        }
        // Nothing tells the height from the beam. Y comes first if it is one of them, and otherwise the body lies flat.
        let mut heights = [layout.height, layout.beam];
        heights.sort_by(|&a, &b| (b == Y).cmp(&(a == Y)).then(size[a].total_cmp(&size[b])));
        Some([true, false].map(|is_positive| heights.map(|height| Axis::along(height, is_positive))).concat())
    }

    /// The choices when the shape says nothing.
    fn open_choices(&self) -> [Choices; 2] {
        use Axis::{MinusX, MinusY, MinusZ, PlusX, PlusY, PlusZ};
        let across = |candidates: [Axis; 6], other: Option<Axis>| -> Choices {
            candidates.into_iter().filter(|axis| other.is_none_or(|other| other.index() != axis.index())).collect()
        };
        let ups =
            self.up.map_or_else(|| across([PlusY, PlusZ, PlusX, MinusY, MinusZ, MinusX], self.bow), |up| vec![up]);
        let any_bow = || across([PlusX, MinusX, PlusZ, MinusZ, PlusY, MinusY], Some(ups[0]));
        let bows = self.bow.map_or_else(any_bow, |bow| vec![bow]);
        [ups, bows]
    }
}

/// The choices along one axis, given a verdict on whether its positive direction is the right one.
fn directions(index: usize, is_positive: Verdict<bool>, default: Axis) -> Choices {
    if is_positive.is_settled {
        return vec![Axis::along(index, is_positive.guess)];
    }
    let first = if default.index() == index { default.is_positive() } else { is_positive.guess };
    vec![Axis::along(index, first), Axis::along(index, !first)]
}

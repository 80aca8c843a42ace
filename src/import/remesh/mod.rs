//! Voxel remeshing, which turns any triangle soup into one watertight surface of even panels.
//!
//! The model's own connectivity is never used, which is why holes, doubled faces and winding do not matter.
//!
//! 1. [`lattice`] casts a grid of lines through the model.
//! 2. [`solid`] decides from their crossings which grid points are inside the hull.
//! 3. [`symmetry`] looks for a mirror plane. A symmetric hull is made as one half and then mirrored.
//! 4. [`contour`] traces the solid's surface by dual contouring.
//! 5. [`simplify`] collapses edges until the surface fits its budget of panels.

mod contour;
mod lattice;
mod morphology;
mod quadric;
mod simplify;
mod solid;
mod symmetry;

use contour::Contour;
use glam::DVec3;
use lattice::Lattice;
use simplify::{Extent, simplify};
use solid::Solid;
use symmetry::Symmetric;

use crate::error::require;
use crate::hull::Shape;
use crate::model::{Triangle, bounds};
use crate::{Error, Result};

/// A model is flat if its thinnest dimension is no more than this fraction of its longest.
const MIN_ASPECT_RATIO: f64 = 1e-4;
/// The lattice is fitted to the solid again at most this many times.
const MAX_REFITS: usize = 3;
/// A lattice fits well enough once the solid's box has over this fraction of its volume.
const GOOD_FIT_FRACTION: f64 = 0.7;

/// Capped hollows are reported if they are over this fraction of the volume.
const MIN_REPORTED_CAPPED_FRACTION: f64 = 0.01;
/// Parts that were left out are reported if they reach beyond the hull by over this fraction of the model's size.
const MIN_REPORTED_OVERHANG_FRACTION: f64 = 0.05;
/// One-sided fittings are reported if they are over this fraction of the volume.
const MIN_REPORTED_ONE_SIDED_FRACTION: f64 = 0.001;

/// Makes a closed surface of at most `max_panels` triangles, and adds a line to `repairs` for each notable change.
pub(super) fn watertight_shape(
    triangles_m: &[Triangle],
    max_panels: usize,
    repairs: &mut Vec<String>,
) -> Result<Shape> {
    let model_bounds_m = bounds(triangles_m);
    let size_m = box_size_m(model_bounds_m);
    let has_depth = size_m.min_element() > MIN_ASPECT_RATIO * size_m.max_element();
    require(has_depth, "the model is flat, so it has no volume; give it depth")?;

    let (lattice, solid) = voxelise(triangles_m, model_bounds_m).ok_or_else(encloses_nothing)?;
    if solid.capped_fraction > MIN_REPORTED_CAPPED_FRACTION {
        let percent = 100.0 * solid.capped_fraction;
        repairs.push(format!("capped open decks and hollows, which are {percent:.0}% of its volume"));
    }
    if reaches_well_beyond(model_bounds_m, solid.bounds_m(&lattice)) {
        repairs.push("left out masts, sails and other parts with little or no volume".to_owned());
    }

    let shape = match Symmetric::find(triangles_m, &lattice, &solid) {
        Some(symmetric) => mirrored_shape(&symmetric, max_panels, repairs),
        None => simplify(Contour::trace(&lattice, &solid).whole(&lattice), Extent::Whole, max_panels),
    };
    let (volume_m3, _) = shape.solid();
    if volume_m3 > 0.0 { Ok(shape) } else { Err(encloses_nothing()) }
}

/// Finds the solid that the model encloses, or `None` if there is none.
///
/// Masts and sails make the model's box far larger than the hull's, so the lattice closes in on what it finds.
fn voxelise(triangles_m: &[Triangle], model_bounds_m: [DVec3; 2]) -> Option<(Lattice, Solid)> {
    let [model_min_m, model_max_m] = model_bounds_m;
    let mut lattice = Lattice::new(triangles_m, model_bounds_m);
    let mut solid = Solid::find(&lattice)?;
    for _ in 0..MAX_REFITS {
        let [min_m, max_m] = solid.bounds_m(&lattice);
        let tighter_m = [min_m.max(model_min_m), max_m.min(model_max_m)];
        if box_size_m(tighter_m).element_product() > GOOD_FIT_FRACTION * lattice.size_m().element_product() {
            break;
        }
        lattice = Lattice::new(triangles_m, tighter_m);
        solid = Solid::find(&lattice)?;
    }
    Some((lattice, solid))
}

/// Simplifies the starboard half and mirrors it, so that the result is exactly symmetric.
fn mirrored_shape(symmetric: &Symmetric, max_panels: usize, repairs: &mut Vec<String>) -> Shape {
    let Symmetric { plane_z_m, ref lattice, ref solid, removed_fraction } = *symmetric;
    if removed_fraction > MIN_REPORTED_ONE_SIDED_FRACTION {
        let percent = 100.0 * removed_fraction;
        repairs.push(format!("left out fittings that only one side has, which are {percent:.1}% of its volume"));
    }
    let half = Contour::trace(lattice, solid).starboard_half(lattice, plane_z_m);
    simplify(half, Extent::StarboardHalf, max_panels / 2).with_port_half(plane_z_m)
}

fn reaches_well_beyond(model_bounds_m: [DVec3; 2], [hull_min_m, hull_max_m]: [DVec3; 2]) -> bool {
    let [model_min_m, model_max_m] = model_bounds_m;
    let margin_m = MIN_REPORTED_OVERHANG_FRACTION * box_size_m(model_bounds_m);
    hull_min_m.cmpgt(model_min_m + margin_m).any() || hull_max_m.cmplt(model_max_m - margin_m).any()
}

fn box_size_m([min_m, max_m]: [DVec3; 2]) -> DVec3 {
    max_m - min_m
}

fn encloses_nothing() -> Error {
    Error::Invalid("the model encloses no volume; give the hull a bottom and sides, or name its nodes".to_owned())
}

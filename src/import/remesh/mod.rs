//! Any triangles become one closed, evenly panelled shape.
//!
//! The model's own connectivity is never used, which is why holes, doubled faces and winding do not matter. Lines are
//! shot through it to find what it encloses, that solid's surface is traced afresh, and the result is simplified.
//! Of a symmetric model only one half is simplified, and the other half is its mirror image.

mod contour;
mod lattice;
mod quadric;
mod simplify;
mod solid;
mod symmetry;

use contour::Contour;
use lattice::Lattice;
use simplify::Extent;
use solid::Solid;
use symmetry::Symmetric;

use crate::error::require;
use crate::hull::Shape;
use crate::model::{Triangle, bounds};
use crate::{Error, Result};

/// One-sided fittings with less than this share of the volume are not worth a line.
const LEAST_SHARE_TO_REPORT: f64 = 0.001;

pub(super) fn closed_shape(triangles: &[Triangle], panels: usize, repairs: &mut Vec<String>) -> Result<Shape> {
    let whole_m = bounds(triangles);
    let size_m = whole_m[1] - whole_m[0];
    require(
        size_m.min_element() > 1e-4 * size_m.max_element(),
        "the model is flat, so it has no volume; give it depth",
    )?;
    let hollow =
        || Error::Invalid("the model encloses no volume; give the hull a bottom and sides, or name its nodes".into());

    // A rig makes the model's box far larger than the hull's, so the lattice closes in on what it finds.
    let mut lattice = Lattice::new(triangles, whole_m);
    let mut solid = Solid::of(&lattice).ok_or_else(hollow)?;
    for _ in 0..3 {
        let [least_m, greatest_m] = solid.bounds_m(&lattice);
        let tighter_m = [least_m.max(whole_m[0]), greatest_m.min(whole_m[1])];
        if (tighter_m[1] - tighter_m[0]).element_product() > 0.7 * lattice.size_m().element_product() {
            break;
        }
        lattice = Lattice::new(triangles, tighter_m);
        solid = Solid::of(&lattice).ok_or_else(hollow)?;
    }

    if solid.capped_share > 0.01 {
        repairs
            .push(format!("capped open decks and hollows, which are {:.0}% of its volume", 100.0 * solid.capped_share));
    }
    let kept_m = solid.bounds_m(&lattice);
    if kept_m[0].cmpgt(whole_m[0] + 0.05 * size_m).any() || kept_m[1].cmplt(whole_m[1] - 0.05 * size_m).any() {
        repairs.push("left out masts, sails and other parts with little or no volume".to_owned());
    }
    let shape = match Symmetric::find(triangles, &lattice, &solid) {
        Some(Symmetric { plane_z_m, lattice, solid, left_out_share }) => {
            if left_out_share > LEAST_SHARE_TO_REPORT {
                let percent = 100.0 * left_out_share;
                repairs
                    .push(format!("left out fittings that only one side has, which are {percent:.1}% of its volume"));
            }
            let half = Contour::trace(&lattice, &solid).starboard_half(&lattice, plane_z_m);
            simplify::to_budget(half, Extent::StarboardHalf, panels / 2).with_port_half(plane_z_m)
        }
        None => simplify::to_budget(Contour::trace(&lattice, &solid).whole(&lattice), Extent::Whole, panels),
    };
    if shape.solid().0 > 0.0 { Ok(shape) } else { Err(hollow()) }
}

//! `ocean.json`, which says how to add a bake's maps up.

use deepswell::glam::DVec2;
use deepswell::{BakedMaps, Chart, Sea, Shelter};
use serde_json::json;

use super::folder::{KINDS, map_name, shelter_name};

const ANY_FRAME: &str = "{frame}";

pub fn description(sea: &Sea, maps: &[BakedMaps], frames: u32, fps: f64, start_s: f64) -> serde_json::Value {
    let cascades = sea.cascades().iter().zip(maps).enumerate().map(|(index, (cascade, maps))| {
        let (tile, file) = (cascade.tile(), |kind| map_name(kind, index, ANY_FRAME));
        json!({
            "length_m": tile.length_m,
            "rotation_deg": tile.bearing_rad.to_degrees(),
            "u_axis_xz": DVec2::from_angle(tile.bearing_rad),
            "v_axis_xz": DVec2::from_angle(tile.bearing_rad).perp(),
            "size": maps.size,
            "shelter_channel": &"RGBA"[cascade.shelter_weight()..][..1],
            "displacement": file(KINDS[0]),
            "normal": file(KINDS[1]),
            "foam": file(KINDS[2]),
        })
    });
    let shelter_frame = if sea.settings().weather.is_empty() { "0000" } else { ANY_FRAME };
    let shelter = sea.settings().shelter.as_ref().map(|shelter| shelter_description(shelter, shelter_frame));
    json!({
        "version": 1,
        "frames": frames,
        "fps": fps,
        "start_s": start_s,
        "loop_s": sea.settings().loop_s,
        "cascades": cascades.collect::<Vec<_>>(),
        "shelter": shelter,
        "units": "Metres, seconds and degrees. Axes are right-handed: +Y is up, +X north and +Z east. A rotation turns \
                  the tile's u axis from +X toward +Z.",
        "channels": {
            "displacement": "R, G, B: how far the water has moved along world x, y and z, in metres.",
            "normal": "R, G, B: this cascade's unit normal along world x, y and z, from -1 to 1. To combine them, add \
                       R/G and B/G over the cascades, and normalise with a y of 1.",
            "foam": "R: the share that foam covers; add it over the cascades. G: breaking, from 0 to 1. B: the Jacobian.",
        },
        "use": [
            "Frame n, from 0, is at start_s + n / fps. {frame} in a name is n, padded with zeros to four digits.",
            "For a point p = (x, z) of the flat sea, u = dot(p, u_axis_xz) / length_m and v = dot(p, v_axis_xz) / length_m.",
            "The pixel in column i and row j, from the top left, is centred on u = (i + 0.5) / size, v = (j + 0.5) / size.",
            "Maps repeat. Sample them bilinearly or better, and add all cascades' displacements to (x, 0, z).",
            "For the height at a world position q, start with p = q, repeat p = q - (the sum's x and z at p) ten times, \
             and take the sum's y at p.",
            "In a very steep sea that may not settle. Then move p only 0.8 of the way each time, add 0.5 of its last \
             move, and repeat fifty times.",
        ],
    })
}

/// The chart of each image of a shelter: the whole, and then each of its maps if it has several.
pub fn shelter_images(shelter: &Shelter) -> impl Iterator<Item = (Option<usize>, Chart)> {
    let has_several = shelter.charts().len() > 1;
    let maps = shelter.charts().enumerate().filter(move |_| has_several).map(|(map, chart)| (Some(map), chart));
    std::iter::once((None, shelter.chart())).chain(maps)
}

fn shelter_description(shelter: &Shelter, frame: &str) -> serde_json::Value {
    let image = |(map, chart): (Option<usize>, Chart)| json!({ "image": shelter_name(map, frame), "position_xz_m": chart.middle_m, "size_xz_m": chart.size_m });
    let mut whole = image((None, shelter.chart()));
    whole["maps"] = shelter_images(shelter).skip(1).map(image).collect();
    whole["use"] = "The top row lies at the greatest x and the left column at the least z. Corner pixels are centred on \
                    the rectangle's corners. Read it bilinearly, with no gamma, at the displaced position, and multiply \
                    each cascade's displacement by its channel. Outside it the weight is 1. Scattered land also has \
                    finer maps, which are read alike: take the one with the smallest pixels at the position."
        .into();
    whole
}

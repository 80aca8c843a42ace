//! Writes `ocean.json`, which tells another program how to find a bake's maps and add them up.

use deepswell::glam::DVec2;
use deepswell::{BakedMaps, Cascade, Chart, Sea, Shelter, Tide};
use serde_json::{Value, json};

use super::folder::{MapKind, map_name, padded_frame, shelter_name, surf_name};
use super::images::ShelterImage;
use super::timeline::Timeline;

/// What stands for the frame's number in a file's name.
const FRAME_PLACEHOLDER: &str = "{frame}";

/// The description of a bake that has the frames of `timeline`.
pub fn describe(sea: &Sea, maps: &[BakedMaps], surf_charts: &[Chart], timeline: Timeline) -> Value {
    let mut cascades = Vec::new();
    for (index, (cascade, maps)) in sea.cascades().iter().zip(maps).enumerate() {
        cascades.push(describe_cascade(index, cascade, maps.size));
    }
    let shelter_frame = if super::has_steady_shelter(sea) { &padded_frame(0) } else { FRAME_PLACEHOLDER };
    let shelter = sea.settings().shelter.as_ref().map(|shelter| describe_shelter(shelter, shelter_frame));
    json!({
        "version": 1,
        "frames": timeline.frames,
        "fps": timeline.fps,
        "start_s": timeline.start_s,
        "loop_s": sea.settings().loop_s,
        "cascades": cascades,
        "shelter": shelter,
        "surf": (!surf_charts.is_empty()).then(|| describe_surf(surf_charts)),
        "level": describe_level(sea),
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

fn describe_cascade(index: usize, cascade: &Cascade, size: usize) -> Value {
    let tile = cascade.tile();
    let u_axis = DVec2::from_angle(tile.bearing_rad);
    let file_name = |kind| map_name(kind, index, FRAME_PLACEHOLDER);
    json!({
        "length_m": tile.length_m,
        "rotation_deg": tile.bearing_rad.to_degrees(),
        "u_axis_xz": u_axis,
        "v_axis_xz": u_axis.perp(),
        "size": size,
        "shelter_channel": (["R", "G", "B", "A"][cascade.shelter_weight()]),
        "displacement": file_name(MapKind::Displacement),
        "normal": file_name(MapKind::Normal),
        "foam": file_name(MapKind::Foam),
    })
}

fn describe_shelter(shelter: &Shelter, frame: &str) -> Value {
    let describe_image = |image: ShelterImage| {
        json!({
            "image": shelter_name(image.map_index, frame),
            "position_xz_m": image.chart.middle_m,
            "size_xz_m": image.chart.size_m,
        })
    };
    let mut whole = describe_image(ShelterImage::overview(shelter));
    whole["maps"] = ShelterImage::finer_maps(shelter).into_iter().map(describe_image).collect();
    whole["use"] = "The top row lies at the greatest x and the left column at the least z. Corner pixels are centred on \
                    the rectangle's corners. Read it bilinearly, with no gamma, at the displaced position, and multiply \
                    each cascade's displacement by its channel. Outside it the weight is 1. Scattered land also has \
                    finer maps, which are read alike: take the one with the smallest pixels at the position."
        .into();
    whole
}

fn describe_surf(charts: &[Chart]) -> Value {
    let describe_image = |(index, chart): (usize, &Chart)| {
        json!({
            "image": surf_name(index, FRAME_PLACEHOLDER),
            "position_xz_m": chart.middle_m,
            "size_xz_m": chart.size_m,
        })
    };
    json!({
        "maps": charts.iter().enumerate().map(describe_image).collect::<Vec<_>>(),
        "channels": "R: the surf's height, in metres. G: how much this is the crest of a broken wave, from 0 to 1.",
        "use": "Each image lies as the shelter's do, and is read alike, at the displaced position. Add its R to the \
                height. The surf moves nothing sideways, and outside the images it is 0.",
    })
}

fn describe_level(sea: &Sea) -> Value {
    let describe_tide = |tide: &Tide| json!({ "amplitude_m": tide.amplitude_m, "period_s": tide.period_s, "high_water_s": tide.high_water_s });
    json!({
        "mean_m": sea.settings().level_m,
        "tides": sea.settings().tides.iter().map(describe_tide).collect::<Vec<_>>(),
        "use": "Add mean_m to every height, and for each tide amplitude_m * cos(2 * pi * (t - high_water_s) / period_s).",
    })
}

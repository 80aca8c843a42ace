//! `deepswell bake`: each cascade's maps as OpenEXR files, with a note of how to add them up.

use std::io::{Cursor, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use deepswell::glam::{DVec2, Vec3};
use deepswell::{Bake, BakedMaps, Sea};
use exr::prelude::{Encoding, Image, SpecificChannels, WritableImage};
use serde_json::json;

use crate::flags::Flags;
use crate::output::{note, save};

const NOTE: &str = "ocean.json";
const KINDS: [&str; 3] = ["displacement", "normal", "foam"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write to; it is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many frames, up to 100000 [default: one whole --loop, or else 1]
    #[arg(long, allow_hyphen_values = true, value_name = "N")]
    frames: Option<u32>,
    /// Frames a second [default: --frames over --loop, or else 30]
    #[arg(long, allow_hyphen_values = true, value_name = "F")]
    fps: Option<f64>,
    /// The sea's time at the first frame
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "S")]
    time: f64,
}

impl Arguments {
    fn frames_and_rate(&self, loop_s: Option<f64>) -> Result<(u32, f64)> {
        let fps =
            self.fps.or(self.frames.zip(loop_s).map(|(frames, loop_s)| f64::from(frames) / loop_s)).unwrap_or(30.0);
        let frames = self.frames.map_or(loop_s.map_or(1.0, |loop_s| loop_s * fps), f64::from);
        ensure!(self.frames != Some(0), "--frames is 0; give a number from 1 to 100000");
        ensure!((1e-6..=1000.0).contains(&fps), "--fps is {fps}; give a number from 0.000001 to 1000");
        ensure!((0.5..=1e5).contains(&frames), "that is {frames} frames; give from 1 to 100000");
        let frames = frames.round();
        if let Some(in_a_loop) = loop_s.map(|loop_s| loop_s * fps) {
            let is_whole = (in_a_loop - in_a_loop.round()).abs() < 1e-3;
            ensure!(is_whole, "a loop would be {in_a_loop} frames; make --loop times --fps a whole number");
            if frames % in_a_loop.round() > 1e-3 {
                note(&format!("A loop is {in_a_loop:.0} frames, so these {frames} will not repeat without a seam."));
            }
        }
        Ok((frames as u32, fps))
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let (sea, folder) = (flags.scene()?.site()?.sea, &arguments.out);
    let (frames, fps) = arguments.frames_and_rate(sea.settings().loop_s)?;
    let mut bake = Bake::new(&sea, flags.size.map(|size| size as usize))?;
    let began = Instant::now();
    for frame in 0..frames {
        let time_s = arguments.time + f64::from(frame) / fps;
        let maps = bake.maps_at(time_s)?;
        let mut files = Vec::new();
        for (cascade, maps) in maps.iter().enumerate() {
            for (kind, texels) in KINDS.into_iter().zip([&maps.displacement_m, &maps.normal, &maps.foam]) {
                files.push((format!("{kind}_{cascade}.{frame:04}.exr"), exr_file(texels, maps.size)?));
            }
        }
        if frame == 0 || !sea.settings().weather.is_empty() {
            files.extend(shelter_file(&sea.at(time_s))?.map(|file| (format!("shelter.{frame:04}.png"), file)));
        }
        write_frame(folder, &files).with_context(|| format!("{}: cannot write frame {frame}", folder.display()))?;
        // The note always counts the frames that are whole.
        save(
            &folder.join(NOTE),
            format!("{:#}\n", description(&sea, maps, frame + 1, fps, arguments.time)).as_bytes(),
        )?;
        show_progress(frame + 1, frames, began);
    }
    note(&format!("Wrote {}", folder.join(NOTE).display()));
    Ok(())
}

/// On one line of a terminal, and otherwise a line for each tenth.
fn show_progress(done: u32, frames: u32, began: Instant) {
    let left_s = began.elapsed().as_secs_f64() * f64::from(frames - done) / f64::from(done);
    let line = format!("Frame {done} of {frames}, {left_s:.0} s left");
    if std::io::stderr().is_terminal() {
        let _ = write!(std::io::stderr(), "\r{line}  {}", if done == frames { "\n" } else { "" });
    } else if done == 1 || 10 * done / frames > 10 * (done - 1) / frames {
        note(&line);
    }
}

/// All of the files, or none.
fn write_frame(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let explained = |error: std::io::Error| anyhow::anyhow!("{}; check the path and the free space", error.kind());
    std::fs::create_dir_all(folder).map_err(explained)?;
    let drafts = tempfile::tempdir_in(folder).map_err(explained)?;
    for (index, (name, contents)) in files.iter().enumerate() {
        ensure!(!folder.join(name).is_dir(), "{name} is a folder; move it away");
        std::fs::write(drafts.path().join(index.to_string()), contents).map_err(explained)?;
    }
    for (index, (name, _)) in files.iter().enumerate() {
        std::fs::rename(drafts.path().join(index.to_string()), folder.join(name)).map_err(|error| {
            files[..index].iter().for_each(|(name, _)| drop(std::fs::remove_file(folder.join(name))));
            explained(error)
        })?;
    }
    Ok(())
}

fn exr_file(texels: &[Vec3], size: usize) -> Result<Vec<u8>> {
    let pixels =
        SpecificChannels::rgb(|at: exr::math::Vec2<usize>| <(f32, f32, f32)>::from(texels[at.y() * size + at.x()]));
    let mut file = Cursor::new(Vec::new());
    Image::from_encoded_channels((size, size), Encoding::UNCOMPRESSED, pixels).write().to_buffered(&mut file)?;
    Ok(file.into_inner())
}

fn shelter_file(sea: &Sea) -> Result<Option<Vec<u8>>> {
    let Some(chart) = sea.settings().shelter.as_ref().map(|it| it.chart()) else { return Ok(None) };
    let pixels: Vec<u8> =
        sea.shelter(chart.positions_m()).flat_map(|it| (255.0 * it + 0.5).as_u8vec4().to_array()).collect();
    let (mut file, colour) = (Cursor::new(Vec::new()), image::ColorType::Rgba8);
    image::write_buffer_with_format(&mut file, &pixels, chart.nodes.x, chart.nodes.y, colour, image::ImageFormat::Png)?;
    Ok(Some(file.into_inner()))
}

fn description(sea: &Sea, maps: &[BakedMaps], frames: u32, fps: f64, start_s: f64) -> serde_json::Value {
    let cascades = sea.cascades().iter().zip(maps).enumerate().map(|(index, (cascade, maps))| {
        let (tile, file) = (cascade.tile(), |kind| format!("{kind}_{index}.{{frame}}.exr"));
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
    let shelter = sea.settings().shelter.as_ref().map(|it| {
        json!({
            "image": if sea.settings().weather.is_empty() { "shelter.0000.png" } else { "shelter.{frame}.png" },
            "position_xz_m": it.chart().middle_m,
            "size_xz_m": it.chart().size_m,
            "use": "The top row lies at the greatest x and the left column at the least z. Corner pixels are centred on \
                    the rectangle's corners. Read it bilinearly, with no gamma, at the displaced position, and multiply \
                    each cascade's displacement by its channel. Outside it the weight is 1.",
        })
    });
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

//! `deepswell bake`: each cascade's maps as OpenEXR files, with a note of how to add them up.

mod description;
mod folder;

use std::io::{Cursor, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use deepswell::glam::Vec3;
use deepswell::{Bake, BakedMaps, Sea};
use exr::prelude::{Encoding, Image, SpecificChannels, WritableImage};

use crate::flags::Flags;
use crate::output::{note, save};
use description::{description, shelter_images};
use folder::{DESCRIPTION, File, KINDS, frame_number, map_name, shelter_name};

/// As far from zero as a sea's clock runs.
const LATEST_S: f64 = 1e10;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write to; it is made if need be, and an earlier bake in it is replaced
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
        let (first_s, last_s) = (self.time, self.time + (frames - 1.0) / fps);
        ensure!(
            first_s.abs() <= LATEST_S && last_s <= LATEST_S,
            "--time is {first_s} and the last frame is at {last_s} s; keep the time within {LATEST_S:e} s of zero"
        );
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
    let shelter_frames = if sea.settings().weather.is_empty() { 1 } else { frames };
    let mut shelter = shelter_files(&sea.at(arguments.time), 0)?;
    let shelter_bytes: usize = shelter.iter().map(|(_, contents)| contents.len()).sum();
    let bytes = f64::from(frames) * frame_bytes(bake.maps()) + f64::from(shelter_frames) * shelter_bytes as f64;
    let plural = if frames == 1 { "" } else { "s" };
    note(&format!("Baking {frames} frame{plural} into {}: about {}", folder.display(), in_units(bytes)));

    let (is_replacing, began) = (folder::holds_a_bake(folder), Instant::now());
    for frame in 0..frames {
        let time_s = arguments.time + f64::from(frame) / fps;
        let maps = bake.maps_at(time_s)?;
        let mut files = map_files(maps, frame)?;
        if (1..shelter_frames).contains(&frame) {
            shelter = shelter_files(&sea.at(time_s), frame)?;
        }
        files.append(&mut shelter);
        folder::write_frame(folder, &files)
            .with_context(|| format!("{}: cannot write frame {frame}", folder.display()))?;
        // The description always counts the frames that are whole.
        let described = description(&sea, maps, frame + 1, fps, arguments.time);
        save(&folder.join(DESCRIPTION), format!("{described:#}\n").as_bytes())?;
        // Not until now, so that a bake that cannot begin leaves the earlier one whole.
        if frame == 0 && is_replacing {
            let removed = folder::remove_frames(folder, &files)?;
            if removed > 0 {
                note(&format!("Removed {removed} files of the earlier bake"));
            }
        }
        show_progress(frame + 1, frames, began);
    }
    note(&format!("Wrote {}", folder.join(DESCRIPTION).display()));
    Ok(())
}

/// Of one frame's maps, which are not compressed. Their headers add under 1%.
fn frame_bytes(maps: &[BakedMaps]) -> f64 {
    maps.iter().map(|maps| KINDS.len() * maps.size * maps.size * size_of::<Vec3>()).sum::<usize>() as f64
}

fn in_units(bytes: f64) -> String {
    if bytes < 1e9 { format!("{:.1} MB", bytes / 1e6) } else { format!("{:.1} GB", bytes / 1e9) }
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

fn map_files(maps: &[BakedMaps], frame: u32) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for (cascade, maps) in maps.iter().enumerate() {
        for (kind, texels) in KINDS.into_iter().zip([&maps.displacement_m, &maps.normal, &maps.foam]) {
            files.push((map_name(kind, cascade, &frame_number(frame)), exr_file(texels, maps.size)?));
        }
    }
    Ok(files)
}

fn exr_file(texels: &[Vec3], size: usize) -> Result<Vec<u8>> {
    let pixels =
        SpecificChannels::rgb(|at: exr::math::Vec2<usize>| <(f32, f32, f32)>::from(texels[at.y() * size + at.x()]));
    let mut file = Cursor::new(Vec::new());
    Image::from_encoded_channels((size, size), Encoding::UNCOMPRESSED, pixels).write().to_buffered(&mut file)?;
    Ok(file.into_inner())
}

fn shelter_files(sea: &Sea, frame: u32) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for (map, chart) in sea.settings().shelter.iter().flat_map(shelter_images) {
        let weights = sea.shelter(chart.positions_m());
        let pixels: Vec<u8> = weights.flat_map(|weights| (255.0 * weights + 0.5).as_u8vec4().to_array()).collect();
        let (mut file, colour, format) = (Cursor::new(Vec::new()), image::ColorType::Rgba8, image::ImageFormat::Png);
        image::write_buffer_with_format(&mut file, &pixels, chart.nodes.x, chart.nodes.y, colour, format)?;
        files.push((shelter_name(map, &frame_number(frame)), file.into_inner()));
    }
    Ok(files)
}

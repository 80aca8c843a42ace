//! `deepswell bake`: writes each cascade's maps as a sequence of OpenEXR frames, for another program to draw.
//!
//! The folder is consistent after every frame, so a bake that fails or is interrupted leaves a shorter one that works.

mod description;
mod folder;
mod images;
mod surf;
mod timeline;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use deepswell::{Bake, BakedMaps, Sea};

use crate::flags::Flags;
use crate::output::{note, save};
use folder::{DESCRIPTION_NAME, OutputFile};
use surf::SurfImages;
use timeline::Timeline;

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

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let site = flags.scene()?.site()?;
    let sea = &site.sea;
    let out = &arguments.out;
    let timeline = Timeline::new(arguments, sea.settings().loop_s)?;
    let mut bake = Bake::new(sea, flags.size.map(|size| size as usize))?;

    site.bake_ahead(timeline.start_s..timeline.time_s(timeline.frames - 1), note)?;
    let mut surf = SurfImages::new(&site);
    let shelter_frames = if has_steady_shelter(sea) { 1 } else { timeline.frames };
    let mut shelter_files = images::shelter_files(&sea.at(timeline.start_s), 0)?;
    let mut surf_files = surf.files(timeline.start_s, 0)?;
    let coast_bytes =
        f64::from(shelter_frames) * total_bytes(&shelter_files) + f64::from(timeline.frames) * total_bytes(&surf_files);
    announce(out, timeline.frames, bake.maps(), coast_bytes);

    let replaces_a_bake = folder::holds_a_bake(out);
    let start = Instant::now();
    for frame in 0..timeline.frames {
        let time_s = timeline.time_s(frame);
        let maps = bake.maps_at(time_s)?;
        let mut files = images::map_files(maps, frame)?;
        if (1..shelter_frames).contains(&frame) {
            shelter_files = images::shelter_files(&sea.at(time_s), frame)?;
        }
        if frame > 0 {
            surf_files = surf.files(time_s, frame)?;
        }
        files.append(&mut shelter_files);
        files.append(&mut surf_files);
        folder::write_frame(out, &files).with_context(|| format!("{}: cannot write frame {frame}", out.display()))?;

        let written = Timeline { frames: frame + 1, ..timeline };
        let description = description::describe(sea, maps, &surf.charts, written);
        save(&out.join(DESCRIPTION_NAME), format!("{description:#}\n").as_bytes())?;

        // The earlier bake goes only now, so that a bake that cannot begin leaves it whole.
        if frame == 0 && replaces_a_bake {
            remove_earlier_bake(out, &files)?;
        }
        show_progress(written.frames, timeline.frames, start);
    }
    note(&format!("Wrote {}", out.join(DESCRIPTION_NAME).display()));
    Ok(())
}

/// The shelter changes only with the weather and the tide, so in a steady sea only the first frame has its images.
fn has_steady_shelter(sea: &Sea) -> bool {
    sea.settings().weather.is_empty() && sea.settings().tides.is_empty()
}

/// Says how much is about to be written, while there is still time to interrupt it.
fn announce(out: &Path, frames: u32, maps: &[BakedMaps], coast_bytes: f64) {
    let bytes = f64::from(frames) * images::map_bytes(maps) as f64 + coast_bytes;
    let size = if bytes < 1e9 { format!("{:.1} MB", bytes / 1e6) } else { format!("{:.1} GB", bytes / 1e9) };
    let plural = if frames == 1 { "" } else { "s" };
    note(&format!("Baking {frames} frame{plural} into {}: about {size}", out.display()));
}

fn total_bytes(files: &[OutputFile]) -> f64 {
    files.iter().map(|file| file.contents.len()).sum::<usize>() as f64
}

fn remove_earlier_bake(out: &Path, first_frame: &[OutputFile]) -> Result<()> {
    let removed = folder::remove_frames_except(out, first_frame)?;
    if removed > 0 {
        note(&format!("Removed {removed} files of the earlier bake"));
    }
    Ok(())
}

/// Rewrites one line on a terminal. In a log, it prints a line for the first frame and for each tenth of the bake.
fn show_progress(done: u32, total: u32, start: Instant) {
    let left_s = start.elapsed().as_secs_f64() * f64::from(total - done) / f64::from(done);
    let line = format!("Frame {done} of {total}, {left_s:.0} s left");
    let whole_tenths = |frames: u32| 10 * frames / total;
    if std::io::stderr().is_terminal() {
        let ending = if done == total { "\n" } else { "" };
        let _ = write!(std::io::stderr(), "\r{line}  {ending}");
    } else if done == 1 || whole_tenths(done) > whole_tenths(done - 1) {
        note(&line);
    }
}

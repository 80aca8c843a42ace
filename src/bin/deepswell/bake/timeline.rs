//! Chooses the times of a bake's frames, from the flags and the sea's loop.

use anyhow::{Result, ensure};

use super::Arguments;
use crate::output::note;

const DEFAULT_FPS: f64 = 30.0;
const MAX_FRAMES: f64 = 1e5;
/// The furthest from zero that a sea's clock runs.
const MAX_TIME_S: f64 = 1e10;
/// A number of frames that is this close to a whole one counts as whole.
const WHOLE_FRAME_TOLERANCE: f64 = 1e-3;

/// Evenly spaced frames.
#[derive(Clone, Copy)]
pub struct Timeline {
    pub frames: u32,
    pub fps: f64,
    /// The sea's time at the first frame.
    pub start_s: f64,
}

impl Timeline {
    /// The frames that the flags ask for. In a sea that loops, a flag that is left out is chosen to fill one loop.
    pub fn new(arguments: &Arguments, loop_s: Option<f64>) -> Result<Self> {
        let fps = match (arguments.fps, arguments.frames, loop_s) {
            (Some(fps), _, _) => fps,
            (None, Some(frames), Some(loop_s)) => f64::from(frames) / loop_s,
            _ => DEFAULT_FPS,
        };
        let frames_per_loop = loop_s.map(|loop_s| loop_s * fps);
        let frames = arguments.frames.map(f64::from).or(frames_per_loop).unwrap_or(1.0);
        ensure!(arguments.frames != Some(0), "--frames is 0; give a number from 1 to {MAX_FRAMES}");
        ensure!((1e-6..=1000.0).contains(&fps), "--fps is {fps}; give a number from 0.000001 to 1000");
        ensure!((0.5..=MAX_FRAMES).contains(&frames), "that is {frames} frames; give from 1 to {MAX_FRAMES}");

        let timeline = Self { frames: frames.round() as u32, fps, start_s: arguments.time };
        timeline.check_times()?;
        if let Some(frames_per_loop) = frames_per_loop {
            timeline.check_loop(frames_per_loop)?;
        }
        Ok(timeline)
    }

    /// The sea's time at a frame, which is counted from 0.
    pub fn time_s(&self, frame: u32) -> f64 {
        self.start_s + f64::from(frame) / self.fps
    }

    fn check_times(&self) -> Result<()> {
        let first_s = self.start_s;
        let last_s = self.time_s(self.frames - 1);
        ensure!(
            first_s.abs() <= MAX_TIME_S && last_s <= MAX_TIME_S,
            "--time is {first_s} and the last frame is at {last_s} s; keep the time within {MAX_TIME_S:e} s of zero"
        );
        Ok(())
    }

    /// Refuses a loop that ends between two frames, and notes a bake that ends in the middle of a loop.
    fn check_loop(&self, frames_per_loop: f64) -> Result<()> {
        let is_whole = (frames_per_loop - frames_per_loop.round()).abs() < WHOLE_FRAME_TOLERANCE;
        ensure!(is_whole, "a loop would be {frames_per_loop} frames; make --loop times --fps a whole number");
        let frames = self.frames;
        if f64::from(frames) % frames_per_loop.round() > WHOLE_FRAME_TOLERANCE {
            note(&format!("A loop is {frames_per_loop:.0} frames, so these {frames} will not repeat without a seam."));
        }
        Ok(())
    }
}

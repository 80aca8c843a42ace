//! `deepswell sample`: writes the water's height, normal and velocity at given places and times, as CSV.
//!
//! Any of the three evaluators can answer, so the command also shows how closely they agree.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use deepswell::glam::{DVec2, DVec3};
#[cfg(feature = "backends")]
use deepswell::gpu::{Gpu, HeightReadback, Ocean, OceanSettings};
use deepswell::{ExactWater, Sea, Water, WaterSample};

use crate::flags::Flags;
use crate::output::note;
use crate::points::{self, Point};

#[derive(clap::Args)]
pub struct Arguments {
    /// Which evaluator answers
    #[arg(long, value_enum, ignore_case = true, default_value_t = Backend::Cpu)]
    backend: Backend,
    /// CSV with the columns x, z and t [default: standard input]
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    /// What floats things
    Cpu,
    /// What is drawn; it leaves velocity empty
    #[cfg(feature = "backends")]
    Gpu,
    /// The direct sum of every wave: about a millisecond a row
    Exact,
}

/// The water at one point.
#[derive(Clone, Copy, Default)]
pub struct Answer {
    pub height_m: f64,
    normal: DVec3,
    /// The GPU's textures hold no velocity.
    velocity_m_s: Option<DVec3>,
}

impl From<WaterSample> for Answer {
    fn from(sample: WaterSample) -> Self {
        Self { height_m: sample.height_m, normal: sample.normal, velocity_m_s: Some(sample.velocity_m_s) }
    }
}

/// A function from one time (s) and many positions (m) to the water at each of them.
type Evaluator<'a> = Box<dyn FnMut(f64, &[DVec2]) -> Result<Vec<Answer>> + 'a>;

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let site = flags.scene()?.site()?;
    let points = read_points(arguments.file.as_deref())?;
    site.bake_ahead(0.0..0.0, note)?;
    let mut evaluator = match arguments.backend {
        Backend::Cpu => cpu(&site.sea),
        Backend::Exact => exact(&site.sea),
        #[cfg(feature = "backends")]
        Backend::Gpu => gpu(crate::graphics::open_headless(flags)?, &site.sea, flags.size)?,
    };
    let answers = evaluate(
        &points,
        Box::new(|time_s, positions_m| {
            site.bake_ahead(time_s..time_s, note)?;
            evaluator(time_s, positions_m)
        }),
    )?;
    Ok(write_csv(&points, &answers)?)
}

/// Reads a file, or standard input if there is none or its name is `-`.
fn read_points(file: Option<&Path>) -> Result<Vec<Point>> {
    if let Some(path) = file.filter(|path| path.as_os_str() != "-") {
        return File::open(path).context("cannot read it").and_then(points::read).context(path.display().to_string());
    }
    if io::stdin().is_terminal() {
        note("Type x,z,t and then a row for each point. End with Ctrl-D.");
    }
    points::read(io::stdin()).context("standard input")
}

/// Answers the points in their own order. They are grouped by time first, since each new time costs an update.
fn evaluate(points: &[Point], mut evaluator: Evaluator) -> Result<Vec<Answer>> {
    let time_of = |row: usize| points[row].time_s;
    let mut rows_by_time: Vec<usize> = (0..points.len()).collect();
    rows_by_time.sort_by(|&first, &second| time_of(first).total_cmp(&time_of(second)));

    let mut answers = vec![Answer::default(); points.len()];
    for rows in rows_by_time.chunk_by(|&first, &second| time_of(first) == time_of(second)) {
        let positions_m: Vec<DVec2> = rows.iter().map(|&row| points[row].position_m).collect();
        for (&row, answer) in rows.iter().zip(evaluator(time_of(rows[0]), &positions_m)?) {
            answers[row] = answer;
        }
    }
    Ok(answers)
}

fn write_csv(points: &[Point], answers: &[Answer]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "x,z,t,height,nx,ny,nz,vx,vy,vz")?;
    for (Point { position_m, time_s }, answer) in points.iter().zip(answers) {
        write!(out, "{:.9},{:.9},{time_s:.9},{:.9}", position_m.x, position_m.y, answer.height_m)?;
        write_vector(&mut out, answer.normal)?;
        match answer.velocity_m_s {
            Some(velocity_m_s) => write_vector(&mut out, velocity_m_s)?,
            None => write!(out, ",,,")?,
        }
        writeln!(out)?;
    }
    out.flush()
}

fn write_vector(out: &mut impl Write, vector: DVec3) -> io::Result<()> {
    // Adding zero turns −0 into 0.
    let DVec3 { x, y, z } = vector + 0.0;
    write!(out, ",{x:.9},{y:.9},{z:.9}")
}

/// The evaluator that floats things.
fn cpu(sea: &Sea) -> Evaluator<'_> {
    let mut water = Water::new(sea);
    Box::new(move |time_s, positions_m| {
        let mut samples = vec![WaterSample::default(); positions_m.len()];
        water.set_time(time_s)?;
        water.samples(positions_m, &mut samples)?;
        Ok(samples.into_iter().map(Answer::from).collect())
    })
}

/// The direct sum of every wave, which is the reference for the other two.
fn exact(sea: &Sea) -> Evaluator<'_> {
    Box::new(|time_s, positions_m| {
        let water = ExactWater::new(sea, time_s)?;
        Ok(positions_m.iter().map(|&position_m| water.sample(position_m).into()).collect())
    })
}

/// The evaluator that is drawn, read back from the ocean's textures. `size` is the FFT's, if not the default.
#[cfg(feature = "backends")]
fn gpu(gpu: Gpu, sea: &Sea, size: Option<u32>) -> Result<Evaluator<'static>> {
    let default = OceanSettings::default();
    let mut ocean = Ocean::new(&gpu.device, &gpu.queue, sea, default.with_size(size.unwrap_or(default.size)))?;
    let mut readback = new_readback(&gpu)?;
    Ok(Box::new(move |time_s, positions_m| read_back(&gpu, &mut ocean, &mut readback, time_s, positions_m)))
}

#[cfg(feature = "backends")]
const POINTS_PER_READBACK: usize = 65_536;

#[cfg(feature = "backends")]
pub fn new_readback(gpu: &Gpu) -> Result<HeightReadback> {
    Ok(HeightReadback::new(&gpu.device, &gpu.queue, POINTS_PER_READBACK)?)
}

/// Brings an ocean to a time, and waits for its answers at any number of positions.
#[cfg(feature = "backends")]
pub fn read_back(
    gpu: &Gpu,
    ocean: &mut Ocean,
    readback: &mut HeightReadback,
    time_s: f64,
    positions_m: &[DVec2],
) -> Result<Vec<Answer>> {
    gpu.run(|encoder| ocean.update_waves(encoder, time_s))??;
    let mut answers = Vec::new();
    for batch in positions_m.chunks(POINTS_PER_READBACK) {
        gpu.run(|encoder| readback.request(encoder, ocean, batch))??;
        let found = readback.receive().context("the graphics device gave no answer; update its driver")?;
        for (&height_m, &normal) in found.heights_m.iter().zip(&found.normals) {
            answers.push(Answer { height_m, normal, velocity_m_s: None });
        }
    }
    Ok(answers)
}

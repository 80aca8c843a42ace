//! `deepswell sample`: the water at given places and times, by any of the three evaluators.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use deepswell::glam::{DVec2, DVec3};
use deepswell::{ExactWater, Sea, Water, WaterSample};

use crate::flags::Flags;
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

#[derive(Clone, Copy, Default)]
pub struct Answer {
    pub height_m: f64,
    normal: DVec3,
    velocity_m_s: Option<DVec3>,
}

impl From<WaterSample> for Answer {
    fn from(sample: WaterSample) -> Self {
        Self { height_m: sample.height_m, normal: sample.normal, velocity_m_s: Some(sample.velocity_m_s) }
    }
}

/// Answers for many positions at one time.
pub type Evaluator<'a> = Box<dyn FnMut(f64, &[DVec2]) -> Result<Vec<Answer>> + 'a>;

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let sea = flags.scene()?.site()?.sea;
    let points = match arguments.file.as_ref().filter(|path| path.as_os_str() != "-") {
        Some(path) => std::fs::File::open(path)
            .context("cannot read it")
            .and_then(points::read)
            .context(path.display().to_string())?,
        None => {
            if io::stdin().is_terminal() {
                crate::output::note("Type x,z,t and then a row for each point. End with Ctrl-D.");
            }
            points::read(io::stdin()).context("standard input")?
        }
    };
    let evaluator = match arguments.backend {
        Backend::Cpu => cpu(&sea),
        Backend::Exact => exact(&sea),
        #[cfg(feature = "backends")]
        Backend::Gpu => gpu(crate::graphics::open_headless(flags)?, &sea, flags.size)?,
    };
    Ok(write(&points, &answer(&points, evaluator)?)?)
}

/// Visits each time once, in whatever order the rows are.
fn answer(points: &[Point], mut evaluator: Evaluator) -> Result<Vec<Answer>> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| points[a].time_s.total_cmp(&points[b].time_s));
    let mut answers = vec![Answer::default(); points.len()];
    for rows in order.chunk_by(|&a, &b| points[a].time_s == points[b].time_s) {
        let positions_m: Vec<DVec2> = rows.iter().map(|&row| points[row].position_m).collect();
        for (&row, answer) in rows.iter().zip(evaluator(points[rows[0]].time_s, &positions_m)?) {
            answers[row] = answer;
        }
    }
    Ok(answers)
}

fn write(points: &[Point], answers: &[Answer]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "x,z,t,height,nx,ny,nz,vx,vy,vz")?;
    for (Point { position_m, time_s }, Answer { height_m, normal, velocity_m_s }) in points.iter().zip(answers) {
        write!(out, "{:.9},{:.9},{time_s:.9},{height_m:.9}", position_m.x, position_m.y)?;
        for vector in [Some(*normal), *velocity_m_s] {
            // Adding zero turns −0 into 0.
            match vector.map(|it| it + 0.0) {
                Some(DVec3 { x, y, z }) => write!(out, ",{x:.9},{y:.9},{z:.9}")?,
                None => write!(out, ",,,")?,
            }
        }
        writeln!(out)?;
    }
    out.flush()
}

fn cpu(sea: &Sea) -> Evaluator<'_> {
    let mut water = Water::new(sea);
    Box::new(move |time_s, positions_m| {
        let mut samples = vec![WaterSample::default(); positions_m.len()];
        water.set_time(time_s)?;
        water.samples(positions_m, &mut samples)?;
        Ok(samples.into_iter().map(Answer::from).collect())
    })
}

pub fn exact(sea: &Sea) -> Evaluator<'_> {
    Box::new(|time_s, positions_m| {
        let water = ExactWater::new(sea, time_s)?;
        Ok(positions_m.iter().map(|&at| water.sample(at).into()).collect())
    })
}

#[cfg(feature = "backends")]
pub fn gpu(gpu: deepswell::gpu::Gpu, sea: &Sea, size: Option<u32>) -> Result<Evaluator<'static>> {
    use deepswell::gpu::{HeightReadback, Ocean, OceanSettings};
    const BATCH: usize = 65_536;
    let usual = OceanSettings::default();
    let mut ocean = Ocean::new(&gpu.device, &gpu.queue, sea, usual.with_size(size.unwrap_or(usual.size)))?;
    let mut readback = HeightReadback::new(&gpu.device, &gpu.queue, BATCH)?;
    Ok(Box::new(move |time_s, positions_m| {
        gpu.run(|encoder| ocean.update_waves(encoder, time_s))??;
        let mut answers = Vec::new();
        for batch in positions_m.chunks(BATCH) {
            gpu.run(|encoder| readback.request(encoder, &ocean, batch))??;
            let found = readback.receive().context("the graphics device gave no answer; update its driver")?;
            let pairs = found.heights_m.iter().zip(&found.normals);
            answers.extend(pairs.map(|(&height_m, &normal)| Answer { height_m, normal, velocity_m_s: None }));
        }
        Ok(answers)
    }))
}

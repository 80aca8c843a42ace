//! `deepswell bench`: times every FFT kernel at every size on this machine's adapter, and checks its accuracy.
//!
//! `cargo bench --bench fft` runs this command.

mod kernels;
mod ocean;
mod report;
mod sampling;
pub mod timing;
mod transforms;

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use deepswell::gpu::{FftKernel, FftSettings, Gpu, OceanSettings};

use kernels::{Kernel, Shape};
use sampling::Times;
use transforms::{BATCH, Measurement};

use crate::flags::Flags;
use crate::output::file_ending_in;
use crate::plot::{self, Axis, Line};

/// The base-2 logarithms of the sizes that are run by default, from 16 to 2048.
const DEFAULT_SIZE_EXPONENTS: RangeInclusive<u32> = 4..=11;
const CSV_HEADER: &str = "kernel,size,batch,ms,error";

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one page about this adapter in about a minute, to paste into a bug report
    #[arg(long, conflicts_with_all = ["csv", "kernels", "shape", "plot"])]
    report: bool,
    /// Print only kernel,size,batch,ms,error
    #[arg(long)]
    csv: bool,
    /// Powers of two from 16 to 2048 [default: all]
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true, value_name = "N,N")]
    sizes: Vec<u32>,
    /// [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAME,NAME")]
    kernels: Vec<Kernel>,
    /// The shape of the fused kernel, in the ocean too; auto suits it to the adapter
    #[arg(long, value_name = "NAME", default_value = "auto")]
    shape: Shape,
    /// Where the plot goes [default: fft.svg, and none with --csv]
    #[arg(long, value_name = "FILE.svg", value_parser = file_ending_in("svg"))]
    plot: Option<PathBuf>,
}

impl Arguments {
    /// The sizes of `--sizes` and `--size`, or else all of them.
    fn sizes(&self, flags: &Flags) -> Result<Vec<u32>> {
        let mut sizes = self.sizes.clone();
        sizes.extend(flags.size);
        if sizes.is_empty() {
            sizes.extend(DEFAULT_SIZE_EXPONENTS.map(|exponent| 1 << exponent));
        }
        for &size in &sizes {
            FftSettings::new(size).check()?;
        }
        Ok(sizes)
    }

    fn kernels(&self) -> &[Kernel] {
        if self.kernels.is_empty() { Kernel::value_variants() } else { &self.kernels }
    }

    fn plot_path(&self) -> Option<&Path> {
        let default = (!self.csv).then_some(Path::new("fft.svg"));
        self.plot.as_deref().or(default)
    }
}

/// One row of the report.
struct Row {
    kernel: Kernel,
    size: u32,
    measurement: Measurement,
}

impl Row {
    fn to_csv(&self) -> String {
        let Self { kernel, size, measurement: Measurement { batch, times, error, .. } } = self;
        format!("{kernel},{size},{batch},{:.6},{error:.2e}", times.median_ms)
    }

    fn to_table(&self) -> String {
        let Self { kernel, size, measurement: Measurement { batch, times, memory_bytes, error } } = self;
        let Times { median_ms, p95_ms, samples } = times;
        let memory_mb = *memory_bytes as f64 / 1e6;
        format!(
            "{kernel:<13}{size:>5}{batch:>7}{median_ms:>12.4}{p95_ms:>12.4}{samples:>9}{memory_mb:>11.2}{error:>10.1e}"
        )
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let sea = flags.sea()?;
    let sizes = arguments.sizes(flags)?;
    let gpu = crate::graphics::open_headless(flags)?;
    if arguments.report {
        return report::print(&gpu, &sea, &sizes, flags);
    }

    // A whole run takes minutes, so each row is printed as soon as it is measured.
    let mut out = std::io::stdout();
    writeln!(out, "{}", if arguments.csv { CSV_HEADER.to_owned() } else { table_heading(&gpu, arguments.shape) })?;
    let mut rows = Vec::new();
    for size in sizes {
        for &kernel in arguments.kernels() {
            let Some(measurement) = kernels::measure(&gpu, &sea, kernel, arguments.shape, size)? else { continue };
            let row = Row { kernel, size, measurement };
            writeln!(out, "{}", if arguments.csv { row.to_csv() } else { row.to_table() })?;
            rows.push(row);
        }
    }
    ensure!(!rows.is_empty(), "the ocean runs only from 128 to 1024; give one of those sizes");

    if let Some(path) = arguments.plot_path() {
        save_plot(path, &gpu, arguments.kernels(), &rows)?;
        if !arguments.csv {
            writeln!(out, "\nThe plot is in {}", path.display())?;
        }
    }
    Ok(())
}

fn table_heading(gpu: &Gpu, shape: Shape) -> String {
    format!(
        "{}\n\
         Error:   relative RMS against an f64 transform; for the ocean, of heights against the direct sum\n\
         rustfft runs on one CPU core. ocean-step is evolve, FFT and the top level of three maps.\n\
         ocean-update is all of an update, with the foam and the mip levels.\n\n\
         kernel        size  batch   median ms      p95 ms  samples  memory MB     error",
        adapter_lines(gpu, shape.fused_kernel()),
    )
}

/// The lines that say what was measured, and how.
fn adapter_lines(gpu: &Gpu, fused_kernel: FftKernel) -> String {
    let info = gpu.adapter.get_info();
    let caution = if gpu.is_software() { ", a software adapter: these are not a GPU's times" } else { "" };
    let usual_size = OceanSettings::default().size;
    format!(
        "Adapter: {} ({:?}, {:04x}:{:04x}){caution}\n\
         Driver:  {} {} ({})\n\
         Shape:   fused is {} at size {usual_size}\n\
         Timing:  {}",
        info.name,
        info.device_type,
        info.vendor,
        info.device,
        info.driver,
        info.driver_info,
        info.backend,
        kernels::name_of(fused_kernel.resolved(&gpu.device, usual_size)),
        timing::METHOD,
    )
}

/// Plots each kernel's time against its size, on logarithmic axes.
fn save_plot(path: &Path, gpu: &Gpu, kernels: &[Kernel], rows: &[Row]) -> Result<()> {
    let mut lines = Vec::new();
    for &kernel in kernels {
        let own_rows = rows.iter().filter(|row| row.kernel == kernel);
        let points = own_rows.map(|row| (f64::from(row.size).log2(), row.measurement.times.median_ms.log10()));
        lines.push(Line::new(kernel.to_string(), points.collect()));
    }
    let x_axis = Axis { title: "size", label: size_label };
    let y_axis = Axis { title: "median time (ms)", label: time_label };
    let title = format!("{BATCH} inverse 2D FFTs on {}", gpu.adapter.get_info().name);
    plot::save(path, &title, x_axis, y_axis, &lines)
}

/// Labels only the powers of two.
fn size_label(log2_size: &f64) -> String {
    if log2_size.fract() == 0.0 { log2_size.exp2().to_string() } else { String::new() }
}

/// Gives a shorter time more decimals.
fn time_label(log10_ms: &f64) -> String {
    let decimals = (1.0 - log10_ms).clamp(0.0, 6.0) as usize;
    format!("{:.decimals$}", 10_f64.powf(*log10_ms))
}

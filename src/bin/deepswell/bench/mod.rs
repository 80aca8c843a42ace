//! `deepswell bench`, which `cargo bench --bench fft` also runs: every FFT size and kernel on this machine's adapter.

mod cases;
pub mod timing;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use deepswell::gpu::{FftSettings, Gpu};

use cases::{BATCH, Kernel, Row};

use crate::flags::Flags;
use crate::output::file_ending_in;
use crate::plot::{self, Axis};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print only kernel,size,batch,ms,error
    #[arg(long)]
    csv: bool,
    /// Powers of two from 16 to 2048 [default: all]
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true, value_name = "N,N")]
    sizes: Vec<u32>,
    /// [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAME,NAME")]
    kernels: Vec<Kernel>,
    /// Where the plot goes [default: fft.svg, and none with --csv]
    #[arg(long, value_name = "FILE.svg", value_parser = file_ending_in("svg"))]
    plot: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let sea = flags.sea()?;
    let mut sizes: Vec<u32> = arguments.sizes.iter().copied().chain(flags.size).collect();
    if sizes.is_empty() {
        sizes.extend((4..=11).map(|power| 1 << power));
    }
    sizes.iter().try_for_each(|&size| FftSettings::new(size).check())?;
    let kernels = if arguments.kernels.is_empty() { clap::ValueEnum::value_variants() } else { &arguments.kernels[..] };
    let gpu = crate::graphics::open_headless(flags)?;

    let mut out = std::io::stdout();
    writeln!(out, "{}", if arguments.csv { "kernel,size,batch,ms,error".to_owned() } else { heading(&gpu) })?;
    let mut rows = Vec::new();
    for (size, kernel) in sizes.iter().flat_map(|&size| kernels.iter().map(move |&kernel| (size, kernel))) {
        let Some(row) = cases::measure(&gpu, &sea, kernel, size)? else { continue };
        let Row { batch, error, times: timing::Times { median_ms, p95_ms, samples }, .. } = row;
        if arguments.csv {
            writeln!(out, "{kernel},{size},{batch},{median_ms:.6},{error:.2e}")?;
        } else {
            let megabytes = row.bytes as f64 / 1e6;
            writeln!(
                out,
                "{kernel:<11}{size:>5}{batch:>7}{median_ms:>12.4}{p95_ms:>12.4}{samples:>9}{megabytes:>11.2}{error:>10.1e}"
            )?;
        }
        rows.push(row);
    }

    anyhow::ensure!(!rows.is_empty(), "ocean-step runs only from 128 to 1024; give one of those sizes");
    if let Some(path) = arguments.plot.as_deref().or((!arguments.csv).then_some(Path::new("fft.svg"))) {
        save_plot(path, &gpu, kernels, &rows)?;
        if !arguments.csv {
            writeln!(out, "\nThe plot is in {}", path.display())?;
        }
    }
    Ok(())
}

fn heading(gpu: &Gpu) -> String {
    let info = gpu.adapter.get_info();
    let caution = if gpu.is_software() { ", a software adapter: these are not a GPU's times" } else { "" };
    format!(
        "Adapter: {}{caution}\n\
         Driver:  {} {} ({})\n\
         Timing:  {}\n\
         Error:   relative RMS against an f64 transform; for ocean-step, of heights against the direct sum\n\
         rustfft runs on one CPU core. ocean-step is evolve, FFT and the top level of three maps.\n\n\
         kernel      size  batch   median ms      p95 ms  samples  memory MB     error",
        info.name,
        info.driver,
        info.driver_info,
        info.backend,
        timing::METHOD,
    )
}

fn save_plot(path: &Path, gpu: &Gpu, kernels: &[Kernel], rows: &[Row]) -> Result<()> {
    let line = |&kernel: &Kernel| {
        let own = rows.iter().filter(|row| row.kernel == kernel);
        (kernel.to_string(), own.map(|row| (f64::from(row.size).log2(), row.times.median_ms.log10())).collect())
    };
    let axes = [
        Axis {
            title: "size",
            label: |power| if power.fract() == 0.0 { power.exp2().to_string() } else { String::new() },
        },
        Axis {
            title: "median time (ms)",
            label: |power| format!("{:.*}", (1.0 - power).clamp(0.0, 6.0) as usize, 10_f64.powf(*power)),
        },
    ];
    let title = format!("{BATCH} inverse 2D FFTs on {}", gpu.adapter.get_info().name);
    plot::save(path, &title, axes, &kernels.iter().map(line).collect::<Vec<_>>())
}

//! The harness of every `cargo bench` program, the C crate's included.
//!
//! A benchmark lists its [`Case`]s and calls [`report`], which times them side by side and prints a table, or CSV with
//! `--csv`. The GPU's benchmarks are commands of `deepswell`, so that users can run them too, and [`run_command`] starts
//! those. Both kinds are timed by the same `sampling` module.
#![allow(dead_code, reason = "each benchmark uses its own part")]

#[path = "../../src/bin/deepswell/bench/sampling.rs"]
mod sampling;

use std::collections::HashMap;
use std::convert::Infallible;
use std::io::{self, Write};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use sampling::Plan;

/// Samples are short and many, so that the cases take turns often.
const PLAN: Plan = Plan::new(Duration::from_millis(5), 41);

/// One piece of work to be timed.
pub struct Case<'a> {
    name: &'static str,
    description: &'static str,
    items_per_run: usize,
    run: Box<dyn FnMut() + 'a>,
}

impl<'a> Case<'a> {
    /// A case whose `run` handles `items_per_run` items, such as queries or ticks. The report gives the time of one item.
    pub fn new(name: &'static str, description: &'static str, items_per_run: usize, run: impl FnMut() + 'a) -> Self {
        Self { name, description, items_per_run, run: Box::new(run) }
    }

    fn time_runs(&mut self, runs: u32) -> Duration {
        // The other cases have run since this one did, so one untimed run brings its data back into the caches.
        (self.run)();
        time(|| {
            for _ in 0..runs {
                (self.run)();
            }
        })
    }
}

/// The unit of time that a report is printed in.
#[derive(Clone, Copy)]
pub struct Unit {
    symbol: &'static str,
    per_millisecond: f64,
}

impl Unit {
    pub const NANOSECONDS: Self = Self { symbol: "ns", per_millisecond: 1e6 };
    pub const MICROSECONDS: Self = Self { symbol: "us", per_millisecond: 1e3 };
    pub const MILLISECONDS: Self = Self { symbol: "ms", per_millisecond: 1.0 };
}

/// Times the cases in turns, and prints each one's median time for one item.
pub fn report(title: &str, unit: Unit, cases: &mut [Case]) -> io::Result<()> {
    report_and_keep(title, unit, cases).map(drop)
}

/// A version of [`report`] that also returns the times, by the cases' names.
pub fn report_and_keep(title: &str, unit: Unit, cases: &mut [Case]) -> io::Result<HashMap<&'static str, f64>> {
    let Ok(all_times) = {
        let mut workloads: Vec<_> =
            cases.iter_mut().map(|case| move |runs| Ok::<_, Infallible>(case.time_runs(runs))).collect();
        sampling::measure(PLAN, &mut workloads)
    };

    let is_csv = is_csv();
    let mut times_by_name = HashMap::new();
    let symbol = unit.symbol;
    print_line(&if is_csv { format!("case,{symbol}") } else { format!("{title}; medians.") })?;
    for (Case { name, description, items_per_run, .. }, times) in cases.iter().zip(all_times) {
        let time = times.median_ms * unit.per_millisecond / *items_per_run as f64;
        times_by_name.insert(*name, time);
        if is_csv {
            print_line(&format!("{name},{time:.3}"))?;
        } else {
            print_line(&format!("{name:<17}{time:>11.2} {symbol}  {description}"))?;
        }
    }
    Ok(times_by_name)
}

/// Whether standard output is to hold only CSV.
pub fn is_csv() -> bool {
    std::env::args().any(|argument| argument == "--csv")
}

/// How long one call of `work` takes. It is for a simulation that runs on, and so cannot be repeated as a [`Case`] is.
pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Prints a line of a report. A reader that has closed the pipe, as `head` does, is not an error.
pub fn print_line(line: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Runs a command of the `deepswell` executable, followed by this benchmark's own arguments.
pub fn run_command(executable: &str, command: &[&str]) -> io::Result<ExitCode> {
    // Cargo passes `--bench` to every benchmark.
    let arguments = std::env::args_os().skip(1).filter(|argument| argument != "--bench");
    let status = Command::new(executable).args(command).args(arguments).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

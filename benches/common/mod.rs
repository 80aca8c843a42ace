//! Times some cases beside each other, and prints a table or, with `--csv`, CSV.

use std::io::Write;
use std::time::Instant;

pub struct Case<'a> {
    name: &'static str,
    about: &'static str,
    /// How many of the thing measured one run does.
    items: usize,
    run: Box<dyn FnMut() + 'a>,
}

pub fn case<'a>(name: &'static str, about: &'static str, items: usize, run: impl FnMut() + 'a) -> Case<'a> {
    Case { name, about, items, run: Box::new(run) }
}

/// Each case's median time (ns) for one item. The cases take turns, so that a busy spell slows them all alike.
fn medians(cases: &mut [Case]) -> Vec<f64> {
    const ROUNDS: usize = 41;
    let mut times = vec![Vec::new(); cases.len()];
    for _ in 0..ROUNDS {
        // A case that takes a good part of a second needs few rounds.
        for (case, times) in cases.iter_mut().zip(&mut times).filter(|it| it.1.get(2).is_none_or(|&ns| ns < 2e8)) {
            (case.run)();
            let (start, mut runs) = (Instant::now(), 0);
            while start.elapsed().as_millis() < 5 {
                (case.run)();
                runs += 1;
            }
            times.push(start.elapsed().as_nanos() as f64 / (runs * case.items) as f64);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    times.iter().map(|times| times[times.len() / 2]).collect()
}

/// `unit` is the name of the unit of time, and its length in nanoseconds.
pub fn report(title: &str, (unit, unit_ns): (&str, f64), cases: &mut [Case]) -> std::io::Result<()> {
    let (times_ns, csv) = (medians(cases), std::env::args().any(|argument| argument == "--csv"));
    let mut report = if csv { format!("case,{unit}\n") } else { format!("{title}; medians.\n") };
    for (Case { name, about, .. }, time) in cases.iter().zip(times_ns.into_iter().map(|ns| ns / unit_ns)) {
        report +=
            &if csv { format!("{name},{time:.3}\n") } else { format!("{name:<17}{time:>11.2} {unit}  {about}\n") };
    }
    match std::io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error),
        _ => Ok(()),
    }
}

//! The standings of a race, as a table and as JSON.

use std::fmt::Write;

use deepswell::World;
use deepswell::glam::Vec3Swizzles;
use serde::Serialize;

use super::course::Course;
use super::{Race, Racer};

#[derive(Serialize)]
pub struct Standing<'a> {
    place: usize,
    name: &'a str,
    /// The laps that have been completed.
    laps: u32,
    best_lap_s: Option<f64>,
    total_s: Option<f64>,
}

/// Those who have finished come first, and then the rest by how far they have got.
pub fn standings<'a>(race: &'a Race, world: &World) -> Vec<Standing<'a>> {
    let to_next_gate_m = |racer: &Racer| {
        let gate_m = race.course.gate(racer.gates_passed).middle_m;
        world.state(racer.boat).map_or(f64::INFINITY, |state| state.position_m.xz().distance(gate_m))
    };
    let rank =
        |racer: &Racer| (racer.total_s.unwrap_or(f64::INFINITY), -f64::from(racer.gates_passed), to_next_gate_m(racer));
    let mut racers: Vec<&Racer> = race.racers.iter().collect();
    racers.sort_by(|first, second| {
        let (first, second) = (rank(first), rank(second));
        first.0.total_cmp(&second.0).then(first.1.total_cmp(&second.1)).then(first.2.total_cmp(&second.2))
    });
    let standing = |(racer, place): (&'a Racer, usize)| Standing {
        place,
        name: &racer.name,
        laps: racer.gates_passed.saturating_sub(1) / Course::GATES,
        best_lap_s: racer.best_lap_s,
        total_s: racer.total_s,
    };
    racers.into_iter().zip(1..).map(standing).collect()
}

pub fn table(race: &Race, world: &World) -> String {
    const MAX_NAME_CHARACTERS: usize = 24;
    let seconds = |time_s: Option<f64>| time_s.map_or_else(|| "-".to_owned(), |time_s| format!("{time_s:.2}"));
    let width = race.racers.iter().map(|racer| racer.name.chars().count()).fold(6, usize::max).min(MAX_NAME_CHARACTERS);
    let mut table = format!("   {:width$}  Laps  Best lap     Time", "Driver");
    for Standing { place, name, laps, best_lap_s, total_s } in standings(race, world) {
        // Names come from other machines.
        let name: String = name.chars().filter(|letter| !letter.is_control()).take(width).collect();
        _ = write!(
            table,
            "\n{place:>2} {name:width$} {laps:>2}/{:<2} {:>9} {:>8}",
            race.laps,
            seconds(best_lap_s),
            seconds(total_s)
        );
    }
    table
}

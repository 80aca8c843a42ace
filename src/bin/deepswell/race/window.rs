//! The race in a window: the keys, the standings, and the way to the next gate.

use std::path::Path;

use anyhow::Result;
use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::viewer::{DisplaySettings, Key, WorldFrame, WorldWindow};
use deepswell::{BodyState, Controls};

use super::play::Begin;
use super::session::{Session, Standalone};
use super::{Race, Racer, results};

const HELP: &str = "Arrows or WASD drive, and Space turns harder.";
const STANDALONE_HELP: &str = "F6 saves, and F7 goes back to that.";
/// A key puts the helm over by this much, and by all of it with the space bar.
const KEY_HELM: f64 = 0.6;
/// Names are shown over the boats within this distance.
const NAME_RANGE_M: f64 = 90.0;
/// A gate is said to be to one side when it is this far off the bow.
const OFF_THE_BOW_RAD: f64 = 0.5;

pub fn run(begin: Begin, boat: ShipFile, display: DisplaySettings, save_path: &Path) -> Result<()> {
    let mut window = WorldWindow::default();
    window.display = display;
    window.ships = vec![boat.into()];
    let (mut begin, mut session, mut notice) = (Some(begin), None, String::new());
    let mut update = |frame: &mut WorldFrame| -> Result<()> {
        if let Some(begin) = begin.take() {
            session = Some(begin()?);
        }
        let Some(session) = &mut session else { return Ok(()) };
        if let Session::Standalone(local) = session {
            handle_save_keys(frame, local, save_path, &mut notice);
        }
        session.advance(frame.elapsed_s(), Some(controls(frame)))?;
        Ok(draw(frame, session, &notice)?)
    };
    let mut outcome = Ok(());
    window.run(|frame| {
        outcome = update(frame);
        if outcome.is_err() || crate::interrupt::is_raised() {
            frame.quit();
        }
        Ok(())
    })?;
    outcome
}

fn controls(frame: &WorldFrame) -> Controls {
    let axis = |keys: [Key; 2], letters: [char; 2]| {
        (frame.axis(keys[0], keys[1]) + frame.axis(Key::Char(letters[0]), Key::Char(letters[1]))).clamp(-1.0, 1.0)
    };
    let helm = axis([Key::Left, Key::Right], ['a', 'd']) * if frame.is_held(Key::Space) { 1.0 } else { KEY_HELM };
    Controls::default().with_helm(helm).with_throttle(axis([Key::Down, Key::Up], ['s', 'w']))
}

fn handle_save_keys(frame: &WorldFrame, local: &mut Standalone, path: &Path, notice: &mut String) {
    let outcome = if frame.was_pressed(Key::Function(6)) {
        local.save(path).map(|()| format!("Saved {}", path.display()))
    } else if frame.was_pressed(Key::Function(7)) {
        Standalone::resume(path).map(|resumed| *local = resumed).map(|()| format!("Resumed {}", path.display()))
    } else {
        return;
    };
    *notice = outcome.unwrap_or_else(|error| format!("{error:#}"));
}

fn draw(frame: &mut WorldFrame, session: &Session, notice: &str) -> deepswell::Result<()> {
    let Some((race, world)) = session.view() else {
        frame.text("Joining the race");
        return Ok(());
    };
    frame.draw(world, session.time_s(), |id| session.drawn_state(id))?;
    let own = session.own_boat().and_then(|boat| race.racer_in(boat).zip(session.drawn_state(boat)));
    let Some((racer, state)) = own else { return Ok(()) };
    frame.chase(world, racer.boat, state);

    for other in race.racers.iter().filter(|other| other.boat != racer.boat) {
        let near =
            session.drawn_state(other.boat).filter(|other| other.position_m.distance(state.position_m) < NAME_RANGE_M);
        if let Some(other_state) = near {
            frame.label(other_state.position_m + DVec3::Y * 1.8, &other.name);
        }
    }
    if racer.total_s.is_none() {
        let gate_m = race.course.gate(racer.gates_passed).middle_m;
        frame.label(
            DVec3::new(gate_m.x, 4.0, gate_m.y),
            &format!("Gate, {:.0} m", gate_m.distance(state.position_m.xz())),
        );
    }
    let mut lines = vec![headline(race, racer, &state, session.time_s()), results::table(race, world)];
    if !race.has_started(session.time_s()) {
        lines.push(HELP.to_owned());
        lines.extend(matches!(session, Session::Standalone(_)).then(|| STANDALONE_HELP.to_owned()));
    }
    lines.extend((!notice.is_empty()).then(|| notice.to_owned()));
    frame.text(&lines.join("\n"));
    Ok(())
}

fn headline(race: &Race, racer: &Racer, state: &BodyState, time_s: f64) -> String {
    let racing_s = time_s - race.start_s.unwrap_or(time_s);
    if racing_s < 0.0 {
        return format!("The start is in {:.0}", -racing_s.floor());
    }
    if race.end_s.is_some_and(|end_s| time_s >= end_s) {
        return "The race is over, and another starts soon".to_owned();
    }
    if racer.total_s.is_some() {
        return "Finished".to_owned();
    }
    let gate = race.course.gate(racer.gates_passed);
    let to_gate_m = gate.middle_m - state.position_m.xz();
    let hint = match (state.world_from_body * DVec3::X).xz().angle_to(to_gate_m) {
        _ if to_gate_m.length() < 0.5 * gate.width_m => "",
        bearing_rad if bearing_rad > OFF_THE_BOW_RAD => "The gate is to the right >>",
        bearing_rad if bearing_rad < -OFF_THE_BOW_RAD => "<< The gate is to the left",
        _ => "",
    };
    format!("{racing_s:5.1} s  {hint}")
}

//! Floats a boat on the open sea, with no GPU: `cargo run --release --example float`.

use std::io::Write;

use deepswell::glam::{DVec3, EulerRot};
use deepswell::{BodySettings, Sea, SeaSettings, Waves, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Waves 2 m high come from 30° off the bow.
    let sea = Sea::new(&SeaSettings::new(Waves::height(2.0, 7.0).coming_from(30_f64.to_radians())))?;
    let mut world = World::new(&sea);
    // Eight probes are laid out from the length, height and beam.
    let boat = world.add(&BodySettings::floating_box(DVec3::new(8.0, 2.0, 3.0), 15_000.0))?;

    let mut out = std::io::stdout();
    writeln!(out, "time (s)  heave (m)  pitch (°)  roll (°)")?;
    for time_s in (0..=20).map(f64::from) {
        world.advance_to(time_s)?;
        let state = world.state(boat).ok_or("the boat has gone")?;
        let (_yaw, pitch, roll) = state.world_from_body.to_euler(EulerRot::YZX);
        writeln!(
            out,
            "{time_s:8.0} {:10.2} {:10.1} {:9.1}",
            state.position_m.y,
            pitch.to_degrees(),
            roll.to_degrees()
        )?;
    }
    Ok(())
}

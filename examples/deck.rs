//! A sailor walks to the wheel of a rolling ship and steers it, with no GPU: `cargo run --release --example deck`.

use std::io::Write;

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{Berth, Command, Controller, Motion, Sea, SeaSettings, StationKind, Waves, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(&Sea::new(&SeaSettings::new(Waves::height(4.0, 9.0)))?);
    let brig = ShipFile::brig().settings;
    let ship = world.add_ship(&brig, Berth::default().heading(1.2))?;
    let wheel =
        brig.deck.stations().iter().find(|station| station.kind == StationKind::Helm).ok_or("there is no wheel")?;
    // A character's position is given in the frame of its base, which here is the ship.
    let sailor = world.add_character(&Controller::default(), Some(ship), wheel.position_m - DVec3::X * 2.0)?;

    let mut out = std::io::stdout();
    for tick in 0..600 {
        let character = *world.character(sailor).ok_or("the sailor has gone")?;
        let to_wheel_m = (wheel.position_m - character.position_m).xz();
        let command = match character.motion {
            // Half helm to starboard and full ahead, for each second that this is held.
            Motion::Working(_) => Command::default().with_work(DVec2::new(0.5, 1.0)),
            _ => Command::walk(character.to_world(to_wheel_m.normalize_or_zero()))
                .with_interact(to_wheel_m.length() < 0.5),
        };
        world.command(sailor, command)?;
        world.step()?;

        for event in world.events() {
            writeln!(out, "{event:?}")?;
        }
        if tick % 60 == 0 {
            let aboard_m = character.position_m;
            let world_m = character.world_position_m();
            let lean_rad = character.animation().lean_rad;
            writeln!(out, "aboard at {aboard_m:.3}, in the world at {world_m:.1}, leaning {lean_rad:.2}")?;
        }
    }
    Ok(())
}

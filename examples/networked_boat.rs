//! A networked boat from scratch. Everyone who joins gets a speedboat, and can throw crates overboard.
//!
//!     cargo run --release --example networked_boat           # Serves, and prints a join code.
//!     cargo run --release --example networked_boat -- CODE   # Drives with the arrows. Space throws a crate.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Instant;

use deepswell::glam::{DVec2, DVec3};
use deepswell::import::{BuiltInShip, ShipFile};
use deepswell::netcode::{
    GameState, Identity, JoinCode, Pawn, Socket, WorldClient, WorldClientSettings, WorldServer, WorldServerEvent,
};
use deepswell::viewer::{Key, WorldWindow};
use deepswell::{Berth, BodyId, BodySettings, BodyState, Controls, Result, Sea, SeaSettings, Waves, World};
use serde::{Deserialize, Serialize};

const MAX_CRATES: usize = 40;

/// What the clients need to know besides the world.
#[derive(Default, Serialize, Deserialize)]
struct Harbour {
    crates: Vec<BodyId>,
}

#[derive(Serialize, Deserialize)]
struct ThrowCrate;

impl GameState for Harbour {
    const NAME: &'static str = "networked boat 1";
    type Message = ThrowCrate;
}

fn serve() -> Result<()> {
    let speedboat = ShipFile::built_in(BuiltInShip::Speedboat);
    let world = World::new(&Sea::new(&SeaSettings::new(Waves::height(0.8, 6.0)))?);
    let identity = Identity::generate()?;
    let mut server = WorldServer::new(world, Harbour::default(), &identity, Default::default())?;
    // Bind 0.0.0.0 to be reached from other machines, and put this machine's address in the code.
    let mut socket = Socket::bind(([127, 0, 0, 1], 0).into())?;
    println!("{}", identity.join_code(socket.address()));

    let (mut boats, mut berths_used) = (BTreeMap::new(), 0.0);
    server.serve(&mut socket, |server, _| {
        while let Some(event) = server.poll_event() {
            let (harbour, world) = server.parts_mut();
            match event {
                WorldServerEvent::Joined(client, _) => {
                    berths_used += 1.0;
                    let boat = world.add_ship(&speedboat.settings, Berth::at(DVec2::Y * 8.0 * berths_used))?;
                    boats.insert(client, boat);
                    server.possess(client, Pawn::Boat(boat))?;
                }
                WorldServerEvent::Left(client, _) => _ = boats.remove(&client).map(|boat| world.remove(boat)),
                WorldServerEvent::Message(client, ThrowCrate) => throw_crate(harbour, world, boats[&client])?,
                _ => {}
            }
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// The server only changes its world. Every client then gains and loses the same bodies.
fn throw_crate(harbour: &mut Harbour, world: &mut World, boat: BodyId) -> Result<()> {
    let Some(boat) = world.state(boat) else { return Ok(()) };
    let id = world.add(&BodySettings::floating_box(DVec3::splat(0.6), 40.0))?;
    let throw_m_s = boat.velocity_m_s + boat.world_from_body * DVec3::new(8.0, 5.0, 2.0);
    world.set_state(id, BodyState::at(boat.position_m + DVec3::Y * 2.0).with_velocities(throw_m_s, DVec3::X))?;
    harbour.crates.push(id);
    if harbour.crates.len() > MAX_CRATES {
        world.remove(harbour.crates.remove(0));
    }
    Ok(())
}

fn drive(code: &JoinCode) -> Result<()> {
    let mut window = WorldWindow::default();
    window.ships.push(ShipFile::built_in(BuiltInShip::Speedboat).into());
    let (mut socket, address) = Socket::toward(code)?;
    let mut connected: Option<WorldClient<Harbour>> = None;

    window.run(|frame| {
        // A window can take seconds to open, so the client starts with the first frame.
        let client = match &mut connected {
            Some(client) => client,
            None => {
                connected.insert(WorldClient::new(Instant::now(), address, code, WorldClientSettings::new("Skipper"))?)
            }
        };
        let controls = Controls::default()
            .with_helm(frame.axis(Key::Left, Key::Right))
            .with_throttle(frame.axis(Key::Down, Key::Up));
        socket.pump(Instant::now(), client);
        client.update(Instant::now());
        while client.is_due() {
            client.tick(controls);
        }
        if frame.was_pressed(Key::Space) && client.world().is_some() {
            client.send(&ThrowCrate)?;
        }
        socket.pump(Instant::now(), client);

        let crates = client.state().map_or(0, |harbour| harbour.crates.len());
        frame.text(client.ending().unwrap_or(&format!("{crates} crates afloat")));
        let Some(world) = client.world() else { return Ok(()) };
        frame.draw(world, client.time_s(), |id| client.drawn_state(id))?;
        if let Pawn::Boat(boat) = client.pawn()
            && let Some(state) = client.drawn_state(boat)
        {
            frame.chase(world, boat, state);
        }
        Ok(())
    })?;
    if let Some(client) = &mut connected {
        client.leave("they have left");
        socket.pump(Instant::now(), client);
    }
    Ok(())
}

fn main() -> Result<()> {
    match std::env::args().nth(1) {
        Some(code) => drive(&code.parse()?),
        None => serve(),
    }
}

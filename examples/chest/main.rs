//! Another game on the same network layer. `cargo run --release --example chest` serves it on loopback and prints a
//! code. Run it again with that code, and a bot joins and plays.

mod game;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use deepswell::Result;
use deepswell::net::{Client, ClientEvent, ClientSettings, Identity, JoinCode, Server, ServerSettings, Socket};
use game::{CaptureRules, Plunder};

fn serve() -> Result<()> {
    let identity = Identity::generate()?;
    let mut socket = Socket::bind(([127, 0, 0, 1], 0).into())?;
    let mut server = Server::<Plunder>::new(game::game()?, &identity, ServerSettings::default())?;
    let rules = CaptureRules::new(&mut server)?;
    println!("{}", identity.join_code(socket.address()));
    socket.serve(&mut server, |server, _| rules.tick(server).map(ControlFlow::Continue))
}

fn join(code: &JoinCode) -> Result<()> {
    let (mut socket, address) = Socket::toward(code)?;
    let mut client = Client::<Plunder>::new(Instant::now(), address, code, ClientSettings::new("Raider"))?;
    while client.ending().is_none() {
        socket.pump(Instant::now(), &mut client);
        client.update(Instant::now());
        while client.is_due() {
            let (input, keys) = game::raid(&mut client);
            client.tick(input, keys);
        }
        while let Some(event) = client.poll_event() {
            if let ClientEvent::Message(message) = event {
                println!("{message:?}");
            }
        }
        std::thread::sleep(Duration::from_millis(4));
    }
    println!("{}", client.ending().unwrap_or_default());
    Ok(())
}

fn main() -> Result<()> {
    match std::env::args().nth(1) {
        Some(code) => join(&code.parse()?),
        None => serve(),
    }
}

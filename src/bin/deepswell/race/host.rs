//! The race's server, on a real socket or in a simulation.

use std::ops::ControlFlow;

use anyhow::Result;
use deepswell::net::Role;
use deepswell::netcode::{Identity, Pawn, Socket, WorldServer, WorldServerEvent, WorldServerSettings};

use super::referee::Referee;
use super::{Driver, MAX_RACERS, Race, RaceFlags, results};
use crate::flags::Flags;
use crate::match_flags::MatchFlags;
use crate::output::{NetMode, log};
use crate::serve::HostFlags;

pub struct RaceHost {
    pub identity: Identity,
    pub socket: Socket,
    server: WorldServer<Race>,
    referee: Referee,
    mode: NetMode,
}

impl RaceHost {
    pub fn new(
        race_flags: &RaceFlags,
        match_flags: &MatchFlags,
        host_flags: &HostFlags,
        flags: &Flags,
        bots: usize,
        default_port: u16,
        mode: NetMode,
    ) -> Result<Self> {
        anyhow::ensure!(host_flags.save_replay.is_none(), "a race has no replays; leave out --save-replay");
        let mut setup = race_flags.set_up(match_flags, flags)?;
        setup.add_bots(bots)?;
        let (identity, socket) = host_flags.open(default_port)?;
        let mut settings = WorldServerSettings::default();
        settings.capacity = host_flags.capacity.min(MAX_RACERS - bots);
        settings.password = host_flags.password.clone();
        let server = WorldServer::new(setup.world, setup.race, &identity, settings)?;
        Ok(Self { identity, socket, server, referee: setup.referee, mode })
    }

    /// Serves until `should_continue`, which is given the number of people who are racing, returns false.
    pub fn run(mut self, mut should_continue: impl FnMut(usize) -> bool) -> Result<()> {
        let log_line = |text: &str| log(self.mode, Role::Authority, text);
        let mut was_over = false;
        self.server.serve(&mut self.socket, |server, _| {
            after_tick(server, &mut self.referee, &log_line)?;
            let is_over = server.state().end_s.is_some_and(|end_s| server.world().time_s() >= end_s);
            if is_over && !was_over {
                results::table(server.state(), server.world()).lines().for_each(log_line);
            }
            was_over = is_over;
            anyhow::Ok(if should_continue(server.clients().count()) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        log_line("stopped");
        Ok(())
    }
}

/// Gives each newcomer a boat, takes away those of people who have left, and runs the rules.
pub(super) fn after_tick(server: &mut WorldServer<Race>, referee: &mut Referee, log_line: &dyn Fn(&str)) -> Result<()> {
    while let Some(event) = server.poll_event() {
        let (race, world) = server.parts_mut();
        match event {
            WorldServerEvent::Joined(client, name) => {
                log_line(&format!("{name:?} joined"));
                let boat = referee.enter(race, world, &name, Driver::Client(client))?;
                server.possess(client, Pawn::Boat(boat))?;
            }
            WorldServerEvent::Left(client, reason) => {
                let leaver = race.racers.iter().find(|racer| racer.driver == Driver::Client(client));
                log_line(&format!("{:?} left: {reason:?}", leaver.map_or("", |racer| &racer.name)));
                referee.withdraw(race, world, Driver::Client(client));
            }
            WorldServerEvent::Refused(address, reason) => log_line(&format!("{address} did not join: {reason:?}")),
            _ => {}
        }
    }
    let (race, world) = server.parts_mut();
    Ok(referee.after_tick(race, world)?)
}

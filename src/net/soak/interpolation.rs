//! Interpolation error: where clients draw the ships and the other players, beside where the server had them at that tick.
//!
//! A server never sends more than its budget, so traffic says little. What a budget that is too small costs shows here.

use glam::DVec3;

use super::histogram::Histogram;
use crate::game::{PlayerId, Subject};
use crate::net::history::HistoryFrame;
use crate::net::{Client, Server, Tick};
use crate::{BodyId, BodyState, Result};

/// Ticks between samples. It is odd, so that they fall both on snapshots and between them.
const SAMPLE_INTERVAL_TICKS: Tick = 7;
/// Players within this distance (m) of the viewer are near: about a ship's length.
const NEAR_M: f64 = 30.0;
/// A ship's bow, stern and sides, as shares of its length.
const SHIP_POINTS: [DVec3; 4] =
    [DVec3::new(0.5, 0.0, 0.0), DVec3::new(-0.5, 0.0, 0.0), DVec3::new(0.0, 0.0, 0.15), DVec3::new(0.0, 0.0, -0.15)];

#[derive(Default)]
pub(super) struct InterpolationErrors {
    pub ship_error_m: Histogram,
    pub player_error_m: Histogram,
    pub near_player_error_m: Histogram,
    /// How often a player whom the viewer should have seen was not drawn at all.
    players_missing: u64,
    /// What clients have drawn since the server was last watched.
    frames: Vec<DrawnFrame>,
}

struct DrawnFrame {
    tick: Tick,
    viewer: PlayerId,
    ships: Vec<DrawnShip>,
    /// By player, unless they are hidden.
    players_m: Vec<Option<DVec3>>,
}

struct DrawnShip {
    id: BodyId,
    state: BodyState,
    length_m: f64,
}

impl InterpolationErrors {
    pub fn watch_client(&mut self, client: &Client) {
        let Some((viewer, view)) = client.me().zip(client.view()) else { return };
        if !view.tick.is_multiple_of(SAMPLE_INTERVAL_TICKS) {
            return;
        }
        let afloat = view.vessels.iter().filter(|vessel| !vessel.is_hidden && !vessel.is_sunk);
        let ships = afloat
            .map(|vessel| DrawnShip {
                id: vessel.id,
                state: vessel.state,
                length_m: vessel.file.settings.hull.size_m().x,
            })
            .collect();
        let players_m = view.players.iter().map(|player| view.drawn_position_m(player.id)).collect();
        self.frames.push(DrawnFrame { tick: view.tick, viewer, ships, players_m });
    }

    pub fn compare_with(&mut self, server: &Server) -> Result<()> {
        for frame in std::mem::take(&mut self.frames) {
            let truth_frame = server.history().at(frame.tick);
            if truth_frame.tick == frame.tick {
                self.compare_ships(&frame, truth_frame, server)?;
                self.compare_players(&frame, truth_frame, server)?;
            }
        }
        Ok(())
    }

    fn compare_ships(&mut self, frame: &DrawnFrame, truth_frame: &HistoryFrame, server: &Server) -> Result<()> {
        for ship in &frame.ships {
            let Some(truth) = truth_frame.body_state(server.level(), ship.id) else { continue };
            let points_m = SHIP_POINTS.map(|share| share * ship.length_m);
            let errors_m = points_m.map(|point_m| ship.state.to_world(point_m).distance(truth.to_world(point_m)));
            // Every point is NaN if the state is, and `reduce` then keeps that.
            self.ship_error_m.add(errors_m.into_iter().reduce(f64::max).unwrap_or(f64::NAN))?;
        }
        Ok(())
    }

    fn compare_players(&mut self, frame: &DrawnFrame, truth_frame: &HistoryFrame, server: &Server) -> Result<()> {
        let viewer_m = frame.players_m[frame.viewer.index()];
        for (target, &truth_m) in truth_frame.targets.iter().zip(&truth_frame.target_positions_m) {
            let player = PlayerId::from(target.id);
            if player == frame.viewer || !server.game().is_relevant_to(frame.viewer, Subject::Player(player)) {
                continue;
            }
            let Some(&Some(drawn_m)) = frame.players_m.get(player.index()) else {
                self.players_missing += 1;
                continue;
            };
            self.player_error_m.add(drawn_m.distance(truth_m))?;
            if viewer_m.is_some_and(|viewer_m| viewer_m.distance(truth_m) < NEAR_M) {
                self.near_player_error_m.add(drawn_m.distance(truth_m))?;
            }
        }
        Ok(())
    }

    /// Of the living players whom a client should have seen, the share that it drew.
    pub fn players_drawn_share(&self) -> Option<f64> {
        let (drawn, missing) = (self.player_error_m.count(), self.players_missing);
        (drawn + missing > 0).then(|| drawn as f64 / (drawn + missing) as f64)
    }
}

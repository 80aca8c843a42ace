//! Stand-in meshes for the stations and ladders that the game has added to a ship, which its own model does not show.

use glam::DQuat;

use super::shapes::{IRON, OAK, attached_instance, cylinder, ellipsoid, look_rotation, merge};
use crate::combat::Cannon;
use crate::game::Vessel;
use crate::render::{Instance, MeshId, Renderer};
use crate::{BodyState, StationKind};

const RUNG_SPACING_M: f64 = 0.3;

pub struct FittingMeshes {
    /// A post with a handle, for any station but a cannon.
    post: MeshId,
    cannon: MeshId,
    /// One rung, with the ladder's two rails up to the next.
    rung: MeshId,
}

impl FittingMeshes {
    pub fn new(renderer: &mut Renderer) -> Self {
        let upright = cylinder([0.0, -1.0, 0.0], [0.0; 3], 0.06, OAK);
        let handle = cylinder([0.0, 0.0, -0.3], [0.0, 0.0, 0.3], 0.03, OAK * 1.5);
        let barrel = cylinder([-0.5, 0.0, 0.0], [0.8, 0.0, 0.0], 0.1, IRON);
        let carriage = ellipsoid([0.3, 0.3, 0.2], [0.0, -0.33, 0.0], OAK);
        let rung = cylinder([0.0, 0.0, -0.28], [0.0, 0.0, 0.28], 0.03, OAK * 1.5);
        let rail = |z_m| cylinder([0.0, 0.0, z_m], [0.0, RUNG_SPACING_M, z_m], 0.02, OAK * 2.0);
        Self {
            post: renderer.add_mesh(&merge([upright, handle])),
            cannon: renderer.add_mesh(&merge([barrel, carriage])),
            rung: renderer.add_mesh(&merge([rung, rail(-0.25), rail(0.25)])),
        }
    }

    /// The game's additions come after the ship file's own stations and ladders.
    pub fn collect_instances(
        &self,
        vessel: &Vessel,
        state: &BodyState,
        cannon: &Cannon,
        instances: &mut Vec<Instance>,
    ) {
        let own_deck = &vessel.file.settings.deck;
        for (station, post) in vessel.deck.stations().iter().zip(&vessel.posts).skip(own_deck.stations().len()) {
            let (mesh, rotation) = match station.kind {
                StationKind::Cannon => (self.cannon, cannon.training(station, post.setting)),
                _ => (self.post, DQuat::from_rotation_y(-station.facing_rad)),
            };
            instances.push(attached_instance(mesh, state, station.tool_aboard_m(), rotation));
        }
        for ladder in &vessel.deck.ladders()[own_deck.ladders().len()..] {
            let (up, length_m) = (ladder.head_m - ladder.foot_m).normalize_and_length();
            let rotation = look_rotation(up, ladder.landing_m - ladder.head_m);
            for rung in 0..(length_m / RUNG_SPACING_M) as u32 {
                let position_m = ladder.foot_m + up * RUNG_SPACING_M * f64::from(rung);
                instances.push(attached_instance(self.rung, state, position_m, rotation));
            }
        }
    }
}

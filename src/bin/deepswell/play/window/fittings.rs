//! Marks for the stations and ladders that the game gave a ship, since its own model does not show them.

use deepswell::combat::Cannon;
use deepswell::game::Vessel;
use deepswell::glam::{DQuat, DVec3};
use deepswell::render::{Instance, MeshId, Renderer};
use deepswell::{BodyState, StationKind};

use super::shapes::{IRON, OAK, aboard, blob, join, rod, upright};

pub struct Fittings {
    post: MeshId,
    cannon: MeshId,
    rung: MeshId,
}

impl Fittings {
    pub fn new(renderer: &mut Renderer) -> Self {
        let post =
            join(rod([0.0, -1.0, 0.0], [0.0; 3], 0.06, OAK), [rod([0.0, 0.0, -0.3], [0.0, 0.0, 0.3], 0.03, OAK * 1.5)]);
        let cannon =
            join(rod([-0.5, 0.0, 0.0], [0.8, 0.0, 0.0], 0.1, IRON), [blob([0.3, 0.3, 0.2], [0.0, -0.33, 0.0], OAK)]);
        let sides = [-0.25, 0.25].map(|z| rod([0.0, 0.0, z], [0.0, 0.3, z], 0.02, OAK * 2.0));
        let rung = join(rod([0.0, 0.0, -0.28], [0.0, 0.0, 0.28], 0.03, OAK * 1.5), sides);
        let [post, cannon, rung] = [post, cannon, rung].map(|mesh| renderer.add_mesh(&mesh));
        Self { post, cannon, rung }
    }

    pub fn gather(&self, vessel: &Vessel, state: &BodyState, cannon: &Cannon, instances: &mut Vec<Instance>) {
        let (own, deck) = (&vessel.file.settings.deck, &vessel.deck);
        instances.extend(deck.stations().iter().zip(&vessel.posts).skip(own.stations().len()).map(
            |(station, post)| {
                let (mesh, turn) = match station.kind {
                    StationKind::Cannon => (self.cannon, cannon.training(station, post.setting)),
                    _ => (self.post, DQuat::from_rotation_y(-station.facing_rad)),
                };
                aboard(mesh, state, station.tool_aboard_m(), turn)
            },
        ));
        for ladder in &deck.ladders()[own.ladders().len()..] {
            let (up, length_m): (DVec3, f64) = (ladder.head_m - ladder.foot_m).normalize_and_length();
            let turn = upright(up, ladder.landing_m - ladder.head_m);
            let rungs_m = (0..(length_m / 0.3) as u32).map(|rung| ladder.foot_m + up * 0.3 * f64::from(rung));
            instances.extend(rungs_m.map(|at_m| aboard(self.rung, state, at_m, turn)));
        }
    }
}

//! A checksum of a game's whole state, by which two runs of the same build can be shown to be identical.

use crc32fast::Hasher;
use glam::DVec3;

use super::Game;
use crate::BodyState;

impl Game {
    /// A CRC-32 of the exact pose and velocity of every body, character and ball, and of every player's combat state
    /// and score. Compare it only between runs of one build.
    #[doc(alias = "checksum")]
    pub fn state_hash(&self) -> u32 {
        let mut hasher = Hasher::new();
        for state in self.world.bodies().filter_map(|id| self.world.state(id)) {
            hash_state(&mut hasher, &state);
        }
        for player in &self.players {
            hash_state(&mut hasher, &player.character.pose());
        }
        for ball in &self.balls {
            hash_state(&mut hasher, &BodyState::at(ball.position_m).with_velocities(ball.velocity_m_s, DVec3::ZERO));
        }
        for player in &self.players {
            let fighter = self.arena.fighter(player.id.into());
            hasher.update(format!("{fighter:?} {}", player.score).as_bytes());
        }
        hasher.finalize()
    }
}

fn hash_state(hasher: &mut Hasher, state: &BodyState) {
    let vectors = [state.position_m, state.velocity_m_s, state.angular_velocity_rad_s];
    let components = vectors.into_iter().flat_map(|vector| vector.to_array());
    for number in components.chain(state.world_from_body.to_array()) {
        hasher.update(&number.to_le_bytes());
    }
}

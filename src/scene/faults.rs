//! Writes the warnings about where a scene puts its ships and bodies.
//!
//! A misplaced body does not stop a scene from launching. The launch corrects it, and each warning says what was
//! wrong, what was done, and which key to change.

use glam::Vec3Swizzles;

use super::Scene;
use super::launch::MooredBody;
use crate::{BodyId, Separation, World};

impl Scene {
    /// The warning for a body that had to be moved out of something.
    ///
    /// `ids` are those of the scene's ships and then of its bodies. A world gives out ids in increasing order.
    pub(super) fn describe_separation(&self, ids: &[BodyId], separation: &Separation) -> String {
        let describe = |id: BodyId| ids.binary_search(&id).ok().map(|index| self.describe_body(index));
        let body = describe(separation.body).unwrap_or_default();

        let aside_m = separation.shift_m.xz().length();
        let up_m = separation.shift_m.y;
        let moved = if aside_m > 0.0 { format!("{aside_m:.1} m aside") } else { format!("{up_m:.2} m up") };

        let (fault, remedy) = match describe(separation.obstacle) {
            Some(other) => (format!("overlaps {other}"), "give one of them another `position`"),
            None if separation.obstacle == World::SEABED => {
                ("is inside the seabed".to_owned(), "give the sea more `depth`")
            }
            None => ("is inside the land".to_owned(), "give it a `position` in deep enough water"),
        };
        format!("{body} {fault}, and starts {moved} instead; {remedy}")
    }

    /// The warning for a mooring that cannot reach its bollard, or `None` if it can. `number` counts from 1.
    pub(super) fn describe_short_mooring(&self, number: usize, moored: &MooredBody, world: &World) -> Option<String> {
        let size_m = match moored.index.checked_sub(self.ships.len()) {
            None => world.ship(moored.id)?.hull().size_m(),
            Some(body_index) => self.bodies[body_index].size_m,
        };

        // The body was spawned on the waves that are longer than itself. Take their height away, so that the mooring
        // is judged in still water and a passing crest cannot cause a warning.
        let mut state = world.state(moored.id)?;
        let long_waves = world.water().waves_longer_than(size_m.max_element());
        state.position_m.y -= long_waves.height_m(state.position_m.xz());

        let distance_m = moored.mooring.distance_if_too_short_m(&state)?;
        let length_m = moored.mooring.length_m;
        let body = self.describe_body(moored.index);
        Some(format!(
            "mooring {number} is {length_m} m long, but its bollard is {distance_m:.1} m from the cleat on {body}, so \
             it is let out; give it more `length`, or move the `bollard`"
        ))
    }

    /// Words such as `ship 2` or `body 1 ("raft")`. `index` counts the ships first and then the bodies.
    fn describe_body(&self, index: usize) -> String {
        let (kind, name, number) = match index.checked_sub(self.ships.len()) {
            None => ("ship", &self.ships[index].name, index + 1),
            Some(body_index) => ("body", &self.bodies[body_index].name, body_index + 1),
        };
        if name.is_empty() { format!("{kind} {number}") } else { format!("{kind} {number} ({name:?})") }
    }
}

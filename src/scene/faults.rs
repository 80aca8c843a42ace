//! Words what is wrong with where a scene puts its ships and bodies.

use glam::Vec3Swizzles;

use super::{Mooring, Scene};
use crate::{BodyId, Separation, World};

impl Scene {
    /// `ids` are the scene's ships and then its bodies, in order.
    pub(super) fn describe_separation(&self, ids: &[BodyId], separation: &Separation) -> String {
        let name = |id: BodyId| ids.binary_search(&id).ok().map(|index| self.describe_body(index));
        let body = name(separation.body).unwrap_or_default();
        let (aside_m, up_m) = (separation.shift_m.xz().length(), separation.shift_m.y);
        let moved = if aside_m > 0.0 { format!("{aside_m:.1} m aside") } else { format!("{up_m:.2} m up") };
        let (place, remedy) = match name(separation.obstacle) {
            Some(other) => (format!("overlaps {other}"), "give one of them another `position`"),
            None if separation.obstacle == World::SEABED => {
                ("is inside the seabed".to_owned(), "give the sea more `depth`")
            }
            None => ("is inside the land".to_owned(), "give it a `position` in deep enough water"),
        };
        format!("{body} {place}, and starts {moved} instead; {remedy}")
    }

    /// For a mooring that holds the ship or body at `index`. It is judged in still water, so that no wave is to blame.
    pub(super) fn describe_short_mooring(
        &self,
        number: usize,
        mooring: &Mooring,
        index: usize,
        world: &World,
        id: BodyId,
    ) -> Option<String> {
        let mut state = world.state(id)?;
        let size_m = match index.checked_sub(self.ships.len()) {
            None => world.ship(id)?.hull().size_m(),
            Some(index) => self.bodies[index].size_m,
        };
        state.position_m.y -= world.water().waves_longer_than(size_m.max_element()).height_m(state.position_m.xz());
        let (distance_m, length_m) = (mooring.overreach_m(&state)?, mooring.length_m);
        Some(format!(
            "mooring {number} is {length_m} m long, but its bollard is {distance_m:.1} m from the cleat on {}, so it is let \
             out; give it more `length`, or move the `bollard`",
            self.describe_body(index)
        ))
    }

    /// By its name, or by its place among the ships or the bodies.
    fn describe_body(&self, index: usize) -> String {
        let (kind, name, number) = match index.checked_sub(self.ships.len()) {
            None => ("ship", &self.ships[index].name, index + 1),
            Some(index) => ("body", &self.bodies[index].name, index + 1),
        };
        if name.is_empty() { format!("{kind} {number}") } else { format!("{kind} {number} ({name:?})") }
    }
}

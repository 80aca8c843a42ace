#![doc = include_str!("../../docs/bevy.md")]

mod floating;
mod sea;

use avian3d::prelude::PhysicsSchedule;
use bevy::prelude::*;

pub use deepswell;
pub use floating::Floating;
pub use sea::SeaWater;

/// Floats every [`Floating`] body on the [`SeaWater`] resource, while there is one. Add it after Avian's plugins.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DeepswellPlugin;

/// The systems that apply the water's forces and move its clock on, in Avian's `PhysicsSchedule`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatingSystems;

impl Plugin for DeepswellPlugin {
    fn build(&self, app: &mut App) {
        use avian3d::prelude::PhysicsStepSystems::{BroadPhase, First};
        let systems = (floating::apply_forces, sea::advance).chain().run_if(resource_exists::<SeaWater>);
        app.configure_sets(PhysicsSchedule, FloatingSystems.after(First).before(BroadPhase))
            .add_systems(PhysicsSchedule, systems.in_set(FloatingSystems).ambiguous_with_all())
            .add_observer(floating::set_mass_properties);
    }
}

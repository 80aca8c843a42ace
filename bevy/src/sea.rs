//! The water as a Bevy resource, and the system that keeps its clock in step with Avian's.

use avian3d::prelude::Physics;
use bevy::prelude::*;
use deepswell::glam::DVec2;
use deepswell::{Sea, Water};

/// The water that bodies float on. Its clock moves with Avian's, so it pauses and slows when that does.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct SeaWater(Water);

impl SeaWater {
    /// A sea at time zero. Avian's `Gravity` must be the sea's, as it is by default.
    pub fn new(sea: &Sea) -> Self {
        Self(Water::new(sea))
    }

    /// Puts another sea under the bodies, such as this one with a change of weather, and keeps the time and the wakes.
    ///
    /// # Errors
    /// If [`Water::set_time`] fails.
    pub fn set_sea(&mut self, sea: &Sea) -> deepswell::Result<()> {
        let before = std::mem::replace(&mut self.0, Water::new(sea));
        self.0.set_time(before.time_s())?;
        self.0.set_wakes(before.wakes());
        Ok(())
    }

    /// The height (m) of the surface above or below a point.
    pub fn height_at(&self, point_m: Vec3) -> f32 {
        self.0.height_m(DVec2::new(point_m.x.into(), point_m.z.into())) as f32
    }
}

pub(crate) fn advance(mut water: ResMut<SeaWater>, time: Res<Time<Physics>>) {
    let time_s = water.time_s() + time.delta_secs_f64();
    water.set_time(time_s).unwrap_or_else(|error| bevy::log::error_once!("the sea has stopped: {error}"));
}

//! Hulls that many tests float, each prepared once, and ways to watch them.

use std::sync::{Arc, OnceLock};

use deepswell::glam::{DVec2, DVec3, EulerRot};
use deepswell::import::{HullSettings, Loading, Model};
use deepswell::{Berth, BodyId, BodyState, Controls, Hull, SeaSettings, Ship, ShipSettings, World};

use super::{cuboid, prepared_reference, reference, sea};

pub const REFERENCE_HULLS: [&str; 5] = ["barge", "wigley", "lighter", "vee", "catamaran"];

/// A hull of `hulls.csv`, loaded as it says.
pub fn reference_hull(name: &str) -> Arc<Hull> {
    static HULLS: [OnceLock<Arc<Hull>>; 5] = [const { OnceLock::new() }; 5];
    let slot = &HULLS[REFERENCE_HULLS.iter().position(|&known| known == name).unwrap()];
    let prepare = || prepared_reference(reference("hulls.csv").iter().find(|row| row["hull"] == name).unwrap()).hull;
    slot.get_or_init(prepare).clone()
}

/// With few panels, and its centre of mass here.
pub fn small_hull(triangles: Vec<[DVec3; 3]>, loading: Loading, centre_m: DVec3) -> ShipSettings {
    let mut settings = HullSettings::new(loading);
    (settings.centre_of_mass_m, settings.panels) = (Some(centre_m), 300);
    ShipSettings::new(Model::from_triangles(triangles).unwrap().prepare(&settings).unwrap().hull)
}

pub fn box_hull(size_m: DVec3, mass_kg: f64) -> ShipSettings {
    small_hull(cuboid(-0.5 * size_m, 0.5 * size_m), Loading::Mass(mass_kg), DVec3::ZERO)
}

pub fn ellipsoid(radii_m: DVec3) -> Vec<[DVec3; 3]> {
    let at = |(i, j): (u32, u32)| {
        let [along, round] = [i, 2 * j].map(|step| DVec2::from_angle(f64::from(step) * std::f64::consts::PI / 32.0));
        radii_m * DVec3::new(along.x, along.y * round.x, along.y * round.y)
    };
    let quads = (0..32).flat_map(|i| (0..32).map(move |j| [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(at)));
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

/// Roll, pitch and yaw (rad).
pub fn angles(state: &BodyState) -> DVec3 {
    let (yaw, pitch, roll) = state.world_from_body.to_euler(EulerRot::YZX);
    DVec3::new(roll, pitch, yaw)
}

/// One ship in a world of its own.
pub struct Trial {
    pub world: World,
    pub id: BodyId,
}

impl Trial {
    pub fn new(settings: &ShipSettings, water: &SeaSettings, rate_hz: f64, berth: Berth) -> Self {
        let mut world = World::new(&sea(water));
        world.set_rate(rate_hz).unwrap();
        Self { id: world.add_ship(settings, berth).unwrap(), world }
    }

    pub fn calm(settings: &ShipSettings) -> Self {
        Self::new(settings, &SeaSettings::calm(), 60.0, Berth::default())
    }

    pub fn ordered(mut self, controls: Controls) -> Self {
        self.ship().set_controls(controls).unwrap();
        self
    }

    pub fn ship(&mut self) -> &mut Ship {
        self.world.ship_mut(self.id).unwrap()
    }

    pub fn state(&self) -> BodyState {
        self.world.state(self.id).unwrap()
    }

    /// Its state after each tick.
    pub fn watch(&mut self, seconds: f64) -> Vec<BodyState> {
        let (until_s, mut states) = (self.world.time_s() + seconds - 1e-9, Vec::new());
        while self.world.time_s() < until_s {
            self.world.step().unwrap();
            states.push(self.state());
        }
        states
    }

    pub fn after(&mut self, seconds: f64) -> BodyState {
        self.watch(seconds);
        self.state()
    }
}

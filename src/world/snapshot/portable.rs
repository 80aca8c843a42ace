//! The portable part of a snapshot, and the reliable messages of a server, which have the same form.
//!
//! Both list what has changed in a world since the reader last heard. For a snapshot that is everything. They are
//! MessagePack with named fields, so a later release can add a field with a default. The names of these types' fields,
//! and of those inside them, are therefore a stored format, which a fixture guards.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::assets::{AssetChanges, LoadedAssets};
use super::file::{compress, decompress, unreadable};
use super::saved_body::SavedBody;
use super::saved_ground::SavedGround;
use crate::error::require;
use crate::world::characters::SimulatedCharacter;
use crate::world::clock::Clock;
use crate::world::events::TickReport;
use crate::world::joints::JoinedBodies;
use crate::world::lines::Line;
use crate::world::overlap_set::OverlapSet;
use crate::world::state::Revised;
use crate::world::stations::StationId;
use crate::world::triggers::TriggerVolume;
use crate::world::{CharacterId, Fender, FenderId, JointId, LineId, TriggerId, World};
use crate::{BodyId, Result, Sea, SeaSettings, Wakes};

/// No world has made this many things, so there is always room for another id.
const MAX_ID: u64 = u64::MAX / 2;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct WorldChanges {
    /// Only the first changes have this.
    pub(super) start: Option<WorldStart>,
    pub(super) sea: Option<SeaSettings>,
    pub(super) assets: AssetChanges,
    /// The numbers of things of any kind that are gone.
    pub(super) removed: Vec<u64>,
    pub(super) grounds: Vec<SavedGround>,
    pub(super) bodies: Vec<SavedBody>,
    pub(super) characters: Vec<(CharacterId, SimulatedCharacter)>,
    pub(super) lines: Vec<(LineId, Revised<Line>)>,
    pub(super) joints: Vec<(JointId, Revised<JoinedBodies>)>,
    pub(super) fenders: Vec<(FenderId, Revised<Fender>)>,
    pub(super) triggers: Vec<(TriggerId, Revised<TriggerVolume>)>,
    pub(super) station_settings: Option<Vec<(StationId, DVec2)>>,
    pub(super) last_id: u64,
    #[serde(default)]
    pub(super) game_data: Vec<u8>,
    /// Only a snapshot has these. A server sends them apart.
    #[serde(default)]
    pub(super) wakes: Wakes,
}

/// What a reader carries on for itself once it has begun.
#[derive(Serialize, Deserialize)]
pub(super) struct WorldStart {
    pub clock: Clock,
    pub touching: OverlapSet<[BodyId; 2]>,
    pub speed_limited: OverlapSet<BodyId>,
    pub latest_tick: TickReport,
    #[serde(default)]
    pub makes_no_wakes: bool,
}

impl WorldChanges {
    #[cfg(feature = "netcode")]
    pub fn has_new_sea(&self) -> bool {
        self.sea.is_some()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        compress(&self.to_message_pack())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_message_pack(&decompress(bytes)?)
    }

    pub fn to_message_pack(&self) -> Vec<u8> {
        rmp_serde::to_vec_named(self).expect("MessagePack holds any of these types")
    }

    pub fn from_message_pack(bytes: &[u8]) -> Result<Self> {
        /// Deeper nesting than these types have is refused, before it can overflow the stack.
        const MAX_DEPTH: usize = 32;
        let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes);
        deserializer.set_max_depth(MAX_DEPTH);
        Self::deserialize(&mut deserializer).map_err(unreadable)
    }
}

impl World {
    /// Makes a world from the first changes that a tracker gave.
    pub(crate) fn from_changes(mut whole: WorldChanges, assets: &mut LoadedAssets) -> Result<Self> {
        let (Some(start), Some(sea)) = (whole.start.take(), whole.sea.take()) else {
            return Err(unreadable("it has no sea or no clock"));
        };
        start.clock.check().map_err(unreadable)?;
        let mut world = Self::new(&Sea::new(&sea).map_err(unreadable)?);
        world.remove(Self::SEABED);
        world.water.set_time(start.clock.time_s())?;
        world.state.clock = start.clock;
        world.state.touching = start.touching;
        world.state.speed_limited = start.speed_limited;
        world.state.latest_tick = start.latest_tick;
        world.state.makes_no_wakes = start.makes_no_wakes;
        world.apply_changes(whole, assets)?;
        Ok(world)
    }

    /// Adds, replaces and removes whatever has changed. After an error the world is sound, but is only partly changed.
    pub(crate) fn apply_changes(&mut self, changes: WorldChanges, assets: &mut LoadedAssets) -> Result<()> {
        self.try_apply_changes(changes, assets).map_err(unreadable)
    }

    fn try_apply_changes(&mut self, changes: WorldChanges, assets: &mut LoadedAssets) -> Result<()> {
        require(changes.last_id < MAX_ID, "its ids are out of range")?;
        self.state.last_id = changes.last_id;
        assets.apply(changes.assets)?;
        if let Some(settings) = &changes.sea {
            self.set_sea(&Sea::new(settings)?);
        }
        for number in changes.removed {
            self.remove_numbered(number);
        }
        let check_id = |number: u64| require(number <= changes.last_id, "its ids are out of range");
        for ground in changes.grounds {
            if ground.id != Self::SEABED {
                check_id(ground.id.0)?;
            }
            self.remove_from_physics(ground.id);
            ground.load(self, assets)?;
        }
        for body in changes.bodies {
            check_id(body.id.0)?;
            self.remove_from_physics(body.id);
            body.load(self, assets)?;
        }

        for (id, character) in changes.characters {
            character.latest.check()?;
            character.previous.check()?;
            self.state.characters.insert(id, character);
        }
        for (id, line) in changes.lines {
            line.value.check()?;
            self.state.lines.insert(id, line);
        }
        for (id, fender) in changes.fenders {
            fender.value.check()?;
            self.state.fenders.insert(id, fender);
        }
        self.state.triggers.extend(changes.triggers);
        if let Some(settings) = changes.station_settings {
            require(settings.iter().all(|(_, setting)| setting.is_finite()), "a station's setting is not a number")?;
            self.state.station_settings = settings.into_iter().collect();
        }
        for (id, joint) in changes.joints {
            self.unjoin(id);
            self.state.joints.insert(id, joint);
        }
        self.connect_joints()
    }

    fn remove_numbered(&mut self, number: u64) {
        self.remove(BodyId(number));
        self.state.characters.remove(&CharacterId(number));
        self.untie(LineId(number));
        self.unjoin(JointId(number));
        self.remove_fender(FenderId(number));
        self.remove_trigger(TriggerId(number));
    }

    /// Makes rapier's joints for those that are new, and for those whose bodies have been replaced.
    fn connect_joints(&mut self) -> Result<()> {
        let mut joints = std::mem::take(&mut self.state.joints);
        let outcome = joints.values_mut().try_for_each(|joint| self.connect(&mut joint.value));
        self.state.joints = joints;
        outcome
    }
}

/// Stores a controller as its settings.
pub(in crate::world) mod controller_settings {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::{CharacterSettings, Controller};

    pub fn serialize<S: Serializer>(controller: &Controller, serializer: S) -> Result<S::Ok, S::Error> {
        controller.settings().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Controller, D::Error> {
        Controller::new(CharacterSettings::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

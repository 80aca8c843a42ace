//! The names in the combat data that the game and its bots go by, looked up once.

use crate::Result;
use crate::combat::{AttributeId, CombatData, Tag};

pub(crate) struct Drill {
    pub light: u32,
    pub heavy: u32,
    pub dodge: u32,
    pub swing: u32,
    pub fire: u32,
    pub reload: u32,
    pub shield: u32,
    pub heal: u32,
    pub patch: u32,
    pub swap: u32,
    pub health: AttributeId,
    pub most_health: AttributeId,
    pub ammo: AttributeId,
    pub patching: Tag,
    pub blade: Tag,
    pub shot: Tag,
    pub cannon: Tag,
    pub blast: Tag,
    pub stagger: Tag,
    pub knockdown: Tag,
}

impl Drill {
    pub fn of(data: &CombatData) -> Result<Self> {
        crate::error::require(data.rate_hz == 60.0, "a game ticks at 60 Hz; load its combat data at that rate")?;
        let button = |name: &str| data.find(&format!("Input.{name}")).map(|tag| data.button(tag));
        Ok(Self {
            light: button("Light")?,
            heavy: button("Heavy")?,
            dodge: button("Dodge")?,
            swing: button("Swing")?,
            fire: button("Fire")?,
            reload: button("Reload")?,
            shield: button("Shield")?,
            heal: button("Heal")?,
            patch: button("Patch")?,
            swap: button("Swap")?,
            health: data.find("Health")?,
            most_health: data.find("MaxHealth")?,
            ammo: data.find("Ammo")?,
            patching: data.find("State.Patching")?,
            blade: data.find("Damage.Blade")?,
            shot: data.find("Damage.Shot")?,
            cannon: data.find("Damage.Cannon")?,
            blast: data.find("Damage.Blast")?,
            stagger: data.find("Event.Combat.HitReact.Heavy")?,
            knockdown: data.find("Event.Combat.HitReact.Knockdown")?,
        })
    }

    pub fn fires_a_gun(&self) -> u32 {
        self.light | self.fire
    }
}

//! The inputs, attributes and tags that the game and its bots refer to, looked up in the combat data once by name.

use crate::Result;
use crate::combat::{AttributeId, CombatData, Tag};
use crate::error::require;

const GAME_RATE_HZ: f64 = 60.0;

pub(crate) struct CachedIds {
    pub buttons: Buttons,
    pub health: AttributeId,
    pub max_health: AttributeId,
    pub ammo: AttributeId,
    /// The tag that a player has while patching a hole.
    pub patching: Tag,
    pub blade_damage: Tag,
    pub shot_damage: Tag,
    pub cannon_damage: Tag,
    pub blast_damage: Tag,
    /// The hit reaction to a cannonball's blast.
    pub stagger: Tag,
    /// The hit reaction to a cannonball itself.
    pub knockdown: Tag,
}

/// The bit of each input in [`Input::buttons`](crate::combat::Input::buttons).
pub(crate) struct Buttons {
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
}

impl CachedIds {
    pub fn new(data: &CombatData) -> Result<Self> {
        require(data.rate_hz == GAME_RATE_HZ, "a game ticks at 60 Hz; load its combat data at that rate")?;
        let button = |name: &str| data.find(&format!("Input.{name}")).map(|tag| data.button(tag));
        Ok(Self {
            buttons: Buttons {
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
            },
            health: data.find("Health")?,
            max_health: data.find("MaxHealth")?,
            ammo: data.find("Ammo")?,
            patching: data.find("State.Patching")?,
            blade_damage: data.find("Damage.Blade")?,
            shot_damage: data.find("Damage.Shot")?,
            cannon_damage: data.find("Damage.Cannon")?,
            blast_damage: data.find("Damage.Blast")?,
            stagger: data.find("Event.Combat.HitReact.Heavy")?,
            knockdown: data.find("Event.Combat.HitReact.Knockdown")?,
        })
    }

    /// The inputs that fire a cannon. Either one will do.
    pub fn cannon_buttons(&self) -> u32 {
        self.buttons.light | self.buttons.fire
    }
}

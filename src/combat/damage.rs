//! The damage pipeline, through which every hit, blast, fall and bleed takes health.
//!
//! An effect adds its damage to `IncomingDamage`. This is a meta attribute: it is emptied as soon as the effect has
//! executed. The amount then passes through the damage stages in order, and what is left comes off `Health`.

use super::attributes::MAX_MAGNITUDE;
use super::context::{EventPayload, FighterContext};
use super::{AttributeId, Blow, CombatData, Fields, Fighter, Loader, Notice, Tag};
use crate::Result;

/// The input to one [`DamageStage`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Damage<'a> {
    /// The damage that the earlier stages have left.
    pub amount: f64,
    /// The hit that deals the damage.
    pub blow: &'a Blow,
    /// The fighter that takes the damage.
    pub victim: &'a Fighter,
    /// The rules in use.
    pub data: &'a CombatData,
}

/// One stage of the damage pipeline, such as armour. The `[damage]` table lists the stages in order.
#[doc(alias = "execution calculation", alias = "damage mitigation")]
pub trait DamageStage: Send + Sync {
    /// Returns the damage that goes on to the next stage. A negative result or a NaN counts as zero.
    fn pass(&self, damage: &Damage) -> f64;
}

enum BuiltInStage {
    /// Scales by the factor of the hit zone.
    Zone,
    /// Scales friendly fire.
    Friendly { scale: f64 },
    /// Scales the damage to a victim that holds a tag.
    Tagged { tag: Tag, scale: f64 },
    /// Stops the share of the damage that an attribute of the victim gives.
    Armour(AttributeId),
}

impl DamageStage for BuiltInStage {
    fn pass(&self, damage: &Damage) -> f64 {
        let Damage { amount, blow, victim, data } = *damage;
        let scale = match *self {
            Self::Zone => {
                let zone = data.physique.zones.iter().find(|zone| Some(zone.tag) == blow.zone);
                zone.map_or(1.0, |zone| zone.scale)
            }
            Self::Friendly { scale } if blow.is_friendly => scale,
            Self::Tagged { tag, scale } if victim.tags.has(tag) => scale,
            Self::Friendly { .. } | Self::Tagged { .. } => 1.0,
            Self::Armour(attribute) => 1.0 - victim.attribute(attribute),
        };
        amount * scale
    }
}

/// Registers the built-in damage stages, in the same way as a game registers its own.
pub(super) fn register_built_in(loader: Loader) -> Loader {
    use BuiltInStage::{Armour, Friendly, Tagged, Zone};
    fn scale(fields: &mut Fields) -> Result<f64> {
        fields.needed_number("scale", 0.0..=1e3)
    }
    loader
        .with_stage("zone", |_| Ok(Zone))
        .with_stage("friendly", |fields| Ok(Friendly { scale: scale(fields)? }))
        .with_stage("tagged", |fields| Ok(Tagged { tag: fields.needed("tag", Fields::named)?, scale: scale(fields)? }))
        .with_stage("armour", |fields| fields.needed("attribute", Fields::named).map(Armour))
}

/// Turns negative damage or a NaN into zero, and bounds the rest.
fn sanitise(damage: f64) -> f64 {
    if damage > 0.0 { damage.min(MAX_MAGNITUDE) } else { 0.0 }
}

impl FighterContext<'_> {
    /// Deals a hit through the `damage` effect. If that takes any health, the hit's own effect is applied too.
    pub(super) fn take_hit(&mut self, hit: &Blow) {
        let ids = &self.data.ids;
        let health_before = self.fighter.base(ids.health);
        let set_by_caller = [(ids.damage_magnitude, sanitise(hit.damage))];
        self.apply_effect(ids.damage_effect, &set_by_caller, hit, None);
        if let Some(effect) = hit.effect
            && self.fighter.base(ids.health) < health_before
            && self.data.check_magnitudes(effect, &set_by_caller).is_ok()
        {
            self.apply_effect(effect, &set_by_caller, &Blow::harmless(hit.victim, hit.source), None);
        }
    }

    /// Empties `IncomingDamage` into `Health`, and raises the events for damage, and for death or a hit reaction.
    ///
    /// This runs after every execution of an effect and every payment of a cost, as `PostGameplayEffectExecute` does
    /// in Unreal. A client only empties the attribute, because it does not predict damage.
    pub(super) fn resolve_incoming_damage(&mut self, hit: &Blow) {
        let ids = &self.data.ids;
        let incoming = self.fighter.base(ids.incoming_damage);
        if incoming != 0.0 {
            self.change_base(ids.incoming_damage, |_| 0.0);
        }
        if self.fighter.has_died || !self.net_mode.is_authority() {
            return;
        }

        let amount = if incoming > 0.0 { self.run_damage_stages(incoming, hit) } else { 0.0 };
        let payload = EventPayload { event: None, source: hit.source, kind: hit.kind, toward: hit.toward };
        if amount > 0.0 {
            let health_lost = amount.min(self.fighter.attribute(ids.health));
            self.change_base(ids.health, |base| base - amount);
            self.notify(Notice::Damaged { blow: *hit, health: health_lost });
            self.raise_event(ids.damaged_event, payload);
        }

        if self.fighter.attribute(ids.health) <= 0.0 {
            self.fighter.has_died = true;
            self.raise_event(ids.death_event, payload);
        } else if let Some(reaction) = hit.reaction
            && amount > 0.0
        {
            self.raise_event(self.data.directional_reaction(reaction, hit.side), payload);
        }
    }

    fn run_damage_stages(&self, mut amount: f64, hit: &Blow) -> f64 {
        for stage in &self.data.damage_stages {
            amount = sanitise(stage.pass(&Damage { amount, blow: hit, victim: self.fighter, data: self.data }));
        }
        amount
    }
}

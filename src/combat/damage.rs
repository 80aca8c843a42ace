//! The one way that health is lost: into `IncomingDamage`, through the stages, off `Health`.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::attributes::GREATEST;
use super::bout::{Bout, Cause};
use super::{AttributeId, CombatData, EffectId, Fields, Fighter, FighterId, Loader, Notice, Side, Tag};
use crate::{Character, Result};

/// Harm on its way to a fighter, from any source.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blow {
    /// Who takes it.
    pub victim: FighterId,
    /// Who gets the credit.
    pub source: Option<FighterId>,
    /// Before any stage.
    pub damage: f64,
    /// Such as `Damage.Blade`.
    pub kind: Option<Tag>,
    /// Such as `Zone.Head`.
    pub zone: Option<Tag>,
    /// Such as `Event.Combat.HitReact.Heavy`. The side is added to it.
    pub reaction: Option<Tag>,
    /// Applied too, if any health is lost.
    pub effect: Option<EffectId>,
    /// Where the attacker is, to the victim.
    pub side: Side,
    /// The same, as a unit (x, z) of the victim's frame, or else zero.
    pub toward: DVec2,
    /// Whether it is from someone else of the victim's team. The arena sets this.
    pub is_friendly: bool,
}

impl Blow {
    /// From nobody and nowhere.
    pub fn new(victim: FighterId, damage: f64) -> Self {
        let (side, toward) = (Side::Front, DVec2::ZERO);
        Self {
            victim,
            source: None,
            damage,
            kind: None,
            zone: None,
            reaction: None,
            effect: None,
            side,
            toward,
            is_friendly: false,
        }
    }

    /// The same, from this fighter.
    #[must_use]
    pub fn by(self, source: FighterId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// The same, from a point of the world, on a victim who stands so.
    #[must_use]
    pub fn coming_from(self, position_m: DVec3, victim: &Character) -> Self {
        let way_m = (victim.frame().to_body(position_m) - victim.position_m).xz();
        let toward = if way_m.length() > 1e-6 { way_m.normalize_or_zero() } else { DVec2::ZERO };
        Self { side: Side::of(toward, victim.facing_rad), toward, ..self }
    }

    /// The same, on a hit zone.
    #[must_use]
    pub fn on(self, zone: Tag) -> Self {
        Self { zone: Some(zone), ..self }
    }

    /// The same, with a reaction.
    #[must_use]
    pub fn with_reaction(self, reaction: Tag) -> Self {
        Self { reaction: Some(reaction), ..self }
    }
}

/// What a [`DamageStage`] is shown.
#[derive(Debug)]
#[non_exhaustive]
pub struct Damage<'a> {
    /// What the earlier stages have left.
    pub amount: f64,
    /// How it was dealt.
    pub blow: &'a Blow,
    /// Who takes it.
    pub victim: &'a Fighter,
    /// The rules.
    pub data: &'a CombatData,
}

/// One step of the pipeline. The `[damage]` table lists them in order.
pub trait DamageStage: Send + Sync {
    /// What goes on to the next. Anything negative or NaN counts as nothing.
    fn pass(&self, damage: &Damage) -> f64;
}

enum BuiltIn {
    Zone,
    Friendly(f64),
    Tagged(Tag, f64),
    Armour(AttributeId),
}

impl DamageStage for BuiltIn {
    fn pass(&self, &Damage { amount, blow, victim, data }: &Damage) -> f64 {
        let only_if = |holds: bool, scale: f64| if holds { scale } else { 1.0 };
        amount
            * match *self {
                Self::Zone => {
                    data.physique.zones.iter().find(|it| Some(it.tag) == blow.zone).map_or(1.0, |it| it.scale)
                }
                Self::Friendly(scale) => only_if(blow.is_friendly, scale),
                Self::Tagged(tag, scale) => only_if(victim.tags.has(tag), scale),
                Self::Armour(attribute) => 1.0 - victim.attribute(attribute),
            }
    }
}

pub(super) fn with_built_in(loader: Loader) -> Loader {
    fn scale(fields: &mut Fields) -> Result<f64> {
        fields.needed("scale", |it, key| it.number(key, 0.0..=1e3))
    }
    loader
        .with_stage("zone", |_| Ok(BuiltIn::Zone))
        .with_stage("friendly", |it| Ok(BuiltIn::Friendly(scale(it)?)))
        .with_stage("tagged", |it| Ok(BuiltIn::Tagged(it.needed("tag", Fields::named)?, scale(it)?)))
        .with_stage("armour", |it| Ok(BuiltIn::Armour(it.needed("attribute", Fields::named)?)))
}

fn sound(damage: f64) -> f64 {
    if damage > 0.0 { damage.min(GREATEST) } else { 0.0 }
}

impl Bout<'_> {
    pub(super) fn take_blow(&mut self, blow: &Blow) {
        let (known, before) = (&self.data.known, self.me.base(self.data.known.health));
        let set = [(known.amount, sound(blow.damage))];
        self.apply(known.damage, &set, blow, None);
        let is_whole = |&effect: &EffectId| self.data.check_magnitudes(effect, &set).is_ok();
        if let Some(effect) = blow.effect.filter(|_| self.me.base(known.health) < before).filter(is_whole) {
            self.apply(effect, &set, &Blow { source: blow.source, ..Blow::new(blow.victim, 0.0) }, None);
        }
    }

    /// The game's logic, after any effect has executed or any cost is paid.
    pub(super) fn take_incoming_damage(&mut self, blow: &Blow) {
        let (data, known) = (self.data, &self.data.known);
        let incoming = self.me.base(known.incoming);
        if incoming != 0.0 {
            self.change_base(known.incoming, |_| 0.0);
        }
        if self.me.has_died || !self.machine.is_authority() {
            return;
        }
        let pass = |amount, stage: &dyn DamageStage| sound(stage.pass(&Damage { amount, blow, victim: self.me, data }));
        let amount = if incoming > 0.0 { data.stages.iter().map(|it| &**it).fold(incoming, pass) } else { 0.0 };
        let cause = Cause { event: None, source: blow.source, kind: blow.kind, toward: blow.toward };
        if amount > 0.0 {
            let health = amount.min(self.me.attribute(known.health));
            self.change_base(known.health, |base| base - amount);
            self.tell(Notice::Damaged { blow: *blow, health });
            self.raise(known.damaged, cause);
        }
        if self.me.attribute(known.health) <= 0.0 {
            self.me.has_died = true;
            self.raise(known.death, cause);
        } else if let Some(reaction) = blow.reaction.filter(|_| amount > 0.0) {
            self.raise(data.reaction_on(reaction, blow.side), cause);
        }
    }
}

impl CombatData {
    pub(super) fn check_magnitudes(&self, effect: EffectId, set: &[(Tag, f64)]) -> Result<()> {
        super::effects::check_magnitudes(&self.effects, &self.names, effect, set)
    }
}

//! Everyone in a fight. In each tick every fighter acts, and then the authority resolves their blows.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::bout::{Bout, Cause, News};
use super::names::Interned;
use super::{Blow, CombatData, EffectId, Fighter, FighterId, Machine, Notice, Tag, Target, WeaponId};
use crate::error::require;
use crate::{Character, Command, Error, Motion, Result, Surroundings};

/// What a player asks for in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// For their character.
    pub command: Command,
    /// The [buttons](CombatData::button) that are down.
    pub buttons: u32,
    /// The way to shoot from their eye, in the world. With none, they shoot the way that they face.
    pub aim: DVec3,
}

impl From<Command> for Input {
    fn from(command: Command) -> Self {
        Self { command, ..Self::default() }
    }
}

impl Input {
    /// The same, with these buttons down too.
    #[must_use]
    pub fn holding(self, buttons: u32) -> Self {
        Self { buttons: self.buttons | buttons, ..self }
    }

    /// The same, aiming this way.
    #[must_use]
    pub fn aiming(self, aim: DVec3) -> Self {
        Self { aim, ..self }
    }
}

/// One fighter's input, and the world as that fighter sees it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Turn<'a> {
    /// What they ask for.
    pub input: Input,
    /// What stops a blade or a shot.
    pub around: &'a dyn Surroundings,
    /// Everyone alive. The fighter itself may be among them.
    pub targets: &'a [Target],
    /// Added to the radius of each sweep and shot: none by default.
    pub leeway_m: f64,
}

impl<'a> Turn<'a> {
    /// From its parts.
    pub fn new(input: Input, around: &'a dyn Surroundings, targets: &'a [Target]) -> Self {
        Self { input, around, targets, leeway_m: 0.0 }
    }
}

impl std::fmt::Debug for Turn<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Turn").field("input", &self.input).finish_non_exhaustive()
    }
}

/// Fighters under one set of rules. It moves no character and needs no world.
#[derive(Clone, Debug)]
pub struct Arena {
    data: Arc<CombatData>,
    /// Each with what this machine is to it.
    fighters: Vec<(Fighter, Machine)>,
    machine: Machine,
    news: News,
}

impl Arena {
    /// With nobody in it. `machine` is what this machine is to those who are added.
    pub fn new(data: Arc<CombatData>, machine: Machine) -> Self {
        Self { data, fighters: Vec::new(), machine, news: News::default() }
    }

    /// Its rules.
    pub fn data(&self) -> &Arc<CombatData> {
        &self.data
    }

    /// Goes over to other rules. Attributes, effects and weapons are kept by name, and running abilities end.
    pub fn set_data(&mut self, data: Arc<CombatData>) {
        let old = std::mem::replace(&mut self.data, data);
        self.news.blows.clear();
        for id in (0..self.fighters.len() as u16).map(FighterId) {
            self.replace(self.fighters[id.index()].0.carried_over(&old, &self.data));
        }
        self.news.notices.clear();
    }

    /// Adds a fighter.
    ///
    /// # Errors
    /// If there are 65,535 already.
    pub fn add(&mut self, team: Option<u8>) -> Result<FighterId> {
        require(self.fighters.len() < usize::from(u16::MAX), "the arena is full; start another")?;
        let fighter = Fighter::new(&self.data, FighterId(self.fighters.len() as u16), team);
        self.fighters.push((fighter.clone(), self.machine));
        self.news.cued.push((0, 0));
        Ok(self.replace(fighter))
    }

    fn replace(&mut self, fighter: Fighter) -> FighterId {
        let id = fighter.id;
        self.work_on(id, |bout| {
            *bout.me = fighter;
            bout.me.tags = bout.me.granted(bout.data).collect();
            bout.refresh_attributes();
        });
        id
    }

    /// One fighter's state, which can be cloned and compared.
    pub fn fighter(&self, id: FighterId) -> Option<&Fighter> {
        self.fighters.get(id.index()).map(|it| &it.0)
    }

    /// Puts a fighter back as it was, to replay from there. Cues that have been shown are not shown again.
    ///
    /// # Errors
    /// If it is not this arena's, or does not fit this arena's rules.
    pub fn restore(&mut self, fighter: &Fighter) -> Result<()> {
        let (data, slot) = (&self.data, self.fighters.get_mut(fighter.id.index()).ok_or_else(nobody)?);
        let fits = fighter.attributes.len() == data.attributes.len()
            && fighter.weapon.index() < data.weapons.len()
            && fighter.effects.iter().all(|it| it.effect.index() < data.effects.len() && it.stacks <= 64)
            && fighter.running().all(|it| it.index() < data.abilities.len())
            && fighter.running.iter().filter_map(|it| it.node).all(|it| usize::from(it) < data.nodes.len());
        require(fits, "that fighter is from other combat data; restore one of this arena's")?;
        slot.0.clone_from(fighter);
        // They are not saved with it.
        slot.0.tags = slot.0.counted(data);
        Ok(())
    }

    /// Gives a fighter a new life: its starting attributes, and no effect or running ability. It keeps its weapon and
    /// its cooldowns.
    pub fn respawn(&mut self, id: FighterId) {
        self.work_on(id, |bout| {
            bout.end_where(|_| true, true);
            bout.remove_effects(|_| true);
            bout.me.attributes.iter_mut().zip(&bout.data.attributes).for_each(|(it, limits)| it.base = limits.start);
            bout.me.has_died = false;
            bout.refresh_attributes();
        });
    }

    /// Moves a fighter to another team.
    pub fn set_team(&mut self, id: FighterId, team: Option<u8>) {
        self.work_on(id, |bout| bout.me.team = team);
    }

    /// Puts another weapon in its hand.
    pub fn arm(&mut self, id: FighterId, weapon: WeaponId) {
        self.work_on(id, |bout| {
            bout.me.weapon = if weapon.index() < bout.data.weapons.len() { weapon } else { bout.me.weapon }
        });
    }

    /// Runs one tick of a fighter, before its character's step. It may push the character, and gives the command for
    /// that step.
    pub fn act(&mut self, id: FighterId, turn: &Turn, character: &mut Character) -> Command {
        let mut command = turn.input.command.clamped();
        self.work_on(id, |bout| {
            (bout.me.tick, bout.me.cues) = (bout.me.tick.wrapping_add(1), 0);
            (0..bout.me.running.len()).for_each(|index| bout.close_the_window(index));
            bout.end_finished_actions();
            bout.cool_down();
            bout.age_effects();
            bout.feel(character);
            bout.hear_events();
            bout.hear_buttons(turn.input.buttons);
            bout.hear_events();
            bout.play_actions(turn, character, &mut command);
            command.movement *= bout.me.attribute(bout.data.known.pace).clamp(0.0, 1.0);
            if bout.me.tags.has(bout.data.known.limp) {
                command = Command::default();
                if matches!(character.motion, Motion::Working(_) | Motion::Climbing(_)) {
                    character.launch(DVec3::ZERO);
                }
            }
        });
        command
    }

    /// Adds a blow to those that the next [`resolve`](Self::resolve) lands.
    pub fn strike(&mut self, blow: Blow) {
        self.news.notices.push(Notice::Struck(blow));
        self.news.blows.push(blow);
    }

    /// Strikes everyone whose middle is within a radius of a point of the world. `blow` is what someone at that very
    /// point would take, and its damage falls evenly to nothing at the radius.
    pub fn blast(&mut self, centre_m: DVec3, radius_m: f64, targets: &[Target], blow: impl Fn(FighterId) -> Blow) {
        for Target { id, character } in targets {
            let middle_m = character.pose().to_world(DVec3::Y * 0.5 * self.data.physique.build.height_m);
            let share = 1.0 - middle_m.distance(centre_m) / radius_m;
            if share > 0.0 && radius_m > 0.0 {
                let blow = blow(*id).coming_from(centre_m, character);
                self.strike(Blow { damage: blow.damage * share, ..blow });
            }
        }
    }

    /// Lands the blows that have been struck, on those for whom this machine is the authority.
    pub fn resolve(&mut self) {
        let mut blows = std::mem::take(&mut self.news.blows);
        for blow in blows.drain(..) {
            let team = |id: FighterId| self.fighter(id).and_then(Fighter::team);
            let is_friendly =
                blow.source.is_some_and(|it| it != blow.victim && team(it).is_some() && team(it) == team(blow.victim));
            self.work_on(blow.victim, |bout| {
                if bout.machine.is_authority() {
                    bout.take_blow(&Blow { is_friendly, ..blow });
                }
            });
        }
        self.news.blows = blows;
    }

    /// Drops them instead, as in a truce.
    pub fn forgive(&mut self) {
        self.news.blows.clear();
    }

    /// Applies an effect, with the magnitudes that it takes by tag.
    ///
    /// # Errors
    /// If there is no such fighter, or a magnitude is missing or NaN. Nothing is then changed.
    pub fn apply(
        &mut self,
        id: FighterId,
        effect: EffectId,
        source: Option<FighterId>,
        set: &[(Tag, f64)],
    ) -> Result<()> {
        self.data.check_magnitudes(effect, set)?;
        self.work_on(id, |bout| bout.apply(effect, set, &Blow { source, ..Blow::new(id, 0.0) }, None))
            .ok_or_else(nobody)
    }

    /// Takes a lasting effect off, with all its stacks, and says whether it was there.
    pub fn remove_effect(&mut self, id: FighterId, effect: EffectId) -> bool {
        self.work_on(id, |bout| bout.remove_effects(|it| it.effect == effect)) == Some(true)
    }

    /// Raises an event on a fighter, which may start or cancel abilities.
    pub fn raise(&mut self, id: FighterId, event: Tag, source: Option<FighterId>) {
        self.work_on(id, |bout| bout.raise(event, Cause { source, kind: None, event: None, toward: DVec2::ZERO }));
    }

    /// Takes what has happened since this was last called. Call it every tick, or the list grows.
    pub fn take_notices(&mut self) -> impl ExactSizeIterator<Item = Notice> {
        self.news.notices.drain(..)
    }

    fn work_on<T>(&mut self, id: FighterId, work: impl FnOnce(&mut Bout) -> T) -> Option<T> {
        let (me, machine) = self.fighters.get_mut(id.index())?;
        let mut bout = Bout { data: &self.data, me, machine: *machine, news: &mut self.news };
        let result = work(&mut bout);
        bout.hear_events();
        Some(result)
    }
}

fn nobody() -> Error {
    Error::Invalid("that fighter is not in this arena".to_owned())
}

impl Bout<'_> {
    /// Takes the tag for how its character moves, and the harm of a hard landing.
    fn feel(&mut self, character: &Character) {
        let (known, body) = (&self.data.known, &self.data.physique);
        let [falling, swimming, climbing, working] = known.motions;
        let motion = match character.motion {
            Motion::Falling => Some(falling),
            Motion::Swimming => Some(swimming),
            Motion::Climbing(_) => Some(climbing),
            Motion::Working(_) => Some(working),
            _ => None,
        };
        if std::mem::replace(&mut self.me.motion, motion) != motion {
            self.count_tags();
        }
        if character.landing_m_s > body.safe_landing_m_s && character.motion != Motion::Swimming {
            let damage = body.fall_damage * (character.landing_m_s - body.safe_landing_m_s);
            self.news.blows.push(Blow { kind: Some(known.fall), ..Blow::new(self.me.id, damage) });
        }
    }
}

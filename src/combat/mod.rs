//! A data-driven ability system: gameplay tags, attributes, effects, abilities, combos, hits and cannonballs.
//!
//! The design follows Unreal's Gameplay Ability System. A [`Loader`] compiles TOML files into [`CombatData`], which
//! never changes. All changing state is in the [`Fighter`]s of an [`Arena`]. It is plain data that advances in whole
//! ticks, so it can be saved, compared, predicted and replayed.
//!
//! ```
//! use deepswell::combat::{Arena, Blow, CombatData, Machine};
//!
//! let mut arena = Arena::new(CombatData::built_in(), Machine::Standalone);
//! let sailor = arena.add(None)?;
//! arena.strike(Blow::new(sailor, 26.25));
//! arena.resolve();
//! let health = arena.data().find("Health")?;
//! assert_eq!(arena.fighter(sailor).unwrap().attribute(health), 73.75);
//! # Ok::<(), deepswell::Error>(())
//! ```
//!
//! | The usual term | The type here |
//! |---|---|
//! | Ability system component | [`Fighter`] |
//! | Gameplay tag, tag container | [`Tag`], [`TagCounts`] |
//! | Gameplay effect | [`EffectId`], [`ActiveEffect`] |
//! | Gameplay ability, ability task | [`AbilityId`], [`Task`] |
//! | Animation montage | [`Clip`] |
//! | Net mode, net execution policy | [`Machine`], [`Policy`] |
//! | Hit, hitbox, projectile | [`Blow`], [`Zone`], [`Ball`] |
//! | Combat event, gameplay cue | [`Notice`] |

// Start at `tick.rs`, which lists the stages of a fighter's tick. Each stage is a method of `FighterContext`.

mod abilities;
mod action;
mod activation;
mod active_effects;
mod arena;
mod attributes;
mod cannon;
mod clip;
mod combo;
mod conditions;
mod context;
mod damage;
mod data;
mod effects;
mod fighter;
mod hit;
mod input;
mod load;
mod match_settings;
mod names;
mod notice;
mod physique;
mod policy;
mod projectile;
mod reactions;
#[cfg(feature = "net")]
mod replication;
mod tags;
mod tasks;
mod tick;
mod well_known;

pub use active_effects::ActiveEffect;
pub use arena::Arena;
pub use cannon::Cannon;
pub use clip::Clip;
pub use conditions::{Condition, Progress};
pub use damage::{Damage, DamageStage};
pub use data::CombatData;
pub use fighter::{Fighter, FighterId, Seen};
pub use hit::Blow;
pub use input::{Input, Turn};
pub use load::{Fields, Loader};
pub use match_settings::MatchSettings;
pub use names::{AbilityId, AttributeId, ClipId, EffectId, Named, WeaponId};
pub use notice::Notice;
pub use physique::{Physique, Target, Zone};
pub use policy::{Machine, Policy};
pub use projectile::{Ball, Landing};
pub use reactions::Side;
pub use tags::{Tag, TagCounts};
pub use tasks::{Act, Task};

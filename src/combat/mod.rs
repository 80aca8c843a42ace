//! Tags, attributes, effects, abilities, combos and hits, all read from files. Every state is plain data that is
//! stepped by ticks, so it can be saved, compared and replayed.
//!
//! ```
//! use deepswell::combat::{Arena, Blow, CombatData, Machine};
//!
//! let mut arena = Arena::new(CombatData::built_in(), Machine::Standalone);
//! let (sailor, health) = (arena.add(None)?, arena.data().find("Health")?);
//! arena.strike(Blow::new(sailor, 26.25));
//! arena.resolve();
//! assert_eq!(arena.fighter(sailor).unwrap().attribute(health), 73.75);
//! # Ok::<(), deepswell::Error>(())
//! ```

mod abilities;
mod action;
mod arena;
mod attributes;
mod bout;
mod cannon;
mod combo;
mod conditions;
mod damage;
mod data;
mod effects;
mod fighter;
mod load;
mod names;
mod notice;
mod physique;
mod reactions;
#[cfg(feature = "net")]
mod replication;
mod tags;
mod tasks;

pub use abilities::{Machine, Policy};
pub use action::{Act, Task};
pub use arena::{Arena, Input, Turn};
pub use cannon::{Ball, Cannon, Landing};
pub use conditions::{Condition, Progress};
pub use damage::{Blow, Damage, DamageStage};
pub use data::{Clip, CombatData, MatchSettings};
pub use effects::ActiveEffect;
pub use fighter::{Fighter, FighterId, Seen};
pub use load::{Fields, Loader};
pub use names::{AbilityId, AttributeId, ClipId, EffectId, Named, WeaponId};
pub use notice::Notice;
pub use physique::{Physique, Target, Zone};
pub use reactions::Side;
pub use tags::{Tag, TagCounts};

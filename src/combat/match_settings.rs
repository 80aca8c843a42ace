//! The `[match]` table of the combat files.

use super::Fields;
use crate::Result;

/// The time limits and the scoring of a match, from the `[match]` table. The built-in game rules follow them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchSettings {
    /// The time before the first round.
    pub warm_up_s: f64,
    /// The time limit of a round.
    pub round_s: f64,
    /// The pause after each round.
    pub interval_s: f64,
    /// The time from a death to the next life.
    pub respawn_s: f64,
    /// The number of rounds in a match.
    pub rounds: u32,
    /// The points for a kill.
    pub kill_points: u32,
    /// The points for sinking a ship.
    pub sinking_points: u32,
}

impl MatchSettings {
    /// The value before any file is read. The built-in file sets every field.
    pub(super) const BLANK: Self = Self {
        warm_up_s: 0.0,
        round_s: 0.0,
        interval_s: 0.0,
        respawn_s: 0.0,
        rounds: 0,
        kill_points: 0,
        sinking_points: 0,
    };

    /// Overwrites the settings that a `[match]` table gives, and keeps the rest.
    pub(super) fn amend(&mut self, fields: &mut Fields) -> Result<()> {
        fields.amend("warm_up", 0.0..=3600.0, &mut self.warm_up_s)?;
        fields.amend("time_limit", 1.0..=86_400.0, &mut self.round_s)?;
        fields.amend("interval", 0.0..=3600.0, &mut self.interval_s)?;
        fields.amend("respawn", 0.0..=3600.0, &mut self.respawn_s)?;
        self.rounds = fields.integer("rounds", 1..=1000)?.unwrap_or(self.rounds);
        self.kill_points = fields.integer("kill_points", 0..=1000)?.unwrap_or(self.kill_points);
        self.sinking_points = fields.integer("sinking_points", 0..=1000)?.unwrap_or(self.sinking_points);
        Ok(())
    }
}

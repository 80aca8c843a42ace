//! The timing of an animation clip. The library holds no poses, so a server needs no animation data.

use super::Fields;
use crate::Result;

/// The timing of an animation clip.
///
/// The library plays no animation. It tells the host's animator [which clip to show](super::Seen::clip), and how far
/// through that clip a fighter is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "montage", alias = "AnimMontage")]
pub struct Clip {
    /// The clip's length.
    pub seconds: f64,
    /// Whether the clip repeats. If it does not, it holds its last pose.
    pub loops: bool,
    /// The name of the animation that the host should show. The default is the clip's own name.
    pub style: String,
}

impl Clip {
    /// Reads a `[clip.NAME]` table.
    pub(super) fn read(name: &str, fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            seconds: fields.needed_number("seconds", 0.01..=600.0)?,
            loops: fields.value("loops")?.unwrap_or(false),
            style: fields.value("style")?.unwrap_or_else(|| name.to_owned()),
        })
    }

    /// The clip's length, to the nearest tick.
    pub(super) fn ticks(&self, rate_hz: f64) -> u32 {
        (self.seconds * rate_hz).round() as u32
    }

    /// How far through the clip playback is after this long, from 0 to 1.
    pub(super) fn phase(&self, elapsed_s: f64) -> f64 {
        let plays = elapsed_s / self.seconds;
        if self.loops { plays.fract() } else { plays.min(1.0) }
    }
}

//! The surf at one time, which is a mix of several bakes while the weather changes or the tide runs.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::{MAX_MIXED_BAKES, MixedBake, Nearshore, NearshoreMix, Surf, TRAINS};

/// One bake's surf at one time.
#[derive(Clone, Debug)]
pub(crate) struct SurfPart {
    pub nearshore: Arc<Nearshore>,
    /// Its share of the energy.
    pub share: f64,
    /// What each train's amplitude is multiplied by.
    pub weights: [f32; TRAINS],
    /// How far each train's phase has gone back since time zero, without the whole turns.
    pub elapsed_turns: [f32; TRAINS],
}

impl SurfPart {
    pub fn surf(&self) -> &Surf {
        self.nearshore.surf.as_ref().expect("a part is made only of a bake that has surf")
    }
}

impl NearshoreMix {
    pub fn surf_parts(&self, time_s: f64) -> ArrayVec<SurfPart, MAX_MIXED_BAKES> {
        let part = |bake: &MixedBake| {
            let surf = bake.nearshore.surf.as_ref()?;
            // Unrelated trains add as energies, so their weight is √share. Trains that are in phase add as heights.
            let weight = |train: usize| {
                let in_phase_share = if surf.is_regular[train] {
                    self.share_with(surf.frequencies_hz[train])
                } else {
                    bake.energy_share
                };
                (bake.energy_share / in_phase_share.sqrt()) as f32
            };
            Some(SurfPart {
                nearshore: bake.nearshore.clone(),
                share: bake.energy_share,
                weights: std::array::from_fn(weight),
                elapsed_turns: surf.frequencies_hz.map(|frequency_hz| (frequency_hz * time_s).fract() as f32),
            })
        };
        self.0.iter().filter_map(part).collect()
    }

    /// The summed shares of the bakes that have a train of this frequency.
    fn share_with(&self, frequency_hz: f64) -> f64 {
        let has_it = |surf: &Surf| surf.frequencies_hz.contains(&frequency_hz);
        self.0
            .iter()
            .filter(|bake| bake.nearshore.surf.as_ref().is_some_and(has_it))
            .map(|bake| bake.energy_share)
            .sum()
    }
}

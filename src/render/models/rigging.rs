//! The brig's masts, rigging and sails.

use std::f32::consts::PI;

use glam::{Vec3, Vec4};

use super::{CANVAS, OAK, PINE, TAR, weathered};
use crate::brig::layout::{MASTS, SIDES, on_quarterdeck};
use crate::brig::planking;
use crate::render::Mesh;

/// Each yard's height as a share of its mast, and half its length. The lowest is only where the course's foot hangs.
pub(super) const YARDS: [(f32, f32); 4] = [(0.19, 5.2), (0.46, 5.2), (0.75, 3.9), (0.96, 2.6)];
pub(super) const BOWSPRIT_END: Vec3 = Vec3::new(19.0, 5.9, 0.0);
pub(super) const STEM_HEAD: Vec3 = Vec3::new(10.3, 3.0, 0.0);

impl Mesh {
    fn rope(&mut self, from: Vec3, to: Vec3, radius: f32) {
        self.spar(from, to, [radius; 2], TAR);
    }

    pub(super) fn rig(&mut self) {
        for mast in MASTS {
            self.spar(mast.at(-0.02), mast.at(0.56), [0.27, 0.19], PINE * 0.75);
            self.spar(mast.at(0.5), mast.at(1.07), [0.16, 0.045], PINE * 0.65);
            self.lump(mast.at(0.5) - Vec3::X * 0.35, [0.6, 0.05, 1.0], TAR * 1.5);
            self.lump(mast.at(0.79), [0.3, 0.04, 0.55], TAR * 1.5);
            for share in [0.1, 0.2, 0.3, 0.4] {
                self.spar(mast.at(share), mast.at(share + 0.012), [0.285 - 0.13 * share; 2], TAR);
            }
            for side in SIDES {
                let chains = |share: f32| planking(mast.along - 0.015 - 0.085 * share, 0.96, 1.1 * side);
                let rim = |share: f32| mast.at(0.5) + Vec3::new(-0.8 * share, 0.0, 0.95 * side);
                self.rail(2, [0.25, 0.04], TAR, |u| chains(1.2 * u - 0.1));
                self.shrouds(chains, 5, mast.at(0.5) + Vec3::Z * 0.2 * side);
                self.shrouds(rim, 3, mast.at(0.79));
                self.rope(chains(1.15), mast.at(0.79), 0.018);
                self.rope(chains(1.4), mast.at(1.0), 0.014);
            }
        }
        let [fore, main] = MASTS;
        self.spar(STEM_HEAD, STEM_HEAD.lerp(BOWSPRIT_END, 0.6), [0.22, 0.15], PINE * 0.7);
        self.spar(STEM_HEAD, BOWSPRIT_END, [0.14, 0.05], PINE * 0.7);
        let striker = STEM_HEAD.lerp(BOWSPRIT_END, 0.6) - Vec3::Y * 1.6;
        for (from, to) in [
            (STEM_HEAD.lerp(BOWSPRIT_END, 0.6), striker),
            (BOWSPRIT_END, striker),
            (striker, planking(1.0, 0.6, 0.0)),
            (BOWSPRIT_END, fore.at(1.0)),
            (STEM_HEAD.lerp(BOWSPRIT_END, 0.62), fore.at(0.79)),
            (STEM_HEAD, fore.at(0.5)),
            (main.at(0.5), fore.at(0.05)),
            (main.at(0.79), fore.at(0.5)),
            (main.at(1.0), fore.at(0.79)),
            (main.at(0.79), on_quarterdeck(0.0, 0.0) + Vec3::Y * 0.9),
        ] {
            self.rope(from, to, 0.022);
        }
    }

    /// Ropes from along `foot` to one head, with ratlines across them.
    fn shrouds(&mut self, foot: impl Fn(f32) -> Vec3, count: u8, head: Vec3) {
        (0..count).for_each(|it| self.rope(foot(f32::from(it) / f32::from(count - 1)), head, 0.02));
        let rungs = (foot(0.0).distance(head) / 0.42) as u8;
        for share in (2..rungs - 1).map(|it| f32::from(it) / f32::from(rungs)) {
            self.rope(foot(0.0).lerp(head, share), foot(1.0).lerp(head, share), 0.011);
        }
    }

    /// A yard with its footrope, lying along z.
    pub(super) fn yard(half: f32) -> Self {
        let mut mesh = Self::empty();
        for side in SIDES {
            let arm = Vec3::Z * side * (half + 0.4);
            mesh.spar(Vec3::ZERO, arm, [0.022 * half + 0.02, 0.05], OAK * 0.4);
            mesh.rope(arm, Vec3::new(-0.35, 0.3 * half, 0.0), 0.012);
        }
        mesh
    }

    /// Cloths that differ a little in shade, with a darker band where they are reefed.
    fn sew(&mut self, cloths: u32, point: impl Fn(f32, f32) -> Vec3) {
        for (cloth, (steps, from, to, shade)) in (0..cloths)
            .flat_map(|it| [(2, 0.0, 0.2, 1.0), (1, 0.2, 0.22, 0.8), (7, 0.22, 1.0, 1.0)].map(|band| (it, band)))
        {
            let colour = CANVAS.lerp(weathered(CANVAS, cloth), 0.3) * shade;
            self.sheet([1, steps], colour, |u, v| point((cloth as f32 + u) / cloths as f32, from + (to - from) * v));
        }
    }

    /// Hanging from the origin, and filling toward +x.
    pub(super) fn square_sail(head_half: f32, foot_half: f32, drop: f32) -> Self {
        let mut mesh = Self::empty();
        mesh.sew(14, |u, v| {
            let belly = (PI * (0.13 + 0.74 * u)).sin() * (PI * v * (0.97 - 0.25 * (PI * u).sin())).sin() * 0.27 * drop;
            let creases = 0.035 * (PI * v).sin() * (40.0 * (u - 0.5).abs().atan2(1.1 - v)).sin();
            let half = head_half + (foot_half - head_half) * v - 0.2 * (PI * v).sin();
            Vec3::new(belly + creases, -drop * v + 0.13 * drop * (PI * u).sin() * v * v, (2.0 * u - 1.0) * half)
        });
        mesh
    }

    /// With its luff along y from the origin, trailing toward −x and filling toward +z. A jib's peak is its head.
    pub(super) fn fore_and_aft_sail(luff: f32, clew: Vec3, peak: Vec3) -> Self {
        let mut mesh = Self::empty();
        mesh.sew(8, |u, v| {
            let flat = (clew * u).lerp((Vec3::Y * luff).lerp(peak, u), v);
            let breadth = clew.x + (peak.x - clew.x) * v;
            flat - Vec3::Z
                * breadth
                * (0.15 * (PI * u.powf(0.75)).sin() * (PI * (0.15 + 0.75 * v)).sin() + 0.1 * u * (PI * v).sin())
        });
        mesh
    }

    /// Streaming from the origin toward −x.
    pub(super) fn pennant() -> Self {
        let mut mesh = Self::empty();
        mesh.sheet([14, 1], Vec4::new(0.55, 0.03, 0.02, 0.5), |u, v| {
            Vec3::new(-3.4 * u, (v - 0.5) * 0.6 * (1.0 - u) - 0.3 * u * u, 0.3 * u * (10.0 * u).sin())
        });
        mesh
    }
}

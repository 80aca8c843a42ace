//! What stands on the brig's decks.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{CANVAS, IRON, OAK, OCHRE, PINE, RED, TALLOW, TAR};
use crate::brig::layout::{CAPSTAN, HATCHES, PUMP, SIDES, gun_ports, ladder, on_deck, on_quarterdeck, wheel_hub};
use crate::brig::planking;
use crate::render::Mesh;

impl Mesh {
    pub(super) fn fit_out(&mut self) {
        for side in SIDES {
            self.ladder(ladder(side));
            self.anchor(planking(0.88, 0.98, 1.14 * side));
        }
        gun_ports().for_each(|(port, side)| self.cannon(port, side));
        for (along, half) in HATCHES {
            let hatch = on_deck(along, 0.0) + Vec3::Y * 0.1;
            self.lump(hatch, [half, 0.1, 0.75 * half], TAR);
            for share in (0..=8_u8).map(|bar| f32::from(bar) / 4.0 - 1.0) {
                self.lump(hatch + Vec3::X * half * share, [0.05 * half, 0.125, 0.8 * half], OAK * 1.2);
                self.lump(hatch + Vec3::Z * 0.75 * half * share, [1.04 * half, 0.12, 0.04 * half], OAK * 1.2);
            }
        }
        let capstan = on_deck(CAPSTAN, 0.0);
        for (from, to, radii) in [(0.0, 0.75, [0.4, 0.26]), (0.75, 0.95, [0.42; 2]), (0.95, 1.0, [0.42, 0.0])] {
            self.spar(capstan + Vec3::Y * from, capstan + Vec3::Y * to, radii, RED * 1.3);
        }
        let pump = on_deck(PUMP, 0.0);
        self.spar(pump, pump + Vec3::Y * 0.85, [0.17, 0.14], OAK);
        self.spar(pump + Vec3::Y * 0.85, pump + Vec3::Y * 0.9, [0.16, 0.0], IRON);
        self.spar(pump + Vec3::new(0.0, 0.95, -0.45), pump + Vec3::new(0.0, 0.95, 0.45), [0.03; 2], IRON);
        self.lump(wheel_hub() + Vec3::new(0.25, -0.42, 0.0), [0.14, 0.53, 0.14], OAK);
        let lantern = on_quarterdeck(0.0, 0.0) + Vec3::new(-0.3, 1.3, 0.0);
        self.spar(on_quarterdeck(0.0, 0.0), lantern, [0.03; 2], IRON);
        self.spar(lantern, lantern + Vec3::Y * 0.5, [0.13, 0.2], OCHRE.with_w(0.6));
        self.spar(lantern + Vec3::Y * 0.5, lantern + Vec3::Y * 0.75, [0.23, 0.0], IRON);
    }

    fn ladder(&mut self, [foot, head]: [Vec3; 2]) {
        let aside = Vec3::X * 0.28;
        SIDES
            .into_iter()
            .for_each(|side| self.spar(foot + aside * side, head + aside * side, [0.03; 2], CANVAS.with_w(0.0) * 0.5));
        for rung in (0..=11_u8).map(|it| foot.lerp(head, f32::from(it) / 11.0)) {
            self.lump(rung, [0.33, 0.02, 0.06], PINE);
        }
    }

    /// A gun's carriage, run out to the side at `port`.
    fn cannon(&mut self, port: Vec3, side: f32) {
        let at = |inboard: f32, up: f32| port + Vec3::new(0.0, up, -side * inboard);
        self.lump(at(0.7, 0.24), [0.24, 0.12, 0.5], RED * 1.2);
        for (x, inboard) in [(-0.3, 0.35), (0.3, 0.35), (-0.3, 1.05), (0.3, 1.05)] {
            self.spar(at(inboard, 0.13) + Vec3::X * x * 0.7, at(inboard, 0.13) + Vec3::X * x, [0.13; 2], OAK);
            self.spar(at(inboard, 0.13) + Vec3::X * x, at(inboard, 0.13) + Vec3::X * x * 1.1, [0.13, 0.0], OAK);
        }
    }

    /// About its pivot, and pointing along +X.
    pub(super) fn gun_barrel() -> Self {
        let profile =
            [(-0.8, 0.0), (-0.6, 0.16), (0.15, 0.13), (1.15, 0.095), (1.25, 0.125), (1.27, 0.06), (0.95, 0.0)];
        let mut mesh = Self::empty();
        for [(from, from_radius), (to, to_radius)] in profile.array_windows().copied() {
            mesh.spar(Vec3::X * from, Vec3::X * to, [from_radius, to_radius], IRON);
        }
        mesh
    }

    fn anchor(&mut self, ring: Vec3) {
        let crown = ring - Vec3::Y * 1.5;
        self.spar(ring.with_z(0.6 * ring.z), ring, [0.1; 2], OAK);
        self.spar(ring, crown, [0.055; 2], IRON);
        self.spar(ring + Vec3::new(-0.5, -0.2, 0.0), ring + Vec3::new(0.5, -0.2, 0.0), [0.06; 2], OAK);
        SIDES
            .into_iter()
            .for_each(|side| self.spar(crown, crown + Vec3::new(0.55 * side, 0.4, 0.0), [0.07, 0.02], IRON));
    }

    /// About its hub, which lies along x.
    pub(super) fn wheel() -> Self {
        let (mut mesh, round) = (Self::empty(), |turn: f32| Vec3::new(0.0, (TAU * turn).cos(), (TAU * turn).sin()));
        for turn in (0..16_u8).map(|it| f32::from(it) / 16.0) {
            mesh.spar(0.52 * round(turn), 0.52 * round(turn + 1.0 / 16.0), [0.05; 2], OAK * 1.4);
        }
        for turn in (0..8_u8).map(|it| f32::from(it) / 8.0) {
            mesh.spar(Vec3::ZERO, 0.72 * round(turn), [0.028; 2], OAK * 1.4);
        }
        mesh.spar(Vec3::X * 0.2, Vec3::X * -0.1, [0.12, 0.05], OCHRE);
        mesh
    }

    /// About its stock, from the waterline.
    pub(super) fn rudder() -> Self {
        let mut mesh = Self::empty();
        mesh.block(Vec3::new(-1.0, -2.2, -0.08), Vec3::new(0.3, -0.1, 0.08), TALLOW);
        mesh.block(Vec3::new(-0.55, -0.1, -0.09), Vec3::new(0.1, 1.5, 0.09), OAK * 0.5);
        mesh
    }
}

//! A two-masted sailing ship, in metres. `along` runs from 0 at the stern to 1 at the bow.

use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec4};

use super::{OAK, PINE, TAR, weathered};
use crate::brig::{SIZE, deck, planking};
use crate::render::Mesh;

const OCHRE: Vec4 = Vec4::new(0.55, 0.33, 0.07, 0.0);
const COPPER: Vec4 = Vec4::new(0.16, 0.05, 0.03, 0.0);
const CANVAS: Vec4 = Vec4::new(0.74, 0.68, 0.56, 0.45);

impl Mesh {
    /// The size (m) at which [`ship`](Self::ship) is the built-in brig.
    pub const SHIP_SIZE_M: glam::DVec3 = glam::DVec3::new(SIZE.x as f64, SIZE.y as f64, SIZE.z as f64);

    /// A two-masted sailing ship. Its hull fits the body's size, and its rig stands above.
    pub fn ship() -> Self {
        let mut mesh = Self::empty();
        mesh.hull();
        mesh.deck();
        let (fore_top, main_top) = (mesh.mast(0.7, 16.0), mesh.mast(0.38, 18.0));
        mesh.head_sails(fore_top);
        mesh.spar(main_top, fore_top - Vec3::Y * 4.0, [0.03; 2], TAR);
        mesh.sheet([10, 1], Vec4::new(0.55, 0.03, 0.02, 0.5), |u, v| {
            main_top + Vec3::new(2.8 * u, 0.7 + (v - 0.5) * 0.6 * (1.0 - u), 0.3 * u * (9.0 * u).sin())
        });
        mesh.normalised(SIZE)
    }

    fn hull(&mut self) {
        const STRAKES: u32 = 20;
        for strake in 0..STRAKES {
            let colour = match strake {
                ..=10 => COPPER,
                11 | 14 | 17 | 19 => TAR,
                15 | 16 => OCHRE,
                _ => OAK,
            };
            let (colour, up) = (weathered(colour, strake), |v: f32| (strake as f32 + v) / STRAKES as f32);
            for side in [-1.0, 1.0] {
                self.sheet([if strake < 6 { 12 } else { 28 }, 1], colour, |u, v| planking(u, up(v), side));
            }
            self.sheet([1, 1], colour, |u, v| planking(0.0, up(v), 2.0 * u - 1.0));
        }
        for side in [-1.0, 1.0] {
            self.sheet([28, 1], PINE * 0.7, |u, v| planking(u, 1.0, side) + Vec3::new(0.0, 0.03, (v - 0.5) * 0.3));
            for port in 0..6 {
                let middle = planking(0.2 + 0.11 * port as f32, 0.8, side);
                self.block(middle - Vec3::new(0.25, 0.2, 0.09), middle + Vec3::new(0.25, 0.2, 0.09), TAR);
            }
        }
        self.block(Vec3::new(-12.2, -2.2, -0.1), Vec3::new(-11.0, 1.0, 0.1), COPPER);
    }

    fn deck(&mut self) {
        const PLANKS: u32 = 14;
        for plank in 0..PLANKS {
            self.sheet([24, 1], weathered(PINE, plank), |u, v| {
                planking(u, deck(u), 2.0 * (plank as f32 + v) / PLANKS as f32 - 1.0)
            });
        }
        self.block(Vec3::new(-10.2, 1.6, -1.6), Vec3::new(-6.2, 3.5, 1.6), OAK);
        self.block(Vec3::new(-10.4, 3.5, -1.8), Vec3::new(-6.0, 3.62, 1.8), PINE);
        for x in [-9.4, -8.2, -7.0] {
            self.block(Vec3::new(x - 0.3, 2.85, -1.62), Vec3::new(x + 0.3, 3.25, 1.62), TAR);
        }
        self.block(Vec3::new(-0.4, 1.5, -1.0), Vec3::new(2.4, 2.0, 1.0), OAK * 0.7);
    }

    /// Steps a mast with its shrouds, yards and square sails, and gives its top.
    fn mast(&mut self, along: f32, height: f32) -> Vec3 {
        let foot = Vec3::new((along - 0.5) * SIZE.x, 1.5, 0.0);
        let at = |share: f32| foot + Vec3::new(-0.04, 1.0, 0.0) * height * share;
        self.spar(foot, at(1.06), [0.24, 0.06], OAK);
        for (side, shroud) in [-1.0, 1.0].into_iter().flat_map(|side| (0..5).map(move |shroud| (side, shroud))) {
            let top = at(if shroud < 3 { 0.5 } else { 0.95 });
            self.spar(planking(along - 0.02 - 0.028 * shroud as f32, 1.0, side), top, [0.025; 2], TAR);
        }

        let braced = Quat::from_rotation_y(-0.3);
        let (across, ahead) = (braced * Vec3::Z, braced * Vec3::X);
        // Each sail hangs from one yard to the one below: (height, half its length).
        let yards =
            [(0.17, 5.4), (0.46, 5.2), (0.74, 3.9), (0.95, 2.7)].map(|(share, half)| (at(share) + ahead * 0.3, half));
        for pair in yards.windows(2) {
            let [(low, low_half), (high, high_half)] = [pair[0], pair[1]];
            self.spar(high - across * (high_half + 0.3), high + across * (high_half + 0.3), [0.09; 2], OAK * 0.6);
            self.sail([8, 6], |u, v| {
                let belly = (PI * (0.1 + 0.8 * u)).sin() * (0.85 * PI * v).sin() * 0.27 * (high.y - low.y);
                let arch = 0.5 * (PI * u).sin() * v * v;
                high.lerp(low, v)
                    + across * (2.0 * u - 1.0) * (high_half + (low_half - high_half) * v)
                    + ahead * belly
                    + Vec3::Y * arch
            });
        }
        at(1.0)
    }

    fn head_sails(&mut self, fore_top: Vec3) {
        let (stem, tip) = (Vec3::new(10.5, 3.0, 0.0), Vec3::new(18.0, 5.2, 0.0));
        self.spar(stem, tip, [0.2, 0.07], OAK);
        self.spar(tip, planking(1.0, 0.55, 1.0), [0.025; 2], TAR);
        for (tack, head) in [(tip, fore_top - Vec3::Y), (stem.lerp(tip, 0.5), fore_top - Vec3::Y * 5.0)] {
            self.spar(tack, head, [0.025; 2], TAR);
            let clew = tack + Vec3::new(-5.2, 0.9, 1.0);
            self.sail([4, 6], |u, v| {
                let flat = tack.lerp(head, 0.05).lerp(clew, u).lerp(tack.lerp(head, 0.8), v);
                flat + Vec3::Z * 1.4 * (PI * u).sin() * (PI * (0.15 + 0.85 * v)).sin() * (1.0 - v)
            });
        }
    }

    /// A sail sewn from cloths that differ a little in shade.
    fn sail(&mut self, [cloths, steps]: [u32; 2], point: impl Fn(f32, f32) -> Vec3) {
        for cloth in 0..cloths {
            let colour = CANVAS.lerp(weathered(CANVAS, cloth), 0.35);
            self.sheet([1, steps], colour, |u, v| point((cloth as f32 + u) / cloths as f32, v));
        }
    }
}

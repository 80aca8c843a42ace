//! The brig's hull and decks, in metres. `along` runs from 0 at the stern to 1 at the bow.

use glam::{Vec3, Vec4};

use super::{IRON, OAK, OCHRE, PINE, RED, TALLOW, TAR, weathered};
use crate::brig::layout::{GUNS, SIDES, on_deck, on_quarterdeck, quarterdeck_rails, treads};
use crate::brig::{BREAK, main_deck, planking, quarterdeck};
use crate::render::Mesh;

const GLASS: Vec4 = Vec4::new(0.03, 0.05, 0.07, 0.0);

impl Mesh {
    pub(super) fn plank_the_hull(&mut self) {
        const STRAKES: u32 = 26;
        for strake in 0..STRAKES {
            let colour = match strake {
                ..=12 => TALLOW,
                13 => TAR,
                20..=23 => OCHRE,
                14..=16 | 19 => OAK * 0.55,
                _ => TAR,
            };
            let up = |v: f32| (strake as f32 + v) / STRAKES as f32;
            // Planks end on different frames from one strake to the next.
            let butts = [0.0, 0.2, 0.45, 0.7, 1.0]
                .map(|it: f32| if it.fract() == 0.0 { it } else { it + 0.05 * (strake % 3) as f32 });
            for (side, (index, ends)) in
                SIDES.into_iter().flat_map(|side| butts.windows(2).enumerate().map(move |it| (side, it)))
            {
                let plank = |u: f32, v: f32| planking(ends[0] + (ends[1] - ends[0]) * u, up(v), side);
                self.sheet([8, 1], weathered(colour, 5 * strake + 2 * index as u32), |u, v| plank(u, 0.93 * v));
                self.sheet([8, 1], colour * 0.35, |u, v| plank(u, 0.93 + 0.07 * v));
            }
            self.sheet([1, 1], weathered(colour, strake), |u, v| planking(0.0, up(v), 2.0 * u - 1.0));
        }
        for side in SIDES {
            for up in [0.67, 0.72, 0.935] {
                self.rail(32, [0.06, 0.055], TAR, |u| planking(u, up, side));
            }
            self.rail(32, [0.17, 0.04], OAK, |u| planking(u, 1.0, 0.97 * side));
            self.sheet([32, 1], RED, |u, v| planking(u, main_deck(u) + (1.0 - main_deck(u)) * v, 0.95 * side));
            for along in GUNS {
                let port = planking(along, 0.89, 0.975 * side).with_y(on_deck(along, 0.0).y + 0.42);
                self.lump(port, [0.27, 0.22, 0.16], IRON * 0.3);
                self.lump(port + Vec3::new(0.0, 0.27, 0.3 * side), [0.29, 0.02, 0.2], RED);
            }
        }
        let stem = |up: f32| planking(1.0, 0.97 * up, 0.0) + Vec3::X * (0.25 + 1.7 * up.powi(4));
        for side in SIDES {
            self.sheet([14, 1], OAK * 0.6, |u, v| planking(0.99, 0.97 * u, side).lerp(stem(u), v));
        }
        self.rail(8, [0.12, 0.16], TALLOW, |u| planking(u, 0.0, 0.0));
    }

    pub(super) fn lay_the_decks(&mut self) {
        const PLANKS: u32 = 26;
        for plank in 0..PLANKS {
            let across = |v: f32| 2.0 * (plank as f32 + v) / PLANKS as f32 - 1.0;
            for (colour, from, to) in [(weathered(PINE, plank), 0.0, 0.92), (TAR * 2.0, 0.92, 1.0)] {
                self.sheet([20, 1], colour, |u, v| on_deck(BREAK + (1.0 - BREAK) * u, across(from + (to - from) * v)));
                self.sheet([6, 1], colour, |u, v| on_quarterdeck(BREAK * u, across(from + (to - from) * v)));
            }
            self.sheet([1, 1], weathered(RED, plank), |u, v| {
                on_deck(BREAK, across(u)).lerp(on_quarterdeck(BREAK, across(u)), v)
            });
        }
        self.lump(on_deck(BREAK, 0.0) + Vec3::Y * 0.6, [0.04, 0.6, 0.4], OAK * 0.6);
        self.build_the_cabin();
    }

    /// The sides and the stern of the cabin, and the rail round the quarterdeck above it.
    fn build_the_cabin(&mut self) {
        for strake in 0..5 {
            let up = |along: f32, v: f32| 1.0 + (quarterdeck(along) + 0.03 - 1.0) * (strake as f32 + v) / 5.0;
            let colour = weathered(if strake == 4 { OCHRE } else { Vec4::new(0.02, 0.045, 0.09, 0.0) }, strake);
            SIDES
                .into_iter()
                .for_each(|side| self.sheet([6, 1], colour, |u, v| planking(BREAK * u, up(BREAK * u, v), side)));
            self.sheet([1, 1], colour, |u, v| planking(0.0, up(0.0, v), 2.0 * u - 1.0));
        }
        let windows = [-0.68, -0.34, 0.0, 0.34, 0.68].map(|across| (planking(0.0, 0.99, across), [0.0, 0.26]));
        let quarters =
            SIDES.into_iter().flat_map(|side| [0.07, 0.17].map(|along| (planking(along, 1.055, side), [0.3, 0.0])));
        for (middle, [x, z]) in windows.into_iter().chain(quarters) {
            self.lump(middle, [x + 0.09, 0.25, z + 0.09], OCHRE);
            self.lump(middle, [(x + 0.03).max(0.11), 0.19, (z + 0.03).max(0.11)], GLASS);
        }

        for [from, to] in quarterdeck_rails() {
            self.spar(from + Vec3::Y * 0.9, to + Vec3::Y * 0.9, [0.06; 2], OAK);
            let posts = (from.distance(to) / 0.4).ceil();
            for foot in (0..=posts as u8).map(|post| from.lerp(to, f32::from(post) / posts)) {
                self.spar(foot, foot + Vec3::Y * 0.9, [0.045, 0.03], OAK * 1.3);
            }
        }
        let floor = on_deck(BREAK, 0.0).y;
        for (step, tread) in (0..).zip(treads()) {
            self.lump(tread - Vec3::Y * 0.015, [0.155, 0.02, 0.52], weathered(PINE, step));
            self.block(
                tread.with_y(floor - 0.1) - Vec3::new(0.135, 0.0, 0.5),
                tread + Vec3::new(0.135, 0.0, 0.5),
                OAK * 0.7,
            );
        }
    }
}

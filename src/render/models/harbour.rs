//! What stands on the built-in island, in the world's own metres.

use std::f32::consts::TAU;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{IRON, OAK, PINE, RED, weathered};
use crate::land::island::{HOUSES_M, JETTY_M, LIGHTHOUSE_M, cell_random, height_m, noise, piles_m};
use crate::render::Mesh;

const WHITEWASH: Vec4 = Vec4::new(0.75, 0.72, 0.65, 0.0);
const TILES: Vec4 = Vec4::new(0.33, 0.11, 0.05, 0.0);
const DRIFTWOOD: Vec4 = Vec4::new(0.3, 0.25, 0.19, 0.0);
const FROND: Vec4 = Vec4::new(0.06, 0.11, 0.02, 0.35);

impl Mesh {
    pub(in crate::render) fn harbour() -> Self {
        let mut mesh = Self::empty();
        mesh.jetty();
        mesh.lighthouse();
        HOUSES_M.into_iter().for_each(|[least, greatest]| mesh.house(least.as_vec3(), greatest.as_vec3()));
        for cell in (-20..20).flat_map(|x| (-20..20).map(move |z| IVec2::new(x, z))) {
            let [x, z, luck] = [0, 100, 200].map(|draw| cell_random(cell + draw));
            let at_m = (cell.as_dvec2() + 0.5 * DVec2::new(x, z)) * 10.0;
            let is_built_on = HOUSES_M.iter().any(|it| it[0].with_y(0.0).distance(at_m.extend(0.0).xzy()) < 14.0);
            if (2.9..7.5).contains(&height_m(at_m)) && noise(at_m / 50.0) + 0.6 * luck > -0.15 && !is_built_on {
                mesh.palm(at_m.extend(height_m(at_m) - 0.3).xzy().as_vec3(), Vec2::new(x as f32, z as f32));
            }
        }
        mesh
    }

    fn jetty(&mut self) {
        let [least, greatest] = JETTY_M.map(|it| it.as_vec3());
        for plank in 0..((greatest.x - least.x) / 0.32) as u32 {
            let start = least.x + 0.32 * plank as f32;
            let top = |u: f32, v: f32| Vec3::new(start + 0.3 * u, greatest.y, least.z + (greatest.z - least.z) * v);
            self.sheet([1, 1], weathered(DRIFTWOOD.lerp(PINE, 0.3), plank), top);
        }
        self.block(least, greatest - Vec3::Y * 0.02, OAK * 0.3);
        for [foot, head] in piles_m().map(|it| it.map(|it| it.as_vec3())) {
            let middle = foot.midpoint(head);
            self.spar(middle.with_y(foot.y), middle.with_y(head.y), [0.2, 0.18], DRIFTWOOD * 0.6);
            self.spar(middle.with_y(head.y), middle.with_y(head.y + 0.05), [0.18, 0.0], DRIFTWOOD);
        }
    }

    fn lighthouse(&mut self) {
        let [least, greatest] = LIGHTHOUSE_M.map(|it| it.as_vec3());
        let at = |share: f32| least.midpoint(greatest).with_y(least.y + (greatest.y - least.y) * share);
        let rings =
            [(0.0, 2.2, WHITEWASH), (0.3, 1.9, RED * 1.6), (0.5, 1.7, WHITEWASH), (0.8, 1.4, IRON), (0.81, 2.0, IRON)];
        let lantern = [(0.83, 2.0, IRON), (0.831, 1.0, PINE), (0.95, 1.0, IRON), (0.951, 1.4, RED), (1.05, 0.0, RED)];
        for pair in [rings, lantern].as_flattened().windows(2) {
            self.spar(at(pair[0].0), at(pair[1].0), [pair[0].1, pair[1].1], pair[0].2);
        }
    }

    fn house(&mut self, least: Vec3, greatest: Vec3) {
        let (middle, half) = (least.midpoint(greatest), 0.5 * (greatest - least));
        let eaves = middle.with_y(greatest.y);
        self.block(least, greatest, WHITEWASH);
        for side in [-1.0, 1.0] {
            let across = |v: f32, overhang: f32| {
                Vec3::new(side * (half.x + overhang) * v, 0.6 * (half.x - (half.x + overhang) * v), 0.0)
            };
            self.sheet([1, 1], TILES, |u, v| eaves + across(v, 0.5) + Vec3::Z * (half.z + 0.4) * (2.0 * u - 1.0));
            let gable =
                |u: f32, v: f32| Vec3::new(half.x * (2.0 * u - 1.0) * (1.0 - v), 0.6 * half.x * v, side * half.z);
            self.sheet([1, 1], WHITEWASH, |u, v| eaves + gable(u, v));
            self.lump(eaves + Vec3::new(0.0, -1.3, side * 0.6 * half.z), [half.x + 0.03, 0.5, 0.4], IRON);
        }
        self.lump(eaves + Vec3::new(-half.x, -2.0, 0.0), [0.04, 1.2, 0.5], OAK);
        self.lump(eaves - Vec3::Y * 1.3, [0.4, 0.5, half.z + 0.03], IRON);
    }

    /// `lean` is up to 1 each way.
    fn palm(&mut self, foot: Vec3, lean: Vec2) {
        let trunk = |up: f32| {
            foot + Vec3::new(2.0 * lean.x * up * up, (8.5 + 2.5 * lean.y * lean.x) * up, 2.0 * lean.y * up * up)
        };
        self.sheet([4, 3], DRIFTWOOD, |u, v| trunk(v) + Vec2::from_angle(TAU * u).extend(0.0).xzy() * (0.22 - 0.1 * v));
        for frond in 0..13_u8 {
            let (out, rise) = (Vec2::from_angle(2.4 * f32::from(frond) + 9.0 * lean.x), 0.28 * f32::from(frond));
            let (out, across) = (out.extend(0.0).xzy(), out.perp().extend(0.0).xzy());
            let rib =
                |along: f32| trunk(1.0) + out * (3.6 - 0.25 * rise) * along + Vec3::Y * along * (rise - 2.3 * along);
            for (side, along) in
                [-1.0, 1.0].into_iter().flat_map(|side| (0..5_u8).map(move |it| (side, 0.1 + 0.18 * f32::from(it))))
            {
                let tip = rib(along + 0.2) + (across * side - 0.6 * Vec3::Y) * (0.85 - 0.45 * along);
                self.triangle([rib(along), rib(along + 0.18), tip], weathered(FROND, frond.into()));
            }
        }
    }
}

//! A crate, a barrel and a length of rope.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{OAK, PINE, TAR, weathered};
use crate::render::Mesh;

impl Mesh {
    /// A metre of mooring line along +X, for [`Instance::line`](crate::render::Instance::line).
    #[doc(alias = "rope")]
    pub fn hawser() -> Self {
        let mut mesh = Self::wood_grained();
        mesh.add_pole(Vec3::ZERO, Vec3::X, [0.03; 2], PINE);
        mesh
    }

    /// A slatted wooden crate that fits a unit cube.
    pub fn wooden_crate() -> Self {
        const SLATS: u32 = 5;
        let mut mesh = Self::wood_grained();
        // A dark core shows through the gaps between the slats.
        mesh.add_box(Vec3::splat(-0.45), Vec3::splat(0.45), TAR);
        for slat in 0..SLATS {
            let [low, high] = [0.04, 0.96].map(|edge| 0.9 * ((slat as f32 + edge) / SLATS as f32 - 0.5));
            mesh.add_box(Vec3::new(-0.47, low, -0.47), Vec3::new(0.47, high, 0.47), weathered(PINE, slat));
            mesh.add_box(Vec3::new(-0.44, -0.47, low), Vec3::new(0.44, 0.47, high), weathered(PINE, slat + SLATS));
        }
        // A batten lies along each edge. Those of each axis differ a little in size, so that no two faces coincide.
        for axis in 0..3 {
            for (a, b) in [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)] {
                let mut centre = [0.0, 0.89 * a, 0.89 * b];
                let mut half_extents = [0.498, 0.055, 0.055 - 0.001 * axis as f32];
                centre.rotate_right(axis);
                half_extents.rotate_right(axis);
                mesh.add_centred_box(centre.into(), half_extents, OAK * 1.3);
            }
        }
        mesh.with_own_hull()
    }

    /// A hooped barrel that lies along x and fits a unit cube.
    pub fn barrel() -> Self {
        const STAVES: u32 = 16;
        let round_axis =
            |x: f32, turns: f32, radius: f32| Vec3::new(x, radius * (TAU * turns).cos(), radius * (TAU * turns).sin());
        let radius_at = |x: f32| 0.5 - 0.4 * x * x;
        let mut mesh = Self::wood_grained();
        for stave in 0..STAVES {
            mesh.add_surface([1, 6], weathered(OAK * 1.4, stave), |u, v| {
                round_axis(v - 0.5, (stave as f32 + u) / STAVES as f32, radius_at(v - 0.5))
            });
        }
        for hoop_x in [-0.42, -0.2, 0.2, 0.42] {
            let radius = radius_at(hoop_x) + 0.015;
            mesh.add_surface([STAVES, 1], TAR * 2.0, |u, v| round_axis(hoop_x + 0.07 * (v - 0.5), u, radius));
        }
        for lid_x in [-0.46, 0.46] {
            mesh.add_surface([STAVES, 1], PINE * 0.8, |u, v| round_axis(lid_x, u, v * radius_at(lid_x)));
        }
        mesh.with_own_hull()
    }
}

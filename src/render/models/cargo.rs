//! A crate and a barrel.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{OAK, PINE, TAR, weathered};
use crate::render::Mesh;

impl Mesh {
    /// A metre of mooring line along +X, for [`Instance::line`](crate::render::Instance::line).
    pub fn hawser() -> Self {
        let mut mesh = Self::empty();
        mesh.spar(Vec3::ZERO, Vec3::X, [0.03; 2], super::PINE);
        mesh
    }

    /// A slatted wooden crate.
    pub fn wooden_crate() -> Self {
        const SLATS: u32 = 5;
        let mut mesh = Self::empty();
        mesh.block(Vec3::splat(-0.45), Vec3::splat(0.45), TAR);
        for slat in 0..SLATS {
            let [low, high] = [0.04, 0.96].map(|edge| 0.9 * ((slat as f32 + edge) / SLATS as f32 - 0.5));
            mesh.block(Vec3::new(-0.47, low, -0.47), Vec3::new(0.47, high, 0.47), weathered(PINE, slat));
            mesh.block(Vec3::new(-0.44, -0.47, low), Vec3::new(0.44, 0.47, high), weathered(PINE, slat + SLATS));
        }
        // A batten along each of the twelve edges.
        for edge in 0..12 {
            let mut middle = [0.0, (edge & 1) as f32 - 0.5, (edge >> 1 & 1) as f32 - 0.5].map(|it| 0.89 * it);
            let mut half = [0.498, 0.055, 0.055 - 0.001 * (edge / 4) as f32];
            middle.rotate_right(edge / 4);
            half.rotate_right(edge / 4);
            mesh.block(Vec3::from(middle) - Vec3::from(half), Vec3::from(middle) + Vec3::from(half), OAK * 1.3);
        }
        mesh.solid()
    }

    /// A hooped barrel, lying along x.
    pub fn barrel() -> Self {
        const STAVES: u32 = 16;
        let round =
            |x: f32, turn: f32, radius: f32| Vec3::new(x, radius * (TAU * turn).cos(), radius * (TAU * turn).sin());
        let bulge = |x: f32| 0.5 - 0.4 * x * x;
        let mut mesh = Self::empty();
        for stave in 0..STAVES {
            mesh.sheet([1, 6], weathered(OAK * 1.4, stave), |u, v| {
                round(v - 0.5, (stave as f32 + u) / STAVES as f32, bulge(v - 0.5))
            });
        }
        for x in [-0.42, -0.2, 0.2, 0.42] {
            mesh.sheet([STAVES, 1], TAR * 2.0, |u, v| round(x + 0.07 * (v - 0.5), u, bulge(x) + 0.015));
        }
        for x in [-0.46, 0.46] {
            mesh.sheet([STAVES, 1], PINE * 0.8, |u, v| round(x, u, v * bulge(x)));
        }
        mesh.solid()
    }
}

//! The built-in island's jetty, lighthouse, houses and palms, in world coordinates.

use std::f32::consts::TAU;

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3};

use super::{IRON, LANTERN_LIGHT, OAK, PINE, RED, weathered};
use crate::land::island::{HOUSES_M, JETTY_M, LIGHTHOUSE_M, cell_random, height_m, noise, piles_m};
use crate::render::finish::Finish;
use crate::render::{Lamp, Mesh};

const WHITEWASH: Finish = Finish::new([0.75, 0.72, 0.65], 0.9);
const ROOF_TILES: Finish = Finish::new([0.33, 0.11, 0.05], 0.8);
const STONE: Finish = Finish::new([0.3, 0.28, 0.25], 0.9);
const SHUTTER: Finish = Finish::new([0.04, 0.14, 0.2], 0.6);
const PANE: Finish = Finish { glow: 0.6, ..Finish::new([0.02, 0.03, 0.04], 0.06) };
const DRIFTWOOD: Finish = Finish::new([0.3, 0.25, 0.19], 0.85);
const FROND: Finish = Finish::cloth([0.06, 0.11, 0.02]);

/// Everything that stands on the island, as one mesh.
pub(in crate::render) fn harbour() -> Mesh {
    let mut mesh = Mesh::wood_grained();
    add_jetty(&mut mesh);
    add_lighthouse(&mut mesh);
    for [min, max] in HOUSES_M {
        add_house(&mut mesh, min.as_vec3(), max.as_vec3());
    }
    scatter_palms(&mut mesh);
    mesh
}

fn add_jetty(mesh: &mut Mesh) {
    const PLANK_PITCH_M: f32 = 0.32;
    const PLANK_WIDTH_M: f32 = 0.3;
    let [min, max] = JETTY_M.map(|corner_m| corner_m.as_vec3());
    for plank in 0..((max.x - min.x) / PLANK_PITCH_M) as u32 {
        let start_x = min.x + PLANK_PITCH_M * plank as f32;
        mesh.add_surface([1, 1], weathered(DRIFTWOOD.lerp(PINE, 0.3), plank), |u, v| {
            Vec3::new(start_x + PLANK_WIDTH_M * u, max.y, min.z + (max.z - min.z) * v)
        });
    }
    mesh.add_box(min, max - Vec3::Y * 0.02, OAK * 0.3);
    for pile_m in piles_m() {
        let [foot, head] = pile_m.map(|corner_m| corner_m.as_vec3());
        let on_axis = |y: f32| foot.midpoint(head).with_y(y);
        mesh.add_pole(on_axis(foot.y), on_axis(head.y), [0.2, 0.18], DRIFTWOOD * 0.6);
        mesh.add_pole(on_axis(head.y), on_axis(head.y + 0.05), [0.18, 0.0], DRIFTWOOD);
    }
}

fn add_lighthouse(mesh: &mut Mesh) {
    let [min, max] = LIGHTHOUSE_M.map(|corner_m| corner_m.as_vec3());
    let on_axis = |height_share: f32| min.midpoint(max).with_y(min.y + (max.y - min.y) * height_share);
    // Each ring is a share of the height, a radius, and the colour from there up.
    let tower =
        [(0.0, 2.2, WHITEWASH), (0.3, 1.9, RED * 1.6), (0.5, 1.7, WHITEWASH), (0.8, 1.4, IRON), (0.81, 2.0, IRON)];
    let lantern = [
        (0.83, 2.0, IRON),
        (0.831, 1.0, Finish { glow: 1.0, ..PANE }),
        (0.95, 1.0, IRON),
        (0.951, 1.4, RED),
        (1.05, 0.0, RED),
    ];
    mesh.lamps.push(Lamp::new(on_axis(0.89).as_dvec3(), LANTERN_LIGHT * 30.0));
    for &[(bottom, bottom_radius, colour), (top, top_radius, _)] in [tower, lantern].as_flattened().array_windows() {
        mesh.add_pole(on_axis(bottom), on_axis(top), [bottom_radius, top_radius], colour);
    }
}

/// Adds a house whose walls fill a box, with a pitched roof whose ridge runs along z.
fn add_house(mesh: &mut Mesh, min: Vec3, max: Vec3) {
    const ROOF_SLOPE: f32 = 0.6;
    const COURSES: u32 = 8;
    let half = 0.5 * (max - min);
    let ceiling = min.midpoint(max).with_y(max.y);
    let (roof_half_width, roof_half_length) = (half.x + 0.5, half.z + 0.4);
    mesh.add_box(min, max, WHITEWASH);
    for side in [-1.0, 1.0] {
        let down_the_roof =
            |v: f32| Vec3::new(side * roof_half_width * v, ROOF_SLOPE * (half.x - roof_half_width * v), 0.0);
        let gable =
            |u: f32, v: f32| Vec3::new(half.x * (2.0 * u - 1.0) * (1.0 - v), ROOF_SLOPE * half.x * v, side * half.z);
        for course in 0..COURSES {
            // Each course laps over the next, and is ridged by its tiles.
            mesh.add_surface([48, 1], weathered(ROOF_TILES, course), |u, v| {
                let lift = 0.06 * v + 0.04 * (12.0 * TAU * u).sin().abs();
                ceiling
                    + down_the_roof((course as f32 + v) / COURSES as f32)
                    + Vec3::new(0.0, lift, roof_half_length * (2.0 * u - 1.0))
            });
        }
        mesh.add_surface([1, 1], WHITEWASH, |u, v| ceiling + gable(u, v));
        for along in [-0.6, 0.6] {
            add_window(mesh, ceiling + Vec3::new(side * half.x, -1.3, along * half.z), Vec3::Z);
        }
        add_window(mesh, ceiling + Vec3::new(0.0, -1.3, side * half.z), Vec3::X);
    }
    let door = ceiling + Vec3::new(-half.x, -2.0, 0.0);
    mesh.add_centred_box(door, [0.07, 1.2, 0.5], OAK);
    mesh.add_centred_box(door, [0.05, 1.33, 0.63], STONE);
    mesh.add_box(min - 0.04, (max + 0.04).with_y(max.y - 2.5), STONE);
    let chimney = ceiling + Vec3::new(0.3 * half.x, ROOF_SLOPE * half.x, 0.55 * half.z);
    mesh.add_centred_box(chimney, [0.3, 0.7, 0.3], WHITEWASH * 0.8);
    mesh.add_centred_box(chimney + Vec3::Y * 0.72, [0.37, 0.05, 0.37], STONE);
}

/// Adds a window with a sill and two shutters, in a wall that runs `along` x or z.
fn add_window(mesh: &mut Mesh, centre: Vec3, along: Vec3) {
    let mut add = |aside: f32, up: f32, [half_width, half_height, proud]: [f32; 3], finish| {
        let half_extents = along * half_width + Vec3::Y * half_height + (Vec3::ONE - Vec3::Y - along) * proud;
        mesh.add_centred_box(centre + along * aside + Vec3::Y * up, half_extents.into(), finish);
    };
    add(0.0, 0.0, [0.38, 0.5, 0.02], PANE);
    add(0.0, 0.0, [0.025, 0.5, 0.04], WHITEWASH);
    add(0.0, 0.1, [0.38, 0.025, 0.035], WHITEWASH);
    add(0.0, -0.55, [0.5, 0.05, 0.12], STONE);
    for side in [-0.6, 0.6] {
        add(side, 0.0, [0.2, 0.52, 0.05], SHUTTER);
    }
}

/// Plants palms on a jittered grid, in groves on the low ground behind the beach.
fn scatter_palms(mesh: &mut Mesh) {
    const CELLS_TO_EDGE: i32 = 20;
    const CELL_M: f64 = 10.0;
    const GROVE_SIZE_M: f64 = 50.0;
    const GROUND_HEIGHTS_M: std::ops::Range<f64> = 2.9..7.5;
    const HOUSE_CLEARANCE_M: f64 = 14.0;
    for x in -CELLS_TO_EDGE..CELLS_TO_EDGE {
        for z in -CELLS_TO_EDGE..CELLS_TO_EDGE {
            let cell = IVec2::new(x, z);
            let jitter = DVec2::new(cell_random(cell), cell_random(cell + 100));
            let position_m = (cell.as_dvec2() + 0.5 * jitter) * CELL_M;
            let at_sea_level_m = DVec3::new(position_m.x, 0.0, position_m.y);

            let is_in_a_grove = noise(position_m / GROVE_SIZE_M) + 0.6 * cell_random(cell + 200) > -0.15;
            let is_by_a_house =
                HOUSES_M.iter().any(|[corner_m, _]| corner_m.with_y(0.0).distance(at_sea_level_m) < HOUSE_CLEARANCE_M);
            let ground_m = height_m(position_m);
            if GROUND_HEIGHTS_M.contains(&ground_m) && is_in_a_grove && !is_by_a_house {
                add_palm(mesh, at_sea_level_m.with_y(ground_m - 0.3).as_vec3(), jitter.as_vec2());
            }
        }
    }
}

/// Adds a palm that leans along x and z, by up to 1 each way.
fn add_palm(mesh: &mut Mesh, foot: Vec3, lean: Vec2) {
    const FRONDS: u8 = 13;
    const LEAFLETS_PER_SIDE: u8 = 5;
    const GOLDEN_ANGLE_RAD: f32 = 2.4;
    let horizontal = |direction: Vec2| Vec3::new(direction.x, 0.0, direction.y);
    let height = 8.5 + 2.5 * lean.y * lean.x;
    let trunk = |up: f32| foot + Vec3::new(2.0 * lean.x * up * up, height * up, 2.0 * lean.y * up * up);
    mesh.add_surface([4, 3], DRIFTWOOD, |u, v| trunk(v) + horizontal(Vec2::from_angle(TAU * u)) * (0.22 - 0.1 * v));

    for frond in 0..FRONDS {
        let bearing = Vec2::from_angle(GOLDEN_ANGLE_RAD * f32::from(frond) + 9.0 * lean.x);
        let (outward, sideways) = (horizontal(bearing), horizontal(bearing.perp()));
        let rise = 0.28 * f32::from(frond);
        let rib =
            |along: f32| trunk(1.0) + outward * (3.6 - 0.25 * rise) * along + Vec3::Y * along * (rise - 2.3 * along);
        for side in [-1.0, 1.0] {
            for leaflet in 0..LEAFLETS_PER_SIDE {
                let along = 0.1 + 0.18 * f32::from(leaflet);
                let tip = rib(along + 0.2) + (sideways * side - 0.6 * Vec3::Y) * (0.85 - 0.45 * along);
                mesh.add_triangle([rib(along), rib(along + 0.18), tip], weathered(FROND, frond.into()));
            }
        }
    }
}

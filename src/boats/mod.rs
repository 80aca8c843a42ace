//! The lines of the three built-in boats. Both their pictures and their physics are lofted from them.
//!
//! Lengths are in metres, from amidships on the waterline and with the bow toward +X. The numbers were chosen by eye.
//! `along` runs from 0 at the stern to 1 at the bow, and `girth` from 0 at the keel to 1 at the rail.

pub(crate) mod sloop;
pub(crate) mod speedboat;
pub(crate) mod tug;

use glam::Vec3;

/// The number of quads along and round each surface.
pub(crate) const QUADS: [u32; 2] = [32, 12];

/// One boat's form.
#[derive(Clone, Copy)]
pub(crate) struct Loft {
    /// The point of the starboard side at an `along` and a `girth`.
    pub side: fn(f32, f32) -> Vec3,
    /// The `along` at which the well of the deck begins and ends, and the height of its floor.
    pub well: [f32; 2],
    pub floor_y_m: f32,
    /// The width of the deck round the well, as a fraction of the half-breadth.
    pub side_deck: f32,
    /// The opposite corners of each deckhouse.
    pub houses_m: &'static [[Vec3; 2]],
}

/// What a surface of a boat is a part of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Transom,
    Deck,
    WellSide,
    WellFloor,
}

/// A surface over the unit square, which faces the way that the cross product of its derivatives points.
pub(crate) type Surface = Box<dyn Fn(f32, f32) -> Vec3>;

impl Loft {
    /// Returns the point of the hull that is a fraction of the way from the centreline to the starboard side.
    pub fn point(&self, along: f32, girth: f32, across: f32) -> Vec3 {
        (self.side)(along, girth) * Vec3::new(1.0, 1.0, across)
    }

    /// Returns every surface but the two sides and the deckhouses.
    pub fn upper_surfaces(self) -> Vec<(Part, Surface)> {
        let [aft, fore] = self.well;
        let inner = 1.0 - self.side_deck;
        let between = |from: f32, to: f32, fraction: f32| from + (to - from) * fraction;
        let deck = move |[from, to]: [f32; 2], [port, starboard]: [f32; 2]| -> Surface {
            Box::new(move |u, v| self.point(between(from, to, u), 1.0, between(starboard, port, v)))
        };
        let rim = move |along: f32, across: f32| self.point(along, 1.0, inner * across);
        // The floor is drawn in where the hull is too narrow for it.
        let floor = move |along: f32, across: f32| {
            let girths = (0..=40).map(|step| (self.side)(along, step as f32 / 40.0));
            let hull_m = girths.take_while(|point| point.y < self.floor_y_m).last().map_or(0.0, |point| point.z);
            rim(along, 1.0).with_y(self.floor_y_m).with_z(across * hull_m.min(rim(along, 1.0).z))
        };
        let wall = move |along: f32, across: f32, up: f32| floor(along, across).lerp(rim(along, across), up);
        vec![
            (Part::Transom, Box::new(move |u, v| self.point(0.0, v, 2.0 * u - 1.0))),
            (Part::Deck, deck([0.0, aft], [-1.0, 1.0])),
            (Part::Deck, deck([fore, 1.0], [-1.0, 1.0])),
            (Part::Deck, deck(self.well, [-1.0, -inner])),
            (Part::Deck, deck(self.well, [inner, 1.0])),
            (Part::WellFloor, Box::new(move |u, v| floor(between(aft, fore, u), 1.0 - 2.0 * v))),
            (Part::WellSide, Box::new(move |u, v| wall(between(aft, fore, u), -1.0, v))),
            (Part::WellSide, Box::new(move |u, v| wall(between(fore, aft, u), 1.0, v))),
            (Part::WellSide, Box::new(move |u, v| wall(aft, 1.0 - 2.0 * u, v))),
            (Part::WellSide, Box::new(move |u, v| wall(fore, 2.0 * u - 1.0, v))),
        ]
    }
}

#[cfg(feature = "import")]
impl Loft {
    /// Returns the triangles of the watertight hull, which is closed at the rail.
    pub fn hull(self) -> Vec<[glam::DVec3; 3]> {
        let lid: Surface = Box::new(move |u, v| self.point(u, 1.0, 1.0 - 2.0 * v));
        let (_, transom) = self.upper_surfaces().swap_remove(0);
        self.sides().into_iter().chain([lid, transom]).flat_map(|surface| triangles(&surface, QUADS)).collect()
    }

    /// Returns the triangles that a crew walks on and into.
    pub fn walkable(self) -> Vec<[glam::DVec3; 3]> {
        const COARSE_QUADS: [u32; 2] = [12, 2];
        let sides = self.sides().into_iter().flat_map(|surface| triangles(&surface, [16, 4]));
        let upper = self.upper_surfaces().into_iter().flat_map(|(_, surface)| triangles(&surface, COARSE_QUADS));
        let houses = self.houses_m.iter().flat_map(|&[min_m, max_m]| {
            let house = crate::hull::Shape::cuboid((max_m - min_m).as_dvec3(), min_m.midpoint(max_m).as_dvec3());
            house.triangles.iter().map(|&triangle| house.corners(triangle)).collect::<Vec<_>>()
        });
        sides.chain(upper).chain(houses).collect()
    }

    fn sides(self) -> [Surface; 2] {
        [Box::new(move |u, v| self.point(u, v, 1.0)), Box::new(move |u, v| self.point(1.0 - u, v, -1.0))]
    }
}

#[cfg(feature = "import")]
fn triangles(surface: &Surface, [u_quads, v_quads]: [u32; 2]) -> Vec<[glam::DVec3; 3]> {
    let mut triangles = Vec::new();
    for i in 0..u_quads {
        for j in 0..v_quads {
            let corner = |(i, j): (u32, u32)| surface(i as f32 / u_quads as f32, j as f32 / v_quads as f32).as_dvec3();
            let [a, b, c, d] = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(corner);
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles.retain(|&triangle| crate::hull::area_vector(triangle).length() > 1e-9);
    triangles
}

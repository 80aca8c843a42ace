//! The surroundings that a host supplies, and the questions that are put to their solids.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::{Ray as LocalRay, RayCast};
use parry3d_f64::shape::Triangle;

use super::Character;
use crate::hull::box_around;
use crate::{BodyId, BodyState, Deck, Heightfield, Ray, WaterSample};

/// All that a character's step may ask about the world. An array of [`Base`]s is one, with no water or people.
pub trait Surroundings {
    /// Visits every base that may reach into this sphere. Visiting more does no harm.
    fn bases_near<'a>(&'a self, centre_m: DVec3, radius_m: f64, visit: &mut dyn FnMut(Base<'a>));

    /// The base with this id, if it is still there.
    fn base(&self, id: BodyId) -> Option<Base<'_>>;

    /// The surface at a world (x, z), if there is water.
    fn water(&self, _position_m: DVec2) -> Option<WaterSample> {
        None
    }

    /// The [flood level](crate::Ship::flood_level_m) at a point inside a ship's hull, along that ship's axes. With none,
    /// it is dry there.
    fn flood_level_m(&self, _ship: BodyId, _point_m: DVec3) -> Option<f64> {
        None
    }

    /// Downward.
    fn gravity_m_s2(&self) -> f64 {
        crate::SeaSettings::EARTH_GRAVITY_M_S2
    }

    /// Visits the characters that may be pressing on this one, and never itself.
    fn neighbours(&self, _of: &Character, _visit: &mut dyn FnMut(&Character)) {}

    /// The setting of one of a base's stations, or `None` if someone else has it.
    fn free_station(&self, _base: BodyId, _station: u8) -> Option<DVec2> {
        Some(DVec2::ZERO)
    }

    /// The first solid that a ray meets, within 100 km.
    fn cast_at_solids(&self, ray: Ray) -> Option<SolidHit> {
        let (mut first, half_m) = (None::<SolidHit>, 0.5 * ray.length_m.min(LONGEST_RAY_M));
        self.bases_near(ray.origin_m + ray.direction.normalize_or_zero() * half_m, half_m, &mut |base| {
            let length_m = first.map_or(ray.length_m, |hit| hit.distance_m);
            first = base.cast(Ray { length_m, ..ray }).or(first);
        });
        first
    }
}

const LONGEST_RAY_M: f64 = 1e5;

impl<const N: usize> Surroundings for [Base<'_>; N] {
    fn bases_near<'a>(&'a self, _: DVec3, _: f64, visit: &mut dyn FnMut(Base<'a>)) {
        self.iter().copied().for_each(visit);
    }

    fn base(&self, id: BodyId) -> Option<Base<'_>> {
        self.iter().find(|base| base.id == id).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Ship,
    Loose,
    Ground,
}

#[derive(Clone, Copy, Debug)]
enum Surface<'a> {
    Deck(&'a Deck),
    Terrain(&'a Heightfield),
}

/// Something solid that a character can stand on. One whose state is NaN counts as gone.
#[derive(Clone, Copy, Debug)]
pub struct Base<'a> {
    /// The host's name for it.
    pub id: BodyId,
    /// Where it is.
    pub state: BodyState,
    pub(super) kind: Kind,
    surface: Surface<'a>,
}

/// Where a ray met a [`Base`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolidHit {
    /// Which one.
    pub body: BodyId,
    /// Along the ray.
    pub distance_m: f64,
    /// In the world.
    pub position_m: DVec3,
    /// Out of the triangle's anticlockwise face, in the world.
    pub normal: DVec3,
}

impl<'a> Base<'a> {
    /// A body with one way up. Seas that break over it do not wash its crew off, unless it stays under.
    pub fn ship(id: BodyId, state: BodyState, deck: &'a Deck) -> Self {
        Self { id, state, kind: Kind::Ship, surface: Surface::Deck(deck) }
    }

    /// A body that can be stood on whichever side is up, such as a crate.
    pub fn loose(id: BodyId, state: BodyState, deck: &'a Deck) -> Self {
        Self { kind: Kind::Loose, ..Self::ship(id, state, deck) }
    }

    /// Triangles that are fixed in the world.
    pub fn ground(id: BodyId, deck: &'a Deck) -> Self {
        Self { kind: Kind::Ground, ..Self::ship(id, BodyState::default(), deck) }
    }

    /// A heightfield.
    pub fn terrain(id: BodyId, heightfield: &'a Heightfield) -> Self {
        Self { id, state: BodyState::default(), kind: Kind::Ground, surface: Surface::Terrain(heightfield) }
    }

    /// Its triangles, ladders and stations, unless it is a heightfield.
    pub fn deck(&self) -> Option<&'a Deck> {
        if let Surface::Deck(deck) = self.surface { Some(deck) } else { None }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.state.check().is_ok()
    }

    /// A heightfield's height (m) at a world (x, z).
    pub(super) fn terrain_m(&self, position_m: DVec2) -> Option<f64> {
        if let Surface::Terrain(field) = self.surface { field.height_m(position_m) } else { None }
    }

    /// Whether a point of the world is under its terrain or, for triangles, whether they close it in above and on every
    /// side and show it mostly their backs.
    pub(crate) fn buries(&self, point_m: DVec3) -> bool {
        let Some(deck) = self.deck() else {
            return self.terrain_m(point_m.xz()).is_some_and(|ground_m| ground_m > point_m.y);
        };
        let ([least_m, greatest_m], aboard_m) = (deck.bounds_m(), self.state.to_body(point_m));
        if !(aboard_m.cmpge(least_m).all() && aboard_m.cmple(greatest_m).all()) {
            return false;
        }
        let backs = [DVec3::Y, DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].into_iter().map(|way| {
            let way = self.state.world_from_body * way;
            self.cast(Ray::new(point_m, way)).map(|hit| u8::from(hit.normal.dot(way) > 0.0))
        });
        backs.sum::<Option<u8>>().is_some_and(|backs| backs >= 3)
    }

    /// Visits the triangles that may reach into a box, both along the body's own axes.
    pub(crate) fn triangles_in(&self, [least_m, greatest_m]: [DVec3; 2], mut visit: impl FnMut([DVec3; 3])) {
        match self.surface {
            Surface::Deck(deck) => {
                let [low_m, high_m] = deck.bounds_m();
                if least_m.cmple(high_m).all() && greatest_m.cmpge(low_m).all() {
                    let within = Aabb::new(least_m, greatest_m);
                    tree(deck).intersect_aabb(&within).for_each(|index| visit(deck.triangles_m()[index as usize]));
                }
            }
            Surface::Terrain(field) => cells_in(field, [least_m.xz(), greatest_m.xz()], visit),
        }
    }

    /// Where a ray in the world first meets it, from either side.
    pub fn cast(&self, ray: Ray) -> Option<SolidHit> {
        let direction = ray.direction.try_normalize().filter(|_| ray.origin_m.is_finite() && ray.length_m >= 0.0)?;
        let length_m = ray.length_m.min(LONGEST_RAY_M);
        let local = LocalRay::new(self.state.to_body(ray.origin_m), self.state.world_from_body.inverse() * direction);
        let meet = |[a, b, c]: [DVec3; 3], most_m| Triangle::new(a, b, c).cast_local_ray(&local, most_m, false);
        let (distance_m, [a, b, c]) = match self.surface {
            Surface::Deck(deck) => {
                let triangle = |index: u32| deck.triangles_m()[index as usize];
                let (index, distance_m) = tree(deck).cast_ray(&local, length_m, |it, most| meet(triangle(it), most))?;
                (distance_m, triangle(index))
            }
            Surface::Terrain(field) => {
                let stretch_m = 2.0 * field.chart().cell_m().min_element();
                let far_m = local.origin.xz().distance(field.chart().middle_m) + field.chart().size_m.length();
                let end_m = length_m.min(far_m / direction.xz().length().max(1e-9));
                let stretch_m = (stretch_m / direction.xz().length().max(1e-9)).min(end_m);
                (0..(end_m / stretch_m).ceil() as u32).find_map(|stretch| {
                    let [from_m, to_m] = [stretch, stretch + 1].map(|it| (f64::from(it) * stretch_m).min(end_m));
                    let mut first: Option<(f64, [DVec3; 3])> = None;
                    self.triangles_in(box_around([from_m, to_m].map(|it| local.point_at(it))), |triangle| {
                        first = meet(triangle, first.map_or(to_m, |it| it.0)).map(|it| (it, triangle)).or(first);
                    });
                    first
                })?
            }
        };
        let normal = self.state.world_from_body * (b - a).cross(c - a).normalize_or(-local.dir);
        Some(SolidHit { body: self.id, distance_m, position_m: ray.origin_m + direction * distance_m, normal })
    }
}

fn tree(deck: &Deck) -> &Bvh {
    deck.mesh.tree.get_or_init(|| {
        let boxes = deck.triangles_m().iter().map(|&[a, b, c]| Triangle::new(a, b, c).local_aabb());
        Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate())
    })
}

/// The two triangles of each cell under a rectangle, cut as the heightfield cuts them.
fn cells_in(field: &Heightfield, corners_m: [DVec2; 2], mut visit: impl FnMut([DVec3; 3])) {
    let chart = field.chart();
    let [a, b] = corners_m.map(|corner_m| chart.place(corner_m));
    let [first, end] = [a.min(b).floor(), a.max(b).floor() + 1.0].map(|it| it.as_uvec2().min(chart.nodes - 1));
    let node_m = |column, row| {
        let node = UVec2::new(column, row);
        let position_m = chart.position_m(node.as_dvec2());
        DVec3::new(position_m.x, field.heights_m[chart.index(node)].into(), position_m.y)
    };
    for (column, row) in (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| (column, row))) {
        let (start_m, end_m) = (node_m(column, row), node_m(column + 1, row + 1));
        visit([start_m, end_m, node_m(column + 1, row)]);
        visit([start_m, node_m(column, row + 1), end_m]);
    }
}

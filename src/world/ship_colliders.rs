//! The two shapes that a ship collides as.
//!
//! Against other ships and the ground it is a compound of convex pieces, which cannot pass into one another. Against
//! simple bodies it is the triangles of its deck, so that cargo rests where it is seen to. Sister ships share both.

use std::sync::Arc;

use glam::DVec3;
use rapier3d_f64::prelude::{ColliderBuilder, Group, Pose, SharedShape, TriMeshFlags};

use super::collision::{self, SHIP, SIMPLE_BODY};
use super::ground::unshared_corner_indices;
use super::solid::convex_decomposition;
use crate::error::require;
use crate::hull::area_vector;
use crate::{Base, BodyId, Deck, Hull, Ray, Result, ShipSettings};

/// How far a prepared hull may stray from its model, as a fraction of its shortest side.
const REMESH_TOLERANCE: f64 = 0.05;
/// A panel whose normal points farther down than this is part of the bottom, and so closes no opening.
const BOTTOM_NORMAL_Y: f64 = -0.3;

pub(super) fn ship_colliders(
    settings: &ShipSettings,
    deck: &Deck,
    cache: &mut ConvexPiecesCache,
) -> Result<Vec<ColliderBuilder>> {
    let pieces = ColliderBuilder::new(cache.get_or_build(settings)?);
    // Pieces that the user gave stand for the ship in every collision.
    let has_own_pieces = !settings.collision_m.is_empty();
    let cargo_mesh = if has_own_pieces { None } else { cargo_mesh(deck, &settings.hull) };
    Ok(match cargo_mesh {
        Some(mesh) => vec![
            collision::assign(pieces, SHIP, !SIMPLE_BODY),
            collision::assign(ColliderBuilder::new(mesh), SHIP, SIMPLE_BODY),
        ],
        None => vec![collision::assign(pieces, SHIP, Group::ALL)],
    })
}

/// The compounds of convex pieces that a world's ships are using.
#[derive(Default)]
pub(super) struct ConvexPiecesCache(Vec<CachedPieces>);

struct CachedPieces {
    hull: Arc<Hull>,
    collision_m: Vec<Vec<DVec3>>,
    compound: SharedShape,
}

impl ConvexPiecesCache {
    fn get_or_build(&mut self, settings: &ShipSettings) -> Result<SharedShape> {
        let is_in_use = |cached: &CachedPieces| Arc::strong_count(&cached.compound.0) > 1;
        self.0.retain(is_in_use);
        let fits = |cached: &&CachedPieces| {
            Arc::ptr_eq(&cached.hull.loading, &settings.hull.loading) && cached.collision_m == settings.collision_m
        };
        if let Some(cached) = self.0.iter().find(fits) {
            return Ok(cached.compound.clone());
        }

        let collision_m = settings.collision_m.clone();
        let pieces = if collision_m.is_empty() { decompose(&settings.hull) } else { convex_hulls(&collision_m) };
        require(!pieces.is_empty(), "every collision piece is flat; give them some depth")?;
        let compound = SharedShape::compound(pieces.into_iter().map(|piece| (Pose::IDENTITY, piece)).collect());
        self.0.push(CachedPieces { hull: settings.hull.clone(), collision_m, compound: compound.clone() });
        Ok(compound)
    }
}

/// Returns the convex hull of each set of points that has a volume.
fn convex_hulls(pieces_m: &[Vec<DVec3>]) -> Vec<SharedShape> {
    let solid_pieces_m = pieces_m.iter().filter(|points_m| points_m.len() > 3);
    solid_pieces_m.filter_map(|points_m| SharedShape::convex_hull(points_m)).collect()
}

/// Returns a hull's convex decomposition, which is found once for all the ships that have that hull.
fn decompose(hull: &Hull) -> Vec<SharedShape> {
    let find = || convex_hulls(&convex_decomposition(&hull.panels().collect::<Vec<_>>()));
    hull.convex_pieces().get_or_init(find).clone()
}

/// Returns a ship's deck as a triangle mesh, with any of its hull's panels that the deck leaves out.
fn cargo_mesh(deck: &Deck, hull: &Hull) -> Option<SharedShape> {
    let build = || {
        let missing_panels = hull.panels().filter(|&panel_m| !deck_covers(panel_m, deck, hull));
        let corners_m: Vec<DVec3> = deck.triangles_m().iter().copied().chain(missing_panels).flatten().collect();
        let indices = unshared_corner_indices(corners_m.len() / 3);
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
        SharedShape::trimesh_with_flags(corners_m, indices, flags).ok()
    };
    deck.mesh.cargo_collider.get_or_init(build).clone()
}

/// Returns whether the deck has triangles of its own where a panel is or, if the panel closes an opening, behind it.
fn deck_covers(panel_m: [DVec3; 3], deck: &Deck, hull: &Hull) -> bool {
    let outward = area_vector(panel_m).normalize_or_zero();
    let tolerance_m = REMESH_TOLERANCE * hull.size_m().min_element();
    let depth_m = if outward.y < BOTTOM_NORMAL_Y { tolerance_m } else { hull.size_m().length() };
    let middle_m = centroid(panel_m);
    let inward = Ray::between(middle_m + outward * tolerance_m, middle_m - outward * depth_m);
    Base::ground(BodyId(0), deck).cast(inward).is_some()
}

fn centroid(triangle: [DVec3; 3]) -> DVec3 {
    triangle.into_iter().sum::<DVec3>() / 3.0
}

//! Solids of any shape, as unions of convex pieces.
//!
//! rapier collides the pieces. Everything else reads one closed surface round them all: buoyancy, mass, and the
//! characters who walk on it.

mod decomposition;
mod integrals;
mod piece;
mod probes;
mod union;

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3};
use rapier3d_f64::prelude::{Pose, SharedShape};
use serde::{Deserialize, Serialize};

pub(super) use decomposition::convex_decomposition;
use integrals::VolumeIntegrals;
use piece::{ConvexMesh, Piece};

use crate::error::{check, require};
use crate::hull::{self, box_around, checked_triangles};
use crate::{MassProperties, Probe, Result};

const MAX_PIECES: usize = 256;
const MAX_HULL_POINTS: usize = 100_000;
const SIZES_M: std::ops::RangeInclusive<f64> = 0.01..=1e4;
/// A watertight model with up to this many triangles floats as itself. A finer one floats as its pieces do.
const MAX_EXACT_TRIANGLES: usize = 2000;
/// A model whose volume is more than this multiple of its pieces' has parts that overlap, and so cannot float as itself.
const MAX_VOLUME_RATIO: f64 = 1.03;

/// The shape of a body: a sphere, a capsule, a box, a convex hull, a model, or a compound of them. Clones share it.
///
/// ```
/// use deepswell::{BodySettings, Sea, SeaSettings, Solid, World, glam::DVec3};
///
/// let float = Solid::capsule(0.4, 4.0)?;
/// let raft = Solid::compound([
///     float.moved(DVec3::Z)?,
///     float.moved(DVec3::NEG_Z)?,
///     Solid::cuboid(DVec3::new(3.0, 0.1, 2.4))?.moved(DVec3::Y * 0.4)?,
/// ])?;
/// let mut world = World::new(&Sea::new(&SeaSettings::default())?);
/// world.add(&BodySettings::of_solid(&raft, 900.0))?;
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "collider", alias = "collision shape")]
pub struct Solid(pub(super) Arc<SharedSolid>);

pub(super) struct SharedSolid {
    pub outline: Outline,
    meshes: Vec<ConvexMesh>,
    collider: SharedShape,
    integrals: VolumeIntegrals,
    bounds_m: [DVec3; 2],
}

/// What defines a solid. The rest is derived from it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Outline {
    pieces: Vec<Piece>,
    surface_m: Vec<[DVec3; 3]>,
}

impl Solid {
    /// Creates a sphere round the origin.
    ///
    /// # Errors
    /// If it is not from 1 cm to 10 km across.
    #[doc(alias = "ball")]
    pub fn sphere(radius_m: f64) -> Result<Self> {
        Self::of_pieces(vec![Piece::Rounded { ends_m: [DVec3::ZERO; 2], radius_m }])
    }

    /// Creates a capsule that lies along x, with its middle at the origin. Its length includes its round ends.
    ///
    /// # Errors
    /// If it is not from 1 cm to 10 km across, or is shorter than that.
    pub fn capsule(radius_m: f64, length_m: f64) -> Result<Self> {
        check("a capsule's length (m)", length_m, 2.0 * radius_m..=*SIZES_M.end())?;
        let end_m = DVec3::X * (0.5 * length_m - radius_m);
        Self::of_pieces(vec![Piece::Rounded { ends_m: [-end_m, end_m], radius_m }])
    }

    /// Creates a box with its middle at the origin.
    ///
    /// # Errors
    /// If a side is not from 1 cm to 10 km.
    #[doc(alias = "box")]
    pub fn cuboid(size_m: DVec3) -> Result<Self> {
        size_m.to_array().into_iter().try_for_each(|side_m| check("a box's side (m)", side_m, SIZES_M))?;
        Self::convex_hull(hull::Shape::cuboid(size_m, DVec3::ZERO).vertices_m)
    }

    /// Creates the convex hull of up to 100,000 points.
    ///
    /// # Errors
    /// If they all lie in one plane, or one is NaN or over 10 km from the origin.
    pub fn convex_hull(points_m: impl IntoIterator<Item = DVec3>) -> Result<Self> {
        let corners_m = points_m.into_iter().take(MAX_HULL_POINTS + 1).collect();
        let mesh = Piece::Polyhedron { corners_m }.mesh()?;
        Self::of_pieces(vec![Piece::Polyhedron { corners_m: mesh.corners_m }])
    }

    /// Joins solids into one, with up to 256 convex pieces in all. They may overlap, and need not touch.
    ///
    /// # Errors
    /// If there are no pieces or too many.
    pub fn compound(parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        let pieces = parts.into_iter().flat_map(|part| part.0.outline.pieces.clone());
        Self::of_pieces(pieces.take(MAX_PIECES + 1).collect())
    }

    /// Creates a solid from a model's triangles, by cutting it into up to 16 convex pieces.
    ///
    /// The model need not be watertight, but only what it encloses is solid. An open boat is a thin shell here, so make
    /// a [ship](crate::ShipSettings) of it instead.
    ///
    /// # Errors
    /// If there are no triangles or over 4 million, a corner is NaN, or a side is not from 1 cm to 10 km.
    #[doc(alias = "mesh", alias = "model", alias = "convex decomposition")]
    pub fn from_triangles(triangles_m: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        let model_m = checked_triangles(["a solid's number of triangles", "a corner of a solid (m)"], triangles_m)?;
        let [min_m, max_m] = box_around(model_m.as_flattened().iter().copied());
        (max_m - min_m).to_array().into_iter().try_for_each(|side_m| check("a model's size (m)", side_m, SIZES_M))?;

        let pieces = convex_decomposition(&model_m).into_iter().map(|corners_m| Piece::Polyhedron { corners_m });
        let rough = Self::of_pieces(pieces.collect())?;
        let is_exact = model_m.len() <= MAX_EXACT_TRIANGLES
            && integrals::is_watertight(&model_m)
            && (f64::MIN_POSITIVE..MAX_VOLUME_RATIO)
                .contains(&(VolumeIntegrals::of(&model_m).volume_m3 / rough.volume_m3()));
        if is_exact {
            Self::of_outline(Outline { surface_m: model_m.to_vec(), ..rough.0.outline.clone() })
        } else {
            Ok(rough)
        }
    }

    /// Returns it moved by an offset.
    ///
    /// # Errors
    /// If it would reach over 10 km from the origin.
    #[doc(alias = "translated")]
    pub fn moved(&self, offset_m: DVec3) -> Result<Self> {
        self.transformed(|point_m| point_m + offset_m)
    }

    /// Returns it turned about the origin.
    ///
    /// # Errors
    /// If the rotation is not of unit length.
    #[doc(alias = "rotated")]
    pub fn turned(&self, rotation: DQuat) -> Result<Self> {
        check("the length of a rotation quaternion", rotation.length(), 0.999..=1.001)?;
        self.transformed(|point_m| rotation.normalize() * point_m)
    }

    /// Returns its volume (m³). Where pieces overlap, that counts once.
    pub fn volume_m3(&self) -> f64 {
        self.0.integrals.volume_m3
    }

    /// Returns the centre of its volume.
    pub fn centroid_m(&self) -> DVec3 {
        self.0.integrals.centroid_m
    }

    /// Returns the triangles of its surface, anticlockwise as seen from outside. Round parts are faceted.
    pub fn triangles_m(&self) -> &[[DVec3; 3]] {
        &self.0.outline.surface_m
    }

    fn transformed(&self, transform: impl Fn(DVec3) -> DVec3) -> Result<Self> {
        let Outline { pieces, surface_m } = &self.0.outline;
        Self::of_outline(Outline {
            pieces: pieces.iter().map(|piece| piece.transformed(&transform)).collect(),
            surface_m: surface_m.iter().map(|triangle_m| triangle_m.map(&transform)).collect(),
        })
    }

    fn of_pieces(pieces: Vec<Piece>) -> Result<Self> {
        let surface_m = union::surface_m(&meshes_of(&pieces)?);
        Self::of_outline(Outline { pieces, surface_m })
    }

    pub(super) fn of_outline(outline: Outline) -> Result<Self> {
        let meshes = meshes_of(&outline.pieces)?;
        let integrals = VolumeIntegrals::of(&outline.surface_m);
        check("a solid's volume (m³)", integrals.volume_m3, 1e-9..=1e13)?;
        let shapes: Vec<_> = outline.pieces.iter().filter_map(Piece::collider).collect();
        require(shapes.len() == meshes.len(), "a piece of the solid is flat; give it some depth")?;
        let collider = match &shapes[..] {
            [only] => only.clone(),
            _ => SharedShape::compound(shapes.into_iter().map(|shape| (Pose::IDENTITY, shape)).collect()),
        };
        let bounds_m = box_around(outline.surface_m.as_flattened().iter().copied());
        Ok(Self(Arc::new(SharedSolid { outline, meshes, collider, integrals, bounds_m })))
    }

    pub(super) fn collider(&self) -> &SharedShape {
        &self.0.collider
    }

    pub(super) fn size_m(&self) -> DVec3 {
        self.0.bounds_m[1] - self.0.bounds_m[0]
    }

    /// Returns the mass properties that it has at a uniform density.
    pub(super) fn mass(&self, mass_kg: f64) -> MassProperties {
        let spread_m2 = self.0.integrals.covariance_m2;
        let trace_m2 = spread_m2.diagonal().element_sum();
        MassProperties::new(mass_kg, (DMat3::IDENTITY * trace_m2 - spread_m2) * mass_kg)
    }

    /// Returns probes that are spread over it and share its volume, in its own frame.
    pub(super) fn probes(&self) -> Vec<Probe> {
        probes::lay_out(&self.0.meshes, self.0.bounds_m, self.volume_m3())
    }

    /// Returns its surface as it is seen from a point, which is a body's centre of mass.
    pub(super) fn surface_from(&self, origin_m: DVec3) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles_m().iter().map(move |triangle_m| triangle_m.map(|corner_m| corner_m - origin_m))
    }
}

fn meshes_of(pieces: &[Piece]) -> Result<Vec<ConvexMesh>> {
    check("a solid's number of convex pieces", pieces.len() as f64, 1.0..=MAX_PIECES as f64)?;
    pieces.iter().map(Piece::mesh).collect()
}

impl PartialEq for Solid {
    fn eq(&self, other: &Self) -> bool {
        self.0.outline == other.0.outline
    }
}

impl std::fmt::Debug for Solid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let pieces = self.0.outline.pieces.len();
        f.debug_struct("Solid").field("pieces", &pieces).field("size_m", &self.size_m()).finish_non_exhaustive()
    }
}

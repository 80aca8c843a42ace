//! A prepared hull: its panels, its loading, and the hydrodynamic coefficients that the panel solve found.
//!
//! Nothing in it changes, so identical hulls share one copy of it and of everything that is derived from it.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DVec3;

use super::deck::DeckMesh;
use super::enclosure::Enclosure;
use super::hydro_mesh::HydroMesh;
use super::lines::Lines;
use super::shape::Shape;
use super::ship::CompartmentGrid;
use super::weak_cache::WeakCache;
use super::{Hydrostatics, MassProperties, Probe};
use crate::Result;
use crate::error::check;

/// The undamped natural periods (s) of a hull, with its added mass. A motion in which it is unstable has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NaturalPeriods {
    /// The period of heave, in which the hull moves up and down.
    pub heave_s: Option<f64>,
    /// The period of pitch, in which the bow rises and falls.
    pub pitch_s: Option<f64>,
    /// The period of roll, in which the hull tilts from side to side.
    pub roll_s: Option<f64>,
}

impl NaturalPeriods {
    /// Returns the natural frequency (rad/s) of roll. A hull with none is given that of a slowly rolling ship.
    pub(crate) fn roll_rad_s(&self, gravity_m_s2: f64, beam_m: f64) -> f64 {
        self.roll_s.map_or(0.5 * (gravity_m_s2 / beam_m).sqrt(), |period_s| TAU / period_s)
    }
}

/// A hull's shape and mass, and how they float upright. The shape's origin is the centre of mass.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LoadingCondition {
    pub shape: Shape,
    pub mass: MassProperties,
    pub upright: Hydrostatics,
    /// Where the centre of mass was in the model, along the hull's axes.
    pub origin_m: DVec3,
}

impl LoadingCondition {
    /// Makes a hull that is symmetric but for rounding [exactly so](super::symmetry).
    fn with_exact_symmetry(self) -> Self {
        if !self.shape.is_symmetric_about_its_origin() {
            return self;
        }
        let shape = self.shape.exactly_symmetric();
        if shape == self.shape {
            return self;
        }
        Self { upright: Hydrostatics::settle(&shape, self.upright.volume_m3, 0.0), shape, ..self }
    }
}

/// One panel's part in the hull's added mass and radiation damping, per unit of its area and of the water's density.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PanelCoefficients {
    /// The force along x, y and z and the torque about them, for each unit of its acceleration through the water.
    pub added_m: [f32; 6],
    /// The force and the torque for each unit of its velocity through the water.
    pub damping_m_s: [f32; 6],
    /// The thickness of the layer of water that it carries along when the hull is deeply sunk.
    pub thickness_m: f32,
}

/// What a hull collides as, once a world has needed that.
#[cfg(feature = "world")]
type ConvexPieces = std::sync::OnceLock<Vec<rapier3d_f64::prelude::SharedShape>>;

/// The large parts of a hull, of which identical hulls and all their ships share one copy.
pub(super) struct SharedHull {
    loading: Arc<LoadingCondition>,
    pub coefficients: Vec<PanelCoefficients>,
    pub mesh: HydroMesh,
    pub lines: Lines,
    volume_m3: f64,
    pub enclosure: Arc<Enclosure>,
    pub deck_meshes: WeakCache<DeckMesh>,
    pub compartment_grids: WeakCache<CompartmentGrid>,
    #[cfg(feature = "world")]
    convex_pieces: ConvexPieces,
}

impl SharedHull {
    /// Returns the copy that is already in use, as when one file is loaded many times, or else builds one.
    fn intern(loading: LoadingCondition, coefficients: Vec<PanelCoefficients>) -> Arc<Self> {
        static IN_USE: WeakCache<SharedHull> = WeakCache::new();
        if let Some(shared) = IN_USE.find(|shared| *shared.loading == loading && shared.coefficients == coefficients) {
            return shared;
        }
        let loading = Arc::new(loading);
        let mesh = HydroMesh::new(&loading, &coefficients);
        IN_USE.insert(Self {
            lines: Lines::new(&loading, &mesh),
            mesh,
            volume_m3: loading.shape.volume_m3(),
            enclosure: Enclosure::new(&loading).into(),
            deck_meshes: WeakCache::new(),
            compartment_grids: WeakCache::new(),
            #[cfg(feature = "world")]
            convex_pieces: ConvexPieces::new(),
            loading,
            coefficients,
        })
    }
}

/// A closed, evenly panelled hull with its mass and its hydrodynamic coefficients, ready for a [`Ship`](crate::Ship).
///
/// Its origin is its centre of mass, its bow is +X and its up is +Y. Clones share their data.
#[derive(Clone)]
pub struct Hull {
    pub(crate) loading: Arc<LoadingCondition>,
    pub(super) periods: NaturalPeriods,
    pub(super) shared: Arc<SharedHull>,
    /// A fingerprint of the model and the settings that it was prepared from.
    pub(crate) source: u32,
    /// The triangles of that model, about the centre of mass. They are not stored with the hull.
    pub(crate) model_m: Option<Arc<[[DVec3; 3]]>>,
}

impl Hull {
    pub(crate) fn new(
        loading: LoadingCondition,
        periods: NaturalPeriods,
        coefficients: Vec<PanelCoefficients>,
        source: u32,
    ) -> Self {
        let shared = SharedHull::intern(loading.with_exact_symmetry(), coefficients);
        Self { loading: shared.loading.clone(), periods, shared, source, model_m: None }
    }

    pub(super) fn mesh(&self) -> &HydroMesh {
        &self.shared.mesh
    }

    #[cfg(feature = "world")]
    pub(crate) fn convex_pieces(&self) -> &ConvexPieces {
        &self.shared.convex_pieces
    }

    pub(crate) fn lines(&self) -> &Lines {
        &self.shared.lines
    }

    /// Returns its mass and inertia.
    pub fn mass(&self) -> MassProperties {
        self.loading.mass
    }

    /// Returns the density of the water that it was prepared for.
    pub(super) fn density_kg_m3(&self) -> f64 {
        self.loading.mass.mass_kg / self.loading.upright.volume_m3
    }

    /// Returns the mass of the water that it displaces when it is wholly under.
    pub(super) fn sunk_displacement_kg(&self) -> f64 {
        self.density_kg_m3() * self.shared.volume_m3
    }

    /// Returns its length, height and beam (m).
    pub fn size_m(&self) -> DVec3 {
        self.mesh().size_m
    }

    /// Returns where its centre of mass was in the model that it was made from, after scaling and along its own axes.
    /// Draw the model moved back by this much.
    pub fn centre_in_model_m(&self) -> DVec3 {
        self.loading.origin_m
    }

    /// Returns its hydrostatics when it floats upright.
    pub fn hydrostatics(&self) -> Hydrostatics {
        self.loading.upright
    }

    /// Returns its hydrostatics when it is held at a heel, with its deck watertight.
    ///
    /// # Errors
    /// If the heel is NaN, or more than a turn.
    pub fn heeled(&self, heel_rad: f64) -> Result<Hydrostatics> {
        check("heel (degrees)", heel_rad.to_degrees(), -360.0..=360.0)?;
        Ok(Hydrostatics::settle(&self.loading.shape, self.loading.upright.volume_m3, heel_rad))
    }

    /// Returns its natural periods in deep water.
    pub fn natural_periods(&self) -> NaturalPeriods {
        self.periods
    }

    /// Returns the corners (m) of its panels, anticlockwise as seen from outside.
    pub fn panels(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> {
        self.loading.shape.triangles.iter().map(|&triangle| self.loading.shape.corners(triangle))
    }

    /// Returns eight probes with its volume, its waterplane area and its metacentric heights, to float it cheaply.
    pub fn probes(&self) -> Vec<Probe> {
        // The probes stand for a prism with the hull's waterplane area, which is kept from vanishing.
        let (upright, size_m) = (self.loading.upright, self.size_m());
        let whole_m3 = self.loading.shape.volume_m3();
        let area_m2 = upright.waterplane_area_m2.max(0.1 * whole_m3 / size_m.y);
        let draught_m = upright.volume_m3 / area_m2;
        let height_m = whole_m3 / area_m2;
        let middle_y_m = 0.5 * height_m - draught_m - upright.height_m;

        // A box has BM = side² / (12·draught). Each side is chosen for the hull's GM, but is at least a tenth of its own.
        let side_m = |gm_m: f64, hull_side_m: f64| {
            (12.0 * draught_m * (gm_m - middle_y_m)).max(0.01 * hull_side_m * hull_side_m).sqrt()
        };
        let length_m = side_m(upright.gm_longitudinal_m, size_m.x);
        let beam_m = side_m(upright.gm_transverse_m, size_m.z);

        let mut probes = Probe::around_box(DVec3::new(length_m, height_m, beam_m));
        let volume_m3 = whole_m3 / probes.len() as f64;
        for probe in &mut probes {
            probe.position_m.y = middle_y_m;
            probe.volume_m3 = volume_m3;
        }
        probes
    }
}

impl std::fmt::Debug for Hull {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hull").field("mass", &self.mass()).field("size_m", &self.size_m()).finish_non_exhaustive()
    }
}

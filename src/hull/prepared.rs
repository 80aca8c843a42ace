//! A hull that is ready to float.

use glam::DVec3;

use super::shape::Shape;
use super::skin::Skin;
use super::{Hydrostatics, MassProperties, Probe};
use crate::Result;
use crate::error::check;

/// The periods (s) at which a hull swings by itself, with the water that it carries along and no damping. A motion in
/// which it is unstable has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NaturalPeriods {
    /// Up and down.
    pub heave_s: Option<f64>,
    /// Bow up and down.
    pub pitch_s: Option<f64>,
    /// From side to side.
    pub roll_s: Option<f64>,
}

impl NaturalPeriods {
    /// The frequency (rad/s) of roll. A hull with none of its own is given a tender ship's.
    pub(crate) fn roll_rad_s(&self, gravity_m_s2: f64, beam_m: f64) -> f64 {
        self.roll_s.map_or(0.5 * (gravity_m_s2 / beam_m).sqrt(), |period_s| std::f64::consts::TAU / period_s)
    }
}

/// A shape with its mass, as it floats.
#[derive(Clone, Debug)]
pub(crate) struct Afloat {
    pub shape: Shape,
    pub mass: MassProperties,
    pub upright: Hydrostatics,
    /// Where the centre of mass was in the model, along the hull's axes.
    pub origin_m: DVec3,
}

impl Afloat {
    /// Makes a symmetric hull exactly so. Many hulls are unstable in yaw, above all going astern, and would turn the
    /// least difference between their sides into a veer.
    fn without_rounding_errors(self) -> Self {
        let symmetric = self.shape.is_symmetric_about_its_origin().then(|| self.shape.exactly_symmetric());
        match symmetric {
            Some(shape) if shape != self.shape => {
                Self { upright: Hydrostatics::settle(&shape, self.upright.volume_m3, 0.0), shape, ..self }
            }
            _ => self,
        }
    }
}

/// What the panel solve found for one panel, over its area and the water's density.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Share {
    /// The force along x, y and z and the torque about them, for each unit of its acceleration through the water.
    pub added_m: [f32; 6],
    /// The same for each unit of its velocity.
    pub damping_m_s: [f32; 6],
    /// The depth of the water that it carries along when the hull is sunk.
    pub thickness_m: f32,
}

/// A closed, evenly panelled hull with its mass. Its origin is its centre of mass, its bow +X and its up +Y.
///
/// A [`Ship`](crate::Ship) floats it.
#[derive(Clone)]
pub struct Hull {
    pub(crate) afloat: Afloat,
    pub(super) periods: NaturalPeriods,
    pub(super) shares: Vec<Share>,
    pub(crate) skin: Skin,
    /// A fingerprint of the model and the settings that it was prepared from.
    pub(crate) source: u32,
    /// The triangles of that model, about the centre of mass. They are not stored with the hull.
    pub(crate) model_m: Option<std::sync::Arc<[[DVec3; 3]]>>,
}

impl Hull {
    pub(crate) fn new(afloat: Afloat, periods: NaturalPeriods, shares: Vec<Share>, source: u32) -> Self {
        let afloat = afloat.without_rounding_errors();
        Self { skin: Skin::new(&afloat, &shares), afloat, periods, shares, source, model_m: None }
    }

    /// Its mass and inertia.
    pub fn mass(&self) -> MassProperties {
        self.afloat.mass
    }

    /// Its length, height and beam (m).
    pub fn size_m(&self) -> DVec3 {
        self.skin.size_m
    }

    /// Where its origin was in the model that it was made from, after scaling and along its own axes. Draw the model
    /// moved back by this much.
    pub fn centre_in_model_m(&self) -> DVec3 {
        self.afloat.origin_m
    }

    /// How it floats upright.
    pub fn hydrostatics(&self) -> Hydrostatics {
        self.afloat.upright
    }

    /// How it floats when held at a heel, with its deck watertight.
    ///
    /// # Errors
    /// If the heel is NaN, or more than a turn.
    pub fn heeled(&self, heel_rad: f64) -> Result<Hydrostatics> {
        check("heel (degrees)", heel_rad.to_degrees(), -360.0..=360.0)?;
        Ok(Hydrostatics::settle(&self.afloat.shape, self.afloat.upright.volume_m3, heel_rad))
    }

    /// Its natural periods in deep water.
    pub fn natural_periods(&self) -> NaturalPeriods {
        self.periods
    }

    /// The corners (m) of its panels, anticlockwise seen from outside.
    pub fn panels(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> {
        self.afloat.shape.triangles.iter().map(|&triangle| self.afloat.shape.corners(triangle))
    }

    /// Eight probes with its volume, its waterplane and its metacentric heights: the cheap way to float it.
    pub fn probes(&self) -> Vec<Probe> {
        let Hydrostatics { volume_m3, height_m, gm_transverse_m, gm_longitudinal_m, .. } = self.afloat.upright;
        let (size_m, whole_m3) = (self.size_m(), self.afloat.shape.solid().0);
        let area_m2 = self.afloat.upright.waterplane_area_m2.max(0.1 * whole_m3 / size_m.y);
        let (draught_m, tall_m) = (volume_m3 / area_m2, whole_m3 / area_m2);
        let middle_m = 0.5 * tall_m - draught_m - height_m;
        let side_m =
            |gm_m: f64, whole_m: f64| (12.0 * draught_m * (gm_m - middle_m)).max(0.01 * whole_m * whole_m).sqrt();
        let ring = Probe::around_box(DVec3::new(
            side_m(gm_longitudinal_m, size_m.x),
            tall_m,
            side_m(gm_transverse_m, size_m.z),
        ));
        let place =
            |probe: Probe| Probe { position_m: probe.position_m.with_y(middle_m), volume_m3: whole_m3 / 8.0, ..probe };
        ring.into_iter().map(place).collect()
    }
}

impl std::fmt::Debug for Hull {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hull").field("mass", &self.mass()).field("size_m", &self.size_m()).finish_non_exhaustive()
    }
}

//! Buoyancy probes, which Unreal calls pontoons: points that each stand for a part of a body's volume.

use glam::{DVec3, Vec3Swizzles};

use super::geometry::submerged_fraction;
use crate::Result;
use crate::error::check;

const DEFAULT_DAMPING_RATIO: f64 = 0.3;

/// A buoyancy probe: a point of a body on which the water pushes.
///
/// It stands for a box of volume around it, its *cell*. It pushes up in proportion to how much of the cell's height is
/// under water, until the cell is covered. It damps its own bobbing, and has its share of the body's drag.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "pontoon", alias = "buoyancy point")]
pub struct Probe {
    /// A name for display and debugging, such as "bow" or "port quarter".
    pub name: String,
    /// The middle of its cell, from the centre of mass along the body's axes.
    pub position_m: DVec3,
    /// The sides of its cell. Whichever of them stands upright is the depth over which it goes from dry to covered.
    pub size_m: DVec3,
    /// The volume that it displaces when covered.
    pub volume_m3: f64,
    /// A factor on its buoyancy, from 0 to 100. The default, 1, gives Archimedes' force.
    pub strength: f64,
    /// Its damping ratio in heave, at any load. It is from 0 to 10, and 0.3 by default.
    pub damping: f64,
}

impl Probe {
    /// Creates a probe that displaces the whole of its cell.
    pub fn new(name: impl Into<String>, position_m: DVec3, size_m: DVec3) -> Self {
        Self {
            name: name.into(),
            position_m,
            size_m,
            volume_m3: size_m.element_product(),
            strength: 1.0,
            damping: DEFAULT_DAMPING_RATIO,
        }
    }

    /// Returns eight probes that float like a box with these sides, centred on the centre of mass.
    ///
    /// They ring the box a third of its length and beam from the middle, which gives them its volume, its waterplane
    /// area and that area's second moments. So they float any mass at Archimedes' draught.
    pub fn around_box(size_m: DVec3) -> Vec<Self> {
        const RING: [(&str, f64, f64); 8] = [
            ("bow", 1.0, 0.0),
            ("stern", -1.0, 0.0),
            ("port", 0.0, -1.0),
            ("starboard", 0.0, 1.0),
            ("port bow", 1.0, -1.0),
            ("starboard bow", 1.0, 1.0),
            ("port quarter", -1.0, -1.0),
            ("starboard quarter", -1.0, 1.0),
        ];
        let cell_m = size_m / DVec3::new(3.0, 1.0, 3.0);
        let volume_m3 = size_m.element_product() / RING.len() as f64;
        RING.map(|(name, x, z)| Self { volume_m3, ..Self::new(name, cell_m * DVec3::new(x, 0.0, z), cell_m) }).into()
    }

    /// Returns eight probes that sample the water over a box with this middle. They ring its largest face, so that
    /// they are spread over the surface when it lies flat.
    pub(crate) fn sampling_box(size_m: DVec3, middle_m: DVec3) -> Vec<Self> {
        let is_flat = size_m.y <= size_m.xz().min_element();
        let lay_flat = |vector: DVec3| match (is_flat, size_m.z <= size_m.x) {
            (true, _) => vector,
            (false, true) => vector.xzy(),
            (false, false) => vector.yxz(),
        };
        let mut probes = Self::around_box(lay_flat(size_m));
        for (probe, number) in probes.iter_mut().zip(1..) {
            probe.position_m = middle_m + lay_flat(probe.position_m);
            probe.size_m = lay_flat(probe.size_m);
            if !is_flat {
                probe.name = format!("probe {number}");
            }
        }
        probes
    }

    /// Overrides whichever of these properties a file gives.
    #[cfg(feature = "import")]
    pub(crate) fn tuned(self, volume_m3: Option<f64>, strength: Option<f64>, damping: Option<f64>) -> Self {
        Self {
            volume_m3: volume_m3.unwrap_or(self.volume_m3),
            strength: strength.unwrap_or(self.strength),
            damping: damping.unwrap_or(self.damping),
            ..self
        }
    }

    /// Returns the vertical extent (m) of the tilted cell, as that of an upright cell with the same variance.
    pub(super) fn height_m(&self, up_in_body: DVec3) -> f64 {
        (self.size_m * up_in_body).length()
    }

    /// Returns the volume (m³) that gives it buoyancy, when the body is upright in still water with its centre of mass
    /// at this height.
    pub(super) fn displacement_m3(&self, centre_height_m: f64) -> f64 {
        self.strength * self.volume_m3 * submerged_fraction(-centre_height_m - self.position_m.y, self.size_m.y)
    }

    pub(crate) fn check(&self) -> Result<()> {
        for axis in 0..3 {
            check("a probe's position (m)", self.position_m[axis], -1e4..=1e4)?;
            check("a probe's size (m)", self.size_m[axis], 1e-3..=1e4)?;
        }
        check("a probe's volume (m³)", self.volume_m3, 0.0..=1e12)?;
        check("a probe's strength", self.strength, 0.0..=100.0)?;
        check("a probe's damping", self.damping, 0.0..=10.0)
    }
}

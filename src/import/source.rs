//! A model as the source of a hull.

use glam::{DMat3, DVec3};

use super::{HullSettings, Loading};
use crate::Result;
use crate::error::check_position;
use crate::model::{Model, Triangle, bounds};

impl Model {
    /// A number that changes whenever the hull prepared with these settings would. Stored hulls rely on it.
    pub(super) fn fingerprint(&self, settings: &HullSettings) -> u32 {
        let loading = match settings.loading {
            Loading::Usual => [0.0, 0.0],
            Loading::Mass(mass_kg) => [1.0, mass_kg],
            Loading::Waterline(level_m) => [2.0, level_m],
        };
        let centre_m = settings.centre_of_mass_m.unwrap_or(DVec3::INFINITY);
        let vectors =
            [settings.up.vector(), settings.bow.vector(), centre_m, settings.gyration_m.unwrap_or_default().into()];
        let numbers = [settings.scale, settings.panels.into(), settings.density_kg_m3, settings.gravity_m_s2];
        let corners = self.parts.iter().flat_map(|part| part.triangles.as_flattened());
        let mut hasher = crc32fast::Hasher::new();
        for number in corners.chain(&vectors).flat_map(DVec3::to_array).chain(numbers).chain(loading) {
            hasher.update(&(number as f32).to_le_bytes());
        }
        hasher.finalize()
    }

    /// Every triangle, in metres with the bow toward +X and +Y up.
    pub(super) fn in_hull_axes(&self, settings: &HullSettings) -> Result<Vec<Triangle>> {
        let transform: DMat3 = settings.hull_from_file() * settings.scale;
        let triangles: Vec<Triangle> =
            self.triangles().map(|triangle| triangle.map(|corner| transform * corner)).collect();
        for corner_m in bounds(&triangles) {
            check_position("a vertex, after scaling (m)", &corner_m.to_array())?;
        }
        Ok(triangles)
    }
}

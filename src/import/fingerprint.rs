//! A checksum of everything that a hull is prepared from, by which a ship file knows that its stored hull is stale.
//!
//! Stored hulls hold this number. A change to what is hashed, or to its order, makes every one of them stale.

use glam::DVec3;

use super::{HullSettings, Loading, Model};

impl Model {
    /// The CRC-32 of the model's corners and of the settings, each rounded to `f32`.
    pub(super) fn fingerprint(&self, settings: &HullSettings) -> u32 {
        // A setting that was not given is hashed as a value that no valid setting has.
        let centre_of_mass_m = settings.centre_of_mass_m.unwrap_or(DVec3::INFINITY);
        let gyration_m = DVec3::from(settings.gyration_m.unwrap_or_default());
        let vectors = [settings.up.vector(), settings.bow.vector(), centre_of_mass_m, gyration_m];
        let scalars = [settings.scale, settings.panels.into(), settings.density_kg_m3, settings.gravity_m_s2];
        let loading_tag_and_value = match settings.loading {
            Loading::Usual => [0.0, 0.0],
            Loading::Mass(mass_kg) => [1.0, mass_kg],
            Loading::Waterline(level_m) => [2.0, level_m],
            Loading::Neutral => [3.0, 0.0],
        };

        let corners = self.parts.iter().flat_map(|part| part.triangles.as_flattened());
        let coordinates = corners.chain(&vectors).flat_map(DVec3::to_array);
        let mut hasher = crc32fast::Hasher::new();
        for number in coordinates.chain(scalars).chain(loading_tag_and_value) {
            hasher.update(&(number as f32).to_le_bytes());
        }
        hasher.finalize()
    }
}

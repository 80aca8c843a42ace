//! Ground that never moves, and the shelter that it gives.

mod disjoint_sets;
mod heightfield;
pub(crate) mod island;
mod lee;
mod pieces;
mod regions;
mod soundings;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

pub use heightfield::Heightfield;
pub(crate) use soundings::Soundings;
#[cfg(feature = "render")]
pub(crate) use {pieces::Piece, regions::districts};

use crate::error::check;
use crate::hull::{box_around, checked_triangles};
#[cfg(feature = "import")]
use crate::model::Model;
use crate::sea::{Shares, rectangle_around};
use crate::{Result, Sea, SeaSettings, Shelter};

/// Heightfields and static meshes. They shelter the sea, a `World` collides with them, and a `Renderer` draws them.
///
/// ```
/// use deepswell::{Land, Sea, SeaSettings, Waves, glam::DVec2};
///
/// let sea = Sea::new(&Land::island().shelter(&SeaSettings::new(Waves::height(4.0, 9.0)))?)?;
/// assert!(sea.shelter([DVec2::new(-150.0, 30.0)]).all(|weights| weights.x < 0.05)); // The harbour.
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Land {
    /// Where they overlap, the highest counts.
    pub heightfields: Vec<Heightfield>,
    /// Rocks, quays, jetties and the like.
    pub structures: Vec<Structure>,
}

/// A mesh that never moves.
#[derive(Clone)]
pub struct Structure {
    pub(crate) triangles_m: Arc<[[DVec3; 3]]>,
    shelters: bool,
    #[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer reads it"))]
    pub(crate) look: Look,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer reads it"))]
pub(crate) enum Look {
    Plain,
    Harbour,
    /// With where it is in the world.
    #[cfg(feature = "import")]
    Model(Arc<Model>, glam::DAffine3),
}

impl Structure {
    /// From up to 4 million triangles in the world, each anticlockwise from outside.
    ///
    /// # Errors
    /// If there are none or too many, or a corner is NaN.
    pub fn new(triangles_m: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        let names = ["a structure's number of triangles", "a corner of a structure (m)"];
        let triangles_m = checked_triangles(names, triangles_m)?;
        Ok(Self { triangles_m, shelters: true, look: Look::Plain })
    }

    /// A model, placed in the world. It is drawn with its own colours.
    ///
    /// # Errors
    /// If that puts a corner out of range, or mirrors or flattens it.
    #[cfg(feature = "import")]
    pub fn from_model(model: Model, world_from_model: glam::DAffine3) -> Result<Self> {
        crate::error::require(
            world_from_model.matrix3.determinant() > 0.0,
            "a structure's scale must be more than zero",
        )?;
        let mut structure = Self::new(model.triangles().map(|it| it.map(|it| world_from_model.transform_point3(it))))?;
        structure.look = Look::Model(Arc::new(model), world_from_model);
        Ok(structure)
    }

    /// The same, letting waves through as a jetty on piles does.
    #[must_use]
    pub fn open_to_waves(self) -> Self {
        Self { shelters: false, ..self }
    }

    /// Its triangles, in the world.
    pub fn triangles_m(&self) -> &[[DVec3; 3]] {
        &self.triangles_m
    }

    pub(crate) fn bounds_m(&self) -> [DVec3; 2] {
        box_around(self.triangles_m.as_flattened().iter().copied())
    }
}

impl std::fmt::Debug for Structure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Structure").field("triangles", &self.triangles_m.len()).finish_non_exhaustive()
    }
}

impl Land {
    /// The same land with one more heightfield.
    #[must_use]
    pub fn with_heightfield(mut self, heightfield: Heightfield) -> Self {
        self.heightfields.push(heightfield);
        self
    }

    /// The same land with one more structure.
    #[must_use]
    pub fn with_structure(mut self, structure: Structure) -> Self {
        self.structures.push(structure);
        self
    }

    fn extend(&mut self, other: &Self) {
        self.heightfields.extend_from_slice(&other.heightfields);
        self.structures.extend_from_slice(&other.structures);
    }

    /// The height (m) of the highest heightfield at a world (x, z), if any is there.
    pub fn height_m(&self, position_m: DVec2) -> Option<f64> {
        self.heightfields.iter().filter_map(|it| it.height_m(position_m)).reduce(f64::max)
    }

    /// The same sea, with a shelter derived from this land for itself and for each change of weather that has none.
    /// Each group of land that stands apart has a map of its own, which takes from a twentieth of a second to a second.
    /// A sea whose shelter lies on other charts is left as it is.
    ///
    /// # Errors
    /// If a setting is out of range, or the land is spread over more than 500 km.
    pub fn shelter(&self, settings: &SeaSettings) -> Result<SeaSettings> {
        let (sea, mut settings) = (Sea::new(settings)?, settings.clone());
        let Some(bounds_m) = self.bounds_m()? else { return Ok(settings) };
        let regions = regions::of(self);
        let charts = || regions.iter().map(|region| region.chart);
        if settings.shelter.as_ref().is_some_and(|given| !given.charts().eq(charts())) {
            return Ok(settings);
        }
        let soundings: Vec<_> = regions.iter().map(|region| Soundings::highest(&region.land, region.chart)).collect();
        let shelters = settings.weather.iter_mut().map(|change| &mut change.shelter);
        for (stage, shelter) in [&mut settings.shelter].into_iter().chain(shelters).enumerate() {
            if shelter.is_none() {
                let sea = sea.with_shares(Shares::only(stage));
                let rose = lee::rose(&sea);
                let parts = regions.iter().zip(&soundings);
                let maps = parts.map(|(region, soundings)| lee::derive(soundings, region.margin_m, &sea, &rose));
                *shelter = Some(Shelter::from_maps(regions::chart_around(bounds_m), maps.collect::<Result<_>>()?));
            }
        }
        Ok(settings)
    }

    /// The least and the greatest (x, z) of whatever stops waves.
    pub(crate) fn bounds_m(&self) -> Result<Option<[DVec2; 2]>> {
        let fields = self.heightfields.iter().map(|field| field.chart().bounds_m());
        let sheltering = self.structures.iter().filter(|structure| structure.shelters);
        let structures = sheltering.map(|structure| structure.bounds_m().map(|corner_m| corner_m.xz()));
        let bounds_m = fields.chain(structures).reduce(|a, b| rectangle_around([a, b]));
        let side_m = bounds_m.map_or(0.0, |[least_m, greatest_m]| (greatest_m - least_m).max_element());
        check("the land's extent (m)", side_m, 0.0..=5e5).map(|()| bounds_m)
    }
}

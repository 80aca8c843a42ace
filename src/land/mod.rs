//! Static terrain, and what it does to the waves.
//!
//! [`Land`] holds heightfields and static meshes as plain data. [`Land::shelter`] gives a sea that land as its coast.
//! [`coast`] then bakes it for each weather and each level of the tide, in five steps:
//!
//! 1. [`pieces`] splits the land into the pieces that stand apart.
//! 2. [`regions`] groups the pieces, and lays a grid round each group.
//! 3. [`height_grid`] samples the land's height on each grid, which gives the bathymetry.
//! 4. [`sheltering`] carries the waves' energy across each grid in straight lines, which gives the lee.
//! 5. [`surf`] follows the long waves over the shallows, where they turn, rise and break.

mod coast;
mod disjoint_sets;
mod height_grid;
mod heightfield;
pub(crate) mod island;
mod pieces;
mod regions;
#[cfg(feature = "world")]
mod saved_shelter;
mod sheltering;
mod structure;
mod surf;

use std::sync::Arc;

use glam::DVec2;

pub(crate) use height_grid::Soundings;
pub use heightfield::Heightfield;
pub use structure::Structure;
#[cfg(feature = "render")]
pub(crate) use {height_grid::limit_slope, pieces::Piece, regions::districts, structure::Look};

use crate::error::check;
use crate::sea::{Coast, rectangle_around};
use crate::{Result, SeaSettings, Shelter};

/// The longest side that the rectangle round all the sheltering land may have.
const MAX_EXTENT_M: f64 = 5e5;

/// The static terrain of a scene, as heightfields and static meshes.
///
/// The land shelters the sea and gives it surf, a `World` collides with it, and a `Renderer` draws it.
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
#[doc(alias = "terrain", alias = "bathymetry", alias = "coast")]
pub struct Land {
    /// The ground and the seabed. Where heightfields overlap, the highest counts.
    pub heightfields: Vec<Heightfield>,
    /// The static meshes, such as rocks, quays and jetties.
    pub structures: Vec<Structure>,
}

impl Land {
    /// Adds a heightfield.
    #[must_use]
    pub fn with_heightfield(mut self, heightfield: Heightfield) -> Self {
        self.heightfields.push(heightfield);
        self
    }

    /// Adds a structure.
    #[must_use]
    pub fn with_structure(mut self, structure: Structure) -> Self {
        self.structures.push(structure);
        self
    }

    /// The height (m) of the highest heightfield at a world (x, z), or `None` if no heightfield covers that place.
    pub fn height_m(&self, position_m: DVec2) -> Option<f64> {
        self.heightfields.iter().filter_map(|field| field.height_m(position_m)).reduce(f64::max)
    }

    /// Returns a copy of a sea's settings that has this land as its coast.
    ///
    /// The sea is then calm behind the land, and its waves shoal, turn and break in the shallows. That holds in every
    /// weather and at every level of the tide, each of which is [baked](crate::Sea::bake_ahead) when it is first needed.
    /// If the sea has a painted shelter, that takes the place of the land's lee, and scales the surf. A sea that has a
    /// coast already keeps it.
    ///
    /// # Errors
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if a setting is out of range, or the land is spread over more than
    /// 500 km.
    #[doc(alias = "lee", alias = "wave shadow", alias = "surf", alias = "shoaling", alias = "refraction")]
    pub fn shelter(&self, settings: &SeaSettings) -> Result<SeaSettings> {
        let mut settings = settings.clone();
        let present = settings.shelter.as_ref().and_then(|shelter| shelter.coast.clone());
        let coast: Option<Arc<dyn Coast>> = match present {
            Some(coast) => Some(coast),
            None => coast::Shoreline::new(self, settings.level_m)?.map(|shoreline| Arc::new(shoreline) as _),
        };
        if let Some(coast) = coast {
            let own = settings.shelter.get_or_insert(Shelter { painted: None, coast: None });
            let later = settings.weather.iter_mut().filter_map(|change| change.shelter.as_mut());
            for shelter in later.chain([own]) {
                shelter.coast.get_or_insert_with(|| coast.clone());
            }
        }
        settings.check()?;
        Ok(settings)
    }

    /// The minimum and maximum (x, z) of whatever stops waves, or `None` if nothing does.
    pub(crate) fn bounds_m(&self) -> Result<Option<[DVec2; 2]>> {
        let fields_m = self.heightfields.iter().map(|field| field.chart().bounds_m());
        let structures_m = self.sheltering_structures().map(Structure::footprint_m);
        let bounds_m = fields_m.chain(structures_m).reduce(|first_m, second_m| rectangle_around([first_m, second_m]));
        check("the land's extent (m)", bounds_m.map_or(0.0, longer_side_m), 0.0..=MAX_EXTENT_M)?;
        Ok(bounds_m)
    }

    fn sheltering_structures(&self) -> impl Iterator<Item = &Structure> {
        self.structures.iter().filter(|structure| structure.stops_waves)
    }

    fn extend(&mut self, other: &Self) {
        self.heightfields.extend_from_slice(&other.heightfields);
        self.structures.extend_from_slice(&other.structures);
    }
}

/// The longer side of a rectangle that is given by its minimum and maximum corners.
fn longer_side_m([min_m, max_m]: [DVec2; 2]) -> f64 {
    (max_m - min_m).max_element()
}

//! Static terrain, and the wave shelter that it gives.
//!
//! [`Land`] holds heightfields and static meshes as plain data. [`Land::shelter`] derives from them a map of how much
//! of the sea reaches each place, in four steps:
//!
//! 1. [`pieces`] splits the land into the pieces that stand apart.
//! 2. [`regions`] groups the pieces, and lays a grid round each group.
//! 3. [`height_grid`] samples the land's height on each grid, which gives the bathymetry.
//! 4. [`sheltering`] carries the waves' energy across each grid.

mod disjoint_sets;
mod height_grid;
mod heightfield;
pub(crate) mod island;
mod pieces;
mod regions;
mod sheltering;
mod structure;

use glam::DVec2;

pub(crate) use height_grid::Soundings;
pub use heightfield::Heightfield;
pub use structure::Structure;
#[cfg(feature = "render")]
pub(crate) use {pieces::Piece, regions::districts, structure::Look};

use crate::error::check;
use crate::sea::{Shares, rectangle_around};
use crate::{Result, Sea, SeaSettings, Shelter};

/// The longest side that the rectangle round all the sheltering land may have.
const MAX_EXTENT_M: f64 = 5e5;

/// The static terrain of a scene, as heightfields and static meshes.
///
/// The land shelters the sea, a `World` collides with it, and a `Renderer` draws it.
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

    /// Bakes this land's wave shelter into a copy of a sea's settings.
    ///
    /// A shelter is derived for the sea itself and for each change of weather, unless it has one already. Each group of
    /// land that stands apart gets a map of its own, which takes from a twentieth of a second to a second. If the sea
    /// has a shelter that lies on other charts, such as a painted one, the settings come back unchanged.
    ///
    /// # Errors
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if a setting is out of range, or the land is spread over more than
    /// 500 km.
    #[doc(alias = "lee", alias = "wave shadow", alias = "attenuation")]
    pub fn shelter(&self, settings: &SeaSettings) -> Result<SeaSettings> {
        let sea = Sea::new(settings)?;
        let mut settings = settings.clone();
        let Some(bounds_m) = self.bounds_m()? else { return Ok(settings) };
        let regions = regions::lay_out(self);
        if let Some(given) = &settings.shelter
            && !given.charts().eq(regions.iter().map(|region| region.chart))
        {
            return Ok(settings);
        }

        let grids: Vec<_> = regions.iter().map(|region| Soundings::conservative(&region.land, region.chart)).collect();
        let later_shelters = settings.weather.iter_mut().map(|change| &mut change.shelter);
        for (stage, shelter) in [&mut settings.shelter].into_iter().chain(later_shelters).enumerate() {
            if shelter.is_some() {
                continue;
            }
            let sea = sea.with_shares(Shares::only(stage));
            let incident = sheltering::IncidentWaves::new(&sea);
            let mut maps = Vec::new();
            for (region, grid) in regions.iter().zip(&grids) {
                maps.push(incident.shelter_map(grid, region.margin_m)?);
            }
            *shelter = Some(Shelter::from_maps(regions::chart_around(bounds_m), maps));
        }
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

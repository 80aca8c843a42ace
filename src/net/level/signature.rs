//! Tells whether two machines have the same ships and land, which each loads from its own files.
//!
//! A checksum would not do, since a prepared hull differs a little between releases and processors. Each part is
//! measured instead, in the frame of its model, and the measurements are compared within a tolerance. Built-in ships and
//! floating bodies are left out, because the scene's text describes them in full.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::error::require_or;
use crate::game::Game;
use crate::hull::box_around;
use crate::import::ShipFile;
use crate::{Chart, Error, ErrorKind, FlowMap, Result, SceneLand};

/// As a share of a mesh's size. Rounding and another triangulation of the same faces stay well within it.
const MESH_TOLERANCE: f64 = 0.002;
/// As a share of a ship's mass, which by default follows from the volume of its prepared hull.
const MASS_TOLERANCE: f64 = 0.1;
/// For a map's heights (m) and weights, which are read from an image with no sines or solves.
const MAP_TOLERANCE: f64 = 0.001;
/// A map is averaged over this many blocks each way.
const MAP_BLOCKS: usize = 4;

/// Part of the wire format and of a replay: a change to what is measured needs a new version of both.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LevelSignature {
    ships: Vec<ShipSignature>,
    /// Heightfields, structures, a painted shelter and a flow map.
    land: Vec<Measurements>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ShipSignature {
    /// Only error messages use it.
    length_m: f64,
    mass_kg: f64,
    deck: Measurements,
    /// How many of each kind of fitting its file gives.
    fittings: [usize; 7],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Measurements {
    values: Vec<f64>,
    tolerance: f64,
}

impl LevelSignature {
    pub fn of(game: &Game) -> Self {
        let (scene, site) = (game.scene(), game.site());
        let own_ships = scene.ships.iter().zip(game.vessels()).filter(|(ship, _)| ship.file.is_some());
        let ships = own_ships.map(|(_, vessel)| ShipSignature::of(&vessel.file)).collect();

        let mut land = Vec::new();
        if scene.land.iter().any(|part| *part != SceneLand::Island) {
            for field in &site.land.heightfields {
                land.push(Measurements::of_map(field.chart(), field.heights_m.iter().copied().map(f64::from)));
            }
            for structure in &site.land.structures {
                land.push(Measurements::of_mesh(structure.triangles_m(), DVec3::ZERO));
            }
        }
        if let Some(painted) = site.sea.settings().shelter.as_ref().and_then(|shelter| shelter.painted.as_ref()) {
            let weights = painted.texels.iter().map(|texel| texel.map(f64::from).iter().sum::<f64>() / 255.0);
            land.push(Measurements::of_map(painted.chart, weights));
        }
        if let Some(map) = &site.sea.settings().flow_map {
            for axis in [0, 1] {
                let shares = map.velocities.iter().map(|velocity| f64::from(velocity[axis]) / f64::from(i16::MAX));
                land.push(Measurements::of_map(map.chart(), shares.map(|share| share * FlowMap::MAX_SPEED_M_S)));
            }
        }
        Self { ships, land }
    }

    /// Whether every ship and all the land is built in.
    pub fn is_empty(&self) -> bool {
        self.ships.is_empty() && self.land.is_empty()
    }

    /// Passes if this machine's level is the one that a server or a replay has.
    pub fn require_same_as(&self, theirs: &Self) -> Result<()> {
        let has_as_many = self.ships.len() == theirs.ships.len() && self.land.len() == theirs.land.len();
        require_or(
            has_as_many,
            ErrorKind::Mismatch,
            "this match has other ships or land; give the same --ship and --scene",
        )?;
        if let Some((ours, theirs)) = self.ships.iter().zip(&theirs.ships).find(|(ours, theirs)| !ours.is_like(theirs))
        {
            return Err(Error::new(
                ErrorKind::Mismatch,
                format!(
                    "this match has another ship ({theirs}) than the one given ({ours}); give the same --ship and --scene"
                ),
            ));
        }
        let is_same_land = self.land.iter().zip(&theirs.land).all(|(ours, theirs)| ours.is_like(theirs));
        require_or(
            is_same_land,
            ErrorKind::Mismatch,
            "this match has other land than the scene given; give the same --scene",
        )
    }
}

impl ShipSignature {
    fn of(file: &ShipFile) -> Self {
        let (ship, deck) = (&file.settings, &file.settings.deck);
        let [min_m, max_m] = deck.bounds_m();
        Self {
            length_m: max_m.x - min_m.x,
            mass_kg: ship.hull.mass().mass_kg,
            // A deck is placed about the centre of mass, which the hull's preparation finds.
            deck: Measurements::of_mesh(deck.triangles_m(), ship.hull.centre_in_model_m()),
            fittings: [
                deck.stations().len(),
                deck.ladders().len(),
                ship.propellers.len(),
                ship.fins.len(),
                ship.sails.len(),
                ship.compartments.len(),
                usize::from(ship.anchor.is_some()),
            ],
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        let is_as_heavy = (self.mass_kg - other.mass_kg).abs() <= MASS_TOLERANCE * self.mass_kg.max(other.mass_kg);
        is_as_heavy && self.deck.is_like(&other.deck) && self.fittings == other.fittings
    }
}

impl std::fmt::Display for ShipSignature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let fittings = self.fittings.iter().copied().fold(0, usize::saturating_add);
        write!(f, "{:.1} m, {:.1} t, {fittings} fittings", self.length_m, self.mass_kg / 1e3)
    }
}

impl Measurements {
    /// Its box, the centre of its surface and the square root of its area, all in metres, after it is moved by an offset.
    fn of_mesh(triangles_m: &[[DVec3; 3]], offset_m: DVec3) -> Self {
        let [min_m, max_m] = box_around(triangles_m.as_flattened().iter().copied());
        let (mut area_m2, mut moment_m3) = (0.0, DVec3::ZERO);
        for &[a, b, c] in triangles_m {
            let triangle_m2 = 0.5 * (b - a).cross(c - a).length();
            area_m2 += triangle_m2;
            moment_m3 += triangle_m2 * (a + b + c) / 3.0;
        }
        let centre_m = moment_m3 / f64::max(area_m2, f64::MIN_POSITIVE);
        let points_m = [min_m, max_m, centre_m].map(|point_m| (point_m + offset_m).to_array());
        Self {
            values: [points_m.as_flattened(), &[area_m2.sqrt()]].concat(),
            tolerance: MESH_TOLERANCE * min_m.distance(max_m),
        }
    }

    /// Its rectangle, and the mean of its values in each block.
    fn of_map(chart: Chart, values: impl Iterator<Item = f64>) -> Self {
        let (columns, rows) = (chart.nodes.x as usize, chart.nodes.y as usize);
        let nodes_per_block = (columns * rows) as f64 / (MAP_BLOCKS * MAP_BLOCKS) as f64;
        let mut means = [[0.0; MAP_BLOCKS]; MAP_BLOCKS];
        for (index, value) in values.enumerate() {
            let (row, column) = (index / columns, index % columns);
            means[row * MAP_BLOCKS / rows][column * MAP_BLOCKS / columns] += value / nodes_per_block;
        }
        let values = [&chart.middle_m.to_array(), &chart.size_m.to_array(), means.as_flattened()].concat();
        Self { values, tolerance: MAP_TOLERANCE }
    }

    fn is_like(&self, other: &Self) -> bool {
        let is_close = |(ours, theirs): (&f64, &f64)| ours == theirs || (ours - theirs).abs() <= self.tolerance;
        self.values.len() == other.values.len() && self.values.iter().zip(&other.values).all(is_close)
    }
}

//! Reads the shelter at one time, by bilinear interpolation.
//!
//! While the weather changes or the tide runs, the shelter is a weighted mean of several bakes. They all lie on the same
//! charts, so one search of the first one's BVH serves them all.

use arrayvec::ArrayVec;
use glam::{DVec2, U8Vec4, Vec4};

use super::{MAX_MIXED_BAKES, SHELTER_CLASSES, ShelterWeights};

/// The value of a texel's byte that stands for a weight of 1.
const BYTE_MAX: f32 = 255.0;

/// The weights of the bakes that are being mixed. The default is the open sea.
#[derive(Clone, Debug, Default)]
pub(crate) struct MixedShelter {
    parts: ArrayVec<Part, MAX_MIXED_BAKES>,
}

#[derive(Clone, Debug)]
struct Part {
    shelter: ShelterWeights,
    /// This bake's share of each of the four weights.
    shares: Vec4,
}

/// The shelter at one place.
#[derive(Clone, Copy)]
pub(crate) struct LocalShelter {
    pub weights: Vec4,
    /// How the weights change for each metre along world x.
    pub slope_x_per_m: Vec4,
    /// How the weights change for each metre along world z.
    pub slope_z_per_m: Vec4,
}

impl LocalShelter {
    /// Takes each weight, with its slopes, from whichever of the two has it lower.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        let is_lower = self.weights.cmple(other.weights);
        Self {
            weights: self.weights.min(other.weights),
            slope_x_per_m: Vec4::select(is_lower, self.slope_x_per_m, other.slope_x_per_m),
            slope_z_per_m: Vec4::select(is_lower, self.slope_z_per_m, other.slope_z_per_m),
        }
    }
}

impl MixedShelter {
    /// Mixes shelters, each of which comes with its share of each weight.
    pub fn new(shelters: impl IntoIterator<Item = (ShelterWeights, Vec4)>) -> Self {
        Self { parts: shelters.into_iter().map(|(shelter, shares)| Part { shelter, shares }).collect() }
    }

    /// The weights and their slopes at a position, or `None` if it is on no map.
    #[inline(always)]
    pub fn at(&self, position_m: DVec2) -> Option<LocalShelter> {
        let layout = self.layout()?;
        let mut cursor = 0;
        let maps = std::iter::from_fn(|| layout.bvh.next_chart(&mut cursor, &[position_m]));
        maps.filter_map(|map| self.on_one_map(layout, map, position_m)).reduce(LocalShelter::min)
    }

    /// The four weights at a position.
    pub fn weights(&self, position_m: DVec2) -> Vec4 {
        self.at(position_m).map_or(Vec4::ONE, |local| local.weights)
    }

    /// The weights at up to `N` positions, indexed by class and then by position.
    #[inline(always)]
    pub fn block_weights<const N: usize>(&self, positions_m: &[DVec2]) -> [[f32; N]; SHELTER_CLASSES] {
        let mut lowest = [[1.0_f32; N]; SHELTER_CLASSES];
        let Some(layout) = self.layout() else { return lowest };
        let mut cursor = 0;
        while let Some(map) = layout.bvh.next_chart(&mut cursor, positions_m) {
            let weights = self.block_weights_on_one_map::<N>(layout, map, positions_m);
            for (lowest, &weight) in lowest.as_flattened_mut().iter_mut().zip(weights.as_flattened()) {
                *lowest = if weight < *lowest { weight } else { *lowest };
            }
        }
        lowest
    }

    /// Weights whose charts and BVH stand for those of every part, or `None` in the open sea.
    #[inline(always)]
    fn layout(&self) -> Option<&ShelterWeights> {
        self.parts.first().map(|part| &part.shelter)
    }

    #[inline(always)]
    fn on_one_map(&self, layout: &ShelterWeights, map: usize, position_m: DVec2) -> Option<LocalShelter> {
        let chart = layout.chart_of(map);
        let (first_node, fraction) = chart.cell_at(position_m)?;
        let mut corners = [Vec4::ZERO; 4];
        for Part { shelter, shares } in &self.parts {
            for (corner, node) in corners.iter_mut().zip(chart.corners(first_node)) {
                *corner += U8Vec4::from(shelter.texels_of(map)[node]).as_ivec4().as_vec4() * *shares;
            }
        }
        let [north_west, north_east, south_west, south_east] = corners.map(|corner| corner * (1.0 / BYTE_MAX));
        let (fraction, cell_m) = (fraction.as_vec2(), chart.cell_m().as_vec2());
        let north = north_west.lerp(north_east, fraction.x);
        let south = south_west.lerp(south_east, fraction.x);
        Some(LocalShelter {
            weights: north.lerp(south, fraction.y),
            slope_x_per_m: (north_west - south_west).lerp(north_east - south_east, fraction.x) / cell_m.y,
            slope_z_per_m: (north_east - north_west).lerp(south_east - south_west, fraction.y) / cell_m.x,
        })
    }

    /// All the loads come first. The rest is plain arithmetic across the positions, which the compiler vectorises.
    #[inline(always)]
    fn block_weights_on_one_map<const N: usize>(
        &self,
        layout: &ShelterWeights,
        map: usize,
        positions_m: &[DVec2],
    ) -> [[f32; N]; SHELTER_CLASSES] {
        let chart = layout.chart_of(map);
        let mut first_nodes = [0; N];
        let (mut east_fractions, mut south_fractions) = ([0.0_f32; N], [0.0_f32; N]);
        // This is 1 for a position that is off the map and 0 for one that is on it, so that no branch is needed later.
        let mut off_map = [1.0_f32; N];
        for (point, &position_m) in positions_m.iter().enumerate().take(N) {
            if let Some((first_node, fraction)) = chart.cell_at(position_m) {
                first_nodes[point] = first_node;
                east_fractions[point] = fraction.x as f32;
                south_fractions[point] = fraction.y as f32;
                off_map[point] = 0.0;
            }
        }

        let mut weights = [off_map; SHELTER_CLASSES];
        for Part { shelter, shares } in &self.parts {
            let texels = shelter.texels_of(map);
            let mut corners = [[0_u32; N]; 4];
            for (point, first_node) in first_nodes.into_iter().enumerate() {
                for (corner, node) in corners.iter_mut().zip(chart.corners(first_node)) {
                    corner[point] = u32::from_le_bytes(texels[node]);
                }
            }
            let [north_west, north_east, south_west, south_east] = &corners;
            for (class, class_weights) in weights.iter_mut().enumerate() {
                let gain = shares[class] / BYTE_MAX;
                for (point, weight) in class_weights.iter_mut().enumerate() {
                    let byte = |corner: &[u32; N]| (corner[point] >> (8 * class) & 0xff) as i32 as f32;
                    let north = byte(north_west) + (byte(north_east) - byte(north_west)) * east_fractions[point];
                    let south = byte(south_west) + (byte(south_east) - byte(south_west)) * east_fractions[point];
                    *weight += (north + (south - north) * south_fractions[point]) * gain * (1.0 - off_map[point]);
                }
            }
        }
        weights
    }
}

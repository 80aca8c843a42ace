//! Reads the shelter at one time, while the weather mixes several.

use glam::{DVec2, U8Vec4, Vec4};

use super::Shelter;
use super::weather::MOST_AT_ONCE;

/// The shelters of the sea states that are being mixed, each with its share of each weight. They lie on the same charts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lee(pub [Option<(Shelter, Vec4)>; MOST_AT_ONCE]);

/// The shelter at one place.
#[derive(Clone, Copy)]
pub(crate) struct LocalShelter {
    pub weights: Vec4,
    /// How the weights change along world x and z, per metre.
    pub gradient: [Vec4; 2],
}

impl LocalShelter {
    /// The lower of the two, for each weight.
    #[inline(always)]
    fn lower(self, other: Self) -> Self {
        let is_lower = self.weights.cmple(other.weights);
        let gradient = [0, 1].map(|axis| Vec4::select(is_lower, self.gradient[axis], other.gradient[axis]));
        Self { weights: self.weights.min(other.weights), gradient }
    }
}

impl Lee {
    #[inline(always)]
    fn stages(&self) -> impl Iterator<Item = &(Shelter, Vec4)> {
        self.0.iter().map_while(Option::as_ref)
    }

    /// `None` in the open sea.
    #[inline(always)]
    pub fn at(&self, position_m: DVec2) -> Option<LocalShelter> {
        let (shelter, _) = self.0[0].as_ref()?;
        let mut node = 0;
        let maps = std::iter::from_fn(|| shelter.tree.next_chart(&mut node, &[position_m]));
        maps.filter_map(|map| self.on_one_map(shelter, map, position_m)).reduce(LocalShelter::lower)
    }

    pub fn weights(&self, position_m: DVec2) -> Vec4 {
        self.at(position_m).map_or(Vec4::ONE, |local| local.weights)
    }

    #[inline(always)]
    fn on_one_map(&self, first_stage: &Shelter, map: usize, position_m: DVec2) -> Option<LocalShelter> {
        let chart = first_stage.chart_of(map);
        let (first, within) = chart.cell_at(position_m)?;
        let (mut corners, below) = ([Vec4::ZERO; 4], first + chart.nodes.x as usize);
        for (shelter, shares) in self.stages() {
            for (corner, index) in corners.iter_mut().zip([first, first + 1, below, below + 1]) {
                *corner += U8Vec4::from(shelter.texels_of(map)[index]).as_ivec4().as_vec4() * *shares;
            }
        }
        let [a, b, c, d] = corners.map(|corner| corner * (1.0 / 255.0));
        let (within, cell_m) = (within.as_vec2(), chart.cell_m().as_vec2());
        Some(LocalShelter {
            weights: a.lerp(b, within.x).lerp(c.lerp(d, within.x), within.y),
            gradient: [(a - c).lerp(b - d, within.x) / cell_m.y, (b - a).lerp(d - c, within.y) / cell_m.x],
        })
    }

    /// [`weights`](Self::weights) at up to `N` positions.
    #[inline(always)]
    pub fn weights_across<const N: usize>(&self, positions_m: &[DVec2]) -> [[f32; N]; 4] {
        let (mut lowest, mut node) = ([[1.0_f32; N]; 4], 0);
        let Some((shelter, _)) = &self.0[0] else { return lowest };
        while let Some(map) = shelter.tree.next_chart(&mut node, positions_m) {
            let weights = self.across_one_map::<N>(shelter, map, positions_m);
            for (lowest, &weight) in lowest.as_flattened_mut().iter_mut().zip(weights.as_flattened()) {
                *lowest = if weight < *lowest { weight } else { *lowest };
            }
        }
        lowest
    }

    /// All the loads come first, and the rest is plain arithmetic across the positions, which the compiler makes into
    /// vectors.
    #[inline(always)]
    fn across_one_map<const N: usize>(
        &self,
        first_stage: &Shelter,
        map: usize,
        positions_m: &[DVec2],
    ) -> [[f32; N]; 4] {
        let chart = first_stage.chart_of(map);
        let (mut firsts, mut within, mut outside) = ([0; N], [[0.0_f32; N]; 2], [1.0_f32; N]);
        for (point, &position_m) in positions_m.iter().enumerate().take(N) {
            if let Some((first, place)) = chart.cell_at(position_m) {
                (firsts[point], within[0][point], within[1][point], outside[point]) =
                    (first, place.x as f32, place.y as f32, 0.0);
            }
        }
        let (mut weights, row) = ([outside; 4], chart.nodes.x as usize);
        for (shelter, shares) in self.stages() {
            let (texels, mut corners) = (shelter.texels_of(map), [[0_u32; N]; 4]);
            for (point, first) in firsts.into_iter().enumerate() {
                for (corner, index) in corners.iter_mut().zip([first, first + 1, first + row, first + row + 1]) {
                    corner[point] = u32::from_le_bytes(texels[index]);
                }
            }
            for (class, weights) in weights.iter_mut().enumerate() {
                let gain = shares[class] / 255.0;
                for (point, weight) in weights.iter_mut().enumerate() {
                    let byte = |corner: usize| (corners[corner][point] >> (8 * class) & 255) as i32 as f32;
                    let near = byte(0) + (byte(1) - byte(0)) * within[0][point];
                    let far = byte(2) + (byte(3) - byte(2)) * within[0][point];
                    *weight += (near + (far - near) * within[1][point]) * gain * (1.0 - outside[point]);
                }
            }
        }
        weights
    }
}

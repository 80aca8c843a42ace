//! A navigation grid over a ship's deck, on which bots find paths with A*.
//!
//! The deck is sampled in vertical columns. Each floor in a column that has room for a character becomes a node, so
//! decks may lie above one another. A node is linked to the nodes of the eight columns round it that are within a step's
//! height. Only one connected component is used, the one with the most open deck, which leaves out roofs and yards.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};
use smallvec::SmallVec;

use crate::character::{MovementFrame, Nearby};
use crate::hull::height_above;
use crate::{Base, BodyId, CharacterSettings, Deck};

/// Only this much (m) of a larger deck is mapped, in each direction.
const MAX_EXTENT_M: f64 = 400.0;
/// The spacing of the columns, in capsule radii. It is finer than the capsule is wide, so that no wall can stand
/// between two neighbouring nodes.
const CELL_SIZE_RADII: f64 = 0.83;
/// The columns are moved this little (m) off the centreline, where the edges of triangles tend to lie.
const COLUMN_OFFSET_M: DVec2 = DVec2::new(1.3e-3, 0.7e-3);
/// Two nodes are linked if they differ in height by less than this share of the character's step height.
const MAX_STEP_SHARE: f64 = 0.95;
/// A floor is looked for this far (m) below a triangle that a column crosses.
const FLOOR_TOLERANCE_M: f64 = 0.01;
/// The four of a column's eight neighbours that the scan has reached before it.
const EARLIER_NEIGHBOURS: [IVec2; 4] = [IVec2::new(-1, -1), IVec2::new(-1, 0), IVec2::new(-1, 1), IVec2::new(0, -1)];
/// A node with no wall or drop beside it has this many neighbours.
const FULL_NEIGHBOURS: usize = 8;
/// A path pays this much (cm) for each neighbour that a node lacks, which keeps it away from walls and drops.
const EDGE_COST_CM: u32 = 10;
/// In finding the node nearest to a point, height counts double, since being on the right floor matters most.
const NEAREST_NODE_WEIGHTS: DVec3 = DVec3::new(1.0, 2.0, 1.0);
/// A random place is the most open of this many random nodes.
const RANDOM_PLACE_TRIES: usize = 8;

/// A place where a character can stand.
#[derive(Debug)]
pub(super) struct NavNode {
    /// The place, in the ship's frame.
    pub feet_m: DVec3,
    is_under_open_sky: bool,
    neighbours: SmallVec<[u32; FULL_NEIGHBOURS]>,
}

impl NavNode {
    /// Whether there is no wall or drop beside it.
    pub fn is_clear_of_edges(&self) -> bool {
        self.neighbours.len() >= FULL_NEIGHBOURS
    }
}

#[derive(Debug)]
pub(super) struct NavGrid {
    nodes: Vec<NavNode>,
    /// The indices of the nodes in the component that is used.
    reachable: Vec<u32>,
}

impl NavGrid {
    pub fn new(deck: &Deck, character: &CharacterSettings) -> Self {
        let cell_size_m = CELL_SIZE_RADII * character.radius_m;
        let cell_of = |corner_m: DVec3| (corner_m.xz().clamp_length_max(0.5 * MAX_EXTENT_M) / cell_size_m).as_ivec2();
        let [min_cell, max_cell] = deck.bounds_m().map(cell_of);

        let mut nodes = Vec::new();
        let mut columns = HashMap::<IVec2, Range<usize>>::new();
        for x in min_cell.x..=max_cell.x {
            for z in min_cell.y..=max_cell.y {
                let cell = IVec2::new(x, z);
                let first_node = nodes.len();
                nodes.extend(nodes_in_column(deck, character, cell.as_dvec2() * cell_size_m + COLUMN_OFFSET_M));
                let column = first_node..nodes.len();
                for neighbour in EARLIER_NEIGHBOURS.iter().filter_map(|&offset| columns.get(&(cell + offset))) {
                    link_columns(&mut nodes, &column, neighbour, MAX_STEP_SHARE * character.step_height_m);
                }
                columns.insert(cell, column);
            }
        }
        Self { reachable: component_with_most_open_deck(&nodes), nodes }
    }

    fn node(&self, index: u32) -> &NavNode {
        &self.nodes[index as usize]
    }

    /// The reachable nodes that have nothing overhead.
    pub fn open_deck(&self) -> impl Iterator<Item = &NavNode> + Clone {
        self.reachable.iter().map(|&index| self.node(index)).filter(|node| node.is_under_open_sky)
    }

    /// A random place, which is on the open deck and clear of edges if a few tries find one.
    pub fn random_place_m(&self, random: &mut fastrand::Rng) -> Option<DVec3> {
        let tries = (0..RANDOM_PLACE_TRIES).filter_map(|_| random.choice(&self.reachable));
        let nodes = tries.map(|&index| self.node(index));
        let most_open = nodes.max_by_key(|node| (node.is_under_open_sky, node.neighbours.len()))?;
        Some(most_open.feet_m)
    }

    fn nearest_node(&self, point_m: DVec3) -> Option<u32> {
        let squared_distance =
            |index: u32| ((self.node(index).feet_m - point_m) * NEAREST_NODE_WEIGHTS).length_squared();
        let distances = self.reachable.iter().map(|&index| (index, squared_distance(index)));
        let (nearest, _) = distances.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
        Some(nearest)
    }

    /// The waypoints between the nodes nearest to two points, or none if there is no path. The goal comes first, so
    /// that a follower can pop each waypoint as it gets there.
    pub fn find_path_m(&self, from_m: DVec3, to_m: DVec3) -> Vec<DVec3> {
        let (Some(start), Some(goal)) = (self.nearest_node(from_m), self.nearest_node(to_m)) else { return Vec::new() };
        let successors = |&from: &u32| self.node(from).neighbours.iter().map(move |&to| (to, self.cost_cm(from, to)));
        let heuristic = |&index: &u32| self.distance_cm(index, goal);
        let Some((path, _)) = astar(&start, successors, heuristic, |&index| index == goal) else { return Vec::new() };
        path.into_iter().rev().map(|index| self.node(index).feet_m).collect()
    }

    /// A* needs costs that are totally ordered, so distances are whole centimetres.
    fn distance_cm(&self, from: u32, to: u32) -> u32 {
        (100.0 * self.node(from).feet_m.distance(self.node(to).feet_m)) as u32
    }

    fn cost_cm(&self, from: u32, to: u32) -> u32 {
        let missing_neighbours = FULL_NEIGHBOURS.saturating_sub(self.node(to).neighbours.len());
        self.distance_cm(from, to) + EDGE_COST_CM * missing_neighbours as u32
    }
}

/// A node for each floor at one (x, z) of the deck that has room for the character, from the highest down.
fn nodes_in_column(deck: &Deck, character: &CharacterSettings, column_m: DVec2) -> Vec<NavNode> {
    let base = Base::ground(BodyId::new(0), deck);
    let column_ends_m = deck.bounds_m().map(|corner_m| DVec3::new(column_m.x, corner_m.y, column_m.y));
    let mut heights_m = Vec::new();
    base.triangles_in(column_ends_m, |corners_m| heights_m.extend(height_above(corners_m, column_m)));
    heights_m.sort_by(|a, b| b.total_cmp(a));
    // Surfaces within a step of each other, such as the top and the underside of a plank, are one floor.
    heights_m.dedup_by(|lower_m, higher_m| *higher_m - *lower_m < character.step_height_m);

    let mut nearby = Nearby::new(character);
    let mut nodes = Vec::new();
    for (floors_above, &height_m) in heights_m.iter().enumerate() {
        let feet_m = DVec3::new(column_m.x, height_m, column_m.y);
        nearby.gather(&[base], &MovementFrame::default(), [feet_m; 2]);
        let Some(floor) = nearby.floor(feet_m, FLOOR_TOLERANCE_M) else { continue };
        if nearby.is_clear(feet_m.with_y(floor.height_m)) {
            nodes.push(NavNode { feet_m, is_under_open_sky: floors_above == 0, neighbours: SmallVec::new() });
        }
    }
    nodes
}

/// Links, both ways, the nodes of two neighbouring columns that differ in height by less than `max_step_m`.
fn link_columns(nodes: &mut [NavNode], column: &Range<usize>, neighbour: &Range<usize>, max_step_m: f64) {
    for there in neighbour.clone() {
        for here in column.clone() {
            if (nodes[here].feet_m.y - nodes[there].feet_m.y).abs() < max_step_m {
                nodes[here].neighbours.push(there as u32);
                nodes[there].neighbours.push(here as u32);
            }
        }
    }
}

fn component_with_most_open_deck(nodes: &[NavNode]) -> Vec<u32> {
    let mut is_visited = vec![false; nodes.len()];
    let mut best_component = Vec::new();
    let mut best_open_count = 0;
    for start in 0..nodes.len() {
        if is_visited[start] {
            continue;
        }
        let neighbours = |&index: &u32| nodes[index as usize].neighbours.iter().copied();
        let component: Vec<u32> = bfs_reach(start as u32, neighbours).collect();
        for &index in &component {
            is_visited[index as usize] = true;
        }
        let open_count = component.iter().filter(|&&index| nodes[index as usize].is_under_open_sky).count();
        if open_count >= best_open_count {
            best_open_count = open_count;
            best_component = component;
        }
    }
    best_component
}

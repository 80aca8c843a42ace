//! A bounding volume hierarchy (BVH) that finds which of many charts lie under a position.
//!
//! The nodes are stored depth first, and each has a skip pointer past its own subtree, so a traversal needs no stack.
//! `ocean/shelter.wgsl` traverses the same nodes in the same way.

use glam::DVec2;

use super::Chart;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BvhNode {
    /// The least and the greatest (x, z) of all the charts under this node.
    pub bounds_m: [DVec2; 2],
    /// The node to visit next from outside those bounds. From inside them, it is the node after this one.
    pub skip_to: usize,
    /// The index of a leaf's chart. A branch has `None`.
    pub chart: Option<usize>,
}

impl BvhNode {
    #[inline(always)]
    fn contains(&self, position_m: DVec2) -> bool {
        let [min_m, max_m] = self.bounds_m;
        position_m.cmpge(min_m).all() && position_m.cmple(max_m).all()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ChartBvh {
    /// The nodes in depth-first order, from the root.
    pub nodes: Vec<BvhNode>,
}

impl ChartBvh {
    /// Builds the hierarchy over one chart or more.
    pub fn new(charts: impl Iterator<Item = Chart>) -> Self {
        let mut indexed_charts: Vec<(usize, Chart)> = charts.enumerate().collect();
        let mut bvh = Self { nodes: Vec::new() };
        bvh.add_subtree(&mut indexed_charts);
        bvh
    }

    /// Adds a node over these charts, and splits them at the median along its longer side.
    fn add_subtree(&mut self, indexed_charts: &mut [(usize, Chart)]) {
        let bounds_m = rectangle_around(indexed_charts.iter().map(|(_, chart)| chart.bounds_m()));
        let node = self.nodes.len();
        self.nodes.push(BvhNode { bounds_m, skip_to: 0, chart: None });
        if let [(index, _)] = indexed_charts {
            self.nodes[node].chart = Some(*index);
        } else {
            let [min_m, max_m] = bounds_m;
            let long_axis = (max_m - min_m).max_position();
            indexed_charts.sort_by(|(_, a), (_, b)| a.middle_m[long_axis].total_cmp(&b.middle_m[long_axis]));
            let (first_half, second_half) = indexed_charts.split_at_mut(indexed_charts.len() / 2);
            self.add_subtree(first_half);
            self.add_subtree(second_half);
        }
        self.nodes[node].skip_to = self.nodes.len();
    }

    /// Returns the index of the next chart that holds any of the positions. The traversal resumes at the node `cursor`,
    /// which starts at zero and is moved on.
    #[inline(always)]
    pub fn next_chart(&self, cursor: &mut usize, positions_m: &[DVec2]) -> Option<usize> {
        while let Some(node) = self.nodes.get(*cursor) {
            let is_inside = positions_m.iter().any(|&position_m| node.contains(position_m));
            *cursor = if is_inside { *cursor + 1 } else { node.skip_to };
            if is_inside && node.chart.is_some() {
                return node.chart;
            }
        }
        None
    }
}

/// The smallest rectangle that holds all these rectangles. Each is given by its least and its greatest corner.
pub(crate) fn rectangle_around(rectangles_m: impl IntoIterator<Item = [DVec2; 2]>) -> [DVec2; 2] {
    let (mut min_m, mut max_m) = (DVec2::MAX, DVec2::MIN);
    for [least_m, greatest_m] in rectangles_m {
        min_m = min_m.min(least_m);
        max_m = max_m.max(greatest_m);
    }
    [min_m, max_m]
}

//! A bounding volume hierarchy (BVH) that finds which of many charts, or other rectangles, lie under a position.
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
    pub fn contains(&self, position_m: DVec2) -> bool {
        let [min_m, max_m] = self.bounds_m;
        position_m.cmpge(min_m).all() && position_m.cmple(max_m).all()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ChartBvh {
    /// The nodes in depth-first order, from the root.
    pub nodes: Vec<BvhNode>,
}

impl ChartBvh {
    /// Builds the hierarchy over one chart or more.
    pub fn new(charts: impl Iterator<Item = Chart>) -> Self {
        let mut bvh = Self::default();
        bvh.rebuild(&mut charts.map(Chart::bounds_m).enumerate().collect::<Vec<_>>());
        bvh
    }

    /// Builds it again in the same memory, over any number of rectangles that each come with an index.
    pub fn rebuild(&mut self, rectangles: &mut [(usize, [DVec2; 2])]) {
        self.nodes.clear();
        if !rectangles.is_empty() {
            self.add_subtree(rectangles);
        }
    }

    /// Adds a node over these rectangles, and splits them at the median along its longer side.
    fn add_subtree(&mut self, rectangles: &mut [(usize, [DVec2; 2])]) {
        let bounds_m = rectangle_around(rectangles.iter().map(|&(_, bounds_m)| bounds_m));
        let node = self.nodes.len();
        self.nodes.push(BvhNode { bounds_m, skip_to: 0, chart: None });
        if let [(index, _)] = rectangles {
            self.nodes[node].chart = Some(*index);
        } else {
            let [min_m, max_m] = bounds_m;
            let (long_axis, half) = ((max_m - min_m).max_position(), rectangles.len() / 2);
            let middle_m = |[min_m, max_m]: [DVec2; 2]| min_m.midpoint(max_m)[long_axis];
            rectangles.select_nth_unstable_by(half, |a, b| middle_m(a.1).total_cmp(&middle_m(b.1)).then(a.0.cmp(&b.0)));
            let (first_half, second_half) = rectangles.split_at_mut(half);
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

//! Finds which of many charts lie under a position: a bounding volume hierarchy, stored so that it needs no stack.
//!
//! `ocean/shelter.wgsl` walks the same nodes in the same way.

use glam::DVec2;

use super::Chart;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TreeNode {
    /// The least and the greatest (x, z) of every chart under it.
    pub bounds_m: [DVec2; 2],
    /// The node to go on to from outside those. From inside, it is the next one.
    pub skip_to: usize,
    /// A leaf has the index of its chart.
    pub chart: Option<usize>,
}

impl TreeNode {
    #[inline(always)]
    fn contains(&self, position_m: DVec2) -> bool {
        position_m.cmpge(self.bounds_m[0]).all() && position_m.cmple(self.bounds_m[1]).all()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ChartTree {
    /// Depth first, from the root.
    pub nodes: Vec<TreeNode>,
}

impl ChartTree {
    /// Over one chart or more.
    pub fn new(charts: impl Iterator<Item = Chart>) -> Self {
        let mut tree = Self { nodes: Vec::new() };
        tree.add_branch(&mut charts.enumerate().collect::<Vec<_>>());
        tree
    }

    fn add_branch(&mut self, charts: &mut [(usize, Chart)]) {
        let bounds_m = rectangle_around(charts.iter().map(|(_, chart)| chart.bounds_m()));
        let (node, is_leaf) = (self.nodes.len(), charts.len() == 1);
        self.nodes.push(TreeNode { bounds_m, skip_to: 0, chart: is_leaf.then(|| charts[0].0) });
        if !is_leaf {
            let long_axis = (bounds_m[1] - bounds_m[0]).max_position();
            charts.sort_by(|(_, a), (_, b)| a.middle_m[long_axis].total_cmp(&b.middle_m[long_axis]));
            let (first_half, second_half) = charts.split_at_mut(charts.len() / 2);
            self.add_branch(first_half);
            self.add_branch(second_half);
        }
        self.nodes[node].skip_to = self.nodes.len();
    }

    /// The index of the next chart that any of the positions is on, looking from the node `next`, which is moved on.
    #[inline(always)]
    pub fn next_chart(&self, next: &mut usize, positions_m: &[DVec2]) -> Option<usize> {
        while let Some(node) = self.nodes.get(*next) {
            let is_inside = positions_m.iter().any(|&position_m| node.contains(position_m));
            *next = if is_inside { *next + 1 } else { node.skip_to };
            if is_inside && node.chart.is_some() {
                return node.chart;
            }
        }
        None
    }
}

/// The least and the greatest corner of all these rectangles.
pub(crate) fn rectangle_around(rectangles_m: impl IntoIterator<Item = [DVec2; 2]>) -> [DVec2; 2] {
    rectangles_m.into_iter().fold([DVec2::MAX, DVec2::MIN], |a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

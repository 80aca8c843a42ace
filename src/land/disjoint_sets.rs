//! The union-find structure, with path halving, for grouping things that touch.

/// A partition of the numbers from zero into sets that can be joined.
pub(super) struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    /// Puts each number below `count` in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// The member that stands for a member's set, which is the set's lowest.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Joins the sets of two members, and returns the joined set's root.
    pub fn join(&mut self, first: usize, second: usize) -> usize {
        let first_root = self.root(first);
        let second_root = self.root(second);
        let root = first_root.min(second_root);
        self.parents[first_root.max(second_root)] = root;
        root
    }
}

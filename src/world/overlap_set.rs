//! Turns "who overlaps on this tick" into "who began and who ended", for contacts and triggers.

#[derive(Clone, Copy)]
pub(super) enum OverlapChange<T> {
    Began(T),
    Ended(T),
}

/// The members of a set on the latest tick and on the one before, each sorted.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct OverlapSet<T> {
    latest: Vec<T>,
    previous: Vec<T>,
}

impl<T> Default for OverlapSet<T> {
    fn default() -> Self {
        Self { latest: Vec::new(), previous: Vec::new() }
    }
}

impl<T: Copy + Ord> OverlapSet<T> {
    /// Replaces the members, and returns those that ended followed by those that began.
    pub fn update(&mut self, members: impl Iterator<Item = T>) -> impl Iterator<Item = OverlapChange<T>> {
        std::mem::swap(&mut self.latest, &mut self.previous);
        self.latest.clear();
        self.latest.extend(members);
        self.latest.sort_unstable();
        self.latest.dedup();

        let ended = difference(&self.previous, &self.latest).map(OverlapChange::Ended);
        let began = difference(&self.latest, &self.previous).map(OverlapChange::Began);
        ended.chain(began)
    }
}

fn difference<T: Copy + Ord>(members: &[T], excluded: &[T]) -> impl Iterator<Item = T> {
    members.iter().copied().filter(|member| excluded.binary_search(member).is_err())
}

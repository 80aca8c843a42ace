//! Finds which table of an old list each table of a new list came from, so that it keeps that table's comments.
//!
//! The alignment is greedy and keeps the order. It assumes that members were only added or only removed.

use std::cmp::Reverse;

use toml_edit::Item;

use super::equality::items_equal;
use super::keys_of_either;

/// For each new member, the index of the old member that it came from, or `None` if it was added.
pub(super) fn align(old: &[Item], new: &[Item]) -> Vec<Option<usize>> {
    if old.len() >= new.len() {
        return match_in_order(new, old).into_iter().map(Some).collect();
    }
    let mut sources = vec![None; new.len()];
    for (old_index, new_index) in match_in_order(old, new).into_iter().enumerate() {
        sources[new_index] = Some(old_index);
    }
    sources
}

/// For each member of the shorter list, the index of the most similar member of the longer. The indices increase.
fn match_in_order(shorter: &[Item], longer: &[Item]) -> Vec<usize> {
    let mut matches = Vec::new();
    let mut first_free = 0;
    for (index, member) in shorter.iter().enumerate() {
        // A later match would leave too few members for the rest.
        let last_allowed = longer.len() - (shorter.len() - index);
        // `min_by_key` takes the first of equal candidates, where `max_by_key` would take the last.
        let best = (first_free..=last_allowed)
            .min_by_key(|&candidate| Reverse(Similarity::of(member, &longer[candidate])))
            .unwrap_or(first_free);
        matches.push(best);
        first_free = best + 1;
    }
    matches
}

/// How alike two tables are. A shared name outranks any number of other keys.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Similarity {
    has_same_name: bool,
    equal_keys: usize,
}

impl Similarity {
    fn of(first: &Item, second: &Item) -> Self {
        let is_equal =
            |key: &str| first.get(key).zip(second.get(key)).is_some_and(|(first, second)| items_equal(first, second));
        let equal_keys = keys_of_either(first, second).iter().filter(|key| is_equal(key)).count();
        Self { has_same_name: is_equal("name"), equal_keys }
    }
}

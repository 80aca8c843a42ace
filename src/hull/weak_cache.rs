//! Interning: everyone who asks for an equal value gets the same one, for as long as any of them holds it.

use std::sync::{Arc, Mutex, PoisonError, Weak};

/// A short list of shared values. It holds them weakly, so each is freed with its last user.
pub(crate) struct WeakCache<T>(Mutex<Vec<Weak<T>>>);

impl<T> WeakCache<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Returns a value that is still in use and passes the test.
    pub fn find(&self, is_wanted: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.iter().filter_map(Weak::upgrade).find(|value| is_wanted(value))
    }

    /// Offers a value to later callers. Two threads that both miss will each insert one, which costs only memory.
    pub fn insert(&self, value: T) -> Arc<T> {
        let value = Arc::new(value);
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.strong_count() > 0);
        entries.push(Arc::downgrade(&value));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_shared_until_its_last_user_drops_it() {
        let cache = WeakCache::new();
        let first = cache.insert(7);
        assert!(Arc::ptr_eq(&first, &cache.find(|&value| value == 7).unwrap()));
        assert!(cache.find(|&value| value == 8).is_none());
        drop(first);
        assert!(cache.find(|&value| value == 7).is_none());
    }
}

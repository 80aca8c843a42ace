//! Events that wait for the host.

use std::collections::VecDeque;

const MOST_UNREAD: usize = 8192;

/// The oldest are dropped if thousands go unread.
pub(super) struct Inbox<T>(VecDeque<T>);

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Inbox<T> {
    pub fn push(&mut self, event: T) {
        self.0.drain(..self.0.len().saturating_sub(MOST_UNREAD));
        self.0.push_back(event);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop_front()
    }
}

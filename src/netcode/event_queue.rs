//! A bounded queue of the events that a server or a client has for its host.

use std::collections::VecDeque;

/// A host that never polls its events must not run out of memory, so the oldest are dropped beyond this many.
const MAX_UNREAD_EVENTS: usize = 8192;

pub(crate) struct EventQueue<T> {
    unread: VecDeque<T>,
}

impl<T> EventQueue<T> {
    pub fn new() -> Self {
        Self { unread: VecDeque::new() }
    }

    pub fn push(&mut self, event: T) {
        if self.unread.len() > MAX_UNREAD_EVENTS {
            self.unread.pop_front();
        }
        self.unread.push_back(event);
    }

    /// Takes the oldest unread event.
    pub fn pop(&mut self) -> Option<T> {
        self.unread.pop_front()
    }
}

//! Raised events that wait for their turn. The queue is empty between calls.

use alloc::collections::VecDeque;

use crate::outline::EventId;

/// Each event is a word with its id and its number of values, followed by those values.
#[derive(Clone, Debug, Default)]
pub struct Queue(VecDeque<u64>);

impl Queue {
    /// An empty queue.
    pub const fn new() -> Self {
        Self(VecDeque::new())
    }

    /// Adds an event at the back.
    #[inline]
    pub fn raise(&mut self, event: EventId, values: &[u64]) {
        self.0.push_back((values.len() as u64) << 32 | u64::from(event.0));
        values.iter().for_each(|&value| self.0.push_back(value));
    }

    /// Takes the oldest event, and puts its values in `values`.
    #[inline]
    pub(super) fn pop(&mut self, values: &mut [u64]) -> Option<EventId> {
        let header = self.0.pop_front()?;
        for value in values.iter_mut().take((header >> 32) as usize) {
            *value = self.0.pop_front()?;
        }
        Some(EventId(header as u32))
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

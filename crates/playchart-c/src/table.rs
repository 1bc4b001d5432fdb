//! What handles stand for.
//!
//! A handle is the index of a slot, under a serial number that no other handle of any kind has had. Slots never move
//! and are never freed, so finding one takes no lock that other objects share.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};

use crate::status::pc_status::{PC_BAD_HANDLE, PC_BUSY, PC_FAULT, PC_INTERNAL};
use crate::status::{Failure, Result};

const INDEX_BITS: usize = 24;
const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;
static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);

pub struct Table<T> {
    kind: &'static str,
    /// Whether a call waits for its turn. Only objects that run no callbacks can afford that.
    waits: bool,
    /// Chunk `n` has the indices from 2ⁿ up to the next chunk's. No slot has index zero.
    chunks: [OnceLock<Box<[Slot<T>]>>; INDEX_BITS],
    /// The highest index so far, and those that are free again.
    indices: Mutex<(u64, Vec<u64>)>,
}

struct Slot<T> {
    /// Zero while it is empty. It is written only under the lock.
    handle: AtomicU64,
    object: Mutex<Option<T>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Table<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self {
            kind,
            waits: false,
            chunks: [const { OnceLock::new() }; INDEX_BITS],
            indices: Mutex::new((0, Vec::new())),
        }
    }

    pub const fn shared_by_threads(mut self) -> Self {
        self.waits = true;
        self
    }

    pub fn insert(&self, object: T) -> Result<u64> {
        let index = self.take_index().ok_or_else(|| PC_FAULT.because(format_args!("too many {}s", self.kind)))?;
        let chunk = index.ilog2() as usize;
        let empty = |_| Slot { handle: AtomicU64::new(0), object: Mutex::new(None) };
        let slot =
            &self.chunks[chunk].get_or_init(|| (0..1 << chunk).map(empty).collect())[index as usize - (1 << chunk)];
        let handle = NEXT_SERIAL.fetch_add(1, Relaxed) << INDEX_BITS | index;
        let mut place = lock(&slot.object);
        *place = Some(object);
        slot.handle.store(handle, Relaxed);
        Ok(handle)
    }

    /// Lends an object. Until `borrow` returns, it is busy.
    pub fn with<R>(&self, handle: u64, borrow: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let (slot, mut place) = self.claim(handle)?;
        if slot.object.is_poisoned() {
            return Err(PC_INTERNAL.because(format_args!("an earlier call broke this {}", self.kind)));
        }
        borrow(place.as_mut().ok_or_else(|| self.unknown(handle))?)
    }

    pub fn remove(&self, handle: u64) -> Result {
        let (slot, mut place) = self.claim(handle)?;
        slot.handle.store(0, Relaxed);
        slot.object.clear_poison();
        *place = None;
        drop(place);
        lock(&self.indices).1.push(handle & INDEX_MASK);
        Ok(())
    }

    fn take_index(&self) -> Option<u64> {
        let (highest, free) = &mut *lock(&self.indices);
        if free.is_empty() && *highest < INDEX_MASK {
            *highest += 1;
            return Some(*highest);
        }
        free.pop()
    }

    fn find(&self, handle: u64) -> Option<&Slot<T>> {
        let index = (handle & INDEX_MASK) as usize;
        let chunk = index.checked_ilog2()? as usize;
        Some(&self.chunks[chunk].get()?[index - (1 << chunk)]).filter(|slot| slot.handle.load(Relaxed) == handle)
    }

    fn claim(&self, handle: u64) -> Result<(&Slot<T>, MutexGuard<'_, Option<T>>)> {
        let slot = self.find(handle).ok_or_else(|| self.unknown(handle))?;
        let place = match slot.object.try_lock() {
            Ok(place) => place,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) if self.waits => lock(&slot.object),
            Err(TryLockError::WouldBlock) => return Err(self.busy()),
        };
        // Another thread may have destroyed it since it was found.
        if slot.handle.load(Relaxed) == handle { Ok((slot, place)) } else { Err(self.unknown(handle)) }
    }

    #[cold]
    fn busy(&self) -> Failure {
        let kind = self.kind;
        PC_BUSY
            .because(format_args!("the {kind} is busy: it was called from its own callback, or by two threads at once"))
    }

    #[cold]
    fn unknown(&self, handle: u64) -> Failure {
        let kind = self.kind;
        match handle {
            0 => PC_BAD_HANDLE.because(format_args!("the {kind} is null")),
            _ => PC_BAD_HANDLE.because(format_args!("the {kind} has been destroyed, or the handle is not of a {kind}")),
        }
    }
}

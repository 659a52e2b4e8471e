//! Sharing work among the inference threads.

use std::num::NonZeroUsize;
use std::ops::Range;

use candle_core::utils::{barrier_pool, get_num_threads};

/// Below this many simple operations, waking another thread costs more than it saves.
const LEAST_SHARED_WORK: usize = 16_384;

/// Sets the number of inference threads: by default, and at most, one for each core.
///
/// Call it first in `main`, before any thread starts: candle takes the number from the environment.
pub fn set_threads(count: Option<NonZeroUsize>) {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let count = count.map_or_else(get_num_threads, NonZeroUsize::get).min(cores);
    // SAFETY: the process has one thread, so nothing reads the environment meanwhile.
    unsafe { std::env::set_var("RAYON_NUM_THREADS", count.to_string()) };
}

/// Calls `task` on runs that together cover `0..count` once. `work` is the cost of one item.
pub(super) fn share(count: usize, work: usize, task: impl Fn(Range<usize>) + Sync) {
    if count < 2 || count * work < LEAST_SHARED_WORK {
        task(0..count);
    } else {
        barrier_pool().execute_chunked(count, task);
    }
}

/// Calls `task` with the index and the items of each whole row of `items`.
pub(super) fn for_each_row<T: Send>(
    items: &mut [T],
    width: usize,
    work: usize,
    task: impl Fn(usize, &mut [T]) + Sync,
) {
    let count = items.len() / width;
    let items = Disjoint::new(items);
    share(count, work, |rows| {
        for row in rows {
            // SAFETY: `share` gives each row to one call.
            task(row, unsafe { items.part(row * width..(row + 1) * width) });
        }
    });
}

/// A slice of which several threads each write their own parts.
pub(super) struct Disjoint<'a, T> {
    start: *mut T,
    length: usize,
    borrowed: std::marker::PhantomData<&'a mut [T]>,
}

// SAFETY: `part`'s contract gives each item to one thread at a time.
unsafe impl<T: Send> Sync for Disjoint<'_, T> {}

impl<'a, T> Disjoint<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { start: items.as_mut_ptr(), length: items.len(), borrowed: std::marker::PhantomData }
    }

    /// # Safety
    /// No other part that is in use may overlap `range`.
    #[inline(always)]
    pub unsafe fn part(&self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.length);
        // SAFETY: the range is in bounds, and the caller has it alone.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }
}

//! Work on many files, shared among the cores.

use rayon::prelude::*;

/// Fewer files are read sooner than threads are woken.
const MIN_SHARED_ITEMS: usize = 48;

pub fn side_by_side<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < MIN_SHARED_ITEMS {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(&work).collect()
    }
}

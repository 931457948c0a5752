//! Long loops that a browser can optimise while they run.

use std::ops::Range;

const BLOCK: usize = 2048;

/// `work(0)`, `work(1)` and so on. V8 switches to a function's optimised code only at its next call, so a pass over
/// millions of journeys in a single call would run at a third of the speed.
pub fn for_each_index(count: usize, mut work: impl FnMut(usize)) {
    (0..count).step_by(BLOCK).for_each(|first| run_block(first..count.min(first + BLOCK), &mut work));
}

#[inline(never)]
fn run_block(indices: Range<usize>, work: &mut impl FnMut(usize)) {
    for index in indices {
        work(index);
    }
}

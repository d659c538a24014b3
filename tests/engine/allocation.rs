//! Only the root of a search may allocate.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use fivefold::engine::{Engine, Limits, Progress, Stop, bench_positions};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of `dealloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn nothing_is_allocated_below_the_root() {
    for position in bench_positions() {
        let (mut before, mut moves_searched) = (0, 0);
        Engine::new().search_with(
            &position,
            &Limits::nodes(10_000),
            &Stop::new(),
            |progress| match progress {
                Progress::Trying(_) => before = ALLOCATIONS.get(),
                Progress::Tried(_) | Progress::Refuted(_) => {
                    assert_eq!(ALLOCATIONS.get(), before);
                    moves_searched += 1;
                }
                _ => {}
            },
        );
        assert!(before > 0 && moves_searched > 0);
    }
}

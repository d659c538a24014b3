//! The memory of the hash tables, and hints that shorten the wait for it. Where a hint does not exist, it does nothing.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU64;

use crate::game::zobrist::Key;

/// `count` words, or fewer if the system refuses, but at least `least`. Their pages cost nothing until they are used.
pub fn zeroed_words(count: usize, least: usize) -> Box<[AtomicU64]> {
    let Ok(words) = bytemuck::try_zeroed_slice_box(count.max(least)) else {
        return zeroed_words(count / 2, least);
    };
    prefer_huge_pages(&words);
    words
}

/// One of `count` places, chosen by the high bits of `key`.
pub fn place_of(key: Key, count: usize) -> usize {
    ((u128::from(key.0) * count as u128) >> u64::BITS) as usize
}

#[cfg(target_arch = "x86_64")]
pub fn prefetch(word: &AtomicU64) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 CPU has SSE, and a prefetch neither reads nor writes.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(word.as_ptr().cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch(_: &AtomicU64) {}

/// With small pages, nearly every probe of a large table also misses the cache of page addresses.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(words: &[AtomicU64]) {
    const HUGE_PAGE: usize = 2 << 20;
    let aligned = words.get(words.as_ptr().align_offset(HUGE_PAGE)..).unwrap_or_default();
    let length = size_of_val(aligned) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `words`, and this advice never changes what memory holds.
        unsafe { libc::madvise(aligned.as_ptr().cast_mut().cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: &[AtomicU64]) {}

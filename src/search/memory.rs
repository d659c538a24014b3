//! Hints that shorten the wait for the transposition table. Where they do not exist, they do nothing.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU64;

#[cfg(target_arch = "x86_64")]
pub fn prefetch(words: &[AtomicU64]) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 CPU has SSE, and a prefetch neither reads nor writes.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch(_: &[AtomicU64]) {}

/// With small pages, nearly every probe of a large table also misses the cache of page addresses.
#[cfg(target_os = "linux")]
pub fn prefer_huge_pages(words: &[AtomicU64]) {
    const HUGE_PAGE: usize = 2 << 20;
    let aligned = words.get(words.as_ptr().align_offset(HUGE_PAGE)..).unwrap_or_default();
    let length = size_of_val(aligned) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `words`, and this advice never changes what memory holds.
        unsafe { libc::madvise(aligned.as_ptr().cast_mut().cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages(_: &[AtomicU64]) {}

//! Allocation for the hash tables and threads, with huge pages and prefetching where the system has them.
//!
//! `ulimit -v` and some clusters limit the address space. If the tables and threads took all of it, the next small
//! allocation would abort the process, so they leave some free.
#![allow(unsafe_code)]

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use crate::game::zobrist::Key;

/// `count` words, or fewer if there is no room, but at least `least`. Their pages cost nothing until they are used.
pub fn zeroed_words(count: usize, least: usize) -> Box<[AtomicU64]> {
    /// Keeps two engines from both measuring the same free space and then both taking it.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    // The other half is for the threads, and for any other table.
    let mut count =
        spare_address_space().map_or(count, |spare| count.min(spare / 2 / size_of::<AtomicU64>()));
    loop {
        if let Ok(words) = bytemuck::try_zeroed_slice_box(count.max(least)) {
            prefer_huge_pages(&words);
            return words;
        }
        assert!(count > least, "there is no memory for the smallest table");
        count /= 2;
    }
}

/// How many of the `wanted` threads there is room for, if each needs `bytes_each`. It is at least one.
pub fn threads_that_fit(wanted: usize, bytes_each: usize) -> usize {
    spare_address_space().map_or(wanted, |spare| wanted.min(spare / bytes_each)).max(1)
}

/// The bytes that tables and threads may still take, if there is a limit. An eighth of it is kept for all else.
#[cfg(target_os = "linux")]
fn spare_address_space() -> Option<usize> {
    let mut limits = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only writes to `limits`, and leaves it as it is if it fails.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limits) };
    let limit = usize::try_from(limits.rlim_cur).ok().filter(|_| limits.rlim_cur != libc::RLIM_INFINITY)?;
    #[cfg(target_env = "gnu")]
    limit_arenas(limit / 16);
    let used_kib = procfs::process::Process::myself().ok()?.status().ok()?.vmsize?;
    Some((limit - limit / 8).saturating_sub(usize::try_from(used_kib << 10).ok()?))
}

#[cfg(not(target_os = "linux"))]
fn spare_address_space() -> Option<usize> {
    None
}

/// glibc reserves an arena for each new thread, which is many times what the thread needs. This makes them share.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn limit_arenas(bytes: usize) {
    const BYTES_PER_ARENA: usize = 64 << 20;
    let arenas = libc::c_int::try_from(bytes / BYTES_PER_ARENA).unwrap_or(libc::c_int::MAX).max(1);
    // SAFETY: this sets one of the allocator's parameters, under the allocator's own lock.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas) };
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

/// With small pages, nearly every probe of a large table is also a TLB miss.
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

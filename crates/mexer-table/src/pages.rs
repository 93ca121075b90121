//! Large arrays, on large pages. Where the system has no room, they fail and do not abort.

use bytemuck::Zeroable;
use mexer_lang::Exhausted;

/// Smaller arrays would waste most of a large page.
const LEAST_BYTES: usize = 4 << 20;

/// Zeros that cost nothing until they are written.
pub(crate) fn sparse_zeros<T: Zeroable>(length: usize) -> Result<Vec<T>, Exhausted> {
    bytemuck::try_zeroed_vec(length).map_err(|()| Exhausted::Memory)
}

/// Zeros that will mostly be written, with room for `capacity` in all.
pub(crate) fn zeros<T: Zeroable>(length: usize, capacity: usize) -> Result<Vec<T>, Exhausted> {
    let mut array = sparse_zeros(capacity.max(length))?;
    if size_of_val(&array[..]) >= LEAST_BYTES {
        advise(&mut array);
    }
    array.truncate(length);
    Ok(array)
}

/// Makes room for `more` elements, in an array that came from [`zeros`].
#[inline]
pub(crate) fn reserve<T: Copy + Zeroable>(
    array: &mut Vec<T>,
    more: usize,
) -> Result<(), Exhausted> {
    if array.len() + more > array.capacity() {
        let mut larger = zeros(0, 2 * (array.len() + more))?;
        larger.extend_from_slice(array);
        *array = larger;
    }
    Ok(())
}

/// Makes room for `more` elements in any vector.
#[inline]
pub(crate) fn room<T>(vector: &mut Vec<T>, more: usize) -> Result<(), Exhausted> {
    vector.try_reserve(more).map_err(|_| Exhausted::Memory)
}

#[inline]
pub(crate) fn push<T>(vector: &mut Vec<T>, item: T) -> Result<(), Exhausted> {
    room(vector, 1).map(|()| vector.push(item))
}

/// Empties a stack, and gives back its memory unless that is little.
pub(crate) fn release<T>(stack: &mut Vec<T>) {
    stack.clear();
    stack.shrink_to(1 << 12);
}

/// Fails unless the system could give `bytes` more.
#[cold]
pub(crate) fn probe(bytes: usize) -> Result<(), Exhausted> {
    let mut trial = Vec::<u8>::new();
    room(&mut trial, bytes)?;
    // The optimiser may otherwise drop an allocation that is not used.
    std::hint::black_box(trial);
    Ok(())
}

/// Linux often gives large pages only on request. They spare most page faults and TLB misses.
#[cfg(target_os = "linux")]
fn advise<T>(array: &mut [T]) {
    const LARGE_PAGE: usize = 2 << 20;
    const MADV_HUGEPAGE: std::ffi::c_int = 14;
    unsafe extern "C" {
        fn madvise(
            start: *mut std::ffi::c_void,
            length: usize,
            advice: std::ffi::c_int,
        ) -> std::ffi::c_int;
    }
    let start = array.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().next_multiple_of(LARGE_PAGE) - start.addr();
    let length = (size_of_val(array) - skipped) / LARGE_PAGE * LARGE_PAGE;
    // SAFETY: the range lies within the array, and this advice changes no contents. A refusal
    // only leaves the pages small.
    unsafe { madvise(start.wrapping_add(skipped).cast(), length, MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &mut [T]) {}

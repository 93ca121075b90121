//! Finds where a sequence has come to repeat.

use mexer_lang::{Exhausted, Period};

use crate::pages;

/// The least period `p` that holds from some `start` to the end of `values`, if there are at least
/// `2 * (start + p) + margin` of them. It takes linear time, by the Z-algorithm from the end.
pub(crate) fn lasting_period<T: Eq>(
    values: &[T],
    margin: usize,
) -> Result<Option<Period>, Exhausted> {
    let count = values.len();
    let room = count.saturating_sub(margin) / 2;
    let back = |place: usize| &values[count - 1 - place];
    // How many values, counted from the end, equal those `p` before them.
    let mut matches = vec![0_u32];
    let (mut left, mut right) = (0, 0);
    for length in 1..=room {
        let mut run =
            if length < right { (right - length).min(matches[length - left] as usize) } else { 0 };
        while length + run < count && back(run) == back(length + run) {
            run += 1;
        }
        if count - run <= room {
            return Ok(Some(Period { start: count - run - length, length }));
        } else if length + run > right {
            (left, right) = (length, length + run);
        }
        pages::push(&mut matches, run.try_into().unwrap_or(u32::MAX))?;
    }
    Ok(None)
}

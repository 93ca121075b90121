//! Sets of rows, as the bits of a word.

pub(super) type Rows = u128;

/// The rows from `from` up to `to`.
pub(super) fn between(from: usize, to: usize) -> Rows {
    let below = |row: usize| !Rows::MAX.unbounded_shl(row as u32);
    below(to) & !below(from)
}

pub(super) fn members(mut rows: Rows) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = (rows != 0).then(|| rows.trailing_zeros() as usize)?;
        rows &= rows - 1;
        Some(row)
    })
}

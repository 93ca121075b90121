//! Tables of integer games, as arrays.

use mexer_lang::{Budget, Exhausted, Nimber, Outcome};

use crate::bits::{Bits, Run};
use crate::{Entry, Method, Summary, pages};

/// A box of positions, and its layout in an array with the last axis fastest.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(crate) sizes: Vec<usize>,
    pub(crate) strides: Vec<usize>,
    /// The length of the array.
    pub(crate) cells: usize,
}

impl Grid {
    pub(crate) fn new(sizes: &[usize]) -> Self {
        Self::padded(sizes, |stride| stride)
    }

    /// A layout in which `pad` may enlarge each stride.
    pub(crate) fn padded(sizes: &[usize], pad: impl Fn(usize) -> usize) -> Self {
        let (mut strides, mut cells) = (vec![0; sizes.len()], 1_usize);
        for (stride, &size) in strides.iter_mut().zip(sizes).rev() {
            *stride = pad(cells);
            cells = stride.saturating_mul(size);
        }
        Self { sizes: sizes.to_vec(), strides, cells }
    }

    /// The index of a point, or the stride of a direction.
    #[inline]
    pub(crate) fn offset(&self, point: &[i64]) -> isize {
        let terms = self
            .strides
            .iter()
            .zip(point)
            .map(|(&stride, &n)| (stride as isize).wrapping_mul(n as isize));
        terms.fold(0, isize::wrapping_add)
    }

    /// The index of a point, if it lies in the box.
    #[inline]
    pub(crate) fn index(&self, point: impl IntoIterator<Item = usize>) -> Option<usize> {
        let mut axes = self.sizes.iter().zip(&self.strides).zip(point);
        axes.try_fold(0, |index, ((&size, stride), n)| (n < size).then(|| index + n * stride))
    }

    #[inline]
    pub(crate) fn locate(&self, mut index: usize, point: &mut [i64]) {
        for (n, stride) in point.iter_mut().zip(&self.strides) {
            (*n, index) = ((index / stride) as i64, index % stride);
        }
    }

    pub(crate) fn row_length(&self) -> usize {
        self.sizes[self.sizes.len() - 1]
    }
}

#[derive(Clone, Debug)]
enum Cells {
    Losing(Bits),
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

/// The entries of a box without draws.
#[derive(Clone, Debug)]
pub(crate) struct Dense {
    pub(crate) grid: Grid,
    /// Which points are positions, unless all are.
    positions: Option<Bits>,
    cells: Cells,
    /// Whether a value was lost for want of memory to widen the cells.
    is_spoilt: bool,
}

impl Dense {
    pub(crate) fn new(
        grid: Grid,
        outcomes: bool,
        holes: bool,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let count = grid.cells;
        budget.check_memory(count / 8 * (usize::from(holes) + if outcomes { 1 } else { 16 }))?;
        let cells = match outcomes {
            true => Cells::Losing(Bits::new(count)?),
            false => Cells::Narrow(pages::sparse_zeros(count)?),
        };
        let positions = holes.then(|| Bits::new(count)).transpose()?;
        Ok(Self { grid, positions, cells, is_spoilt: false })
    }

    pub(crate) fn bytes(&self) -> usize {
        let cells = match &self.cells {
            Cells::Losing(set) => size_of_val(&set.words[..]),
            Cells::Narrow(values) => size_of_val(&values[..]),
            Cells::Wide(values) => size_of_val(&values[..]),
        };
        cells + self.positions.as_ref().map_or(0, |set| size_of_val(&set.words[..]))
    }

    #[inline]
    pub(crate) fn entry(&self, index: usize) -> Option<Entry> {
        self.positions.as_ref().is_none_or(|all| all.contains(index)).then(|| match &self.cells {
            Cells::Losing(set) => {
                if set.contains(index) { Outcome::Lose } else { Outcome::Win }.into()
            }
            Cells::Narrow(values) => Nimber(values[index].into()).into(),
            Cells::Wide(values) => Nimber(values[index]).into(),
        })
    }

    pub(crate) fn has_grundy(&self) -> bool {
        !matches!(self.cells, Cells::Losing(_))
    }

    #[inline]
    fn set(&mut self, index: usize, value: u32) {
        match (&mut self.cells, u16::try_from(value)) {
            (Cells::Losing(set), Ok(0)) => set.insert(index),
            (Cells::Losing(_), _) => {}
            (Cells::Narrow(values), Ok(value)) => values[index] = value,
            (Cells::Narrow(_), Err(_)) => self.widen(index, value),
            (Cells::Wide(values), _) => values[index] = value,
        }
    }

    #[cold]
    fn widen(&mut self, index: usize, value: u32) {
        let (Cells::Narrow(narrow), false) = (&self.cells, self.is_spoilt) else { return };
        let Ok(mut wide) = pages::zeros::<u32>(narrow.len(), 0) else {
            self.is_spoilt = true;
            return;
        };
        wide.iter_mut().zip(narrow).for_each(|(wide, &narrow)| *wide = narrow.into());
        wide[index] = value;
        self.cells = Cells::Wide(wide);
    }
}

/// Takes a kernel's results: always for the checksums, and for a table if one is wanted.
#[derive(Debug, Default)]
pub(crate) struct Collector {
    /// Added to each index, since a kernel fills the part of a table for one choice of params.
    pub(crate) base: usize,
    table: Option<Dense>,
    positions: u64,
    losing: u64,
    sum: u128,
}

impl Collector {
    pub(crate) fn new(table: Option<Dense>) -> Self {
        Self { table, ..Self::default() }
    }

    pub(crate) fn into_table(self) -> Result<Option<Dense>, Exhausted> {
        match self.table {
            Some(table) if table.is_spoilt => Err(Exhausted::Memory),
            table => Ok(table),
        }
    }

    /// Declares positions. In a table of outcomes they are winning until a 0 is put there.
    #[inline]
    pub(crate) fn cover(&mut self, run: Run) {
        self.positions += run.length as u64;
        if let Some(Dense { positions: Some(positions), .. }) = &mut self.table {
            positions.insert_run(Run { start: self.base + run.start, ..run });
        }
    }

    /// Gives a declared position its value.
    #[inline]
    pub(crate) fn put(&mut self, index: usize, value: u32) {
        self.losing += u64::from(value == 0);
        self.sum += u128::from(value);
        if let Some(table) = &mut self.table {
            table.set(self.base + index, value);
        }
    }

    /// Declares positions with their values.
    #[inline(always)]
    pub(crate) fn fill(&mut self, run: Run, values: &[u32]) {
        self.cover(run);
        // Neither total can wrap, as a run has fewer than 2^32 values.
        let (mut losing, mut sum) = (0_u32, 0_u64);
        for &value in values {
            losing = losing.wrapping_add((value == 0).into());
            sum = sum.wrapping_add(value.into());
        }
        self.losing += u64::from(losing);
        self.sum += u128::from(sum);
        if let Some(table) = &mut self.table {
            run.indices()
                .zip(values)
                .for_each(|(index, &value)| table.set(self.base + index, value));
        }
    }

    pub(crate) fn summary(&self, outcomes: bool, method: Method) -> Summary {
        let sum = (!outcomes).then_some(self.sum);
        Summary { positions: self.positions, losing: self.losing, sum, method }
    }
}

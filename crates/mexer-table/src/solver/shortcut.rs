//! Hands a large position to the kernels, which fill the box around it faster than search can.

use mexer_lang::{Budget, Exhausted, Rules, Value};

use crate::Entry;
use crate::dense::{Collector, Dense, Grid};
use crate::kernel::{self, Options};
use crate::linear::MOST_VARIABLES;
use crate::rewrite::{setup_fuel, simplify, unroll};

const LARGEST_BOX: usize = 1 << 27;
/// How many tables are kept.
const KEPT: usize = 4;

/// A position as a point of an integer game: its params fixed, and its lists written out.
#[derive(Debug)]
pub(super) struct Site<'a> {
    params: &'a [Value],
    lengths: Vec<Option<usize>>,
    numbers: Vec<usize>,
}

impl<'a> Site<'a> {
    /// `None` unless the box below it could be filled.
    pub(super) fn of(rules: &Rules, position: &'a [Value]) -> Option<Self> {
        let (params, own) = position.split_at(rules.param_count);
        let items =
            own.iter().flat_map(|value| value.as_list().unwrap_or(std::slice::from_ref(value)));
        let numbers = items.map(|value| value.as_int()?.to_usize().filter(|&n| n < LARGEST_BOX));
        let numbers: Vec<usize> = numbers.take(MOST_VARIABLES + 1).collect::<Option<_>>()?;
        let site = Self { params, lengths: own.iter().map(Value::length).collect(), numbers };
        (site.numbers.len() <= MOST_VARIABLES && site.volume() <= LARGEST_BOX).then_some(site)
    }

    pub(super) fn volume(&self) -> usize {
        self.numbers.iter().fold(1, |volume, n| volume.saturating_mul(n + 1))
    }
}

#[derive(Debug)]
struct Filled {
    params: Vec<Value>,
    lengths: Vec<Option<usize>>,
    table: Dense,
}

impl Filled {
    fn is_for(&self, site: &Site) -> bool {
        self.params == site.params && self.lengths == site.lengths
    }
}

/// The boxes that were filled last.
#[derive(Debug, Default)]
pub(super) struct Shortcuts {
    tables: Vec<Filled>,
}

impl Shortcuts {
    pub(super) fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        self.tables.iter().map(|filled| filled.table.bytes()).sum()
    }

    pub(super) fn get(&self, site: &Site, outcomes: bool) -> Option<Entry> {
        let mut own =
            self.tables.iter().filter(|f| f.is_for(site) && (outcomes || f.table.has_grundy()));
        own.find_map(|f| f.table.entry(f.table.grid.index(site.numbers.iter().copied())?))
    }

    /// Fills a box that holds the site, if a kernel can.
    pub(super) fn fill(
        &mut self,
        rules: &Rules,
        site: &Site,
        options: Options,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        budget.spend(setup_fuel(rules))?;
        let Ok(fixed) = rules.with_params(site.params) else { return Ok(()) };
        let plain =
            if fixed.all_ints() { Some(simplify(&fixed)) } else { unroll(&fixed, &site.lengths) };
        let Some(plain) = plain else { return Ok(()) };
        let sizes = self.sizes(site);
        let mut collector =
            Collector::new(Some(Dense::new(Grid::new(&sizes), options.outcomes, true, budget)?));
        let method = kernel::run(&plain, &sizes, options, budget, &mut collector)?;
        if let Some(table) = collector.into_table()?.filter(|_| method.is_some()) {
            self.tables.insert(
                0,
                Filled { params: site.params.to_vec(), lengths: site.lengths.clone(), table },
            );
            self.tables.truncate(KEPT);
        }
        Ok(())
    }

    /// A box that an earlier one did not suffice for grows by half, so that few are ever filled.
    fn sizes(&self, site: &Site) -> Vec<usize> {
        let least: Vec<usize> = site.numbers.iter().map(|n| n + 1).collect();
        let Some(earlier) = self.tables.iter().find(|filled| filled.is_for(site)) else {
            return least;
        };
        let grown = |(&least, &size): (&usize, &usize)| {
            if least <= size { size } else { least.max(size + size / 2) }
        };
        let sizes: Vec<usize> = least.iter().zip(&earlier.table.grid.sizes).map(grown).collect();
        if Grid::new(&sizes).cells <= LARGEST_BOX.min(site.volume().saturating_mul(32)) {
            sizes
        } else {
            least
        }
    }
}

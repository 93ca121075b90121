//! Rewrites a game into the dynamic program that it is: a state of few integers, and loops that
//! visit only what can be a move.
//!
//! The result is ordinary [`Rules`], which give the same answer to each test of the same input. So
//! exact search and the emitted program both use it, and neither knows how it came about. Where a
//! test makes the original rules fail, as by an index out of range, the new ones fail too, unless
//! that would be in a round of a loop that they skip. They may also fail on a test that breaks the
//! constraints, on a query about parallel lists of different lengths,
//! on the key of a look-up that play never comes to, or where a negative amount is added
//! to a natural number of which they keep the remainder. Ranges from analysis only choose a rewriting: no answer rests on them.
//!
//! ```
//! let rules = mexer_lang::Rules::parse(
//!     "position a: list
//! move if len(a) > 0: a = a[1..], gain a[0]
//! move if len(a) > 0: a = a[..len(a) - 1], gain last(a)
//! input n, a[n]",
//! )?;
//! let compact = mexer_compact::compact(&rules).unwrap();
//! assert!(compact.rules.to_string().contains("move if lo < hi: hi -= 1, gain a[hi - 1]"));
//! # Ok::<(), mexer_lang::Error>(())
//! ```

#![forbid(unsafe_code)]

mod linear;
mod pattern;

mod scope;

mod defined;
mod draft;
mod limits;
mod lookahead;
mod loops;
mod searches;

mod absorbed;
mod classes;
mod constants;
mod elements;
mod encoding;
mod forced;
mod fusion;
mod growth;
mod history;
mod joins;
mod liveness;
mod lookups;
mod rays;
mod strides;
mod totals;
mod trial;
mod walks;

use mexer_lang::{Fuel, Rules};

pub use growth::{Estimate, Growth, Progress};
pub use trial::Trial;

/// Rules that answer the judge as others do, by a smaller or quicker search.
#[derive(Clone, Debug)]
pub struct Compact {
    pub rules: Rules,
    /// What was done, in phrases such as "`a` is the slice `lo..hi` of its start".
    pub notes: Vec<String>,
}

impl Compact {
    /// Its rules, unless they are only tidier than the original, and search would gain nothing.
    pub fn if_quicker(self) -> Option<Rules> {
        (!self.notes.is_empty()).then_some(self.rules)
    }
}

/// One rewriting, with its note. `None` where it does not apply.
type Pass = fn(&Rules) -> Option<(Rules, String)>;

/// What a call of [`compact`] is to be charged.
pub const COMPACTING: Fuel = Fuel::millis(5);

/// Larger rules are left as they are, since each pass takes more than linear time.
const MOST_NODES: usize = 2_000;
const MOST_PASSES: usize = 24;

/// `None` for a game without an `input` line.
pub fn compact(original: &Rules) -> Option<Compact> {
    original.input.as_ref().ok()?;
    let bodies = original.helpers.iter().map(|helper| &helper.body);
    original
        .exprs()
        .chain(bodies)
        .flat_map(|expr| expr.walk())
        .nth(MOST_NODES)
        .is_none()
        .then_some(())?;
    let (mut rules, mut notes) = (original.for_rewriting(), Vec::new());
    // These come first, since they must see each move's loop over the elements as it was written.
    for pass in [
        history::as_summaries,
        totals::as_gains,
        elements::as_sum,
        absorbed::as_count,
        classes::as_counts,
    ] {
        if let Some((next, note)) = pass(constants::as_params(&rules).as_ref().unwrap_or(&rules)) {
            rules = next;
            notes.push(note);
        }
    }
    if let Some((next, note)) = elements::by_parity(&rules) {
        rules = next;
        notes.push(note);
    }
    let mut passes: Vec<Pass> = vec![
        history::as_summaries,
        walks::by_last_vertex,
        encoding::suffix,
        encoding::spelling,
        encoding::slice,
        encoding::window,
        encoding::subset,
        encoding::set,
        encoding::board,
        encoding::head,
        encoding::bags,
        encoding::fields,
        fusion::without_tuples,
        encoding::residues,
        totals::as_gains,
        liveness::forgotten,
        encoding::held,
    ];
    if !pattern::shows_choices(original) {
        rules = strides::without_repeats(&encoding::with_ends_apart(&rules));
        passes.extend([
            joins::by_index as Pass,
            strides::by_steps,
            strides::by_divisors,
            forced::lines,
        ]);
    }
    passes.extend([lookups::by_binary_search as Pass, constants::precomputed]);
    if !pattern::shows_choices(original) {
        // It comes last, since it needs each gain as a difference of running totals.
        passes.push(rays::in_stages);
    }
    for _ in 0..MOST_PASSES {
        rules = constants::as_params(&rules).unwrap_or(rules);
        let Some((next, note)) = passes.iter().find_map(|pass| pass(&rules)) else { break };
        rules = next;
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    Some(Compact { rules, notes })
}

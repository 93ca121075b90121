//! Exact search of the rules as they are written, and of their compact form.

use mexer_compact::{COMPACTING, Trial};
use mexer_lang::{Budget, Exhausted, Kind, Rules};
use mexer_table::{Conflicts, Solver};

use crate::Error;
use crate::case::Case;

/// The solvers of one game, with all that they have settled.
pub(crate) struct Solvers {
    pub plain: Solver,
    /// That of the compact rules, once it is needed, if there are any.
    compact: Option<Option<Solver>>,
    /// Whether plain search may have a kernel or components, which are quicker still.
    has_shortcut: bool,
}

impl Solvers {
    pub fn new(rules: &Rules) -> Self {
        let has_kernels = rules.position_variables().iter().all(|own| own.kind == Kind::Int);
        let has_shortcut =
            rules.extension().is_none() && (has_kernels || Conflicts::of(rules).is_some());
        Self { plain: Solver::for_large_positions(rules), compact: None, has_shortcut }
    }

    /// Looks for compact rules, the first time that it is called.
    pub fn compact(&mut self, budget: &Budget) {
        self.compact.get_or_insert_with(|| {
            budget.charge(COMPACTING);
            let compact = mexer_compact::compact(self.plain.rules())?;
            (compact.trial(self.plain.rules(), budget) != Trial::Differs).then_some(())?;
            Some(Solver::new(&compact.if_quicker()?))
        });
    }

    /// Whether the compact rules were found to be a dynamic program over a few integers.
    pub(super) fn has_program(&self) -> bool {
        matches!(&self.compact, Some(Some(solver)) if solver.has_integer_state())
    }

    /// The same, or the rules as written have lists and yet a small state.
    pub fn looks_like_a_program(&self) -> bool {
        let is_small = self.has_shortcut || self.plain.has_integer_state();
        self.has_program() || is_small && !self.plain.rules().all_ints()
    }

    /// Gives a part of the fuel to `compact`, and if that finds nothing, the rest to `plain`. So a
    /// fault is always reported in the user's own words.
    pub(super) fn settle<T>(
        &mut self,
        case: &Case,
        budget: &Budget,
        compact: impl FnOnce(&mut Solver, &Budget) -> Result<T, Error>,
        plain: impl FnOnce(&mut Solver) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if !matches!(case, Case::Test(_)) {
            return plain(&mut self.plain);
        } else if budget.fuel() >= COMPACTING * 2 {
            self.compact(budget);
        }
        let Some(Some(solver)) = &mut self.compact else { return plain(&mut self.plain) };
        let part = if self.has_shortcut { budget.share(2, 3) } else { budget.share(15, 16) };
        compact(solver, &part).or_else(|first| match plain(&mut self.plain) {
            Err(second) if !second.is_fault() && first.exhausted() == Some(Exhausted::Fuel) => {
                Err(first)
            }
            result => result,
        })
    }
}

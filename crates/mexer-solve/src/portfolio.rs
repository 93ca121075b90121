//! The list of tactics. A new one is a file in `tactic/` and a line here.

use mexer_lang::Rules;

use crate::tactic::{self, Boxed};

/// Each gives the tactics of its kind that suit the rules. Ties go to the earlier.
const KINDS: &[fn(&Rules) -> Vec<Boxed<'_>>] = &[
    tactic::proofs::tactics,
    tactic::formulas::tactics,
    tactic::periods::tactics,
    tactic::automata::tactics,
    tactic::restate::tactics,
    tactic::slices::tactics,
    tactic::coverage::tactics,
    tactic::strategy::tactics,
];

/// There are none for rules with an extension, which no tactic would read rightly.
pub(crate) fn tactics(rules: &Rules) -> Vec<Boxed<'_>> {
    if rules.judge_extension().is_some() {
        return Vec::new();
    }
    KINDS.iter().flat_map(|kind| kind(rules)).collect()
}

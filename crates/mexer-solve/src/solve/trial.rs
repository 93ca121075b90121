//! A claim before the checker, and what its verdict means for the search.

use std::time::Duration;

use mexer_check::{Claim, Rule, Theorem, Unknown, Verdict};
use mexer_lang::{Budget, Evaluator, Formula, Nimber, Periodic, Rules};
use mexer_prove::prove;

use super::known::Known;
use crate::Error;

/// The longest table that is written into a formula for the checker.
const LONGEST_TABLE: usize = 2_000;
/// The most numbers in a formula that people are asked to read.
const READABLE_NUMBERS: usize = 36;

/// Proves a claim. With splits, a losing set may be provable only along with Grundy `values`.
pub(super) fn attempt(
    rules: &Rules,
    claim: &Claim,
    values: Option<&Known>,
    budget: &Budget,
) -> Verdict {
    let verdict = prove(rules, claim, budget);
    let joined = match (&verdict, claim, values) {
        (
            Verdict::Unknown(_),
            Claim::Losing { losing: Rule::Formula(losing), drawn: None },
            Some(values),
        ) if rules.splits() => zero_exactly_at(rules, losing, values.rule()),
        _ => None,
    };
    joined.map_or(verdict, |joined| prove(rules, &Claim::grundy(joined), budget))
}

/// A function that is 0 exactly where `losing` holds. It is the Grundy function only if both the
/// set and the `values` are right, so its proof is a proof of the set.
fn zero_exactly_at(rules: &Rules, losing: &Formula, values: &Rule) -> Option<Formula> {
    let (text, defs) = match values {
        Rule::Formula(formula) => (formula.to_string(), formula.defs()),
        Rule::Period(values) if values.values().len() <= LONGEST_TABLE => {
            (table_text(rules, values), &[][..])
        }
        _ => return None,
    };
    let values = Formula::function(rules, &text, defs).ok()?;
    let mut defs = defs.to_vec();
    defs.extend(
        losing.defs().iter().filter(|def| !defs.contains(def)).cloned().collect::<Vec<_>>(),
    );
    // No built-in is named here, and neither side's helpers may capture a name of the other.
    let apart = Formula::function(rules, &text, &defs).ok()?.defs().len() == values.defs().len()
        && Formula::condition(rules, &losing.to_string(), &defs).ok()?.defs().len()
            == losing.defs().len();
    let joined = format!("if {losing} then 0 else if ({text}) < 1 then 1 else {text}");
    apart.then(|| Formula::function(rules, &joined, &defs).ok())?
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

/// The value at each residue, once the sequence repeats.
fn residues(values: &Periodic<Nimber>) -> impl Iterator<Item = Nimber> {
    let period = values.period();
    (0..period.length).map(move |r| values.get(period.start.next_multiple_of(period.length) + r))
}

fn table_text(rules: &Rules, values: &Periodic<Nimber>) -> String {
    let (n, period) = (&rules.variables[0].name, values.period());
    let cycle = match period.length {
        1 => values.get(period.start).to_string(),
        length => format!("{}[{n} % {length}]", list(residues(values))),
    };
    match period.start {
        0 => cycle,
        start => {
            format!("if {n} < {start} then {}[{n}] else {cycle}", list(&values.values()[..start]))
        }
    }
}

/// Periodic Grundy values as a formula, if it is short enough to read.
pub(super) fn values_formula(rules: &Rules, values: &Periodic<Nimber>) -> Option<Formula> {
    (values.values().len() <= READABLE_NUMBERS)
        .then(|| Formula::function(rules, &table_text(rules, values), &[]).ok())?
}

/// The zeros of a periodic sequence as a formula, if it is short enough to read.
pub(super) fn zeros_formula(rules: &Rules, values: &Periodic<Nimber>) -> Option<Formula> {
    let zeros = values.map(|value| Nimber(value.0.min(1)));
    let (n, period) = (&rules.variables[0].name, zeros.period());
    let cycle: Vec<bool> = residues(&zeros).map(|value| value.0 == 0).collect();
    let early = |zero: bool| -> Vec<usize> {
        (0..period.start)
            .filter(|&i| (zeros.get(i).0 == 0) == zero && cycle[i % period.length] != zero)
            .collect()
    };
    let (usual, also, except) =
        ((0..period.length).filter(|&r| cycle[r]).collect::<Vec<_>>(), early(true), early(false));
    let among = |of: &str, items: &[usize]| match items {
        [only] => format!("{of} == {only}"),
        _ => format!("{of} in {}", list(items)),
    };
    let mut all = Vec::new();
    all.extend(
        (!usual.is_empty() && period.length > 1)
            .then(|| among(&format!("{n} % {}", period.length), &usual)),
    );
    all.extend((!except.is_empty()).then(|| format!("{n} not in {}", list(&except))));
    let mut any = Vec::from_iter((!also.is_empty()).then(|| among(n, &also)));
    any.extend((!all.is_empty()).then(|| all.join(" and ")));
    let text = if any.is_empty() { (!usual.is_empty()).to_string() } else { any.join(" or ") };
    (usual.len() + also.len() + except.len() <= READABLE_NUMBERS)
        .then(|| Formula::condition(rules, &text, &[]).ok())?
}

/// What a verdict means for a guess.
pub(super) enum Fate {
    Proved(Theorem),
    /// It is false, or too likely false to offer, at or next to these positions.
    Dropped(Vec<mexer_lang::Position>, String),
    Undecided(Unknown),
}

/// Fails if the rules themselves go wrong at some position.
pub(super) fn fate(rules: &Rules, claim: &Claim, verdict: Verdict) -> Result<Fate, Error> {
    Ok(match verdict {
        Verdict::Proved(theorem) => Fate::Proved(theorem),
        Verdict::Refuted(refutation) => {
            Fate::Dropped(refutation.positions().cloned().collect(), refutation.explain(rules))
        }
        Verdict::Unknown(Unknown::Fault { position, error }) => {
            let budget = Budget::new(Duration::from_millis(100));
            match claim.outcome(&mut Evaluator::new(rules, &budget), &position) {
                Ok(_) => return Err(error.into()),
                Err(_) => Fate::Dropped(vec![position], error.to_string()),
            }
        }
        Verdict::Unknown(Unknown::Suspicious { position, reason }) => {
            Fate::Dropped(vec![position], reason)
        }
        Verdict::Unknown(unknown) => Fate::Undecided(unknown),
    })
}

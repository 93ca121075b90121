//! Proves a formula from a theorem in another form: a period, or Grundy values.

use mexer_check::{Claim, Flaw, Refutation, Rule, Theorem, Unknown, Verdict};
use mexer_lang::{Budget, Evaluator, Formula, Nimber, Periodic, Rules};

use crate::search::prove;

/// The longest table that is written into a formula for the checker.
const LONGEST_TABLE: usize = 2_000;
/// The most numbers in a formula that people are asked to read.
const READABLE_NUMBERS: usize = 36;

fn outside(reason: &str) -> Verdict {
    Verdict::Unknown(Unknown::Outside(reason.into()))
}

/// Proves a losing set with the help of a theorem about Grundy values. With splits, a losing set
/// often cannot be proved alone.
pub fn prove_with_values(
    rules: &Rules,
    losing: &Formula,
    values: &Theorem,
    budget: &Budget,
) -> Verdict {
    let joined = match &values.certificate().claim {
        Claim::Grundy(rule) if values.is_about(rules) => zero_exactly_at(rules, losing, rule),
        _ => None,
    };
    let unfit = || outside("the losing set cannot be joined with the Grundy values");
    let Some(joined) = joined else { return unfit() };
    match prove(rules, &Claim::grundy(joined), budget) {
        Verdict::Proved(theorem) => theorem.zeros(rules).map_or_else(unfit, Verdict::Proved),
        Verdict::Refuted(refutation) => {
            let claim = Claim::losing(losing.clone());
            Verdict::Refuted(
                blame(rules, &claim, values, &refutation, budget).unwrap_or(refutation),
            )
        }
        unknown => unknown,
    }
}

/// The position of a refutation at which the claim differs from a theorem, if there is one.
fn blame(
    rules: &Rules,
    claim: &Claim,
    truth: &Theorem,
    refutation: &Refutation,
    budget: &Budget,
) -> Option<Refutation> {
    let mut evaluator = Evaluator::new(rules, budget);
    refutation.positions().find_map(|position| {
        let claimed = claim.outcome(&mut evaluator, position).ok()?;
        let actual = truth.claim().outcome(&mut evaluator, position).ok()?;
        let flaw = Flaw::Outcome { claimed, actual };
        (claimed != actual).then(|| Refutation { position: position.clone(), flaw })
    })
}

/// Restates a proved period of Grundy values as a formula, if that is short enough to read.
pub fn values_formula(rules: &Rules, period: &Theorem, budget: &Budget) -> Verdict {
    let formula = match period.claim() {
        Claim::Grundy(Rule::Period(values)) if period.is_about(rules) => {
            table_formula(rules, values)
        }
        _ => None,
    };
    match formula {
        Some(formula) => prove(rules, &Claim::grundy(formula), budget),
        None => outside("the values have no short period"),
    }
}

/// Restates the losing positions of a proved period, of Grundy values or of outcomes, as a formula,
/// if that is short enough to read.
pub fn zeros_formula(rules: &Rules, period: &Theorem, budget: &Budget) -> Verdict {
    let formula = match period.claim() {
        Claim::Grundy(Rule::Period(values))
        | Claim::Losing { losing: Rule::Period(values), drawn: None }
            if period.is_about(rules) =>
        {
            set_formula(rules, values)
        }
        _ => None,
    };
    let Some(formula) = formula else {
        return outside("the losing positions have no short period");
    };
    let alone = prove(rules, &Claim::losing(formula.clone()), budget);
    match (&alone, &period.certificate().claim) {
        (Verdict::Unknown(_), Claim::Grundy(_)) if rules.splits() => {
            prove_with_values(rules, &formula, period, budget)
        }
        _ => alone,
    }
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
fn table_formula(rules: &Rules, values: &Periodic<Nimber>) -> Option<Formula> {
    (values.values().len() <= READABLE_NUMBERS)
        .then(|| Formula::function(rules, &table_text(rules, values), &[]).ok())?
}

/// The zeros of a periodic sequence as a formula, if it is short enough to read.
fn set_formula(rules: &Rules, values: &Periodic<Nimber>) -> Option<Formula> {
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

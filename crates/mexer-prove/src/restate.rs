//! Proves a formula from a theorem in another form: a period, or Grundy values.

use mexer_check::{Claim, Flaw, Refutation, Rule, Theorem, Unknown, Verdict};
use mexer_lang::{Budget, CompareOp, Evaluator, Expr, Formula, Nimber, Periodic, Rules, Scope};

use crate::formula::formula;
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
                difference(rules, &claim, values, &refutation, budget).unwrap_or(refutation),
            )
        }
        unknown => unknown,
    }
}

/// The position of a refutation at which the claim differs from a theorem, if there is one.
fn difference(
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
    let mut helpers = Vec::new();
    let value = match values {
        Rule::Formula(formula) => formula.import(&mut helpers),
        Rule::Period(values) if values.values().len() <= LONGEST_TABLE => table(rules, values),
        _ => return None,
    };
    let positive = value.clone().compare(CompareOp::Lt, 1).choose(1, value);
    let joined = losing.import(&mut helpers).choose(0, positive);
    Formula::new(rules, Scope::Position, joined, &helpers).ok()
}

/// The value at each residue, once the sequence repeats.
fn residues(values: &Periodic<Nimber>) -> impl Iterator<Item = Nimber> {
    let period = values.period();
    (0..period.length).map(move |r| values.get(period.start.next_multiple_of(period.length) + r))
}

fn table(rules: &Rules, values: &Periodic<Nimber>) -> Expr {
    let (n, period) = (&Expr::global(rules, 0), values.period());
    let cycle = match period.length {
        1 => values.get(period.start).0.into(),
        length => Expr::list(residues(values).map(|value| value.0)).index(n % length),
    };
    if period.start == 0 {
        return cycle;
    }
    let first = Expr::list(values.values()[..period.start].iter().map(|value| value.0));
    n.clone().compare(CompareOp::Lt, period.start).choose(first.index(n), cycle)
}

/// Periodic Grundy values as a formula, if it is short enough to read.
fn table_formula(rules: &Rules, values: &Periodic<Nimber>) -> Option<Formula> {
    (values.values().len() <= READABLE_NUMBERS).then(|| formula(rules, table(rules, values)))?
}

/// The zeros of a periodic sequence as a formula, if it is short enough to read.
fn set_formula(rules: &Rules, values: &Periodic<Nimber>) -> Option<Formula> {
    let zeros = values.map(|value| Nimber(value.0.min(1)));
    let (n, period) = (&Expr::global(rules, 0), zeros.period());
    let cycle: Vec<bool> = residues(&zeros).map(|value| value.0 == 0).collect();
    let early = |zero: bool| -> Vec<usize> {
        (0..period.start)
            .filter(|&i| (zeros.get(i).0 == 0) == zero && cycle[i % period.length] != zero)
            .collect()
    };
    let (usual, also, except) =
        ((0..period.length).filter(|&r| cycle[r]).collect::<Vec<_>>(), early(true), early(false));
    if usual.len() + also.len() + except.len() > READABLE_NUMBERS {
        return None;
    }
    let among = |of: Expr, items: &[usize]| match items {
        [] => None,
        [only] => Some(of.equals(*only)),
        _ => Some(of.compare(CompareOp::In, Expr::list(items.iter().copied()))),
    };
    let repeating = among(n % period.length, &usual).filter(|_| period.length > 1);
    let excepted =
        (!except.is_empty()).then(|| n.clone().compare(CompareOp::NotIn, Expr::list(except)));
    let late = repeating.into_iter().chain(excepted).reduce(Expr::and);
    let set = among(n.clone(), &also).into_iter().chain(late).reduce(Expr::or);
    formula(rules, set.unwrap_or((!usual.is_empty()).into()))
}

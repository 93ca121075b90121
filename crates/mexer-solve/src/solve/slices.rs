//! Where the general proof fails: proofs for each small param, or each short length.

use std::time::Duration;

use mexer_check::{Claim, Rule, Verdict};
use mexer_lang::{Budget, Evaluator, Position, Rules, Value};
use mexer_prove::prove;

const LARGEST_PARAM: usize = 40;
const TRIED_POSITIONS: usize = 2_000;
/// Fewer slices than this say too little to be called a partial proof.
const FEWEST: usize = 3;

/// What the slices of a claim show.
pub(super) enum Slices {
    /// It is proved for these, given in words.
    Proved(String),
    /// It is false in one of them.
    Refuted {
        near: Vec<Position>,
        why: String,
    },
    Nothing,
}

pub(super) fn prove_slices(rules: &Rules, claim: &Claim, budget: &Budget) -> Slices {
    if rules.all_ints() {
        by_params(rules, claim, budget)
    } else {
        by_lengths(rules, claim, budget)
    }
}

fn by_lengths(rules: &Rules, claim: &Claim, budget: &Budget) -> Slices {
    match mexer_prove::prove_slices(rules, claim, budget) {
        mexer_prove::Slices::Proved { theorem, .. } => Slices::Proved(theorem.scope()),
        mexer_prove::Slices::Nothing { .. } => Slices::Nothing,
        mexer_prove::Slices::Refuted(refutation) => Slices::Refuted {
            near: refutation.positions().cloned().collect(),
            why: refutation.explain(rules),
        },
    }
}

fn by_params(rules: &Rules, claim: &Claim, budget: &Budget) -> Slices {
    if rules.param_count == 0 {
        return Slices::Nothing;
    }
    let mut proved = None;
    for bound in 0..=LARGEST_PARAM {
        match prove_shell(rules, claim, bound, &mut Vec::new(), budget) {
            Ok(()) => proved = Some(bound),
            Err(refuted @ Slices::Refuted { .. }) => return refuted,
            Err(_) => break,
        }
    }
    let names: Vec<&str> = rules.params().iter().map(|param| &*param.name).collect();
    let brief = Budget::new(Duration::from_millis(100));
    match proved.filter(|&bound| bound >= FEWEST && has_positions(rules, bound, &brief)) {
        Some(bound) => Slices::Proved(format!("each {} <= {bound}", names.join(", "))),
        None => Slices::Nothing,
    }
}

/// Whether some small numbers are a position, with params up to `bound`. Proofs of empty slices
/// would say nothing.
fn has_positions(rules: &Rules, bound: usize, budget: &Budget) -> bool {
    let (mut evaluator, mut rng) = (Evaluator::new(rules, budget), fastrand::Rng::with_seed(0));
    (0..TRIED_POSITIONS).any(|attempt| {
        let most = |index| if index < rules.param_count { bound } else { 1 << (attempt % 12) };
        let numbers = (0..rules.variables.len()).map(|index| rng.usize(..=most(index)));
        matches!(evaluator.is_position(&Position::of_ints(numbers)), Ok(true))
    })
}

/// Proves the claim for all params whose largest is `bound`. `fixed` are those chosen so far.
fn prove_shell(
    rules: &Rules,
    claim: &Claim,
    bound: usize,
    fixed: &mut Vec<usize>,
    budget: &Budget,
) -> Result<(), Slices> {
    budget.check().map_err(|_| Slices::Nothing)?;
    let Some(param) = rules.params().first() else {
        return match prove(rules, &rebind(claim, rules).ok_or(Slices::Nothing)?, budget) {
            Verdict::Proved(_) => Ok(()),
            Verdict::Unknown(_) => Err(Slices::Nothing),
            Verdict::Refuted(refutation) => {
                let whole = |rest: &Position| {
                    Position(
                        fixed.iter().copied().map(Value::int).chain(rest.iter().cloned()).collect(),
                    )
                };
                Err(Slices::Refuted {
                    near: refutation.positions().map(whole).collect(),
                    why: refutation.explain(rules),
                })
            }
        };
    };
    let must_reach = rules.param_count == 1 && !fixed.contains(&bound);
    for value in if must_reach { bound } else { 0 }..=bound {
        let slice =
            rules.with_param(&param.name, Value::int(value)).map_err(|_| Slices::Nothing)?;
        fixed.push(value);
        prove_shell(&slice, claim, bound, fixed, budget)?;
        fixed.pop();
    }
    Ok(())
}

fn rebind(claim: &Claim, rules: &Rules) -> Option<Claim> {
    let rule = |rule: &Rule| rule.as_formula()?.rebind(rules).ok().map(Rule::from);
    Some(match claim {
        Claim::Grundy(values) => Claim::Grundy(rule(values)?),
        Claim::Losing { losing, drawn: None } => Claim::losing(rule(losing)?),
        Claim::Losing { losing, drawn: Some(drawn) } => {
            Claim::Losing { losing: rule(losing)?, drawn: Some(rule(drawn)?) }
        }
    })
}

//! The user's own claim: proved, refuted, or as near to either as can be had.

use mexer_check::{Claim, Unknown, Verdict};
use mexer_guess::{Guesser, Miss, Target, Tested};
use mexer_lang::{Budget, EvalError, Evaluator, Formula, Position, Rules, Type};

use super::known::{Known, Trust};
use super::slices::{Slices, prove_slices};
use super::{Goal, Study, trial};
use crate::{Error, Status};

/// What became of a claim.
#[derive(Clone, Debug)]
pub enum Judgement {
    /// It is proved, or it has at least passed every test.
    Stands(Box<Known>),
    /// It is certainly false.
    Refuted {
        /// Where, or one move before where.
        counterexample: Position,
        /// What goes wrong there.
        reason: String,
    },
    /// Nothing can be said, for this reason.
    Unknown(String),
}

impl Judgement {
    /// The word for it.
    pub fn status(&self) -> Status {
        match self {
            Self::Stands(known) => known.status(),
            Self::Refuted { .. } => Status::Refuted,
            Self::Unknown(_) => Status::Unknown,
        }
    }
}

/// Judges a condition as the losing set, or a function as the Grundy values.
pub fn judge_claim(
    rules: &Rules,
    formula: &Formula,
    budget: &Budget,
    report: &dyn Fn(&str),
) -> Result<Judgement, Error> {
    let is_set = formula.expr().ty == Type::Bool;
    if !is_set && !rules.normal_play() {
        return Err(Error::invalid("the game has no Grundy values").hint(
            "`misere`, `win if` and `draw if` rule them out; claim the losing positions instead",
        ));
    }
    let claim =
        if is_set { Claim::losing(formula.clone()) } else { Claim::grundy(formula.clone()) };
    super::probe::refuse_past_limits(rules, budget)?;
    report("proving");
    let obstacle = match decide(rules, &claim, None, &budget.share(1, 2))? {
        Ok(judgement) => return Ok(judgement),
        Err(obstacle) => obstacle,
    };
    report("testing");
    let target = if is_set { Target::Losing } else { Target::Grundy };
    let tested = match mexer_guess::test(rules, target, formula, &budget.share(1, 3)) {
        Ok(Tested::Differs { at, exact }) => {
            // To the gates a formula differs also where it is merely slow.
            let place = rules.describe(&at);
            match Evaluator::new(rules, &budget.share(1, 4)).formula(formula, &at) {
                Ok(value) if value != exact => {
                    let reason = format!("at {place} the claim should give {exact}");
                    return Ok(Judgement::Refuted { counterexample: Position(at), reason });
                }
                Err(EvalError::Fault(error)) => return Err(error.into()),
                _ => Err(format!("the claim is too costly to evaluate at {place}")),
            }
        }
        Err(Miss::Fault(error)) => return Err(error.into()),
        Ok(Tested::Agrees(evidence)) => Ok(evidence),
        Ok(Tested::Doubtful(doubt)) => Err(doubt),
        Err(miss) => Err(miss.to_string()),
    };
    if is_set
        && let Some(judgement) = decide_with_help(rules, formula, &budget.share(2, 3), report)?
    {
        return Ok(judgement);
    }
    report("proving slices");
    let slices = match prove_slices(rules, &claim, &budget.share(1, 4)) {
        Slices::Refuted { mut near, why } => {
            return Ok(Judgement::Refuted { counterexample: near.swap_remove(0), reason: why });
        }
        Slices::Proved(scope) => Some(scope),
        Slices::Nothing => None,
    };
    Ok(match (tested, obstacle) {
        (_, suspicion @ Unknown::Suspicious { .. }) => Judgement::Unknown(suspicion.to_string()),
        (Err(doubt), obstacle) => Judgement::Unknown(format!("{obstacle}; {doubt}")),
        (Ok(evidence), obstacle) => Judgement::Stands(
            Known {
                claim,
                trust: Trust::Tested { evidence, obstacle: obstacle.to_string(), slices },
            }
            .into(),
        ),
    })
}

fn decide(
    rules: &Rules,
    claim: &Claim,
    values: Option<&Known>,
    budget: &Budget,
) -> Result<Result<Judgement, Unknown>, Error> {
    Ok(match trial::attempt(rules, claim, values, budget) {
        Verdict::Proved(theorem) => Ok(Judgement::Stands(
            Known { claim: claim.clone(), trust: Trust::Proved(theorem) }.into(),
        )),
        Verdict::Refuted(refutation) => Ok(Judgement::Refuted {
            reason: refutation.explain(rules),
            counterexample: refutation.position,
        }),
        Verdict::Unknown(Unknown::Fault { error, .. }) => return Err(error.into()),
        Verdict::Unknown(obstacle) => Err(obstacle),
    })
}

/// A losing set may need a partner that the user did not give: the Grundy values in a game with
/// splits, or the drawn positions in a game with draws.
fn decide_with_help(
    rules: &Rules,
    losing: &Formula,
    budget: &Budget,
    report: &dyn Fn(&str),
) -> Result<Option<Judgement>, Error> {
    if rules.splits() {
        let findings = Study::new(rules, Goal::Positions, &budget.share(2, 3), report).run()?;
        let Some(values) = findings.values.filter(|values| values.theorem().is_some()) else {
            return Ok(None);
        };
        // The values are right, so whatever refutes the two together refutes the set.
        return Ok(decide(rules, &Claim::losing(losing.clone()), Some(&values), budget)?.ok());
    }
    let Ok(drawn) = Guesser::new(rules, Target::Drawn).next(&budget.share(1, 3)) else {
        return Ok(None);
    };
    if drawn.formula.to_string() == "false" {
        return Ok(None);
    }
    // Here a refutation may be the fault of the guess, so only a proof counts.
    let claim = Claim::Losing { losing: losing.clone().into(), drawn: Some(drawn.formula.into()) };
    Ok(match mexer_prove::prove(rules, &claim, budget) {
        Verdict::Proved(theorem) => Some(Judgement::Stands(Known::proved(theorem).into())),
        _ => None,
    })
}

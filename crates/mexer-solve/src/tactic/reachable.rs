//! Proves rules that need hold only where play can get to from a test, as an invariant describes it.
//!
//! Such a rule may be false at other positions, and so is never a guess: it is taken to the checker
//! at once, and counts only when it is proved.

use mexer_check::{Claim, Invariant, Theorem, Unknown, Verdict, all_scalars, require_readable};
use mexer_guess::printed::Reply;
use mexer_guess::tallies::{Learner, Proposal};
use mexer_guess::{Guesser, Miss, Target};
use mexer_lang::{Budget, Exhausted, Formula, Fuel, Outcome, Position, Rules, Start};
use mexer_prove::{find_invariant, of_positions, prove};

use super::interface::{Attempt, Boxed, Next, Profile, Purpose, Step, Tactic};
use crate::knowledge::{Aim, FieldAnswer, Finding, Knowledge, same_formula};

/// For the first attempt at a proof, or at a search. Each later one has so many times more.
const FIRST: Fuel = Fuel::millis(400);
const GROWTH: u64 = 4;

/// Where the claims come from.
enum Source {
    /// The judge's rule, said of positions. It has the last one that it took.
    Fields(Option<Formula>),
    /// Rules in counts and sums, from a learner that is made once the game is known.
    Tallies(fn(&Rules) -> Option<Learner>, Option<Box<Learner>>),
    /// The search for formulas, with the fuel for its next run.
    Formulas(Fuel),
}

struct Reachable<'a> {
    rules: &'a Rules,
    aim: Aim,
    source: Source,
    /// `None` until it has been sought.
    invariant: Option<Option<Invariant<'a>>>,
    /// A claim that is still to be decided, and the fuel for that.
    pending: Option<(Claim, Fuel)>,
}

fn has_one_start(rules: &Rules) -> bool {
    rules.input.as_ref().is_ok_and(|input| matches!(input.start, Start::One(_)))
}

/// Whether the judge's rule may be proved as a claim about positions.
pub fn may_restate(rules: &Rules) -> bool {
    has_one_start(rules)
        && !rules.is_scoring()
        && !rules.prints()
        && !rules.splits()
        && require_readable(rules).is_ok()
}

pub fn tactics(rules: &Rules) -> Vec<Boxed<'_>> {
    if rules.splits() || require_readable(rules).is_err() {
        return Vec::new();
    }
    let has_tests = has_one_start(rules);
    let sources = [
        may_restate(rules).then_some(Source::Fields(None)),
        (!all_scalars(rules) || rules.is_scoring()).then_some(Source::Tallies(Learner::new, None)),
        Learner::of_margins(rules).map(|_| Source::Tallies(Learner::of_margins, None)),
        has_tests.then_some(Source::Formulas(FIRST)),
    ];
    let aim = if rules.is_scoring() { Aim::Value } else { Aim::Losing };
    let tactic = |source| {
        Box::new(Reachable { rules, aim, source, invariant: None, pending: None }) as Boxed
    };
    sources.into_iter().flatten().map(tactic).collect()
}

fn claim(aim: Aim, formula: Formula, drawn: Option<Formula>) -> Claim {
    match drawn {
        Some(drawn) => Claim::Losing { losing: formula.into(), drawn: Some(drawn.into()) },
        None => aim.claim(formula),
    }
}

fn restated(rules: &Rules, Reply { formula, drawn }: &Reply) -> Option<Claim> {
    let drawn = match drawn {
        Some(drawn) => Some(of_positions(rules, drawn)?),
        None => None,
    };
    Some(claim(Aim::Losing, of_positions(rules, formula)?, drawn))
}

/// The positions at or next to which the verdict shows the claim to be false.
fn counterexamples(verdict: Verdict) -> Vec<Position> {
    match verdict {
        Verdict::Refuted(why) => why.positions().cloned().collect(),
        Verdict::Unknown(Unknown::Suspicious { position, .. }) => vec![position],
        _ => Vec::new(),
    }
}

fn guess_and_prove(game: &Rules, aim: Aim, budget: &Budget) -> Result<Theorem, Miss> {
    if aim == Aim::Losing && game.endings.iter().any(|ending| ending.outcome == Outcome::Draw) {
        return Err(Miss::NoPattern);
    }
    let mut guesser =
        Guesser::new(game, if aim == Aim::Value { Target::Value } else { Target::Losing });
    loop {
        guesser.step(budget)?;
        let Some(formula) = guesser.take_candidate() else { continue };
        match prove(game, &aim.claim(formula.clone()), &budget.share(1, 2)) {
            Verdict::Proved(theorem) => return Ok(theorem),
            Verdict::Unknown(Unknown::Budget(reason)) => return Err(reason.into()),
            other => guesser.refute(&formula, &counterexamples(other)),
        }
    }
}

impl Reachable<'_> {
    /// The end, with a theorem about the game of the invariant, or about the whole one.
    fn conclude(&self, theorem: Theorem) -> Step {
        Next::Stop.with(match self.invariant.iter().flatten().next() {
            Some(invariant) if !theorem.is_about(self.rules) => {
                invariant.conclude(theorem).map(Finding::Confined)
            }
            _ => Some(Finding::Theorem(theorem)),
        })
    }

    fn decide(&mut self, claim: Claim, fuel: Fuel, budget: &Budget) -> Step {
        let game = self.invariant.iter().flatten().next().map_or(self.rules, Invariant::game);
        let part = budget.limited(fuel);
        let verdict = prove(game, &claim, &part);
        match verdict {
            Verdict::Proved(theorem) => {
                // It may be true everywhere, which is more to know.
                let whole = (!theorem.is_about(self.rules))
                    .then(|| prove(self.rules, &claim, &budget.limited(part.spent() * 2)));
                return self.conclude(if let Some(Verdict::Proved(whole)) = whole {
                    whole
                } else {
                    theorem
                });
            }
            Verdict::Unknown(Unknown::Budget(Exhausted::Fuel)) => {
                self.pending = Some((claim, fuel * GROWTH))
            }
            other => {
                if let Source::Tallies(_, Some(learner)) = &mut self.source {
                    learner.refute(counterexamples(other));
                }
            }
        }
        Next::Continue.with([])
    }
}

impl Tactic for Reachable<'_> {
    fn profile(&self) -> Profile {
        let weight = match self.source {
            Source::Fields(_) => 16,
            Source::Tallies(..) => 24,
            Source::Formulas(_) => 6,
        };
        Profile { purpose: Purpose::Proof(self.aim, Attempt::Partial), weight, activity: None }
    }

    fn step(&mut self, knowledge: &Knowledge, budget: &Budget) -> Step {
        if let Some((claim, fuel)) = self.pending.take() {
            return self.decide(claim, fuel, budget);
        }
        // A rule over the fields shows that the tests are simpler than the positions.
        let reply = knowledge.fields.as_ref().map(|rule| &rule.answer);
        if reply.is_none() && !matches!(self.source, Source::Tallies(..)) {
            return Next::Wait.with([]);
        }
        let rules = self.rules;
        // One that bounds the scores that are kept would leave no margins to learn.
        let suits = |own: &Invariant| match &self.source {
            Source::Tallies(make, _) => make(own.game()).is_some(),
            _ => true,
        };
        let find =
            || has_one_start(rules).then(|| find_invariant(rules, budget).ok()?.filter(suits))?;
        let invariant = self.invariant.get_or_insert_with(find).as_ref();
        let game = invariant.map_or(rules, Invariant::game);
        let claim = match (&mut self.source, reply) {
            (Source::Fields(last), Some(FieldAnswer::Winner(reply)))
                if last.as_ref().is_none_or(|own| !same_formula(own, &reply.formula)) =>
            {
                *last = Some(reply.formula.clone());
                restated(rules, reply)
            }
            (Source::Fields(_), _) => return Next::Wait.with([]),
            (Source::Tallies(make, learner), _) => {
                *learner = learner.take().or_else(|| make(game).map(Box::new));
                let Some(Ok(proposal)) = learner.as_mut().map(|own| own.step(budget)) else {
                    return Next::Stop.with([]);
                };
                proposal.map(|Proposal { formula, drawn }| claim(self.aim, formula, drawn))
            }
            (Source::Formulas(_), _) if invariant.is_none() => return Next::Stop.with([]),
            (Source::Formulas(fuel), _) => match guess_and_prove(
                game,
                self.aim,
                &budget.limited(std::mem::replace(fuel, *fuel * GROWTH)),
            ) {
                Ok(theorem) => return self.conclude(theorem),
                Err(Miss::Budget(_)) => None,
                Err(_) => return Next::Stop.with([]),
            },
        };
        self.pending = claim.map(|claim| (claim, FIRST));
        Next::Continue.with([])
    }
}

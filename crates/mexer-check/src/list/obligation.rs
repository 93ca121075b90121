//! What must be shown of a game of lists, as goals that nothing may meet.

use mexer_lang::{Formula, Outcome};

use super::lower::{Case, Game, Symbolic};
use super::solver::{Denial, Goal};
use super::term::{Term, Vars};
use crate::logic::{Lowered, outside};
use crate::{Claim, Measure, Rule, Unknown};

/// A statement, and the ways in which it could fail.
pub(super) struct Obligation {
    pub statement: String,
    pub breaches: Vec<Breach>,
}

pub(super) struct Breach {
    pub goal: Goal,
    pub cause: Cause,
}

/// What a position that meets a breach is guilty of.
pub(super) enum Cause {
    Fault,
    /// The claim is wrong there, whatever the moves.
    Position,
    /// A move of the case at this index.
    Move(usize),
    NoMoveTo(Outcome),
    /// No move reaches this smaller Grundy value.
    Misses(Term),
}

/// A condition or a number, at the position and after each case.
struct Values {
    here: Term,
    after: Vec<Term>,
}

/// Writes the obligations of one game.
pub(super) struct Writer<'g, 'a> {
    pub game: &'g mut Game<'a>,
    pub vars: &'a Vars,
}

fn obligation(statement: &str, breaches: impl IntoIterator<Item = Breach>) -> Obligation {
    Obligation { statement: statement.into(), breaches: breaches.into_iter().collect() }
}

impl Writer<'_, '_> {
    /// With a measure that falls, these make the claim true. The first is that nothing goes
    /// wrong, without which the others mean nothing.
    pub fn of_claim(&mut self, claim: &Claim) -> Lowered<Vec<Obligation>> {
        let rest = match claim {
            Claim::Grundy(rule) => {
                let values = self.rule(rule)?;
                self.of_grundy(&values)
            }
            Claim::Losing { losing, drawn } => {
                let losing = self.rule(losing)?;
                let never = Term::truth(false);
                let nowhere =
                    Values { after: vec![never.clone(); self.game.cases.len()], here: never };
                let drawn = drawn.as_ref().map_or(Ok(nowhere), |drawn| self.rule(drawn))?;
                self.of_outcomes(&losing, &drawn)
            }
        };
        Ok([obligation("No run-time error can happen.", self.faults())]
            .into_iter()
            .chain(rest)
            .collect())
    }

    fn rule(&mut self, rule: &Rule) -> Lowered<Values> {
        self.formula(rule.as_formula().map_or_else(|| outside("this kind of rule"), Ok)?)
    }

    fn formula(&mut self, formula: &Formula) -> Lowered<Values> {
        self.game.evaluate(formula).map(|(here, after)| Values { here, after })
    }

    fn faults(&mut self) -> Vec<Breach> {
        let faults = self.game.take_faults().into_iter();
        faults.map(|fault| Breach { goal: Goal::of(fault), cause: Cause::Fault }).collect()
    }

    fn live(&self) -> Term {
        self.game.valid.clone() & self.game.live.clone()
    }

    fn position(&self, wrong: Term) -> Breach {
        Breach { goal: Goal::of(self.game.valid.clone() & wrong), cause: Cause::Position }
    }

    /// For each case, a move of it that is `bad`.
    fn some_move(&self, bad: impl Fn(usize) -> Term) -> Vec<Breach> {
        let breach = |(i, case): (usize, &Case)| Breach {
            goal: Goal::of(self.live() & case.guard.clone() & bad(i)),
            cause: Cause::Move(i),
        };
        self.game.cases.iter().enumerate().map(breach).collect()
    }

    /// A live position that meets `start`, from which no move is `good`.
    fn no_move(&self, start: Term, good: impl Fn(usize) -> Term, cause: Cause) -> Breach {
        let denials = self.game.cases.iter().enumerate().map(|(i, case)| {
            Denial::new(&case.vars, &case.arrays, &(case.guard.clone() & good(i)), self.vars)
        });
        Breach { goal: denials.fold(Goal::of(self.live() & start), Goal::deny), cause }
    }

    fn of_outcomes(&self, losing: &Values, drawn: &Values) -> Vec<Obligation> {
        let (lose, draw) = (losing.here.clone(), drawn.here.clone());
        let win = !lose.clone() & !draw.clone();
        let claimed = |outcome| match outcome {
            Outcome::Win => win.clone(),
            Outcome::Lose => lose.clone(),
            Outcome::Draw => draw.clone(),
        };
        let ends = self.game.ends.iter().map(|(outcome, end)| end.clone() & !claimed(*outcome));
        let mut ends: Vec<_> =
            ends.chain([lose.clone() & draw.clone()]).map(|wrong| self.position(wrong)).collect();
        let mut stays =
            self.some_move(|i| lose.clone() & (losing.after[i].clone() | drawn.after[i].clone()));
        stays.extend(self.some_move(|i| draw.clone() & losing.after[i].clone()));

        let wins = |start| {
            self.no_move(start, |i| losing.after[i].clone(), Cause::NoMoveTo(Outcome::Lose))
        };
        let mut reaches = vec![self.no_move(
            draw.clone(),
            |i| drawn.after[i].clone(),
            Cause::NoMoveTo(Outcome::Draw),
        )];
        if self.game.rules.misere {
            ends.push(self.no_move(lose.clone(), |_| Term::truth(true), Cause::Position));
            reaches
                .extend(self.game.cases.iter().map(|case| wins(win.clone() & case.guard.clone())));
        } else {
            reaches.push(wins(win));
        }
        vec![
            obligation("Where the game is over, the rule gives its result.", ends),
            obligation("No move leads from a losing position to another.", stays),
            obligation(
                "From every winning position that has a move, some move leads to a losing one.",
                reaches,
            ),
        ]
    }

    fn of_grundy(&self, values: &Values) -> Vec<Obligation> {
        let value = &values.here;
        let wrong = [value.is_negative(), !self.game.live.clone() & value.is_positive()];
        let smaller = Term::from(self.vars.fresh());
        let reaches = |i: usize| values.after[i].equals(&smaller);
        vec![
            obligation(
                "No value is negative, and where the game is over it is 0.",
                wrong.map(|wrong| self.position(wrong)),
            ),
            obligation(
                "No move keeps the value.",
                self.some_move(|i| values.after[i].equals(value)),
            ),
            obligation(
                "Every smaller value is reached by some move.",
                [self.no_move(smaller.less(value), reaches, Cause::Misses(smaller.clone()))],
            ),
        ]
    }

    /// The faults of the rules must have been taken before.
    pub fn of_measure(&mut self, measure: &Measure) -> Lowered<Obligation> {
        let Measure::Falls(functions) = measure else {
            return Err(Unknown::Invalid("lists need a measure that falls with every move".into()));
        };
        let parts =
            functions.iter().map(|function| self.formula(function)).collect::<Lowered<Vec<_>>>()?;
        let falls = |i: usize| {
            parts.iter().rev().fold(Term::truth(false), |later_falls, Values { here, after }| {
                (after[i].less(here) & !here.is_negative()) | (after[i].at_most(here) & later_falls)
            })
        };
        let rises = self.some_move(|i| !falls(i));
        let statement = format!("The measure {measure} falls with every move, so every play ends.");
        Ok(obligation(&statement, self.faults().into_iter().chain(rises)))
    }

    pub fn is_empty(&self) -> Obligation {
        obligation("There is no position.", [self.position(Term::truth(true))])
    }

    /// No move makes a list or a text longer than this.
    pub fn stays_within(&self, longest: usize) -> Obligation {
        let breaches = self.some_move(|i| exceeds(&self.game.cases[i].next, longest));
        obligation(&format!("No move leads to a length above {longest}."), breaches)
    }

    /// No position has a list or a text longer than this. The first breaches are the faults of
    /// the `where`s.
    pub fn is_within(&mut self, longest: usize) -> Obligation {
        let mut breaches = self.faults();
        breaches.push(self.position(exceeds(&self.game.here, longest)));
        obligation(&format!("No position has a length above {longest}."), breaches)
    }
}

fn exceeds(position: &[Symbolic], longest: usize) -> Term {
    Term::any(position.iter().filter_map(|value| match value {
        Symbolic::Sequence(list) => Some(Term::int(longest).less(&list.len())),
        Symbolic::Scalar(_) => None,
    }))
}

//! The obligations of a claim, each as formulas that must have no model.

use mexer_automata::Formula;
use mexer_lang::Outcome;

use super::claimed::{Values, surely_losing, surely_not_losing};
use super::{Branch, Claimed, Game};
use crate::logic::{Lowered, Term, Translator};

/// Something that must hold at every position.
pub(crate) struct Obligation {
    /// What holds, as a sentence.
    pub statement: String,
    /// It holds if none of these can happen.
    pub breaches: Vec<Breach>,
}

/// A way for an obligation to fail.
pub(crate) struct Breach {
    /// Its models are the failures.
    pub formula: Formula,
    pub cause: Cause,
}

/// What a model of a breach shows.
#[derive(Clone)]
pub(crate) enum Cause {
    /// A run-time error.
    Fault,
    /// The position contradicts the claim, whatever is claimed of others.
    Position,
    /// A move of the branch with this index fails the obligation.
    Move(usize),
    /// No move is known to reach this outcome.
    NoMoveTo(Outcome),
    /// No move reaches this value.
    Misses(Term),
}

impl Obligation {
    pub(super) fn new(statement: &str, breaches: impl IntoIterator<Item = Breach>) -> Self {
        Self { statement: statement.into(), breaches: breaches.into_iter().collect() }
    }

    /// That nothing translated since the last such obligation can go wrong.
    pub fn no_faults(t: &mut Translator<'_>, statement: &str) -> Self {
        Self::new(statement, [Breach { formula: t.take_faults(), cause: Cause::Fault }])
    }
}

impl Game {
    fn breach(&self, formula: Formula, cause: Cause) -> Breach {
        Breach { formula: self.valid.clone() & formula, cause }
    }

    /// For each branch, its moves from a position in `from` that meet `bad`.
    pub(super) fn bad_moves(
        &self,
        t: &mut Translator<'_>,
        from: &Formula,
        mut bad: impl FnMut(&mut Translator<'_>, &Branch) -> Lowered<Formula>,
    ) -> Lowered<Vec<Breach>> {
        let mut breaches = Vec::new();
        for (index, branch) in self.branches.iter().enumerate() {
            t.budget().check()?;
            let formula = self.live.clone() & from.clone() & branch.legal.clone() & bad(t, branch)?;
            breaches.push(self.breach(formula, Cause::Move(index)));
        }
        Ok(breaches)
    }

    /// Where some move meets `good`.
    pub(super) fn some_move(
        &self,
        t: &mut Translator<'_>,
        mut good: impl FnMut(&mut Translator<'_>, &Branch) -> Lowered<Formula>,
    ) -> Lowered<Formula> {
        let each = self.branches.iter().map(|branch| Ok(branch.some(good(t, branch)?)));
        Ok(Formula::or(each.collect::<Lowered<Vec<_>>>()?))
    }

    /// Every obligation but the measure's. The first must be decided first, since the others are
    /// exact only if it holds.
    pub fn obligations(
        &self,
        t: &mut Translator<'_>,
        claimed: &Claimed,
    ) -> Lowered<Vec<Obligation>> {
        let mut all = match claimed {
            Claimed::Outcomes { losing, drawn } => self.of_outcomes(t, losing, drawn)?,
            Claimed::Grundy(values) => self.of_values(t, values)?,
        };
        all.insert(0, Obligation::no_faults(t, "No run-time error can happen."));
        Ok(all)
    }

    fn of_outcomes(
        &self,
        t: &mut Translator<'_>,
        losing: &Formula,
        drawn: &Formula,
    ) -> Lowered<Vec<Obligation>> {
        let winning = !losing.clone() & !drawn.clone();
        let misere = t.rules().misere;
        let stuck_wins =
            if misere { self.live.clone() & !self.can_move() } else { Formula::constant(false) };
        let mut all = Vec::new();
        if misere || !self.ends.is_empty() {
            let wrong = [
                self.ends_in(Outcome::Lose) & !losing.clone(),
                (self.ends_in(Outcome::Win) | stuck_wins.clone()) & !winning.clone(),
            ];
            let wrong = wrong.into_iter().chain([self.ends_in(Outcome::Draw) & losing.clone()]);
            let breaches = wrong.map(|wrong| self.breach(wrong, Cause::Position));
            all.push(Obligation::new(
                "Where the game is over, the rule gives its result.",
                breaches,
            ));
        }
        let mut stays = self.bad_moves(t, losing, |t, branch| surely_losing(t, losing, branch))?;
        if t.rules().splits() {
            stays.extend(
                self.bad_moves(t, losing, |t, branch| Ok(!surely_not_losing(t, losing, branch)?))?,
            );
        }
        all.push(Obligation::new("No move leads from a losing position to another.", stays));
        if drawn.as_constant() != Some(false) {
            all.extend(self.of_draws(t, losing, drawn)?);
        }
        let can_win = self.some_move(t, |t, branch| surely_losing(t, losing, branch))?;
        let cannot = self.live.clone() & winning.clone() & !can_win & !stuck_wins;
        all.push(Obligation::new(
            "From each winning position, some move leads to a losing one.",
            [
                self.breach(cannot, Cause::NoMoveTo(Outcome::Lose)),
                self.breach(self.ends_in(Outcome::Draw) & winning, Cause::Position),
            ],
        ));
        Ok(all)
    }

    /// There are no splits here, so each move has one part.
    fn of_draws(
        &self,
        t: &mut Translator<'_>,
        losing: &Formula,
        drawn: &Formula,
    ) -> Lowered<[Obligation; 2]> {
        let mut apart = vec![self.breach(losing.clone() & drawn.clone(), Cause::Position)];
        apart.extend(self.bad_moves(t, losing, |t, branch| surely_losing(t, drawn, branch))?);
        apart.extend(self.bad_moves(t, drawn, |t, branch| surely_losing(t, losing, branch))?);
        let can_draw = self.some_move(t, |t, branch| surely_losing(t, drawn, branch))?;
        let cannot = self.live.clone() & drawn.clone() & !can_draw;
        Ok([
            Obligation::new(
                "No position is both losing and drawn, and no move leads from one kind to the other.",
                apart,
            ),
            Obligation::new(
                "From each drawn position, some move leads to another.",
                [self.breach(cannot, Cause::NoMoveTo(Outcome::Draw))],
            ),
        ])
    }

    fn of_values(&self, t: &mut Translator<'_>, values: &Values) -> Lowered<Vec<Obligation>> {
        let Values { term, probe, graph, ill_defined } = values;
        let wrong = [
            ill_defined.clone(),
            t.less(term, 0)?,
            self.ends_in(Outcome::Lose) & !t.equal(term, 0)?,
        ];
        let keeps = self.bad_moves(t, graph, |t, branch| values.reached(t, branch))?;
        let smaller = t.and_then(probe.domain.clone(), |t| t.less(&probe.term, term))?;
        let reached = self.some_move(t, |t, branch| values.reached(t, branch))?;
        let missed = self.live.clone() & smaller & !reached;
        Ok(vec![
            Obligation::new(
                "Each position has one value, never negative, and 0 where the game is over.",
                wrong.map(|wrong| self.breach(wrong, Cause::Position)),
            ),
            Obligation::new("No move keeps the value.", keeps),
            Obligation::new(
                "Each smaller value is reached by some move.",
                [self.breach(missed, Cause::Misses(probe.term.clone()))],
            ),
        ])
    }
}

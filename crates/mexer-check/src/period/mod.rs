//! Periods of games of one heap, by the argument of Guy and Smith.
//!
//! Suppose that the heaps below `threshold + shift` have a period, and that from `threshold` on
//! each heap [matches](heap::Heap::mismatches) the one that is `shift` larger. Then by induction
//! all heaps have the period. The matching is decided by automata, so it does not matter how the
//! rules are spelled; the [table](table::Table) is the checker's own.

mod cuts;
mod heap;
mod rare;
mod search;
mod table;

use mexer_lang::{Budget, Evaluator, Formula, Int, Outcome, Period, Position, Rules};
use serde::{Deserialize, Serialize};

pub(crate) use search::prove;

use crate::logic::{Lowered, outside};
use crate::verdict::Attempt;
use crate::{Certificate, Claim, Flaw, Measure, Method, Refutation, Rule, Theorem, Unknown};
use heap::Heap;
use table::{Moves, Table};

/// The longest table.
const MOST_HEAPS: usize = 1 << 25;
/// Its values, its rare heaps, the cycle, and room for each to double.
const BYTES_PER_HEAP: usize = 32;

/// How the values of one heap repeat: Grundy values if they are claimed or a move splits, else
/// outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recurrence {
    /// The values repeat from this heap on.
    pub start: usize,
    /// They repeat with this period.
    pub period: usize,
    /// A multiple of the period, which the moves follow too.
    pub shift: usize,
    /// From here on, a heap and the one larger by `shift` have matching moves.
    pub threshold: usize,
}

/// Whether a position is one heap.
pub(crate) fn applies(rules: &Rules) -> bool {
    rules.all_ints() && rules.variables.len() == 1 && rules.param_count == 0
}

/// Verifies a certificate whose method is [`Method::Period`].
pub(crate) fn check(
    rules: &Rules,
    claim: &Claim,
    measure: &Measure,
    hints: Recurrence,
    budget: &Budget,
) -> Attempt<Theorem> {
    let mut prover = Prover::new(rules, claim, budget)?;
    if !matches!(measure, Measure::Falls(_)) || measure.to_string() != *rules.variables[0].name {
        return Err(Unknown::NoMeasure.into());
    }
    prover.verify(hints)
}

struct Prover<'a> {
    rules: &'a Rules,
    claim: &'a Claim,
    budget: &'a Budget,
    heap: Heap<'a>,
    moves: Moves,
}

fn invalid<T>(reason: String) -> Attempt<T> {
    Err(Unknown::Invalid(reason).into())
}

impl<'a> Prover<'a> {
    fn new(rules: &'a Rules, claim: &'a Claim, budget: &'a Budget) -> Lowered<Self> {
        let heap = Heap::new(rules, claim, budget)?;
        let moves = Moves::new(&heap, rules.splits() || matches!(claim, Claim::Grundy(_)))?;
        Ok(Self { rules, claim, budget, heap, moves })
    }

    fn verify(&mut self, hints: Recurrence) -> Attempt<Theorem> {
        let Recurrence { start, period: length, shift, threshold } = hints;
        let period = Period { start, length };
        self.require_fit(hints)?;
        if let Some(n) = self.heap.first_from(threshold, &self.heap.mismatches(period, shift))? {
            return invalid(format!("the moves from {n} do not match those {shift} further on"));
        }
        let cycle = self.cycle(period, threshold + shift)?;
        let drifts = self.heap.drifts(self.claim, shift)?;
        if let Some(n) = self.heap.first_from(threshold, &drifts)? {
            let mut evaluator = Evaluator::new(self.rules, self.budget);
            let residue = (&n - &start.into()).mod_floor(&length.into()).and_then(|r| r.to_usize());
            for (n, value) in
                [&n + &shift.into(), n].into_iter().zip([residue.and_then(|r| cycle[r]); 2])
            {
                value.map_or(Ok(()), |value| self.judge(&mut evaluator, n, value))?;
            }
            return invalid("the claim does not repeat as the game does".into());
        }
        self.theorem(hints)
    }

    /// Fails unless the hints make sense, and every claimed period repeats from the threshold on.
    fn require_fit(
        &self,
        Recurrence { start, period, shift, threshold }: Recurrence,
    ) -> Attempt<()> {
        if period == 0 || shift == 0 || !shift.is_multiple_of(period) || threshold < start {
            return invalid(
                "the shift is no multiple of the period, or the threshold is before its start"
                    .into(),
            );
        }
        if threshold.saturating_add(shift) > MOST_HEAPS {
            return Ok(outside("so long a table")?);
        }
        self.budget.check_memory((threshold + shift) * BYTES_PER_HEAP)?;
        self.claim.rules().try_for_each(|rule| match rule {
            Rule::Formula(_) => Ok(()),
            Rule::Period(values) => match values.period() {
                Period { start, length } if start <= threshold && shift.is_multiple_of(length) => {
                    Ok(())
                }
                _ => invalid("the claim does not repeat as the certificate says".into()),
            },
            _ => Ok(outside("a period of an automaton")?),
        })
    }

    /// The value at each place of the period, if the heaps below `end` have it and fit the claim.
    fn cycle(&self, period: Period, end: usize) -> Attempt<Vec<Option<u16>>> {
        let mut table = Table::new(&self.moves, self.budget);
        let mut cycle = vec![None; period.length];
        for n in 0..end {
            if let Some(value) = self.grow(&mut table, Some(period))?
                && n >= period.start
                && *cycle[(n - period.start) % period.length].get_or_insert(value) != value
            {
                return invalid(format!("the period {} breaks at {n}", period.length));
            }
        }
        Ok(cycle)
    }

    /// Adds a heap to the table, and holds the claim against it.
    fn grow(&self, table: &mut Table<'_>, period: Option<Period>) -> Attempt<Option<u16>> {
        let n = table.values.len();
        let value = table.grow(period)?;
        value.map_or(Ok(()), |value| self.judge(&mut table.evaluator, n.into(), value))?;
        Ok(value)
    }

    /// Fails if the claim differs from the true value of a heap.
    fn judge(&self, evaluator: &mut Evaluator<'_>, n: Int, value: u16) -> Attempt<()> {
        let position = Position::of_ints([n]);
        let failed = |error| Unknown::evaluating(&position, error);
        let flaw = match self.claim {
            Claim::Grundy(rule) => {
                let (claimed, actual) =
                    (rule.value(evaluator, &position).map_err(failed)?, u32::from(value).into());
                (claimed != actual).then_some(Flaw::Grundy { claimed, actual })
            }
            Claim::Losing { drawn, .. } => {
                let claimed = self.claim.outcome(evaluator, &position).map_err(failed)?;
                let actual = self.moves.outcome(value);
                let is_drawn = drawn.as_ref().map(|drawn| drawn.contains(evaluator, &position));
                match (claimed, actual, is_drawn.transpose().map_err(failed)?) {
                    (Outcome::Lose, _, Some(true)) => Some(Flaw::LosingAndDrawn),
                    (Outcome::Win, Outcome::Draw, None) => {
                        let reason = format!(
                            "{} is drawn, and the claim has no rule for draws",
                            self.rules.describe(&position)
                        );
                        return Err(Unknown::Suspicious { position, reason }.into());
                    }
                    _ => (claimed != actual).then_some(Flaw::Outcome { claimed, actual }),
                }
            }
        };
        flaw.map_or(Ok(()), |flaw| Err(Refutation { position, flaw }.into()))
    }

    fn theorem(&self, hints: Recurrence) -> Attempt<Theorem> {
        let Recurrence { start, period, shift, threshold } = hints;
        let n = &self.rules.variables[0].name;
        let size = Formula::function(self.rules, n, &[]).map_err(|_| Unknown::NoMeasure)?;
        let steps = vec![
            "No run-time error can happen.".into(),
            format!("The measure {n} falls with every move, so every play ends."),
            format!(
                "For {n} < {}, search confirms the rule, and the period {period} from {n} = {start}.",
                threshold + shift
            ),
            format!(
                "For {n} >= {threshold}, the moves from {n} and from {n} + {shift} match and the \
                 rule repeats. So both go on for ever."
            ),
        ];
        let (claim, measure) = (self.claim.clone(), Measure::Falls(vec![size]));
        Ok(Theorem::new(
            self.rules,
            Certificate { claim, measure, method: Method::Period(hints) },
            steps,
        ))
    }
}

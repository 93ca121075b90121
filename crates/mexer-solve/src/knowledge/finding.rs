//! What a tactic can report.

use std::fmt;

use mexer_check::{Claim, PartialTheorem, Refutation, Theorem};
use mexer_emit::coverage::Coverage;
use mexer_guess::printed::{Lines, Reply};
use mexer_lang::{Budget, Evaluator, Formula, Outcome, Position, Rules, Value};

use super::candidate::{Aim, Proof};
use crate::Error;
use crate::case::{Case, Said, Verdict};
use crate::strategy::Strategy;

/// The judge's answer as formulas of the input's fields. They need hold only within the constraints.
#[derive(Clone, Debug)]
pub struct FieldRule {
    pub answer: FieldAnswer,
    /// What it agrees with.
    pub evidence: String,
    /// The questions whose replies it was made from.
    pub sources: Vec<usize>,
    /// Set if it only has proved rules about positions in place of queries: one of their proofs.
    pub theorem: Option<Theorem>,
    /// Whether it is shown that each test within the constraints asks only about positions. The
    /// formulas do not check that, and the proofs say nothing of other values.
    pub asks_positions: bool,
}

#[derive(Clone, Debug)]
pub enum FieldAnswer {
    /// When the second player wins, and when it is a draw.
    Winner(Box<Reply>),
    Lines(Lines),
}

/// A reason to drop a guess, from which the guessers can learn.
#[derive(Clone, Debug)]
pub enum Counterexample {
    /// This formula is false at or next to these positions.
    Near { formula: Formula, positions: Vec<Position> },
    /// Some formula gave another answer than this.
    Example(Case, Said),
}

/// A run-time error of the rules.
#[derive(Clone, Debug)]
pub struct Fault {
    pub error: Error,
    /// Whether play reaches it from something that was asked.
    pub in_question: bool,
}

/// What a step of a tactic can report. Numbers are indices of candidates, or of cases.
pub enum Finding {
    Candidate {
        claim: Claim,
        is_plain: bool,
    },
    /// A candidate has passed the gates, with this evidence.
    Guess(Claim, String),
    /// A guess has failed them after all.
    Withdrawn(Claim),
    Fields(Option<FieldRule>),
    /// A rule for the question about the judge's output with this index, and its evidence.
    Reply(usize, Option<(Reply, String)>),
    /// Certain answers, which every guess must give too.
    Examples(Vec<(Case, Said)>),
    Proof(usize, Proof),
    /// A theorem that was never a candidate.
    Theorem(Theorem),
    Partial(usize, PartialTheorem),
    /// A theorem about the positions that meet an invariant. Its claim may be false at others.
    Confined(PartialTheorem),
    Refuted(usize, Refutation),
    /// A candidate is in doubt at this position, for this reason.
    Suspect(usize, Position, String),
    /// Why the search for a formula has ended.
    NoFormula(Aim, String),
    Coverage(Coverage),
    /// What exact search would cost at the limits, if that is too much; and that search.
    TooLarge(mexer_compact::Estimate, Coverage),
    Strategy(Strategy),
    Settled(Vec<(usize, Verdict)>),
    Fault(Fault),
}

impl FieldRule {
    /// Its formula for the inputs that the second player wins, if the judge asks that.
    pub fn second_wins(&self) -> Option<&Formula> {
        if let FieldAnswer::Winner(own) = &self.answer { Some(&own.formula) } else { None }
    }

    pub fn said(&self, rules: &Rules, test: &[Value], budget: &Budget) -> Result<Said, Error> {
        let Reply { formula, drawn } = match &self.answer {
            FieldAnswer::Lines(lines) => return Ok(Said::Text(lines.text(test, budget)?)),
            FieldAnswer::Winner(own) => &**own,
        };
        let mut evaluator = Evaluator::new(rules, budget);
        Ok(Said::Winner(match drawn {
            _ if evaluator.holds(formula, test)? => Outcome::Lose,
            Some(drawn) if evaluator.holds(drawn, test)? => Outcome::Draw,
            _ => Outcome::Win,
        }))
    }
}

impl fmt::Display for FieldRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.answer {
            FieldAnswer::Winner(own) => own.formula.fmt(f),
            FieldAnswer::Lines(lines) => lines.fmt(f),
        }
    }
}

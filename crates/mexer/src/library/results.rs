//! The plain data that the library returns. Numbers of any size are decimal strings.

use mexer_lang::Rules;

use crate::Status;
use mexer_solve::ask::{Best, Reply};

/// A rule about all positions, and how far it can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    status: Status,
    formula: Option<String>,
    defs: Vec<String>,
    period: Option<(usize, usize)>,
    basis: String,
}

impl Rule {
    pub(super) fn of(answer: &mexer_solve::Answer) -> Self {
        let period = answer.period.map(|period| (period.start, period.length));
        Self { period, ..Self::new(answer.status, answer.formula.as_ref(), answer.basis()) }
    }

    pub(super) fn new(
        status: Status,
        formula: Option<&mexer_lang::Formula>,
        basis: String,
    ) -> Self {
        let defs = formula.map_or(Vec::new(), |formula| formula.defs().to_vec());
        Self { status, formula: formula.map(ToString::to_string), defs, period: None, basis }
    }

    /// How far it can be trusted. This speaks for the formula and the period too.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The rule as an expression of the rule language. There is none if it is unknown, or is only
    /// a period or an automaton. A later version may find another formula for the same rule.
    pub fn formula(&self) -> Option<&str> {
        self.formula.as_deref()
    }

    /// The helpers that the formula calls, as `def` lines.
    pub fn defs(&self) -> &[String] {
        &self.defs
    }

    /// The least preperiod and the least period, if the rule was shown to repeat.
    pub fn period(&self) -> Option<(usize, usize)> {
        self.period
    }

    /// For people: where the rule is proved, what it was tested on, or why there is none.
    pub fn basis(&self) -> &str {
        &self.basis
    }
}

/// The result of best play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move can force a win.
    Win,
    /// The opponent can force a win.
    Lose,
    /// Neither can.
    Draw,
}

/// The answer for one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Who wins.
    pub outcome: Outcome,
    /// How far the whole answer can be trusted.
    pub status: Status,
    /// The Grundy value, if it is known as surely as the outcome.
    pub grundy: Option<String>,
    /// The lead of the player to move, in a scoring game.
    pub value: Option<String>,
    /// A move that wins, or keeps a draw or the value. There is none if the game is over, or is
    /// lost and has no scores.
    pub best_move: Option<Move>,
}

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The name on its `move` line, if that has one.
    pub name: Option<String>,
    /// The name and the value of each of its `for` variables.
    pub with: Vec<(String, String)>,
    /// The index of the part of a sum that it is made in; 0 for a single position.
    pub part: usize,
    /// What that part becomes: one position, or any number after a `split`. Each is written as
    /// [`Solution::ask`](crate::Solution::ask) reads it.
    pub to: Vec<String>,
}

impl Answer {
    pub(super) fn of(rules: &Rules, reply: &Reply) -> Self {
        let outcome = match reply.outcome {
            mexer_lang::Outcome::Win => Outcome::Win,
            mexer_lang::Outcome::Lose => Outcome::Lose,
            mexer_lang::Outcome::Draw => Outcome::Draw,
        };
        let best_move = match &reply.best {
            Best::Play(part, played) => {
                let line = &rules.moves[played.rule];
                let with = line.named(&played.choice);
                Some(Move {
                    name: line.name.as_ref().map(ToString::to_string),
                    with: with.map(|(name, value)| (name.to_string(), value.to_string())).collect(),
                    part: *part,
                    to: played.to.iter().map(|position| rules.describe(position)).collect(),
                })
            }
            Best::None | Best::NotFound => None,
        };
        Self {
            outcome,
            status: reply.certainty.status(),
            grundy: reply.grundy.as_ref().map(ToString::to_string),
            value: reply.value.as_ref().map(ToString::to_string),
            best_move,
        }
    }
}

/// The answers to an input in the judge's format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdicts {
    /// What the judge expects: the lines for each test.
    pub output: String,
    /// How far it can be trusted.
    pub status: Status,
    /// A test that breaks the input's constraints. A rule that is not proved may be wrong there.
    pub warning: Option<String>,
}

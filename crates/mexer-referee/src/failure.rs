//! Why a claim is not proved.

use mexer_automata::Stopped;
use mexer_claim::Misfit;
use mexer_lang::{Error, EvalError, Exhausted, Int, Move, Outcome, Position, Rules};

/// Why a claim is certainly false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// The counterexample.
    pub position: Position,
    /// What goes wrong there.
    pub flaw: Flaw,
}

/// What goes wrong at a counterexample. Only `Outcome`, `Grundy`, `Score` and `Negative` say that the
/// claim is wrong at that very position; otherwise it is wrong there or after one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The game's outcome is not the claimed one.
    Outcome {
        /// By the claim.
        claimed: Outcome,
        /// By the rules.
        actual: Outcome,
    },
    /// The game's Grundy value is not the claimed one.
    Grundy {
        /// By the claim.
        claimed: Int,
        /// By the rules.
        actual: Int,
    },
    /// The value of a scoring game is not the claimed one.
    Score {
        /// By the claim.
        claimed: Int,
        /// By the rules.
        actual: Int,
    },
    /// By the claim's own account, this move is worth more than the position.
    Exceeds {
        /// The move.
        played: Move,
        /// The claimed value before it.
        claimed: Int,
        /// Its gain, less the claimed value after it.
        worth: Int,
    },
    /// By the claim's own account, every move is worth less than the position's claimed value.
    Unattained(Int),
    /// The claimed Grundy value is negative.
    Negative(Int),
    /// The position is claimed to be both losing and drawn.
    LosingAndDrawn,
    /// By the claim's own account, this move is better than the position allows.
    Move {
        /// The move.
        played: Move,
        /// The claimed outcome before it.
        from: Outcome,
        /// The claimed outcome after it.
        to: Outcome,
    },
    /// This move keeps the claimed Grundy value.
    KeepsValue(Move, Int),
    /// No move reaches a position with this claimed outcome, though the claim needs one.
    NoMoveTo(Outcome),
    /// No move reaches this claimed Grundy value, though the position's own is larger.
    MissesValue(Int),
}

fn adjective(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "winning",
        Outcome::Lose => "losing",
        Outcome::Draw => "drawn",
    }
}

impl Refutation {
    /// The counterexample, then the positions that the move in question leads to, if any.
    pub fn positions(&self) -> impl Iterator<Item = &Position> {
        let after = match &self.flaw {
            Flaw::Move { played, .. }
            | Flaw::Exceeds { played, .. }
            | Flaw::KeepsValue(played, _) => &played.to[..],
            _ => &[],
        };
        std::iter::once(&self.position).chain(after)
    }

    /// The reason in words, with the positions.
    pub fn explain(&self, rules: &Rules) -> String {
        const EITHER: &str = "; so the claim is wrong at one of the two";
        const NEAR: &str = "; so the claim is wrong there, or one move from there";
        let at = rules.describe(&self.position);
        let parts = self.positions().skip(1).map(|part| format!("({})", rules.describe(part)));
        let after = parts.reduce(|sum, part| format!("{sum} + {part}"));
        let after = after.unwrap_or_else(|| "the empty sum".into());
        match &self.flaw {
            Flaw::Outcome { claimed, actual } => {
                format!("{at} is {}, but is claimed {}", adjective(*actual), adjective(*claimed))
            }
            Flaw::Grundy { claimed, actual } => {
                format!("{at} has the Grundy value {actual}, but the claim gives {claimed}")
            }
            Flaw::Score { claimed, actual } => {
                format!("{at} has the value {actual}, but the claim gives {claimed}")
            }
            Flaw::Exceeds { claimed, worth, .. } => format!(
                "{at} has the claimed value {claimed}, but the move to {after} is worth {worth}{EITHER}"
            ),
            Flaw::Unattained(value) => {
                format!("no move from {at} is worth its claimed value {value}{NEAR}")
            }
            Flaw::Negative(value) => format!("at {at} the claim gives the negative value {value}"),
            Flaw::LosingAndDrawn => format!("{at} is claimed both losing and drawn"),
            Flaw::Move { from, to, .. } => format!(
                "{at} is claimed {}, but a move leads to {after}, which is claimed {}{EITHER}",
                adjective(*from),
                adjective(*to)
            ),
            Flaw::KeepsValue(_, value) => {
                format!("a move from {at} to {after} keeps the claimed value {value}{EITHER}")
            }
            Flaw::NoMoveTo(Outcome::Draw) => {
                format!(
                    "{at} is claimed drawn, but no move leads to a claimed drawn position{NEAR}"
                )
            }
            Flaw::NoMoveTo(_) => {
                format!(
                    "{at} is claimed winning, but no move leads to a claimed losing position{NEAR}"
                )
            }
            Flaw::MissesValue(value) => {
                format!("no move from {at} reaches the smaller claimed value {value}{NEAR}")
            }
        }
    }
}

/// Why a claim was neither proved nor refuted.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unknown {
    /// The rules or the claim use something that the checker cannot decide.
    #[error("{0}")]
    Outside(String),
    /// No measure was found, or the certificate's does not fall.
    #[error("no measure shows that the win is reached")]
    NoMeasure,
    /// The budget ran out. More fuel may help only after [`Exhausted::Fuel`].
    #[error(transparent)]
    Budget(#[from] Exhausted),
    /// The rules, or the claim, go wrong at a position, as by dividing by zero.
    #[error("{error}")]
    Fault {
        /// Where.
        position: Position,
        /// The evaluator's error, which names the line and the position.
        error: Error,
    },
    /// An obligation fails at a position, but that does not show the claim to be false.
    #[error("{reason}")]
    Suspicious {
        /// Where.
        position: Position,
        /// What fails, in words that name the position.
        reason: String,
    },
    /// The claim or the certificate does not fit the game.
    #[error("{0}")]
    Invalid(String),
}

/// Every verdict but a theorem: the error of the functions that verify.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The claim is certainly false.
    Refuted(Box<Refutation>),
    /// Nothing could be shown.
    Unknown(Unknown),
    /// An obligation about lists of any length could not be shown.
    Unsettled {
        /// Those of the lists and texts in a model of its failure, which may not be a real one.
        lengths: Vec<usize>,
    },
}

/// The result of a step of verification.
pub type Attempt<T> = Result<T, Failure>;

impl From<Refutation> for Failure {
    fn from(refutation: Refutation) -> Self {
        Self::Refuted(Box::new(refutation))
    }
}

impl<T: Into<Unknown>> From<T> for Failure {
    fn from(reason: T) -> Self {
        Self::Unknown(reason.into())
    }
}

impl From<Misfit> for Unknown {
    fn from(misfit: Misfit) -> Self {
        Self::Invalid(misfit.to_string())
    }
}

impl From<Stopped> for Unknown {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::Interrupted => Exhausted::Time.into(),
            Stopped::States | Stopped::Memory => Exhausted::Memory.into(),
            Stopped::Unsupported(what) => Self::Outside(what),
        }
    }
}

impl Unknown {
    /// The reason for [`Failure::Unsettled`].
    pub fn unsettled() -> Self {
        Self::Outside("no lemma about lists of any length settles an obligation".into())
    }

    /// Why the evaluator gave no value at `position`.
    pub fn evaluating(position: &Position, error: EvalError) -> Self {
        match error {
            EvalError::Fault(error) => Self::Fault { position: position.clone(), error },
            EvalError::Limit(error) => Self::Outside(error.to_string()),
            EvalError::Exhausted(exhausted) => exhausted.into(),
        }
    }
}

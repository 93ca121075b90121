//! Who wins, and what else a judge may ask.

use std::fmt;

use crate::Int;

/// The result of best play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// The player to move can force a win.
    Win,
    /// The opponent can force a win.
    Lose,
    /// Neither can.
    Draw,
}

impl Outcome {
    /// The outcome of a scoring game with this value.
    pub fn of_value(value: &Int) -> Self {
        match value.cmp(&Int::ZERO) {
            std::cmp::Ordering::Greater => Self::Win,
            std::cmp::Ordering::Less => Self::Lose,
            std::cmp::Ordering::Equal => Self::Draw,
        }
    }

    /// The result for the other player.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Win => Self::Lose,
            Self::Lose => Self::Win,
            Self::Draw => Self::Draw,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Draw => "draw",
        })
    }
}

/// What a `print` line may ask about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    /// Whether the player to move wins.
    Wins,
    /// Whether the player to move loses.
    Loses,
    /// Its value. Only a scoring game is asked.
    Value,
    /// Its Grundy value. Only a game in normal play is asked.
    Grundy,
    /// The moves that win, or that keep the value.
    Best,
}

impl Query {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let all = [Self::Wins, Self::Loses, Self::Value, Self::Grundy, Self::Best];
        all.into_iter().find(|query| query.name() == name)
    }

    /// Its name in the language.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Loses => "loses",
            Self::Value => "value",
            Self::Grundy => "grundy",
            Self::Best => "best",
        }
    }
}

//! A match between a person and perfect play, as a dialogue of lines.

mod notation;
mod start;

use std::ops::ControlFlow;

use mexer_check::{Claim, Goal};
use mexer_lang::{Budget, EvalError, Evaluator, Formula, Move, Outcome, Position, Rules, Scope};
use notation::LISTING_STEPS;
pub use start::{Player, usual_start};

use mexer_solve::Oracle;
use mexer_solve::ask::{Best, Reply, plain, spell, tuple};

use crate::Error;
use crate::session::Session;

const MOST_MOVES_SHOWN: usize = 20;

/// A match. Between calls it is the person's turn, or it is over.
pub struct Match<'a> {
    session: &'a Session,
    rules: &'a Rules,
    oracle: Oracle<'a>,
    /// The position, or the parts of a sum.
    parts: Vec<Position>,
    /// What the person faced at each earlier turn.
    earlier: Vec<Vec<Position>>,
    /// Whether the person has been told that the opponent's rule is not proved.
    warned: bool,
    over: bool,
    said: Vec<String>,
}

impl<'a> Match<'a> {
    /// A match from the sum of `parts`, which [`Match::begin`] starts.
    pub fn new(session: &'a Session, parts: Vec<Position>) -> Self {
        Self {
            session,
            rules: session.rules(),
            oracle: session.oracle(),
            parts,
            earlier: Vec::new(),
            warned: false,
            over: false,
            said: Vec::new(),
        }
    }

    /// Whether the game has ended, or the person has left.
    pub fn is_over(&self) -> bool {
        self.over
    }

    /// The lines for the person since the last call.
    pub fn take_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.said)
    }

    /// Explains the game, and makes the first move if it is not the person's.
    pub fn begin(&mut self, first: Player) -> Result<(), Error> {
        // The game is solved now, so that no turn has to wait for it.
        self.consult()?;
        let budget = &self.session.budget();
        self.said.extend(notation::summary(self.rules));
        self.said.push("Type a move, or: hint, moves, undo, help, quit.\n".into());
        if first == Player::Mexer {
            self.show();
            return self.answer(budget);
        }
        self.hand_over(budget)
    }

    /// Acts on a line that the person typed. A line that makes no sense is explained, not an error.
    pub fn respond(&mut self, line: &str) -> Result<(), Error> {
        let (word, budget) = (plain(line), &self.session.budget());
        let names_move = self.rules.moves.iter().any(|rule| rule.name.as_deref() == Some(&word));
        match word.strip_prefix('/').unwrap_or(&word).to_lowercase().as_str() {
            _ if names_move => return self.attempt(line, budget),
            "" => self.show(),
            "quit" | "exit" | "q" => self.over = true,
            "help" | "?" => self.said.extend(notation::help(self.rules)),
            "hint" => self.hint()?,
            "moves" => self.list_moves(budget)?,
            "undo" => self.undo(),
            _ => return self.attempt(line, budget),
        }
        Ok(())
    }

    fn show(&mut self) {
        let rules = self.rules;
        if let [only] = &self.parts[..] {
            return self.said.push(format!("Position: {}", rules.describe(only)));
        }
        self.said.push(format!("Position: a sum of {} parts", self.parts.len()));
        let parts = self.parts.iter().enumerate();
        self.said.extend(parts.map(|(i, part)| format!("  {i}: {}", rules.describe(part))));
    }

    fn undo(&mut self) {
        match self.earlier.pop() {
            Some(parts) => self.parts = parts,
            None => self.said.push("There is no move to take back.".into()),
        }
        self.show();
    }

    fn attempt(&mut self, line: &str, budget: &Budget) -> Result<(), Error> {
        match notation::read(self.rules, &self.parts, line, budget) {
            Ok((index, played)) => {
                self.earlier.push(self.parts.clone());
                self.play("You play", index, played);
                self.answer(budget)
            }
            Err(error) => {
                self.said.push(error.render(false));
                Ok(())
            }
        }
    }

    /// A move as it would be typed, and where it leads.
    fn spell(&self, index: usize, played: &Move) -> String {
        let part = if self.parts.len() > 1 { format!("{index}: ") } else { String::new() };
        format!("{part}{}  ->  {}", spell(self.rules, played), tuple(self.rules, &played.to))
    }

    fn play(&mut self, who: &str, index: usize, played: Move) {
        self.said.push(format!("{who} {}", self.spell(index, &played)));
        self.parts.splice(index..=index, played.to);
    }

    /// Drops the parts that are over, and ends the match if none is left. Otherwise returns some
    /// legal move in the first part.
    fn referee(&mut self, to_move: Player, budget: &Budget) -> Result<Option<Move>, Error> {
        let (mut outcome, mut reason) = (self.rules.stuck(), "no move is left");
        let (mut live, mut first) = (Vec::new(), None);
        for part in &self.parts {
            if let Some(ending) = Evaluator::new(self.rules, budget).ending(part)? {
                (outcome, reason) = (ending, "an ending of the rules is reached");
            } else if let Some(played) = any_move(self.rules, part, budget)? {
                first.get_or_insert(played);
                live.push(part.clone());
            }
        }
        self.parts = live;
        if first.is_none() {
            let verdict = match (outcome, to_move) {
                (Outcome::Draw, _) => "It is a draw.",
                (Outcome::Win, Player::You) | (Outcome::Lose, Player::Mexer) => "You win.",
                _ => "mexer wins.",
            };
            self.said.push(format!("The game is over: {reason}. {verdict}"));
            self.over = true;
        }
        Ok(first)
    }

    fn hand_over(&mut self, budget: &Budget) -> Result<(), Error> {
        if self.referee(Player::You, budget)?.is_some() {
            self.show();
        }
        Ok(())
    }

    /// It fails where the best move is not known, since any other would not be perfect play.
    fn consult(&mut self) -> Result<Reply, Error> {
        let reply = self.session.run(|run| self.oracle.ask(&self.parts, run))?;
        if !reply.certainty.is_certain() && !std::mem::replace(&mut self.warned, true) {
            self.said.push(
                "Note: mexer relies here on a rule that is only tested, so it may err.".into(),
            );
        }
        Ok(reply)
    }

    /// The opponent's turn.
    fn answer(&mut self, budget: &Budget) -> Result<(), Error> {
        let Some(any) = self.referee(Player::Mexer, budget)? else { return Ok(()) };
        let (index, played) = match self.consult()?.best {
            Best::Play(index, played) => (index, played),
            Best::None => (0, any),
            Best::NotFound => {
                return Err(Error::unknown("the best move was not found within the budget"));
            }
        };
        self.play("mexer plays", index, played);
        self.hand_over(&self.session.budget())
    }

    fn hint(&mut self) -> Result<(), Error> {
        let Reply { outcome, certainty, best, .. } = self.consult()?;
        let aim = if outcome == Outcome::Win { "win" } else { "keep a draw" };
        let doubt = if certainty.is_certain() { "" } else { " (not proved)" };
        self.said.push(match best {
            Best::Play(index, played) => {
                format!("You can {aim}{doubt}: {}", self.spell(index, &played))
            }
            Best::NotFound => {
                format!("You can {aim}{doubt}, but the move was not found within the budget.")
            }
            Best::None => format!("Every move loses against best play{doubt}."),
        });
        Ok(())
    }

    fn list_moves(&mut self, budget: &Budget) -> Result<(), Error> {
        let mut evaluator = Evaluator::new(self.rules, budget);
        evaluator.allow_steps(LISTING_STEPS);
        let mut lines = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let cut = evaluator.for_each_move(part, |played| {
                if lines.len() == MOST_MOVES_SHOWN {
                    return ControlFlow::Break(());
                }
                lines.push(format!("  {}", self.spell(index, &played)));
                ControlFlow::Continue(())
            });
            match cut {
                Ok(None) => continue,
                Ok(Some(())) => lines.push("  and more".into()),
                Err(EvalError::Fault(fault)) => return Err(fault.into()),
                Err(_) => lines.push("  and perhaps more".into()),
            }
            break;
        }
        self.said.extend(lines);
        Ok(())
    }
}

/// Some legal move, or `None` if there is certainly none.
fn any_move(rules: &Rules, position: &Position, budget: &Budget) -> Result<Option<Move>, Error> {
    let mut evaluator = Evaluator::new(rules, budget);
    evaluator.allow_steps(LISTING_STEPS);
    if let Ok(first) = evaluator.for_each_move(position, ControlFlow::Break) {
        return Ok(first);
    }
    // If every position counts as losing, any move is a winning one.
    let anything = Claim::losing(Formula::new(rules, Scope::Position, true.into(), &[])?);
    match mexer_prove::find_move(rules, &anything, position, &Goal::Losing, &budget.share(1, 2)) {
        Ok(found) => Ok(found),
        Err(_) => Ok(Evaluator::new(rules, budget).for_each_move(position, ControlFlow::Break)?),
    }
}

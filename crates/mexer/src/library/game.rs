//! A game in the rule language.

use std::fmt;
use std::time::Duration;

use super::solution::Solution;
use crate::session::{Options, Session};
use crate::{Error, gallery};

/// The rules of a game.
#[derive(Clone)]
pub struct Game {
    session: Session,
}

impl Game {
    /// Reads the text of a `.game` file.
    ///
    /// ```
    /// let error = mexer::Game::parse("position n\nmove: m -= 1").unwrap_err();
    /// assert!(error.to_string().contains("line 2"));
    /// ```
    pub fn parse(text: &str) -> Result<Self, Error> {
        Ok(Self { session: Session::new("rules", text, Options::default())? })
    }

    /// A built-in game, such as `wythoff`, or a family member, such as `octal:0.77`.
    pub fn example(name: &str) -> Result<Self, Error> {
        let text = gallery::text(name);
        let text =
            text.ok_or_else(|| Error::invalid(format!("`{name}` is not a built-in game")))??;
        Ok(Self { session: Session::new(name, &text, Options::default())? })
    }

    /// The same game with some params fixed, which are given as in `"k=3 m=10**9"`.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let game = mexer::Game::example("take-1-to-k")?.set("k=3")?;
    /// let answer = game.solve(Duration::from_secs(60))?.ask("x=10**18")?;
    /// assert_eq!(answer.outcome, mexer::Outcome::Lose);
    /// # Ok::<(), mexer::Error>(())
    /// ```
    pub fn set(&self, params: &str) -> Result<Self, Error> {
        let mut game = self.clone();
        game.session.set(&[params.into()]).map(|()| game)
    }

    /// The same game with one of the problem's own tests. No guess that differs from it is offered,
    /// and a certain answer that differs is an error that [is a mismatch](Error::is_mismatch).
    ///
    /// ```
    /// # use std::time::Duration;
    /// let game = mexer::Game::example("alice-brown")?.sample("sample-1", "2 1", "Alice")?;
    /// assert!(game.solve(Duration::from_secs(60)).unwrap_err().is_mismatch());
    /// # Ok::<(), mexer::Error>(())
    /// ```
    pub fn sample(&self, name: &str, input: &str, output: &str) -> Result<Self, Error> {
        let mut game = self.clone();
        game.session.add_sample(name, input, output).map(|()| game)
    }

    /// Looks for the rules of the game and their proofs, for at most about `time`. An easy game
    /// returns at once.
    ///
    /// Finding nothing is not an error: the rules then have [`Status::Unknown`](crate::Status).
    /// It fails if the game itself goes wrong at some position, as by dividing by zero.
    pub fn solve(&self, time: Duration) -> Result<Solution, Error> {
        let mut session = self.session.clone();
        session.options.time = time;
        let findings = session.solve()?;
        Ok(Solution::new(session, findings))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.session.rules().to_string()).finish()
    }
}

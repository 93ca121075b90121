//! A solved game, and the questions that it answers.

use std::fmt;
use std::time::Duration;

use mexer_lang::{Budget, Rules};

use super::{Answer, Rule, Verdicts, with_large_stack};
use crate::Error;
use crate::ask::{Best, Oracle, question};
use crate::emit::{self, Header, emit};
use crate::judge::{self, Judge, Method};
use crate::solve::Findings;

/// A language that [`Solution::emit`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C++17.
    Cpp,
    /// Rust 1.70.
    Rust,
    /// Python 3.8.
    Python,
}

/// What [`Game::solve`](crate::Game::solve) found.
///
/// Each question may take as long again as `solve` was allowed. One that is not settled by then
/// fails with an error that [is unknown](Error::is_unknown).
#[derive(Clone)]
pub struct Solution {
    rules: Rules,
    findings: Findings,
    time: Duration,
}

impl Solution {
    pub(super) fn new(rules: Rules, findings: Findings, time: Duration) -> Self {
        Self { rules, findings, time }
    }

    /// The positions where the player to move loses.
    pub fn losing(&self) -> Rule {
        Rule::of(&self.findings.losing)
    }

    /// The drawn positions, if some were found. Otherwise a proved [`losing`](Self::losing) rule
    /// also says that there are none.
    pub fn drawn(&self) -> Option<Rule> {
        self.findings.drawn.as_ref().map(Rule::of)
    }

    /// The Grundy values. They get only a short search, unless the game needs them.
    pub fn grundy(&self) -> Rule {
        Rule::of(&self.findings.grundy)
    }

    /// Says who wins a position of any size, and by which move.
    ///
    /// The position is written as for `mexer ask`: `"x=8 y=10**18"`, `"a=[3,4,5]"` or `"s=abc"`.
    /// A list in place of an integer is a sum of games.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let nim = mexer::Game::example("nim3")?.solve(Duration::from_secs(60))?;
    /// let answer = nim.ask("a=1 b=2 c=10**30")?;
    /// assert_eq!(answer.outcome, mexer::Outcome::Win);
    /// assert_eq!(answer.best_move.unwrap().to, ["a = 1, b = 2, c = 3"]);
    /// # Ok::<(), mexer::Error>(())
    /// ```
    pub fn ask(&self, position: &str) -> Result<Answer, Error> {
        with_large_stack(|| {
            let budget = Budget::new(self.time);
            let parts = question(&self.rules, &[position.into()], &budget)?;
            let reply = Oracle::new(&self.rules, &self.findings).reply(&parts, &budget)?;
            if let Best::NotFound = reply.best {
                let (outcome, status) = (reply.outcome, reply.status);
                return Err(Error::unknown(format!(
                    "it is a {outcome} ({status}), but the move was not found in time"
                )));
            }
            Ok(Answer::of(&self.rules, &reply))
        })
    }

    /// Answers the text of an input file, in the format of the game's `input` line.
    pub fn judge(&self, input: &str) -> Result<Verdicts, Error> {
        with_large_stack(|| {
            let (rules, budget) = (&self.rules, Budget::new(self.time));
            let tests = judge::read_tests(rules, &mexer_lang::decode(input.as_bytes()), &budget)?;
            let broken = judge::check_tests(rules, &tests, &budget)?;
            let answerer = self.findings.answerer.as_ref();
            let method = answerer.map_or(Method::Search, |answerer| answerer.method.clone());
            let mut judge = Judge::new(rules, method);
            let mut output = String::new();
            for test in &tests {
                budget.check()?;
                output.extend([rules.output.of(judge.outcome(test, &budget)?), "\n"]);
            }
            let warning = broken.map(|(number, why)| {
                format!("test {number} is outside the input's constraints: {why}")
            });
            let status = answerer.map_or(judge.searched_status(), |found| found.answer.status);
            Ok(Verdicts { output, status, warning })
        })
    }

    /// The source of a program that answers the game's `input`. Its opening comment gives the
    /// rule and its status, which may be less than proved.
    pub fn emit(&self, language: Language) -> Result<String, Error> {
        judge::input_of(&self.rules)?;
        let answerer = self.findings.answerer.as_ref();
        let answerer = answerer
            .ok_or_else(|| Error::unknown("no way to answer the judge's tests was found"))?;
        let status = answerer.answer.status;
        let header = Header {
            status: &status.to_string(),
            certain: status.is_certain(),
            basis: &answerer.answer.basis(),
        };
        let language = match language {
            Language::Cpp => emit::Language::Cpp,
            Language::Rust => emit::Language::Rust,
            Language::Python => emit::Language::Python,
        };
        with_large_stack(|| Ok(emit(&self.rules, &answerer.method, &header, language)?.source))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Solution");
        fields.field("losing", &self.losing()).field("drawn", &self.drawn());
        fields.field("grundy", &self.grundy()).finish_non_exhaustive()
    }
}

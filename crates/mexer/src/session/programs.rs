//! The program to submit, and tests for other programs.

use mexer_emit::{Emitted, Header, Language, Method, emit};
use mexer_input::input_of;
use mexer_solve::{Answer, Answerer, Error, Goal, Status};

use super::core::{Session, with_large_stack};
use crate::testing::Reference;

/// A program that answers the judge's tests.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its one file.
    pub text: String,
    /// How far its answers can be trusted.
    pub status: Status,
    /// What the user should know before submitting it.
    pub warnings: Vec<String>,
}

impl Session {
    /// The program to submit. Unless the options allow a guess, there is only one that is certain.
    pub fn emit(&self, language: Language) -> Result<Source, Error> {
        input_of(self.rules())?;
        self.require_basic_judge("`emit`")?;
        let findings = self.findings(Goal::Program)?;
        let Some(Answerer { method, answer, .. }) = findings.answerer else {
            let reason = findings.judge.and_then(|judge| judge.reason).unwrap_or_default();
            return Err(Error::unknown(reason).hint(
                "`mexer solve` shows what is known; `--time SECONDS` allows a longer search; `--search` writes a brute force",
            ));
        };
        let is_guess = !answer.status.is_certain();
        if is_guess && !self.options.guess {
            return Err(Error::unknown("no rule is certain, so there is no program")
                .hint(answer.as_unused_guess()));
        }
        let mut source = self.write(&method, answer.status, &answer.basis(), language)?;
        source.warnings.extend(is_guess.then(|| answer.as_guess()));
        Ok(source)
    }

    /// An exact search, even if it is too slow for the largest tests.
    pub fn emit_search(&self, language: Language) -> Result<Source, Error> {
        self.require_basic_judge("`emit`")?;
        self.run(|run| self.oracle().check_samples(run.search.fuel() / 20, run))?;
        self.write(
            &Method::Search,
            Status::Computed,
            "each test on which the search ends",
            language,
        )
    }

    fn write(
        &self,
        method: &Method,
        status: Status,
        basis: &str,
        language: Language,
    ) -> Result<Source, Error> {
        let header = Header { status: &status.to_string(), certain: status.is_certain(), basis };
        let Emitted { source, warnings } =
            with_large_stack(|| Ok(emit(self.rules(), method, &header, language)?))?;
        Ok(Source { text: source, status, warnings })
    }

    /// The right answers, for `stress` and `cases`; and the judge's rule, if there is one.
    pub fn reference(&self) -> Result<(Reference<'_>, Option<Answer>), Error> {
        input_of(self.rules())?;
        self.require_basic_judge("making tests")?;
        let findings = self.findings(Goal::Program)?;
        let reference =
            Reference::new(self.rules(), &findings, self.options.guess, &self.options.budget);
        Ok((reference, findings.answerer.map(|answerer| answerer.answer)))
    }
}

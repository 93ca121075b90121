//! The program to submit, and tests for other programs.

use mexer_compact::Compact;
use mexer_emit::coverage::{Coverage, by_parts, by_period};
use mexer_emit::{Emitted, Header, Language, Method, emit, emit_function};
use mexer_input::input_of;
use mexer_lang::Rules;
use mexer_solve::{Answer, Answerer, Error, Findings, Goal, Status};

use super::core::{Options, Session, with_large_stack};
use crate::testing::Reference;

/// Beside a search that was measured to take longer, a quicker way is sought.
const SLOW_SECONDS: f64 = 0.5;
/// A search is measured without its cut-offs, and few tests are as hard as the limits allow, so one
/// that takes up to this may still be accepted.
const HOPELESS_SECONDS: f64 = 200.0;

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

type Writer = fn(&Rules, &Method, &Header<'_>, Language) -> Result<Emitted, mexer_emit::Error>;

/// How a program answers, and what that rests on.
struct Way {
    method: Method,
    /// An exact search needs none.
    answer: Option<Answer>,
    basis: String,
}

impl Way {
    fn of(method: Method, answer: Answer) -> Self {
        Self { method, basis: answer.basis(), answer: Some(answer) }
    }

    fn status(&self) -> Status {
        self.answer.as_ref().map_or(Status::Computed, |answer| answer.status)
    }

    fn is_slow_search(&self) -> bool {
        matches!(self.method, Method::Search { measured: Some(own), .. } if own.seconds > SLOW_SECONDS)
    }
}

impl From<Answerer> for Way {
    fn from(Answerer { method, answer, .. }: Answerer) -> Self {
        Self::of(method, answer)
    }
}

impl From<Coverage> for Way {
    fn from(coverage: Coverage) -> Self {
        Self { basis: coverage.to_string(), method: coverage.method, answer: None }
    }
}

/// The most certain rule about positions.
fn by_positions(findings: &Findings) -> Option<Way> {
    let rules = [(&findings.outcomes, &findings.losing), (&findings.values, &findings.grundy)];
    let ways = rules.into_iter().filter_map(|(known, answer)| {
        Some(Way::of(Method::Claim(known.as_ref()?.claim().clone()), answer.clone()))
    });
    ways.min_by_key(|way| !way.status().is_certain())
}

/// The language that a word such as `cpp` names.
pub fn language(name: &str) -> Result<Language, Error> {
    let is_named = |own: &Language| own.flags().iter().any(|flag| flag.eq_ignore_ascii_case(name));
    Language::ALL.into_iter().find(is_named).ok_or_else(|| {
        let names = Language::ALL.map(|own| own.flags()[0]).join(", ");
        Error::invalid(format!("there is no language `{name}`")).hint(format!("there are {names}"))
    })
}

impl Session {
    /// The program to submit. Unless the options allow a guess, there is only one that is certain.
    pub fn emit(&self, language: Language) -> Result<Source, Error> {
        self.emit_by(language, emit)
    }

    /// The rule about positions as a function, without `main` or input. Without such a rule, it is
    /// a function that answers one test.
    pub fn emit_function(&self, language: Language) -> Result<Source, Error> {
        if self.rules().input.is_ok() {
            return self.emit_by(language, emit_function);
        }
        let findings = self.findings(Goal::Everything)?;
        let reason = findings.losing.reason.clone();
        self.write_if_allowed(by_positions(&findings).ok_or(reason), language, emit_function)
    }

    fn emit_by(&self, language: Language, writer: Writer) -> Result<Source, Error> {
        input_of(self.rules())?;
        let findings = self.findings(Goal::Program)?;
        let way = findings.answerer.clone().map(Way::from);
        let way = way.ok_or(findings.judge.clone().and_then(|judge| judge.reason));
        let is_certain = way.as_ref().is_ok_and(|way| way.status().is_certain());
        let is_slow = way.as_ref().is_ok_and(|way| way.is_slow_search());
        // A program that is too slow is better than none, but not than a guess that was asked for.
        let has_guess = way.is_ok() && self.options.guess;
        let exact = if is_certain && !is_slow { None } else { self.quickest_exact(&findings)? };
        let Some((exact, fits)) = exact.filter(|&(_, fits)| fits || !has_guess) else {
            return self.write_if_allowed(way, language, writer);
        };
        let mut source = self.write(&exact, language, writer)?;
        let guess = way.ok().and_then(|way| way.answer).filter(|_| !fits);
        source.warnings.extend(guess.as_ref().map(Answer::as_unused_guess));
        Ok(source)
    }

    /// A certain way that does what `judge` does for each test, and whether it fits a judge's time.
    fn quickest_exact(&self, findings: &Findings) -> Result<Option<(Way, bool)>, Error> {
        let rules = self.rules();
        self.run(|run| {
            let by_digits = || self.oracle().knowing(findings).by_digits(run).map(Way::from);
            if let Some(quick) = by_period(rules).map(Way::from).or_else(by_digits) {
                return Ok(Some((quick, true)));
            }
            let seconds = |own: &Coverage| own.seconds().unwrap_or_default();
            let search = findings.search().filter(|own| seconds(own) <= HOPELESS_SECONDS);
            let measured = search.cloned().into_iter().chain(by_parts(rules, &run.finish));
            let quickest = measured.min_by(|a, b| seconds(a).total_cmp(&seconds(b)));
            Ok(quickest.map(|own| (own.clone().into(), own.fits())))
        })
    }

    /// Without a way, there may be a reason.
    fn write_if_allowed(
        &self,
        way: Result<Way, Option<String>>,
        language: Language,
        writer: Writer,
    ) -> Result<Source, Error> {
        let way = way.map_err(|reason| {
            Error::unknown(reason.unwrap_or("no rule was found, and no search that fits the constraints".into())).hint(
                "`mexer solve` shows what is known; `--time SECONDS` allows a longer search; `--search` writes a brute force",
            )
        })?;
        let guess = way.answer.as_ref().filter(|answer| !answer.status.is_certain());
        if let Some(guess) = guess.filter(|_| !self.options.guess) {
            return Err(Error::unknown("no rule is certain, so there is no program")
                .hint(guess.as_unused_guess()));
        }
        let mut source = self.write(&way, language, writer)?;
        source.warnings.extend(guess.map(Answer::as_guess));
        Ok(source)
    }

    /// An exact search, even if it is too slow for the largest tests. It is a whole program, or
    /// else a `function`.
    pub fn emit_search(&self, language: Language, function: bool) -> Result<Source, Error> {
        self.run(|run| self.oracle().check_samples(run.search.fuel() / 20, run))?;
        let compact = with_large_stack(|| Ok(mexer_compact::compact(self.rules())))?;
        let compact = compact.and_then(Compact::if_quicker).map(Into::into);
        let way = Way {
            method: Method::Search { compact, measured: None },
            answer: None,
            basis: "each test on which the search ends".into(),
        };
        self.write(&way, language, if function { emit_function } else { emit })
    }

    fn write(&self, way: &Way, language: Language, writer: Writer) -> Result<Source, Error> {
        let status = way.status();
        let header =
            Header { status: &status.to_string(), certain: status.is_certain(), basis: &way.basis };
        let Emitted { source, warnings } =
            with_large_stack(|| Ok(writer(self.rules(), &way.method, &header, language)?))?;
        Ok(Source { text: source, status, warnings })
    }

    /// The right answers, for `stress` and `cases`; and the judge's rule, if there is one.
    pub fn reference(&self) -> Result<(Reference<'_>, Option<Answer>), Error> {
        input_of(self.rules())?;
        let findings = match self.findings(Goal::Program) {
            // The rules may fail at positions that no test reaches.
            Err(error) if error.is_fault() && self.rules().judge_extension().is_some() => None,
            findings => Some(findings?),
        };
        let Options { guess, budget, .. } = &self.options;
        let reference = Reference::new(self.rules(), findings.as_ref(), *guess, budget);
        Ok((reference, findings.and_then(|own| own.answerer).map(|answerer| answerer.answer)))
    }
}

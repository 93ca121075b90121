//! A game, the user's options, and what has been found.

use std::sync::Arc;
use std::time::Duration;

use mexer_lang::{Budget, Extension, Name, Rules, Value, normalised};
use mexer_solve::{Error, Findings, Goal, Oracle, Run, Sample, Sought, ask};

/// Deep rules make deep recursions. The pages are touched only when they are needed.
const STACK_BYTES: usize = 128 << 20;

/// Runs `work` on a stack of its own, unless the caller's is large.
pub fn with_large_stack<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    if stacker::remaining_stack().is_some_and(|left| left > STACK_BYTES / 8 * 7) {
        return work();
    }
    // `stacker` would panic where the address space is limited.
    let room = std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(STACK_BYTES * 9 / 8);
    room.map_err(|_| Error::unknown("the system leaves too little memory to start"))?;
    stacker::grow(STACK_BYTES, work)
}

/// What holds for every call of a session.
#[derive(Clone)]
pub struct Options {
    /// How long each call may search.
    pub time: Duration,
    /// Whether a rule that is only tested may answer where nothing certain does.
    pub guess: bool,
    /// The cap on memory, and the host's way to stop a call. It has no deadline.
    pub budget: Budget,
    /// Is told what is being done, in words.
    pub progress: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Default for Options {
    fn default() -> Self {
        let (time, budget) = (Duration::from_secs(10), Budget::unlimited());
        Self { time, guess: false, budget, progress: Arc::new(|_| {}) }
    }
}

/// One game. Each call searches as far as it needs, unless [`solve`](Self::solve) has been called:
/// then all work from what that found.
#[derive(Clone)]
pub struct Session {
    /// They may be changed between calls.
    pub options: Options,
    rules: Rules,
    /// What the tactics may read of them.
    studied: Rules,
    samples: Vec<Sample>,
    findings: Option<Findings>,
}

impl Session {
    /// Reads the text of a `.game` file. Errors will call it `name`.
    pub fn new(name: &str, text: &str, options: Options) -> Result<Self, Error> {
        let rules = with_large_stack(|| Ok(Rules::parse_named(name, text)?))?;
        let studied = with_large_stack(|| Ok(rules.clone().without_extended_judge()))?;
        Ok(Self { options, rules, studied, samples: Vec::new(), findings: None })
    }

    /// Fixes params, which are given as in `k=3`.
    pub fn set(&mut self, params: &[String]) -> Result<(), Error> {
        self.fix(&self.run(|run| ask::param_values(&self.rules, params, &run.search))?)
    }

    /// Fixes params to these values.
    pub fn fix(&mut self, params: &[(Name, Value)]) -> Result<(), Error> {
        if !params.is_empty() {
            self.rules =
                self.run(|run| ask::fix_params(self.rules.clone(), params, &run.search))?;
            self.studied = with_large_stack(|| Ok(self.rules.clone().without_extended_judge()))?;
            self.findings = None;
            let reread = |sample: &Sample| sample.reread(&self.rules, &self.budget());
            self.samples = self.samples.iter().map(reread).collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    /// Puts a Nim heap of at most `most` beside the game, as one more variable. The sum loses just
    /// where the heap is the Grundy value of the rest. It has no judge, and no claim.
    pub fn add_heap(&mut self, most: u32) -> Result<(), Error> {
        self.rules = with_large_stack(|| super::heap::beside(&self.rules, most))?;
        (self.studied, self.samples, self.findings) = (self.rules.clone(), Vec::new(), None);
        Ok(())
    }

    /// Adds one of the problem's own tests. From now on no guess that differs from it is used, and
    /// a certain answer that differs is an error.
    pub fn add_sample(&mut self, name: &str, input: &str, output: &str) -> Result<(), Error> {
        let [input, output] = [input, output].map(normalised);
        let sample =
            self.run(|run| Sample::read(&self.rules, name, &input, &output, &run.search))?;
        self.samples.push(sample);
        self.findings = None;
        Ok(())
    }

    /// The rules, with any params fixed.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The same play, without a judge's format that only exact search can answer.
    pub(crate) fn studied(&self) -> &Rules {
        &self.studied
    }

    /// Fails if the game's play has an extension, which `command` does not handle.
    pub fn require_basic(&self, command: &str) -> Result<(), Error> {
        decline(command, self.rules.extension())
    }

    /// Looks for every rule of the game, and their proofs.
    pub fn solve(&mut self) -> Result<Findings, Error> {
        let findings = self.findings(Goal::Everything)?;
        Ok(self.findings.insert(findings).clone())
    }

    /// Spends all the time on one rule. It fails if the game has no such rule.
    pub fn solve_for(&self, sought: Sought) -> Result<Findings, Error> {
        match sought {
            Sought::Grundy if !self.rules.normal_play() => {
                return Err(Error::invalid(mexer_guess::Miss::NoGrundy.to_string()));
            }
            Sought::Value if !self.rules.is_scoring() => {
                return Err(Error::invalid("only a game with scores has values")
                    .hint("`--for grundy` seeks Grundy values"));
            }
            Sought::Judge => _ = mexer_input::input_of(&self.rules)?,
            _ => {}
        }
        self.findings(Goal::Only(sought))
    }

    /// A budget of the user's time, from now on.
    pub(crate) fn budget(&self) -> Budget {
        self.options.budget.capped(self.options.time)
    }

    pub(crate) fn run<T>(&self, work: impl FnOnce(&Run) -> Result<T, Error>) -> Result<T, Error> {
        let Options { time, budget, progress, .. } = &self.options;
        with_large_stack(|| work(&Run::new(budget, *time, &**progress)))
    }

    pub(crate) fn oracle(&self) -> Oracle<'_> {
        let oracle = Oracle::new(&self.rules, &self.samples, self.options.guess);
        self.findings.iter().fold(oracle, Oracle::knowing)
    }

    pub(crate) fn findings(&self, goal: Goal) -> Result<Findings, Error> {
        self.findings.clone().map_or_else(|| self.run(|run| self.oracle().solve(goal, run)), Ok)
    }
}

fn decline(command: &str, extension: Option<Extension>) -> Result<(), Error> {
    let Some(extension) = extension else { return Ok(()) };
    Err(Error::unknown(format!("{command} does not work yet on a game with {extension}"))
        .hint("`judge`, `ask` and `table` answer by exact search"))
}

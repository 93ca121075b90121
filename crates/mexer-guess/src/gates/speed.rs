//! Whether a formula has a value, and is fast enough, at the limits of the input.
//!
//! Its steps are counted on tests with the largest numbers at two lengths, and extended to the
//! greatest length by the power that they grow with.

use mexer_lang::{Budget, EvalError, Evaluator, Formula, Int, Repeat, Rules, Scope, Start, Value};

use crate::Miss;
use crate::evidence::afforded;
use mexer_input::{Generator, Scale, Space};

/// The steps allowed for the largest test: about a second in a compiled program.
const LIMIT: f64 = 2e8;
/// The same for each of many tests without lists, or a position of a game without a judge.
const LIMIT_OF_MANY: f64 = 1e6;
/// No measurement is longer than this.
const MOST_MEASURED: f64 = 1e7;
/// The longer of the two lengths is this many times the shorter.
const RATIO: usize = 4;
/// Growth by a lower power than this is linear growth and noise.
const LEAST_POWER: f64 = 1.5;

/// Why `formula` is no answer at the limits, if it is not.
pub(super) fn objection(
    rules: &Rules,
    formula: &Formula,
    budget: &Budget,
) -> Result<Option<String>, Miss> {
    let input = rules.input.as_ref().ok();
    let space = Space::of(rules, Scope::Input).unwrap_or_else(|_| Space::positions(rules));
    let lengths = space.bounds.fields.iter().map(|field| match field.length.greatest() {
        Some(greatest) => greatest.to_usize().unwrap_or(usize::MAX),
        None => 1000,
    });
    let longest = lengths.max().unwrap_or(0).min(mexer_lang::limits::LENGTH);
    let single = input.is_some_and(|input| matches!(input.repeat, Repeat::Once));
    let limit = if single || longest > 0 { LIMIT } else { LIMIT_OF_MANY };
    // The parts of a sum are answered one by one, so a few tell as much as many.
    let by_parts = formula.scope() == Scope::Position
        && input.is_some_and(|input| matches!(input.start, Start::Split(_)));
    let long = longest.min(if by_parts { 16 } else { 512 });
    let scale_up = longest.max(1) as f64 / long.max(1) as f64;

    let mut trial = Trial { generator: Generator::over(space, 0), formula, budget };
    let allowed = (limit / scale_up).min(MOST_MEASURED) as u64;
    let slow = || Ok(Some("it is too slow at the limits of the input".to_owned()));
    let mut steps = [1.0; 2];
    for (steps, length) in steps.iter_mut().zip([long / RATIO, long]) {
        match trial.most_steps(length, allowed) {
            Ok(most) => *steps = most.max(1) as f64,
            Err(EvalError::Fault(error) | EvalError::Limit(error)) => {
                return Ok(Some(format!("at the limits of the input, {}", error.message())));
            }
            Err(exhausted) => return afforded::<()>(Err(exhausted)).and_then(|_| slow()),
        }
    }
    let power = (steps[1] / steps[0]).log(RATIO as f64).min(3.0);
    let power =
        if power < LEAST_POWER || by_parts || steps[1] < 8.0 * long as f64 { 1.0 } else { power };
    if steps[1] * scale_up.powf(power) > limit { slow() } else { Ok(None) }
}

struct Trial<'t> {
    generator: Generator<'t>,
    formula: &'t Formula,
    budget: &'t Budget,
}

impl Trial<'_> {
    /// The most steps over a few tests: with every number near its limit, and with a mixture.
    fn most_steps(&mut self, length: usize, allowed: u64) -> Result<u64, EvalError> {
        let full = Scale { length, ..Scale::limits() };
        let mixed = Scale { full: false, ..full.clone() };
        let small_params = Scale { param: Int::from(3), ..full.clone() };
        // These are measured even where large numbers drag a length along, as in `k <= n`.
        let modest = Scale { full: true, ..Scale::new(length, length) };
        let scales = [&full, &small_params, &mixed, &full, &mixed, &mixed, &modest];
        let mut most = 0;
        for scale in scales.into_iter().cycle().take(if length == 0 { 28 } else { scales.len() }) {
            let Some(test) = self.generator.test(scale, self.budget) else { continue };
            if test.iter().filter_map(Value::length).any(|own| own > 2 * length + 16) {
                continue;
            }
            let mut evaluator = Evaluator::new(self.generator.space.rules, self.budget);
            evaluator.allow_steps(allowed);
            for row in self.rows(test) {
                evaluator.formula(self.formula, &row)?;
            }
            most = most.max(evaluator.steps());
        }
        self.budget.check()?;
        Ok(most)
    }

    /// What the formula is asked for a test: nothing, if the start is too large to build.
    fn rows(&self, test: Vec<Value>) -> Vec<Vec<Value>> {
        if self.formula.scope() == self.generator.space.scope {
            return vec![test];
        }
        let mut evaluator = Evaluator::new(self.generator.space.rules, self.budget);
        evaluator.allow_steps(50_000);
        evaluator.start(&test).unwrap_or_default().into_iter().map(|part| part.0).collect()
    }
}

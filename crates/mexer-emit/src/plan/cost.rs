//! What a search costs, and whether that fits a judge's time.

use mexer_analysis::{Analysis, Facts, Fields, Reach, Replies, count_positions};
use mexer_lang::{Clause, Domain, Input, Repeat, Rules};

use super::{Layout, MOST_CELLS, Plan, Study, Sweep, Walk, count_cells};
use crate::method::Measured;

/// About a second of compiled code. A step is one operator or one element of a list.
const MOST_STEPS: u64 = 500_000_000;
const NANOS_PER_STEP: u64 = 2;
/// The steps that one look-up in a hash table counts for, and those for each element of its key.
const LOOKUP_STEPS: u64 = 40;
const KEY_ELEMENT_STEPS: u64 = 10;
/// These fit in 256 MB.
const MOST_KEYS: u64 = 2_000_000;
const MOST_KEY_ELEMENTS: u64 = 20_000_000;
const MOST_EDGES: u64 = 15_000_000;
/// How many tests are reckoned with when the constraints do not say.
const USUAL_TESTS: u64 = 100;
const USUAL_SECONDS: f64 = 2.0;

#[derive(Default)]
pub struct Cost {
    /// Bounds on the positions of one search, and on the steps of a file.
    pub positions: u64,
    pub steps: u64,
    /// Whether `steps` reckons with a number of tests that the constraints do not give.
    guessed_tests: bool,
    /// Whether the search is known to end, within its memory.
    safe: bool,
    /// If the bounds reckon with a short period: the most rows that it is looked for in.
    pub most_rows: Option<i64>,
    measured: Option<Measured>,
}

impl Cost {
    /// `starts` bounds the positions that one test asks about.
    pub(super) fn of(
        plan: &Plan<'_>,
        study: &Study<'_, '_>,
        starts: u64,
        measured: Option<Measured>,
    ) -> Self {
        let Study { rules, input, fields, reach, .. } = *study;
        let (params, ranges) = reach.positions.globals.split_at(rules.param_count);
        let (mut positions, from_one_start) = count_positions(rules, ranges, starts);
        if plan.keyed.len() + plan.setting.len() > ranges.len() {
            let settings = plan.keyed.iter().chain(&plan.setting).filter_map(|&i| params.get(i));
            let settings = settings
                .map(|range| Some(range.int().size()).filter(|&n| n > 0).unwrap_or(u64::MAX));
            positions = positions.saturating_mul(settings.fold(1, u64::saturating_mul).min(starts));
        }
        let keys = plan.keyed.iter().map(|&i| &reach.positions.globals[i]);
        let key_length = keys.map(elements).fold(0, u64::saturating_add);
        let (mut successors, mut steps, mut most_rows) = (reach.successors, reach.steps, None);
        let mut lookup = match plan.layout {
            Layout::Array => 4,
            _ => key_length.saturating_mul(KEY_ELEMENT_STEPS).saturating_add(LOOKUP_STEPS),
        };
        let fits = plan.layout == Layout::Array
            || positions <= MOST_KEYS && positions.saturating_mul(key_length) <= MOST_KEY_ELEMENTS;
        let safe = match &plan.walk {
            Walk::Sweep(sweep) => {
                let one = without_runs(study, sweep);
                let passes = 1 + u64::from(sweep.marks);
                (successors, steps, lookup) =
                    (one.successors, one.steps.saturating_mul(passes), 2 * passes);
                if let Some(repetition) = &sweep.repetition {
                    positions = count_cells(&plan.axes[1..]).saturating_mul(repetition.usual());
                    most_rows = Some(repetition.most);
                }
                true
            }
            Walk::Backward(_) => {
                (steps, lookup) = (0, 2);
                true
            }
            _ => {
                fits && (!plan.may_cycle
                    || plan.draws && positions.saturating_mul(successors) <= MOST_EDGES)
            }
        };
        let tests =
            if plan.shared && !from_one_start { Some(1) } else { count_tests(rules, input) };
        let each = successors.saturating_add(1).saturating_mul(lookup).saturating_add(steps);
        let (_, printing) = fields.prints(rules, input, Replies::ANY, &mut Facts::default());
        let steps = positions.saturating_mul(each).saturating_mul(tests.unwrap_or(USUAL_TESTS));
        Self {
            positions,
            steps: steps.saturating_add(printing),
            guessed_tests: tests.is_none(),
            safe: safe && starts <= MOST_CELLS,
            most_rows,
            measured,
        }
    }

    pub fn is_affordable(&self) -> bool {
        self.safe && self.steps <= MOST_STEPS
    }

    /// What the search costs in a language, and whether a judge's time is likely to be enough.
    pub fn describe(&self, language: &str, step_nanos: u64) -> (String, bool) {
        let (mut cost, seconds) = match (self.measured, self.most_rows) {
            (_, Some(rows)) if self.is_affordable() => {
                let cost = format!(
                    "that of finding a period, which is confirmed by the periodicity theorem. It fails if there is none among the first {rows} rows"
                );
                return (cost, true);
            }
            _ if self.is_affordable() => {
                let tests = if self.guessed_tests {
                    format!(" for {USUAL_TESTS} tests")
                } else {
                    String::new()
                };
                let cost = format!(
                    "at most {} positions, and about {} steps{tests}",
                    self.positions, self.steps
                );
                (cost, (self.steps * NANOS_PER_STEP) as f64 / 1e9)
            }
            (Some(Measured { positions, steps, seconds, .. }), _) => (
                format!(
                    "measured, not bounded: about {positions} positions and {steps} steps at the limits"
                ),
                seconds,
            ),
            _ => {
                return (
                    "no bound was found that fits a judge's time. Large tests may not finish"
                        .into(),
                    false,
                );
            }
        };
        let seconds = seconds * (step_nanos / NANOS_PER_STEP) as f64;
        if seconds >= USUAL_SECONDS {
            cost += &format!(". {language} may need {} seconds for that, or more", seconds.floor());
        }
        (cost, seconds < USUAL_SECONDS)
    }
}

/// A bound on the elements of a value, at every depth.
fn elements(range: &mexer_analysis::Range) -> u64 {
    match range.length().high.count() {
        0 => 0,
        length => length.saturating_mul(elements(&range.item()).saturating_add(1)),
    }
}

/// The work at one position, where a loop that is done away with has one round.
fn without_runs(study: &Study<'_, '_>, sweep: &Sweep) -> Reach {
    let mut rules = study.rules.clone();
    for (rule, _) in rules.moves.iter_mut().zip(&sweep.runs).filter(|(_, run)| run.is_some()) {
        if let Some(Clause::For(_, domain)) = rule.clauses.last_mut()
            && let Domain::Range { from, .. } = domain
        {
            *domain = Domain::Let(from.clone());
        }
    }
    let mut one = Reach::one_move(&rules, &study.reach.positions, &mut Facts::default());
    one.steps =
        sweep.runs.iter().flatten().map(|run| run.steps()).fold(one.steps, u64::saturating_add);
    one
}

fn count_tests(rules: &Rules, input: &Input) -> Option<u64> {
    match &input.repeat {
        Repeat::Once => Some(1),
        Repeat::CasesOf(count) => {
            let fields = Fields::stated(rules, input);
            let mut facts = Facts::default();
            let mut analysis = Analysis::new(&mut facts, &rules.helpers, &[]);
            analysis
                .settle(|analysis| analysis.range(count, &fields.env))
                .int()
                .high
                .finite()?
                .to_u64()
        }
        _ => None,
    }
}

//! How an emitted program searches a game, and a bound on what that costs.

use mexer_lang::{Expr, ExprKind, Input, Outcome, Repeat, Rules, Slot, Start};

use mexer_analysis::{Analysis, Changes, Facts, Fields, Range, Reach, count_positions, may_fail};

/// About a second of compiled code. A step is one operator or one element of a list.
const MOST_STEPS: u64 = 500_000_000;
/// The steps that one look-up in a map counts for, and those for each element of its key.
const LOOKUP_STEPS: u64 = 100;
const KEY_ELEMENT_STEPS: u64 = 10;
/// These fit in 256 MB.
const MOST_CELLS: u64 = 16_000_000;
const MOST_KEYS: u64 = 1_000_000;
const MOST_KEY_ELEMENTS: u64 = 20_000_000;
/// How many tests are reckoned with when the constraints do not say.
const USUAL_TESTS: u64 = 100;
const USUAL_SECONDS: u64 = 2;

pub enum Walk {
    /// Through an array, with one axis for each variable.
    Sweep(Vec<Axis>),
    /// With a map of known values. Every play must end.
    DepthFirst,
    /// Over the whole graph of what can be reached, which may have cycles.
    Retrograde,
}

pub struct Axis {
    pub least: u64,
    /// One more than the greatest value.
    pub size: u64,
    /// The outermost loop has the least rank.
    pub rank: usize,
    /// Moves raise it, so its loop runs downwards.
    pub rises: bool,
    pub never_grows: bool,
}

pub struct Plan {
    pub walk: Walk,
    /// Whether Grundy values are needed, and not only outcomes.
    pub grundy: bool,
    /// Whether a test may be drawn.
    pub draws: bool,
    /// Whether no order was found that every move follows.
    pub may_cycle: bool,
    /// A bound on the value of a position.
    pub largest_value: u64,
    /// Whether one search serves all the tests of a file.
    pub shared: bool,
    /// Bounds on the positions of one search, the cells of its array, and the steps of a file.
    pub positions: u64,
    pub cells: u64,
    pub steps: u64,
    /// Whether `steps` reckons with a number of tests that the constraints do not give.
    guessed_tests: bool,
    /// Whether the search is known to end, within its memory.
    safe: bool,
}

impl Plan {
    /// Also records in `facts` the ranges of all that the search evaluates.
    pub fn new(rules: &Rules, input: &Input, fields: &Fields, facts: &mut Facts) -> Self {
        let (start, parts) = fields.start(rules, input, facts);
        let reach = Reach::from(rules, &start, facts);
        let ranges = &reach.positions.globals[rules.param_count..];
        let changes = Changes::of(rules, facts);
        let order = changes.order(ranges.len());
        let grundy = rules.splits() || matches!(input.start, Start::Split(_));
        let (positions, from_one_start) = count_positions(rules, ranges, parts.high.count());
        let cells = ranges
            .iter()
            .map(|range| range.int().high.count().saturating_add(1))
            .fold(1, u64::saturating_mul);
        let dense =
            ranges.iter().all(|range| matches!(range, Range::Int(_))) && cells <= MOST_CELLS;
        let walk = match &order {
            Some(order) if dense && !may_fail(rules, facts) => {
                Walk::Sweep(axes(ranges, order, &changes))
            }
            _ if grundy || order.is_some() => Walk::DepthFirst,
            _ => Walk::Retrograde,
        };
        let key_length =
            ranges.iter().map(|range| range.length().high.count()).fold(0, u64::saturating_add);
        let (safe, lookup) = match walk {
            Walk::Sweep(_) => (true, 2),
            _ => (
                positions <= MOST_KEYS
                    && positions.saturating_mul(key_length) <= MOST_KEY_ELEMENTS
                    && (matches!(walk, Walk::Retrograde) || order.is_some()),
                key_length.saturating_mul(KEY_ELEMENT_STEPS).saturating_add(LOOKUP_STEPS),
            ),
        };
        let shared = has_one_game(input) && !matches!(walk, Walk::Retrograde);
        let tests = if shared && !from_one_start { Some(1) } else { count_tests(rules, input) };
        let each =
            reach.successors.saturating_add(1).saturating_mul(lookup).saturating_add(reach.steps);
        let steps = positions.saturating_mul(each).saturating_mul(tests.unwrap_or(USUAL_TESTS));
        let draws = !grundy
            && (order.is_none()
                || rules.endings.iter().any(|ending| ending.outcome == Outcome::Draw));
        let safe = safe && parts.high.count() <= MOST_CELLS;
        let cells = if dense { cells } else { 0 };
        Self {
            walk,
            grundy,
            draws,
            may_cycle: order.is_none(),
            largest_value: if grundy { reach.successors } else { 2 },
            shared,
            positions,
            cells,
            steps,
            guessed_tests: tests.is_none(),
            safe,
        }
    }

    pub fn is_affordable(&self) -> bool {
        self.safe && self.steps <= MOST_STEPS
    }

    /// What the search costs in a language, and whether a judge's time is likely to be enough.
    pub fn cost(&self, language: &str, step_nanos: u64) -> (String, bool) {
        if !self.is_affordable() {
            return (
                "no bound was found that fits a judge's time. Large tests may not finish".into(),
                false,
            );
        }
        let mut cost =
            format!("at most {} positions, and about {} steps", self.positions, self.steps);
        if self.guessed_tests {
            cost += &format!(" for {USUAL_TESTS} tests");
        }
        let seconds = self.steps * step_nanos / 1_000_000_000;
        if seconds >= USUAL_SECONDS {
            cost += &format!(". {language} may need {seconds} seconds for that, or more");
        }
        (cost, seconds < USUAL_SECONDS)
    }
}

fn axes(ranges: &[Range], order: &[(usize, bool)], changes: &Changes) -> Vec<Axis> {
    let axis = |(i, range): (usize, &Range)| Axis {
        least: range.int().low.count(),
        size: range.int().high.count() + 1,
        rank: order.iter().position(|way| way.0 == i).unwrap_or(order.len()),
        rises: order.contains(&(i, true)),
        never_grows: changes.never_grows(i),
    };
    ranges.iter().enumerate().map(axis).collect()
}

/// Whether a file has several tests, and they all have the same params.
pub fn has_one_game(input: &Input) -> bool {
    let in_header: usize = input.header.iter().map(|read| read.fields().len()).sum();
    let per_test =
        |expr: &Expr| matches!(expr.kind, ExprKind::Var(_, Slot::Field(i)) if i >= in_header);
    !matches!(input.repeat, Repeat::Once)
        && !input.params.iter().flatten().flat_map(Expr::walk).any(per_test)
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

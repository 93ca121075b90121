//! How an emitted program searches a game, and a bound on what that costs.

use mexer_lang::{Expr, ExprKind, Input, Outcome, Read, Repeat, Rules, Slot, Start};

use mexer_analysis::{Analysis, Changes, Facts, Fields, Range, Reach, count_positions, may_fail};

/// About a second of compiled code. A step is one operator or one element of a list.
const MOST_STEPS: u64 = 500_000_000;
/// The steps that one look-up in a map counts for, and those for each element of its key.
const LOOKUP_STEPS: u64 = 100;
const KEY_ELEMENT_STEPS: u64 = 10;
/// These fit in 256 MB.
const MOST_CELLS: u64 = 16_000_000;
const MOST_KEYS: u64 = 1_000_000;
/// This many nested calls fit in a stack of 8 MB.
const DEEPEST_RECURSION: u64 = 20_000;
/// How many tests are reckoned with when the constraints do not say.
const USUAL_TESTS: u64 = 100;

pub enum Walk {
    /// Through an array, with one axis for each variable.
    Sweep(Vec<Axis>),
    /// Depth first, with a map of known values. Every play must end.
    Recursion,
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
    /// Whether one search serves all the tests of a file.
    pub shared: bool,
    /// Bounds on the positions of one search, the cells of its array, and the steps of a file.
    pub positions: u64,
    pub cells: u64,
    pub steps: u64,
    /// Whether `steps` reckons with a number of tests that the constraints do not give.
    guessed_tests: bool,
    /// Whether the search is known to end, within its stack and memory.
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
        let depth = positions;
        let dense =
            ranges.iter().all(|range| matches!(range, Range::Int(_))) && cells <= MOST_CELLS;
        let walk = match &order {
            Some(order) if dense && !may_fail(rules, facts) => {
                Walk::Sweep(axes(ranges, order, &changes))
            }
            _ if grundy
                || order.is_some() && (depth <= DEEPEST_RECURSION || positions > MOST_KEYS) =>
            {
                Walk::Recursion
            }
            _ => Walk::Retrograde,
        };
        let key_length =
            ranges.iter().map(|range| range.length().high.count()).fold(0, u64::saturating_add);
        let (safe, lookup) = match walk {
            Walk::Sweep(_) => (true, 2),
            _ => (
                positions <= MOST_KEYS
                    && (matches!(walk, Walk::Retrograde)
                        || order.is_some() && depth <= DEEPEST_RECURSION),
                key_length.saturating_mul(KEY_ELEMENT_STEPS).saturating_add(LOOKUP_STEPS),
            ),
        };
        let shared = has_one_game(input) && !matches!(walk, Walk::Retrograde);
        let tests =
            if shared && !from_one_start { Some(1) } else { count_tests(rules, input, fields) };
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

    /// What the search costs, in a sentence.
    pub fn cost(&self) -> String {
        if !self.is_affordable() {
            return "Cost: no bound was found that fits a judge's time. Large tests may not finish.".into();
        }
        let tests =
            if self.guessed_tests { format!(" for {USUAL_TESTS} tests") } else { String::new() };
        let slow = if self.steps > 20 * super::QUICK_STEPS {
            ", which may be too many for Python"
        } else {
            ""
        };
        format!(
            "Cost: at most {} positions, and about {} steps{tests}{slow}.",
            self.positions, self.steps
        )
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
fn has_one_game(input: &Input) -> bool {
    let in_header: usize = input
        .header
        .iter()
        .map(|read| match read {
            Read::One(_) => 1,
            Read::Rows { columns, .. } => columns.len(),
        })
        .sum();
    let per_test =
        |expr: &Expr| matches!(expr.kind, ExprKind::Var(_, Slot::Field(i)) if i >= in_header);
    !matches!(input.repeat, Repeat::Once) && !input.params.iter().flat_map(Expr::walk).any(per_test)
}

fn count_tests(rules: &Rules, input: &Input, fields: &Fields) -> Option<u64> {
    match &input.repeat {
        Repeat::Once => Some(1),
        Repeat::CasesOf(count) if fields.assumed.is_empty() => {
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

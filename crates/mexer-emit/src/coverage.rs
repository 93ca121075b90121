//! Whether exact search settles every test that the constraints allow, in a judge's time.
//!
//! It does if every start can be tabulated now and the table fits in a program, or if interval
//! analysis bounds the positions and moves that a search from any start can meet.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use mexer_check::Claim;
use mexer_lang::{Budget, CompareOp, Exhausted, Expr, Formula, Rules, Scope, Start};

pub use crate::answers::Answers;
use crate::method::{Measured, Method};
pub use crate::plan::Repetition;
use crate::plan::{Plan, Walk};
use mexer_analysis::{Facts, Fields};
use mexer_parts::Recipe;
use mexer_table::{Stretches, TableError};

/// A search of this many steps is quick in every language, so a table would gain nothing.
const QUICK_STEPS: u64 = 3_000_000;

/// A way to answer every valid test exactly. It prints as its scope.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// [`Method::Search`], [`Method::Parts`], [`Method::Table`], or a [`Method::Claim`] that lists stretches.
    pub method: Method,
    scope: String,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.scope)
    }
}

impl Coverage {
    /// By a search that was measured to fit, of the compact rules if there are any.
    pub fn measured(compact: Option<Arc<Rules>>, measured: Measured) -> Self {
        let scope = format!(
            "every test within the constraints, by a search of about {} positions, as measured",
            measured.positions
        );
        Self { method: Method::Search { compact, measured: Some(measured) }, scope }
    }

    /// The time of one test at the limits, where that was measured.
    pub fn seconds(&self) -> Option<f64> {
        match &self.method {
            Method::Search { measured, .. } => measured.map(|own| own.seconds),
            Method::Parts(recipe) => Some(recipe.seconds),
            _ => None,
        }
    }

    /// Whether it fits a judge's time.
    pub fn fits(&self) -> bool {
        self.seconds().is_none_or(|seconds| seconds <= crate::answer::MOST_SECONDS)
    }

    /// Whether some test that was not tried may take much longer.
    pub fn is_measured(&self) -> bool {
        matches!(self.method, Method::Search { measured: Some(_), .. })
    }
}

/// `compact` are rules with the same answers, to search instead if that costs no more. `None` if no
/// budget would help. [`TableError::Exhausted`] if a larger one might.
pub fn coverage(
    rules: &Rules,
    compact: Option<&Arc<Rules>>,
    budget: &Budget,
) -> Result<Option<Coverage>, TableError> {
    let Ok(input) = &rules.input else { return Ok(None) };
    budget.spend(mexer_analysis::cost(rules) * (1 + u64::from(compact.is_some())))?;
    let fields = Fields::stated(rules, input);
    let bounded = |compact: Option<&Arc<Rules>>| {
        let rules = compact.map_or(rules, |own| own);
        let input = rules.input.as_ref().ok()?;
        let Plan { cost, .. } =
            Plan::new(rules, input, &Fields::stated(rules, input), None, &mut Facts::default());
        let scope = format!(
            "every test within the constraints, by a search of at most {} positions",
            cost.positions
        );
        let method = Method::Search { compact: compact.cloned(), measured: None };
        (cost.is_affordable() && cost.most_rows.is_none())
            .then_some((cost.steps, Coverage { method, scope }))
    };
    let searches = compact.map(Some).into_iter().chain([None]).filter_map(bounded);
    let (steps, search) = searches.min_by_key(|own| own.0).unzip();
    // A table holds only who wins.
    if steps.is_some_and(|steps| steps <= QUICK_STEPS) || rules.judge_extension().is_some() {
        return Ok(search);
    }
    // With a search to fall back on, the table is only a convenience.
    let part = if search.is_some() { &budget.share(1, 2) } else { budget };
    match Answers::tabulate(rules, input, &fields, part) {
        Ok(Some(answers)) => Ok(Some(Coverage {
            scope: format!(
                "every test within the constraints, by a table of {} positions",
                answers.entries().len()
            ),
            method: Method::Table(Arc::new(answers)),
        })),
        Err(error @ TableError::Exhausted(Exhausted::Time | Exhausted::Interrupted)) => Err(error),
        Err(error @ TableError::Exhausted(Exhausted::Fuel | Exhausted::Memory))
            if search.is_none() =>
        {
            Err(error)
        }
        // The table also holds positions that no test starts, so a fault there proves nothing.
        Ok(None) | Err(_) => Ok(search),
    }
}

/// The values of every heap that a test can start with, if they are in a few long stretches.
pub fn by_stretches(rules: &Rules, budget: &Budget) -> Result<Option<Coverage>, Exhausted> {
    let suits = Stretches::suit(rules) && rules.param_count == 0 && !rules.prints();
    let Some(input) = rules.input.as_ref().ok().filter(|_| suits) else { return Ok(None) };
    let (start, _) = Fields::stated(rules, input).start(rules, input, &mut Facts::default());
    let most = start.globals.first().and_then(|heap| heap.int().greatest()?.to_u64());
    let Some(most) = most else { return Ok(None) };
    // Outcomes have fewer stretches, and are enough unless the start is a sum.
    let grundy = matches!(input.start, Start::Split(_));
    let Some(stretches) = Stretches::find(rules, &[], [0, most], grundy, budget)? else {
        return Ok(None);
    };
    let runs: Vec<_> = stretches.runs().filter(|run| run.0 <= most).collect();
    let value = |value: u32| if grundy { Expr::from(value) } else { (value == 0).into() };
    let below = |end: u64| Expr::global(rules, 0).compare(CompareOp::Lt, end);
    let case = |rest, pair: &[(u64, u32)]| below(pair[1].0).choose(value(pair[0].1), rest);
    let rule = runs.last().map(|last| runs.windows(2).rfold(value(last.1), case));
    let formula = rule.and_then(|rule| Formula::new(rules, Scope::Position, rule, &[]).ok());
    Ok(formula.map(|own| Coverage {
        method: Method::Claim(if grundy { Claim::grundy(own) } else { Claim::losing(own) }),
        scope: format!(
            "every test within the constraints, by the values of {} stretches of heaps",
            runs.len()
        ),
    }))
}

/// A search that finds a period for the params of each test. It is a last resort, since a proved
/// rule also says that there is a period, and how long it is.
pub fn by_period(rules: &Rules) -> Option<Coverage> {
    let input = rules.input.as_ref().ok()?;
    let Plan { cost, .. } =
        Plan::new(rules, input, &Fields::stated(rules, input), None, &mut Facts::default());
    (cost.is_affordable() && cost.most_rows.is_some()).then(|| Coverage {
        method: Method::SEARCH,
        scope: "each test that it answers, by a period that it finds and confirms".into(),
    })
}

/// The parts of each position, where the moves are of a kind that has them. It is a last resort too,
/// since the program has to check that kind for each test.
pub fn by_parts(rules: &Rules, budget: &Budget) -> Option<Coverage> {
    let recipe = Recipe::find(rules, budget)?;
    let scope = "each test that it answers, by parts that it finds and confirms".into();
    Some(Coverage { method: Method::Parts(recipe.into()), scope })
}

/// The variables of the position besides the heap, each with its range.
pub type Row = Vec<(usize, Range<i64>)>;

/// How the table of a search [by a period](by_period) repeats.
pub fn repetition(rules: &Rules, budget: &Budget) -> Option<(Repetition, Row)> {
    let input = rules.input.as_ref().ok()?;
    budget.charge(mexer_analysis::cost(rules));
    let plan = Plan::new(rules, input, &Fields::stated(rules, input), None, &mut Facts::default());
    let Walk::Sweep(sweep) = plan.walk else { return None };
    let others = plan.axes[1..].iter().map(|axis| (axis.variable, axis.least..axis.end));
    Some((sweep.repetition?, others.collect()))
}

//! What a search costs at the limits of the input, from how it grows on smaller inputs.
//!
//! At *level* `t`, from 0 to 1, a field whose range has the size `n` gets one of the size `n**t`.
//! The logarithm of a polynomial cost is then linear in `t`. Levels rise until the limits are
//! reached, or a search is long enough for the line through the last levels to be trusted.
//!
//! No line fits a small board, whose cost leaps with each row. So where a short input comes near
//! its limits and does not seem to fit, the limits are tried.

use std::fmt;

use mexer_analysis::{End, Interval};
use mexer_input::{Column, ColumnKind, Generator, Scale, Space};
use mexer_lang::{
    Budget, Effect, EvalError, Exhausted, Expr, ExprKind, Fuel, Int, MoveRule, Outcome, Print,
    Query, Rules, Scope, Start, Type, Value,
};
use mexer_table::{Conflicts, Solver};

/// For one search, and for drawing its input.
const SEARCH: Fuel = Fuel::millis(90);
const DRAWING: Fuel = Fuel::millis(25);
/// For the one search of a game whose least input is already large.
const LONG_SEARCH: Fuel = Fuel::millis(2_000);
/// The inputs of each level.
const SAMPLES: u64 = 6;
/// So many more have the same letter everywhere, as an empty board has.
const BLANKS: u64 = 2;
/// The next level is meant to cost so many times more.
const RATIO: f64 = 6.0;
const LEAST_RISE: f64 = 0.004;
const MOST_RISE: f64 = 0.2;
/// How often a level that took too long is tried again lower down.
const RETRIES: u32 = 3;
/// A field with no more values than this adds little by growing.
const FEW_VALUES: u64 = 100;
/// The longest list of an input whose limits are tried, and the level that it must have reached.
const SHORT_LIST: u64 = 64;
const NEAR_LEVEL: f64 = 0.6;
/// Stands for a number that the constraints leave open.
const USUAL_NUMBER: f64 = 1e18;
/// A search may take a little longer than a judge allows, since it is measured without its cut-offs.
const MOST_SECONDS: f64 = 4.0;

/// The cost of the search for one test.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub positions: f64,
    pub steps: f64,
    /// The time of compiled code.
    pub seconds: f64,
    /// Whether play was seen to return to a position.
    pub has_cycle: bool,
}

impl Estimate {
    pub fn fits(&self) -> bool {
        self.seconds <= MOST_SECONDS
    }

    fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        let (positions, steps) = (f(self.positions, other.positions), f(self.steps, other.steps));
        Self {
            positions,
            steps,
            seconds: f(self.seconds, other.seconds),
            has_cycle: self.has_cycle || other.has_cycle,
        }
    }
}

/// Prints as "about 10^14 steps, 10^5 times what a judge allows".
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = |count: f64| match count.log10().round() {
            ..3.0 => format!("{count:.0}"),
            power @ ..=20.0 => format!("10^{power}"),
            _ => "10^20 or more".into(),
        };
        write!(f, "about {} steps", size(self.steps))?;
        if self.fits() {
            Ok(())
        } else {
            write!(f, ", {} times what a judge allows", size(self.seconds / 2.0))
        }
    }
}

/// How a measurement stands after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Open,
    Done(Estimate),
    /// No inputs could be drawn, or the rules fail on one.
    Failed,
}

/// The greatest cost that was seen up to a level.
#[derive(Clone, Copy)]
struct Point {
    level: f64,
    cost: Estimate,
}

/// A measurement, which goes on a level at a time.
pub struct Growth<'a> {
    space: Space<'a>,
    /// The rules to search, changed so that no early win cuts a search short.
    thorough: Rules,
    /// The same as they are.
    searched: Rules,
    /// What the levels came to, while the limits are still to be tried.
    doubted: Option<Progress>,
    asks_outcomes: bool,
    has_cycle: bool,
    level: f64,
    points: Vec<Point>,
    /// The lowest level at which a search did not end, with what it had cost by then.
    ceiling: Option<Point>,
    retries: u32,
    is_last_try: bool,
}

impl<'a> Growth<'a> {
    /// For a search of `searched`, on the inputs of `original`. `None` if a length has no limit.
    pub fn new(original: &'a Rules, searched: &Rules) -> Option<Self> {
        let (space, input) =
            (Space::of(original, Scope::Input).ok()?, searched.input.as_ref().ok()?);
        space.bounds.fields.iter().all(|field| field.length.greatest().is_some()).then_some(())?;
        let asks_grundy = mexer_analysis::queries(input).any(|(query, _)| query == Query::Grundy);
        let asks_outcomes = !(searched.is_scoring()
            || searched.splits()
            || asks_grundy
            || matches!(input.start, Start::Split(_)));
        let mut thorough = searched.for_rewriting();
        if let (Ok(own), Some(_), []) =
            (&mut thorough.input, Conflicts::of(searched), &input.prints[..])
        {
            // Such a game is searched by components, which need Grundy values.
            let grundy = Expr::new(ExprKind::Query(Query::Grundy, Vec::new()), Type::Int);
            own.prints.push(Print { clauses: Vec::new(), items: vec![grundy] });
        } else if asks_outcomes {
            // The search for a score looks at every move.
            thorough.payoff = Some(0.into());
        }
        let (has_cycle, points, ceiling, retries, is_last_try) = Default::default();
        Some(Self {
            space,
            thorough,
            searched: searched.clone(),
            doubted: None,
            asks_outcomes,
            has_cycle,
            level: 0.04,
            points,
            ceiling,
            retries,
            is_last_try,
        })
    }

    /// Measures one more level. After an error, the same level is measured again.
    pub fn step(&mut self, budget: &Budget) -> Result<Progress, Exhausted> {
        if let Some(doubted) = self.doubted {
            return Ok(self.at_limits(budget)?.map_or(doubted, Progress::Done));
        }
        let progress = self.at_level(budget)?;
        let is_too_large = matches!(progress, Progress::Done(cost) if !cost.fits());
        let is_near = self.points.last().is_some_and(|own| (NEAR_LEVEL..1.0).contains(&own.level));
        if is_too_large && is_near && self.longest_list() <= SHORT_LIST {
            (self.doubted, self.level) = (Some(progress), 1.0);
            return Ok(Progress::Open);
        }
        Ok(progress)
    }

    /// The greatest cost of some searches that stop at a winning move, if each ends in half the
    /// time that is allowed. Blank boards come first, since they have the most moves.
    fn at_limits(&self, budget: &Budget) -> Result<Option<Estimate>, Exhausted> {
        let (all, mut cost) = (budget.limited(Fuel::UNLIMITED), None::<Estimate>);
        for sample in (SAMPLES..SAMPLES + BLANKS).chain(0..SAMPLES) {
            let test = self.draw(sample, &all.limited(DRAWING));
            budget.check()?;
            let Some(test) = test else { continue };
            let (part, mut solver) =
                (all.limited(LONG_SEARCH), Solver::like_a_program(&self.searched));
            if solver.answer(&test, &part).is_err() {
                return budget.check().map(|()| None);
            }
            let own = self.cost(&solver, part.spent());
            cost = Some(cost.map_or(own, |cost| cost.zip(own, f64::max)));
            if all.spent() > LONG_SEARCH {
                break;
            }
        }
        Ok(cost.filter(Estimate::fits))
    }

    /// The greatest length of a list or a text of the input, at any depth.
    fn longest_list(&self) -> u64 {
        let lengths = self.space.bounds.fields.iter().enumerate().flat_map(|(column, field)| {
            let is_nested = self.space.columns[column].kind == ColumnKind::Nested;
            let inner = is_nested.then(|| self.space.inner_bounds(column).0);
            inner.into_iter().flatten().chain([field.length.clone()])
        });
        lengths.map(|own| own.high.count()).max().unwrap_or(0)
    }

    fn at_level(&mut self, budget: &Budget) -> Result<Progress, Exhausted> {
        let (mut cost, mut longest) =
            (self.points.last().map(|point| point.cost).unwrap_or_default(), None);
        let (samples, fuel) =
            if self.is_last_try { (1, LONG_SEARCH) } else { (SAMPLES + BLANKS, SEARCH) };
        for sample in 0..samples {
            let test = self.draw(sample, &budget.limited(DRAWING));
            budget.check()?;
            let Some(test) = test else { continue };
            let (part, mut solver) = (budget.limited(fuel), Solver::like_a_program(&self.thorough));
            let result = solver.answer(&test, &part);
            budget.check()?;
            cost = cost.zip(self.cost(&solver, part.spent()), f64::max);
            match result {
                Ok(_) => longest = longest.max(Some(part.spent())),
                Err(EvalError::Exhausted(_) | EvalError::Limit(_)) => {
                    return Ok(self.fall_back(cost));
                }
                Err(EvalError::Fault(_)) if self.asks_outcomes && !self.has_cycle => {
                    return Ok(self.allow_cycles());
                }
                Err(EvalError::Fault(_)) => return Ok(Progress::Failed),
            }
        }
        Ok(match longest {
            Some(longest) => self.rise(cost, longest),
            // The constraints may allow nothing so small, or nothing so large can be drawn.
            None if self.points.is_empty() && self.level < 1.0 => {
                self.go_to(self.level + MOST_RISE)
            }
            None => self.estimate().map_or(Progress::Failed, Progress::Done),
        })
    }

    fn cost(&self, solver: &Solver, fuel: Fuel) -> Estimate {
        let (positions, steps, fuel) =
            (solver.positions_met() as f64, solver.work() as f64, fuel.0 as f64);
        // Most of the fuel of a short search over integers goes to what a program does not do.
        let nanos = if solver.has_integer_state() {
            2.0 * steps + 20.0 * positions + fuel / 50.0
        } else {
            fuel
        };
        Estimate { positions, steps, seconds: nanos / 1e9, has_cycle: self.has_cycle }
    }

    /// Scores need play to end. Where every position is drawn, search looks at every move too.
    fn allow_cycles(&mut self) -> Progress {
        let rules = &mut self.thorough;
        rules.endings.iter_mut().for_each(|ending| ending.outcome = Outcome::Draw);
        let (name, clauses, gain, span) = Default::default();
        rules.moves.push(MoveRule {
            name,
            clauses,
            effect: Effect::Assign(Vec::new()),
            gain,
            span,
        });
        (rules.payoff, self.has_cycle) = (None, true);
        Progress::Open
    }

    fn go_to(&mut self, level: f64) -> Progress {
        self.level = level.min(1.0);
        Progress::Open
    }

    fn rise(&mut self, cost: Estimate, longest: Fuel) -> Progress {
        self.points.push(Point { level: self.level, cost });
        let estimate = self.estimate();
        let is_hopeless =
            cost.steps > 3e4 && estimate.is_some_and(|own| own.seconds > 1e6 * MOST_SECONDS);
        if self.level == 1.0 || is_hopeless || longest * 3 > SEARCH && estimate.is_some() {
            return estimate.map_or(Progress::Failed, Progress::Done);
        }
        let rise = self.earlier().map_or(MOST_RISE, |earlier| {
            RATIO.ln() * (self.level - earlier.level) / (cost.seconds / earlier.cost.seconds).ln()
        });
        let level = self.level + rise.clamp(LEAST_RISE, MOST_RISE);
        match self.ceiling {
            Some(ceiling) if level >= ceiling.level => self.fall_back(ceiling.cost),
            _ => self.go_to(level),
        }
    }

    fn fall_back(&mut self, cost: Estimate) -> Progress {
        let floor = self.points.last().map_or(0.0, |point| point.level);
        if self.level > floor {
            self.ceiling = Some(Point { level: self.level, cost });
        }
        self.retries += 1;
        match self.ceiling {
            _ if self.is_last_try => Progress::Failed,
            // Its size may not grow at all, as with a hand of eight cards.
            _ if self.points.is_empty() && self.has_fixed_size() => {
                self.is_last_try = true;
                self.go_to(1.0)
            }
            Some(ceiling) if self.retries <= RETRIES => self.go_to(floor.midpoint(ceiling.level)),
            _ => self.estimate().map_or(Progress::Failed, Progress::Done),
        }
    }

    fn has_fixed_size(&self) -> bool {
        let mut fields = self.space.bounds.fields.iter();
        fields.all(|field| field.length.single().is_some() && field.value.size() <= FEW_VALUES)
    }

    /// The last level that cost clearly less than the highest, or else the first.
    fn earlier(&self) -> Option<&Point> {
        let (last, others) = self.points.split_last()?;
        others
            .iter()
            .rfind(|point| 3.0 * point.cost.seconds <= last.cost.seconds)
            .or(others.first())
    }

    fn estimate(&self) -> Option<Estimate> {
        let extended = |low: &Point, high: &Point| {
            let power = (1.0 - high.level) / (high.level - low.level);
            high.cost.zip(low.cost, |high, low| {
                high * (high / low.max(f64::MIN_POSITIVE)).max(1.0).powf(power)
            })
        };
        let last = self.points.last()?;
        if last.level == 1.0 {
            return Some(last.cost);
        }
        let line = extended(self.earlier()?, last);
        Some(self.ceiling.map_or(line, |ceiling| line.zip(extended(last, &ceiling), f64::max)))
    }

    fn draw(&self, sample: u64, budget: &Budget) -> Option<Vec<Value>> {
        let Some(blank) = sample.checked_sub(SAMPLES) else {
            return self.generator(sample).test(&self.scale(sample), budget);
        };
        let letter = |column: &Column| match &column.kind {
            ColumnKind::Text(letters) => letters.get(blank as usize).copied(),
            _ => None,
        };
        self.space.columns.iter().find_map(letter)?;
        let mut generator = self.generator(0);
        let drawn = generator.test(&self.scale(0), budget)?;
        let blanked = |(value, column): (&Value, _)| {
            letter(column).map_or(value.clone(), |letter| filled(value, letter))
        };
        Some(drawn.iter().zip(&self.space.columns).map(blanked).collect::<Vec<_>>())
            .filter(|test| generator.admits(test, budget))
    }

    /// Large numbers make one game long, and small or equal ones another, so samples mix them.
    fn generator(&self, sample: u64) -> Generator<'a> {
        let mut generator = Generator::over(self.space.clone(), sample);
        for (column, field) in generator.space.bounds.fields.iter_mut().enumerate() {
            let is_number = self.space.columns[column].kind == ColumnKind::Int;
            let is_small = match sample {
                _ if generator.is_length[column] => false,
                1 => !is_number,
                2 | 3 => is_number && (column as u64 + sample).is_multiple_of(2),
                _ => false,
            };
            // The rows of a list of lists are drawn by the constraints and the scale alone.
            if self.space.columns[column].kind != ColumnKind::Nested {
                field.value = narrowed(&field.value, |size| {
                    size.powf(self.level).min(if is_small { 2.0 } else { size })
                });
            }
            field.length = narrowed(&field.length, |size| size.powf(self.level));
        }
        generator
    }

    /// For the lists inside lists, which have no bounds of their own.
    fn scale(&self, sample: u64) -> Scale {
        let (fields, mut columns) = (self.space.bounds.fields.iter(), self.space.columns.iter());
        let has_rows = columns.any(|own| own.kind == ColumnKind::Nested);
        let longest = match self.longest_list() {
            longest @ ..=SHORT_LIST if has_rows => longest as f64,
            _ => fields.clone().map(|field| field.length.high.count()).fold(1_000, u64::max) as f64,
        };
        let size =
            |high: End| if high.finite().is_some() { high.count() as f64 } else { USUAL_NUMBER };
        let largest = fields.map(|field| size(field.value.magnitude())).fold(1.0, f64::max);
        let largest = if has_rows { largest } else { USUAL_NUMBER };
        let value = if self.level == 1.0 {
            Scale::limits().value
        } else {
            number(largest.powf(self.level))
        };
        Scale { full: sample < 4, ..Scale::new(value, longest.powf(self.level).ceil() as usize) }
    }
}

fn filled(value: &Value, letter: char) -> Value {
    match value {
        Value::Text(text) => Value::Text(text.iter().map(|_| letter).collect()),
        Value::List(items) => Value::List(items.iter().map(|item| filled(item, letter)).collect()),
        _ => value.clone(),
    }
}

fn number(x: f64) -> Int {
    (x.round() as u64).into()
}

/// The part of a range around its number that is nearest to 0, with each side resized.
fn narrowed(range: &Interval, resize: impl Fn(f64) -> f64) -> Interval {
    let centre = range.clamp(Int::ZERO);
    let side = |end: Option<&Int>| {
        let size = end.and_then(|end| (end - &centre).abs().to_u64());
        number(resize(size.map_or(USUAL_NUMBER, |size| size as f64)))
    };
    let around = Interval::new(
        End::At(&centre - &side(range.least())),
        End::At(&centre + &side(range.greatest())),
    );
    // A side that is open below is not drawn from unless the field is signed.
    Interval {
        low: if range.least().is_some() { around.low.clone() } else { range.low.clone() },
        ..around
    }
    .meet(range)
}

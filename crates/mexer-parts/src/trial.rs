//! Chooses the kind that a program is to rely on, by trying it on random tests.
//!
//! No answer rests on this choice, since the program checks the kind again for each test. It only
//! keeps back programs that would refuse their input or list a move wrongly, and tells how their
//! time grows.

use mexer_input::{ColumnKind, Generator, Scale};
use mexer_lang::{
    Budget, EvalError, Evaluator, Exhausted, Fuel, Int, Outcome, Position, Rules, Solver, Value,
};

use crate::listing::Listing;
use crate::solver::Parts;

/// For the small tests of one kind, and for each of the growing ones.
const CHECKING: Fuel = Fuel::millis(100);
const MEASURING: Fuel = Fuel::millis(100);
/// For holding the listed moves against the real ones, from one position.
const REPLAYING: Fuel = Fuel::millis(3);
const SMALL_TESTS: usize = 24;
/// Of so many tests that are only numbers, the largest is measured.
const DRAWS: usize = 40;
/// So many positions of a test are held against the kind.
const POSITIONS: usize = 3;
/// Compiled code lists moves so many times faster than [`Parts`] does.
const SPEED_UP: f64 = 10.0;
/// So many seconds come from exponential growth, where the parts are no better than plain search.
const HOPELESS: f64 = 1e9;
/// Stands for a size that the constraints leave open.
const USUAL_SIZE: u64 = 1_000_000;

/// What a program needs to solve the tests by their parts.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The moves.
    pub listing: Listing,
    /// The time of compiled code for one of the largest tests, as its growth on random ones predicts.
    pub seconds: f64,
}

impl Recipe {
    /// `None` unless all tests that are tried are of one kind, and the parts spare the search.
    pub fn find(rules: &Rules, budget: &Budget) -> Option<Self> {
        rules.input.as_ref().ok()?;
        let listing = Listing::candidates(rules)
            .find(|own| suits(rules, own, &budget.limited(CHECKING)).is_some())?;
        Some(Self { listing, seconds: seconds(rules, budget).filter(|&own| own < HOPELESS)? })
    }
}

fn suits(rules: &Rules, listing: &Listing, budget: &Budget) -> Option<()> {
    let (mut generator, mut passed) = (Generator::new(rules, 0).ok()?, 0);
    let mut trial = Trial { rules, listing, parts: Parts::as_in_programs(rules)?, budget, left: 0 };
    for size in (0..SMALL_TESTS).map(|number| 3 + number / 4) {
        let Some(test) = generator.test(&Scale::new(size, size), budget) else { continue };
        trial.left = POSITIONS;
        match Evaluator::new(rules, budget).answer(&test, &mut trial) {
            Ok(_) => passed += 1,
            Err(EvalError::Exhausted(Exhausted::Fuel)) => break,
            // The constraints may allow what is not a position.
            Err(EvalError::Fault(_)) => {}
            Err(_) => return None,
        }
    }
    (passed > 0).then_some(())
}

/// Answers as [`Parts`] does, but only for positions that the listing would do for.
struct Trial<'a> {
    rules: &'a Rules,
    listing: &'a Listing,
    parts: Parts<'a>,
    budget: &'a Budget,
    left: usize,
}

impl Trial<'_> {
    fn check(&mut self, position: &Position) -> Result<(), EvalError> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(()) };
        self.left = left;
        self.parts.require_kind(&self.listing.structure, position, self.budget)?;
        let part = self.budget.limited(REPLAYING);
        match self.listing.agrees(&mut Evaluator::new(self.rules, &part), position) {
            // Piles may be too high to try each amount.
            Ok(true) | Err(EvalError::Exhausted(Exhausted::Fuel)) => Ok(self.budget.check()?),
            Ok(false) | Err(EvalError::Fault(_)) => Err(Exhausted::Steps.into()),
            Err(other) => Err(other),
        }
    }
}

impl Solver for Trial<'_> {
    fn outcome(&mut self, position: &Position) -> Result<Outcome, EvalError> {
        self.check(position)?;
        self.parts.within(self.budget).outcome(position)
    }

    fn grundy(&mut self, position: &Position) -> Result<Int, EvalError> {
        self.check(position)?;
        self.parts.within(self.budget).grundy(position)
    }

    fn value(&mut self, _: &Position) -> Result<Int, EvalError> {
        Err(Exhausted::Steps.into())
    }
}

/// Raises the size of the tests until it is at the limits or they take long, and extends the last
/// growth to the limits. `None` if a test is of no kind.
fn seconds(rules: &Rules, budget: &Budget) -> Option<f64> {
    let mut generator = Generator::new(rules, 1).ok()?;
    let space = &generator.space;
    let has_lists = space.columns.iter().any(|own| own.kind != ColumnKind::Int);
    let sizes =
        space.bounds.fields.iter().map(|own| if has_lists { &own.length } else { &own.value });
    let limit =
        sizes.map(|own| own.greatest().and_then(Int::to_u64).unwrap_or(USUAL_SIZE)).max()?;
    let (mut points, mut size) = (Vec::new(), 4);
    loop {
        let part = budget.limited(MEASURING);
        let scale = Scale { full: true, ..Scale::new(size, size as usize) };
        // Lists come at their full length, but numbers anywhere up to the size.
        let draws = 0..if has_lists { 1 } else { DRAWS };
        let tests = draws.filter_map(|_| generator.test(&scale, &part));
        let product = |test: &Vec<Value>| {
            let numbers = test.iter().filter_map(Value::as_i64);
            numbers.fold(1, |all: u64, own| all.saturating_mul(own.unsigned_abs().max(1)))
        };
        let Some(test) = tests.max_by_key(product) else { break };
        let part = budget.limited(MEASURING);
        let result = answer(rules, &test, &part);
        match result {
            Err(EvalError::Exhausted(Exhausted::Fuel) | EvalError::Fault(_)) | Ok(()) => {}
            Err(_) => return None,
        }
        points.push((size as f64, part.spent().0.max(1) as f64));
        if result.is_err() || size >= limit || part.spent() * 3 > MEASURING {
            break;
        }
        size = limit.min(2 * size);
    }
    let [.., (smaller, less), (size, fuel)] = points[..] else {
        return Some(points.last().map_or(f64::INFINITY, |own| own.1 / 1e9));
    };
    let exponent = ((fuel / less).ln() / (size / smaller).ln()).max(1.0);
    Some(fuel * (limit as f64 / size).powf(exponent) / 1e9 / SPEED_UP)
}

fn answer(rules: &Rules, test: &[Value], budget: &Budget) -> Result<(), EvalError> {
    Parts::as_in_programs(rules).ok_or(Exhausted::Steps)?.printed(test, budget).map(drop)
}

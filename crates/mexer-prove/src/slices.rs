//! Where the general proof fails: proofs for each small param, or each short length.

use std::ops::RangeInclusive;

use mexer_check::{
    Attempt, Checker, Claim, Failure, Flaw, LengthSlices, ParamSlices, PartialTheorem, Refutation,
    Unknown, all_scalars, is_scalar, starts_within,
};
use mexer_lang::{Budget, Evaluator, Exhausted, Fuel, Kind, Position, Rules, Value};

use crate::measures;
use crate::search::search;

/// Slices aim at the bounds of the input, if those give no more than this many choices of params.
const MOST_CHOICES: usize = 50_000;
/// So few are taken before the lengths.
const FEW_CHOICES: usize = 200;
/// Otherwise they stop at this value of a param, or this many choices.
const USUAL_PARAM: usize = 40;
const USUAL_CHOICES: usize = 2_000;
/// The same for lengths.
const GREATEST_LENGTH: usize = 100;
const USUAL_LENGTH: usize = 12;
/// A smaller bound says too little to be called a partial proof, unless it is all that is needed.
const LEAST_BOUND: usize = 3;
const TRIED_POSITIONS: usize = 2_000;
/// To read the rules and the claim again, with the params fixed.
const FUEL_PER_SLICE: Fuel = Fuel(100_000);

/// What the slices of a claim show.
#[derive(Clone, Debug)]
pub enum Slices {
    /// It holds in some.
    Proved {
        /// Which.
        theorem: Box<PartialTheorem>,
        /// Whether more fuel could prove more of those that are aimed at.
        can_widen: bool,
    },
    /// It is false in one.
    Refuted(Refutation),
    /// Too few are proved to matter.
    Nothing {
        /// Whether more fuel could change that.
        can_widen: bool,
    },
}

/// Proves the claim for each choice of params, or each length, up to the bounds of the input's
/// `where` or as far as the budget goes. This is for claims that [`prove`](crate::prove) leaves.
pub fn prove_slices(rules: &Rules, claim: &Claim, budget: &Budget) -> Slices {
    let mut best = None;
    let end = Checker::new(rules, claim, budget).and_then(|checker| {
        // A few choices of params may settle every test, which the short lengths never would.
        let are_few = |ranges: Vec<_>| choice_count(&ranges) <= FEW_CHOICES;
        if !all_scalars(rules) && needed_params(rules, budget)?.is_some_and(are_few) {
            match by_params(&checker, rules, budget, &mut best) {
                Err(Failure::Unknown(Unknown::Outside(_) | Unknown::NoMeasure)) => best = None,
                settled => return settled,
            }
        }
        let by_lengths = by_lengths(&checker, rules, budget, &mut best);
        // The rules of lists may be in the logic only once the params are fixed.
        match (&by_lengths, &best) {
            (Ok(()) | Err(Failure::Unknown(Unknown::Outside(_))), None) => {
                by_params(&checker, rules, budget, &mut best)
            }
            _ => by_lengths,
        }
    });
    let can_widen = match end {
        Ok(()) => false,
        Err(Failure::Refuted(refutation)) => return Slices::Refuted(*refutation),
        Err(Failure::Unknown(Unknown::Budget(Exhausted::Fuel))) => true,
        Err(_) => budget.check() == Err(Exhausted::Fuel),
    };
    match best {
        Some(theorem) => Slices::Proved { theorem: theorem.into(), can_widen },
        None => Slices::Nothing { can_widen },
    }
}

/// Keeps the widest theorem so far in `best`.
fn by_lengths(
    checker: &Checker<'_>,
    rules: &Rules,
    budget: &Budget,
    best: &mut Option<PartialTheorem>,
) -> Attempt<()> {
    let Some(mut slices) = LengthSlices::new(checker) else { return Ok(()) };
    let lists = (0..rules.variables.len()).filter(|&i| !is_scalar(&rules.variables[i].kind));
    let needed = input_ranges(rules, lists, GREATEST_LENGTH, budget)?
        .and_then(|ranges| ranges.iter().map(|range| *range.end()).max());
    let measures = measures::of_lists(rules, budget);
    for longest in 0..=needed.unwrap_or(USUAL_LENGTH) {
        let has_positions = slices.extend(&measures, budget)?;
        if Some(longest) == needed || (has_positions && longest >= LEAST_BOUND) {
            *best = slices.theorem();
        }
    }
    Ok(())
}

/// Keeps the widest theorem so far in `best`.
fn by_params(
    checker: &Checker<'_>,
    rules: &Rules,
    budget: &Budget,
    best: &mut Option<PartialTheorem>,
) -> Attempt<()> {
    let Some(mut slices) = ParamSlices::new(checker) else { return Ok(()) };
    let needed = needed_params(rules, budget)?;
    let aim = needed.clone().unwrap_or_else(|| vec![0..=USUAL_PARAM; rules.param_count]);
    let first = |width: usize| -> Vec<_> {
        aim.iter().map(|all| *all.start()..=(all.start() + width).min(*all.end())).collect()
    };
    let widest = aim.iter().map(|range| range.end() - range.start()).max().unwrap_or(0);
    let mut reached = None;
    let end = (0..=widest)
        .take_while(|&width| needed.is_some() || choice_count(&first(width)) <= USUAL_CHOICES)
        .try_for_each(|width| {
            for params in shell(&first(width), width) {
                budget.spend(FUEL_PER_SLICE)?;
                let attempt = slices.add(&params, |rules, claim| search(rules, claim, budget));
                attempt.map_err(|failure| with_params(failure, &params))?;
            }
            reached = Some(width);
            Ok(())
        });
    let matters = |&width: &usize| {
        (needed.is_some() && width == widest)
            || (width >= LEAST_BOUND && has_positions(rules, &first(width)))
    };
    *best = reached.filter(matters).and_then(|width| slices.theorem(&first(width)));
    end
}

/// The values that the input allows the params, if they are numbers and few.
fn needed_params(rules: &Rules, budget: &Budget) -> Attempt<Option<Vec<RangeInclusive<usize>>>> {
    if rules.param_count == 0 || rules.params().iter().any(|param| param.kind != Kind::Int) {
        return Ok(None);
    }
    let ranges = input_ranges(rules, 0..rules.param_count, u32::MAX as usize / 4, budget)?;
    Ok(ranges.filter(|ranges| choice_count(ranges) <= MOST_CHOICES))
}

/// The sizes that the input allows these variables, if each is at most `most`.
fn input_ranges(
    rules: &Rules,
    variables: impl Iterator<Item = usize>,
    most: usize,
    budget: &Budget,
) -> Attempt<Option<Vec<RangeInclusive<usize>>>> {
    if rules.input.is_err() {
        return Ok(None);
    }
    let mut ranges = Vec::new();
    for variable in variables {
        let within = |range| starts_within(rules, variable, &range, budget);
        if !within(0..=most)? {
            return Ok(None);
        }
        let high = least(most, |high| within(0..=high))?;
        let low = high - least(high, |width| within(high - width..=high))?;
        // A few more slices are a small price for a plainer scope.
        ranges.push(if low <= LEAST_BOUND { 0 } else { low }..=high);
    }
    Ok(Some(ranges))
}

/// The least number from which on `holds` is true, given that it is at `high`.
fn least(
    mut high: usize,
    mut holds: impl FnMut(usize) -> Result<bool, Unknown>,
) -> Result<usize, Unknown> {
    let mut low = 0;
    while low < high {
        let middle = low.midpoint(high).min(2 * low + 64);
        if holds(middle)? { high = middle } else { low = middle + 1 }
    }
    Ok(high)
}

fn choice_count(ranges: &[RangeInclusive<usize>]) -> usize {
    ranges.iter().fold(1, |count, range| count.saturating_mul(range.end() - range.start() + 1))
}

/// The choices in which some param is `width` above its least value.
fn shell(ranges: &[RangeInclusive<usize>], width: usize) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    for (outermost, range) in ranges.iter().enumerate() {
        let edge = range.start() + width;
        let mut face = Vec::from_iter(range.contains(&edge).then(Vec::new));
        for (i, range) in ranges.iter().enumerate() {
            let values = if i == outermost { edge..=edge } else { range.clone() };
            let longer = |chosen: &Vec<usize>| {
                values.clone().map(|value| [&chosen[..], &[value]].concat()).collect::<Vec<_>>()
            };
            face = face.iter().flat_map(longer).collect();
        }
        all.extend(face);
    }
    all
}

/// A failure in a slice, as one in the whole game.
fn with_params(mut failure: Failure, params: &[usize]) -> Failure {
    let restore = |position: &mut Position| {
        position.0.splice(0..0, params.iter().copied().map(Value::int));
    };
    if let Failure::Refuted(refutation) = &mut failure {
        restore(&mut refutation.position);
        if let Flaw::Move { played, .. }
        | Flaw::Exceeds { played, .. }
        | Flaw::KeepsValue(played, _) = &mut refutation.flaw
        {
            played.to.iter_mut().for_each(restore);
        }
    }
    failure
}

/// Whether some small values are a position, with params in these ranges. Proofs of empty slices
/// would say nothing. The work is bounded, and is done even if the budget is over.
fn has_positions(rules: &Rules, params: &[RangeInclusive<usize>]) -> bool {
    let budget = Budget::unlimited();
    let (mut evaluator, mut rng) = (Evaluator::new(rules, &budget), fastrand::Rng::with_seed(0));
    evaluator.allow_steps(50 * TRIED_POSITIONS as u64);
    (0..TRIED_POSITIONS).any(|attempt| {
        let (most, length) = (1 << (attempt % 12), attempt % 7);
        let values = rules.variables.iter().enumerate().map(|(i, variable)| match &variable.kind {
            Kind::Int => Value::int(rng.usize(params.get(i).cloned().unwrap_or(0..=most))),
            Kind::Signed => Value::int(rng.i64(-(most as i64)..=most as i64)),
            Kind::Text(Some(letters)) => {
                Value::Text((0..length).filter_map(|_| rng.choice(letters).copied()).collect())
            }
            _ => Value::list((0..length).map(|_| rng.usize(..=most))),
        });
        matches!(evaluator.position(values.collect()), Ok(Ok(_)))
    })
}

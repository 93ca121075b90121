//! Finds the hints of a period.

use mexer_check::{Attempt, Checker, Claim, Failure, OneHeap, Recurrence, Rule, Theorem, Unknown};
use mexer_lang::{ArithOp, Budget, Exhausted, Expr, ExprKind, Fuel, Period, Rules};
use num_integer::Integer;

/// Where the claim gives no period, one is sought in tables of these sizes.
const TABLE_SIZES: [usize; 4] = [400, 2_000, 10_000, LONGEST_TABLE];
const LONGEST_TABLE: usize = 40_000;
const FUEL_PER_VALUE: Fuel = Fuel(10);
const TABLE_STEPS: u64 = 400_000;
/// The largest factor by which the shift may exceed the period.
const LARGEST_FACTOR: usize = 10_000;

/// Searches for a certificate of a claim about one heap, and verifies it.
pub(crate) fn prove(
    checker: &Checker<'_>,
    rules: &Rules,
    claim: &Claim,
    budget: &Budget,
) -> Attempt<Theorem> {
    let mut heap = checker.one_heap(budget)?;
    let claimed = match claim {
        Claim::Grundy(Rule::Period(values)) => Some(values.period()),
        Claim::Losing { losing: Rule::Period(values), drawn: None } if !rules.splits() => {
            Some(values.period())
        }
        _ => None,
    };
    if let Some(period) = claimed {
        let hints = recurrence(&heap, rules, claim, period)?;
        return heap.verify(hints);
    }
    for period in guesses(&heap, budget)? {
        let hints = recurrence(&heap, rules, claim, period)?;
        match heap.verify(hints) {
            Err(Failure::Unknown(Unknown::Invalid(_))) => {}
            settled => return settled,
        }
    }
    Err(Unknown::Outside("the values were not found to repeat".into()).into())
}

/// The periods of ever longer tables, until one has held for two of them.
fn guesses(heap: &OneHeap<'_>, budget: &Budget) -> Attempt<Vec<Period>> {
    let (mut guesses, mut seen) = (Vec::new(), Vec::new());
    let mut has_held = |values: &[u16]| {
        budget.charge(FUEL_PER_VALUE.times(values.len()));
        let guess = apparent_period(values);
        let is_new = guess != guesses.last().copied();
        guesses.extend(guess.filter(|_| is_new));
        guess.is_some() && !is_new
    };
    let tabulated = heap.tabulate(TABLE_STEPS, |values| {
        seen.extend_from_slice(&values[seen.len()..]);
        !TABLE_SIZES.contains(&seen.len()) || (!has_held(&seen) && seen.len() < LONGEST_TABLE)
    });
    match tabulated {
        Err(Failure::Unknown(Unknown::Budget(Exhausted::Steps))) => _ = has_held(&seen),
        tabulated => tabulated?,
    }
    guesses.reverse();
    Ok(guesses)
}

/// The least shift, among a few, and a low threshold from which the heaps match.
fn recurrence(
    heap: &OneHeap<'_>,
    rules: &Rules,
    claim: &Claim,
    period: Period,
) -> Result<Recurrence, Unknown> {
    let tables = || {
        claim.rules().filter_map(|rule| match rule {
            Rule::Period(values) => Some(values.period()),
            _ => None,
        })
    };
    let least_shift = tables().fold(period.length, |shift, other| lcm(shift, other.length));
    let earliest = tables().fold(period.start, |start, other| start.max(other.start));
    let factor = moduli(rules).fold(1, lcm).min(LARGEST_FACTOR);
    let mut shifts = vec![least_shift, lcm(least_shift, factor)];
    shifts.extend([factor, 2, 6].map(|factor| least_shift.saturating_mul(factor)));
    shifts.dedup();
    for shift in shifts.into_iter().filter(|&shift| shift < OneHeap::MOST_HEAPS) {
        let match_from = heap.matching(period, shift);
        if let Some(threshold) = low_threshold(earliest, OneHeap::MOST_HEAPS - shift, match_from)? {
            return Ok(Recurrence { start: period.start, period: period.length, shift, threshold });
        }
    }
    Err(Unknown::Outside("the moves do not follow the period".into()))
}

/// A period that the last three quarters of the values have.
fn apparent_period(values: &[u16]) -> Option<Period> {
    (1..values.len() / 4).find_map(|length| {
        let last_break = (length..values.len()).rfind(|&n| values[n] != values[n - length]);
        let start = last_break.map_or(0, |n| n + 1 - length);
        (start <= values.len() / 4).then_some(Period { start, length })
    })
}

/// Saturates, which puts it past every limit.
fn lcm(a: usize, b: usize) -> usize {
    (a / a.gcd(&b)).saturating_mul(b)
}

/// The constants that the rules divide by.
fn moduli(rules: &Rules) -> impl Iterator<Item = usize> {
    let exprs = rules.exprs().chain(rules.helpers.iter().map(|helper| &helper.body));
    exprs.flat_map(Expr::walk).filter_map(|expr| {
        let ExprKind::Arith(op, _, by) = &expr.kind else { return None };
        let ExprKind::Const(by) = &by.kind else { return None };
        let by = by.as_int()?.to_usize().filter(|by| (1..=LARGEST_FACTOR).contains(by))?;
        match op {
            ArithOp::Div | ArithOp::Mod => Some(by),
            ArithOp::And => Some((by + 1).next_power_of_two()),
            _ => None,
        }
    })
}

/// A number in `low..=high` from which `holds` is true, within a few percent of the least.
fn low_threshold(
    mut low: usize,
    mut high: usize,
    holds: impl Fn(usize) -> Result<bool, Unknown>,
) -> Result<Option<usize>, Unknown> {
    if low > high || !holds(high)? {
        return Ok(None);
    }
    while high - low > low / 32 + 16 {
        let middle = low.midpoint(high).min(4 * low + 16);
        *(if holds(middle)? { &mut high } else { &mut low }) = middle;
    }
    Ok(Some(high))
}

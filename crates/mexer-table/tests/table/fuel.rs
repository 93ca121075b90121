//! Work is charged as fuel, and a call that runs out of fuel or memory harms no later one.

use mexer_lang::{Budget, Exhausted, Fuel, Outcome, Position, Rules};
use mexer_table::{Method, Request, Solver, TableError, summarize};

const WYTHOFF: &str = "position x, y
move for i in 1..=x: x -= i
move for i in 1..=y: y -= i
move for i in 1..=min(x, y): x -= i, y -= i";

fn parse(text: &str) -> Rules {
    Rules::parse(text).unwrap()
}

fn ran_out<T>(result: &Result<T, TableError>, reason: Exhausted) -> bool {
    matches!(result, Err(TableError::Exhausted(own)) if *own == reason)
}

#[test]
fn every_method_charges_the_same_fuel_on_any_number_of_threads() {
    let square = "position n\nmove for i in 1..=isqrt(n): n -= i * i";
    let both = "position x, y\nmove for i in 1..=min(x, 20), j in 0..=min(y, 20): x -= i, y -= j";
    let bounded = "position x, y\nmove for i in 1..=x / 2: x -= i\nmove: y -= 1";
    for (method, size, outcomes, text) in [
        (Method::Rays, 900, false, WYTHOFF),
        (Method::Offsets, 100_000, false, square),
        (
            Method::RareValues,
            20_000,
            false,
            "position n\nmove for i in 1..n - 1: split [i, n - 1 - i]",
        ),
        (Method::Windows, 200_000, false, "position n\nmove for i in 1..=n / 2: n -= i"),
        (Method::Windows, 300, false, bounded),
        (Method::Sieve, 1500, true, both),
        (Method::Strides, 300, false, both),
        (Method::Compiled, 300, false, "position x, y\nmove for d in divisors(x + 1): y -= d"),
        (Method::Ranks, 60, false, "position a: bag\nmove for i in 0..len(a): a[i] -= 1"),
        (Method::Search, 150, false, "position x, y\nmove: x = y, y = x\nmove: x -= 1"),
    ] {
        let (rules, request) = (parse(text), Request { outcomes, ..Request::new(size) });
        let run = |threads, fuel| {
            let budget = Budget::unlimited().limited(fuel);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            (pool.install(|| summarize(&rules, &request, &budget)), budget.spent())
        };
        let (summary, spent) = run(1, Fuel::millis(100_000));
        assert_eq!(summary.unwrap().method, method, "{text}");
        assert_eq!(run(3, Fuel::millis(100_000)).1, spent, "{text}");
        let (cut, used) = run(3, spent / 2);
        assert!(ran_out(&cut, Exhausted::Fuel) && used < spent, "{text}");
    }
}

#[test]
fn a_short_call_is_charged() {
    let budget = Budget::unlimited();
    let mut solver = Solver::new(&parse("position n\nmove: n -= 1"));
    solver.outcome(&Position::of_ints([100]), &budget).unwrap();
    assert!(budget.spent() > Fuel(100 * solver.positions_met() as u64));
}

#[test]
fn doubling_fuel_costs_a_constant_factor_and_still_reaches_the_kernels() {
    let (rules, at) = (parse(WYTHOFF), Position::of_ints([2584, 4181]));
    let (once, doubling) = (Budget::unlimited(), Budget::unlimited());
    let outcome = Solver::new(&rules).outcome(&at, &once).unwrap();
    let mut solver = Solver::new(&rules);
    let found =
        (10..).find_map(|bits| solver.outcome(&at, &doubling.limited(Fuel(1 << bits))).ok());
    assert_eq!(found, Some(outcome));
    assert!(doubling.spent() < once.spent() * 4);
}

#[test]
fn a_hopeless_position_takes_nothing_from_the_others() {
    let memory = Budget::unlimited().with_memory(1 << 22);
    let hopeless = Position::of_ints([1_000_000_000_000_000_000_u64]);
    for text in
        ["position n\nmove: n -= 1", "position n\nmove for i in 1..=n if i % 2 == 1: n -= i"]
    {
        let (mut solver, small) = (Solver::new(&parse(text)), Position::of_ints([1000]));
        assert!(ran_out(&solver.outcome(&hopeless, &memory), Exhausted::Memory));
        assert!(solver.bytes() < 1000);
        // What a call that ran out of fuel leaves behind fills more than the next may take.
        let fuel = Budget::unlimited().limited(Fuel::millis(40));
        assert!(ran_out(&solver.grundy(&hopeless, &fuel), Exhausted::Fuel));
        assert!(solver.bytes() > memory.memory());
        assert_eq!(solver.outcome(&small, &memory).unwrap(), Outcome::Lose);
    }
}

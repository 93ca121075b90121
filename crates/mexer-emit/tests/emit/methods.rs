//! Periods and automata.

use std::sync::Arc;

use mexer_automata::{Automaton, Formula, Limits, Linear, Numeration, Vars, compile};
use mexer_check::{Claim, Rule};
use mexer_emit::Method;
use mexer_input::Test;
use mexer_lang::{Nimber, Outcome, Periodic, Rules, Value};

use crate::toolchain::{assert_agrees, assert_outcomes};

const HEAPS: &str = "position x\nmove: x -= 1\ninput cases: n, a[n] where n <= 9 and max(a) <= 10**18\nstart split a";
const PAIR: &str = "position x, y\nmove: x -= 1\ninput many: x, y where max(x, y) <= 10**18";

/// The claim need not be true of the game: the program has to do as it says.
fn assert_follows(rules: &str, claim: Claim, tests: &[Test]) {
    let method = Method::Claim(claim);
    assert_agrees(&Rules::parse(rules).unwrap(), &method, tests);
}

fn number(rng: &mut fastrand::Rng) -> u64 {
    rng.u64(..300_000_000_000_000_000) >> rng.u32(..60)
}

#[test]
#[ignore = "needs g++, rustc, python3 and pypy3"]
fn a_long_period_is_packed_and_unpacked() {
    let mut rng = fastrand::Rng::with_seed(2);
    let motif: Vec<_> = (0..977).map(|_| Nimber([0, 1, 2, 700][rng.usize(..4)])).collect();
    let values = (0..150_000).map(|i| if rng.u32(..500) == 0 { Nimber(3) } else { motif[i % 977] });
    let period = Periodic::new(values.collect(), 40_001).unwrap();
    let heaps = |_| vec![Value::int(2), Value::list([number(&mut rng), number(&mut rng)])];
    assert_follows(HEAPS, Claim::grundy(period), &(0..2000).map(heaps).collect::<Vec<_>>());
}

/// Accepts the pairs with `y == 2 * x + 1`.
fn double_plus_one(numeration: Numeration) -> Automaton {
    let mut vars = Vars::new();
    let (x, y) = (vars.fresh(), vars.fresh());
    let formula =
        Formula::equal(Linear::from(y), Linear::from(x) + Linear::from(x) + Linear::from(1));
    compile(&formula, &[x, y], &numeration, &Limits::default()).unwrap()
}

#[test]
#[ignore = "needs g++, rustc, python3 and pypy3"]
fn automata_run_in_each_kind_of_numeration() {
    let mut rng = fastrand::Rng::with_seed(3);
    let pair = |i: u64| {
        [number(&mut rng)].iter().flat_map(|x| [*x, 2 * x + i % 3]).map(Value::int).collect()
    };
    let tests: Vec<_> = (0..300).map(pair).collect();
    for numeration in [Numeration::Base(3), Numeration::Tribonacci, Numeration::Quadratic(2, 1)] {
        assert_follows(PAIR, Claim::losing(double_plus_one(numeration)), &tests);
    }
}

#[test]
#[ignore = "needs g++, rustc, python3 and pypy3"]
fn a_value_is_read_off_the_last_track_of_a_graph() {
    let mut rng = fastrand::Rng::with_seed(4);
    // With the values `2 * x + 1`, four heaps cancel exactly when their sizes do.
    let heaps = |i: u64| {
        let [a, b, c] = [(); 3].map(|()| number(&mut rng));
        vec![Value::int(4), Value::list([a, b, c, (a ^ b ^ c) + i % 2])]
    };
    let graph = Rule::Graph(Arc::new(double_plus_one(Numeration::Zeckendorf)));
    let (rules, tests) = (Rules::parse(HEAPS).unwrap(), (0..60).map(heaps).collect::<Vec<_>>());
    assert_outcomes(&rules, &Method::Claim(Claim::Grundy(graph)), &tests, |test| {
        let sizes = test[1].as_list().unwrap().iter().flat_map(Value::as_i64);
        if sizes.fold(0, |total, size| total ^ size) == 0 { Outcome::Lose } else { Outcome::Win }
    });
}

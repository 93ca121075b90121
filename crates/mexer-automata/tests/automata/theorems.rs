//! Statements about all numbers, whose truth is known.

use std::sync::Arc;

use mexer_automata::{
    Assignment, Automaton, BitRelation, Count, Formula, Limits, Linear, Numeration, Stopped, Var,
    compile, satisfy, satisfy_with,
};
use num_bigint::{BigInt, BigUint};

use crate::NUMERATIONS;

const X: Var = Var(0);
const Y: Var = Var(1);
const Z: Var = Var(2);

fn term(var: Var) -> Linear {
    var.into()
}

fn model(formula: &Formula, numeration: Numeration) -> Option<Assignment> {
    satisfy(formula, &numeration, &Limits::default()).unwrap()
}

/// The formula as a stored automaton, which no arithmetic can see through.
fn opaque(formula: &Formula, tracks: &[Var], numeration: Numeration) -> Arc<Automaton> {
    Arc::new(compile(formula, tracks, &numeration, &Limits::default()).unwrap())
}

#[test]
fn digits_are_greedy_and_unique() {
    for numeration in NUMERATIONS {
        let greedy = |digits: &[u8]| {
            digits.iter().try_fold(0, |phase, &d| numeration.next_phase(phase, d)).is_some()
        };
        let radix = numeration.radix() as u8;
        let length = if radix == 10 { 3 } else { 7 };
        let longer = |word: &Vec<u8>| {
            (0..radix).map(|d| [word.as_slice(), &[d]].concat()).collect::<Vec<_>>()
        };
        let words =
            (0..length).fold(vec![vec![]], |words, _| words.iter().flat_map(longer).collect());
        let words: Vec<&Vec<u8>> = words.iter().filter(|word| greedy(word)).collect();
        assert_eq!(Some(words.len().into()), numeration.places().nth(length));
        for (number, word) in words.into_iter().enumerate() {
            assert_eq!(numeration.value(word), number.into());
            assert!(word.ends_with(&numeration.digits(&number.into())));
        }
    }
}

#[test]
fn a_witness_may_be_longer_than_the_free_variables() {
    for numeration in NUMERATIONS {
        let far_above = opaque(&Formula::less(term(X) + 40, Y), &[X, Y], numeration);
        let some = Formula::exists([Y], Formula::apply(&far_above, [X, Y]));
        assert_eq!(model(&!some.clone(), numeration), None, "{numeration}");
        assert_eq!(opaque(&some, &[X], numeration).evaluate(&[BigUint::ZERO]), Some(1));
    }
}

#[test]
fn every_number_has_exactly_one_successor() {
    for numeration in NUMERATIONS {
        let next = opaque(&Formula::equal(term(X) + 1, Y), &[X, Y], numeration);
        let two =
            Formula::apply(&next, [X, Y]) & Formula::apply(&next, [X, Z]) & Formula::less(Y, Z);
        assert_eq!(model(&two, numeration), None, "{numeration}");
        let first = !Formula::exists([X], Formula::apply(&next, [X, Y]));
        assert_eq!(model(&first, numeration).unwrap().value(Y), 0.into());
        assert_eq!(model(&(first & Formula::less(0, Y)), numeration), None, "{numeration}");
    }
}

#[test]
fn the_largest_amount_that_coins_of_6_9_and_20_miss_is_43() {
    let coins = [Var(1), Var(2), Var(3)];
    let sum = term(coins[0]) * 6 + term(coins[1]) * 9 + term(coins[2]) * 20;
    let missed = !Formula::exists(coins, Formula::equal(X, sum));
    let above = |n: i32| model(&(missed.clone() & Formula::less(n, X)), Numeration::BINARY);
    assert_eq!(above(40).unwrap().value(X), 43.into());
    assert_eq!(above(43), None);
}

#[test]
fn large_constants_are_exact() {
    let constant = BigUint::from(10u8).pow(18);
    for numeration in NUMERATIONS {
        let at_most = opaque(&Formula::at_most(X, term(Y) + constant.clone()), &[X, Y], numeration);
        let equal = opaque(&Formula::equal(term(X) + constant.clone(), Y), &[X, Y], numeration);
        for y in [0u64, 1, 12345, u64::MAX].map(BigUint::from) {
            for offset in 0..5u8 {
                let x = &y + &constant + offset - 2u8;
                assert_eq!(at_most.evaluate(&[x.clone(), y.clone()]), Some((offset <= 2).into()));
                assert_eq!(equal.evaluate(&[y.clone(), x]), Some((offset == 2).into()));
            }
        }
    }
}

#[test]
fn a_winning_move_in_nim_is_found_at_a_thousand_digits() {
    let (taken, huge) = (Var(3), BigUint::from(10u8).pow(1000));
    let wins = Formula::less(0, taken)
        & Formula::bits(BitRelation::Xor, [term(X) - taken, term(Y), term(Z)]);
    let piles = [&huge * 9u8, &huge + 77u8, &huge / 7u8];
    let fixed: Assignment = [X, Y, Z].into_iter().zip(piles.clone()).collect();
    let found =
        satisfy_with(&wins, &fixed, &Numeration::BINARY, &Limits::default()).unwrap().unwrap();
    assert_eq!(found.get(taken), Some(&(&piles[0] - (&piles[1] ^ &piles[2]))));
}

/// A position outside `losing` with no move into it, or a move inside it.
fn nim_flaw(piles: u32, losing: impl Fn(Vec<Linear>) -> Formula) -> Formula {
    let taken = Var(piles);
    let after = |moved| {
        losing(
            (0..piles)
                .map(|i| if i == moved { term(Var(i)) - taken } else { term(Var(i)) })
                .collect(),
        )
    };
    let wins = (0..piles).map(|i| {
        Formula::exists(
            [taken],
            Formula::less(0, taken) & Formula::at_most(taken, Var(i)) & after(i),
        )
    });
    Formula::iff(after(piles), Formula::or(wins))
}

#[test]
fn nim_on_ten_piles_is_proved_and_a_wrong_rule_refuted() {
    let xor = |piles: Vec<Linear>| Formula::bits(BitRelation::Xor, piles);
    assert_eq!(model(&nim_flaw(10, xor), Numeration::BINARY), None);
    let even = |piles: Vec<Linear>| Formula::congruent(piles.into_iter().sum::<Linear>(), 0, 2);
    assert!(model(&nim_flaw(10, even), Numeration::BINARY).is_some());
}

#[test]
fn large_moduli_are_decided() {
    for modulus in [1001, 1_000_001, 1_000_000_007] {
        let losing = |n: Linear| Formula::congruent(n, 0, modulus);
        let step = Formula::less(0, Y)
            & Formula::less(Y, modulus)
            & Formula::at_most(Y, X)
            & losing(term(X) - Y);
        assert_eq!(model(&(losing(term(X)) & step), Numeration::BINARY), None);
    }
    let both = Formula::congruent(X, 5, 1001) & Formula::congruent(X, 0, 17);
    assert_eq!(
        model(&both, Numeration::BINARY).unwrap().value(X) % (17 * 1001),
        BigInt::from(11016)
    );
}

#[test]
fn limits_stop_the_procedure_and_say_why() {
    let hard = Formula::congruent(X, 1, 1_000_000_007)
        & Formula::bits(BitRelation::POWER_OF_TWO, [term(X) + 2]);
    let run = |limits: Limits| satisfy(&hard, &Numeration::BINARY, &limits);
    assert_eq!(run(Limits { max_states: 1000, ..Limits::default() }), Err(Stopped::States));
    assert_eq!(run(Limits { max_bytes: 1 << 16, ..Limits::default() }), Err(Stopped::Memory));
    assert_eq!(run(Limits::new(&|_| true)), Err(Stopped::Interrupted));
}

#[test]
fn what_cannot_be_decided_is_refused() {
    let xor = Formula::bits(BitRelation::Xor, [X, Y]);
    let deep = (0..400).fold(xor.clone(), |inner, n| Formula::iff(inner, Formula::equal(X, n)));
    let binary = opaque(&xor, &[X, Y], Numeration::BINARY);
    for (formula, numeration) in [
        (xor.clone(), Numeration::Zeckendorf),
        (Formula::less(X, Y), Numeration::Base(1)),
        (Formula::less(X, Y), Numeration::Quadratic(1, 2)),
        (Formula::bits(BitRelation::And, [X, Y]), Numeration::BINARY),
        (Formula::apply(&binary, [X]), Numeration::BINARY),
        (Formula::apply(&binary, [X, Y]), Numeration::Base(3)),
        (deep, Numeration::BINARY),
    ] {
        assert!(matches!(
            satisfy(&formula, &numeration, &Limits::default()),
            Err(Stopped::Unsupported(_))
        ));
    }
    assert!(matches!(
        compile(&xor, &[X], &Numeration::BINARY, &Limits::default()),
        Err(Stopped::Unsupported(_))
    ));
}

/// Wythoff's losing pairs: the larger is the smaller shifted left, and that ends in an even
/// number of zeros. State 1 has just read a 1 of the larger; 2 and 3 count zeros.
fn wythoff_table() -> (Vec<u32>, Vec<u32>) {
    const DEAD: u32 = 4;
    let rows = [
        [0, 1, DEAD, DEAD],
        [DEAD, DEAD, 2, DEAD],
        [3, 1, DEAD, DEAD],
        [2, 1, DEAD, DEAD],
        [DEAD; 4],
    ];
    (vec![1, 0, 1, 0, 0], rows.concat())
}

fn wythoff_flaw(pairs: &Arc<Automaton>) -> Formula {
    let losing =
        |x: Linear, y: Linear| Formula::apply(pairs, [&x, &y]) | Formula::apply(pairs, [&y, &x]);
    let after =
        [(1, 0), (0, 1), (1, 1)].map(|(a, b)| losing(term(X) - term(Z) * a, term(Y) - term(Z) * b));
    Formula::iff(
        losing(term(X), term(Y)),
        Formula::exists([Z], Formula::less(0, Z) & Formula::or(after)),
    )
}

#[test]
fn wythoffs_theorem_holds_and_no_mutant_that_differs_is_proved() {
    let zeckendorf = Numeration::Zeckendorf;
    let (outputs, table) = wythoff_table();
    let build =
        |table: &[u32]| Arc::new(Automaton::from_table(zeckendorf, 2, &outputs, table).unwrap());
    let right = build(&table);
    assert_eq!(model(&wythoff_flaw(&right), zeckendorf), None);
    let accepts = |pairs: &Automaton, x: u32, y: u32| {
        [[x, y], [y, x]].iter().any(|p| pairs.evaluate(&p.map(Into::into)) == Some(1))
    };
    let mut refuted = 0;
    for (index, target) in
        (1..table.len()).flat_map(|index| (0..5).map(move |target| (index, target)))
    {
        let mut changed = table.clone();
        changed[index] = target;
        let mutant = build(&changed);
        let differs =
            (0..60).any(|y| (0..=y).any(|x| accepts(&mutant, x, y) != accepts(&right, x, y)));
        let limits = Limits { max_states: 20_000, ..Limits::default() };
        if let Ok(flaw) = satisfy(&wythoff_flaw(&mutant), &zeckendorf, &limits) {
            assert_eq!(flaw.is_some(), differs, "{index} -> {target}");
            refuted += usize::from(differs);
        }
    }
    assert!(refuted > 40, "{refuted}");
}

/// Read from the top, "bit 30 is set" needs 2^30 deterministic states.
#[test]
fn a_negated_quantifier_too_large_to_determinise_is_still_decided() {
    let length = |var: Var, n| Formula::bits(BitRelation::Bitlen(Count::Exactly(n)), [var]);
    let bit = Formula::bits(BitRelation::POWER_OF_TWO, [Y]) & length(Y, 31);
    let clear = !Formula::exists([Y], bit & Formula::bits(BitRelation::And, [X, Y, Y]));
    assert_eq!(model(&(clear.clone() & length(X, 31)), Numeration::BINARY), None);
    let found = model(&(clear & length(X, 32)), Numeration::BINARY).unwrap().value(X);
    assert_eq!(found >> 30, 2.into());
}

#[test]
fn an_equation_that_is_repeated_in_a_disjunction_keeps_its_meaning() {
    let halves = Formula::equal(term(Y) * 2, term(X) * 3);
    let odd_one = Formula::congruent(X, 1, 2);
    let formula = halves.clone() & (halves | odd_one) & Formula::less(5, X);
    let found = model(&Formula::exists([Y], formula), Numeration::BINARY).unwrap();
    assert_eq!(found.value(X), 6.into());
}

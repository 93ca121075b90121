//! Stored automata: loading, tables and exports.

use mexer_automata::{
    Automaton, Formula, Limits, Linear, Numeration, Reader, Var, compile, satisfy,
};
use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::NUMERATIONS;

fn sum(numeration: Numeration) -> Automaton {
    let formula = Formula::equal(Linear::from(Var(0)) + Var(1), Var(2));
    compile(&formula, &[Var(0), Var(1), Var(2)], &numeration, &Limits::default()).unwrap()
}

fn parity() -> Automaton {
    Automaton::from_table(Numeration::BINARY, 1, &[0, 1], &[0, 1, 0, 1]).unwrap()
}

#[test]
fn json_and_tables_round_trip() {
    for numeration in NUMERATIONS {
        let automaton = sum(numeration);
        let text = serde_json::to_string(&automaton).unwrap();
        assert_eq!(serde_json::from_str::<Automaton>(&text).unwrap(), automaton);
        let copy =
            Automaton::from_table(numeration, 3, automaton.outputs(), &automaton.table().unwrap());
        assert_eq!(copy.unwrap().minimise(&Limits::default()).unwrap(), automaton);
    }
}

#[test]
fn each_malformed_automaton_is_rejected_for_its_reason() {
    let cases: [(&str, Value, &str); 11] = [
        ("numeration", json!({"base": 1}), "numeration"),
        ("tracks", json!(0), "reads no track"),
        ("tracks", json!(100_000), "too many tracks"),
        ("outputs", json!([]), "number of states"),
        ("transitions", json!([-1]), "an output and a transition"),
        ("transitions", json!([-1, 2]), "leads to no state"),
        ("transitions", json!([-1, i64::MIN]), "leads to no state"),
        ("transitions", json!([1, -1]), "leading zeros"),
        ("branches", json!([[0, [0]]]), "one link for each digit"),
        ("branches", json!([[0, [0, -1]]]), "no earlier branch"),
        ("branches", json!([[0, [0, 1]], [0, [-1, 1]]]), "out of order"),
    ];
    for (key, value, reason) in cases {
        let mut stored = serde_json::to_value(parity()).unwrap();
        stored[key] = value;
        let error = serde_json::from_value::<Automaton>(stored).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    for table in [&[1, 1, 0, 1][..], &[0, 1, 0, 2], &[0, 1, 0]] {
        assert!(Automaton::from_table(Numeration::BINARY, 1, &[0, 1], table).is_err());
    }
}

#[test]
fn missing_numbers_are_completed() {
    let (small, large) = (BigUint::from(3u8).pow(500), BigUint::from(7u8).pow(400));
    for numeration in NUMERATIONS {
        let complete = |numbers: [Option<&BigUint>; 3]| {
            sum(numeration).complete(&numbers.map(|n| n.cloned()), &Limits::default()).unwrap()
        };
        assert_eq!(complete([Some(&small), Some(&large), None]).unwrap()[2], &small + &large);
        assert_eq!(complete([None, Some(&small), Some(&large)]).unwrap()[0], &large - &small);
        assert_eq!(complete([None, Some(&large), Some(&small)]), None);
        for (x, y) in (0..400u32).map(|n| (BigUint::from(n / 20), BigUint::from(n % 20))) {
            assert_eq!(complete([Some(&x), Some(&y), None]).unwrap()[2], &x + &y);
        }
    }
}

#[test]
fn one_reader_gives_many_values_of_a_graph() {
    let (mut rng, limits) = (fastrand::Rng::with_seed(1), Limits::default());
    for numeration in NUMERATIONS {
        let graph = sum(numeration);
        let mut reader = Reader::new(&graph);
        for _ in 0..300 {
            let [x, y] = [(); 2].map(|()| BigUint::from(rng.u64(..) >> rng.u32(..64)));
            let total = &x + &y;
            assert_eq!(reader.value(&[x, y], &limits).unwrap(), Some(total));
        }
        assert!(reader.value(&[], &limits).is_err());
    }
}

#[test]
fn outputs_can_be_used_as_a_function() {
    let (n, g) = (Linear::from(Var(0)), Var(1));
    let differs = Formula::output(&parity(), &[n.clone() + 1], g) & Formula::congruent(n, g, 2);
    assert_eq!(satisfy(&differs, &Numeration::BINARY, &Limits::default()), Ok(None));
    let value = Formula::output(&parity(), &[7.into()], g);
    assert_eq!(
        satisfy(&value, &Numeration::BINARY, &Limits::default()).unwrap().unwrap().value(g),
        1.into()
    );
}

//! Holds the translator against the reference evaluator, on random expressions.

use fastrand::Rng;
use mexer_automata::Numeration;
use mexer_lang::{Budget, EvalError, Evaluator, Formula, Position, Rules};

use super::{Lowered, Translator};
use crate::Unknown;
use crate::digits::Game;

const RULES: &str = "param k where k >= 1
position x, y, s where s <= 3
def twice(v) = v + v
def fact(n) = if n <= 0 then 1 else n * fact(n - 1)
move: x -= 1";

/// Templates, in which `I` stands for an integer, `B` for a truth value, `L` for a list, `C` for a
/// small constant and `V` for a new loop variable.
const INTEGERS: &[&str] = &[
    "I + I",
    "I - I",
    "I - I",
    "-I",
    "C * I",
    "s * I",
    "I / C",
    "I % C",
    "I / (s - 1)",
    "I % (s + 1)",
    "min(I, I)",
    "max(I, I, I)",
    "abs(I)",
    "if B then I else I",
    "twice(I)",
    "fact(3)",
    "L[I]",
    "L[I % 2]",
    "sum(L)",
    "len(L)",
    "min(L)",
    "max(L)",
    "last(L)",
    "count(L, I)",
    "I >> C",
    "I << s",
    "s ** 2",
    "C ** s",
    "gcd(s, 6)",
    "isqrt(I % 7)",
];
const BITS: &[&str] = &[
    "I & I",
    "I | I",
    "I ^ I",
    "I ^ I ^ I",
    "xor(L)",
    "popcount(I) % 3",
    "ctz(I)",
    "bitlen(I)",
    "2 ** ctz(I)",
    "1 << (bitlen(I) - 1)",
    "min(popcount(I), 2)",
    "I % 512",
    "I & 6",
    "I | 3",
];
const DIVISIONS: &[&str] = &["I % D", "I % D", "I % D", "I / D % 2", "I / D * D", "x / D - y / D"];
const CONDITIONS: &[&str] = &[
    "I < I",
    "I <= I < I",
    "I == I",
    "I != I",
    "I >= C",
    "I > I",
    "I == C",
    "not B",
    "B and B",
    "B or B",
    "B == B",
    "if B then B else B",
    "I in L",
    "I not in L",
    "L == L",
    "is_prime(I % 5)",
    "any([B for V in I..I])",
    "all([B for V in I..=I if B])",
    "any([B for V in L])",
    "I in [I for V in 0..I]",
    "any([sum(w) == I for w in below([I, C])])",
];
const LISTS: &[&str] = &[
    "[I, I]",
    "[I, C, I]",
    "[I, I, I]",
    "[I for V in 0..3]",
    "[I for V in 0..s if B]",
    "L + L",
    "[I for V in L]",
    "[I for V in 0..I]",
    "sorted(L)",
    "reversed(L)",
    "distinct(L)",
    "L[1..]",
    "L[s..I]",
    "remove(L, s)",
    "if B then L else L",
    "divisors(s)",
];

struct Generator<'a> {
    rng: Rng,
    extra: &'a [&'a str],
    divisors: &'a [&'a str],
    locals: usize,
}

impl Generator<'_> {
    fn pick(&mut self, items: &[&str]) -> String {
        items[self.rng.usize(..items.len())].into()
    }

    fn expand(&mut self, sort: char, depth: u32) -> String {
        let template = match sort {
            'C' => return self.rng.i32(-2..=5).to_string(),
            'D' => return format!("({})", self.pick(self.divisors)),
            'I' if depth == 0 && self.locals > 0 && self.rng.bool() => {
                return format!("v{}", self.rng.usize(..self.locals));
            }
            'I' if depth == 0 => return self.pick(&["x", "x", "y", "y", "k", "s", "1", "4"]),
            'I' if !self.extra.is_empty() && self.rng.bool() => self.pick(self.extra),
            'I' => self.pick(INTEGERS),
            'B' => self.pick(if depth == 0 { &CONDITIONS[..7] } else { CONDITIONS }),
            _ => self.pick(if depth == 0 { &LISTS[..3] } else { LISTS }),
        };
        let (mut text, outer) = (String::new(), self.locals);
        for (at, letter) in template.char_indices() {
            let in_loop = template[..at].contains('[') && template[at..].contains('V');
            self.locals = outer + usize::from(in_loop);
            match letter {
                'V' => text += &format!("v{outer}"),
                'I' | 'B' | 'L' | 'C' | 'D' => {
                    let inner = self.rng.u32(..depth.max(1));
                    text += &format!("({})", self.expand(letter, inner));
                }
                _ => text.push(letter),
            }
        }
        self.locals = outer;
        text
    }
}

/// How many of a few random positions the translation gives the evaluator's result at. It
/// panics on any other result.
fn compare(
    rules: &Rules,
    text: &str,
    numeration: Numeration,
    divisors: &[&str],
    rng: &mut Rng,
) -> Lowered<usize> {
    let budget = Budget::unlimited().limited(mexer_lang::Fuel::millis(5_000));
    let formula = Formula::condition(rules, text, &[]).unwrap_or_else(|e| panic!("{text}: {e}"));
    let read = |text: &&str| Formula::function(rules, text, &[]).unwrap().expr().clone();
    let mut t = Translator::new(rules, &budget, numeration);
    let game = Game::positions(&mut t, &divisors.iter().map(read).collect::<Vec<_>>())?;
    let holds = game.condition(&mut t, &formula)?;
    let faults = t.take_faults();
    let mut compared = 0;
    for top in [2, 4, 4, 9, 9, 40] {
        let position = Position::of_ints([
            rng.i32(1..=top),
            rng.i32(0..=top),
            rng.i32(0..=top),
            rng.i32(0..=3),
        ]);
        let model = game.model(&t, &position)?;
        assert_eq!(game.position(&t, &model)?, position);
        let truth = match Evaluator::new(rules, &budget).holds(&formula, &position) {
            Ok(truth) => Some(truth),
            Err(EvalError::Fault(_)) => None,
            Err(error) => return Err(Unknown::evaluating(&position, error)),
        };
        let goes_wrong = t.satisfy_with(&faults, &model)?.is_some();
        let translated = if goes_wrong { None } else { Some(t.holds(&holds, &model)?) };
        assert_eq!(translated, truth, "`{text}` at {}", rules.describe(&position));
        compared += usize::from(truth.is_some());
    }
    Ok(compared)
}

fn agrees(seeds: std::ops::Range<u64>, numeration: Numeration, extra: &[&str], divisors: &[&str]) {
    let rules = Rules::parse(RULES).unwrap();
    let (mut compared, mut skipped) = (0, Vec::new());
    for seed in seeds.clone() {
        let mut generator = Generator { rng: Rng::with_seed(seed), extra, divisors, locals: 0 };
        let text = generator.expand('B', 3);
        match compare(&rules, &text, numeration, divisors, &mut generator.rng) {
            Ok(count) => compared += count,
            Err(reason) => skipped.push(reason.to_string()),
        }
    }
    assert!(compared >= seeds.count(), "{compared} compared by {divisors:?}: {skipped:#?}");
}

fn agrees_everywhere(seeds: std::ops::Range<u64>) {
    agrees(seeds.clone(), Numeration::BINARY, &[], &[]);
    agrees(seeds.clone(), Numeration::BINARY, BITS, &[]);
    agrees(seeds.clone(), Numeration::Base(3), &["s ^ (I % 3)", "I & 1"], &[]);
    for divisors in [&["k"][..], &["k + 1"], &["7"], &["max(k - 2, 1)"], &["k + y", "k"]] {
        agrees(seeds.clone(), Numeration::BINARY, DIVISIONS, divisors);
    }
}

#[test]
fn random_conditions_have_the_evaluators_values_and_faults() {
    agrees_everywhere(0..25);
}

#[test]
#[ignore = "takes minutes"]
fn random_conditions_have_the_evaluators_values_and_faults_in_a_long_run() {
    agrees_everywhere(25..150);
}

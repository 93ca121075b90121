//! Random expressions of every form, held to the reference evaluator in all three languages.

use fastrand::Rng;
use mexer_emit::Language;
use mexer_lang::{Budget, Evaluator, Formula, Int, Rules, Scope, Type, Value};

use crate::toolchain::{Program, by_fields, source};

const DEFS: [&str; 7] = [
    "halve(v, n) = if v <= 0 then n else halve(v / 2, n + k)",
    "digits(v) = if v == 0 then 0 else abs(v) % 3 + digits(abs(v) / 3)",
    "trim(b, v) = if len(b) == 0 or b[0] == v then b else trim(b[1..], v)",
    "even(v) = v <= 0 or odd(v / 4)",
    "odd(v) = v > 0 and even(v / 4)",
    "often(b, v) = count(b, v) + max(b + [k])",
    "mirrored(t) = len(t) < 2 or t[0] == last(t) and mirrored(t[1..len(t)-1])",
];

/// The forms of each type. A capital is a place for an expression: an integer, a truth value, a
/// list, a text or a list of words. `V` is a variable that the form binds, after `for`.
const INTS: &[&str] = &[
    "(I + I)",
    "(I - I)",
    "(I * I)",
    "(I / I)",
    "(I % I)",
    "(I / 3)",
    "(I % -5)",
    "(-I)",
    "(I & I)",
    "(I | I)",
    "((I + 0) ^ (0 + I))",
    "(I >> I % 80)",
    "(I << I % 5)",
    "(1 << I % 40)",
    "(I % 7) ** (I % 4)",
    "(I ** 2)",
    "abs(I)",
    "gcd(I, I, I)",
    "isqrt(abs(I))",
    "min(I, I)",
    "max(I, I, I)",
    "popcount(abs(I))",
    "bitlen(abs(I))",
    "ctz(abs(I) + 1)",
    "len(L)",
    "len(T)",
    "len(W)",
    "sum(L)",
    "xor(L)",
    "gcd(L)",
    "min(L)",
    "max(L)",
    "count(L, I)",
    "count(T, T)",
    "count(W, T)",
    "last(L)",
    "L[I % 3]",
    "(if B then I else I)",
    "(if B then 2000000000 else 7) * 5",
    "halve(I, I % 9)",
    "digits(I)",
    "often(a, I)",
    "sum(factors(abs(I) % 10**13 + 1))",
    "sum(divisors(I % 5000 + 1))",
    "count([B, B], true)",
];
const TRUTHS: &[&str] = &[
    "(I < I)",
    "(I <= I < I)",
    "(I == I)",
    "(I % 2 != 0)",
    "(I >= I)",
    "(B and B)",
    "(B or B)",
    "(not B)",
    "(B == B)",
    "(I in L)",
    "(I not in L)",
    "(T in T)",
    "(T in W)",
    "(T == T)",
    "(T < T)",
    "(L <= L)",
    "(L == L)",
    "(L != [])",
    "(if B then B else B)",
    "any([B for V in L])",
    "all([B for V in 0..I % 4, V in L if B])",
    "any([B for V in a] + [B])",
    "is_prime(I % 10**15)",
    "is_prime(I % 100)",
    "even(I)",
    "mirrored(T)",
    "[B, B][I % 2]",
];
const LISTS: &[&str] = &[
    "[I, I]",
    "[3, 1, 4, 1, 5, 9]",
    "(L + L)",
    "L[1..]",
    "L[..I % 3]",
    "sorted(L)",
    "reversed(L)",
    "distinct(L)",
    "remove(L, 0)",
    "[I for V in L]",
    "[I for V in a if B]",
    "[I for V in I % 3..=4]",
    "[I for V in a, V in 0..2]",
    "(if B then L else [])",
    "trim(L, I)",
    "[sum(b) * b[0] for b in below([I % 3, 1])]",
    "[count(s, c) + len(c + T) for c in T]",
];
const TEXTS: &[&str] = &[
    "(T + T)",
    "T[I % 2]",
    "T[1..]",
    "reversed(T)",
    "last(T)",
    "remove(T, 0)",
    "(if B then T else T)",
    "W[0]",
];
const WORDS: &[&str] = &["[T, T]", "sorted(W)", "[c for c in T if c != T]", "distinct(W + W)"];

struct Writer {
    rng: Rng,
    letter: char,
    variables: usize,
}

impl Writer {
    fn expression(&mut self, kind: char, depth: usize, scope: &[String]) -> String {
        let (forms, leaves): (_, &[&str]) = match kind {
            'I' => (INTS, &["x", "y", "k", "n", "0", "1", "2", "-3", "10"]),
            'B' => (TRUTHS, &["(x < y)", "(n > 2)", "true"]),
            'L' => (LISTS, &["a"]),
            'T' => (TEXTS, &["s", "s", "\"a\"", "\"a@\"", "\"\""]),
            _ => (WORDS, &["[s]"]),
        };
        if depth == 0 || self.rng.u8(..6) == 0 {
            let bound = self.rng.choice(scope).filter(|_| kind == 'I' && self.rng.u8(..4) > 0);
            return bound.cloned().unwrap_or_else(|| {
                self.rng.choice(leaves).unwrap().replace('@', &self.letter.to_string())
            });
        }
        let form = *self.rng.choice(forms).unwrap();
        let (element, clauses) =
            form.split_once(" for V").map_or((form, None), |(a, b)| (a, Some(b)));
        let mut scope = scope.to_vec();
        let clauses = clauses.map(|rest| self.fill(&format!(" for V{rest}"), depth, &mut scope));
        self.fill(element, depth, &mut scope) + &clauses.unwrap_or_default()
    }

    fn fill(&mut self, form: &str, depth: usize, scope: &mut Vec<String>) -> String {
        let (mut text, mut visible) = (String::new(), scope.clone());
        for c in form.chars() {
            match c {
                'V' => {
                    self.variables += 1;
                    scope.push(format!("v{}", self.variables));
                    text += scope.last().unwrap();
                }
                'I' | 'B' | 'L' | 'T' | 'W' => text += &self.expression(c, depth - 1, &visible),
                _ => text.push(c),
            }
            if text.ends_with(" if") {
                visible = scope.clone();
            }
        }
        text
    }
}

fn fields(rng: &mut Rng, bits: u64, letter: char) -> Vec<Value> {
    let mut number = || {
        let size = if rng.bool() { rng.u64(..4) } else { rng.u64(..=bits) };
        let magnitude = Int::from(rng.i128(0..i128::MAX)).shift_right(127 - size);
        if rng.u8(..3) == 0 { -&magnitude } else { magnitude }
    };
    let (x, y, mut a) = (number(), number(), (0..6).map(|_| number()).collect::<Vec<_>>());
    a.truncate(rng.usize(..=6));
    let s = (0..rng.usize(1..6)).map(|_| if rng.bool() { 'a' } else { letter }).collect();
    let ints = [0.into(), 0.into(), rng.i32(0..4).into(), x, y, a.len().into()].map(Value::Int);
    ints.into_iter().chain([Value::list(a), Value::Text(s)]).collect()
}

/// The program is given `which` expression to compute and a `guess`, and says if that is right.
fn check(seed: u64, bits: u64, letter: char, int_type: &str) {
    let rules = Rules::parse(&format!(
        "param k\nposition s: text(\"a{letter}\")\nmove: s = s\ninput many: which, guess, k, x, y, n, a[n], s where \
         0 <= which <= 999 and abs(guess) <= 2**{} and k <= 3 and max(abs(x), abs(y)) <= 2**{bits} and n <= 30 \
         and all([abs(v) <= 2**{bits} for v in a]) and len(s) <= 30",
        bits.max(31) * 2
    ))
    .unwrap();
    let (defs, budget) = (DEFS.map(String::from), Budget::unlimited());
    let mut writer = Writer { rng: Rng::with_seed(seed), letter, variables: 0 };
    let (mut branches, mut input, mut expected) = (Vec::new(), String::new(), String::new());
    let mut tries = 0..5_000;
    while branches.len() < 80 {
        tries.next().expect("too few expressions have the wanted integer type");
        let truth = branches.len() % 3 == 0;
        let text = writer.expression(if truth { 'B' } else { 'I' }, 4, &[]);
        let (branch, value) = match truth {
            true => (text.clone(), format!("if {text} then 1 else 0")),
            false => (format!("{text} == guess"), text),
        };
        let alone = source(&rules, &by_fields(&rules, &branch, &defs), Language::Cpp);
        if !alone.contains(int_type) || alone.len() > 14_000 + 8_000 * usize::from(bits > 64) {
            continue;
        }
        let formula = Formula::parse(&rules, Scope::Input, &Type::Int, &value, &defs).unwrap();
        for round in 0..12 {
            let mut test = fields(&mut writer.rng, bits, letter);
            let Ok(value) = Evaluator::new(&rules, &budget).number(&formula, &test) else {
                continue;
            };
            if value.bits() >= bits.max(31) * 2 {
                continue;
            }
            let wrong = if truth { value.is_zero() } else { round == 0 };
            (test[0], test[1]) =
                (Value::int(branches.len()), Value::Int(&value + &i32::from(wrong).into()));
            let file = mexer_input::write_tests(&rules, rules.input.as_ref().unwrap(), &[test]);
            input += &(file.replace('\n', " ") + "\n");
            expected += if wrong { "First\n" } else { "Second\n" };
        }
        branches.push(format!("if which == {} then {branch} else", branches.len()));
    }
    let method = by_fields(&rules, &(branches.join(" ") + " false"), &defs);
    for language in Language::ALL {
        Program::new(&rules, &method, language).assert_answers(&input, &expected);
    }
}

#[test]
#[ignore = "needs g++, rustc, python3 and pypy3"]
fn expressions_agree_in_64_bits() {
    check(1, 20, 'b', "using Int = long long");
}

#[test]
#[ignore = "needs g++, rustc, python3 and pypy3"]
fn expressions_agree_in_128_bits_with_japanese_letters() {
    check(2, 60, 'あ', "using Int = __int128");
}

#[test]
#[ignore = "needs g++, rustc, python3 and pypy3"]
fn expressions_agree_in_wide_integers() {
    check(3, 120, 'b', "struct Int");
}

//! Programs for the whole language, held to the reference evaluator.

use mexer_check::Claim;
use mexer_emit::{Language, Method};
use mexer_lang::{Formula, Rules};
use serde_json::Value;

use crate::corpus::folder;
use crate::random_rules::random_case;
use crate::toolchain::{Program, judged, seeds, source};

fn parse(text: &str) -> Rules {
    Rules::parse(text).unwrap_or_else(|error| panic!("{}", error.render(false)))
}

fn more_games() -> impl Iterator<Item = (String, Rules, Value)> {
    let mut folders: Vec<_> =
        folder("../more-games").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    let games = folders.into_iter().map(|folder| {
        let read = |file| std::fs::read_to_string(folder.join(file)).unwrap();
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        (name, parse(&read("rules.game")), read("facts.json").parse().unwrap())
    });
    games.filter(|(_, rules, _)| rules.input.is_ok())
}

#[test]
fn every_game_has_a_search_with_bounded_integers() {
    for (name, rules, _) in more_games() {
        let text = source(&rules, &Method::SEARCH, Language::Cpp);
        // There a move adds up the elements of a list, which intervals cannot follow.
        assert_eq!(
            text.contains("struct Int"),
            ["agc033_c", "cf812_e"].contains(&&*name),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs g++, rustc and python3"]
fn searches_pass_the_small_tests_of_every_game() {
    for ((name, rules, facts), (_, language)) in more_games().zip(seeds(0..99, 18)) {
        let program = Program::quick(&source(&rules, &Method::SEARCH, language), language);
        let tests = facts["judge"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|test| !test["name"].as_str().unwrap().starts_with("large"));
        let texts = tests.map(|test| ["in", "out"].map(|key| test[key].as_str().unwrap()));
        let reached: Vec<_> =
            texts.filter(|[input, _]| judged(&rules, input).is_some()).take(2).collect();
        assert!(!reached.is_empty(), "{name}");
        reached.into_iter().for_each(|[input, output]| program.assert_answers(input, output));
    }
}

#[test]
#[ignore = "needs g++, rustc and python3"]
fn random_rules_have_the_answers_of_the_evaluator() {
    let mut agreed = 0;
    for (seed, language) in seeds(0..60, 20) {
        let (text, input) = random_case(seed);
        let rules = parse(&text);
        let Some(expected) = judged(&rules, &input) else { continue };
        println!("seed {seed}\n{text}");
        Program::quick(&source(&rules, &Method::SEARCH, language), language)
            .assert_answers(&input, &expected);
        agreed += 1;
    }
    assert!(agreed >= 15);
}

fn grundy(rules: &Rules, formula: &str, defs: &[&str]) -> Method {
    let defs: Vec<_> = defs.iter().map(ToString::to_string).collect();
    Method::Claim(Claim::grundy(Formula::function(rules, formula, &defs).unwrap()))
}

const HACKENBUSH: &str = "position t: tree\nmove for (u, v) in edges(t): t = induced(t, reachable(cut(t, u, v), 0))\n\
    input n, t = edges(n, n - 1) where 1 <= n <= 2 * 10**5\n";
const FOLD: [&str; 2] = [
    "f(t, v, p) = xor([f(t, c, v) + 1 for c in t[v] if c != p])",
    "size(t, v) = 1 + sum([size(t, c) for c in children(t, v)])",
];

#[test]
fn a_fold_over_a_tree_keeps_64_bits() {
    let rules = parse(HACKENBUSH);
    let text =
        source(&rules, &grundy(&rules, "f(t, 0, -1) + size(t, 0) - len(t)", &FOLD), Language::Cpp);
    assert!(text.contains("using Int = long long"), "{text}");
    let shared = ["f(n) = if n <= 0 then 1 else sum([f(n - 1) for i in 0..9])"];
    assert!(
        source(&rules, &grundy(&rules, "f(len(t))", &shared), Language::Cpp).contains("struct Int")
    );
}

/// The ring is so long that the searches which are kept have to be dropped once.
#[test]
#[ignore = "needs g++, rustc, python3 and pypy3"]
fn distances_on_a_ring_stay_right_when_searches_are_kept() {
    const N: usize = 2_100;
    let rules = parse(
        "param g: graph\nposition x\nmove: x -= 1\ninput n, g = edges(n, n) where 3 <= n <= 5000\n\
         start x = 0\nprint sum([distance(g, u, (u + v) % n) for v in 0..n, u in [v, v % 3]])",
    );
    let ring = (1..=N).fold(format!("{N}\n"), |all, v| all + &format!("{v} {}\n", v % N + 1));
    for language in Language::ALL {
        Program::new(&rules, &Method::SEARCH, language)
            .assert_answers(&ring, &format!("{}\n", N * N / 2));
    }
}

/// A program that copied the tree or a row of it, or searched it for each call, would not end.
#[test]
#[ignore = "needs g++, rustc, python3 and pypy3"]
fn folds_and_distances_are_linear_on_paths_and_stars() {
    const N: usize = 60_000;
    let rules = parse(&format!(
        "{HACKENBUSH}print grundy(), max([distance(t, v, n - 1 - v) + parent(t, v) for v in 0..n])"
    ));
    let method = grundy(&rules, "f(t, 0, -1) + size(t, 0) - len(t)", &FOLD);
    let tree = |parent: fn(usize) -> usize| {
        (2..=N).fold(format!("{N}\n"), |all, v| all + &format!("{} {v}\n", parent(v)))
    };
    for language in Language::ALL {
        let program = Program::new(&rules, &method, language);
        program.assert_answers(&tree(|v| v - 1), &format!("{} {}\n", N - 1, 2 * N - 3));
        program.assert_answers(&tree(|_| 1), "1 2\n");
        ["3 1 2 2 1", "3 1 2 2 4", "3 1 2 0 1", "2 1 1"]
            .iter()
            .for_each(|input| program.assert_refuses(input));
    }
}

/// Each game has a rule that is right, and an input.
#[test]
#[ignore = "needs g++, rustc and python3"]
fn rules_answer_the_queries_of_print() {
    let nim = parse(
        "param k\nposition n\nmove for t in 1..=k: n -= t\ninput cases: k, m, a[m] where 1 <= k <= 9 and m <= 9 and max(a + [0]) <= 99\n\
         start split [a[i] + i for i in 0..m]\nprint wins(), grundy(), best(), len(best(n = 7))\nprint [loses(n = i, k = j) for i in 0..4] for j in 1..3",
    );
    let take = parse(
        "position a: bag(signed), turn\nmove for i in 0..len(a), s in [\"x\"]: a = remove(a, i), gain a[i]\n\
         input n, a[n]\nstart turn = 0\nprint value(), wins(a = a[1..]), best()",
    );
    let lead = "sum([if (len(a) - i) % 2 == 1 then a[i] else -a[i] for i in 0..len(a)])";
    let sides = parse("position n\nfirst move: n -= 1\nsecond move: n -= 1\ninput many: n, turn");
    let cases = [
        (&nim, grundy(&nim, "n % (k + 1)", &[]), "2 3 3 5 6 9 2 0"),
        (
            &take,
            Method::Claim(Claim::Value(Formula::function(&take, lead, &[]).unwrap().into())),
            "5 3 -7 3 10 2",
        ),
        (
            &sides,
            Method::Claim(Claim::losing(Formula::condition(&sides, "n % 2 == 0", &[]).unwrap())),
            "3 0 3 1 4 0 4 1",
        ),
    ];
    for ((rules, method, input), language) in cases.into_iter().zip(Language::ALL) {
        for language in [Language::Python, language] {
            Program::quick(&source(rules, &method, language), language)
                .assert_answers(input, &judged(rules, input).unwrap());
        }
    }
}

#[test]
#[ignore = "needs g++, rustc and python3"]
fn every_form_of_input_is_read() {
    let rules = parse(
        "param g: digraph, d: dag, w: list(list(text)), s: list(text)\nposition x\nmove: x -= 1\n\
         input many: h, k[h], a[h][k], b[h][], c[2][h][1], s[h], (g, w, z) = edges(h, 3), d = edges(h, 1), f = forest(h), (p, q) = parents(h)\n\
         start x = 0\nprint a, b, c, s, g, w, z, d, f, p, q, [ord(t[0]) for t in s], int(str(-h)), components(f)",
    );
    let input = "3  1 0 2  5 6 7  0 1 8 2 9 -9  1 2 3 4 5 6  ab é 😀x  1 2 q 5 1 2 b 7 3 3 c 0  3 1  2 0 0  1 4 1 -2";
    for language in Language::ALL {
        let program = Program::quick(&source(&rules, &Method::SEARCH, language), language);
        program.assert_answers(input, &judged(&rules, input).unwrap());
        for (good, bad) in [
            ("3 1  2 0 0", "3 3  2 0 0"),
            ("2 0 0", "2 1 0"),
            ("1 0 2", "1 -1 2"),
            ("3 3 c", "3 4 c"),
        ] {
            program.assert_refuses(&input.replace(good, bad));
        }
    }
}

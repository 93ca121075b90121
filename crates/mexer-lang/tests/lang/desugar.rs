//! What the two players, scores, nested places and new clauses become, and what old files keep.

use mexer_lang::{Budget, Evaluator, Formula, Position, Rules, Value, constant};

/// The canonical text, which must read back as itself.
fn printed(text: &str) -> String {
    let printed = Rules::parse(text).unwrap_or_else(|e| panic!("{}", e.render(false))).to_string();
    assert_eq!(Rules::parse(&printed).unwrap().to_string(), printed);
    printed
}

fn value(text: &str) -> Value {
    constant("test", text, &Budget::unlimited()).unwrap()
}

#[test]
fn two_players_and_again_become_variables() {
    let text =
        "position n where n < 9\nfirst move: n -= 1, again\nmove: n -= 2\nsecond wins if n == 3";
    let core = "\
position n, passing, turn where turn <= 1 and (passing <= 1 and n < 9)
win if passing == 0 and (turn == 1 and n == 3)
lose if passing == 0 and n == 3
move if passing == 0 if turn == 0: n -= 1, passing = 1
move if passing == 0: n -= 2, turn = 1 - turn
move pass if passing == 1: passing = 0
";
    assert_eq!(printed(text), core);
    let core = "\
position x: signed, turn where turn <= 1
end if x < 0
payoff if turn == 0 then x else -x
move: x -= 1, turn = 1 - turn, gain 2
";
    assert_eq!(printed("position x: signed\nmove: gain 2, x -= 1\nend if x < 0\nfinal x"), core);
    let named = Rules::parse("position n\nmove: n -= 1 + turn").unwrap();
    assert_eq!((named.turn, named.is_scoring()), (Some(1), false));
}

#[test]
fn the_new_words_are_still_names() {
    for text in [
        "position gain: list, again, let, first\nmove let: gain[0] -= let, again = first\n",
        "position gain, final, end, print\nmove let for let in [end] if let > 0: gain -= let\n",
        "position signed, tree\ndef value(turn) = turn\ndef wins() = 1\nmove turn: tree -= value(wins())\n",
        "position n\nmove for turn in [1]: n -= turn\n",
        "position x, y\ndef two(v) = (v, v)\nmove: split [[(1, 2), two(x - 1)][y]]\n",
    ] {
        assert_eq!(printed(text), text);
    }
    let field = Rules::parse("position n\ninput n, turn where turn > 0").unwrap();
    assert_eq!(field.variables.len(), 1);
}

#[test]
fn only_the_parts_of_a_split_are_tuples() {
    let text = "position x, y\nmove: split [(u, v) for (u, v) in [(1, x), (y, 2)]]";
    assert!(printed(text).ends_with("split [(u, v) for (u, v) in [[1, x], [y, 2]]]\n"));
    let text =
        "position x, y\ndef two(v) = (v, v)\nlose if sum(two(x)) == 2\nmove: split [two(x - 1)]";
    assert!(printed(text).contains("def two(v) = (v, v)\nlose"));
}

#[test]
fn new_clauses_read_back_from_a_built_formula() {
    let rules = Rules::parse("position g: graph").unwrap();
    let text = "sum([w + sum([u for (u, w) in edges(g)] * 2) for (u, v) in edges(g), i in 0..2 let w = u * v for j in [w]])";
    let formula = Formula::function(&rules, text, &[]).unwrap().rebind(&rules).unwrap();
    assert_eq!(formula.to_string(), text);
}

#[test]
fn a_move_is_available_only_into_the_declared_kinds() {
    let cases = r##"
        signed | 1 | x -= 3 | -2
        list(signed) | [1] | x[0] = -1 | [-1]
        list(list) | [[1, 2]] | x[0][1] -= 3 |
        list(list) | [[1, 2]] | x[0][1] = x[0][0], x[0][0] = x[0][1] | [[2, 1]]
        bag(bag) | [[1], [2, 3]] | x[1][1] = 0 | [[0, 2], [1]]
        list(text(".#")) | ["..", ".."] | x[1][0] = "#" | ["..", "#."]
        list(text(".#")) | [".."] | x[0][0] = "o" |
        text | "a" | x += " " |
        graph | [[1], [0]] | x[0] = [1, 0] | [[0, 1], [0]]
        graph | [[1], [0]] | x[0] = [] |
        digraph | [[1], []] | x[1] = [2] |
        dag | [[1], [2], []] | x[0] = [2, 1] | [[1, 2], [2], []]
        dag | [[1], [2], []] | x[2] = [0] |
        tree | [[1], [0]] | x = [] | []
        tree | [[1], [0]] | x = cut(x, 0, 1) |
        tree | [[1], [0]] | x = [[1, 1], [0, 0], []] |
    "##;
    let budget = Budget::unlimited();
    for case in cases.trim().lines() {
        let [kind, from, effect, to] = case.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("{case}")
        };
        let rules = Rules::parse(&printed(&format!("position x: {kind}\nmove: {effect}"))).unwrap();
        let moves = Evaluator::new(&rules, &budget).moves(&[value(from)]).unwrap();
        assert_eq!(
            moves.iter().map(|next| next.to[0][0].to_string()).collect::<String>(),
            to,
            "{case}"
        );
    }
    let rules =
        Rules::parse("position g: list(list)\nmove for i in [0]: g[i] = [], g[0][0] = 1").unwrap();
    let error = Evaluator::new(&rules, &budget).moves(&[value("[[1]]")]).unwrap_err();
    assert!(error.to_string().contains("assigned twice"));
}

#[test]
fn a_move_does_not_pay_for_what_it_leaves_alone() {
    let rules = Rules::parse("position t: tree, v\nmove for c in children(t, v): v = c").unwrap();
    let path = value("[[w for w in [v - 1, v + 1] if 0 <= w < 5000] for v in 0..5000]");
    let budget = Budget::unlimited();
    let (mut evaluator, mut at) =
        (Evaluator::new(&rules, &budget), Position(vec![path, Value::int(0)]));
    evaluator.allow_steps(50_000);
    while let Some(mut next) = evaluator.moves(&at).unwrap().pop() {
        at = next.to.remove(0);
    }
    assert_eq!(at[1], Value::int(4999));
}

#[test]
fn a_player_names_only_the_chosen_values() {
    let text = "position n\nmove let m = n - 1 for (u, v) in [(1, m), (2, 2)] let w = u + v: n -= w, gain u";
    let (rules, budget) = (Rules::parse(text).unwrap(), Budget::unlimited());
    let (mut evaluator, at) = (Evaluator::new(&rules, &budget), Position::of_ints([7]));
    let first = evaluator.moves(&at).unwrap().remove(0);
    assert_eq!((rules.moves[0].chosen(), &first.gain), (vec![2, 3], &1.into()));
    for choice in [&first.choice[..], &Position::of_ints([1, 6])] {
        assert_eq!(evaluator.play(&at, 0, choice).unwrap().unwrap(), first);
    }
    assert!(evaluator.play(&at, 0, &Position::of_ints([1, 2])).unwrap().is_err());
}

#[test]
fn the_judges_rule_is_made_only_where_the_judge_asks_for_it() {
    for (lines, fits) in [
        ("first move: n -= 1", true),
        ("first move: n -= 1\nstart turn = 1", false),
        ("move: n -= 1, gain 1", false),
        ("print wins()", false),
    ] {
        let rules = Rules::parse(&format!("position n\ninput n\n{lines}")).unwrap();
        let rule = Formula::condition(&rules, "n == 0", &[]).unwrap();
        assert_eq!(rule.at_start(&rules).is_ok(), fits, "{lines}");
    }
}

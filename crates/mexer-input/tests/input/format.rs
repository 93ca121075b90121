//! Grids and graphs are read, written back, and refused with the line and the cause.

use mexer_input::{Test, read_tests, write_tests};
use mexer_lang::{Budget, EvalError, Evaluator, Formula, Rules, Scope, Type};

fn read(rules: &Rules, text: &str) -> Result<Vec<Test>, EvalError> {
    read_tests(rules, text, &Budget::unlimited())
}

fn game(variables: &str, input: &str) -> Rules {
    Rules::parse(&format!("position {variables}\ninput {input}")).unwrap()
}

#[test]
fn each_form_gives_its_lists_and_is_written_back() {
    let cases = r##"
        a: list(list(signed)) | h, w, a[h][w] | 2 2\n1 -2\n3 4 | [[1, -2], [3, 4]]
        a: list(list) | n, a[n][] | 3\n2 5 6\n0\n1 7 | [[5, 6], [], [7]]
        a: list(list) | n, k[n], a[n][k] | 2\n1 2\n5\n6 7 | [[5], [6, 7]]
        a: list(list(list)) | a[2][][1] | 1 4 2 5 6 | [[[4]], [[5], [6]]]
        a: list(text(".#")) | h, a[h] | 2\n.#\n#. | [".#", "#."]
        a: graph | n, m, a = edges(n, m) | 3 4\n3 1\n2 2\n1 2\n1 3 | [[1, 2, 2], [0, 1], [0, 0]]
        a: digraph | n, m, a = edges(n, m) | 2 2\n2 1\n2 2 | [[], [0, 1]]
        g: graph, a: list(list) | n, m, (g, a) = edges(n, m) | 2 2\n1 2 9\n2 1 4 | [[4, 9], [4, 9]]
        g: dag, a: list(list(text)) | n, (g, a) = edges(n, 2) | 3\n1 3 x\n1 2 y | [["y", "x"], [], []]
        a: tree | n, a = parents(n) | 4\n3 1 3 | [[2], [2], [0, 1, 3], [2]]
        a: dag | n, a = parents(n) | 3\n1 2 | [[1], [2], []]
        t: tree, a: list(list) | n, (t, a) = parents(n) | 3\n1 7\n2 8 | [[7], [7, 8], [8]]
        a: tree | n, a = forest(n) | 3\n0 3 0 | [[1, 3], [0], [3], [0, 2]]
        a: tree | n, a = parents(n) | 0 | []
        a: graph | until_zeros: n, m, a = edges(n, m) | 1 1\n1 1\n0 0 | [[0]]
        a: list | until_zeros: n, a[n - 1] | 2 5\n0 | [5]
        a: list(list) | until_zeros: n, a[2][1] | 0 0 5\n0 0 0 | [[0], [5]]
    "##;
    for case in cases.trim().lines() {
        let case = case.replace("\\n", "\n");
        let [variables, input, text, last] = case.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let rules = game(variables, input);
        let tests = read(&rules, text).unwrap();
        assert_eq!(tests[0].last().unwrap().to_string(), last, "{case}");
        Evaluator::new(&rules, &Budget::unlimited()).start(&tests[0]).unwrap();
        let written = write_tests(&rules, rules.input.as_ref().unwrap(), &tests);
        assert_eq!(read(&rules, &written).unwrap(), tests, "{written}");
    }
}

#[test]
fn wrong_input_gets_its_line_and_its_cause() {
    let cases = r##"
        tree | n, a = edges(n, n - 1) | 5\n1 2\n2 3\n3 1\n4 5 | (line 4): `a` is not a tree: the edge 3 1 closes a cycle
        tree | n, m, a = edges(n, m) | 3 1\n1 2 | (line 2): `a` is not a tree: no path joins the vertices 1 and 3
        tree | n, a = parents(n) | 3\n3 2 | (line 2): `a` is not a tree: the edge 2 3 closes a cycle
        tree | n, a = forest(n) | 2\n0 3 | (line 2): the parent of vertex 2 of `a`: there is no vertex 3, only 0 to 2
        graph | n, m, a = edges(n, m) | 2 2\n1 2\n0 1 | (line 3): edge 2 of `a`: there is no vertex 0, only 1 to 2
        graph | n, m, a = edges(n, m) | 3 2\n1\n2 3 | edge 1 of `a` (line 2) is short, with 1 of 2 values
        graph | n, m, a = edges(n, m) | 1000000000000 0 | the number of vertices of `a` is past the limit
        dag | n, m, a = edges(n, m) | 4 4\n1 2\n2 3\n3 2\n3 4 | (line 4): `a` is not a dag: the arc 3 2 closes a cycle
        list(list) | h, w, a[h][w] | 3 2\n1 2\n3\n5 6 | `a[1]` (line 3) is short, with 1 of 2 values
        list(list) | h, w, a[h][w] | 1000000000000 0 | the length of `a` is past the limit
        list(list) | n, a[n][] | 2\n3 1 2\n1 1 | `a[0]` (line 2) is short, with 3 of 4 values
        list(list) | n, a[n][] | 1\n-1 | (line 2): the length of `a[0]` is -1, which is negative
        list(list) | k[1], a[2][k] | 1\n5\n6 | the list of lengths ends before the length of `a[1]`
        list(list) | a[2][1] | 1\n-6 | (line 2): `a[1][0]` is -6, which is negative
        list(text(".#")) | h, a[h] | 2\n..\n.x | (line 3): `a[1]` has the letter `x`
        list(text) | h, w, a[h] where all([len(r) == w for r in a]) | 3 2\n..\n.\n.. | (line 3): the length of `a[1]` is 1, not `w` = 2
    "##;
    for case in cases.trim().lines().map(|case| case.replace("\\n", "\n")) {
        let [kind, input, text, cause] = case.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let error = read(&game(&format!("a: {kind}"), input), text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_deep_path_takes_linear_work_and_no_stack() {
    let (n, rules) = (200_000, game("t: tree", "n, t = edges(n, n - 1)"));
    let edges: String = (1..n).map(|v| format!("{} {v}\n", v + 1)).collect();
    let test = read(&rules, &format!("{n}\n{edges}")).unwrap().remove(0);
    let text = "sum([parent(t, v) + len(children(t, v)) - distance(t, 0, v) for v in 0..n]) \
                + len(subtree(t, 1)) + len(components(cut(t, 0, 1))) + len(edges(induced(t, reachable(t, 5))))";
    let formula = Formula::parse(&rules, Scope::Input, &Type::Int, text, &[]).unwrap();
    let budget = Budget::unlimited();
    let mut evaluator = Evaluator::new(&rules, &budget);
    evaluator.allow_steps(40 * n);
    evaluator.start(&test).unwrap();
    assert_eq!(evaluator.number(&formula, &test).unwrap(), (2 * n - 1).into());
}

#[test]
fn each_row_of_a_grid_of_letters_is_written_on_its_own_line() {
    let rules = game("a: list(text)", "h, w, a[h]");
    let tests = read(&rules, "2 3 #.. .#.").unwrap();
    assert_eq!(write_tests(&rules, rules.input.as_ref().unwrap(), &tests), "2 3\n#..\n.#.\n");
}

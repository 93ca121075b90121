//! The prelude's helpers behave as built-in functions do.

use mexer_lang::{Budget, Evaluator, Formula, Rules, Scope, Value};

#[test]
fn they_are_never_printed() {
    let text = "position a: list\ndef f(b) = mex(b)\nlose if f(a) == 0\n";
    let rules = Rules::parse(text).unwrap();
    assert_eq!(rules.to_string(), text);
    let formula = Formula::function(&rules, "mex(a) + f(a)", &[]).unwrap();
    let built = formula.rebind(&rules).unwrap();
    assert_eq!((built.expr(), built.defs(), formula.defs()), (formula.expr(), &[][..], &[][..]));
}

#[test]
fn a_helper_hides_them_and_changes_nothing_inside_them() {
    let rules = "position a: list, mex\ndef distinct(b) = []\ndef _in_place(b) = 9\ndef str(n) = 5";
    let (rules, budget) = (Rules::parse(rules).unwrap(), Budget::unlimited());
    let at = [Value::list([1, 0, 1]), Value::int(100)];
    let value = |formula: &Formula| Evaluator::new(&rules, &budget).number(formula, &at).unwrap();
    let standard = Formula::function(&rules, "mex(a) + str(1) + mex", &[]).unwrap();
    let own = Formula::function(&rules, "mex(a)", &["mex(b) = 1000".into()]).unwrap();
    assert_eq!((value(&standard), value(&own)), (107.into(), 1000.into()));

    let mut helpers = Vec::new();
    let sum = own.import(&mut helpers) + standard.import(&mut helpers);
    let sum = Formula::new(&rules, Scope::Position, sum, &helpers).unwrap();
    assert_eq!((value(&sum), sum.defs()), (1107.into(), &["def mex1(b) = 1000".into()][..]));
}

#[test]
fn an_error_inside_one_points_at_the_call() {
    let rules =
        Rules::parse("position s: text(\"a\")\ndef f(t) = int(t)\nlose if f(s) > 0").unwrap();
    let error = Evaluator::new(&rules, &Budget::unlimited()).ending(&[Value::text("a")]);
    assert_eq!(error.unwrap_err().to_string(), "rules, line 2: `int` of \"a\", at s = \"a\"");
}

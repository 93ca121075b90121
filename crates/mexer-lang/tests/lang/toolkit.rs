//! Trees that are built and rewritten keep their meaning, and read back from their text.

use mexer_lang::toolkit::Library;
use mexer_lang::{
    Budget, Builtin, Clause, CompareOp, Domain, Evaluator, Expr, Formula, Helper, Position, Rules,
    Scope, Slot, Type, Value,
};

const RULES: &str = "param k\nposition x, y\ndef f(x) = x + k\nlose if f(x) == 0";
/// Few names, and the worst ones, so that they clash.
const NAMES: [&str; 7] = ["x", "y", "k", "f", "sum", "if", "x1"];

/// An integer expression for `depth` that reads `globals` variables and calls `callable` helpers.
fn random(rng: &mut fastrand::Rng, rules: &Rules, scope: [usize; 3], size: usize) -> Expr {
    let [globals, depth, callable] = scope;
    let name = NAMES[rng.usize(..NAMES.len())];
    let mut part =
        |more| random(&mut rng.fork(), rules, [globals, depth + more, callable], size / 2);
    if size == 0 {
        return match rng.usize(..4) {
            0 => rng.i64(-3..4).into(),
            1 | 2 if depth > 0 => Expr::local(name, rng.usize(..depth), Type::Int),
            _ => Expr::global(rules, rng.usize(..globals)),
        };
    }
    let (a, b, inner) = (part(0), part(0), part(1));
    match rng.usize(..7) {
        0 => a - b,
        1 => a ^ (b * 2),
        2 => a.clone().compare(CompareOp::Lt, &b).choose(-a, b),
        3 | 4 if callable > 0 => Expr::call(name, rng.usize(..callable), [a], Type::Int) + b,
        _ => {
            let clauses = vec![Clause::For(name.into(), Domain::Each(Expr::list([a, b])))];
            let kind = mexer_lang::ExprKind::Comprehension(inner.into(), clauses);
            Builtin::Sum.call([Expr::new(kind, Type::list(Type::Int))])
        }
    }
}

#[test]
fn random_trees_keep_their_values_and_read_back() {
    let budget = Budget::unlimited();
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut rules = Rules::parse(RULES).unwrap();
        for callable in 1..4 {
            let [name, arg] = [(); 2].map(|()| NAMES[rng.usize(..NAMES.len())].into());
            let body = random(rng, &rules, [1, 1, callable], 2);
            rules.helpers.push(Helper { name, args: vec![(arg, Type::Int)], body });
        }
        let [expr, other] = [7, 3].map(|size| random(rng, &rules, [3, 0, 4], size));
        let formula = Formula::new(&rules, Scope::Position, expr.clone(), &rules.helpers).unwrap();
        let read = Formula::function(&rules, &formula.to_string(), formula.defs()).unwrap();
        assert_eq!((read.expr(), read.helpers()), (formula.expr(), formula.helpers()), "{formula}");
        assert_eq!(read.defs(), formula.defs());

        let mut evaluator = Evaluator::new(&rules, &budget);
        let mut at = Position::of_ints([2, 5, 11]);
        let wanted = evaluator.expr(&expr, &at, &[], &[]).unwrap();
        assert_eq!(evaluator.formula(&formula, &at).unwrap(), wanted, "{formula}");
        for same in [expr.inlined(0, &rules.helpers, 400), expr.clone().folded(0)] {
            assert_eq!(evaluator.expr(&same, &at, &[], &[]).unwrap(), wanted, "{same}");
        }
        let fixed = rules.with_param("k", Value::int(2)).unwrap();
        let rebound = formula.rebind(&fixed).unwrap();
        assert_eq!(Evaluator::new(&fixed, &budget).formula(&rebound, &at[1..]).unwrap(), wanted);

        let replaced = expr.substitute(0, |slot| (slot == Slot::Global(1)).then(|| other.clone()));
        let value = evaluator.expr(&replaced, &at, &[], &[]).unwrap();
        at.0[1] = evaluator.expr(&other, &at, &[], &[]).unwrap();
        assert_eq!(evaluator.expr(&expr, &at, &[], &[]).unwrap(), value, "{replaced}");
    }
}

#[test]
fn combined_formulas_share_equal_helpers_and_keep_others_apart() {
    let rules = Rules::parse(RULES).unwrap();
    let mut helpers = Vec::new();
    let parts = ["n", "n", "n + 1"].map(|step| {
        let defs =
            ["g(n) = if n == 0 then 0 else h(n) + g(n - 1)".into(), format!("h(n) = {step}")];
        Formula::function(&rules, "g(f(x))", &defs).unwrap().import(&mut helpers)
    });
    let all = Formula::new(&rules, Scope::Position, Builtin::Max.call(parts), &helpers).unwrap();
    assert_eq!(all.to_string(), "max(g(f(x)), g(f(x)), g1(f(x)))");
    assert_eq!(all.defs()[2], "def g1(n) = if n == 0 then 0 else h1(n) + g1(n - 1)");
    assert_eq!(all.defs().len(), 4);
}

#[test]
fn helpers_are_built_by_name_or_taken_from_a_library() {
    let (rules, n) = (Rules::parse(RULES).unwrap(), Expr::named("n", Type::Int));
    let again = Expr::call("ones", 0, [&n / 2], Type::Int);
    let body = n.clone().equals(0).choose(0, n % 2 + again);
    let mut helpers = vec![Helper::new("ones", &[("n", Type::Int)], body)];
    let library = Library::parse("def twice(a) = id(a) + a\ndef id(a) = a").unwrap();
    let ones = Expr::call("ones", 0, [Expr::global(&rules, 1)], Type::Int);
    let expr = library.call("twice", [ones], &mut helpers).unwrap();
    let formula = Formula::new(&rules, Scope::Position, expr, &helpers).unwrap();
    assert_eq!(formula.to_string(), "twice(ones(x))");
    assert_eq!(formula.defs()[0], "def ones(n) = if n == 0 then 0 else n % 2 + ones(n / 2)");
}

#[test]
fn wrong_trees_are_refused() {
    let rules = Rules::parse("param k\nposition x\ndef abs(n) = 0\ninput k, x").unwrap();
    let (k, x) = (Expr::global(&rules, 0), Expr::global(&rules, 1));
    let reads_position = [Helper::new("g", &[], x.clone())];
    let deep = (0..300).fold(x.clone(), |inner, _| Expr::from(1) - inner);
    for (scope, expr) in [
        (Scope::Position, Expr::local("x", 0, Type::Int)),
        (Scope::Position, Expr::named("x", Type::Int)),
        (Scope::Position, Expr::field(&rules.input.as_ref().unwrap().fields, 1)),
        (Scope::Position, &x + true),
        (Scope::Position, Expr::call("g", 0, [], Type::Int)),
        (Scope::Position, Expr::call("g", 1, [], Type::Int)),
        (Scope::Position, Builtin::Abs.call([k.clone()])),
        (Scope::Position, deep),
        (Scope::Input, x),
        (Scope::Input, k),
    ] {
        assert!(Formula::new(&rules, scope, expr.clone(), &reads_position).is_err(), "{expr}");
    }
}

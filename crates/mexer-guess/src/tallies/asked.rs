//! Counts and sums over the places that pass the rules' own tests, and over lists that lie side by side.

use mexer_analysis::Places;
use mexer_lang::{
    ArithOp, Assignment, Builtin, Clause, CompareOp, Effect, Expr, ExprKind, Rules, Slot, Type,
};

use crate::fragment::for_below;

/// The most guards, other tests and numbers that are taken for one range of places.
const MOST_OF_A_KIND: usize = 4;

/// A place that either player may take counts apart from one that only one may, so the guards are
/// also counted in pairs, and with each other test.
pub(super) fn of(rules: &Rules) -> Vec<Expr> {
    let mut all = Vec::new();
    for places in Places::of(rules) {
        let guards = Vec::from_iter(places.guards.iter().take(MOST_OF_A_KIND));
        let is_part = |test: &Expr| guards.iter().any(|own| own.conjuncts().contains(&test));
        let tests = places.tests.iter().filter(|own| !is_part(own)).take(MOST_OF_A_KIND);
        for (at, &test) in guards.iter().chain(&Vec::from_iter(tests)).enumerate() {
            all.push(places.count(test));
            let both = |&guard: &&Expr| places.count(&guard.clone().and(test.clone()));
            all.extend(guards.iter().take(at).map(both));
        }
        let is_total = |(number, test): &&(Expr, Expr)| {
            matches!(number.kind, ExprKind::Index(..)) && test.as_truth().is_some()
        };
        let numbers = places.numbers.iter().filter(|own| !is_total(own)).take(MOST_OF_A_KIND);
        for (number, test) in numbers {
            all.push(places.sum(number, test));
            all.extend(in_turn(rules, number).map(|test| places.sum(number, &test)));
        }
    }
    all.extend(side_by_side(rules).into_iter().flat_map(|[a, b]| compared(rules, a, b)));
    all.extend(final_tests(rules).into_iter().map(|test| test.choose(1, 0)));
    all
}

/// For a gain that an element of a bag gives: the test for every other place from the end.
fn in_turn(rules: &Rules, gain: &Expr) -> Option<Expr> {
    let is_read = |&at: &usize| rules.variables[at].kind.sorts() && gain.mentions(Slot::Global(at));
    let bag = (0..rules.variables.len()).find(is_read).filter(|_| rules.is_scoring())?;
    let length = Builtin::Len.call([Expr::global(rules, bag)]);
    Some(((length - Expr::named(&rules.fresh_name("i"), Type::Int)) % 2).equals(1))
}

/// What the endings will ask of a total, if moves add every element of a list to it.
fn final_tests(rules: &Rules) -> Vec<Expr> {
    let assignments = rules.moves.iter().flat_map(|rule| match &rule.effect {
        Effect::Assign(all) => &all[..],
        Effect::Split(_) => &[],
    });
    let grown = |set: &Assignment| {
        let ExprKind::Arith(ArithOp::Add, total, added) = &set.value.kind else { return None };
        let ExprKind::Index(list, _) = &added.kind else { return None };
        let is_plain = matches!(list.kind, ExprKind::Var(_, Slot::Global(_)))
            && **total == Expr::global(rules, set.variable);
        is_plain
            .then(|| (Slot::Global(set.variable), &**total + Builtin::Sum.call([(**list).clone()])))
    };
    let totals: Vec<(Slot, Expr)> = assignments.filter_map(grown).collect();
    let total = |slot| totals.iter().find(|own| own.0 == slot).map(|own| own.1.clone());
    let tests = rules.endings.iter().flat_map(|own| own.condition.conjuncts());
    let tests = tests.filter(|test| totals.iter().any(|own| test.mentions(own.0)));
    tests.take(MOST_OF_A_KIND).map(|test| test.substitute(0, total)).collect()
}

/// The first two lists of numbers that the `where` gives one length.
fn side_by_side(rules: &Rules) -> Option<[&Expr; 2]> {
    fn measured(expr: &Expr) -> Option<&Expr> {
        let ExprKind::Builtin(Builtin::Len, of) = &expr.kind else { return None };
        of.first().filter(|own| own.ty == Type::list(Type::Int))
    }
    rules.position_where.iter().flat_map(Expr::conjuncts).find_map(|test| {
        let ExprKind::Compare(left, links) = &test.kind else { return None };
        let [(CompareOp::Eq, right), ..] = &links[..] else { return None };
        Some([measured(left)?, measured(right)?])
    })
}

/// At how many places each is the greater, and the sum of the lesser elements.
fn compared(rules: &Rules, a: &Expr, b: &Expr) -> [Expr; 3] {
    let name = rules.fresh_name("i");
    let place = Expr::named(&name, Type::Int);
    let each = for_below(&name, Builtin::Len.call([a.clone()]));
    let [a, b] = [a, b].map(|own| own.clone().index(&place));
    let count = |op| {
        let clauses = vec![each.clone(), Clause::If(a.clone().compare(op, &b))];
        Builtin::Len.call([Expr::comprehension(place.clone(), clauses)])
    };
    let lesser = Expr::comprehension(Builtin::Min.call([a.clone(), b.clone()]), vec![each.clone()]);
    [count(CompareOp::Gt), count(CompareOp::Lt), Builtin::Sum.call([lesser])]
}

//! The elements and the sums at the places where play from both ends of a list meets, or stops.

use mexer_analysis::turn_variable;
use mexer_lang::{Builtin, Clause, CompareOp, Expr, Kind, Rules, Slot, Type};

use crate::fragment::for_below;

/// For a list of numbers in a scoring game.
pub(super) fn of(rules: &Rules, list: &Expr) -> Vec<Expr> {
    let (length, name) = (Builtin::Len.call([list.clone()]), rules.fresh_name("i"));
    let place = Expr::named(&name, Type::Int);
    let at = |place: Expr| {
        let is_there = place.clone().compare(CompareOp::Ge, 0);
        let is_there = is_there.and(place.clone().compare(CompareOp::Lt, &length));
        is_there.choose(list.clone().index(place), 0)
    };
    let sum = |test: Expr| {
        let clauses = vec![for_below(&name, length.clone()), Clause::If(test)];
        Builtin::Sum.call([Expr::comprehension(list.clone().index(&place), clauses)])
    };
    let from = |cut: &Expr| place.clone().compare(CompareOp::Ge, cut);
    let among = |least: usize, place: Expr| {
        length.clone().compare(CompareOp::Ge, least).choose(list.clone().index(place), 0)
    };
    let middle = &length / 2;
    let mut all = vec![among(1, middle.clone()), among(2, &middle - 1), among(3, &middle + 1)];
    all.extend([sum(from(&middle)), among(2, 1.into())]);
    if let Some(k) = limit(rules) {
        let is_odd = ((&length - &place) % 2).equals(1);
        all.push(sum(from(&(&length - &k)).and(is_odd)));
        // Each player makes half of k moves; or they leave k elements, and take half of the others each.
        for (low, high) in [(&k / 2, (&k + 1) / 2), ((&length - &k) / 2, (&length - &k + 1) / 2)] {
            for cut in [low, high] {
                all.extend([at(cut.clone()), at(&length - 1 - &cut)]);
                all.extend([sum(from(&(&length - &cut))), sum(from(&cut))]);
            }
        }
        all.extend([sum(from(&(&length - &k))), sum(from(&k))]);
    }
    all
}

/// A number that an ending reads, and so perhaps of the moves or the elements that are left.
fn limit(rules: &Rules) -> Option<Expr> {
    let is_limit = |&at: &usize| {
        rules.variables[at].kind == Kind::Int
            && turn_variable(rules) != Some(at)
            && rules.endings.iter().any(|own| own.condition.mentions(Slot::Global(at)))
    };
    (0..rules.variables.len()).find(is_limit).map(|at| Expr::global(rules, at))
}

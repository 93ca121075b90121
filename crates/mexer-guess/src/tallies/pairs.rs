//! Counts over the pairs of places `i` and `len - 1 - i`, for rules that look at mirror images.

use mexer_analysis::mirrors;
use mexer_lang::{Builtin, Clause, CompareOp, Expr, Kind, Rules, Type, Value};

use crate::fragment::for_below;

/// The pairs of each letter are counted in an alphabet up to this size.
const SMALL_ALPHABET: usize = 3;

/// For the first list or text: the pairs that differ; and for each letter that all moves look for,
/// the pairs of it, and whether it is in the middle. There are none unless the rules mirror it.
pub(super) fn of(rules: &Rules) -> Vec<Expr> {
    let is_row = |&at: &usize| matches!(rules.variables[at].kind, Kind::List(_) | Kind::Text(_));
    let Some(at) = (0..rules.variables.len()).find(is_row).filter(|_| mirrors(rules)) else {
        return Vec::new();
    };
    let (row, name) = (Expr::global(rules, at), rules.fresh_name("i"));
    let (length, place) = (Builtin::Len.call([row.clone()]), Expr::named(&name, Type::Int));
    let [left, right, middle] =
        [place.clone(), &length - 1 - &place, &length / 2].map(|own| row.clone().index(own));
    let count = |test: Expr| {
        let clauses = vec![for_below(&name, &length / 2), Clause::If(test)];
        Builtin::Len.call([Expr::comprehension(place.clone(), clauses)])
    };
    let mut all = vec![count(left.clone().compare(CompareOp::Ne, &right))];
    for element in elements(rules, at) {
        all.push(count(left.clone().equals(&element).and(right.clone().equals(&element))));
        all.push((&length % 2).equals(1).and(middle.clone().equals(&element)).choose(1, 0));
    }
    all
}

/// Those of a small alphabet, or else 0 and 1. Without the last, since it follows from the others.
fn elements(rules: &Rules, row: usize) -> Vec<Expr> {
    let mut all: Vec<Expr> = match &rules.variables[row].kind {
        Kind::Text(Some(letters)) if letters.len() <= SMALL_ALPHABET => {
            letters.iter().map(|own| Expr::constant(Value::text(&own.to_string()))).collect()
        }
        kind if kind.ty() == Type::list(Type::Int) => vec![0.into(), 1.into()],
        _ => Vec::new(),
    };
    let clauses = || rules.moves.iter().flat_map(|rule| &rule.clauses);
    let tests = || clauses().filter(|own| matches!(own, Clause::If(_))).flat_map(Clause::exprs);
    all.sort_by_key(|own| !tests().flat_map(Expr::walk).any(|part| part.kind == own.kind));
    all.pop();
    all
}

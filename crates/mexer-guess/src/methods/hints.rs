//! Parts of the rules that a formula is likely to use again.

use mexer_lang::{Budget, CompareOp, Expr, ExprKind, Rules, Scope, Slot, Start, Type, Value};

use super::draft::values;
use crate::Miss;
use crate::evidence::Evidence;
use crate::search::Leaf;
use mexer_input::links;

/// More leaves than this cost the search more than they give.
const MOST_LEAVES: usize = 10;
/// Larger parts of the rules are not offered.
const MOST_NODES: usize = 32;

/// Leaves with their values at the examples `among`. None is constant or repeats another.
pub(super) fn leaves(
    evidence: &Evidence,
    among: &[usize],
    budget: &Budget,
) -> Result<Vec<Leaf>, Miss> {
    let mut leaves: Vec<Leaf> = Vec::new();
    let mut texts = texts(evidence.rules(), evidence.target.scope());
    // The rules' own way to compute something may be slow, and would hide every other way.
    texts.retain(|text| !evidence.too_slow.iter().any(|formula| formula.contains(text)));
    for text in texts.into_iter().take(4 * MOST_LEAVES) {
        let values = values(evidence, &text, &Type::Int, among, budget)?;
        let number = |value: &Option<Value>| value.as_ref()?.as_i64();
        let values: Vec<_> = values.iter().map(|v| number(v).unwrap_or(Leaf::UNDEFINED)).collect();
        let defined: Vec<_> = values.iter().filter(|&&value| value != Leaf::UNDEFINED).collect();
        let varies = defined.iter().any(|&value| value != defined[0]);
        if varies && 2 * defined.len() > values.len() && leaves.iter().all(|l| l.values != values) {
            leaves.push(Leaf { text, values });
        }
    }
    leaves.truncate(MOST_LEAVES);
    Ok(leaves)
}

fn texts(rules: &Rules, scope: Scope) -> Vec<String> {
    let mut parts: Vec<Expr> = rules.exprs().cloned().collect();
    if let (Scope::Input, Ok(input)) = (scope, &rules.input) {
        let Start::One(own) = &input.start else { return Vec::new() };
        let start: Vec<_> = input.params.iter().chain(own).cloned().collect();
        let at_start = |slot| if let Slot::Global(i) = slot { start.get(i).cloned() } else { None };
        parts = parts.iter().map(|part| part.substitute(0, at_start)).chain(own.clone()).collect();
    }
    let nodes = || parts.iter().flat_map(Expr::walk);
    let mut texts = Vec::new();
    for (a, op, b) in nodes().flat_map(links).filter(|(a, _, b)| is_feature(a) && is_feature(b)) {
        if op != CompareOp::In
            && op != CompareOp::NotIn
            && a.ty == Type::Int
            && (is_compound(a) || is_compound(b))
        {
            texts.push(format!("({a}) - ({b})"));
        }
    }
    texts.extend(letter_balances(&nodes().collect::<Vec<_>>()));
    let mut compound: Vec<_> =
        nodes().filter(|e| e.ty == Type::Int && is_feature(e) && is_compound(e)).collect();
    compound.sort_by_key(|expr| !matches!(expr.kind, ExprKind::Call(..)));
    texts.extend(compound.into_iter().map(Expr::to_string));
    let mut seen = std::collections::BTreeSet::new();
    texts.retain(|text| seen.insert(text.clone()));
    texts
}

/// For two slices that the rules cut and a letter that they name: how many more the first has.
fn letter_balances(nodes: &[&Expr]) -> Vec<String> {
    let of_text = || nodes.iter().filter(|node| node.ty == Type::Text);
    let slices: Vec<_> =
        of_text().filter(|e| matches!(e.kind, ExprKind::Slice(..)) && is_feature(e)).collect();
    let [first, .., second] = slices[..] else { return Vec::new() };
    let letters =
        of_text().filter(|e| matches!(&e.kind, ExprKind::Const(v) if v.length() == Some(1)));
    letters.map(|letter| format!("count({first}, {letter}) - count({second}, {letter})")).collect()
}

/// Whether it is small, and depends on the position but on no choice of a move.
fn is_feature(expr: &Expr) -> bool {
    let slots = || {
        expr.walk()
            .filter_map(|e| if let ExprKind::Var(_, slot) = e.kind { Some(slot) } else { None })
    };
    // A local that is bound outside does not parse, and is dropped then.
    let binds = expr.walk().any(|e| matches!(e.kind, ExprKind::Comprehension(..)));
    expr.walk().count() <= MOST_NODES
        && slots().any(|slot| !matches!(slot, Slot::Local(_)))
        && (binds || slots().all(|slot| !matches!(slot, Slot::Local(_))))
}

/// Whether it is more than the search builds at once by itself.
fn is_compound(expr: &Expr) -> bool {
    expr.walk().count() > 4 || matches!(expr.kind, ExprKind::Call(..))
}

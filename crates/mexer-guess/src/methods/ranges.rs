//! A start that names whole ranges of heaps, too many to write down.
//!
//! The xor of the Grundy values of all heaps below `v` is guessed, for each residue of `v` apart.
//! The difference of two neighbours is then a claim about Grundy values, and goes through their
//! gates.

use mexer_lang::{
    ArithOp, Budget, Clause, Domain, Expr, ExprKind, Formula, Position, Slot, Start, Value,
};

use super::Draft;
use crate::evidence::{Evidence, Label};
use crate::search::{Column, ColumnKind, Effort, Labels, Problem, search};
use crate::{Miss, Target, Tested};

/// The heaps that exact search settles, and the steps that it may take for each.
const EXACT: (i64, u64) = (400, 50_000);
const MODULI: [usize; 8] = [1, 2, 4, 3, 6, 8, 12, 16];

/// The judge's rule, if the start is `[base + j for ..., j in from..to]` and the xor has a pattern.
pub(super) fn draft(evidence: &mut Evidence, budget: &Budget) -> Result<Option<Draft>, Miss> {
    let rules = evidence.rules();
    let Ok(Start::Split(parts)) = rules.input.as_ref().map(|input| &input.start) else {
        return Ok(None);
    };
    let plain = rules.variables.len() == 1 && rules.all_ints() && evidence.target == Target::Judge;
    let Some((ends, outer)) = ends(parts).filter(|_| plain) else { return Ok(None) };
    let (helper, v) = (rules.fresh_name("xor_below"), rules.fresh_name("v"));
    let Some(prefixes) = prefixes(evidence, budget)? else { return Ok(None) };
    let Some(body) =
        MODULI.into_iter().find_map(|modulus| by_residue(&prefixes, modulus, &v, budget))
    else {
        return budget.check().map(|()| None).map_err(Into::into);
    };
    let defs = [body.defs, vec![format!("def {helper}({v}) = {}", body.text)]].concat();

    let heap = &rules.variables[0].name;
    let Ok(values) =
        Formula::function(rules, &format!("{helper}({heap} + 1) ^ {helper}({heap})"), &defs)
    else {
        return Ok(None);
    };
    let range = format!("{helper}({}) ^ {helper}({})", ends[0], ends[1]);
    let text = if outer.is_empty() {
        format!("({range}) == 0")
    } else {
        format!("xor([{range} {outer}]) == 0")
    };
    let passed = matches!(crate::test(rules, Target::Grundy, &values, budget)?, Tested::Agrees(_));
    Ok(passed.then_some(Draft { text, defs }))
}

/// The first heap of each range and the one after its last, and the clauses around the range.
fn ends(parts: &Expr) -> Option<([String; 2], String)> {
    let ExprKind::Comprehension(heap, clauses) = &parts.kind else { return None };
    let (Clause::For(_, Domain::Range { from, to, inclusive }), outer) = clauses.split_last()?
    else {
        return None;
    };
    let slot = Slot::Local(outer.iter().filter(|clause| matches!(clause, Clause::For(..))).count());
    let is_counter = |expr: &Expr| matches!(expr.kind, ExprKind::Var(_, own) if own == slot);
    let base = match &heap.kind {
        _ if is_counter(heap) => None,
        ExprKind::Arith(ArithOp::Add, a, b) if is_counter(b) && !a.mentions(slot) => Some(a),
        ExprKind::Arith(ArithOp::Add, a, b) if is_counter(a) && !b.mentions(slot) => Some(b),
        _ => return None,
    };
    let plus_base = |end: String| match base {
        Some(base) if end == "0" => base.to_string(),
        Some(base) => format!("({base}) + ({end})"),
        None => end,
    };
    let after =
        format!("max({from}, {})", if *inclusive { format!("({to}) + 1") } else { to.to_string() });
    let zero = Expr::constant(Value::int(0));
    let around = Expr::new(ExprKind::Comprehension(zero.into(), outer.to_vec()), parts.ty.clone());
    let around = around.to_string().strip_prefix("[0")?.strip_suffix(']')?.trim().to_owned();
    Some(([plus_base(from.to_string()), plus_base(after)], around))
}

/// Each `v` from the least heap on, with the xor of the values of the heaps below it.
fn prefixes(evidence: &mut Evidence, budget: &Budget) -> Result<Option<Vec<(i64, Label)>>, Miss> {
    let mut evaluator = mexer_lang::Evaluator::new(evidence.rules(), budget);
    let (mut prefixes, mut total) = (Vec::new(), 0);
    for v in 0..EXACT.0 {
        let heap = Position::of_ints([v]);
        if evaluator.is_position(&heap).is_ok_and(|is_heap| is_heap) {
            let Some(value) = evidence.oracle.sum(&[heap], EXACT.1, budget)? else {
                return Ok(None);
            };
            prefixes.push((v, total));
            total ^= Label::from(value.0);
        }
    }
    Ok(Some(prefixes))
}

fn by_residue(
    prefixes: &[(i64, Label)],
    modulus: usize,
    v: &str,
    budget: &Budget,
) -> Option<Draft> {
    let (mut texts, mut defs) = (Vec::new(), Vec::new());
    for residue in 0..modulus {
        let class = prefixes.iter().filter(|&&(v, _)| v as usize % modulus == residue);
        let (rows, labels) = class.map(|&(v, total)| (vec![Value::int(v)], total)).unzip();
        let column = Column { name: v.to_owned(), kind: ColumnKind::Int, is_param: false };
        let problem = Problem::new(vec![column], rows, Labels::Int(labels));
        let found = search(&problem, Effort::Glance, budget).ok()?.into_iter().next()?;
        texts.push(found.text);
        defs.extend(found.defs);
    }
    defs.sort();
    defs.dedup();
    let text = if modulus == 1 {
        texts.concat()
    } else {
        format!("[{}][{v} % {modulus}]", texts.join(", "))
    };
    Some(Draft { text, defs })
}

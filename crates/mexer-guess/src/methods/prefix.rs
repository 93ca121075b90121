//! A sum of heaps whose start names whole ranges of them, too many to write down.
//!
//! The xor over a range is the difference of two values of a prefix function: the xor of the Grundy
//! values of all heaps below `v`. That function is guessed from the table, as a period or as a
//! formula for each residue of `v`. The difference of two neighbours is then a claim about Grundy
//! values, and goes through their gates.

use mexer_lang::{ArithOp, Budget, Builtin, Clause, Domain, Evaluator, Expr, ExprKind, Position};
use mexer_lang::{Rules, Scope, Slot, Start, Type, Value};

use super::sequence::periodic;
use crate::evidence::{Evidence, Label, afforded};
use crate::fragment::{Fragment, Function, for_each};
use crate::gates::{Gates, Trial};
use crate::search::{Column, Effort, Labels, Problem, search};
use crate::{Miss, Target, Tested};

/// The heaps that exact search settles, and the steps that it may take for each.
const EXACT: (i64, u64) = (400, 50_000);
const MODULI: [usize; 8] = [1, 2, 4, 3, 6, 8, 12, 16];

/// Whether the judge is asked about a sum of single heaps, some of which come as a range.
pub(super) fn applies(evidence: &Evidence) -> bool {
    let rules = evidence.rules();
    let has_range = |parts| summands(parts).into_iter().any(|list| Range::of(list).is_some());
    evidence.target == Target::Judge
        && rules.variables.len() == 1
        && rules.all_ints()
        && parts(rules).is_some_and(has_range)
}

/// The judge's rule, if the prefix function has a pattern.
pub(super) fn guess(evidence: &mut Evidence, budget: &Budget) -> Result<Option<Fragment>, Miss> {
    let rules = evidence.rules();
    let (Some(parts), Some(prefixes)) = (parts(rules), prefixes(evidence, budget)?) else {
        return Ok(None);
    };
    let name = rules.fresh_name("v");
    let v = Expr::named(&name, Type::Int);
    let Some(body) = pattern(&prefixes, &v, budget)? else { return Ok(None) };
    let prefix = body.define(&rules.fresh_name("xor_below"), &[v]);
    if !passes_gates(rules, &prefix, budget)? {
        return Ok(None);
    }
    // The start's calls are of the game's helpers, which follow those of the prefix function.
    let mut sum = prefix.within(0.into());
    let parts = parts.imported(&rules.helpers, &mut sum.helpers);
    let totals = summands(&parts).into_iter().map(|list| total(list, &prefix, &name));
    Ok(totals.reduce(|a, b| a ^ b).map(|total| sum.map(|_| total.equals(0))))
}

fn parts(rules: &Rules) -> Option<&Expr> {
    let Start::Split(parts) = &rules.input.as_ref().ok()?.start else { return None };
    Some(parts)
}

/// The lists that `+` joins.
fn summands(list: &Expr) -> Vec<&Expr> {
    match &list.kind {
        ExprKind::Concat(a, b) => [summands(a), summands(b)].concat(),
        _ => vec![list],
    }
}

/// The Grundy value of one heap.
fn value(prefix: &Function, heap: Expr) -> Expr {
    prefix.call(vec![&heap + 1]) ^ prefix.call(vec![heap])
}

/// The xor of the Grundy values of a list of heaps.
fn total(list: &Expr, prefix: &Function, name: &str) -> Expr {
    let Some(Range { around, first, after }) = Range::of(list) else {
        let each = value(prefix, Expr::named(name, Type::Int));
        return Builtin::Xor.call([Expr::comprehension(each, vec![for_each(name, list.clone())])]);
    };
    let range = prefix.call(vec![first]) ^ prefix.call(vec![after]);
    if around.is_empty() {
        return range;
    }
    let each = ExprKind::Comprehension(range.into(), around.to_vec());
    Builtin::Xor.call([Expr::new(each, list.ty.clone())])
}

/// A comprehension whose last variable runs over consecutive heaps.
struct Range<'e> {
    /// The other clauses. The ends are written for the depth inside them.
    around: &'e [Clause],
    /// The least heap, and the one after the greatest.
    first: Expr,
    after: Expr,
}

impl<'e> Range<'e> {
    fn of(list: &'e Expr) -> Option<Self> {
        let ExprKind::Comprehension(heap, clauses) = &list.kind else { return None };
        let (Clause::For(_, Domain::Range { from, to, inclusive }), around) =
            clauses.split_last()?
        else {
            return None;
        };
        let depth = around.iter().filter_map(Clause::binder).count();
        let end = Builtin::Max.call([from.clone(), if *inclusive { to + 1 } else { to.clone() }]);
        let at = |counter: &Expr| {
            let counter = counter.moved(depth, depth + 1);
            let own = |slot| (slot == Slot::Local(depth)).then(|| counter.clone());
            heap.substitute(depth + 1, own).moved(depth + 1, depth)
        };
        let (first, after) = match slope(heap, Slot::Local(depth))? {
            1 => (at(from), at(&end)),
            -1 => (at(&end) + 1, at(from) + 1),
            _ => return None,
        };
        Some(Self { around, first: first.simplified(depth), after: after.simplified(depth) })
    }
}

/// How much a sum grows with the variable in `slot`.
fn slope(expr: &Expr, slot: Slot) -> Option<i32> {
    match &expr.kind {
        _ if !expr.mentions(slot) => Some(0),
        ExprKind::Var(..) => Some(1),
        ExprKind::Arith(ArithOp::Add, a, b) => Some(slope(a, slot)? + slope(b, slot)?),
        ExprKind::Arith(ArithOp::Sub, a, b) => Some(slope(a, slot)? - slope(b, slot)?),
        _ => None,
    }
}

/// For each `v` from 0 on, the xor of the values of the heaps below it.
fn prefixes(evidence: &mut Evidence, budget: &Budget) -> Result<Option<Vec<Label>>, Miss> {
    let mut evaluator = Evaluator::new(evidence.rules(), budget);
    let (mut prefixes, mut total) = (Vec::new(), 0);
    for v in 0..EXACT.0 {
        prefixes.push(total);
        let heap = Position::of_ints([v]);
        if afforded(evaluator.is_position(&heap))? == Some(true) {
            let Some(value) = evidence.oracle.sum(&[heap], EXACT.1, budget)? else {
                return Ok(None);
            };
            total ^= Label::from(value.0);
        }
    }
    Ok(Some(prefixes))
}

fn pattern(prefixes: &[Label], v: &Expr, budget: &Budget) -> Result<Option<Fragment>, Miss> {
    let mut found = periodic(Target::Grundy, v, prefixes);
    for modulus in MODULI {
        if found.is_none() {
            found = by_residue(prefixes, modulus, v, budget)?;
        }
    }
    Ok(found)
}

fn by_residue(
    prefixes: &[Label],
    modulus: usize,
    v: &Expr,
    budget: &Budget,
) -> Result<Option<Fragment>, Miss> {
    let (mut cases, mut helpers) = (Vec::new(), Vec::new());
    for residue in 0..modulus {
        let class = prefixes.iter().enumerate().skip(residue).step_by(modulus);
        let (rows, labels) = class.map(|(v, &total)| (vec![Value::int(v)], total)).unzip();
        let problem = Problem::new(vec![Column::integer(v.clone())], rows, Labels::Int(labels));
        let Some(found) = search(&problem, Effort::Minimal, budget)?.into_iter().next() else {
            return Ok(None);
        };
        cases.push(found.fragment.expr.imported(&found.fragment.helpers, &mut helpers));
    }
    let expr = if modulus == 1 { cases.remove(0) } else { Expr::list(cases).index(v % modulus) };
    Ok(Some(Fragment { expr, helpers }))
}

/// Whether the Grundy values that the prefix function implies pass the gates.
fn passes_gates(rules: &Rules, prefix: &Function, budget: &Budget) -> Result<bool, Miss> {
    let values = prefix.within(value(prefix, Expr::global(rules, 0)));
    let Some(values) = values.formula(rules, Scope::Position) else { return Ok(false) };
    let mut evidence = Evidence::new(rules, Target::Grundy)?;
    evidence.grow_to(1, budget)?;
    let (mut gates, mut trial) = (Gates::default(), Trial::new(values, 0));
    loop {
        if let Some(verdict) = gates.step(&mut trial, &mut evidence, budget)? {
            return Ok(matches!(verdict, Tested::Agrees(_)));
        }
    }
}

//! The short integer terms and conditions that a strategy is built from, simplest first.

use mexer_lang::{ArithOp, Budget, Builtin, CompareOp, Evaluator, Expr, ExprKind, Fuel, Position};
use mexer_lang::{Rules, Slot, Type};
use rustc_hash::FxHashSet;

pub(super) const ROWS: usize = 320;
const MOST_LEAVES: usize = 12;

/// A winning position, and each winning move as its rule and its choices.
pub(super) struct Row {
    pub position: Position,
    pub wins: Vec<(usize, Vec<i64>)>,
}

/// A set of rows.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct RowSet([u64; ROWS / 64]);

impl RowSet {
    pub fn of(rows: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::default();
        rows.into_iter().for_each(|row| set.0[row / 64] |= 1 << (row % 64));
        set
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & !other.0[i]))
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..ROWS).filter(move |row| self.0[row / 64] >> (row % 64) & 1 == 1)
    }
}

/// An expression and its value in each row.
#[derive(Clone)]
pub(super) struct Term {
    pub expr: Expr,
    pub values: Vec<i64>,
}

pub(super) struct Condition {
    pub expr: Expr,
    pub rows: RowSet,
}

pub(super) struct Terms {
    pub terms: Vec<Term>,
    pub conditions: Vec<Condition>,
    /// Remainders from the rule, whose sets of values make conditions too.
    pub residues: Vec<Term>,
}

/// Whether a part of the rule is an integer that depends on the position alone.
pub(super) fn is_leaf(part: &Expr) -> bool {
    let foreign =
        |e: &Expr| matches!(e.kind, ExprKind::Var(_, Slot::Local(_)) | ExprKind::Call(..));
    part.ty == Type::Int && !part.children().is_empty() && !part.walk().any(foreign)
}

/// An operator, on values and on expressions.
type Operator = (fn(i64, i64) -> i64, fn(Expr, Expr) -> Expr);

const ADD: Operator = (|x, y| x + y, |a, b| a + b);
const SUB: Operator = (|x, y| x - y, |a, b| a - b);
const XOR: Operator = (|x, y| x ^ y, |a, b| a ^ b);
const DIV: Operator = (i64::div_euclid, |a, b| a / b);
const MOD: Operator = (i64::rem_euclid, |a, b| a % b);
const MIN: Operator = (i64::min, |a, b| Builtin::Min.call([a, b]));
const MAX: Operator = (i64::max, |a, b| Builtin::Max.call([a, b]));

fn join(a: &Term, &(apply, build): &Operator, b: &Term) -> Term {
    let values = a.values.iter().zip(&b.values).map(|(&x, &y)| apply(x, y)).collect();
    Term { expr: build(a.expr.clone(), b.expr.clone()), values }
}

/// Every pair from the two lists, joined by each operator.
fn cross(left: &[Term], ops: &[Operator], right: &[Term]) -> Vec<Term> {
    ops.iter()
        .flat_map(|op| left.iter().flat_map(move |a| right.iter().map(move |b| join(a, op, b))))
        .collect()
}

impl Terms {
    pub fn new(rules: &Rules, rows: &[Row], parts: &[&Expr], budget: &Budget) -> Self {
        let constant = |n: i64| Term { expr: n.into(), values: vec![n; rows.len()] };
        let numbers: Vec<Term> = (0..=4).map(constant).collect();
        let mut evaluator = Evaluator::new(rules, budget);
        let mut evaluate = |expr: &Expr| {
            let value = |row: &Row| {
                evaluator
                    .expr(expr, &row.position, &[], &[])
                    .ok()?
                    .as_i64()
                    .filter(|n| n.unsigned_abs() < 1 << 40)
            };
            Some(Term {
                expr: expr.clone(),
                values: rows.iter().map(value).collect::<Option<_>>()?,
            })
        };
        let variable = |i: usize| Term {
            expr: Expr::global(rules, i),
            values: rows.iter().filter_map(|row| row.position[i].as_i64()).collect(),
        };
        let variables: Vec<Term> = (0..rules.variables.len()).map(variable).collect();
        let is_residue = |part: &&&Expr| matches!(part.kind, ExprKind::Arith(ArithOp::Mod, ..));
        let residues = parts.iter().filter(is_residue).filter_map(|part| evaluate(part)).collect();
        let parts: Vec<Term> =
            parts.iter().take(MOST_LEAVES).filter_map(|part| evaluate(part)).collect();

        let mut seen = FxHashSet::default();
        let mut fresh = |mut terms: Vec<Term>| {
            budget.charge(Fuel(4).times(terms.len() * (rows.len() + 100)));
            terms.retain(|term| seen.insert(term.values.clone()));
            terms
        };
        let mut terms = fresh([&numbers[..], &variables].concat());
        let sums = fresh(cross(&variables, &[SUB, ADD], &variables));
        let pairs = fresh([cross(&variables, &[XOR, MIN, MAX], &variables), parts].concat());
        let (simple, small) = ([&variables[..], &sums].concat(), &numbers[1..=2]);
        let compound = [&sums[..], &pairs].concat();
        let shifted = [simple.clone(), cross(&simple, &[ADD, SUB], small)].concat();
        let xors = cross(&pairs, &[XOR], &[&variables[..], &numbers[1..2]].concat());
        terms.extend(compound.iter().cloned());
        terms.extend(fresh(cross(&[&variables[..], &compound].concat(), &[SUB, ADD], small)));
        terms.extend(fresh(cross(&variables, &[SUB], &compound)));
        terms.extend(fresh(cross(&compound, &[SUB, ADD], &variables)));
        terms.extend(fresh(cross(&shifted, &[DIV, MOD], &numbers[2..])));
        terms.extend(fresh(cross(&sums, &[MAX], &numbers[..1])));
        terms.extend(fresh(cross(&cross(&pairs, &[SUB], &variables), &[ADD, SUB], &numbers[1..2])));
        terms.extend(fresh(cross(&variables, &[SUB], &xors)));
        terms.extend(fresh(xors));

        let parities = cross(&simple, &[MOD], &numbers[2..=3]);
        use CompareOp::{Eq, Ge, Gt, Le, Lt};
        let comparisons: [(&[Term], &[CompareOp], &[Term]); 5] = [
            (&variables, &[Gt, Ge, Eq], &variables),
            (&variables, &[Gt, Eq, Le], &numbers[..3]),
            (&variables, &[Gt, Lt, Eq], &compound),
            (&parities, &[Eq], &numbers[..3]),
            (&compound, &[Gt, Eq, Le], &numbers[..3]),
        ];
        Self { terms, conditions: conditions(&comparisons), residues }
    }
}

fn conditions(comparisons: &[(&[Term], &[CompareOp], &[Term])]) -> Vec<Condition> {
    let mut seen = FxHashSet::default();
    let mut all = Vec::new();
    for &(left, ops, right) in comparisons {
        for (op, a, b) in ops
            .iter()
            .flat_map(|op| left.iter().flat_map(move |a| right.iter().map(move |b| (*op, a, b))))
        {
            let holds = |&row: &usize| match a.values[row].cmp(&b.values[row]) {
                std::cmp::Ordering::Less => matches!(op, CompareOp::Lt | CompareOp::Le),
                std::cmp::Ordering::Equal => {
                    matches!(op, CompareOp::Eq | CompareOp::Le | CompareOp::Ge)
                }
                std::cmp::Ordering::Greater => matches!(op, CompareOp::Gt | CompareOp::Ge),
            };
            let rows = RowSet::of((0..a.values.len()).filter(holds));
            if seen.insert(rows) {
                all.push(Condition { expr: a.expr.clone().compare(op, &b.expr), rows });
            }
        }
    }
    all
}

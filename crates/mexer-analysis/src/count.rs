//! How many positions lie within given ranges.

use mexer_lang::{ArithOp, Builtin, Effect, Expr, ExprKind, Kind, Rules, Type};

use super::order::is_variable;
use crate::{Interval, Range};

/// A bound on the positions of one search, and whether it holds only for the `starts` of one test.
pub fn count_positions(rules: &Rules, ranges: &[Range], starts: u64) -> (u64, bool) {
    let (mut all, mut reached) = (1_u64, starts);
    for (i, range) in (rules.param_count..).zip(ranges) {
        let (longest, values) = (range.length().high.count(), range.item().int().size());
        let count = match &rules.variables[i].kind {
            Kind::Int | Kind::Signed => range.int().size(),
            Kind::List(each) if each.ty() == Type::Int => sequences(values, &range.length()),
            Kind::Text(Some(alphabet)) => sequences(alphabet.len() as u64, &range.length()),
            Kind::Bag(each) if each.ty() == Type::Int => bags(values, longest),
            _ => u64::MAX,
        };
        let pieces = match cuts(rules, i) {
            Some(Cut::Ends) => longest.saturating_add(1).saturating_mul(longest) / 2 + 1,
            Some(Cut::Anywhere) => sequences(2, &Interval::point(longest)),
            None => u64::MAX,
        };
        (all, reached) = (all.saturating_mul(count), reached.saturating_mul(count.min(pieces)));
    }
    (all.min(reached), reached < all)
}

fn sequences(values: u64, lengths: &Interval) -> u64 {
    let longest = Interval::point(values).apply(ArithOp::Pow, &lengths.or_less()).high.count();
    // With two values or more, all shorter sequences together are fewer than the longest.
    longest.saturating_mul(if values < 2 { lengths.size() } else { lengths.size().min(2) })
}

/// `(values + longest) choose longest`.
fn bags(values: u64, longest: u64) -> u64 {
    let (few, many) = (values.min(longest), values.max(longest));
    let next = |count: u64, i: u64| Some(count.checked_mul(many.checked_add(i)?)? / i);
    (1..=few).try_fold(1, next).unwrap_or(u64::MAX)
}

/// Where moves take elements out of a sequence, if that is all they do to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    Ends,
    Anywhere,
}

fn cuts(rules: &Rules, variable: usize) -> Option<Cut> {
    fn cut(value: &Expr, variable: usize) -> Option<Cut> {
        match &value.kind {
            ExprKind::Slice(of, ..) => cut(of, variable),
            ExprKind::Builtin(Builtin::Remove, args) => {
                cut(&args[0], variable).map(|_| Cut::Anywhere)
            }
            ExprKind::Concat(a, b) => match (&a.kind, &b.kind) {
                (ExprKind::Slice(x, None, Some(end)), ExprKind::Slice(y, Some(from), None)) => {
                    let ExprKind::Arith(ArithOp::Add, base, by) = &from.kind else { return None };
                    let ExprKind::Const(by) = &by.kind else { return None };
                    let later = base == end && by.as_i64() >= Some(0);
                    (later && is_variable(x, variable) && x == y).then_some(Cut::Anywhere)
                }
                _ => None,
            },
            _ => {
                (is_variable(value, variable) && value.ty.element().is_some()).then_some(Cut::Ends)
            }
        }
    }
    let is_sequence = rules.variables[variable].kind.ty() != Type::Int;
    rules.moves.iter().try_fold(is_sequence.then_some(Cut::Ends)?, |widest, rule| {
        match &rule.effect {
            Effect::Split(_) => None,
            Effect::Assign(all) => {
                all.iter().filter(|a| a.variable == variable).try_fold(widest, |widest, a| {
                    Some(widest.max(cut(&a.value, variable).filter(|_| a.path.is_empty())?))
                })
            }
        }
    })
}

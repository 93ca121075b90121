//! Sound bounds on each field, by propagating intervals through the constraints.
//!
//! Each comparison narrows the columns on one side by the range of the other. A constraint of a
//! form that is not understood narrows nothing, so the bounds may be loose but never too tight.

use std::cmp::Ordering;

use mexer_lang::{
    ArithOp, Budget, Builtin, Clause, CompareOp, Domain, Error, Expr, ExprKind, Int, Rules, Scope,
    Slot, Type, Value,
};

use super::space::column_of;
use super::{Interval, Space};
use crate::ColumnKind;
use crate::rewrite::{links, mirrored};

/// A chain `a <= b`, `b <= c`, ... written in the worst order needs one round for each link.
const ROUNDS: usize = 8;
/// The work allowed for a constant such as `10**18`.
const CONSTANT_STEPS: u64 = 10_000;

/// What the constraints say of every field of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// One for each of [`Input::fields`](mexer_lang::Input::fields).
    pub fields: Vec<FieldBounds>,
}

/// What the constraints say of one field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldBounds {
    /// Holds the integer, or every element of the list.
    pub value: Interval,
    /// Holds the length of the list or text. It is 0 for an integer.
    pub length: Interval,
    /// How each element compares with the next, if the list is sorted or the text has no letter
    /// twice in a row.
    pub order: Option<CompareOp>,
}

impl Bounds {
    /// The bounds that every valid test obeys. It fails if the rules have no `input` line.
    pub fn of(rules: &Rules) -> Result<Self, Error> {
        Ok(Space::of(rules, Scope::Input)?.bounds)
    }
}

/// The bounds of the columns of `space`, where the `implied` conditions hold too.
pub(super) fn infer(space: &Space, implied: &[Expr]) -> Bounds {
    let unbounded = space.columns.iter().map(|column| FieldBounds {
        value: Interval::default(),
        length: match column.kind {
            ColumnKind::Int => Interval::point(Int::ZERO),
            _ => Interval::at_least(0),
        },
        order: (column.kind == ColumnKind::Bag).then_some(CompareOp::Le),
    });
    let mut inference = Inference { space, fields: unbounded.collect(), each: None };
    for _ in 0..ROUNDS {
        let before = inference.fields.clone();
        for (column, count) in &space.lengths {
            let length = inference.fields[*column].length.meet(&inference.range(count));
            inference.narrow(count, &length);
            inference.fields[*column].length = length;
        }
        implied.iter().chain(&space.conditions).for_each(|condition| inference.assume(condition));
        if inference.fields == before {
            break;
        }
    }
    Bounds { fields: inference.fields }
}

struct Inference<'s> {
    space: &'s Space<'s>,
    fields: Vec<FieldBounds>,
    /// What local 0 runs over, inside `all([... for ...])`. The list may be empty, so a condition
    /// there says nothing of anything but elements.
    each: Option<&'s Domain>,
}

impl<'s> Inference<'s> {
    fn assume(&mut self, condition: &'s Expr) {
        match &condition.kind {
            ExprKind::And(..) => condition.conjuncts().into_iter().for_each(|c| self.assume(c)),
            ExprKind::Compare(..) => {
                links(condition).into_iter().for_each(|(a, op, b)| self.compare(a, op, b));
            }
            ExprKind::Not(inner) => {
                if let [(a, op, b)] = links(inner)[..] {
                    self.compare(a, op.negated(), b);
                }
            }
            ExprKind::Builtin(Builtin::All, args) if self.each.is_none() => {
                if let ExprKind::Comprehension(body, clauses) = &args[0].kind
                    && let [Clause::For(_, domain)] = &clauses[..]
                {
                    self.each = Some(domain);
                    self.assume(body);
                    self.each = None;
                }
            }
            _ => {}
        }
    }

    fn compare(&mut self, a: &Expr, op: CompareOp, b: &Expr) {
        if a.ty != Type::Int {
            if op == CompareOp::Ne {
                self.note_order(a, op, b);
                self.note_order(b, op, a);
            }
            return;
        }
        match op {
            CompareOp::In => return self.narrow(a, &self.elements(b)),
            CompareOp::NotIn => {
                let elements = self.elements(b);
                return self.narrow_elements(b, &without(&elements, &self.range(a)));
            }
            _ => {}
        }
        for (a, op, b) in [(a, op, b), (b, mirrored(op), a)] {
            self.note_order(a, op, b);
            let other = self.range(b);
            let allowed = match op {
                CompareOp::Eq => other,
                CompareOp::Le => other.and_below(),
                CompareOp::Lt => other.and_below().shifted(-1),
                CompareOp::Ge => other.and_above(),
                CompareOp::Gt => other.and_above().shifted(1),
                _ => without(&self.range(a), &other),
            };
            self.narrow(a, &allowed);
        }
    }

    /// Recognises `a[i] < a[i + 1]` over all neighbours.
    fn note_order(&mut self, a: &Expr, op: CompareOp, b: &Expr) {
        if let (Some((list, first)), Some((other, second))) = (indexed(a), indexed(b))
            && list == other
            && second == first + 1
            && op != CompareOp::Eq
            && (op != CompareOp::Ne || a.ty == Type::Text)
            && self.covers(list, first, second)
        {
            let order = &mut self.fields[list].order;
            if order.is_none() || matches!(op, CompareOp::Lt | CompareOp::Gt) {
                *order = Some(op);
            }
        }
    }

    /// Whether `i + low` starts at 0 and `i + high` ends at the last index of `list`.
    fn covers(&self, list: usize, low: i64, high: i64) -> bool {
        let Some(Domain::Range { from, to, inclusive }) = self.each else { return false };
        from.as_number() == Some(-low)
            && self.past_length(list, to) == Some(-high - i64::from(*inclusive))
    }

    /// The `d` for which `expr` is the length of `list` plus `d`.
    fn past_length(&self, list: usize, expr: &Expr) -> Option<i64> {
        let count = self.space.lengths.iter().find(|(column, _)| *column == list);
        let (base, offset) = with_offset(expr);
        if let ExprKind::Builtin(Builtin::Len, of) = &base.kind {
            return (column_of(&of[0]) == Some(list)).then_some(offset);
        }
        let (count, own) = with_offset(&count?.1);
        (count == base).then_some(offset - own)
    }

    /// Records that the integer `expr` lies in `allowed`.
    fn narrow(&mut self, expr: &Expr, allowed: &Interval) {
        match &expr.kind {
            ExprKind::Var(_, Slot::Field(column)) if self.each.is_none() => {
                self.narrow_value(*column, allowed);
            }
            ExprKind::Var(_, Slot::Local(0)) => {
                if let Some(domain @ Domain::Each(list)) = self.each {
                    self.each = None;
                    self.narrow_elements(list, allowed);
                    self.each = Some(domain);
                }
            }
            ExprKind::Index(list, index) => self.narrow_element(expr, list, index, allowed),
            ExprKind::Neg(a) => self.narrow(a, &allowed.negated()),
            ExprKind::Arith(op, a, b) => self.narrow_operands(*op, a, b, allowed),
            ExprKind::Builtin(builtin, args) => self.narrow_arguments(*builtin, args, allowed),
            _ => {}
        }
    }

    fn narrow_value(&mut self, column: usize, allowed: &Interval) {
        self.fields[column].value = self.fields[column].value.meet(allowed);
    }

    fn narrow_element(&mut self, whole: &Expr, list: &Expr, index: &Expr, allowed: &Interval) {
        if let Some((column, offset)) = indexed(whole) {
            if self.covers(column, offset, offset) {
                self.narrow_value(column, allowed);
            }
        } else if index.as_number() == Some(0) {
            self.narrow_end(list, Ordering::Less, allowed);
        } else if column_of(list).and_then(|list| self.past_length(list, index)) == Some(-1) {
            self.narrow_end(list, Ordering::Greater, allowed);
        }
    }

    /// The first (`Less`) or last element of a sorted list bounds all of them on one side.
    fn narrow_end(&mut self, list: &Expr, end: Ordering, allowed: &Interval) {
        let end = match column_of(list).and_then(|column| self.fields[column].order) {
            Some(CompareOp::Lt | CompareOp::Le) => end,
            Some(_) => end.reverse(),
            None => return,
        };
        let side = if end == Ordering::Less { allowed.and_above() } else { allowed.and_below() };
        self.narrow_elements(list, &side);
    }

    fn narrow_operands(&mut self, op: ArithOp, a: &Expr, b: &Expr, allowed: &Interval) {
        let (left, right) = (self.range(a), self.range(b));
        match op {
            ArithOp::Add => {
                self.narrow(a, &allowed.minus(&right));
                self.narrow(b, &allowed.minus(&left));
            }
            ArithOp::Sub => {
                self.narrow(a, &allowed.plus(&right));
                self.narrow(b, &left.minus(allowed));
            }
            ArithOp::Mul => {
                for (factor, own, other) in [(a, &left, &right), (b, &right, &left)] {
                    match other.least.as_ref().filter(|&least| *least >= Int::ONE) {
                        Some(only) if other.only().is_some() => {
                            self.narrow(
                                factor,
                                &allowed.negated().over(only).negated().and_above(),
                            );
                            self.narrow(factor, &allowed.over(only).and_below());
                        }
                        Some(least) if own.is_natural() => {
                            self.narrow(factor, &allowed.over(least).and_below());
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn narrow_arguments(&mut self, builtin: Builtin, args: &[Expr], allowed: &Interval) {
        let (below, above) = (allowed.and_below(), allowed.and_above());
        match builtin {
            Builtin::Max => args.iter().for_each(|arg| self.narrow(arg, &below)),
            Builtin::Min => args.iter().for_each(|arg| self.narrow(arg, &above)),
            Builtin::Abs => self.narrow(&args[0], &below.meet(&below.negated())),
            Builtin::MaxOf => self.narrow_elements(&args[0], &below),
            Builtin::MinOf => self.narrow_elements(&args[0], &above),
            Builtin::Sum if self.elements(&args[0]).is_natural() => {
                self.narrow_elements(&args[0], &below);
            }
            Builtin::Last => self.narrow_end(&args[0], Ordering::Greater, allowed),
            Builtin::Len if self.each.is_none() => {
                if let Some(column) = column_of(unsorted(&args[0])) {
                    self.fields[column].length = self.fields[column].length.meet(allowed);
                }
            }
            _ => {}
        }
    }

    /// Records that every element of `list` lies in `allowed`.
    fn narrow_elements(&mut self, list: &Expr, allowed: &Interval) {
        if self.each.is_some() {
            return;
        }
        match &unsorted(list).kind {
            ExprKind::Var(_, Slot::Field(column)) => self.narrow_value(*column, allowed),
            ExprKind::Concat(a, b) => [a, b].iter().for_each(|e| self.narrow_elements(e, allowed)),
            ExprKind::List(items) => items.iter().for_each(|item| self.narrow(item, allowed)),
            _ => {}
        }
    }

    /// An interval that holds the integer `expr`.
    fn range(&self, expr: &Expr) -> Interval {
        if let Some(value) = self.constant(expr) {
            return Interval::point(value);
        }
        match &expr.kind {
            ExprKind::Var(_, Slot::Field(column)) => self.fields[*column].value.clone(),
            ExprKind::Var(_, Slot::Local(0)) => match self.each {
                Some(Domain::Each(list)) => self.elements(list),
                Some(Domain::Range { from, to, .. }) => {
                    self.range(from).and_above().meet(&self.range(to).and_below())
                }
                _ => Interval::default(),
            },
            ExprKind::Index(list, _) => self.elements(list),
            ExprKind::Neg(a) => self.range(a).negated(),
            ExprKind::Arith(op, a, b) => arithmetic(*op, &self.range(a), &self.range(b)),
            ExprKind::Builtin(builtin, args) => self.call(*builtin, args),
            _ => Interval::default(),
        }
    }

    fn call(&self, builtin: Builtin, args: &[Expr]) -> Interval {
        let ranges = || args.iter().map(|arg| self.range(arg));
        let hull = || ranges().reduce(|a, b| a.hull(&b)).unwrap_or_default();
        match builtin {
            Builtin::Min => ranges().fold(hull(), |all, one| all.meet(&one.and_below())),
            Builtin::Max => ranges().fold(hull(), |all, one| all.meet(&one.and_above())),
            Builtin::MinOf | Builtin::MaxOf | Builtin::Last => self.elements(&args[0]),
            Builtin::Len => match column_of(unsorted(&args[0])) {
                Some(column) => self.fields[column].length.clone(),
                None => Interval::at_least(0),
            },
            Builtin::Abs | Builtin::Count => Interval::at_least(0),
            _ => Interval::default(),
        }
    }

    /// An interval that holds every element of `list`.
    fn elements(&self, list: &Expr) -> Interval {
        let hull = |parts: Vec<Interval>| parts.into_iter().reduce(|a, b| a.hull(&b));
        let known = match &unsorted(list).kind {
            ExprKind::Var(_, Slot::Field(column)) => Some(self.fields[*column].value.clone()),
            ExprKind::Concat(a, b) => hull(vec![self.elements(a), self.elements(b)]),
            ExprKind::List(items) => hull(items.iter().map(|item| self.range(item)).collect()),
            _ => None,
        };
        known.unwrap_or_default()
    }

    fn constant(&self, expr: &Expr) -> Option<Int> {
        if expr.walk().any(|part| matches!(part.kind, ExprKind::Var(..) | ExprKind::Call(..))) {
            return None;
        }
        match self.space.value(expr, &[], &[], (CONSTANT_STEPS, &Budget::unlimited())) {
            Ok(Value::Int(value)) => Some(value),
            _ => None,
        }
    }
}

fn arithmetic(op: ArithOp, a: &Interval, b: &Interval) -> Interval {
    let positive = b.shifted(-1).is_natural();
    match (op, b.only()) {
        (ArithOp::Add, _) => a.plus(b),
        (ArithOp::Sub, _) => a.minus(b),
        (ArithOp::Mul, _) => a.times(b),
        (ArithOp::Div, Some(divisor)) if positive => a.over(divisor),
        (ArithOp::Div, None) if positive && a.is_natural() => {
            Interval::at_least(0).meet(&a.and_below())
        }
        (ArithOp::Mod, _) if positive => Interval::at_least(0).meet(&b.and_below().shifted(-1)),
        (ArithOp::Pow, _) if a.only() == Some(&2.into()) && b.is_natural() => {
            let bits = b.greatest.as_ref().and_then(Int::to_u64).filter(|&bits| bits <= 4096);
            Interval { least: Some(Int::ONE), greatest: bits.map(|bits| Int::ONE.shift_left(bits)) }
        }
        _ => Interval::default(),
    }
}

/// What is left of `range` without the one value in `excluded`, if that lies at an end.
fn without(range: &Interval, excluded: &Interval) -> Interval {
    match excluded.only() {
        Some(value) if range.least.as_ref() == Some(value) => range.and_above().shifted(1),
        Some(value) if range.greatest.as_ref() == Some(value) => range.and_below().shifted(-1),
        _ => Interval::default(),
    }
}

/// The list inside any `sorted` and `reversed`, which has the same elements.
pub(super) fn unsorted(list: &Expr) -> &Expr {
    match &list.kind {
        ExprKind::Builtin(Builtin::Sorted | Builtin::Reversed, args) => unsorted(&args[0]),
        _ => list,
    }
}

/// `expr` as something plus a small literal.
fn with_offset(expr: &Expr) -> (&Expr, i64) {
    let small = |e: &Expr| e.as_number().filter(|n| i32::try_from(*n).is_ok());
    let split = match &expr.kind {
        ExprKind::Arith(ArithOp::Add, a, b) => {
            small(b).map(|offset| (&**a, offset)).or(small(a).map(|offset| (&**b, offset)))
        }
        ExprKind::Arith(ArithOp::Sub, a, b) => small(b).map(|offset| (&**a, -offset)),
        _ => None,
    };
    split.unwrap_or((expr, 0))
}

/// For `a[i + d]`, where `a` is a column and `i` is local 0: the column and `d`.
fn indexed(expr: &Expr) -> Option<(usize, i64)> {
    let ExprKind::Index(list, index) = &expr.kind else { return None };
    let (base, offset) = with_offset(index);
    matches!(base.kind, ExprKind::Var(_, Slot::Local(0))).then_some((column_of(list)?, offset))
}

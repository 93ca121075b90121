//! Moves what a loop would compute again in every round out of it.

use std::mem;

use mexer_lang::{ArithOp, Builtin, Clause, Domain, Expr, ExprKind, Slot, Type};

use super::{Binding, Lowering, params_read};
use crate::ir::{Stmt, Term, Ty};
use mexer_analysis::Interval;

/// A few numbers of this size add up within 64 bits.
const ROOMY_BITS: u64 = 60;
/// No list that fits in a judge's memory has a length of more.
const LENGTH_BITS: u64 = 28;

impl Lowering<'_> {
    fn bindings_read(&self, expr: &Expr) -> Vec<&Binding> {
        let named = expr.walk().filter_map(|e| match e.kind {
            ExprKind::Var(_, slot) => Some(slot),
            _ => None,
        });
        let params = params_read(expr, self.scope.helpers).into_iter().map(Slot::Global);
        let read = named.chain(params).filter_map(|slot| self.scope.get(slot));
        // A query may read the whole test.
        let asks = expr.walk().any(|e| matches!(e.kind, ExprKind::Query(..)));
        read.chain(self.scope.fields.iter().flatten().filter(|_| asks)).collect()
    }

    /// How many of the open loops the value of `expr` may change with.
    pub(super) fn level(&self, expr: &Expr) -> usize {
        self.bindings_read(expr).iter().map(|binding| binding.level).max().unwrap_or(0)
    }

    /// Whether `expr` has one value in all rounds of the innermost loop.
    pub(super) fn is_invariant(&self, expr: &Expr) -> bool {
        !self.frame.loops.is_empty() && self.level(expr) < self.frame.loops.len()
    }

    pub(super) fn should_hoist(&self, expr: &Expr) -> bool {
        is_costly(expr) && self.is_invariant(expr)
    }

    /// The value of `expr` as a binding that remembers which loops it does not change with.
    pub fn bind(&mut self, hint: &str, expr: &Expr) -> Binding {
        let hoisted = self.should_hoist(expr);
        let (level, movable) = (self.level(expr), self.can_move(expr));
        let written = self.frame.block.len();
        let value = self.term(expr);
        let is_declared_here = !value.is_simple() || self.frame.block.len() > written;
        let late = !movable || !hoisted && is_declared_here;
        Binding { term: self.share(hint, value), level, late }
    }

    /// The same with the type `ty`, and changed by `finish`.
    pub fn bind_as(
        &mut self,
        hint: &str,
        expr: &Expr,
        ty: &Ty,
        finish: impl FnOnce(&mut Self, Term) -> Term,
    ) -> Binding {
        let bound = self.bind(hint, expr);
        match finish(self, bound.term.clone().cast(ty)) {
            same if same == bound.term => bound,
            other => Binding { term: self.share(hint, other), late: true, ..bound },
        }
    }

    /// A variable with the value of `make`, which reads only what the invariant `expr` reads.
    /// Where that could fail, or be costly in vain, it is set in the first round that needs it.
    pub(super) fn hoist(
        &mut self,
        hint: &str,
        expr: &Expr,
        make: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let level = self.level(expr);
        if self.can_move(expr) {
            return self.outside(level, |this| {
                let value = make(this);
                this.share(hint, value)
            });
        }
        // The open loops are hidden, since this code runs only once in them.
        let inner_loops = self.frame.loops.split_off(level);
        let (mut first_time, value) = self.block(make);
        self.frame.loops.extend(inner_loops);
        let (variable, known) = self.outside(level, |this| {
            let variable = this.declare(hint, Term::zero(&value.ty));
            (variable, this.declare(&format!("has_{hint}"), Term::bool(false)))
        });
        first_time.push(Stmt::Set(variable.clone(), value));
        first_time.push(Stmt::Set(known.clone(), Term::bool(true)));
        self.push(Stmt::when(!known, first_time));
        variable
    }

    /// Runs `write` just before the open loop that has `level` others around it.
    fn outside<T>(&mut self, level: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        let loops = self.frame.loops.split_off(level);
        let mut blocks = self.frame.outer.split_off(loops[0]);
        mem::swap(&mut self.frame.block, &mut blocks[0]);
        let result = write(self);
        mem::swap(&mut self.frame.block, &mut blocks[0]);
        self.frame.outer.extend(blocks);
        self.frame.loops.extend(loops);
        result
    }

    /// Whether `expr` may be computed ahead of the conditions that guard it.
    fn can_move(&self, expr: &Expr) -> bool {
        !self.bindings_read(expr).iter().any(|binding| binding.late)
            && expr.walk().all(|e| self.is_harmless(e))
    }

    fn is_harmless(&self, expr: &Expr) -> bool {
        use Builtin::*;
        let is_field =
            |e: &Expr| matches!(e.kind, ExprKind::Var(_, Slot::Field(_) | Slot::Global(_)));
        match &expr.kind {
            _ if *self.facts.range(expr) == mexer_analysis::Range::Never
                && expr.ty == Type::Int =>
            {
                false
            }
            ExprKind::Arith(ArithOp::Div | ArithOp::Mod, _, by) => {
                matches!(by.kind, ExprKind::Const(_)) && self.facts.always(by, &Interval::POSITIVE)
            }
            // Its range is known only under its guards, so the integer type must have room to spare.
            ExprKind::Arith(ArithOp::Add | ArithOp::Sub, ..) => self.facts.bits() <= ROOMY_BITS,
            ExprKind::Arith(op, ..) => {
                !matches!(op, ArithOp::Mul | ArithOp::Pow | ArithOp::Shl | ArithOp::Shr)
            }
            ExprKind::Builtin(MinOf | MaxOf | Last, args) => {
                is_field(&args[0]) && self.facts.range(&args[0]).length().low.count() > 0
            }
            ExprKind::Builtin(Sum, args) => {
                is_field(&args[0]) || self.facts.bits() + LENGTH_BITS <= ROOMY_BITS
            }
            ExprKind::Builtin(builtin, _) => {
                matches!(builtin, Abs | Gcd | Min | Max | Len | Xor | GcdOf | Count)
                    || matches!(builtin, Sorted | Reversed | Distinct | Any | All)
            }
            ExprKind::Comprehension(_, clauses) => {
                let loops: Vec<_> =
                    clauses.iter().filter(|c| matches!(c, Clause::For(..))).collect();
                matches!(loops[..], [Clause::For(_, Domain::Each(_))])
            }
            ExprKind::Index(..)
            | ExprKind::Slice(..)
            | ExprKind::Call(..)
            | ExprKind::Query(..) => false,
            _ => true,
        }
    }
}

/// Whether the outermost operation of `expr` takes more than a few steps.
fn is_costly(expr: &Expr) -> bool {
    use Builtin::*;
    match &expr.kind {
        ExprKind::Builtin(builtin, _) => {
            !matches!(
                builtin,
                Abs | Min | Max | Popcount | Bitlen | Ctz | Len | Last | Ord | Parent
            ) || *builtin == Len && matches!(expr.children()[0].kind, ExprKind::Comprehension(..))
        }
        ExprKind::Compare(_, links) => links.iter().any(|(_, right)| {
            let literal = matches!(right.kind, ExprKind::Const(_) | ExprKind::List(_));
            matches!(right.ty, Type::List(_) | Type::Text) && !literal
        }),
        ExprKind::Concat(..) | ExprKind::Slice(..) => true,
        ExprKind::Comprehension(..) | ExprKind::Call(..) | ExprKind::Query(..) => true,
        _ => false,
    }
}

/// A name for the variable that holds `expr`.
pub(super) fn hint(expr: &Expr) -> String {
    let subject = expr.walk().find_map(|e| match &e.kind {
        ExprKind::Var(name, _) => Some(&**name),
        _ => None,
    });
    let verb = match &expr.kind {
        ExprKind::Builtin(builtin, _) => builtin.name(),
        ExprKind::Call(name, ..) => name,
        ExprKind::Query(query, _) => query.name(),
        ExprKind::Concat(..) => "joined",
        ExprKind::Slice(..) => "part",
        _ => "value",
    };
    format!("{verb}_{}", subject.unwrap_or_default())
}

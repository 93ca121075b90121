//! Traversal and substitution that keep the numbering of locals right.

use std::collections::BTreeSet;

use super::build::UNBOUND;
use crate::{Expr, ExprKind, Formula, Helper, Slot, check, limits};

impl Expr {
    /// Its direct operands, each with the number of locals that it binds around that one.
    pub fn scoped_children(&self) -> Vec<(&Expr, usize)> {
        let ExprKind::Comprehension(element, clauses) = &self.kind else {
            return self.children().into_iter().map(|child| (child, 0)).collect();
        };
        let (mut all, mut bound) = (Vec::new(), 0);
        for clause in clauses {
            all.extend(clause.exprs().into_iter().map(|child| (child, bound)));
            bound += usize::from(clause.binder().is_some());
        }
        all.push((element, bound));
        all
    }

    /// Calls `change` on every node, innermost first, with the depth there. What `change` puts in
    /// is not visited again.
    #[must_use]
    pub fn rewrite(mut self, depth: usize, mut change: impl FnMut(&mut Expr, usize)) -> Self {
        self.rewrite_in_place(depth, &mut change);
        self
    }

    fn rewrite_in_place(&mut self, depth: usize, change: &mut dyn FnMut(&mut Expr, usize)) {
        let bound: Vec<usize> = self.scoped_children().iter().map(|child| child.1).collect();
        for (child, more) in self.children_mut().into_iter().zip(bound) {
            limits::with_stack(|| child.rewrite_in_place(depth + more, change));
        }
        change(self, depth);
        // What was invariant in its old comprehension need not be in its new one.
        self.invariant = false;
        if let ExprKind::Comprehension(element, clauses) = &mut self.kind {
            check::mark_invariants(element, clauses, depth);
        }
    }

    /// The variables that it reads from around it, without those that helpers read.
    pub fn free_slots(&self, depth: usize) -> BTreeSet<Slot> {
        let free = |node: &Expr| match node.kind {
            ExprKind::Var(_, Slot::Local(i)) if i >= depth => None,
            ExprKind::Var(_, slot) => Some(slot),
            _ => None,
        };
        self.walk().filter_map(free).collect()
    }

    /// It, written for the depth `from`, for the depth `to`. It must read no local in `to..from`.
    #[must_use]
    pub fn moved(&self, from: usize, to: usize) -> Self {
        self.clone().rewrite(to, |node, _| match &mut node.kind {
            ExprKind::Var(_, UNBOUND) => {}
            ExprKind::Var(_, Slot::Local(i)) if *i >= from => *i = *i - from + to,
            _ => {}
        })
    }

    /// Replaces, all at once, each variable from around it for which `value` gives an expression.
    /// It and the values are written for `depth`. The bodies of helpers are not changed.
    #[must_use]
    pub fn substitute(&self, depth: usize, mut value: impl FnMut(Slot) -> Option<Self>) -> Self {
        self.clone().rewrite(depth, |node, inner| {
            if let ExprKind::Var(_, slot) = node.kind
                && !matches!(slot, Slot::Local(i) if i >= depth)
                && let Some(value) = value(slot)
            {
                *node = value.moved(depth, inner);
            }
        })
    }

    /// It, written for the depth `args.len()` as a helper's body or a move's effect is, with `args`
    /// in place of those locals. The arguments and the result are written for `depth`.
    #[must_use]
    pub fn applied(&self, args: &[Self], depth: usize) -> Self {
        self.clone().rewrite(depth, |node, inner| match &mut node.kind {
            ExprKind::Var(_, UNBOUND) => {}
            ExprKind::Var(_, Slot::Local(i)) => match args.get(*i) {
                Some(arg) => *node = arg.moved(depth, inner),
                None => *i = *i - args.len() + depth,
            },
            _ => {}
        })
    }

    /// Replaces the calls of helpers that are not recursive by their bodies, wherever the result
    /// has at most `size` nodes. An argument is then evaluated only where it is used, so the
    /// result may have a value where this has an error.
    #[must_use]
    pub fn inlined(&self, depth: usize, helpers: &[Helper], size: usize) -> Self {
        self.clone().rewrite(depth, |node, depth| {
            let ExprKind::Call(_, index, args) = &node.kind else { return };
            let body = &helpers[*index].body;
            let own = body.walk().count();
            if own <= size && !body.helpers_called(helpers).contains(index) {
                let body = body.inlined(args.len(), helpers, size / 2).applied(args, depth);
                if body.walk().count() <= size {
                    *node = body;
                }
            }
        })
    }

    /// Appends `from`, the helpers that its calls index, to `into`, and makes them index that.
    /// [`Formula::new`] drops the helpers that are then unused or there twice.
    #[must_use]
    pub fn imported(&self, from: &[Helper], into: &mut Vec<Helper>) -> Self {
        fn shift(expr: &mut Expr, by: usize) {
            if let ExprKind::Call(_, index, _) = &mut expr.kind {
                *index += by;
            }
            expr.children_mut().into_iter().for_each(|e| limits::with_stack(|| shift(e, by)));
        }
        let (mut expr, first) = (self.clone(), into.len());
        into.extend_from_slice(from);
        let bodies = into[first..].iter_mut().map(|helper| &mut helper.body);
        bodies.chain([&mut expr]).for_each(|expr| shift(expr, first));
        expr
    }
}

impl Formula {
    /// Its expression as a part of a larger one, whose calls index `helpers`.
    pub fn import(&self, helpers: &mut Vec<Helper>) -> Expr {
        self.expr.imported(&self.helpers, helpers)
    }
}

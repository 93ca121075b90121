//! Formulas while they are being put together.

use std::fmt;
use std::sync::LazyLock;

use mexer_lang::toolkit::Library;
use mexer_lang::{Clause, Domain, Error, Expr, ExprKind, Formula, Helper, Rules};
use mexer_lang::{Scope, Slot, Type};

static LIBRARY: LazyLock<Result<Library, Error>> =
    LazyLock::new(|| Library::parse(include_str!("library.defs")));

/// The name in a call of a helper that is not defined yet. No real helper can have it.
const ITSELF: &str = "<itself>";

/// An expression for depth 0 with the helpers that it calls. Unlike a [`Formula`] it is unchecked,
/// and may have [named](Expr::named) variables that are still to be bound.
#[derive(Clone, Debug, PartialEq)]
pub struct Fragment {
    /// Its value.
    pub expr: Expr,
    /// What its calls index.
    pub helpers: Vec<Helper>,
}

/// A helper that was made from a fragment, with the others that it needs before it.
pub(crate) struct Function(Vec<Helper>);

impl From<Expr> for Fragment {
    fn from(expr: Expr) -> Self {
        Self { expr, helpers: Vec::new() }
    }
}

impl From<Formula> for Fragment {
    fn from(formula: Formula) -> Self {
        Self { expr: formula.expr().clone(), helpers: formula.helpers().to_vec() }
    }
}

impl fmt::Display for Fragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.expr.fmt(f)
    }
}

impl Fragment {
    /// The checked formula, unless it has an unbound variable or a wrong type.
    pub fn formula(&self, rules: &Rules, scope: Scope) -> Option<Formula> {
        Formula::new(rules, scope, self.expr.clone(), &self.helpers).ok()
    }

    /// How many characters a reader must read.
    pub(crate) fn length(&self) -> usize {
        let called = self.expr.helpers_called(&self.helpers);
        let defs = called.into_iter().map(|index| self.helpers[index].to_string().len());
        self.expr.to_string().len() + defs.sum::<usize>()
    }

    pub(crate) fn map(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        Self { expr: change(self.expr), helpers: self.helpers }
    }

    /// `yes` where `condition`, which calls nothing, holds, and `no` elsewhere.
    pub(crate) fn either(condition: &Expr, yes: &Self, no: &Self) -> Self {
        if yes == no {
            return yes.clone();
        }
        let mut helpers = yes.helpers.clone();
        let no = no.expr.imported(&no.helpers, &mut helpers);
        Self { expr: choice(condition.clone(), yes.expr.clone(), no), helpers }
    }

    /// It as the body of a helper. Each of the variables `params` becomes an argument, and each
    /// [`recursive_call`] a call of the helper.
    pub(crate) fn define(self, name: &str, params: &[Expr]) -> Function {
        let Self { expr, mut helpers } = self;
        let params: Vec<_> = params.iter().filter_map(as_variable).collect();
        let mut body = expr.substitute(0, |slot| {
            let (name, _, ty) = params.iter().find(|param| param.1 == slot)?;
            Some(Expr::named(name, ty.clone()))
        });
        body = body.rewrite(0, |node, _| match &mut node.kind {
            ExprKind::Call(callee, index, _) if **callee == *ITSELF => {
                (*callee, *index) = (name.into(), helpers.len());
            }
            _ => {}
        });
        let args: Vec<_> = params.into_iter().map(|(name, _, ty)| (name, ty)).collect();
        helpers.push(Helper::new(name, &args, body));
        Function(helpers)
    }

    /// Whether it has a [`recursive_call`].
    pub(crate) fn is_recursive(&self) -> bool {
        let is_itself = |e: &Expr| matches!(&e.kind, ExprKind::Call(name, ..) if **name == *ITSELF);
        self.expr.walk().any(is_itself)
    }
}

impl Function {
    pub fn call(&self, args: Vec<Expr>) -> Expr {
        let index = self.0.len() - 1;
        Expr::call(&self.0[index].name, index, args, self.0[index].body.ty.clone())
    }

    /// An expression whose only calls are [of this](Self::call).
    pub fn within(&self, expr: Expr) -> Fragment {
        Fragment { expr, helpers: self.0.clone() }
    }

    pub fn applied(&self, args: Vec<Expr>) -> Fragment {
        self.within(self.call(args))
    }
}

/// A call of the helper that the fragment around it will be [defined](Fragment::define) as.
pub(crate) fn recursive_call(args: Vec<Expr>, ty: Type) -> Expr {
    // The index is past every list of helpers, and leaves room for imports to raise it.
    Expr::call(ITSELF, usize::MAX / 2, args, ty)
}

/// A call of a helper in `library.defs`, which is added to `helpers`.
pub(crate) fn library_call(
    name: &str,
    args: Vec<Expr>,
    helpers: &mut Vec<Helper>,
) -> Result<Expr, Error> {
    LIBRARY.as_ref().map_err(Error::clone)?.call(name, args, helpers)
}

pub(crate) fn as_variable(expr: &Expr) -> Option<(&str, Slot, Type)> {
    let ExprKind::Var(name, slot) = &expr.kind else { return None };
    Some((name, *slot, expr.ty.clone()))
}

/// `for name in list`.
pub(crate) fn for_each(name: &str, list: Expr) -> Clause {
    Clause::For(name.into(), Domain::Each(list))
}

/// `for name in 0..count`.
pub(crate) fn for_below(name: &str, count: Expr) -> Clause {
    Clause::For(name.into(), Domain::Range { from: 0.into(), to: count, inclusive: false })
}

/// `expr + offset`, with no negative literal and no `+ 0`.
pub(crate) fn shifted(expr: Expr, offset: i64) -> Expr {
    match offset {
        0 => expr,
        1.. => expr + offset,
        _ => expr - offset.unsigned_abs(),
    }
}

/// The opposite condition, without `not` if it is one comparison.
pub(crate) fn negated(condition: Expr) -> Expr {
    match &condition.kind {
        ExprKind::Compare(left, links) if let [(op, right)] = &links[..] => {
            (**left).clone().compare(op.negated(), right)
        }
        ExprKind::Not(inner) => (**inner).clone(),
        _ => !condition,
    }
}

/// `if condition then yes else no`, with `and` or `or` where a branch is a truth value.
pub(crate) fn choice(condition: Expr, yes: Expr, no: Expr) -> Expr {
    match (yes.as_truth(), no.as_truth()) {
        (Some(true), Some(false)) => condition,
        (Some(false), Some(true)) => negated(condition),
        (Some(true), _) => connected(condition, no, true),
        (Some(false), _) => connected(negated(condition), no, false),
        (_, Some(true)) => connected(negated(condition), yes, true),
        (_, Some(false)) => connected(condition, yes, false),
        _ => condition.choose(yes, no),
    }
}

/// `a or b`, or else `a and b`. A chain leans left, so that it prints without brackets.
fn connected(a: Expr, b: Expr, is_or: bool) -> Expr {
    match (b.kind, is_or) {
        (ExprKind::Or(first, last), true) => connected(a, *first, is_or).or(*last),
        (ExprKind::And(first, last), false) => connected(a, *first, is_or).and(*last),
        (kind, true) => a.or(Expr::new(kind, b.ty)),
        (kind, false) => a.and(Expr::new(kind, b.ty)),
    }
}

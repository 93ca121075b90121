//! Constructors that infer types.

use std::ops;

use crate::{ArithOp, Builtin, Clause, CompareOp, Expr, ExprKind, Field, Helper, Name, Rules};
use crate::{Slot, Type, Value};

/// The slot of a variable that no binder has numbered yet.
pub(super) const UNBOUND: Slot = Slot::Local(usize::MAX);

fn joined<'a>(items: impl IntoIterator<Item = &'a Expr>) -> Type {
    items.into_iter().fold(Type::Never, |ty, item| ty.join(&item.ty).unwrap_or(ty))
}

fn boxed(operand: impl Into<Expr>) -> Box<Expr> {
    Box::new(operand.into())
}

impl Expr {
    /// The param or position variable at `index`.
    pub fn global(rules: &Rules, index: usize) -> Self {
        let variable = &rules.variables[index];
        Self::new(ExprKind::Var(variable.name.clone(), Slot::Global(index)), variable.kind.ty())
    }

    /// The field at `index`.
    pub fn field(fields: &[Field], index: usize) -> Self {
        let Field { name, ty, .. } = fields[index].clone();
        Self::new(ExprKind::Var(name, Slot::Field(index)), ty)
    }

    /// The local at `index`.
    pub fn local(name: &str, index: usize, ty: Type) -> Self {
        Self::new(ExprKind::Var(name.into(), Slot::Local(index)), ty)
    }

    /// A variable that the next [`comprehension`](Self::comprehension) or [`Helper::new`] with a
    /// binder of this name will bind.
    pub fn named(name: &str, ty: Type) -> Self {
        Self::new(ExprKind::Var(name.into(), UNBOUND), ty)
    }

    /// `self op other`. A sum of lists or texts joins them, and a product repeats `self`.
    pub fn arith(self, op: ArithOp, other: impl Into<Self>) -> Self {
        let other = boxed(other);
        match joined([&self, &*other]) {
            ty @ (Type::List(_) | Type::Text) if op == ArithOp::Add => {
                Self::new(ExprKind::Concat(self.into(), other), ty)
            }
            Type::List(_) | Type::Text if op == ArithOp::Mul => {
                Builtin::Repeat.call([self, *other])
            }
            _ => Self::new(ExprKind::Arith(op, self.into(), other), Type::Int),
        }
    }

    /// `self op other`.
    pub fn compare(self, op: CompareOp, other: impl Into<Self>) -> Self {
        Self::new(ExprKind::Compare(self.into(), vec![(op, other.into())]), Type::Bool)
    }

    /// `self == other`.
    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.compare(CompareOp::Eq, other)
    }

    /// `self and other`. For many, `reduce(Expr::and)`.
    pub fn and(self, other: Self) -> Self {
        Self::new(ExprKind::And(self.into(), other.into()), Type::Bool)
    }

    /// `self or other`.
    pub fn or(self, other: Self) -> Self {
        Self::new(ExprKind::Or(self.into(), other.into()), Type::Bool)
    }

    /// `if self then yes else no`.
    pub fn choose(self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        let (yes, no) = (boxed(yes), boxed(no));
        let ty = joined([&*yes, &*no]);
        Self::new(ExprKind::If(self.into(), yes, no), ty)
    }

    /// `self[index]`.
    pub fn index(self, index: impl Into<Self>) -> Self {
        let ty = self.ty.element().unwrap_or(Type::Never);
        Self::new(ExprKind::Index(self.into(), boxed(index)), ty)
    }

    /// `self[from..to]`.
    pub fn slice(self, from: Option<Self>, to: Option<Self>) -> Self {
        let ty = self.ty.clone();
        Self::new(ExprKind::Slice(self.into(), from.map(Box::new), to.map(Box::new)), ty)
    }

    /// `[a, b, ...]`.
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let items: Vec<Self> = items.into_iter().map(Into::into).collect();
        let ty = Type::list(joined(&items));
        Self::new(ExprKind::List(items), ty)
    }

    /// A call of the helper at `index`, which need not exist yet, with a result of type `ty`.
    pub fn call(name: &str, index: usize, args: impl IntoIterator<Item = Self>, ty: Type) -> Self {
        Self::new(ExprKind::Call(name.into(), index, args.into_iter().collect()), ty)
    }

    /// `[element for ...]`, from parts written for depth 0. Each clause binds the
    /// [`named`](Self::named) variables of its name in what follows it.
    pub fn comprehension(element: Self, clauses: Vec<Clause>) -> Self {
        Self::comprehension_at(0, element, clauses)
    }

    /// The same where the parts, and the result, are written for `depth`.
    pub fn comprehension_at(depth: usize, element: Self, mut clauses: Vec<Clause>) -> Self {
        let mut names = Vec::new();
        for clause in &mut clauses {
            clause.exprs_mut().into_iter().for_each(|expr| *expr = expr.bound(depth, &names));
            names.extend(clause.binder().cloned());
        }
        let ty = Type::list(element.ty.clone());
        Self::new(ExprKind::Comprehension(element.bound(depth, &names).into(), clauses), ty)
    }

    /// It moved under the binders `names`, which take the variables named after them.
    fn bound(&self, depth: usize, names: &[Name]) -> Self {
        self.moved(depth, depth + names.len()).rewrite(depth + names.len(), |node, _| {
            if let ExprKind::Var(name, slot @ UNBOUND) = &mut node.kind
                && let Some(i) = names.iter().rposition(|binder| binder == name)
            {
                *slot = Slot::Local(depth + i);
            }
        })
    }
}

impl Helper {
    /// A helper whose `body` is written for depth 0, with its arguments [`named`](Expr::named).
    pub fn new(name: &str, args: &[(&str, Type)], body: Expr) -> Self {
        let names: Vec<Name> = args.iter().map(|arg| arg.0.into()).collect();
        let body = body.bound(0, &names);
        let args = names.into_iter().zip(args.iter().map(|arg| arg.1.clone())).collect();
        Self { name: name.into(), args, body }
    }
}

impl Builtin {
    /// A call of it.
    pub fn call(self, args: impl IntoIterator<Item = Expr>) -> Expr {
        let args: Vec<Expr> = args.into_iter().collect();
        let ty = self.result(&args.iter().map(|arg| &arg.ty).collect::<Vec<_>>());
        Expr::new(ExprKind::Builtin(self, args), ty.unwrap_or(Type::Never))
    }
}

impl From<&Self> for Expr {
    fn from(expr: &Self) -> Self {
        expr.clone()
    }
}

macro_rules! literals {
    ($($from:ty: $value:expr),*) => {$(
        impl From<$from> for Expr {
            fn from(literal: $from) -> Self {
                Self::constant($value(literal))
            }
        }
    )*};
}
literals!(bool: Value::Bool, crate::Int: Value::Int);
literals!(i32: Value::int, i64: Value::int, u32: Value::int, u64: Value::int, usize: Value::int);

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Expr>> ops::$operator<T> for Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                self.arith(ArithOp::$op, other)
            }
        }

        impl<T: Into<Expr>> ops::$operator<T> for &Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                self.clone().arith(ArithOp::$op, other)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod, Shl shl Shl);
operators!(Shr shr Shr, BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);

impl ops::Neg for Expr {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(ExprKind::Neg(self.into()), Type::Int)
    }
}

impl ops::Not for Expr {
    type Output = Self;
    fn not(self) -> Self {
        Self::new(ExprKind::Not(self.into()), Type::Bool)
    }
}

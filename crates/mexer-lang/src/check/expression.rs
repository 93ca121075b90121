//! The type of each form of expression.

use super::{Checker, cannot_take, invariant, mismatch, require, typed};
use crate::syntax::{Form, Ident, Node, Step};
use crate::{ArithOp, Builtin, Clause, CompareOp, Domain, Error, Expr, ExprKind, Span, Type};

/// Grows `ty` to hold `expr` too.
fn widen(ty: &Type, expr: &Expr) -> Result<Type, Error> {
    ty.join(&expr.ty).ok_or_else(|| mismatch(expr, ty))
}

fn element_of(expr: &Expr) -> Result<Type, Error> {
    expr.ty.element().ok_or_else(|| {
        Error::at(expr.span, format!("expected a list or a text, found {}", expr.ty))
            .hint("a list is declared as `a: list`, and a range is written `1..=n`")
    })
}

fn check_link(left: &Expr, op: CompareOp, right: &Expr) -> Result<(), Error> {
    match op {
        CompareOp::In | CompareOp::NotIn => widen(&element_of(right)?, left).map(drop),
        CompareOp::Eq | CompareOp::Ne => widen(&left.ty, right).map(drop),
        _ if left.ty == Type::Bool => Err(mismatch(left, &Type::Int)),
        _ => widen(&left.ty, right).map(drop),
    }
}

impl Checker<'_> {
    pub(super) fn expr(&mut self, node: &Node) -> Result<Expr, Error> {
        crate::limits::with_stack(|| self.form(&node.form, node.span))
    }

    pub(super) fn expect(&mut self, node: &Node, wanted: &Type) -> Result<Expr, Error> {
        let expr = self.expr(node)?;
        require(&expr, wanted)?;
        Ok(expr)
    }

    fn int(&mut self, node: &Node) -> Result<Box<Expr>, Error> {
        self.expect(node, &Type::Int).map(Box::new)
    }

    fn bool(&mut self, node: &Node) -> Result<Box<Expr>, Error> {
        self.expect(node, &Type::Bool).map(Box::new)
    }

    fn all(&mut self, nodes: &[Node]) -> Result<Vec<Expr>, Error> {
        nodes.iter().map(|node| self.expr(node)).collect()
    }

    fn form(&mut self, form: &Form, span: Span) -> Result<Expr, Error> {
        let (kind, ty) = match form {
            Form::Name(name) => return self.variable(name, span),
            Form::Call(name, args) => return self.function(name, args, span),
            Form::Arith(op, a, b) => return arithmetic(*op, self.expr(a)?, self.expr(b)?, span),
            Form::Literal(value) => (ExprKind::Const(value.clone()), value.ty()),
            Form::Neg(a) => (ExprKind::Neg(self.int(a)?), Type::Int),
            Form::Not(a) => (ExprKind::Not(self.bool(a)?), Type::Bool),
            Form::And(a, b) => (ExprKind::And(self.bool(a)?, self.bool(b)?), Type::Bool),
            Form::Or(a, b) => (ExprKind::Or(self.bool(a)?, self.bool(b)?), Type::Bool),
            Form::Compare(first, links) => match self.chain(first, links) {
                Ok(chain) => (chain, Type::Bool),
                Err(error) => return Err(self.hint_at_all(error, first, links)),
            },
            Form::If(condition, a, b) => {
                let (condition, a, b) = (self.bool(condition)?, self.expr(a)?, self.expr(b)?);
                let ty = widen(&a.ty, &b)?;
                (ExprKind::If(condition, a.into(), b.into()), ty)
            }
            Form::Index(a, index) => {
                let a = self.expr(a)?;
                let ty = element_of(&a)?;
                (ExprKind::Index(a.into(), self.int(index)?), ty)
            }
            Form::Slice(a, from, to) => {
                let a = self.expr(a)?;
                let ty = element_of(&a).map(|_| a.ty.clone())?;
                let [from, to] =
                    [from, to].map(|end| end.as_ref().map(|end| self.int(end)).transpose());
                (ExprKind::Slice(a.into(), from?, to?), ty)
            }
            Form::List(items) => {
                let items = self.all(items)?;
                let element = items.iter().try_fold(Type::Never, |ty, item| widen(&ty, item))?;
                (ExprKind::List(items), self.list_of(element, span)?)
            }
            Form::Tuple(items) => self.tuple(items, span)?,
            Form::Comprehension(element, steps) => {
                let outer = self.frame.locals.len();
                let mut clauses = self.clauses(steps)?;
                let mut element = self.expr(element)?;
                self.frame.locals.truncate(outer);
                invariant::mark(&mut element, &mut clauses, outer);
                let ty = self.list_of(element.ty.clone(), span)?;
                (ExprKind::Comprehension(element.into(), clauses), ty)
            }
        };
        Ok(typed(kind, ty, span))
    }

    fn chain(&mut self, first: &Node, links: &[(CompareOp, Node)]) -> Result<ExprKind, Error> {
        let first = self.expr(first)?;
        let mut checked: Vec<(CompareOp, Expr)> = Vec::new();
        for (op, node) in links {
            let right = self.expr(node)?;
            check_link(checked.last().map_or(&first, |link| &link.1), *op, &right)?;
            checked.push((*op, right));
        }
        Ok(ExprKind::Compare(first.into(), checked))
    }

    /// Statements write `1 <= a[i] <= 9` with no `i`, and mean every element.
    fn hint_at_all(&mut self, error: Error, first: &Node, links: &[(CompareOp, Node)]) -> Error {
        let mut sides = [first].into_iter().chain(links.iter().map(|link| &link.1));
        let unbound = sides.find_map(|side| match &side.form {
            Form::Index(of, at) if let (Form::Name(a), Form::Name(i)) = (&of.form, &at.form) => {
                (error.message() == format!("unknown name `{i}`")).then_some((a, i))
            }
            _ => None,
        });
        let Some((a, i)) = unbound else { return error };
        self.frame.locals.push((i.clone(), Type::Int));
        let chain = self.chain(first, links);
        self.frame.locals.pop();
        let Ok(chain) = chain.map(|chain| Expr::new(chain, Type::Bool)) else { return error };
        error.hint(format!("for every element, write `all([{chain} for {i} in 0..len({a})])`"))
    }

    fn list_of(&self, element: Type, span: Span) -> Result<Type, Error> {
        let allowed = match &element {
            Type::List(inner) => self.frame.under_split && is_flat(inner),
            Type::Tuple(_) => self.frame.under_split,
            _ => true,
        };
        if allowed {
            return Ok(Type::list(element));
        }
        Err(Error::at(span, "lists do not nest")
            .hint("join lists with `+`, or keep two lists side by side"))
    }

    fn tuple(&mut self, items: &[Node], span: Span) -> Result<(ExprKind, Type), Error> {
        let items = self.all(items)?;
        let plain = |item: &Expr| {
            is_flat(&item.ty) || matches!(&item.ty, Type::List(inner) if is_flat(inner))
        };
        if !self.frame.under_split || !items.iter().all(plain) {
            return Err(Error::at(span, "a tuple can only be a part of a `split`")
                .hint("a list is written `[a, b]`"));
        }
        let ty = Type::Tuple(items.iter().map(|item| item.ty.clone()).collect());
        Ok((ExprKind::Tuple(items), ty))
    }

    /// Leaves the `for` variables in scope.
    pub(super) fn clauses(&mut self, steps: &[Step]) -> Result<Vec<Clause>, Error> {
        steps.iter().map(|step| self.clause(step)).collect()
    }

    fn clause(&mut self, step: &Step) -> Result<Clause, Error> {
        let (name, domain, ty) = match step {
            Step::If(condition) => return Ok(Clause::If(*self.bool(condition)?)),
            Step::Range { name, from, to, inclusive } => {
                let (from, to) = (*self.int(from)?, *self.int(to)?);
                (name, Domain::Range { from, to, inclusive: *inclusive }, Type::Int)
            }
            Step::Each(name, Node { form: Form::Call(callee, args), .. })
                if &*callee.name == "below"
                    && args.len() == 1
                    && self.find_def(callee).is_none() =>
            {
                let ty = Type::list(Type::Int);
                (name, Domain::Below(self.expect(&args[0], &ty)?), ty)
            }
            Step::Each(name, node) => {
                let list = self.expr(node)?;
                let ty = element_of(&list)?;
                (name, Domain::Each(list), ty)
            }
        };
        self.frame.locals.push((name.name.clone(), ty));
        Ok(Clause::For(name.name.clone(), domain))
    }

    fn find_def(&self, callee: &Ident) -> Option<usize> {
        self.helpers.find(&callee.name, self.frame.within)
    }

    fn function(&mut self, callee: &Ident, args: &[Node], span: Span) -> Result<Expr, Error> {
        let name = &*callee.name;
        if let Some(def) = self.find_def(callee) {
            let args = self.all(args)?;
            return self.call(def, callee, args, span);
        }
        let overloads = Builtin::ALL.iter().filter(|builtin| builtin.name() == name);
        if overloads.clone().next().is_none() {
            return Err(self.unknown_function(callee, args));
        }
        let args = self.all(args)?;
        let types: Vec<&Type> = args.iter().map(|arg| &arg.ty).collect();
        match overloads.clone().find_map(|builtin| Some((*builtin, builtin.result(&types)?))) {
            Some((builtin, ty)) => Ok(typed(ExprKind::Builtin(builtin, args), ty, span)),
            None => {
                let takes: Vec<&str> = overloads.map(|builtin| builtin.takes()).collect();
                Err(cannot_take(name, &types, span)
                    .hint(format!("it takes {}", takes.join(", or "))))
            }
        }
    }

    fn unknown_function(&mut self, Ident { name, span }: &Ident, args: &[Node]) -> Error {
        let error = Error::at(*span, format!("unknown function `{name}`"));
        match &**name {
            "below" => error.hint("`below(a)` takes one list, and comes only after `for b in`"),
            "range" => error.hint(match self.all(args).as_deref() {
                Ok([to]) => format!("write `0..{to}`"),
                Ok([from, to]) => format!("write `{from}..{to}`"),
                _ => "a range is written `0..n` or `1..=n`, and has no step".into(),
            }),
            "floor" => error.hint("`/` already rounds down"),
            "ceil" => error.hint("`a / b` rounded up is `(a + b - 1) / b`"),
            "pow" => error.hint("a power is written `a**b`"),
            _ => {
                let defs = self.helpers.visible(self.frame.within).map(|(_, def)| &*def.name.name);
                let known = defs.chain(Builtin::ALL.iter().map(|builtin| builtin.name()));
                error.suggest(name, known, format!("define it with `def {name}(a) = EXPR`"))
            }
        }
    }
}

fn is_flat(ty: &Type) -> bool {
    !matches!(ty, Type::List(_) | Type::Tuple(_))
}

pub(super) fn arithmetic(op: ArithOp, a: Expr, b: Expr, span: Span) -> Result<Expr, Error> {
    if op == ArithOp::Add {
        let ty = if a.ty == Type::Bool { Type::Int } else { widen(&a.ty, &b)? };
        // Until an operand has a type, the sum could still turn out to be a list.
        if matches!(ty, Type::List(_) | Type::Text) {
            return Ok(typed(ExprKind::Concat(a.into(), b.into()), ty, span));
        } else if ty == Type::Never {
            return Ok(typed(ExprKind::Arith(op, a.into(), b.into()), ty, span));
        }
    }
    if a.ty == Type::Bool
        && b.ty == Type::Bool
        && matches!(op, ArithOp::And | ArithOp::Or | ArithOp::Xor)
    {
        return Err(mismatch(&a, &Type::Int).hint("for truth values, write `and`, `or` or `!=`"));
    }
    require(&a, &Type::Int)?;
    require(&b, &Type::Int)?;
    Ok(typed(ExprKind::Arith(op, a.into(), b.into()), Type::Int, span))
}

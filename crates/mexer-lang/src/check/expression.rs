//! The type of each form of expression.

use super::{Checker, Tuples, cannot_take, invariant, mismatch, require, require_distinct, typed};
use crate::syntax::{Form, Ident, Node, Step};
use crate::{ArithOp, Builtin, Clause, CompareOp, Domain, Error, Expr, ExprKind, Query, Slot};
use crate::{Span, Type, limits};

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
            Form::Query(name, values) => return self.query(name, values, span),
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
            Form::Tuple(items) if self.is_tuple(span) => self.tuple(items, span)?,
            Form::List(items) | Form::Tuple(items) => {
                let items = self.all(items)?;
                let element = items.iter().try_fold(Type::Never, |ty, item| widen(&ty, item))?;
                (ExprKind::List(items), list_of(element, span)?)
            }
            Form::Comprehension(element, steps) => {
                let outer = self.frame.locals.len();
                let mut clauses = self.clauses(steps)?;
                let mut element = self.expr(element)?;
                self.frame.locals.truncate(outer);
                invariant::mark(&mut element, &mut clauses, outer);
                let ty = list_of(element.ty.clone(), span)?;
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

    fn is_tuple(&mut self, span: Span) -> bool {
        self.helpers.pairs += 1;
        match &self.frame.tuples {
            Tuples::At(places) => places.contains(&span),
            tuples => *tuples == Tuples::All,
        }
    }

    fn tuple(&mut self, items: &[Node], span: Span) -> Result<(ExprKind, Type), Error> {
        let items = self.all(items)?;
        if items.iter().any(|item| matches!(item.ty.innermost(), Type::Tuple(_))) {
            return Err(Error::at(span, "tuples do not nest").hint("a list is written `[a, b]`"));
        }
        let ty = Type::Tuple(items.iter().map(|item| item.ty.clone()).collect());
        Ok((ExprKind::Tuple(items), ty))
    }

    /// Leaves the names that they bind in scope.
    pub(super) fn clauses(&mut self, steps: &[Step]) -> Result<Vec<Clause>, Error> {
        let mut clauses = Vec::new();
        for step in steps {
            let (domain, ty) = match step {
                Step::If(condition) => {
                    clauses.push(Clause::If(*self.bool(condition)?));
                    continue;
                }
                Step::Range { from, to, inclusive, .. } => {
                    let (from, to) = (*self.int(from)?, *self.int(to)?);
                    (Domain::Range { from, to, inclusive: *inclusive }, Type::Int)
                }
                Step::Let(_, node) => self.expr(node).map(|e| (Domain::Let(e.clone()), e.ty))?,
                Step::Each(_, node) => self.elements(node)?,
            };
            self.bind(step.names(), domain, ty, &mut clauses)?;
        }
        Ok(clauses)
    }

    fn elements(&mut self, node: &Node) -> Result<(Domain, Type), Error> {
        if let Form::Call(callee, args) = &node.form
            && let ("below", [tops], None) = (&*callee.name, &args[..], self.find_def(callee))
        {
            let ty = Type::list(Type::Int);
            return Ok((Domain::Below(self.expect(tops, &ty)?), ty));
        }
        let list = self.expr(node)?;
        element_of(&list).map(|ty| (Domain::Each(list), ty))
    }

    fn bind(
        &mut self,
        names: &[Ident],
        domain: Domain,
        ty: Type,
        clauses: &mut Vec<Clause>,
    ) -> Result<(), Error> {
        let whole = Slot::Local(self.frame.locals.len());
        let mut bind = |name: &crate::Name, domain, ty| {
            self.frame.locals.push((name.clone(), ty));
            clauses.push(Clause::For(name.clone(), domain));
        };
        if let [only] = names {
            bind(&only.name, domain, ty);
            return Ok(());
        }
        require_distinct(names)?;
        let (count, span) = (names.len(), names[0].span.to(names[names.len() - 1].span));
        let name =
            format!("({})", crate::value::commas(names.iter().map(|part| &part.name))).into();
        bind(&name, domain, ty.clone());
        let of = typed(ExprKind::Var(name, whole), ty, span);
        let part = element_of(&of).map_err(|error| error.hint("each element is taken apart"))?;
        for (index, ident) in names.iter().enumerate() {
            bind(&ident.name, Domain::Part { of: of.clone(), index, count }, part.clone());
        }
        Ok(())
    }

    pub(super) fn find_def(&self, callee: &Ident) -> Option<usize> {
        self.helpers.find(&callee.name, self.frame.within)
    }

    fn function(&mut self, callee: &Ident, args: &[Node], span: Span) -> Result<Expr, Error> {
        let name = &*callee.name;
        if let Some(def) = self.find_def(callee) {
            let args = self.all(args)?;
            return self.call(def, callee, args, span);
        }
        if Query::named(name).is_some() {
            return match args {
                [] => self.query(callee, &[], span),
                _ => Err(Error::at(span, format!("`{name}` takes only named values"))
                    .hint(format!("write `{name}()` or `{name}(x = 3)`"))),
            };
        }
        let overloads = Builtin::ALL.iter().filter(|builtin| builtin.name() == name);
        if overloads.clone().next().is_none() {
            return Err(self.unknown_function(callee, args));
        }
        let args = self.all(args)?;
        let types: Vec<&Type> = args.iter().map(|arg| &arg.ty).collect();
        match overloads.clone().find_map(|builtin| Some((*builtin, builtin.result(&types)?))) {
            Some((builtin, ty)) => {
                // Until an argument has a type, the least of them could still be a text or a list.
                let open =
                    matches!(name, "min" | "max") && types.iter().all(|ty| **ty == Type::Never);
                Ok(typed(
                    ExprKind::Builtin(builtin, args),
                    if open { Type::Never } else { ty },
                    span,
                ))
            }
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

fn list_of(element: Type, span: Span) -> Result<Type, Error> {
    if element.depth() < limits::LIST_DEPTH {
        return Ok(Type::list(element));
    }
    let message = format!("lists nest deeper than the limit of {}", limits::LIST_DEPTH);
    Err(Error::at(span, message).hint("a value has one type, so a recursion cannot deepen it"))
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
    if op == ArithOp::Mul {
        let is_sequence = |e: &Expr| matches!(e.ty, Type::List(_) | Type::Text);
        if is_sequence(&a) || is_sequence(&b) {
            let (of, times) = if is_sequence(&a) { (a, b) } else { (b, a) };
            let ty = require(&times, &Type::Int).map(|()| of.ty.clone())?;
            return Ok(typed(ExprKind::Builtin(Builtin::Repeat, vec![of, times]), ty, span));
        } else if a.ty == Type::Never && b.ty.fits(&Type::Int) {
            return Ok(typed(ExprKind::Arith(op, a.into(), b.into()), Type::Never, span));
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

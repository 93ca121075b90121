//! From a tree that a program built to a [`Formula`].
//!
//! The tree gets names that say what its slots and indices say. Then it goes through the type
//! checker as if it had been written so, and a formula is as well formed from here as from text.

use std::collections::{BTreeMap, BTreeSet};

use crate::syntax::{self, Def, Form, Ident, Node, Step};
use crate::{
    Builtin, Clause, Domain, Error, Expr, ExprKind, Field, Formula, Helper, Name, Rules, Scope,
};
use crate::{Slot, Span, Value, check, limits};

impl Formula {
    /// The formula with the value and the type of `expr`, whose calls index `helpers`. Printed
    /// with its [`defs`](Self::defs), it reads back as the same formula.
    ///
    /// Helpers that are not called are dropped, equal ones are merged, and those of the game and
    /// the prelude are recognised. It fails if a slot or a type is wrong, if `expr` reads a param that a field
    /// hides or calls a built-in that a helper of the game hides, or past the [`limits`].
    pub fn new(rules: &Rules, scope: Scope, expr: Expr, helpers: &[Helper]) -> Result<Self, Error> {
        let (mut expr, mut helpers) = (expr, helpers.to_vec());
        let (globals, fields) = match scope {
            Scope::Position => (rules.variables.len(), &[][..]),
            Scope::Input => {
                (rules.param_count, &rules.input.as_ref().map_err(Error::clone)?.fields[..])
            }
        };
        Namer { rules, globals, fields, locals: Vec::new() }.name(&mut expr)?;
        let called = helpers_called(&expr, &helpers, |_| true)?;

        // What the game or the prelude means by each name joins the list, to be compared.
        let (given, mut standard) = (helpers.len(), Vec::new());
        for &index in &called {
            let Helper { name, args, .. } = &helpers[index];
            let types = args.iter().map(|arg| arg.1.clone()).collect();
            if let Ok(found) = check::instance(Some(rules), &rules.file.defs, name, types) {
                standard.push(helpers.len());
                let _ = Expr::from(0).imported(&found, &mut helpers);
            }
        }
        let needed = (given..helpers.len()).filter(|index| !standard.contains(index));
        let known: Vec<usize> = standard.iter().chain(&called).copied().chain(needed).collect();
        for &index in &known {
            let mut namer =
                Namer { rules, globals: rules.param_count, fields: &[], locals: Vec::new() };
            let Helper { args, body, .. } = &mut helpers[index];
            for (name, _) in args {
                let arguments = namer.locals.iter().cloned().collect();
                namer.bind(name, &[body], arguments);
            }
            namer.name(body)?;
        }

        let first_equal = first_equal(&helpers, &known);
        let is_own = |index: usize| first_equal[&index] < given;
        let reached = helpers_called(&expr, &helpers, is_own)?;
        let own: BTreeSet<usize> = reached.iter().map(|index| first_equal[index]).collect();
        let (own, kept): (Vec<usize>, Vec<usize>) = own.into_iter().partition(|&i| i < given);
        let bodies = own.iter().map(|&index| &helpers[index].body);
        let mut taken: BTreeSet<Name> = bodies.chain([&expr]).flat_map(built_ins).collect();
        for def in &rules.file.defs {
            if !taken.insert(def.name.name.clone()) {
                let name = &def.name.name;
                return Err(Error::new(format!("the game's `{name}` hides the built-in")));
            }
        }
        taken.extend(kept.iter().map(|&index| helpers[index].name.clone()));
        for &index in &own {
            helpers[index].name = fresh(&helpers[index].name, &taken);
            taken.insert(helpers[index].name.clone());
        }

        let names = first_equal.iter().map(|(&i, &first)| (i, helpers[first].name.clone()));
        let writer = Writer { names: names.collect() };
        let def = |&index: &usize| {
            let Helper { name, args, body } = &helpers[index];
            let args = args.iter().map(|arg| ident(&arg.0)).collect();
            Ok(Def { name: ident(name), args, body: writer.whole(body)? })
        };
        let defs = own.iter().map(def).collect::<Result<Vec<_>, Error>>()?;
        let sources = vec![rules.source.clone()];
        check::formula(rules, scope, &expr.ty, &writer.whole(&expr)?, &defs, sources)
    }

    /// The same formula about other rules with the same names, such as these with a param fixed.
    pub fn rebind(&self, rules: &Rules) -> Result<Self, Error> {
        let fields = rules.input.as_ref().map_or(&[][..], |input| &input.fields);
        let rebound = |expr: &Expr, depth| {
            expr.clone().rewrite(depth, |node, _| match &mut node.kind {
                ExprKind::Var(name, Slot::Global(i)) => {
                    *i = rules.variables.iter().position(|v| v.name == *name).unwrap_or(usize::MAX);
                    if let Some((_, value)) = rules.fixed.iter().find(|param| param.0 == *name) {
                        *node = Expr::constant(value.clone());
                    }
                }
                ExprKind::Var(name, Slot::Field(i)) => {
                    *i = fields.iter().position(|field| field.name == *name).unwrap_or(usize::MAX);
                }
                _ => {}
            })
        };
        let mut helpers = self.helpers.clone();
        helpers
            .iter_mut()
            .for_each(|helper| helper.body = rebound(&helper.body, helper.args.len()));
        Self::new(rules, self.scope, rebound(&self.expr, 0), &helpers)
    }
}

/// As [`Expr::helpers_called`], where the indices are not known to be right. It looks only into
/// the helpers that `enter` accepts.
fn helpers_called(
    expr: &Expr,
    helpers: &[Helper],
    enter: impl Fn(usize) -> bool,
) -> Result<Vec<usize>, Error> {
    let (mut called, mut pending) = (BTreeSet::new(), vec![expr]);
    while let Some(body) = pending.pop() {
        for node in body.walk() {
            if let ExprKind::Call(name, index, _) = &node.kind
                && called.insert(*index)
                && enter(*index)
            {
                let missing = || Error::new(format!("the helper `{name}` is missing"));
                pending.push(&helpers.get(*index).ok_or_else(missing)?.body);
            }
        }
    }
    Ok(called.into_iter().collect())
}

/// For each of `among`, the first with the same text whose calls go to equal helpers.
fn first_equal(helpers: &[Helper], among: &[usize]) -> BTreeMap<usize, usize> {
    let mut classes: BTreeMap<usize, usize> =
        among.iter().map(|&index| (index, among[0])).collect();
    let texts: Vec<String> = among.iter().map(|&index| helpers[index].to_string()).collect();
    loop {
        let mut firsts = BTreeMap::new();
        let class = |(&index, text): (&usize, _)| {
            let calls = helpers[index].body.walk().filter_map(|node| match node.kind {
                ExprKind::Call(_, callee, _) => Some(Some(classes[&callee])),
                ExprKind::Builtin(..) => Some(None),
                _ => None,
            });
            (index, *firsts.entry((text, calls.collect::<Vec<_>>())).or_insert(index))
        };
        let finer: BTreeMap<usize, usize> = among.iter().zip(&texts).map(class).collect();
        if finer == classes {
            return classes;
        }
        classes = finer;
    }
}

/// The names that no helper may have if `expr` is to keep its meaning.
fn built_ins(expr: &Expr) -> impl Iterator<Item = Name> {
    let below = |clause: &Clause| matches!(clause, Clause::For(_, Domain::Below(_)));
    expr.walk().filter_map(move |node| match &node.kind {
        ExprKind::Builtin(builtin, _) => Some(builtin.name().into()),
        ExprKind::Comprehension(_, clauses) => clauses.iter().any(below).then(|| "below".into()),
        _ => None,
    })
}

/// `wanted`, or else `wanted1`, `wanted2` and so on.
fn fresh(wanted: &str, taken: &BTreeSet<Name>) -> Name {
    let stem = if syntax::is_name(wanted) { wanted } else { "v" };
    let (mut name, mut number) = (Name::from(stem), 0);
    while taken.contains(&name) {
        number += 1;
        name = format!("{stem}{number}").into();
    }
    name
}

/// Gives each variable the name of its slot, and each binder one that captures nothing.
struct Namer<'a> {
    rules: &'a Rules,
    /// How many of the game's variables are in scope.
    globals: usize,
    fields: &'a [Field],
    locals: Vec<Name>,
}

impl Namer<'_> {
    fn name_of(&self, slot: Slot) -> Option<&Name> {
        match slot {
            Slot::Global(i) => (self.rules.variables[..self.globals].get(i).map(|v| &v.name))
                .filter(|name| self.fields.iter().all(|field| field.name != **name)),
            Slot::Field(i) => self.fields.get(i).map(|field| &field.name),
            Slot::Local(i) => self.locals.get(i),
        }
    }

    fn bind(&mut self, name: &mut Name, scope: &[&Expr], mut taken: BTreeSet<Name>) {
        let free = scope.iter().flat_map(|expr| expr.free_slots(self.locals.len()));
        taken.extend(free.filter_map(|slot| self.name_of(slot).cloned()));
        *name = fresh(name, &taken);
        self.locals.push(name.clone());
    }

    fn name(&mut self, expr: &mut Expr) -> Result<(), Error> {
        limits::with_stack(|| match &mut expr.kind {
            ExprKind::Var(name, slot) => {
                let unknown = || Error::new(format!("`{name}` cannot be used here"));
                *name = self.name_of(*slot).ok_or_else(unknown)?.clone();
                Ok(())
            }
            ExprKind::Comprehension(element, clauses) => {
                let (depth, mut rest) = (self.locals.len(), &mut clauses[..]);
                while let [clause, later @ ..] = rest {
                    clause.exprs_mut().into_iter().try_for_each(|expr| self.name(expr))?;
                    if let Clause::For(name, _) = clause
                        && !Clause::parts(later).is_empty()
                    {
                        // Only its parts may read it, and they do not write its name.
                        *name = format!("({})", self.locals.len()).into();
                        self.locals.push(name.clone());
                    } else if let Clause::For(name, domain) = clause {
                        let before =
                            if let Domain::Part { index, .. } = domain { *index } else { 0 };
                        let siblings = self.locals.iter().rev().take(before).cloned().collect();
                        let scope = later.iter().flat_map(Clause::exprs).chain([&**element]);
                        self.bind(name, &scope.collect::<Vec<_>>(), siblings);
                    }
                    rest = later;
                }
                self.name(element)?;
                self.locals.truncate(depth);
                Ok(())
            }
            _ => expr.children_mut().into_iter().try_for_each(|child| self.name(child)),
        })
    }
}

fn ident(name: &Name) -> Ident {
    Ident { name: name.clone(), span: Span::NOWHERE }
}

/// Makes the tree that the parser would make of an expression's text.
struct Writer {
    /// The name of each helper that is called.
    names: BTreeMap<usize, Name>,
}

impl Writer {
    fn whole(&self, expr: &Expr) -> Result<Node, Error> {
        let node = self.node(expr)?;
        // A level of the tree is at most two levels of text. Beyond that, only the parser can tell.
        if 2 * node.height >= limits::NESTING {
            syntax::parse_expression(Span::NOWHERE.source, &expr.to_string())?;
        }
        Ok(node)
    }

    fn node(&self, expr: &Expr) -> Result<Node, Error> {
        let form = limits::with_stack(|| self.form(&expr.kind))?;
        Ok(Node { height: form.inner_height() + 1, form, span: Span::NOWHERE })
    }

    fn form(&self, kind: &ExprKind) -> Result<Form, Error> {
        let one = |expr: &Expr| self.node(expr).map(Box::new);
        let all = |exprs: &[Expr]| exprs.iter().map(|e| self.node(e)).collect::<Result<_, _>>();
        Ok(match kind {
            ExprKind::Const(Value::Int(n)) if n.is_negative() => Form::Neg(one(&n.abs().into())?),
            ExprKind::Const(Value::List(items)) => {
                Form::List(all(&items.iter().cloned().map(Expr::constant).collect::<Vec<_>>())?)
            }
            ExprKind::Const(value) => Form::Literal(value.clone()),
            ExprKind::Var(name, _) if !name.starts_with('(') => Form::Name(name.clone()),
            ExprKind::Neg(a) => Form::Neg(one(a)?),
            ExprKind::Not(a) => Form::Not(one(a)?),
            ExprKind::Arith(op, a, b) => Form::Arith(*op, one(a)?, one(b)?),
            ExprKind::Concat(a, b) => Form::Arith(crate::ArithOp::Add, one(a)?, one(b)?),
            ExprKind::And(a, b) => Form::And(one(a)?, one(b)?),
            ExprKind::Or(a, b) => Form::Or(one(a)?, one(b)?),
            ExprKind::If(a, b, c) => Form::If(one(a)?, one(b)?, one(c)?),
            ExprKind::Index(a, i) => Form::Index(one(a)?, one(i)?),
            ExprKind::Slice(a, from, to) => {
                let [from, to] = [from, to].map(|end| end.as_deref().map(one).transpose());
                Form::Slice(one(a)?, from?, to?)
            }
            ExprKind::List(items) => Form::List(all(items)?),
            ExprKind::Builtin(Builtin::Repeat, args) if let [a, n] = &args[..] => {
                Form::Arith(crate::ArithOp::Mul, one(a)?, one(n)?)
            }
            ExprKind::Builtin(builtin, args) => {
                Form::Call(ident(&builtin.name().into()), all(args)?)
            }
            ExprKind::Call(_, index, args) => Form::Call(ident(&self.names[index]), all(args)?),
            ExprKind::Compare(first, links) if !links.is_empty() => {
                let links = links.iter().map(|(op, right)| Ok((*op, self.node(right)?)));
                Form::Compare(one(first)?, links.collect::<Result<_, Error>>()?)
            }
            ExprKind::Comprehension(element, clauses)
                if let [Clause::For(..), ..] = clauses[..] =>
            {
                let (mut steps, mut rest) = (Vec::new(), &clauses[..]);
                while let [clause, later @ ..] = rest {
                    let parts = Clause::parts(later);
                    steps.push(self.step(clause, parts)?);
                    rest = &later[parts.len()..];
                }
                Form::Comprehension(one(element)?, steps)
            }
            _ => return Err(unwritable()),
        })
    }

    fn step(&self, clause: &Clause, parts: &[Clause]) -> Result<Step, Error> {
        let (name, domain) = match clause {
            Clause::If(condition) if parts.is_empty() => {
                return Ok(Step::If(self.node(condition)?));
            }
            Clause::If(_) => return Err(unwritable()),
            Clause::For(name, domain) => (name, domain),
        };
        let part = |(i, part): (usize, &Clause)| match part {
            Clause::For(own, Domain::Part { of, index, count })
                if matches!(&of.kind, ExprKind::Var(whole, _) if whole == name)
                    && (*index, *count) == (i, parts.len()) =>
            {
                Ok(ident(own))
            }
            _ => Err(unwritable()),
        };
        let names = match parts.len() {
            0 => vec![ident(name)],
            1 => return Err(unwritable()),
            _ => parts.iter().enumerate().map(part).collect::<Result<_, _>>()?,
        };
        Ok(match domain {
            Domain::Each(list) => Step::Each(names, self.node(list)?),
            Domain::Below(list) => {
                let list = self.node(list)?;
                let (height, span) = (list.height + 1, Span::NOWHERE);
                let form = Form::Call(ident(&"below".into()), vec![list]);
                Step::Each(names, Node { form, span, height })
            }
            Domain::Range { from, to, inclusive } if parts.is_empty() => {
                let (from, to) = (self.node(from)?, self.node(to)?);
                Step::Range { name: ident(name), from, to, inclusive: *inclusive }
            }
            Domain::Let(value) if parts.is_empty() => Step::Let(ident(name), self.node(value)?),
            _ => return Err(unwritable()),
        })
    }
}

fn unwritable() -> Error {
    Error::new("a part of this formula cannot be written")
}

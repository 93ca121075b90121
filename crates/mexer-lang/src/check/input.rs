//! The judge's format: the `input` and `start` lines.

use super::game::assigned_twice;
use super::{Checker, require, require_distinct, typed};
use crate::syntax::{Assign, Changes, File, Ident, InputLine, Item, Node, Tests};
use crate::{
    Arcs, ArithOp, CompareOp, Error, Expr, ExprKind, Field, Input, Kind, Read, Repeat, Shape,
};
use crate::{Size, Slot, Span, Start, Type, Value};

impl Checker<'_> {
    /// The outer error is a mistake in the file. The inner one matters only to commands that need
    /// the judge's format.
    pub(super) fn input(&mut self, file: &File) -> Result<Result<Input, Error>, Error> {
        let Some(line) = &file.input else {
            let hint = "add the problem's format, as in `input n, a[n]`";
            let start = file.start.as_ref().map(|start| ("start", start.1));
            return match start.or(file.prints.first().map(|print| ("print", print.span))) {
                Some((word, span)) => {
                    Err(Error::at(span, format!("`{word}` needs an `input` line")).hint(hint))
                }
                None => Ok(Err(Error::new("the rules have no `input` line").hint(hint))),
            };
        };
        require_distinct(line.header.iter().chain(&line.test).flat_map(|item| &item.names))?;
        let header = self.reads(&line.header, file)?;
        let repeat = self.repeat(&line.tests)?;
        let test = self.reads(&line.test, file)?;
        let constraint = self.constraint(line)?;
        let mut values = self.start_values(file)?;
        let missing = |values: &[Result<Expr, Error>]| values.iter().find_map(|v| v.clone().err());
        let position = values.split_off(self.globals.param_count);
        let start = match file.start.as_ref().and_then(|start| start.0.split.as_ref()) {
            Some(parts) => Start::Split(self.parts(parts)?),
            None => match missing(&position) {
                Some(missing) if file.prints.is_empty() => return Err(missing),
                Some(missing) => Start::Missing(missing),
                None => Start::One(position.into_iter().flatten().collect()),
            },
        };
        let start = match missing(&values) {
            Some(missing) if file.prints.is_empty() => return Ok(Err(missing)),
            missing => missing.map_or(start, Start::Missing),
        };
        let params: Vec<Option<Expr>> = values.into_iter().map(Result::ok).collect();
        self.refuse_circular(&params)?;
        constraint.iter().try_for_each(|constraint| self.require_params(constraint, &params))?;
        let prints = self.prints(file, &params, &start)?;
        let fields = self.frame.fields.clone();
        let input = Input { fields, header, repeat, test, constraint, params, start, prints };
        Ok(self.unfit.take().map_or(Ok(input), Err))
    }

    fn reads(&mut self, items: &[Item], file: &File) -> Result<Vec<Read>, Error> {
        items.iter().map(|item| self.read(item, file)).collect()
    }

    fn read(&mut self, Item { names, sizes, graph }: &Item, file: &File) -> Result<Read, Error> {
        let field = self.frame.fields.len();
        let fields = field..field + names.len();
        let read = match (graph, &sizes[..]) {
            (Some((form, counts)), _) => {
                let vertices = self.count(&counts[0])?;
                let (arcs, undeclared) = match &*form.name {
                    "edges" => (Arcs::Edges(self.count(&counts[1])?), Shape::Graph),
                    "parents" => (Arcs::Parents, Shape::Tree),
                    _ => (Arcs::Forest, Shape::Tree),
                };
                let shape = match file.kind_of(&names[0].name) {
                    Some(Kind::Graph(shape)) => *shape,
                    _ => undeclared,
                };
                Read::Graph { field, labels: fields.skip(1).collect(), shape, vertices, arcs }
            }
            (None, []) => Read::One(field),
            (None, [Some(count)]) => {
                Read::Rows { columns: fields.collect(), count: self.count(count)? }
            }
            (None, _) => {
                let sizes =
                    sizes.iter().enumerate().map(|(i, size)| self.size(size.as_ref(), i > 0));
                Read::Grid { field, sizes: sizes.collect::<Result<_, _>>()? }
            }
        };
        for (i, Ident { name, .. }) in names.iter().enumerate() {
            let is_word = matches!(file.kind_of(name).map(Kind::innermost), Some(Kind::Text(_)));
            let token = if is_word && (i > 0 || graph.is_none()) { Type::Text } else { Type::Int };
            let depth = if graph.is_some() { 2 } else { sizes.len() };
            let ty = (0..depth).fold(token, |ty, _| Type::list(ty));
            self.frame.fields.push(Field { name: name.clone(), ty });
        }
        Ok(read)
    }

    fn size(&mut self, node: Option<&Node>, is_inner: bool) -> Result<Size, Error> {
        let Some(node) = node else { return Ok(Size::Leading) };
        let lengths = Type::list(Type::Int);
        if is_inner && self.expr(node)?.ty == lengths {
            return self.of_earlier_fields(node, &lengths).map(Size::Listed);
        }
        self.count(node).map(Size::Same)
    }

    fn count(&mut self, node: &Node) -> Result<Expr, Error> {
        self.of_earlier_fields(node, &Type::Int)
    }

    fn of_earlier_fields(&mut self, node: &Node, ty: &Type) -> Result<Expr, Error> {
        let count = self.expect(node, ty)?;
        if self.helpers.params_read(&count).next().is_some() {
            return Err(Error::at(node.span, "a length can use only the fields before it")
                .hint("read that value earlier on the `input` line"));
        }
        Ok(count)
    }

    fn repeat(&mut self, tests: &Tests) -> Result<Repeat, Error> {
        Ok(match tests {
            Tests::Once => Repeat::Once,
            Tests::Cases(None) => Repeat::Cases,
            Tests::Cases(Some(count)) => Repeat::CasesOf(self.count(count)?),
            Tests::Many => Repeat::Many,
            Tests::UntilZeros => Repeat::UntilZeros,
        })
    }

    pub(super) fn field(&self, name: &str, span: Span) -> Option<Expr> {
        let (i, field) =
            self.frame.fields.iter().enumerate().find(|(_, field)| &*field.name == name)?;
        Some(typed(ExprKind::Var(field.name.clone(), Slot::Field(i)), field.ty.clone(), span))
    }

    /// The `where`, and that a field named after a fixed param has that value.
    fn constraint(&mut self, line: &InputLine) -> Result<Option<Expr>, Error> {
        let written =
            line.condition.as_ref().map(|node| self.expect(node, &Type::Bool)).transpose()?;
        let pins = self.globals.fixed.iter().filter_map(|(name, value)| {
            let field = self.field(name, line.span).filter(|field| field.ty == Type::Int)?;
            let links = vec![(CompareOp::Eq, Expr::constant(value.clone()))];
            Some(typed(ExprKind::Compare(field.into(), links), Type::Bool, line.span))
        });
        let both =
            |a: Expr, b: Expr| typed(ExprKind::And(a.into(), b.into()), Type::Bool, line.span);
        Ok(pins.chain(written).reduce(both))
    }

    /// The value that the input gives a variable, unless `start` does.
    pub(super) fn unassigned(&self, variable: usize, file: &File) -> Result<Expr, Error> {
        let crate::Variable { name, kind } = &self.globals.variables[variable];
        let span = file.input.as_ref().map_or_else(Span::default, |line| line.span);
        match self.field(name, span) {
            Some(field) => require(&field, &kind.ty()).map(|()| field).map_err(|error| {
                error.context(format!("for the field `{name}`")).hint(match kind {
                    Kind::Graph(_) => format!("a graph is read as `{name} = edges(n, m)`"),
                    _ if kind.is_plain() || kind.ty() == Type::Int => {
                        "a list is read as `a[n]`; for a sum of games, add `start split a`".into()
                    }
                    _ => "a grid of numbers is read as `a[h][w]`, and one of letters as `a[h]`"
                        .into(),
                })
            }),
            None if file.added(name) => Ok(Expr::constant(Value::int(0))),
            None => Err(Error::at(span, format!("the input gives `{name}` no value"))
                .hint(format!("name a field after it, or add `start {name} = ...`"))),
        }
    }

    /// For each variable, its value at the start, or why it has none.
    pub(super) fn start_values(&mut self, file: &File) -> Result<Vec<Result<Expr, Error>>, Error> {
        let no_changes = Changes::default();
        let changes = file.start.as_ref().map_or(&no_changes, |start| &start.0);
        let variables = 0..self.globals.variables.len();
        let mut values: Vec<_> = variables.map(|i| self.unassigned(i, file)).collect();
        for (i, assign) in changes.assigns.iter().enumerate() {
            let Some(variable) = self.target(&assign.target)? else { continue };
            if changes.assigns[..i].iter().any(|earlier| earlier.target.name == assign.target.name)
            {
                return Err(assigned_twice(&assign.target));
            }
            if changes.split.is_some() && variable >= self.globals.param_count {
                return Err(Error::at(
                    assign.target.span,
                    "beside `split`, `start` can set only params",
                )
                .hint("give every variable in each part, as in `split [(v, 0) for v in a]`"));
            }
            values[variable] = Ok(match (&assign.path[..], assign.op) {
                ([], None) => {
                    self.expect(&assign.value, &self.globals.variables[variable].kind.ty())?
                }
                _ => self.changed(assign, values[variable].clone()?)?,
            });
        }
        Ok(values)
    }

    /// The whole value after `x -= 1` or `a[0] = 1` on the field `old`.
    fn changed(&mut self, assign: &Assign, old: Expr) -> Result<Expr, Error> {
        let (path, value) = self.assigned(assign, old.clone())?;
        Ok(replaced(old, &path, value, assign.target.span))
    }

    fn refuse_circular(&self, params: &[Option<Expr>]) -> Result<(), Error> {
        let is_field = |value: &Expr| matches!(value.kind, ExprKind::Var(_, Slot::Field(_)));
        let computed = |i: usize| !params[i].as_ref().is_some_and(is_field);
        match params.iter().flatten().find(|value| self.helpers.params_read(value).any(computed)) {
            None => Ok(()),
            Some(value) => {
                Err(Error::at(value.span, "this uses a param that `start` has not set yet")
                    .hint("assignments happen at once: write the value in terms of the fields"))
            }
        }
    }

    /// Fails if `expr` reads a param to which the input gives no value.
    pub(super) fn require_params(&self, expr: &Expr, params: &[Option<Expr>]) -> Result<(), Error> {
        let missing = || self.helpers.params_read(expr).find(|&i| params[i].is_none());
        let Some(i) = params.contains(&None).then(missing).flatten() else {
            return Ok(());
        };
        let name = &self.globals.variables[i].name;
        Err(Error::at(expr.span, format!("this needs `{name}`, to which the input gives no value"))
            .hint(format!("name a field after it, or add `start {name} = ...`")))
    }
}

/// `old` with `value` at the end of `path`.
fn replaced(old: Expr, path: &[Expr], value: Expr, span: Span) -> Expr {
    let [index, inner @ ..] = path else { return value };
    let like_old = |kind| typed(kind, old.ty.clone(), span);
    let element = ExprKind::Index(old.clone().into(), index.clone().into());
    let element = typed(element, old.ty.element().unwrap_or(Type::Never), span);
    let value = replaced(element, inner, value, span);
    let one = Expr::constant(Value::int(1));
    let next =
        Expr::new(ExprKind::Arith(ArithOp::Add, index.clone().into(), one.into()), Type::Int);
    let before = like_old(ExprKind::Slice(old.clone().into(), None, Some(index.clone().into())));
    let after = like_old(ExprKind::Slice(old.clone().into(), Some(next.into()), None));
    let middle = if old.ty == Type::Text { value } else { like_old(ExprKind::List(vec![value])) };
    let front = like_old(ExprKind::Concat(before.into(), middle.into()));
    like_old(ExprKind::Concat(front.into(), after.into()))
}

//! The rows that a formula ranges over: the positions of a game, or the tests of its judge.

use mexer_analysis::Bounds;
use mexer_lang::{
    Budget, Builtin, Clause, CompareOp, Domain, Error, EvalError, Evaluator, Expr, ExprKind, Input,
    Int, Kind, Read, Repeat, Rules, Scope, Slot, Start, Type, Value,
};

use crate::{Column, ColumnKind, links};

/// A call of a helper is left in place if its body would have more nodes than this.
const INLINE_SIZE: usize = 200;

/// Columns and the conditions on them. Every expression names column `i` as [`Slot::Field`]`(i)`.
#[derive(Clone, Debug)]
pub struct Space<'a> {
    pub rules: &'a Rules,
    pub scope: Scope,
    pub columns: Vec<Column>,
    /// All of these hold at a row. Helpers are inlined, so that their structure shows.
    pub conditions: Vec<Expr>,
    /// For each list that the input reads, its column and its length.
    pub lengths: Vec<(usize, Expr)>,
    /// The columns that only count the tests of a file.
    pub counters: Vec<usize>,
    /// The columns that are lists of words rather than of integers.
    pub word_lists: Vec<usize>,
    pub bounds: Bounds,
    /// The params and the variables of the start. A start that is a sum has only the params.
    pub(crate) globals: Vec<Expr>,
    /// Conditions that serve only to narrow the bounds.
    implied: Vec<Expr>,
}

/// `expr` with `values[i]` in place of each global `i`.
pub(super) fn with_globals(expr: &Expr, values: &[Expr]) -> Expr {
    expr.substitute(0, |slot| match slot {
        Slot::Global(index) => values.get(index).cloned(),
        _ => None,
    })
}

/// The column that `expr` is, if it is nothing more.
pub(super) fn column_of(expr: &Expr) -> Option<usize> {
    if let ExprKind::Var(_, Slot::Field(index)) = expr.kind { Some(index) } else { None }
}

/// The columns that `expr` reads, each once.
pub(super) fn columns_in(expr: &Expr) -> Vec<usize> {
    let mut columns: Vec<_> = expr.walk().filter_map(column_of).collect();
    columns.sort_unstable();
    columns.dedup();
    columns
}

/// The numbers in a row.
pub fn numbers(row: &[Value]) -> impl Iterator<Item = &Int> {
    let items = row.iter().flat_map(|v| v.as_list().unwrap_or(std::slice::from_ref(v)));
    items.filter_map(Value::as_int)
}

/// The kind must be plain.
fn column_kind(kind: &Kind) -> ColumnKind {
    match kind {
        Kind::Int | Kind::Signed => ColumnKind::Int,
        Kind::List(_) | Kind::Graph(_) => ColumnKind::List,
        Kind::Bag(_) => ColumnKind::Bag,
        Kind::Text(letters) => ColumnKind::Text(letters.clone().unwrap_or_default()),
    }
}

impl<'a> Space<'a> {
    pub fn of(rules: &'a Rules, scope: Scope) -> Result<Self, Error> {
        let beyond = |what: &str| Err(Error::new(format!("random tests cannot hold {what}")));
        if let Some(variable) = rules.variables.iter().find(|variable| !variable.kind.is_plain()) {
            return beyond(&format!("`{variable}`"));
        } else if scope == Scope::Position {
            return Ok(Self::positions(rules));
        }
        let input = rules.input.as_ref().map_err(Clone::clone)?;
        match (&input.start, input.fields.iter().find(|field| field.ty.depth() > 1)) {
            (Start::Missing(error), _) => Err(error.clone()),
            (_, Some(field)) => beyond(&format!("the lists of lists in `{}`", field.name)),
            _ => Ok(Self::tests(rules, input)),
        }
    }

    fn empty(rules: &'a Rules, scope: Scope) -> Self {
        Self {
            rules,
            scope,
            columns: Vec::new(),
            conditions: Vec::new(),
            lengths: Vec::new(),
            counters: Vec::new(),
            word_lists: Vec::new(),
            bounds: Bounds { fields: Vec::new() },
            globals: Vec::new(),
            implied: Vec::new(),
        }
    }

    /// Every variable must be of a [plain](Kind::is_plain) kind.
    pub fn positions(rules: &'a Rules) -> Self {
        let mut space = Self::empty(rules, Scope::Position);
        let mut values = Vec::new();
        for (i, variable) in rules.variables.iter().enumerate() {
            let (name, kind) = (variable.name.to_string(), column_kind(&variable.kind));
            space.columns.push(Column { name, kind, is_param: i < rules.param_count });
            let field = ExprKind::Var(variable.name.clone(), Slot::Field(i));
            values.push(Expr::new(field, variable.kind.ty()));
        }
        space.require(rules.param_where.iter().chain(&rules.position_where), &values);
        (space.implied, space.globals) = (naturals(&values), values);
        space.infer_bounds();
        space
    }

    fn tests(rules: &'a Rules, input: &Input) -> Self {
        let mut space = Self::empty(rules, Scope::Input);
        space.read(input);
        let own = match &input.start {
            Start::One(exprs) => exprs.as_slice(),
            Start::Split(_) | Start::Missing(_) => &[],
        };
        let given: Vec<Expr> = input.params.iter().flatten().cloned().collect();
        let params: Vec<_> = given.iter().map(|e| with_globals(e, &given)).collect();
        let values: Vec<_> =
            params.iter().cloned().chain(own.iter().map(|e| with_globals(e, &params))).collect();
        let mut implied = naturals(&values);
        let sorted = rules.variables.iter().zip(&values).map(|(variable, value)| {
            let call = ExprKind::Builtin(Builtin::Sorted, vec![value.clone()]);
            if variable.kind == Kind::bag() {
                Expr::new(call, value.ty.clone())
            } else {
                value.clone()
            }
        });
        let sorted: Vec<_> = sorted.collect();
        space.require(input.constraint.iter().chain(&rules.param_where), &sorted);
        match &input.start {
            Start::Split(parts) => implied.extend(natural_parts(&with_globals(parts, &sorted))),
            // A start that is computed may be far too large to build for every check.
            Start::One(_) if own.iter().all(is_cheap) => {
                space.require(&rules.position_where, &sorted);
            }
            Start::One(_) | Start::Missing(_) => {}
        }
        (space.implied, space.globals) = (implied, sorted);
        space.infer_bounds();
        space
    }

    pub(super) fn infer_bounds(&mut self) {
        let field = |(i, column): (usize, &Column)| match column.kind {
            ColumnKind::Int => (Type::Int, false),
            ColumnKind::Text(_) if self.word_lists.contains(&i) => (Type::list(Type::Text), false),
            ColumnKind::Text(_) => (Type::Text, false),
            _ => (Type::list(Type::Int), column.kind == ColumnKind::Bag),
        };
        let fields: Vec<_> = self.columns.iter().enumerate().map(field).collect();
        let conditions: Vec<_> = self.implied.iter().chain(&self.conditions).collect();
        self.bounds = Bounds::infer(self.rules, &fields, &self.lengths, &conditions);
    }

    fn read(&mut self, input: &Input) {
        for (i, field) in input.fields.iter().enumerate() {
            let variable = self.rules.variables.iter().find(|v| v.name == field.name);
            let kind = match (&field.ty, variable.map(|variable| &variable.kind)) {
                (ty, Some(kind @ Kind::Text(_))) => {
                    self.word_lists.extend((*ty != Type::Text).then_some(i));
                    column_kind(kind)
                }
                (Type::Int, _) => ColumnKind::Int,
                _ => ColumnKind::List,
            };
            let is_param = input.params.iter().flatten().any(|param| column_of(param) == Some(i));
            self.columns.push(Column { name: field.name.to_string(), kind, is_param });
        }
        for read in input.header.iter().chain(&input.test) {
            if let Read::Rows { columns, count } = read {
                self.lengths.extend(columns.iter().map(|&column| (column, count.clone())));
            }
        }
        if let Repeat::CasesOf(count) = &input.repeat {
            self.counters.extend(column_of(count));
        }
    }

    /// Adds conditions of the rules, whose globals have these `values`.
    pub(super) fn require<'e>(
        &mut self,
        conditions: impl IntoIterator<Item = &'e Expr>,
        values: &[Expr],
    ) {
        for condition in conditions {
            let whole =
                with_globals(&condition.inlined(0, &self.rules.helpers, INLINE_SIZE), values);
            for part in whole.conjuncts() {
                if !self.conditions.contains(part) {
                    self.conditions.push(part.clone());
                }
            }
        }
    }

    /// The value of one of its expressions at `row`, within `steps` steps.
    pub fn value(
        &self,
        expr: &Expr,
        row: &[Value],
        locals: &[Value],
        (steps, budget): (u64, &Budget),
    ) -> Result<Value, EvalError> {
        let mut evaluator = Evaluator::new(self.rules, budget);
        evaluator.allow_steps(steps);
        if self.scope == Scope::Position || self.rules.helpers.is_empty() {
            return evaluator.expr(expr, row, row, locals);
        }
        let calls = expr.walk().any(|part| matches!(part.kind, ExprKind::Call(..)));
        let params = if calls { evaluator.params(row)? } else { Vec::new() };
        evaluator.expr(expr, &params, row, locals)
    }

    /// Whether the integer in `column` gives the length of a list or a text.
    pub fn is_length(&self, column: usize) -> bool {
        let is_len = |e: &Expr| matches!(e.kind, ExprKind::Builtin(Builtin::Len, _));
        let mut links = self.conditions.iter().flat_map(links);
        self.lengths.iter().any(|(_, count)| count.mentions(Slot::Field(column)))
            || links.any(|(a, op, b)| {
                let measures = |a: &Expr, b: &Expr| is_len(a) && columns_in(b) == [column];
                op == CompareOp::Eq
                    && self.columns[column].kind == ColumnKind::Int
                    && (measures(a, b) || measures(b, a))
            })
    }

    /// A row in words, such as `x = 8, y = 23`.
    pub fn describe(&self, row: &[Value]) -> String {
        let pairs = self.columns.iter().zip(row);
        let pairs = pairs.map(|(column, value)| format!("{} = {value}", column.name));
        pairs.collect::<Vec<_>>().join(", ")
    }
}

fn is_cheap(expr: &Expr) -> bool {
    expr.walk().all(|part| match &part.kind {
        ExprKind::Call(..) => false,
        ExprKind::Comprehension(_, clauses) => {
            clauses.iter().all(|clause| !matches!(clause, Clause::For(_, Domain::Range { .. })))
        }
        _ => true,
    })
}

/// That the values of variables are not negative, for bounds only: `min` of `[]` has no value.
fn naturals(values: &[Expr]) -> Vec<Expr> {
    let least = |value: &Expr| match value.ty {
        Type::Int => Some(value.clone()),
        Type::List(_) => {
            Some(Expr::new(ExprKind::Builtin(Builtin::MinOf, vec![value.clone()]), Type::Int))
        }
        _ => None,
    };
    values.iter().filter_map(least).map(|least| least.compare(CompareOp::Ge, 0)).collect()
}

/// The same of every part of a sum.
fn natural_parts(parts: &Expr) -> Vec<Expr> {
    let ExprKind::Comprehension(part, clauses) = &parts.kind else {
        return naturals(std::slice::from_ref(parts));
    };
    let values = match &part.kind {
        ExprKind::Tuple(values) => values.as_slice(),
        _ => std::slice::from_ref(&**part),
    };
    let for_all = |condition: Expr| {
        let each = ExprKind::Comprehension(condition.into(), clauses.clone());
        Builtin::All.call([Expr::new(each, Type::list(Type::Bool))])
    };
    naturals(values).into_iter().map(for_all).collect()
}

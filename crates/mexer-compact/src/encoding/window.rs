//! A grid from which moves only cut rows and columns at its sides is its start and four indices.

use mexer_lang::{
    Builtin, Clause, CompareOp, Domain, Expr, ExprKind, Kind, Read, Rules, Size, Slot, Start, Type,
};

use super::apply::{Encoding, apply, inline_readers, sequences};
use crate::draft::Draft;
use crate::linear::Linear;
use crate::loops::by_indices;
use crate::pattern::{between, call_of, comparison, global, is_local, len, written_length};
use crate::scope::Scope;

struct Window {
    variable: usize,
    source: Expr,
    /// Where the rows that are left begin and end, and the same for the columns.
    rows: [Expr; 2],
    columns: [Expr; 2],
}

pub fn window(rules: &Rules) -> Option<(Rules, String)> {
    sequences(rules).filter(|&own| is_rectangle(rules, own)).find_map(|variable| {
        let mut plain = inline_readers(rules, &[variable]);
        by_indices(&mut plain, false, &|list| match &list.kind {
            ExprKind::Slice(of, ..) => global(of) == Some(variable),
            _ => global(list) == Some(variable),
        });
        let mut draft = Draft::new(&plain);
        let source = draft.add_param_for(variable);
        let width = draft.add_param("width", Kind::Int);
        let [top, bottom, left, right] =
            ["top", "bottom", "left", "right"].map(|name| draft.add_variable(name, Kind::Int));
        let orders = [(&top, bottom.clone()), (&bottom, len(&source)), (&left, right.clone()), (&right, width)];
        for (low, high) in orders {
            draft.require_of_position(low.clone().compare(CompareOp::Le, high));
        }
        let note = format!("`{source}` is the rows `{top}..{bottom}` and the columns `{left}..{right}` of its start");
        let window = Window { variable, source, rows: [top, bottom], columns: [left, right] };
        apply(&mut draft, &[variable], &window)?;
        let new = draft.finish(&|values| {
            let start = values.unchanged(variable)?;
            let width = len(&start).equals(0).choose(0, len(&start.clone().index(0)));
            let row = Expr::named("row", start.ty.element()?);
            let rows = vec![Clause::For("row".into(), Domain::Each(start.clone()))];
            let even = Expr::comprehension_at(values.depth, len(&row).equals(&width), rows);
            let width = Scope::of_params(rules).checked(width, &Builtin::All.call([even]));
            Some(vec![start.clone(), width.clone(), 0.into(), len(&start), 0.into(), width])
        })?;
        Some((new, note))
    })
}

/// Whether the format or the constraints give all rows of its start one length.
fn is_rectangle(rules: &Rules, variable: usize) -> bool {
    let (kind, Ok(input)) = (&rules.variables[variable].kind, &rules.input) else { return false };
    let Start::One(start) = &input.start else { return false };
    let ExprKind::Var(_, Slot::Field(own)) = start[variable - rules.param_count].kind else {
        return false;
    };
    let is_read_so = input.header.iter().chain(&input.test).any(|read| {
        matches!(read, Read::Grid { field, sizes } if *field == own && matches!(sizes[1], Size::Same(_)))
    });
    let is_stated =
        input.constraint.iter().flat_map(Expr::conjuncts).any(|all| ties_rows(all, own));
    matches!(kind, Kind::List(row) if row.ty() != Type::Int)
        && !kind.sorts()
        && (is_read_so || is_stated)
}

/// Whether it is `all([len(row) == width for row in grid])`, or the same by indices.
fn ties_rows(condition: &Expr, field: usize) -> bool {
    let Some([Expr { kind: ExprKind::Comprehension(test, clauses), .. }]) =
        call_of(Builtin::All, condition)
    else {
        return false;
    };
    let is_grid =
        |expr: &Expr| matches!(expr.kind, ExprKind::Var(_, Slot::Field(own)) if own == field);
    let is_row = |row: &Expr| match (&clauses[..], &row.kind) {
        ([Clause::For(_, Domain::Each(grid))], _) => is_grid(grid) && is_local(row, 0),
        ([Clause::For(_, Domain::Range { from, .. })], ExprKind::Index(grid, at)) => {
            from.as_number() == Some(0) && is_grid(grid) && is_local(at, 0)
        }
        _ => false,
    };
    test.conjuncts().into_iter().filter_map(comparison).any(|(length, op, width)| {
        op == CompareOp::Eq
            && call_of(Builtin::Len, length).is_some_and(|of| is_row(&of[0]))
            && !width.mentions(Slot::Local(0))
    })
}

/// The ends of `whole[from..to]`. The first fails unless those are in range.
fn cut(whole: &[Expr; 2], ends: [&Option<Box<Expr>>; 2], scope: &Scope) -> [Expr; 2] {
    let [from, to] =
        [0, 1].map(|i| ends[i].as_ref().map_or(whole[i].clone(), |own| &whole[0] + &**own));
    let order = [(&whole[0], &from), (&from, &to), (&to, &whole[1])];
    let is_valid =
        order.map(|(a, b)| a.clone().compare(CompareOp::Le, b)).into_iter().reduce(Expr::and);
    let is_valid = is_valid.unwrap_or(true.into());
    // The test goes with an end that moves, so that the other may stay a constant.
    match ends[1] {
        Some(_) => [from, scope.checked(to, &is_valid)],
        None => [scope.checked(from, &is_valid), to],
    }
}

impl Window {
    /// The rows of the grid, or of a slice of it.
    fn rows_of(&self, grid: &Expr, scope: &Scope) -> Option<[Expr; 2]> {
        match &grid.kind {
            ExprKind::Slice(of, from, to) => {
                Some(cut(&self.rows_of(of, scope)?, [from, to], scope))
            }
            _ => (global(grid)? == self.variable).then(|| self.rows.clone()),
        }
    }

    fn part(&self, row: Expr, [from, to]: [Expr; 2]) -> Expr {
        self.source.clone().index(row).slice(Some(from), Some(to))
    }

    /// The row and the columns of what [`part`](Self::part) made.
    fn as_part(&self, expr: &Expr) -> Option<(Expr, [Expr; 2])> {
        let ExprKind::Slice(row, Some(from), Some(to)) = &expr.kind else { return None };
        let ExprKind::Index(of, row) = &row.kind else { return None };
        (**of == self.source).then(|| ((**row).clone(), [(**from).clone(), (**to).clone()]))
    }
}

impl Encoding for Window {
    fn codes(&self, _: usize) -> Vec<Expr> {
        [self.rows.clone(), self.columns.clone()].concat()
    }

    fn read(&self, node: &Expr, scope: &Scope) -> Option<Expr> {
        let of = *node.children().first()?;
        let place = |[from, to]: &[Expr; 2]| {
            let place = match &node.kind {
                ExprKind::Index(_, index) => from + &**index,
                _ => to - call_of(Builtin::Last, node)?.len(),
            };
            Some(scope.checked(place.clone(), &between(from, &place, to)))
        };
        let is_length = call_of(Builtin::Len, node).is_some();
        if let Some(rows) = self.rows_of(of, scope) {
            return match comparison(node) {
                _ if is_length => Some(&rows[1] - &rows[0]),
                Some((_, op @ (CompareOp::Eq | CompareOp::Ne), other))
                    if written_length(other) == Some(0) =>
                {
                    Some((&rows[1] - &rows[0]).compare(op, 0))
                }
                _ => Some(self.part(place(&rows)?, self.columns.clone())),
            };
        }
        let (row, columns) = self.as_part(of)?;
        match &node.kind {
            // An index that was tested may yet fail.
            _ if is_length => (!row.walk().any(|own| matches!(own.kind, ExprKind::If(..))))
                .then(|| &columns[1] - &columns[0]),
            ExprKind::Slice(_, from, to) => Some(self.part(row, cut(&columns, [from, to], scope))),
            _ => Some(self.source.clone().index(row).index(place(&columns)?)),
        }
    }

    fn decode(&self, _: usize) -> Option<Expr> {
        let [from, to] = self.rows.clone();
        let rows = Clause::For("row".into(), Domain::Range { from, to, inclusive: false });
        let row = self.part(Expr::named("row", Type::Int), self.columns.clone());
        Some(Expr::comprehension(row, vec![rows]))
    }

    fn encode(&self, _: usize, value: &Expr, scope: &Scope) -> Option<Vec<Expr>> {
        let ExprKind::Comprehension(each, clauses) = &value.kind else {
            return Some([self.rows_of(value, scope)?, self.columns.clone()].concat());
        };
        let [Clause::For(name, Domain::Range { from, to, inclusive: false })] = &clauses[..] else {
            return None;
        };
        let ((row, columns), depth) = (self.as_part(each)?, scope.depth());
        let offset = (Linear::of(&row) - Linear::of(&Expr::local(name, depth, Type::Int))).expr();
        let outside =
            |own: &Expr| (!own.mentions(Slot::Local(depth))).then(|| own.moved(depth + 1, depth));
        let (offset, has_rows) = (outside(&offset)?, from.clone().compare(CompareOp::Lt, to));
        let (top, bottom) = (&offset + from, &offset + to);
        let order = [&self.rows[0], &top, &bottom, &self.rows[1]];
        order.windows(2).all(|pair| scope.is_at_most(pair[0], pair[1])).then_some(())?;
        // Without a row, nothing is cut and nothing fails.
        let column = |i: usize| {
            let new = outside(&columns[i])?;
            let is_sure = new == self.columns[i] || scope.proves(&has_rows);
            Some(if is_sure { new } else { has_rows.clone().choose(new, &self.columns[i]) })
        };
        Some(vec![top, bottom, column(0)?, column(1)?])
    }
}

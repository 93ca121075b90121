//! The moves and the `where` of the lists, as those of one row.

use mexer_lang::{
    Assignment, Builtin, Clause, Domain, Effect, Expr, ExprKind, MoveRule, Slot, Type,
};

use super::is_equation;
use crate::defined::is_total;
use crate::pattern::{all_of, call_of, exprs_mut, global, is_local, len, pieces};

pub struct Rows {
    /// Each position variable: as the list that it was, and as the element that it becomes.
    pub lists: Vec<(Expr, Expr)>,
    /// The index of the row.
    pub place: Expr,
    /// What may be taken for the number of rows, and what has been.
    pub lengths: Vec<Expr>,
    pub assumed: Vec<Expr>,
}

/// Of the list that a move leaves.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    /// The elements before the chosen one, those after it, or both.
    Before,
    After,
    Others,
    /// With its length, if it is written out.
    New(Option<usize>),
}

impl Rows {
    pub fn assume(&mut self, length: &Expr) -> Option<()> {
        self.lengths.contains(length).then_some(())?;
        self.assumed.extend((!self.assumed.contains(length)).then(|| length.clone()));
        Some(())
    }

    fn reads_lists(&self, expr: &Expr) -> bool {
        expr.walk().any(|node| self.lists.iter().any(|own| own.0 == *node))
    }

    /// Its end, if it runs through the indices.
    fn end_of<'c>(&self, clause: &'c Clause) -> Option<&'c Expr> {
        let Clause::For(_, Domain::Range { from, to, inclusive: false }) = clause else {
            return None;
        };
        (from.as_number() == Some(0) && self.lengths.contains(to)).then_some(to)
    }

    pub fn has_index_first(&self, rule: &MoveRule) -> bool {
        let first = rule.clauses.iter().find(|own| own.binder().is_some());
        first.is_some_and(|own| self.end_of(own).is_some())
    }

    /// The move of one row. The clauses before the choice of its index must not read the lists. Nor
    /// may they fail, since a sum of no rows would not show it.
    pub fn of_part(&mut self, rule: &MoveRule) -> Option<MoveRule> {
        let at = rule.clauses.iter().position(|own| self.end_of(own).is_some())?;
        self.assume(self.end_of(&rule.clauses[at])?)?;
        let earlier = Vec::from_iter(rule.clauses[..at].iter().flat_map(Clause::exprs));
        earlier.iter().all(|own| !self.reads_lists(own) && is_total(own)).then_some(())?;
        let index = rule.clauses[..at].iter().filter_map(Clause::binder).count();
        let Effect::Assign(sets) = &rule.effect else { return None };
        let mut own = MoveRule { effect: self.effect(sets, index)?, ..rule.clone() };
        own.clauses.remove(at);
        for (expr, depth) in exprs_mut(&mut own).into_iter().skip(earlier.len()) {
            *expr = self.of_row(expr, index, depth)?;
        }
        Some(own)
    }

    /// Without the local `index`, and with the elements in place of `a[i]`. `None` if it reads the
    /// lists in any other way.
    fn of_row(&self, expr: &Expr, index: usize, depth: usize) -> Option<Expr> {
        let own = expr.clone().rewrite(depth, |node, _| match &mut node.kind {
            ExprKind::Var(_, Slot::Local(i)) if *i == index => *node = self.place.clone(),
            ExprKind::Var(_, Slot::Local(i)) if *i > index => *i -= 1,
            ExprKind::Index(of, i)
                if **i == self.place
                    && let Some(own) = self.lists.iter().find(|own| own.0 == **of) =>
            {
                *node = own.1.clone();
            }
            _ => {}
        });
        (!self.reads_lists(&own)).then_some(own)
    }

    fn effect(&self, sets: &[Assignment], index: usize) -> Option<Effect> {
        let Some(sets) = sets.iter().map(|set| self.in_place(set, index)).collect() else {
            return self.replacement(sets, index).map(Effect::Split);
        };
        let sets: Vec<Assignment> = sets;
        // Two of one list would be an error, which an assignment to a whole element does not show.
        let is_alone =
            |set: &Assignment| sets.iter().filter(|own| own.variable == set.variable).count() == 1;
        sets.iter().all(|set| !set.path.is_empty() || is_alone(set)).then_some(())?;
        Some(Effect::Assign(sets))
    }

    /// `a[i][j] = e` as `part[j] = e`, and `a = a[..i] + [e] + a[i + 1..]` as `part = e`.
    fn in_place(&self, set: &Assignment, index: usize) -> Option<Assignment> {
        if let Some((first, rest)) = set.path.split_first() {
            return is_local(first, index)
                .then(|| Assignment { path: rest.to_vec(), ..set.clone() });
        }
        let (shape, new) = shape(set, index);
        (shape == [Piece::Before, Piece::New(Some(1)), Piece::After])
            .then(|| Assignment { value: new[0].children()[0].clone(), ..set.clone() })
    }

    /// The rows that the new lists have besides the other rows of the old ones.
    fn replacement(&self, sets: &[Assignment], index: usize) -> Option<Expr> {
        (sets.len() == self.lists.len() && sets.iter().all(|set| set.path.is_empty()))
            .then_some(())?;
        let of = |list: &(Expr, Expr)| {
            Some(shape(sets.iter().find(|set| Some(set.variable) == global(&list.0))?, index))
        };
        let all = self.lists.iter().map(of).collect::<Option<Vec<_>>>()?;
        let (shape, new) = &all[0];
        let copies =
            |side| shape.iter().filter(|&&own| own == side || own == Piece::Others).count();
        (copies(Piece::Before) == 1 && copies(Piece::After) == 1).then_some(())?;
        if let [(whole, _)] = &self.lists[..] {
            let nothing = || Expr::new(ExprKind::List(Vec::new()), whole.ty.clone());
            return Some(
                new.iter().map(|&own| own.clone()).reduce(|a, b| a + b).unwrap_or_else(nothing),
            );
        }
        // Only then do the elements of a row stay side by side.
        (all.iter().all(|own| own.0 == *shape) && !shape.contains(&Piece::New(None)))
            .then_some(())?;
        let columns =
            all.iter().map(|own| Vec::from_iter(own.1.iter().flat_map(|own| own.children())));
        let columns = Vec::from_iter(columns);
        let ty = Type::Tuple(self.lists.iter().map(|own| own.1.ty.clone()).collect());
        let row = |i: usize| {
            Expr::new(
                ExprKind::Tuple(columns.iter().map(|own| own[i].clone()).collect()),
                ty.clone(),
            )
        };
        Some(Expr::new(
            ExprKind::List((0..columns[0].len()).map(row).collect()),
            Type::list(ty.clone()),
        ))
    }

    /// What `all([... for v in a + b])` or `all([... for i in 0..len(a)])` asks of one row.
    pub fn demand(&mut self, condition: &Expr) -> Option<Expr> {
        let ExprKind::Comprehension(test, clauses) = &call_of(Builtin::All, condition)?[0].kind
        else {
            return None;
        };
        match &clauses[..] {
            [Clause::For(_, Domain::Each(of))] if !self.reads_lists(test) => {
                let each = pieces(of).into_iter().map(|list| {
                    let part = &self.lists.iter().find(|own| own.0 == *list)?.1;
                    Some(test.applied(std::slice::from_ref(part), 0))
                });
                let each = each.collect::<Option<Vec<_>>>()?;
                // `and` would skip a test that fails.
                match each.len() == 1 || is_total(test) {
                    true => all_of(each),
                    false => Some(Builtin::All.call([Expr::list(each)])),
                }
            }
            [indices] => {
                self.assume(self.end_of(indices)?)?;
                self.of_row(test, 0, 0)
            }
            _ => None,
        }
    }

    /// Whether no move can make it false, since it reads only the params and the lengths.
    pub fn is_invariant(&self, condition: &Expr, lengths_change: bool) -> bool {
        let is_length = |node: &Expr| self.lists.iter().any(|own| *node == len(&own.0));
        let is_list = |node: &&Expr| self.lists.iter().any(|own| **node == own.0);
        let lists = condition.walk().filter(is_list).count();
        let stays = !lengths_change
            || lists == 0
            || is_equation(condition) && condition.children().into_iter().all(is_length);
        // A helper would read the params of the test, and not those of a query.
        let calls = condition.walk().any(|node| matches!(node.kind, ExprKind::Call(..)));
        stays && !calls && lists == condition.walk().filter(|node| is_length(node)).count()
    }
}

/// The pieces of a new list, and those of them that are new.
fn shape(set: &Assignment, index: usize) -> (Vec<Piece>, Vec<&Expr>) {
    let is_next =
        |own: &Expr| own.children().first().is_some_and(|&i| is_local(i, index) && *own == i + 1);
    let piece = |piece: &Expr| match (&piece.kind, &piece.children()[..]) {
        (ExprKind::List(items), _) => Piece::New(Some(items.len())),
        (_, [of, _]) if global(of) != Some(set.variable) => Piece::New(None),
        (ExprKind::Builtin(Builtin::Remove, _), [_, i]) if is_local(i, index) => Piece::Others,
        (ExprKind::Slice(_, None, _), [_, i]) if is_local(i, index) => Piece::Before,
        (ExprKind::Slice(_, _, None), [_, i]) if is_next(i) => Piece::After,
        _ => Piece::New(None),
    };
    let all = pieces(&set.value);
    let new = all.iter().copied().filter(|own| matches!(piece(own), Piece::New(_)));
    (all.iter().copied().map(piece).collect(), new.collect())
}

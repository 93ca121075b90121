//! Takes a `move` line apart into its fixed choices, its tests and its writes.

use mexer_lang::{
    Assignment, Builtin, Clause, CompareOp, Domain, Effect, Expr, ExprKind, Kind, MoveRule, Type,
    Value,
};

use super::guards::{Case, Tests, product};
use super::names::{demand, has, joined, len, listed, nothing, provided, replaced, same};
use super::open::{Marks, Opener, as_cell, is_fixed, is_scalar, is_set};
use crate::ground::pieces;

/// A new content for a cell, in each round of some fixed clauses.
pub struct Write {
    pub clauses: Vec<Clause>,
    pub cell: Expr,
    pub new: Expr,
}

impl Write {
    pub fn number(&self) -> Expr {
        as_cell(&self.cell).expect("it is one cell").clone()
    }

    /// What it writes over `old`. That fails where it would read another cell.
    pub fn over(&self, old: &Expr) -> Option<Expr> {
        let own = |node: &Expr| Some(provided(same(as_cell(node)?, &self.number()), old.clone()));
        Some(replaced(&self.new, &own)).filter(is_fixed)
    }
}

pub struct Opened {
    pub cases: Vec<Case>,
    pub writes: Vec<Write>,
    /// The other variables that it assigns, with their fixed values.
    pub places: Vec<(usize, Expr)>,
    /// The values of its locals.
    pub locals: Vec<Expr>,
    /// The least and the greatest amount.
    pub ends: Option<[Expr; 2]>,
}

impl Opener<'_> {
    pub fn open_move(&mut self, rule: &MoveRule, tests: &Tests) -> Option<Opened> {
        let Effect::Assign(assignments) = &rule.effect else { return None };
        let (mut locals, mut cases) = (Vec::new(), vec![Case::of([])]);
        for clause in self.clauses(&rule.clauses, &mut locals, true)? {
            let own = match &clause {
                Clause::If(test) => self.cases(test, true, tests)?,
                _ => vec![Case::of([clause])],
            };
            cases = product(&cases, &own)?;
        }
        let (mut writes, mut places, mut checks) = (Vec::new(), Vec::new(), Vec::new());
        let mut paths: Vec<Vec<Expr>> = Vec::new();
        for Assignment { variable, path, value } in assignments {
            let new = self.open(value, &mut locals)?;
            if *variable != self.variable {
                places.push(is_fixed(&new).then_some((*variable, new))?);
                continue;
            }
            let path = path.iter().map(|index| self.open(index, &mut locals));
            let path = path.collect::<Option<Vec<_>>>()?;
            let old = path.iter().try_fold(self.whole(), |of, i| self.element(&of, i.clone()))?;
            // To assign a place twice is an error.
            for other in &paths {
                let differ = other.iter().zip(&path).map(|(a, b)| !same(a, b));
                checks.push(demand(differ.reduce(Expr::or)?));
            }
            paths.push(path);
            if is_set(&old) && old != new {
                let (added, kind) = (self.added(&new)?, &self.rules.variables[*variable].kind);
                let (Kind::Bag(member) | Kind::List(member)) = kind else { return None };
                checks.push(Clause::If(self.are_of_kind(added, member)?));
            }
            self.overwrite(&old, &new, Vec::new(), &mut writes)?;
        }
        let cases = product(&cases, &[Case::of(checks)])?;
        Some(Opened { cases, writes, places, locals, ends: self.ends.take() })
    }

    /// Whether each element of a fixed list is a value of `kind`. If not, the move is not available.
    fn are_of_kind(&mut self, list: Expr, kind: &Kind) -> Option<Expr> {
        let (each, element) = self.names.each(list);
        let test = match kind {
            Kind::Signed | Kind::Text(None) => true.into(),
            Kind::Int => element.compare(CompareOp::Ge, 0),
            Kind::Text(Some(letters)) => {
                let (each, letter) = self.names.each(element);
                let alphabet = Expr::constant(Value::Text(letters.iter().copied().collect()));
                Builtin::All.call([listed(letter.compare(CompareOp::In, alphabet), vec![each])])
            }
            Kind::List(inner) => self.are_of_kind(element, inner)?,
            _ => return None,
        };
        Some(if test == true.into() { test } else { Builtin::All.call([listed(test, vec![each])]) })
    }

    /// Adds the writes that turn the cells `old` into `new`, inside `clauses`.
    pub fn overwrite(
        &mut self,
        old: &Expr,
        new: &Expr,
        mut clauses: Vec<Clause>,
        writes: &mut Vec<Write>,
    ) -> Option<()> {
        if old == new {
            // Without a write, nothing would make the demands among the clauses.
            return clauses.is_empty().then_some(());
        } else if is_set(old) {
            let added = self.added(new)?;
            let (each, cell) = match &self.marks {
                Marks::Listed(all) => {
                    let (each, index) = self.names.range(0.into(), len(all.clone()));
                    let member = all.clone().index(&index);
                    let is_added = Clause::If(member.clone().compare(CompareOp::In, added));
                    (vec![each, is_added], self.flag(index, &member))
                }
                _ => {
                    let (each, member) = self.names.each(added);
                    (vec![each], self.keyed(&member)?)
                }
            };
            writes.push(Write { clauses: [clauses, each].concat(), cell, new: 1.into() });
            return Some(());
        } else if as_cell(old).is_some() {
            if !is_scalar(new) {
                clauses.push(demand(self.length(new)?.equals(1)));
            }
            writes.push(Write { clauses, cell: old.clone(), new: new.clone() });
            return Some(());
        }
        let length = self.length(old)?;
        clauses.push(demand(same(&self.length(new)?, &length)));
        // As the lengths agree, a prefix and a suffix of the old sequence stay where they are.
        let (mut rest, mut start) = (pieces(new), Expr::from(0));
        if let [first, _, ..] = rest[..]
            && matches!(&first.kind, ExprKind::Slice(of, None, _) if **of == *old)
        {
            start = self.length(rest.remove(0))?;
        }
        if let [.., _, last] = rest[..]
            && matches!(&last.kind, ExprKind::Slice(of, _, None) if **of == *old)
        {
            rest.pop();
        }
        let middle = rest.into_iter().cloned().reduce(|a, b| a + b)?;
        let count = self.length(&middle)?;
        let (each, index) = self.names.range(0.into(), count.clone());
        let (old, new) =
            (self.element(old, start + &index)?, self.element(&middle, index.clone())?);
        match exceptions(&new, &old, &index) {
            Some(places) => {
                let ExprKind::Var(name, _) = &index.kind else { return None };
                let places = Builtin::Distinct.call([places]);
                clauses.push(Clause::For(name.clone(), Domain::Each(places)));
                let is_inside = index.clone().compare(CompareOp::Ge, 0);
                clauses.push(Clause::If(is_inside.and(index.compare(CompareOp::Lt, count))));
            }
            None => clauses.push(each),
        }
        self.overwrite(&old, &new, clauses, writes)
    }

    /// The fixed list that `new` adds to the set.
    pub fn added(&self, new: &Expr) -> Option<Expr> {
        let all = pieces(new);
        let (first, rest) = all.split_first()?;
        let added = rest.iter().map(|&own| own.clone()).reduce(|a, b| a + b)?;
        (is_set(first) && is_fixed(&added)).then_some(added)
    }
}

/// A list of all values of `index` at which `new` may differ from `old`, if it names them.
fn exceptions(new: &Expr, old: &Expr, index: &Expr) -> Option<Expr> {
    if new == old {
        return Some(nothing());
    }
    let ExprKind::If(test, yes, no) = &new.kind else { return None };
    let ExprKind::Compare(a, links) = &test.kind else { return None };
    let [(op, b)] = &links[..] else { return None };
    let (named, rest) = match op {
        CompareOp::Eq if b == index => (Expr::list([&**a]), no),
        _ if **a != *index => return None,
        CompareOp::Eq => (Expr::list([b]), no),
        CompareOp::Ne => (Expr::list([b]), yes),
        CompareOp::In => (b.clone(), no),
        CompareOp::NotIn => (b.clone(), yes),
        _ => return None,
    };
    (is_fixed(&named) && !has(&named, index) && named.ty == Type::list(Type::Int))
        .then_some(joined(named, exceptions(rest, old, index)?))
}

//! The start and the queries about whole lists, as those about their rows.

use mexer_lang::{
    Builtin, Clause, CompareOp, Domain, Expr, ExprKind, Input, Kind, MoveRule, Query, Rules, Slot,
    Start, Type,
};

use super::{at_start, is_equation};
use crate::pattern::{all_of, call_of, failure, len, range, shows_choices};

pub struct Parts<'a> {
    /// With the lists.
    pub rules: &'a Rules,
    /// The variables of which a part holds an element.
    pub columns: Vec<usize>,
    /// Whether it holds its index too.
    pub has_places: bool,
    /// Whether the index is the first choice of each move.
    pub has_index_first: bool,
    /// What must hold of the lengths and the params.
    pub checks: Vec<Expr>,
}

impl Parts<'_> {
    pub fn ask(&self, input: &mut Input) -> Option<()> {
        match &input.start {
            Start::One(values) => input.start = Start::Split(self.start(values)?),
            Start::Split(_) => return None,
            Start::Missing(_) => {}
        }
        for print in &mut input.prints {
            let mut depth = 0;
            for clause in &mut print.clauses {
                clause.exprs_mut().into_iter().try_for_each(|own| self.ask_parts(own, depth))?;
                depth += usize::from(clause.binder().is_some());
            }
            print.items.iter_mut().try_for_each(|own| self.ask_parts(own, depth))?;
        }
        Some(())
    }

    fn start(&self, values: &[Expr]) -> Option<Expr> {
        let rules = self.rules;
        let params = (0..rules.param_count).map(|index| Expr::global(rules, index));
        let mut values = Vec::from_iter(params.chain(values.iter().cloned()));
        // `best()` names an element of a bag by its place in the order.
        if let (Kind::Bag(element), true) =
            (&rules.variables[self.columns[0]].kind, shows_choices(rules))
        {
            let own = &mut values[self.columns[0]];
            *own = if element.sorts() { own.clone() } else { Builtin::Sorted.call([own.clone()]) };
        }
        let is_read_so = |check: &&Expr| {
            let sides =
                Vec::from_iter(check.children().into_iter().map(|own| at_start(rules, own)));
            is_equation(check) && sides.iter().all(|own| own.is_some() && *own == sides[0])
        };
        let checks = Vec::from_iter(self.checks.iter().filter(|own| !is_read_so(own)).cloned());
        if let ([only], [], false) = (&self.columns[..], &checks[..], self.has_places) {
            return Some(values.swap_remove(*only));
        }
        let (mut part, each) = self.each_part(&values, &checks, 0)?;
        if part.len() > 1 {
            let ty = Type::Tuple(part.iter().map(|own| own.ty.clone()).collect());
            part = vec![Expr::new(ExprKind::Tuple(part), ty)];
        }
        Some(Expr::comprehension(part.pop()?, each))
    }

    /// The variables of one part, and the clauses that run through the parts. `values` are those of
    /// all the variables, written for `depth`.
    fn each_part(
        &self,
        values: &[Expr],
        checks: &[Expr],
        depth: usize,
    ) -> Option<(Vec<Expr>, Vec<Clause>)> {
        let (mut values, mut clauses, place) =
            (values.to_vec(), Vec::new(), Expr::named("i", Type::Int));
        for &column in &self.columns {
            let list = &mut values[column];
            if !matches!(list.kind, ExprKind::Var(..)) {
                let name = format!("parts{column}");
                let whole = std::mem::replace(list, Expr::named(&name, list.ty.clone()));
                clauses.push(Clause::For(name.into(), Domain::Each(Expr::list([whole]))));
            }
        }
        let mut count = len(&values[self.columns[0]]);
        if let Some(check) = all_of(checks.iter().cloned()) {
            // A query gives a bag unsorted.
            let is_bag = |&i: &usize| self.rules.variables[i].kind.sorts();
            let mut bags = (0..self.rules.param_count).filter(is_bag);
            (!bags.any(|i| check.mentions(Slot::Global(i)))).then_some(())?;
            let value =
                |slot| if let Slot::Global(i) = slot { Some(values[i].clone()) } else { None };
            count = check.moved(0, depth).substitute(depth, value).choose(count, failure());
        }
        clauses.push(range("i", 0, count));
        let part = self.columns.iter().map(|&column| values[column].clone().index(&place));
        Some((part.chain(self.has_places.then(|| place.clone())).collect(), clauses))
    }

    /// Makes each query about other lists one about their rows.
    fn ask_parts(&self, expr: &mut Expr, depth: usize) -> Option<()> {
        let best = ExprKind::Query(Query::Best, Vec::new());
        if call_of(Builtin::Len, expr).is_some_and(|of| of[0].kind == best) {
            return Some(());
        } else if expr.kind == best {
            *expr = self.best(expr, depth)?;
            return Some(());
        }
        let bound: Vec<usize> = expr.scoped_children().iter().map(|child| child.1).collect();
        for (child, more) in expr.children_mut().into_iter().zip(bound) {
            self.ask_parts(child, depth + more)?;
        }
        let (query, values) = match &expr.kind {
            ExprKind::Query(query, values) if !values.is_empty() => (query, values),
            _ => return Some(()),
        };
        let (part, each) = self.each_part(values, &self.checks, depth)?;
        let values = [&values[..self.rules.param_count], &part].concat();
        let value = Expr::new(ExprKind::Query(Query::Grundy, values), Type::Int);
        let total = Builtin::Xor.call([Expr::comprehension_at(depth, value, each)]);
        *expr = match query {
            Query::Wins => total.compare(CompareOp::Ne, 0),
            Query::Loses => total.equals(0),
            Query::Grundy => total,
            Query::Value | Query::Best => return None,
        };
        Some(())
    }

    /// A sum lists its winning moves by the part and then the rule, and the lists did it the other
    /// way round. `None` unless the index is the first choice of each move, and all are numbers.
    fn best(&self, of_sum: &Expr, depth: usize) -> Option<Expr> {
        let Self { rules, columns, .. } = self;
        let is_plain = |rule: &MoveRule| {
            let domains = rule.clauses.iter().filter_map(|clause| match clause {
                Clause::For(_, domain) => Some(domain),
                Clause::If(_) => None,
            });
            let domains = Vec::from_iter(domains);
            let is_number = |&local: &usize| match domains[local] {
                Domain::Each(of) | Domain::Part { of, .. } => of.ty == Type::list(Type::Int),
                other => matches!(other, Domain::Range { .. }),
            };
            rule.chosen().iter().all(is_number)
        };
        let is_ordered =
            !matches!(&rules.variables[columns[0]].kind, Kind::Bag(own) if own.sorts());
        (is_ordered && self.has_index_first && rules.moves.iter().all(is_plain)).then_some(())?;
        let (all, own) =
            (Expr::named("moves", of_sum.ty.clone()), Expr::named("m", Type::list(Type::Int)));
        let [part, rule] = [0, 1].map(|i| own.clone().index(i));
        let clauses = vec![
            Clause::For("moves".into(), Domain::Let(of_sum.clone())),
            range("rule", 0, rules.moves.len().into()),
            Clause::For("m".into(), Domain::Each(all)),
            Clause::If(rule.clone().equals(Expr::named("rule", Type::Int))),
        ];
        let named = Expr::list([rule, part]) + own.slice(Some(2.into()), None);
        Some(Expr::comprehension_at(depth, named, clauses))
    }
}

//! Makes a condition true or false, by finding the comparisons in it that must change.

use mexer_lang::{Builtin, Clause, CompareOp, Domain, Expr, ExprKind, Int, Value};

use super::Repair;
use crate::draw::{self, Window};
use crate::generator::integers;
use crate::rewrite::{links, mirrored};
use crate::space::{column_of, columns_in};
use mexer_analysis::unsorted;

impl Repair<'_, '_> {
    /// Tries to give `condition` the truth value `wanted`.
    pub(super) fn force(&mut self, condition: &Expr, wanted: bool) {
        if self.value(condition) != Some(Value::Bool(wanted))
            && self.mend(condition, wanted).is_none()
            && self.locals.is_empty()
            && let Some(column) = self.generator.rng.choice(columns_in(condition))
        {
            self.row[column] = self.generator.draw(column, &self.row, self.scale, self.budget);
        }
    }

    /// `None` if the form of `condition` gives no lead.
    fn mend(&mut self, condition: &Expr, wanted: bool) -> Option<()> {
        match &condition.kind {
            ExprKind::Not(inner) => self.force(inner, !wanted),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                if matches!(condition.kind, ExprKind::And(..)) == wanted {
                    self.force(a, wanted);
                    self.force(b, wanted);
                } else {
                    let side = if self.generator.rng.bool() { a } else { b };
                    self.force(side, wanted);
                }
            }
            ExprKind::Compare(..) if wanted => {
                for (a, op, b) in links(condition) {
                    self.relate(a, op, b)?;
                }
            }
            ExprKind::Compare(..) => {
                let (a, op, b) = self.generator.rng.choice(links(condition))?;
                self.relate(a, op.negated(), b)?;
            }
            ExprKind::Builtin(fold @ (Builtin::All | Builtin::Any), args) => {
                let ExprKind::Comprehension(body, clauses) = &args[0].kind else { return None };
                ((*fold == Builtin::All) == wanted).then_some(())?;
                self.force_each(clauses, body, wanted)?;
            }
            _ => return None,
        }
        Some(())
    }

    fn force_each(&mut self, clauses: &[Clause], body: &Expr, wanted: bool) -> Option<()> {
        self.visits = self.visits.checked_sub(1)?;
        let (domain, rest) = match clauses.split_first() {
            None => {
                self.force(body, wanted);
                return Some(());
            }
            Some((Clause::If(guard), rest)) => {
                let passes = self.value(guard)?.as_bool()?;
                return if passes { self.force_each(rest, body, wanted) } else { Some(()) };
            }
            Some((Clause::For(_, domain), rest)) => (domain, rest),
        };
        let (items, column): (Box<dyn Iterator<Item = Value>>, _) = match domain {
            Domain::Range { from, to, inclusive } => {
                let end = self.int(to)?.to_i64()?.checked_add(i64::from(*inclusive))?;
                (Box::new((self.int(from)?.to_i64()?..end).map(Value::int)), None)
            }
            Domain::Each(list) => {
                let items = self.value(list)?;
                (Box::new((0..).map_while(move |i| items.get(i))), column_of(list))
            }
            Domain::Below(_) => return None,
        };
        for (i, item) in items.enumerate() {
            if i % 1024 == 1023 {
                self.budget.check().ok()?;
            }
            self.locals.push(item);
            self.origins.push(column.map(|column| (column, i)));
            let done = self.force_each(rest, body, wanted);
            self.locals.pop();
            self.origins.pop();
            done?;
        }
        Some(())
    }

    /// Makes `a op b` hold by changing one side, chosen at random among those that can change.
    fn relate(&mut self, a: &Expr, op: CompareOp, b: &Expr) -> Option<()> {
        if matches!(op, CompareOp::In | CompareOp::NotIn) {
            return self.contain(a, op == CompareOp::In, b);
        }
        let mut sides = [(a, op, b), (b, mirrored(op), a)];
        self.generator.rng.shuffle(&mut sides);
        sides.into_iter().find_map(|(a, op, b)| {
            let (Value::Int(own), Value::Int(other)) = (self.value(a)?, self.value(b)?) else {
                return self.relate_sequences(a, op, b);
            };
            let goal = match op {
                CompareOp::Eq if own != other => other,
                CompareOp::Ne if own == other => self.away(a, &other, None),
                CompareOp::Le if own > other => self.away(a, &other, Some(-1)),
                CompareOp::Lt if own >= other => self.away(a, &(&other - &Int::ONE), Some(-1)),
                CompareOp::Ge if own < other => self.away(a, &other, Some(1)),
                CompareOp::Gt if own <= other => self.away(a, &(&other + &Int::ONE), Some(1)),
                _ => return Some(()),
            };
            self.set(a, goal)
        })
    }

    /// A value for `expr` from `edge` on in the given direction, or else any other than `edge`.
    fn away(&mut self, expr: &Expr, edge: &Int, direction: Option<i32>) -> Int {
        let place = self.place(expr).map(|(column, _)| column);
        let own = place.map(|column| self.generator.window(column, self.scale));
        let window = own.unwrap_or_else(|| Window { least: edge - &Int::ONE, span: 2.into() });
        let rng = &mut self.generator.rng;
        match direction {
            Some(1) => edge + &draw::up_to(rng, &(&window.top() - edge).max(Int::ZERO)),
            Some(_) => edge - &draw::up_to(rng, &(edge - &window.least).max(Int::ZERO)),
            None => Some(window.uniform(rng)).filter(|n| n != edge).unwrap_or(edge + &Int::ONE),
        }
    }

    fn relate_sequences(&mut self, a: &Expr, op: CompareOp, b: &Expr) -> Option<()> {
        let (own, other) = (self.value(a)?, self.value(b)?);
        if let (CompareOp::Eq, ExprKind::Builtin(Builtin::Sorted, _)) = (op, &a.kind) {
            return if own == other {
                Some(())
            } else {
                self.permute(column_of(unsorted(a))?, &other)
            };
        }
        match (op, self.place(a)?, &b.kind) {
            (CompareOp::Eq | CompareOp::Ne, ..) if (own == other) == (op == CompareOp::Eq) => {}
            (CompareOp::Eq, (column, None), ExprKind::Builtin(Builtin::Reversed, _)) => {
                let mut items: Vec<_> = (0..).map_while(|i| own.get(i)).collect();
                draw::mirror(&mut items);
                self.row[column] = match own {
                    Value::Text(_) => Value::Text(
                        items.iter().filter_map(Value::as_text).flatten().copied().collect(),
                    ),
                    _ => Value::List(items.into()),
                };
            }
            (CompareOp::Eq, place, _) => self.store(place, other)?,
            (CompareOp::Ne, (column, Some(index)), _) => self.replace(column, index)?,
            _ => return None,
        }
        Some(())
    }

    /// Makes a list a permutation of `sorted`. Its order stays, and so its likeness to other lists.
    fn permute(&mut self, column: usize, sorted: &Value) -> Option<()> {
        let old = integers(&self.row[column])?;
        let mut order: Vec<usize> = (0..old.len()).collect();
        self.generator.rng.shuffle(&mut order);
        order.sort_by_key(|&index| &old[index]);
        let mut items = sorted.as_list().filter(|items| items.len() == old.len())?.to_vec();
        for (rank, index) in order.into_iter().enumerate() {
            items[index] = sorted.get(rank)?;
        }
        self.store((column, None), Value::List(items.into()))
    }

    /// Puts `item` into `within`, or takes it out everywhere.
    pub(super) fn contain(&mut self, item: &Expr, wanted: bool, within: &Expr) -> Option<()> {
        let Some(column) = column_of(unsorted(within)) else {
            let choice = self.value(within).filter(|_| wanted)?;
            let index = self.generator.rng.choice(0..choice.length()?)?;
            return self.store(self.place(item)?, choice.get(index)?);
        };
        let item = self.value(item)?;
        if wanted {
            let index = self.generator.rng.choice(0..self.row[column].length()?)?;
            return self.store((column, Some(index)), item);
        }
        self.places_of(column, &item).into_iter().try_for_each(|index| self.replace(column, index))
    }

    pub(super) fn places_of(&self, column: usize, item: &Value) -> Vec<usize> {
        let list = &self.row[column];
        (0..list.length().unwrap_or(0)).filter(|&i| list.get(i).as_ref() == Some(item)).collect()
    }
}

//! The values of terms in a model.

use std::cell::Cell;

use mexer_lang::{ArithOp, Budget, Builtin, Exhausted, Fuel};
use mexer_terms::{Array, Clauses, Fold, FoldOp, Node, Term, Var};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::{Answer, solve};

/// One model evaluates no more nodes than this, and no fold over more indices.
const MOST_WORK: usize = 3_000_000;
const LONGEST: i64 = 200;
const FUEL_PER_NODE: Fuel = Fuel(15);
/// To build the terms of a clause, and to write it.
pub(super) const FUEL_PER_CLAUSE: Fuel = Fuel(1_500);

/// What is made of an unknown that has no value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Missing {
    /// It has none. The values of folds need belong to no real list.
    #[default]
    Open,
    /// An element is 0, and a fold is worked out. Only a variable has none.
    Computed,
    /// The same, and a variable is 0.
    Zero,
}

/// Values of variables, elements and folds.
#[derive(Clone, Debug, Default)]
pub struct Values {
    pub(super) known: FxHashMap<Term, i64>,
    pub(super) elements: FxHashMap<(Array, i64), i64>,
    pub(super) missing: Missing,
    work: Cell<usize>,
    charged: Cell<usize>,
}

/// Whether the clauses and [`Values`] both give the outermost symbol its meaning.
pub(super) fn is_linear(term: &Term) -> bool {
    match term.node() {
        Node::Arith(op, _, by) => {
            matches!(op, ArithOp::Div | ArithOp::Mod) && by.as_int().is_some()
        }
        Node::Call(builtin, _) => matches!(builtin, Builtin::Min | Builtin::Max | Builtin::Abs),
        Node::Fold(fold) => fold.op != FoldOp::Xor,
        Node::Product(_) | Node::Exists(..) => false,
        _ => true,
    }
}

impl Values {
    pub(super) fn of_model(clauses: &Clauses, model: &[i64]) -> Self {
        let known = clauses.unknowns(model).map(|(term, value)| (term.clone(), value)).collect();
        Self { known, ..Self::default() }
    }

    /// Some that meet the linear part of a condition, and give each of `named` a value.
    pub(super) fn meeting(
        condition: &Term,
        named: &[Term],
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let mut clauses = Clauses::default();
        if condition.is_false() || clauses.state(condition).is_none() {
            return Ok(None);
        }
        named.iter().for_each(|term| clauses.name(term));
        budget.spend(FUEL_PER_CLAUSE.times(clauses.problem().clauses.len()))?;
        let Answer::Model(model) = solve(clauses.problem(), budget)? else { return Ok(None) };
        Ok(Some(Self::of_model(&clauses, &model)))
    }

    /// The value of a closed term, with 1 for true and 0 for false.
    pub fn of(&self, term: &Term) -> Option<i64> {
        self.within(term, &mut Vec::new())
    }

    pub(super) fn holds(&self, condition: &Term) -> Option<bool> {
        self.of(condition).map(|value| value != 0)
    }

    /// The value of the body of a fold.
    pub(super) fn at(&self, body: &Term, index: i64) -> Option<i64> {
        self.within(body, &mut vec![index])
    }

    /// What `work` makes while a variable has this value.
    pub(super) fn with<T>(&mut self, var: Var, value: i64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.known.insert(var.into(), value);
        let result = work(self);
        self.known.remove(&var.into());
        result
    }

    /// The term with numbers for the unknowns that have one.
    pub(super) fn fixed(&self, term: &Term) -> Term {
        term.rewrite(&mut |part, _| {
            self.work.set(self.work.get() + 40);
            self.known.get(part).map(|&value| Term::int(value))
        })
    }

    /// Whether it has given up on terms for the work that they took.
    pub(super) fn is_spent(&self) -> bool {
        self.work.get() > MOST_WORK
    }

    /// Charges the work since the last call.
    pub(super) fn charge(&self, budget: &Budget) -> Result<(), Exhausted> {
        budget.spend(FUEL_PER_NODE.times(self.work.get() - self.charged.replace(self.work.get())))
    }

    /// `indices` are those of the enclosing folds, the innermost last.
    fn within(&self, term: &Term, indices: &mut Vec<i64>) -> Option<i64> {
        (self.work.replace(self.work.get() + 1) <= MOST_WORK).then_some(())?;
        let node = term.node();
        if matches!(node, Node::Var(_) | Node::Element(..) | Node::Fold(_) | Node::Arith(..))
            && term.is_closed()
            && let Some(&value) = self.known.get(term)
        {
            return Some(value);
        }
        let is_open = self.missing == Missing::Open;
        let mut of = |term| self.within(term, indices);
        Some(match node {
            Node::Var(_) => (self.missing == Missing::Zero).then_some(0)?,
            Node::Index(level) => *indices.iter().nth_back(*level as usize)?,
            Node::Element(array, place) => {
                self.elements.get(&(*array, of(place)?)).copied().or((!is_open).then_some(0))?
            }
            Node::Fold(fold) if !is_open => self.fold(fold, indices)?,
            Node::Sum(terms, constant) => {
                terms.iter().try_fold(constant.to_i64()?, |sum, (term, weight)| {
                    sum.checked_add(of(term)?.checked_mul(weight.to_i64()?)?)
                })?
            }
            Node::Arith(op, a, b) => match (op, of(a)?, of(b)?) {
                (ArithOp::Div, a, by @ 1..) => Integer::div_floor(&a, &by),
                (ArithOp::Mod, a, by @ 1..) => a.mod_floor(&by),
                _ => return None,
            },
            Node::Call(Builtin::Min, args) => of(&args[0])?.min(of(&args[1])?),
            Node::Call(Builtin::Max, args) => of(&args[0])?.max(of(&args[1])?),
            Node::Call(Builtin::Abs, args) => of(&args[0])?.checked_abs()?,
            Node::If(test, a, b) => {
                if of(test)? != 0 {
                    of(a)?
                } else {
                    of(b)?
                }
            }
            Node::Truth(truth) => (*truth).into(),
            Node::AtMostZero(a) => (of(a)? <= 0).into(),
            Node::Zero(a) | Node::Not(a) => (of(a)? == 0).into(),
            Node::And(parts) | Node::Or(parts) => {
                let deciding = i64::from(matches!(node, Node::Or(_)));
                let mut otherwise = Some(1 - deciding);
                for part in parts {
                    match of(part) {
                        Some(value) if value == deciding => return Some(value),
                        value => otherwise = otherwise.and(value),
                    }
                }
                otherwise?
            }
            _ => return None,
        })
    }

    fn fold(&self, fold: &Fold, indices: &mut Vec<i64>) -> Option<i64> {
        let mut all = |terms: &[Term]| {
            terms.iter().map(|term| self.within(term, indices)).collect::<Option<Vec<_>>>()
        };
        let from = all(&fold.range.lows)?.into_iter().fold(0, i64::max);
        let to = all(&fold.range.highs)?.into_iter().min().filter(|&to| to <= LONGEST)?;
        let (holes, mut total) = (all(&fold.range.holes)?, None::<i64>);
        for index in (from..to).filter(|index| !holes.contains(index)) {
            indices.push(index);
            let passes = self.within(&fold.guard, indices);
            let value = if passes == Some(1) { self.within(&fold.value, indices) } else { passes };
            indices.pop();
            let value = value?.max(0);
            total = match (total, fold.op) {
                _ if passes == Some(0) => total,
                (None, _) => Some(value),
                (Some(total), FoldOp::Sum) => Some(total.checked_add(value)?),
                (Some(total), FoldOp::Min) => Some(total.min(value)),
                (Some(total), FoldOp::Max) => Some(total.max(value)),
                (_, FoldOp::Xor) => return None,
            };
        }
        Some(total.unwrap_or(0))
    }
}

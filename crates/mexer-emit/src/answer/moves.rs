//! The moves of the position in scope, as loops.

use mexer_lang::{Assignment, CompareOp, Effect, Expr, ExprKind, Kind};

use super::{Game, globals, is_natural, normal, ty_of};
use crate::ir::{Node, Op, Over, Term, Ty};
use crate::lower::Lowering;
use mexer_analysis::Interval;

/// Where a move leads. A position is the values of the variables after the params.
pub enum Successor {
    Parts(Vec<Vec<Term>>),
    /// A list of the elements of a `split`, whose number is not fixed.
    Listed(Term),
}

impl<'a> Game<'a> {
    /// Runs `write` for each legal move.
    pub(super) fn each_move(
        self,
        out: &mut Lowering<'a>,
        write: &mut dyn FnMut(&mut Lowering<'a>, Successor),
    ) {
        for rule in &self.rules.moves {
            out.clauses(&rule.clauses, None, &mut |out| {
                let (result, admitted) = match &rule.effect {
                    Effect::Assign(assignments) => self.assign(out, assignments),
                    Effect::Split(parts) => self.split(out, parts),
                };
                out.when(admitted, |out| {
                    let legal =
                        self.for_all(out, &result, &mut |out, part| self.meets_where(out, part));
                    out.when(legal, |out| write(out, result));
                });
            });
        }
    }

    /// Runs `write` for each part of a result.
    pub(super) fn each_part(
        self,
        out: &mut Lowering<'a>,
        result: &Successor,
        write: &mut dyn FnMut(&mut Lowering<'a>, &[Term]),
    ) {
        match result {
            Successor::Parts(parts) => parts.iter().for_each(|part| write(out, part)),
            Successor::Listed(list) => out.repeat("part", Over::Each(list.clone()), |out, part| {
                let values = self.part_values(out, part);
                let values = self.settled(out, values);
                write(out, &values);
            }),
        }
    }

    fn for_all(
        self,
        out: &mut Lowering<'a>,
        result: &Successor,
        test: &mut dyn FnMut(&mut Lowering<'a>, &[Term]) -> Term,
    ) -> Term {
        if let Successor::Parts(parts) = result {
            return parts.iter().fold(Term::bool(true), |all, part| {
                out.choose(all, |out| test(out, part), |_| Term::bool(false))
            });
        }
        let legal = out.declare("legal", Term::bool(true));
        self.each_part(out, result, &mut |out, part| {
            let holds = test(out, part);
            if holds != Term::bool(true) {
                out.set(&legal, legal.clone().and(holds));
            }
        });
        legal
    }

    /// Whether the `where` of the `position` line holds.
    pub(super) fn meets_where(self, out: &mut Lowering<'a>, position: &[Term]) -> Term {
        let Some(condition) = &self.rules.position_where else { return Term::bool(true) };
        let mut scope = out.scope.clone();
        scope.locals.clear();
        for (slot, value) in scope.globals[self.rules.param_count..].iter_mut().zip(position) {
            *slot = Some(out.binding(value.clone()));
        }
        out.within(scope, |out| out.condition(condition))
    }

    /// The values in variables, with bags sorted.
    fn settled(self, out: &mut Lowering<'a>, values: Vec<Term>) -> Vec<Term> {
        let pairs = values.into_iter().zip(self.rules.position_variables());
        pairs
            .map(|(value, variable)| {
                out.share(&format!("next_{}", variable.name), normal(variable, value))
            })
            .collect()
    }

    /// The result, and whether each value in it is of its variable's kind.
    fn assign(self, out: &mut Lowering<'a>, assignments: &[Assignment]) -> (Successor, Term) {
        let (first, before) = (self.rules.param_count, globals(&out.scope));
        let mut after = before.clone();
        let (mut admitted, mut written) = (Term::bool(true), Vec::<(usize, Term)>::new());
        for set @ Assignment { variable: i, value, .. } in assignments {
            let index = set.index();
            let variable = &self.rules.variables[*i];
            let hint = format!("next_{}", variable.name);
            let ty = if index.is_some() && ty_of(variable) != Ty::Text {
                Ty::Int
            } else {
                ty_of(variable)
            };
            let new = out.term_as(value, &ty);
            let is_letter = new.node == Node::Op(Op::Spelt)
                || matches!(&new.node, Node::Text(text) if text.chars().count() == 1);
            let new = out.share(if index.is_some() { "item" } else { &hint }, new);
            let natural = is_natural(&out.facts, value)
                || out.facts.range(value).item().int().within(&Interval::NATURAL) && ty != Ty::Int;
            if !self.is_admitted(&variable.kind, natural) {
                admitted = admitted.and(admits(&variable.kind, &new));
            }
            let Some(index) = index else {
                after[*i] = new;
                continue;
            };
            let index = out.checked(index, &Interval::NATURAL);
            let index = out.share("index", index);
            for (_, earlier) in written.iter().filter(|earlier| earlier.0 == *i) {
                out.require(!earlier.clone().equals(index.clone()), "an element is assigned twice");
            }
            written.push((*i, index.clone()));
            if ty == Ty::Text {
                if !is_letter {
                    let single = new.clone().length().equals(Term::int(1));
                    out.require(single, "`s[i] = t` takes one letter");
                }
                after[*i] = out.declare(&hint, with_letter(&after[*i], index, new));
                continue;
            }
            if after[*i] == before[*i] {
                after[*i] = out.declare(&hint, before[*i].clone());
            }
            out.set(&after[*i].clone().at(index), new);
        }
        for (i, variable) in self.rules.variables.iter().enumerate() {
            if after[i] != before[i] {
                after[i] = out.share(
                    &format!("sorted_{}", variable.name),
                    normal(variable, after[i].clone()),
                );
            }
        }
        (Successor::Parts(vec![after.split_off(first)]), admitted)
    }

    fn split(self, out: &mut Lowering<'a>, parts: &Expr) -> (Successor, Term) {
        let result = match &parts.kind {
            ExprKind::List(items) => Successor::Parts(
                items
                    .iter()
                    .map(|item| {
                        let part = out.whole(item);
                        let values = self.part_values(out, part);
                        self.settled(out, values)
                    })
                    .collect(),
            ),
            _ => {
                let list = out.whole(parts);
                Successor::Listed(out.share("parts", list))
            }
        };
        let ranges = out.facts.range(parts).item().variables(self.rules);
        let admitted = self.for_all(out, &result, &mut |_, part| {
            let values = part.iter().zip(self.rules.position_variables()).zip(&ranges);
            values.fold(Term::bool(true), |all, ((value, variable), range)| {
                match self.is_admitted(&variable.kind, range.numbers().is_natural()) {
                    true => all,
                    false => all.and(admits(&variable.kind, value)),
                }
            })
        });
        (result, admitted)
    }

    /// Whether a move can give only values of this kind, if its numbers are known to be `natural`.
    fn is_admitted(self, kind: &Kind, natural: bool) -> bool {
        match kind {
            Kind::Text(Some(alphabet)) => self.letters().all(|letter| alphabet.contains(&letter)),
            _ => natural,
        }
    }

    /// Every letter that a move could write.
    fn letters(self) -> impl Iterator<Item = char> {
        let rules = self.rules;
        let bodies = rules.helpers.iter().map(|helper| &helper.body);
        let written =
            rules.exprs().chain(bodies).flat_map(Expr::walk).flat_map(|expr| match &expr.kind {
                ExprKind::Const(value) => value.as_list().unwrap_or(std::slice::from_ref(value)),
                _ => &[],
            });
        let declared = rules.variables.iter().flat_map(|variable| match &variable.kind {
            Kind::Text(Some(letters)) => &letters[..],
            _ => &[],
        });
        written.filter_map(|value| value.as_text()).flatten().chain(declared).copied()
    }
}

/// Whether a variable of this kind can hold `value`, or hold it as an element.
pub fn admits(kind: &Kind, value: &Term) -> Term {
    let not_negative = |n: Term| n.compare(CompareOp::Ge, Term::int(0));
    match kind {
        Kind::Text(Some(alphabet)) => {
            Term::op(Op::IsOver, Ty::Bool, [value.clone(), Term::text(alphabet.iter().copied())])
        }
        _ if value.ty == Ty::Int => not_negative(value.clone()),
        _ => {
            let least = Term::op(Op::MinOf, Ty::Int, [value.clone()]);
            value
                .clone()
                .length()
                .equals(Term::int(0))
                .choose(Term::bool(true), not_negative(least))
        }
    }
}

/// `text` with `letter` at `index`.
fn with_letter(text: &Term, index: Term, letter: Term) -> Term {
    let slice = |from, to| Term::op(Op::Slice, Ty::Text, [text.clone(), from, to]);
    let join = |a, b| Term::op(Op::Concat, Ty::Text, [a, b]);
    let tail = slice(index.clone() + Term::int(1), text.clone().length());
    join(join(slice(Term::int(0), index), letter), tail)
}

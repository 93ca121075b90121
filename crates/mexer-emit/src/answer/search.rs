//! Exact search, translated from the rules. A position's value is its Grundy value where sums
//! need that, and otherwise the code of its outcome.

use std::collections::BTreeSet;

use mexer_lang::Outcome;

use super::input::Reader;
use super::moves::Successor;
use super::{Game, cell, globals, ty_of};
use crate::answers::code;
use crate::ir::{Node, Op, Over, Stmt, Term, Ty};
use crate::lower::Lowering;
use crate::plan::{Axis, Plan, Walk};
use mexer_analysis::Interval;

#[derive(Clone, Copy)]
pub struct Search<'a, 'p> {
    pub(super) game: Game<'a>,
    pub(super) plan: &'p Plan,
}

pub fn coded(outcome: Outcome) -> Term {
    Term::int(code(outcome))
}

pub fn write<'a>(out: &mut Lowering<'a>, reader: Reader<'a, '_>, plan: &Plan) {
    let search = Search { game: reader.game, plan };
    let prepare = |out: &mut Lowering<'a>| plan.shared.then(|| search.store(out)).flatten();
    reader.main(out, prepare, |out, shared| {
        let value = search.test_value(out, shared);
        let value = if plan.draws { out.declare("result", value) } else { value };
        (value.clone().equals(Term::int(0)), plan.draws.then(|| value.equals(coded(Outcome::Draw))))
    });
}

impl<'a> Search<'a, '_> {
    fn all(self) -> BTreeSet<usize> {
        (0..self.game.rules.variables.len()).collect()
    }

    pub(super) fn position(self, out: &Lowering<'a>) -> Vec<Term> {
        globals(&out.scope).split_off(self.game.rules.param_count)
    }

    pub fn key(position: &[Term]) -> Term {
        if let [only] = position { only.clone() } else { Term::tuple(position.to_vec()) }
    }

    pub(super) fn key_type(self) -> Ty {
        let variables = self.game.rules.position_variables();
        Self::key(
            &variables.iter().map(|variable| Term::zero(&ty_of(variable))).collect::<Vec<_>>(),
        )
        .ty
    }

    /// What keeps the values of positions, before any start is known.
    fn store(self, out: &mut Lowering<'a>) -> Option<Term> {
        match &self.plan.walk {
            Walk::Sweep(axes) => {
                let table = self.game.test_function(
                    out,
                    "tabulate",
                    Ty::table(self.plan.largest_value),
                    &self.all(),
                    Vec::new(),
                    |out, _| {
                        let table = self.sweep(out, axes, &fixed_sizes(axes));
                        out.push(Stmt::Return(table));
                    },
                );
                Some(out.declare("table", table))
            }
            Walk::DepthFirst => Some(self.memo(out)),
            Walk::Retrograde => None,
        }
    }

    fn memo(self, out: &mut Lowering<'a>) -> Term {
        out.declare("memo", Term::zero(&Ty::Map(self.key_type().into())))
    }

    fn test_value(self, out: &mut Lowering<'a>, shared: Option<Term>) -> Term {
        let (game, all) = (self.game, self.all());
        let more = shared
            .map(|store| (if matches!(store.ty, Ty::Map(_)) { "memo" } else { "table" }, store));
        game.test_function(
            out,
            "start_value",
            Ty::Int,
            &all,
            more.into_iter().collect(),
            |out, mut more| {
                let store = more.pop().or_else(|| match &self.plan.walk {
                    Walk::Sweep(axes) if game.is_sum() => {
                        Some(self.sweep(out, axes, &fixed_sizes(axes)))
                    }
                    Walk::DepthFirst => Some(self.memo(out)),
                    _ => None,
                });
                let total = game.is_sum().then(|| out.declare("total", Term::int(0)));
                let mut search = None;
                game.each_start(out, &all, &mut |out| {
                    let start = self.position(out);
                    let value = match (&self.plan.walk, &store) {
                        (Walk::Sweep(axes), Some(table)) => {
                            table.clone().at(cell(&start, &fixed_sizes(axes)))
                        }
                        (Walk::Sweep(axes), None) => {
                            let sizes = sizes_from(axes, &start);
                            self.sweep(out, axes, &sizes).at(cell(&start, &sizes))
                        }
                        (Walk::DepthFirst, Some(memo)) => {
                            let name =
                                search.get_or_insert_with(|| self.depth_first(out, &memo.ty));
                            Term::new(
                                Node::Call(name.clone()),
                                Ty::Int,
                                [globals(&out.scope), vec![memo.clone()]].concat(),
                            )
                        }
                        _ => self.retrograde(out, &start),
                    };
                    match &total {
                        Some(total) => out.set(total, total.clone() ^ value),
                        None => out.push(Stmt::Return(value)),
                    }
                });
                total.into_iter().for_each(|total| out.push(Stmt::Return(total)));
            },
        )
    }

    /// The names and types of the variables, for the signature of a function of a position.
    pub(super) fn signature(self) -> Vec<(&'a str, Ty)> {
        self.game
            .rules
            .variables
            .iter()
            .map(|variable| (&*variable.name, ty_of(variable)))
            .collect()
    }

    /// Puts the first of a function's `variables` in scope as the position, and returns the rest.
    pub(super) fn enter(self, out: &mut Lowering<'a>, mut variables: Vec<Term>) -> Vec<Term> {
        let rest = variables.split_off(self.game.rules.variables.len());
        out.scope.globals =
            variables.into_iter().map(|variable| Some(out.binding(variable))).collect();
        rest
    }

    /// Returns the value of the position in scope, given how to find those of later ones.
    pub(super) fn evaluate(
        self,
        out: &mut Lowering<'a>,
        later: &dyn Fn(&Lowering<'a>, &[Term]) -> Term,
    ) {
        let (game, rules) = (self.game, self.game.rules);
        for ending in &rules.endings {
            let over = out.condition(&ending.condition);
            out.push(Stmt::when(over, [Stmt::Return(coded(ending.outcome))]));
        }
        if self.plan.grundy {
            let options = out.declare("options", Term::zero(&Ty::Int.list()));
            game.each_move(out, &mut |out, result| {
                let value = self.sum(out, &result, later);
                out.push(Stmt::Push(options.clone(), value));
            });
            return out.push(Stmt::Return(Term::op(Op::Mex, Ty::Int, [options])));
        }
        let moved = rules.misere.then(|| out.declare("moved", Term::bool(false)));
        let can_draw = self.plan.draws.then(|| out.declare("can_draw", Term::bool(false)));
        game.each_move(out, &mut |out, result| {
            let mut value = self.sum(out, &result, later);
            if let Some(can_draw) = &can_draw {
                value = out.declare("reply", value);
                let drawn = value.clone().equals(coded(Outcome::Draw));
                out.push(Stmt::when(drawn, [Stmt::Set(can_draw.clone(), Term::bool(true))]));
            }
            out.push(Stmt::when(
                value.equals(coded(Outcome::Lose)),
                [Stmt::Return(coded(Outcome::Win))],
            ));
            moved.iter().for_each(|moved| out.set(moved, Term::bool(true)));
        });
        let worst =
            moved.unwrap_or(Term::bool(true)).choose(coded(Outcome::Lose), coded(Outcome::Win));
        out.push(Stmt::Return(
            can_draw.unwrap_or(Term::bool(false)).choose(coded(Outcome::Draw), worst),
        ));
    }

    fn sum(
        self,
        out: &mut Lowering<'a>,
        result: &Successor,
        later: &dyn Fn(&Lowering<'a>, &[Term]) -> Term,
    ) -> Term {
        if let Successor::Parts(parts) = result {
            return parts.iter().fold(Term::int(0), |total, part| total ^ later(out, part));
        }
        let total = out.declare("total", Term::int(0));
        self.game.each_part(out, result, &mut |out, part| {
            out.set(&total, total.clone() ^ later(out, part))
        });
        total
    }

    /// Fills a table in an order in which every move leads to a cell that is already filled.
    fn sweep(self, out: &mut Lowering<'a>, axes: &[Axis], sizes: &[Term]) -> Term {
        let cells = sizes.iter().cloned().fold(Term::int(1), |all, size| all * size);
        out.facts.hold(&Interval::point(self.plan.cells));
        let ty = Ty::table(self.plan.largest_value);
        let table = out.declare("table", Term::op(Op::Filled, ty, [cells, Term::int(0)]));
        let mut order: Vec<_> = (0..axes.len()).collect();
        order.sort_by_key(|&i| axes[i].rank);
        out.within(out.scope.clone(), |out| self.fill(out, &order, axes, sizes, &table));
        table
    }

    fn fill(
        self,
        out: &mut Lowering<'a>,
        order: &[usize],
        axes: &[Axis],
        sizes: &[Term],
        table: &Term,
    ) {
        let rules = self.game.rules;
        let Some((&i, inner)) = order.split_first() else {
            let position = self.position(out);
            let legal = self.game.meets_where(out, &position);
            return out.when(legal, |out| {
                let value = self.cell_value(out, sizes, table);
                let value = out.declare("value", value);
                out.push(Stmt::Store(table.clone(), cell(&position, sizes), value));
            });
        };
        let (from, to) = (Term::int(axes[i].least), sizes[i].clone());
        let over = if axes[i].rises {
            Over::Down(to - Term::int(1), from)
        } else {
            Over::Range { from, to, inclusive: false }
        };
        out.repeat(&rules.position_variables()[i].name, over, |out, variable| {
            out.scope.globals[rules.param_count + i] = Some(out.binding(variable));
            self.fill(out, inner, axes, sizes, table);
        });
    }

    fn cell_value(self, out: &mut Lowering<'a>, sizes: &[Term], table: &Term) -> Term {
        let names = self.signature().into_iter().map(|(name, _)| name);
        let mut args: Vec<_> = names.zip(globals(&out.scope)).collect();
        args.push(("table", table.clone()));
        args.extend(sizes.iter().map(|size| ("width", size.clone())));
        out.call_new("evaluate", args, Ty::Int, |out, variables| {
            let mut passed = self.enter(out, variables);
            let table = passed.remove(0);
            let known = |(size, passed): (&Term, Term)| {
                if size.as_int().is_some() { size.clone() } else { passed }
            };
            let sizes: Vec<_> = sizes.iter().zip(passed).map(known).collect();
            self.evaluate(out, &|_, part| table.clone().at(cell(part, &sizes)));
        })
    }
}

fn fixed_sizes(axes: &[Axis]) -> Vec<Term> {
    axes.iter().map(|axis| Term::int(axis.size)).collect()
}

/// A variable that never grows needs no more cells than its value at the start.
fn sizes_from(axes: &[Axis], start: &[Term]) -> Vec<Term> {
    let size = |(axis, value): (&Axis, &Term)| {
        if axis.never_grows { value.clone() + Term::int(1) } else { Term::int(axis.size) }
    };
    axes.iter().zip(start).map(size).collect()
}

//! Retrograde analysis, for games in which play may go round in circles.

use mexer_lang::{CompareOp, Outcome};

use super::search::{Search, coded};
use crate::ir::{Op, Over, Stmt, Term, Ty};
use crate::lower::Lowering;

impl<'a> Search<'a, '_> {
    /// Lists all that can be reached, then passes outcomes back from the ends. The rest is drawn.
    pub fn retrograde(self, out: &mut Lowering<'a>, start: &[Term]) -> Term {
        let key = Self::key(start);
        let ints = |out: &mut Lowering<'a>, name| out.declare(name, Term::zero(&Ty::Int.list()));
        let graph = Graph {
            numbers: out.declare("numbers", Term::zero(&Ty::Map(key.ty.clone().into()))),
            positions: out.declare("positions", Term::zero(&key.ty.clone().list())),
            parents: out.declare("parents", Term::zero(&Ty::Int.list().list())),
            open_moves: ints(out, "open_moves"),
            outcomes: ints(out, "outcomes"),
            settled: ints(out, "settled"),
        };
        graph.add(out, key);
        out.within(out.scope.clone(), |out| {
            work_through(out, "here", &graph.positions, |out, here| {
                self.expand(out, &graph, &here)
            });
        });
        work_through(out, "done", &graph.settled, |out, done| graph.pass_back(out, done));
        graph.outcomes.at(Term::int(0))
    }

    fn expand(self, out: &mut Lowering<'a>, graph: &Graph, here: &Term) {
        let rules = self.game.rules;
        let values = graph.positions.clone().at(here.clone()).components();
        for (i, value) in (rules.param_count..).zip(values) {
            let variable = out.declare(&rules.variables[i].name, value);
            out.scope.globals[i] = Some(out.binding(variable));
        }
        self.end_or_move(out, graph, here, 0);
    }

    fn end_or_move(self, out: &mut Lowering<'a>, graph: &Graph, here: &Term, tried: usize) {
        let rules = self.game.rules;
        if let Some(ending) = rules.endings.get(tried) {
            let over = out.condition(&ending.condition);
            let (rest, ()) = out.block(|out| self.end_or_move(out, graph, here, tried + 1));
            return out.push(match ending.outcome {
                Outcome::Draw => Stmt::when(!over, rest),
                outcome => Stmt::If(over, graph.settle(here, outcome), rest),
            });
        }
        let open_moves = graph.open_moves.clone().at(here.clone());
        self.game.each_move(out, &mut |out, result| {
            self.game.each_part(out, &result, &mut |out, part| {
                let fresh = graph.positions.clone().length();
                let there = Term::op(
                    Op::Lookup,
                    Ty::Int,
                    [graph.numbers.clone(), Self::key(part), fresh.clone()],
                );
                let there = out.declare("there", there);
                out.when(there.clone().equals(fresh), |out| graph.add(out, Self::key(part)));
                out.push(Stmt::Push(graph.parents.clone().at(there), here.clone()));
                out.set(&open_moves, open_moves.clone() + Term::int(1));
            });
        });
        out.push(Stmt::when(open_moves.equals(Term::int(0)), graph.settle(here, rules.stuck())));
    }
}

/// The variables of a retrograde analysis. The lists are indexed by the numbers of positions.
struct Graph {
    numbers: Term,
    positions: Term,
    parents: Term,
    /// How many moves are not yet known to lose.
    open_moves: Term,
    outcomes: Term,
    /// The positions that are known to be won or lost, in the order of finding.
    settled: Term,
}

impl Graph {
    fn add(&self, out: &mut Lowering<'_>, key: Term) {
        out.push(Stmt::Store(self.numbers.clone(), key.clone(), self.positions.clone().length()));
        out.push(Stmt::Push(self.positions.clone(), key));
        out.push(Stmt::Push(self.parents.clone(), Term::zero(&Ty::Int.list())));
        out.push(Stmt::Push(self.open_moves.clone(), Term::int(0)));
        out.push(Stmt::Push(self.outcomes.clone(), coded(Outcome::Draw)));
    }

    fn settle(&self, position: &Term, outcome: Outcome) -> Vec<Stmt> {
        let set = Stmt::Set(self.outcomes.clone().at(position.clone()), coded(outcome));
        vec![set, Stmt::Push(self.settled.clone(), position.clone())]
    }

    fn pass_back(&self, out: &mut Lowering<'_>, done: Term) {
        let child = out.declare("child", self.settled.clone().at(done));
        let has = |position: &Term, outcome| {
            self.outcomes.clone().at(position.clone()).equals(coded(outcome))
        };
        out.repeat("parent", Over::Each(self.parents.clone().at(child.clone())), |out, parent| {
            let open_moves = self.open_moves.clone().at(parent.clone());
            let all_lose = Stmt::when(
                open_moves.clone().equals(Term::int(0)),
                self.settle(&parent, Outcome::Lose),
            );
            let decide = Stmt::If(
                has(&child, Outcome::Lose),
                self.settle(&parent, Outcome::Win),
                vec![all_lose],
            );
            let count_down = Stmt::Set(open_moves.clone(), open_moves - Term::int(1));
            out.push(Stmt::when(has(&parent, Outcome::Draw), [count_down, decide]));
        });
    }
}

/// A loop over the indices of a list that grows meanwhile.
fn work_through<'a>(
    out: &mut Lowering<'a>,
    hint: &str,
    list: &Term,
    write: impl FnOnce(&mut Lowering<'a>, Term),
) {
    let index = out.declare(hint, Term::int(0));
    let body = out.rounds(|out| {
        write(out, index.clone());
        out.set(&index, index.clone() + Term::int(1));
    });
    out.push(Stmt::While(index.compare(CompareOp::Lt, list.clone().length()), body));
}

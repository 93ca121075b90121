//! What a test prints: the winner, or its `print` lines with their questions about positions.

use std::collections::BTreeSet;
use std::rc::Rc;

use mexer_analysis::{Native, asks_start, queries};
use mexer_lang::{
    Clause, CompareOp, Domain, Expr, ExprKind, Input, MoveRule, Outcome, Query, Rules, Type, Value,
};

use super::game::Game;
use super::parts::Parts;
use super::rule::Source;
use super::search::{Search, Store, coded};
use super::start::Checks;
use crate::ir::{Node, Op, Over, Stmt, Term, Ty};
use crate::lower::{Asker, Lowering, Sink};
use crate::plan::Meaning;

/// What gives the number of a position.
#[derive(Clone)]
pub enum Valuer<'a> {
    /// The losing positions, and perhaps the drawn ones.
    Sets(Source<'a>, Option<Source<'a>>),
    Values(Source<'a>),
    Search(Rc<Search<'a>>, Rc<Store>),
    Parts(Rc<Parts<'a>>),
    /// Nothing does, since no `print` has a query.
    Unasked,
}

impl<'a> Valuer<'a> {
    /// The rule for the losing positions or the values, and any for the drawn ones.
    pub fn sources(&self) -> (Source<'a>, Option<Source<'a>>) {
        match *self {
            Self::Sets(lost, drawn) => (lost, drawn),
            Self::Values(values) => (values, None),
            Self::Search(..) | Self::Parts(_) | Self::Unasked => unreachable!("these have no rule"),
        }
    }
}

/// Whether the player to move loses, and whether the game is drawn otherwise.
pub type Verdict = (Term, Option<Term>);

#[derive(Clone)]
pub struct Questions<'a> {
    pub game: Game<'a>,
    pub checks: &'a Checks<'a>,
    pub valuer: Valuer<'a>,
}

impl<'a> Game<'a> {
    pub fn all_variables(self) -> BTreeSet<usize> {
        (0..self.rules.variables.len()).collect()
    }

    /// Takes the start into scope, unless it is a sum or nothing asks about it.
    pub fn bind_start(self, out: &mut Lowering<'a>) {
        if asks_start(self.input) && !self.is_sum() {
            self.each_start(out, &self.all_variables(), &mut |_| ());
        }
    }

    /// Prints the word for a verdict on the judge's first player.
    pub fn print_verdict(self, out: &mut Lowering<'a>, (lost, drawn): Verdict) {
        let print = |outcome| vec![Stmt::Print(format!("{}\n", self.rules.output.of(outcome)))];
        let otherwise = match drawn {
            Some(drawn) => vec![Stmt::If(drawn, print(Outcome::Draw), print(Outcome::Win))],
            None => print(Outcome::Win),
        };
        out.push(Stmt::If(lost, print(Outcome::Lose), otherwise));
    }
}

impl<'a> Questions<'a> {
    /// Prints the answer to the test in scope, whose params and start are in scope too.
    pub fn answer(self, out: &mut Lowering<'a>) {
        let Game { rules, input, .. } = self.game;
        if input.prints.is_empty() {
            let (lost, drawn) = self.verdict(out, &[]);
            let turn = rules.turn.map(|turn| out.scope.global(turn)).filter(|turn| !turn.is(0));
            let lost = turn.into_iter().fold(lost, |lost, turn| {
                let lost = out.share("lost", lost);
                turn.equals(Term::int(0)).choose(lost.clone(), wins((lost, drawn.clone())))
            });
            return self.game.print_verdict(out, (lost, drawn));
        }
        out.asker = Some(Rc::new(self));
        for print in &input.prints {
            out.clauses(&print.clauses, None, &mut |out| {
                for (i, item) in print.items.iter().enumerate() {
                    if i > 0 {
                        out.push(Stmt::Print(" ".into()));
                    }
                    print_expr(out, item);
                }
                out.push(Stmt::Print("\n".into()));
            });
        }
    }

    fn meaning(&self) -> Meaning {
        match &self.valuer {
            Valuer::Sets(..) | Valuer::Unasked => Meaning::Outcome,
            Valuer::Values(_) if self.game.rules.is_scoring() => Meaning::Score,
            Valuer::Values(_) | Valuer::Parts(_) => Meaning::Grundy,
            Valuer::Search(search, _) => search.plan.meaning,
        }
    }

    /// The number of the position in scope. Sets tell only whether that is a loss.
    fn number(&self, out: &mut Lowering<'a>) -> Term {
        match &self.valuer {
            Valuer::Sets(lost, _) => {
                lost.holds(out, self.game.rules).choose(coded(Outcome::Lose), coded(Outcome::Win))
            }
            Valuer::Values(values) => values.value(out, self.game.rules),
            Valuer::Search(search, store) => search.number(out, store),
            Valuer::Parts(parts) => parts.number(out),
            Valuer::Unasked => unreachable!("there is no query"),
        }
    }

    /// Runs `write` at the position with these values, or at a start that is no sum.
    fn at<T>(
        &self,
        out: &mut Lowering<'a>,
        values: &[Expr],
        write: impl FnOnce(&mut Lowering<'a>) -> T,
    ) -> T {
        let mut scope = out.scope.clone();
        scope.locals.clear();
        for (i, value) in values.iter().enumerate() {
            scope.globals[i] = Some(self.game.bind_to(out, i, value));
        }
        out.within(scope, |out| {
            if !values.is_empty() {
                self.checks.write_for_query(out, self.game.rules);
            }
            write(out)
        })
    }

    fn total(&self, out: &mut Lowering<'a>, values: &[Expr]) -> Term {
        if !values.is_empty() || !self.game.is_sum() {
            return self.at(out, values, |out| self.number(out));
        }
        let total = out.declare("total", Term::int(0));
        self.at(out, values, |out| {
            self.game.each_start(out, &self.game.all_variables(), &mut |out| {
                let value = self.number(out);
                out.set(&total, total.clone() ^ value);
            });
        });
        total
    }

    fn verdict(&self, out: &mut Lowering<'a>, values: &[Expr]) -> Verdict {
        let rules = self.game.rules;
        if let Valuer::Sets(lost, drawn) = self.valuer {
            return self.at(out, values, |out| {
                let lost = lost.holds(out, rules);
                let Some(drawn) = drawn else { return (lost, None) };
                let lost = out.share("lost", lost);
                (
                    lost.clone(),
                    Some(out.choose(lost, |_| Term::bool(false), |out| drawn.holds(out, rules))),
                )
            });
        }
        let number = self.total(out, values);
        if self.meaning() == Meaning::Score {
            let number = out.share("value", number);
            return (number.clone().below(Term::int(0)), Some(number.equals(Term::int(0))));
        }
        let draws = matches!(&self.valuer, Valuer::Search(search, _) if search.plan.draws);
        (
            number.clone().equals(coded(Outcome::Lose)),
            draws.then(|| number.equals(coded(Outcome::Draw))),
        )
    }

    /// Runs `sink` on the best moves of the position in scope. In a sum, it is the part at `index`.
    /// Those moves are worth `wanted`.
    fn best_here(
        &self,
        out: &mut Lowering<'a>,
        index: Option<Term>,
        wanted: Term,
        sink: Sink<'_, 'a>,
    ) {
        let game = self.game;
        if let Valuer::Parts(parts) = &self.valuer
            && let Some(moves) = parts.solved_moves(out, &wanted)
        {
            return out.repeat("best", Over::Each(moves), |out, own| {
                let part = index.map(|index| Term::new(Node::List, own.ty.clone(), [index]));
                let join = |own: Term, part| Term::op(Op::Concat, own.ty.clone(), [part, own]);
                sink(out, part.into_iter().fold(own, join));
            });
        }
        game.unless_over(out, &mut |_, _| (), &mut |out| {
            for (number, rule) in game.rules.moves.iter().enumerate() {
                game.each_choice(out, number, &mut |out, result| {
                    let chosen =
                        rule.chosen().into_iter().map(|i| out.scope.locals[i].term.clone());
                    let items: Vec<_> =
                        index.iter().cloned().chain([Term::int(number)]).chain(chosen).collect();
                    let item = if chooses_numbers(rule) {
                        Term::new(Node::List, Ty::Int.list(), items)
                    } else {
                        Term::tuple(items)
                    };
                    let worth = game.worth(out, rule, &result, &|out| self.number(out));
                    out.when(worth.equals(wanted.clone()), |out| sink(out, item));
                });
            }
        });
    }
}

fn wins((lost, drawn): Verdict) -> Term {
    drawn.into_iter().fold(!lost, |wins, drawn| wins.and(!drawn))
}

impl<'a> Asker<'a> for Questions<'a> {
    fn ask(&self, out: &mut Lowering<'a>, query: Query, values: &[Expr]) -> Term {
        match query {
            Query::Wins => wins(self.verdict(out, values)),
            Query::Loses => self.verdict(out, values).0,
            _ => self.total(out, values),
        }
    }

    fn each_best(&self, out: &mut Lowering<'a>, values: &[Expr], sink: Sink<'_, 'a>) {
        if !values.is_empty() || !self.game.is_sum() {
            return self.at(out, values, |out| {
                let wanted =
                    if self.meaning() == Meaning::Score { self.number(out) } else { Term::int(0) };
                let wanted = out.share("value", wanted);
                self.best_here(out, self.game.is_sum().then(|| Term::int(0)), wanted, sink);
            });
        }
        let (total, index) = (self.total(out, values), out.declare("part", Term::int(0)));
        self.at(out, values, |out| {
            self.game.each_start(out, &self.game.all_variables(), &mut |out| {
                let own = self.number(out);
                let wanted = out.declare("wanted", total.clone() ^ own);
                self.best_here(out, Some(index.clone()), wanted, sink);
                out.set(&index, index.clone().plus(1));
            });
        });
    }
}

/// Whether all that a player chooses in such a move is integers.
fn chooses_numbers(rule: &MoveRule) -> bool {
    let domains: Vec<_> = rule.clauses.iter().filter(|clause| clause.binder().is_some()).collect();
    rule.chosen().into_iter().all(|i| match domains[i] {
        Clause::For(_, Domain::Each(of) | Domain::Part { of, .. }) => {
            matches!(of.ty.element(), Some(Type::Int | Type::Never))
        }
        clause => matches!(clause, Clause::For(_, Domain::Range { .. })),
    })
}

/// Whether a program can do all that the `print` lines do with `best()`. A move that holds a text
/// or a list has no type, so it can only be counted or printed.
pub fn can_hold_best(rules: &Rules, input: &Input) -> bool {
    let is_best = |expr: &&Expr| matches!(expr.kind, ExprKind::Query(Query::Best, _));
    let items = input.prints.iter().flat_map(|print| &print.items);
    let clauses = input.prints.iter().flat_map(|print| &print.clauses).flat_map(Clause::exprs);
    let counted =
        items.clone().chain(clauses).flat_map(Expr::walk).filter_map(|expr| match &expr.kind {
            ExprKind::Builtin(mexer_lang::Builtin::Len, of) => Some(&of[0]),
            _ => None,
        });
    rules.moves.iter().all(chooses_numbers)
        || items.chain(counted).filter(is_best).count()
            == queries(input).filter(|own| own.0 == Query::Best).count()
}

/// Lists at any depth are separated by spaces.
fn print_expr(out: &mut Lowering<'_>, expr: &Expr) {
    match &expr.kind {
        ExprKind::If(test, yes, no) => {
            let test = out.condition(test);
            let [(yes, ()), (no, ())] =
                [yes, no].map(|side| out.block(|out| print_expr(out, side)));
            out.push(Stmt::If(test, yes, no));
        }
        ExprKind::Call(_, helper, args)
            if Native::of(&out.scope.helpers[*helper]) == Some(Native::Join)
                && let ExprKind::Comprehension(item, clauses) = &args[0].kind =>
        {
            out.clauses(clauses, None, &mut |out| print_expr(out, item));
        }
        ExprKind::Comprehension(item, clauses) => {
            let started = out.declare("started", Term::bool(false));
            out.clauses(clauses, None, &mut |out| {
                separate(out, &started);
                print_expr(out, item);
            });
        }
        ExprKind::Query(Query::Best, _) => {
            let started = out.declare("started", Term::bool(false));
            out.each(expr, None, &mut |out, item| {
                separate(out, &started);
                print(out, item);
            });
        }
        ExprKind::Const(Value::Text(text)) => out.push(Stmt::Print(text.to_string())),
        _ => {
            let value = out.term(expr);
            print(out, value);
        }
    }
}

fn separate(out: &mut Lowering<'_>, started: &Term) {
    out.push(Stmt::when(started.clone(), [Stmt::Print(" ".into())]));
    out.set(started, Term::bool(true));
}

fn print(out: &mut Lowering<'_>, value: Term) {
    match (&value.node, &value.ty) {
        (Node::Text(text), _) => out.push(Stmt::Print(text.clone())),
        (Node::Choose, Ty::Text) => {
            let [test, yes, no] = [0, 1, 2].map(|i| value.args[i].clone());
            let [(yes, ()), (no, ())] = [yes, no].map(|side| out.block(|out| print(out, side)));
            out.push(Stmt::If(test, yes, no));
        }
        (_, Ty::Bool) => {
            print(out, value.choose(Term::text("true".chars()), Term::text("false".chars())))
        }
        (Node::List | Node::Tuple, _) => {
            for (i, item) in value.args.into_iter().enumerate() {
                if i > 0 {
                    out.push(Stmt::Print(" ".into()));
                }
                print(out, item);
            }
        }
        (_, Ty::List(_)) => {
            let list = out.share("items", value);
            out.repeat("i", Over::count(list.clone().length()), |out, i| {
                out.push(Stmt::when(
                    i.clone().compare(CompareOp::Gt, Term::int(0)),
                    [Stmt::Print(" ".into())],
                ));
                print(out, list.at(i));
            });
        }
        _ => out.push(Stmt::Write(value)),
    }
}

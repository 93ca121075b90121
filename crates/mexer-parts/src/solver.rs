//! Takes each position to the kind of game that suits it, and keeps what serves the next.

use std::borrow::Cow;

use mexer_lang::{
    Budget, Clause, EvalError, Evaluator, Exhausted, Expr, ExprKind, Fuel, Int, Outcome, Position,
    Query, Rules, Start, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::conflicts::{Reduced, reduce};
use crate::ground::{Grounder, Layout, Role, is_plain_play, roles};
use crate::kayles::Kayles;
use crate::listing::{Structure, Weighted};
use crate::net::Nets;
use crate::regions::Regions;
use crate::stop::{Meter, Result, Stop, or_else, require};
use crate::term::Term;
use crate::tokens::{Weights, changing};
use crate::walk;

/// The work of copying the rules, and of writing the number and the weight of a cell into them.
const COPYING: Fuel = Fuel(20_000);
const COPYING_CELL: Fuel = Fuel(300);

/// Settles positions of one game exactly, where their moves show a structure that spares the search.
pub struct Parts<'a> {
    rules: &'a Rules,
    roles: Vec<Role>,
    /// The moves for the constants and the lengths of the last position.
    nets: Nets,
    kayles: Kayles,
    /// The last resort, if the rules allow it.
    regions: Option<Regions>,
    /// The last position of a walker, and whether each place that is settled with its marks is lost.
    walked: (Vec<Value>, FxHashMap<Vec<Value>, bool>),
}

/// What is found of a position.
enum Found {
    Grundy(i64),
    Outcome(Outcome),
}

fn losing_if(is_lost: bool) -> Outcome {
    if is_lost { Outcome::Lose } else { Outcome::Win }
}

/// That of every ending.
fn result(rules: &Rules) -> Outcome {
    rules.endings.first().map_or(Outcome::Lose, |own| own.outcome)
}

/// Whether it is `best()` of the start.
fn is_best(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Query(Query::Best, values) if values.is_empty())
}

fn printed_nodes(rules: &Rules) -> impl Iterator<Item = &Expr> {
    let prints = rules.input.iter().flat_map(|input| &input.prints);
    let exprs = prints.flat_map(|own| own.clauses.iter().flat_map(Clause::exprs).chain(&own.items));
    exprs.flat_map(Expr::walk)
}

fn asks_for_moves(rules: &Rules) -> bool {
    printed_nodes(rules).any(is_best)
}

fn replace_best(expr: &mut Expr, best: &ExprKind) {
    if is_best(expr) {
        expr.kind = best.clone();
    }
    expr.children_mut().into_iter().for_each(|child| replace_best(child, best));
}

impl<'a> Parts<'a> {
    /// `None` if it can be seen from the rules alone that no position will suit.
    pub fn new(rules: &'a Rules) -> Option<Self> {
        let roles = roles(rules)?;
        // A few numbers have quicker methods, for all but a list of their winning moves.
        let mut changed = rules.variables.iter().zip(&roles).filter(|own| *own.1 != Role::Constant);
        let is_of_use = changed.any(|own| own.0.kind.ty() != Type::Int) || asks_for_moves(rules);
        let regions = Regions::new(rules, &roles);
        let has_kind =
            is_plain_play(rules) && (rules.endings.is_empty() || !roles.contains(&Role::Place));
        (is_of_use && (has_kind || regions.is_some())).then(|| Self {
            rules,
            roles,
            nets: Nets::default(),
            kayles: Kayles::default(),
            regions,
            walked: Default::default(),
        })
    }

    /// With only the kinds that a program can solve.
    pub(crate) fn as_in_programs(rules: &'a Rules) -> Option<Self> {
        Some(Self { regions: None, ..Self::new(rules)? })
    }

    /// It, as the reference evaluator asks for it. A position that does not suit fails with
    /// [`Exhausted::Steps`].
    pub fn within<'s>(&'s mut self, budget: &'s Budget) -> impl mexer_lang::Solver + use<'a, 's> {
        Within { parts: self, budget }
    }

    /// What the `print`s write for a test. It fails as [`within`](Self::within) does.
    pub fn printed(
        &mut self,
        test: &[Value],
        budget: &Budget,
    ) -> std::result::Result<String, EvalError> {
        let rules = match self.with_winning_moves(test, budget) {
            Ok(rules) => Cow::Owned(rules),
            Err(Stop::Unsuited) => Cow::Borrowed(self.rules),
            Err(Stop::Exhausted(reason)) => return Err(reason.into()),
        };
        match self.by_changes(&rules, test, budget) {
            Ok(text) => Ok(text),
            Err(Stop::Unsuited) => {
                // The regions of the start serve all its successors, but those of one serve no other.
                if self.regions.is_some()
                    && asks_for_moves(&rules)
                    && let [start] = &Evaluator::new(&rules, budget).start(test)?[..]
                    && let Err(Stop::Exhausted(reason)) = self.settle(start, budget)
                {
                    return Err(reason.into());
                }
                Evaluator::new(&rules, budget).answer(test, &mut self.within(budget))
            }
            Err(Stop::Exhausted(reason)) => Err(reason.into()),
        }
    }

    /// What `rules` print, if they ask about positions that differ from the start in a few cells.
    fn by_changes(&mut self, rules: &Rules, test: &[Value], budget: &Budget) -> Result<String> {
        let changed: Vec<_> =
            (0..self.roles.len()).filter(|&i| self.roles[i] != Role::Constant).collect();
        let asks_others =
            |own: &Expr| matches!(&own.kind, ExprKind::Query(_, values) if !values.is_empty());
        let [marked] = changed[..] else { return Err(Stop::Unsuited) };
        require(self.roles[marked] == Role::Cells && printed_nodes(rules).any(asks_others))?;
        let (start, meter) = (Evaluator::new(rules, budget).start(test)?, &mut Meter::new(budget));
        let [start] = &start[..] else { return Err(Stop::Unsuited) };
        let net = self.nets.of(self.rules, &self.roles, start, meter)?;
        let weights = net.weights.as_ref().ok_or(Stop::Unsuited)?;
        let grundy = weights.grundy(&net.layout.contents(start, meter)?)?;
        meter.spend(COPYING * 10 + COPYING_CELL.times(net.layout.count()))?;
        let weighted = Weighted { rules, marked, value: &start[marked], weights, grundy };
        let rewritten = weighted.rewritten().ok_or(Stop::Unsuited)?;
        Ok(Evaluator::new(&rewritten, budget).answer(test, &mut self.within(budget))?)
    }

    /// The rules with the list in place of `best()`, on stairs: their moves are too many to try.
    fn with_winning_moves(&mut self, test: &[Value], budget: &Budget) -> Result<Rules> {
        require(asks_for_moves(self.rules) && !self.roles.contains(&Role::Place))?;
        let (start, meter) =
            (Evaluator::new(self.rules, budget).start(test)?, &mut Meter::new(budget));
        let mut total = 0;
        for part in &start {
            let net = self.nets.of(self.rules, &self.roles, part, meter)?;
            let Some(stairs @ Weights::Stairs(_)) = &net.weights else {
                return Err(Stop::Unsuited);
            };
            total ^= stairs.grundy(&net.layout.contents(part, meter)?)?;
        }
        meter.spend(COPYING)?;
        let (mut rules, mut best) = (self.rules.for_rewriting(), Vec::new());
        let input = rules.input.as_mut().map_err(|_| Stop::Unsuited)?;
        let is_sum = matches!(input.start, Start::Split(_));
        for (index, part) in start.iter().enumerate() {
            let net = self.nets.of(self.rules, &self.roles, part, meter)?;
            let Some(Weights::Stairs(is_odd)) = &net.weights else { return Err(Stop::Unsuited) };
            let found =
                changing(&net.moves, is_odd, &net.layout.contents(part, meter)?, total, meter)?;
            let named = |own| {
                Value::List(is_sum.then(|| Value::int(index)).into_iter().chain(own).collect())
            };
            best.extend(found.into_iter().map(named));
        }
        let best = ExprKind::Const(Value::List(best.into()));
        for print in &mut input.prints {
            for expr in print.clauses.iter_mut().flat_map(Clause::exprs_mut).chain(&mut print.items)
            {
                replace_best(expr, &best);
            }
        }
        Ok(rules)
    }

    /// Fails as [`within`](Self::within) does, unless the position is of this kind.
    pub(crate) fn require_kind(
        &mut self,
        kind: &Structure,
        position: &[Value],
        budget: &Budget,
    ) -> std::result::Result<(), Exhausted> {
        let mut check = |meter: &mut Meter| {
            if let Structure::Walk { .. } = kind {
                return self.walk(position, meter).map(drop);
            }
            let net = self.nets.of(self.rules, &self.roles, position, meter)?;
            match (kind, &net.weights) {
                (Structure::Conflicts { .. }, _) => {
                    let contents = net.layout.contents(position, meter)?;
                    reduce(&net.moves, (&net.ending, result(self.rules)), &contents, meter)
                        .map(drop)
                }
                (Structure::Tokens, Some(Weights::Tokens(_)))
                | (Structure::Stairs { .. }, Some(Weights::Stairs(_))) => Ok(()),
                (Structure::Coins { head }, Some(Weights::Coins(_, sides))) => {
                    require(*head == sides[0])
                }
                _ => require(net.moves.is_empty()),
            }
        };
        check(&mut Meter::new(budget)).map_err(|stop| match stop {
            Stop::Unsuited => Exhausted::Steps,
            Stop::Exhausted(reason) => reason,
        })
    }

    fn settle(&mut self, position: &[Value], budget: &Budget) -> Result<Found> {
        let meter = &mut Meter::new(budget);
        let Self { rules, roles, regions, .. } = self;
        if roles.contains(&Role::Place) {
            // The number may be the turn, or else the place of a walker.
            let regions = regions.as_mut().ok_or(Stop::Unsuited);
            let is_lost = regions.and_then(|own| own.is_lost(rules, roles, position, meter));
            let is_lost = or_else(is_lost, || {
                require(is_plain_play(self.rules)).and_then(|()| self.walk(position, meter))
            });
            return is_lost.map(|own| Found::Outcome(losing_if(own)));
        }
        let net = self.nets.of(rules, roles, position, meter)?;
        let contents = net.layout.contents(position, meter)?;
        let added =
            net.weights.as_ref().ok_or(Stop::Unsuited).and_then(|own| own.grundy(&contents));
        let by_kind = or_else(added.map(Found::Grundy), || {
            // To find that the moves are no conflicts may take longer than the answer.
            require(!regions.as_ref().is_some_and(|own| own.has_served(net, &contents)))?;
            let value = match reduce(&net.moves, (&net.ending, result(rules)), &contents, meter)? {
                Reduced::Decided(outcome) => return Ok(Found::Outcome(outcome)),
                Reduced::Graph(graph) => self.kayles.grundy(&graph, meter)?,
            };
            Ok(match net.ending {
                Term::Const(_) => Found::Grundy(value.into()),
                _ => Found::Outcome(losing_if(value == 0)),
            })
        });
        or_else(by_kind, || {
            let value = regions.as_mut().ok_or(Stop::Unsuited)?.grundy(net, &contents, meter)?;
            Ok(Found::Grundy(value.into()))
        })
    }

    /// Whether the player to move loses.
    fn walk(&mut self, position: &[Value], meter: &mut Meter) -> Result<bool> {
        let variables = || self.roles.iter().zip(position);
        let place: Vec<_> =
            variables().filter(|own| *own.0 == Role::Place).map(|own| own.1.clone()).collect();
        let is_same = |last: &[Value]| {
            variables().zip(last).all(|((role, a), b)| *role == Role::Place || a.is_same(b))
        };
        if self.walked.0.is_empty() || !is_same(&self.walked.0) {
            self.walked = (position.to_vec(), FxHashMap::default());
        }
        if !self.walked.1.contains_key(&place) {
            let mut layout = Layout::new(&self.roles, position, meter)?;
            let mut grounder = Grounder::new(self.rules, &mut layout, meter.budget)?;
            self.walked.1.extend(walk::losing(&mut grounder, position, &place, meter)?);
        }
        Ok(self.walked.1[&place])
    }
}

struct Within<'s, 'a> {
    parts: &'s mut Parts<'a>,
    budget: &'s Budget,
}

impl Within<'_, '_> {
    fn settle(&mut self, position: &Position) -> std::result::Result<Found, Exhausted> {
        self.parts.settle(position, self.budget).map_err(|stop| match stop {
            Stop::Unsuited => Exhausted::Steps,
            Stop::Exhausted(reason) => {
                if reason == Exhausted::Memory {
                    self.parts.kayles = Kayles::default();
                    self.parts.regions = None;
                }
                reason
            }
        })
    }
}

impl mexer_lang::Solver for Within<'_, '_> {
    fn outcome(&mut self, position: &Position) -> std::result::Result<Outcome, EvalError> {
        Ok(match self.settle(position)? {
            Found::Grundy(value) => losing_if(value == 0),
            Found::Outcome(outcome) => outcome,
        })
    }

    fn grundy(&mut self, position: &Position) -> std::result::Result<Int, EvalError> {
        match self.settle(position)? {
            Found::Grundy(value) => Ok(value.into()),
            Found::Outcome(_) => Err(Exhausted::Steps.into()),
        }
    }

    fn value(&mut self, _: &Position) -> std::result::Result<Int, EvalError> {
        Err(Exhausted::Steps.into())
    }
}

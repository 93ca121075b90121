//! Decides the obligations at every position of one shape, and replays what fails.

use mexer_lang::{Budget, Builtin, Expr, ExprKind, Kind, Position, Rules, Slot, Type, Value};

use super::lower::{Game, Shape, Symbolic};
use super::obligation::{Breach, Cause, Obligation, Writer};
use super::solver::{Model, Solver};
use super::term::Vars;
use crate::logic::{Lowered, outside};
use crate::referee::Referee;
use crate::verdict::{Attempt, Failure};
use crate::{Claim, Flaw, Measure, Refutation, Rule, Unknown};

/// How deep lemmas nest: a witness, and what is true of the rest of the list.
const DEPTH: usize = 2;

/// A claim about a game.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub rules: &'a Rules,
    pub claim: &'a Claim,
    pub budget: &'a Budget,
}

/// What became of the obligations of a claim, other than the measure.
pub(super) enum Finding {
    /// They hold. These are their statements.
    Holds(Vec<String>),
    /// The claim is false unless the game has draws.
    Doubt(Refutation),
    /// One could not be shown, nor replayed. The lists of its model have these lengths.
    Open(Vec<usize>),
}

impl Problem<'_> {
    pub fn examine(self, shape: &Shape) -> Attempt<Finding> {
        let vars = Vars::default();
        let mut game = Game::new(self.rules, shape, &vars, self.budget)?;
        let obligations = Writer { game: &mut game, vars: &vars }.of_claim(self.claim)?;
        for obligation in &obligations {
            let Some((breach, model)) = self.breach(obligation, &game, &vars)? else { continue };
            if *shape == Shape::Any {
                return Ok(Finding::Open(lengths(&game, &model)?));
            }
            return self.replay(&game, breach, &model).map(Finding::Doubt);
        }
        Ok(Finding::Holds(obligations.into_iter().map(|obligation| obligation.statement).collect()))
    }

    /// The statement of the measure, if it is shown. The rules must have no faults at this shape.
    pub fn falls(self, shape: &Shape, measure: &Measure) -> Lowered<Option<String>> {
        self.shows(shape, |writer| writer.of_measure(measure))
    }

    /// The statement that no move from this shape leads to a greater length, if it is shown.
    pub fn stays_within(self, shape: &Shape, longest: usize) -> Lowered<Option<String>> {
        self.shows(shape, |writer| Ok(writer.stays_within(longest)))
    }

    pub fn has_positions(self, shape: &Shape) -> Lowered<bool> {
        self.shows(shape, |writer| Ok(writer.is_empty())).map(|empty| empty.is_none())
    }

    /// The statement that no position has a greater length, if it is shown.
    pub fn is_within(self, longest: usize) -> Lowered<Option<String>> {
        let (mut positions, vars) = (self.rules.clone(), Vars::default());
        (positions.moves, positions.endings) = Default::default();
        let mut game = Game::new(&positions, &Shape::Any, &vars, self.budget)?;
        let obligation = Writer { game: &mut game, vars: &vars }.is_within(longest);
        Ok(self.breach(&obligation, &game, &vars)?.is_none().then(|| obligation.statement.clone()))
    }

    fn shows(
        self,
        shape: &Shape,
        write: impl FnOnce(&mut Writer<'_, '_>) -> Lowered<Obligation>,
    ) -> Lowered<Option<String>> {
        let vars = Vars::default();
        let mut game = Game::new(self.rules, shape, &vars, self.budget)?;
        game.take_faults();
        let obligation = write(&mut Writer { game: &mut game, vars: &vars })?;
        Ok(self.breach(&obligation, &game, &vars)?.is_none().then(|| obligation.statement.clone()))
    }

    /// The first breach that is not ruled out, with a model of it.
    fn breach<'o>(
        self,
        obligation: &'o Obligation,
        game: &Game<'_>,
        vars: &Vars,
    ) -> Lowered<Option<(&'o Breach, Model)>> {
        let bags = if self.minds_order() { &game.bags[..] } else { &[] };
        for breach in &obligation.breaches {
            let solver = Solver::new(self.rules, self.budget, vars, bags);
            if let Some(model) = solver.model(&breach.goal, DEPTH)? {
                return Ok(Some((breach, model)));
            }
        }
        Ok(None)
    }

    /// Whether it may help to know that bags ascend. Leaving that out is sound, and faster.
    fn minds_order(self) -> bool {
        let formulas = || self.claim.rules().filter_map(Rule::as_formula);
        let helpers =
            self.rules.helpers.iter().chain(formulas().flat_map(|formula| formula.helpers()));
        let exprs = self.rules.exprs().chain(formulas().map(|formula| formula.expr()));
        let is_local = |expr: &Expr| matches!(expr.kind, ExprKind::Var(_, Slot::Local(_)));
        let is_fixed = |place: &Expr| !place.walk().any(is_local);
        exprs.chain(helpers.map(|helper| &helper.body)).flat_map(Expr::walk).any(|expr| match &expr
            .kind
        {
            ExprKind::Index(_, place) => !is_local(place),
            ExprKind::Slice(_, from, to) => from.iter().chain(to).any(|end| is_fixed(end)),
            ExprKind::Builtin(Builtin::Remove, args) => args.last().is_some_and(is_fixed),
            kind => matches!(kind, ExprKind::Builtin(Builtin::Last, _)),
        })
    }

    /// What the evaluator makes of a model. `Ok` stands only if there are no draws.
    fn replay(self, game: &Game<'_>, breach: &Breach, model: &Model) -> Attempt<Refutation> {
        let values = self.rules.variables.iter().zip(&game.here);
        let values = values.map(|(variable, value)| read(game, value, &variable.kind.ty(), model));
        let position = Position(values.collect::<Lowered<_>>()?);
        let mut referee = Referee::new(self.rules, self.claim, self.budget);
        let unreached = match &breach.cause {
            Cause::Fault => return Err(referee.fault_at(position).into()),
            Cause::Move(index) => {
                let case = &game.cases[*index];
                let choice = case.choice.iter().map(|(value, ty)| read(game, value, ty, model));
                let played =
                    referee.play(&position, case.rule, &choice.collect::<Lowered<Vec<_>>>()?)?;
                referee.judge_move(&position, played)?;
                None
            }
            Cause::Position => None,
            Cause::NoMoveTo(outcome) => Some(Flaw::NoMoveTo(*outcome)),
            Cause::Misses(value) => Some(Flaw::MissesValue(model.value(value)?)),
        };
        match referee.confirm(position, unreached.filter(|_| breach.goal.is_exact())) {
            Err(Failure::Unknown(Unknown::Suspicious { .. })) if !breach.goal.is_exact() => {
                Ok(outside("a product, or a long range,")?)
            }
            confirmed => confirmed,
        }
    }
}

fn lengths(game: &Game<'_>, model: &Model) -> Lowered<Vec<usize>> {
    let lists = game.here.iter().filter_map(|value| value.clone().sequence().ok());
    lists.map(|list| Ok(model.value(&list.len())?.to_usize().unwrap_or(usize::MAX))).collect()
}

fn read(game: &Game<'_>, value: &Symbolic, ty: &Type, model: &Model) -> Lowered<Value> {
    let elements = match value {
        Symbolic::Scalar(term) if term.is_condition() => return Ok(Value::Bool(model.holds(term))),
        Symbolic::Scalar(term) => return model.value(term).map(Value::Int),
        Symbolic::Sequence(list) => list.elements().map_or_else(|| outside("this choice"), Ok)?,
    };
    let numbers = elements.iter().map(|term| model.value(term)).collect::<Lowered<Vec<_>>>()?;
    if *ty != Type::Text {
        return Ok(Value::list(numbers));
    }
    let letters = numbers.iter().map(|code| game.letters().letter(code.to_usize()?));
    letters
        .collect::<Option<_>>()
        .map_or_else(|| outside("this letter"), |text| Ok(Value::Text(text)))
}

/// The shapes whose greatest length is exactly `longest`, if they are few.
pub(super) fn shapes(rules: &Rules, longest: usize) -> Lowered<Vec<Shape>> {
    const MOST: usize = 1000;
    let mut all = vec![Vec::new()];
    for _ in rules.variables.iter().filter(|variable| variable.kind != Kind::Int) {
        if all.len().saturating_mul(longest) > MOST {
            return outside("so great a number of lengths");
        }
        let longer = |lengths: &Vec<usize>| {
            (0..=longest).map(|n| [&lengths[..], &[n]].concat()).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(longer).collect();
    }
    all.retain(|lengths| lengths.iter().max().unwrap_or(&0) == &longest);
    Ok(all.into_iter().map(Shape::Lengths).collect())
}

//! Decides the obligations at every position of one shape, and replays what fails.

use mexer_lang::{
    ArithOp, Budget, Builtin, Exhausted, Expr, ExprKind, Formula, Kind, Position, Rules, Slot,
    Type, Value,
};

use super::encode::{Question, Writer, exceeds};
use super::lower::{Game, Shape, Symbolic, bad_start, start_without};
use super::solver::{Goal, Model, Searched, Solver};
use crate::logic::{Lowered, outside};
use crate::obligation::{Cause, Finding};
use crate::readable::is_scalar;
use crate::{Attempt, Claim, Failure, Flaw, Measure, Referee, Refutation, Rule, Unknown};
use mexer_smt::lists::Values;
use mexer_terms::{Array, Term, Vars};

/// The greatest bound on lengths that a certificate may settle length by length.
const MOST_BOUNDED: usize = 12;
/// How deep lemmas nest: a witness, and what is true of the rest of the list.
const DEPTH: usize = 2;
/// The longest list that is read from a suggested counterexample.
const MOST_REPLAYED: i64 = 200;

/// A claim about a game.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub rules: &'a Rules,
    pub claim: &'a Claim,
    pub budget: &'a Budget,
}

impl Problem<'_> {
    /// Decides every obligation but the measure's, at one shape.
    pub fn examine(self, shape: &Shape) -> Attempt<Finding> {
        let has_bags = self.rules.variables.iter().any(|own| own.kind == Kind::bag());
        let may_help = *shape == Shape::Any && has_bags && self.minds_order();
        let shape =
            if may_help && self.keeps_order(&Shape::Ordered)? { &Shape::Ordered } else { shape };
        let vars = Vars::default();
        let mut game = Game::new(self.rules, shape, &vars, self.budget)?;
        let obligations = Writer { game: &mut game, vars: &vars }.of_claim(self.claim)?;
        for question in obligations.iter().flat_map(|obligation| &obligation.breaches) {
            let is_general = !matches!(shape, Shape::Lengths(_));
            let mut goal =
                question.extremal.as_ref().filter(|_| is_general).unwrap_or(&question.goal);
            match if is_general {
                goal.search(&game.bags, shape, self.budget)?
            } else {
                Searched::Open
            } {
                Searched::RuledOut => continue,
                Searched::Suggests(values) if let Some(doubt) = self.confirm(&game, &values)? => {
                    return Ok(Err(doubt));
                }
                // These shapes have too many cuts for the automata.
                _ if matches!(shape, Shape::Sorted | Shape::Halves { .. }) => {
                    return Err(Unknown::unsettled().into());
                }
                // The extremal principle costs the automata more than it gives them.
                _ if !self.rules.is_scoring() => goal = &question.goal,
                _ => {}
            }
            let Some(model) = self.model(goal, &game, &vars)? else { continue };
            if is_general {
                return Err(Failure::Unsettled { lengths: lengths(&game, &model)? });
            }
            return match self.replay(&game, question, &model) {
                Err(Failure::Unknown(Unknown::Suspicious { .. })) if !question.goal.is_exact() => {
                    Ok(outside("a product, a divisor, or a long range,")?)
                }
                replayed => replayed.map(Err),
            };
        }
        Ok(Ok(obligations.into_iter().map(|obligation| obligation.statement).collect()))
    }

    /// Whether it is shown that every move leaves each bag in order, as this shape takes it to.
    pub fn keeps_order(self, shape: &Shape) -> Lowered<bool> {
        let write = |writer: &mut Writer<'_, '_>| {
            Ok(writer.game.disorders().map(|wrong| writer.position(wrong.clone())).collect())
        };
        match self.rules_out(self.rules, shape, write) {
            Err(Unknown::Outside(_) | Unknown::Budget(Exhausted::Memory)) => Ok(false),
            shown => shown,
        }
    }

    pub fn examine_all(self, shapes: &[Shape]) -> Attempt<Finding> {
        let mut finding = Ok(Vec::new());
        for shape in shapes {
            if finding.is_ok() {
                finding = self.examine(shape)?;
            }
        }
        Ok(finding)
    }

    /// Whether the measure is shown to fall with every move from these shapes, at which the rules
    /// must have no faults.
    pub fn falls(self, shapes: &[Shape], measure: &Measure) -> Lowered<bool> {
        for shape in shapes {
            match self.rules_out(self.rules, shape, |writer| {
                writer.faults();
                writer.rises(measure.parts())
            }) {
                Ok(true) => {}
                Err(Unknown::Outside(_) | Unknown::Budget(Exhausted::Memory)) => return Ok(false),
                other => return other,
            }
        }
        Ok(true)
    }

    /// Whether it is shown that no move from this shape leads to a greater length.
    pub fn stays_within(self, shape: &Shape, longest: usize) -> Lowered<bool> {
        self.rules_out(self.rules, shape, |writer| {
            Ok(writer.some_move(|i| exceeds(&writer.game.cases[i].next, longest)))
        })
    }

    /// Whether it is shown that no position has this shape.
    pub fn is_empty(self, shape: &Shape) -> Lowered<bool> {
        self.rules_out(self.rules, shape, |writer| Ok(vec![writer.position(Term::truth(true))]))
    }

    /// The statement that no position has a greater length, if it is shown and the length is small.
    pub fn is_within(self, longest: usize) -> Lowered<Option<String>> {
        let mut positions = self.rules.clone();
        (positions.moves, positions.endings) = Default::default();
        let write = |writer: &mut Writer<'_, '_>| {
            let longer = writer.position(exceeds(&writer.game.here, longest));
            Ok(writer.faults().into_iter().chain([longer]).collect())
        };
        let is_shown = longest <= MOST_BOUNDED && self.rules_out(&positions, &Shape::Any, write)?;
        Ok(is_shown.then(|| format!("No position has a length above {longest}.")))
    }

    /// Whether none of the questions that are written has a model.
    fn rules_out(
        self,
        rules: &Rules,
        shape: &Shape,
        write: impl FnOnce(&mut Writer<'_, '_>) -> Lowered<Vec<Question>>,
    ) -> Lowered<bool> {
        let vars = Vars::default();
        let mut game = Game::new(rules, shape, &vars, self.budget)?;
        for question in write(&mut Writer { game: &mut game, vars: &vars })? {
            let bags = self.bags(&game);
            let is_ruled_out = match shape {
                Shape::Lengths(_) => self.model(&question.goal, &game, &vars)?.is_none(),
                Shape::Sorted | Shape::Halves { .. } => {
                    let found = question.goal.search(&game.bags, shape, self.budget)?;
                    matches!(found, Searched::RuledOut)
                }
                _ => is_impossible(self.rules, &question.goal, bags, &vars, self.budget)?,
            };
            if !is_ruled_out {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn model(self, goal: &Goal, game: &Game<'_>, vars: &Vars) -> Lowered<Option<Model>> {
        Solver::new(self.rules, self.budget, vars, self.bags(game)).model(goal, DEPTH)
    }

    fn bags<'g>(self, game: &'g Game<'_>) -> &'g [(Array, Term)] {
        if self.minds_order() { &game.bags } else { &[] }
    }

    /// Fails if the evaluator finds the claim false at the position with these values. A refutation
    /// that it returns stands only if there are no draws.
    fn confirm(self, game: &Game<'_>, values: &Values) -> Attempt<Option<Refutation>> {
        let each = self.rules.variables.iter().zip(&game.here).map(|(variable, value)| {
            let Symbolic::Sequence(list) = value else {
                return values.of(&value.clone().scalar().ok()?).map(Value::int);
            };
            let length = values.of(&list.len()).filter(|&own| own <= MOST_REPLAYED)?;
            let at = |place| values.of(&list.at(&Term::int(place), &Vars::default()).ok()??);
            let numbers = (0..length).map(at).collect::<Option<Vec<_>>>()?;
            let letters = numbers.iter().map(|&code| game.letters().letter(code.try_into().ok()?));
            let mut value = match variable.kind {
                Kind::Text(_) => Value::Text(letters.collect::<Option<_>>()?),
                _ => Value::list(numbers),
            };
            variable.kind.normalize(&mut value);
            Some(value)
        });
        let Some(position) = each.collect::<Option<_>>().map(Position) else { return Ok(None) };
        match Referee::new(self.rules, self.claim, self.budget).confirm(position, None) {
            Err(Failure::Unknown(Unknown::Suspicious { .. } | Unknown::Outside(_))) => Ok(None),
            confirmed => confirmed.map(Some),
        }
    }

    /// Whether it may help to know that bags ascend. Leaving that out is sound, and faster.
    fn minds_order(self) -> bool {
        let formulas = || self.claim.rules().filter_map(Rule::as_formula);
        let helpers =
            self.rules.helpers.iter().chain(formulas().flat_map(|formula| formula.helpers()));
        let exprs = self.rules.exprs().chain(formulas().map(|formula| formula.expr()));
        let is_local = |expr: &Expr| matches!(expr.kind, ExprKind::Var(_, Slot::Local(_)));
        let is_length = |expr: &Expr| matches!(expr.kind, ExprKind::Builtin(Builtin::Len, _));
        let is_fixed = |place: &Expr| !place.walk().any(is_local);
        exprs.chain(helpers.map(|helper| &helper.body)).flat_map(Expr::walk).any(|expr| match &expr
            .kind
        {
            ExprKind::Index(_, place) => !is_local(place) || self.rules.is_scoring(),
            ExprKind::Builtin(Builtin::Count | Builtin::Distinct | Builtin::Reversed, _) => true,
            ExprKind::Arith(ArithOp::Mod, of, _) => !is_fixed(of) && of.walk().any(is_length),
            ExprKind::Slice(_, from, to) => from.iter().chain(to).any(|end| is_fixed(end)),
            ExprKind::Builtin(Builtin::Remove, args) => args.last().is_some_and(is_fixed),
            kind => matches!(kind, ExprKind::Builtin(Builtin::Last, _)),
        })
    }

    /// What the evaluator makes of a model. `Ok` stands only if there are no draws.
    fn replay(self, game: &Game<'_>, breach: &Question, model: &Model) -> Attempt<Refutation> {
        let values = self.rules.variables.iter().zip(&game.here);
        let values = values.map(|(variable, value)| read(game, value, &variable.kind.ty(), model));
        let position = Position(values.collect::<Lowered<_>>()?);
        let mut referee = Referee::new(self.rules, self.claim, self.budget);
        let unreached = match &breach.cause {
            Cause::Fault if breach.goal.is_exact() => {
                return Err(referee.fault_at(position).into());
            }
            Cause::Fault => None,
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
            Cause::Unattained(value) => Some(Flaw::Unattained(model.value(value)?)),
        };
        referee.confirm(position, unreached.filter(|_| breach.goal.is_exact()))
    }
}

/// Whether it is shown that nothing meets the goal.
fn is_impossible(
    rules: &Rules,
    goal: &Goal,
    bags: &[(Array, Term)],
    vars: &Vars,
    budget: &Budget,
) -> Lowered<bool> {
    Ok(match goal.search(bags, &Shape::Any, budget)? {
        Searched::RuledOut => true,
        Searched::Suggests(_) => false,
        Searched::Open => Solver::new(rules, budget, vars, bags).model(goal, DEPTH)?.is_none(),
    })
}

/// Whether a formula is shown to hold at the start of every test.
pub(crate) fn holds_at_starts(rules: &Rules, formula: &Formula, budget: &Budget) -> Lowered<bool> {
    let shown = |used| {
        let vars = Vars::default();
        let goal = Goal::of(start_without(rules, (formula, used), &vars, budget)?);
        is_impossible(rules, &goal, &[], &vars, budget)
    };
    // A limit such as `n * m <= 10**6` seldom matters, and is hard on the solvers.
    let constraint = rules.input.iter().filter_map(|input| input.constraint.as_ref());
    let are_linear = constraint.chain(&rules.param_where).all(is_linear);
    Ok(!are_linear && shown(is_linear)? || shown(|_| true)?)
}

fn is_linear(condition: &Expr) -> bool {
    let varies = |expr: &Expr| expr.walk().any(|node| matches!(node.kind, ExprKind::Var(..)));
    condition.walk().all(|node| match &node.kind {
        ExprKind::Arith(ArithOp::Mul, a, b) => !(varies(a) && varies(b)),
        ExprKind::Arith(ArithOp::Div | ArithOp::Mod, _, by) => !varies(by),
        _ => true,
    })
}

/// Whether it is shown that each test within the constraints starts at a position, or at a sum of them.
pub fn starts_at_positions(rules: &Rules, budget: &Budget) -> bool {
    let vars = Vars::default();
    let shown = bad_start(rules, &vars, budget)
        .and_then(|bad| is_impossible(rules, &Goal::of(bad), &[], &vars, budget));
    matches!(shown, Ok(true))
}

/// Whether it is shown that nothing goes wrong in the moves, and that each choice is a legal move to
/// where the claim loses; or else, unless `all` is set, that no move leads there.
pub(crate) fn moves_win(rules: &Rules, claim: &Claim, all: bool, budget: &Budget) -> Lowered<bool> {
    let Some(formula) = claim.rules().next().and_then(Rule::as_formula) else {
        return outside("this kind of rule");
    };
    Problem { rules, claim, budget }.rules_out(rules, &Shape::Any, |writer| {
        let (_, after) = writer.game.evaluate(formula)?;
        let loses = |i: usize| {
            if after[i].is_condition() { after[i].clone() } else { !after[i].is_positive() }
        };
        let mut questions = writer.some_move(|i| if all { !loses(i) } else { loses(i) });
        questions.extend(
            writer
                .game
                .illegal
                .iter()
                .filter(|_| all)
                .map(|own| writer.position(writer.game.live.clone() & own.clone())),
        );
        Ok(writer.faults().into_iter().chain(questions).collect())
    })
}

/// Whether a formula is shown to hold after each move from where it holds, unless the formula or
/// the move goes wrong.
pub(crate) fn is_kept(rules: &Rules, formula: &Formula, budget: &Budget) -> Lowered<bool> {
    let vars = Vars::default();
    let mut game = Game::new(rules, &Shape::Any, &vars, budget)?;
    let (here, after) = game.evaluate(formula)?;
    let writer = Writer { game: &mut game, vars: &vars };
    for Question { goal, .. } in writer.some_move(|i| here.clone() & !after[i].clone()) {
        if !is_impossible(rules, &goal, &[], &vars, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn lengths(game: &Game<'_>, model: &Model) -> Lowered<Vec<usize>> {
    let lists = game.here.iter().filter_map(|value| value.clone().sequence().ok());
    lists.map(|list| Ok(model.value(&list.len())?.to_usize().unwrap_or(usize::MAX))).collect()
}

fn read(game: &Game<'_>, value: &Symbolic, ty: &Type, model: &Model) -> Lowered<Value> {
    let elements = match value {
        Symbolic::Scalar(term) if term.is_condition() => return Ok(Value::Bool(model.holds(term))),
        Symbolic::Scalar(term) => return model.value(term).map(Value::Int),
        Symbolic::Tree(_) => return outside("this tree"),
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

/// The choices of a length for each list and text whose greatest is `longest`, if they are few.
pub fn length_choices(rules: &Rules, longest: usize) -> Lowered<Vec<Vec<usize>>> {
    const MOST: usize = 1000;
    let mut all = vec![Vec::new()];
    for _ in rules.variables.iter().filter(|variable| !is_scalar(&variable.kind)) {
        if all.len().saturating_mul(longest) > MOST {
            return outside("so great a number of lengths");
        }
        let longer = |lengths: &Vec<usize>| {
            (0..=longest).map(|n| [&lengths[..], &[n]].concat()).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(longer).collect();
    }
    all.retain(|lengths| lengths.iter().max().unwrap_or(&0) == &longest);
    Ok(all)
}

pub(crate) fn shapes(rules: &Rules, longest: usize) -> Lowered<Vec<Shape>> {
    Ok(length_choices(rules, longest)?.into_iter().map(Shape::Lengths).collect())
}

pub(crate) fn shapes_up_to(rules: &Rules, longest: usize) -> Lowered<Vec<Shape>> {
    let each = (0..=longest).map(|length| shapes(rules, length));
    Ok(each.collect::<Lowered<Vec<_>>>()?.concat())
}

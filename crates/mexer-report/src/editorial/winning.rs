//! The winning move in each case of a proved strategy, and where it leads.
//!
//! A move that divides by a small constant is spelt out for each remainder, as in "if `x - y` is
//! `3 * q + 2`, take `i = q + 1`". That is exact algebra; a remainder is left out only where the
//! checker proves that the case never meets it.

use std::fmt::Display;

use mexer_check::Case;
use mexer_lang::{
    ArithOp, CompareOp, Expr, ExprKind, Formula, Int, Outcome, Position, Type, Value,
};

use super::algebra::{Sum, simplify};
use super::document::{Block, Document, code, series};
use super::game::{Game, after, is_plain, move_name};

const LARGEST_MODULUS: i64 = 6;

pub(super) fn write(document: &mut Document, game: &Game, cases: &[Case]) {
    let mut open: Vec<&Position> = winning_samples(game).collect();
    let mut premises = vec![(game.losing, false)];
    for (index, case) in cases.iter().enumerate() {
        let holds =
            |position: &&Position| game.evaluator().holds(&case.when, position).unwrap_or(false);
        let (samples, rest) = open.into_iter().partition(holds);
        let own = [&premises[..], &[(&case.when, true)]].concat();
        let condition = match (index, cases.len() - 1 - index) {
            (0, 0) => "Play".into(),
            (_, 0) => "Otherwise play".into(),
            (0, _) => format!("If {}, play", code(&case.when)),
            _ => format!("Otherwise, if {}, play", code(&case.when)),
        };
        Branch { game, case, premises: own, samples }.write(document, &condition);
        premises.push((&case.when, false));
        open = rest;
    }
}

/// The small positions at which the strategy has a move to name.
fn winning_samples<'a>(game: &'a Game) -> impl Iterator<Item = &'a Position> {
    let is_live = |position: &Position| matches!(game.evaluator().ending(position), Ok(None));
    let winning = game.samples.iter().filter(|(_, outcome)| *outcome == Outcome::Win);
    winning.map(|(position, _)| position).filter(move |position| is_live(position))
}

fn tuple(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) }
}

/// One case, and the positions that are left to it.
struct Branch<'a> {
    game: &'a Game<'a>,
    case: &'a Case,
    /// Conditions, with their truth wherever it applies.
    premises: Vec<(&'a Formula, bool)>,
    samples: Vec<&'a Position>,
}

impl Branch<'_> {
    fn write(&self, document: &mut Document, opening: &str) {
        let (rules, case) = (self.game.rules, self.case);
        let line = &rules.moves[case.rule];
        let choices = line
            .choices()
            .zip(&case.choices)
            .map(|(name, value)| code(format!("{name} = {value}")));
        let with = if case.choices.is_empty() {
            String::new()
        } else {
            format!(" with {}", series(choices, "and"))
        };
        let mut text = format!("{opening} {}{with}.", move_name(rules, line));
        let is_plain = case.choices.iter().all(|choice| is_plain(choice.expr()));
        let table = is_plain.then(|| self.by_remainder()).flatten();
        if is_plain && table.is_none() {
            let variables = self.game.variables();
            let reached = tuple(variables.iter().map(|variable| self.result(variable)));
            text += &format!(" This turns {} into {}.", code(tuple(&variables)), code(reached));
        }
        document.say(text + &self.example().unwrap_or_default());
        document.0.extend(table);
    }

    /// The value of an expression after the move.
    fn result(&self, expr: &Expr) -> Expr {
        let chosen: Vec<Expr> = self.case.choices.iter().map(|it| it.expr().clone()).collect();
        simplify(&after(&self.game.rules.moves[self.case.rule], expr).applied(&chosen, 0))
    }

    /// The move at a position that is neither trivial nor large.
    fn example(&self) -> Option<String> {
        let rules = self.game.rules;
        let from = self.samples.iter().min_by_key(|position| {
            let numbers = position.iter().filter_map(Value::as_i64).zip((5..).step_by(4));
            numbers.map(|(n, usual): (i64, i64)| (n - usual).pow(2)).sum::<i64>()
        })?;
        let mut evaluator = self.game.evaluator();
        let choice: Result<Vec<_>, _> =
            self.case.choices.iter().map(|value| evaluator.formula(value, from)).collect();
        let played = evaluator.play(from, self.case.rule, &choice.ok()?).ok()?.ok()?;
        let to = tuple(&played.to.first()?[rules.param_count..]);
        Some(format!(" For example, from {} it goes to {}.", code(rules.describe(from)), code(to)))
    }

    /// The first combination of variables that the move divides by a small constant.
    fn division(&self) -> Option<(Sum, Int)> {
        self.case.choices.iter().flat_map(|choice| choice.expr().walk()).find_map(|expr| {
            let ExprKind::Arith(ArithOp::Div | ArithOp::Mod, a, b) = &expr.kind else {
                return None;
            };
            let modulus =
                Sum::of(b).as_constant()?.to_i64().filter(|m| (2..=LARGEST_MODULUS).contains(m))?;
            let dividend = Sum::of(a);
            let linear = dividend.linear_part();
            (linear.terms.len() == dividend.terms.len()).then(|| (linear, modulus.into()))
        })
    }

    /// A row for each remainder: the dividend, the choices, and what the formula reads afterwards.
    fn by_remainder(&self) -> Option<Block> {
        let (dividend, modulus) = self.division()?;
        let (sign, pivot) =
            dividend.terms.iter().find(|(coefficient, _)| coefficient.abs() == 1.into())?;
        let ExprKind::Var(_, pivot_slot) = pivot.kind else { return None };
        let line = &self.game.rules.moves[self.case.rule];
        let name = ["q", "k", "m"].map(|name| self.game.rules.fresh_name(name));
        let name = name.into_iter().find(|name| line.choices().all(|choice| **choice != **name))?;
        let quotient = Expr::named(&name, Type::Int);
        let quantities = self.game.quantities();
        let mut rows = Vec::new();
        for remainder in self.remainders(&(dividend.expr() % modulus.clone()), &modulus)? {
            let value = Sum::of(&quotient).times(&modulus).plus(Sum::of(&remainder.into()));
            // Solves `dividend = value` for the pivot, whose coefficient is its own inverse.
            let solved =
                Sum::of(pivot).plus(value.clone().minus(dividend.clone()).times(sign)).expr();
            let here = |expr: &Expr| {
                code(simplify(
                    &expr.substitute(0, |slot| (slot == pivot_slot).then(|| solved.clone())),
                ))
            };
            let choices = self.case.choices.iter().map(|choice| here(choice.expr()));
            let results = quantities.iter().map(|quantity| here(&self.result(quantity)));
            rows.push([code(value.expr())].into_iter().chain(choices).chain(results).collect());
        }
        let choices = line.choices().map(|name| format!("take {}", code(format!("{name} ="))));
        let results = quantities.iter().map(|quantity| format!("{} becomes", code(quantity)));
        let header =
            [format!("if {} is", code(dividend.expr()))].into_iter().chain(choices).chain(results);
        Some(Block::Table { header: header.collect(), rows })
    }

    /// The values that `expr` takes in this case. `None` unless each of the others is ruled out.
    fn remainders(&self, expr: &Expr, modulus: &Int) -> Option<Vec<Int>> {
        let met: Vec<Int> =
            self.samples.iter().filter_map(|position| self.game.value(expr, position)).collect();
        let (kept, dropped): (Vec<Int>, Vec<Int>) =
            (0..modulus.to_i64()?).map(Int::from).partition(|r| met.contains(r));
        let is_ruled_out = |remainder: &Int| {
            self.game
                .implies(&self.premises, expr.clone().compare(CompareOp::Ne, remainder.clone()))
        };
        (!kept.is_empty() && dropped.iter().all(is_ruled_out)).then_some(kept)
    }
}

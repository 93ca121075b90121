//! The functions that answer one test, for each kind of method.

mod automaton;
mod function;
mod game;
mod input;
mod kinds;
mod moves;
mod parts;
mod queries;
mod rule;
mod search;
mod start;

use std::rc::Rc;

use mexer_analysis::{
    Analysis, End, Env, Facts, Fields, Interval, LONGEST, Reach, Replies, queries,
};
use mexer_check::Claim;
use mexer_lang::{ArithOp, Formula, Input, Query, Rules, Start};
use mexer_parts::Listing;

use super::ir::{Program, Stmt, Term, Ty};
use super::lower::{Lowering, params_read};
use crate::error::Error;
use crate::header::Notes;
use crate::method::{Measured, Method};
use crate::plan::Plan;
use crate::print::Target;
pub use function::write_function;
use game::Game;
use input::Reader;
pub use parts::MOST_SECONDS;
use parts::Parts;
use queries::{Questions, Valuer, Verdict};
use rule::Source;
use search::Search;
pub use start::letters_of;
use start::{Checks, Use};

/// A program cannot go through more parts of a sum than this in a judge's time.
const MOST_PARTS: u64 = 1_000_000_000;

pub struct Written {
    pub program: Program,
    pub facts: Facts,
    pub notes: Notes,
}

/// What is to be written.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub rules: &'a Rules,
    pub input: &'a Input,
    pub method: &'a Method,
    pub target: &'a Target,
    /// Whether it is a whole program, or else a function of the fields of one test.
    pub has_main: bool,
}

impl Job<'_> {
    fn fields(self) -> (Fields, Notes) {
        let bound = if self.target.unlimited_integers { Fields::stated } else { Fields::finite };
        let (fields, mut notes) = (bound(self.rules, self.input), Notes::default());
        if !fields.assumed.is_empty() {
            notes.say(format!(
                "Assumed, as the constraints do not say: {}",
                fields.assumed.join(", ")
            ));
        }
        (fields, notes)
    }
}

pub fn write(job: Job<'_>) -> Result<Written, Error> {
    let Job { rules, input, method, .. } = job;
    if !queries::can_hold_best(rules, input) {
        return Err(Error::Unsuited(
            "a program can only count or print a `best()` that holds texts or lists",
        ));
    }
    let (fields, mut notes) = job.fields();
    let mut facts = Facts::default();
    // The plan comes first: it must rest on the same facts as the one that `coverage` judged.
    let plan =
        |measured: &Option<Measured>| Plan::new(rules, input, &fields, *measured, &mut facts);
    let plan =
        if let Method::Search { measured, .. } = method { Some(measured) } else { None }.map(plan);
    let game = Game { rules, input, relations: plan.as_ref().map(|plan| &plan.relations) };
    fields.record(rules, input, &mut facts);
    let usage = match method {
        Method::Fields { .. } | Method::Prints { .. } => Use::Nothing,
        Method::Claim(_) => Use::Reads,
        Method::Search { .. } | Method::Parts(_) | Method::Table(_) => Use::Needs,
    };
    let checks = Checks::new(game, &fields, usage, &mut facts);
    if checks.incomplete {
        notes.say("It would cost too much to check in full that the start is a position.");
    }
    let reader = Reader { game, fields: &fields, checks: &checks, has_main: job.has_main };
    let mut out = Lowering::new(facts, job.target.reserved());
    out.scope.helpers = &rules.helpers;
    match (method, &plan) {
        (_, Some(plan)) => {
            by_search(&mut out, reader, plan);
            match plan.cost.describe(job.target.name, job.target.step_nanos) {
                (cost, true) => notes.say(format!("Cost: {cost}.")),
                (cost, false) => notes.warn(format!("Cost: {cost}.")),
            }
        }
        (Method::Fields { .. }, _) if !input.prints.is_empty() => {
            return Err(Error::Unsuited("the judge asks for more than the winner"));
        }
        (Method::Fields { second_wins, drawn }, _) => {
            by_fields(&mut out, reader, second_wins, drawn.as_ref())
        }
        (Method::Parts(recipe), _) => {
            by_parts(&mut out, reader, &recipe.listing)?;
            match parts::cost(recipe, job.target) {
                (cost, true) => notes.say(cost),
                (cost, false) => notes.warn(cost),
            }
        }
        (Method::Prints { .. }, _) => by_prints(&mut out, reader),
        _ => by_rule(&mut out, reader, valuer(game, method)?, &mut notes)?,
    }
    finish(out, job.has_main, notes)
}

fn finish(out: Lowering<'_>, has_main: bool, mut notes: Notes) -> Result<Written, Error> {
    if out.passes_prime_limit {
        notes.say("It fails, as the rules do, on a prime or a factor that may be past 2**64.");
    }
    let (program, facts) = out.finish(has_main)?;
    Ok(Written { program, facts, notes })
}

/// The rule of a method that is about positions, if it tells all that the judge asks.
fn valuer<'a>(game: Game<'a>, method: &'a Method) -> Result<Valuer<'a>, Error> {
    let asks = |wanted| queries(game.input).any(|(query, _)| query == wanted);
    let Game { rules, .. } = game;
    Ok(match method {
        Method::Claim(Claim::Losing { .. })
            if game.is_sum() || asks(Query::Best) && rules.splits() =>
        {
            return Err(Error::Unsuited("a sum of games needs Grundy values"));
        }
        Method::Claim(Claim::Losing { .. })
            if asks(Query::Grundy)
                || asks(Query::Value)
                || asks(Query::Best) && rules.is_scoring() =>
        {
            return Err(Error::Unsuited(
                "the judge asks for values, and the rule gives only the winner",
            ));
        }
        Method::Claim(Claim::Losing { losing, drawn }) => {
            Valuer::Sets(Source::Set(losing), drawn.as_ref().map(Source::Set))
        }
        Method::Claim(Claim::Grundy(values) | Claim::Value(values)) => {
            Valuer::Values(Source::Values(values))
        }
        Method::Table(answers) => Valuer::Sets(
            Source::Table(answers, 0),
            answers.draw_code().map(|code| Source::Table(answers, code)),
        ),
        Method::Fields { .. }
        | Method::Prints { .. }
        | Method::Search { .. }
        | Method::Parts(_) => {
            unreachable!("these have no rule about positions")
        }
    })
}

/// Follows the `print` lines, where the numbers of positions are in `values`.
fn record_prints(reader: Reader<'_>, values: &Interval, choices: &Interval, facts: &mut Facts) {
    let Game { rules, input, .. } = reader.game;
    let choices = choices.join(&Interval::up_to(End::at(LONGEST)));
    reader.fields.prints(rules, input, Replies { number: values.same_bits(), choices }, facts);
}

fn by_search<'a>(out: &mut Lowering<'a>, reader: Reader<'a>, plan: &'a Plan<'a>) {
    let (game, search) = (reader.game, Rc::new(Search::new(reader.game, plan)));
    record_prints(reader, &plan.values, &plan.choices, &mut out.facts);
    let prepare = |out: &mut Lowering<'a>| {
        game.bind_params(out, &game.all_variables());
        search.open(out)
    };
    reader.main(out, prepare, |out, shared| {
        if shared.is_none() {
            game.bind_params(out, &game.all_variables());
        }
        game.bind_start(out);
        let store = shared.unwrap_or_else(|| search.open(out));
        Questions {
            game,
            checks: reader.checks,
            valuer: Valuer::Search(search.clone(), store.into()),
        }
        .answer(out);
    });
}

fn by_parts<'a>(
    out: &mut Lowering<'a>,
    reader: Reader<'a>,
    listing: &'a Listing,
) -> Result<(), Error> {
    let game @ Game { rules, input, .. } = reader.game;
    let asks = |wanted| queries(input).any(|(query, _)| query == wanted);
    if !listing.has_values(rules) && (game.is_sum() || asks(Query::Grundy)) {
        return Err(Error::Unsuited("the parts give only the winner, and no Grundy values"));
    }
    let (mut positions, _) = reader.fields.wanted(rules, input, &mut out.facts);
    let mut choices = Interval::EMPTY;
    if asks(Query::Best) {
        Reach { positions, choices, .. } = Reach::one_move(rules, &positions, &mut out.facts);
    }
    let values = parts::prepare(rules, listing, positions, &mut out.facts);
    record_prints(reader, &values, &choices, &mut out.facts);
    let open = |out: &mut Lowering<'a>, is_shared| {
        game.bind_params(out, &game.all_variables());
        Rc::new(Parts::open(out, game, listing, is_shared))
    };
    reader.main(
        out,
        |out| open(out, true),
        |out, shared| {
            let valuer = Valuer::Parts(shared.unwrap_or_else(|| open(out, false)));
            game.bind_start(out);
            Questions { game, checks: reader.checks, valuer }.answer(out);
        },
    );
    Ok(())
}

fn by_rule<'a>(
    out: &mut Lowering<'a>,
    reader: Reader<'a>,
    valuer: Valuer<'a>,
    notes: &mut Notes,
) -> Result<(), Error> {
    let game @ Game { rules, input, .. } = reader.game;
    let finite = Fields::finite(rules, input);
    if finite.start(rules, input, &mut Facts::default()).1.high.count() > MOST_PARTS {
        game.refuse_endless_start(&finite)?;
        notes
            .warn("Cost: it visits every part of the sum, and the constraints may allow too many.");
    }
    let (mut positions, _) = reader.fields.wanted(rules, input, &mut out.facts);
    let (mut choices, mut gains) = (Interval::EMPTY, Interval::point(0));
    if queries(input).any(|(query, _)| query == Query::Best) {
        Reach { positions, choices, gains, .. } =
            Reach::one_move(rules, &positions, &mut out.facts);
    }
    let (lost, drawn) = valuer.sources();
    let values = prepare(game, (lost, drawn), &positions, &mut out.facts)?;
    out.facts.hold(&gains.apply(ArithOp::Sub, &values));
    record_prints(reader, &values, &choices, &mut out.facts);
    let first_moves = |turn: usize| matches!(&input.start, Start::One(values) if values[turn - rules.param_count].as_number() == Some(0));
    let is_value = rules.is_scoring() && matches!(valuer, Valuer::Values(_));
    if input.prints.is_empty() && !is_value && rules.turn.is_none_or(first_moves) {
        reader.verdicts(out, |out| {
            (
                game.at_start(out, "second_wins", lost),
                drawn.map(|drawn| game.at_start(out, "is_drawn", drawn)),
            )
        });
        return Ok(());
    }
    let bind = |out: &mut Lowering<'a>| game.bind_params(out, &game.all_variables());
    reader.main(out, bind, |out, shared| {
        shared.unwrap_or_else(|| bind(out));
        game.bind_start(out);
        Questions { game, checks: reader.checks, valuer }.answer(out);
    });
    Ok(())
}

/// The range of the values of a rule at `positions`.
fn prepare(
    game: Game<'_>,
    (lost, drawn): (Source<'_>, Option<Source<'_>>),
    positions: &Env,
    facts: &mut Facts,
) -> Result<Interval, Error> {
    drawn.map(|drawn| drawn.prepare(game, positions, facts)).transpose()?;
    lost.prepare(game, positions, facts)
}

/// Answers by conditions on the fields.
/// Writes `print`s that have no query.
fn by_prints<'a>(out: &mut Lowering<'a>, reader: Reader<'a>) {
    let game = reader.game;
    record_prints(reader, &Interval::point(0), &Interval::EMPTY, &mut out.facts);
    let bind = |out: &mut Lowering<'a>| game.bind_params(out, &game.all_variables());
    reader.main(out, bind, |out, shared| {
        shared.unwrap_or_else(|| bind(out));
        Questions { game, checks: reader.checks, valuer: Valuer::Unasked }.answer(out);
    });
}

fn by_fields<'a>(
    out: &mut Lowering<'a>,
    reader: Reader<'a>,
    lost: &'a Formula,
    drawn: Option<&'a Formula>,
) {
    let env = &reader.fields.env;
    for formula in [Some(lost), drawn].into_iter().flatten() {
        let mut analysis = Analysis::new(&mut out.facts, formula.helpers(), &env.globals);
        analysis.settle(|analysis| analysis.range(formula.expr(), env));
    }
    let decide = |out: &mut Lowering<'a>, name, formula: &'a Formula| {
        let params = params_read(formula.expr(), formula.helpers());
        reader.game.test_function(out, name, Ty::Bool, &params, |out| {
            out.scope.helpers = formula.helpers();
            out.give(formula.expr(), &Ty::Bool);
        })
    };
    reader.verdicts(out, |out| {
        (decide(out, "second_wins", lost), drawn.map(|drawn| decide(out, "is_drawn", drawn)))
    });
}

impl<'a> Reader<'a> {
    /// Prints the word for each test's verdict.
    fn verdicts(self, out: &mut Lowering<'a>, verdict: impl FnOnce(&mut Lowering<'a>) -> Verdict) {
        self.main(
            out,
            |_| (),
            |out, _| {
                let verdict = verdict(out);
                self.game.print_verdict(out, verdict);
            },
        );
    }
}

impl<'a> Game<'a> {
    /// Calls a new function that says whether `source` holds at the start.
    fn at_start(self, out: &mut Lowering<'a>, name: &str, source: Source<'a>) -> Term {
        let wanted = source.reads(self.rules);
        self.test_function(out, name, Ty::Bool, &self.with_start_params(&wanted), |out| {
            if !self.is_sum() {
                return self.each_start(out, &wanted, &mut |out| source.give(out, self.rules));
            }
            let total = out.declare("total", Term::int(0));
            self.each_start(out, &wanted, &mut |out| {
                let value = source.value(out, self.rules);
                out.set(&total, total.clone() ^ value);
            });
            out.push(Stmt::Return(total.equals(Term::int(0))));
        })
    }
}

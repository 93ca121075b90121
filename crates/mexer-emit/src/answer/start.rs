//! The check that a test starts a position. What the ranges of the fields settle is left out.

use std::collections::BTreeSet;

use mexer_analysis::{Analysis, Env, Facts, Fields};
use mexer_lang::{Expr, ExprKind, Input, Kind, Rules, Slot, Start, Value};

use super::Game;
use super::moves::admits;
use crate::ir::{Stmt, Term, Ty};
use crate::lower::{Lowering, params_read};

/// A check may take this many steps, unless the answer costs more anyway.
const MOST_STEPS: u64 = 50_000_000;

/// What the answer does with the start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Nothing,
    Reads,
    /// It is right only for a position, so nothing may go unchecked.
    Needs,
}

/// What has to be checked when the program runs.
#[derive(Default)]
pub struct Checks<'a> {
    /// The variables that may get a value outside their kind.
    kinds: BTreeSet<usize>,
    /// Parts of the `where` of the params, and of that of the position.
    param_conditions: Vec<&'a Expr>,
    conditions: Vec<&'a Expr>,
    /// Whether something that may fail would cost too much to check.
    pub incomplete: bool,
}

impl<'a> Checks<'a> {
    /// Also records in `facts` the ranges of what the checks evaluate.
    pub fn new(
        rules: &'a Rules,
        input: &Input,
        fields: &Fields,
        usage: Use,
        facts: &mut Facts,
    ) -> Self {
        let most = if usage == Use::Needs { u64::MAX } else { MOST_STEPS };
        let mut checks = Self::default();
        let mut params = fields.params(rules, input, facts);
        checks.note_kinds(rules, input, &params, 0);
        params.admit(rules);
        checks.param_conditions = checks.open(rules, &rules.param_where, &params, most, facts);
        let (mut start, parts, steps) = fields.start_values(rules, input, &mut Facts::default());
        let param_kinds = checks.kinds.clone();
        checks.note_kinds(rules, input, &start, rules.param_count);
        start.admit(rules);
        let each = if usage == Use::Needs { most } else { most / parts.high.count().max(1) };
        if usage == Use::Nothing && steps > MOST_STEPS {
            let open =
                checks.open(rules, &rules.position_where, &start, each, &mut Facts::default());
            checks.incomplete |= checks.kinds != param_kinds || !open.is_empty();
            checks.kinds = param_kinds;
            return checks;
        }
        checks.conditions = checks.open(rules, &rules.position_where, &start, each, facts);
        if checks.reads_start(rules) {
            fields.start_values(rules, input, facts);
        }
        checks
    }

    fn note_kinds(&mut self, rules: &Rules, input: &Input, values: &Env, first: usize) {
        let doubtful = |&i: &usize| match &rules.variables[i].kind {
            Kind::Text(_) if is_read_as_it_is(rules, input, i) => false,
            Kind::Text(Some(alphabet)) => {
                let mut possible = (0..input.fields.len())
                    .flat_map(|field| letters_of(rules, input, field).unwrap_or_default())
                    .chain(written_letters(rules, input));
                possible.any(|letter| !alphabet.contains(&letter))
            }
            _ => !values.globals[i].numbers().is_natural(),
        };
        self.kinds.extend((first..values.globals.len()).filter(doubtful));
    }

    /// The parts of `condition` that may fail in `env`, up to one that takes over `most` steps.
    fn open(
        &mut self,
        rules: &Rules,
        condition: &'a Option<Expr>,
        env: &Env,
        most: u64,
        facts: &mut Facts,
    ) -> Vec<&'a Expr> {
        let follow = |part: &Expr, facts: &mut Facts| {
            let mut analysis =
                Analysis::new(facts, &rules.helpers, &env.globals[..rules.param_count]);
            let [_, fails] = analysis.settle(|analysis| analysis.branch(part, env));
            fails.map(|_| analysis.steps)
        };
        let mut open = Vec::new();
        for part in condition.iter().flat_map(Expr::conjuncts) {
            let Some(steps) = follow(part, &mut Facts::default()) else { continue };
            // A later part may rely on this one, so it cannot be checked without it.
            if steps > most {
                self.incomplete = true;
                break;
            }
            follow(part, facts);
            open.push(part);
        }
        open
    }

    fn reads_start(&self, rules: &Rules) -> bool {
        !self.conditions.is_empty() || self.kinds.last() >= Some(&rules.param_count)
    }

    /// Fails at run time unless the params are allowed.
    pub(super) fn write_for_params(&self, out: &mut Lowering<'a>, game: Game<'a>) {
        let kinds: BTreeSet<_> = self.kinds.range(..game.rules.param_count).copied().collect();
        let wanted = reads(game.rules, &kinds, &self.param_conditions);
        if kinds.is_empty() && self.param_conditions.is_empty() {
            return;
        }
        let allowed =
            game.test_function(out, "params_hold", Ty::Bool, &wanted, Vec::new(), |out, _| {
                reject(out, game.rules, &kinds, &self.param_conditions);
                out.push(Stmt::Return(Term::bool(true)));
            });
        out.require(allowed, "the start is not a position");
    }

    /// Fails at run time unless every part of the start is a position.
    pub(super) fn write_for_start(&self, out: &mut Lowering<'a>, game: Game<'a>) {
        if !self.reads_start(game.rules) {
            return;
        }
        let kinds: BTreeSet<_> = self.kinds.range(game.rules.param_count..).copied().collect();
        let wanted = reads(game.rules, &kinds, &self.conditions);
        let params = game.with_start_params(&wanted);
        let allowed =
            game.test_function(out, "is_position", Ty::Bool, &params, Vec::new(), |out, _| {
                game.each_start(out, &wanted, &mut |out| {
                    reject(out, game.rules, &kinds, &self.conditions)
                });
                out.push(Stmt::Return(Term::bool(true)));
            });
        out.require(allowed, "the start is not a position");
    }
}

fn reads(rules: &Rules, kinds: &BTreeSet<usize>, conditions: &[&Expr]) -> BTreeSet<usize> {
    let read = conditions.iter().flat_map(|part| params_read(part, &rules.helpers));
    read.chain(kinds.iter().copied()).collect()
}

/// Returns false unless the variables in scope are of their `kinds` and meet the `conditions`.
fn reject(out: &mut Lowering<'_>, rules: &Rules, kinds: &BTreeSet<usize>, conditions: &[&Expr]) {
    let unless = |holds: Term| Stmt::when(!holds, [Stmt::Return(Term::bool(false))]);
    for &i in kinds {
        let value = out.scope.globals[i].clone().expect("it was bound").term;
        out.push(unless(admits(&rules.variables[i].kind, &value)));
    }
    let mut scope = out.scope.clone();
    scope.locals.clear();
    out.within(scope, |out| {
        for part in conditions {
            let holds = out.condition(part);
            out.push(unless(holds));
        }
    });
}

/// Whether the value of a variable is simply the field of the same name, or each word of it.
fn is_read_as_it_is(rules: &Rules, input: &Input, variable: usize) -> bool {
    let value = match (variable.checked_sub(rules.param_count), &input.start) {
        (None, _) => input.params[variable].as_ref(),
        (Some(i), Start::One(values)) => values.get(i),
        (Some(_), Start::Split(parts)) => Some(parts),
        (Some(_), Start::Missing(_)) => None,
    };
    matches!(value.map(|value| &value.kind), Some(ExprKind::Var(name, Slot::Field(_))) if *name == rules.variables[variable].name)
}

/// The letters that a field of words may have: the alphabet of the variable that it is named
/// after and, if the start is computed from it, those that the rules mention on the way.
pub fn letters_of(rules: &Rules, input: &Input, field: usize) -> Option<Vec<char>> {
    let i = rules.variables.iter().position(|own| own.name == input.fields[field].name)?;
    let Kind::Text(Some(alphabet)) = &rules.variables[i].kind else { return None };
    let mut letters = alphabet.clone();
    if !is_read_as_it_is(rules, input, i) {
        letters.extend(written_letters(rules, input).into_iter().filter(|c| !alphabet.contains(c)));
    }
    Some(letters)
}

/// The letters in the texts of the `input` and `start` lines, and of the helpers that they call.
fn written_letters(rules: &Rules, input: &Input) -> BTreeSet<char> {
    let own = Game { rules, input }
        .start_exprs()
        .iter()
        .chain(input.params.iter().flatten())
        .chain(&input.constraint);
    let called = own.clone().flat_map(|expr| expr.helpers_called(&rules.helpers));
    let parts = own.chain(called.map(|i| &rules.helpers[i].body)).flat_map(Expr::walk);
    let values = parts.flat_map(|part| match &part.kind {
        ExprKind::Const(value) => value.as_list().unwrap_or(std::slice::from_ref(value)),
        _ => &[],
    });
    values.filter_map(Value::as_text).flatten().copied().collect()
}

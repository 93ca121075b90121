//! Ranges that hold every position that play can reach from the start.

use mexer_lang::{Effect, Rules};

use crate::{Analysis, End, Env, Facts, Interval, Range};

/// Passes that follow growth exactly, before whatever still grows is taken to be unbounded.
const PATIENT_PASSES: usize = 3;

/// A box that is closed under the moves, with the work at one position in it.
pub struct Reach {
    pub positions: Env,
    /// A bound on the operations that list the moves.
    pub steps: u64,
    /// A bound on the positions that the moves lead to, with repeats.
    pub successors: u64,
}

impl Reach {
    /// Also records in `facts` the ranges of the rules' expressions within the box.
    pub fn from(rules: &Rules, start: &Env, facts: &mut Facts) -> Self {
        let step = |from: &Env| {
            joined(start, &Self::step(rules, from, &mut Facts::default()).positions, false)
        };
        let mut positions = start.clone();
        for pass in 0.. {
            let mut larger = joined(&positions, &step(&positions), pass >= PATIENT_PASSES);
            if larger == positions {
                break;
            }
            std::mem::swap(&mut positions, &mut larger);
        }
        // The `where` and the guards take back what the widening gave away, while the box stays closed.
        for _ in 0..PATIENT_PASSES {
            let smaller = step(&positions);
            if joined(&smaller, &step(&smaller), false) != smaller {
                break;
            }
            positions = smaller;
        }
        Self { positions: positions.clone(), ..Self::step(rules, &positions, facts) }
    }

    /// Where one move can lead from `from`.
    fn step(rules: &Rules, from: &Env, facts: &mut Facts) -> Self {
        let mut analysis = Analysis::new(facts, &rules.helpers, &from.globals[..rules.param_count]);
        let (results, successors) = analysis.settle(|analysis| results(rules, from, analysis));
        let mut positions =
            Env { globals: vec![Range::Never; from.globals.len()], ..Env::default() };
        for mut result in results {
            result.keep_positions(rules);
            if !result.globals.contains(&Range::Int(Interval::EMPTY)) {
                positions = joined(&positions, &result, false);
            }
        }
        Self { positions, steps: analysis.steps, successors }
    }
}

/// The results of each rule, and a bound on how many there are.
fn results(rules: &Rules, from: &Env, analysis: &mut Analysis<'_>) -> (Vec<Env>, u64) {
    let is_position = |analysis: &mut Analysis<'_>, env: &Env| match &rules.position_where {
        Some(condition) => analysis.branch(condition, env).into_iter().next().flatten(),
        None => Some(env.clone()),
    };
    let playing = is_position(analysis, from).and_then(|env| {
        let mut endings = rules.endings.iter();
        endings.try_fold(env, |env, ending| {
            analysis.branch(&ending.condition, &env).into_iter().nth(1).flatten()
        })
    });
    let (mut all, mut count) = (Vec::new(), 0_u64);
    for (rule, playing) in
        rules.moves.iter().zip(std::iter::repeat(&playing).map_while(Option::as_ref))
    {
        let (rounds, result) = analysis.each(&rule.clauses, playing, |analysis, env| {
            let (globals, parts) = effect(rules, &rule.effect, env, analysis);
            let admitted = globals
                .iter()
                .zip(&rules.variables)
                .map(|(range, variable)| range.admitted(&variable.kind));
            (is_position(analysis, &Env { globals: admitted.collect(), ..Env::default() }), parts)
        });
        if let Some((result, parts)) = result {
            count = count.saturating_add(rounds.high.count().saturating_mul(parts));
            all.extend(result);
        }
    }
    (all, count)
}

/// The variables after an effect, and how many parts it leaves.
fn effect(
    rules: &Rules,
    effect: &Effect,
    env: &Env,
    analysis: &mut Analysis<'_>,
) -> (Vec<Range>, u64) {
    let mut after = env.globals.clone();
    match effect {
        Effect::Split(parts) => {
            let parts = analysis.range(parts, env);
            after.splice(rules.param_count.., parts.item().variables(rules));
            (after, parts.length().high.count().max(1))
        }
        Effect::Assign(assignments) => {
            for assignment in assignments {
                let (value, old) =
                    (analysis.range(&assignment.value, env), &after[assignment.variable]);
                assignment.path.iter().for_each(|index| _ = analysis.range(index, env));
                let ty = rules.variables[assignment.variable].kind.ty();
                after[assignment.variable] = assigned(old, &ty, assignment.path.len(), value);
            }
            (after, 1)
        }
    }
}

/// `old`, of type `ty`, after one place `depth` indices inside it has become `value`.
fn assigned(old: &Range, ty: &mexer_lang::Type, depth: usize, value: Range) -> Range {
    match ty {
        _ if depth == 0 => value,
        mexer_lang::Type::List(each) => {
            let item = assigned(&old.item(), each, depth - 1, value);
            Range::sequence(old.length(), old.item().join(&item))
        }
        _ => Range::sequence(old.length(), old.item()),
    }
}

/// With `widen`, an end of `old` that `new` passes is dropped.
fn joined(old: &Env, new: &Env, widen: bool) -> Env {
    let mut merge = |_: &[usize], old: &Interval, new: &Interval| {
        let both = old.join(new);
        if !widen {
            return both;
        }
        let low = if both.low < old.low { End::at(0).min(both.low) } else { both.low };
        Interval::new(low, if both.high > old.high { End::High } else { both.high })
    };
    let pairs = old.globals.iter().zip(&new.globals);
    Env {
        globals: pairs.map(|(old, new)| old.zip(new, &mut Vec::new(), &mut merge)).collect(),
        ..Env::default()
    }
}

//! Runs the search on a balanced part of the examples, until it fits them all.

use fastrand::Rng;
use mexer_lang::{Budget, Int, Value};

use super::normal::{self, NormalForm};
use super::recurrence::Recurrence;
use super::{Draft, hints};
use crate::evidence::{Evidence, Label};
use crate::search::{Column, ColumnKind, Effort, Labels, Problem, search};
use crate::{Miss, Target};

/// How many examples the search is shown, and how many of those are simply the smallest.
const SHOWN: (usize, usize) = (1000, 100);
/// Larger numbers would overflow the search's products.
const HIGHEST_SHOWN: u64 = 1 << 24;
/// How often the search is run again with the examples that refuted it.
const RETRIES: usize = 4;
/// The cost of a formula that is unlikely to be the rule.
const LONG: u32 = 40;
/// How many exceptions of each refuted formula are shown to the next search.
const EXCEPTIONS: usize = 16;
/// Lists of one length up to this are shown as separate integers.
const MOST_UNPACKED: usize = 4;

/// How one search is set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub effort: Effort,
    pub view: View,
}

/// What a search is shown of each example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    /// The row as it is.
    Plain,
    /// The row, and the labels of smaller ones: see [`recurrence`](super::recurrence).
    Recursive,
    /// Its [normal form](super::normal).
    Normal,
}

/// Formulas that are right at all the examples `among`, which are in order of size.
pub(super) fn fit(
    evidence: &mut Evidence,
    among: &[usize],
    style: Style,
    budget: &Budget,
) -> Result<Vec<Draft>, Miss> {
    fit_with(evidence, among, style, budget, |evidence, draft, budget| {
        verified(evidence, draft, among, budget)
    })
}

/// Like [`fit`], but `finish` completes each formula before any helper is wrapped around it.
pub(super) fn fit_with(
    evidence: &mut Evidence,
    among: &[usize],
    style: Style,
    budget: &Budget,
    mut finish: impl FnMut(&mut Evidence, Step, &Budget) -> Result<Option<Draft>, Miss>,
) -> Result<Vec<Draft>, Miss> {
    let recurrence = Recurrence::of(evidence).filter(|_| style.view == View::Recursive);
    let form =
        if style.view == View::Normal { normal::find(evidence, among, budget)? } else { None };
    if style.view != View::Plain && recurrence.is_none() && form.is_none() {
        return Ok(Vec::new());
    }
    let mut shown = Vec::new();
    for _ in 0..RETRIES {
        let before = std::mem::replace(&mut shown, select(evidence, among));
        if shown == before {
            break;
        }
        let mut problem = problem(evidence, form.as_ref(), &shown, budget)?;
        if let Some(recurrence) = &recurrence {
            recurrence.extend(&mut problem, evidence, &shown, budget)?;
        }
        let candidates = search(&problem, style.effort, budget)?;
        if candidates.is_empty() {
            break;
        }
        let is_long = candidates[0].cost > LONG;
        let mut drafts = Vec::new();
        for candidate in candidates {
            let draft = match &form {
                Some(form) => normal::named_once(evidence, form, candidate.into()),
                None => candidate.into(),
            };
            let step = Step { draft, recurrence: recurrence.as_ref() };
            drafts.extend(finish(evidence, step, budget)?);
        }
        if !drafts.is_empty() {
            shown.iter().for_each(|&index| evidence.examples[index].seen = true);
            return Ok(drafts);
        }
        // A long formula that fails is often the first steps of a recurrence, written out.
        let is_early = style.view == View::Plain && style.effort <= Effort::Quick;
        if is_long && is_early && Recurrence::of(evidence).is_some() {
            break;
        }
    }
    Ok(Vec::new())
}

/// What the search found: a formula, or the body of a recursive helper.
#[derive(Clone)]
pub(super) struct Step<'r> {
    pub draft: Draft,
    pub recurrence: Option<&'r Recurrence>,
}

/// The finished formula, if it is right at the examples `among`. Exceptions are marked as telling.
pub(super) fn verified(
    evidence: &mut Evidence,
    step: Step,
    among: &[usize],
    budget: &Budget,
) -> Result<Option<Draft>, Miss> {
    let draft = match step.recurrence {
        Some(recurrence) => recurrence.close(step.draft, evidence),
        None => step.draft,
    };
    let Some(formula) = draft.formula(evidence) else { return Ok(None) };
    let found = evidence.exceptions(&formula, among.iter().copied(), EXCEPTIONS, budget)?;
    let wrong: Vec<_> = found.wrong.into_iter().chain(found.too_slow).collect();
    wrong.iter().for_each(|&index| evidence.examples[index].telling = true);
    Ok(wrong.is_empty().then_some(draft))
}

/// The smallest, the telling, and then equally many of each label; never the largest fifth, unless
/// they are telling.
pub(crate) fn select(evidence: &Evidence, among: &[usize]) -> Vec<usize> {
    let examples = &evidence.examples;
    let pool = if evidence.is_complete() { among } else { &among[..among.len() - among.len() / 5] };
    let (smallest, rest) = pool.split_at(pool.len().min(SHOWN.1));
    let mut chosen = smallest.to_vec();
    chosen.extend(among.iter().filter(|&&index| examples[index].telling).take(SHOWN.0 / 2));
    let mut classes = [const { Vec::new() }; 4];
    for &index in rest.iter().filter(|&&index| examples[index].height <= HIGHEST_SHOWN) {
        classes[class(examples[index].label)].push(index);
    }
    let mut rng = Rng::with_seed(0);
    classes.iter_mut().for_each(|class| rng.shuffle(class));
    let turns =
        (0..SHOWN.0).flat_map(|turn| classes.iter().filter_map(move |class| class.get(turn)));
    chosen.extend(turns.take(SHOWN.0 - chosen.len()));
    chosen.sort_by_key(|&index| (examples[index].size, index));
    chosen.dedup();
    chosen
}

fn class(label: Label) -> usize {
    match label {
        0 | 1 => label as usize,
        2..8 => 2,
        _ => 3,
    }
}

/// The examples `shown`, as the search takes them.
pub(crate) fn problem(
    evidence: &Evidence,
    form: Option<&NormalForm>,
    shown: &[usize],
    budget: &Budget,
) -> Result<Problem, Miss> {
    let labels = shown.iter().map(|&index| evidence.examples[index].label);
    let labels = match evidence.target {
        Target::Grundy => Labels::Int(labels.collect()),
        _ => Labels::Bool(labels.map(|label| label == 1).collect()),
    };
    let mut problem = Problem::new(Vec::new(), vec![Vec::new(); shown.len()], labels);
    let space = evidence.space();
    let plain = vec![None; space.columns.len()];
    let form = form.unwrap_or(&plain);
    let rows = normal::rows(evidence, form, shown, budget)?.ok_or(Miss::NoPattern)?;
    for (index, column) in space.columns.iter().enumerate() {
        if space.counters.contains(&index) || space.word_lists.contains(&index) {
            continue;
        }
        let mut column = column.clone();
        if let Some(text) = &form[index] {
            column.name.clone_from(text);
            if column.kind == ColumnKind::Bag {
                column.kind = ColumnKind::List;
            }
        }
        add_column(&mut problem, &column, &rows.iter().map(|row| &row[index]).collect::<Vec<_>>());
    }
    let constants = evidence.generator.landmarks.iter().filter_map(Int::to_i64);
    problem.constants = constants.rev().take(8).collect();
    if *form == plain {
        problem.leaves = hints::leaves(evidence, shown, budget)?;
    }
    problem.reserved = reserved(evidence);
    Ok(problem)
}

/// The names that a formula's helpers and bound variables must not hide.
pub(super) fn reserved(evidence: &Evidence) -> Vec<String> {
    let rules = evidence.rules();
    let names = (rules.helpers.iter().map(|helper| &helper.name))
        .chain(rules.variables.iter().map(|variable| &variable.name))
        .chain(rules.fixed.iter().map(|(name, _)| name));
    let columns = evidence.space().columns.iter().map(|column| column.name.clone());
    names.map(ToString::to_string).chain(columns).collect()
}

fn add_column(problem: &mut Problem, column: &Column, values: &[&Value]) {
    let length = values.first().and_then(|value| Some(value.as_list()?.len()));
    let same = |length: &usize| values.iter().all(|value| value.length() == Some(*length));
    let unpacked = length.filter(|length| (1..=MOST_UNPACKED).contains(length)).filter(same);
    let Some(length) = unpacked else {
        problem.columns.push(column.clone());
        problem.rows.iter_mut().zip(values).for_each(|(row, &value)| row.push(value.clone()));
        return;
    };
    for i in 0..length {
        let name = format!("{}[{i}]", column.name);
        problem.columns.push(Column { name, kind: ColumnKind::Int, is_param: column.is_param });
        problem.rows.iter_mut().zip(values).for_each(|(row, value)| row.extend(value.get(i)));
    }
}

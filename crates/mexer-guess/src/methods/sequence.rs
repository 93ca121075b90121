//! Rules of one integer that are read off its sequence of labels: it repeats, or it is a copy of
//! itself stretched by a factor.

use std::collections::BTreeMap;

use mexer_lang::{Budget, Fuel, Int, Value};

use super::Draft;
use crate::evidence::{Evidence, Label};
use crate::search::ColumnKind;
use crate::{Miss, Target};

/// The most labels that a formula lists.
const LONGEST_TABLE: usize = 200;
/// The largest factor of stretching.
const MOST_STRETCH: i64 = 40;
/// The work of trying every stretch, most of which fail at once.
const SCAN: Fuel = Fuel(200_000);

/// The labels of consecutive values of the only variable.
struct Line {
    target: Target,
    name: String,
    first: i64,
    labels: Vec<Label>,
}

/// The formulas that the sequence suggests, if the rows are one integer.
pub(super) fn drafts(evidence: &mut Evidence, budget: &Budget) -> Result<Vec<Draft>, Miss> {
    let Some(line) = Line::of(evidence, budget)? else { return Ok(Vec::new()) };
    budget.spend(SCAN + Fuel(100).times(line.labels.len()))?;
    let name =
        evidence.rules().fresh_name(if line.target == Target::Grundy { "g" } else { "lost" });
    Ok(line.periodic().into_iter().chain(line.stretched(&name)).collect())
}

/// The formula in `name` for labels of 0, 1, 2 and so on, if they repeat.
pub(super) fn periodic(target: Target, name: &str, labels: &[Label]) -> Option<Draft> {
    Line { target, name: name.into(), first: 0, labels: labels.to_vec() }.periodic()
}

/// The only column that matters, if there is just one and it is an integer.
pub(super) fn column(evidence: &Evidence) -> Option<usize> {
    let space = evidence.space();
    let mut free = (0..space.columns.len()).filter(|index| !space.counters.contains(index));
    free.next().filter(|&only| free.next().is_none() && space.columns[only].kind == ColumnKind::Int)
}

impl Line {
    fn of(evidence: &mut Evidence, budget: &Budget) -> Result<Option<Self>, Miss> {
        let space = evidence.space();
        let (Some(column), width) = (column(evidence), space.columns.len()) else {
            return Ok(None);
        };
        let first = space.bounds.fields[column].value.clamp(Int::ZERO).to_i64();
        let Some(first) = first.filter(|&n| n < 1 << 32) else { return Ok(None) };
        let name = space.columns[column].name.clone();
        let (end, mut labels) = (evidence.oracle.work() + evidence.round_work(), Vec::new());
        for n in first..first + (128 << evidence.rounds) {
            let mut row = vec![Value::int(1); width];
            row[column] = Value::int(n);
            let work = end.saturating_sub(evidence.oracle.work());
            let is_row = evidence.generator.admits(&row, budget);
            budget.check()?;
            let Some(index) =
                is_row.then(|| evidence.learn(&row, work, budget)).transpose()?.flatten()
            else {
                break;
            };
            evidence.examples[index].seen = true;
            labels.push(evidence.examples[index].label);
        }
        Ok(Some(Self { target: evidence.target, name, first, labels }))
    }

    fn get(&self, n: i64) -> Option<Label> {
        self.labels.get(usize::try_from(n - self.first).ok()?).copied()
    }

    fn end(&self) -> i64 {
        self.first + self.labels.len() as i64
    }

    /// The least `start` from which on each label is the one at `earlier(n)`.
    fn start_of(&self, earlier: impl Fn(i64) -> i64) -> i64 {
        let differs = |&n: &i64| earlier(n) >= n || self.get(earlier(n)) != self.get(n);
        (self.first..self.end()).rev().find(differs).map_or(self.first, |n| n + 1)
    }

    /// `rest` from `start` on, and a table before it.
    fn after_table(&self, start: i64, rest: String) -> Draft {
        let name = &self.name;
        if start == self.first {
            return Draft::new(rest);
        }
        let before = (self.first..start).zip(self.labels.iter().copied()).collect();
        let sides = (&*format!("{name} < {start}"), &*format!("{name} >= {start}"));
        Draft::either(sides, &Draft::new(table(self.target, name, &before)), &Draft::new(rest))
    }

    fn periodic(&self) -> Option<Draft> {
        let length = self.labels.len() as i64;
        let fits = |period: i64| {
            let start = self.start_of(|n| n - period) - period;
            (start - self.first + period <= length / 3).then_some((start.max(self.first), period))
        };
        let (start, period) = (1..=length / 3).find_map(fits)?;
        let cycle: BTreeMap<_, _> =
            (start..start + period).filter_map(|n| Some((n % period, self.get(n)?))).collect();
        let rest = table(self.target, &format!("{} % {period}", self.name), &cycle);
        let odd_ones =
            (self.first..start).filter(|&n| self.get(n) != cycle.get(&(n % period)).copied());
        let odd_ones: Vec<_> = odd_ones.collect();
        let draft = match odd_ones.first() {
            Some(&one) if odd_ones.iter().all(|&n| self.get(n) == self.get(one)) => {
                let sides = ["in", "not in"].map(|op| format!("{} {op} {odd_ones:?}", self.name));
                let exception = Draft::new(literal(self.target, self.get(one)?));
                Draft::either((&sides[0], &sides[1]), &exception, &Draft::new(rest))
            }
            _ => self.after_table(start, rest),
        };
        (draft.length() <= 4 * LONGEST_TABLE).then_some(draft)
    }

    /// `f(n) = f((n + c) / p)`: zones that grow by a factor, as where moves multiply.
    fn stretched(&self, helper: &str) -> Option<Draft> {
        let changes =
            |from: i64| (from..self.end() - 1).filter(|&n| self.get(n) != self.get(n + 1)).count();
        let pairs = (2..=MOST_STRETCH).flat_map(|p| (-2 * p..=2 * p).map(move |c| (p, c)));
        let starts = pairs.map(|(p, c)| (self.start_of(|n| (n + c).div_euclid(p)), p, c.abs(), c));
        let (start, p, _, c) =
            starts.filter(|&(start, ..)| start <= self.end() / 8 && changes(start) >= 2).min()?;
        let name = &self.name;
        let shifted = match c {
            0 => name.clone(),
            _ => format!("({name} {} {})", if c < 0 { '-' } else { '+' }, c.abs()),
        };
        let before = (self.first..start).zip(self.labels.iter().copied()).collect();
        let base = table(self.target, name, &before);
        let def = format!(
            "def {helper}({name}) = if {name} < {start} then ({base}) else {helper}({shifted} / {p})"
        );
        (def.len() <= LONGEST_TABLE)
            .then(|| Draft { text: format!("{helper}({name})"), defs: vec![def] })
    }
}

fn literal(target: Target, label: Label) -> String {
    if target == Target::Grundy { label.to_string() } else { (label == 1).to_string() }
}

/// The shortest way to write a function of `term` that takes these values, and any others between.
pub(super) fn table(target: Target, term: &str, labels: &BTreeMap<i64, Label>) -> String {
    let mut runs: Vec<(i64, Label)> = labels.iter().map(|(&n, &label)| (n, label)).collect();
    runs.dedup_by_key(|(_, label)| *label);
    let mut forms = vec![by_runs(target, term, &runs)];
    if target == Target::Grundy {
        let last = labels.keys().last().copied().filter(|&last| last < LONGEST_TABLE as i64);
        let all = last.map(|last| {
            (0..=last).map(|n| labels.get(&n).copied().unwrap_or(0)).collect::<Vec<_>>()
        });
        forms.extend(all.map(|all| format!("{all:?}[{term}]")));
    } else {
        for (label, one, many) in [(1, "==", "in"), (0, "!=", "not in")] {
            let members: Vec<_> = labels.keys().filter(|n| labels[n] == label).collect();
            match members[..] {
                [] => {}
                [only] => forms.push(format!("{term} {one} {only}")),
                _ => forms.push(format!("{term} {many} {members:?}")),
            }
        }
    }
    forms.into_iter().min_by_key(String::len).unwrap_or_default()
}

/// A function of `term` that is constant from each of these starts to the next.
pub(super) fn by_runs(target: Target, term: &str, runs: &[(i64, Label)]) -> String {
    let last = literal(target, runs.last().map_or(0, |&(_, label)| label));
    if runs.len() <= 1 {
        return last;
    }
    if target == Target::Grundy {
        let cases = runs
            .windows(2)
            .map(|pair| format!("if {term} < {} then {} else ", pair[1].0, pair[0].1));
        return cases.chain([last]).collect();
    }
    let zone = |i: usize| {
        let from = if i > 0 { format!("{} <= ", runs[i].0) } else { String::new() };
        let to = runs.get(i + 1).map(|next| format!(" < {}", next.0)).unwrap_or_default();
        format!("{from}{term}{to}")
    };
    (0..runs.len()).filter(|&i| runs[i].1 == 1).map(zone).collect::<Vec<_>>().join(" or ")
}

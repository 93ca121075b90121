//! The greedy cover of the winning positions by cases.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use mexer_lang::{Budget, CompareOp, Expr, Formula, Fuel, Rules, Scope};

use super::terms::{Condition, Row, RowSet, Terms};

/// A longer strategy is no help to a reader.
const MOST_CASES: usize = 8;
const MOST_RESIDUES: usize = 12;
/// How many terms are tried for each `for` variable, and how many first halves of a conjunction.
const BEAM: usize = 4;

/// One line of a strategy.
#[derive(Clone, Debug)]
pub struct Case {
    /// Where it applies, unless an earlier case does. The last is `true`.
    pub when: Formula,
    /// An index into [`Rules::moves`].
    pub rule: usize,
    /// The value of each of the rule's `for` variables.
    pub choices: Vec<Formula>,
}

/// A move as a formula, and the rows where it wins.
struct Play {
    rule: usize,
    /// Indices of terms.
    choices: Vec<usize>,
    wins: RowSet,
}

pub(super) fn decision_list(
    rules: &Rules,
    rows: &[Row],
    terms: &Terms,
    budget: &Budget,
) -> Option<Vec<Case>> {
    let mut left = RowSet::of(0..rows.len());
    let mut cases = Vec::new();
    let choices: usize = rules.moves.iter().map(|line| 1 + 4 * line.choices().count()).sum();
    let work =
        Fuel(1).times(choices * (terms.terms.len() * rows.len() + 100 * terms.conditions.len()));
    while left.len() > 0 {
        if cases.len() == MOST_CASES || budget.spend(work).is_err() {
            return None;
        }
        let plays = rules.moves.iter().enumerate().flat_map(|(rule, line)| {
            let wins = RowSet::of(
                left.iter().filter(|&row| rows[row].wins.iter().any(|win| win.0 == rule)),
            );
            (0..line.choices().count()).fold(
                vec![Play { rule, choices: Vec::new(), wins }],
                |plays, _| {
                    plays
                        .iter()
                        .flat_map(|play| extend(play, rows, terms))
                        .take(BEAM * BEAM)
                        .collect()
                },
            )
        });
        let guarded = plays.filter_map(|play| Some((guard(&play, left, terms)?, play)));
        let (when, play) = guarded
            .min_by_key(|(when, play)| (Reverse(score(when, play, left, terms)), play.rule))?;
        left = left.without(when.rows);
        let formula = |expr: &Expr| Formula::new(rules, Scope::Position, expr.clone(), &[]).ok();
        let choices = play.choices.iter().map(|&term| formula(&terms.terms[term].expr));
        let choices = choices.collect::<Option<_>>()?;
        cases.push(Case { when: formula(&when.expr)?, rule: play.rule, choices });
    }
    Some(cases)
}

/// Rows settled, with a small price on length so that a chance row does not buy a longer case.
/// Symmetric rules then tie or nearly so, and the first of them is taken.
fn score(when: &Condition, play: &Play, left: RowSet, terms: &Terms) -> u64 {
    let length = length(&when.expr)
        + play.choices.iter().map(|&term| length(&terms.terms[term].expr)).sum::<usize>();
    let settled = u64::from(when.rows.and(left).len());
    if when.rows == left {
        u64::MAX - length as u64
    } else {
        settled * 100_000 / (100 + length as u64)
    }
}

/// About how many characters it takes, with every bracket.
fn length(expr: &Expr) -> usize {
    3 * expr.walk().count() - 2
}

/// The best ways to choose the next `for` variable.
fn extend(play: &Play, rows: &[Row], terms: &Terms) -> Vec<Play> {
    let options = |row: usize| -> Vec<i64> {
        let follows = |choice: &[i64]| {
            play.choices
                .iter()
                .zip(choice)
                .all(|(&term, &value)| terms.terms[term].values[row] == value)
        };
        let wins =
            rows[row].wins.iter().filter(|(rule, choice)| *rule == play.rule && follows(choice));
        wins.map(|(_, choice)| choice[play.choices.len()]).collect()
    };
    let wanted: Vec<(usize, Vec<i64>)> = play.wins.iter().map(|row| (row, options(row))).collect();
    let mut ranked: Vec<(usize, RowSet)> = (terms.terms.iter().enumerate())
        .map(|(i, term)| {
            (
                i,
                RowSet::of(
                    wanted
                        .iter()
                        .filter(|(row, values)| values.contains(&term.values[*row]))
                        .map(|pair| pair.0),
                ),
            )
        })
        .collect();
    ranked.sort_by_key(|(_, wins)| Reverse(wins.len()));
    ranked.dedup_by_key(|(_, wins)| *wins);
    let best = ranked.into_iter().take(BEAM).filter(|(_, wins)| wins.len() > 0);
    best.map(|(term, wins)| Play {
        rule: play.rule,
        choices: [&play.choices[..], &[term]].concat(),
        wins,
    })
    .collect()
}

/// The condition that holds at the most rows `left` where the play wins, and at none where it
/// fails.
fn guard(play: &Play, left: RowSet, terms: &Terms) -> Option<Condition> {
    let fails = left.without(play.wins);
    if fails.len() == 0 {
        return Some(Condition { expr: true.into(), rows: left });
    }
    let gain =
        |rows: RowSet| if rows.and(fails).len() == 0 { rows.and(play.wins).len() } else { 0 };
    let best_within = |within: RowSet| {
        terms.conditions.iter().min_by_key(|other| Reverse(gain(within.and(other.rows))))
    };
    let single =
        best_within(left).map(|only| Condition { expr: only.expr.clone(), rows: only.rows });
    let mut halves: Vec<&Condition> = terms.conditions.iter().collect();
    halves.sort_by_cached_key(|half| {
        (Reverse(half.rows.and(play.wins).len()), half.rows.and(fails).len())
    });
    halves.retain(|half| half.rows.and(fails).len() * 4 <= fails.len() * 3);
    let pairs = halves.into_iter().take(BEAM).filter_map(|first| {
        let second = best_within(first.rows)?;
        Some(Condition {
            expr: first.expr.clone().and(second.expr.clone()),
            rows: first.rows.and(second.rows),
        })
    });
    let sets = terms.residues.iter().filter_map(|residue| {
        let at = |rows: RowSet| rows.iter().map(|row| residue.values[row]).collect::<BTreeSet<_>>();
        let good = &at(play.wins) - &at(fails);
        let rows = RowSet::of(left.iter().filter(|&row| good.contains(&residue.values[row])));
        (good.len() <= MOST_RESIDUES).then(|| Condition {
            expr: residue.expr.clone().compare(CompareOp::In, Expr::list(good)),
            rows,
        })
    });
    // A longer condition has to gain a tenth.
    let better = |best: Condition, next: Condition| {
        if gain(next.rows) * 10 > gain(best.rows) * 11 { next } else { best }
    };
    single.into_iter().chain(sets).chain(pairs).reduce(better).filter(|best| gain(best.rows) > 0)
}

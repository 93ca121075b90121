//! The winning move as a formula: guessed, then proved.

use mexer_check::{Case, Measure, Theorem, check_strategy};
use mexer_guess::strategy::StrategySearch;
use mexer_lang::{Budget, Evaluator, Outcome, Position, Rules};

/// How many counterexamples a guess may be mended with.
const MOST_REPAIRS: usize = 6;

/// A proved strategy: at a winning position, the first case whose condition holds gives a move to
/// a losing one.
#[derive(Clone, Debug)]
pub struct Strategy {
    /// The cases, in order. The last one's condition is `true`.
    pub cases: Vec<Case>,
}

impl Strategy {
    /// `None` if no short strategy was found and proved.
    pub(crate) fn find(rules: &Rules, theorem: &Theorem, budget: &Budget) -> Option<Self> {
        // Where play can go on for ever, reaching a losing position each time need not win.
        matches!(theorem.certificate().measure, Measure::Falls(_)).then_some(())?;
        let claim = theorem.claim();
        let losing = |evaluator: &mut Evaluator<'_>, position: &Position| {
            Ok(claim.outcome(evaluator, position)? == Outcome::Lose)
        };
        let mut search = StrategySearch::new(rules, &losing, budget).filter(|_| !rules.splits())?;
        for _ in 0..=MOST_REPAIRS {
            let guess = search.guess(claim.rules().next()?.as_formula()).ok()??;
            let cases = guess
                .into_iter()
                .map(|case| Case { when: case.when, rule: case.rule, choices: case.choices })
                .collect::<Vec<_>>();
            match check_strategy(theorem, rules, &cases, budget).ok()? {
                None => return Some(Self { cases }),
                Some(position) => search.add(&position).then_some(())?,
            }
        }
        None
    }

    /// Each case as its condition and its move, in words.
    pub fn lines(&self, rules: &Rules) -> Vec<(String, String)> {
        let line = |(i, case): (usize, &Case)| {
            let condition = match (i, self.cases.len() - 1 - i) {
                (0, 0) => "always".into(),
                (_, 0) => "otherwise".into(),
                (0, _) => format!("if {}", case.when),
                _ => format!("else if {}", case.when),
            };
            (condition, describe_move(rules, case.rule, &case.choices))
        };
        self.cases.iter().enumerate().map(line).collect()
    }
}

/// A move in words: `from_y (y -= 2 * i, x += i) with i = 5`.
pub fn describe_move(rules: &Rules, rule: usize, choices: &[impl std::fmt::Display]) -> String {
    let line = &rules.moves[rule];
    let mut effect = line.effect.clone();
    let again = rules.passing.filter(|&passing| effect.changes(passing)).map(|_| "again".into());
    if let mexer_lang::Effect::Assign(all) = &mut effect {
        all.retain(|assignment| !rules.is_implicit(assignment.variable));
    }
    let gain = line.gain.as_ref().map(|gain| format!("gain {gain}"));
    let items = Some(rules.show_effect(&effect)).filter(|text| !text.is_empty());
    let effect = items.into_iter().chain(gain).chain(again).collect::<Vec<_>>().join(", ");
    let action = line.name.as_ref().map_or(effect.clone(), |name| format!("{name} ({effect})"));
    let bound: Vec<String> =
        line.named(choices).map(|(name, value)| format!("{name} = {value}")).collect();
    if bound.is_empty() { action } else { format!("{action} with {}", bound.join(", ")) }
}

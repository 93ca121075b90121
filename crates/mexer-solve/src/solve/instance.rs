//! A game at the params of one question.
//!
//! Many games have a period or an automaton for each choice of params, and no rule for all at once.

use std::collections::BTreeMap;
use std::time::Duration;

use mexer_check::Verdict;
use mexer_lang::{Budget, Position, Rules, Value};
use mexer_prove::prove;

use super::known::Known;
use super::source::{Aim, Found, Job, Search};

/// Numbers of up to this many bits are within reach of a table, which needs no rule.
const TABULATED_BITS: u64 = 20;
/// One instance takes at most this part of a budget, or this long where there is no deadline.
const SHARE: u32 = 12;
const UNTIMED: Duration = Duration::from_secs(1);
/// A failure in less time than this would say nothing about the game.
const FAIR_TRIAL: Duration = Duration::from_millis(50);

/// A game with its params fixed, and a proved rule for it.
pub(crate) struct Instance {
    pub rules: Rules,
    pub known: Known,
}

/// The instances of one game that have been asked for.
#[derive(Default)]
pub(crate) struct Instances {
    /// By their params, and whether the rule gives Grundy values.
    proved: BTreeMap<(Vec<Value>, bool), Instance>,
    /// After one failure no more are tried, so that a game without such rules loses little time.
    has_failed: bool,
}

impl Instances {
    /// Whether the sum of `parts` has params to fix, and is too large for a table.
    pub fn may_help(rules: &Rules, parts: &[Position]) -> bool {
        let is_large = |value: &Value| value.as_int().is_some_and(|n| n.bits() > TABULATED_BITS);
        rules.param_count > 0
            && parts.iter().any(|part| part[rules.param_count..].iter().any(is_large))
    }

    /// Whether none has been proved.
    pub fn is_empty(&self) -> bool {
        self.proved.is_empty()
    }

    /// The instance that the sum of `parts` belongs to, with those parts as its own positions.
    pub fn find(
        &mut self,
        rules: &Rules,
        parts: &[Position],
        budget: &Budget,
    ) -> Option<(&Instance, Vec<Position>)> {
        let params = &parts.first().filter(|_| Self::may_help(rules, parts))?[..rules.param_count];
        let key = (params.to_vec(), parts.len() > 1 || rules.splits());
        let time = budget.remaining().map_or(UNTIMED, |left| left / SHARE);
        if !self.has_failed && time >= FAIR_TRIAL && !self.proved.contains_key(&key) {
            let aim = if key.1 { Aim::Grundy } else { Aim::Losing };
            let instance = Instance::prove(rules, params, aim, &budget.capped(time));
            self.has_failed = instance.is_none();
            self.proved.extend(instance.map(|instance| (key.clone(), instance)));
        }
        let own = |part: &Position| Some(Position(part.strip_prefix(params)?.to_vec()));
        self.proved.get(&key).zip(parts.iter().map(own).collect())
    }
}

impl Instance {
    fn prove(rules: &Rules, params: &[Value], aim: Aim, budget: &Budget) -> Option<Self> {
        let rules = rules.with_params(params).ok()?;
        let mut searches = Search::of_positions(&rules, aim);
        // Formulas are slower to find, and nobody will read this rule.
        searches.retain(|search| !matches!(search.job(), Job::Formulas(_)));
        let left = (1..=searches.len() as u32).rev();
        let known = (searches.into_iter().zip(left))
            .find_map(|(search, left)| first_proved(&rules, search, &budget.share(1, left)))?;
        Some(Self { rules, known })
    }
}

fn first_proved(rules: &Rules, mut search: Search, budget: &Budget) -> Option<Known> {
    while let Ok(Found::Claim(_, candidate)) = search.next(budget) {
        if let Verdict::Proved(theorem) = prove(rules, &candidate.claim, budget) {
            return Some(Known::proved(theorem));
        }
    }
    None
}

//! How the budget is shared among the searches.
//!
//! What the goal cannot do without may take all the time. What would only add to an answer gets a
//! small allowance, so that an easy game returns at once.

use std::time::Duration;

use mexer_lang::{Expr, ExprKind, Start};

use super::crew::Ration;
use super::source::{Aim, Job};
use super::study::Study;

/// What a study is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Every rule, with proofs where they can be had.
    Everything,
    /// A way to answer the judge's tests.
    Judge,
    /// A way to answer single positions.
    Positions,
    /// A way to answer sums of positions.
    Sums,
}

/// How much a rule matters to the goal, given what else is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Need {
    /// There is no answer without it, or without something that is not known either.
    Vital,
    /// It is a main part of the answer, but another part is known.
    Main,
    /// It would add to the answer.
    Extra,
    None,
}

impl Study<'_> {
    /// Long enough for a cheap search, and too short to keep anyone waiting.
    pub(super) fn brief(&self) -> Duration {
        let brief = (self.total / 25).min(Duration::from_millis(350) + self.total / 100);
        if self.goal == Goal::Everything { brief } else { brief / 2 }
    }

    /// The time for one attempt at a proof. Only `solve` is asked for the proof itself.
    pub(super) fn proof_time(&self, aim: Aim) -> Duration {
        match (self.goal, self.need(aim)) {
            (Goal::Everything, Need::Vital | Need::Main) => self.total / 3,
            (Goal::Everything, _) => self.total / 8,
            (_, Need::Vital | Need::Main) => self.total / 16,
            _ => self.brief(),
        }
    }

    /// Whether the goal rests on Grundy values, and not on the losing positions.
    pub(super) fn needs_values(&self) -> bool {
        match self.goal {
            Goal::Sums => true,
            Goal::Positions => self.rules.splits(),
            Goal::Everything | Goal::Judge => self.rules.splits() || self.starts_sum(),
        }
    }

    pub(super) fn ration(&self, job: Job) -> Ration {
        let aim = match job {
            Job::Fields if self.judge_need() != Need::Vital => return (Duration::ZERO, 1),
            Job::Fields => return (Duration::MAX, self.fields_weight()),
            Job::Coverage => return (self.allowance(self.judge_need()), 24),
            Job::Periods(aim) | Job::Formulas(aim) | Job::Automata(aim) => aim,
        };
        let need = self.need(aim);
        let weight = match (job, need) {
            (Job::Formulas(_), Need::Vital | Need::Main) if self.fields_suffice() => 2,
            (Job::Formulas(_), Need::Vital | Need::Main) => 8,
            (_, Need::Vital | Need::Main) if self.goal != Goal::Judge => 6,
            (Job::Periods(_), Need::Vital) => 2,
            _ => 1,
        };
        let allowance = match (self.goal, need, aim) {
            (Goal::Everything, Need::Extra, Aim::Grundy) => self.time_for_values(),
            _ => self.allowance(need),
        };
        (allowance.min(self.worth(job, aim)).max(self.owed(job, need)), weight)
    }

    /// The plainest formula must not lose a race to another form of the same rule, or what is
    /// printed would depend on the machine and its load. So the first glance is waited for.
    fn owed(&self, job: Job, need: Need) -> Duration {
        match job {
            Job::Formulas(aim)
                if matches!(self.goal, Goal::Everything | Goal::Judge)
                    && need != Need::None
                    && self.leads(aim)
                    && !self.progress(aim).glanced =>
            {
                self.total / 4
            }
            _ => Duration::ZERO,
        }
    }

    /// Whether the goal rests on this rule more than on the other.
    fn leads(&self, aim: Aim) -> bool {
        (aim == Aim::Grundy) == self.needs_values()
    }

    fn allowance(&self, need: Need) -> Duration {
        match need {
            Need::Vital => Duration::MAX,
            Need::Main => self.total / 5 * 2,
            Need::Extra => self.brief() * 2 / 3,
            Need::None => Duration::ZERO,
        }
    }

    /// The Grundy values of one heap usually have a pattern, and those of several usually do not.
    /// Someone with a judge to satisfy has even less use for them.
    fn time_for_values(&self) -> Duration {
        let one_heap = self.rules.all_ints() && self.rules.position_variables().len() == 1;
        match (one_heap, &self.rules.input) {
            (true, _) => self.brief() * 4,
            (false, Err(_)) => self.brief() * 3,
            (false, Ok(_)) => self.brief() * 6 / 5,
        }
    }

    /// The most time that a search is worth, given the forms of its rule that are known.
    fn worth(&self, job: Job, aim: Aim) -> Duration {
        let (forms, thorough) = (&self.progress(aim).forms, self.goal == Goal::Everything);
        match job {
            _ if forms.best().is_none() => Duration::MAX,
            Job::Formulas(_) if !forms.guessed => self.brief() * 2,
            Job::Periods(_) if thorough && forms.period.is_none() && forms.proved().is_some() => {
                self.brief() / 2
            }
            _ if forms.proved().is_some() => Duration::ZERO,
            // Another formula may be one that the checker can decide.
            Job::Formulas(_) if thorough => self.brief(),
            Job::Formulas(_) => Duration::ZERO,
            _ if thorough => self.allowance(Need::Main),
            _ => self.brief(),
        }
    }

    fn judge_need(&self) -> Need {
        let usable = || self.judge_forms().filter(|_| !self.huge_start);
        if self.coverage.is_some() || usable().any(|forms| forms.proved().is_some()) {
            Need::None
        } else if self.fields.is_some() || usable().any(|forms| forms.best().is_some()) {
            Need::Extra
        } else {
            Need::Vital
        }
    }

    fn need(&self, aim: Aim) -> Need {
        let leads = self.leads(aim);
        let judged = self.rules.input.is_ok() && self.judge_need() != Need::Vital;
        let (losing, values) = (&self.losing.forms, &self.grundy.forms);
        match (self.goal, aim) {
            (Goal::Sums, Aim::Losing) => Need::None,
            (Goal::Judge, Aim::Losing) if self.starts_sum() => Need::None,
            (Goal::Judge, _) if (!leads || self.huge_start) && judged => Need::None,
            (Goal::Judge, _) if !leads || self.huge_start => Need::Extra,
            // A formula makes a better program than a period or an automaton.
            (Goal::Judge, _) if judged && self.coverage.is_none() => Need::Extra,
            (Goal::Judge, _) => self.judge_need(),
            (_, Aim::Losing) if values.proved().is_some() => Need::Extra,
            (_, Aim::Losing) if !leads && !self.rules.splits() => Need::Main,
            (_, Aim::Losing) if !leads && values.best().is_none() && losing.best().is_none() => {
                Need::Main
            }
            _ if !leads => Need::Extra,
            (Goal::Everything, _) if judged => Need::Main,
            _ => Need::Vital,
        }
    }

    /// Whether a formula for positions would only repeat the costly search for one over the fields.
    fn fields_suffice(&self) -> bool {
        self.goal == Goal::Judge && !self.starts_sum() && !self.rules.all_ints()
    }

    /// The input's fields are often simpler than a position, unless they are just that position.
    fn fields_weight(&self) -> u32 {
        let copied = |value: &Expr| matches!(value.kind, ExprKind::Var(..));
        match self.rules.input.as_ref().map(|input| &input.start) {
            _ if self.huge_start => 16,
            Ok(Start::One(values)) if self.rules.all_ints() && values.iter().all(copied) => 1,
            Ok(Start::One(_)) if self.goal == Goal::Judge => 16,
            _ => 4,
        }
    }
}

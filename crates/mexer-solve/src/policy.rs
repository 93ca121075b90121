//! How the fuel is shared among the tactics.
//!
//! Until the goal is certain, every tactic that could make it so goes on. After that, what would
//! only add to the answer gets a small allowance, so that an easy game returns at once. Every
//! command has the same tactics and nearly the same weights, so none settles for less than another.

use mexer_lang::{Budget, Fuel, Rules, Start};

use crate::knowledge::{Aim, Form, Knowledge};
use crate::probe::start_can_be_huge;
use crate::tactic::{Attempt, Profile, Purpose};

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Every rule, with proofs where they can be had.
    Everything,
    /// A way to answer every test that the judge may set.
    Program,
    /// The answers to the tests at hand.
    Tests,
    /// The outcome and the value of one position.
    Position,
    /// The same for a sum of positions.
    Sum,
    /// Any proved rule, for a game whose params are fixed.
    Instance {
        /// Whether it must give Grundy values.
        for_sums: bool,
    },
}

/// What a tactic may spend.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// Its share, against the weights of the others.
    pub weight: u64,
    /// It begins no step once all its steps have used this.
    pub fuel: Fuel,
    /// Whether no later finding can raise `fuel`, so that a step may be cut off at it.
    pub is_final: bool,
}

/// The goal of a run, and what it needs of this game.
pub(crate) struct Policy {
    goal: Goal,
    /// Whether the user takes a guess for an answer.
    accepts_guess: bool,
    /// The worth of the user's time. Allowances grow with it.
    total: Fuel,
    /// The rule that the goal rests on most.
    lead: Aim,
    /// Whether the losing positions say nothing about the goal.
    needs_values: bool,
    has_input: bool,
    one_heap: bool,
    /// Whether a test can start a game too large to write down, so that no rule about positions
    /// can answer it.
    pub huge_start: bool,
}

pub(crate) fn starts_sum(rules: &Rules) -> bool {
    rules.input.as_ref().is_ok_and(|input| matches!(input.start, Start::Split(_)))
}

impl Policy {
    pub fn new(rules: &Rules, goal: Goal, accepts_guess: bool, budget: &Budget) -> Self {
        let has_input =
            rules.input.is_ok() && matches!(goal, Goal::Everything | Goal::Program | Goal::Tests);
        let is_sum = matches!(goal, Goal::Sum | Goal::Instance { for_sums: true })
            || has_input && starts_sum(rules);
        Self {
            goal,
            accepts_guess: accepts_guess || goal == Goal::Everything,
            total: budget.fuel(),
            lead: if is_sum || rules.splits() { Aim::Grundy } else { Aim::Losing },
            needs_values: is_sum,
            has_input,
            one_heap: rules.all_ints() && rules.position_variables().len() == 1,
            huge_start: has_input && start_can_be_huge(rules, budget),
        }
    }

    pub fn allowance(&self, profile: &Profile, knowledge: &Knowledge) -> Allowance {
        let weight = profile.weight;
        let last = |fuel| Allowance { weight, fuel, is_final: true };
        if knowledge
            .fault
            .as_ref()
            .is_some_and(|fault| fault.in_question || self.goal == Goal::Everything)
        {
            return last(Fuel::default());
        }
        match profile.purpose {
            Purpose::Rule(aim, _) | Purpose::Proof(aim, _) if self.lacks(aim, knowledge) => {
                let is_wanted =
                    aim == self.lead || aim == Aim::Losing && self.goal == Goal::Everything;
                let is_minor = !is_wanted && matches!(profile.purpose, Purpose::Rule(..));
                self.open(if is_minor { 1 } else { weight }, knowledge)
            }
            Purpose::Rule(aim, form) => last(self.for_extra_rule(aim, form, knowledge)),
            Purpose::Proof(aim, attempt) => last(self.for_extra_proof(aim, attempt, knowledge)),
            Purpose::Fields | Purpose::Coverage if !self.lacks_judge(knowledge) => {
                last(Fuel::default())
            }
            // A rule about positions answers the tests as well, and may yet be proved.
            Purpose::Fields if self.has_position_guess(knowledge) && !self.huge_start => {
                Allowance { weight, fuel: Fuel::default(), is_final: false }
            }
            Purpose::Fields | Purpose::Coverage => self.open(weight, knowledge),
            Purpose::Cases if self.is_met(knowledge) || knowledge.question.is_settled() => {
                last(Fuel::default())
            }
            Purpose::Cases if self.goal == Goal::Tests => {
                Allowance { weight, fuel: Fuel::UNLIMITED, is_final: false }
            }
            Purpose::Cases => self.open(weight, knowledge),
            Purpose::Strategy if self.goal == Goal::Everything => last(Fuel::UNLIMITED),
            Purpose::Strategy => last(Fuel::default()),
        }
    }

    /// Enough for a cheap search, and too little to keep anyone waiting.
    fn brief(&self) -> Fuel {
        (self.total / 25).min(Fuel::millis(110) + self.total / 250)
    }

    /// For a tactic that the goal still needs. Whoever takes a guess waits only so long for a proof.
    fn open(&self, weight: u64, knowledge: &Knowledge) -> Allowance {
        let has_guess = self.has_position_guess(knowledge) && !self.huge_start
            || self.has_input && knowledge.fields.is_some()
            || self.goal == Goal::Everything && knowledge.coverage.is_some();
        let fuel = match self.accepts_guess && has_guess {
            true => self.total / 32 * weight,
            false => Fuel::UNLIMITED,
        };
        Allowance { weight, fuel, is_final: false }
    }

    fn has_position_guess(&self, knowledge: &Knowledge) -> bool {
        knowledge.best(self.needs_values).is_some()
    }

    fn has_theorem(&self, knowledge: &Knowledge) -> bool {
        knowledge.theorem(Aim::Grundy).is_some()
            || !self.needs_values && knowledge.theorem(Aim::Losing).is_some()
    }

    fn is_judge_certain(&self, knowledge: &Knowledge) -> bool {
        let by_rule = self.has_theorem(knowledge) || knowledge.covers_input(self.needs_values);
        by_rule && !self.huge_start || knowledge.coverage.is_some()
    }

    fn lacks_judge(&self, knowledge: &Knowledge) -> bool {
        self.has_input && !self.is_judge_certain(knowledge) && !self.is_met(knowledge)
    }

    /// Whether the goal is certain.
    fn is_met(&self, knowledge: &Knowledge) -> bool {
        match self.goal {
            Goal::Everything => {
                self.has_theorem(knowledge) && (!self.has_input || self.is_judge_certain(knowledge))
            }
            Goal::Instance { .. } => self.has_theorem(knowledge),
            Goal::Program => self.is_judge_certain(knowledge),
            Goal::Tests | Goal::Position | Goal::Sum => {
                knowledge.question.is_settled() || self.has_theorem(knowledge) && !self.huge_start
            }
        }
    }

    /// Whether a theorem of this kind would bring the goal nearer.
    fn lacks(&self, aim: Aim, knowledge: &Knowledge) -> bool {
        let helps = aim == Aim::Grundy
            || knowledge.theorem(aim).is_none()
                && (!self.needs_values || self.goal == Goal::Everything);
        helps && !self.has_theorem(knowledge) && !self.is_met(knowledge)
    }

    /// Whether the user is shown more than the answer, so that another rule would be of use.
    fn shows(&self, aim: Aim, knowledge: &Knowledge) -> bool {
        match self.goal {
            Goal::Everything => true,
            Goal::Program => aim == self.lead,
            Goal::Tests | Goal::Instance { .. } => false,
            Goal::Position | Goal::Sum => {
                let adds = aim == Aim::Grundy || self.goal == Goal::Position;
                let is_known =
                    [aim, Aim::Grundy].iter().any(|&aim| knowledge.theorem(aim).is_some());
                adds && !is_known
            }
        }
    }

    fn for_extra_rule(&self, aim: Aim, form: Form, knowledge: &Knowledge) -> Fuel {
        let is_proved = knowledge.theorem(aim).is_some()
            || aim == Aim::Losing && knowledge.theorem(Aim::Grundy).is_some();
        match form {
            _ if !self.shows(aim, knowledge) || knowledge.has_found(aim, form) => Fuel::default(),
            // With splits, a move is chosen by the values, and their period may begin very late.
            Form::Period
                if self.lead == Aim::Grundy && knowledge.best_of(Aim::Grundy).is_none() =>
            {
                self.total / 4
            }
            _ if !is_proved && aim == Aim::Grundy => self.for_values(form),
            // A formula is easier to read, and makes a better program, than any other form.
            Form::Formula => self.brief() * 2,
            _ if !is_proved => self.brief() * 3,
            Form::Period if self.goal == Goal::Everything => self.brief() / 4,
            Form::Period | Form::Automaton => Fuel::default(),
        }
    }

    /// The Grundy values of one heap usually have a pattern, and those of several usually do not.
    /// An automaton for them shows in a small table, if at all.
    fn for_values(&self, form: Form) -> Fuel {
        let fuel = if form == Form::Formula { self.brief() } else { self.brief() / 5 };
        if self.one_heap { fuel * 5 } else { fuel }
    }

    fn for_extra_proof(&self, aim: Aim, attempt: Attempt, knowledge: &Knowledge) -> Fuel {
        match (attempt, knowledge.theorem(aim)) {
            _ if !self.shows(aim, knowledge) => Fuel::default(),
            // There are only so many candidates.
            (Attempt::First, _) => Fuel::UNLIMITED,
            (Attempt::Again, None) => self.total / 8,
            (Attempt::Again, Some(_)) if !knowledge.has_found(aim, Form::Formula) => {
                self.brief() * 4
            }
            (Attempt::Partial, None) => self.brief() * 2,
            (Attempt::Again | Attempt::Partial, Some(_)) => Fuel::default(),
        }
    }
}

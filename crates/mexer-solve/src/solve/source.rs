//! Where candidates come from.

use mexer_check::{Claim, Rule};
use mexer_guess::automaton::{self, Learner, Pattern};
use mexer_guess::{Guess, Guesser, Miss, Target};
use mexer_lang::{Budget, Formula, Outcome, Rules};
use mexer_table::{PeriodSearch, TableError};

use mexer_emit::coverage::{Coverage, coverage};

/// Which rule about positions is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    Losing,
    Grundy,
}

impl Aim {
    pub fn claim(self, rule: impl Into<Rule>) -> Claim {
        match self {
            Self::Losing => Claim::losing(rule),
            Self::Grundy => Claim::grundy(rule),
        }
    }
}

/// A claim for the checker. With `evidence` it has passed the gates, and may stand unproved.
pub(super) struct Candidate {
    pub claim: Claim,
    pub evidence: Option<String>,
}

/// Guesses a formula and, in a game with draws, a second one for those.
pub(super) struct Formulas<'a> {
    rules: &'a Rules,
    target: Target,
    pub main: Guesser<'a>,
    drawn: Option<Guesser<'a>>,
    /// A guess that waits for its partner.
    held: Option<Guess>,
    /// The last guess at the draws, until a refutation casts doubt on it.
    partner: Option<Formula>,
    glanced: bool,
}

impl<'a> Formulas<'a> {
    pub fn new(rules: &'a Rules, target: Target) -> Self {
        Self {
            rules,
            target,
            main: Guesser::new(rules, target),
            drawn: None,
            held: None,
            partner: None,
            glanced: false,
        }
    }

    /// Takes the first glance, if that is still to do. True if it has just found nothing.
    fn glance_in_vain(&mut self, budget: &Budget) -> Result<bool, Miss> {
        if std::mem::replace(&mut self.glanced, true) {
            return Ok(false);
        }
        self.held = self.main.glance(budget)?;
        Ok(self.held.is_none())
    }

    pub fn next(&mut self, budget: &Budget) -> Result<(Guess, Option<Formula>), Miss> {
        let guess = self.held.take().map_or_else(|| self.main.next(budget), Ok)?;
        let may_draw = self.main.saw_draws()
            || self.rules.endings.iter().any(|end| end.outcome == Outcome::Draw);
        if may_draw && self.target != Target::Grundy && self.partner.is_none() {
            let target =
                if self.target == Target::Judge { Target::JudgeDrawn } else { Target::Drawn };
            match self.drawn.get_or_insert_with(|| Guesser::new(self.rules, target)).next(budget) {
                Ok(drawn) => self.partner = Some(drawn.formula),
                Err(miss) => {
                    self.held = Some(guess);
                    return Err(miss);
                }
            }
        }
        Ok((guess, self.partner.clone()))
    }

    pub fn reject(&mut self, near: &[mexer_lang::Position]) {
        self.main.reject(near);
        if let Some(drawn) = &mut self.drawn {
            drawn.reject(near);
            self.partner = None;
        }
    }
}

/// What a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    Periods(Aim),
    Formulas(Aim),
    Automata(Aim),
    /// A formula over the input's fields.
    Fields,
    /// Whether exact search covers the input's constraints.
    Coverage,
}

impl Job {
    pub fn activity(self) -> &'static str {
        match self {
            Self::Periods(Aim::Losing) => "looking for a period of the losing positions",
            Self::Periods(Aim::Grundy) => "looking for a period of the Grundy values",
            Self::Formulas(Aim::Losing) => "looking for a formula for the losing positions",
            Self::Formulas(Aim::Grundy) => "looking for a formula for the Grundy values",
            Self::Automata(Aim::Losing) => "learning an automaton for the losing positions",
            Self::Automata(Aim::Grundy) => "learning an automaton for the Grundy values",
            Self::Fields => "looking for a formula over the input's fields",
            Self::Coverage => "seeing whether exact search covers the constraints",
        }
    }
}

/// The result of a search.
pub(super) enum Found {
    Claim(Aim, Candidate),
    /// The first glance has found no formula, and the search can go on.
    NothingPlain,
    /// When the second player wins, and when the game is drawn.
    Fields(Guess, Option<Formula>),
    Coverage(Coverage),
}

/// A [`Job`] with its state.
pub(super) enum Search<'a> {
    Periods(Aim, Box<PeriodSearch>),
    Formulas(Aim, Box<Formulas<'a>>),
    Automata(Aim, Box<Learner>),
    Fields(Box<Formulas<'a>>),
    Coverage(&'a Rules),
}

impl<'a> Search<'a> {
    /// The searches for a rule about positions that suit the game.
    pub fn of_positions(rules: &'a Rules, aim: Aim) -> Vec<Self> {
        let (target, learned) = match aim {
            Aim::Losing => (Target::Losing, automaton::Target::Losing),
            Aim::Grundy if rules.normal_play() => (Target::Grundy, automaton::Target::Grundy),
            Aim::Grundy => return Vec::new(),
        };
        // Periods and automata count only when proved, which with splits takes Grundy values.
        let provable = aim == Aim::Grundy || !rules.splits();
        let periods = provable.then(|| PeriodSearch::new(rules, aim == Aim::Losing)).flatten();
        let automata = provable.then(|| Learner::new(rules, learned)).flatten();
        (periods.map(|search| Self::Periods(aim, search.into())).into_iter())
            .chain([Self::Formulas(aim, Formulas::new(rules, target).into())])
            .chain(automata.map(|learner| Self::Automata(aim, learner.into())))
            .collect()
    }

    /// The searches that serve only the judge.
    pub fn of_input(rules: &'a Rules) -> [Self; 2] {
        [Self::Fields(Formulas::new(rules, Target::Judge).into()), Self::Coverage(rules)]
    }

    pub fn job(&self) -> Job {
        match self {
            Self::Periods(aim, _) => Job::Periods(*aim),
            Self::Formulas(aim, _) => Job::Formulas(*aim),
            Self::Automata(aim, _) => Job::Automata(*aim),
            Self::Fields(_) => Job::Fields,
            Self::Coverage(_) => Job::Coverage,
        }
    }

    /// Notes that the last result is false at or next to these positions, if there are any.
    pub fn reject(&mut self, near: &[mexer_lang::Position]) {
        if let (Self::Formulas(_, formulas), [_, ..]) = (self, near) {
            formulas.reject(near);
        }
    }

    pub fn next(&mut self, budget: &Budget) -> Result<Found, Miss> {
        let ungated = |aim: Aim, rule: Rule| {
            Found::Claim(aim, Candidate { claim: aim.claim(rule), evidence: None })
        };
        Ok(match self {
            Self::Periods(aim, search) => {
                ungated(*aim, search.next_candidate(budget).map_err(miss)?.into())
            }
            Self::Automata(aim, learner) => {
                let rule = match learner.next(budget).map_err(miss)?.ok_or(Miss::NoPattern)?.pattern
                {
                    Pattern::Formula(formula) => formula.into(),
                    Pattern::Outputs(automaton) => automaton.into(),
                    Pattern::Graph(automaton) => Rule::Graph(automaton.into()),
                };
                ungated(*aim, rule)
            }
            Self::Formulas(aim, formulas) => {
                if formulas.glance_in_vain(budget)? {
                    return Ok(Found::NothingPlain);
                }
                let (Guess { formula, evidence }, drawn) = formulas.next(budget)?;
                let claim = match drawn {
                    Some(drawn) => {
                        Claim::Losing { losing: formula.into(), drawn: Some(drawn.into()) }
                    }
                    None => aim.claim(formula),
                };
                Found::Claim(*aim, Candidate { claim, evidence: Some(evidence) })
            }
            Self::Fields(formulas) => {
                formulas.next(budget).map(|(guess, drawn)| Found::Fields(guess, drawn))?
            }
            Self::Coverage(rules) => {
                Found::Coverage(coverage(rules, budget).ok().flatten().ok_or(Miss::NoPattern)?)
            }
        })
    }
}

/// A table that outgrows a limit only ends its source: the rules are not at fault.
fn miss(error: TableError) -> Miss {
    match error {
        TableError::Fault(error) => Miss::Fault(error),
        TableError::Limit(_) => Miss::NoPattern,
        TableError::Exhausted(reason) => Miss::Budget(reason),
    }
}

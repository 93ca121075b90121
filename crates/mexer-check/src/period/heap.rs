//! The obligations of a period that speak of all heaps, decided by automata.

use std::collections::BTreeMap;

use mexer_automata::{Assignment, Formula, Linear, Numeration, Var};
use mexer_lang::{Budget, Int, Outcome, Period, Position, Rules};

use crate::digits::Game;
use crate::logic::{Lowered, Scope, Term, Translator, outside};
use crate::{Claim, Referee, Rule};

/// Parts are shifted together only in a split into this many or fewer.
const MOST_JOINT_PARTS: usize = 3;

/// A game of one heap, translated. It has no run-time error, and every part is a smaller heap.
pub(super) struct Heap<'a> {
    pub t: Translator<'a>,
    game: Game,
    /// The size of the heap.
    pub n: Var,
    /// The sizes of the parts of a move.
    pub parts: Vec<Var>,
    /// For each rule, and each number of parts, the moves: a relation between `n` and `parts`.
    pub moves: BTreeMap<(usize, usize), Formula>,
}

impl<'a> Heap<'a> {
    pub fn new(rules: &'a Rules, claim: &Claim, budget: &'a Budget) -> Lowered<Self> {
        if !rules.all_ints() || rules.variables.len() != 1 || rules.param_count > 0 {
            return outside("a period of several numbers");
        }
        let mut t = Translator::new(rules, budget, Numeration::BINARY);
        let game = Game::new(&mut t, &[])?;
        let (n, parts, moves) = (game.here[0].vars[0], Vec::new(), BTreeMap::new());
        let mut heap = Self { t, game, n, parts, moves };
        heap.require_no_fault(claim)?;
        for branch in &heap.game.branches {
            if !branch.runs.is_empty() {
                return outside("a period with a split into any number of parts");
            }
            let mut sizes = Vec::new();
            for (i, part) in branch.parts.iter().enumerate() {
                heap.parts.extend((i == heap.parts.len()).then(|| heap.t.fresh()));
                sizes.push(heap.t.equal(heap.parts[i], &part.terms[0])?);
            }
            let known =
                heap.moves.entry((branch.rule, sizes.len())).or_insert(Formula::constant(false));
            *known = known.clone() | branch.some(Formula::and(sizes));
        }
        for (&(_, count), moves) in &heap.moves {
            let grows = heap.parts[..count].iter().map(|&part| Formula::at_most(n, part));
            if heap.find(moves.clone() & Formula::or(grows))?.is_some() {
                return outside("a period with a move that does not shrink the heap");
            }
        }
        Ok(heap)
    }

    fn require_no_fault(&mut self, claim: &Claim) -> Lowered<()> {
        let faults = self.t.take_faults();
        let Some(model) = self.t.satisfy(&faults)? else { return Ok(()) };
        let position = Position::of_ints([model.value(self.n)]);
        Err(Referee::new(self.t.rules(), claim, self.t.budget()).fault_at(position))
    }

    /// A model of the formula in which `n` is a position where the game is not over.
    pub fn find(&self, formula: Formula) -> Lowered<Option<Assignment>> {
        self.t.satisfy(&(self.game.valid.clone() & self.game.live.clone() & formula))
    }

    fn shifted(&self, formula: &Formula, shift: usize) -> Formula {
        formula.substitute(&[(self.n, Linear::from(self.n) + shift)].into())
    }

    /// The ways in which the heaps `n` and `n + shift` can fail to match. They match if they are
    /// positions alike, end alike, and each move from one has a move from the other whose parts
    /// are the same or, from the start of the period on, differ by a multiple of it.
    pub fn mismatches(&self, period: Period, shift: usize) -> Vec<Formula> {
        let Game { valid, live, .. } = &self.game;
        let differs =
            |formula: &Formula| !Formula::iff(formula.clone(), self.shifted(formula, shift));
        let ends =
            [Outcome::Win, Outcome::Lose, Outcome::Draw].map(|outcome| self.game.ends_in(outcome));
        let mut all = vec![differs(valid), valid.clone() & Formula::or(ends.iter().map(differs))];
        for (&(_, count), moves) in &self.moves {
            let alike = self.moves.iter().filter(|((_, other), _)| *other == count);
            let below = Formula::or(alike.map(|(_, moves)| moves.clone()));
            let above = self.shifted(&below, shift);
            let steps = steps(count, period.length, shift);
            let answered = |others: &Formula, upward: bool| {
                Formula::or(steps.iter().map(|step| self.moved(others, step, upward, period.start)))
            };
            let going_on = valid.clone() & live.clone();
            all.push(going_on.clone() & moves.clone() & !answered(&above, true));
            all.push(going_on & self.shifted(moves, shift) & !answered(&below, false));
        }
        all
    }

    /// That there is such a move with each part larger, or smaller, by its step.
    fn moved(&self, moves: &Formula, steps: &[usize], upward: bool, start: usize) -> Formula {
        let (mut sizes, mut periodic) = (BTreeMap::new(), Vec::new());
        for (&part, &step) in self.parts.iter().zip(steps).filter(|(_, step)| **step > 0) {
            let size = if upward { Linear::from(part) + step } else { Linear::from(part) - step };
            periodic.extend([Formula::at_most(start, part), Formula::at_most(start, &size)]);
            sizes.insert(part, size);
        }
        Formula::and(periodic) & moves.substitute(&sizes)
    }

    /// A heap of at least `threshold` that meets one of the formulas.
    pub fn first_from(&self, threshold: usize, formulas: &[Formula]) -> Lowered<Option<Int>> {
        for formula in formulas {
            let late = Formula::at_most(threshold, self.n) & formula.clone();
            if let Some(model) = self.t.satisfy(&late)? {
                return Ok(Some(model.value(self.n).into()));
            }
        }
        Ok(None)
    }

    /// The positions `n` at which a formula of the claim differs from its value at `n + shift`.
    pub fn drifts(&mut self, claim: &Claim, shift: usize) -> Lowered<Vec<Formula>> {
        let mut all = Vec::new();
        for formula in claim.rules().filter_map(Rule::as_formula) {
            let here = [Term::from(self.n)];
            let scope = Scope::new(formula.helpers(), &here);
            let has = if let Claim::Grundy(_) = claim {
                // A negative value would show in the table, or as a drift further down.
                let (value, named) = (self.t.integer(formula.expr(), &scope)?, self.t.fresh());
                self.t.equal(value, named)?
            } else {
                self.t.condition(formula.expr(), &scope)?
            };
            all.push(self.game.valid.clone() & !Formula::iff(self.shifted(&has, shift), has));
        }
        self.require_no_fault(claim)?;
        Ok(all)
    }
}

/// How much each of `count` parts may grow when the heap grows by `shift`: multiples of `period`.
fn steps(count: usize, period: usize, shift: usize) -> Vec<Vec<usize>> {
    let of = |step: usize, chosen: usize| (0..count).map(|i| step * (chosen >> i & 1)).collect();
    let mut all = vec![vec![0; count]];
    all.extend((0..count).map(|i| of(shift, 1 << i)));
    for ways in (2..=MOST_JOINT_PARTS).filter(|_| count <= MOST_JOINT_PARTS) {
        if (shift / period).is_multiple_of(ways) {
            all.extend((1..1 << count).map(|chosen| of(shift / ways, chosen)));
        }
    }
    all
}

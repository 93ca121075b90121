//! Plain memoised search, to answer a judge with nothing but the reference evaluator.

use std::collections::HashMap;

use mexer_lang::{Budget, EvalError, Evaluator, Int, Outcome, Position, Rules, Solver, Turn};

pub struct Search<'a> {
    rules: &'a Rules,
    evaluator: Evaluator<'a>,
    outcomes: HashMap<Position, Outcome>,
    /// Grundy values, or values in a scoring game.
    numbers: HashMap<Position, Int>,
}

pub fn judge(rules: &Rules, input: &str, budget: &Budget) -> Result<String, EvalError> {
    let (mut search, mut evaluator) = (Search::new(rules, budget), Evaluator::new(rules, budget));
    let tests = mexer_input::read_tests(rules, input, budget)?;
    let answer = |test: &Vec<_>| {
        assert_eq!(evaluator.broken_constraint(test)?, None);
        evaluator.answer(test, &mut search)
    };
    tests.iter().map(answer).collect()
}

impl<'a> Search<'a> {
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        let evaluator = Evaluator::new(rules, budget);
        Self { rules, evaluator, outcomes: HashMap::new(), numbers: HashMap::new() }
    }

    /// Play must end.
    fn number(&mut self, start: &Position) -> Result<Int, EvalError> {
        let mut pending = vec![(start.clone(), None)];
        while let Some((at, moves)) = pending.pop() {
            let Some(moves) = moves else {
                if !self.numbers.contains_key(&at) {
                    let turn = self.evaluator.turn(&at)?;
                    let moves = if let Turn::Moves(moves) = turn { moves } else { Vec::new() };
                    let next: Vec<_> = moves.iter().flat_map(|next| next.to.clone()).collect();
                    pending.push((at, Some(moves)));
                    pending.extend(next.into_iter().map(|part| (part, None)));
                }
                continue;
            };
            let total = |parts: &[Position]| {
                parts.iter().fold(Int::ZERO, |total, part| &total ^ &self.numbers[part])
            };
            let number = if self.rules.is_scoring() {
                let best = moves.iter().map(|next| &next.gain - &total(&next.to)).max();
                best.map_or_else(|| self.evaluator.payoff(&at), Ok)?
            } else {
                let seen: Vec<Int> = moves.iter().map(|next| total(&next.to)).collect();
                (0..).map(Int::from).find(|n| !seen.contains(n)).unwrap()
            };
            self.numbers.insert(at, number);
        }
        Ok(self.numbers[start].clone())
    }
}

impl Solver for Search<'_> {
    fn outcome(&mut self, start: &Position) -> Result<Outcome, EvalError> {
        if self.rules.splits() {
            return Ok(if self.number(start)?.is_zero() { Outcome::Lose } else { Outcome::Win });
        }
        // Retrograde analysis of all that is reachable. What it never settles is drawn.
        let (mut all, mut index) = (vec![start.clone()], HashMap::from([(start.clone(), 0)]));
        let (mut parents, mut left, mut known) = (vec![Vec::new()], Vec::new(), Vec::new());
        while let Some(at) = all.get(known.len()).cloned() {
            let turn = self.outcomes.get(&at).map(|&outcome| Ok(Turn::Over(outcome)));
            let (outcome, moves) = match turn.unwrap_or_else(|| self.evaluator.turn(&at))? {
                Turn::Over(outcome) => (Some(outcome), Vec::new()),
                Turn::Moves(moves) => (None, moves),
            };
            left.push(moves.len());
            for next in moves.into_iter().flat_map(|next| next.to) {
                let child = *index.entry(next.clone()).or_insert_with(|| {
                    all.push(next);
                    parents.push(Vec::new());
                    all.len() - 1
                });
                parents[child].push(known.len());
            }
            known.push(outcome);
        }
        let decided = |i: &usize| known[*i].is_some_and(|outcome| outcome != Outcome::Draw);
        let mut settled: Vec<usize> = (0..all.len()).filter(decided).collect();
        while let Some(child) = settled.pop() {
            for &parent in &parents[child] {
                left[parent] -= 1;
                if known[parent].is_none()
                    && (known[child] == Some(Outcome::Lose) || left[parent] == 0)
                {
                    known[parent] = known[child].map(Outcome::opposite);
                    settled.push(parent);
                }
            }
        }
        let outcomes = known.into_iter().map(|outcome| outcome.unwrap_or(Outcome::Draw));
        self.outcomes.extend(all.into_iter().zip(outcomes));
        Ok(self.outcomes[start])
    }

    fn grundy(&mut self, position: &Position) -> Result<Int, EvalError> {
        self.number(position)
    }

    fn value(&mut self, position: &Position) -> Result<Int, EvalError> {
        self.number(position)
    }
}

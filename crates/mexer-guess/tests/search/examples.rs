//! Rows that are labelled by a known formula, for the search to find it again.

use std::collections::BTreeMap;

use mexer_guess::search::{Candidate, Column, ColumnKind, Labels, Problem};
use mexer_lang::{Budget, Evaluator, Expr, Formula, Kind, Rules, Scope, Value};

/// A line `variables : formula`, where `;` separates the statements that declare the variables.
pub struct Known {
    rules: Rules,
    formula: Formula,
}

impl Known {
    pub fn parse(line: &str) -> Self {
        let (statements, formula) = line.split_once(" => ").unwrap();
        let rules = Rules::parse(&(statements.replace("; ", "\n") + "\nlose if true")).unwrap();
        let formula = Formula::condition(&rules, formula, &[])
            .or_else(|_| Formula::function(&rules, formula, &[]))
            .unwrap();
        Self { rules, formula }
    }

    /// Random positions with their labels, smallest first. No label has more than a fair share.
    fn labelled(&self, seed: u64, scale: usize) -> Vec<(Vec<Value>, Value)> {
        let budget = Budget::unlimited();
        let mut evaluator = Evaluator::new(&self.rules, &budget);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rows = BTreeMap::new();
        let mut counts = BTreeMap::<Value, usize>::new();
        let variables = &self.rules.variables;
        let params = self.rules.params().len();
        let widest = if variables.len() == 1 && self.rules.all_ints() { 400 } else { 20 } * scale;
        for _ in 0..20_000 {
            let top = 1 + (widest >> random.u32(..=widest.ilog2())).max(random.usize(..4));
            let draw = |(index, variable): (usize, &mexer_lang::Variable)| {
                let top = if index < params { 4 * scale } else { top };
                random_value(&variable.kind, top, 5 + scale, &mut random)
            };
            let row: Vec<Value> = variables.iter().enumerate().map(draw).collect();
            let key = (row.iter().map(size).sum::<usize>(), row);
            if !rows.contains_key(&key) && evaluator.is_position(&key.1).unwrap() {
                let label = evaluator.formula(&self.formula, &key.1).unwrap();
                let count = counts.entry(label.clone()).or_default();
                *count += 1;
                if *count <= 2000 || key.0 < 12 {
                    rows.insert(key, label);
                }
            }
        }
        rows.into_iter().map(|((_, row), label)| (row, label)).collect()
    }

    pub fn problem(&self) -> Problem {
        let params = self.rules.params().len();
        let column = |(index, variable): (usize, &mexer_lang::Variable)| {
            let kind = match &variable.kind {
                Kind::Int => ColumnKind::Int,
                Kind::List(_) => ColumnKind::List,
                Kind::Bag(_) => ColumnKind::Bag,
                Kind::Text(Some(letters)) => ColumnKind::Text(letters.clone()),
                other => panic!("{other} is not a plain kind"),
            };
            Column { expr: Expr::global(&self.rules, index), kind, is_param: index < params }
        };
        let (rows, labels): (Vec<_>, Vec<_>) = self.labelled(1, 3).into_iter().unzip();
        let labels = match labels.iter().map(Value::as_bool).collect() {
            Some(truths) => Labels::Bool(truths),
            None => Labels::Int(labels.iter().map(|label| label.as_i64().unwrap()).collect()),
        };
        Problem::new(self.rules.variables.iter().enumerate().map(column).collect(), rows, labels)
    }

    /// A position, among the problem's rows and larger ones, where the reference evaluator gives
    /// the candidate another value than the known formula.
    pub fn counterexample(&self, candidate: &Candidate) -> Option<String> {
        let formula = candidate.fragment.formula(&self.rules, Scope::Position).unwrap();
        let budget = Budget::unlimited();
        let mut evaluator = Evaluator::new(&self.rules, &budget);
        let mut rows = self.labelled(1, 3).into_iter().chain(self.labelled(2, 5));
        let wrong =
            rows.find(|(row, label)| evaluator.formula(&formula, row).ok().as_ref() != Some(label));
        wrong.map(|(row, _)| self.rules.describe(&row))
    }
}

fn random_value(kind: &Kind, top: usize, longest: usize, random: &mut fastrand::Rng) -> Value {
    let length = random.usize(..=longest);
    match kind {
        Kind::Int => Value::int(random.i64(0..=top as i64)),
        Kind::Signed | Kind::Text(None) | Kind::Graph(_) => panic!("{kind} is not a plain kind"),
        Kind::List(_) | Kind::Bag(_) => {
            // Equal elements matter in many games, and are rare by chance.
            let pool: Vec<i64> = (0..=length).map(|_| random.i64(0..=top as i64)).collect();
            let mut items: Vec<i64> = match random.u8(..4) {
                0 => (0..length).map(|at| pool[at / 2]).collect(),
                _ => pool[..length].to_vec(),
            };
            random.shuffle(&mut items);
            let mut list = Value::list(items);
            kind.normalize(&mut list);
            list
        }
        Kind::Text(Some(letters)) => {
            let mut pick = |_| letters[random.usize(..letters.len())];
            let mut text: Vec<char> = (0..length + length / 2).map(&mut pick).collect();
            if random.u8(..5) == 0 {
                text = (0..text.len()).map(|at| text[at.min(text.len() - 1 - at)]).collect();
            }
            Value::Text(text.into_iter().collect())
        }
    }
}

fn size(value: &Value) -> usize {
    match value {
        Value::List(items) => items.iter().map(|item| 1 + size(item)).sum(),
        Value::Text(letters) => letters.len(),
        _ => value.as_i64().unwrap() as usize,
    }
}

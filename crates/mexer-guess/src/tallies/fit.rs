//! Fits a rule to the examples: as one plain chain of cases if it can, and else with a chain for each
//! player, whose cases may also compare two quantities.

use mexer_analysis::turn_variable;
use mexer_lang::{Budget, CompareOp, Expr, Outcome, Rules};

use super::cases::{self, Tests};
use super::lead::Lead;
use super::{Column, forms, pairs, sample};
use crate::Miss;
use crate::fragment::choice;

/// The values or the losing positions, and the drawn ones.
pub(super) type Rule = (Expr, Option<Expr>);

/// Examples, by the columns that tell some of them apart.
pub(super) struct Table<'a> {
    rules: &'a Rules,
    /// Set if the labels are margins.
    lead: Option<Lead>,
    columns: Vec<Column>,
    labels: Vec<i64>,
}

impl<'a> Table<'a> {
    pub fn new(rules: &'a Rules, lead: Option<Lead>, all: &[Column], labels: &[i64]) -> Self {
        let mut columns: Vec<Column> = Vec::new();
        for own in all {
            if own.values.iter().any(|value| *value != own.values[0])
                && columns.iter().all(|other| other.values != own.values)
            {
                columns.push(own.clone());
            }
        }
        Self { rules, lead, columns, labels: labels.to_vec() }
    }

    /// Fails if the columns cannot tell two examples with different labels apart.
    pub fn fit(&self, budget: &Budget) -> Result<Option<Rule>, Miss> {
        if !forms::determine(&Vec::from_iter(&self.columns), &self.labels, budget)? {
            return Err(Miss::NoPattern);
        }
        let told = self.told(budget)?;
        let table = told.as_ref().unwrap_or(self);
        let turn = turn_variable(self.rules).map(|at| Expr::global(self.rules, at));
        let turn = table.columns.iter().find(|own| Some(&own.expr) == turn.as_ref());
        let kinds = if turn.is_some() { &[Tests::Plain][..] } else { &Tests::ALL };
        let whole = told.as_ref().map(|own| own.chain(kinds, budget)).transpose()?.flatten();
        let Some(turn) = turn.filter(|_| whole.as_ref().is_none_or(|rule| !self.is_short(rule)))
        else {
            return Ok(whole);
        };
        let both = whole.into_iter().chain(table.by_player(turn, budget)?);
        Ok(both.min_by_key(|rule| cases::size(&rule.0, &table.columns)))
    }

    /// With the few columns that outcomes depend on, unless they are too many. Scores keep all.
    fn told(&self, budget: &Budget) -> Result<Option<Self>, Miss> {
        let columns = match self.rules.is_scoring() || self.lead.is_some() {
            true => Some(self.columns.clone()),
            false => forms::telling(self.columns.clone(), &self.labels, budget)?,
        };
        Ok(columns.map(|columns| Self { columns, labels: self.labels.clone(), ..*self }))
    }

    /// Whether it is too short to have fitted by chance.
    pub fn is_short(&self, rule: &Rule) -> bool {
        cases::size(&rule.0, &self.columns) <= cases::SHORT
    }

    fn by_player(&self, turn: &Column, budget: &Budget) -> Result<Option<Rule>, Miss> {
        // A variable that only looks like a turn may never be 0. As a column it is not constant.
        if !turn.values.contains(&0) {
            return Ok(None);
        }
        let side = |is_first: bool| {
            let told = self.part(|row| (turn.values[row] == 0) == is_first).told(budget)?;
            told.map_or(Ok(None), |own| own.chain(&Tests::ALL, budget))
        };
        let Some(first) = side(true)? else { return Ok(None) };
        let Some(second) = side(false)? else { return Ok(None) };
        let either = |a, b| if a == b { a } else { choice(turn.expr.clone().equals(0), a, b) };
        let drawn = match (first.1, second.1) {
            (None, None) => None,
            (a, b) => Some(either(a.unwrap_or(false.into()), b.unwrap_or(false.into()))),
        };
        Ok(Some((either(first.0, second.0), drawn)))
    }

    fn part(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let rows: Vec<usize> = (0..self.labels.len()).filter(|&row| is_kept(row)).collect();
        let columns: Vec<Column> = self.columns.iter().map(|own| own.at(&rows)).collect();
        let labels: Vec<i64> = rows.iter().map(|&row| self.labels[row]).collect();
        Self::new(self.rules, self.lead, &columns, &labels)
    }

    /// By the first kind of tests that will do.
    fn chain(&self, kinds: &[Tests], budget: &Budget) -> Result<Option<Rule>, Miss> {
        for &tests in kinds {
            let rule = match self.lead {
                Some(_) => self.of_margins(tests, budget)?,
                None if self.rules.is_scoring() => {
                    self.of_values(&self.labels, tests, budget)?.map(|own| (own, None))
                }
                None => self.of_outcomes(tests, budget)?,
            };
            if rule.is_some() {
                return Ok(rule);
            }
        }
        Ok(None)
    }

    fn of_outcomes(&self, tests: Tests, budget: &Budget) -> Result<Option<Rule>, Miss> {
        let set = |outcome| {
            let members = self.labels.iter().map(|&own| own == sample::label(outcome));
            cases::of_set(&self.columns, &Vec::from_iter(members), tests, budget)
        };
        let Some(losing) = set(Outcome::Lose)? else { return Ok(None) };
        if !self.labels.contains(&sample::label(Outcome::Draw)) {
            return Ok(Some((losing, None)));
        }
        Ok(set(Outcome::Draw)?.map(|drawn| (losing, Some(drawn))))
    }

    fn of_margins(&self, tests: Tests, budget: &Budget) -> Result<Option<Rule>, Miss> {
        // Halving keeps the sign, and the checker does better without the even weights.
        let has_one_parity = self.labels.iter().all(|own| (own - self.labels[0]) % 2 == 0);
        let has_draws = self.labels.contains(&0);
        let labels = Vec::from_iter(self.labels.iter().map(|own| own >> u8::from(has_one_parity)));
        Ok(self.of_values(&labels, tests, budget)?.map(|margin| {
            let drawn = has_draws.then(|| margin.clone().equals(0));
            (margin.compare(CompareOp::Lt, 0), drawn)
        }))
    }

    /// Its cases go by the counts of pairs if there are any, and never by the scores that are kept.
    fn of_values(
        &self,
        labels: &[i64],
        tests: Tests,
        budget: &Budget,
    ) -> Result<Option<Expr>, Miss> {
        let pairs = pairs::of(self.rules);
        let is_tested = |own: &&Column| match self.lead {
            Some(lead) if lead.is_part(&own.expr) => false,
            _ => pairs.is_empty() || own.is_mode() || pairs.contains(&own.expr),
        };
        let tested: Vec<&Column> = self.columns.iter().filter(is_tested).collect();
        cases::of_values(&self.columns, &tested, !pairs.is_empty(), labels, tests, budget)
    }
}

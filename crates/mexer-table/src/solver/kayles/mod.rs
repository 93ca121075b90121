//! Node Kayles: a move picks a row of some lists, and removes the rows that clash with it.
//!
//! Groups of rows with no clash between them are independent games. So only connected sets of rows
//! are searched, and for intervals, trees or sparse graphs those are few.

mod shape;

use mexer_lang::{Evaluator, Exhausted, Expr, Nimber, Rules, Value};
use rustc_hash::FxHashMap;

use crate::meter::Meter;
use shape::Shape;

/// A set of rows, one bit for each.
type Rows = u128;

/// What a remembered value takes in a hash table that is growing.
const ENTRY_BYTES: usize = 100;

/// The Grundy value of `position`. `None` unless the game has this shape, the rows are few enough,
/// and every condition has a value.
pub(super) fn grundy(
    rules: &Rules,
    position: &[Value],
    meter: &mut Meter,
) -> Result<Option<Nimber>, Exhausted> {
    let Some((mut game, playable)) = Kayles::of(rules, position, meter) else { return Ok(None) };
    game.sum(playable, meter).map(|value| Some(Nimber(value)))
}

struct Kayles {
    /// For each row, the rows that picking it removes.
    removes: Vec<Rows>,
    /// For each row, those that it removes or is removed by.
    clashes: Vec<Rows>,
    values: FxHashMap<Rows, u32>,
}

fn members(mut rows: Rows) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = (rows != 0).then(|| rows.trailing_zeros() as usize)?;
        rows &= rows - 1;
        Some(row)
    })
}

impl Kayles {
    /// The game, and the rows that can be picked. The others make no difference.
    fn of(rules: &Rules, position: &[Value], meter: &Meter) -> Option<(Self, Rows)> {
        let Shape { handles, picks, keeps } = Shape::of(rules)?;
        let lists = &position[rules.param_count..];
        let first = lists.first()?.as_list()?;
        let count = first.len();
        (count <= Rows::BITS as usize && lists.iter().all(|list| list.length() == Some(count)))
            .then_some(())?;
        let mut evaluator = Evaluator::new(rules, &meter.budget);
        let mut hold = |conditions: &[&Expr], rows: &[usize]| {
            let locals: Vec<_> = handles.iter().zip(rows).map(|(h, &r)| h.at(first, r)).collect();
            conditions.iter().try_fold(true, |so_far, condition| {
                Some(so_far && evaluator.expr(condition, position, &[], &locals).ok()?.as_bool()?)
            })
        };
        let (mut playable, mut removes, mut clashes) = (0, vec![0; count], vec![0; count]);
        for picked in 0..count {
            if !hold(&picks, &[picked])? {
                continue;
            }
            playable |= 1 << picked;
            for other in 0..count {
                if !hold(&keeps, &[picked, other])? {
                    removes[picked] |= 1 << other;
                    clashes[picked] |= 1 << other;
                    clashes[other] |= 1 << picked;
                }
            }
        }
        // A row that survives being picked can be picked for ever.
        let ends = members(playable).all(|row| removes[row] >> row & 1 == 1);
        ends.then_some((Self { removes, clashes, values: FxHashMap::default() }, playable))
    }

    fn sum(&mut self, mut rows: Rows, meter: &mut Meter) -> Result<u32, Exhausted> {
        let mut total = 0;
        while rows != 0 {
            let group = self.first_group(rows);
            meter.spend(group.count_ones().into())?;
            total ^= self.value(group, meter)?;
            rows &= !group;
        }
        Ok(total)
    }

    /// The first of `rows`, and all those that a chain of clashes joins to it.
    fn first_group(&self, rows: Rows) -> Rows {
        let (mut group, mut news) = (0, 1 << rows.trailing_zeros());
        while news != 0 {
            group |= news;
            news = members(news).fold(0, |near, row| near | self.clashes[row]) & rows & !group;
        }
        group
    }

    /// Each call within this one has fewer rows, which bounds the depth.
    fn value(&mut self, group: Rows, meter: &mut Meter) -> Result<u32, Exhausted> {
        if let Some(&value) = self.values.get(&group) {
            return Ok(value);
        }
        // No value passes the number of rows, so none that a move reaches is past the last bit.
        let mut reached: Rows = 0;
        for picked in members(group) {
            reached |= 1 << self.sum(group & !self.removes[picked], meter)?;
        }
        meter.budget.check_memory(ENTRY_BYTES * self.values.len())?;
        self.values.insert(group, reached.trailing_ones());
        Ok(reached.trailing_ones())
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use mexer_lang::{Budget, Position};

    use super::*;
    use crate::Solver;

    const PAIRS: &str = "position a: list, b: list where len(a) == len(b)";

    fn of_pairs(pick: &str, keep: &str) -> String {
        let kept = |list| format!("{list} = [{list}[j] for j in 0..len(b) if {keep}]");
        format!("{PAIRS}\nmove for i in 0..len(a) if {pick}: {}, {}", kept("a"), kept("b"))
    }

    /// How many of some random positions it settles. Each value must be that of plain search.
    fn settled(text: &str) -> usize {
        let (rules, budget) = (Rules::parse(text).unwrap(), Budget::unlimited());
        let (mut solver, mut rng) = (Solver::searching(&rules), Rng::with_seed(1));
        let mut is_settled = |length| {
            let mut list = || Value::list((0..length).map(|_| rng.u32(1..12)));
            let values = rules.variables.iter().map(|_| list()).collect();
            let position: Position =
                Evaluator::new(&rules, &budget).position(values).unwrap().unwrap();
            let value =
                grundy(&rules, &position, &mut Meter::new(&budget, crate::compiled::STEP)).unwrap();
            let mut is_right = || value == solver.grundy(&position, &budget).unwrap();
            assert!(value.is_none() || is_right(), "{text}\n{position:?}");
            value.is_some()
        };
        (0..60).filter(|round| is_settled(2 + round % 8)).count()
    }

    #[test]
    fn values_equal_those_of_plain_search() {
        for text in [
            of_pairs("true", "a[j] + b[j] <= a[i] or a[i] + b[i] <= a[j]"),
            of_pairs("a[i] != b[i]", "i != j and a[j] != b[i]"),
            of_pairs("a[i] % 3 > 0", "j < i or a[j] > a[i] + 2"),
            "position a: bag\nmove for p in a if p > 1: a = [v for v in a if v % p != 0]".into(),
            "position a: list where all([v > 0 for v in a])
move for i in 0..len(a): a = [v for v in a if abs(v - a[i]) > 1]"
                .into(),
        ] {
            assert_eq!(settled(&text), 60, "{text}");
        }
    }

    #[test]
    fn games_whose_rows_interact_in_other_ways_are_left_alone() {
        let plain = of_pairs("true", "abs(a[j] - a[i]) > 1");
        for text in [
            of_pairs("i % 2 == 0", "j != i"),
            of_pairs("a[i] == max(a)", "j != i"),
            of_pairs("true", "abs(i - j) > 1"),
            of_pairs("true", "a[j] != a[0] and j != i"),
            of_pairs("true", "a[j] <= a[i]"),
            of_pairs("true", "1 / (a[j] - a[i]) > 0"),
            plain.replace("len(b)\n", "len(b) and len(a) != 1\n"),
            plain.replace("b = [b[j]", "b = [a[j]"),
            plain.replacen("> 1", "> 2", 1),
            plain.replace("i in 0..", "i in 1.."),
            format!("{plain}\nmisere"),
            format!("{plain}\nlose if len(a) == 1"),
        ] {
            assert_eq!(settled(&text), 0, "{text}");
        }
    }
}

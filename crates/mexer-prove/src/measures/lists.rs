//! Guesses measures for a game of lists or texts.

use std::ops::ControlFlow;

use mexer_analysis::Places;
use mexer_check::{Measure, is_scalar, may_change, small_positions};
use mexer_lang::{
    Budget, Builtin, Clause, Domain, Evaluator, Expr, ExprKind, Formula, Fuel, Kind, Position,
    Rules, Shape, Slot, Type, Value,
};

use crate::formula::{formula, sum};

const SAMPLE_POSITIONS: usize = 150;
const SAMPLE_MOVES: usize = 12;
const SAMPLE_STEPS: u64 = 400;
const MOST_FEATURES: usize = 24;
/// The most features that come from the rules' own tests.
const MOST_ASKED: usize = 8;
const MOST_PROPOSALS: usize = 3;
/// To hold a sum against one move.
const FUEL_PER_TEST: Fuel = Fuel(5);
/// To evaluate one feature, besides the steps of the evaluator.
const FUEL_PER_VALUE: Fuel = Fuel(150);

/// The values of the features at a position.
type Point = Vec<i64>;
/// Indices of features that are added up, and perhaps one that is subtracted.
type Sum = (Vec<usize>, Option<usize>);

/// A few measures that fall on all sample moves, the simplest first.
pub(crate) fn of_lists(rules: &Rules, budget: &Budget) -> Vec<Measure> {
    let (sizes, others) = features(rules);
    let exprs: Vec<&Expr> = sizes.iter().chain(&others).take(MOST_FEATURES).collect();
    let each = exprs.iter().map(|&expr| formula(rules, expr.clone()));
    let Some(features) = each.collect::<Option<Vec<_>>>() else { return Vec::new() };
    let steps = sample(rules, &features, budget);
    let mut pool = pool(sizes.len().min(exprs.len()), exprs.len());
    let mut measures = Vec::new();
    while measures.len() < MOST_PROPOSALS
        && budget.spend(FUEL_PER_TEST.times(pool.len() * steps.len())).is_ok()
        && let Some(parts) = lexicographic(&pool, &steps)
    {
        pool.retain(|sum| Some(sum) != parts.last());
        let part = |(added, less): &Sum| {
            let total = sum(added.iter().map(|&i| exprs[i].clone()));
            formula(rules, less.map_or(total.clone(), |i| total - exprs[i]))
        };
        measures.extend(parts.iter().map(part).collect::<Option<_>>().map(Measure::Falls));
    }
    // The smallest positions may have too few moves to single this one out.
    let places = Places::of(rules);
    let open = places.iter().flat_map(|own| own.guards.iter().map(|guard| own.count(guard)));
    let open = open.reduce(|sum, own| sum + own).and_then(|own| formula(rules, own));
    measures.extend(open.map(|own| Measure::Falls(vec![own])));
    measures
}

/// How far each number that moves change is below a bound that the rules compare it with.
fn rooms(rules: &Rules) -> Vec<Expr> {
    let is_counter = |own: &Expr| matches!(own.kind, ExprKind::Var(_, Slot::Global(at)) if may_change(rules, at) && rules.turn != Some(at));
    let is_fixed = |own: &Expr| {
        own.walk().all(|part| match part.kind {
            ExprKind::Var(_, slot) => {
                matches!(slot, Slot::Global(_)) && !(part.ty == Type::Int && is_counter(part))
            }
            _ => true,
        })
    };
    let mut all = Vec::new();
    for test in rules.exprs().flat_map(Expr::walk) {
        let ExprKind::Compare(first, links) = &test.kind else { continue };
        let sides = Vec::from_iter([&**first].into_iter().chain(links.iter().map(|link| &link.1)));
        for (own, bound) in sides.windows(2).flat_map(|two| [(two[0], two[1]), (two[1], two[0])]) {
            let is_bound = bound.ty == Type::Int && is_fixed(bound) && bound.as_number() != Some(0);
            if own.ty == Type::Int && is_counter(own) && is_bound && !all.contains(&(bound - own)) {
                all.push(bound - own);
            }
        }
    }
    all.truncate(MOST_ASKED / 2);
    all
}

/// The sizes of what moves change, and then finer features.
fn features(rules: &Rules) -> (Vec<Expr>, Vec<Expr>) {
    let (mut sizes, mut others) = (Vec::new(), Vec::new());
    let name = rules.fresh_name("i");
    let i = Expr::named(&name, Type::Int);
    let is_tree = |&v: &usize| rules.variables[v].kind == Kind::Graph(Shape::Tree);
    let tree = (0..rules.variables.len()).find(is_tree).map(|v| Expr::global(rules, v));
    // How far a place is from either end: of a tree if there is one, and else of its list.
    let heights = |place: &Expr, length: &Expr| {
        let depth = |tree: &Expr| Builtin::Distance.call([tree.clone(), 0.into(), place.clone()]);
        let height = tree.as_ref().map_or(place.clone(), depth);
        [height.clone(), length - height]
    };
    for (v, variable) in rules.variables.iter().enumerate().filter(|&(v, _)| may_change(rules, v)) {
        let a = Expr::global(rules, v);
        if is_scalar(&variable.kind) {
            others.extend(tree.as_ref().map(|_| heights(&a, &0.into())[0].clone()));
            sizes.push(if variable.kind == Kind::Int { a } else { Builtin::Abs.call([a]) });
            continue;
        }
        let (length, element) = (Builtin::Len.call([a.clone()]), a.clone().index(&i));
        let places = heights(&i, &length);
        let over_places = |term: Expr, test: Option<Expr>| {
            let all = Domain::Range { from: 0.into(), to: length.clone(), inclusive: false };
            let clauses =
                [Clause::For(name.as_str().into(), all)].into_iter().chain(test.map(Clause::If));
            Builtin::Sum.call([Expr::comprehension(term, clauses.collect())])
        };
        if let Kind::Text(Some(letters)) = &variable.kind {
            let is_named = |letter: &&char| {
                letters.len() <= 3 || rules.text().contains(&format!("\"{letter}\""))
            };
            for letter in letters.iter().filter(is_named) {
                let letter = Expr::constant(Value::text(&letter.to_string()));
                others.push(Builtin::Count.call([a.clone(), letter.clone()]));
                let is_there = element.clone().equals(letter);
                others
                    .extend(places.clone().map(|place| over_places(place, Some(is_there.clone()))));
            }
        } else if *variable.kind.innermost() == Kind::Int {
            sizes.push(Builtin::Sum.call([a]));
            let depths =
                tree.as_ref().map(|_| over_places(heights(&element, &0.into())[0].clone(), None));
            others.extend(depths.filter(|_| variable.kind == Kind::bag()));
            let weighted = places.map(|place| over_places(place * &element, None));
            others.extend(weighted.into_iter().filter(|_| variable.kind == Kind::list()));
        }
        sizes.push(length);
    }
    others.sort_by_key(|feature| feature.walk().count());
    // Moves may use up the places that they need, or the room at each.
    let mut asked = rooms(rules);
    for places in Places::of(rules) {
        asked.extend(places.guards.iter().map(|guard| places.count(guard)));
        asked.extend(places.numbers.iter().map(|(number, test)| places.sum(number, test)));
    }
    asked.truncate(MOST_ASKED);
    others.truncate(MOST_FEATURES.saturating_sub(sizes.len() + asked.len()));
    others.extend(asked);
    (sizes, others)
}

/// Sums of features, the simplest first.
fn pool(sizes: usize, features: usize) -> Vec<Sum> {
    let pairs = |end: usize| (0..end).flat_map(|b| (0..b).map(move |a| vec![a, b]));
    let mut added: Vec<_> = (0..sizes).map(|i| vec![i]).chain(pairs(sizes)).collect();
    added.extend((sizes > 2).then(|| (0..sizes).collect()));
    let mut pool: Vec<Sum> = added.into_iter().map(|sum| (sum, None)).collect();
    pool.extend(pairs(sizes).flat_map(|two| [0, 1].map(|i| (vec![two[i]], Some(two[1 - i])))));
    let finer =
        (sizes..features).map(|i| vec![i]).chain(pairs(features).filter(|two| two[1] >= sizes));
    pool.extend(finer.map(|sum| (sum, None)));
    pool
}

/// The features before and after some moves.
fn sample(rules: &Rules, features: &[Formula], budget: &Budget) -> Vec<(Point, Point)> {
    let mut evaluator = Evaluator::new(rules, budget);
    let mut steps = Vec::new();
    for position in small_positions(rules, SAMPLE_POSITIONS, budget) {
        evaluator.allow_steps(SAMPLE_STEPS);
        let mut targets = Vec::new();
        if matches!(evaluator.ending(&position), Ok(None)) {
            // The moves before an error are still moves.
            let _ = evaluator.for_each_move(&position, |played| {
                targets.extend(played.to);
                ControlFlow::<()>::Continue(())
            });
        }
        let mut point = |position: &Position| -> Option<Point> {
            evaluator.allow_steps(2 * SAMPLE_STEPS);
            budget.charge(FUEL_PER_VALUE.times(features.len()));
            let value = |feature| {
                evaluator.number(feature, position).ok().filter(|n| n.bits() < 48)?.to_i64()
            };
            features.iter().map(value).collect()
        };
        let Some(before) = point(&position) else { continue };
        let spread = targets.iter().step_by(targets.len() / SAMPLE_MOVES + 1);
        steps.extend(spread.filter_map(|to| Some((before.clone(), point(to)?))));
    }
    steps
}

/// Each part never grows on the moves that are left, and falls on as many as possible.
fn lexicographic(pool: &[Sum], steps: &[(Point, Point)]) -> Option<Vec<Sum>> {
    let value = |(added, less): &Sum, point: &Point| {
        added.iter().map(|&i| point[i]).sum::<i64>() - less.map_or(0, |i| point[i])
    };
    let drop = |sum: &Sum, (from, to): &(Point, Point)| value(sum, from) - value(sum, to);
    let is_natural = |sum: &&Sum| steps.iter().all(|(from, _)| value(sum, from) >= 0);
    let pool: Vec<&Sum> = pool.iter().filter(is_natural).collect();
    let mut left: Vec<_> = steps.iter().collect();
    let mut parts = Vec::new();
    while parts.is_empty() || !left.is_empty() {
        let steady =
            pool.iter().copied().filter(|sum| left.iter().all(|step| drop(sum, step) >= 0));
        let unmoved = |sum: &&Sum| left.iter().filter(|step| drop(sum, step) == 0).count();
        let best = steady
            .min_by_key(unmoved)
            .filter(|best| left.is_empty() || unmoved(best) < left.len())?;
        left.retain(|step| drop(best, step) == 0);
        parts.push(best.clone());
    }
    Some(parts)
}

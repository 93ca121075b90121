//! The search for an invariant, and for a rule about positions that the judge's rule suggests.

use mexer_analysis::turn_variable;
use mexer_check::{Invariant, is_scalar, may_change, small_positions};
use mexer_lang::{
    Budget, Builtin, Clause, CompareOp, Domain, Evaluator, Exhausted, Expr, ExprKind, Formula,
    Fuel, Kind, Position, Read, Rules, Scope, Slot, Start, Type, Value, Variable,
};

use crate::formula::formula;

/// A true condition is shown with far less, and a false one would use up every lemma.
const ONE_CONDITION: Fuel = Fuel::millis(12);
const SAMPLE_POSITIONS: usize = 200;
const MOST_SIZES: usize = 5;

/// As many simple conditions as are shown to hold in all play from the judge's inputs, joined by
/// `and`. `None` if none of them says more than the rules' own `where`.
pub fn find_invariant<'a>(
    rules: &'a Rules,
    budget: &Budget,
) -> Result<Option<Invariant<'a>>, Exhausted> {
    let mut evaluator = Evaluator::new(rules, budget);
    let mut positions = small_positions(rules, SAMPLE_POSITIONS, budget);
    let mut found: Option<Invariant<'a>> = None;
    let lighter = without_orders(rules);
    for condition in conditions(rules) {
        let earlier = found.iter().map(|known| known.formula().expr().clone());
        let Some(joined) = earlier.chain([condition]).reduce(Expr::and) else { continue };
        let Some(joined) = formula(rules, joined) else { continue };
        let holds = |at: &&Position| matches!(evaluator.holds(&joined, at), Ok(true));
        let kept: Vec<Position> = positions.iter().filter(holds).cloned().collect();
        let holds_in =
            |own: &Rules| Invariant::new(own, &joined, &budget.limited(ONE_CONDITION)).is_ok();
        if kept.len() < positions.len()
            && lighter.iter().all(holds_in)
            && let Ok(invariant) = Invariant::new(rules, &joined, &budget.limited(ONE_CONDITION))
        {
            (found, positions) = (Some(invariant), kept);
        }
        budget.check()?;
    }
    Ok(found)
}

/// The rules without the constraints that sort a list, if there are any. Those show no simple
/// condition, and make it slow to see that one is false.
fn without_orders(rules: &Rules) -> Option<Rules> {
    let sorts =
        |own: &Expr| matches!(own.kind, ExprKind::Builtin(Builtin::Sorted | Builtin::Distinct, _));
    let mut lighter = rules.clone();
    let input = lighter.input.as_mut().ok()?;
    let constraint = input.constraint.take().filter(|own| own.walk().any(sorts))?;
    let kept = constraint.conjuncts().into_iter().filter(|own| !own.walk().any(sorts));
    input.constraint = kept.cloned().reduce(Expr::and);
    Some(lighter)
}

/// The strongest of each kind comes first.
fn conditions(rules: &Rules) -> Vec<Expr> {
    let (mut all, mut positive, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    let name = rules.fresh_name("v");
    let each = |list: &Expr, op, bound: Expr| {
        let clauses = vec![Clause::For(name.as_str().into(), Domain::Each(list.clone()))];
        Builtin::All
            .call([Expr::comprehension(Expr::named(&name, Type::Int).compare(op, bound), clauses)])
    };
    // Elements may be vertices of a tree, or remainders by a param.
    let limit = |(index, param): (usize, &Variable)| match param.kind {
        Kind::Int => Some(Expr::global(rules, index)),
        Kind::Graph(_) => Some(Builtin::Len.call([Expr::global(rules, index)])),
        _ => None,
    };
    let limits: Vec<Expr> = rules.params().iter().enumerate().filter_map(limit).collect();
    for (index, variable) in rules.variables.iter().enumerate() {
        let own = Expr::global(rules, index);
        let size =
            if is_scalar(&variable.kind) { own.clone() } else { Builtin::Len.call([own.clone()]) };
        all.extend([2, 1].map(|bound| size.clone().compare(CompareOp::Ge, bound)));
        if is_scalar(&variable.kind) && may_change(rules, index) {
            all.extend([1, 2].map(|bound| own.clone().compare(CompareOp::Le, bound)));
        }
        all.extend([0, 1].map(|rest| (&size % 2).equals(rest)));
        sizes.push(size);
        match &variable.kind {
            Kind::List(_) | Kind::Bag(_) => {
                positive.push(each(&own, CompareOp::Ge, 1.into()));
                all.extend([1, 2].map(|bound| each(&own, CompareOp::Le, bound.into())));
                for op in [CompareOp::Lt, CompareOp::Le] {
                    all.extend(limits.iter().map(|limit| each(&own, op, limit.clone())));
                }
            }
            Kind::Text(Some(letters)) => {
                let letters = letters.iter().map(ToString::to_string);
                let named = letters.filter(|own| rules.text().contains(&format!("\"{own}\"")));
                let count = |letter: String| [own.clone(), Expr::constant(Value::text(&letter))];
                sizes.extend(named.take(1).map(|letter| Builtin::Count.call(count(letter))));
            }
            _ => {}
        }
    }
    sizes.truncate(MOST_SIZES);
    let pairs =
        || sizes.iter().enumerate().flat_map(|(at, b)| sizes[..at].iter().map(move |a| (a, b)));
    let turn = turn_variable(rules).map(|at| Expr::global(rules, at));
    for (a, b) in pairs() {
        all.extend([0, 1].map(|rest| ((a + b) % 2).equals(rest)));
        let orders = [(a, b), (b, a)].into_iter().filter(|own| Some(own.0) != turn.as_ref());
        all.extend(orders.map(|(a, b)| a.clone().compare(CompareOp::Le, b)));
    }
    // Lists that trade elements are positive only together.
    let together = positive.iter().cloned().reduce(Expr::and).filter(|_| positive.len() > 1);
    let equal = pairs().map(|(a, b)| b.clone().equals(a));
    // Each player may have a hand of their own, of which the first player's is used first.
    let in_step = turn.iter().flat_map(|turn| {
        let others = pairs().filter(move |&(a, b)| a != turn && b != turn);
        others.flat_map(move |(a, b)| [(a, b), (b, a)].map(|(a, b)| b.clone().equals(a + turn)))
    });
    equal.chain(in_step).chain(together).chain(positive).chain(all).collect()
}

/// A rule over the input's fields, said of the variables that start as those fields. `None` if it
/// reads a field that is neither a variable's start nor the length of one.
pub fn of_positions(rules: &Rules, rule: &Formula) -> Option<Formula> {
    let input = rules.input.as_ref().ok()?;
    let Start::One(values) = &input.start else { return None };
    let is_field =
        |expr: &Expr, field| matches!(expr.kind, ExprKind::Var(_, Slot::Field(i)) if i == field);
    let variable = |field: usize| {
        let mut starts = input.params.iter().map(Option::as_ref).chain(values.iter().map(Some));
        let index = starts.position(|start| start.is_some_and(|start| is_field(start, field)))?;
        Some(Expr::global(rules, index))
    };
    let length = |field: usize| {
        let counted = input.header.iter().chain(&input.test).find_map(|read| match read {
            Read::Rows { columns, count } if is_field(count, field) => {
                columns.iter().find_map(|&column| variable(column))
            }
            _ => None,
        });
        let stated = || {
            let mut conditions = input.constraint.iter().flat_map(Expr::conjuncts);
            conditions.find_map(|condition| {
                let mut lists =
                    (0..input.fields.len()).filter(|&i| input.fields[i].ty != Type::Int);
                let length = |i| Builtin::Len.call([Expr::field(&input.fields, i)]);
                let says =
                    |&i: &usize| *condition == length(i).equals(Expr::field(&input.fields, field));
                variable(lists.find(says)?)
            })
        };
        Some(Builtin::Len.call([counted.or_else(stated)?]))
    };
    let expr = rule.expr().substitute(0, |slot| match slot {
        Slot::Field(field) => variable(field).or_else(|| length(field)),
        _ => None,
    });
    Formula::new(rules, Scope::Position, expr, rule.helpers()).ok()
}

//! A list whose elements play by themselves is a sum of games. So are the rows of parallel lists.
//!
//! That is so if each move picks an index, reads no other, and puts any number of rows in its place.

mod copies;
mod judge;
mod rows;

use mexer_lang::{CompareOp, Expr, ExprKind, Kind, Read, Rules, Size, Slot, Start, Variable};

use crate::draft::Draft;
use crate::pattern::{all_of, global, len, play_mut};
pub use copies::by_parity;
use judge::Parts;
use rows::Rows;

pub fn as_sum(rules: &Rules) -> Option<(Rules, String)> {
    (rules.normal_play() && rules.endings.is_empty()).then_some(())?;
    let (first, draft, mut sum) = (rules.param_count, Draft::new(rules), rules.clone());
    let mut columns = Vec::from_iter(first..rules.variables.len());
    let part = |index: usize, is_alone: bool| {
        let Variable { name, kind } = &rules.variables[index];
        let name = draft.fresh(&if is_alone { "part".into() } else { format!("{name}_part") });
        match kind {
            Kind::List(kind) => Some(Variable { name, kind: (**kind).clone() }),
            Kind::Bag(kind) if is_alone => Some(Variable { name, kind: (**kind).clone() }),
            _ => None,
        }
    };
    for &index in &columns {
        sum.variables[index] = part(index, columns.len() == 1)?;
    }
    sum.variables.push(Variable { name: draft.fresh("place"), kind: Kind::Int });
    let (whole, at) = (|index| Expr::global(rules, index), rules.variables.len());
    let mut rows = Rows {
        lists: columns.iter().map(|&i| (whole(i), Expr::global(&sum, i))).collect(),
        place: Expr::global(&sum, at),
        lengths: equal_lengths(rules),
        assumed: Vec::new(),
    };
    columns.iter().try_for_each(|&index| rows.assume(&len(&whole(index))))?;
    sum.moves = rules.moves.iter().map(|rule| rows.of_part(rule)).collect::<Option<_>>()?;
    let (mut demands, mut checks) = (Vec::new(), Vec::new());
    for condition in rules.position_where.iter().flat_map(Expr::conjuncts) {
        match rows.demand(condition) {
            Some(demand) => demands.push(demand),
            None => {
                checks.push(rows.is_invariant(condition, sum.splits()).then(|| condition.clone())?)
            }
        }
    }
    sum.position_where = all_of(demands);
    let reads_place = |sum: &Rules| sum.exprs().any(|expr| expr.mentions(Slot::Global(at)));
    // No move may change an index that the rules read, or a length that they take from the params.
    let is_list = matches!(rules.variables[first].kind, Kind::List(_));
    let is_own = |length: &Expr| columns.iter().any(|&index| *length == len(&whole(index)));
    (!reads_place(&sum) || is_list && !sum.splits()).then_some(())?;
    (rows.assumed.iter().all(is_own) || !sum.splits()).then_some(())?;
    // Equal rows are one position if a part holds its element of a param, and not its index.
    let (mut with_params, mut carried) = (sum.clone(), Vec::new());
    for param in (0..first).filter(|&index| rows.lengths.contains(&len(&whole(index)))) {
        let read = whole(param).index(&rows.place);
        let Some(variable) = part(param, false).filter(|own| own.kind.ty().depth() == 0) else {
            continue;
        };
        if sum.exprs().flat_map(Expr::walk).any(|node| *node == read) {
            let slot = Slot::Global(at + carried.len());
            let own = Expr::new(ExprKind::Var(variable.name.clone(), slot), read.ty.clone());
            for (expr, depth) in play_mut(&mut with_params) {
                *expr = expr.clone().rewrite(depth, |node, _| {
                    if *node == read {
                        *node = own.clone();
                    }
                });
            }
            carried.push((param, variable));
        }
    }
    let has_places = with_params.exprs().flat_map(Expr::walk).any(|node| *node == rows.place);
    if !has_places {
        sum = with_params;
        sum.variables.pop();
        for (param, variable) in carried {
            // A query may ask about fewer rows than the param has.
            if !rows.assumed.contains(&len(&whole(param))) {
                checks.push(len(&whole(first)).compare(CompareOp::Le, len(&whole(param))));
            }
            columns.push(param);
            sum.variables.push(variable);
        }
    }
    let lengths = rows.assumed[1..].iter().map(|own| own.clone().equals(&rows.assumed[0]));
    let checks = lengths.chain(checks).collect();
    let has_index_first = rules.moves.iter().all(|rule| rows.has_index_first(rule));
    let names = Vec::from_iter(rules.position_variables().iter().map(|own| &*own.name));
    Parts { rules, columns, has_places, has_index_first, checks }.ask(sum.input.as_mut().ok()?)?;
    Some((sum, format!("each element of `{}` is a game of its own", names.join("` and `"))))
}

/// What the length of a list, or a param, is in terms of the fields.
fn at_start(rules: &Rules, length: &Expr) -> Option<Expr> {
    let input = rules.input.as_ref().ok()?;
    let value = |index: usize| match (index.checked_sub(rules.param_count), &input.start) {
        (None, _) => input.params[index].as_ref(),
        (Some(own), Start::One(values)) => values.get(own),
        _ => None,
    };
    if let Some(param) = global(length) {
        return value(param).cloned();
    }
    let list = *length.children().first().filter(|&&own| *length == len(own))?;
    let mut list = value(global(list)?)?;
    // As in `start a = [v - 1 for v in places]`.
    while let ExprKind::Comprehension(_, clauses) = &list.kind {
        list = match &clauses[..] {
            [mexer_lang::Clause::For(_, mexer_lang::Domain::Each(of))] => of,
            _ => return None,
        };
    }
    let ExprKind::Var(_, Slot::Field(field)) = list.kind else { return None };
    match input.header.iter().chain(&input.test).find(|own| own.fields().contains(&field))? {
        Read::Rows { count, .. } => Some(count.clone()),
        Read::Grid { sizes, .. } if let Size::Same(count) = &sizes[0] => Some(count.clone()),
        _ => None,
    }
}

/// What the input or the `where` makes equal to the length of the first list. It is checked for
/// each position that is asked about.
fn equal_lengths(rules: &Rules) -> Vec<Expr> {
    let sizes = (0..rules.variables.len()).map(|index| Expr::global(rules, index));
    let sizes =
        Vec::from_iter(sizes.map(|own| if own.ty.element().is_some() { len(&own) } else { own }));
    let conditions =
        rules.param_where.iter().chain(&rules.position_where).flat_map(Expr::conjuncts);
    let chains = Vec::from_iter(conditions.filter(|own| is_equation(own)).map(Expr::children));
    let are_equal = |a: &Expr, b: &Expr| {
        chains.iter().any(|sides| sides.contains(&a) && sides.contains(&b))
            || at_start(rules, a).is_some_and(|own| Some(own) == at_start(rules, b))
    };
    let mut found = Vec::from_iter(sizes.get(rules.param_count).cloned());
    while let Some(next) =
        sizes.iter().find(|&a| !found.contains(a) && found.iter().any(|b| are_equal(a, b)))
    {
        found.push(next.clone());
    }
    found
}

fn is_equation(condition: &Expr) -> bool {
    matches!(&condition.kind, ExprKind::Compare(_, links) if links.iter().all(|own| own.0 == CompareOp::Eq))
}

//! A game on one list whose length never changes, as a game of that many integers.

use mexer_lang::{
    Assignment, Builtin, CompareOp, Effect, Expr, ExprKind, Kind, Rules, Slot, Type, Variable,
};

use super::fold::as_place;
use super::simplify::substitute;
use crate::inspect::elements;

/// The rules of a game without params, with each list or bag written out at its entry in `lengths`.
/// `None` unless every move plainly keeps those lengths.
pub(crate) fn unroll(rules: &Rules, lengths: &[Option<usize>]) -> Option<Rules> {
    let (mut variables, mut columns) = (Vec::new(), Vec::new());
    for (variable, length) in rules.variables.iter().zip(lengths) {
        let (first, name) = (variables.len(), &variable.name);
        (!matches!(variable.kind, Kind::Text(_))).then_some(())?;
        variables
            .resize(first + length.unwrap_or(1), Variable { name: name.clone(), kind: Kind::Int });
        let number = |index| Expr::new(ExprKind::Var(name.clone(), Slot::Global(index)), Type::Int);
        columns.push((first, (first..variables.len()).map(number).collect::<Vec<_>>()));
    }
    let value = |(variable, (_, items)): (&Variable, &(usize, Vec<Expr>))| match variable.kind {
        Kind::Int => items[0].clone(),
        _ => Expr::new(ExprKind::List(items.clone()), variable.kind.ty()),
    };
    let mut plain = substitute(rules, rules.variables.iter().zip(&columns).map(value).collect());
    for rule in &mut plain.moves {
        let Effect::Assign(sets) = &rule.effect else { return None };
        let mut flat = Vec::new();
        for (index, (first, items)) in columns.iter().enumerate() {
            let own = sets.iter().filter(|set| set.variable == index);
            let values = assigned(&rules.variables[index].kind, items, own)?;
            let set = |(variable, value)| Assignment { variable, path: Vec::new(), value };
            flat.extend((*first..).zip(values).map(set));
        }
        rule.effect = Effect::Assign(flat);
    }
    let bags =
        rules.variables.iter().zip(&columns).filter(|(variable, _)| variable.kind == Kind::bag());
    let pairs = bags.flat_map(|(_, (_, items))| items.windows(2));
    let order = pairs.map(|pair| pair[0].clone().compare(CompareOp::Le, pair[1].clone()));
    plain.position_where = order.chain(plain.position_where.take()).reduce(Expr::and);
    plain.variables = variables;
    Some(plain)
}

/// The elements of one variable after a move.
fn assigned<'a>(
    kind: &Kind,
    before: &[Expr],
    sets: impl Iterator<Item = &'a Assignment>,
) -> Option<Vec<Expr>> {
    let (mut after, mut written) = (before.to_vec(), Vec::new());
    for set @ Assignment { value, .. } in sets {
        match set.index() {
            None if *kind == Kind::Int => after = vec![value.clone()],
            None => after = elements(value).filter(|items| items.len() == before.len())?,
            Some(index) => {
                let place = as_place(index).filter(|place| !written.contains(place))?;
                *after.get_mut(place)? = value.clone();
                written.push(place);
            }
        }
    }
    if *kind == Kind::bag() && after != before { sorted(after) } else { Some(after) }
}

/// A sorting network. Its expressions double at each layer, so it suits only a few elements.
fn sorted(mut items: Vec<Expr>) -> Option<Vec<Expr>> {
    let network: &[(usize, usize)] = match items.len() {
        0 | 1 => &[],
        2 => &[(0, 1)],
        3 => &[(0, 1), (1, 2), (0, 1)],
        4 => &[(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)],
        _ => return None,
    };
    for &(low, high) in network {
        let (a, b) = (items[low].clone(), items[high].clone());
        items[low] = Builtin::Min.call([a.clone(), b.clone()]);
        items[high] = Builtin::Max.call([a, b]);
    }
    Some(items)
}

//! What no move changes is no part of the state, and is computed only once.

use mexer_lang::{Builtin, Clause, CompareOp, Domain, Expr, ExprKind, Kind, Rules, Slot, Type};

use crate::draft::Draft;
use crate::limits::longest;
use crate::pattern::{global, is_one_element, len, play_mut, range};
use crate::scope::rewrite_play;

/// The language has no running total. In a long list, each is that of what comes before its block
/// and a part of its own, in blocks within blocks of these sizes. That takes some 50 steps an element.
const BLOCKS: [i64; 3] = [8192, 256, 16];
const LONGEST_WITHOUT_BLOCKS: u64 = 2048;
const LONGEST_SUMMED: u64 = 500_000;

/// Makes a param of each variable that no move changes.
pub fn as_params(rules: &Rules) -> Option<Rules> {
    let is_fixed = |&index: &usize| !rules.moves.iter().any(|rule| rule.effect.changes(index));
    let fixed: Vec<usize> = (rules.param_count..rules.variables.len()).filter(is_fixed).collect();
    fixed.first()?;
    let mut draft = Draft::new(rules);
    let params: Vec<Expr> = fixed.iter().map(|&variable| draft.add_param_for(variable)).collect();
    let param =
        |slot| fixed.iter().position(|&own| slot == Slot::Global(own)).map(|i| params[i].clone());
    play_mut(&mut draft.rules)
        .into_iter()
        .for_each(|(expr, depth)| *expr = expr.substitute(depth, param));
    draft.finish(&|values| fixed.iter().map(|&variable| values.unsorted(variable)).collect())
}

/// Makes a param of one total of a list that is a param, or of its running totals.
pub fn precomputed(rules: &Rules) -> Option<(Rules, String)> {
    let endings = rules.endings.iter().map(|ending| &ending.condition);
    let play = endings.chain(rules.moves.iter().flat_map(|rule| rule.exprs())).chain(&rules.payoff);
    play.flat_map(Expr::walk).filter_map(Total::of).find_map(|total| total.computed_once(rules))
}

/// `sum(a)`, `xor(a)` or `count(a, v)` for a single element `v`, perhaps of a slice of `a`.
#[derive(PartialEq)]
struct Total {
    builtin: Builtin,
    list: usize,
    counted: Option<Expr>,
    is_of_slice: bool,
}

impl Total {
    fn of(expr: &Expr) -> Option<Self> {
        let ExprKind::Builtin(builtin @ (Builtin::Sum | Builtin::Xor | Builtin::Count), args) =
            &expr.kind
        else {
            return None;
        };
        args.get(1).is_none_or(is_one_element).then_some(())?;
        let (list, is_of_slice) = match &args[0].kind {
            ExprKind::Slice(of, ..) => (global(of)?, true),
            _ => (global(&args[0])?, false),
        };
        Some(Self { builtin: *builtin, list, counted: args.get(1).cloned(), is_of_slice })
    }

    fn applied_to(&self, list: Expr) -> Expr {
        self.builtin.call([list].into_iter().chain(self.counted.clone()))
    }

    /// The totals of all beginnings of a list.
    fn running(&self, list: &Expr, in_blocks: bool, depth: usize) -> Expr {
        let named = |name: &str| Expr::named(name, Type::Int);
        let total = |from, to| self.applied_to(list.clone().slice(from, Some(to)));
        if !in_blocks {
            return Expr::comprehension_at(
                depth,
                total(None, named("end")),
                vec![range("end", 0, len(list) + 1)],
            );
        }
        let (mut clauses, mut first, mut past) = (Vec::new(), Expr::from(0), len(list) + 1);
        let mut before: Option<Expr> = None;
        for size in BLOCKS.into_iter().chain([1]) {
            let (block, sum) = (format!("block{size}"), format!("before{size}"));
            let start = named(&block) * size;
            let rest = total(Some(first.clone()), start.clone());
            let whole = match before {
                Some(before) if self.builtin == Builtin::Xor => before ^ rest,
                Some(before) => before + rest,
                None => rest,
            };
            clauses.push(range(&block, first / size, (&past + (size - 1)) / size));
            clauses.push(Clause::For(sum.as_str().into(), Domain::Let(whole)));
            past = Builtin::Min.call([&start + size, len(list) + 1]);
            (first, before) = (start, Some(named(&sum)));
        }
        Expr::comprehension_at(depth, named("before1"), clauses)
    }

    fn computed_once(&self, rules: &Rules) -> Option<(Rules, String)> {
        (self.list < rules.param_count
            && (!self.is_of_slice || longest(rules, self.list) <= LONGEST_SUMMED))
            .then_some(())?;
        let (mut draft, list) = (Draft::new(rules), Expr::global(rules, self.list));
        let is_natural =
            self.counted.is_some() || *rules.variables[self.list].kind.innermost() == Kind::Int;
        let kind = if is_natural { Kind::Int } else { Kind::Signed };
        let param = match self.is_of_slice {
            true => draft.add_param("prefix", Kind::List(kind.into())),
            false => draft.add_param("total", kind),
        };
        rewrite_play(&mut draft.rules, &mut |node, scope| {
            (Self::of(node)? == *self).then_some(())?;
            let ExprKind::Slice(_, from, to) = &node.children()[0].kind else {
                return Some(param.clone());
            };
            let (from, to) = (
                from.as_deref().cloned().unwrap_or(0.into()),
                to.as_deref().cloned().unwrap_or(len(&list)),
            );
            let (before, after) = (param.clone().index(&from), param.clone().index(&to));
            let total = if self.builtin == Builtin::Xor { after ^ before } else { after - before };
            Some(scope.checked(total, &from.compare(CompareOp::Le, to)))
        });
        let is_long = longest(rules, self.list) > LONGEST_WITHOUT_BLOCKS;
        let rules = draft.finish(&|values| {
            let list = values.of(self.list)?;
            Some(vec![if self.is_of_slice {
                self.running(&list, is_long, values.depth)
            } else {
                self.applied_to(list)
            }])
        })?;
        Some((rules, format!("the totals of `{list}` are computed once")))
    }
}

//! Which divisors to split the amounts by.

use mexer_check::{Claim, Rule, is_fixed};
use mexer_lang::{
    ArithOp, Budget, Builtin, Evaluator, Expr, ExprKind, Helper, Int, Rules, Slot, Value,
};

/// An automaton for a modulus has as many states, so from here on it is cheaper to split by it.
const LARGE_MODULUS: i64 = 300;
/// How many calls are followed in search of divisors.
const MOST_CALLS: usize = 200;

/// The lists of divisors that are worth a try, in order. The empty one is among them.
pub(super) fn choices(rules: &Rules, claim: &Claim) -> Vec<Vec<Expr>> {
    let mut finder = Finder { rules, found: Vec::new(), calls: 0 };
    if claim.rules().all(|rule| rule.as_formula().is_some()) {
        for formula in claim.rules().filter_map(Rule::as_formula) {
            finder.visit(formula.expr(), formula.helpers());
        }
        rules.exprs().for_each(|expr| finder.visit(expr, &rules.helpers));
    }
    let (mut constants, mut symbolic) = (Vec::new(), Vec::new());
    for divisor in &finder.found {
        let Some(size) = typical_size(rules, divisor) else { continue };
        if divisor.walk().any(|expr| matches!(expr.kind, ExprKind::Var(..))) {
            symbolic.push((size, divisor.clone()));
        } else if size >= LARGE_MODULUS.into() && size.popcount() > 1 {
            constants.push((size.clone(), size.into()));
        }
    }
    let mut choices = lists_of(constants);
    choices.push(Vec::new());
    let symbolic = lists_of(symbolic);
    // A divisor must be positive, but the rules may divide only where it is.
    let alone = symbolic.iter().filter(|list| list.len() == 1);
    let guarded: Vec<_> =
        alone.map(|list| vec![Builtin::Max.call([list[0].clone(), 1.into()])]).collect();
    choices.extend(symbolic.into_iter().chain(guarded));
    choices
}

/// All the divisors together, the largest first, and then each alone.
fn lists_of(mut sized: Vec<(Int, Expr)>) -> Vec<Vec<Expr>> {
    sized.sort_by_cached_key(|(size, divisor)| {
        std::cmp::Reverse((size.clone(), divisor.to_string()))
    });
    sized.dedup_by(|a, b| a.0 == b.0);
    let all: Vec<Expr> = sized.into_iter().map(|(_, divisor)| divisor).take(3).collect();
    let together = (all.len() > 1).then(|| all.clone());
    together.into_iter().chain(all.into_iter().map(|one| vec![one])).collect()
}

/// The value where the variables are large, distinct and unrelated.
fn typical_size(rules: &Rules, divisor: &Expr) -> Option<Int> {
    let values: Vec<Value> =
        (0..rules.variables.len()).map(|i| Value::int(1009 + 37 * i * i)).collect();
    let budget = Budget::unlimited();
    let mut evaluator = Evaluator::new(rules, &budget);
    evaluator.allow_steps(1_000);
    evaluator.expr(divisor, &values, &[], &[]).ok()?.as_int().cloned()
}

struct Finder<'a> {
    rules: &'a Rules,
    found: Vec<Expr>,
    calls: usize,
}

impl Finder<'_> {
    fn visit(&mut self, expr: &Expr, helpers: &[Helper]) {
        for inner in expr.walk() {
            match &inner.kind {
                ExprKind::Arith(ArithOp::Div | ArithOp::Mod, _, divisor) => self.note(divisor),
                ExprKind::Call(_, helper, args) if self.calls < MOST_CALLS => {
                    self.calls += 1;
                    let mut body = helpers[*helper].body.clone();
                    self.pass_fixed(&mut body, args);
                    self.visit(&body, helpers);
                }
                _ => {}
            }
        }
    }

    fn note(&mut self, divisor: &Expr) {
        if is_fixed(self.rules, divisor) {
            self.found.push(divisor.clone());
        } else if let ExprKind::If(_, a, b) = &divisor.kind {
            self.note(a);
            self.note(b);
        }
    }

    /// Writes those arguments that are short and that no move changes into a helper's body.
    fn pass_fixed(&self, body: &mut Expr, args: &[Expr]) {
        let mut pending = vec![body];
        while let Some(expr) = pending.pop() {
            let ExprKind::Var(_, Slot::Local(index)) = expr.kind else {
                pending.extend(expr.children_mut());
                continue;
            };
            if let Some(arg) =
                args.get(index).filter(|arg| arg.walk().count() < 16 && is_fixed(self.rules, arg))
            {
                *expr = arg.clone();
            }
        }
    }
}

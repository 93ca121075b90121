//! Loops that leave out the rounds which give no move, or no new one.

use mexer_lang::{
    ArithOp, Builtin, Clause, CompareOp, Domain, Expr, ExprKind, Kind, MoveRule, Rules, Slot, Type,
};

use crate::defined::defined;
use crate::draft::Draft;
use crate::limits;
use crate::linear::Linear;
use crate::pattern::{between, call_of, comparison, insert_binder, len, range};
use crate::scope::{Scope, tidy};

/// Takes each value of a bag once.
pub fn without_repeats(rules: &Rules) -> Rules {
    let mut new = rules.clone();
    for rule in &mut new.moves {
        *rule = mexer_table::without_repeats(rules, rule.clone());
        for clause in &mut rule.clauses {
            if let Clause::For(_, Domain::Each(list)) = clause
                && let ExprKind::Var(_, Slot::Global(bag)) = list.kind
                && bag >= rules.param_count
                && matches!(rules.variables[bag].kind, Kind::Bag(_))
            {
                *list = Builtin::Distinct.call([list.clone()]);
            }
        }
    }
    new
}

/// A `for` of a move, and the conditions that come right after it.
pub struct Loop<'a> {
    pub rule: &'a MoveRule,
    pub index: usize,
    pub place: usize,
    /// Its variable, and the number of that local.
    pub choice: Expr,
    pub depth: usize,
    pub domain: &'a Domain,
    pub guards: Vec<&'a Expr>,
}

impl<'a> Loop<'a> {
    pub fn all(rules: &'a Rules) -> impl Iterator<Item = Self> {
        let clauses = |(index, rule): (usize, &'a MoveRule)| {
            (0..rule.clauses.len()).filter_map(move |place| Self::at(rule, index, place))
        };
        rules.moves.iter().enumerate().flat_map(clauses)
    }

    fn at(rule: &'a MoveRule, index: usize, place: usize) -> Option<Self> {
        let Clause::For(name, domain) = &rule.clauses[place] else { return None };
        let ty = match domain {
            Domain::Range { .. } => Type::Int,
            Domain::Each(list) => list.ty.element()?,
            _ => return None,
        };
        let depth = rule.clauses[..place].iter().filter_map(Clause::binder).count();
        let conditions = rule.clauses[place + 1..].iter().take_while(|own| own.binder().is_none());
        let guards = conditions.flat_map(Clause::exprs).flat_map(Expr::conjuncts).collect();
        Some(Self {
            rule,
            index,
            place,
            choice: Expr::local(name, depth, ty),
            depth,
            domain,
            guards,
        })
    }

    pub fn varies(&self, expr: &Expr) -> bool {
        expr.mentions(Slot::Local(self.depth))
    }

    /// An expression from inside that does not vary, written for the outside.
    pub fn outside(&self, expr: &Expr) -> Expr {
        expr.moved(self.depth + 1, self.depth)
    }

    /// The move with a new loop, whose local comes first, and with the old one as `let` of `value`.
    /// They read `operands` of the guard at `place`, which are thus evaluated ahead of other guards.
    pub fn replaced(
        &self,
        (place, operands): (usize, &[&Expr]),
        new: Clause,
        value: Expr,
    ) -> Option<MoveRule> {
        let mut rule = self.rule.clone();
        insert_binder(&mut rule, self.place, new);
        if let Clause::For(_, domain) = &mut rule.clauses[self.place + 1] {
            *domain = Domain::Let(value);
        }
        let leading = self.guards[..place].iter().take_while(|guard| !self.varies(guard));
        let mut before: Vec<_> = leading.map(|guard| self.outside(guard)).collect();
        // Where an operand would fail, a guard that varies must stop every round short of it.
        if before.len() < place {
            for operand in operands {
                before.extend(defined(&self.outside(operand))?);
            }
        }
        let has_rounds = match self.domain {
            Domain::Each(list) => Some(len(list).compare(CompareOp::Gt, 0)),
            _ => self.ends().map(|(from, to)| from.compare(CompareOp::Lt, to)),
        };
        let before = has_rounds.into_iter().chain(before).map(Clause::If);
        rule.clauses.splice(self.place..self.place, before);
        Some(rule)
    }

    /// Its first value, and the first that it leaves out.
    fn ends(&self) -> Option<(Expr, Expr)> {
        let Domain::Range { from, to, inclusive } = self.domain else { return None };
        Some((from.clone(), if *inclusive { to + 1 } else { to.clone() }))
    }

    /// Each guard `a % b == c`, with its place.
    fn remainders(&self) -> impl Iterator<Item = (usize, [&'a Expr; 3])> {
        self.guards.iter().enumerate().filter_map(|(place, guard)| match comparison(guard)? {
            (Expr { kind: ExprKind::Arith(ArithOp::Mod, a, b), .. }, CompareOp::Eq, c) => {
                Some((place, [&**a, b, c]))
            }
            _ => None,
        })
    }
}

/// `for j in a..b if (j - i) % m == 0` steps by `m`. The condition stays, and is then always true.
pub fn by_steps(rules: &Rules) -> Option<(Rules, String)> {
    let stepped = |each: &Loop, place, [value, modulus, rest]: [&Expr; 3]| {
        let (from, to) = each.ends()?;
        let value = call_of(Builtin::Abs, value)
            .filter(|_| rest.as_number() == Some(0))
            .map_or(value, |args| &args[0]);
        let sum = Linear::of(value) - Linear::of(rest);
        let sign = Some(sum.factor(&each.choice)).filter(|sign| sign.abs() == 1)?;
        let target = (Linear::of(&each.choice) - sum * sign).expr();
        // A small constant step gains too little.
        let is_worth_it = modulus.as_number().is_none_or(|m| m > 4);
        (is_worth_it && !each.varies(&target) && !each.varies(modulus)).then_some(())?;
        let (scope, step) = (
            Scope::of_moves(rules).within(&each.rule.clauses[..each.place]),
            each.outside(modulus),
        );
        // A modulus of 0 must fail in the guard, and only if that is reached.
        let step = match scope.is_at_most(&1.into(), &step) {
            true => step,
            false => Builtin::Max.call([Builtin::Abs.call([step]), 1.into()]),
        };
        let first = &from + (each.outside(&target) - &from) % &step;
        let (name, count) = (Draft::new(rules).fresh("step"), (to - &first + &step - 1) / &step);
        let inside = |expr: &Expr| expr.moved(each.depth, each.depth + 1);
        let value = inside(&first) + Expr::local(&name, each.depth, Type::Int) * inside(&step);
        let short = |expr: Expr, depth| {
            expr.rewrite(depth, |node, _| *node = tidy(node).unwrap_or(node.clone()))
        };
        each.replaced(
            (place, &[&target, modulus]),
            range(&name, 0, short(count, each.depth)),
            short(value, each.depth + 1),
        )
    };
    first_change(rules, stepped)
        .map(|rules| (rules, "a loop steps over what its remainder rules out".into()))
}

/// `for d in 1..=n if n % d == 0` runs over the divisors of `n`.
pub fn by_divisors(rules: &Rules) -> Option<(Rules, String)> {
    let can_be_factored = |number: &Expr| {
        limits::where_used(rules, number)
            .is_none_or(|all| all.greatest().is_none_or(|n| n.bits() <= 64))
    };
    let divided = |each: &Loop, place, [number, divisor, rest]: [&Expr; 3]| {
        let ((from, to), inside) =
            (each.ends()?, Scope::of_moves(rules).within(&each.rule.clauses[..=each.place]));
        let are_positive = [number, divisor].iter().all(|own| inside.is_at_most(&1.into(), own));
        (*divisor == each.choice
            && rest.as_number() == Some(0)
            && !each.varies(number)
            && are_positive
            && can_be_factored(number))
        .then_some(())?;
        let (name, depth) = (Draft::new(rules).fresh("divisor"), each.depth);
        let divisors =
            Builtin::Divisors.call([Builtin::Max.call([each.outside(number), 1.into()])]);
        let divisor = Expr::local(&name, depth, Type::Int);
        let mut rule = each.replaced(
            (place, &[number]),
            Clause::For(name, Domain::Each(divisors)),
            divisor.clone(),
        )?;
        let in_range = between(from.moved(depth, depth + 1), &divisor, &to.moved(depth, depth + 1));
        let after = each.place + rule.clauses.len() - each.rule.clauses.len();
        rule.clauses.insert(after, Clause::If(in_range));
        Some(rule)
    };
    first_change(rules, divided).map(|rules| (rules, "a loop runs over divisors alone".into()))
}

fn first_change(
    rules: &Rules,
    change: impl Fn(&Loop, usize, [&Expr; 3]) -> Option<MoveRule>,
) -> Option<Rules> {
    let changed = |each: Loop| {
        Some((
            each.index,
            each.remainders().find_map(|(place, parts)| change(&each, place, parts))?,
        ))
    };
    let (index, rule) = Loop::all(rules).find_map(changed)?;
    let mut new = rules.clone();
    new.moves[index] = rule;
    Some(new)
}

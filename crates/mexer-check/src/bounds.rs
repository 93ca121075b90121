//! Games whose moves rest on divisors or primes, which automata cannot decide.
//!
//! Such a game lies between one with fewer moves and one with more, both inside the logic. If the
//! same claim holds in those two, it holds between them: the moves that it needs are in the first,
//! and the moves that would break it, or the measure, are not even in the second.

use mexer_lang::{
    ArithOp, Builtin, Clause, CompareOp, Domain, Expr, ExprKind, MoveRule, Rules, Type, Value,
};

use crate::Claim;

/// On which side of the game a bound lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Fewer,
    More,
}

/// A condition outside the logic, between one that implies it and one that it implies. Both fail
/// wherever it does, and call no function, since the user's names may hide any.
struct Fact {
    name: &'static str,
    arguments: &'static str,
    sufficient: &'static str,
    necessary: &'static str,
}

/// `n % d == 0`. `v ^ (v - 1)` grows with the power of 2 in `v`.
const DIVIDES: Fact = Fact {
    name: "divides",
    arguments: "d, n",
    sufficient: "if d == 0 then n / 0 == 0 else d == 1 or n == d or n == 2 * d or n == 3 * d \
                 or d == 3 and n % 3 == 0 or d > 0 and n >= 0 and ((d | n) & (d - 1)) == 0",
    necessary: "if d == 0 then n / 0 == 0 else d < 0 or n <= 0 \
                or (n == d or n == 2 * d or n >= 3 * d) and (d ^ (d - 1)) <= (n ^ (n - 1)) \
                and (d % 3 != 0 or n % 3 == 0)",
};

const PRIME: Fact = Fact {
    name: "prime",
    arguments: "p",
    sufficient: "p in [2, 3, 5, 7, 11, 13, 17, 19, 23]",
    necessary: "p in [2, 3, 5] or p > 5 and p % 2 != 0 and p % 3 != 0 and p % 5 != 0",
};

/// `gcd(a, b) == 1`.
const COPRIME: Fact = Fact {
    name: "coprime",
    arguments: "a, b",
    sufficient: "a == 1 or b == 1 or a - b in [-1, 1] \
                 or (a % 2 == 1 or b % 2 == 1) and (a == 2 or b == 2 or a - b in [-2, 2])",
    necessary: "(a % 2 != 0 or b % 2 != 0) and (a % 3 != 0 or b % 3 != 0) \
                and (a != b and a != 0 and b != 0 or a in [-1, 1] or b in [-1, 1])",
};

/// The end of a range over the divisors of `n`, which fails where `divisors` and `factors` do.
const POSITIVE: (&str, &str) = ("positive", "(n) = if n >= 1 then n else n / 0");

/// The step of a proof that this module stands for.
pub(crate) const STATEMENT: &str = "The game lies between one with only some of its moves and one \
    with more, by plain facts about divisors and primes. What follows holds in both, and so in the game.";

/// The game on one side, unless it is the game itself or could tell nothing about the claim.
pub(crate) fn bound(rules: &Rules, claim: &Claim, side: Side) -> Option<Rules> {
    // In misère play, to lack a move is an advantage. Sums and draws depend on more than the set.
    let carries_over = match claim {
        Claim::Losing { drawn, .. } => drawn.is_none() && !rules.splits() && !rules.misere,
        Claim::Grundy(_) => rules.normal_play(),
    };
    (carries_over && rules.all_ints()).then(|| Bound { rules, side }.game())?
}

struct Bound<'a> {
    rules: &'a Rules,
    side: Side,
}

impl Bound<'_> {
    /// It is written out and read again, which binds the calls and checks the types.
    fn game(&self) -> Option<Rules> {
        let mut rules = self.rules.clone();
        // With every param fixed, no `param` line is printed, but its `where` can still fail.
        if let Some(first) = rules.param_where.take_if(|_| self.rules.param_count == 0) {
            rules.position_where = Some(match rules.position_where.take() {
                Some(second) => Expr::new(ExprKind::And(first.into(), second.into()), Type::Bool),
                None => first,
            });
        }
        let text = rules.to_string();
        let mut lines: Vec<String> =
            text.lines().filter(|line| !line.starts_with("move")).map(String::from).collect();
        let mut differs = false;
        for rule in &self.rules.moves {
            let clauses: Vec<_> =
                rule.clauses.iter().flat_map(|clause| self.clause(clause)).collect();
            differs |= clauses != rule.clauses;
            lines.push(self.rules.show_move(&MoveRule { clauses, ..rule.clone() }));
        }
        for fact in [&DIVIDES, &PRIME, &COPRIME] {
            for (surely, body) in [(true, fact.sufficient), (false, fact.necessary)] {
                lines.push(format!("def {}({}) = {body}", self.name(fact, surely), fact.arguments));
            }
        }
        lines.push(format!("def {}{}", self.rules.fresh_name(POSITIVE.0), POSITIVE.1));
        differs.then(|| Rules::parse(&lines.join("\n")).ok())?
    }

    fn name(&self, fact: &Fact, surely: bool) -> String {
        self.rules.fresh_name(&format!("{}_{}", if surely { "surely" } else { "maybe" }, fact.name))
    }

    /// This side's stand-in for "the fact is `truth`".
    fn fact(&self, fact: &Fact, truth: bool, arguments: &[&Expr]) -> Expr {
        let name = self.name(fact, truth == (self.side == Side::Fewer));
        let call = ExprKind::Call(name.into(), 0, arguments.iter().copied().cloned().collect());
        let call = Expr::new(call, Type::Bool);
        if truth { call } else { Expr::new(ExprKind::Not(call.into()), Type::Bool) }
    }

    fn clause(&self, clause: &Clause) -> Vec<Clause> {
        let (name, list) = match clause {
            Clause::If(condition) => return vec![Clause::If(self.condition(condition))],
            Clause::For(name, Domain::Each(list)) => (name, list),
            Clause::For(..) => return vec![clause.clone()],
        };
        let list = argument(list, Builtin::Distinct).unwrap_or(list);
        let primes = argument(list, Builtin::Factors);
        // The number is named again where the choice is in scope, and must not be hidden by it.
        let is_hidden = |e: &Expr| matches!(&e.kind, ExprKind::Var(other, _) if other == name);
        let number = primes.or(argument(list, Builtin::Divisors));
        let Some(number) = number.filter(|number| !number.walk().any(is_hidden)) else {
            return vec![clause.clone()];
        };
        let end = ExprKind::Call(self.rules.fresh_name(POSITIVE.0).into(), 0, vec![number.clone()]);
        let (from, to) = (Expr::constant(Value::int(1)), Expr::new(end, Type::Int));
        let choice = &Expr::new(ExprKind::Var(name.clone(), mexer_lang::Slot::Local(0)), Type::Int);
        let mut clauses = vec![
            Clause::For(name.clone(), Domain::Range { from, to, inclusive: true }),
            Clause::If(self.fact(&DIVIDES, true, &[choice, number])),
        ];
        clauses.extend(primes.map(|_| Clause::If(self.fact(&PRIME, true, &[choice]))));
        clauses
    }

    /// On the side of more moves, it evaluates all that `condition` does, and so hides no error.
    fn condition(&self, condition: &Expr) -> Expr {
        let kind = match &condition.kind {
            ExprKind::And(a, b) => {
                ExprKind::And(self.condition(a).into(), self.condition(b).into())
            }
            ExprKind::Or(a, b) if cannot_fail(b) => {
                ExprKind::Or(self.condition(a).into(), b.clone())
            }
            ExprKind::Or(a, b) => ExprKind::Or(a.clone(), self.condition(b).into()),
            ExprKind::Not(a) => return self.atom(a, false).unwrap_or_else(|| condition.clone()),
            _ => return self.atom(condition, true).unwrap_or_else(|| condition.clone()),
        };
        Expr::new(kind, Type::Bool)
    }

    /// The stand-in for "`atom` is `truth`", if it is one of the facts.
    fn atom(&self, atom: &Expr, truth: bool) -> Option<Expr> {
        if let Some(number) = argument(atom, Builtin::IsPrime) {
            return Some(self.fact(&PRIME, truth, &[number]));
        }
        let ExprKind::Compare(left, links) = &atom.kind else { return None };
        let [(op @ (CompareOp::Eq | CompareOp::Ne), right)] = &links[..] else { return None };
        let truth = truth == (*op == CompareOp::Eq);
        match (&left.kind, right.as_number()?) {
            (ExprKind::Arith(ArithOp::Mod, n, d), 0) if d.as_number().is_none() => {
                Some(self.fact(&DIVIDES, truth, &[d, n]))
            }
            (ExprKind::Builtin(Builtin::Gcd, both), 1) if let [a, b] = &both[..] => {
                Some(self.fact(&COPRIME, truth, &[a, b]))
            }
            _ => None,
        }
    }
}

/// The only argument, if `expr` is a call of `wanted`.
fn argument(expr: &Expr, wanted: Builtin) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Builtin(builtin, all) if *builtin == wanted && all.len() == 1 => all.first(),
        _ => None,
    }
}

fn cannot_fail(expr: &Expr) -> bool {
    use ExprKind::{And, Compare, Const, Not, Or, Var};
    expr.walk()
        .all(|e| matches!(e.kind, Const(_) | Var(..) | Compare(..) | And(..) | Or(..) | Not(_)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use mexer_lang::{Budget, Evaluator, Position};

    use super::*;

    #[test]
    fn the_bounds_enclose_the_moves_and_the_larger_one_every_error() {
        let heads = [
            "for t in divisors(x)",
            "for t in distinct(factors(x + y))",
            "for t in -9..=x if (y - 9) % (t + 40 - x) == 0",
            "for t in -9..=x if t != 0 and (x - 3) % t != 0",
            "for t in -9..=x if is_prime(t) or t == 1",
            "for t in -9..=x if t == 1 or not is_prime(x * t)",
            "for t in -9..=x if gcd(x - 9, t) == 1",
            "for t in -9..=x if gcd(t, y - 3) != 1 and 12 / (t - 35) < 9",
            "for t in 0..=x if is_prime(t + y) and (is_prime(t + 24) or 12 / (t - 25) < 9)",
        ];
        let budget = Budget::unlimited();
        for head in heads {
            let rules = Rules::parse(&format!("position x, y\nmove {head}: x = t + 9")).unwrap();
            let [fewer, more] =
                [Side::Fewer, Side::More].map(|side| Bound { rules: &rules, side }.game().unwrap());
            for at in (0..52 * 52).map(|n| Position::of_ints([n / 52, n % 52])) {
                let moves = |game: &Rules| {
                    let all = Evaluator::new(game, &budget).moves(&at).ok()?;
                    Some(all.iter().map(|played| played.to[0][0].as_i64()).collect::<BTreeSet<_>>())
                };
                if let Some(most) = moves(&more) {
                    let own = moves(&rules).unwrap_or_else(|| panic!("{head}: {at:?}"));
                    let least = moves(&fewer).unwrap_or_default();
                    assert!(least.is_subset(&own) && own.is_subset(&most), "{head}: {at:?}");
                }
            }
        }
    }
}

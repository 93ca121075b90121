//! Rules and expressions as text that reads back to the same tree.

use std::fmt::{self, Display, Formatter};

use crate::limits::with_stack;
use crate::operator::Precedence;
use crate::value::commas;
use crate::{
    ArithOp, Assignment, Builtin, Clause, Domain, Effect, Ending, Expr, ExprKind, Helper, MoveRule,
    Rules,
};
use crate::{Slot, Value};

fn precedence(expr: &Expr) -> Precedence {
    match &expr.kind {
        ExprKind::If(..) => Precedence::If,
        ExprKind::Or(..) => Precedence::Or,
        ExprKind::And(..) => Precedence::And,
        ExprKind::Not(_) => Precedence::Not,
        ExprKind::Compare(..) => Precedence::Compare,
        ExprKind::Arith(op, ..) => op.precedence(),
        ExprKind::Concat(..) => Precedence::Sum,
        ExprKind::Builtin(Builtin::Repeat, _) => Precedence::Product,
        ExprKind::Neg(_) => Precedence::Neg,
        ExprKind::Const(Value::Int(n)) if n.is_negative() => Precedence::Neg,
        _ => Precedence::Atom,
    }
}

fn bracketed_if(needed: bool, expr: &Expr) -> String {
    if needed { format!("({expr})") } else { expr.to_string() }
}

/// `expr`, in brackets unless it binds tighter than `floor`.
fn above(floor: Precedence, expr: &Expr) -> String {
    bracketed_if(precedence(expr) <= floor, expr)
}

/// Few readers remember how bit operators bind, so they get more brackets than they need.
fn arithmetic(f: &mut Formatter<'_>, op: ArithOp, a: &Expr, b: &Expr) -> fmt::Result {
    let own = op.precedence();
    if op == ArithOp::Pow {
        return write!(f, "{}**{}", above(own, a), above(own, b));
    }
    let floor = if own < Precedence::Sum { Precedence::Product } else { own };
    let left = if precedence(a) == own { a.to_string() } else { above(floor, a) };
    let right = above(floor, b);
    let digit = |c: char| c.is_ascii_digit();
    let ends_in_number = left.ends_with(digit)
        && !left.trim_end_matches(digit).ends_with(|c: char| c.is_alphabetic() || c == '_');
    if op == ArithOp::Xor && ends_in_number && right.starts_with(digit) {
        return write!(f, "{left} ^ ({right})");
    }
    write!(f, "{left} {} {right}", op.symbol())
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Precedence as P;
        with_stack(|| match &self.kind {
            ExprKind::Const(value) => value.fmt(f),
            ExprKind::Var(name, _) => f.write_str(name),
            ExprKind::Neg(a) => write!(f, "-{}", above(P::Neg, a)),
            ExprKind::Not(a) => write!(f, "not {}", above(P::Compare, a)),
            ExprKind::Arith(op, a, b) => arithmetic(f, *op, a, b),
            ExprKind::Concat(a, b) => write!(f, "{} + {}", above(P::Shift, a), above(P::Sum, b)),
            ExprKind::Compare(first, links) => {
                f.write_str(&above(P::Shift, first))?;
                links
                    .iter()
                    .try_for_each(|(op, e)| write!(f, " {} {}", op.symbol(), above(P::Shift, e)))
            }
            ExprKind::And(a, b) => write!(f, "{} and {}", above(P::Or, a), above(P::And, b)),
            ExprKind::Or(a, b) => {
                let left = bracketed_if(matches!(precedence(a), P::If | P::And), a);
                write!(f, "{left} or {}", above(P::And, b))
            }
            ExprKind::If(c, a, b) => {
                write!(f, "if {} then {} else {b}", above(P::If, c), above(P::If, a))
            }
            ExprKind::Index(a, i) => write!(f, "{}[{i}]", above(P::Power, a)),
            ExprKind::Slice(a, from, to) => {
                let end =
                    |e: &Option<Box<Expr>>| e.as_ref().map_or(String::new(), |e| above(P::If, e));
                write!(f, "{}[{}..{}]", above(P::Power, a), end(from), end(to))
            }
            ExprKind::List(items) => write!(f, "[{}]", commas(items)),
            ExprKind::Tuple(items) => write!(f, "({})", commas(items)),
            ExprKind::Comprehension(element, steps) => write!(f, "[{element}{}]", clauses(steps)),
            ExprKind::Builtin(Builtin::Repeat, args) if let [a, n] = &args[..] => {
                arithmetic(f, ArithOp::Mul, a, n)
            }
            ExprKind::Query(query, values) => write!(f, "{}({})", query.name(), commas(values)),
            ExprKind::Builtin(builtin, args) => write!(f, "{}({})", builtin.name(), commas(args)),
            ExprKind::Call(name, _, args) => write!(f, "{name}({})", commas(args)),
        })
    }
}

impl Display for Domain {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let end = |e| above(Precedence::If, e);
        match self {
            Self::Range { from, to, inclusive: true } => write!(f, "{}..={}", end(from), end(to)),
            Self::Range { from, to, inclusive: false } => write!(f, "{}..{}", end(from), end(to)),
            Self::Each(list) => f.write_str(&end(list)),
            Self::Below(list) => write!(f, "below({list})"),
            Self::Let(value) => write!(f, "[{value}]"),
            Self::Part { of, index, .. } => write!(f, "[{of}[{index}]]"),
        }
    }
}

/// The clauses, with a space or a comma before each.
fn clauses(all: &[Clause]) -> String {
    let text = |(i, clause): (usize, &Clause)| match clause {
        Clause::If(condition) => format!(" if {}", above(Precedence::If, condition)),
        Clause::For(name, Domain::Let(value)) => {
            format!(" let {name} = {}", above(Precedence::If, value))
        }
        // The whole has their names.
        Clause::For(_, Domain::Part { .. }) => String::new(),
        Clause::For(name, domain) => match all[..i].last() {
            None | Some(Clause::If(_) | Clause::For(_, Domain::Let(_))) => {
                format!(" for {name} in {domain}")
            }
            Some(Clause::For(..)) => format!(", {name} in {domain}"),
        },
    };
    all.iter().enumerate().map(text).collect()
}

impl Display for Helper {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "def {}({}) = {}",
            self.name,
            commas(self.args.iter().map(|arg| &arg.0)),
            self.body
        )
    }
}

impl Rules {
    /// A move's line, in canonical form.
    pub fn show_move(&self, rule: &MoveRule) -> String {
        let name = rule.name.as_ref().map_or(String::new(), |name| format!(" {name}"));
        let effect = Some(self.show_effect(&rule.effect)).filter(|effect| !effect.is_empty());
        let items = effect.into_iter().chain(rule.gain.iter().map(|gain| format!("gain {gain}")));
        format!("move{name}{}: {}", clauses(&rule.clauses), commas(items))
    }

    /// An effect, in canonical form.
    pub fn show_effect(&self, effect: &Effect) -> String {
        match effect {
            Effect::Assign(all) => {
                commas(all.iter().map(|assignment| self.show_assignment(assignment)))
            }
            Effect::Split(parts) => format!("split {parts}"),
        }
    }

    fn show_assignment(&self, Assignment { variable, path, value }: &Assignment) -> String {
        let name = self.variables[*variable].name.to_string();
        let place = path.iter().fold(name, |place, index| format!("{place}[{index}]"));
        let is_place = |e: &Expr| {
            let root = path.iter().rev().try_fold(e, |e, index| match &e.kind {
                ExprKind::Index(of, at) if **at == *index => Some(&**of),
                _ => None,
            });
            root.is_some_and(
                |e| matches!(e.kind, ExprKind::Var(_, Slot::Global(i)) if i == *variable),
            )
        };
        match &value.kind {
            ExprKind::Arith(op, old, by) if is_place(old) => {
                format!("{place} {}= {by}", op.symbol())
            }
            ExprKind::Concat(old, by) if is_place(old) => format!("{place} += {by}"),
            _ => format!("{place} = {value}"),
        }
    }
}

impl Display for Rules {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let condition =
            |e: &Option<Expr>| e.as_ref().map_or(String::new(), |e| format!(" where {e}"));
        if !self.params().is_empty() {
            writeln!(f, "param {}{}", commas(self.params()), condition(&self.param_where))?;
        }
        writeln!(
            f,
            "position {}{}",
            commas(self.position_variables()),
            condition(&self.position_where)
        )?;
        let called = self.exprs().flat_map(|expr| expr.helpers_called(&self.helpers));
        let own = called.map(|i| &self.helpers[i]).filter(|helper| !helper.is_prelude());
        let mut defs: Vec<_> = own.map(|helper| (helper.to_string(), &helper.name)).collect();
        // A helper may have tuples under `split` and lists elsewhere. The tuples sort first.
        defs.sort();
        defs.dedup_by_key(|def| def.1);
        defs.iter().try_for_each(|def| writeln!(f, "{}", def.0))?;
        for Ending { outcome, condition } in &self.endings {
            let word = if self.is_scoring() { "end".into() } else { outcome.to_string() };
            writeln!(f, "{word} if {condition}")?;
        }
        self.payoff.iter().try_for_each(|payoff| writeln!(f, "payoff {payoff}"))?;
        self.moves.iter().try_for_each(|rule| writeln!(f, "{}", self.show_move(rule)))?;
        if self.misere { writeln!(f, "misere") } else { Ok(()) }
    }
}

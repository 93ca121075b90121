//! The basic language, which every back end understands, and the extensions that go beyond it.
//!
//! Only the reference evaluator knows the extensions. The checker, the guessers, the fast tables
//! and the writers of programs all ask here first, and decline a game that has one.

use std::collections::BTreeSet;
use std::fmt;

use crate::{Builtin, Clause, Domain, Effect, Error, Expr, ExprKind, Formula, Helper};
use crate::{Read, Rules, Start, Type};

/// A part of the language that only exact search handles. It prints as a noun, such as "scores".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extension(&'static str);

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

type Basic = Result<(), Extension>;

fn require(is_basic: bool, otherwise: &'static str) -> Basic {
    if is_basic { Ok(()) } else { Err(Extension(otherwise)) }
}

const NESTING: &str = "nested lists";

impl Rules {
    /// The first extension in the positions, the moves or the endings.
    pub fn extension(&self) -> Option<Extension> {
        self.basic_play().err()
    }

    /// The same, or else one in the judge's format. Without either, the answer to a test is the
    /// outcome of its start for the player to move.
    pub fn judge_extension(&self) -> Option<Extension> {
        self.basic_play().and_then(|()| self.basic_judge()).err()
    }

    /// The same play, without a judge's format or a claim that has an extension.
    #[must_use]
    pub fn without_extended_judge(mut self) -> Self {
        if let Some(extension) = self.judge_extension().filter(|_| self.input.is_ok()) {
            let message = format!("only exact search answers a judge with {extension}");
            self.input = Err(Error::new(message));
        }
        for claim in [&mut self.losing_claim, &mut self.grundy_claim] {
            claim.take_if(|claim| claim.extension().is_some());
        }
        self
    }

    fn basic_play(&self) -> Basic {
        require(!self.is_scoring(), "scores")?;
        require(self.passing.is_none(), "`again`")?;
        for variable in self.variables.iter().filter(|variable| !variable.kind.is_plain()) {
            use crate::Kind::{Graph, Signed, Text};
            require(!matches!(variable.kind.innermost(), Graph(_)), "a graph")?;
            require(variable.kind.ty().depth() < 2, NESTING)?;
            require(*variable.kind.innermost() != Signed, "`signed`")?;
            require(variable.kind != Text(None), "a text without an alphabet")?;
            require(false, "a list of texts")?;
        }
        let mut scan = Scan::new(&self.helpers);
        let endings = self.endings.iter().map(|ending| &ending.condition);
        for condition in self.param_where.iter().chain(&self.position_where).chain(endings) {
            scan.expr(condition, false)?;
        }
        for rule in &self.moves {
            basic_clauses(&rule.clauses)?;
            rule.clauses.iter().flat_map(Clause::exprs).try_for_each(|e| scan.expr(e, false))?;
            match &rule.effect {
                Effect::Split(parts) => scan.expr(parts, true)?,
                Effect::Assign(all) => all.iter().try_for_each(|set| {
                    require(set.path.len() <= 1, "an assignment to an inner place")?;
                    set.path.iter().chain([&set.value]).try_for_each(|e| scan.expr(e, false))
                })?,
            }
        }
        Ok(())
    }

    fn basic_judge(&self) -> Basic {
        let Ok(input) = &self.input else { return Ok(()) };
        require(input.prints.is_empty(), "`print`")?;
        let mut scan = Scan::new(&self.helpers);
        for read in input.header.iter().chain(&input.test) {
            require(matches!(read, Read::One(_) | Read::Rows { .. }), "a grid or edges as input")?;
            read.counts().into_iter().try_for_each(|count| scan.expr(count, false))?;
        }
        for field in &input.fields {
            require(is_flat(&field.ty), NESTING)?;
        }
        if let crate::Repeat::CasesOf(count) = &input.repeat {
            scan.expr(count, false)?;
        }
        for expr in input.params.iter().flatten().chain(&input.constraint) {
            scan.expr(expr, false)?;
        }
        match &input.start {
            Start::One(values) => {
                let turn = self.turn.map(|turn| values[turn - self.param_count].as_number());
                require(turn.is_none_or(|turn| turn == Some(0)), "a start that sets `turn`")?;
                values.iter().try_for_each(|value| scan.expr(value, false))
            }
            Start::Split(parts) => scan.expr(parts, true),
            Start::Missing(_) => require(false, "`print`"),
        }
    }
}

impl Formula {
    /// The first extension in it, or in a helper that it calls.
    pub fn extension(&self) -> Option<Extension> {
        Scan::new(&self.helpers).expr(&self.expr, false).err()
    }
}

/// Looks through expressions, and once through each helper that they call.
struct Scan<'a> {
    helpers: &'a [Helper],
    seen: BTreeSet<(usize, bool)>,
}

impl<'a> Scan<'a> {
    fn new(helpers: &'a [Helper]) -> Self {
        Self { helpers, seen: BTreeSet::new() }
    }

    fn expr(&mut self, root: &'a Expr, in_split: bool) -> Basic {
        let mut pending = vec![root];
        while let Some(body) = pending.pop() {
            for expr in body.walk() {
                basic_node(expr, in_split)?;
                if let ExprKind::Call(_, index, _) = expr.kind
                    && self.seen.insert((index, in_split))
                {
                    pending.push(&self.helpers[index].body);
                }
            }
        }
        Ok(())
    }
}

fn is_scalar(ty: &Type) -> bool {
    ty.depth() == 0
}

fn is_flat(ty: &Type) -> bool {
    is_scalar(ty) || matches!(ty, Type::List(element) if is_scalar(element))
}

/// Whether it is the type of a part of a `split`.
fn is_part(ty: &Type) -> bool {
    is_flat(ty) || matches!(ty, Type::Tuple(items) if items.iter().all(is_flat))
}

fn basic_node(expr: &Expr, in_split: bool) -> Basic {
    let ty = &expr.ty;
    let is_parts = || is_part(ty) || matches!(ty, Type::List(part) if is_part(part));
    require(is_flat(ty) || in_split && is_parts(), NESTING)?;
    match &expr.kind {
        ExprKind::Query(..) => require(false, "`print`"),
        ExprKind::Comprehension(_, clauses) => basic_clauses(clauses),
        ExprKind::Builtin(builtin, _) => basic_builtin(*builtin),
        _ => Ok(()),
    }
}

fn basic_builtin(builtin: Builtin) -> Basic {
    use Builtin::*;
    match builtin {
        Abs | Gcd | Isqrt | Min | Max | Popcount | Bitlen | Ctz | IsPrime | Divisors | Factors
        | Len | Sum | Xor | GcdOf | MinOf | MaxOf | Count | Sorted | Reversed | Last | Remove
        | Distinct | Any | All | Ord => Ok(()),
        Repeat => require(false, "`*` on a list or a text"),
        Least | Greatest | LeastOf | GreatestOf => require(false, "`min` or `max` of sequences"),
        Induced | Reachable | Components | Distance | Parent | Children | Subtree => {
            require(false, "a graph")
        }
    }
}

fn basic_clauses(clauses: &[Clause]) -> Basic {
    clauses.iter().try_for_each(|clause| match clause {
        Clause::For(_, Domain::Let(_)) => require(false, "`let`"),
        Clause::For(_, Domain::Part { .. }) => require(false, "`for (u, v)`"),
        Clause::For(_, Domain::Range { .. } | Domain::Each(_) | Domain::Below(_))
        | Clause::If(_) => Ok(()),
    })
}

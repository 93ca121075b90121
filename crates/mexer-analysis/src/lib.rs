//! Facts about rules that need no search.
//!
//! The base is interval analysis, a form of abstract interpretation. Conditions narrow the
//! variables that they compare, and a helper is followed once for each list of argument ranges, up
//! to a cap. On it stand the bounds of a test ([`Fields`], [`Bounds`]), the positions that play can
//! reach ([`Reach`], [`count_positions`]), an order that every move follows ([`Changes`]), and
//! how the params bound a position and whether the rules can fail there ([`Relations`]).

#![forbid(unsafe_code)]

mod additive;
mod bounds;
mod builtin;
mod calls;
mod constraints;
mod count;
mod faults;
mod fields;
mod interval;
mod linear;
mod narrow;
mod order;
mod places;
mod queries;
mod range;
mod reach;
mod relations;

use std::collections::HashMap;

use mexer_lang::{
    ArithOp, Builtin, Clause, Domain, Expr, ExprKind, Fuel, Helper, Int, Rules, Slot, Type,
};

pub use bounds::{Bounds, FieldBounds};
pub use builtin::Native;
pub use constraints::unsorted;
pub use count::count_positions;
pub use fields::Fields;
pub use interval::{End, Interval};
pub use order::{Changes, is_acyclic};
pub use places::{Places, mirrors, turn_variable};
pub use queries::{Asked, Replies, always_asks, asks_start, queries, replaced_params};
pub use range::{LONGEST, Range};
pub use reach::Reach;
pub use relations::Relations;

/// The work of following one node in all the passes that bound a test and its play.
const FUEL_PER_NODE: Fuel = Fuel(20_000);
/// How many times as often the body of a helper is usually followed.
const CONTEXTS_PER_HELPER: usize = 20;

/// Roughly the work of finding [`Fields`] and [`Reach`], for a caller to charge beforehand.
pub fn cost(rules: &Rules) -> Fuel {
    let constraint = rules.input.iter().flat_map(|input| &input.constraint);
    let own = rules.exprs().chain(constraint).flat_map(Expr::walk).count();
    let called = rules.helpers.iter().flat_map(|helper| helper.body.walk()).count();
    FUEL_PER_NODE.times(1 + own + CONTEXTS_PER_HELPER * called)
}

/// The range of each variable in scope.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Env {
    pub globals: Vec<Range>,
    pub fields: Vec<Range>,
    pub locals: Vec<Range>,
}

impl Env {
    /// Any params, and any fields of these types.
    fn anything<'t>(rules: &Rules, fields: impl Iterator<Item = &'t Type>) -> Self {
        let params = rules.params().iter().map(|param| Range::anything(&param.kind.ty()));
        let fields = fields.map(Range::anything).collect();
        Self { globals: params.collect(), fields, locals: Vec::new() }
    }

    fn slot(&mut self, slot: Slot) -> Option<&mut Range> {
        match slot {
            Slot::Global(i) => self.globals.get_mut(i),
            Slot::Field(i) => self.fields.get_mut(i),
            Slot::Local(i) => self.locals.get_mut(i),
        }
    }
}

/// What has been learnt about expressions, which must outlive it at their addresses.
#[derive(Debug, Default)]
pub struct Facts {
    ranges: HashMap<*const Expr, Range>,
    largest: Option<End>,
    unbounded: bool,
    call_depth: u64,
}

impl Facts {
    /// The values of `expr` wherever it is reached.
    pub fn range(&self, expr: &Expr) -> &Range {
        self.ranges.get(&std::ptr::from_ref(expr)).unwrap_or(&Range::Never)
    }

    /// Whether `expr` is reached, and always lies in `wanted`.
    pub fn always(&self, expr: &Expr, wanted: &Interval) -> bool {
        let interval = self.range(expr).int();
        !interval.is_empty() && interval.within(wanted)
    }

    /// Notes that the program has to hold these integers.
    pub fn hold(&mut self, interval: &Interval) {
        match interval.magnitude() {
            End::High => self.unbounded = true,
            end => self.largest = self.largest.take().max(Some(end)),
        }
    }

    /// The binary digits of the largest integer that has a bound, with room to step past it.
    pub fn bits(&self) -> u64 {
        self.largest.as_ref().and_then(End::finite).map_or(0, |n| (n + &2.into()).bits())
    }

    /// A bound on how many calls of helpers are open at once.
    pub fn call_depth(&self) -> u64 {
        self.call_depth
    }

    /// Whether some integer has no known bound.
    pub fn unbounded(&self) -> bool {
        self.unbounded
    }
}

/// Follows expressions that share one table of helpers and one range of params.
pub struct Analysis<'a> {
    facts: &'a mut Facts,
    helpers: &'a [Helper],
    params: Vec<Range>,
    calls: calls::Calls,
    totals: additive::Totals,
    /// What the queries of `print` give, and what they have been asked about.
    replies: Replies,
    asked: Asked,
    /// How often the current expression is evaluated.
    rounds: u64,
    /// A bound on the operations so far.
    pub steps: u64,
}

impl<'a> Analysis<'a> {
    pub fn new(facts: &'a mut Facts, helpers: &'a [Helper], params: &[Range]) -> Self {
        Self {
            facts,
            helpers,
            params: params.to_vec(),
            calls: calls::Calls::default(),
            totals: additive::Totals::default(),
            replies: Replies::ANY,
            asked: Asked::default(),
            rounds: 1,
            steps: 0,
        }
    }

    /// The range of `expr`. If it may call a helper, this is final only under [`Self::settle`].
    pub fn range(&mut self, expr: &Expr, env: &Env) -> Range {
        let range = stacker::maybe_grow(1 << 18, 1 << 22, || self.compute(expr, env));
        let range = self.limit_total(expr, range);
        self.spend(1);
        if let Range::Int(interval) = &range {
            self.facts.hold(interval);
        }
        let known = self.facts.range(expr).join(&range);
        self.facts.ranges.insert(expr, known);
        range
    }

    fn int(&mut self, expr: &Expr, env: &Env) -> Interval {
        self.range(expr, env).int()
    }

    /// Counts `steps` operations in each round of the loops around.
    pub fn spend(&mut self, steps: u64) {
        self.steps = self.steps.saturating_add(steps.saturating_mul(self.rounds));
    }

    /// The range of a sequence that is then passed over once.
    fn scan(&mut self, expr: &Expr, env: &Env) -> Range {
        let range = self.range(expr, env);
        self.spend(range.length().high.count());
        range
    }

    fn compute(&mut self, expr: &Expr, env: &Env) -> Range {
        match &expr.kind {
            ExprKind::Const(value) => Range::of(value),
            ExprKind::Var(_, slot) => match *slot {
                Slot::Global(i) => env.globals.get(i),
                Slot::Field(i) => env.fields.get(i),
                Slot::Local(i) => env.locals.get(i),
            }
            .map_or(Range::Never, Range::clone),
            ExprKind::Neg(a) => Range::Int(self.int(a, env).negated()),
            ExprKind::Arith(op, a, b) => {
                let lessens = *op == ArithOp::Sub && is_share(b, a);
                let (a, b) = (self.int(a, env), self.int(b, env));
                if lessens && a.join(&b).within(&Interval::NATURAL) {
                    return Range::Int(Interval::up_to(a.high));
                }
                if *op == ArithOp::Shl {
                    self.facts.hold(&Interval::point(1).apply(*op, &b));
                }
                Range::Int(a.apply(*op, &b))
            }
            ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Compare(..) => {
                self.branch(expr, env);
                Range::Opaque
            }
            ExprKind::If(condition, a, b) => {
                let sides = self.branch(condition, env).into_iter().zip([a, b]);
                let reached = sides.filter_map(|(env, side)| Some(self.range(side, &env?)));
                reached.fold(Range::Never, |all, side| all.join(&side))
            }
            ExprKind::Concat(a, b) => {
                let (a, b) = (self.scan(a, env), self.scan(b, env));
                let length = a.length().apply(ArithOp::Add, &b.length());
                Range::sequence(length, a.item().join(&b.item()))
            }
            ExprKind::Index(of, index) => {
                self.range(index, env);
                element(&of.ty, &self.range(of, env))
            }
            ExprKind::Slice(of, from, to) => {
                let divisor =
                    from.as_ref().filter(|_| to.is_none()).and_then(|from| divisor(from, of));
                let of = self.scan(of, env);
                let from = from.as_ref().map_or(Interval::point(0), |from| self.int(from, env));
                let to = to.as_ref().map_or(of.length(), |to| self.int(to, env));
                let length = to.apply(ArithOp::Sub, &from).meet(&of.length().or_less());
                let length = divisor.map_or(length, |by| {
                    // What is left after a share rises with the whole.
                    let rest =
                        |end: &End| end.map(|n| n - &n.div_floor(&by.into()).unwrap_or(Int::ZERO));
                    Interval::new(rest(&of.length().low), rest(&of.length().high))
                });
                Range::sequence(length, of.item())
            }
            ExprKind::List(items) => Range::list(self.ranges(items, env)),
            ExprKind::Tuple(items) => Range::Tuple(self.ranges(items, env)),
            ExprKind::Comprehension(item, clauses) => {
                let (count, item) = self.each(clauses, env, |this, env| this.range(item, env));
                Range::sequence(count, item.unwrap_or(Range::Never))
            }
            ExprKind::Builtin(builtin, args) => self.builtin(*builtin, args, &expr.ty, env),
            ExprKind::Call(_, helper, args) => {
                let args = self.ranges(args, env);
                match Native::of(&self.helpers[*helper]) {
                    Some(native) => self.native(native, &args[0]),
                    None => self.call(*helper, args),
                }
            }
            ExprKind::Query(query, values) => {
                let values = self.ranges(values, env);
                self.ask(*query, values)
            }
        }
    }

    fn ranges(&mut self, exprs: &[Expr], env: &Env) -> Vec<Range> {
        exprs.iter().map(|expr| self.range(expr, env)).collect()
    }

    /// How many rounds the clauses have, and what `body` makes of a round if there can be one.
    pub fn each<T>(
        &mut self,
        clauses: &[Clause],
        env: &Env,
        body: impl FnOnce(&mut Self, &Env) -> T,
    ) -> (Interval, Option<T>) {
        let outer = self.rounds;
        let mut count = Interval::point(1);
        let inner = clauses.iter().try_fold(env.clone(), |mut env, clause| match clause {
            Clause::If(condition) => {
                count = Interval::up_to(count.high.clone());
                let [holds, _] = self.branch(condition, &env);
                holds
            }
            Clause::For(_, domain) => {
                let (size, item) = self.domain(domain, &env);
                count = count.apply(ArithOp::Mul, &size);
                self.rounds = self.rounds.saturating_mul(size.high.count());
                env.locals.push(item);
                (size.high.count() > 0).then_some(env)
            }
        });
        let result = inner.map(|env| body(self, &env));
        self.rounds = outer;
        (if result.is_some() { count } else { Interval::point(0) }, result)
    }

    fn domain(&mut self, domain: &Domain, env: &Env) -> (Interval, Range) {
        match domain {
            Domain::Range { from, to, inclusive } => {
                let from = self.int(from, env);
                let last = self.int(to, env).shifted(i32::from(*inclusive) - 1);
                let Interval { low, high } = last.apply(ArithOp::Sub, &from).shifted(1);
                let size = Interval::new(low.max(End::at(0)), high.max(End::at(0)));
                (size, Range::Int(Interval::new(from.low, last.high)))
            }
            Domain::Each(list) => {
                let range = self.range(list, env);
                (range.length(), element(&list.ty, &range))
            }
            Domain::Let(value) => (Interval::point(1), self.range(value, env)),
            Domain::Part { of, .. } => (Interval::point(1), element(&of.ty, &self.range(of, env))),
            Domain::Below(list) => {
                let tops = self.range(list, env);
                let digit = Interval::up_to(tops.item().int().magnitude());
                let size = digit.shifted(1).apply(ArithOp::Pow, &tops.length());
                (Interval::up_to(size.high), Range::sequence(tops.length(), Range::Int(digit)))
            }
        }
    }
}

/// Whether `part` is at most `whole` wherever neither is negative, as in `v - v % 2`.
fn is_share(part: &Expr, whole: &Expr) -> bool {
    match &part.kind {
        ExprKind::Arith(ArithOp::Mod | ArithOp::Div | ArithOp::And, a, _) => **a == *whole,
        ExprKind::Builtin(Builtin::Min | Builtin::Isqrt, args) => args.contains(whole),
        _ => false,
    }
}

/// For `len(list) / c`, the positive literal `c`.
fn divisor(expr: &Expr, list: &Expr) -> Option<i64> {
    let ExprKind::Arith(ArithOp::Div, whole, by) = &expr.kind else { return None };
    let is_length = matches!(&whole.kind, ExprKind::Builtin(Builtin::Len, of) if of[0] == *list);
    by.as_number().filter(|by| is_length && *by > 0)
}

/// What indexing a sequence of this type gives.
fn element(ty: &Type, sequence: &Range) -> Range {
    match ty {
        Type::Text => Range::sequence(Interval::point(1), Range::Opaque),
        _ => sequence.item(),
    }
}

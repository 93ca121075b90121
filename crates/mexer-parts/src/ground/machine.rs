//! Evaluates expressions without looking into the cells.
//!
//! Where a condition depends on the cells, both ways are followed. Anything that could fail on
//! either way ends the attempt, so the rules cannot fail at any position of the layout.

use mexer_lang::{
    ArithOp, Budget, Builtin, Clause, CompareOp, Domain, Evaluator, Expr, ExprKind, Fuel, Rules,
    Slot, Type, Value,
};
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::partial::Partial;
use crate::stop::{Meter, Result, Stop, require};
use crate::term::{Op, Term};

/// The work of one node of an expression, and of one element or term that it handles.
const NODE: Fuel = Fuel(30);
pub const ITEM: Fuel = Fuel(25);
const DEEPEST_CALL: usize = 2_000;
const TALLEST_TERM: usize = 200;
const LONGEST_LIST: usize = 1 << 20;

pub struct Machine<'a> {
    rules: &'a Rules,
    pub layout: &'a mut Layout,
    pub meter: Meter<'a>,
    evaluator: Evaluator<'a>,
    /// By the address of the node.
    delegated: FxHashMap<usize, Delegated>,
    pub locals: Vec<Partial>,
    /// Where the locals of the current helper begin, and how many calls are open.
    frame: usize,
    depth: usize,
    /// The conditions of the clauses that are running.
    pub guards: Vec<Term>,
    /// Whether one of them has run through a set.
    has_members: bool,
    /// The least and the greatest [`Term::Amount`], while a clause has chosen one.
    pub amount: Option<[Term; 2]>,
    /// How many loops over an amount have begun.
    pub amounts: usize,
}

/// A node that the reference evaluator computes, once its operands are known.
struct Delegated {
    /// With a local for each operand.
    node: Expr,
    /// A loop often asks the same again.
    last: Option<(Vec<Value>, Value)>,
}

impl<'a> Machine<'a> {
    pub fn new(rules: &'a Rules, layout: &'a mut Layout, budget: &'a Budget) -> Self {
        Self {
            rules,
            layout,
            meter: Meter::new(budget),
            evaluator: Evaluator::new(rules, budget),
            delegated: FxHashMap::default(),
            locals: Vec::new(),
            frame: 0,
            depth: 0,
            guards: Vec::new(),
            has_members: false,
            amount: None,
            amounts: 0,
        }
    }

    pub fn term(&mut self, expr: &Expr) -> Result<Term> {
        self.value(expr)?.term()
    }

    /// The same for an expression outside the move that is running.
    pub fn closed_term(&mut self, expr: &Expr) -> Result<Term> {
        let caller = std::mem::replace(&mut self.frame, self.locals.len());
        self.term(expr).inspect(|_| self.frame = caller)
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Partial> {
        self.meter.spend(NODE)?;
        let truth = |term| Partial::scalar(term, &Type::Bool);
        let value = match &expr.kind {
            ExprKind::Const(value) => return Ok(Partial::Known(value.clone())),
            ExprKind::Var(_, Slot::Global(i)) => return Ok(self.layout.variables[*i].clone()),
            ExprKind::Var(_, Slot::Local(i)) => return Ok(self.locals[self.frame + i].clone()),
            ExprKind::Index(of, index) => return self.value(of)?.get(self.value(index)?.place()?),
            ExprKind::Not(a) => truth(self.term(a)?.negated()),
            ExprKind::And(a, b) => truth(match self.term(a)? {
                Term::Const(0) => Term::FALSE,
                a => Term::all([a, self.term(b)?]),
            }),
            ExprKind::Or(a, b) => truth(match self.term(a)? {
                Term::Const(1) => Term::TRUE,
                a => Term::any([a, self.term(b)?]),
            }),
            ExprKind::If(test, yes, no) => match self.term(test)? {
                Term::Const(holds) => return self.value(if holds == 1 { yes } else { no }),
                test => {
                    let (yes, no) = (self.value(yes)?, self.value(no)?);
                    self.meter.spend(ITEM.times(test.size() + yes.size()))?;
                    yes.or_else(&test, &no, &expr.ty)?
                }
            },
            ExprKind::Compare(first, links) => truth(self.chain(first, links)?),
            ExprKind::Comprehension(element, clauses) => self.comprehension(element, clauses)?,
            ExprKind::Var(..) | ExprKind::Tuple(_) | ExprKind::Query(..) => {
                return Err(Stop::Unsuited);
            }
            _ => {
                let args = expr.children().into_iter().map(|child| self.value(child));
                let args = args.collect::<Result<Vec<_>>>()?;
                self.operation(expr, args)?
            }
        };
        if let Partial::Scalar(term) = &value {
            self.meter.spend(ITEM.times(term.size()))?;
            require(term.height() <= TALLEST_TERM)?;
        }
        Ok(value)
    }

    /// A node that evaluates all its operands first.
    fn operation(&mut self, expr: &Expr, args: Vec<Partial>) -> Result<Partial> {
        match (&expr.kind, &args[..]) {
            (ExprKind::List(_), _) => return Ok(Partial::list(args)),
            (ExprKind::Arith(op, ..), [a, b])
                if let (Ok(a), Ok(b)) = (a.number(), b.number())
                    && let Some(value) = Op::Arith(*op).combine(a, b) =>
            {
                return Ok(Partial::Known(Value::int(value)));
            }
            _ => {}
        }
        if let Some(values) = args.iter().map(|arg| arg.known().cloned()).collect() {
            return self.delegate(expr, values).map(Partial::Known);
        }
        match (&expr.kind, &args[..]) {
            (ExprKind::Neg(_), [a]) => Partial::Known(Value::int(0)).arith(ArithOp::Sub, a),
            (ExprKind::Arith(op, ..), [a, b]) => a.arith(*op, b),
            (ExprKind::Concat(..), [a, b]) => {
                let size = a.size() + b.size();
                self.meter.spend(ITEM.times(size))?;
                require(size <= LONGEST_LIST)?;
                a.concat(b)
            }
            (ExprKind::Slice(_, from, to), [of, ends @ ..]) => {
                let from = if from.is_some() { ends[0].place()? } else { 0 };
                let to = if to.is_some() { ends[ends.len() - 1].place()? } else { of.length()? };
                self.meter.spend(ITEM.times(to.saturating_sub(from).min(of.length()?)))?;
                of.slice(from, to)
            }
            (ExprKind::Builtin(builtin, _), _) => {
                if !matches!(builtin, Builtin::Len | Builtin::Last) {
                    self.meter.spend(ITEM.times(args.iter().map(Partial::size).sum()))?;
                }
                Partial::call(*builtin, &args, &expr.ty)
            }
            // Its definition would copy each letter many times.
            (ExprKind::Call(name, helper, _), [Partial::List(texts)])
                if &**name == "join" && self.rules.helpers[*helper].is_prelude() =>
            {
                let size = args[0].size();
                self.meter.spend(ITEM.times(size))?;
                require(size <= LONGEST_LIST)?;
                let letters = texts.iter().map(Partial::letters).collect::<Option<Vec<_>>>();
                Ok(Partial::Text(letters.ok_or(Stop::Unsuited)?.concat().into()))
            }
            (ExprKind::Call(_, helper, _), _) => self.call(*helper, args),
            _ => Err(Stop::Unsuited),
        }
    }

    fn delegate(&mut self, expr: &Expr, values: Vec<Value>) -> Result<Value> {
        let own = self.delegated.entry(std::ptr::from_ref(expr).addr()).or_insert_with(|| {
            let mut node = expr.clone();
            for (index, child) in node.children_mut().into_iter().enumerate() {
                *child = Expr::local("operand", index, child.ty.clone());
            }
            Delegated { node, last: None }
        });
        if let Some((last, result)) = &own.last
            && last.iter().zip(&values).all(|(a, b)| a.is_same(b))
        {
            return Ok(result.clone());
        }
        self.meter.spend(NODE * 2)?;
        // Helpers read only the params.
        let result = self.evaluator.expr(&own.node, &self.layout.model, &[], &values)?;
        Ok(own.last.insert((values, result)).1.clone())
    }

    fn call(&mut self, helper: usize, args: Vec<Partial>) -> Result<Partial> {
        require(self.depth < DEEPEST_CALL)?;
        let (body, caller) = (&self.rules.helpers[helper].body, self.frame);
        (self.frame, self.depth) = (self.locals.len(), self.depth + 1);
        self.locals.extend(args);
        let result = stacker::maybe_grow(1 << 20, 16 << 20, || self.value(body))?;
        self.locals.truncate(self.frame);
        (self.frame, self.depth) = (caller, self.depth - 1);
        Ok(result)
    }

    fn chain(&mut self, first: &Expr, links: &[(CompareOp, Expr)]) -> Result<Term> {
        let (mut left, mut holds) = (self.value(first)?, Term::TRUE);
        for (op, next) in links {
            let right = self.value(next)?;
            holds = Term::all([holds, self.compare(&left, *op, &right)?]);
            if holds == Term::FALSE {
                break;
            }
            left = right;
        }
        Ok(holds)
    }

    fn compare(&mut self, left: &Partial, op: CompareOp, right: &Partial) -> Result<Term> {
        let is_in = match (left, op, right) {
            (Partial::Known(item), CompareOp::In | CompareOp::NotIn, of) => match of {
                Partial::Known(Value::List(items)) => {
                    self.meter.spend(Fuel(3).times(of.size()))?;
                    Some(Term::Const(items.contains(item).into()))
                }
                Partial::Set(_, added) if added.contains(item) => Some(Term::TRUE),
                Partial::Set(variable, _) => {
                    let cell = Term::Cell(self.layout.member(*variable, item));
                    Some(cell.compare(CompareOp::Eq, Term::TRUE))
                }
                _ => None,
            },
            _ => None,
        };
        if let Some(is_in) = is_in {
            return Ok(if op == CompareOp::In { is_in } else { is_in.negated() });
        }
        let places = if matches!(op, CompareOp::In | CompareOp::NotIn) { right.size() } else { 1 };
        self.meter.spend(ITEM.times(left.size().saturating_mul(places)))?;
        left.compare(op, right)
    }

    fn comprehension(&mut self, element: &Expr, clauses: &[Clause]) -> Result<Partial> {
        let (outer, mut items) = (std::mem::take(&mut self.guards), Vec::new());
        let had_members = std::mem::take(&mut self.has_members);
        self.for_each(clauses, false, &mut |machine| {
            items.push((Term::all(machine.guards.iter().cloned()), machine.value(element)?));
            require(items.len() <= LONGEST_LIST)
        })?;
        self.guards = outer;
        let has_members = std::mem::replace(&mut self.has_members, had_members);
        Ok(if has_members { Partial::Members(items.into()) } else { Partial::filtered(items) })
    }

    /// Runs `body` for each choice that some contents of the cells may allow. Only a move may choose
    /// an amount.
    pub fn for_each(
        &mut self,
        clauses: &[Clause],
        is_move: bool,
        body: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((clause, inner)) = clauses.split_first() else { return body(self) };
        let mut run = |machine: &mut Self, guard: Term, local: Option<Partial>| {
            machine.meter.spend(NODE)?;
            if guard != Term::FALSE {
                let count = machine.locals.len();
                machine.guards.push(guard);
                machine.locals.extend(local);
                machine.for_each(inner, is_move, body)?;
                machine.locals.truncate(count);
                machine.guards.pop();
            }
            Ok(())
        };
        let local = match clause {
            Clause::If(test) => {
                let guard = self.term(test)?;
                return run(self, guard, None);
            }
            Clause::For(_, Domain::Range { from, to, inclusive }) => {
                let ends = vec![self.term(to)?, Term::Const((!inclusive).into())];
                let (from, to) = (self.term(from)?, Term::new(Op::Arith(ArithOp::Sub), ends));
                if let Some((from, to)) = from.as_const().zip(to.as_const()) {
                    let mut numbers = (from..=to).map(|n| Partial::Known(Value::int(n)));
                    return numbers.try_for_each(|n| run(self, Term::TRUE, Some(n)));
                }
                require(is_move && self.amount.replace([from, to]).is_none())?;
                self.amounts += 1;
                run(self, Term::TRUE, Some(Partial::Scalar(Term::Amount)))?;
                self.amount = None;
                return Ok(());
            }
            Clause::For(_, Domain::Each(list)) => {
                let list = match self.value(list)? {
                    Partial::Set(variable, added) => self.layout.members_of(variable, added),
                    list => list,
                };
                self.has_members |= matches!(list, Partial::Members(_));
                let mut items = list.without_repeats().guarded()?.into_iter();
                return items.try_for_each(|(guard, item)| run(self, guard, Some(item)));
            }
            Clause::For(_, Domain::Let(value)) => self.value(value)?,
            Clause::For(_, Domain::Part { of, index, count }) => {
                let whole = self.value(of)?;
                require(whole.length()? == *count)?;
                whole.get(*index)?
            }
            Clause::For(_, Domain::Below(_)) => return Err(Stop::Unsuited),
        };
        run(self, Term::TRUE, Some(local))
    }
}

//! Games whose values repeat along one variable, the heap.
//!
//! Suppose that from some size on, the rules see only how much a move takes off the heap, which is
//! at most a window. Then each row of the table is one function of the window of rows before it,
//! and once a window has come twice, the rows between come again for ever.

use mexer_analysis::{Changes, Facts, Fields, Range, Reach, Relations, replaced_params};
use mexer_lang::{
    ArithOp, Builtin, Clause, Domain, Effect, Expr, ExprKind, Input, Rules, Slot, Type,
};

use super::{MOST_CELLS, Study};

/// A larger window tends to have a period too long to find.
const WIDEST_WINDOW: i64 = 20_000;
const LARGEST_ROW: u64 = 10_000;

/// How the rows of a table depend on those before them.
pub struct Repetition {
    /// The heap.
    pub variable: usize,
    /// Play reaches no smaller one.
    pub least: i64,
    /// A bound on what a move takes, and on the size from which the rules no longer see the heap.
    pub window: i64,
    /// The rules do see its remainder by this, so a period must be a multiple of it.
    pub unit: i64,
    /// The most rows that are filled.
    pub most: i64,
}

impl Repetition {
    /// The rows within which a period is expected. That of a subtraction game with a few moves can
    /// be about the square of the largest.
    pub fn usual(&self) -> u64 {
        (self.window * self.window)
            .clamp(4 * self.window, self.most.max(4 * self.window))
            .unsigned_abs()
    }
}

/// What a value is, once the heap is large.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// The same whatever the heap.
    Free,
    /// The heap plus such a value.
    Shifted,
}

struct Reader<'f> {
    heap: usize,
    facts: &'f Facts,
    locals: Vec<Use>,
    /// The sum of all that the heap is shifted by, and the largest that it is compared with.
    shifts: u64,
    limit: u64,
    widest: u64,
    unit: i64,
}

/// What holds in all the cells that a search fills, and how its rows repeat if they do.
pub(super) fn relations(
    rules: &Rules,
    input: &Input,
    fields: &Fields,
    reach: &Reach,
    facts: &Facts,
) -> (Relations, Option<Repetition>) {
    let may_repeat = !rules.is_scoring() && replaced_params(rules, input).is_empty();
    let with_unbounded = |heap| {
        let relations = Relations::of(rules, input, fields, &reach.positions, facts, heap);
        let study = Study { rules, input, fields, reach, relations: &relations };
        let repetition = (may_repeat && !relations.may_fail)
            .then(|| study.repetition(&Changes::of(rules, facts, &relations), facts));
        (relations, repetition.flatten())
    };
    let (relations, repetition) = with_unbounded(None);
    let heap = repetition.as_ref().map(|own| own.variable);
    if heap.is_none_or(|heap| relations.ceilings[heap - rules.param_count].is_none()) {
        return (relations, repetition);
    }
    // The search for a period goes on past the ceiling of the heap.
    Some(with_unbounded(heap)).filter(|own| own.1.is_some()).unwrap_or((relations, None))
}

impl Study<'_, '_> {
    /// `None` also if the whole table is small enough to fill.
    fn repetition(&self, changes: &Changes, facts: &Facts) -> Option<Repetition> {
        let (rules, first) = (self.rules, self.rules.param_count);
        let ranges = &self.reach.positions.globals;
        let size = |i: usize| if let Range::Int(all) = &ranges[i] { all.size() } else { u64::MAX };
        let heap = (first..ranges.len()).max_by_key(|&i| size(i))?;
        let row = (first..ranges.len())
            .filter(|&i| i != heap)
            .map(size)
            .fold(1, u64::saturating_mul)
            .max(1);
        let least = ranges[heap].int().least()?.to_u64()?;
        let is_long = row <= LARGEST_ROW && size(heap).saturating_mul(row) > MOST_CELLS / 2;
        (is_long && changes.never_grows(heap - first)).then_some(())?;
        changes.order(ranges.len() - first, Some(heap - first))?;
        let mut reader =
            Reader { heap, facts, locals: Vec::new(), shifts: 0, limit: 0, widest: 0, unit: 1 };
        for condition in
            rules.position_where.iter().chain(rules.endings.iter().map(|ending| &ending.condition))
        {
            reader.free(condition)?;
        }
        for rule in &rules.moves {
            let Effect::Assign(assignments) = &rule.effect else { return None };
            reader.next_statement();
            reader.clauses(&rule.clauses)?;
            for set in assignments {
                (reader.read(&set.value)?
                    == if set.variable == heap { Use::Shifted } else { Use::Free })
                .then_some(())?;
            }
        }
        // A `where` is also evaluated after a move, so two statements can add up.
        reader.next_statement();
        let reach = reader.widest.saturating_mul(1 + u64::from(rules.position_where.is_some()));
        let window = i64::try_from(reach.saturating_add(reader.limit).saturating_add(least))
            .ok()?
            .checked_add(1)?;
        let repetition = Repetition {
            variable: heap,
            least: least as i64,
            window,
            unit: reader.unit,
            most: (MOST_CELLS / 2 / row) as i64,
        };
        (window <= WIDEST_WINDOW && 8 * (window + reader.unit) <= repetition.most)
            .then_some(repetition)
    }
}

impl Reader<'_> {
    fn next_statement(&mut self) {
        self.widest = self.widest.max(std::mem::take(&mut self.shifts));
        self.locals.clear();
    }

    fn free(&mut self, expr: &Expr) -> Option<Use> {
        self.read(expr).filter(|own| *own == Use::Free)
    }

    fn magnitude(&self, expr: &Expr) -> u64 {
        self.facts.range(expr).int().magnitude().count()
    }

    fn clauses(&mut self, clauses: &[Clause]) -> Option<()> {
        for clause in clauses {
            let local = match clause {
                Clause::For(_, Domain::Let(value)) => self.read(value)?,
                Clause::For(_, Domain::Range { from, to, .. }) => {
                    self.read(from).filter(|&own| self.read(to) == Some(own))?
                }
                _ => self.free(clause.exprs()[0])?,
            };
            self.locals.extend(clause.binder().map(|_| local));
        }
        Some(())
    }

    fn read(&mut self, expr: &Expr) -> Option<Use> {
        use Use::{Free, Shifted};
        let operands = expr.children();
        let uses = match &expr.kind {
            ExprKind::Var(_, Slot::Global(i)) => {
                return Some(if *i == self.heap { Shifted } else { Free });
            }
            ExprKind::Var(_, Slot::Local(i)) => return self.locals.get(*i).copied(),
            ExprKind::Comprehension(item, clauses) => {
                let outer = self.locals.len();
                let item = self.clauses(clauses).and_then(|()| self.free(item));
                self.locals.truncate(outer);
                return item;
            }
            _ => operands.iter().map(|operand| self.read(operand)).collect::<Option<Vec<_>>>()?,
        };
        let free = operands.iter().zip(&uses).filter(|(_, own)| **own == Free);
        let largest = free.map(|(operand, _)| self.magnitude(operand)).max();
        let result = match (&expr.kind, &uses[..]) {
            _ if !uses.contains(&Shifted) => return Some(Free),
            (ExprKind::Arith(ArithOp::Add | ArithOp::Sub, ..), [Shifted, Free])
            | (ExprKind::Arith(ArithOp::Add, ..), [Free, Shifted]) => {
                self.shifts = self.shifts.saturating_add(largest?);
                return Some(Shifted);
            }
            (ExprKind::Arith(ArithOp::Mod, _, by), [Shifted, Free]) => {
                let by = by.as_number().filter(|by| (1..=WIDEST_WINDOW).contains(by))?;
                self.unit = (1..=by)
                    .map(|times| times * self.unit)
                    .find(|unit| unit % by == 0)
                    .filter(|&unit| unit <= WIDEST_WINDOW)?;
                return Some(Free);
            }
            (ExprKind::If(..), [Free, Shifted, Shifted]) => return Some(Shifted),
            (ExprKind::Builtin(Builtin::Max, _), _) => Shifted,
            (ExprKind::Builtin(Builtin::Min, _), _) if largest.is_some() => Free,
            (ExprKind::Compare(..), _)
                if operands.iter().all(|operand| operand.ty == Type::Int) =>
            {
                Free
            }
            _ => return None,
        };
        self.limit = self.limit.max(largest.unwrap_or(0));
        Some(result)
    }
}

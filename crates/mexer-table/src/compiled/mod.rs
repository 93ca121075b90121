//! Rules compiled to closures over 64-bit words, with no allocation for each move.
//!
//! Compiled code never reports an error of the rules. On an overflow or a fault it halts with
//! [`Halt::Unfit`], and the caller asks the reference evaluator about that position.

mod builtin;
mod effect;
mod expr;
mod loops;
mod machine;

use std::fmt;

use mexer_lang::{Budget, Expr, Fuel, Kind, MoveRule, Outcome, Rules};

use crate::key::{Keys, Reader};
use crate::meter::Meter;
use effect::Action;
use expr::{Code, Compiler, Routine};
use loops::Loops;
pub(crate) use machine::{Halt, Machine};

/// The work of a step: one round of a loop, one call, or a pass over 16 elements.
pub(crate) const STEP: Fuel = Fuel(12);
/// The further work of making a move, and of each element of the lists that it involves.
const MOVE: Fuel = Fuel(10);
const ELEMENT: u64 = 3;

/// A game's `where`s and endings, and some of its moves.
pub(crate) struct Program {
    kinds: Vec<Kind>,
    params: usize,
    routines: Vec<Routine>,
    /// Both `where`s, at the machine's position.
    conditions: Vec<Code>,
    /// The position's `where`, at the position after a move.
    condition_after: Option<Code>,
    endings: Vec<(Code, Outcome)>,
    moves: Vec<(Loops, Action)>,
    registers: Vec<i64>,
    constants: Vec<i64>,
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("kinds", &self.kinds).finish_non_exhaustive()
    }
}

impl Program {
    /// `None` if the rules hold what only the reference evaluator can do, such as a huge constant.
    pub(crate) fn new(rules: &Rules, moves: &[MoveRule]) -> Option<Self> {
        let count = rules.variables.len();
        let mut c = Compiler::default();
        c.registers.resize(2 * count, 0);
        let routines = routines(&mut c, rules)?;
        let wheres = rules.param_where.iter().chain(&rules.position_where);
        let conditions = wheres.map(|condition| c.expr(condition)).collect::<Option<_>>()?;
        let endings = rules.endings.iter().map(|end| Some((c.expr(&end.condition)?, end.outcome)));
        let endings = endings.collect::<Option<_>>()?;
        let own = rules.param_count..count;
        let compile =
            |m: &MoveRule| c.loops(&m.clauses, true, |c| c.action(&m.effect, own.clone()));
        let moves = moves.iter().map(compile).collect::<Option<_>>()?;
        c.globals = count;
        let condition_after = match &rules.position_where {
            Some(condition) => Some(c.expr(condition)?),
            None => None,
        };
        Some(Self {
            kinds: rules.variables.iter().map(|variable| variable.kind.clone()).collect(),
            params: rules.param_count,
            routines,
            conditions,
            condition_after,
            endings,
            moves,
            registers: c.registers,
            constants: c.heap,
        })
    }

    pub(crate) fn machine(&self, budget: &Budget) -> Machine {
        Machine {
            registers: self.registers.clone(),
            heap: self.constants.clone(),
            meter: Meter::new(budget, STEP),
            stack: Vec::new(),
            parts: Vec::new(),
            depth: 0,
            halt: None,
        }
    }

    /// Drops the machine's lists, and sets its first variables to these integers.
    #[inline]
    pub(crate) fn load_numbers(&self, m: &mut Machine, numbers: &[i64]) {
        m.heap.truncate(self.constants.len());
        m.registers.iter_mut().zip(numbers).for_each(|(register, &n)| *register = n);
    }

    /// Moves the machine to the position with this key.
    #[inline]
    pub(crate) fn load_key(&self, m: &mut Machine, key: &[u64]) -> Result<(), Halt> {
        let mut reader = Reader::new(key);
        m.heap.truncate(self.constants.len());
        for (variable, kind) in self.kinds.iter().enumerate() {
            let mut value = reader.small().ok_or(Halt::Unfit)?;
            if !matches!(kind, Kind::Int) {
                let start = m.heap.len();
                for _ in 0..value {
                    m.heap.push(reader.small().ok_or(Halt::Unfit)?);
                }
                value = m.seal(start);
            }
            m.registers[variable] = value;
            m.finish(())?;
        }
        Ok(())
    }

    /// Writes the keys of the parts of the current move.
    #[inline]
    pub(crate) fn write_keys(&self, m: &Machine, keys: &mut Keys) {
        keys.clear();
        let (params, own) = self.kinds.split_at(self.params);
        for part in m.parts.chunks(own.len()) {
            for (kind, &value) in params.iter().zip(&m.registers).chain(own.iter().zip(part)) {
                if matches!(kind, Kind::Int) {
                    keys.push_number(value as u64);
                } else {
                    keys.push_list(m.items(value));
                }
            }
            keys.end_key();
        }
    }

    /// Whether the machine's values meet both `where`s.
    #[inline]
    pub(crate) fn is_position(&self, m: &mut Machine) -> Result<bool, Halt> {
        let holds = self.conditions.iter().all(|condition| condition.run(m, &self.routines) != 0);
        m.finish(holds)
    }

    #[inline]
    pub(crate) fn ending(&self, m: &mut Machine) -> Result<Option<Outcome>, Halt> {
        let ending = self.endings.iter().find(|(test, _)| test.run(m, &self.routines) != 0);
        m.finish(ending.map(|&(_, outcome)| outcome))
    }

    /// Calls `visit` with the parts of each move in `m.parts`, until it says `false`.
    pub(crate) fn for_each_move(
        &self,
        m: &mut Machine,
        mut visit: impl FnMut(&mut Machine) -> bool,
    ) -> Result<(), Halt> {
        let constants = self.constants.len();
        for (loops, action) in &self.moves {
            let go_on = m.spend(1)
                && loops.run(m, &self.routines, &mut |m| {
                    let legal = self.act(action, m) && self.parts_are_positions(m);
                    m.meter.add(Fuel(MOVE.0 + ELEMENT * (m.heap.len() - constants) as u64));
                    m.halt.is_none() && (!legal || visit(m))
                });
            if !go_on {
                break;
            }
        }
        m.finish(())
    }

    #[inline]
    fn parts_are_positions(&self, m: &mut Machine) -> bool {
        let Some(condition) = &self.condition_after else { return true };
        let (count, own) = (self.kinds.len(), self.kinds.len() - self.params);
        m.registers.copy_within(..self.params, count);
        let mut next = 0;
        while let Some(part) = m.parts.get(next..next + own) {
            m.registers[count + self.params..2 * count].copy_from_slice(part);
            if condition.run(m, &self.routines) == 0 {
                return false;
            }
            next += own;
        }
        true
    }
}

/// Helpers that only the judge's format calls are not compiled, since they may not fit.
fn routines(c: &mut Compiler, rules: &Rules) -> Option<Vec<Routine>> {
    let calls = |expr: &Expr| expr.helpers_called(&rules.helpers);
    let used: Vec<usize> = rules.exprs().flat_map(calls).collect();
    let unused = Expr::from(false);
    let compile = |(index, helper): (usize, &mexer_lang::Helper)| {
        let body = if used.contains(&index) { &helper.body } else { &unused };
        c.routine(helper.args.len(), body, calls(body).contains(&index))
    };
    rules.helpers.iter().enumerate().map(compile).collect()
}

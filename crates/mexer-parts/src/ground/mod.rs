//! Lists the moves of all positions of a layout at once, by what they ask of the cells and what they
//! write there. How the rules spell a move then makes no difference.

mod layout;
mod machine;
mod partial;

use mexer_lang::{
    Assignment, Budget, CompareOp, Effect, Expr, ExprKind, Fuel, Kind, Rules, Slot, Value,
};
use rustc_hash::FxHashMap;

use crate::stop::{Result, Stop, require};
use crate::term::{Cell, Term};
pub use layout::{Layout, Role, is_plain_play, roles};
use machine::{ITEM, Machine};
use partial::Partial;

/// The work of a move, besides that of its expressions.
const MOVE: Fuel = Fuel(400);
/// What a node of a term takes.
const NODE_BYTES: usize = 64;
/// Sets that still gain members after this many listings of the moves may never stop.
const MOST_ROUNDS: usize = 3;

/// One choice of the `for` variables of a `move`.
#[derive(Debug)]
pub struct Move {
    /// It is available exactly where this holds, unless an ending matches.
    pub guard: Term,
    /// Set if it stands for a range of moves.
    pub amount: Option<Amount>,
    /// The new contents, ascending by their cells.
    pub writes: Vec<(Cell, Term)>,
    /// The new values of the variables with [`Role::Place`].
    pub place: Vec<Value>,
}

/// The range from which a move chooses.
#[derive(Debug)]
pub struct Amount {
    pub ends: [Term; 2],
    /// The moves of one loop over a range have the same number here, and later loops a greater one.
    pub turn: usize,
    /// The move as `best()` lists it, with `None` for the amount.
    pub name: Vec<Option<Value>>,
}

impl Move {
    /// The number of nodes in its terms.
    pub fn size(&self) -> usize {
        self.guard.size() + self.writes.iter().map(|own| own.1.size()).sum::<usize>()
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + NODE_BYTES * self.size()
    }
}

/// The moves from one place, as far as they are listed.
#[derive(Default)]
pub struct Listed {
    pub moves: Vec<Move>,
    /// How many choices of the clauses have been gone through.
    choices: usize,
}

/// Lists all moves from each of the places, and returns where some ending matches. A few of the moves
/// are held against `is_of_use` as they come. If the budget ends, a later call goes on from there.
pub fn list_moves(
    rules: &Rules,
    layout: &mut Layout,
    places: &mut [(&[Value], &mut Listed)],
    is_of_use: impl Fn(&Move) -> bool,
    budget: &Budget,
) -> Result<Term> {
    for _ in 0..MOST_ROUNDS {
        // A loop through a set must see all that any move can add to it.
        if layout.is_listed {
            places.iter_mut().for_each(|own| *own.1 = Listed::default());
        }
        let count = layout.count();
        let mut grounder = Grounder::new(rules, layout, budget)?;
        for (place, Listed { moves, choices }) in places.iter_mut() {
            grounder.bytes += moves.iter().map(Move::bytes).sum::<usize>();
            grounder.moves(place, choices, |own| {
                require(!moves.len().is_power_of_two() || is_of_use(&own)).map(|()| moves.push(own))
            })?;
        }
        let ending = grounder.ending()?;
        if !grounder.layout().is_listed || grounder.layout().count() == count {
            return Ok(ending);
        }
    }
    Err(Stop::Unsuited)
}

pub struct Grounder<'a> {
    rules: &'a Rules,
    machine: Machine<'a>,
    places: Vec<usize>,
    /// The parts of the `where` that read the place.
    on_place: Vec<&'a Expr>,
    /// The other parts, by each cell that they read. They hold before a move, so only those of the
    /// cells that it writes can fail after it.
    on_cell: FxHashMap<Cell, Vec<Term>>,
    bytes: usize,
}

impl<'a> Grounder<'a> {
    pub fn new(rules: &'a Rules, layout: &'a mut Layout, budget: &'a Budget) -> Result<Self> {
        let places: Vec<_> = layout.with_role(Role::Place).collect();
        let reads_place = |part: &&Expr| places.iter().any(|&own| part.mentions(Slot::Global(own)));
        let parts = rules.position_where.iter().flat_map(Expr::conjuncts);
        let (on_place, others): (Vec<_>, Vec<_>) = parts.partition(reads_place);
        let mut machine = Machine::new(rules, layout, budget);
        let mut on_cell = FxHashMap::<_, Vec<_>>::default();
        for part in others {
            for term in machine.term(part)?.conjuncts() {
                term.cells()
                    .into_iter()
                    .for_each(|c| on_cell.entry(c).or_default().push(term.clone()));
            }
        }
        Ok(Self { rules, machine, places, on_place, on_cell, bytes: 0 })
    }

    /// Where some ending matches.
    pub fn ending(&mut self) -> Result<Term> {
        let each = self.rules.endings.iter().map(|ending| self.machine.term(&ending.condition));
        Ok(Term::any(each.collect::<Result<Vec<_>>>()?))
    }

    pub fn layout(&self) -> &Layout {
        self.machine.layout
    }

    /// Visits the moves from a place that some contents of the cells may allow. It passes over the
    /// choices that are `done`, and counts on.
    pub fn moves(
        &mut self,
        place: &[Value],
        done: &mut usize,
        mut visit: impl FnMut(Move) -> Result<()>,
    ) -> Result<()> {
        let Self { rules, machine, places, on_place, on_cell, bytes } = self;
        let stand = |machine: &mut Machine, place: &[Value]| {
            for (&index, value) in places.iter().zip(place) {
                machine.layout.variables[index] = Partial::Known(value.clone());
            }
        };
        stand(machine, place);
        let mut choices = 0;
        for (number, rule) in rules.moves.iter().enumerate() {
            let chosen = rule.chosen();
            let Effect::Assign(assignments) = &rule.effect else { return Err(Stop::Unsuited) };
            machine.for_each(&rule.clauses, true, &mut |machine| {
                choices += 1;
                if choices <= *done {
                    return Ok(());
                }
                let mut change = Change {
                    conditions: machine.guards.clone(),
                    writes: Vec::new(),
                    place: place.to_vec(),
                };
                change.assign(rules, machine, places, assignments)?;
                let Change { mut conditions, mut writes, place: next } = change;
                writes.sort_by_key(|own| own.0);
                writes.dedup();
                for demand in writes.iter().filter_map(|own| on_cell.get(&own.0)).flatten() {
                    machine.meter.spend(ITEM.times(2 * demand.size()))?;
                    conditions.push(demand.after(&writes));
                }
                let mut guard = Term::all(conditions);
                stand(machine, &next);
                for part in on_place.iter() {
                    if guard != Term::FALSE
                        && machine.closed_term(part)?.as_const().ok_or(Stop::Unsuited)? == 0
                    {
                        guard = Term::FALSE;
                    }
                }
                stand(machine, place);
                let amount = amount(machine, number, &chosen)?;
                let found = Move { guard, amount, writes, place: next };
                machine.meter.spend(MOVE + ITEM.times(found.size()))?;
                if found.guard != Term::FALSE {
                    *bytes += found.bytes();
                    machine.meter.budget.check_memory(*bytes)?;
                    visit(found)?;
                }
                *done = choices;
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// That of the move that is running, whose rule has this number and these chosen locals.
fn amount(machine: &Machine, number: usize, chosen: &[usize]) -> Result<Option<Amount>> {
    let Some(ends) = machine.amount.clone() else { return Ok(None) };
    let choice = |&local: &usize| match &machine.locals[local] {
        Partial::Known(value) => Ok(Some(value.clone())),
        Partial::Scalar(Term::Amount) => Ok(None),
        _ => Err(Stop::Unsuited),
    };
    let name = [Ok(Some(Value::int(number)))].into_iter().chain(chosen.iter().map(choice));
    Ok(Some(Amount { ends, turn: machine.amounts, name: name.collect::<Result<_>>()? }))
}

/// The ends and the pieces in between, if `value` is `whole[..from] + ... + whole[to..]`.
fn spliced<'e>(value: &'e Expr, whole: &Expr) -> Option<([&'e Expr; 2], Vec<&'e Expr>)> {
    let [first, middle @ .., last] = &pieces(value)[..] else { return None };
    match (&first.kind, &last.kind) {
        (ExprKind::Slice(a, None, Some(from)), ExprKind::Slice(b, Some(to), None))
            if **a == *whole && **b == *whole && !middle.is_empty() =>
        {
            Some(([from, to], middle.to_vec()))
        }
        _ => None,
    }
}

/// What it joins.
pub fn pieces(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Concat(a, b) => [pieces(a), pieces(b)].concat(),
        _ => vec![expr],
    }
}

/// The effect of a move, and the conditions under which its values are of their variables' kinds.
struct Change {
    conditions: Vec<Term>,
    writes: Vec<(Cell, Term)>,
    place: Vec<Value>,
}

impl Change {
    fn assign(
        &mut self,
        rules: &Rules,
        machine: &mut Machine,
        places: &[usize],
        assignments: &[Assignment],
    ) -> Result<()> {
        let mut targets: Vec<Vec<usize>> = Vec::new();
        for Assignment { variable, path, value } in assignments {
            let (mut old, mut target) =
                (machine.layout.variables[*variable].clone(), vec![*variable]);
            for index in path {
                let index = machine.value(index)?.place()?;
                old = old.get(index)?;
                target.push(index);
            }
            // To assign a place twice is an error.
            require(!targets.iter().any(|other| other.iter().zip(&target).all(|(a, b)| a == b)))?;
            targets.push(target);
            let kind = &rules.variables[*variable].kind;
            let whole = path.iter().fold(Expr::global(rules, *variable), Expr::index);
            let new = match spliced(value, &whole) {
                // What stays where it is need not be copied, so a move costs only what it changes.
                Some((ends, middle)) => {
                    let [from, to] = ends.map(|end| machine.value(end)?.place());
                    old = old.slice(from?, to?)?;
                    let first = machine.value(middle[0])?;
                    middle[1..]
                        .iter()
                        .try_fold(first, |all, own| all.concat(&machine.value(own)?))?
                }
                None => machine.value(value)?,
            };
            let mut admit =
                |value: &Value| self.conditions.push(Term::Const(kind.admits(value).into()));
            match (places.iter().position(|own| own == variable), &old, new) {
                (Some(index), _, Partial::Known(new)) => {
                    admit(&new);
                    self.place[index] = new;
                }
                (None, Partial::Set(..), Partial::Set(own, added)) if own == *variable => {
                    admit(&Value::List(added.as_slice().into()));
                    let cells = added.iter().map(|item| machine.layout.member(own, item));
                    self.writes.extend(cells.map(|cell| (cell, Term::TRUE)));
                }
                (Some(_), ..) | (_, Partial::Set(..), _) => return Err(Stop::Unsuited),
                (None, _, new) => {
                    machine.meter.spend(ITEM.times(old.size()))?;
                    self.overwrite(&old, &new, kind.innermost())?;
                }
            }
        }
        Ok(())
    }

    /// `old` is made of cells, and `new` must have its shape.
    fn overwrite(&mut self, old: &Partial, new: &Partial, kind: &Kind) -> Result<()> {
        if let Partial::Scalar(old) = old {
            return self.write(old, new.term()?, kind);
        }
        require(old.length()? == new.length()?)?;
        match old.letters().zip(new.letters()) {
            Some((old, new)) => old
                .iter()
                .zip(new.iter())
                .try_for_each(|(old, new)| self.write(old, new.clone(), kind)),
            None => (0..old.length()?)
                .try_for_each(|i| self.overwrite(&old.get(i)?, &new.get(i)?, kind)),
        }
    }

    fn write(&mut self, old: &Term, new: Term, kind: &Kind) -> Result<()> {
        let &Term::Cell(cell) = old else { return Err(Stop::Unsuited) };
        if *old == new {
            return Ok(());
        }
        let is = |&letter: &char| new.clone().compare(CompareOp::Eq, Term::Const(letter as i64));
        self.conditions.push(match kind {
            Kind::Int => new.clone().compare(CompareOp::Ge, Term::Const(0)),
            Kind::Text(Some(letters)) => Term::any(letters.iter().map(is)),
            Kind::Text(None) => {
                let letter = new.as_const().and_then(|code| char::from_u32(code as u32));
                Term::Const((!letter.ok_or(Stop::Unsuited)?.is_whitespace()).into())
            }
            _ => Term::TRUE,
        });
        self.writes.push((cell, new));
        Ok(())
    }
}

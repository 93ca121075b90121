//! Reduced, ordered decision diagrams over the cells. One reads a cell only if that can matter.

use mexer_lang::Fuel;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::stop::{Meter, Result, Stop};
use crate::term::{Cell, Op, Term};

/// The work of making a node, and of passing one.
const MAKING: Fuel = Fuel(120);
const PASSING: Fuel = Fuel(15);
const NODE_BYTES: usize = 160;

/// The index of a content among those that its cell may have.
pub type State = u8;

/// Two are equal exactly if they have the same values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagram(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Leaf(i64),
    /// With a child for each state of the cell. They read only later cells.
    Branch(Cell, Box<[Diagram]>),
}

/// The place of a node in some code, which has its cell and then its children. Or a value.
#[derive(Clone, Copy)]
pub struct Packed(u32);

const LEAF: u32 = 1 << 31;

impl Packed {
    /// Where the cells have these states. `steps` gains the nodes that it passes.
    pub fn value(self, code: &[u32], states: &[State], steps: &mut usize) -> State {
        let mut at = self.0;
        while at < LEAF {
            *steps += 1;
            at = code[at as usize + 1 + usize::from(states[code[at as usize] as usize])];
        }
        at as State
    }
}

const FALSE: Diagram = Diagram(0);
const TRUE: Diagram = Diagram(1);

pub struct Diagrams {
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, Diagram>,
}

impl Default for Diagrams {
    fn default() -> Self {
        Self { nodes: vec![Node::Leaf(0), Node::Leaf(1)], numbers: FxHashMap::default() }
    }
}

impl Diagrams {
    fn node(&self, diagram: Diagram) -> &Node {
        &self.nodes[diagram.0 as usize]
    }

    fn made(&mut self, node: Node, meter: &mut Meter) -> Result<Diagram> {
        meter.spend(PASSING)?;
        match &node {
            Node::Leaf(0) => return Ok(FALSE),
            Node::Leaf(1) => return Ok(TRUE),
            Node::Branch(_, all) if all.iter().all(|own| *own == all[0]) => return Ok(all[0]),
            _ => meter.spend(MAKING)?,
        }
        meter.budget.check_memory(NODE_BYTES * self.nodes.len())?;
        Ok(*self.numbers.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Diagram(self.nodes.len() as u32 - 1)
        }))
    }

    pub fn as_const(&self, diagram: Diagram) -> Option<i64> {
        if let Node::Leaf(value) = self.node(diagram) { Some(*value) } else { None }
    }

    /// Appends it to `code` with `leaf` applied to its values, for a quick evaluation.
    pub fn packed(
        &self,
        diagram: Diagram,
        leaf: &impl Fn(i64) -> State,
        code: &mut Vec<u32>,
    ) -> Packed {
        let (mut places, mut pending) = (FxHashMap::default(), Vec::new());
        let mut place =
            |own: Diagram, code: &mut Vec<u32>, pending: &mut Vec<_>| match self.node(own) {
                Node::Leaf(value) => LEAF | u32::from(leaf(*value)),
                Node::Branch(cell, children) => *places.entry(own).or_insert_with(|| {
                    let at = code.len();
                    code.resize(at + 1 + children.len(), *cell as u32);
                    pending.extend((at + 1..).zip(children.iter().copied()));
                    at as u32
                }),
            };
        let root = place(diagram, code, &mut pending);
        while let Some((at, child)) = pending.pop() {
            code[at] = place(child, code, &mut pending);
        }
        Packed(root)
    }

    /// `possible` has the content of each cell in each of its states.
    pub fn of(&mut self, term: &Term, possible: &[Vec<i64>], meter: &mut Meter) -> Result<Diagram> {
        let (op, args) = match term {
            Term::Const(value) => return self.made(Node::Leaf(*value), meter),
            Term::Cell(cell) => return self.of_cell(*cell, possible, Some, meter),
            Term::Amount => return Err(Stop::Unsuited),
            Term::Node(node) => (node.op, &node.args),
        };
        if let &[Term::Cell(cell), Term::Const(other)] = &args[..] {
            return self.of_cell(cell, possible, |own| op.combine(own, other), meter);
        }
        let args = args.iter().map(|arg| self.of(arg, possible, meter));
        match (op, &args.collect::<Result<Vec<_>>>()?[..]) {
            (Op::If, &[test, yes, no]) => {
                let choose = |[test, yes, no]: [i64; 3]| Some(if test == 0 { no } else { yes });
                self.combined([test, yes, no], choose, meter)
            }
            // Cells mostly ascend, so from the right each operand goes on top of the others.
            (Op::All | Op::Any, all) => {
                let (neutral, decisive) = if op == Op::All { (TRUE, FALSE) } else { (FALSE, TRUE) };
                all.iter().try_rfold(neutral, |b, &a| match () {
                    _ if a == neutral || b == decisive => Ok(b),
                    _ if b == neutral || a == decisive => Ok(a),
                    _ => self.combined([a, b], |[a, b]| op.combine(a, b), meter),
                })
            }
            (_, [first, others @ ..]) => others
                .iter()
                .try_fold(*first, |a, &b| self.combined([a, b], |[a, b]| op.combine(a, b), meter)),
            _ => Err(Stop::Unsuited),
        }
    }

    fn of_cell(
        &mut self,
        cell: Cell,
        possible: &[Vec<i64>],
        with: impl Fn(i64) -> Option<i64>,
        meter: &mut Meter,
    ) -> Result<Diagram> {
        let leaf = |&own: &i64| self.made(Node::Leaf(with(own).ok_or(Stop::Unsuited)?), meter);
        let leaves = possible[cell].iter().map(leaf).collect::<Result<_>>()?;
        self.made(Node::Branch(cell, leaves), meter)
    }

    /// `with` applied to their values. It must have a result for all that they can have together.
    pub fn combined<const N: usize>(
        &mut self,
        args: [Diagram; N],
        with: impl Fn([i64; N]) -> Option<i64>,
        meter: &mut Meter,
    ) -> Result<Diagram> {
        self.combine(args, &with, &mut FxHashMap::default(), meter)
    }

    fn combine<const N: usize>(
        &mut self,
        args: [Diagram; N],
        with: &impl Fn([i64; N]) -> Option<i64>,
        done: &mut FxHashMap<[Diagram; N], Diagram>,
        meter: &mut Meter,
    ) -> Result<Diagram> {
        let top = |&own: &Diagram| match self.node(own) {
            Node::Branch(cell, children) => Some((*cell, children.len())),
            Node::Leaf(_) => None,
        };
        let Some((cell, count)) = args.iter().filter_map(top).min() else {
            let value = with(args.map(|own| self.as_const(own).unwrap_or_default()));
            return self.made(Node::Leaf(value.ok_or(Stop::Unsuited)?), meter);
        };
        if let Some(&known) = done.get(&args) {
            return Ok(known);
        }
        let mut children = Vec::with_capacity(count);
        for state in 0..count {
            let args = args.map(|own| match self.node(own) {
                Node::Branch(top, children) if *top == cell => children[state],
                _ => own,
            });
            let child = || self.combine(args, with, done, meter);
            children.push(stacker::maybe_grow(1 << 16, 1 << 22, child)?);
        }
        let result = self.made(Node::Branch(cell, children.into()), meter)?;
        done.insert(args, result);
        Ok(result)
    }

    /// What they are where `cell` has `state`.
    pub fn restricted(
        &mut self,
        all: impl IntoIterator<Item = Diagram>,
        (cell, state): (Cell, usize),
        meter: &mut Meter,
    ) -> Result<Vec<Diagram>> {
        let done = &mut FxHashMap::default();
        all.into_iter().map(|own| self.restrict(own, (cell, state), done, meter)).collect()
    }

    fn restrict(
        &mut self,
        diagram: Diagram,
        fixed: (Cell, usize),
        done: &mut FxHashMap<Diagram, Diagram>,
        meter: &mut Meter,
    ) -> Result<Diagram> {
        meter.spend(PASSING)?;
        let (cell, mut children) = match self.node(diagram) {
            Node::Branch(cell, children) if *cell == fixed.0 => return Ok(children[fixed.1]),
            _ if let Some(&known) = done.get(&diagram) => return Ok(known),
            Node::Branch(cell, children) if *cell < fixed.0 => (*cell, children.clone()),
            _ => return Ok(diagram),
        };
        for child in &mut children {
            let own = || self.restrict(*child, fixed, done, meter);
            *child = stacker::maybe_grow(1 << 16, 1 << 22, own)?;
        }
        let result = self.made(Node::Branch(cell, children), meter)?;
        done.insert(diagram, result);
        Ok(result)
    }

    /// The cells that they read, and the values that they can have, with repeats.
    pub fn parts(
        &self,
        mut pending: Vec<Diagram>,
        meter: &mut Meter,
    ) -> Result<(Vec<Cell>, Vec<i64>)> {
        let (mut seen, mut cells, mut values) = (FxHashSet::default(), Vec::new(), Vec::new());
        while let Some(own) = pending.pop() {
            meter.spend(PASSING)?;
            match self.node(own) {
                _ if !seen.insert(own) => {}
                Node::Leaf(value) => values.push(*value),
                Node::Branch(cell, children) => {
                    cells.push(*cell);
                    pending.extend(children);
                }
            }
        }
        Ok((cells, values))
    }
}

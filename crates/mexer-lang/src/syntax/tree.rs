//! The untyped tree: what was written, before names and types are known.

use crate::{ArithOp, CompareOp, Kind, Name, Outcome, Span, Value};

#[derive(Clone, Debug)]
pub(crate) struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub form: Form,
    pub span: Span,
    /// Bounded, so that every later stage can recurse over the tree.
    pub height: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Literal(Value),
    Name(Name),
    Neg(Box<Node>),
    Not(Box<Node>),
    Arith(ArithOp, Box<Node>, Box<Node>),
    Compare(Box<Node>, Vec<(CompareOp, Node)>),
    And(Box<Node>, Box<Node>),
    Or(Box<Node>, Box<Node>),
    If(Box<Node>, Box<Node>, Box<Node>),
    Index(Box<Node>, Box<Node>),
    Slice(Box<Node>, Option<Box<Node>>, Option<Box<Node>>),
    List(Vec<Node>),
    Tuple(Vec<Node>),
    Comprehension(Box<Node>, Vec<Step>),
    Call(Ident, Vec<Node>),
    /// `wins(v = s, k = 2)`.
    Query(Ident, Vec<(Ident, Node)>),
}

/// A clause of a move or a comprehension.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Range {
        name: Ident,
        from: Node,
        to: Node,
        inclusive: bool,
    },
    /// Two or more names take each element apart.
    Each(Vec<Ident>, Node),
    Let(Ident, Node),
    If(Node),
}

impl Step {
    pub fn names(&self) -> &[Ident] {
        match self {
            Self::Range { name, .. } | Self::Let(name, _) => std::slice::from_ref(name),
            Self::Each(names, _) => names,
            Self::If(_) => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub variables: Vec<(Ident, Kind)>,
    pub condition: Option<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct Def {
    pub name: Ident,
    pub args: Vec<Ident>,
    pub body: Node,
}

#[derive(Clone, Debug)]
pub(crate) struct Assign {
    pub target: Ident,
    pub path: Vec<Node>,
    pub op: Option<ArithOp>,
    pub value: Node,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    pub assigns: Vec<Assign>,
    pub split: Option<Node>,
    pub gain: Option<Node>,
    pub again: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct MoveLine {
    /// The `turn` of the only player who has it.
    pub player: Option<u32>,
    pub name: Option<Ident>,
    pub steps: Vec<Step>,
    pub changes: Changes,
    pub span: Span,
}

/// What an ending says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    ForMover(Outcome),
    /// The player of this `turn` wins.
    Winner(u32),
    /// `end if`.
    ByScore,
}

/// `n`, `a[n]`, `(a, b)[n]`, `a[h][w]`, `a[n][]` or `g = edges(n, m)`.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub names: Vec<Ident>,
    pub sizes: Vec<Option<Node>>,
    pub graph: Option<(Ident, Vec<Node>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct PrintLine {
    pub items: Vec<Node>,
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Tests {
    Once,
    Cases(Option<Node>),
    Many,
    UntilZeros,
}

#[derive(Clone, Debug)]
pub(crate) struct InputLine {
    pub header: Vec<Item>,
    pub tests: Tests,
    pub test: Vec<Item>,
    pub condition: Option<Node>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct File {
    pub position: Option<Declaration>,
    pub params: Option<Declaration>,
    pub defs: Vec<Def>,
    pub moves: Vec<MoveLine>,
    pub endings: Vec<(Verdict, Node)>,
    pub misere: Option<Span>,
    /// `final`: the first player's points at the end.
    pub last: Option<Node>,
    pub payoff: Option<Node>,
    pub losing_claim: Option<Node>,
    pub grundy_claim: Option<Node>,
    pub value_claim: Option<Node>,
    pub input: Option<InputLine>,
    pub start: Option<(Changes, Span)>,
    pub output: Option<Vec<String>>,
    pub prints: Vec<PrintLine>,
    /// The variables that desugaring added.
    pub turn: Option<Name>,
    pub passing: Option<Name>,
}

impl File {
    /// The params, fixed or not, then the variables of the position.
    pub fn variables(&self) -> impl Iterator<Item = &(Ident, Kind)> {
        self.params.iter().chain(&self.position).flat_map(|line| &line.variables)
    }

    pub fn kind_of(&self, name: &str) -> Option<&Kind> {
        self.variables().find(|variable| *variable.0.name == *name).map(|variable| &variable.1)
    }

    /// Whether desugaring added the variable `name`.
    pub fn added(&self, name: &Name) -> bool {
        self.turn.iter().chain(&self.passing).any(|added| added == name)
    }

    pub fn is_scoring(&self) -> bool {
        let gains = self.moves.iter().any(|line| line.changes.gain.is_some());
        gains || self.last.is_some() || self.payoff.is_some()
    }

    /// The first `split`, of a move or the start.
    pub fn split(&self) -> Option<&Node> {
        let moves = self.moves.iter().map(|line| &line.changes);
        moves.chain(self.start.iter().map(|start| &start.0)).find_map(|c| c.split.as_ref())
    }

    /// Why there are no Grundy values, if the statements say so.
    pub fn without_grundy_values(&self) -> Option<&'static str> {
        let is_normal = |ending: &(Verdict, Node)| ending.0 == Verdict::ForMover(Outcome::Lose);
        if self.is_scoring() {
            Some("scores")
        } else if self.moves.iter().any(|line| line.changes.again.is_some()) {
            Some("moves with `again`")
        } else {
            let normal = self.misere.is_none() && self.endings.iter().all(is_normal);
            (!normal).then_some("`misere`, `win if` and `draw if`")
        }
    }

    /// `wanted`, or else `wanted2`, `wanted3` and so on: the first that it does not declare.
    pub fn fresh_name(&self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while self.declares(&name) {
            number += 1;
            name = format!("{wanted}{number}");
        }
        name
    }

    /// Whether `name` is a variable, a helper or a field.
    pub fn declares(&self, name: &str) -> bool {
        let items = self.input.iter().flat_map(|input| input.header.iter().chain(&input.test));
        (self.variables().map(|(ident, _)| ident))
            .chain(self.defs.iter().map(|def| &def.name))
            .chain(items.flat_map(|item| &item.names))
            .any(|ident| &*ident.name == name)
    }
}

impl Form {
    /// The height of the tallest operand.
    pub fn inner_height(&self) -> usize {
        fn tallest<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> usize {
            nodes.into_iter().map(|node| node.height).max().unwrap_or(0)
        }
        match self {
            Self::Literal(_) | Self::Name(_) => 0,
            Self::Neg(a) | Self::Not(a) => a.height,
            Self::Arith(_, a, b) | Self::And(a, b) | Self::Or(a, b) | Self::Index(a, b) => {
                a.height.max(b.height)
            }
            Self::If(a, b, c) => a.height.max(b.height).max(c.height),
            Self::Compare(a, links) => {
                a.height.max(tallest(links.iter().map(|link| &link.1))) + links.len() - 1
            }
            Self::Slice(a, from, to) => a.height.max(tallest(from.iter().chain(to).map(|n| &**n))),
            Self::List(items) | Self::Tuple(items) | Self::Call(_, items) => tallest(items),
            Self::Query(_, values) => tallest(values.iter().map(|value| &value.1)),
            Self::Comprehension(element, steps) => {
                let heights = steps.iter().map(|step| match step {
                    Step::Range { from, to, .. } => from.height.max(to.height),
                    Step::Each(_, node) | Step::Let(_, node) | Step::If(node) => node.height,
                });
                heights.fold(element.height, usize::max) + clause_count(steps)
            }
        }
    }
}

/// How many clauses the steps become.
pub(crate) fn clause_count(steps: &[Step]) -> usize {
    steps
        .iter()
        .map(|step| step.names().len())
        .map(|names| if names > 1 { 1 + names } else { 1 })
        .sum()
}

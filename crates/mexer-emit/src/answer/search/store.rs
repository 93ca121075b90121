//! Where a search keeps the numbers of positions.

use mexer_analysis::{End, Interval};
use mexer_lang::CompareOp;

use super::Search;
use crate::ir::{Entry, Op, Over, Stmt, Term, Ty};
use crate::lower::Lowering;
use crate::plan::{Axis, Layout, Meaning, Repetition, Sweep, Top, Walk};

#[derive(Clone)]
pub struct Store {
    /// An array or a map. A function that is to make the array has none yet.
    pub(super) values: Option<Term>,
    /// For each axis, one more than its greatest value.
    pub(super) ends: Vec<Term>,
    /// The period of the first axis, or 0 until it is found.
    period: Option<Term>,
    /// The values of the plan's `setting` that the numbers are for.
    setting: Vec<Term>,
    /// Whether the array has been made, if that waits for the first query.
    is_made: Option<Term>,
}

impl Store {
    pub(super) fn values(&self) -> Term {
        self.values.clone().expect("it has been made")
    }

    pub(super) fn with(&self, values: Term) -> Self {
        Self { values: Some(values), ..self.clone() }
    }

    /// What a function needs of it.
    pub(super) fn parts(&self) -> impl Iterator<Item = (&str, Term)> {
        let values = self
            .values
            .iter()
            .map(|own| (if own.ty.is_shared() { "memo" } else { "table" }, own.clone()));
        values.chain(self.ends.iter().filter_map(|end| Some((end.root()?, end.clone()))))
    }

    /// The same inside a function, whose next params are those parts.
    pub(super) fn passed(&self, params: &mut impl Iterator<Item = Term>) -> Self {
        let values = self.values.as_ref().and_then(|_| params.next());
        let end =
            |end: &Term| if end.as_int().is_some() { Some(end.clone()) } else { params.next() };
        let ends = self.ends.iter().filter_map(end).collect();
        Self { values, ends, period: None, setting: Vec::new(), is_made: None }
    }
}

impl<'a> Search<'a> {
    /// What stands for a number that is not known, and for one that is being looked for.
    pub(super) fn marks(&self) -> [Term; 2] {
        match self.plan.values.greatest() {
            Some(most) => [1, 2].map(|more| Term::int(most.clone()).plus(more)),
            None => [1, 3].map(Term::int),
        }
    }

    /// Numbers without a bound are doubled, so that odd ones are free to be marks.
    pub(super) fn scale(&self) -> Term {
        Term::int(if self.plan.values.greatest().is_some() { 1 } else { 2 })
    }

    pub(super) fn is_known(&self, kept: &Term) -> Term {
        match self.scale().is(1) {
            true => kept.clone().below(self.marks()[0].clone()),
            false => (kept.clone() % Term::int(2)).equals(Term::int(0)),
        }
    }

    pub(super) fn table_type(&self) -> Ty {
        match self.plan.walk {
            Walk::Sweep(_) | Walk::Backward(_) => Ty::Table(Entry::holding(&self.plan.values)),
            // Retrograde analysis keeps the numbers of its positions there.
            _ if self.plan.meaning == Meaning::Outcome && self.plan.may_cycle => {
                Ty::Memo(Entry::U32)
            }
            _ => Ty::Memo(Entry::holding(&self.plan.values.join(&self.plan.values.shifted(2)))),
        }
    }

    fn repetition(&self) -> Option<&'a Repetition> {
        if let Walk::Sweep(Sweep { repetition, .. }) = &self.plan.walk {
            repetition.as_ref()
        } else {
            None
        }
    }

    fn grows(&self) -> bool {
        self.plan.axes.iter().any(|axis| matches!(axis.top, Top::Asked))
    }

    /// A new store. The params are in scope, and so is the start if there is only one.
    pub fn open(&self, out: &mut Lowering<'a>) -> Store {
        let ends = self.plan.axes.iter().map(|axis| self.first_end(out, axis)).collect();
        let period = self.repetition().map(|_| out.declare("period", Term::int(0)));
        let waits = self.plan.layout == Layout::Array && self.plan.may_be_unused && !self.grows();
        let is_made = waits.then(|| out.declare("has_table", Term::bool(false)));
        let store = Store { values: None, ends, period, setting: Vec::new(), is_made };
        let values = match self.plan.layout {
            _ if matches!(self.plan.walk, Walk::Components(_)) => return store,
            Layout::Array if waits || self.grows() => Term::zero(&self.table_type()),
            Layout::Array => self.array(out, &store),
            Layout::Packed => Term::zero(&Ty::Map(Ty::Int.into())),
            Layout::Whole => {
                let variables = &self.game.rules.variables;
                let mut types: Vec<_> =
                    self.plan.keyed.iter().map(|&i| Ty::of(&variables[i].kind.ty())).collect();
                Term::zero(&Ty::Map(
                    if types.len() == 1 { types.remove(0) } else { Ty::Tuple(types) }.into(),
                ))
            }
        };
        let values = out.declare(if values.ty.is_shared() { "memo" } else { "table" }, values);
        let setting = self.plan.setting.iter().map(|&i| {
            let variable = &self.game.rules.variables[i];
            let unset = Term::zero(&Ty::of(&variable.kind.ty()));
            out.declare(&format!("last_{}", variable.name), unset)
        });
        Store { setting: setting.collect(), ..store.with(values) }
    }

    fn first_end(&self, out: &mut Lowering<'a>, axis: &Axis) -> Term {
        let end = match &axis.top {
            Top::End => return Term::int(axis.end),
            Top::Asked => Term::int(axis.origin),
            Top::Start => out.scope.global(axis.variable).plus(1),
            Top::Ceiling(ceiling) => {
                let end = out.whole(ceiling).plus(1);
                let is_within =
                    out.facts.always(ceiling, &Interval::new(End::Low, End::at(axis.end - 1)));
                let end = if is_within { end } else { end.min(Term::int(axis.end)) };
                // In a test that asks nothing, the ceiling may lie below every position.
                let is_above =
                    out.facts.always(ceiling, &Interval::new(End::at(axis.origin - 1), End::High));
                if is_above { end } else { end.max(Term::int(axis.origin)) }
            }
        };
        out.declare(&format!("{}_end", self.game.rules.variables[axis.variable].name), end)
    }

    fn array(&self, out: &mut Lowering<'a>, store: &Store) -> Term {
        let store = Store { values: None, ..store.clone() };
        let mut scope = out.scope.clone();
        scope.locals.clear();
        if !matches!(self.plan.walk, Walk::Sweep(Sweep { marks: true, .. })) {
            scope.globals[self.game.rules.param_count..].fill(None);
        }
        let made = ("tabulate", self.table_type());
        out.within(scope, |out| match &self.plan.walk {
            Walk::Sweep(sweep) => self.call_new(out, made, &store, Vec::new(), |out, store, _| {
                self.sweep(out, store, sweep)
            }),
            Walk::Backward(moves) => {
                self.call_new(out, made, &store, Vec::new(), |out, store, _| {
                    self.backward(out, store, moves)
                })
            }
            _ => Term::filled(self.table_type(), self.cells(&store, 0), self.marks()[0].clone()),
        })
    }

    /// Makes sure that the store has a cell for the position in scope, or changes that position to
    /// one with the same number that has.
    pub(super) fn cover(&self, out: &mut Lowering<'a>, store: &Store) {
        for (&i, last) in self.plan.setting.iter().zip(&store.setting) {
            let now = out.scope.global(i);
            out.when(!now.clone().equals(last.clone()), |out| {
                out.set(last, now);
                out.set(&store.values(), Term::zero(&store.values().ty));
            });
        }
        let axes = self.plan.axes.iter().zip(&store.ends);
        let is_inside = |out: &Lowering<'a>, axis: &Axis, end: &Term| {
            out.scope.global(axis.variable).below(end.clone())
        };
        // A ceiling may rest on a constraint that is not checked.
        for (axis, end) in axes.clone().filter(|(axis, _)| matches!(axis.top, Top::Ceiling(_))) {
            let name = &self.game.rules.variables[axis.variable].name;
            if out.scope.global(axis.variable) != Term::int(axis.origin) {
                out.require(is_inside(out, axis, end), format!("`{name}` is out of range"));
            }
        }
        if let Some(is_made) = &store.is_made {
            out.when(!is_made.clone(), |out| {
                let array = self.array(out, store);
                out.set(&store.values(), array);
                out.set(is_made, Term::bool(true));
            });
        }
        if let Some((repetition, period)) = self.repetition().zip(store.period.as_ref()) {
            return self.cover_by_period(out, store, repetition, period);
        }
        let growing: Vec<_> = axes.filter(|(axis, _)| matches!(axis.top, Top::Asked)).collect();
        let inside = growing.iter().map(|(axis, end)| is_inside(out, axis, end)).reduce(Term::and);
        let Some(inside) = inside else { return };
        out.when(!inside, |out| {
            for &(axis, end) in &growing {
                // Doubling keeps the work of all the arrays within a multiple of the last one's.
                let doubled = (Term::int(2) * end.clone().plus(-axis.origin)).plus(axis.origin);
                let larger =
                    doubled.max(out.scope.global(axis.variable).plus(1)).min(Term::int(axis.end));
                let needs =
                    if growing.len() == 1 { Term::bool(true) } else { !is_inside(out, axis, end) };
                out.when(needs, |out| out.set(end, larger));
            }
            let array = self.array(out, store);
            out.set(&store.values(), array);
        });
    }

    fn cover_by_period(
        &self,
        out: &mut Lowering<'a>,
        store: &Store,
        repetition: &Repetition,
        period: &Term,
    ) {
        let &Repetition { variable, window, unit, most, .. } = repetition;
        let (heap, rows) = (out.scope.global(variable), &store.ends[0]);
        let is_past = heap.clone().compare(CompareOp::Ge, rows.clone());
        let (body, ()) = out.block(|out| {
            out.require(
                rows.clone().below(Term::int(most)),
                "the values have no period that is short enough",
            );
            let larger = (Term::int(2) * rows.clone()).max(Term::int(4 * (window + unit)));
            out.set(rows, larger.min(Term::int(most)));
            let array = self.array(out, store);
            out.set(&store.values(), array);
            let args = [
                store.values(),
                self.cells(store, 1) * Term::int(unit),
                Term::int((window + unit - 1) / unit),
            ];
            out.set(period, Term::op(Op::PeriodOf, Ty::Int, args) * Term::int(unit));
        });
        out.push(Stmt::While(is_past.clone().and(period.clone().equals(Term::int(0))), body));
        let same = rows.clone() - period.clone() + (heap.clone() - rows.clone()) % period.clone();
        let same = out.declare("row", is_past.choose(same, heap));
        out.scope.globals[variable] = Some(out.binding(same));
    }

    /// The cells that the axes from `first` on span.
    pub(super) fn cells(&self, store: &Store, first: usize) -> Term {
        let sizes = self
            .plan
            .axes
            .iter()
            .zip(&store.ends)
            .map(|(axis, end)| end.clone().plus(-axis.origin));
        sizes.skip(first).fold(Term::int(1), |all, size| all * size)
    }

    /// Where the number of the position in scope is kept.
    pub(super) fn key(&self, out: &Lowering<'a>, store: &Store) -> Term {
        if self.plan.layout == Layout::Whole {
            return self.whole(out);
        }
        let digits = self.plan.axes.iter().zip(&store.ends).map(|(axis, end)| {
            (out.scope.global(axis.variable).plus(-axis.origin), end.clone().plus(-axis.origin))
        });
        digits
            .reduce(|(index, _), (digit, size)| (index * size.clone() + digit, size))
            .map_or(Term::int(0), |all| all.0)
    }

    pub(super) fn read(&self, out: &Lowering<'a>, store: &Store) -> Term {
        self.read_at(store, self.key(out, store))
    }

    pub(super) fn read_at(&self, store: &Store, key: Term) -> Term {
        match self.plan.layout {
            Layout::Array => store.values().at(key),
            _ => Term::op(Op::Lookup, Ty::Int, [store.values(), key, self.marks()[0].clone()]),
        }
    }

    /// Whether the variables in scope that `matter` are inside the array.
    pub(super) fn is_inside(
        &self,
        out: &Lowering<'a>,
        store: &Store,
        matter: impl Fn(&Axis) -> bool,
    ) -> Term {
        let sides =
            self.plan.axes.iter().zip(&store.ends).filter(|(axis, _)| matter(axis)).flat_map(
                |(axis, end)| {
                    let value = out.scope.global(axis.variable);
                    [
                        value.clone().compare(CompareOp::Ge, Term::int(axis.least)),
                        value.below(end.clone()),
                    ]
                },
            );
        sides.fold(Term::bool(true), Term::and)
    }

    /// Runs `write` at each cell from the axis `first` on, later positions of play first.
    pub(super) fn each_cell(
        &self,
        out: &mut Lowering<'a>,
        store: &Store,
        (first, reversed): (usize, bool),
        write: &mut dyn FnMut(&mut Lowering<'a>),
    ) {
        let Some(axis) = self.plan.axes.get(first) else { return write(out) };
        let (from, to) = (Term::int(axis.least), store.ends[first].clone());
        let over = match axis.rises != reversed {
            true => Over::Down(to.plus(-1), from),
            false => Over::Range { from, to, inclusive: false },
        };
        out.within(out.scope.clone(), |out| {
            out.repeat(&self.game.rules.variables[axis.variable].name, over, |out, variable| {
                out.scope.globals[axis.variable] = Some(out.binding(variable));
                self.each_cell(out, store, (first + 1, reversed), write);
            });
        });
    }
}

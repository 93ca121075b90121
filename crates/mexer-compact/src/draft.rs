//! Rules whose variables are being replaced.
//!
//! New variables come after the old ones, whose indices stay. [`Draft::finish`] then puts the params
//! first, and gives each new variable its value at the start and in each query of `print`.

use mexer_analysis::always_asks;
use mexer_lang::{
    Builtin, Clause, Effect, Expr, ExprKind, Helper, Input, Kind, Name, Rules, Slot, Start,
    Variable,
};

use crate::pattern::{all_of, global, play_mut, reads_only_params};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Param,
    Position,
    Dropped,
}

pub struct Draft {
    pub rules: Rules,
    roles: Vec<Role>,
    old: usize,
}

/// The values of the old variables at a start, or in a query.
pub struct Values<'a> {
    variables: &'a [Variable],
    param_count: usize,
    given: &'a [Option<Expr>],
    start: &'a [Option<Expr>],
    /// The number of locals around them.
    pub depth: usize,
}

/// Gives the values of the new variables, in order.
pub type Initial<'a> = dyn Fn(&Values) -> Option<Vec<Expr>> + 'a;

impl Values<'_> {
    /// With its bags sorted. `None` if there is none, or no function sorts it as the game does.
    pub fn of(&self, variable: usize) -> Option<Expr> {
        let value = self.unsorted(variable)?;
        if global(&value) == Some(variable) {
            Some(value)
        } else {
            sorted(&self.variables[variable].kind, value)
        }
    }

    /// As it is written.
    pub fn unsorted(&self, variable: usize) -> Option<Expr> {
        Some(self.given[variable].as_ref()?.moved(self.depth, self.depth))
    }

    /// The same, unless a query replaces it: the constraints say nothing of what it does.
    pub fn unchanged(&self, variable: usize) -> Option<Expr> {
        self.unsorted(variable).filter(|own| self.at_start(variable).as_ref() == Some(own))
    }

    /// Whether an expression of the play means the same here. Among the fields it reads the params of
    /// the test, as any helper does, and not those that a query gives.
    pub fn has_params_of(&self, expr: &Expr) -> bool {
        let calls = expr.walk().any(|node| matches!(node.kind, ExprKind::Call(..)));
        let mut read = (0..self.param_count).filter(|&i| calls || expr.mentions(Slot::Global(i)));
        read.all(|i| self.given[i].as_ref().and_then(global) == Some(i))
    }

    /// As it is written at the start.
    pub fn at_start(&self, variable: usize) -> Option<Expr> {
        Some(self.start[variable].as_ref()?.moved(0, self.depth))
    }
}

fn sorted(kind: &Kind, value: Expr) -> Option<Expr> {
    match kind {
        _ if !kind.sorts() => Some(value),
        Kind::Bag(element) if !element.sorts() => Some(Builtin::Sorted.call([value])),
        _ => None,
    }
}

impl Draft {
    pub fn new(rules: &Rules) -> Self {
        let role = |index| if index < rules.param_count { Role::Param } else { Role::Position };
        let old = rules.variables.len();
        Self { rules: rules.clone(), roles: (0..old).map(role).collect(), old }
    }

    /// A name that nothing in the rules has.
    pub fn fresh(&self, wanted: &str) -> Name {
        let rules = &self.rules;
        let inner = rules.exprs().flat_map(Expr::walk).flat_map(|expr| match &expr.kind {
            ExprKind::Comprehension(_, clauses) => &clauses[..],
            _ => &[],
        });
        let clauses = rules.moves.iter().flat_map(|rule| &rule.clauses).chain(inner);
        let taken: Vec<&Name> = (rules.variables.iter().map(|variable| &variable.name))
            .chain(rules.helpers.iter().map(|helper| &helper.name))
            .chain(clauses.filter_map(Clause::binder))
            .collect();
        let names = (1..).map(|n| if n == 1 { wanted.into() } else { format!("{wanted}{n}") });
        let mut names = names.filter(|name| {
            rules.fresh_name(name) == *name && taken.iter().all(|own| ***own != **name)
        });
        names.next().unwrap_or_default().into()
    }

    fn add(&mut self, variable: Variable, role: Role) -> Expr {
        self.rules.variables.push(variable);
        self.roles.push(role);
        Expr::global(&self.rules, self.roles.len() - 1)
    }

    pub fn add_param(&mut self, name: &str, kind: Kind) -> Expr {
        self.add(Variable { name: self.fresh(name), kind }, Role::Param)
    }

    pub fn add_variable(&mut self, name: &str, kind: Kind) -> Expr {
        self.add(Variable { name: self.fresh(name), kind }, Role::Position)
    }

    /// Drops a position variable, and gives a new param of its name and kind.
    pub fn add_param_for(&mut self, variable: usize) -> Expr {
        self.drop(variable);
        self.add(self.rules.variables[variable].clone(), Role::Param)
    }

    /// Drops a position variable, and gives a new one of its name.
    pub fn add_variable_for(&mut self, variable: usize, kind: Kind) -> Expr {
        self.drop(variable);
        self.add(
            Variable { name: self.rules.variables[variable].name.clone(), kind },
            Role::Position,
        )
    }

    /// Gives a call of the helper, which is added unless an earlier call added it.
    pub fn add_helper(&mut self, helper: Helper, args: impl IntoIterator<Item = Expr>) -> Expr {
        let known = self
            .rules
            .helpers
            .iter()
            .position(|own| own.args == helper.args && own.body == helper.body);
        let index = known.unwrap_or_else(|| {
            self.rules.helpers.push(Helper { name: self.fresh(&helper.name), ..helper });
            self.rules.helpers.len() - 1
        });
        let helper = &self.rules.helpers[index];
        Expr::call(&helper.name, index, args, helper.body.ty.clone())
    }

    /// Nothing may read or assign it in the end.
    pub fn drop(&mut self, variable: usize) {
        self.roles[variable] = Role::Dropped;
    }

    /// The indices of the position variables as they will be, in order.
    pub fn position(&self) -> Vec<usize> {
        // `turn` and `passing` stay last.
        let mut own: Vec<usize> =
            (0..self.roles.len()).filter(|&i| self.roles[i] == Role::Position).collect();
        own.sort_by_key(|&index| self.rules.is_implicit(index));
        own
    }

    pub fn require_of_params(&mut self, condition: Expr) {
        self.rules.param_where =
            all_of(self.rules.param_where.take().into_iter().chain([condition]));
    }

    /// It is tested before the rest of the `where`, which may rely on it.
    pub fn require_of_position(&mut self, condition: Expr) {
        self.rules.position_where =
            all_of([condition].into_iter().chain(self.rules.position_where.take()));
    }

    pub fn finish(mut self, initial: &Initial) -> Option<Rules> {
        let mut input = self.rules.input.clone().ok()?;
        let params: Vec<usize> =
            (0..self.roles.len()).filter(|&i| self.roles[i] == Role::Param).collect();
        let order = [params.clone(), self.position()].concat();
        (order.len() > params.len()).then_some(())?;
        let start = self.old_start(&input);
        let at_start = initial(&self.values(&start, &start, 0));
        let all: Vec<Option<Expr>> = start
            .iter()
            .cloned()
            .chain((0..self.roles.len() - self.old).map(|i| Some(at_start.as_ref()?[i].clone())))
            .collect();
        for print in &mut input.prints {
            let mut depth = 0;
            for clause in &mut print.clauses {
                clause
                    .exprs_mut()
                    .into_iter()
                    .try_for_each(|expr| self.ask(expr, depth, &all, &order, initial))?;
                depth += usize::from(clause.binder().is_some());
            }
            print
                .items
                .iter_mut()
                .try_for_each(|expr| self.ask(expr, depth, &all, &order, initial))?;
        }
        for &param in &params[self.rules.param_count..] {
            let value = match &all[param] {
                None if matches!(input.start, Start::Missing(_)) => None,
                value => Some(self.of_fields(value.as_ref()?, &input)?),
            };
            input.params.push(value);
        }
        match &mut input.start {
            Start::One(values) => {
                *values =
                    order[params.len()..].iter().map(|&i| all[i].clone()).collect::<Option<_>>()?
            }
            Start::Split(_) => (self.position()
                == Vec::from_iter(self.rules.param_count..self.old))
            .then_some(())?,
            Start::Missing(_) => {}
        }
        self.rules.input = Ok(input);
        self.rules.param_count = params.len();
        reorder(self.rules, &order).map(with_constant_conditions_apart)
    }

    fn old_start(&self, input: &Input) -> Vec<Option<Expr>> {
        let params = input
            .params
            .iter()
            .enumerate()
            .map(|(i, own)| own.as_ref().map(|_| Expr::global(&self.rules, i)));
        let own = |i: usize| {
            if let Start::One(values) = &input.start { Some(values[i].clone()) } else { None }
        };
        params.chain((0..self.old - self.rules.param_count).map(own)).collect()
    }

    fn values<'a>(
        &'a self,
        given: &'a [Option<Expr>],
        start: &'a [Option<Expr>],
        depth: usize,
    ) -> Values<'a> {
        let (variables, param_count) = (&self.rules.variables, self.rules.param_count);
        Values { variables, param_count, given, start, depth }
    }

    /// Rewrites the queries in an expression. `start` has every variable's value at the start.
    fn ask(
        &self,
        expr: &mut Expr,
        depth: usize,
        start: &[Option<Expr>],
        order: &[usize],
        initial: &Initial,
    ) -> Option<()> {
        let bound: Vec<usize> = expr.scoped_children().iter().map(|child| child.1).collect();
        for (child, more) in expr.children_mut().into_iter().zip(bound) {
            self.ask(child, depth + more, start, order, initial)?;
        }
        let ExprKind::Query(_, values) = &mut expr.kind else { return Some(()) };
        if !values.is_empty() {
            let given: Vec<Option<Expr>> = values.iter().cloned().map(Some).collect();
            values.extend(initial(&self.values(&given, start, depth))?);
            // A test's params are computed once.
            let value = |&i: &usize| match &start[i] {
                Some(own) if self.roles[i] == Role::Param && own.moved(0, depth) == values[i] => {
                    Expr::global(&self.rules, i)
                }
                _ => values[i].clone(),
            };
            *values = order.iter().map(value).collect();
        }
        Some(())
    }

    /// The value of a param may read only the params that are simply fields.
    fn of_fields(&self, value: &Expr, input: &Input) -> Option<Expr> {
        let computed = |slot| match slot {
            Slot::Global(i) => input.params[i]
                .as_ref()
                .filter(|own| !matches!(own.kind, ExprKind::Var(_, Slot::Field(_))))
                .map(|own| (i, own)),
            _ => None,
        };
        let helpers = &self.rules.helpers;
        let bodies = value.helpers_called(helpers).into_iter().map(|index| &helpers[index]);
        let mut read_by_helpers =
            bodies.flat_map(|helper| helper.body.free_slots(helper.args.len()));
        let written = |slot| {
            computed(slot).map(|(i, own)| sorted(&self.rules.variables[i].kind, own.clone()))
        };
        let can_be_written =
            value.free_slots(0).into_iter().filter_map(written).all(|own| own.is_some());
        (can_be_written && read_by_helpers.all(|slot| computed(slot).is_none()))
            .then(|| value.substitute(0, |slot| written(slot)?))
    }
}

/// What the position's `where` asks of the params alone need not be asked after each move.
fn with_constant_conditions_apart(mut rules: Rules) -> Rules {
    let whole = rules.position_where.take();
    let parts = whole.iter().flat_map(Expr::conjuncts).cloned();
    // A test that asks about no position need not meet it, so then only what is costly is moved.
    let is_met = rules
        .input
        .as_ref()
        .is_ok_and(|own| always_asks(own) && matches!(own.start, Start::One(_)));
    let is_costly = |part: &Expr| {
        part.walk().any(|own| matches!(own.kind, ExprKind::Comprehension(..) | ExprKind::Call(..)))
    };
    let (constant, rest): (Vec<Expr>, _) = parts.partition(|part| {
        reads_only_params(&rules, part, 0, |_| false) && (is_met || is_costly(part))
    });
    rules.param_where = all_of(rules.param_where.take().into_iter().chain(constant));
    rules.position_where = all_of(rest);
    rules
}

/// Keeps only these variables, in this order. `None` if another is still used.
fn reorder(mut rules: Rules, order: &[usize]) -> Option<Rules> {
    fn renumber(expr: &mut Expr, place: &dyn Fn(usize) -> Option<usize>) -> Option<()> {
        if let ExprKind::Var(_, Slot::Global(index)) = &mut expr.kind {
            *index = place(*index)?;
        }
        expr.children_mut().into_iter().try_for_each(|child| renumber(child, place))
    }
    let place = |index: usize| order.iter().position(|&own| own == index);
    play_mut(&mut rules).into_iter().try_for_each(|(expr, _)| renumber(expr, &place))?;
    let input = rules.input.as_mut().ok()?;
    let prints = input
        .prints
        .iter_mut()
        .flat_map(|own| own.clauses.iter_mut().flat_map(Clause::exprs_mut).chain(&mut own.items));
    let start = if let Start::One(values) = &mut input.start { &mut values[..] } else { &mut [] };
    // The old params keep their places, so the rest of the input stays as it is.
    let bodies = rules.helpers.iter_mut().map(|helper| &mut helper.body);
    prints
        .chain(start)
        .chain(bodies)
        .chain(&mut rules.param_where)
        .try_for_each(|expr| renumber(expr, &place))?;
    for rule in &mut rules.moves {
        if let Effect::Assign(sets) = &mut rule.effect {
            sets.iter_mut()
                .try_for_each(|set| place(set.variable).map(|new| set.variable = new))?;
        }
    }
    (rules.turn, rules.passing) = (rules.turn.and_then(place), rules.passing.and_then(place));
    rules.variables = order.iter().map(|&index| rules.variables[index].clone()).collect();
    Some(rules)
}

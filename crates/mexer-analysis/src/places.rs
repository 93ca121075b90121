//! What the rules ask of one place of a list or a text, and whether they pair it with its mirror image.
//!
//! A game that may take only the elements that pass a test is decided by how many do, and ends
//! because they run out. So both rules and measures are sought among such counts and sums.

use mexer_lang::{
    ArithOp, Builtin, Clause, CompareOp, Domain, Effect, Expr, ExprKind, Kind, MoveRule, Rules,
    Slot, Type,
};

/// The most nodes of one condition or number, and how many helpers deep they are sought.
const MOST_NODES: usize = 40;
const MOST_CALLS: usize = 3;

/// Conditions and numbers that read one place in a range, and no other choice. Each takes constant
/// time there, apart from what is the same at all places. Their calls are of the rules' helpers.
pub struct Places {
    /// The names of the place and of its element.
    names: [String; 2],
    range: Domain,
    /// For each move and player: all that is asked of the place.
    pub guards: Vec<Expr>,
    /// The other conditions, and the parts of those.
    pub tests: Vec<Expr>,
    /// Gains, functions of the element, and how far it is from a bound. Each has a guard, or `true`.
    pub numbers: Vec<(Expr, Expr)>,
}

/// Whether the rules reverse a list, or read one at a place that is counted from its end.
pub fn mirrors(rules: &Rules) -> bool {
    let is_local = |own: &Expr| matches!(own.kind, ExprKind::Var(_, Slot::Local(_)));
    let counts_back = |own: &Expr| matches!(&own.kind, ExprKind::Arith(ArithOp::Sub, _, by) if by.walk().any(is_local));
    let is_length = |own: &Expr| matches!(own.kind, ExprKind::Builtin(Builtin::Len, _));
    let helpers = rules.helpers.iter().filter(|own| !own.is_prelude()).map(|own| &own.body);
    rules.exprs().chain(helpers).flat_map(Expr::walk).any(|expr| match &expr.kind {
        ExprKind::Index(_, place) => place.walk().any(counts_back) && place.walk().any(is_length),
        kind => matches!(kind, ExprKind::Builtin(Builtin::Reversed, _)),
    })
}

/// The variable that says whose turn it is, whether the rules declare it or not.
pub fn turn_variable(rules: &Rules) -> Option<usize> {
    let alternates = |&at: &usize| {
        let flipped = Expr::from(1) - Expr::global(rules, at);
        let sets = |rule: &MoveRule| {
            let Effect::Assign(all) = &rule.effect else { return false };
            let mut values = all.iter().filter(|own| own.variable == at).map(|own| &own.value);
            values.any(|own| *own == flipped || matches!(own.as_number(), Some(0 | 1)))
        };
        rules.variables[at].kind == Kind::Int && rules.moves.iter().all(sets)
    };
    rules.turn.or_else(|| (rules.param_count..rules.variables.len()).find(alternates))
}

impl Places {
    /// One for each range of places that the rules go through.
    pub fn of(rules: &Rules) -> Vec<Self> {
        let names = ["i", "v"].map(|name| rules.fresh_name(name));
        let place = Expr::named(&names[0], Type::Int);
        let mut reader = Reader { rules, names, place, all: Vec::new() };
        for rule in &rules.moves {
            reader.read_move(rule);
        }
        for expr in rules.endings.iter().map(|own| &own.condition).chain(&rules.payoff) {
            reader.look_into(expr, 0, MOST_CALLS);
        }
        reader.all.retain(Self::reads_elements);
        reader.all
    }

    /// How many places pass the test.
    pub fn count(&self, test: &Expr) -> Expr {
        Builtin::Len.call([self.listed(None, test)])
    }

    /// The sum of a number over the places that pass the test.
    pub fn sum(&self, number: &Expr, test: &Expr) -> Expr {
        Builtin::Sum.call([self.listed(Some(number), test)])
    }

    /// The places that pass the test.
    pub fn passing(&self, test: &Expr) -> Expr {
        self.listed(Some(&self.place()), test)
    }

    fn place(&self) -> Expr {
        Expr::named(&self.names[0], Type::Int)
    }

    fn reads_elements(&self) -> bool {
        let place = self.place();
        let numbers = self.numbers.iter().map(|own| &own.0);
        self.guards.iter().chain(&self.tests).chain(numbers).flat_map(Expr::walk).any(|part| {
            matches!(part.kind, ExprKind::Index(..) | ExprKind::Slice(..)) && has(part, &place)
        })
    }

    /// A comprehension: over the elements, which is easier to read, if only they are needed.
    fn listed(&self, number: Option<&Expr>, test: &Expr) -> Expr {
        let build = |binder: Expr, name: &str, domain: Domain, number: Option<Expr>, test: Expr| {
            let filter = test.as_truth().is_none().then_some(Clause::If(test));
            let clauses = [Clause::For(name.into(), domain)].into_iter().chain(filter);
            Expr::comprehension(number.unwrap_or(binder), clauses.collect())
        };
        if let Domain::Range { to, .. } = &self.range
            && let ExprKind::Builtin(Builtin::Len, of) = &to.kind
            && self.range == all_places(&of[0])
        {
            let read = of[0].clone().index(self.place());
            let element = Expr::named(&self.names[1], read.ty.clone());
            let (number, test) =
                (number.map(|own| replaced(own, &read, &element)), replaced(test, &read, &element));
            if !number.iter().chain([&test]).any(|own| has(own, &self.place())) {
                return build(element, &self.names[1], Domain::Each(of[0].clone()), number, test);
            }
        }
        build(self.place(), &self.names[0], self.range.clone(), number.cloned(), test.clone())
    }
}

fn has(expr: &Expr, part: &Expr) -> bool {
    expr.walk().any(|own| own == part)
}

fn replaced(expr: &Expr, old: &Expr, new: &Expr) -> Expr {
    expr.clone().rewrite(0, |node, _| {
        if node == old {
            *node = new.clone();
        }
    })
}

fn all_places(row: &Expr) -> Domain {
    Domain::Range { from: 0.into(), to: Builtin::Len.call([row.clone()]), inclusive: false }
}

/// Whether it is a variable that holds a list or a text.
fn is_row(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Var(_, Slot::Global(_))) && expr.ty.element().is_some()
}

fn add<T: PartialEq>(all: &mut Vec<T>, new: impl IntoIterator<Item = T>) {
    for own in new {
        if !all.contains(&own) {
            all.push(own);
        }
    }
}

/// For each local in scope: its value at the place, unless it depends on another choice.
type Locals = [Option<Expr>];

/// The expression for depth 0, if the locals that it reads have values. A chain of `let`s may double
/// it at each link, so a large one counts as having none.
fn resolved(expr: &Expr, locals: &Locals) -> Option<Expr> {
    let is_known = |slot| !matches!(slot, Slot::Local(at) if locals[at].is_none());
    expr.free_slots(locals.len()).into_iter().all(is_known).then_some(())?;
    let values = locals.iter().map(|own| own.clone().unwrap_or_else(|| 0.into()));
    let whole = expr.applied(&values.collect::<Vec<_>>(), 0);
    let is_small = whole.walk().nth(4 * MOST_NODES).is_none();
    is_small.then_some(whole)
}

struct Reader<'r> {
    rules: &'r Rules,
    names: [String; 2],
    place: Expr,
    all: Vec<Places>,
}

impl Reader<'_> {
    fn read_move(&mut self, rule: &MoveRule) {
        let in_clauses = rule.clauses.iter().flat_map(Clause::exprs).count();
        self.read_clauses(&rule.clauses, &rule.exprs()[in_clauses..], 0, MOST_CALLS, Some(rule));
    }

    /// Finds the comprehensions in it, and the tests of an element at an end.
    fn look_into(&mut self, expr: &Expr, depth: usize, calls: usize) {
        match &expr.kind {
            ExprKind::Comprehension(element, clauses) => {
                return self.read_clauses(clauses, &[element], depth, calls, None);
            }
            ExprKind::Call(_, helper, args) if calls > 0 => {
                let helper = &self.rules.helpers[*helper];
                if !helper.is_prelude() && args.iter().flat_map(Expr::walk).any(is_row) {
                    self.look_into(&helper.body.applied(args, depth), depth, calls - 1);
                }
            }
            ExprKind::Compare(..) if let Some(test) = resolved(expr, &vec![None; depth]) => {
                self.generalize(&test);
            }
            _ => {}
        }
        expr.children().into_iter().for_each(|own| self.look_into(own, depth, calls));
    }

    /// Any element may come to be the one that a test reads at an end.
    fn generalize(&mut self, test: &Expr) {
        let end = test.walk().find_map(|part| match &part.kind {
            ExprKind::Index(row, at) if is_row(row) && at.as_number().is_some() => {
                Some((part, &**row))
            }
            ExprKind::Builtin(Builtin::Last, of) if is_row(&of[0]) => Some((part, &of[0])),
            _ => None,
        });
        if let Some((end, row)) = end {
            let tests = self.forms(&replaced(test, end, &row.clone().index(&self.place)));
            add(&mut self.entry(all_places(row)).tests, tests);
        }
    }

    /// Takes each binder in turn for the place. `last` are the expressions inside all the clauses.
    fn read_clauses(
        &mut self,
        clauses: &[Clause],
        last: &[&Expr],
        mut depth: usize,
        calls: usize,
        rule: Option<&MoveRule>,
    ) {
        for (at, clause) in clauses.iter().enumerate() {
            clause.exprs().into_iter().for_each(|own| self.look_into(own, depth, calls));
            let Clause::For(_, domain) = clause else { continue };
            let mut locals = vec![None; depth];
            if let Some((range, value)) = self.range(domain, &locals) {
                locals.push(Some(value));
                self.read_place(range, locals, &clauses[at + 1..], last, rule);
            }
            depth += 1;
        }
        last.iter().for_each(|own| self.look_into(own, depth, calls));
    }

    /// The places that a binder stands for, and its value at one. A part of a row stands for the whole.
    fn range(&self, domain: &Domain, locals: &Locals) -> Option<(Domain, Expr)> {
        match domain {
            Domain::Range { from, to, inclusive } => {
                let (from, to) = (resolved(from, locals)?, resolved(to, locals)?);
                Some((Domain::Range { from, to, inclusive: *inclusive }, self.place.clone()))
            }
            Domain::Each(list) => {
                let row = list.walk().find(|own| is_row(own) && own.ty == list.ty)?;
                Some((all_places(row), row.clone().index(&self.place)))
            }
            _ => None,
        }
    }

    fn read_place(
        &mut self,
        range: Domain,
        mut locals: Vec<Option<Expr>>,
        clauses: &[Clause],
        last: &[&Expr],
        rule: Option<&MoveRule>,
    ) {
        let (mut asked, mut parts) = (Vec::new(), Vec::new());
        for clause in clauses {
            clause.exprs().into_iter().for_each(|own| self.gather(own, &locals, &mut parts));
            match clause {
                Clause::If(test) => asked
                    .extend(test.conjuncts().into_iter().filter_map(|own| resolved(own, &locals))),
                Clause::For(_, Domain::Let(value)) => locals.push(resolved(value, &locals)),
                Clause::For(..) => locals.push(None),
            }
        }
        last.iter().for_each(|own| self.gather(own, &locals, &mut parts));
        asked.retain(|own| self.is_plain(own));
        let always = Expr::from(true);
        let guard = asked.iter().cloned().reduce(Expr::and).unwrap_or_else(|| always.clone());
        let (tests, numbers): (Vec<_>, _) = parts.into_iter().partition(|own| own.ty == Type::Bool);
        let mut numbers: Vec<_> = numbers.into_iter().map(|own| (own, &always)).collect();
        if let Some(rule) = rule {
            let gain = rule.gain.iter().filter_map(|own| resolved(own, &locals));
            numbers.extend(gain.map(|own| (own, &guard)));
            let distances = self.distances(rule, &locals, &asked);
            numbers.extend(distances.into_iter().map(|own| (own, &guard)));
        }
        // The two are read as one list, so that both are said of the same player.
        let both = numbers.iter().filter(|own| self.is_plain(&own.0));
        let both = both.flat_map(|(number, test)| self.sides(&Expr::list([number, test])));
        let numbers: Vec<_> =
            both.map(|own| (own.children()[0].clone(), own.children()[1].clone())).collect();
        let tests: Vec<Expr> = tests.iter().flat_map(|own| self.forms(own)).collect();
        let guards = self.forms(&guard);
        let entry = self.entry(range);
        add(if rule.is_some() { &mut entry.guards } else { &mut entry.tests }, guards);
        add(&mut entry.tests, tests);
        add(&mut entry.numbers, numbers);
    }

    /// How many steps there are from an element that the move changes to each bound on it.
    fn distances(&self, rule: &MoveRule, locals: &Locals, asked: &[Expr]) -> Vec<Expr> {
        let Effect::Assign(assignments) = &rule.effect else { return Vec::new() };
        let mut all = Vec::new();
        for set in assignments {
            let Some(at) = set.index().and_then(|own| resolved(own, locals)) else { continue };
            let old = Expr::global(self.rules, set.variable).index(at);
            let ExprKind::Arith(op @ (ArithOp::Add | ArithOp::Sub), _, by) = &set.value.kind else {
                continue;
            };
            let gap = |test: &Expr| {
                let ExprKind::Compare(left, links) = &test.kind else { return None };
                let [(op, right)] = &links[..] else { return None };
                (left.ty == Type::Int && has(test, &old)).then_some(())?;
                match op {
                    CompareOp::Lt | CompareOp::Le => Some(right - &**left),
                    CompareOp::Gt | CompareOp::Ge => Some(&**left - right),
                    CompareOp::Ne => Some(Builtin::Abs.call([&**left - right])),
                    _ => None,
                }
            };
            let floor = (*op == ArithOp::Sub).then(|| old.clone());
            for gap in asked.iter().filter_map(gap).chain(floor) {
                let step = by.as_number().filter(|&step| step > 1);
                all.push(step.map_or_else(|| gap.clone(), |step| &gap / step).simplified(0));
            }
        }
        all.retain(|own| own.ty == Type::Int);
        all
    }

    /// The comparisons and the calls in it that are about the place.
    fn gather(&self, expr: &Expr, locals: &Locals, found: &mut Vec<Expr>) {
        if matches!(expr.kind, ExprKind::Compare(..) | ExprKind::Call(..) | ExprKind::Builtin(..))
            && matches!(expr.ty, Type::Bool | Type::Int)
            && let Some(own) = resolved(expr, locals).filter(|own| self.is_plain(own))
        {
            return found.push(own);
        }
        for (child, bound) in expr.scoped_children() {
            self.gather(child, &[locals, &vec![None; bound]].concat(), found);
        }
    }

    /// Whether it is short, depends on the place, and reads only the elements near that.
    fn is_plain(&self, expr: &Expr) -> bool {
        let moves = |own: &Expr| has(own, &self.place);
        let is_near = |part: &Expr| match &part.kind {
            ExprKind::Index(..) => true,
            ExprKind::Slice(_, from, to) => {
                [from, to].iter().all(|end| end.as_deref().is_some_and(moves))
            }
            ExprKind::Comprehension(..) => false,
            _ => !part.children().into_iter().any(is_row),
        };
        expr.walk().nth(MOST_NODES).is_none()
            && moves(expr)
            && expr.walk().filter(|own| moves(own)).all(is_near)
    }

    /// It for each player, if it reads whose turn it is.
    fn sides(&self, expr: &Expr) -> Vec<Expr> {
        let turn = turn_variable(self.rules).map(Slot::Global).filter(|&own| expr.mentions(own));
        let Some(turn) = turn else { return vec![expr.clone()] };
        let side = |own: i64| expr.substitute(0, |slot| (slot == turn).then(|| own.into()));
        vec![side(0).folded(0), side(1).folded(0)]
    }

    /// Those of its sides that are plain.
    fn forms(&self, expr: &Expr) -> Vec<Expr> {
        self.sides(expr).into_iter().filter(|own| self.is_plain(own)).collect()
    }

    fn entry(&mut self, range: Domain) -> &mut Places {
        let at = self.all.iter().position(|own| own.range == range).unwrap_or_else(|| {
            let (guards, tests, numbers) = Default::default();
            self.all.push(Places { names: self.names.clone(), range, guards, tests, numbers });
            self.all.len() - 1
        });
        &mut self.all[at]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The counts of the guards and of the tests, and the sums.
    fn totals(text: &str) -> Vec<String> {
        let rules = Rules::parse(text).unwrap();
        let mut all = Vec::new();
        for own in Places::of(&rules) {
            let counts = own.guards.iter().chain(&own.tests).map(|test| own.count(test));
            let sums = own.numbers.iter().map(|(number, test)| own.sum(number, test));
            add(&mut all, counts.chain(sums).map(|total| total.to_string()));
        }
        all
    }

    #[test]
    fn a_guard_is_counted_for_each_player() {
        let game = "position s: text(\"LR\"), turn where turn <= 1
move for k in 0..len(s) let c = s[k] if c == \"LR\"[turn]: s = remove(s, k), turn = 1 - turn";
        let counts = ["L", "R"].map(|own| format!("len([v for v in s if v == \"{own}\"])"));
        assert_eq!(totals(game), counts);
    }

    #[test]
    fn an_element_is_some_steps_from_its_bound() {
        let game = "param m\nposition a: list\nmove for k in 0..len(a) if a[k] < m: a[k] += 2";
        let sums = ["len([v for v in a if v < m])", "sum([(m - v) / 2 for v in a if v < m])"];
        assert_eq!(totals(game), sums);
    }

    #[test]
    fn tests_are_found_in_helpers_and_at_the_ends() {
        let game = "position a: list\ndef big(b) = len([x for x in b if x > 9])
lose if len(a) > 0 and last(a) == 5\nmove for k in 0..len(a) if big(a[k..]) > 0: a = a[..k]";
        assert_eq!(totals(game), ["len([v for v in a if v > 9])", "len([v for v in a if v == 5])"]);
    }

    #[test]
    fn nothing_takes_a_pass_over_the_list_for_each_place() {
        let game = "position a: list
move for k in 0..len(a) if count(a, a[k]) > 1 and sum(a[..k]) > 0: a = remove(a, k)";
        assert_eq!(totals(game), [""; 0]);
    }
}

//! A move that takes a number anywhere in a range is made in stages, which all such moves share.
//!
//! The other player passes between the stages. If the range ends at a fixed place, or at an
//! obstacle, the mover goes one step at a time, and at each stops or goes on. Otherwise the mover
//! picks one of the few aligned blocks that cover the range, as in a segment tree, and then one of
//! its halves again and again. Either way a factor of about its length goes from the cost.

use mexer_analysis::Range;
use mexer_lang::{
    Assignment, Builtin, Clause, CompareOp, Domain, Effect, Expr, ExprKind, Kind, MoveRule, Query,
    Rules, Slot, Start, Type,
};

use crate::draft::Draft;
use crate::limits::{at_start, in_play, where_used};
use crate::linear::Linear;
use crate::lookahead::{Side, assignments, cannot_fail, is_always_legal};
use crate::loops::Replacement;
use crate::pattern::{all_of, call_of, comparison, global, range, written_length};
use crate::scope::Scope;

/// On a shorter ray, the loop costs less than the further positions. A test of each cell on the
/// way makes it cost more.
const SHORTEST: u64 = 300;
const SHORTEST_TESTED: u64 = 60;
/// No table holds a longer line, which may instead have a period.
const LONGEST: u64 = 1 << 22;

/// A move with one loop, whose choice, local 0, goes into some variables with a factor of 1 or -1.
struct Ray<'a> {
    rules: &'a Rules,
    /// The move with its guards on the choice left out.
    rule: MoveRule,
    choice: Expr,
    /// Those variables with their factors. The first is `offset` more than that multiple.
    moved: Vec<(usize, i128)>,
    offset: Linear,
    /// The choice is at least each of the first, and at most each of the second.
    bounds: [Vec<Expr>; 2],
    guards: Vec<Expr>,
}

/// The moves that stand for a ray. The others are made in the phase in which the mover chooses.
struct Stages {
    direct: Vec<MoveRule>,
    entries: Vec<MoveRule>,
    stops: Vec<MoveRule>,
    onwards: Vec<MoveRule>,
}

pub fn in_stages(rules: &Rules) -> Option<(Rules, String)> {
    let input = rules.input.as_ref().ok()?;
    let needs_grundy = rules.splits()
        || matches!(input.start, Start::Split(_))
        || mexer_analysis::queries(input).any(|own| own.0 == Query::Grundy);
    // For the outcomes of a game of integers alone, a table has quicker ways.
    (rules.passing.is_none() && (rules.is_scoring() || !needs_grundy && !rules.all_ints()))
        .then_some(())?;
    let mut draft = Draft::new(rules);
    let phase = draft.add_variable("phase", Kind::Int);
    let (mut moves, mut count, mut note) = (Vec::new(), 0, None);
    let mut add = |mut rule: MoveRule, from: usize, to: usize| {
        rule.clauses.insert(0, Clause::If(phase.clone().equals(from)));
        if let Effect::Assign(sets) = &mut rule.effect {
            sets.extend((from != to).then(|| set(rules.variables.len(), to.into())));
        }
        moves.push(rule);
    };
    for rule in &rules.moves {
        let staged = Ray::of(rules, rule).and_then(|ray| {
            let steps = [1, -1].into_iter().find_map(|way| ray.by_steps(rule, way));
            let steps = steps.map(|own| (own, "one step at a time"));
            let (stages, how) = steps.or_else(|| Some((ray.by_blocks(rule)?, "by halves")))?;
            Some((stages, format!("a move changes `{}` {how}", ray.place())))
        });
        let Some((stages, own)) = staged else {
            add(rule.clone(), 0, 0);
            continue;
        };
        note.get_or_insert(own);
        let (choosing, passing) = (count + 1, count + 2);
        count += 2;
        stages.direct.into_iter().for_each(|own| add(own, 0, 0));
        stages.entries.into_iter().for_each(|own| add(own, 0, passing));
        add(stage(rule, "wait", None, Vec::new(), None), passing, choosing);
        stages.stops.into_iter().for_each(|own| add(own, choosing, 0));
        stages.onwards.into_iter().for_each(|own| add(own, choosing, passing));
    }
    let note = note?;
    draft.rules.moves = moves;
    draft.require_of_position(phase.clone().compare(CompareOp::Le, count));
    for ending in &mut draft.rules.endings {
        ending.condition = phase.clone().equals(0).and(ending.condition.clone());
    }
    Some((draft.finish(&|_| Some(vec![0.into()]))?, note))
}

fn set(variable: usize, value: Expr) -> Assignment {
    Assignment { variable, path: Vec::new(), value }
}

fn stage(
    rule: &MoveRule,
    name: &str,
    guard: Option<Expr>,
    sets: Vec<Assignment>,
    gain: Option<Expr>,
) -> MoveRule {
    let clauses = guard.into_iter().map(Clause::If).collect();
    MoveRule {
        name: Some(name.into()),
        clauses,
        effect: Effect::Assign(sets),
        gain,
        span: rule.span,
    }
}

/// The greatest of some lower bounds, and the least of some upper ones.
fn tightest(bounds: &[Vec<Expr>; 2]) -> [Expr; 2] {
    [(0, Builtin::Max), (1, Builtin::Min)].map(|(side, builtin)| match &bounds[side][..] {
        [only] => only.clone(),
        all => builtin.call(all.to_vec()),
    })
}

fn has_binder(expr: &Expr) -> bool {
    expr.walk().any(|own| matches!(own.kind, ExprKind::Comprehension(..)))
}

fn is_chosen(expr: &Expr) -> bool {
    expr.mentions(Slot::Local(0))
}

impl<'a> Ray<'a> {
    fn of(rules: &'a Rules, rule: &MoveRule) -> Option<Self> {
        let place = rule.clauses.iter().position(|own| own.binder().is_some())?;
        let (Clause::For(name, Domain::Range { from, to, inclusive }), 1) =
            (&rule.clauses[place], rule.choices().count())
        else {
            return None;
        };
        let choice = Expr::local(name, 0, Type::Int);
        let each = |end: &Expr, builtin| {
            call_of(builtin, end).unwrap_or(std::slice::from_ref(end)).to_vec()
        };
        let last = |to: Expr| (Linear::of(&to) - i128::from(!inclusive).into()).expr();
        let mut bounds =
            [each(from, Builtin::Max), each(to, Builtin::Min).into_iter().map(last).collect()];
        let mut guards = Vec::new();
        for guard in
            rule.clauses[place + 1..].iter().flat_map(Clause::exprs).flat_map(Expr::conjuncts)
        {
            match bound_of(guard, &choice) {
                Some((side, bound)) => bounds[side].push(bound),
                None => guards.push(guard.clone()),
            }
        }
        let (mut moved, mut offset) = (Vec::new(), None);
        for set in assignments(rule)?.iter().filter(|set| is_chosen(&set.value)) {
            let value = Linear::of(&set.value);
            let sign = Some(value.factor(&choice)).filter(|own| own.abs() == 1)?;
            let rest = value - Linear::of(&choice) * sign;
            let is_added = global(&rest.expr()) == Some(set.variable);
            (!is_chosen(&rest.expr()) && (moved.is_empty() || is_added)).then_some(())?;
            moved.push((set.variable, sign));
            offset.get_or_insert(rest);
        }
        let mut rule = rule.clone();
        rule.clauses.truncate(place + 1);
        let mut ray = Self { rules, rule, choice, moved, offset: offset?, bounds, guards };
        let [from, to] = ray.ends();
        ray.rule.clauses[place] =
            Clause::For(name.clone(), Domain::Range { from, to, inclusive: true });
        let is_flat = !ray.rule.exprs().into_iter().any(has_binder);
        (is_flat && is_always_legal(rules, &ray.rule, &Side::default())).then_some(ray)
    }

    fn place(&self) -> Expr {
        Expr::global(self.rules, self.moved[0].0)
    }

    /// The least choice and the greatest.
    fn ends(&self) -> [Expr; 2] {
        tightest(&self.bounds)
    }

    /// An expression of the choice, with local 0 for the new value of the first variable in its
    /// place, and a field for that of each other. What can cancel has done so.
    fn in_new_values(&self, expr: &Expr) -> Expr {
        let other = |slot| {
            let &(variable, sign) =
                self.moved[1..].iter().find(|own| slot == Slot::Global(own.0))?;
            let new = Expr::new(ExprKind::Var("new".into(), Slot::Field(variable)), Type::Int);
            Some((Linear::of(&new) - Linear::of(&self.choice) * sign).expr())
        };
        let choice = ((Linear::of(&self.choice) - self.offset.clone()) * self.moved[0].1).expr();
        expr.substitute(1, other).applied(&[choice], 1).rewrite(1, |node, _| {
            if node.ty == Type::Int {
                *node = Linear::of(node).expr();
            }
        })
    }

    /// Such an expression at the position after the move, unless it needs the one before.
    fn after(&self, expr: &Expr) -> Option<Expr> {
        let is_old = expr.walk().filter_map(global).any(|own| self.rule.effect.changes(own));
        let new = |slot| {
            if let Slot::Field(own) = slot { Some(Expr::global(self.rules, own)) } else { None }
        };
        (!is_old && !has_binder(expr)).then(|| expr.applied(&[self.place()], 0).substitute(0, new))
    }

    fn at_target(&self, expr: &Expr) -> Option<Expr> {
        self.after(&self.in_new_values(expr))
    }

    /// The part of the gain that is known before the choice, and the rest, at the position after it.
    fn gains(&self) -> Option<[Option<Expr>; 2]> {
        let Some(gain) = &self.rule.gain else { return Some([None, None]) };
        let gain = Linear::of(&self.in_new_values(gain));
        let is_late = |own: &(Expr, i128)| {
            own.0.free_slots(1).iter().any(|own| !matches!(own, Slot::Global(_)))
        };
        let (late, early) = gain.terms.into_iter().partition(is_late);
        let late = self.after(&Linear { terms: late, constant: 0 }.expr())?;
        Some([Some(Linear { terms: early, constant: gain.constant }.expr()), Some(late)])
    }

    /// The guards, if each asks only about where the move ends. Stages may then lead to where no
    /// move ends, and the mover is stuck there: that must be as bad as having no move.
    fn guards_at_target(&self) -> Option<Option<Expr>> {
        (self.guards.is_empty() || !self.rules.is_scoring() && !self.rules.misere).then_some(())?;
        Some(all_of(self.guards.iter().map(|own| self.at_target(own)).collect::<Option<Vec<_>>>()?))
    }

    /// The move for one choice, if there is any.
    fn only(&self, choice: &Expr, guards: &[Expr], gain: Option<Expr>) -> MoveRule {
        let (mut rule, [from, to]) = (MoveRule { gain, ..self.rule.clone() }, self.ends());
        let place = rule.clauses.len() - 1;
        rule.clauses.extend(all_of(guards.to_vec()).map(Clause::If));
        let clauses = vec![Clause::If(from.compare(CompareOp::Le, to))];
        Replacement { clauses, value: choice.clone() }.in_move(&mut rule, place);
        rule
    }

    /// About the most choices that `rule`, the move as it was written, has at one position.
    fn most_choices(&self, rule: &MoveRule) -> u64 {
        let most = |(term, factor): &(Expr, i128)| {
            let own = rule.exprs().into_iter().flat_map(Expr::walk).find(|own| *own == term);
            let range = own.and_then(|own| where_used(self.rules, own));
            let high = range.map(|own| if *factor > 0 { own.high } else { own.low.negated() });
            high.map_or(u64::MAX, |own| own.count()).saturating_mul(factor.unsigned_abs() as u64)
        };
        let [lows, highs] = &self.bounds;
        let gaps =
            lows.iter().flat_map(|low| highs.iter().map(|high| Linear::of(high) - Linear::of(low)));
        let size = |gap: Linear| {
            gap.terms.iter().map(most).fold(gap.constant.max(0) as u64, u64::saturating_add)
        };
        gaps.map(size).min().unwrap_or(0)
    }

    /// Whether the loop is long enough to repay stages, on a line that a table can hold.
    fn is_worth(&self, rule: &MoveRule, shortest: u64) -> bool {
        let high = |range: Option<Range>| range.map_or(u64::MAX, |own| own.int().high.count());
        let variable = self.moved[0].0;
        self.most_choices(rule).min(high(in_play(self.rules, variable))) >= shortest
            && high(at_start(self.rules, variable)) <= LONGEST
    }

    /// Each step adds `way` to the choice.
    fn by_steps(&self, rule: &MoveRule, way: i128) -> Option<Stages> {
        let ([early, late], ahead) = (self.gains()?, usize::from(way > 0));
        let (first, next) = (&self.ends()[1 - ahead], Linear::of(&self.choice) + way.into());
        let room = |bound: &Expr| {
            let room = self.in_new_values(&((Linear::of(bound) - next.clone()) * way).expr());
            let [more, less] = Linear::of(&room).sides().map(|own| own.unwrap_or(0.into()));
            self.after(&less.compare(CompareOp::Le, more))
        };
        let mut onward: Vec<Expr> = self.bounds[ahead].iter().map(room).collect::<Option<_>>()?;
        // A loop whose ends are both fixed is made from few positions.
        self.bounds[1 - ahead].iter().any(|own| room(own).is_none()).then_some(())?;
        let (on_entry, at_stop, shortest) = match self.guards_at_target() {
            Some(guard) => (&[][..], guard, SHORTEST),
            None => {
                for guard in &self.guards {
                    onward.push(self.at_target(&self.next_on_path(guard, way)?)?);
                }
                (&self.guards[..], None, SHORTEST_TESTED)
            }
        };
        self.is_worth(rule, shortest).then_some(())?;
        let step = |&(variable, sign): &(usize, i128)| {
            set(
                variable,
                (Linear::of(&Expr::global(self.rules, variable)) + (sign * way).into()).expr(),
            )
        };
        Some(Stages {
            direct: Vec::new(),
            entries: vec![self.only(first, on_entry, early)],
            stops: vec![stage(rule, "stop", at_stop, Vec::new(), late)],
            onwards: vec![stage(
                rule,
                "go_on",
                all_of(onward),
                self.moved.iter().map(step).collect(),
                None,
            )],
        })
    }

    /// For a guard that tests each cell of a stretch, which grows by one cell with each step: the
    /// test of the cell that the next step adds.
    fn next_on_path(&self, guard: &Expr, way: i128) -> Option<Expr> {
        let cell = Expr::local("cell", 1, Type::Int);
        let (test, from, past) = match (call_of(Builtin::All, guard), comparison(guard)) {
            (Some([Expr { kind: ExprKind::Comprehension(test, clauses), .. }]), _) => {
                let [Clause::For(_, Domain::Range { from, to, inclusive })] = &clauses[..] else {
                    return None;
                };
                ((**test).clone(), Linear::of(from), Linear::of(to) + i128::from(*inclusive).into())
            }
            (_, Some((item, CompareOp::NotIn, row)))
                if written_length(item) == Some(1) && item.ty == row.ty =>
            {
                let ExprKind::Slice(row, Some(from), Some(to)) = &row.kind else { return None };
                (
                    (**row).clone().index(&cell).compare(CompareOp::Ne, item),
                    Linear::of(from),
                    Linear::of(to),
                )
            }
            _ => return None,
        };
        let grows = |end: &Linear, by: i128| {
            !is_chosen(&(end.clone() - Linear::of(&self.choice) * (by * way)).expr())
        };
        let new = match () {
            () if grows(&from, 0) && grows(&past, 1) => past.clone(),
            () if grows(&from, -1) && grows(&past, 0) => from.clone() - 1.into(),
            () => return None,
        };
        let scope = Scope::of_moves(self.rules).within(&self.rule.clauses);
        (!is_chosen(&test) && !has_binder(&test) && scope.is_at_most(&from.expr(), &past.expr()))
            .then(|| test.applied(&[self.choice.clone(), new.expr()], 1))
    }

    /// The block of `2 * half` places that begins at a multiple of that is known by its middle.
    fn by_blocks(&self, rule: &MoveRule) -> Option<Stages> {
        let ([(variable, sign)], place) = (self.moved[..].try_into().ok()?, self.place());
        let ([early, late], guard) = (self.gains()?, self.guards_at_target()?);
        // Each bound by itself becomes a place, so that `i + (n - i)` cancels.
        let mut places = self.bounds.clone().map(|all| {
            all.iter().map(|own| (Linear::of(own) * sign + self.offset.clone()).expr()).collect()
        });
        places.rotate_left(usize::from(sign < 0));
        let ends = tightest(&places);
        let varies =
            |own: &Expr| own.walk().filter_map(global).any(|own| own >= self.rules.param_count);
        (ends.iter().any(varies) && self.is_worth(rule, SHORTEST)).then_some(())?;

        let names = ["first", "past", "level", "low", "high"];
        let [first, past, level, low, high] =
            [0, 1, 2, 3, 4].map(|i| Expr::local(names[i], i, Type::Int));
        let named = |i: usize, value| Clause::For(names[i].into(), Domain::Let(value));
        let entry = |edge: &Expr, block: Expr| {
            let mut entry = self.rule.clone();
            let is_needed = low.clone().compare(CompareOp::Lt, &high).and((edge & 1).equals(1));
            let clauses = vec![
                named(0, ends[0].clone()),
                named(1, &ends[1] + 1),
                Clause::If(first.clone().compare(CompareOp::Lt, &past)),
                range(names[2], 1, Builtin::Bitlen.call([&past - &first])),
                named(3, ((&first - 1) >> &level) + 1),
                named(4, &past >> &level),
                Clause::If(is_needed),
            ];
            let (value, last) = (0.into(), entry.clauses.len() - 1);
            Replacement { clauses, value }.in_move(&mut entry, last);
            if let Effect::Assign(sets) = &mut entry.effect {
                sets.retain(|own| own.variable != variable);

                // It is within the range as it is. With `min`, analysis sees that too.
                let middle = Builtin::Min.call([(block * 2 + 1) << (&level - 1), &past - 1]);
                sets.push(set(variable, middle));
            }
            MoveRule { gain: early.clone(), ..entry }
        };
        let direct = |side: usize| {
            let choice = &self.ends()[side ^ usize::from(sign < 0)];
            let mut rule = self.only(choice, &self.guards, self.rule.gain.clone());
            if let Effect::Assign(sets) = &mut rule.effect {
                sets.retain(|own| own.variable != variable);
                sets.push(set(variable, ends[side].clone()));
            }
            rule
        };
        let is_pair = (&place & 1).equals(1);
        let stop = |end: Expr| {
            let there = |own: &Expr| {
                own.substitute(0, |slot| (slot == Slot::Global(variable)).then(|| end.clone()))
            };
            let guard = all_of([is_pair.clone()].into_iter().chain(guard.iter().map(there)));
            stage(rule, "stop", guard, vec![set(variable, end.clone())], late.as_ref().map(there))
        };
        let quarter = (&place & -place.clone()) >> 1;
        let half = |middle| {
            stage(rule, "halve", Some(!is_pair.clone()), vec![set(variable, middle)], None)
        };
        Some(Stages {
            direct: vec![direct(0), direct(1)],
            entries: vec![entry(&low, low.clone()), entry(&high, &high - 1)],
            stops: vec![stop(&place - 1), stop(place.clone())],
            onwards: vec![half(&place - &quarter), half(&place | &quarter)],
        })
    }
}

/// For a guard that bounds the choice: 0 if from below and 1 if from above, and the bound.
fn bound_of(guard: &Expr, choice: &Expr) -> Option<(usize, Expr)> {
    let (a, op, b) =
        comparison(guard).filter(|own| own.0.ty == Type::Int && own.2.ty == Type::Int)?;
    let gap = match op {
        CompareOp::Le | CompareOp::Lt => Linear::of(b) - Linear::of(a),
        CompareOp::Ge | CompareOp::Gt => Linear::of(a) - Linear::of(b),
        _ => return None,
    } - i128::from(matches!(op, CompareOp::Lt | CompareOp::Gt)).into();
    let sign = Some(gap.factor(choice)).filter(|own| own.abs() == 1)?;
    let bound = (Linear::of(choice) - gap * sign).expr();
    (cannot_fail(&bound) && !is_chosen(&bound)).then_some((usize::from(sign < 0), bound))
}

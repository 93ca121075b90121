//! How an emitted program searches a game, and a bound on what that costs.

mod backward;
mod cost;
mod period;
mod running;

use std::collections::BTreeSet;

use mexer_analysis::{
    Analysis, Changes, End, Facts, Fields, Interval, LONGEST, Range, Reach, Relations, always_asks,
    queries, replaced_params,
};
use mexer_lang::{
    ArithOp, Expr, ExprKind, Input, Outcome, Query, Repeat, Rules, Slot, Start, Type,
};

use mexer_table::Conflicts;

use crate::ir::Entry;
use crate::method::Measured;
pub use backward::Undo;
pub use cost::Cost;
pub use period::Repetition;
pub use running::Run;

/// These fit in 256 MB.
const MOST_CELLS: u64 = 26_000_000;
const MOST_BYTES: u64 = 210_000_000;
/// A set of rows is one word of this many bits.
const MOST_ROWS: u64 = 128;
/// An array of this many cells is made in no time.
const FEW_CELLS: u64 = 4_096;
/// An array of this many takes a few milliseconds, which a measurement that is too low would lose.
const CHEAP_CELLS: u64 = 2_000_000;
/// Filling a cell of an array is this many times quicker than finding a position by its hash.
const CELLS_PER_HASH: u64 = 30;

/// What the number of a position is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// The [code](crate::answers::code) of its outcome.
    Outcome,
    Grundy,
    Score,
}

pub enum Walk<'a> {
    /// Loops over an array, in an order in which every move leads to a cell that is filled.
    Sweep(Sweep),
    /// Retrograde analysis of an array, with each move run backwards.
    Backward(Vec<Vec<(usize, Undo<'a>)>>),
    /// From the position that is asked about. At a cycle, outcomes go on by retrograde analysis.
    DepthFirst,
    /// Over the graph of what can be reached, with its edges stored.
    Retrograde,
    /// Over the sets of rows that moves join, whose Grundy values add.
    Components(Conflicts),
}

pub struct Sweep {
    /// Whether a first pass marks what play reaches, since the rules might fail elsewhere.
    pub marks: bool,
    /// For each move, how its last loop is done away with.
    pub runs: Vec<Option<Run>>,
    /// How the first axis repeats, if it is too long to fill.
    pub repetition: Option<Repetition>,
}

/// Where the values of positions are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Array,
    /// In a hash table, by the index that an array would have.
    Packed,
    /// In a hash table, by the variables themselves.
    Whole,
}

/// An integer variable as a dimension of an array.
pub struct Axis {
    pub variable: usize,
    pub least: i64,
    /// The value that has the index 0.
    pub origin: i64,
    /// One more than the greatest value in any test.
    pub end: i64,
    /// Moves raise it, so its loop runs downwards.
    pub rises: bool,
    pub never_grows: bool,
    pub top: Top,
}

/// How far an axis goes in one test.
pub enum Top {
    End,
    /// To the value of this expression of the params.
    Ceiling(Box<Expr>),
    /// To the value at the start.
    Start,
    /// As far as has been asked so far.
    Asked,
}

pub struct Plan<'a> {
    pub walk: Walk<'a>,
    pub meaning: Meaning,
    pub layout: Layout,
    /// The variables that tell positions apart: those that moves change, and integers that queries do.
    pub keyed: Vec<usize>,
    /// The other params that queries change. They would make each key long, so the table is
    /// emptied when they do.
    pub setting: Vec<usize>,
    /// The same unless the layout is [`Layout::Whole`], the outermost loop first.
    pub axes: Vec<Axis>,
    /// Holds the number of each position.
    pub values: Interval,
    /// Holds the numbers in `best()`.
    pub choices: Interval,
    /// Whether a position may be drawn, in a game without scores.
    pub draws: bool,
    /// Whether no order was found that every move follows.
    pub may_cycle: bool,
    /// Whether one search serves all the tests of a file.
    pub shared: bool,
    /// Whether a test may ask nothing. Its params need not then be those of any position.
    pub may_be_unused: bool,
    pub relations: Relations,
    pub cost: Cost,
}

/// What is known of a game before the search is chosen.
struct Study<'s, 'a> {
    rules: &'a Rules,
    input: &'a Input,
    fields: &'s Fields,
    reach: &'s Reach,
    relations: &'s Relations,
}

impl<'a> Plan<'a> {
    /// Also records in `facts` the ranges of all that the search evaluates.
    pub fn new(
        rules: &'a Rules,
        input: &'a Input,
        fields: &Fields,
        measured: Option<Measured>,
        facts: &mut Facts,
    ) -> Self {
        let (start, starts) = fields.wanted(rules, input, facts);
        let reach = Reach::from(rules, &start, facts);
        let (relations, repetition) = period::relations(rules, input, fields, &reach, facts);
        let study = Study { rules, input, fields, reach: &reach, relations: &relations };
        let (changes, count) =
            (Changes::of(rules, facts, &relations), rules.position_variables().len());
        // A move that spares its own rows could be made for ever, which a measurement would show.
        let conflicts = Conflicts::of(rules).filter(|own| {
            let rows = reach.positions.globals[own.columns[0]].length().high.count();
            rows <= MOST_ROWS && measured.is_some_and(|own| !own.cycle)
        });
        let meaning = if conflicts.is_some() { Meaning::Grundy } else { meaning(rules, input) };
        let replaced = replaced_params(rules, input);
        let (mut keyed, setting): (Vec<_>, _) =
            replaced.iter().partition(|&&i| rules.variables[i].kind.ty() == Type::Int);
        keyed.extend(rules.param_count..rules.variables.len());
        let is_plain = replaced.is_empty() && !relations.may_fail;
        let order =
            changes.order(count, repetition.as_ref().map(|own| own.variable - rules.param_count));
        let shared = has_one_game(input);
        let one_start = !shared
            && starts == 1
            && always_asks(input)
            && matches!(input.start, Start::One(_))
            && queries(input).all(|(_, all)| all.is_empty());
        let mut axes = study.axes(
            &keyed,
            order.as_deref().unwrap_or_default(),
            &changes,
            repetition.as_ref(),
            one_start,
        );
        let cells = axes.as_ref().map_or(u64::MAX, count_cells);
        let longest = axes.as_ref().map_or(cells, |axes| study.longest_play(axes, &changes));
        let values = study.values(meaning, longest);
        let draws = meaning == Meaning::Outcome
            && (order.is_none()
                || rules.endings.iter().any(|ending| ending.outcome == Outcome::Draw));
        let is_sparse =
            measured.is_some_and(|own| own.positions.saturating_mul(CELLS_PER_HASH) < cells);
        let fits = cells <= MOST_CELLS && cells * Entry::holding(&values).bytes() <= MOST_BYTES;
        let is_dense = fits
            && replaced.is_empty()
            && (cells <= FEW_CELLS || !is_sparse || repetition.is_some());
        let cycles = meaning == Meaning::Outcome && order.is_none();
        let walk = match &axes {
            _ if let Some(conflicts) = conflicts => Walk::Components(conflicts),
            Some(axes) if is_dense && order.is_some() && (is_plain || one_start) => {
                let mut run =
                    |rule| study.run(rule, axes, meaning, facts).filter(|_| is_plain && !draws);
                Walk::Sweep(Sweep {
                    marks: !is_plain,
                    runs: rules.moves.iter().map(&mut run).collect(),
                    repetition,
                })
            }
            Some(axes)
                if is_dense
                    && cycles
                    && is_plain
                    && let Some(moves) = study.undone(axes) =>
            {
                Walk::Backward(moves)
            }
            _ if cycles && measured.is_some_and(|own| own.cycle) => Walk::Retrograde,
            _ => Walk::DepthFirst,
        };
        // An array that is made for each of many tests must be only as large as the test needs.
        let is_lean = |axes: &Vec<Axis>| {
            let fixed = axes.iter().filter(|axis| matches!(axis.top, Top::End));
            shared || matches!(input.repeat, Repeat::Once) || count_cells(fixed) <= FEW_CELLS
        };
        let is_cheap = cells <= CHEAP_CELLS && replaced.is_empty();
        let layout = match &walk {
            Walk::Sweep(_) | Walk::Backward(_) => Layout::Array,
            _ if (is_dense || is_cheap) && axes.as_ref().is_some_and(is_lean) => Layout::Array,
            _ if cells < 1 << 62 => Layout::Packed,
            _ => Layout::Whole,
        };
        match layout {
            Layout::Array => {}
            Layout::Packed => axes.iter_mut().flatten().for_each(|axis| axis.top = Top::End),
            Layout::Whole => axes = None,
        }
        let mut plan = Self {
            walk,
            meaning,
            layout,
            keyed,
            setting,
            axes: axes.unwrap_or_default(),
            values,
            choices: reach.choices.clone(),
            draws,
            may_cycle: order.is_none(),
            shared,
            may_be_unused: !always_asks(input),
            relations: Relations::default(),
            cost: Cost::default(),
        };
        plan.record(&study, facts);
        plan.cost = Cost::of(&plan, &study, starts, measured);
        Self { relations, ..plan }
    }

    /// Notes the integers that the search holds beside those of the rules.
    fn record(&self, study: &Study<'_, 'a>, facts: &mut Facts) {
        let env = &study.reach.positions;
        facts.hold(
            &self
                .values
                .apply(ArithOp::Mul, &Interval::point(2))
                .apply(ArithOp::Add, &study.reach.gains.abs()),
        );
        if self.layout != Layout::Whole {
            facts.hold(&Interval::point(count_cells(&self.axes)));
        }
        let mut analysis =
            Analysis::new(facts, &study.rules.helpers, &env.globals[..study.rules.param_count]);
        for axis in &self.axes {
            if let Top::Ceiling(ceiling) = &axis.top {
                analysis.range(ceiling, env);
            }
        }
    }
}

fn meaning(rules: &Rules, input: &Input) -> Meaning {
    let is_sum = rules.splits() || matches!(input.start, Start::Split(_));
    match is_sum || queries(input).any(|(query, _)| query == Query::Grundy) {
        _ if rules.is_scoring() => Meaning::Score,
        true => Meaning::Grundy,
        false => Meaning::Outcome,
    }
}

fn count_cells<'x>(axes: impl IntoIterator<Item = &'x Axis>) -> u64 {
    axes.into_iter().map(|axis| axis.end.abs_diff(axis.origin)).fold(1, u64::saturating_mul)
}

impl Study<'_, '_> {
    /// A bound on the moves of a play that never returns to a position. Until a variable that goes
    /// only one way changes, the others cannot have the same values twice.
    fn longest_play(&self, axes: &[Axis], changes: &Changes) -> u64 {
        let (one_way, others): (Vec<&Axis>, Vec<&Axis>) = axes.iter().partition(|axis| {
            let own = axis.variable.checked_sub(self.rules.param_count);
            own.is_none_or(|own| changes.never_grows(own) || changes.never_falls(own))
        });
        let steps = one_way.iter().map(|axis| count_cells([*axis]).saturating_sub(1));
        steps.fold(1, u64::saturating_add).saturating_mul(count_cells(others))
    }

    fn values(&self, meaning: Meaning, moves: u64) -> Interval {
        let Reach { gains, payoffs, successors, .. } = self.reach;
        match meaning {
            Meaning::Outcome => Interval::up_to(End::at(2)),
            // No mex passes the options that there is memory for.
            Meaning::Grundy => Interval::up_to(End::at(*successors.min(&(LONGEST / 2)))),
            Meaning::Score => {
                let way = gains.abs().apply(ArithOp::Mul, &Interval::point(moves.min(LONGEST)));
                let most = way.apply(ArithOp::Add, &payoffs.abs()).join(&Interval::point(1));
                most.join(&most.negated())
            }
        }
    }

    fn range(&self, of_params: &Expr) -> Range {
        let (env, facts) = (&self.reach.positions, &mut Facts::default());
        let params = &env.globals[..self.rules.param_count];
        Analysis::new(facts, &self.rules.helpers, params).range(of_params, env)
    }

    /// `None` unless all are integers with bounds of 64 bits.
    fn axes(
        &self,
        keyed: &[usize],
        order: &[(usize, bool)],
        changes: &Changes,
        repetition: Option<&Repetition>,
        one_start: bool,
    ) -> Option<Vec<Axis>> {
        let first = self.rules.param_count;
        let axis = |&variable: &usize| {
            let Range::Int(range) = &self.reach.positions.globals[variable] else { return None };
            let small = |n: &mexer_lang::Int| n.to_i64().filter(|_| n.bits() < 62);
            let (least, own) = (small(range.least()?)?, variable.checked_sub(first));
            let repeats = repetition.filter(|own| own.variable == variable);
            let end = match repeats {
                Some(repetition) => repetition.most,
                None => small(range.greatest()?)? + 1,
            };
            let never_grows = own.is_some_and(|own| changes.never_grows(own));
            let ceiling = own.and_then(|own| self.relations.ceilings[own].clone());
            // What the relations say holds only under the ceiling, so no loop may pass it.
            let is_binding = |ceiling: &Expr| self.range(ceiling).int().low < End::at(end - 1);
            let top = match ceiling {
                _ if repeats.is_some() => Top::Asked,
                _ if end - least <= 4 && !ceiling.as_ref().is_some_and(is_binding) => Top::End,
                _ if never_grows && one_start && repetition.is_none() => Top::Start,
                Some(ceiling) => Top::Ceiling(ceiling.into()),
                None if never_grows && repetition.is_none() && end > 64 => Top::Asked,
                None => Top::End,
            };
            let origin =
                if (0..=end / 4).contains(&least) || repeats.is_some() { 0 } else { least };
            let rises = own.is_some_and(|own| order.contains(&(own, true)));
            Some(Axis { variable, least, origin, end, rises, never_grows, top })
        };
        let mut axes = keyed.iter().map(axis).collect::<Option<Vec<_>>>()?;
        axes.sort_by_key(|axis| {
            order.iter().position(|way| way.0 + first == axis.variable).unwrap_or(order.len())
        });
        Some(axes)
    }
}

/// The position variables that `expr` names.
fn variables_read(rules: &Rules, expr: &Expr) -> BTreeSet<usize> {
    (rules.param_count..rules.variables.len()).filter(|&i| expr.mentions(Slot::Global(i))).collect()
}

/// Whether a file has several tests, and they all have the same params.
pub fn has_one_game(input: &Input) -> bool {
    let in_header: usize = input.header.iter().map(|read| read.fields().len()).sum();
    let per_test =
        |expr: &Expr| matches!(expr.kind, ExprKind::Var(_, Slot::Field(i)) if i >= in_header);
    !matches!(input.repeat, Repeat::Once)
        && !input.params.iter().flatten().flat_map(Expr::walk).any(per_test)
}

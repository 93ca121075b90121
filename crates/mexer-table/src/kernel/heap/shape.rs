//! Recognises games on one heap whose moves, past some size, take a fixed amount or cut in two.

use std::ops::ControlFlow;

use mexer_lang::{Effect, Evaluator, MoveRule, Rules, Value};

use super::monotone::is_upward_closed;
use crate::kernel::job::Job;
use crate::linear::{Linear, Piece, Reading};

/// The most heaps that may be left to general search.
const LONGEST_PREFIX: usize = 2048;
/// A longer range of amounts is quicker as a sliding window.
const LONGEST_RANGE: usize = 64;
const HEAP: usize = 0;

/// The moves that remove `removed` and leave two heaps, the smaller of at least `least`, that
/// differ by at least `gap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    pub(super) removed: usize,
    pub(super) least: usize,
    pub(super) gap: usize,
}

/// The moves of the heaps from `prefix` on.
#[derive(Debug, Default)]
pub(super) struct Shape {
    /// The least heap that is a position.
    pub(super) first: usize,
    pub(super) prefix: usize,
    /// The amounts that may be taken, ascending.
    pub(super) takes: Vec<usize>,
    pub(super) cuts: Vec<Cut>,
}

impl Shape {
    /// `None` if the game has another shape.
    pub(super) fn of(job: &Job) -> Option<Self> {
        let (true, &[size]) = (job.convex && job.rules.param_count == 0, &job.grid.sizes[..])
        else {
            return None;
        };
        let (Some(first), None) = job.domain.range(&Linear::variable(HEAP)) else { return None };
        let mut shape = Self { first: first as usize, prefix: first as usize, ..Self::default() };
        for ending in &job.rules.endings {
            for case in
                Reading::new(1, 0)?.restrict(&vec![job.domain.clone()], &ending.condition)?
            {
                shape.begin_at(case.range(&Linear::variable(HEAP)).1? + 1);
            }
        }
        for (rule, pieces) in job.rules.moves.iter().zip(&job.pieces) {
            match pieces {
                Some(pieces)
                    if matches!(rule.effect, Effect::Split(_))
                        || pieces.iter().all(|p| p.choices.is_empty()) =>
                {
                    pieces.iter().try_for_each(|piece| {
                        shape.add_piece(&piece.within(&job.domain, 1)?, size)
                    })?;
                }
                Some(_) => shape.add_amounts(job, rule, LONGEST_RANGE)?,
                None => shape.add_amounts(job, rule, usize::MAX)?,
            }
        }
        shape.tidy(job.rules, size);
        (shape.prefix <= LONGEST_PREFIX).then_some(shape)
    }

    fn begin_at(&mut self, heap: i64) {
        self.prefix = self.prefix.max(heap.max(0) as usize);
    }

    fn tidy(&mut self, rules: &Rules, size: usize) {
        self.takes.retain(|&amount| amount < size);
        self.takes.sort_unstable();
        self.takes.dedup();
        self.cuts.sort_unstable();
        self.cuts.dedup_by(|cut, kept| cut.removed == kept.removed && cut.gap >= kept.gap);
        if rules.misere {
            // Every later heap has a move, so misère play makes no difference there.
            self.begin_at((self.first + self.takes.first().unwrap_or(&size)) as i64);
        }
        self.prefix = self.prefix.min(size);
    }

    fn add_piece(&mut self, piece: &Piece, size: usize) -> Option<()> {
        let heap = Linear::variable(HEAP);
        let (least, most) = piece.polyhedron.range(&heap);
        match (most, &piece.results[..], &piece.choices[..]) {
            _ if least? >= size as i64 => {}
            (Some(most), ..) => self.begin_at(most + 1),
            (None, [left], []) => {
                let amount = heap.minus(left)?.as_constant().filter(|&amount| amount > 0)?;
                if least? > amount + self.first as i64 {
                    self.begin_at(least?);
                }
                self.takes.push(amount as usize);
            }
            (None, [a, b], &[choice]) => {
                let removed =
                    heap.minus(a)?.minus(b)?.as_constant().filter(|&removed| removed >= 0)?;
                let sign = Some(a.coefficient(choice)).filter(|sign| sign.abs() == 1)?;
                let value = Linear::variable(choice).minus(&a.without(choice))?.times(sign)?;
                self.add_cut(&piece.substitute(choice, &value)?, choice, removed)?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Adds a piece that leaves the heaps `a` and `b = n - removed - a`.
    fn add_cut(&mut self, piece: &Piece, a: usize, removed: i64) -> Option<()> {
        let (mut least_a, mut least_b, mut lead_a, mut lead_b) = (0, 0, None, None);
        for form in piece.polyhedron.pruned(&Default::default()).forms() {
            match (form.coefficient(HEAP), form.coefficient(a)) {
                (1, 0) => self.begin_at(-form.constant),
                (0, 1) => least_a = -form.constant,
                (1, -1) => least_b = -form.constant - removed,
                (-1, 2) => lead_a = Some(removed - form.constant),
                (1, -2) => lead_b = Some(-form.constant - removed),
                _ => return None,
            }
        }
        let (least, lead) = match (lead_a, lead_b) {
            (None, None) => (least_a.min(least_b), 0),
            (Some(lead), None) => (least_b, lead),
            (None, Some(lead)) => (least_a, lead),
            (Some(_), Some(_)) => return None,
        };
        if least_a != least_b || lead < 0 {
            self.begin_at(2 * least_a.max(least_b) + removed + lead.abs());
        }
        let cut =
            Cut { removed: removed as usize, least: least as usize, gap: lead.max(0) as usize };
        (removed + least > 0).then(|| self.cuts.push(cut))
    }

    /// Lists the amounts of a move at the largest heap. A choice that is legal at one heap is
    /// legal at all larger ones, so one more test shows that it is legal wherever it fits.
    fn add_amounts(&mut self, job: &Job, rule: &MoveRule, most: usize) -> Option<()> {
        let top = job.grid.cells - 1;
        (is_upward_closed(rule) && top >= self.first).then_some(())?;
        let mut rules = job.rules.clone();
        rules.moves = vec![rule.clone()];
        let (mut lister, mut tester) =
            (Evaluator::new(&rules, job.budget), Evaluator::new(&rules, job.budget));
        let mut count = 0;
        let mut add = |choice: &[Value], left: &Value| {
            count += 1;
            let amount =
                top.checked_sub(left.as_int()?.to_usize()?).filter(|&n| n > 0 && count <= most)?;
            let fits = amount + self.first;
            let mut heap = fits;
            while tester.play(&[Value::int(heap)], 0, choice).ok()?.is_err() {
                heap = Some(2 * heap).filter(|&heap| heap <= LONGEST_PREFIX)?;
                self.begin_at(heap as i64);
            }
            self.takes.push(amount);
            Some(())
        };
        let failed = lister.for_each_move(&[Value::int(top)], |next| {
            add(&next.choice, &next.to[0][0]).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        failed.ok()?.is_none().then_some(())
    }
}

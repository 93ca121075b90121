//! The parts of decision lists: guards, which are conditions, and answers, which are formulas
//! for the label. Both come from enumerated terms, and are known by their rows in the sample.

use mexer_lang::{Budget, Exhausted, Fuel};
use rustc_hash::FxHashMap;

use super::bank::{Bank, Entry, Limits, Role};
use super::index::TermIndex;
use super::leaves::number_cost;
use super::mask::Mask;
use super::penalty::Penalties;
use super::plan::Plan;
use super::sample::Sample;
use super::term::{Binary, Node, Relation, Term, UNDEFINED};

/// The work of filing one condition.
const CONDITION: Fuel = Fuel(700);

#[derive(Default)]
pub(super) struct Pool {
    /// Pairs of a condition and its negation, with the rows where each is true.
    pub(super) guards: TermIndex,
    /// Formulas for the label, with the rows where each is wrong.
    pub(super) answers: TermIndex,
}

#[derive(Clone, Copy)]
enum Test {
    Equal(i64),
    AtMost(i64),
    Even,
}

/// A test of a term.
struct Atom {
    term: Term,
    test: Test,
    cost: u32,
    /// Where it is true, and where it is false.
    rows: [Mask; 2],
    /// The same for a test and its negation.
    key: u64,
}

impl Atom {
    fn condition(&self) -> Term {
        match self.test {
            Test::Equal(number) => self.term.equals(number),
            Test::AtMost(number) => self.term.compare(Relation::AtMost, number),
            Test::Even => self.term.binary(Binary::Mod, 2).equals(0),
        }
    }
}

/// The tests of a term that split the sample. Only `rich` terms are compared with numbers above 1.
fn atoms(entry: &Entry, price: u32, rich: bool, penalties: &Penalties) -> Vec<Atom> {
    const LOWEST: i64 = -2;
    const HIGHEST: i64 = 17;
    // Slot 0 is for undefined rows, and the next and the last for all low and all high values.
    let mut slots = [Mask::default(); (HIGHEST - LOWEST + 2) as usize];
    for (row, &value) in entry.values.iter().enumerate() {
        let slot = (value.clamp(LOWEST, HIGHEST) - LOWEST + 1) * i64::from(value != UNDEFINED);
        slots[slot as usize].insert(row);
    }
    let defined = slots[1..].iter().fold(Mask::default(), |all, &slot| all | slot);
    let modulus = entry.term.modulus();
    let (equality, order) = (penalties.test(&entry.term, false), penalties.test(&entry.term, true));
    let base = price - u32::from(matches!(*entry.term, Node::Binary(Binary::Sub, ..)));
    let mut atoms = Vec::new();
    let mut add = |test, own: u32, yes: Mask| {
        if !yes.is_empty() && yes != defined {
            atoms.push(Atom {
                term: entry.term.clone(),
                test,
                cost: base + own,
                rows: [yes, defined - yes],
                key: key(yes).wrapping_add(key(defined - yes)),
            });
        }
    };
    let mut at_most = slots[1];
    for number in LOWEST + 1..if rich { HIGHEST } else { 2 } {
        let equal = slots[(number - LOWEST + 1) as usize];
        at_most = at_most | equal;
        let own = match (number, modulus) {
            (0, _) => 1,
            (_, Some(modulus)) => 1 + modulus.ilog2(),
            (1, None) => 2,
            _ => 1 + number_cost(number),
        };
        if number >= 0 {
            add(Test::Equal(number), own + equality, equal);
        }
        if rich || number == 0 {
            add(Test::AtMost(number), own + 1 + order, at_most);
        }
    }
    add(
        Test::Even,
        2 + penalties.residue(&entry.term),
        Mask::of(&entry.values, |value| value & 1 == 0) & defined,
    );
    atoms
}

/// The cheapest of the things that have each key, in order of arrival.
struct Cheapest<T> {
    places: FxHashMap<u64, usize>,
    things: Vec<(u32, T)>,
}

impl<T> Cheapest<T> {
    fn new() -> Self {
        Self { places: FxHashMap::default(), things: Vec::new() }
    }

    fn offer(&mut self, key: u64, cost: u32, thing: T) {
        let place = *self.places.entry(key).or_insert(self.things.len());
        match self.things.get_mut(place) {
            None => self.things.push((cost, thing)),
            Some(held) if cost < held.0 => *held = (cost, thing),
            Some(_) => {}
        }
    }

    /// The places of the things, cheapest first.
    fn by_cost(&self) -> impl Iterator<Item = usize> {
        let mut order: Vec<(u32, usize)> =
            self.things.iter().map(|thing| thing.0).zip(0..).collect();
        order.sort_unstable();
        order.into_iter().map(|(_, place)| place)
    }
}

fn key(rows: Mask) -> u64 {
    super::bank::fingerprint(&rows.0.map(|word| word as i64))
}

fn wrong_rows(values: &[i64], sample: &Sample) -> Mask {
    let mut wrong = Mask::default();
    let pairs = values.chunks(64).zip(sample.frame.labels.chunks(64));
    for (word, (values, labels)) in wrong.0.iter_mut().zip(pairs) {
        for (bit, (value, label)) in values.iter().zip(labels).enumerate() {
            *word |= u64::from(value != label) << bit;
        }
    }
    wrong
}

impl Pool {
    /// Enumerates terms over the leaves. Both indexes, and the kept terms that are returned too,
    /// come out in order of cost, which now includes the penalties.
    pub(super) fn enumerate(
        leaves: Vec<Entry>,
        sample: &Sample,
        plan: &Plan,
        penalties: &Penalties,
        budget: &Budget,
    ) -> Result<(Self, Vec<Entry>), Exhausted> {
        let (mut guards, mut answers) = (Cheapest::new(), Cheapest::new());
        let digest = |entry: &Entry, kept| {
            let price = entry.cost + penalties.total(&entry.term);
            let is_answer = !sample.is_bool && entry.role != Role::Constant;
            let answer = is_answer.then(|| (entry.term.clone(), wrong_rows(&entry.values, sample)));
            // With integer labels, guards are seldom long.
            let atoms = if kept || sample.is_bool {
                atoms(entry, price, kept, penalties)
            } else {
                Vec::new()
            };
            (price, atoms, answer.filter(|(_, wrong)| (sample.all - *wrong).len() >= 4))
        };
        let mut collect = |(cost, atoms, answer): (u32, Vec<Atom>, Option<(Term, Mask)>)| {
            for atom in atoms {
                guards.offer(atom.key, atom.cost, atom);
            }
            if let Some(answer) = answer {
                answers.offer(key(answer.1), cost, answer);
            }
        };
        let limits =
            Limits { cost: 30, tried: plan.terms, kept: plan.kept, least_role: Role::Param };
        let bank = Bank::grow(leaves, limits, budget, &digest, &mut collect)?;
        let mut pool = Self::default();
        pool.guards.reserve(2 * guards.things.len());
        for (index, place) in guards.by_cost().enumerate() {
            if index % 256 == 0 {
                budget.spend(CONDITION * 256)?;
            }
            let (cost, atom) = &guards.things[place];
            pool.add_condition(&atom.condition(), *cost, atom.rows, index < 4 * plan.kept, sample);
        }
        for (cost, (term, wrong)) in answers.by_cost().map(|place| &answers.things[place]) {
            pool.answers.push(term.clone(), *cost, *wrong);
        }
        Ok((pool, bank.surcharged(|term| penalties.total(term))))
    }

    fn add_condition(
        &mut self,
        term: &Term,
        cost: u32,
        rows: [Mask; 2],
        answers: bool,
        sample: &Sample,
    ) {
        self.guards.push_pair(term, cost, rows);
        if sample.is_bool && answers {
            let truths = sample.classes.iter().find(|class| class.0 == 1).map(|class| class.1);
            let truths = truths.unwrap_or_default();
            let wrong = |yes: Mask, no: Mask| sample.all - ((yes & truths) | (no - truths));
            self.answers.push_pair(term, cost, [wrong(rows[0], rows[1]), wrong(rows[1], rows[0])]);
        }
    }

    /// Adds any formula: a condition, or an integer if the labels are integers.
    pub(super) fn add(&mut self, term: &Term, cost: u32, sample: &Sample) {
        let values = sample.frame.values(term);
        if term.is_condition() {
            let rows = [1, 0].map(|truth| Mask::of(&values, |value| value == truth));
            self.add_condition(term, cost, rows, true, sample);
        } else {
            self.answers.push(term.clone(), cost, wrong_rows(&values, sample));
        }
    }

    /// The answers that are just a label.
    pub(super) fn constants(sample: &Sample) -> TermIndex {
        let mut terms = TermIndex::default();
        for &(label, rows) in &sample.classes {
            let (term, cost) = match sample.is_bool {
                true => (Node::Truth(label == 1), 1),
                false => (Node::Number(label), number_cost(label)),
            };
            terms.push(term.into(), cost, sample.all - rows);
        }
        terms
    }
}

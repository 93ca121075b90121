//! Bottom-up enumeration of integer terms, cheapest first, keeping one term for each column of
//! values. The number of terms roughly doubles with each unit of cost.

use mexer_lang::{Budget, Exhausted, Fuel};
use rustc_hash::FxHashSet;

use super::parallel;
use super::term::{Binary, Term, UNDEFINED, Unary};

/// The work of building one term, besides its values; and of each value.
const TERM: Fuel = Fuel(400);
const VALUE: Fuel = Fuel(5);
/// A batch has at most this many terms, and about this many values.
const BATCH: (usize, usize) = (1024, 1 << 19);

/// What a term's value depends on. It sets the cost of using the term as an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Constant,
    Param,
    Varying,
}

const ROLES: [Role; 3] = [Role::Varying, Role::Param, Role::Constant];

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) term: Term,
    pub(super) cost: u32,
    pub(super) role: Role,
    pub(super) values: Vec<i64>,
}

const UNARY: [(Unary, u32); 19] = [
    (Unary::Popcount, 5),
    (Unary::Ctz, 5),
    (Unary::Bitlen, 5),
    (Unary::Square, 5),
    (Unary::Triangle, 5),
    (Unary::Pronic, 5),
    (Unary::Pairs, 7),
    (Unary::Isqrt, 6),
    (Unary::Omega, 6),
    (Unary::LowBit, 6),
    (Unary::Golden, 6),
    (Unary::OddPart, 7),
    (Unary::LeastFibonacci, 7),
    (Unary::TriangleRoot, 8),
    (Unary::Diagonal, 8),
    (Unary::PowerOfTwo, 8),
    (Unary::LeastPrime, 8),
    (Unary::Divisors, 9),
    (Unary::DigitSum, 9),
];

const BINARY: [Binary; 13] = {
    use Binary::*;
    [Mod, Add, Sub, Div, Xor, Min, Max, Distance, Mul, Or, And, Gcd, ShiftRight]
};

/// What the operator adds to the cost of its operands, if it is allowed on them.
fn operator_cost(op: Binary, left: Role, right: Role) -> Option<u32> {
    use {Binary::*, Role::*};
    if op.is_symmetric() && left < right {
        return None;
    }
    match (op, left, right) {
        (_, Constant, Constant) => None,
        (Add, Param, _) => Some(0),
        (Add, ..) | (Sub, Varying | Param, _) => Some(2),
        (Sub, Constant, _) => Some(4),
        (_, Constant, _) => None,
        (Mod, Varying, Constant | Param) | (Mod, Param, Constant) => Some(1),
        (Mod | Div, Param, Param) => Some(3),
        (Div, Varying, Constant | Param) | (Div | Mul, _, Constant) => Some(2),
        (Mod | Div, ..) => Some(4),
        (Min | Max, _, Constant) => Some(5),
        (Distance, Varying, Constant) => Some(1),
        (_, _, Constant) => None,
        (Xor, Varying, Varying) | (Min | Max | Distance, ..) => Some(3),
        (Mul, ..) | (And | Or, Varying, Varying) => Some(4),
        (Xor | And | Or | Gcd, ..) => Some(6),
        (ShiftRight, ..) => Some(7),
    }
}

/// Whether a constant operand can make a difference.
fn is_useful(op: Binary, constant: Option<i64>) -> bool {
    match op {
        Binary::Mul | Binary::Div | Binary::Mod => constant.is_none_or(|number| number >= 2),
        Binary::Distance => constant.is_none_or(|number| number == 0),
        _ => constant != Some(0) || op == Binary::Max,
    }
}

enum Production {
    Seed(Entry),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

/// Where enumeration stops.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) cost: u32,
    /// Terms to evaluate. Seeds are always evaluated.
    pub(super) tried: usize,
    /// Terms to keep.
    pub(super) kept: usize,
    /// Only terms of this role or a later one are built.
    pub(super) least_role: Role,
}

#[derive(Default)]
pub(super) struct Bank {
    /// The kept terms, cheapest first.
    pub(super) entries: Vec<Entry>,
    /// Indices of `entries`, by cost and role.
    levels: Vec<[Vec<usize>; 3]>,
    seen: FxHashSet<u64>,
}

/// A hash of a column of values. Four lanes keep the multiplier busy.
pub(super) fn fingerprint(values: &[i64]) -> u64 {
    let mix =
        |hash: u64, value: u64| (hash ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let (blocks, rest) = values.as_chunks::<4>();
    let mut lanes = [1, 2, 3, 4];
    for block in blocks {
        lanes = std::array::from_fn(|lane| mix(lanes[lane], block[lane] as u64));
    }
    lanes.into_iter().chain(rest.iter().map(|&value| value as u64)).fold(0, mix)
}

/// Whether the column has two different values, and is defined on a fair share of its rows.
pub(super) fn varies(values: &[i64]) -> bool {
    let mut defined = values.iter().filter(|&&value| value != UNDEFINED);
    let first = defined.next();
    defined.clone().any(|value| Some(value) != first) && defined.nth(values.len() / 8).is_some()
}

impl Bank {
    /// Enumerates terms over the seeds. Each new term, kept or not, goes through `digest` in
    /// parallel, and the results go to `collect` in order of cost.
    pub(super) fn grow<T: Send>(
        mut seeds: Vec<Entry>,
        limits: Limits,
        budget: &Budget,
        digest: &(dyn Fn(&Entry, bool) -> T + Sync),
        collect: &mut (dyn FnMut(T) + Send),
    ) -> Result<Self, Exhausted> {
        let mut bank = Self::default();
        seeds.sort_by_key(|seed| seed.cost);
        let width = seeds.first().map_or(0, |seed| seed.values.len());
        let batch_size = (BATCH.1 / width.max(1)).clamp(1, BATCH.0);
        let mut seeds = seeds.into_iter().peekable();
        let (mut left, mut digests) = (limits.tried, Vec::new());
        for cost in 0..=limits.cost {
            let derived = bank.productions(cost, left, limits.least_role);
            left -= derived.len();
            let due = std::iter::from_fn(|| seeds.next_if(|seed| seed.cost <= cost));
            let mut productions = due.map(Production::Seed).chain(derived).peekable();
            bank.levels.push(Default::default());
            while productions.peek().is_some() {
                let batch: Vec<Production> = productions.by_ref().take(batch_size).collect();
                budget.spend((TERM + VALUE.times(width)).times(batch.len()))?;
                let keeps = bank.entries.len() < limits.kept;
                let evaluate = |at: usize| {
                    let (hash, entry) = bank.evaluate(&batch[at], cost)?;
                    Some((hash, digest(&entry, keeps), keeps.then_some(entry)))
                };
                // One batch is collected while the next is evaluated.
                let ((), evaluated): ((), Vec<_>) = rayon::join(
                    || digests.drain(..).for_each(&mut *collect),
                    || parallel::map(batch.len(), 32, &evaluate),
                );
                for (hash, digested, entry) in evaluated.into_iter().flatten() {
                    if bank.seen.insert(hash) {
                        digests.push(digested);
                        bank.keep(entry);
                    }
                }
            }
        }
        digests.into_iter().for_each(collect);
        Ok(bank)
    }

    /// The kept terms, each at a higher cost, cheapest first.
    pub(super) fn surcharged(self, surcharge: impl Fn(&Term) -> u32) -> Vec<Entry> {
        let mut entries = self.entries;
        entries.iter_mut().for_each(|entry| entry.cost += surcharge(&entry.term));
        entries.sort_by_key(|entry| entry.cost);
        entries
    }

    fn keep(&mut self, entry: Option<Entry>) {
        if let Some(entry) = entry {
            self.levels[entry.cost as usize][entry.role as usize].push(self.entries.len());
            self.entries.push(entry);
        }
    }

    fn level(&self, cost: Option<u32>, role: Role) -> &[usize] {
        cost.and_then(|cost| self.levels.get(cost as usize)).map_or(&[], |at| &at[role as usize])
    }

    /// The first `most` ways to build a term of this cost from kept terms.
    fn productions(&self, cost: u32, most: usize, least_role: Role) -> Vec<Production> {
        let mut productions = Vec::new();
        for (op, own) in UNARY {
            for (role, extra) in [(Role::Varying, 0), (Role::Param, 2)]
                .into_iter()
                .filter(|(role, _)| *role >= least_role)
            {
                productions.extend(
                    self.level(cost.checked_sub(own + extra), role)
                        .iter()
                        .map(|&a| Production::Unary(op, a)),
                );
            }
        }
        let roles = ROLES.map(|left| ROLES.map(|right| (left, right)));
        for op in BINARY {
            for &(left, right) in
                roles.as_flattened().iter().filter(|(left, right)| *left.max(right) >= least_role)
            {
                let room = most.saturating_sub(productions.len());
                productions.extend(
                    self.pairs(op, (left, right), cost)
                        .take(room)
                        .map(|(a, b)| Production::Binary(op, a, b)),
                );
            }
        }
        productions.truncate(most);
        productions
    }

    fn pairs(
        &self,
        op: Binary,
        roles: (Role, Role),
        cost: u32,
    ) -> impl Iterator<Item = (usize, usize)> {
        let operands = operator_cost(op, roles.0, roles.1).and_then(|own| cost.checked_sub(own));
        let unordered = op.is_symmetric() && roles.0 == roles.1;
        let useful = move |&at: &usize| is_useful(op, self.entries[at].term.as_number());
        let all = (1..operands.unwrap_or(0)).flat_map(move |right_cost| {
            let lefts = self.level(operands.map(|both| both - right_cost), roles.0);
            let rights = self.level(Some(right_cost), roles.1).iter().copied().filter(useful);
            rights.flat_map(move |b| lefts.iter().map(move |&a| (a, b)))
        });
        all.filter(move |&(a, b)| if unordered { a < b } else { a != b })
    }

    /// The term of a production with the hash of its values, unless it is dull or not new.
    fn evaluate(&self, production: &Production, cost: u32) -> Option<(u64, Entry)> {
        let is_new = |values: &[i64], role| {
            let hash = (role == Role::Constant || varies(values)).then(|| fingerprint(values));
            hash.filter(|hash| !self.seen.contains(hash))
        };
        match *production {
            Production::Seed(ref entry) => {
                Some((is_new(&entry.values, entry.role)?, entry.clone()))
            }
            Production::Unary(op, a) => {
                let Entry { term, role, values, .. } = &self.entries[a];
                let values = op.apply(values);
                Some((
                    is_new(&values, *role)?,
                    Entry { term: term.unary(op), cost, role: *role, values },
                ))
            }
            Production::Binary(op, a, b) => {
                let (a, b) = (&self.entries[a], &self.entries[b]);
                let (role, values) = (a.role.max(b.role), op.apply(&a.values, &b.values));
                let hash = is_new(&values, role)?;
                Some((hash, Entry { term: a.term.binary(op, b.term.clone()), cost, role, values }))
            }
        }
    }
}

//! Numbers the small positions in ascending order, without gaps.

use mexer_lang::{Kind, Position, Value, Variable};

use crate::compiled::Machine;

/// The most positions, and the most entries in the tables of one variable.
const MOST_POSITIONS: usize = 1 << 28;
const MOST_ENTRIES: usize = 1 << 16;
/// Among this many, a walk beats a binary search, since neighbouring ranks take the same branches.
const FEW_DIGITS: usize = 32;

/// The lists, bags or texts up to a length, as the nodes of a tree in preorder.
#[derive(Clone, Debug)]
struct Tree {
    /// For each place and digit, how many nodes lie under the smaller digits there.
    before: Vec<Vec<usize>>,
    /// Whether a digit is never less than the one before.
    sorted: bool,
    /// The letters of a text, ascending.
    letters: Option<Vec<i64>>,
}

impl Tree {
    /// The tree and its number of nodes.
    fn new(kind: &Kind, size: usize, length: usize) -> Option<(Self, usize)> {
        let mut letters = if let Kind::Text(Some(all)) = kind {
            Some(all.iter().map(|&c| c as i64).collect::<Vec<_>>())
        } else {
            None
        };
        letters.iter_mut().for_each(|letters| letters.sort_unstable());
        let (base, sorted) =
            (letters.as_ref().map_or(size, Vec::len), matches!(kind, Kind::Bag(_)));
        (base.checked_add(1)?.checked_mul(length + 1)? <= MOST_ENTRIES).then_some(())?;
        let (mut before, mut below) = (Vec::new(), vec![0; base + 1]);
        for _ in 0..length {
            let mut sums = vec![0];
            for digit in 0..base {
                sums.push(sums[digit] + 1 + below[base] - if sorted { below[digit] } else { 0 });
            }
            below = Some(sums).filter(|sums| sums[base] < MOST_POSITIONS)?;
            before.push(below.clone());
        }
        before.reverse();
        Some((Self { before, sorted, letters }, 1 + below[base]))
    }

    #[inline]
    fn rank(&self, items: &[i64]) -> Option<usize> {
        let (mut rank, mut least) = (items.len(), 0);
        for (&item, before) in items.iter().zip(self.before.get(..items.len())?) {
            let digit = match &self.letters {
                None => Some(item as usize).filter(|&digit| digit < before.len() - 1)?,
                Some(letters) => letters.binary_search(&item).ok()?,
            };
            rank += before[digit].checked_sub(before[least])?;
            least = if self.sorted { digit } else { 0 };
        }
        Some(rank)
    }

    #[inline]
    fn unrank(&self, mut rank: usize, items: &mut Vec<i64>) {
        let mut least = 0;
        for before in &self.before {
            let Some(under) = rank.checked_sub(1) else { return };
            let target = under + before[least];
            let digit = match before.len() <= FEW_DIGITS {
                true => least + before[least + 1..].iter().take_while(|&&n| n <= target).count(),
                false => before.partition_point(|&count| count <= target) - 1,
            };
            items.push(self.letters.as_ref().map_or(digit as i64, |letters| letters[digit]));
            (rank, least) = (target - before[digit], if self.sorted { digit } else { 0 });
        }
    }
}

/// One variable: how many values it has, and their tree unless it is an integer.
#[derive(Clone, Debug)]
struct Axis {
    count: usize,
    tree: Option<Tree>,
}

/// The numbering of all values of the variables, the last variable fastest.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    axes: Vec<Axis>,
    pub(crate) count: usize,
}

impl Ranking {
    /// `None` if there are too many, or none.
    pub(crate) fn new(variables: &[Variable], sizes: &[usize], length: usize) -> Option<Self> {
        let axis = |(variable, &size): (&Variable, &usize)| match &variable.kind {
            Kind::Int => Some(Axis { count: size, tree: None }),
            kind => {
                Tree::new(kind, size, length).map(|(tree, count)| Axis { count, tree: Some(tree) })
            }
        };
        let axes: Vec<Axis> = variables.iter().zip(sizes).map(axis).collect::<Option<_>>()?;
        let count = axes.iter().try_fold(1_usize, |count, axis| count.checked_mul(axis.count))?;
        (1..=MOST_POSITIONS).contains(&count).then_some(Self { axes, count })
    }

    /// The rank of the position whose variables are `params` and then `own`, as machine words.
    #[inline]
    pub(super) fn rank(&self, params: &[i64], own: &[i64], machine: &Machine) -> Option<usize> {
        let mut rank = 0;
        for (axis, &word) in self.axes.iter().zip(params.iter().chain(own)) {
            rank = rank * axis.count
                + match &axis.tree {
                    None => Some(word as usize).filter(|&n| n < axis.count)?,
                    Some(tree) => tree.rank(machine.items(word))?,
                };
        }
        Some(rank)
    }

    /// Puts the position with this rank into a machine.
    #[inline]
    pub(super) fn load(&self, mut rank: usize, machine: &mut Machine) {
        for (variable, Axis { count, tree }) in self.axes.iter().enumerate().rev() {
            let (own, start) = (rank % count, machine.heap.len());
            machine.registers[variable] = tree.as_ref().map_or(own as i64, |tree| {
                tree.unrank(own, &mut machine.heap);
                machine.seal(start)
            });
            rank /= count;
        }
    }

    pub(crate) fn rank_of(&self, position: &[Value]) -> Option<usize> {
        self.axes.iter().zip(position).try_fold(0, |rank, (Axis { count, tree }, value)| {
            let own = match (tree, value) {
                (None, _) => value.as_int()?.to_usize().filter(|n| n < count)?,
                (Some(tree), Value::Text(text)) => {
                    tree.rank(&text.iter().map(|&c| c as i64).collect::<Vec<_>>())?
                }
                (Some(tree), _) => tree.rank(
                    &value.as_list()?.iter().map(Value::as_i64).collect::<Option<Vec<_>>>()?,
                )?,
            };
            Some(rank * count + own)
        })
    }

    pub(crate) fn position(&self, mut rank: usize) -> Position {
        let value = |Axis { count, tree }: &Axis| {
            let (own, mut items) = (rank % count, Vec::new());
            rank /= count;
            let Some(tree) = tree else { return Value::int(own) };
            tree.unrank(own, &mut items);
            match tree.letters {
                None => Value::list(items),
                Some(_) => {
                    Value::Text(items.iter().filter_map(|&c| char::from_u32(c as u32)).collect())
                }
            }
        };
        let mut values: Vec<Value> = self.axes.iter().rev().map(value).collect();
        values.reverse();
        Position(values)
    }
}

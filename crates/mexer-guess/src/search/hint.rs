//! Terms that one round found promising. The next has them as cheap leaves, and so gets further.

use mexer_lang::{Budget, Exhausted};

use super::beam::DecisionList;
use super::round::Round;
use super::term::{Node, Term};

const FROM_NEAREST: usize = 12;
const INFORMATIVE: usize = 3;

pub(super) struct Hint {
    pub(super) term: Term,
    cost: u32,
}

impl Hint {
    /// The terms of the list that came nearest, and the most informative others.
    pub(super) fn all(
        nearest: &DecisionList,
        round: &Round,
        earlier: &[Self],
        budget: &Budget,
    ) -> Result<Vec<Self>, Exhausted> {
        let mut terms = Vec::new();
        gather(&nearest.term(), &mut terms);
        terms.truncate(FROM_NEAREST);
        for (_, (term, _)) in round.informative(budget)?.into_iter().take(INFORMATIVE) {
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
        let priced = |term: Term| {
            let entry = round.entries.iter().find(|entry| entry.term == term);
            let paid = entry.map_or(16, |entry| entry.cost - round.penalties.total(&term));
            let cost = paid + earlier.iter().map(|hint| hint.discount_in(&term)).sum::<u32>();
            Self { term, cost }
        };
        Ok(terms.into_iter().map(priced).collect())
    }

    pub(super) fn discounted(&self) -> u32 {
        self.cost.min(3 + self.cost / 4)
    }

    /// What the discount saved a formula. A second use of the term stays cheap, as it is to a
    /// reader.
    pub(super) fn discount_in(&self, formula: &Term) -> u32 {
        if formula.contains(&|node| *node == *self.term) {
            self.cost - self.discounted()
        } else {
            0
        }
    }
}

fn gather(term: &Term, into: &mut Vec<Term>) {
    term.for_each_child(|child| gather(child, into));
    let is_compound = matches!(**term, Node::Unary(..) | Node::Binary(..) | Node::Fold(..));
    if is_compound && !term.is_condition() && !into.contains(term) {
        into.push(term.clone());
    }
}

//! Features of texts, and the lists of integers that a text gives rise to.

use std::collections::BTreeSet;

use super::Context;
use super::stage::{Pending, Stage};
use crate::search::bank::{Entry, Role};
use crate::search::term::{Element, Fold, Node, Relation, Shape, Source, Term, View};
use crate::search::{ColumnKind, Problem};

/// A text column, or a part of one.
struct Passage {
    view: View,
    cost: u32,
    /// The letters that occur in the column.
    letters: Vec<char>,
}

fn passages(context: &Context) -> Vec<Passage> {
    let columns = context.problem.columns.iter().enumerate();
    let texts = columns.filter(|(_, column)| matches!(column.kind, ColumnKind::Text(_)));
    let parts = |(index, _)| {
        let whole = View::from(Source::Column(index));
        let codes: BTreeSet<i64> = context.frame.lists(&whole).items().iter().copied().collect();
        let letters: Vec<char> =
            codes.iter().filter_map(|&code| char::from_u32(code as u32)).collect();
        let halves = [Shape::FirstHalf, Shape::SecondHalf].map(|half| (whole.shaped(half), 4));
        let all = [(whole, 2)].into_iter().chain(halves);
        all.map(move |(view, cost)| Passage { view, cost, letters: letters.clone() })
    };
    texts.flat_map(parts).collect()
}

/// Whether the view holds letters, not integers.
pub(super) fn is_text(view: &View, problem: &Problem) -> bool {
    match &**view {
        Source::Column(index) => matches!(problem.columns[*index].kind, ColumnKind::Text(_)),
        Source::Shaped(Shape::FirstHalf | Shape::SecondHalf | Shape::Reversed, from) => {
            is_text(from, problem)
        }
        Source::Select { from, value, .. } => {
            **value == Node::Element(Element::Value) && is_text(from, problem)
        }
        _ => false,
    }
}

fn is_letter(letter: char) -> Term {
    Term::from(Element::Value).equals(Node::Letter(letter))
}

impl Passage {
    /// The cost of naming a letter. One that is not like the others, such as `?`, is cheap.
    fn letter_cost(&self, letter: char) -> u32 {
        let like = |other: &&char| other.is_alphanumeric() == letter.is_alphanumeric();
        (self.letters.iter().filter(like).count() - 1).max(1).ilog2() * 2
    }

    fn words(&self, length: usize) -> Vec<Vec<char>> {
        let extend = |word: &Vec<char>| -> Vec<Vec<char>> {
            self.letters.iter().map(|&letter| [&word[..], &[letter]].concat()).collect()
        };
        (0..length).fold(vec![Vec::new()], |words, _| words.iter().flat_map(extend).collect())
    }

    fn features(&self) -> Vec<(Term, u32)> {
        let text = &self.view;
        let (first, last) = (text.fold(Fold::At(0)), text.fold(Fold::FromEnd(0)));
        let differs = Term::from(Element::Value).compare(Relation::Unequal, Element::Mirror);
        let mut features = vec![
            (text.fold(Fold::Len), 4 * (self.cost - 2)),
            (text.fold(Fold::IsPalindrome).indicator(), 2),
            (first.equals(last.clone()).indicator(), 3),
            (text.count(&differs), 4),
        ];
        for &letter in &self.letters {
            let (cost, code) = (self.letter_cost(letter), Term::from(Node::Letter(letter)));
            let lead = |view: &View| view.map(&is_letter(letter)).fold(Fold::Lead);
            features.extend([
                (text.fold(Fold::Occurrences(vec![letter])), cost + 1),
                (first.equals(code.clone()).indicator(), cost + 3),
                (last.equals(code.clone()).indicator(), cost + 3),
                (text.fold(Fold::Middle).equals(code).indicator(), cost + 6),
                (lead(text), cost + 5),
                (lead(&text.shaped(Shape::Reversed)), cost + 6),
            ]);
        }
        for length in (2..=3).filter(|_| self.letters.len() <= 4) {
            features.extend(self.words(length).into_iter().flat_map(|word| {
                let letters: u32 = word.iter().map(|&letter| self.letter_cost(letter) / 2).sum();
                let cost = 2 * length as u32 + letters;
                [
                    (text.fold(Fold::Occurrences(word.clone())), cost),
                    (text.fold(Fold::Windows(word)), cost + 1),
                ]
            }));
        }
        features
    }

    fn views(&self) -> Vec<(View, u32, Stage)> {
        let text = &self.view;
        let as_list =
            Source::Select { from: text.clone(), value: Element::Value.into(), filter: None };
        let is_numeric = self.letters.iter().filter(|letter| letter.is_ascii_digit()).count() > 2;
        let mut views = vec![
            (View::from(as_list).shaped(Shape::Counts), 2, Stage::Derived),
            (text.shaped(Shape::Runs), 3, Stage::Derived),
            (text.shaped(Shape::Numerals), if is_numeric { 0 } else { 6 }, Stage::Given),
        ];
        for &letter in &self.letters {
            let (cost, test) = (self.letter_cost(letter), is_letter(letter));
            views.extend([
                (text.map(&test).shaped(Shape::Stretches), cost + 2, Stage::Derived),
                (text.map(&test.negated()).shaped(Shape::Stretches), cost + 4, Stage::Derived),
                (text.select(&Element::Index.into(), Some(&test)), cost + 2, Stage::Ordered),
            ]);
        }
        views
    }
}

pub(super) fn features(context: &Context) -> Vec<Entry> {
    let mut entries = Vec::new();
    for passage in passages(context) {
        let priced = passage.features().into_iter().map(|(term, own)| (term, passage.cost + own));
        let affordable = priced.filter(|&(_, cost)| cost <= context.plan.feature_cost);
        entries.extend(affordable.map(|(term, cost)| context.entry(term, cost, Role::Varying)));
    }
    entries
}

pub(super) fn views(context: &Context) -> Vec<Pending> {
    let queue = |passage: Passage| {
        // Apart from its digits, half a text is seldom worth taking apart.
        let extra =
            move |stage| if stage == Stage::Given { passage.cost } else { 3 * passage.cost - 4 };
        let views = passage.views().into_iter();
        views.map(move |(view, own, stage)| Pending { view, cost: own + extra(stage), stage })
    };
    passages(context).into_iter().flat_map(queue).collect()
}

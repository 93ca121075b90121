//! What a move does, and whether the result is a position.

use mexer_lang::{Assignment, Effect, Kind};

use super::Program;
use super::expr::{Code, Compiler};
use super::machine::{Machine, extent};

/// The new value of one variable.
pub(super) enum Change {
    Keep,
    Whole(Code),
    /// Indices, each with its new element.
    Elements(Vec<(Code, Code)>),
}

/// A compiled [`Effect`].
pub(super) enum Action {
    /// One change for each variable after the params.
    Assign(Vec<Change>),
    Split(Code),
}

impl Compiler {
    pub(super) fn action(
        &mut self,
        effect: &Effect,
        own: std::ops::Range<usize>,
    ) -> Option<Action> {
        let assignments = match effect {
            Effect::Split(parts) => return self.expr(parts).map(Action::Split),
            Effect::Assign(assignments) => assignments,
        };
        let mut changes: Vec<Change> = own.clone().map(|_| Change::Keep).collect();
        for set @ Assignment { variable, value, .. } in assignments {
            let (change, value) = (&mut changes[variable - own.start], self.expr(value)?);
            match (set.index(), &mut *change) {
                (None, _) => *change = Change::Whole(value),
                (Some(index), Change::Elements(list)) => list.push((self.expr(index)?, value)),
                (Some(index), _) => *change = Change::Elements(vec![(self.expr(index)?, value)]),
            }
        }
        Some(Action::Assign(changes))
    }
}

impl Program {
    /// Fills `m.parts`, and says whether every variable gets a value of its kind.
    #[inline]
    pub(super) fn act(&self, action: &Action, m: &mut Machine) -> bool {
        m.parts.clear();
        let changes = match action {
            Action::Assign(changes) => changes,
            Action::Split(parts) => return self.split(parts, m),
        };
        let mut valid = true;
        for (variable, change) in (self.params..).zip(changes) {
            let (kind, mut value) = (&self.kinds[variable], m.registers[variable]);
            match change {
                Change::Keep => {}
                Change::Whole(code) => {
                    value = code.run(m, &self.routines);
                    valid &= admit(kind, &mut value, m);
                }
                Change::Elements(elements) => {
                    value = m.copy(value);
                    valid &= self.set_elements(kind, value, elements, m);
                }
            }
            m.parts.push(value);
        }
        valid
    }

    fn set_elements(
        &self,
        kind: &Kind,
        of: i64,
        elements: &[(Code, Code)],
        m: &mut Machine,
    ) -> bool {
        let (mark, mut valid) = (m.stack.len(), true);
        for (index, value) in elements {
            let (index, mut value) = (index.run(m, &self.routines), value.run(m, &self.routines));
            if let Kind::Text(Some(alphabet)) = kind {
                value = if let &[letter] = m.items(value) { letter } else { m.unfit() };
                valid &= alphabet.iter().any(|&letter| letter as i64 == value);
            }
            valid &= value >= 0;
            match extent(of).nth(index as usize) {
                Some(place) if !m.stack[mark..].contains(&index) => m.heap[place] = value,
                _ => _ = m.unfit(),
            }
            m.stack.push(index);
        }
        m.stack.truncate(mark);
        if matches!(kind, Kind::Bag(_)) {
            m.heap[extent(of)].sort_unstable();
        }
        valid
    }

    fn split(&self, parts: &Code, m: &mut Machine) -> bool {
        let (parts, kinds) = (extent(parts.run(m, &self.routines)), &self.kinds[self.params..]);
        for place in parts {
            let values = if kinds.len() == 1 { place..place + 1 } else { extent(m.heap[place]) };
            for (kind, place) in kinds.iter().zip(values) {
                let mut value = m.heap[place];
                if !admit(kind, &mut value, m) {
                    return false;
                }
                m.parts.push(value);
            }
        }
        true
    }
}

/// Whether a value is of its kind. A bag is replaced by a sorted copy.
#[inline]
fn admit(kind: &Kind, value: &mut i64, m: &mut Machine) -> bool {
    match kind {
        Kind::Int => *value >= 0,
        Kind::Text(Some(alphabet)) => {
            m.items(*value).iter().all(|&item| alphabet.iter().any(|&letter| letter as i64 == item))
        }
        _ => {
            if matches!(kind, Kind::Bag(_)) && !m.items(*value).is_sorted() {
                *value = m.copy(*value);
                m.heap[extent(*value)].sort_unstable();
            }
            m.items(*value).iter().all(|&item| item >= 0)
        }
    }
}

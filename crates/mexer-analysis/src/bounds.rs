//! The bounds that conditions put on a row of values, as a generator of tests wants them.

use mexer_lang::{CompareOp, Expr, Rules, Slot, Type};

use crate::constraints::Constraints;
use crate::{Analysis, Env, Facts, Interval, Range};

/// What the constraints say of every field. It may be loose, but is never too tight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub fields: Vec<FieldBounds>,
}

/// What the constraints say of one field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldBounds {
    /// Holds the integer, or every element of the list.
    pub value: Interval,
    /// Holds the length of the list or text. It is 0 for an integer.
    pub length: Interval,
    /// How each element compares with the next, if the list is sorted or the text has no letter
    /// twice in a row.
    pub order: Option<CompareOp>,
}

impl Bounds {
    /// The bounds where all `conditions` hold. Each field comes with its type and whether it is
    /// known to ascend, and `lengths` pairs a list with the expression for its length.
    pub fn infer(
        rules: &Rules,
        fields: &[(Type, bool)],
        lengths: &[(usize, Expr)],
        conditions: &[&Expr],
    ) -> Self {
        let mut env = Env::anything(rules, fields.iter().map(|field| &field.0));
        let mut facts = Facts::default();
        let analysis = Analysis::new(&mut facts, &rules.helpers, &env.globals);
        let lengths = lengths.iter().map(|(field, count)| (*field, count)).collect();
        let mut constraints = Constraints::new(analysis, lengths);
        for (i, _) in fields.iter().enumerate().filter(|(_, field)| field.1) {
            constraints.orders.insert(Slot::Field(i), CompareOp::Le);
        }
        constraints.propagate(&mut env, |this, env| {
            conditions.iter().for_each(|condition| this.assume(condition, env));
        });
        let field = |(i, range): (usize, &Range)| {
            let (value, length) = match (range, range.item()) {
                (Range::Int(value), _) => (value.clone(), Interval::point(0)),
                (_, Range::Int(value)) => (value, range.length()),
                _ => (Interval::ALL, range.length()),
            };
            FieldBounds { value, length, order: constraints.orders.get(&Slot::Field(i)).copied() }
        };
        Self { fields: env.fields.iter().enumerate().map(field).collect() }
    }
}

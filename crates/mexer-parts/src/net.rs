//! All the moves of a layout, and what they show for any contents of its cells.

use std::sync::Arc;

use mexer_lang::{Exhausted, Kind, Rules, Value};

use crate::ground::{Layout, Listed, Move, Role, list_moves};
use crate::stop::{Meter, Result, Stop, or_else};
use crate::term::Term;
use crate::tokens::{Contents, Weights, is_readable};

pub struct Net {
    pub layout: Layout,
    pub moves: Arc<[Move]>,
    /// Where the game is over.
    pub ending: Term,
    /// Set if each cell adds a value of its own.
    pub weights: Option<Weights>,
}

/// Keeps the net of the last position, or the beginning of it.
#[derive(Default)]
pub struct Nets {
    last: Option<Net>,
    begun: Option<(Layout, Listed)>,
}

impl Nets {
    /// That of `position`, which is often there already.
    pub fn of(
        &mut self,
        rules: &Rules,
        roles: &[Role],
        position: &[Value],
        meter: &mut Meter,
    ) -> Result<&Net> {
        if let Some(net) = self.last.take().filter(|net| net.layout.fits(position)) {
            return Ok(self.last.insert(net));
        }
        let (mut layout, mut listed) = match self.begun.take().filter(|own| own.0.model == position)
        {
            Some(begun) => begun,
            None => (Layout::new(roles, position, meter)?, Listed::default()),
        };
        // To notice early spares a large position the listing of all its moves.
        let ending =
            list_moves(rules, &mut layout, &mut [(&[], &mut listed)], is_readable, meter.budget);
        let found = ending.and_then(|ending| {
            let weights = or_else(
                Weights::of(&listed.moves, contents(rules, &layout), meter).map(Some),
                || Ok(None),
            )?;
            Ok((weights.filter(|_| ending == Term::FALSE), ending))
        });
        if let Err(stop @ Stop::Exhausted(Exhausted::Fuel)) = found {
            self.begun = Some((layout, listed));
            return Err(stop);
        }
        let (weights, ending) = found?;
        Ok(self.last.insert(Net { layout, moves: listed.moves.into(), ending, weights }))
    }
}

fn contents(rules: &Rules, layout: &Layout) -> Contents {
    let kinds = || layout.with_role(Role::Cells).map(|i| rules.variables[i].kind.innermost());
    let sides = match kinds().next() {
        Some(Kind::Text(Some(letters))) if let [a, b] = letters[..] => [a as i64, b as i64],
        _ => [1, 0],
    };
    Contents { count: layout.count(), are_natural: kinds().all(|own| *own == Kind::Int), sides }
}

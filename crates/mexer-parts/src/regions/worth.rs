//! The values of games that are a number and a Nim heap, as in Conway's theory of partisan games.

use crate::mex::mex;

/// A number has this many binary digits after its point. A region's is at most the length of its
/// longest play, so no sum overflows.
const DIGITS: u32 = 64;
const ONE: i128 = 1 << DIGITS;

/// `number + *nimber`, where positive numbers favour player 0. If the players are alike, the number is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Worth {
    number: i128,
    pub nimber: u32,
}

impl Worth {
    pub fn plus(self, other: Self) -> Self {
        Self { number: self.number + other.number, nimber: self.nimber ^ other.nimber }
    }

    /// With the players exchanged.
    pub fn negated(self) -> Self {
        Self { number: -self.number, ..self }
    }

    /// Whether player 0 loses by moving first.
    pub fn is_lost(self) -> bool {
        self.number < 0 || self == Self::default()
    }

    /// That of a game in which the players can move to these. `None` if it has another form, as
    /// where each would gain by moving first.
    pub fn of(first: &[Self], second: &[Self]) -> Option<Self> {
        let second = Vec::from_iter(second.iter().map(|own| own.negated()));
        let ((low, a), (high, b)) = (best(first), best(&second));
        // A number fits if no move of a player leads to one as good for them. One with a heap
        // beside it is neither as good nor as bad.
        let fits = |x: i128| {
            low.is_none_or(|low| x > low || x == low && a == 0)
                && high.is_none_or(|high| -x > high || -x == high && b == 0)
        };
        // The simplest that fits is on the way from 0 towards the moves that bar 0.
        let (sign, bound) = match (low, high) {
            _ if fits(0) => return Some(Self::default()),
            (Some(low), _) if low > 0 || low == 0 && a > 0 => (1, low),
            _ => (-1, high?),
        };
        let nearest = |digits: u32| {
            let step = ONE >> digits;
            let below = bound / step * step;
            [below, below + step].map(|own| sign * own)
        };
        match (0..=DIGITS).flat_map(nearest).find(|&own| fits(own)) {
            Some(number) => Some(Self { number, nimber: 0 }),
            None => (low? == -high? && a == b).then_some(Self { number: low?, nimber: a }),
        }
    }
}

/// The greatest number, and the least heap that never comes with it.
fn best(options: &[Worth]) -> (Option<i128>, u32) {
    let most = options.iter().map(|own| own.number).max();
    let heaps = options.iter().filter(|own| Some(own.number) == most).map(|own| own.nimber);
    (most, mex(heaps.collect()))
}

//! Why every move from a losing position leaves the set.
//!
//! Small losing positions suggest something that all of them share: a narrow band, a few
//! remainders, a xor. Where the checker proves that, and that a move must break it, the text says
//! so. For any other move it shows the condition that the checker found to be false.

use std::collections::BTreeSet;

use mexer_lang::{ArithOp, Builtin, CompareOp, Expr, ExprKind, Int, MoveRule, Outcome};

use super::algebra::{Sum, xor_operands};
use super::document::{Block, Document, code, series};
use super::game::{Game, after, change, move_name};
use super::lemma::{between, premises};

/// The most values that a band or a list of remainders may have.
const MOST_VALUES: usize = 8;

/// Something that holds at every losing position.
enum Invariant {
    /// The quantity is from `least` to `greatest`.
    Band { quantity: Expr, least: Int, greatest: Int },
    /// `quantity % modulus` is one of `remainders`.
    Remainder { whole: Expr, quantity: Expr, modulus: Expr, remainders: BTreeSet<Int> },
    /// A xor of several terms has this value.
    Xor { whole: Expr, value: Int },
}

pub(super) fn write(document: &mut Document, game: &Game) {
    let invariants = invariants(game);
    let mut arguments: Vec<Vec<String>> = vec![Vec::new(); invariants.len()];
    let mut others = Vec::new();
    for line in &game.rules.moves {
        let name = move_name(game.rules, line);
        let mut reasons = invariants.iter().enumerate();
        match reasons.find_map(|(i, invariant)| Some((i, invariant.broken_by(game, line)?))) {
            Some((i, reason)) => arguments[i].push(format!("{name}{} {reason}.", choices(line))),
            None => {
                let condition = code(after(line, game.losing.expr()));
                others.push(format!("{name}{} would need {condition}.", choices(line)));
            }
        }
    }
    let explained = others.len() < game.rules.moves.len();
    for (invariant, moves) in
        invariants.iter().zip(arguments).filter(|(_, moves)| !moves.is_empty())
    {
        document.say(invariant.statement());
        document.add(Block::List(moves));
    }
    if !others.is_empty() {
        let which = if explained { "any other move" } else { "a move" };
        document
            .say(format!("Suppose that {} holds. For {which} to stay in P:", code(game.losing)));
        document.add(Block::List(others));
        document.say("The checker verified that no legal move does.");
    }
}

/// The ranges and conditions of a move, as an aside.
fn choices(line: &MoveRule) -> String {
    match premises(line) {
        Some(premises) if !premises.is_empty() => {
            format!(", where {},", series(premises.iter().map(code), "and"))
        }
        _ => String::new(),
    }
}

/// The invariants that the samples suggest and the checker proves.
fn invariants(game: &Game) -> Vec<Invariant> {
    let values = |expr: &Expr| {
        let losing = game.samples.iter().filter(|(_, outcome)| *outcome == Outcome::Lose);
        let values: BTreeSet<Int> =
            losing.map(|(position, _)| game.value(expr, position)).collect::<Option<_>>()?;
        (1..=MOST_VALUES).contains(&values.len()).then_some(values)
    };
    let bands = game.quantities().into_iter().filter_map(|quantity| {
        let values = values(&quantity)?;
        Some(Invariant::Band {
            quantity,
            least: values.first()?.clone(),
            greatest: values.last()?.clone(),
        })
    });
    let parts = game.losing.expr().walk().filter_map(|whole| match &whole.kind {
        ExprKind::Arith(ArithOp::Mod, quantity, modulus) => {
            let (quantity, modulus) = ((**quantity).clone(), (**modulus).clone());
            Some(Invariant::Remainder {
                whole: whole.clone(),
                quantity,
                modulus,
                remainders: values(whole)?,
            })
        }
        ExprKind::Arith(ArithOp::Xor, ..) => {
            let value = values(whole).filter(|values| values.len() == 1)?.pop_first()?;
            Some(Invariant::Xor { whole: whole.clone(), value })
        }
        _ => None,
    });
    let losing = [(game.losing, true)];
    bands.chain(parts).filter(|invariant| game.implies(&losing, invariant.condition())).collect()
}

fn any_of(expr: &Expr, values: &BTreeSet<Int>) -> Expr {
    let each = values.iter().map(|value| expr.clone().equals(value.clone()));
    each.reduce(Expr::or).unwrap_or(false.into())
}

/// The remainders that a difference of two of `remainders` can leave. The modulus must be a
/// constant, unless there is only one.
fn differences(remainders: &BTreeSet<Int>, modulus: &Expr) -> Option<BTreeSet<Int>> {
    if remainders.len() == 1 {
        return Some([Int::ZERO].into());
    }
    let modulus = Sum::of(modulus).as_constant()?.clone();
    let pairs = remainders.iter().flat_map(|a| remainders.iter().map(move |b| a - b));
    pairs.map(|difference| difference.mod_floor(&modulus)).collect()
}

impl Invariant {
    /// It in the rule language.
    fn condition(&self) -> Expr {
        match self {
            Self::Band { quantity, least, greatest } => between(
                least.clone().into(),
                quantity.clone(),
                CompareOp::Le,
                greatest.clone().into(),
            ),
            Self::Remainder { whole, remainders, .. } => any_of(whole, remainders),
            Self::Xor { whole, value } => whole.clone().equals(value.clone()),
        }
    }

    /// It in words, with what it asks of a move within the set.
    fn statement(&self) -> String {
        let (fact, demand) = match self {
            Self::Band { quantity, least, greatest } if least == greatest => {
                (format!("{} is {least}", code(quantity)), "keep that value".into())
            }
            Self::Band { quantity, least, greatest } => (
                format!("{} is between {} and {}", code(quantity), code(least), code(greatest)),
                format!("change it by at most {}", greatest - least),
            ),
            Self::Remainder { whole, quantity, modulus, remainders } => {
                let amount = match differences(remainders, modulus) {
                    Some(allowed) if allowed.len() > 1 => {
                        format!("{} modulo", series(allowed, "or"))
                    }
                    _ => "a multiple of".into(),
                };
                let fact = format!("{} is {}", code(whole), series(remainders, "or"));
                (fact, format!("change {} by {amount} {}", code(quantity), code(modulus)))
            }
            Self::Xor { whole, value } => (
                format!("{} is {value}", code(whole)),
                "keep that value, which is impossible if exactly one term of the xor changes"
                    .into(),
            ),
        };
        format!("Everywhere in P, {fact}. So a move within P would have to {demand}.")
    }

    /// Why this move cannot keep it, if the checker proves so.
    fn broken_by(&self, game: &Game, line: &MoveRule) -> Option<String> {
        let (quantity, lemma, reason) = match self {
            Self::Band { quantity, least, greatest } => {
                let (by, width) = (change(line, quantity).expr(), greatest - least);
                let reason = match width.is_zero() {
                    true => "which is not 0".into(),
                    false => format!("which is at least {} in size", &width + &Int::from(1)),
                };
                (quantity, Builtin::Abs.call([by]).compare(CompareOp::Gt, width), reason)
            }
            Self::Remainder { quantity, modulus, remainders, .. } => {
                change(line, modulus).is_zero().then_some(())?;
                let allowed = differences(remainders, modulus)?;
                let remainder = change(line, quantity).expr() % modulus;
                let reason = if allowed.len() == 1 {
                    "which is no such multiple"
                } else {
                    "which is none of those"
                };
                (quantity, !any_of(&remainder, &allowed), reason.into())
            }
            Self::Xor { whole, .. } => {
                let mut changed = xor_operands(whole);
                changed.retain(|term| !change(line, term).is_zero());
                let &[term] = &changed[..] else { return None };
                (
                    term,
                    change(line, term).expr().compare(CompareOp::Ne, 0),
                    "which is not 0, and no other term".into(),
                )
            }
        };
        let by = code(change(line, quantity).expr());
        game.always(line, lemma).then(|| format!("changes {} by {by}, {reason}", code(quantity)))
    }
}

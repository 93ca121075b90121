//! Formulas that list the moves of any test by their cells, so that a program can find the parts.
//!
//! Where `ground` runs the rules on one layout, this rewrites them once for all. The formulas say
//! what each move does, whatever that is. It is left to their user to check that the list is of its kind.

mod changes;
mod guards;
mod marks;
mod moves;
mod names;
mod open;
mod piles;
mod replay;

use mexer_lang::{Builtin, Expr, Formula, Kind, Rules, Scope, Slot, Type, Value, Variable};

use crate::ground::{Role, is_plain_play, roles};
pub use changes::Weighted;
use marks::state_of;
use names::{Names, len, listed, numbered_from, provided};
use open::{Marks, Opener, as_cells};
use piles::Stairs;

/// A cell has at most this many states.
const MOST_STATES: usize = 8;

/// A kind of game, with what only that kind has.
#[derive(Clone, Debug)]
pub enum Structure {
    /// The moves are one list of pairs, and the contents are the numbers of tokens.
    Tokens,
    /// The same, and a content is 1 for a head and 0 for a tail.
    Coins {
        /// The number that is a head, or the code of the letter.
        head: i64,
    },
    /// The same as tokens.
    Stairs {
        /// The moves that change the Grundy value by [`Extra::Change`], as `best()` lists them.
        best: Option<Formula>,
    },
    /// Each move is a list of tables, and a content is the index of a state.
    Conflicts {
        /// How many there are.
        states: usize,
        /// The patterns that end the game, as lists of tables.
        goals: Formula,
        /// Those that no position has.
        forbidden: Formula,
    },
    /// The moves are the open steps from the walker's place.
    Walk {
        /// The variables that say where it stands.
        places: Vec<usize>,
    },
}

/// The variables that the formulas have after those of the game, in this order.
#[derive(Clone, Copy, Debug)]
pub enum Extra {
    /// The value of [`Listing::numbers`].
    Numbers,
    /// The value of [`Listing::contents`].
    Contents,
    /// What one token adds in each cell.
    Weights,
    /// A xor.
    Change,
}

/// The moves of a game, in the terms of one kind.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The kind.
    pub structure: Structure,
    /// The game's variables, and then the [`Extra`] ones.
    pub variables: Vec<Variable>,
    /// The variable that is made of cells.
    pub marked: usize,
    /// That variable with its number in place of each cell. Of a set, all that it may come to hold.
    pub numbers: Formula,
    /// What the cells hold, by their numbers.
    pub contents: Formula,
    /// Except in a walk, they depend on the cells only through `numbers`.
    pub moves: Formula,
}

/// The kinds that are tried, in order.
#[derive(Clone, Copy)]
enum Attempt {
    Walk,
    Stairs,
    Tokens,
    Coins { head: usize },
    Conflicts,
}

impl Listing {
    /// One for each kind in whose terms the moves can be stated.
    pub fn candidates(rules: &Rules) -> impl Iterator<Item = Self> {
        use Attempt::*;
        let roles = roles(rules).filter(|_| is_plain_play(rules));
        [Walk, Stairs, Tokens, Coins { head: 0 }, Coins { head: 1 }, Conflicts]
            .into_iter()
            .filter_map(move |attempt| Self::of(rules, roles.as_ref()?, attempt))
    }

    /// Whether it gives Grundy values, and not only the winner.
    pub fn has_values(&self, rules: &Rules) -> bool {
        rules.endings.is_empty() && !matches!(self.structure, Structure::Walk { .. })
    }

    fn of(game: &Rules, roles: &[Role], attempt: Attempt) -> Option<Self> {
        let with = |wanted: &[Role]| {
            (0..roles.len()).filter(|&i| wanted.contains(&roles[i])).collect::<Vec<_>>()
        };
        let ([marked], places) =
            (with(&[Role::Cells, Role::Set]).try_into().ok()?, with(&[Role::Place]));
        let (is_set, is_walk) = (roles[marked] == Role::Set, matches!(attempt, Attempt::Walk));
        (is_walk != places.is_empty() && (!is_walk || game.endings.is_empty())).then_some(())?;
        let rules = extended(game, marked, is_set)?;
        let extra = |which: Extra| Expr::global(&rules, game.variables.len() + which as usize);
        let formula = |expr: Expr| {
            Formula::new(&rules, Scope::Position, numbered_from(0, expr), &rules.helpers).ok()
        };
        let marks = match (is_set, is_walk) {
            (false, _) => Marks::Cells(extra(Extra::Numbers)),
            (true, false) => Marks::Listed(extra(Extra::Numbers)),
            (true, true) => Marks::Keyed,
        };
        let opener = &mut Opener::new(&rules, marked, marks);
        let actual = Expr::global(&rules, marked);
        let numbers = match (is_set, is_walk) {
            (false, _) => numbering(&actual, &mut opener.names),
            (true, false) => opener.members()?,
            (true, true) => actual.clone().slice(None, Some(0.into())),
        };
        (!numbers.mentions(Slot::Global(game.variables.len()))).then_some(())?;
        let states = states(game, opener.kind());
        let is_plain = !is_set && game.endings.is_empty();
        let has_piles = is_plain && *opener.kind() == Kind::Int;
        let (structure, moves, known) = match attempt {
            Attempt::Walk => {
                let steps = opener.walk(&places)?;
                (Structure::Walk { places }, steps, None)
            }
            Attempt::Stairs if has_piles => {
                let [contents, is_odd, change] =
                    [Extra::Contents, Extra::Weights, Extra::Change].map(extra);
                let (moves, best) = opener.stairs(&Stairs { contents, is_odd, change })?;
                (Structure::Stairs { best: best.and_then(formula) }, moves, None)
            }
            Attempt::Tokens if has_piles => (Structure::Tokens, opener.tokens()?, None),
            Attempt::Coins { head } if is_plain => {
                let all = states.filter(|all| all.len() == 2 || all[0].ty == Type::Int)?;
                let sides = [all[1 - head].clone(), all[head].clone()];
                let code = Builtin::Ord.call([sides[0].clone()]);
                let head = sides[0].as_number().or_else(|| code.folded(0).as_number())?;
                let moves = opener.coins(&sides)?;
                (Structure::Coins { head }, moves, Some(sides.into_iter().rev().collect()))
            }
            Attempt::Conflicts => {
                let states = states?;
                let [moves, goals, forbidden] = opener.conflicts(&states)?;
                let (goals, forbidden) = (formula(goals)?, formula(forbidden)?);
                (
                    Structure::Conflicts { states: states.len(), goals, forbidden },
                    moves,
                    Some(states),
                )
            }
            _ => return None,
        };
        let contents = if is_walk { names::nothing() } else { contents(opener, known) };
        let (numbers, contents, moves) = (formula(numbers)?, formula(contents)?, formula(moves)?);
        Some(Self { structure, variables: rules.variables, marked, numbers, contents, moves })
    }
}

/// The rules with the [`Extra`] variables. `None` unless the cells are in a row or in rows.
fn extended(game: &Rules, marked: usize, is_set: bool) -> Option<Rules> {
    let kind = &game.variables[marked].kind;
    let numbers = match kind.ty().depth() + usize::from(*kind.ty().innermost() == Type::Text) {
        _ if is_set => kind.clone(),
        1 => Kind::list(),
        2 => Kind::List(Kind::list().into()),
        _ => return None,
    };
    let mut rules = game.for_rewriting();
    let extra = [
        ("cells", numbers),
        ("contents", Kind::list()),
        ("weights", Kind::list()),
        ("change", Kind::Int),
    ];
    let variable = |(name, kind)| Variable { name: game.fresh_name(name).into(), kind };
    rules.variables.extend(extra.map(variable));
    Some(rules)
}

/// A row or rows, with 0, 1, 2 and so on in place of the cells.
fn numbering(whole: &Expr, names: &mut Names) -> Expr {
    let (each, i) = names.range(0.into(), len(whole.clone()));
    if whole.ty == Type::Text || whole.ty == Type::list(Type::Int) {
        return listed(i, vec![each]);
    }
    let (rows, row) = names.each(whole.clone());
    let (bind_lengths, lengths) = names.bind("lengths", listed(len(row), vec![rows]));
    let (bind_even, is_even) =
        names.bind("is_even", len(Builtin::Distinct.call([lengths.clone()])).equals(1));
    let length = lengths.clone().index(&i);
    let before = Builtin::Sum.call([lengths.slice(None, Some(i.clone()))]);
    let (bind_start, start) = names.bind("first", is_even.choose(i * &length, before));
    let (columns, j) = names.range(0.into(), length);
    listed(listed(start + j, vec![columns]), vec![bind_lengths, bind_even, each, bind_start])
}

/// What a cell may hold, if that is little: its alphabet, or the numbers up to those that moves name.
fn states(rules: &Rules, kind: &Kind) -> Option<Vec<Expr>> {
    let all: Vec<Expr> = match kind {
        Kind::Text(letters) => {
            let letter = |own: &char| Expr::constant(Value::text(&own.to_string()));
            letters.as_ref()?.iter().map(letter).collect()
        }
        _ => {
            let effects = rules.moves.iter().flat_map(|rule| match &rule.effect {
                mexer_lang::Effect::Assign(all) => &all[..],
                mexer_lang::Effect::Split(_) => &[],
            });
            let named = effects.flat_map(|own| own.value.walk()).filter_map(Expr::as_number);
            let most = named.filter(|&n| n < MOST_STATES as i64 - 1).fold(2, i64::max);
            (0..=most).chain((*kind == Kind::Signed).then_some(-1)).map(Expr::from).collect()
        }
    };
    (2..=MOST_STATES).contains(&all.len()).then_some(all)
}

/// The contents as they are, or as indices of `states`, of which each must be one.
fn contents(opener: &mut Opener, states: Option<Vec<Expr>>) -> Expr {
    let (mut clauses, mut content) = (Vec::new(), Expr::global(opener.rules, opener.variable));
    if let Marks::Listed(all) = &opener.marks {
        let (each, member) = opener.names.each(all.clone());
        let flag = opener.flag(0.into(), &member);
        return listed(as_cells(&flag).expect("it is a cell")[1].clone(), vec![each]);
    }
    while content.ty != Type::Int {
        let is_text = content.ty == Type::Text;
        let (each, item) = opener.names.each(content);
        clauses.push(each);
        content = item;
        if is_text {
            break;
        }
    }
    match states {
        Some(states) => {
            listed(state_of(&content, &states, provided(false.into(), 0.into())), clauses)
        }
        None => listed(content, clauses),
    }
}

//! The counts and sums that a rule may rest on. The checker can follow each of them through a move.

use mexer_lang::{
    ArithOp, Builtin, Clause, CompareOp, Effect, Expr, ExprKind, Kind, Rules, Scope, Shape, Slot,
    Type, Value,
};

use crate::excerpts::{nodes, roots};
use crate::fragment::{for_below, for_each};

const LARGEST_MODULUS: i64 = 6;
/// Each letter of an alphabet up to this size is counted. Of a larger one, those that the rules name.
const SMALL_ALPHABET: usize = 4;
/// How many parts of the rules are taken, and the most nodes of one.
const MOST_EXCERPTS: usize = 6;
const MOST_NODES: usize = 24;

/// What the rules single out.
struct Marks {
    moduli: Vec<i64>,
    words: Vec<Vec<char>>,
    /// The parts that depend on the position and on no choice.
    excerpts: Vec<Expr>,
}

/// The likeliest to matter come first. `None` unless there is a list of numbers, a text or a score.
pub(super) fn of(rules: &Rules) -> Option<Vec<Expr>> {
    let marks = Marks::of(rules);
    let of_kind = |test: fn(&Kind) -> bool| {
        (0..rules.variables.len())
            .filter(move |&at| test(&rules.variables[at].kind))
            .map(|at| (at, Expr::global(rules, at)))
    };
    let mut all: Vec<Expr> = of_kind(|kind| kind.ty() == Type::Int).map(|own| own.1).collect();
    let scalars = all.len();
    all.extend(super::pairs::of(rules));
    let is_total = |own: &&Expr| {
        own.ty == Type::Int && matches!(own.kind, ExprKind::Call(..) | ExprKind::Builtin(..))
    };
    let is_length = |own: &&Expr| matches!(own.kind, ExprKind::Builtin(Builtin::Len, _));
    let totals =
        marks.excerpts.iter().filter(is_total).filter(|own| !is_length(own)).take(MOST_EXCERPTS);
    let tree = of_kind(|kind| *kind == Kind::Graph(Shape::Tree)).next().map(|own| own.1);
    let mut rarer = Vec::new();
    for (at, text) in of_kind(|kind| matches!(kind, Kind::Text(Some(_)))) {
        let Kind::Text(Some(alphabet)) = &rules.variables[at].kind else { continue };
        let is_part = |own: &&Expr| matches!(&own.kind, ExprKind::Slice(of, ..) if **of == text);
        all.extend(marks.of_text(&text, alphabet));
        rarer.extend(marks.ends(&text, alphabet));
        all.extend(
            marks
                .excerpts
                .iter()
                .filter(is_part)
                .take(2)
                .flat_map(|part| marks.of_text(part, alphabet)),
        );
    }
    for (at, list) in of_kind(|kind| kind.ty() == Type::list(Type::Int)) {
        let view = View { list, name: rules.fresh_name("v") };
        let depth = |tree: &Expr| Builtin::Distance.call([tree.clone(), 0.into(), view.element()]);
        all.extend(tree.iter().map(|tree| view.sum(depth(tree), None)));
        if rules.variables[at].kind == Kind::bag() && lowers_all(rules, at) {
            all.extend(view.corner(rules));
        }
        all.extend(view.counts(&marks));
        if matches!(rules.variables[at].kind, Kind::List(_)) && plays_in_front(rules) {
            all.extend(view.prefixes(rules));
        }
        rarer.extend(view.sums(&marks, matches!(rules.variables[at].kind, Kind::Bag(_)), rules));
        if rules.is_scoring() {
            rarer.extend(super::ranks::of(rules, &view.list));
        }
    }
    let free = of_kind(|kind| *kind == Kind::Text(None));
    all.extend(free.map(|(_, text)| Builtin::Len.call([text])));
    all.extend(super::asked::of(rules));
    (all.len() > scalars || rules.is_scoring()).then_some(())?;
    let mut found = Vec::new();
    for expr in all.into_iter().chain(totals.cloned()).chain(rarer) {
        found.extend((!found.contains(&expr)).then_some(expr));
    }
    Some(found)
}

/// Whether a move takes one number from each element of this variable.
fn lowers_all(rules: &Rules, variable: usize) -> bool {
    let lowers = |node: &Expr| match &node.kind {
        ExprKind::Comprehension(element, _) => {
            matches!(&element.kind, ExprKind::Arith(ArithOp::Sub, _, by) if by.as_number().is_some())
        }
        _ => false,
    };
    let assignments = rules.moves.iter().flat_map(|rule| match &rule.effect {
        Effect::Assign(all) => &all[..],
        _ => &[],
    });
    assignments.filter(|own| own.variable == variable).any(|own| own.value.walk().any(lowers))
}

/// Whether a move reads a first element, or its choice depends on those before a place.
fn plays_in_front(rules: &Rules) -> bool {
    let is_front = |node: &Expr| match &node.kind {
        ExprKind::Index(_, place) => place.as_number() == Some(0),
        ExprKind::Slice(_, from, _) => from.as_ref().is_none_or(|own| own.as_number() == Some(0)),
        ExprKind::Comprehension(..) => true,
        _ => false,
    };
    let clauses = rules.moves.iter().flat_map(|rule| &rule.clauses).flat_map(Clause::exprs);
    let helpers = rules.helpers.iter().filter(|own| !own.is_prelude()).map(|own| &own.body);
    clauses.chain(helpers).flat_map(Expr::walk).any(is_front)
}

impl Marks {
    fn of(rules: &Rules) -> Self {
        let mut marks = Self { moduli: vec![2], words: Vec::new(), excerpts: Vec::new() };
        let roots = roots(rules, Scope::Position);
        for (node, depth) in nodes(&roots) {
            if node.walk().nth(MOST_NODES).is_some() {
                continue;
            }
            let slots = node.free_slots(depth);
            if !slots.is_empty() && slots.iter().all(|slot| matches!(slot, Slot::Global(_))) {
                let own = node.moved(depth, 0);
                marks.excerpts.extend((!marks.excerpts.contains(&own)).then_some(own));
            }
        }
        let bodies = rules.helpers.iter().map(|helper| &helper.body);
        for node in rules.exprs().chain(bodies).flat_map(Expr::walk) {
            match &node.kind {
                ExprKind::Arith(ArithOp::Mod, _, by)
                    if let Some(by @ 3..=LARGEST_MODULUS) = by.as_number() =>
                {
                    marks.moduli.push(by)
                }
                ExprKind::Const(value) if let Some(word @ [_, ..]) = value.as_text() => {
                    marks.words.push(word.to_vec())
                }
                _ => {}
            }
        }
        marks.moduli.sort_unstable_by(|a, b| b.cmp(a));
        marks.moduli.dedup();
        marks.words.retain(|word| word.len() <= SMALL_ALPHABET);
        marks
    }

    fn is_named(&self, letter: char, alphabet: &[char]) -> bool {
        alphabet.len() <= SMALL_ALPHABET || self.words.contains(&vec![letter])
    }

    /// Whether it begins with each letter, and whether it ends with it.
    fn ends(&self, text: &Expr, alphabet: &[char]) -> Vec<Expr> {
        let has_any = Builtin::Len.call([text.clone()]).compare(CompareOp::Gt, 0);
        let ends = [text.clone().index(0), Builtin::Last.call([text.clone()])];
        let both = |letter: &char| {
            let letter = Expr::constant(Value::text(&letter.to_string()));
            ends.clone().map(|end| has_any.clone().and(end.equals(&letter)).choose(1, 0))
        };
        alphabet.iter().filter(|&&own| self.is_named(own, alphabet)).flat_map(both).collect()
    }

    /// Its length, and the counts of letters, of digits by their remainder, and of words.
    fn of_text(&self, text: &Expr, alphabet: &[char]) -> Vec<Expr> {
        let word = |letters: &[char]| Expr::constant(Value::text(&String::from_iter(letters)));
        let count = |&letter: &char| Builtin::Count.call([text.clone(), word(&[letter])]);
        let is_named = |letter: &&char| self.is_named(**letter, alphabet);
        let length = Builtin::Len.call([text.clone()]);
        let mut all: Vec<Expr> = [length.clone()]
            .into_iter()
            .chain(alphabet.iter().filter(is_named).map(count))
            .collect();
        for &modulus in self.moduli.iter().filter(|_| alphabet.len() > SMALL_ALPHABET) {
            let mut weighted = Vec::new();
            for rest in 0..modulus {
                let digits = alphabet.iter().filter(|own| {
                    own.to_digit(10).is_some_and(|digit| i64::from(digit) % modulus == rest)
                });
                let Some(class) = digits.map(count).reduce(|sum, own| sum + own) else { continue };
                weighted
                    .extend((rest > 0).then(|| {
                        if rest == 1 { class.clone() } else { Expr::from(rest) * &class }
                    }));
                all.push(class);
            }
            all.extend(
                weighted
                    .into_iter()
                    .reduce(|sum, own| sum + own)
                    .filter(|_| modulus > 2)
                    .map(|sum| sum % modulus),
            );
        }
        for letters in self.words.iter().filter(|word| word.len() > 1) {
            let place = Expr::named("i", Type::Int);
            let is_there = text
                .clone()
                .slice(Some(place.clone()), Some(&place + letters.len()))
                .equals(word(letters));
            let clauses = vec![for_below("i", &length - (letters.len() - 1)), Clause::If(is_there)];
            all.push(Builtin::Len.call([Expr::comprehension(place, clauses)]));
        }
        all
    }
}

/// A list of numbers, and a name for its elements.
struct View {
    list: Expr,
    name: String,
}

impl View {
    fn element(&self) -> Expr {
        Expr::named(&self.name, Type::Int)
    }

    fn mapped(&self, term: Expr, test: Option<Expr>) -> Expr {
        let clauses =
            [for_each(&self.name, self.list.clone())].into_iter().chain(test.map(Clause::If));
        Expr::comprehension(term, clauses.collect())
    }

    fn sum(&self, term: Expr, test: Option<Expr>) -> Expr {
        Builtin::Sum.call([self.mapped(term, test)])
    }

    fn counts(&self, marks: &Marks) -> Vec<Expr> {
        let rests = marks.moduli.iter().flat_map(|&modulus| {
            (0..modulus).map(move |rest| (self.element() % modulus).equals(rest))
        });
        let classes =
            rests.map(|test| Builtin::Len.call([self.mapped(self.element(), Some(test))]));
        let smallest = (0..=2).map(|value| Builtin::Count.call([self.list.clone(), value.into()]));
        [Builtin::Len.call([self.list.clone()])]
            .into_iter()
            .chain(classes)
            .chain(smallest)
            .collect()
    }

    /// In a bag's Young diagram: the side of the Durfee square, and the arm and the leg of its corner.
    fn corner(&self, rules: &Rules) -> Vec<Expr> {
        let (list, name) = (&self.list, rules.fresh_name("i"));
        let (length, place) = (Builtin::Len.call([list.clone()]), Expr::named(&name, Type::Int));
        let reaches = list.clone().index(&place).compare(CompareOp::Ge, &length - &place);
        let clauses = vec![for_below(&name, length.clone()), Clause::If(reaches)];
        let side = Builtin::Len.call([Expr::comprehension(place, clauses)]);
        let row = list.clone().index(&length - &side);
        let arm = side.clone().compare(CompareOp::Gt, 0).choose(row - &side, 0);
        let is_tall = self.element().compare(CompareOp::Ge, &side);
        let leg = Builtin::Len.call([self.mapped(self.element(), Some(is_tall))]) - &side;
        vec![side, arm, leg]
    }

    /// The elements above 1, which leave a choice; the sum before the first of them; and the place
    /// of the first least element.
    fn prefixes(&self, rules: &Rules) -> Vec<Expr> {
        let (list, name) = (&self.list, rules.fresh_name("i"));
        let (length, place) = (Builtin::Len.call([list.clone()]), Expr::named(&name, Type::Int));
        let first = |test: Expr| {
            let clauses = vec![for_below(&name, length.clone()), Clause::If(test)];
            Builtin::MinOf
                .call([Expr::comprehension(place.clone(), clauses) + Expr::list([&length])])
        };
        let (own, is_large) =
            (list.clone().index(&place), |own: Expr| own.compare(CompareOp::Gt, 1));
        vec![
            Builtin::Len.call([self.mapped(self.element(), Some(is_large(self.element())))]),
            Builtin::Sum.call([list.clone().slice(None, Some(first(is_large(own.clone()))))]),
            first(own.equals(Builtin::MinOf.call([list.clone()]))),
        ]
    }

    /// Sums: of all, of those above 1, by remainders, and of every other from the end; and the elements at the ends.
    fn sums(&self, marks: &Marks, is_bag: bool, rules: &Rules) -> Vec<Expr> {
        let (list, length) = (&self.list, Builtin::Len.call([self.list.clone()]));
        let mut all = vec![Builtin::Sum.call([list.clone()])];
        all.push(self.sum(self.element(), Some(self.element().compare(CompareOp::Gt, 1))));
        for &modulus in &marks.moduli {
            all.extend((modulus > 2).then(|| &all[0] % modulus));
            all.extend((1..modulus).map(|rest| {
                self.sum(self.element(), Some((self.element() % modulus).equals(rest)))
            }));
        }
        // A move may reorder a bag, and the checker follows its greatest element better than its last.
        all.extend(
            (is_bag && !rules.is_scoring()).then(|| Builtin::MaxOf.call([list + Expr::list([0])])),
        );
        let name = rules.fresh_name("i");
        let place = Expr::named(&name, Type::Int);
        let clauses =
            vec![for_below(&name, length.clone()), Clause::If(((&length - &place) % 2).equals(1))];
        all.push(Builtin::Sum.call([Expr::comprehension(list.clone().index(place), clauses)]));
        let at = |least: usize, place: Expr| {
            length.clone().compare(CompareOp::Ge, least).choose(list.clone().index(place), 0)
        };
        all.extend((1..=if is_bag { 3 } else { 1 }).map(|back| at(back, &length - back)));
        all.push(at(1, 0.into()));
        let has_any = length.clone().compare(CompareOp::Ge, 1);
        for extreme in [Builtin::MinOf, Builtin::MaxOf].map(|own| own.call([list.clone()])) {
            let copies = Builtin::Count.call([list.clone(), extreme.clone()]);
            all.extend((!is_bag).then(|| has_any.clone().choose(extreme, 0)));
            all.extend((!rules.is_scoring()).then(|| has_any.clone().choose(copies, 0)));
        }
        all
    }
}

//! Lists, as sequences of members that are there under a condition.

use mexer_automata::{Formula, Var};
use mexer_lang::{Builtin, Type};
use num_traits::ToPrimitive;

use super::{Lowered, Symbolic, Term, Translator, outside};

/// The most members of a list.
pub(super) const MOST_MEMBERS: usize = 20_000;

/// Elements of a list: `value` for each choice of `vars` that meets `guard`, in an unknown order.
#[derive(Clone)]
pub(crate) struct Member {
    pub vars: Vec<Var>,
    pub guard: Formula,
    pub value: Symbolic,
    /// How many times each is there, if not once. It is positive where `guard` holds.
    pub copies: Option<Term>,
}

impl Member {
    pub(super) fn plain(value: Symbolic) -> Self {
        Self { vars: Vec::new(), guard: Formula::constant(true), value, copies: None }
    }

    /// Whether it is at most one element.
    pub fn is_single(&self) -> bool {
        self.vars.is_empty() && self.copies.is_none()
    }
}

impl Symbolic {
    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().map(Member::plain).collect())
    }

    pub(super) fn of_members(members: Vec<Member>) -> Lowered<Self> {
        if members.len() > MOST_MEMBERS {
            outside("so long a list")
        } else {
            Ok(Self::List(members.into()))
        }
    }

    /// The elements of a list whose length is a constant.
    pub fn items(&self) -> Lowered<Vec<Self>> {
        let item = |member: &Member| match member.guard.as_constant() {
            Some(true) if member.is_single() => Ok(member.value.clone()),
            _ => outside("this use of a list whose length varies"),
        };
        self.members()?.iter().map(item).collect()
    }
}

impl Translator<'_> {
    /// The value whose guard holds, given that exactly one does.
    pub(super) fn merge(&mut self, cases: Vec<(Formula, Symbolic)>) -> Lowered<Symbolic> {
        match &cases[..] {
            [(_, only)] => Ok(only.clone()),
            [(_, Symbolic::Int(_)), ..] => {
                let terms =
                    cases.iter().map(|(guard, value)| Ok((guard.clone(), value.int()?.clone())));
                Ok(Symbolic::Int(self.cases(terms.collect::<Lowered<Vec<_>>>()?)))
            }
            [(_, Symbolic::Bool(_)), ..] => {
                let parts =
                    cases.iter().map(|(guard, value)| Ok(guard.clone() & value.bool()?.clone()));
                Ok(Symbolic::Bool(Formula::or(parts.collect::<Lowered<Vec<_>>>()?)))
            }
            _ => self.merge_lists(&cases),
        }
    }

    fn merge_lists(&mut self, cases: &[(Formula, Symbolic)]) -> Lowered<Symbolic> {
        let rows = cases.iter().map(|(_, list)| list.items()).collect::<Lowered<Vec<_>>>();
        if let Ok(rows) = rows
            && let Some(length) = rows.first().map(Vec::len)
            && rows.iter().all(|row| row.len() == length)
        {
            let column = |i: usize| {
                cases
                    .iter()
                    .zip(&rows)
                    .map(move |((guard, _), row)| (guard.clone(), row[i].clone()))
            };
            let items = (0..length).map(|i| self.merge(column(i).collect()));
            return Ok(Symbolic::list(items.collect::<Lowered<Vec<_>>>()?));
        }
        let mut members = Vec::new();
        for (guard, list) in cases {
            let guarded = |member: &Member| Member {
                guard: guard.clone() & member.guard.clone(),
                ..member.clone()
            };
            members.extend(list.members()?.iter().map(guarded));
        }
        Symbolic::of_members(members)
    }

    /// `a == b`, on any type.
    pub(super) fn same(&mut self, a: &Symbolic, b: &Symbolic) -> Lowered<Formula> {
        match a {
            Symbolic::Int(a) => self.equal(a, b.int()?),
            Symbolic::Bool(a) => Ok(Formula::iff(a.clone(), b.bool()?.clone())),
            Symbolic::List(_) => {
                let (a, b) = (a.items()?, b.items()?);
                let pairs = a.iter().zip(&b).map(|(a, b)| self.same(a, b));
                let all = Formula::and(pairs.collect::<Lowered<Vec<_>>>()?);
                Ok(all & Formula::constant(a.len() == b.len()))
            }
        }
    }

    /// Whether some element passes `test`.
    pub(super) fn some_member(
        &mut self,
        list: &Symbolic,
        mut test: impl FnMut(&mut Self, &Symbolic) -> Lowered<Formula>,
    ) -> Lowered<Formula> {
        let mut found = Vec::new();
        for Member { vars, guard, value, .. } in list.members()? {
            let passes = self.within(vars, guard, |t| t.nested(|t| test(t, value)))?;
            found.push(Formula::exists(vars.iter().copied(), guard.clone() & passes));
        }
        Ok(Formula::or(found))
    }

    pub(super) fn index(
        &mut self,
        items: &[Symbolic],
        index: &Term,
        ty: &Type,
    ) -> Lowered<Symbolic> {
        let inside = self.in_window(index, &0.into(), &Term::constant(items.len()))?;
        self.fault_if(!inside)?;
        let mut cases = Vec::new();
        if let Some(place) = index.as_constant() {
            let item = place.to_usize().and_then(|place| items.get(place));
            cases.extend(item.map(|item| (Formula::constant(true), item.clone())));
        } else {
            for (place, item) in items.iter().enumerate() {
                cases.push((self.equal(index, Term::constant(place))?, item.clone()));
            }
        }
        if cases.is_empty() { Ok(Symbolic::placeholder(ty)) } else { self.merge(cases) }
    }

    pub(super) fn slice(
        &mut self,
        items: &[Symbolic],
        from: Option<Term>,
        to: Option<Term>,
    ) -> Lowered<Symbolic> {
        let length = Term::constant(items.len());
        let (from, to) = (from.unwrap_or(0.into()), to.unwrap_or(length.clone()));
        let inside =
            self.at_most(0, &from)? & self.at_most(&from, &to)? & self.at_most(&to, length)?;
        self.fault_if(!inside)?;
        self.select(items, |t, place| Ok(t.at_most(&from, place)? & t.less(place, &to)?))
    }

    /// The elements at the places that pass `keep`.
    fn select(
        &mut self,
        items: &[Symbolic],
        mut keep: impl FnMut(&mut Self, &Term) -> Lowered<Formula>,
    ) -> Lowered<Symbolic> {
        let mut members = Vec::new();
        for (place, item) in items.iter().enumerate() {
            let guard = keep(self, &Term::constant(place))?;
            if guard.as_constant() != Some(false) {
                members.push(Member { guard, ..Member::plain(item.clone()) });
            }
        }
        Symbolic::of_members(members)
    }

    /// A built-in function whose first argument is a list.
    pub(super) fn of_list(
        &mut self,
        builtin: Builtin,
        list: &Symbolic,
        rest: &[Symbolic],
        ty: &Type,
    ) -> Lowered<Symbolic> {
        use Symbolic::{Bool, Int};
        let add = |_: &mut Self, a: &Term, b: &Term| Ok(a.clone() + b);
        Ok(match (builtin, rest) {
            (Builtin::Any, []) => Bool(self.some_member(list, |_, item| item.bool().cloned())?),
            (Builtin::All, []) => {
                Bool(!self.some_member(list, |_, item| Ok(!item.bool()?.clone()))?)
            }
            (Builtin::Len, []) => Int(self.fold(list, |_, _| Ok(1.into()), add)?),
            (Builtin::Sum, []) => Int(self.fold(list, |_, item| item.int().cloned(), add)?),
            (Builtin::Xor, []) => Int(self.fold(list, |_, item| item.int().cloned(), Self::xor)?),
            (Builtin::Count, [wanted]) => {
                let one_if_same = |t: &mut Self, item: &Symbolic| {
                    t.same(item, wanted).map(|same| t.choose(&same, 1.into(), 0.into()))
                };
                Int(self.fold(list, one_if_same, add)?)
            }
            (Builtin::MinOf, []) => Int(self.extreme_of(Builtin::Min, &list.items()?)?),
            (Builtin::MaxOf, []) => Int(self.extreme_of(Builtin::Max, &list.items()?)?),
            (Builtin::Sorted, []) => self.sorted(&list.items()?)?,
            (Builtin::Reversed, []) => Symbolic::list(list.items()?.into_iter().rev()),
            (Builtin::Last, []) => {
                let items = list.items()?;
                self.index(&items, &(Term::constant(items.len()) - 1), ty)?
            }
            (Builtin::Remove, [Int(removed)]) => {
                let items = list.items()?;
                let inside = self.in_window(removed, &0.into(), &Term::constant(items.len()))?;
                self.fault_if(!inside)?;
                self.select(&items, |t, place| Ok(!t.equal(place, removed)?))?
            }
            (Builtin::Distinct, []) => {
                let items = self.sorted(&list.items()?)?.items()?;
                let mut earlier = [None].into_iter().chain(items.iter().map(Some));
                self.select(&items, |t, place| {
                    match (
                        earlier.next().flatten(),
                        place.as_constant().and_then(ToPrimitive::to_usize),
                    ) {
                        (Some(earlier), Some(place)) => Ok(!t.same(earlier, &items[place])?),
                        _ => Ok(Formula::constant(true)),
                    }
                })?
            }
            _ => return outside(&format!("`{}` of a list", builtin.name())),
        })
    }

    /// Combines a number for each element, by an operation for which 0 is neutral.
    fn fold(
        &mut self,
        list: &Symbolic,
        number: impl Fn(&mut Self, &Symbolic) -> Lowered<Term>,
        combine: impl Fn(&mut Self, &Term, &Term) -> Lowered<Term>,
    ) -> Lowered<Term> {
        let mut total = None;
        for member in list.members()? {
            if !member.is_single() {
                return outside("a total over a list of unbounded length");
            }
            let term = self.assuming(&member.guard, |t| t.nested(|t| number(t, &member.value)))?;
            let term = self.choose(&member.guard, term, 0.into());
            total = Some(total.map_or(Ok(term.clone()), |total| combine(self, &total, &term))?);
        }
        Ok(total.unwrap_or(0.into()))
    }

    pub(super) fn extreme_of(&mut self, which: Builtin, items: &[Symbolic]) -> Lowered<Term> {
        let [first, rest @ ..] = items else {
            return self.fault_if(Formula::constant(true)).map(|()| 0.into());
        };
        rest.iter()
            .try_fold(first.int()?.clone(), |best, item| self.extreme(which, &best, item.int()?))
    }

    /// A network of comparisons that inserts each element in turn.
    fn sorted(&mut self, items: &[Symbolic]) -> Lowered<Symbolic> {
        let mut sorted: Vec<Term> = Vec::new();
        for item in items {
            let mut larger = item.int()?.clone();
            for held in &mut sorted {
                let smaller = self.extreme(Builtin::Min, held, &larger)?;
                larger = self.extreme(Builtin::Max, held, &larger)?;
                *held = smaller;
            }
            sorted.push(larger);
        }
        Ok(Symbolic::list(sorted.into_iter().map(Symbolic::Int)))
    }
}

//! The ranges of a test's fields, read off the constraints, and of the game that it starts.

use mexer_input::Bounds;
use mexer_lang::{Input, Int, Read, Repeat, Rules, Start, Type};

use super::{Analysis, End, Env, Facts, Interval, Range};

/// What is assumed of a number, and of a length, that the constraints leave open.
const USUAL_NUMBER: u64 = 1_000_000_000_000_000_000;
const USUAL_LENGTH: u64 = 1_000_000;

/// Bounds that hold in every valid test.
pub struct Fields {
    /// The fields, and the params as globals.
    pub env: Env,
    /// The limits that were added to make every field bounded, in the language.
    pub assumed: Vec<String>,
}

impl Fields {
    /// The bounds that the constraints imply, which may be infinite.
    pub fn stated(rules: &Rules, input: &Input) -> Self {
        let token = |ty: &Type| match ty {
            Type::Int => Range::Int(Interval::ALL),
            _ => Range::Sequence(Interval::NATURAL, Range::Opaque.into()),
        };
        let anything = |ty: &Type| match ty {
            Type::List(item) => Range::Sequence(Interval::NATURAL, token(item).into()),
            _ => token(ty),
        };
        let env = Env {
            fields: input.fields.iter().map(|field| anything(&field.ty)).collect(),
            globals: rules.params().iter().map(|param| anything(&param.kind.ty())).collect(),
            locals: Vec::new(),
        };
        let mut fields = Self { env, assumed: Vec::new() };
        fields.use_order(rules);
        fields.tighten(rules, input);
        fields
    }

    /// The stated bounds, with those usual in contests where there are none.
    pub fn finite(rules: &Rules, input: &Input) -> Self {
        let mut all = Self::stated(rules, input);
        for (i, field) in input.fields.iter().enumerate() {
            if let Range::Sequence(length, _) = &mut all.env.fields[i]
                && length.high.count() > u64::from(u32::MAX) / 2
            {
                length.high = End::at(USUAL_LENGTH).max(length.low.clone());
                all.assumed.push(format!("len({}) <= 10**6", field.name));
            }
        }
        all.tighten(rules, input);
        for (i, field) in input.fields.iter().enumerate() {
            let (interval, name) = match &mut all.env.fields[i] {
                Range::Int(interval) => (interval, field.name.to_string()),
                Range::Sequence(_, item) => match &mut **item {
                    Range::Int(interval) => (interval, format!("{}[i]", field.name)),
                    _ => continue,
                },
                _ => continue,
            };
            all.assumed.extend(close(interval, &name));
        }
        all.tighten(rules, input);
        all
    }

    /// The ends of a sorted list bound all of it, which the generator of tests works out.
    fn use_order(&mut self, rules: &Rules) {
        let known = Bounds::of(rules).into_iter().flat_map(|bounds| bounds.fields);
        for (range, bounds) in self.env.fields.iter_mut().zip(known) {
            if let (Range::Sequence(_, item), Some(_)) = (range, bounds.order)
                && let Range::Int(interval) = &mut **item
            {
                interval.low = bounds.value.least.map_or(End::Low, End::At);
                interval.high = bounds.value.greatest.map_or(End::High, End::At);
            }
        }
    }

    /// A few passes carry a bound along a chain such as `a <= b <= n <= 100`.
    fn tighten(&mut self, rules: &Rules, input: &Input) {
        for _ in 0..6 {
            let before = self.env.clone();
            self.env.keep_tests(rules, input);
            if self.env == before {
                break;
            }
        }
    }

    /// Notes the ranges of the fields, and of what reading them and setting the params evaluates.
    pub fn record(&self, rules: &Rules, input: &Input, facts: &mut Facts) {
        for field in &self.env.fields {
            facts.hold(&field.int().join(&field.item().int()));
        }
        let rows = input.header.iter().chain(&input.test).filter_map(|read| match read {
            Read::Rows { count, .. } => Some(count),
            Read::One(_) => None,
        });
        let tests = if let Repeat::CasesOf(count) = &input.repeat { Some(count) } else { None };
        let mut analysis = Analysis::new(facts, &rules.helpers, &self.env.globals);
        for expr in rows.chain(tests).chain(&input.params) {
            analysis.settle(|analysis| analysis.range(expr, &self.env));
        }
    }

    /// The positions that a test may start, params first, and how many it starts.
    pub fn start(&self, rules: &Rules, input: &Input, facts: &mut Facts) -> (Env, Interval) {
        let mut analysis = Analysis::new(facts, &rules.helpers, &self.env.globals);
        let (own, count) = analysis.settle(|this| match &input.start {
            Start::One(exprs) => (this.ranges(exprs, &self.env), Interval::point(1)),
            Start::Split(parts) => {
                let parts = this.range(parts, &self.env);
                (parts.item().variables(rules), parts.length())
            }
        });
        let mut env = Env { globals: [self.env.globals.clone(), own].concat(), ..Env::default() };
        env.keep_positions(rules);
        (env, count)
    }
}

/// Gives `interval` the ends that it lacks, and says so.
fn close(interval: &mut Interval, name: &str) -> Option<String> {
    let (open_low, open_high) = (interval.low == End::Low, interval.high == End::High);
    if open_high {
        interval.high = End::at(USUAL_NUMBER).max(interval.low.clone());
    }
    let size = interval.high.finite()?.abs().max(Int::from(9));
    let shown = if size == USUAL_NUMBER.into() { "10**18".into() } else { size.to_string() };
    if open_low {
        interval.low = End::At(-&size);
        return Some(format!("abs({name}) <= {shown}"));
    }
    open_high.then(|| format!("{name} <= {shown}"))
}

impl Range {
    /// The variables of a part of a `split`, of which this is an element.
    pub fn variables(self, rules: &Rules) -> Vec<Self> {
        match self {
            Self::Tuple(variables) => variables,
            single => vec![single; rules.position_variables().len()],
        }
    }
}

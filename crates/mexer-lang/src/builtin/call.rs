//! One call of a built-in function: its arguments, and the evaluations too long for the table.

use crate::compute::place;
use crate::meter::{Eval, Meter, check_length, check_size, fault, ill_typed, past_limit};
use crate::{EvalError, Int, Span, Value, limits, primes};

pub(super) struct Call<'c, 'a> {
    pub name: &'static str,
    pub meter: &'c mut Meter<'a>,
    pub args: &'c [Value],
    pub span: Span,
}

impl<'c> Call<'c, '_> {
    pub fn arg(&self, i: usize) -> Eval<&'c Value> {
        self.args.get(i).ok_or_else(|| ill_typed(self.span))
    }

    pub fn int(&self, i: usize) -> Eval<&'c Int> {
        self.arg(i)?.as_int().ok_or_else(|| ill_typed(self.span))
    }

    pub fn length(&self) -> Eval<usize> {
        self.arg(0)?.length().ok_or_else(|| ill_typed(self.span))
    }

    /// The first argument, paying for a pass over its digits.
    pub fn number(&mut self) -> Eval<&'c Int> {
        let n = self.int(0)?;
        self.meter.spend(n.bits() / 64)?;
        Ok(n)
    }

    /// The first argument, paying for a pass over its elements.
    pub fn items(&mut self) -> Eval<&'c [Value]> {
        let items = self.arg(0)?.as_list().ok_or_else(|| ill_typed(self.span))?;
        self.meter.spend_on(self.arg(0)?.size())?;
        Ok(items)
    }

    pub fn at_least(&mut self, least: i32) -> Eval<&'c Int> {
        let (n, name) = (self.number()?, self.name);
        if *n < least.into() {
            let hint = format!("`{name}` needs {least} or more");
            return Err(fault(self.span, format!("`{name}` of {n}"), &hint));
        }
        Ok(n)
    }

    /// An element that only an empty list lacks.
    pub fn found(&self, element: Option<Value>) -> Eval<Value> {
        let empty = || format!("`{}` of an empty list", self.name);
        element.ok_or_else(|| fault(self.span, empty(), "guard it with `len(a) > 0`"))
    }

    pub fn letter(&self) -> Eval<char> {
        match self.arg(0)? {
            Value::Text(text) if let [letter] = **text => Ok(letter),
            other => {
                let message = format!("`{}` of {:.40}", self.name, other.to_string());
                Err(fault(self.span, message, "it takes one letter, such as `s[i]`"))
            }
        }
    }

    pub fn fold(&mut self, step: impl Fn(&Int, &Int) -> Int) -> Eval<Value> {
        let numbers = self.items()?.iter().filter_map(Value::as_int);
        Ok(Value::Int(numbers.fold(Int::ZERO, |total, n| step(&total, n))))
    }

    pub fn gcd(&mut self, items: &[Value]) -> Eval<Value> {
        let step = |total: Int, n: &Int| self.meter.spend(1 + n.bits() / 16).map(|()| total.gcd(n));
        Ok(Value::Int(items.iter().filter_map(Value::as_int).try_fold(Int::ZERO, step)?))
    }

    pub fn sorted(&mut self) -> Eval<Vec<Value>> {
        let mut items = self.items()?.to_vec();
        self.meter.spend(items.len() as u64)?;
        items.sort_unstable();
        Ok(items)
    }

    pub fn distinct(&mut self) -> Eval<Value> {
        let mut items = self.sorted()?;
        items.dedup();
        Ok(Value::List(items.into()))
    }

    pub fn reversed(&mut self) -> Eval<Value> {
        let Some(letters) = self.arg(0)?.as_text() else {
            return Ok(Value::List(self.items()?.iter().rev().cloned().collect()));
        };
        self.meter.spend_on(letters.len())?;
        Ok(Value::Text(letters.iter().rev().copied().collect()))
    }

    pub fn remove(&mut self) -> Eval<Value> {
        let (of, span) = (self.arg(0)?, self.span);
        let i = place(of, self.int(1)?, span)?;
        let before = self.meter.slice(of, None, Some(i.into()), span)?;
        let after = self.meter.slice(of, Some((i + 1).into()), None, span)?;
        self.meter.concat(&before, &after, span)
    }

    pub fn repeat(&mut self) -> Eval<Value> {
        let (of, length) = (self.arg(0)?, self.length()?);
        let times = self.int(1)?.max(&Int::ZERO).to_usize().unwrap_or(usize::MAX);
        let (length, size) = (length.saturating_mul(times), of.size().saturating_mul(times));
        check_length(length, self.span)?;
        check_size(size, self.span)?;
        self.meter.spend_on(length.max(size))?;
        Ok(match of {
            Value::Text(letters) => {
                Value::Text(letters.iter().copied().cycle().take(length).collect())
            }
            _ => Value::List(self.items()?.iter().cloned().cycle().take(length).collect()),
        })
    }

    /// The arguments, paying for a pass over each.
    pub fn all(&mut self) -> Eval<&'c [Value]> {
        let size = |arg: &Value| arg.size().max(arg.length().unwrap_or(0));
        self.meter.spend_on(self.args.iter().map(size).sum())?;
        Ok(self.args)
    }

    pub fn is_prime(&mut self) -> Eval<bool> {
        let n = self.int(0)?;
        self.meter.spend(n.bits())?;
        primes::is_prime(n).ok_or_else(|| self.too_large_to_factor())
    }

    pub fn factors(&mut self) -> Eval<Vec<u64>> {
        let n = self.at_least(1)?;
        self.meter.spend(n.bits())?;
        primes::factors(n).ok_or_else(|| self.too_large_to_factor())
    }

    pub fn divisors(&mut self) -> Eval<Vec<Int>> {
        let all = primes::divisors(&self.factors()?, limits::LENGTH / 2);
        let all = all.ok_or_else(|| self.too_large_to_factor())?;
        self.meter.spend_on(all.len())?;
        Ok(all)
    }

    fn too_large_to_factor(&self) -> EvalError {
        let message = "this number is past the limit of 2**64 for primes and divisors";
        past_limit(self.span, message.into())
    }
}

//! The operators, on values.

use crate::meter::{Eval, Meter, check_length, fault, ill_typed, past_limit};
use crate::{ArithOp, CompareOp, Int, Span, Value, limits};

/// Lists shorter than this are searched faster than they are counted.
const WORTH_COUNTING: usize = 64;

fn check_bits(bits: u64, span: Span) -> Eval<()> {
    if bits <= limits::INTEGER_BITS {
        return Ok(());
    }
    Err(past_limit(span, format!("this number is past the limit of {} bits", limits::INTEGER_BITS)))
}

/// An exponent or a shift. One that is too large for `u64` is past every limit anyway.
fn amount(n: &Int, what: &str, span: Span) -> Eval<u64> {
    if n.is_negative() {
        return Err(fault(span, format!("negative {what} ({n})"), "guard it with `if`"));
    }
    Ok(n.to_u64().unwrap_or(u64::MAX))
}

fn power(base: &Int, exponent: &Int, span: Span) -> Eval<Int> {
    let times = amount(exponent, "exponent", span)?;
    if base.bits() <= 1 {
        let odd = !(exponent & &Int::ONE).is_zero();
        return Ok(base.pow(if odd { 1 } else { 2 * u32::from(times > 0) }));
    }
    check_bits((base.bits() - 1).saturating_mul(times), span)?;
    Ok(base.pow(u32::try_from(times).unwrap_or(u32::MAX)))
}

impl Meter<'_> {
    #[inline]
    pub(crate) fn arithmetic(&mut self, op: ArithOp, a: &Int, b: &Int, span: Span) -> Eval<Int> {
        let by_zero = || {
            fault(
                span,
                "division by zero",
                "guard it with `if`, or end the game there with `lose if`",
            )
        };
        let result = match op {
            ArithOp::Add => a + b,
            ArithOp::Sub => a - b,
            ArithOp::Mul => a * b,
            ArithOp::And => a & b,
            ArithOp::Or => a | b,
            ArithOp::Xor => a ^ b,
            ArithOp::Div => a.div_floor(b).ok_or_else(by_zero)?,
            ArithOp::Mod => a.mod_floor(b).ok_or_else(by_zero)?,
            ArithOp::Pow => power(a, b, span)?,
            ArithOp::Shr => a.shift_right(amount(b, "shift", span)?),
            ArithOp::Shl => {
                let shift = amount(b, "shift", span)?;
                let shift = if a.is_zero() { 0 } else { shift };
                check_bits(a.bits().saturating_add(shift), span)?;
                a.shift_left(shift)
            }
        };
        if a.to_i64().is_none() || result.to_i64().is_none() {
            check_bits(result.bits(), span)?;
            self.spend(a.bits().max(result.bits()) / 64)?;
        }
        Ok(result)
    }

    pub(crate) fn concat(&mut self, a: &Value, b: &Value, span: Span) -> Eval<Value> {
        let length = a.length().unwrap_or(0) + b.length().unwrap_or(0);
        check_length(length, span)?;
        self.spend_on(length)?;
        match (a, b) {
            (Value::List(a), Value::List(b)) => {
                let both = Value::List(a.iter().chain(b.iter()).cloned().collect());
                self.spend_on_rows(&both, span).map(|()| both)
            }
            (Value::Text(a), Value::Text(b)) => {
                Ok(Value::Text(a.iter().chain(b.iter()).copied().collect()))
            }
            _ => Err(ill_typed(span)),
        }
    }

    pub(crate) fn slice(
        &mut self,
        of: &Value,
        from: Option<Int>,
        to: Option<Int>,
        span: Span,
    ) -> Eval<Value> {
        let length = of.length().ok_or_else(|| ill_typed(span))?;
        let (from, to) = (from.unwrap_or(Int::ZERO), to.unwrap_or(length.into()));
        let Some((i, j)) =
            from.to_usize().zip(to.to_usize()).filter(|&(i, j)| i <= j && j <= length)
        else {
            let message =
                format!("the slice {from}..{to} is out of range for a length of {length}");
            return Err(fault(span, message, "`a[i..j]` needs 0 <= i <= j <= len(a)"));
        };
        self.spend_on(j - i)?;
        match of {
            Value::List(items) => Ok(Value::List(items[i..j].into())),
            Value::Text(letters) => Ok(Value::Text(letters[i..j].iter().copied().collect())),
            _ => Err(ill_typed(span)),
        }
    }

    pub(crate) fn compare(
        &mut self,
        a: &Value,
        op: CompareOp,
        b: &Value,
        span: Span,
    ) -> Eval<bool> {
        if let Some(length) = a.length() {
            self.spend_on(length)?;
            self.spend_on_rows(a, span)?;
        }
        Ok(match op {
            CompareOp::Eq => a == b,
            CompareOp::Ne => a != b,
            CompareOp::Lt => a < b,
            CompareOp::Le => a <= b,
            CompareOp::Gt => a > b,
            CompareOp::Ge => a >= b,
            CompareOp::In => self.count(b, a, span)? > 0,
            CompareOp::NotIn => self.count(b, a, span)? == 0,
        })
    }

    /// How often `item` is in a list, or in a text without overlaps.
    pub(crate) fn count(&mut self, within: &Value, item: &Value, span: Span) -> Eval<usize> {
        let items = match (within, item) {
            (Value::List(items), _) => items,
            (Value::Text(text), Value::Text(part)) => {
                self.spend_on(text.len())?;
                return Ok(match **part {
                    [letter] => text.iter().filter(|&&c| c == letter).count(),
                    _ => text.to_string().matches(&part.to_string()).count(),
                });
            }
            _ => return Err(ill_typed(span)),
        };
        if items.len() >= WORTH_COUNTING {
            // `count(a, v)` for each v in a would otherwise be quadratic.
            match &mut self.searched {
                Some((list, counts)) if std::sync::Arc::ptr_eq(list, items) => {
                    let tally = || {
                        let mut counts = std::collections::BTreeMap::new();
                        items.iter().for_each(|item| *counts.entry(item.clone()).or_default() += 1);
                        counts
                    };
                    return Ok(counts.get_or_insert_with(tally).get(item).copied().unwrap_or(0));
                }
                _ => self.searched = Some((items.clone(), None)),
            }
        }
        self.spend_on(within.size())?;
        Ok(items.iter().filter(|other| *other == item).count())
    }
}

/// `index` as a place in `of`.
#[inline]
pub(crate) fn place(of: &Value, index: &Int, span: Span) -> Eval<usize> {
    let length = of.length().ok_or_else(|| ill_typed(span))?;
    index.to_usize().filter(|&i| i < length).ok_or_else(|| {
        let message = format!("the index {index} is out of range for a length of {length}");
        fault(span, message, "indices run from 0 to len(a) - 1; the last element is `last(a)`")
    })
}

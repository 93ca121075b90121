//! Packs a table into letters, by LZ77. The support function `unpack` reads it.
//!
//! The text is numbers in base 26, whose last digit is a small letter and the others capitals.
//! An even number is twice a value. An odd one is twice a length plus one, and the next number
//! says from how far back that many values are copied.

use std::collections::HashMap;

/// The largest program, in bytes. Some judges take no more than 64 KiB.
pub const LARGEST_FILE: usize = 60_000;
/// Shorter copies take more letters than they save.
const SHORTEST_COPY: usize = 6;
/// How many earlier places with the same next values are compared.
const CANDIDATES: usize = 48;

/// It stops short once the text is past [`LARGEST_FILE`], since no program could hold that.
pub fn pack(values: &[u32]) -> String {
    let mut text = String::new();
    let mut places: HashMap<&[u32], Vec<usize>> = HashMap::new();
    let mut at = 0;
    while at < values.len() && text.len() <= LARGEST_FILE {
        let window = |from: usize| values.get(from..from + SHORTEST_COPY);
        let earlier = window(at).and_then(|key| places.get(key)).map_or(&[][..], Vec::as_slice);
        let agreeing = |from: usize| {
            values[at..].iter().zip(&values[from..]).take_while(|(a, b)| a == b).count()
        };
        let best = earlier.iter().rev().take(CANDIDATES).map(|&from| (agreeing(from), from)).max();
        let length = match best {
            Some((length, from)) => {
                write(&mut text, 2 * length as u64 + 1);
                write(&mut text, (at - from) as u64);
                length
            }
            None => {
                write(&mut text, 2 * u64::from(values[at]));
                1
            }
        };
        for from in at..at + length {
            // The inside of a run would crowd out the places where something happens.
            if let Some(key) =
                window(from).filter(|&key| from == at || window(from - 1) != Some(key))
            {
                places.entry(key).or_default().push(from);
            }
        }
        at += length;
    }
    text
}

fn write(text: &mut String, number: u64) {
    let higher = std::iter::successors(Some(number / 26), |rest| Some(rest / 26));
    let digits: Vec<_> =
        higher.take_while(|&rest| rest > 0).map(|rest| (rest % 26) as u8).collect();
    text.extend(digits.into_iter().rev().map(|digit| char::from(b'A' + digit)));
    text.push(char::from(b'a' + (number % 26) as u8));
}

//! Checks the order of a block's tokens. Each rule says what may follow what, and is tested for the
//! whole block at once.

use super::blocks::Tokens;
use super::node;

/// What the brackets of a block turned out to be.
#[derive(Default)]
pub(super) struct Nesting {
    pub opening_braces: u64,
    pub closings: u64,
    /// Where the innermost open value is an object.
    pub in_object: u64,
}

/// The carries from one block to the next, each 0 or 1.
#[derive(Debug, Default, Clone)]
pub(super) struct Grammar {
    before_key: u64,
    in_key: u64,
    after_key: u64,
    after_value: u64,
    after_separator: u64,
}

impl Grammar {
    /// The tokens that cannot stand where they do.
    #[inline(always)]
    pub fn faults(&mut self, tokens: &Tokens, nesting: &Nesting) -> u64 {
        let Tokens {
            in_string,
            quotes,
            colons,
            commas,
            spaces,
            scalars,
            scalar_starts,
            ..
        } = *tokens;
        let Nesting {
            opening_braces,
            closings,
            in_object,
        } = *nesting;
        let (string_starts, string_ends) = (quotes & in_string, quotes & !in_string);

        let keys = following(
            opening_braces | (commas & in_object),
            spaces,
            &mut self.before_key,
        ) & !closings;
        // A bit that is added at the start of a run of ones lands just past its end.
        let (sum, is_open) = in_string.overflowing_add((keys & string_starts) | self.in_key);
        let key_ends = sum & !in_string;
        self.in_key = u64::from(is_open);

        let after_keys = following(key_ends, spaces, &mut self.after_key);
        let value_ends = (string_ends & !key_ends) | scalars | closings;
        let after_values =
            following(value_ends, spaces, &mut self.after_value) & (!scalars | scalar_starts);
        let after_separators = following(colons | commas, spaces, &mut self.after_separator);
        (keys & !string_starts)
            | (after_keys ^ colons)
            | ((after_values & !closings) ^ commas)
            | (after_separators & closings)
    }
}

/// The first byte after each of `marks` that is not among `spaces`.
#[inline(always)]
fn following(marks: u64, spaces: u64, carry: &mut u64) -> u64 {
    let next = marks << 1 | *carry;
    let (past_spaces, is_open) = spaces.overflowing_add(next & spaces);
    *carry = marks >> 63 | u64::from(is_open);
    (next | past_spaces) & !spaces
}

/// Whether `rest` starts with a whole `true`, `false`, `null` or number.
#[inline(always)]
pub(super) fn is_scalar(rest: &[u8]) -> bool {
    let after = match rest {
        [b't', b'r', b'u', b'e', after @ ..]
        | [b'f', b'a', b'l', b's', b'e', after @ ..]
        | [b'n', b'u', b'l', b'l', after @ ..] => Some(after),
        _ => after_number(rest),
    };
    after
        .and_then(<[u8]>::first)
        .is_some_and(|next| node::ends_scalar(*next))
}

fn after_number(text: &[u8]) -> Option<&[u8]> {
    fn after_digits(mut text: &[u8]) -> Option<&[u8]> {
        text.first().filter(|first| first.is_ascii_digit())?;
        while let [b'0'..=b'9', rest @ ..] = text {
            text = rest;
        }
        Some(text)
    }
    let mut rest = match text {
        [b'0', rest @ ..] | [b'-', b'0', rest @ ..] => rest,
        [b'-', digits @ ..] | digits => after_digits(digits)?,
    };
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction)?;
    }
    match rest {
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => {
            after_digits(exponent)
        }
        _ => Some(rest),
    }
}

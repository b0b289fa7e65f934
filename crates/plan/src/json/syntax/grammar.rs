//! Checks the order of the tokens, and notes the extent of each object and array.

use super::blocks::{BLOCK, Tokenizer};
use super::node::{self, Extent, Node};

const MAX_DEPTH: usize = 128;

/// The first JSON value of a text, known to be well-formed.
pub(in crate::json) struct Outline<'a> {
    text: &'a str,
    extents: Vec<Extent>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::json) enum Fault {
    Malformed,
    TooDeep,
}

/// What may come next.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    FirstKey,
    Key,
    Colon,
    Member,
    AfterMember,
    FirstItem,
    Item,
    AfterItem,
    /// The token needs more than a step of [`STEPS`].
    Other,
}

/// For each byte, four bits for each expectation: the next one after a string, a colon or a comma.
/// Looking that up spares the commonest tokens a branch.
static STEPS: [u32; 256] = {
    use Expected::*;
    const fn steps(mut allowed: &[(Expected, Expected)]) -> u32 {
        let mut packed = Other as u32 * 0x1111_1111;
        while let [(from, to), rest @ ..] = allowed {
            packed ^= (Other as u32 ^ *to as u32) << (4 * *from as u32);
            allowed = rest;
        }
        packed
    }
    let mut table = [steps(&[]); 256];
    table[b'"' as usize] = steps(&[
        (FirstKey, Colon),
        (Key, Colon),
        (Member, AfterMember),
        (FirstItem, AfterItem),
        (Item, AfterItem),
    ]);
    table[b':' as usize] = steps(&[(Colon, Member)]);
    table[b',' as usize] = steps(&[(AfterMember, Key), (AfterItem, Item)]);
    table
};

struct Open {
    start: usize,
    position: usize,
    /// What is expected once it is closed.
    then: u32,
}

struct Checker {
    /// An [`Expected`].
    expected: u32,
    open: Vec<Open>,
    extents: Vec<Extent>,
}

impl<'a> Outline<'a> {
    /// What follows the value is not looked at.
    pub fn of(text: &'a str) -> Result<Self, Fault> {
        let text = text.trim_start_matches(node::SPACES);
        let bytes = text.as_bytes();
        // A string or a scalar by itself is rare, so it borrows the check of an array's.
        if !text.starts_with(['{', '[']) {
            let text = text.get(..node::leaf_length(bytes)).filter(|it| !it.is_empty());
            let text = text.ok_or(Fault::Malformed)?;
            return Outline::of(&format!("[{text}]")).map(|_| Self { text, extents: Vec::new() });
        }
        let mut tokenizer = Tokenizer::default();
        // A plan has about one object or array in 70 bytes.
        let extents = Vec::with_capacity(bytes.len() / 48);
        let mut checker = Checker { expected: Expected::Item as u32, open: Vec::with_capacity(16), extents };
        for base in (0..bytes.len()).step_by(BLOCK) {
            let tokens = tokenizer.next_block(&bytes[base..]);
            let before_faults = !tokens.faults & tokens.faults.wrapping_sub(1);
            if let Some(end) = checker.check(bytes, base, tokens.starts & before_faults)? {
                return Ok(Self { text: &text[..end], extents: checker.extents });
            }
            if tokens.faults != 0 {
                break;
            }
        }
        Err(Fault::Malformed)
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self.text, &self.extents)
    }
}

impl Checker {
    /// Takes the tokens of the block at `base`. Returns where the outermost value ends, if it does.
    ///
    /// A browser optimises a function only between calls, so this is not a part of the long loop.
    #[inline(never)]
    fn check(&mut self, bytes: &[u8], base: usize, mut starts: u64) -> Result<Option<usize>, Fault> {
        use Expected::*;
        let mut expected = self.expected;
        while starts != 0 {
            let at = base + starts.trailing_zeros() as usize;
            starts &= starts - 1;
            let byte = bytes[at];
            let next = STEPS[byte as usize] >> (4 * expected) & 15;
            if next != Other as u32 {
                expected = next;
                continue;
            }
            let is = |any: u32| any >> expected & 1 == 1;
            if (byte == b'}' && is(1 << FirstKey as u32 | 1 << AfterMember as u32))
                || (byte == b']' && is(1 << FirstItem as u32 | 1 << AfterItem as u32))
            {
                let Open { start, position, then } = self.open.pop().ok_or(Fault::Malformed)?;
                let (length, count) = (at + 1 - start, self.extents.len() - position);
                self.extents[position] = Extent { length: length as u32, count: count as u32 };
                if self.open.is_empty() {
                    return Ok(Some(at + 1));
                }
                expected = then;
                continue;
            }
            if !is(1 << Member as u32 | 1 << FirstItem as u32 | 1 << Item as u32) {
                return Err(Fault::Malformed);
            }
            expected = if expected == Member as u32 { AfterMember } else { AfterItem } as u32;
            if byte == b'{' || byte == b'[' {
                if self.open.len() == MAX_DEPTH {
                    return Err(Fault::TooDeep);
                }
                self.open.push(Open { start: at, position: self.extents.len(), then: expected });
                self.extents.push(Extent::default());
                expected = if byte == b'{' { FirstKey } else { FirstItem } as u32;
            } else if !is_scalar(&bytes[at..]) {
                return Err(Fault::Malformed);
            }
        }
        self.expected = expected;
        Ok(None)
    }
}

/// Whether `rest` starts with a whole `true`, `false`, `null` or number.
fn is_scalar(rest: &[u8]) -> bool {
    let after = match rest {
        [b't', b'r', b'u', b'e', after @ ..]
        | [b'f', b'a', b'l', b's', b'e', after @ ..]
        | [b'n', b'u', b'l', b'l', after @ ..] => Some(after),
        _ => after_number(rest),
    };
    after.and_then(<[u8]>::first).is_some_and(|next| node::ends_scalar(*next))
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
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => after_digits(exponent),
        _ => Some(rest),
    }
}

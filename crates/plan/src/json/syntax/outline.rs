//! Goes through a text block by block, and notes the extent of each object and array.

use super::blocks::{BLOCK, Tokenizer};
use super::grammar::{self, Grammar, Nesting};
use super::node::{self, Extent, Node};
use crate::limits::MAX_DEPTH;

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

/// An [`Outline`] in the making, of a text that starts with a bracket or a brace.
struct Outliner {
    /// Where the next block starts.
    read: usize,
    /// Where the value ends, once that is known.
    end: Option<usize>,
    tokenizer: Tokenizer,
    grammar: Grammar,
    /// All ones if the innermost open value is an object.
    in_object: u64,
    open: Vec<Open>,
    extents: Vec<Extent>,
}

struct Open {
    start: usize,
    position: usize,
    was_in_object: bool,
}

impl<'a> Outline<'a> {
    /// What follows the value is not looked at.
    pub fn of(text: &'a str) -> Result<Self, Fault> {
        let text = text.trim_start_matches(node::SPACES);
        // A string or a scalar by itself is rare, so it borrows the check of an array's.
        if !text.starts_with(['{', '[']) {
            let leaf = match text.get(..node::leaf_length(text.as_bytes())) {
                Some("") | None => return Err(Fault::Malformed),
                Some(leaf) => leaf,
            };
            Outline::of(&format!("[{leaf}]"))?;
            return Ok(Self {
                text: leaf,
                extents: Vec::new(),
            });
        }
        let mut outliner = Outliner::new(text.len());
        while outliner.end.is_none() && outliner.read < text.len() {
            outliner.read_some_blocks(text.as_bytes())?;
        }
        Ok(Self {
            text: &text[..outliner.end.ok_or(Fault::Malformed)?],
            extents: outliner.extents,
        })
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self.text, &self.extents)
    }
}

impl Outliner {
    fn new(expected_bytes: usize) -> Self {
        Self {
            read: 0,
            end: None,
            tokenizer: Tokenizer::default(),
            grammar: Grammar::default(),
            in_object: 0,
            open: Vec::with_capacity(16),
            // A plan has about one object or array in 70 bytes.
            extents: Vec::with_capacity(expected_bytes / 48),
        }
    }

    /// A browser optimises a function only between calls, so this takes a little at a time.
    #[inline(never)]
    fn read_some_blocks(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let limit = bytes.len().min(self.read + 64 * BLOCK);
        while self.end.is_none() && self.read < limit {
            let rest = &bytes[self.read..];
            let tokens = self.tokenizer.next_block(rest);
            let nesting = self.nest(rest, tokens.brackets)?;
            let in_value = self
                .end
                .map_or(u64::MAX, |end| u64::MAX >> (self.read + BLOCK - end));
            if (tokens.faults | self.grammar.faults(&tokens, &nesting)) & in_value != 0 {
                return Err(Fault::Malformed);
            }
            let mut scalars = tokens.scalar_starts & in_value;
            while scalars != 0 {
                if !grammar::is_scalar(&rest[scalars.trailing_zeros() as usize..]) {
                    return Err(Fault::Malformed);
                }
                scalars &= scalars - 1;
            }
            self.read += BLOCK;
        }
        Ok(())
    }

    /// Pairs the brackets of the block that `rest` starts with, as far as the end of the value.
    #[inline(always)]
    fn nest(&mut self, rest: &[u8], mut brackets: u64) -> Result<Nesting, Fault> {
        let mut nesting = Nesting {
            in_object: self.in_object,
            ..Nesting::default()
        };
        while brackets != 0 {
            let offset = brackets.trailing_zeros() as usize;
            brackets &= brackets - 1;
            let (byte, at, was_in_object) = (rest[offset], self.read + offset, self.in_object != 0);
            let is_brace = byte >= b'{';
            let is_in_object = if byte | 0x20 == b'{' {
                if self.open.len() == MAX_DEPTH {
                    return Err(Fault::TooDeep);
                }
                self.open.push(Open {
                    start: at,
                    position: self.extents.len(),
                    was_in_object,
                });
                self.extents.push(Extent::default());
                nesting.opening_braces |= u64::from(is_brace) << offset;
                is_brace
            } else {
                if is_brace != was_in_object {
                    return Err(Fault::Malformed);
                }
                let open = self.open.pop().ok_or(Fault::Malformed)?;
                let (length, count) = (at + 1 - open.start, self.extents.len() - open.position);
                self.extents[open.position] = Extent {
                    length: length as u32,
                    count: count as u32,
                };
                nesting.closings |= 1 << offset;
                if self.open.is_empty() {
                    self.end = Some(at + 1);
                    break;
                }
                open.was_in_object
            };
            let in_object = u64::from(is_in_object).wrapping_neg();
            nesting.in_object ^= (self.in_object ^ in_object) << offset;
            self.in_object = in_object;
        }
        Ok(nesting)
    }
}

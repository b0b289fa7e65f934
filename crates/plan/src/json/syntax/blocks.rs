//! Finds the tokens, 64 bytes at a time. Each mask has one bit for each byte of a block.

use wide::u8x16;

pub(super) const BLOCK: usize = 64;

/// What one block passes on to the next.
#[derive(Debug, Default, Clone)]
pub(super) struct Tokenizer {
    /// All ones if a string is open.
    in_string: u64,
    /// 1 if the next byte is escaped.
    escaped: u64,
    /// 1 if a number or a word is open.
    in_scalar: u64,
}

/// Only `in_string` and `faults` have bits inside a string.
pub(super) struct Tokens {
    /// From each opening quote up to, but not including, its closing one.
    pub in_string: u64,
    pub quotes: u64,
    /// And braces.
    pub brackets: u64,
    pub colons: u64,
    pub commas: u64,
    pub spaces: u64,
    /// Every byte of a number or a word.
    pub scalars: u64,
    pub scalar_starts: u64,
    /// Control characters and bad escapes.
    pub faults: u64,
}

impl Tokenizer {
    /// The tokens in the first block of `rest`.
    #[inline(always)]
    pub fn next_block(&mut self, rest: &[u8]) -> Tokens {
        let padded;
        let block = match rest.first_chunk() {
            Some(block) => block,
            None => {
                padded = pad(rest);
                &padded
            }
        };
        let parts = block.as_chunks().0;
        let vector = |position: usize| u8x16::from_array(parts[position]);
        let vectors = [vector(0), vector(1), vector(2), vector(3)];

        let (mut escaped, mut faults) = (std::mem::take(&mut self.escaped), 0);
        let mut escapes = mask(vectors, |bytes| is(bytes, b'\\')) & !escaped;
        while escapes != 0 {
            let at = escapes.trailing_zeros();
            faults |= u64::from(!is_escape(&rest[at as usize + 1..])) << at;
            escaped |= 2 << at;
            self.escaped = u64::from(at == 63);
            escapes &= !(3 << at);
        }
        let quotes = mask(vectors, |bytes| is(bytes, b'"')) & !escaped;
        let in_string = running_parity(quotes) ^ self.in_string;

        let mut spaces = mask(vectors, |bytes| is(bytes, b' '));
        let lowest = vectors[0].min(vectors[1]).min(vectors[2].min(vectors[3]));
        if is_control(lowest).to_bitmask() != 0 {
            faults |= mask(vectors, is_control);
            spaces |= mask(vectors, |bytes| {
                is(bytes, b'\n') | is(bytes, b'\r') | is(bytes, b'\t')
            });
        }
        let brackets = mask(vectors, |bytes| {
            // This bit is all that tells a bracket from a brace.
            let folded = bytes | u8x16::splat(0x20);
            is(folded, b'{') | is(folded, b'}')
        });
        let (colons, commas) = (
            mask(vectors, |it| is(it, b':')),
            mask(vectors, |it| is(it, b',')),
        );
        let scalars = !(in_string | quotes | spaces | brackets | colons | commas);
        let scalar_starts = scalars & !(scalars << 1 | self.in_scalar);
        (self.in_string, self.in_scalar) = ((in_string >> 63).wrapping_neg(), scalars >> 63);
        Tokens {
            in_string,
            quotes,
            brackets: brackets & !in_string,
            colons: colons & !in_string,
            commas: commas & !in_string,
            spaces: spaces & !in_string,
            scalars,
            scalar_starts,
            faults: faults & in_string,
        }
    }
}

#[cold]
fn pad(rest: &[u8]) -> [u8; BLOCK] {
    let mut padded = [b' '; BLOCK];
    padded[..rest.len()].copy_from_slice(rest);
    padded
}

#[inline(always)]
fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn is_control(bytes: u8x16) -> u8x16 {
    is(bytes & u8x16::splat(0xe0), 0)
}

#[inline(always)]
fn mask([a, b, c, d]: [u8x16; 4], test: impl Fn(u8x16) -> u8x16) -> u64 {
    u64::from(test(a).to_bitmask() | test(b).to_bitmask() << 16)
        | u64::from(test(c).to_bitmask() | test(d).to_bitmask() << 16) << 32
}

/// Each bit is the parity of itself and all the bits below it.
fn running_parity(mut bits: u64) -> u64 {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    bits ^ bits << 32
}

fn is_escape(after_backslash: &[u8]) -> bool {
    match after_backslash {
        [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => true,
        [b'u', rest @ ..] => rest
            .get(..4)
            .is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
        _ => false,
    }
}

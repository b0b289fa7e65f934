//! Finds where tokens start, 64 bytes at a time. Each mask has one bit for each byte of a block.

use wide::u8x16;

pub(super) const BLOCK: usize = 64;

/// What one block passes on to the next.
#[derive(Default)]
pub(super) struct Tokenizer {
    /// All ones if a string is open.
    in_string: u64,
    /// 1 if the next byte is escaped.
    escaped: u64,
    /// 1 if a number or a word is open.
    in_scalar: u64,
}

pub(super) struct Tokens {
    pub starts: u64,
    /// Control characters and bad escapes in strings.
    pub faults: u64,
}

struct Classes {
    quotes: u64,
    backslashes: u64,
    controls: u64,
    spaces: u64,
    punctuation: u64,
}

impl Tokenizer {
    /// The tokens in the first block of `rest`.
    #[inline(never)]
    pub fn next_block(&mut self, rest: &[u8]) -> Tokens {
        let classes = match rest.first_chunk() {
            Some(block) => classify(block),
            None => {
                let mut padded = [b' '; BLOCK];
                padded[..rest.len()].copy_from_slice(rest);
                classify(&padded)
            }
        };
        let (mut escaped, mut faults) = (std::mem::take(&mut self.escaped), 0);
        let mut escapes = classes.backslashes & !escaped;
        while escapes != 0 {
            let at = escapes.trailing_zeros();
            faults |= u64::from(!is_escape(&rest[at as usize + 1..])) << at;
            escaped |= 2 << at;
            self.escaped = u64::from(at == 63);
            escapes &= !(3 << at);
        }
        let quotes = classes.quotes & !escaped;
        // From each opening quote up to, but not including, its closing one.
        let in_string = running_parity(quotes) ^ self.in_string;
        let scalars = !(in_string | quotes | classes.spaces | classes.punctuation);
        let scalar_starts = scalars & !(scalars << 1 | self.in_scalar);
        (self.in_string, self.in_scalar) = ((in_string >> 63).wrapping_neg(), scalars >> 63);
        Tokens {
            starts: (classes.punctuation & !in_string) | (quotes & in_string) | scalar_starts,
            faults: (faults | classes.controls) & in_string,
        }
    }
}

fn classify(block: &[u8; BLOCK]) -> Classes {
    let vectors = block.as_chunks().0;
    let vector = |position: usize| u8x16::from_array(vectors[position]);
    let vectors = [vector(0), vector(1), vector(2), vector(3)];
    let is = |bytes: u8x16, byte: u8| bytes.simd_eq(u8x16::splat(byte));
    let controls = mask(vectors, |bytes| is(bytes & u8x16::splat(0xe0), 0));
    let mut spaces = mask(vectors, |bytes| is(bytes, b' '));
    if controls != 0 {
        spaces |= mask(vectors, |bytes| is(bytes, b'\n') | is(bytes, b'\r') | is(bytes, b'\t'));
    }
    let punctuation = mask(vectors, |bytes| {
        // This bit is all that tells a bracket from a brace.
        let folded = bytes | u8x16::splat(0x20);
        is(folded, b'{') | is(folded, b'}') | is(bytes, b':') | is(bytes, b',')
    });
    let quotes = mask(vectors, |bytes| is(bytes, b'"'));
    Classes { quotes, backslashes: mask(vectors, |bytes| is(bytes, b'\\')), controls, spaces, punctuation }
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
        [b'u', rest @ ..] => rest.get(..4).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
        _ => false,
    }
}

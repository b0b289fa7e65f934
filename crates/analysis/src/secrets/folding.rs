//! The form in which secrets are compared, so that a copy is found after `upper()`, `indent()` or
//! a new line wrap: in lower case, with no white space, and with `-` for `_`.

use std::ops::Range;

pub fn fold(text: &[u8]) -> Vec<u8> {
    if text.is_ascii() {
        let (mut folded, mut length) = (text.to_vec(), 0);
        for byte in text {
            folded[length] = fold_ascii(*byte);
            length += usize::from(!byte.is_ascii_whitespace());
        }
        folded.truncate(length);
        return folded;
    }
    let mut folded = Vec::with_capacity(text.len());
    for_each_byte(text, |byte, _| folded.push(byte));
    folded
}

/// Turns ranges of the folded text into those of `text`.
pub fn unfolder(text: &[u8]) -> impl Fn(Range<usize>) -> Range<usize> {
    let mut origins = Vec::with_capacity(text.len());
    for_each_byte(text, |_, origin| origins.push(origin));
    move |range| origins[range.start].start..origins[range.end - 1].end
}

/// Gives each folded byte, and the letter that it comes from.
fn for_each_byte(text: &[u8], mut visit: impl FnMut(u8, Range<usize>)) {
    let mut at = 0;
    for chunk in text.utf8_chunks() {
        for letter in chunk.valid().chars() {
            let origin = at..at + letter.len_utf8();
            at = origin.end;
            for lower in letter
                .to_lowercase()
                .filter(|lower| !lower.is_ascii_whitespace())
            {
                for byte in lower.encode_utf8(&mut [0; 4]).bytes() {
                    visit(fold_ascii(byte), origin.clone());
                }
            }
        }
        for byte in chunk.invalid() {
            visit(*byte, at..at + 1);
            at += 1;
        }
    }
}

fn fold_ascii(byte: u8) -> u8 {
    if byte == b'_' {
        b'-'
    } else {
        byte.to_ascii_lowercase()
    }
}

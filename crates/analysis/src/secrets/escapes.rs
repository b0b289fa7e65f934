//! Undoes the escapes that a copy of a secret may be written with, remembering where each byte came from.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::content;

/// Bytes, each with the offset in the outer text at which its escape starts.
pub struct Unescaped {
    pub bytes: Vec<u8>,
    starts: Vec<usize>,
}

impl Unescaped {
    pub fn outer_range(&self, inner: Range<usize>) -> Range<usize> {
        self.starts[inner.start]..self.starts[inner.end]
    }
}

/// Reads one escape from the start of the text: what it stands for, and its length.
type Escape = fn(&[u8]) -> Option<(Unit, usize)>;

enum Unit {
    Byte(u8),
    Letter(char),
}

/// Each kind is undone apart, because a secret may hold what looks like an escape of another kind.
pub fn variants(text: &[u8]) -> impl Iterator<Item = Unescaped> {
    let kinds: [(&[u8], Escape); 5] = [
        (b"%", percent),
        (b"+", form),
        (b"\\", backslash),
        (b"&", entity),
        (b"'$%", doubled),
    ];
    // Every sign is ASCII, so one pass notes them all.
    let mut occurs = [false; 128];
    for byte in text {
        occurs[usize::from((*byte).min(127))] = true;
    }
    let present = kinds
        .into_iter()
        .filter(move |(signs, _)| signs.iter().any(|sign| occurs[usize::from(*sign)]));
    present
        .map(|(_, escape)| unescape(text, escape))
        .filter(move |unescaped| unescaped.bytes != text)
}

fn unescape(text: &[u8], escape: Escape) -> Unescaped {
    let mut out = Unescaped {
        bytes: Vec::with_capacity(text.len()),
        starts: Vec::with_capacity(text.len() + 1),
    };
    let mut at = 0;
    while at < text.len() {
        let (unit, length) = escape(&text[at..]).unwrap_or((Unit::Byte(text[at]), 1));
        match unit {
            Unit::Byte(byte) => out.bytes.push(byte),
            Unit::Letter(letter) => out.bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
        }
        out.starts.resize(out.bytes.len(), at);
        at += length;
    }
    out.starts.push(text.len());
    out
}

fn hex(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0u32, |sum, digit| {
        sum.checked_mul(16)?
            .checked_add(char::from(*digit).to_digit(16)?)
    })
}

fn percent(text: &[u8]) -> Option<(Unit, usize)> {
    Some((
        Unit::Byte(hex(text.strip_prefix(b"%")?.get(..2)?)? as u8),
        3,
    ))
}

/// As `urlencode()` writes it, with `+` for a space.
fn form(text: &[u8]) -> Option<(Unit, usize)> {
    if text.starts_with(b"+") {
        Some((Unit::Byte(b' '), 1))
    } else {
        percent(text)
    }
}

fn backslash(text: &[u8]) -> Option<(Unit, usize)> {
    let byte = match text.strip_prefix(b"\\")?.first()? {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'u' => {
            let first = hex(text.get(2..6)?)? as u16;
            let second = text[6..]
                .strip_prefix(b"\\u")
                .and_then(|rest| hex(rest.get(..4)?));
            let letter = char::decode_utf16([first, second.unwrap_or(0) as u16])
                .next()?
                .ok()?;
            return Some((Unit::Letter(letter), 6 * letter.len_utf16()));
        }
        other => *other,
    };
    Some((Unit::Byte(byte), 2))
}

fn entity(text: &[u8]) -> Option<(Unit, usize)> {
    let length = text
        .strip_prefix(b"&")?
        .iter()
        .take(9)
        .position(|byte| *byte == b';')?;
    let letter = match &text[1..=length] {
        b"amp" => '&',
        b"lt" => '<',
        b"gt" => '>',
        b"quot" => '"',
        b"apos" => '\'',
        [b'#', b'x', digits @ ..] => char::from_u32(hex(digits)?)?,
        [b'#', digits @ ..] => char::from_u32(std::str::from_utf8(digits).ok()?.parse().ok()?)?,
        _ => return None,
    };
    Some((Unit::Letter(letter), length + 2))
}

/// A quote inside a shell's, YAML's or SQL's single quotes, and a template's `$$` and `%%`.
fn doubled(text: &[u8]) -> Option<(Unit, usize)> {
    let forms: [&[u8]; 5] = [b"'\\''", b"'\"'\"'", b"''", b"$$", b"%%"];
    forms
        .into_iter()
        .find(|form| text.starts_with(form))
        .map(|form| (Unit::Byte(form[0]), form.len()))
}

/// The runs of `text` that may be base64 or hexadecimal.
pub fn encoded_runs(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    const SHORTEST: usize = 8;
    /// Encoders wrap their lines at 60 letters or more.
    const WRAPPED: usize = 60;
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].iter().position(is_run_part)?;
            let (mut letters, mut is_hex, mut has_capital) = (0, true, false);
            at = start;
            loop {
                let line_start = at;
                while let Some(byte) = text.get(at).filter(|byte| is_run_part(byte)) {
                    is_hex &= byte.is_ascii_hexdigit();
                    has_capital |= byte.is_ascii_uppercase();
                    at += 1;
                }
                letters += at - line_start;
                if at - line_start < WRAPPED {
                    break;
                }
                let gap = text[at..]
                    .iter()
                    .take_while(|byte| byte.is_ascii_whitespace())
                    .count();
                if !text[at..at + gap].contains(&b'\n')
                    || !text.get(at + gap).is_some_and(is_run_part)
                {
                    break;
                }
                at += gap;
            }
            at += text[at..]
                .iter()
                .take(2)
                .take_while(|byte| **byte == b'=')
                .count();
            if letters >= SHORTEST && (is_hex || has_capital) {
                return Some(start..at);
            }
        }
    })
}

fn is_run_part(byte: &u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'+' | b'/' | b'-' | b'_')
}

/// Most runs are lower-case names, and are not decoded. The base64 of a short secret can lack
/// capitals too, so those few spellings are searched for as they are.
pub fn base64_without_capitals(secret: &str) -> impl Iterator<Item = String> {
    const LONGEST: usize = 24;
    let shifts = if secret.len() <= LONGEST { 0..3 } else { 0..0 };
    shifts.filter_map(|shift| {
        let encoded = STANDARD_NO_PAD.encode([&[0; 2][..shift], secret.as_bytes()].concat());
        // Letters at the ends depend on the neighbouring bytes too.
        let inner = &encoded[(shift * 8).div_ceil(6)..(shift + secret.len()) * 8 / 6];
        (!inner.contains(char::is_uppercase)).then(|| inner.to_owned())
    })
}

/// A run may begin with letters that are no part of the encoding, so every alignment is tried.
pub fn decodings(run: &[u8]) -> Vec<Vec<u8>> {
    let mut letters = run.to_vec();
    letters.retain(is_run_part);
    let mut decoded: Vec<Vec<u8>> = Vec::with_capacity(6);
    decoded.extend(
        letters
            .chunks(2)
            .map(|pair| hex(pair).map(|byte| byte as u8))
            .collect::<Option<Vec<u8>>>(),
    );
    for letter in letters.iter_mut() {
        *letter = match *letter {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        };
    }
    let gzip_start =
        memchr::memchr_iter(b'H', &letters).find(|at| letters[*at..].starts_with(b"H4sI"));
    for start in (0..4).chain(gzip_start.filter(|start| *start >= 4)) {
        let mut whole = Vec::with_capacity(letters.len() + 3);
        whole.extend_from_slice(&letters[start..]);
        let length = whole.len() * 3 / 4;
        whole.resize(whole.len().next_multiple_of(4), b'A');
        let mut bytes = STANDARD_NO_PAD.decode(whole).unwrap_or_default();
        bytes.truncate(length);
        decoded.push(content::inflate(&bytes).unwrap_or(bytes));
    }
    decoded
}

//! Undoes what saving did to the bytes: gzip, a byte order mark, UTF-16.

use std::io::Read;

use crate::error::Problem;
use crate::gzip;

/// The most that one input may hold, after decompression.
pub(crate) const MAX_BYTES: usize = 256 << 20;

pub(crate) fn decompress(bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
    if bytes.len() > MAX_BYTES {
        return Err(Problem::TooLarge);
    }
    if !gzip::is_gzip(&bytes) {
        return Ok(bytes);
    }
    let mut inflated = Vec::new();
    let is_whole = gzip::gunzip(&bytes, MAX_BYTES, &mut inflated).map_err(|_| Problem::BadGzip)?;
    is_whole.then_some(inflated).ok_or(Problem::TooLarge)
}

/// Reads until `out` holds `limit` bytes, and returns whether that was all of `source`.
pub(crate) fn read_bounded(
    source: &mut dyn Read,
    limit: usize,
    out: &mut Vec<u8>,
) -> std::io::Result<bool> {
    source.take((limit - out.len()) as u64).read_to_end(out)?;
    // Asking for the extra byte apart keeps the buffer from doubling past the limit.
    Ok(source.read(&mut [0])? == 0)
}

pub(crate) fn to_text(bytes: Vec<u8>) -> String {
    let mut text = match bytes.as_slice() {
        // Without a mark, UTF-16 shows by the zero half of its first two ASCII letters.
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    text
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|pair| unit(*pair));
    char::decode_utf16(units)
        .map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

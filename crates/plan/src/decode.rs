//! Undoes what saving did to the bytes: gzip, a byte order mark, UTF-16.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use crate::error::Problem;
use crate::limits::MAX_BYTES;

pub(crate) fn decompress(bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
    if bytes.len() > MAX_BYTES {
        return Err(Problem::TooLarge);
    }
    if !is_gzip(&bytes) {
        return Ok(bytes);
    }
    let mut inflated = Vec::new();
    match gunzip(&bytes, MAX_BYTES, &mut inflated) {
        Ok(true) => Ok(inflated),
        Ok(false) => Err(Problem::TooLarge),
        Err(_) => Err(Problem::BadGzip),
    }
}

/// Valid UTF-8 is not copied. `encoding_rs` would add its other encodings' tables to the worker.
pub(crate) fn to_text(bytes: Vec<u8>) -> String {
    let mut text = match bytes.as_slice() {
        // Without a mark, UTF-16 shows by the zero half of its first two ASCII letters.
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => {
            String::from_utf16_lossy(&code_units(&bytes, u16::from_le_bytes))
        }
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            String::from_utf16_lossy(&code_units(&bytes, u16::from_be_bytes))
        }
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    text
}

fn code_units(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u16> {
    bytes.as_chunks().0.iter().copied().map(unit).collect()
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Inflates every member into `out`, up to `limit` bytes, and returns whether that was all.
/// After an error, `out` holds as much as could be read.
pub fn gunzip(bytes: &[u8], limit: usize, out: &mut Vec<u8>) -> io::Result<bool> {
    read_bounded(&mut MultiGzDecoder::new(bytes), limit, out)
}

/// Reads until `out` holds `limit` bytes, and returns whether that was all of `source`.
pub(crate) fn read_bounded(
    source: &mut dyn Read,
    limit: usize,
    out: &mut Vec<u8>,
) -> io::Result<bool> {
    source.take((limit - out.len()) as u64).read_to_end(out)?;
    // Asking for the extra byte apart keeps the buffer from doubling past the limit.
    Ok(source.read(&mut [0])? == 0)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    fn member(text: &str) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn every_gzip_member_is_read_up_to_the_limit() {
        let bytes = [member("one "), member("two")].concat();
        for (limit, is_whole, text) in [(7, true, "one two"), (6, false, "one tw")] {
            let mut out = Vec::new();
            assert_eq!(gunzip(&bytes, limit, &mut out).unwrap(), is_whole);
            assert_eq!(out, text.as_bytes());
        }
    }

    #[test]
    fn gzip_that_is_cut_or_has_a_wrong_checksum_is_refused() {
        let mut bytes = member("some text");
        for length in 2..bytes.len() {
            assert_eq!(decompress(bytes[..length].to_vec()), Err(Problem::BadGzip));
        }
        let checksum = bytes.len() - 8;
        bytes[checksum] ^= 1;
        assert_eq!(decompress(bytes), Err(Problem::BadGzip));
    }

    #[test]
    fn utf_16_is_read_in_either_order_with_or_without_a_mark() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            for text in ["{\"é😀", "\u{feff}{\"é😀"] {
                let bytes = text.encode_utf16().flat_map(order).collect();
                assert_eq!(to_text(bytes), "{\"é😀");
            }
        }
    }

    #[test]
    fn valid_utf_8_keeps_its_buffer() {
        let bytes = "\u{feff}é".as_bytes().to_vec();
        let buffer = bytes.as_ptr();
        let text = to_text(bytes);
        assert_eq!((text.as_str(), text.as_ptr()), ("é", buffer));
    }
}

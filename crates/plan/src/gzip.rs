//! The framing of gzip (RFC 1952). flate2's own, and rawzip's check, would put 16 KB of checksum
//! tables in the worker.

use std::io::{self, ErrorKind};

use flate2::bufread::DeflateDecoder;

use crate::decode::read_bounded;

pub(crate) static CRC_32: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Inflates every member into `out`, up to `limit` bytes, and returns whether that was all.
/// After an error, `out` holds as much as could be read.
pub fn gunzip(mut bytes: &[u8], limit: usize, out: &mut Vec<u8>) -> io::Result<bool> {
    while !bytes.is_empty() {
        let start = out.len();
        let mut member = DeflateDecoder::new(after_header(bytes).ok_or(ErrorKind::InvalidData)?);
        if !read_bounded(&mut member, limit, out)? {
            return Ok(false);
        }
        let trailer =
            [CRC_32.checksum(&out[start..]), (out.len() - start) as u32].map(u32::to_le_bytes);
        bytes = member
            .into_inner()
            .strip_prefix(trailer.as_flattened())
            .ok_or(ErrorKind::InvalidData)?;
    }
    Ok(true)
}

fn after_header(bytes: &[u8]) -> Option<&[u8]> {
    const HEADER_CHECKSUM: u8 = 2;
    const EXTRA: u8 = 4;
    const NAME: u8 = 8;
    const COMMENT: u8 = 16;
    let ([0x1f, 0x8b, 8, flags, ..], mut rest) = bytes.split_first_chunk::<10>()? else {
        return None;
    };
    if flags & EXTRA != 0 {
        let (length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for _ in 0..(flags & (NAME | COMMENT)).count_ones() {
        rest = &rest[memchr::memchr(0, rest)? + 1..];
    }
    rest.get(if flags & HEADER_CHECKSUM == 0 { 0 } else { 2 }..)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, GzBuilder};

    use super::*;

    fn member(header: GzBuilder, text: &str) -> Vec<u8> {
        let mut encoder = header.write(Vec::new(), Compression::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }

    fn read(bytes: &[u8], limit: usize) -> (Option<bool>, String) {
        let mut out = Vec::new();
        (
            gunzip(bytes, limit, &mut out).ok(),
            String::from_utf8_lossy(&out).into_owned(),
        )
    }

    #[test]
    fn reads_each_member_with_any_header_up_to_the_limit() {
        let full = GzBuilder::new()
            .extra([0, 1, 0])
            .filename("plan.json")
            .comment("a");
        let bytes = [member(full, "one "), member(GzBuilder::new(), "two")].concat();
        assert_eq!(read(&bytes, 7), (Some(true), "one two".into()));
        assert_eq!(read(&bytes, 6), (Some(false), "one tw".into()));
    }

    #[test]
    fn a_cut_or_a_wrong_checksum_is_an_error() {
        let mut bytes = member(GzBuilder::new().filename("a"), "some text");
        for length in 1..bytes.len() {
            assert_eq!(read(&bytes[..length], 99).0, None, "{length}");
        }
        let checksum = bytes.len() - 8;
        bytes[checksum] ^= 1;
        assert_eq!(read(&bytes, 99), (None, "some text".into()));
    }
}

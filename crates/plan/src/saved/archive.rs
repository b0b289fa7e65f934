//! The zip archive around a saved plan.

use std::collections::BTreeMap;

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};

use crate::decode;
use crate::error::Problem;
use crate::limits::MAX_BYTES;

/// The members by name. Sizes in the archive are not trusted: the limit holds for what really inflates.
pub(super) fn unzip(bytes: &[u8]) -> Result<BTreeMap<String, Vec<u8>>, Problem> {
    const DAMAGED: Problem = Problem::BadSavedPlan("the archive is damaged or cut off");
    let archive = ZipArchive::from_slice(bytes).map_err(|_| DAMAGED)?;
    let (mut files, mut room) = (BTreeMap::new(), MAX_BYTES);
    let mut entries = archive.entries();
    while let Some(header) = entries.next_entry().map_err(|_| DAMAGED)? {
        let entry = archive.get_entry(header.wayfinder()).map_err(|_| DAMAGED)?;
        let source: &mut dyn std::io::Read = match header.compression_method() {
            CompressionMethod::DEFLATE => &mut DeflateDecoder::new(entry.data()),
            CompressionMethod::STORE => &mut entry.data(),
            _ => return Err(DAMAGED),
        };
        // rawzip's own check would add a second table of 16 KB to the worker.
        let mut summed = CrcReader::new(source);
        let mut content = Vec::new();
        if !decode::read_bounded(&mut summed, room, &mut content).map_err(|_| DAMAGED)? {
            return Err(Problem::TooLarge);
        }
        if summed.crc().sum() != header.crc32() {
            return Err(DAMAGED);
        }
        room -= content.len();
        files.insert(
            String::from_utf8_lossy(header.file_path().as_ref()).into_owned(),
            content,
        );
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_member_whose_bytes_were_changed_is_refused() {
        let mut bytes = Vec::new();
        let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
        let (mut entry, config) = archive.new_file("tfplan").start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(b"create").unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
        archive.finish().unwrap();
        assert_eq!(unzip(&bytes).unwrap()["tfplan"], b"create");

        let at = memchr::memmem::find(&bytes, b"create").unwrap();
        bytes[at..at + 6].copy_from_slice(b"delete");
        assert!(matches!(unzip(&bytes), Err(Problem::BadSavedPlan(_))));
    }
}

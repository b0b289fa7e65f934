//! The zip archive around a saved plan.

use std::collections::BTreeMap;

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
        let mut verified = entry.verifying_reader(source);
        let mut content = Vec::new();
        if !decode::read_bounded(&mut verified, room, &mut content).map_err(|_| DAMAGED)? {
            return Err(Problem::TooLarge);
        }
        room -= content.len();
        files.insert(
            String::from_utf8_lossy(header.file_path().as_ref()).into_owned(),
            content,
        );
    }
    Ok(files)
}

//! The stored form of a link's payload: `1.` and then, in URL-safe base64, the CRC-32 of the
//! report's JSON (big-endian) and that JSON as raw DEFLATE with `dictionary-1.txt` preset.
//!
//! Links that people have stored must open for ever. Never change that dictionary: add a version.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::read::DeflateDecoder;
use flate2::{Compress, Compression, FlushCompress, Status};

use crate::json::OpenError;
use crate::model::Report;

const VERSION: u32 = 1;
const DICTIONARY: &[u8] = include_bytes!("dictionary-1.txt");
/// A link may expand to this much JSON. No link that fits a URL and was honestly made comes near
/// it.
const MAX_EXPANDED: usize = 16 << 20;

/// The payload, or `None` if it would be longer than `most` characters.
pub fn encode(report: &Report, most: usize) -> Option<String> {
    let json = report.to_json();
    if json.len() > MAX_EXPANDED {
        return None;
    }
    // Compressing the dictionary first, and dropping that output, presets it.
    let mut compressor = Compress::new(Compression::best(), false);
    compressor
        .compress_vec(
            DICTIONARY,
            &mut Vec::with_capacity(2 * DICTIONARY.len()),
            FlushCompress::Sync,
        )
        .ok()?;
    let mut bytes = Vec::with_capacity(most.min(json.len()) + 64);
    bytes.extend(checksum(json.as_bytes()));
    let status = compressor
        .compress_vec(json.as_bytes(), &mut bytes, FlushCompress::Finish)
        .ok()?;
    let payload = format!("{VERSION}.{}", URL_SAFE_NO_PAD.encode(bytes));
    if status != Status::StreamEnd || payload.len() > most {
        return None;
    }
    Some(payload)
}

pub fn decode(payload: &str) -> Result<Report, OpenError> {
    let (version, data) = payload.split_once('.').ok_or_else(broken)?;
    match version.parse::<u32>() {
        Ok(VERSION) => {}
        Ok(newer) if newer > VERSION => {
            return Err(OpenError(format!(
                "This link has format {newer}, which needs a newer whyplan than this one."
            )));
        }
        _ => return Err(broken()),
    }
    let bytes = URL_SAFE_NO_PAD.decode(data).map_err(|_| broken())?;
    let (sum, compressed) = bytes.split_first_chunk().ok_or_else(broken)?;
    let json = expand(compressed)?;
    if checksum(&json) != *sum {
        return Err(broken());
    }
    Report::from_json(std::str::from_utf8(&json).map_err(|_| broken())?)
}

fn expand(compressed: &[u8]) -> Result<Vec<u8>, OpenError> {
    // A stored block of the dictionary, before the data, presets it.
    let length = DICTIONARY.len() as u16;
    let preset = [
        &[0][..],
        &length.to_le_bytes(),
        &(!length).to_le_bytes(),
        DICTIONARY,
    ]
    .concat();
    let mut expanded = Vec::new();
    let most = (DICTIONARY.len() + MAX_EXPANDED) as u64;
    let length = DeflateDecoder::new(preset.chain(compressed))
        .take(most + 1)
        .read_to_end(&mut expanded)
        .map_err(|_| broken())?;
    if length as u64 > most {
        return Err(OpenError(format!(
            "This link expands to more than {} MiB, which no report that whyplan links does.",
            MAX_EXPANDED >> 20
        )));
    }
    if length < DICTIONARY.len() {
        return Err(broken());
    }
    expanded.drain(..DICTIONARY.len());
    Ok(expanded)
}

fn broken() -> OpenError {
    OpenError(
        "This link is cut off or damaged. Chat and mail programs often shorten long links; copy it \
         again from where it was made."
            .into(),
    )
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    // flate2's own would add 16 KB of tables to the page.
    crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC)
        .checksum(bytes)
        .to_be_bytes()
}

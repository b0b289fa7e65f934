//! Saved plans. Checksums would stop nearly every mutation of a whole archive, so the input is its
//! members, parted by a marker, and is zipped here.
#![no_main]

use std::error::Error;
use std::io::Write;

const MARKER: &[u8] = b"\n@@@\n";
const MEMBERS: [&str; 5] = [
    "tfplan",
    "tfconfig/m-/main.tf",
    "tfstate",
    "tfstate-prev",
    "tfconfig/m-/main.tf.json",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    whyplan_fuzz::check([b"PK\x03\x04", data].concat());
    whyplan_fuzz::check(zip(data).expect("writing to memory"));
});

fn zip(mut data: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for name in MEMBERS {
        let end = data
            .windows(MARKER.len())
            .position(|window| window == MARKER);
        let (mut entry, config) = archive.new_file(name).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(&data[..end.unwrap_or(data.len())])?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
        let Some(end) = end else { break };
        data = &data[end + MARKER.len()..];
    }
    archive.finish()?;
    Ok(bytes)
}

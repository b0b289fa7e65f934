//! Plan JSON. The input continues a document, so that it always reaches this reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| whyplan_fuzz::check(
    [b"{\"format_version\":", data].concat()
));

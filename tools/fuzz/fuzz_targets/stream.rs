//! The `plan -json` stream. A first line makes sure that the input reaches this reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| whyplan_fuzz::check(
    [b"{\"@level\":\"info\"}\n", data].concat()
));

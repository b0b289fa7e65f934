//! Plan text, with the decoding and prefix removal before it, and lock files.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| whyplan_fuzz::check(data.to_vec()));

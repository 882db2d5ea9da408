#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| splinebend_fuzz::path("gpx", bytes));

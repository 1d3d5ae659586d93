//! Any bytes at all give valid boards, faults or a refusal, and never a panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for board in tilesolve::cli::read_everything(bytes)
        .unwrap_or_default()
        .into_iter()
        .flatten()
    {
        assert_eq!(
            board
                .parse::<tilesolve::Board>()
                .map(|read| read.to_string()),
            Ok(board)
        );
    }
});

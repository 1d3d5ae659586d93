//! Any bytes at all give valid boards, faults or a refusal, and never a panic. The first byte picks
//! the options, and the rest reaches every parser, of text or of a binary format.

#![no_main]

use tilesolve::{
    Board,
    cli::{ReadOptions, read_everything},
};

fn options(choice: u8) -> ReadOptions {
    let mut options = ReadOptions::default();
    match choice % 16 {
        0 => options.pairs = true,
        1 => options.positions = Some(true),
        2 => options.blank = Some("#".into()),
        3 => options.size = "2x3".parse().ok(),
        4 => options.header = Some(true),
        5 => options.board_column = Some("2".into()),
        6 => options.delimiter = Some(b';'),
        7 => options.pattern = r"(?<board>[\d ]+)\s*(?<goal>\w*)".parse().ok(),
        8 => {
            options.format = Some("scramble".into());
            options.size = "3x3".parse().ok();
        }
        9 => options.has_answers = true,
        10 => options.goal_column = Some("end".into()),
        11 => options.format = Some("grids".into()),
        _ => {}
    }
    options
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let rows = read_everything(bytes, &options(choice)).unwrap_or_default();
    for row in rows.iter().flatten() {
        let board = row.split(" > ").next().unwrap_or_default();
        let read_again = board.parse::<Board>().map(|read| read.to_string());
        assert_eq!(read_again.as_deref(), Ok(board));
    }
});

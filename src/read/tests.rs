//! Boards written in any layout read back the same, and no bytes at all cause a panic.

use std::io::Write;

use proptest::prelude::*;

use super::read_everything;
use crate::{Board, Generator, Goal, Shape, testing::seeded};

fn joined(tiles: &[u16], between: &str) -> String {
    tiles
        .iter()
        .map(u16::to_string)
        .collect::<Vec<_>>()
        .join(between)
}

fn flat(board: &Board, between: &str) -> String {
    joined(board.tiles(), between)
}

fn rows(board: &Board, between_tiles: &str, between_rows: &str) -> String {
    board
        .tiles()
        .chunks(board.shape().cols())
        .map(|row| joined(row, between_tiles))
        .collect::<Vec<_>>()
        .join(between_rows)
}

fn numbered(board: &Board, stem: &str) -> String {
    (0..board.shape().cells())
        .map(|cell| format!("{stem}{cell}"))
        .collect::<Vec<_>>()
        .join(",")
}

/// What comes before the boards (given the first, and their number), each board with its index,
/// what comes between two, and what comes after all.
type Style = (
    fn(&Board, usize) -> String,
    fn(&Board, usize) -> String,
    &'static str,
    &'static str,
);

const NOTHING: fn(&Board, usize) -> String = |_, _| String::new();

const STYLES: [Style; 26] = [
    (NOTHING, |board, _| board.to_string(), "\n", "\n"),
    (NOTHING, |board, _| flat(board, " "), "\n", ""),
    (NOTHING, |board, _| flat(board, "\t"), "\n\n", "\n"),
    (NOTHING, |board, _| flat(board, "_"), "\n", "\n"),
    (
        NOTHING,
        |board, _| format!("({})", flat(board, ", ")),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, _| format!("[[{}]]", rows(board, ", ", "], [")),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, _| format!("[{}]", rows(board, " ", "; ")),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, _| flat(board, ".000000000000000000e+00 ") + ".000000000000000000e+00",
        "\n",
        "\n",
    ),
    (
        |_, _| "My boards\n# seeded\n".into(),
        |board, index| format!("p{index}\t{}\t3.5", flat(board, " ")),
        "\n",
        "\n",
    ),
    (
        |_, count| format!("{count}\n"),
        |board, _| flat(board, " "),
        "\n",
        "\n",
    ),
    (NOTHING, |board, _| rows(board, " ", "\n"), "\n\n", "\n"),
    (NOTHING, |board, _| rows(board, ",", "\n"), "\n", "\n"),
    (
        NOTHING,
        |board, _| format!("{}\n{}", board.shape().rows(), rows(board, "  ", "\n")),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, index| format!("Board {index}:\n{}", rows(board, " ", "\n")),
        "\n\n",
        "\n",
    ),
    (
        NOTHING,
        |board, _| format!("[[{}]]", rows(board, " ", "]\n [")),
        "\n",
        "\n",
    ),
    (
        |_, _| "[[[".into(),
        |board, _| rows(board, " ", "]\n  ["),
        "]]\n\n [[",
        "]]]\n",
    ),
    (
        |_, _| "array([[".into(),
        |board, _| flat(board, ", "),
        "],\n       [",
        "]], dtype=int8)\n",
    ),
    (
        |_, _| "id,board\n".into(),
        |board, index| format!("{index},{}", flat(board, " ")),
        "\n",
        "\n",
    ),
    (
        |_, _| ",state,note\n".into(),
        |board, index| format!("{index},\"[{}]\",\"a,\nb\"", flat(board, ", ")),
        "\n",
        "\n",
    ),
    (
        |_, _| "Name;Start;Zeit\n".into(),
        |board, index| format!("Übung {index};{board};1,5"),
        "\n",
        "\n;;\n",
    ),
    (
        |first, _| format!("{},cost\n", numbered(first, "t")),
        |board, _| flat(board, ",") + ",40",
        "\n",
        "\n",
    ),
    (
        |first, _| format!(",{}\n", numbered(first, "")),
        |board, index| format!("{index},{}", flat(board, ",")),
        "\n",
        "\n",
    ),
    (
        |_, _| "| n | board |\n|---|---|\n".into(),
        |board, index| format!("| {index} | {board} |"),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, index| format!("{{\"id\": {index}, \"tiles\": [{}]}}", flat(board, ",")),
        "\n",
        "\n",
    ),
    (
        |_, _| "[\n".into(),
        |board, _| format!("  {{\n    \"board\": [\n{}\n]\n  }}", flat(board, ",\n")),
        ",\n",
        "\n]",
    ),
    (
        |_, _| "{\"name\": \"set\", \"boards\": [".into(),
        |board, _| format!("\"{board}\""),
        ", ",
        "]}",
    ),
];

const SAVINGS: [fn(String) -> Vec<u8>; 7] = [
    String::into_bytes,
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
    |text| text.replace('\n', "\r").into_bytes(),
    |text| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    },
    |text| encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
    |text| zstd::encode_all(text.as_bytes(), 1).unwrap(),
    |text| {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed
            .write_all(text.as_bytes())
            .and_then(|()| packed.finish())
            .unwrap()
    },
];

fn boards(side: usize, count: usize, seed: u64) -> Vec<Board> {
    let mut generator = Generator::new(Shape::new(side, side).unwrap(), &Goal::Last, seed).unwrap();
    (0..count).map(|_| generator.solvable()).collect()
}

fn written(boards: &[Board], (before, each, between, after): Style) -> String {
    let records: Vec<String> = boards
        .iter()
        .zip(0..)
        .map(|(board, index)| each(board, index))
        .collect();
    before(&boards[0], boards.len()) + &records.join(between) + after
}

#[test]
fn a_bad_first_record_is_never_dropped_or_read_in_part() {
    let good = Ok("8 6 7/2 5 4/3 0 1".to_owned());
    for text in [
        "{\"board\": [1,2\n{\"board\": [8,6,7,2,5,4,3,0,1]}\n",
        "[{\"id\":\"a\",\"board\":[NaN,2,3,4,0,6,7,5,8]},\n{\"id\":\"b\",\"board\":[8,6,7,2,5,4,3,0,1]}]\n",
        "```csv\nid,board\n1,12345\n2,=\"867254301\"\n```\n",
    ] {
        let rows = read_everything(text.as_bytes()).unwrap();
        assert!(
            rows.len() == 2 && rows[0].is_err() && rows[1] == good,
            "{text}: {rows:?}"
        );
    }
    for text in [
        "1 2 3 4 -1 6 7 5 8\n",
        "1 2 3 4 5 6 7 8 0 1O 11 12 13 14 15 9\n",
    ] {
        assert!(
            matches!(read_everything(text.as_bytes()).unwrap()[..], [Err(_)]),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn boards_read_back_from_any_layout(
        style in 0..STYLES.len(), saving in 0..SAVINGS.len(), side in 3..6usize,
        count in prop_oneof![30 => 1..8usize, 1 => 3000..3001usize], seed: u64,
    ) {
        let boards = boards(side, count, seed);
        let text = written(&boards, STYLES[style]);
        let wanted = boards.iter().map(|board| Ok(board.to_string())).collect();
        prop_assert!(read_everything(&SAVINGS[saving](text.clone())) == Ok(wanted), "{:.600}\n{:.600}", text, format!("{:?}", read_everything(text.as_bytes())));
    }

    #[test]
    fn a_slip_in_one_board_spoils_no_other_and_makes_none_up(style in 0..STYLES.len(), side in 3..6usize, spoilt in 0..6usize, seed: u64) {
        let boards = boards(side, 6, seed);
        let (before, each, between, after) = STYLES[style];
        let mut records: Vec<String> = boards.iter().zip(0..).map(|(board, index)| each(board, index)).collect();
        records[spoilt] = records[spoilt].replacen('7', "8", 1);
        let text = before(&boards[0], 6) + &records.join(between) + after;
        let read = read_everything(text.as_bytes()).map(|rows| rows.into_iter().map(Result::ok).collect::<Vec<_>>());
        let wanted = boards.iter().enumerate().map(|(index, board)| (index != spoilt).then(|| board.to_string()));
        prop_assert_eq!(read, Ok(wanted.collect()), "{}", text);
    }

    #[test]
    fn damaged_files_give_rows_or_an_error(
        style in 0..STYLES.len(), seed: u64,
        edits in prop::collection::vec((any::<usize>(), 0..4usize, "[\\[\\]{}()\",;:|#'\\\\ \n\t0-9x_é\u{0}]{0,3}"), 1..6),
    ) {
        let mut bytes = written(&boards(3, 3, seed), STYLES[style]).into_bytes();
        for (at, cut, added) in edits {
            let at = at % bytes.len();
            bytes.splice(at..bytes.len().min(at + cut), added.bytes());
        }
        let rows = read_everything(&bytes).unwrap_or_default();
        prop_assert!(rows.len() <= bytes.len() && rows.iter().flatten().all(|board| board.parse::<Board>().is_ok()));
    }
}

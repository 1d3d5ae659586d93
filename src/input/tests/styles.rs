//! Ways to write boards down, and to save the text.

use std::io::Write;

use crate::{Board, Generator, Goal, Move, Shape};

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
pub type Style = (
    fn(&Board, usize) -> String,
    fn(&Board, usize) -> String,
    &'static str,
    &'static str,
);

const NOTHING: fn(&Board, usize) -> String = |_, _| String::new();

pub const STYLES: &[Style] = &[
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
    (NOTHING, |board, _| flat(board, "-"), "\n", "\n"),
    (
        |_, _| "[\n".into(),
        |board, _| format!("{{\"board\":\"{board}\"}}"),
        ",\n",
        "\n]\n",
    ),
    (
        |_, _| "[\n".into(),
        |board, _| format!("[{}]", flat(board, ",")),
        ",\n",
        "\n]\n",
    ),
    (NOTHING, |board, _| rows(board, ":", "\n"), "\n\n", "\n"),
    (
        NOTHING,
        |board, _| with_blank(board, " ", "/", "?"),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, _| with_blank(board, " ", "\n", "-1"),
        "\n\n",
        "\n0 0\n",
    ),
    (
        NOTHING,
        |board, index| format!("{}{board}", heading(index)),
        "\n",
        "\n\nThat is all.\n",
    ),
    (
        NOTHING,
        |board, index| format!("{}\nAnswer: {index}0", rows(board, " ", "\n")),
        "\n\n",
        "\n",
    ),
    (
        |_, _| "id,board\n".into(),
        |board, index| format!("#{index},{board}"),
        "\n",
        "\n",
    ),
    (
        |_, _| "board\tnote\n".into(),
        |board, index| format!("{index}\t{board}\tx y"),
        "\n",
        "\n",
    ),
    (
        |first, count| format!("{0} {0} {count}\n", first.shape().rows()),
        |board, _| rows(board, " ", "\n"),
        "\n",
        "\n",
    ),
    (
        |_, _| "{\"board\":{".into(),
        |board, index| format!("\"{index}\":\"{board}\""),
        ",",
        "}}",
    ),
];

/// Those in which each board has [`goal_of`] it beside it.
pub const STYLES_WITH_GOALS: &[Style] = &[
    (
        NOTHING,
        |board, _| format!("Start: {}  Goal: {}", flat(board, " "), goal_of(board)),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, _| format!("start {board}\ntarget {}", goal_of(board)),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, index| {
            let (start, goal) = (rows(board, " ", "\n"), rows(&goal_of(board), " ", "\n"));
            format!("Puzzle {index}\nInitial state\n{start}\n\nFinal state\n{goal}")
        },
        "\n\n",
        "\n",
    ),
    (
        NOTHING,
        |board, _| format!("{{\"board\":\"{board}\",\"goal\":\"{}\"}}", goal_of(board)),
        "\n",
        "\n",
    ),
    (
        NOTHING,
        |board, index| {
            let (start, goal) = (flat(board, ", "), flat(&goal_of(board), ", "));
            format!(
                "{{\"id\": {index}, \"end\": [{goal}], \"init\": [{start}], \"path\": [[{start}], [{goal}]]}}"
            )
        },
        "\n",
        "\n",
    ),
    (
        |_, _| "target;start\n".into(),
        |board, _| format!("{};{board}", goal_of(board)),
        "\n",
        "\n",
    ),
];

fn with_blank(board: &Board, between_tiles: &str, between_rows: &str, blank: &str) -> String {
    let spelt = |&tile: &u16| {
        if tile == 0 {
            blank.to_owned()
        } else {
            tile.to_string()
        }
    };
    let row = |row: &[u16]| {
        row.iter()
            .map(spelt)
            .collect::<Vec<_>>()
            .join(between_tiles)
    };
    let rows: Vec<String> = board
        .tiles()
        .chunks(board.shape().cols())
        .map(row)
        .collect();
    rows.join(between_rows)
}

fn heading(index: usize) -> String {
    match index % 3 {
        0 => format!("Section {}\n", index / 3),
        _ => String::new(),
    }
}

pub fn goal_of(board: &Board) -> Board {
    let mut goal = board.clone();
    goal.play(&[Move::Up])
        .or_else(|_| goal.play(&[Move::Down]))
        .unwrap();
    goal
}

pub const SAVINGS: [fn(String) -> Vec<u8>; 7] = [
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

pub fn boards(side: usize, count: usize, seed: u64) -> Vec<Board> {
    let mut generator = Generator::new(Shape::new(side, side).unwrap(), &Goal::Last, seed).unwrap();
    (0..count).map(|_| generator.solvable()).collect()
}

pub fn written(boards: &[Board], (before, each, between, after): Style) -> String {
    let records: Vec<String> = boards
        .iter()
        .zip(0..)
        .map(|(board, index)| each(board, index))
        .collect();
    before(&boards[0], boards.len()) + &records.join(between) + after
}

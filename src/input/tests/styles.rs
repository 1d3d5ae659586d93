//! Ways to write boards down, and to save the text.

use std::io::Write;

use regex_lite::{Captures, Regex};

use crate::{Board, Generator, Goal, Move, Shape};

/// Templates of what comes before the boards, of each record, of what comes between two, and of
/// what comes after all.
///
/// `<board|a|b|c>` is the board with `a` between its tiles, `b` between its rows and `c` for its
/// blank. By default `b` is `a`, and `c` is 0. `<goal|...>` is the same for its [`goal_of`], and
/// `<cells|a>` numbers the cells. `<i>` is the record's index, `<n>` their count and `<side>` the side.
pub type Style = [&'static str; 4];

pub const STYLES: &[Style] = &[
    ["", "<board| |/>", "\n", "\n"],
    ["", "<board| >", "\n", ""],
    ["", "<board|,>,", "\n", "\n"],
    ["", "<board|,|,|>", "\n", "\n"],
    ["", "<board|\t>", "\n\n", "\n"],
    ["", "<board|_>", "\n", "\n"],
    ["", "<board|->", "\n", "\n"],
    ["", "<board| |/|?>", "\n", "\n"],
    ["", "<board|.000000000000000000e+00 >.0", "\n", "\n"],
    ["", "<board| > // a remark", "\n", "\nEND OF FILE\n"],
    ["", "(<board|, >)", "\n", "\n"],
    ["", "[[<board|, |], [>]]", "\n", "\n"],
    ["", "[<board| |; >]", "\n", "\n"],
    ["<n>\n", "<board| >", "\n", "\n"],
    ["", "<section><board| |/>", "\n", "\n\nThat is all.\n"],
    ["", "<board| |\n>", "\n\n", "\n"],
    ["", "<board|,|\n>", "\n", "\n"],
    ["", "<board|:|\n>", "\n\n", "\n"],
    ["", "<board| |\n|-1>", "\n\n", "\n0 0\n"],
    ["", "<board| |\n>", "\n\n", "\n\nBest known: 1, 3, 2, 0\n"],
    ["", "<side>\n<board|  |\n>", "\n", "\n"],
    ["<side> <side> <n>\n", "<board| |\n>", "\n", "\n"],
    ["", "Board <i>:\n<board| |\n>", "\n\n", "\n"],
    ["", "<board| |\n>\nAnswer: <i>0", "\n\n", "\n"],
    ["", "[[<board| |]\n [>]]", "\n", "\n"],
    ["[[[", "<board| |]\n  [>", "]]\n\n [[", "]]]\n"],
    [
        "array([[",
        "<board|, >",
        "],\n       [",
        "]], dtype=int8)\n",
    ],
    ["boards = [", "<board| >", "; ", "];\n"],
    ["My boards\n# seeded\n", "p<i>\t<board| >\t3.5", "\n", "\n"],
    ["", "<i>   <board| >   2", "\n", "\n"],
    ["id,board\n", "<i>,<board| >", "\n", "\n"],
    ["id,board\n", "#<i>,<board| |/>", "\n", "\n"],
    [
        ",state,note\n",
        "<i>,\"[<board|, >]\",\"a,\nb\"",
        "\n",
        "\n",
    ],
    [
        "Name;Start;Zeit\n",
        "Übung <i>;<board| |/>;1,5",
        "\n",
        "\n;;\n",
    ],
    ["board\tnote\n", "<i>\t<board| |/>\tx y", "\n", "\n"],
    ["t<cells|,t>,cost\n", "<board|,>,4", "\n", "\n"],
    [",<cells|,>\n", "<i>,<board|,>", "\n", "\n"],
    [
        "| n | board |\n|---|---|\n",
        "| <i> | <board| |/> |",
        "\n",
        "\n",
    ],
    ["", r#"{"id": <i>, "tiles": [<board|,>]}"#, "\n", "\n"],
    ["", "{'state': (<board|, >), 'ok': True}", "\n", "\n"],
    [
        "[\n",
        "  {\n    \"board\": [\n<board|,\n>\n]\n  }",
        ",\n",
        "\n]",
    ],
    ["[\n", r#"{"board":"<board| |/>"}"#, ",\n", "\n]\n"],
    ["[\n", "[<board|,>]", ",\n", "\n]\n"],
    [
        r#"{"name": "set", "boards": ["#,
        "\"<board| |/>\"",
        ", ",
        "]}",
    ],
    [r#"{"board":{"#, r#""<i>":"<board| |/>""#, ",", "}}"],
];

pub const STYLES_WITH_GOALS: &[Style] = &[
    ["", "Start: <board| >  Goal: <goal| |/>", "\n", "\n"],
    ["", "start <board| |/>\ntarget <goal| |/>", "\n", "\n"],
    ["", "<board| > -> <goal| >", "\n", "\n"],
    [
        "",
        "Puzzle <i>\nInitial state\n<board| |\n>\n\nFinal state\n<goal| |\n>",
        "\n\n",
        "\n",
    ],
    [
        "",
        r#"{"board":"<board| |/>","goal":"<goal| |/>"}"#,
        "\n",
        "\n",
    ],
    [
        "",
        r#"{"end": [<goal|, >], "init": [<board|, >], "path": [[<board|,>], [<goal|,>]]}"#,
        "\n",
        "\n",
    ],
    ["target;start\n", "<goal| |/>;<board| |/>", "\n", "\n"],
    [
        "s<cells|,s>,goal<cells|,goal>\n",
        "<board|,>,<goal|,>",
        "\n",
        "\n",
    ],
];

/// The text of a style, with each record passed through `change` along with its index.
pub fn written(boards: &[Board], style: Style, change: impl Fn(String, usize) -> String) -> String {
    let placeholder = Regex::new("<([^>]*)>").unwrap();
    let fill = |template, index: usize| {
        let value = |found: &Captures<'_>| value_of(&found[1], boards, index);
        placeholder.replace_all(template, value).into_owned()
    };
    let [before, each, between, after] = style;
    let records = (0..boards.len()).map(|index| change(fill(each, index), index));
    fill(before, 0) + &Vec::from_iter(records).join(between) + after
}

fn value_of(placeholder: &str, boards: &[Board], index: usize) -> String {
    let (board, parts) = (&boards[index], Vec::from_iter(placeholder.split('|')));
    let spelt = |board: &Board| {
        let tile = |&tile: &u16| {
            parts
                .get(3)
                .filter(|_| tile == 0)
                .map_or(tile.to_string(), |it| it.to_string())
        };
        let row = |row: &[u16]| Vec::from_iter(row.iter().map(tile)).join(parts[1]);
        let rows = board.tiles().chunks(board.shape().cols()).map(row);
        Vec::from_iter(rows).join(parts.get(2).unwrap_or(&parts[1]))
    };
    match parts[0] {
        "board" => spelt(board),
        "goal" => spelt(&goal_of(board)),
        "cells" => spelt(&Goal::First.board(board.shape()).unwrap()),
        "i" => index.to_string(),
        "n" => boards.len().to_string(),
        "side" => board.shape().rows().to_string(),
        "section" if index.is_multiple_of(3) => format!("Section {}\n", index / 3),
        "section" => String::new(),
        other => panic!("there is no placeholder <{other}>"),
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

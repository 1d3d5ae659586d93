//! Boards written in any layout read back the same, whatever the file's length and whatever
//! happens to their neighbours.

mod files;
mod styles;
mod tables;

use proptest::prelude::*;

use self::styles::{SAVINGS, STYLES, STYLES_WITH_GOALS, Style, boards, goal_of, written};
use super::{ReadOptions, read_everything};
use crate::{Board, testing::seeded};

const STYLE_COUNT: usize = STYLES.len() + STYLES_WITH_GOALS.len();

fn style(index: usize) -> Style {
    *STYLES.iter().chain(STYLES_WITH_GOALS).nth(index).unwrap()
}

/// The row that a board written in a style should give.
fn row(style: usize, board: &Board) -> String {
    if style < STYLES.len() {
        board.to_string()
    } else {
        format!("{board} > {}", goal_of(board))
    }
}

/// Each row, or `None` for an invalid one.
fn read_with(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Option<String>>, String> {
    read_everything(bytes, options).map(|rows| rows.into_iter().map(Result::ok).collect())
}

fn read(text: &str) -> Result<Vec<Option<String>>, String> {
    read_with(text.as_bytes(), &ReadOptions::default())
}

/// The text of a style, with one record changed.
fn damaged(
    boards: &[Board],
    index: usize,
    spoilt: usize,
    damage: impl Fn(&str) -> String,
) -> String {
    let (before, each, between, after) = style(index);
    let mut records: Vec<String> = boards
        .iter()
        .zip(0..)
        .map(|(it, at)| each(it, at))
        .collect();
    records[spoilt] = damage(&records[spoilt]);
    before(&boards[0], boards.len()) + &records.join(between) + after
}

#[test]
fn a_bad_first_record_is_never_dropped_or_read_in_part() {
    for text in [
        "{\"board\": [1,2\n{\"board\": [8,6,7,2,5,4,3,0,1]}\n",
        "[{\"id\":\"a\",\"board\":[NaN,2,3,4,0,6,7,5,8]},\n{\"id\":\"b\",\"board\":[8,6,7,2,5,4,3,0,1]}]\n",
        "```csv\nid,board\n1,12345\n2,=\"867254301\"\n```\n",
        "a,b,c,d,e,f,g,h,i\n#DIV/0!,2,3,4,0,6,7,5,8\n8,6,7,2,5,4,3,0,1\n",
        "\"board\": \"123406758\"}\n{\"board\": \"867254301\"}\n",
        "[1,2,3\n[8,6,7,2,5,4,3,0,1]\n",
        "1   4 1 2 7 0 3 6\n2   8 6 7 2 5 4 3 0 1   1\n",
        "1 2 3 4 O 6 7 5 8\n8 6 7 2 5 4 3 0 1\n",
    ] {
        assert_eq!(
            read(text),
            Ok(vec![None, Some("8 6 7/2 5 4/3 0 1".into())]),
            "{text}"
        );
    }
    for text in [
        "1 2 3 4 5 6 7 8 0 1O 11 12 13 14 15 9\n",
        "1 2 3 0\n5 6 7 8\n9 11 11 12\n13 14 4 15\n",
    ] {
        assert_eq!(read(text), Ok(vec![None]), "{text}");
    }
}

#[test]
fn numbered_columns_are_read_in_the_order_of_their_numbers() {
    let wanted = Ok(vec![Some("1 2/0 3".into())]);
    assert_eq!(read("t3,t2,t1,t0\n3,0,2,1\n"), wanted);
    assert_eq!(read(r#"{"t10": 0, "t11": 3, "t8": 1, "t9": 2}"#), wanted);
}

#[test]
fn a_late_accent_decides_the_encoding() {
    let mut bytes = format!("name,board\n{}", "a,123456708\n".repeat(20_000)).into_bytes();
    bytes.extend(b"b,caf\xe9\n");
    let rows = read_everything(&bytes, &ReadOptions::default()).unwrap();
    assert!(rows[20_000].as_ref().unwrap_err().starts_with("café: "));
}

#[test]
fn matches_may_span_lines_and_blocks() {
    let boards = boards(3, 9000, 1);
    let record = |board: &Board| format!("<from {board}\nto {}> noise\n", goal_of(board));
    let text: String = boards.iter().map(record).collect();
    let options = ReadOptions {
        pattern: r"<from (?<board>.*)\nto (?<goal>.*)>".parse().ok(),
        ..ReadOptions::default()
    };
    let wanted = boards
        .iter()
        .map(|board| Some(row(STYLES.len(), board)))
        .collect();
    assert!(read_with(text.as_bytes(), &options) == Ok(wanted));
}

proptest! {
    #![proptest_config(seeded(600))]

    /// The long files pass the end of the first sample, and of the first block.
    #[test]
    fn boards_read_back_from_any_layout_at_any_length(
        index in 0..STYLE_COUNT, saving in 0..SAVINGS.len(), side in 3..6usize,
        count in prop_oneof![12 => 1..8usize, 1 => 100..4000usize], seed: u64,
    ) {
        let boards = boards(side, count, seed);
        let text = written(&boards, style(index));
        let wanted = boards.iter().map(|board| Some(row(index, board))).collect();
        let found = read_with(&SAVINGS[saving](text.clone()), &ReadOptions::default());
        prop_assert!(found == Ok(wanted), "{:.600}\n{:.600}", text, format!("{found:?}"));
    }

    #[test]
    fn every_second_board_can_be_the_goal(index in 0..STYLES.len(), count in 1..5usize, seed: u64) {
        let boards = boards(3, 2 * count, seed);
        let text = written(&boards, style(index));
        let options = ReadOptions { pairs: true, ..ReadOptions::default() };
        let wanted = boards.chunks(2).map(|pair| Some(format!("{} > {}", pair[0], pair[1])));
        prop_assert_eq!(read_with(text.as_bytes(), &options), Ok(wanted.collect()), "{}", text);
    }

    #[test]
    fn a_slip_in_one_board_spoils_no_other_and_makes_none_up(
        index in 0..STYLE_COUNT, side in 3..6usize, spoilt in 0..6usize, seed: u64,
    ) {
        let boards = boards(side, 6, seed);
        let text = damaged(&boards, index, spoilt, |record| record.replacen('7', "8", 1));
        let wanted = (0..6).map(|at| (at != spoilt).then(|| row(index, &boards[at])));
        prop_assert_eq!(read(&text), Ok(wanted.collect()), "{}", text);
    }

    /// In a list a torn bracket does take the rest with it, and that is an error.
    #[test]
    fn a_torn_line_changes_no_other(
        index in 0..STYLE_COUNT, spoilt in 0..6usize, share in 0.3..0.8f64, seed: u64,
    ) {
        let boards = boards(3, 6, seed);
        let (_, each, between, _) = style(index);
        if between != "\n" || each(&boards[1], 1).contains('\n') {
            return Ok(());
        }
        let tear = |record: &str| {
            let line = record.rfind('\n').map_or(0, |end| end + 1);
            let kept = (record[line..].chars().count() as f64 * share) as usize;
            record[..line].to_owned() + &record[line..].chars().take(kept).collect::<String>()
        };
        let text = damaged(&boards, index, spoilt, tear);
        let mut found = read(&text).unwrap_or_default();
        let mut wanted: Vec<_> = boards.iter().map(|board| Some(row(index, board))).collect();
        prop_assert_eq!(found.len(), wanted.len(), "{}", text);
        found.remove(spoilt);
        wanted.remove(spoilt);
        prop_assert_eq!(found, wanted, "{}", text);
    }

    #[test]
    fn damaged_files_give_rows_or_an_error(
        index in 0..STYLE_COUNT, seed: u64,
        edits in prop::collection::vec((any::<usize>(), 0..4usize, "[\\[\\]{}()\",;:|#'\\\\ \n\t0-9x_é\u{0}]{0,3}"), 1..6),
    ) {
        let mut bytes = written(&boards(3, 3, seed), style(index)).into_bytes();
        for (at, cut, added) in edits {
            let at = at % bytes.len();
            bytes.splice(at..bytes.len().min(at + cut), added.bytes());
        }
        let rows = read_with(&bytes, &ReadOptions::default()).unwrap_or_default();
        let is_a_board = |row: &String| row.split(" > ").next().unwrap().parse::<Board>().is_ok();
        prop_assert!(rows.len() <= bytes.len() && rows.iter().flatten().all(is_a_board));
    }
}

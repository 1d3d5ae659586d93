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
    written(boards, style(index), |record, at| {
        if at == spoilt {
            damage(&record)
        } else {
            record
        }
    })
}

/// A record in which a number is deleted with its separator, doubled, or swapped with another.
fn changed(record: &str, change: usize, picks: &[prop::sample::Index]) -> String {
    let number = regex_lite::Regex::new(r"\d+(\.\d+(e\+00)?)?").unwrap();
    let tokens = Vec::from_iter(number.find_iter(record).map(|found| found.range()));
    let at = picks[0].index(tokens.len());
    let (token, other) = (tokens[at].clone(), picks[1].get(&tokens).clone());
    let is_separator = |gap: &&str| !gap.is_empty() && !gap.contains(|it| !" ,\t_-:".contains(it));
    let after = tokens
        .get(at + 1)
        .map(|next| &record[token.end..next.start]);
    let before = tokens[..at]
        .last()
        .map(|last| &record[last.end..token.start]);
    let (after, before) = (after.filter(is_separator), before.filter(is_separator));
    let mut text = record.to_owned();
    match (change, after, before) {
        (0, Some(gap), _) => text.replace_range(token.start..token.end + gap.len(), ""),
        (0, None, gap) => text.replace_range(token.start - gap.map_or(0, str::len)..token.end, ""),
        (1, ..) => text.insert_str(
            token.start,
            &[&record[token], after.or(before).unwrap_or(" ")].concat(),
        ),
        _ => {
            let (first, last) = if token.start < other.start {
                (token, other)
            } else {
                (other, token)
            };
            text.replace_range(last.clone(), &record[first.clone()]);
            text.replace_range(first, &record[last]);
        }
    }
    text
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
fn a_piece_of_a_board_and_a_few_figures_are_no_boards() {
    let easy = || Some("1 2 3/4 0 6/7 5 8".to_owned());
    for text in [
        "1 2 3\n4 0 6\n7 5 8\n\n1 0 2\n3 4 5\n",
        "1,2,3,4,0,6,7,5,8,\n1,2,3,4,5,6,7,8,\n",
        "id,a,b,c,d,e,f,g,h,i,depth\n1,1,2,3,4,0,6,7,5,8,2\n2,8,6,7,2,5,4,3,0,1\n",
        "1 2 3 4 0 6 7 5 8\n23 14\n",
        "id,a,b,c,d,e,f,g,h,i\n1,1,2,3,4,0,6,7,5,8\n2,1,2,3,0\n",
    ] {
        assert_eq!(read(text), Ok(vec![easy(), None]), "{text}");
    }
    for text in [
        "n,nodes\n5,1023\n6,1023\n",
        "x1,x2,x3,x4\n1,2,3,0\n5,6,7,8\n9,9,9,9\n",
    ] {
        assert!(
            read(text).is_err_and(|why| why.contains("found no board")),
            "{text}"
        );
    }
}

#[test]
fn a_short_row_ends_in_a_gap_only_where_other_boards_show_one() {
    let short = "1 2 3\n4 5 6\n7 8\n";
    assert_eq!(read(short), Ok(vec![None]));
    let rows = read(&format!("1 2 3\n4   6\n7 5 8\n\n{short}")).unwrap();
    assert_eq!(rows[1].as_deref(), Some("1 2 3/4 5 6/7 8 0"));
}

#[test]
fn a_torn_board_behind_a_label_is_no_heading() {
    let rows = read("a1: 123406758\nb2: 1 2 3 4\nc3: 867254301\n\nBest known: 2 31 7\n").unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(Option::is_some)),
        [true, false, true]
    );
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
        let text = written(&boards, style(index), |record, _| record);
        let wanted = boards.iter().map(|board| Some(row(index, board))).collect();
        let found = read_with(&SAVINGS[saving](text.clone()), &ReadOptions::default());
        prop_assert!(found == Ok(wanted), "{:.600}\n{:.600}", text, format!("{found:?}"));
    }

    #[test]
    fn every_second_board_can_be_the_goal(index in 0..STYLES.len(), count in 1..5usize, seed: u64) {
        let boards = boards(3, 2 * count, seed);
        let text = written(&boards, style(index), |record, _| record);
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

    /// A swap makes another valid board, which no reader can notice. Any other change to a token
    /// leaves its record as it was or invalid, or has the file refused.
    #[test]
    fn no_board_is_made_up_when_a_token_is_lost_doubled_or_swapped(
        index in 0..STYLE_COUNT, side in 3..6usize, count in 1..7usize, seed: u64,
        change in 0..3usize, picks: [prop::sample::Index; 3],
    ) {
        let boards = boards(side, count, seed);
        let spoilt = picks[0].index(count);
        let text = damaged(&boards, index, spoilt, |record| changed(record, change, &picks[1..]));
        let wanted = Vec::from_iter(boards.iter().map(|board| row(index, board)));
        let found = read(&text).unwrap_or_default();
        let made_up = Vec::from_iter(found.iter().flatten().filter(|it| !wanted.contains(it)));
        let length = wanted[0].len();
        let is_a_swap = change == 2 && matches!(made_up[..], [one] if one.len() == length);
        prop_assert!(made_up.is_empty() || is_a_swap, "{}\n{:?}", text, made_up);
        // A row whose id is lost after its `#` is a comment, which the summary points to.
        let fewest = count - usize::from(style(index)[1].starts_with('#'));
        prop_assert!(found.is_empty() || found.len() >= fewest, "{}\n{:?}", text, found);
    }

    /// In a list a torn bracket does take the rest with it, and that is an error.
    #[test]
    fn a_torn_line_changes_no_other(
        index in 0..STYLE_COUNT, spoilt in 0..6usize, share in 0.3..0.8f64, seed: u64,
    ) {
        let boards = boards(3, 6, seed);
        let [_, each, between, _] = style(index);
        if between != "\n" || each.contains('\n') {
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
        let mut bytes = written(&boards(3, 3, seed), style(index), |record, _| record).into_bytes();
        for (at, cut, added) in edits {
            let at = at % bytes.len();
            bytes.splice(at..bytes.len().min(at + cut), added.bytes());
        }
        let rows = read_with(&bytes, &ReadOptions::default()).unwrap_or_default();
        let is_a_board = |row: &String| row.split(" > ").next().unwrap().parse::<Board>().is_ok();
        prop_assert!(rows.len() <= bytes.len() && rows.iter().flatten().all(is_a_board));
    }
}

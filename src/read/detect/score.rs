//! How well a layout reads a sample.

use super::super::{
    layout::{Layout, Record, Split},
    line_kind::{LineKind, classify},
    parser::Parser,
};
use crate::{board::Shape, error::Error};

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    /// The tiles of all valid boards, and most of those of the shapeless ones.
    pub tiles: usize,
    pub boards: usize,
    pub faults: usize,
    /// Records that would be valid with `--size`, and how many tiles the last of them has.
    pub shapeless: usize,
    pub shapeless_tiles: usize,
    /// The shape of the first valid board.
    pub shape: Option<Shape>,
    /// Whether there is a record that was at least meant as a board.
    pub looks_like_tiles: bool,
    /// Whether the sample is a single line with as many words as a square board has tiles.
    pub is_one_mistyped_board: bool,
}

/// Scores the layout, and settles whether its highest number is the blank.
pub fn score(layout: &mut Layout, text: &[u8], records: &[Record]) -> Score {
    let with_blanks = count(layout, text, records);
    if with_blanks.boards + with_blanks.shapeless > 0 {
        return with_blanks;
    }
    layout.spelling.highest_is_blank = true;
    let without = count(layout, text, records);
    layout.spelling.highest_is_blank = without.tiles > 0;
    if without.tiles > 0 {
        without
    } else {
        with_blanks
    }
}

fn count(layout: &Layout, text: &[u8], records: &[Record]) -> Score {
    // A bad goal is its row's fault, and no mark against the layout.
    let goalless = Layout {
        goal: None,
        ..layout.clone()
    };
    let (mut score, mut parser) = (Score::default(), Parser::default());
    let mut smallest_boards = 0;
    for record in records.iter().map(|record| record.of(text)) {
        let item = parser.parse(record, &goalless);
        // The tiles 1 to 15 are a 4x4 board that has lost its blank, sooner than a 3x5 one.
        let lacks_a_blank =
            |tiles: usize| layout.spelling.highest_is_blank && Shape::square(tiles + 1).is_some();
        match item.fault {
            None => {
                score.tiles += item.board.shape().cells();
                score.boards += 1;
                smallest_boards += usize::from(item.board.shape().cells() == 4);
                score.shape.get_or_insert(item.board.shape());
            }
            // Slightly less, so that a board and one figure beside it is not outscored by the two together.
            Some(Error::UnknownShape(tiles)) if !lacks_a_blank(tiles) => {
                (score.tiles, score.shapeless, score.shapeless_tiles) =
                    (score.tiles + tiles - 2, score.shapeless + 1, tiles);
            }
            Some(ref fault) => {
                score.faults += 1;
                let words = if let LineKind::Tiles(words) = classify(record) {
                    words
                } else {
                    0
                };
                score.looks_like_tiles |= words > 0;
                score.is_one_mistyped_board = records.len() == 1
                    && layout.split == Split::Whole
                    && matches!(fault, Error::Tiles(_))
                    && repeats_a_word(record, words);
            }
        }
    }
    // A wrong reading of larger boards finds a 2x2 one now and then, by chance.
    if smallest_boards < score.boards {
        score.tiles -= 4 * smallest_boards;
    }
    score
}

/// A row of a larger grid would have no tile twice.
fn repeats_a_word(record: &[u8], words: usize) -> bool {
    let mut sorted: Vec<&[u8]> = record
        .split(|byte| !byte.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    sorted.sort_unstable();
    words == 1 && record.len() >= 9
        || words >= 9 && sorted.windows(2).any(|pair| pair[0] == pair[1])
}

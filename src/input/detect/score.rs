//! How well a layout reads a sample.

use crate::{
    board::{Board, Shape},
    error::Error,
    input::{
        blank::Blank,
        cursor::Record,
        layout::{Fielding, Layout},
        line_kind::{LineKind, classify, near_board, prefix},
        parser::Parser,
    },
};

/// How many of the first boards are kept, to see whether they come in pairs.
const KEPT_BOARDS: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Score {
    /// The tiles of all valid boards, and a share of those of boards that are nearly valid.
    pub tiles: usize,
    pub boards: usize,
    pub faults: usize,
    /// The boards that have a valid goal.
    pub goals: usize,
    /// The lines of prose between the records.
    pub headings: u64,
    /// Records that would be valid with `--size`, and how many tiles the last of them has.
    pub shapeless: usize,
    pub shapeless_tiles: usize,
    /// The most fields that a record with a valid board has.
    pub widest: usize,
    pub first_boards: Vec<Board>,
    /// Whether there is a record that was at least meant as a board.
    pub looks_like_tiles: bool,
    /// Whether the sample is a single line with as many words as a square board has tiles.
    pub is_one_mistyped_board: bool,
}

impl Score {
    /// If the sample `is_cut` from a longer input, the faults at its end may be the cut's doing,
    /// and do not count.
    pub fn of(layout: &Layout, text: &[u8], records: &[Record], is_cut: bool) -> Self {
        // A bad goal is its row's fault, and no mark against the layout.
        let goalless = Layout {
            goal: None,
            spare_goals: None,
            shared_goal: None,
            ..layout.clone()
        };
        let has_goals = layout.goal.is_some() || layout.shared_goal.is_some();
        let (mut score, mut parser) = (Self::default(), Parser::of_boards());
        let (mut smallest_boards, mut faults_before_a_board) = (0, 0);
        for record in records.iter().map(|record| record.of(text)) {
            let item = parser.parse(record, &goalless);
            if let Some(fault) = &item.fault {
                score.add_fault(fault, record, item.field(layout.board.start).0, layout);
                score.is_one_mistyped_board &= records.len() == 1;
                continue;
            }
            let cells = item.board.shape().cells();
            score.tiles += cells;
            score.boards += 1;
            score.widest = score.widest.max(item.width());
            smallest_boards += usize::from(cells == 4);
            faults_before_a_board = score.faults;
            if score.first_boards.len() < KEPT_BOARDS {
                score.first_boards.push(item.board.clone());
            }
            score.goals += usize::from(has_goals && parser.parse(record, layout).goal.is_some());
        }
        // A wrong reading of larger boards finds a 2x2 one now and then, by chance.
        if smallest_boards < score.boards {
            score.tiles -= 4 * smallest_boards;
        }
        if is_cut {
            score.faults = faults_before_a_board;
        }
        score
    }

    fn add_fault(&mut self, fault: &Error, record: &[u8], board: &[u8], layout: &Layout) {
        // The tiles 1 to 15 are a 4x4 board that has lost its blank, sooner than a 3x5 one.
        let lacks_a_blank =
            |tiles: usize| layout.blank == Blank::Highest && Shape::square(tiles + 1).is_some();
        if let Error::UnknownShape(tiles) = *fault
            && !lacks_a_blank(tiles)
        {
            // Slightly less, so that a board and one figure beside it is not outscored by the two
            // together.
            self.tiles += tiles - 2;
            self.shapeless += 1;
            self.shapeless_tiles = tiles;
            return;
        }
        self.faults += 1;
        // Half, so that a faulty grid outscores a small board that one of its rows happens to be.
        if layout.fielding == Fielding::Fixed && prefix(board).trim().contains('\n') {
            self.tiles += near_board(board).map_or(0, |tiles| (tiles + 1).isqrt().pow(2) / 2);
        }
        if let LineKind::Tiles(words) = classify(record) {
            self.looks_like_tiles = true;
            self.is_one_mistyped_board = layout.fielding == Fielding::Bare
                && matches!(fault, Error::Tiles(_))
                && repeats_a_word(prefix(record), words);
        }
    }

    /// Whether most records are boards.
    pub fn is_sound(&self) -> bool {
        let boards = self.boards + self.shapeless;
        boards > 0 && boards >= self.faults
    }

    /// The shape of the first valid board.
    pub fn shape(&self) -> Option<Shape> {
        self.first_boards.first().map(Board::shape)
    }
}

/// A row of a larger grid would have no tile twice.
fn repeats_a_word(record: &str, words: usize) -> bool {
    let mut sorted: Vec<&str> = record
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    sorted.sort_unstable();
    words == 1 && record.len() >= 9
        || words >= 9 && sorted.windows(2).any(|pair| pair[0] == pair[1])
}

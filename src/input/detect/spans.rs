//! Finds the fields of a table that hold boards, by their content.

use std::{cmp::Reverse, ops::Range};

use rustc_hash::FxHashSet;

use crate::{
    board::{Board, BoardReader, Shape, Tile, Tokens},
    error::Error,
    input::{
        fields::Fields,
        layout::Layout,
        line_kind::{is_long_prose, near_board},
        names::is_in_a_list,
    },
};

/// How many figures may stand before a board that has a field for each tile.
const MOST_FIGURES: usize = 40;
/// Spans are looked for in this many rows, until `PROPOSING_ROWS` have had some.
const SEARCHED_ROWS: usize = 64;
const PROPOSING_ROWS: usize = 12;
const MOST_SPANS_IN_A_ROW: usize = 32;

/// Fields that hold a board in some rows.
pub struct Span {
    pub fields: Range<usize>,
    /// The rows in which they do, and the tiles of all those boards.
    pub rows: Vec<usize>,
    pub tiles: usize,
}

pub struct Spans {
    /// Those that do not overlap a better one, the best first.
    pub found: Vec<Span>,
    /// One that overlaps the best, and is as good.
    pub rival: Option<Range<usize>>,
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

impl Spans {
    pub fn in_rows(rows: &[Fields], layout: &Layout) -> Self {
        let (mut reader, mut board) = (BoardReader::default(), Board::placeholder());
        let mut joined = Vec::new();
        let mut tiles_of = |row: &Fields, span: &Range<usize>| {
            let text = layout.joined(row, span, &mut joined);
            let tiles = match layout.read_board(&mut reader, text, layout.shape, &mut board) {
                // Less for tiles in order, which may be a header that numbers the columns.
                Ok(()) => board.tiles().len() - usize::from(board.tiles().is_sorted()),
                // Less, so that a board and one figure beside it is not beaten by the two together.
                Err(Error::UnknownShape(tiles)) => tiles - 2,
                Err(_) => return None,
            };
            (span.len() == 1 || !is_a_piece(row, tiles)).then_some(tiles)
        };

        let in_row = |row: &Fields| {
            const SHORTEST_BOARD: usize = "1230".len();
            let is_searched = |&field: &usize| {
                row.get(field).len() >= SHORTEST_BOARD && !is_in_a_list(layout.name(field))
            };
            let single = (0..row.len()).filter(is_searched).map(|it| it..it + 1);
            let mut spans = Vec::from_iter(single.filter(|span| tiles_of(row, span).is_some()));
            spans.extend(permutations(row, layout));
            spans.truncate(MOST_SPANS_IN_A_ROW);
            spans
        };
        let proposals = rows.iter().take(SEARCHED_ROWS).map(in_row);
        let proposals = proposals.filter(|spans| !spans.is_empty());
        let mut proposed = Vec::from_iter(proposals.take(PROPOSING_ROWS).flatten());
        proposed.sort_by_key(|span| (span.start, span.end));
        proposed.dedup();

        let measure = |fields| {
            let boards = (rows.iter().enumerate())
                .filter_map(|(at, row)| Some((at, tiles_of(row, &fields)?)));
            let (rows, tiles): (Vec<usize>, Vec<usize>) = boards.unzip();
            let tiles = tiles.iter().sum();
            Span {
                fields,
                rows,
                tiles,
            }
        };
        let mut spans = Vec::from_iter(proposed.into_iter().map(measure));
        spans.retain(|span| span.tiles > 0);
        // An empty field beside a board changes nothing, so the narrowest of equals is the board.
        let merit = |span: &Span| (Reverse(span.tiles), span.fields.len());
        spans.sort_by_key(merit);
        let is_rival = |other: &&Span| {
            merit(other) == merit(&spans[0]) && overlap(&other.fields, &spans[0].fields)
        };
        let rival = spans.iter().skip(1).find(is_rival);
        let rival = rival.map(|span| span.fields.clone());
        let mut found: Vec<Span> = Vec::new();
        for span in spans {
            if !found.iter().any(|it| overlap(&it.fields, &span.fields)) {
                found.push(span);
            }
        }
        Self { found, rival }
    }

    pub fn best(&self) -> Option<&Span> {
        self.found.first()
    }

    /// The commonest number of fields in the rows that hold boards.
    pub fn usual_width(&self, rows: &[Fields]) -> usize {
        let Some(best) = self.best() else {
            return rows.iter().map(Fields::filled_len).max().unwrap_or(1);
        };
        let width = |&row: &usize| rows[row].filled_len().max(best.fields.end);
        commonest(best.rows.iter().map(width).collect()).unwrap_or(1)
    }
}

/// The greatest of the values that occur most often.
pub fn commonest<T: Copy + Ord>(mut values: Vec<T>) -> Option<T> {
    values.sort_unstable();
    let most = values.chunk_by(T::eq).max_by_key(|same| same.len());
    most.map(|same| same[0])
}

/// Whether the row as a whole is nearly a larger board than one of so many `tiles`. A slip of the
/// finger can leave a part of that which is a permutation itself.
fn is_a_piece(row: &Fields, tiles: usize) -> bool {
    let larger = (tiles.isqrt() + 1).pow(2) - 1;
    let whole = || near_board(row.joined(0..row.len(), b' ', &mut Vec::new()));
    row.len() >= larger.max(tiles + 3) && whole().is_some_and(|count| count >= larger)
}

/// The runs of fields whose tiles could be a board, the longest first.
fn permutations(row: &Fields, layout: &Layout) -> Vec<Range<usize>> {
    let mut tokens = Tokens::default();
    // `None` for text. An empty field has no tiles.
    let tiles_in = |field: &[u8]| -> Option<Vec<Tile>> {
        if layout.blank.is_written_as(field) {
            return Some(Vec::new());
        }
        (!is_long_prose(field) && tokens.scan(field).is_ok()).then(|| tokens.filled().collect())
    };
    let row = Vec::from_iter(row.iter().map(tiles_in));
    let (mut found, mut figures) = (Vec::new(), 0);
    for start in 0..row.len() {
        figures = if row[start].is_some() { figures + 1 } else { 0 };
        if figures > MOST_FIGURES {
            continue;
        }
        let mut seen = FxHashSet::default();
        let (mut highest, mut empties, mut count) = (0, 0, 0);
        for (end, tiles) in (start..).zip(row[start..].iter().map_while(Option::as_ref)) {
            empties += usize::from(tiles.is_empty());
            let mut is_new = |tile| seen.insert(tile) || layout.allows_equal_tiles && tile != 0;
            if empties > 1 || !tiles.iter().all(|&tile| is_new(tile)) {
                break;
            }
            count += tiles.len();
            highest = tiles.iter().copied().fold(highest, Tile::max);
            let has_all = match count == seen.len() {
                true => usize::from(highest) + usize::from(seen.contains(&0)) == count,
                // Equal tiles show nothing, so only the number of cells can.
                false => {
                    (layout.shape.or(Shape::square(count))).is_some_and(|it| it.cells() == count)
                }
            };
            if end > start && (4..=Shape::MAX_CELLS).contains(&(count + empties)) && has_all {
                found.push(start..end + 1);
            }
        }
    }
    found.sort_by_key(|span| Reverse(span.len()));
    found
}

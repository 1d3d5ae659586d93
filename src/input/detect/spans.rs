//! Finds the fields of a table that hold boards, by their content.

use std::{cmp::Reverse, ops::Range};

use rustc_hash::FxHashSet;

use crate::{
    board::{Board, BoardReader, Tile, Tokens},
    error::Error,
    input::{blank::Blank, fields::Fields, layout::Layout, line_kind::is_long_prose},
};

/// How many figures may stand before a board that has a field for each tile.
const MOST_FIGURES: usize = 40;
/// Spans are looked for in this many rows, until `PROPOSING_ROWS` have had some.
const SEARCHED_ROWS: usize = 64;
const PROPOSING_ROWS: usize = 12;
const MOST_SPANS_IN_A_ROW: usize = 32;

/// The tiles that each field of a row spells, or `None` for text. An empty field has no tiles.
type TiledRow = Vec<Option<Vec<Tile>>>;

/// Fields that hold a board in some rows.
pub struct Span {
    pub fields: Range<usize>,
    /// The rows in which they do.
    pub rows: Vec<usize>,
    pub tiles: usize,
    /// Whether other numbers touch it, with nothing but the same separator between.
    pub is_among_figures: bool,
}

#[derive(Default)]
pub struct Spans {
    /// Those that do not overlap a better one, the best first.
    pub found: Vec<Span>,
    /// One that overlaps the best, and is as good.
    pub rival: Option<Range<usize>>,
}

impl Span {
    fn overlaps(&self, other: &Self) -> bool {
        self.fields.start < other.fields.end && other.fields.start < self.fields.end
    }

    /// An empty field beside a board changes nothing, so the narrowest of equals is the board.
    fn merit(&self) -> (Reverse<usize>, usize) {
        (Reverse(self.tiles), self.fields.len())
    }
}

impl Spans {
    pub fn in_rows(rows: &[Fields], layout: &Layout) -> Self {
        let searched = rows.iter().take(SEARCHED_ROWS);
        let mut finder = Finder {
            layout,
            tiled: searched.map(|row| tiled(row, &layout.blank)).collect(),
            reader: BoardReader::default(),
            board: Board::placeholder(),
            joined: Vec::new(),
        };
        let proposed = finder.proposals(rows).into_iter();
        let mut spans: Vec<Span> = proposed.map(|span| finder.measure(span, rows)).collect();
        spans.retain(|span| span.tiles > 0);
        spans.sort_by_key(Span::merit);

        let is_rival =
            |other: &&Span| other.merit() == spans[0].merit() && other.overlaps(&spans[0]);
        let rival = spans.iter().skip(1).find(is_rival);
        let rival = rival.map(|span| span.fields.clone());
        let mut found: Vec<Span> = Vec::new();
        for span in spans {
            if !found.iter().any(|better| better.overlaps(&span)) {
                found.push(span);
            }
        }
        Self { found, rival }
    }

    pub fn best(&self) -> Option<&Span> {
        self.found.first()
    }
}

struct Finder<'a> {
    layout: &'a Layout,
    tiled: Vec<TiledRow>,
    reader: BoardReader,
    board: Board,
    joined: Vec<u8>,
}

impl Finder<'_> {
    fn proposals(&mut self, rows: &[Fields]) -> Vec<Range<usize>> {
        const SHORTEST_BOARD: usize = "1230".len();
        let (mut proposed, mut proposing_rows) = (Vec::new(), 0);
        for (index, row) in rows.iter().enumerate().take(SEARCHED_ROWS) {
            let mut spans: Vec<Range<usize>> = (0..row.len().min(self.layout.first_part))
                .filter(|&field| row.get(field).len() >= SHORTEST_BOARD)
                .map(|field| field..field + 1)
                .filter(|span| self.tiles_of(row, span).is_some())
                .collect();
            spans.extend(permutations(&self.tiled[index]));
            spans.retain(|span| span.end <= self.layout.first_part);
            proposing_rows += usize::from(!spans.is_empty());
            proposed.extend(spans.into_iter().take(MOST_SPANS_IN_A_ROW));
            if proposing_rows == PROPOSING_ROWS {
                break;
            }
        }
        proposed.sort_by_key(|span| (span.start, span.end));
        proposed.dedup();
        proposed
    }

    /// How many tiles the board in these fields has, and how many of them count.
    fn tiles_of(&mut self, row: &Fields, span: &Range<usize>) -> Option<(usize, usize)> {
        let Layout { blank, shape, .. } = self.layout;
        let separator = self.layout.syntax.separator();
        let text = row.joined(span.clone(), separator, &mut self.joined);
        match blank.read(&mut self.reader, text, *shape, &mut self.board) {
            Ok(()) => Some((self.board.tiles().len(), self.board.tiles().len())),
            Err(Error::UnknownShape(tiles)) => Some((tiles, tiles - 2)),
            Err(_) => None,
        }
    }

    fn measure(&mut self, fields: Range<usize>, rows: &[Fields]) -> Span {
        let mut span = Span {
            fields,
            rows: Vec::new(),
            tiles: 0,
            is_among_figures: false,
        };
        for (index, row) in rows.iter().enumerate() {
            let Some((tiles, counted)) = self.tiles_of(row, &span.fields) else {
                continue;
            };
            if let Some(row) = self.tiled.get(index).filter(|_| span.fields.len() > 1) {
                let run = run_round(row, &span.fields);
                if run.len() > tiles && is_one_board(&run, counted) {
                    continue;
                }
                // A slip of the finger can cut a larger board in two, and leave a part that is a
                // board itself.
                let numbers = row.iter().flatten().filter(|field| field.len() == 1);
                span.is_among_figures |=
                    run.len() > tiles || numbers.count() >= span.fields.len() + 3;
            }
            span.rows.push(index);
            span.tiles += counted;
        }
        span
    }
}

fn tiled(row: &Fields, blank: &Blank) -> TiledRow {
    let mut tokens = Tokens::default();
    let tiles = |field: &[u8]| {
        if blank.is_written_as(field) {
            return Some(Vec::new());
        }
        if is_long_prose(field) {
            return None;
        }
        tokens.scan(field).ok()?;
        // Only a field of its own can be a board with an empty cell in it.
        let is_list = tokens.filled().count() > 2;
        let is_kept = |tile: &Tile| is_list || *tile != Tokens::EMPTY;
        Some(tokens.tiles.iter().copied().filter(is_kept).collect())
    };
    row.iter().map(tiles).collect()
}

/// The runs of fields whose tiles could be a board, the longest first.
fn permutations(row: &TiledRow) -> Vec<Range<usize>> {
    let (mut found, mut figures) = (Vec::new(), 0);
    for start in 0..row.len() {
        figures = if row[start].is_some() { figures + 1 } else { 0 };
        if figures > MOST_FIGURES {
            continue;
        }
        let mut seen = FxHashSet::default();
        let (mut highest, mut empties) = (0, 0);
        for (end, tiles) in row.iter().enumerate().skip(start) {
            let Some(tiles) = tiles else { break };
            empties += usize::from(tiles.is_empty());
            if empties > 1 || !tiles.iter().all(|&tile| seen.insert(tile)) {
                break;
            }
            highest = tiles.iter().copied().fold(highest, Tile::max);
            let has_all = usize::from(highest) + usize::from(seen.contains(&0)) == seen.len();
            if end > start && seen.len() + empties >= 4 && has_all {
                found.push(start..end + 1);
            }
        }
    }
    found.sort_by_key(|span| Reverse(span.len()));
    found
}

/// The tiles of `fields` and of all the numbers that touch them.
fn run_round(row: &TiledRow, fields: &Range<usize>) -> Vec<Tile> {
    let before = &row[..fields.start.min(row.len())];
    let text = before.iter().rposition(Option::is_none);
    let run = row[text.map_or(0, |text| text + 1)..].iter();
    run.map_while(Option::as_ref).flatten().copied().collect()
}

/// Whether a run of numbers is itself a board, or a larger one mistyped, sooner than a board of
/// `tiles` among figures.
fn is_one_board(run: &[Tile], tiles: usize) -> bool {
    let mut distinct: Vec<usize> = run.iter().map(|&tile| tile.into()).collect();
    distinct.retain(|&tile| tile <= run.len() + 1);
    distinct.sort_unstable();
    distinct.dedup();
    let is_permutation = distinct.len() == run.len() && distinct.last() < Some(&run.len());
    is_permutation || run.len() >= tiles + 3 && distinct.len() + 2 >= run.len().max(tiles + 5)
}

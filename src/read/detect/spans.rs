//! Finds the fields of a table that hold boards, by their content.

use std::ops::Range;

use super::super::cells::Fields;
use crate::{
    board::{Board, BoardReader, Spelling, Tile, Tokens},
    error::Error,
};

/// How many figures may stand before a board that has a field for each tile.
const MOST_FIGURES: usize = 40;

/// Fields that hold a board in some rows.
pub(super) struct Span {
    pub fields: Range<usize>,
    /// The rows in which they do.
    pub rows: Vec<usize>,
    pub tiles: usize,
    /// Whether other numbers touch it, with nothing but the same separator between.
    pub is_among_figures: bool,
}

/// The spans that do not overlap a better one, the best first, and whether the best has an equal that it overlaps.
pub(super) fn find(
    rows: &[Fields],
    separator: u8,
    spelling: Spelling,
) -> (Vec<Span>, Option<Range<usize>>) {
    let tiled: Vec<Vec<Option<Vec<Tile>>>> = rows.iter().take(64).map(tiles_by_field).collect();
    let mut proposed: Vec<Range<usize>> = Vec::new();
    for spans in tiled
        .iter()
        .map(|row| permutations(row))
        .filter(|spans| !spans.is_empty())
        .take(12)
    {
        proposed.extend(spans.into_iter().take(32));
    }
    proposed.sort_by_key(|span| (span.start, span.end));
    proposed.dedup();

    let (mut reader, mut board, mut joined) =
        (BoardReader::default(), Board::placeholder(), Vec::new());
    let mut measure = |fields: Range<usize>| {
        let mut span = Span {
            fields: fields.clone(),
            rows: Vec::new(),
            tiles: 0,
            is_among_figures: false,
        };
        for (index, row) in rows.iter().enumerate() {
            let text = row.joined(fields.clone(), separator, &mut joined);
            let mut read = |highest_is_blank| {
                reader.read(
                    text,
                    Spelling {
                        highest_is_blank,
                        ..spelling
                    },
                    &mut board,
                )
            };
            let tiles = match read(true).or_else(|_| read(false)) {
                Ok(()) => board.shape().cells(),
                Err(Error::UnknownShape(tiles)) => tiles - 2,
                Err(_) => continue,
            };
            let run = tiled
                .get(index)
                .filter(|_| fields.len() > 1)
                .map(|row| run_round(row, &fields))
                .unwrap_or_default();
            if run.len() > tiles + 2 * usize::from(tiles != board.shape().cells()) {
                if is_one_board(&run, tiles) {
                    continue;
                }
                span.is_among_figures = true;
            }
            // A slip of the finger can cut a larger board in two, and leave a part that is a board itself.
            let elsewhere = |row: &Vec<Option<Vec<Tile>>>| {
                row.iter()
                    .flatten()
                    .filter(|field| field.len() == 1)
                    .count()
            };
            span.is_among_figures |=
                fields.len() > 1 && tiled.get(index).map_or(0, elsewhere) >= fields.len() + 3;
            span.rows.push(index);
            span.tiles += tiles;
        }
        span
    };
    let mut spans: Vec<Span> = proposed
        .into_iter()
        .map(&mut measure)
        .filter(|span| span.tiles > 0)
        .collect();
    // An empty field beside a board changes nothing, so the narrowest of equals is the board itself.
    spans.sort_by_key(|span| (std::cmp::Reverse(span.tiles), span.fields.len()));
    let overlap =
        |a: &Span, b: &Span| a.fields.start < b.fields.end && b.fields.start < a.fields.end;
    let is_equal = |other: &&Span| {
        (other.tiles, other.fields.len()) == (spans[0].tiles, spans[0].fields.len())
    };
    let rival = spans
        .iter()
        .skip(1)
        .filter(is_equal)
        .find(|other| overlap(other, &spans[0]))
        .map(|span| span.fields.clone());
    let mut kept: Vec<Span> = Vec::new();
    for span in spans {
        if !kept.iter().any(|better| overlap(better, &span)) {
            kept.push(span);
        }
    }
    (kept, rival)
}

/// The tiles that each field spells, or `None` for text. An empty field has no tiles.
fn tiles_by_field(row: &Fields) -> Vec<Option<Vec<Tile>>> {
    let mut tokens = Tokens::default();
    let tiles = |field: &[u8]| {
        tokens.scan(field).ok()?;
        // Only a field of its own can be a board with an empty cell in it.
        let is_list = tokens.filled().count() > 2;
        Some(
            tokens
                .tiles
                .iter()
                .filter(|&&tile| is_list || tile != Tokens::EMPTY)
                .copied()
                .collect(),
        )
    };
    row.iter().map(tiles).collect()
}

/// The spans of one row whose tiles could be a board.
fn permutations(row: &[Option<Vec<Tile>>]) -> Vec<Range<usize>> {
    let (mut found, mut figures) = (Vec::new(), 0);
    for start in 0..row.len() {
        let own = row[start].as_ref().map(Vec::len);
        figures = if own.is_some() { figures + 1 } else { 0 };
        if own >= Some(3) {
            found.push(start..start + 1);
        }
        if figures > MOST_FIGURES {
            continue;
        }
        let (mut seen, mut highest, mut empties) = (rustc_hash::FxHashSet::default(), 0, 0);
        for (end, tiles) in row.iter().enumerate().skip(start) {
            let Some(tiles) = tiles
                .as_ref()
                .filter(|tiles| tiles.iter().all(|&tile| seen.insert(tile)))
            else {
                break;
            };
            empties += usize::from(tiles.is_empty());
            highest = tiles
                .iter()
                .fold(highest, |highest, &tile| highest.max(usize::from(tile)));
            if empties > 1 {
                break;
            }
            if end > start
                && seen.len() + empties >= 4
                && highest + usize::from(seen.contains(&0)) == seen.len()
            {
                found.push(start..end + 1);
            }
        }
    }
    found.sort_by_key(|span| {
        std::cmp::Reverse(if span.len() == 1 {
            usize::MAX
        } else {
            span.len()
        })
    });
    found
}

/// The tiles of `fields` and of all the numbers that touch them.
fn run_round(row: &[Option<Vec<Tile>>], fields: &Range<usize>) -> Vec<Tile> {
    let before = &row[..fields.start.min(row.len())];
    let start = before
        .iter()
        .rposition(Option::is_none)
        .map_or(0, |text| text + 1);
    row[start..]
        .iter()
        .map_while(Option::as_ref)
        .flatten()
        .copied()
        .collect()
}

/// Whether a run of numbers is itself a board, or a larger one mistyped, sooner than a board of
/// `tiles` among figures.
fn is_one_board(run: &[Tile], tiles: usize) -> bool {
    let mut distinct: Vec<usize> = run
        .iter()
        .map(|&tile| tile.into())
        .filter(|&tile| tile <= run.len() + 1)
        .collect();
    distinct.sort_unstable();
    distinct.dedup();
    let is_permutation = distinct.len() == run.len() && distinct.last() < Some(&run.len());
    is_permutation || run.len() >= tiles + 3 && distinct.len() + 2 >= run.len().max(tiles + 5)
}

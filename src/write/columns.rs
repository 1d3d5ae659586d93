//! The columns of a result row. To add one, give it a line in [`COLUMNS`].

use anyhow::{Result, bail};

use super::{Cell, Format, RowWriter};
use crate::{
    board::{Board, Goal, Move, Notation},
    error::Error,
    rank::{cantor_rank, inversion_rank},
    read::{Origin, ParsedRecord, advice},
    solver::{Labels, Outcome},
};

/// All that is known of one record.
pub struct Answer<'a> {
    pub entry: &'a ParsedRecord<'a>,
    pub goal: &'a Goal,
    pub notation: Notation,
    /// An error makes the row `invalid`.
    pub outcome: Result<&'a Outcome, &'a Error>,
    /// Worked out only for the columns that need them.
    pub labels: Option<&'a Labels>,
}

type Write = fn(&Answer<'_>, &mut Cell<'_>);

/// How many of the columns, from the first, are written by default.
const DEFAULTS: usize = 15;

/// Makes each closure a function, which unlike a closure can be inlined through its pointer.
macro_rules! table {
    ($(($name:literal, |$row:ident, $cell:ident| $write:expr),)*) => {
        &[$(($name, {
            #[inline(always)]
            fn write($row: &Answer<'_>, $cell: &mut Cell<'_>) {
                $write
            }
            write
        }),)*]
    };
}

pub const COLUMNS: &[(&str, Write)] = table![
    ("row", |row, cell| cell.number(row.entry.record.row)),
    ("board", |row, cell| cell.board(row.entry)),
    ("status", |row, cell| cell
        .word(row.outcome.map_or("invalid", |outcome| {
            outcome.status().name()
        }))),
    ("path_length", |row, cell| cell
        .optional(row.moves().map(<[Move]>::len))),
    ("moves", |row, cell| row
        .write_path(row.moves().unwrap_or_default(), cell)),
    ("nodes_expanded", |row, cell| cell
        .optional(row.outcome.ok().map(Outcome::nodes_expanded))),
    ("nodes_generated", |row, cell| cell
        .optional(row.outcome.ok().map(Outcome::nodes_generated))),
    ("time_ns", |row, cell| cell.optional(
        row.outcome
            .ok()
            .map(|outcome| outcome.elapsed().as_nanos() as u64)
    )),
    ("lower_bound", |row, cell| cell.optional(
        row.outcome.ok().and_then(Outcome::lower_bound)
    )),
    ("algorithm", |row, cell| cell.word(
        row.outcome
            .ok()
            .and_then(Outcome::algorithm)
            .map_or("", |used| used.name())
    )),
    ("heuristic", |row, cell| cell.text(
        row.outcome
            .ok()
            .and_then(Outcome::heuristic)
            .unwrap_or_default()
    )),
    ("goal", |row, cell| row.write_goal(cell)),
    ("source", |row, cell| cell.source(row.entry.origin)),
    ("line", |row, cell| cell.number(row.entry.record.line)),
    ("error", |row, cell| row.write_error(cell)),
    ("initial_h", |row, cell| cell
        .optional(row.outcome.ok().and_then(Outcome::initial_h))),
    ("iterations", |row, cell| cell
        .optional(row.outcome.ok().map(Outcome::iterations))),
    ("multi_tile_length", |row, cell| cell.optional(
        row.moves().map(|moves| moves.chunk_by(Move::eq).count())
    )),
    ("rank", |row, cell| cell
        .optional(row.board().and_then(cantor_rank))),
    ("inversion_rank", |row, cell| cell
        .optional(row.board().and_then(inversion_rank))),
    ("best_moves", |row, cell| row.write_best_moves(cell)),
    ("solution_count", |row, cell| cell
        .optional(row.labels.map(|labels| labels.solution_count))),
];

/// The same as calling the table's function, but the compiler can inline the default columns.
#[inline(always)]
fn write_result(column: usize, answer: &Answer<'_>, cell: &mut Cell<'_>) {
    macro_rules! each {
        ($($index:literal)*) => {
            match column {
                $($index => (const { COLUMNS[$index].1 })(answer, cell),)*
                _ => COLUMNS[column].1(answer, cell),
            }
        };
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
}

impl Cell<'_> {
    #[inline(always)]
    fn source(&mut self, origin: &Origin) {
        if origin.has_plain_name {
            self.word(&origin.name)
        } else {
            self.text(&origin.name)
        }
    }

    /// The board, or the start of the text that should have been one.
    #[inline(always)]
    pub fn board(&mut self, entry: &ParsedRecord<'_>) {
        match entry.item.fault {
            None => self.plain(
                #[inline(always)]
                |out| entry.item.board.write(out),
            ),
            Some(_) => self.text(&entry.board_text()),
        }
    }
}

impl Answer<'_> {
    fn board(&self) -> Option<&Board> {
        self.outcome.is_ok().then_some(&self.entry.item.board)
    }

    #[inline(always)]
    fn moves(&self) -> Option<&[Move]> {
        self.outcome.ok()?.moves()
    }

    #[inline(always)]
    fn write_path(&self, moves: &[Move], cell: &mut Cell<'_>) {
        cell.plain(
            #[inline(always)]
            |out| {
                self.notation
                    .write(moves, &self.entry.item.board, out)
                    .expect("the solver's moves are legal")
            },
        );
    }

    fn write_best_moves(&self, cell: &mut Cell<'_>) {
        let Some(labels) = self.labels else { return };
        let one = |step: &Move| {
            self.notation
                .format(&[*step], &self.entry.item.board)
                .unwrap_or_default()
        };
        let between = if self.notation == Notation::Numbers {
            " "
        } else {
            ""
        };
        cell.word(
            &labels
                .best_moves
                .iter()
                .map(one)
                .collect::<Vec<_>>()
                .join(between),
        );
    }

    #[inline(always)]
    fn write_goal(&self, cell: &mut Cell<'_>) {
        match self.goal {
            _ if self.outcome.is_err() => {}
            Goal::Last => cell.word("last"),
            Goal::Board(board) => cell.plain(|out| board.write(out)),
            named => cell.word(named.name().unwrap_or_default()),
        }
    }

    #[inline(always)]
    fn write_error(&self, cell: &mut Cell<'_>) {
        match self.outcome {
            Ok(outcome) => cell.text(outcome.reason().unwrap_or_default()),
            Err(fault) => cell.text(&advice(fault)),
        }
    }
}

enum Column {
    /// By its place in [`COLUMNS`].
    Result(usize),
    /// One of the input's own, by its place among them.
    Carried(usize),
}

/// The columns that a run writes.
pub struct Columns {
    list: Vec<Column>,
    pub writer: RowWriter,
}

impl Columns {
    /// The columns that are `asked` for, else the default ones and then the input's `own`.
    pub fn new(
        asked: Option<&[String]>,
        own: &[String],
        format: Format,
        on_terminal: bool,
    ) -> Result<Self> {
        let mut defaults: Vec<String> = COLUMNS[..DEFAULTS]
            .iter()
            .map(|(name, _)| (*name).to_owned())
            .collect();
        for name in own {
            let mut names =
                std::iter::successors(Some(name.clone()), |name| Some(format!("input_{name}")));
            defaults.extend(names.find(|name| !defaults.contains(name)));
        }
        let renamed = &defaults[DEFAULTS..];
        let find = |name: &String| {
            if let Some(place) = COLUMNS.iter().position(|(known, _)| known == name) {
                return Ok(Column::Result(place));
            }
            let prefixed = || {
                own.iter()
                    .position(|own| Some(&**own) == name.strip_prefix("input_"))
            };
            let known = || {
                COLUMNS
                    .iter()
                    .map(|(name, _)| *name)
                    .chain(renamed.iter().map(String::as_str))
            };
            let place = renamed.iter().position(|own| own == name).or_else(prefixed);
            place
                .map(Column::Carried)
                .ok_or_else(|| Error::unknown("column", name, known()))
        };
        let list = match asked {
            Some([]) => bail!("--columns names no column"),
            Some(names) => names.iter().map(find).collect::<Result<_, _>>()?,
            None => (0..DEFAULTS)
                .map(Column::Result)
                .chain((0..own.len()).map(Column::Carried))
                .collect(),
        };
        Ok(Self {
            list,
            writer: RowWriter::new(
                asked.map_or(defaults.clone(), <[String]>::to_vec),
                format,
                on_terminal,
            ),
        })
    }

    /// Whether this result column is among them.
    pub fn has(&self, name: &str) -> bool {
        let mut named = self.writer.names().iter().zip(&self.list);
        named.any(|(own, column)| own == name && matches!(column, Column::Result(_)))
    }

    /// `fields` says where this record has each of the input's own columns.
    #[inline(always)]
    pub fn write(&self, answer: &Answer<'_>, fields: &[Option<usize>], out: &mut Vec<u8>) {
        self.writer.row(
            out,
            &self.list,
            #[inline(always)]
            |column, cell| match *column {
                Column::Result(place) => write_result(place, answer, cell),
                Column::Carried(place) => {
                    if let Some((text, kind)) =
                        fields[place].map(|field| answer.entry.item.field(field))
                    {
                        cell.field(text, kind);
                    }
                }
            },
        );
    }
}

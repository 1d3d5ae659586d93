//! The rows of `solve` or `verify`, laid out to be read while they come.
//!
//! The first rows decide the columns. A cell that has no column goes on a line below its row,
//! and is cut short only after several lines. A result of one row is all such lines.
//!
//! ```text
//!                                    path
//! row  board              status   length
//! ───────────────────────────────────────
//!   1  1 2 3/4 0 6/7 5 8  optimal       2
//!   2  1 2 3/4 5 5/7 8 0  invalid
//!      error: tile 5 appears twice; 6 is missing
//! ```

use std::time::{Duration, Instant};

use console::measure_text_width;

use super::{
    figures::{duration, grouped},
    text_table::{GAP, TextColumn, aligned, span, wrapped},
};
use crate::output::{BETWEEN_CELLS, Layout};

/// The first rows are held back until there are so many, or for so long.
const SAMPLE: usize = 200;
const PATIENCE: Duration = Duration::from_millis(300);
/// Of one cell.
const MOST_LINES: usize = 6;

/// Unless the user has named the columns, these are left out.
const DETAILS: [&str; 2] = ["nodes_generated", "line"];
/// These are said once if they are the same in the first rows.
const SETTINGS: [&str; 4] = ["algorithm", "heuristic", "goal", "source"];

type Row = Vec<String>;

#[derive(Default)]
pub struct RowTable {
    width: usize,
    has_chosen_columns: bool,
    names: Row,
    held: Vec<Row>,
    first_came: Option<Instant>,
    /// For each name. Empty until the first rows have decided.
    places: Vec<Place>,
    has_cut_a_cell: bool,
}

enum Place {
    /// It holds no cells, since each row is written as it comes.
    Column(TextColumn),
    Below,
    /// Below, in the rows that have another value.
    Usually(String),
    Nowhere,
}

impl Layout for RowTable {
    fn lay_out(&mut self, rows: &[u8], are_the_last: bool) -> String {
        for line in String::from_utf8_lossy(rows).lines() {
            let cells = line.split(char::from(BETWEEN_CELLS)).map(String::from);
            match self.names.is_empty() {
                true => self.names = cells.collect(),
                false => self.held.push(self.readable(cells.collect())),
            }
        }
        let mut lines = Vec::new();
        if self.places.is_empty() && !self.held.is_empty() {
            let waited = self.first_came.get_or_insert_with(Instant::now).elapsed();
            if are_the_last && self.held.len() == 1 {
                lines = self.one_row();
            } else if are_the_last || self.held.len() >= SAMPLE || waited >= PATIENCE {
                self.choose_places();
                lines = aligned(&Vec::from_iter(self.columns().map(|(_, it)| it)));
            }
        }
        if !self.places.is_empty() {
            for row in std::mem::take(&mut self.held) {
                lines.extend(self.lines_of(&row));
            }
        }
        if are_the_last {
            lines.extend(self.foot());
        }
        lines
            .iter()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }
}

impl RowTable {
    pub fn new(width: usize, has_chosen_columns: bool) -> Self {
        Self {
            width,
            has_chosen_columns,
            ..Self::default()
        }
    }

    /// With counts and times as people write them, and without a bound that repeats the length.
    fn readable(&self, mut row: Row) -> Row {
        for (name, cell) in self.names.iter().zip(&mut row) {
            match (&**name, cell.parse::<u64>()) {
                ("time_ns", Ok(time)) => *cell = duration(Duration::from_nanos(time)),
                ("nodes_expanded" | "nodes_generated", Ok(count)) => *cell = grouped(count),
                _ => {}
            }
        }
        let place = |name| (0..row.len()).find(|&column| self.is_among(column, &[name]));
        let [bound, length, algorithm, heuristic] =
            ["lower_bound", "path_length", "algorithm", "heuristic"].map(place);
        if let Some((bound, length)) = bound.zip(length)
            && row[bound] == row[length]
        {
            row[bound].clear();
        }
        // An empty cell would pass for the heuristic of the other rows.
        if let Some((algorithm, heuristic)) = algorithm.zip(heuristic)
            && row[heuristic].is_empty()
            && !row[algorithm].is_empty()
        {
            row[heuristic] = "none".into();
        }
        row
    }

    fn title(&self, column: usize) -> &str {
        match &*self.names[column] {
            "time_ns" => "time",
            name => name,
        }
    }

    fn is_among(&self, column: usize, names: &[&str]) -> bool {
        !self.has_chosen_columns && names.contains(&&*self.names[column])
    }

    fn one_row(&mut self) -> Vec<String> {
        let row = self.held.remove(0);
        let is_shown = |&column: &usize| {
            let is_routine =
                self.is_among(column, &DETAILS) || self.is_among(column, &["row", "source"]);
            !row[column].is_empty() && !is_routine
        };
        let shown = Vec::from_iter((0..row.len()).filter(is_shown));
        let widths = shown
            .iter()
            .map(|&column| measure_text_width(self.title(column)));
        let width = widths.max().unwrap_or(0).min(self.width / 3);
        let lines = |column: usize| {
            let label = format!("{:width$}{GAP}", self.title(column));
            self.labelled(&label, &row[column])
        };
        shown.into_iter().flat_map(lines).collect()
    }

    /// Every name gets a column, and the widest then give theirs up until the rest fit.
    fn choose_places(&mut self) {
        self.places = (0..self.names.len())
            .map(|it| self.best_place(it))
            .collect();
        while self.span() > self.width {
            // A board is wide, but a row means little without it.
            let is_kept =
                |column: usize, width| self.names[column] == "board" && 2 * width <= self.width;
            let widths = self.columns().map(|(column, it)| (column, it.width));
            let widest = widths.max_by_key(|&(column, width)| (!is_kept(column, width), width));
            let (column, _) = widest.expect("only columns take up the width");
            self.places[column] = Place::Below;
        }
    }

    /// Where the cells would go if there were room for all.
    fn best_place(&self, column: usize) -> Place {
        let (name, title) = (&self.names[column], self.title(column));
        let cells = self.held.iter().map(|row| &*row[column]);
        let cells = Vec::from_iter(cells.filter(|cell| !cell.is_empty()));
        if self.is_among(column, &DETAILS) {
            return Place::Nowhere;
        } else if cells.is_empty() || name == "error" {
            return Place::Below;
        } else if self.is_among(column, &SETTINGS) && cells.iter().all(|it| *it == cells[0]) {
            return Place::Usually(cells[0].into());
        }
        let is_figure = |cell: &&str| cell.replace(',', "").parse::<f64>().is_ok();
        let is_text = name != "time_ns" && !cells.iter().all(is_figure);
        let width = title.split('_').chain(cells).map(measure_text_width).max();
        let title = match Some(measure_text_width(title)) <= width {
            true => vec![title.into()],
            false => title.split('_').map(String::from).collect(),
        };
        let mut column = TextColumn::new(title, is_text, Vec::new());
        column.width = width.unwrap_or(0);
        Place::Column(column)
    }

    /// Each with the index of its name.
    fn columns(&self) -> impl Iterator<Item = (usize, &TextColumn)> {
        let places = self.places.iter().enumerate();
        places.filter_map(|(index, place)| match place {
            Place::Column(column) => Some((index, column)),
            _ => None,
        })
    }

    fn span(&self) -> usize {
        span(self.columns().map(|(_, column)| column))
    }

    /// A cell that is wider than its column widens it, or goes below if there is no room.
    fn lines_of(&mut self, row: &Row) -> Vec<String> {
        let (mut cells, mut below) = (Vec::new(), Vec::new());
        for (index, cell) in row.iter().enumerate() {
            let (needed, spare) = (measure_text_width(cell), self.width - self.span());
            let is_placed = match &mut self.places[index] {
                Place::Column(column) if needed <= column.width + spare => {
                    column.width = column.width.max(needed);
                    cells.push(column.padded(cell));
                    true
                }
                Place::Column(column) => {
                    cells.push(column.padded(""));
                    false
                }
                Place::Usually(usual) => cell == usual,
                Place::Below => false,
                Place::Nowhere => true,
            };
            if !is_placed && !cell.is_empty() {
                below.extend(self.labelled(&format!("     {}: ", self.title(index)), cell));
            }
        }
        [vec![cells.join(GAP)], below].concat()
    }

    /// The text in lines that start where its label ends.
    fn labelled(&mut self, label: &str, text: &str) -> Vec<String> {
        let indent = measure_text_width(label);
        let room = self.width.saturating_sub(indent).max(self.width / 4).max(2);
        // A path may take megabytes.
        let start: String = text.chars().take((MOST_LINES + 1) * room).collect();
        let mut lines = wrapped(&start, room, true);
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES);
            lines[MOST_LINES - 1].pop();
            lines[MOST_LINES - 1].push('…');
            self.has_cut_a_cell = true;
        }
        let margin = " ".repeat(indent);
        let labels = [label].into_iter().chain(std::iter::repeat(&*margin));
        Vec::from_iter(
            labels
                .zip(lines)
                .map(|(label, line)| format!("{label}{line}")),
        )
    }

    fn foot(&self) -> Vec<String> {
        let places = self.names.iter().zip(&self.places);
        let mut notes = Vec::from_iter(places.filter_map(|(name, place)| match place {
            Place::Usually(value) => Some(format!("{name}: {value}")),
            _ => None,
        }));
        let together = notes.join("; ");
        if (1..=self.width).contains(&measure_text_width(&together)) {
            notes = vec![together];
        }
        if self.has_cut_a_cell {
            notes.push("… is a cell that was cut short; -o or --format csv gives it whole".into());
        }
        let gap = notes.first().map(|_| String::new());
        let lines = notes.iter().flat_map(|it| wrapped(it, self.width, true));
        gap.into_iter().chain(lines).collect()
    }
}

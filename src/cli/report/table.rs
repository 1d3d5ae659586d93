//! A table of typed columns, in each format.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;

use super::text_table::{TextColumn, TextTable, wrapped};
use crate::{
    analysis::Quantity,
    cli::{
        console::Console,
        figures::{TimeUnit, decimals_for, fixed, grouped},
    },
    output::{guarded, printable},
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Table,
    Markdown,
    Csv,
    Latex,
    /// For a call.
    #[value(skip)]
    Typed,
}

impl TableFormat {
    /// Itself, unless the table is for a call.
    pub fn on(self, console: &Console) -> Self {
        console.guest().map_or(self, |_| Self::Typed)
    }

    pub fn is_for_people(self) -> bool {
        !matches!(self, Self::Csv | Self::Typed)
    }

    /// The format that a file's name asks for.
    pub fn of(path: Option<&Path>) -> Self {
        let extension = path.and_then(Path::extension).unwrap_or_default();
        match extension.to_ascii_lowercase().to_str() {
            Some("csv") => Self::Csv,
            Some("md") => Self::Markdown,
            Some("tex") => Self::Latex,
            _ => Self::Table,
        }
    }
}

pub struct Table {
    pub columns: Vec<TableColumn>,
    /// Sentences that belong under it. CSV has no place for them.
    pub notes: Vec<String>,
}

pub struct TableColumn {
    /// For programs.
    pub name: String,
    /// For people, in lines that a format may join.
    pub title: Vec<String>,
    /// Whether it says what a line is of.
    pub is_label: bool,
    /// Columns of the same figure share their unit and their decimals.
    pub figure: &'static str,
    pub cells: Vec<Option<Quantity>>,
}

impl Table {
    /// `width` is the terminal's.
    pub fn render(&self, format: TableFormat, width: usize) -> Result<String> {
        let notes = self.notes.iter().map(|note| printable(note));
        let (table, notes): (String, Vec<String>) = match format {
            TableFormat::Csv => return self.csv(),
            TableFormat::Typed => return Ok(String::from_utf8(self.typed())?),
            TableFormat::Table => (
                self.text().for_a_terminal(width),
                notes.flat_map(|note| wrapped(&note, width)).collect(),
            ),
            TableFormat::Markdown => (
                self.text().markdown(),
                notes.map(|note| TextTable::markdown_note(&note)).collect(),
            ),
            TableFormat::Latex => (
                self.text().latex(),
                notes.map(|note| TextTable::latex_note(&note)).collect(),
            ),
        };
        Ok(match &notes[..] {
            [] => format!("{table}\n"),
            _ => format!("{table}\n\n{}\n", notes.join("\n")),
        })
    }

    fn csv(&self) -> Result<String> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|column| inert(&column.name)))?;
        for line in 0..self.columns.first().map_or(0, |first| first.cells.len()) {
            let cell = |column: &TableColumn| column.cells[line].as_ref().map(for_programs);
            writer.write_record(self.columns.iter().map(cell).map(Option::unwrap_or_default))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    /// The table as people see it.
    pub(super) fn text(&self) -> TextTable {
        TextTable(self.columns.iter().map(|it| self.for_people(it)).collect())
    }

    /// A column has one unit and one number of decimals, so that its figures compare at a glance.
    fn for_people(&self, column: &TableColumn) -> TextColumn {
        let alike = (self.columns.iter()).filter(|other| other.figure == column.figure);
        let quantities = alike.flat_map(|other| other.cells.iter().flatten());
        let times = quantities.clone().filter_map(|quantity| match quantity {
            Quantity::Nanoseconds(time) => Some(*time),
            _ => None,
        });
        let unit = TimeUnit::for_all(times);
        let measure = |quantity: &Quantity| match *quantity {
            Quantity::Real(number) => Some(number),
            Quantity::Share(share) => Some(100.0 * share),
            Quantity::Nanoseconds(time) => unit.map(|unit| unit.count(time)),
            _ => None,
        };
        let decimals = decimals_for(quantities.filter_map(measure));
        let spell = |quantity: &Quantity| match quantity {
            Quantity::Name(name) => printable(name).into(),
            Quantity::Setting(number) => number.to_string(),
            Quantity::Count(count) => grouped(*count),
            Quantity::Share(share) => fixed(100.0 * share, decimals) + "%",
            other => fixed(measure(other).unwrap_or_default(), decimals),
        };
        let mut title: Vec<String> = column.title.iter().map(|it| printable(it).into()).collect();
        if let Some((last, unit)) = title.last_mut().zip(unit) {
            *last += &format!(" ({})", unit.symbol);
        }
        let cells = column.cells.iter().map(|cell| cell.as_ref().map(spell));
        TextColumn {
            title,
            is_label: column.is_label,
            is_text: column
                .cells
                .iter()
                .flatten()
                .any(|quantity| matches!(quantity, Quantity::Name(_))),
            cells: cells.map(Option::unwrap_or_default).collect(),
        }
    }
}

fn inert(text: &str) -> String {
    guarded(&printable(text))
}

fn for_programs(quantity: &Quantity) -> String {
    match *quantity {
        Quantity::Name(ref name) => inert(name),
        Quantity::Count(count) => count.to_string(),
        Quantity::Setting(number) => number.to_string(),
        Quantity::Real(number) | Quantity::Share(number) | Quantity::Nanoseconds(number) => {
            // Parsing drops the zeros at the end, and adding 0 the sign of a zero.
            let rounded: f64 = format!("{number:.6}").parse().unwrap_or(number);
            (rounded + 0.0).to_string()
        }
    }
}

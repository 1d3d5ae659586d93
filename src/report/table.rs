//! A table of typed columns, in each format.

use anyhow::Result;
use arrow_schema::Field;

use super::{
    figures::{TimeUnit, decimals_for, fixed, grouped},
    text_table::{TextColumn, TextTable},
};
use crate::{
    analysis::Quantity,
    input::FieldType,
    output::{Cells, ColumnType, Format, OutputColumn, ResultWriter, Row, Rows, printable},
};

pub struct Table {
    pub columns: Vec<TableColumn>,
    /// Sentences that belong under it. A format for programs has no place for them.
    pub notes: Vec<String>,
}

pub struct TableColumn {
    /// For programs.
    pub name: String,
    /// For people, in lines that a format may join.
    pub title: Vec<String>,
    /// Whether it says what a line is of.
    pub is_label: bool,
    /// Whether its names stay text even if they read as numbers.
    pub is_text: bool,
    /// Columns of the same figure share their unit and their decimals.
    pub figure: &'static str,
    pub cells: Vec<Option<Quantity>>,
}

impl Table {
    /// Marks the columns that are groups of one of these typed columns of the input, if that holds text.
    pub fn keep_as_text<'a>(&mut self, inputs: impl Iterator<Item = &'a Field>) {
        for input in inputs.filter(|input| holds_text(input)) {
            for column in &mut self.columns {
                column.is_text |= column.name == *input.name();
            }
        }
    }

    /// `width` is the terminal's.
    pub fn write(&self, out: &mut ResultWriter, width: usize) -> Result<()> {
        if out.format().is_for_people() {
            return out.write(match out.format() {
                Format::Markdown => self.text().markdown(),
                Format::Latex => self.text().latex(),
                _ => self.text().for_a_terminal(width),
            });
        }
        let describe = |column: &TableColumn| OutputColumn::new(&column.name, column.kind());
        let encoder = out.begin(self.columns.iter().map(describe).collect())?;
        let is_rounded = !out.format().is_binary();
        let mut rows = Rows::default();
        for line in 0..self.columns.first().map_or(0, |first| first.cells.len()) {
            let line = Line {
                table: self,
                line,
                is_rounded,
            };
            encoder.encode(&line, &mut rows);
        }
        out.write_rows(&encoder, &mut rows)
    }

    /// The table as people see it.
    pub(super) fn text(&self) -> TextTable {
        TextTable {
            columns: self.columns.iter().map(|it| self.for_people(it)).collect(),
            notes: self.notes.iter().map(|it| printable(it).into()).collect(),
        }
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
            Quantity::Dash => "-".into(),
            Quantity::Count(count) => grouped(*count),
            Quantity::Share(share) => fixed(100.0 * share, decimals) + "%",
            other => fixed(measure(other).unwrap_or_default(), decimals),
        };
        let mut title: Vec<String> = column.title.iter().map(|it| printable(it).into()).collect();
        if let Some((last, unit)) = title.last_mut().zip(unit) {
            *last += &format!(" ({})", unit.symbol);
        }
        let cells = column.cells.iter().map(|cell| cell.as_ref().map(spell));
        let cells = cells.map(Option::unwrap_or_default).collect();
        let is_name = |cell: &_| matches!(cell, Some(Quantity::Name(_)));
        let mut text = TextColumn::new(title, column.cells.iter().any(is_name), cells);
        text.is_label = column.is_label;
        text
    }
}

pub(super) fn holds_text(field: &Field) -> bool {
    match field.data_type() {
        arrow_schema::DataType::Dictionary(_, values) => values.is_string(),
        other => other.is_string(),
    }
}

impl TableColumn {
    /// The values that the lines are grouped by.
    pub fn of_groups(name: &str, cells: impl Iterator<Item = Option<Quantity>>) -> Self {
        Self {
            name: name.into(),
            title: vec![name.into()],
            is_label: true,
            is_text: false,
            figure: "",
            cells: cells.collect(),
        }
    }

    fn kind(&self) -> ColumnType {
        match self.cells.iter().flatten().next() {
            // A column that is no figure holds the values that the lines are grouped by.
            _ if self.figure.is_empty() => ColumnType::Untyped,
            Some(Quantity::Name(_)) => ColumnType::Text,
            Some(Quantity::Count(_)) => ColumnType::Integer,
            None if self.is_label => ColumnType::Text,
            _ => ColumnType::Real,
        }
    }
}

/// One line of a table, for a program.
struct Line<'a> {
    table: &'a Table,
    line: usize,
    /// Text has six decimals at most.
    is_rounded: bool,
}

impl Row for Line<'_> {
    fn write(&self, cells: &mut impl Cells) {
        for column in &self.table.columns {
            let kind = if column.is_text {
                FieldType::String
            } else {
                FieldType::Untyped
            };
            match column.cells[self.line] {
                None | Some(Quantity::Dash) => cells.null(),
                Some(Quantity::Name(ref name)) => cells.text(name.as_bytes(), kind),
                Some(Quantity::Setting(number)) if column.figure.is_empty() => {
                    cells.text(number.to_string().as_bytes(), kind);
                }
                Some(Quantity::Setting(number)) => cells.real(number),
                Some(Quantity::Count(count)) => cells.integer(count),
                Some(
                    Quantity::Real(number)
                    | Quantity::Share(number)
                    | Quantity::Nanoseconds(number),
                ) => {
                    // Parsing drops the zeros at the end, and adding 0 the sign of a zero.
                    let rounded = || format!("{number:.6}").parse().unwrap_or(number) + 0.0;
                    cells.real(if self.is_rounded { rounded() } else { number });
                }
            }
        }
    }
}

//! The comparison as a table, in each format.

use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use super::text_table::TextTable;
use crate::{
    analysis::{Cohort, Comparison, Quantity, STATISTICS, Statistic},
    cli::figures::{counted, duration, grouped, rounded},
    write::{guarded, printable},
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Table,
    Markdown,
    Csv,
    Latex,
}

fn for_people(quantity: Quantity) -> String {
    match quantity {
        Quantity::Name(name) => printable(&name).into(),
        Quantity::Count(count) => grouped(count),
        Quantity::Real(number) => rounded(number),
        Quantity::Share(share) => format!("{}%", rounded(100.0 * share)),
        Quantity::Nanoseconds(time) => duration(Duration::from_nanos(time as u64)),
    }
}

fn for_programs(quantity: Quantity) -> String {
    match quantity {
        Quantity::Name(name) => guarded(&printable(&name)),
        Quantity::Count(count) => count.to_string(),
        Quantity::Real(number) | Quantity::Share(number) | Quantity::Nanoseconds(number) => {
            ((number * 1e6).round() / 1e6).to_string()
        }
    }
}

fn cells(
    columns: &[&Statistic],
    cohort: &Cohort<'_>,
    spell: fn(Quantity) -> String,
) -> Vec<String> {
    let cell = |column: &&Statistic| (column.of)(cohort).map(spell).unwrap_or_default();
    columns.iter().map(cell).collect()
}

pub struct ComparisonTable<'a> {
    comparison: &'a Comparison,
    cohorts: Vec<Cohort<'a>>,
    by_depth: bool,
}

impl<'a> ComparisonTable<'a> {
    pub fn new(comparison: &'a Comparison, by_depth: bool) -> Self {
        Self {
            comparison,
            cohorts: comparison.cohorts(by_depth),
            by_depth,
        }
    }

    /// What the figures do not cover.
    pub fn caveats(&self) -> Vec<String> {
        let Comparison {
            boards,
            common,
            measured,
            unsolvable,
            invalid,
            ..
        } = *self.comparison;
        let caveats = [
            (
                common < boards,
                format!(
                    "Means cover only the {} of {} that every method solved.",
                    grouped(common),
                    counted(boards, "board")
                ),
            ),
            (
                measured < boards,
                format!(
                    "The shortest length is known for {} of {}.",
                    grouped(measured),
                    counted(boards, "board")
                ),
            ),
            (
                unsolvable > 0,
                format!("Left out: {}.", counted(unsolvable, "unsolvable board")),
            ),
            (
                invalid > 0,
                format!("Left out: {}.", counted(invalid, "invalid record")),
            ),
        ];
        caveats
            .into_iter()
            .filter_map(|(holds, caveat)| holds.then_some(caveat))
            .collect()
    }

    pub fn render(&self, format: TableFormat) -> Result<String> {
        let with_caveats = |table: String, start: &str| {
            let caveats: String = self
                .caveats()
                .iter()
                .map(|caveat| format!("{start}{caveat}\n"))
                .collect();
            format!(
                "{table}\n{}{caveats}",
                if caveats.is_empty() { "" } else { "\n" }
            )
        };
        Ok(match format {
            TableFormat::Csv => self.csv()?,
            TableFormat::Table => with_caveats(self.text().aligned(false), ""),
            TableFormat::Markdown => with_caveats(self.text().aligned(true), ""),
            TableFormat::Latex => with_caveats(self.text().latex(), "\\noindent "),
        })
    }

    fn csv(&self) -> Result<String> {
        let is_written = |column: &&Statistic| self.by_depth || column.name != "depth";
        let columns: Vec<&Statistic> = STATISTICS.iter().filter(is_written).collect();
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(columns.iter().map(|column| column.name))?;
        for cohort in &self.cohorts {
            writer.write_record(cells(&columns, cohort, for_programs))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    /// The table as people see it.
    pub(super) fn text(&self) -> TextTable {
        /// The algorithm and the heuristic.
        const NAMES: usize = 2;
        let is_shown = |column: &&Statistic| column.is_relevant(self.comparison, &self.cohorts);
        let columns: Vec<&Statistic> = STATISTICS.iter().filter(is_shown).collect();
        let row = |cohort| cells(&columns, cohort, for_people);
        TextTable {
            titles: columns.iter().map(|column| column.title.into()).collect(),
            rows: self.cohorts.iter().map(row).collect(),
            text_columns: STATISTICS[..NAMES].iter().filter(is_shown).count(),
        }
    }
}

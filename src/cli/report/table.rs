//! The comparison as a table, in each format.

use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use comfy_table::{CellAlignment, presets};

use super::{Comparison, Series, comparison::Stats, markup::escaped};
use crate::{
    cli::{
        console::printable,
        figures::{counted, duration, grouped, rounded},
    },
    write::guarded,
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Table,
    Markdown,
    Csv,
    Latex,
}

struct Line<'a> {
    series: &'a Series,
    depth: Option<u32>,
    stats: Stats,
}

#[derive(Clone)]
enum Value {
    Text(String),
    Count(u64),
    Real(f64),
    Share(f64),
    Nanoseconds(f64),
}

/// When people are shown a column. CSV always has it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    UnlessEmpty,
    IfNotAll(u8),
    WithEstimates,
    Never,
}

use Shown::{IfNotAll, Never, UnlessEmpty, WithEstimates};
use Value::{Count, Nanoseconds, Real, Share, Text};

/// The name in CSV, the title for people, when they see it, and the value.
type Column = (
    &'static str,
    &'static str,
    Shown,
    fn(&Line<'_>) -> Option<Value>,
);

const COLUMNS: [Column; 21] = [
    ("algorithm", "algorithm", UnlessEmpty, |line| {
        line.series
            .is_method()
            .then(|| Text(line.series.algorithm.clone()))
    }),
    ("heuristic", "heuristic", UnlessEmpty, |line| {
        Some(line.series.heuristic.clone())
            .filter(|name| !name.is_empty())
            .map(Text)
    }),
    ("depth", "depth", UnlessEmpty, |line| {
        line.depth.map(|depth| Count(depth.into()))
    }),
    ("boards", "boards", UnlessEmpty, |line| {
        Some(Count(line.stats.boards))
    }),
    ("solved", "solved", Never, |line| {
        line.series.is_method().then_some(Count(line.stats.solved))
    }),
    ("limits", "limit", IfNotAll(0), |line| {
        line.series
            .is_method()
            .then_some(Count(line.stats.boards - line.stats.solved))
    }),
    ("mean_length", "length", UnlessEmpty, |line| {
        line.stats.length.get().map(Real)
    }),
    ("length_ratio", "of shortest", IfNotAll(1), |line| {
        line.stats.stretch.get().map(Share)
    }),
    ("mean_initial_h", "h", UnlessEmpty, |line| {
        line.stats.estimate.get().map(Real)
    }),
    ("h_share", "of true", UnlessEmpty, |line| {
        line.stats.estimate_share.get().map(Share)
    }),
    ("mean_error", "error", WithEstimates, |line| {
        line.stats.error.get().map(Real)
    }),
    ("overestimates", "over", WithEstimates, |line| {
        line.stats.worst.map(|_| Count(line.stats.overestimates))
    }),
    ("worst_error", "worst", WithEstimates, |line| {
        line.stats.worst.map(|(error, _)| Real(error))
    }),
    ("worst_row", "at row", WithEstimates, |line| {
        line.stats.worst.map(|(_, row)| Count(row))
    }),
    ("mean_expanded", "expanded", UnlessEmpty, |line| {
        line.stats.expanded.get().map(Real)
    }),
    ("median_expanded", "median", UnlessEmpty, |line| {
        line.stats.spread.quantile(0.5).map(Real)
    }),
    ("max_expanded", "max", UnlessEmpty, |line| {
        line.stats.most_expanded.map(Count)
    }),
    ("mean_generated", "generated", UnlessEmpty, |line| {
        line.stats.generated.get().map(Real)
    }),
    ("branching_factor", "b*", UnlessEmpty, |line| {
        line.stats.branching.get().map(Real)
    }),
    ("mean_time_ns", "time", UnlessEmpty, |line| {
        line.stats.time_ns.get().map(Nanoseconds)
    }),
    ("total_time_ns", "total time", Never, |line| {
        line.series
            .is_method()
            .then_some(Count(line.stats.total_time_ns))
    }),
];

impl Value {
    fn for_people(&self) -> String {
        match *self {
            Text(ref text) => printable(text).into(),
            Count(count) => grouped(count),
            Real(number) => rounded(number),
            Share(share) => format!("{}%", rounded(100.0 * share)),
            Nanoseconds(time) => duration(Duration::from_nanos(time as u64)),
        }
    }

    fn for_programs(&self) -> String {
        match *self {
            Text(ref text) => guarded(&printable(text)),
            Count(count) => count.to_string(),
            Real(number) | Share(number) | Nanoseconds(number) => {
                ((number * 1e6).round() / 1e6).to_string()
            }
        }
    }

    fn is(&self, usual: u8) -> bool {
        matches!(*self, Count(count) if count == u64::from(usual))
            || matches!(*self, Share(share) if share == f64::from(usual))
    }
}

pub struct Table<'a> {
    comparison: &'a Comparison,
    lines: Vec<Line<'a>>,
    by_depth: bool,
}

/// The table as people see it. The first `text_columns` are aligned left, and the figures right.
struct Grid {
    titles: Vec<String>,
    rows: Vec<Vec<String>>,
    text_columns: usize,
}

impl<'a> Table<'a> {
    pub fn new(comparison: &'a Comparison, by_depth: bool) -> Self {
        let lines_of = |series: &'a Series| match by_depth {
            true => series
                .by_depth
                .iter()
                .map(|(&depth, stats)| Line {
                    series,
                    depth,
                    stats: stats.clone(),
                })
                .collect(),
            false => vec![Line {
                series,
                depth: None,
                stats: series.overall(),
            }],
        };
        Self {
            comparison,
            lines: comparison.series.iter().flat_map(lines_of).collect(),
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
            TableFormat::Table => with_caveats(self.grid().aligned(false), ""),
            TableFormat::Markdown => with_caveats(self.grid().aligned(true), ""),
            TableFormat::Latex => with_caveats(self.grid().latex(), "\\noindent "),
        })
    }

    fn csv(&self) -> Result<String> {
        let columns = || {
            COLUMNS
                .iter()
                .filter(|column| self.by_depth || column.0 != "depth")
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(columns().map(|column| column.0))?;
        for line in &self.lines {
            writer.write_record(columns().map(|column| {
                column.3(line)
                    .map(|value| value.for_programs())
                    .unwrap_or_default()
            }))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    fn grid(&self) -> Grid {
        let has_estimates = self
            .comparison
            .series
            .iter()
            .any(|series| !series.is_method());
        let is_shown = |(_, _, shown, value): &&Column| {
            self.lines
                .iter()
                .filter_map(value)
                .any(|value| match *shown {
                    UnlessEmpty => true,
                    IfNotAll(usual) => !value.is(usual),
                    WithEstimates => has_estimates,
                    Never => false,
                })
        };
        let columns: Vec<&Column> = COLUMNS.iter().filter(is_shown).collect();
        let cells = |line| {
            columns
                .iter()
                .map(|column| {
                    column.3(line)
                        .map(|value| value.for_people())
                        .unwrap_or_default()
                })
                .collect()
        };
        Grid {
            titles: columns.iter().map(|column| column.1.to_owned()).collect(),
            rows: self.lines.iter().map(cells).collect(),
            text_columns: COLUMNS[..2].iter().filter(is_shown).count(),
        }
    }

    pub(super) fn html(&self) -> String {
        let Grid {
            titles,
            rows,
            text_columns,
        } = self.grid();
        let row = |tag: &str, cells: &Vec<String>| {
            let class = |index| {
                if index < text_columns {
                    " class=\"name\""
                } else {
                    ""
                }
            };
            let cells = cells
                .iter()
                .enumerate()
                .map(|(index, cell)| format!("<{tag}{}>{}</{tag}>", class(index), escaped(cell)));
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let body: String = rows.iter().map(|cells| row("td", cells)).collect();
        format!(
            "<table>\n<thead>{}</thead>\n<tbody>\n{body}</tbody>\n</table>",
            row("th", &titles)
        )
    }
}

impl Grid {
    fn aligned(&self, is_markdown: bool) -> String {
        let escape = |cell: &String| match is_markdown {
            true => cell
                .chars()
                .flat_map(|c| {
                    "\\|*_`<["
                        .contains(c)
                        .then_some('\\')
                        .into_iter()
                        .chain([c])
                })
                .collect(),
            false => cell.clone(),
        };
        let mut table = comfy_table::Table::new();
        table.load_preset(if is_markdown {
            presets::ASCII_MARKDOWN
        } else {
            "     ──            "
        });
        table
            .set_header(self.titles.iter().map(escape))
            .add_rows(self.rows.iter().map(|row| row.iter().map(escape)));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((u16::from(is_markdown), 1));
            column.set_cell_alignment(if index < self.text_columns {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        let mut lines: Vec<String> = table
            .lines()
            .map(|line| line.trim_end().to_owned())
            .collect();
        if is_markdown && let Some(rule) = lines.get_mut(1) {
            let figures_from = rule
                .match_indices('|')
                .nth(self.text_columns)
                .map_or(0, |(at, _)| at + 1);
            *rule = rule[..figures_from].to_owned() + &rule[figures_from..].replace("-|", ":|");
        }
        lines.join("\n")
    }

    fn latex(&self) -> String {
        let escape = |character| match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
            '\\' => "\\textbackslash{}".into(),
            '~' | '^' => format!("\\{character}{{}}"),
            '<' | '>' | '|' => format!("${character}$"),
            'µ' => "$\\mu$".into(),
            _ => character.into(),
        };
        let row = |cells: &Vec<String>| {
            cells
                .iter()
                .map(|cell| cell.chars().map(escape).collect())
                .collect::<Vec<String>>()
                .join(" & ")
                + " \\\\\n"
        };
        let alignment =
            "l".repeat(self.text_columns) + &"r".repeat(self.titles.len() - self.text_columns);
        let (head, body) = (
            row(&self.titles),
            self.rows.iter().map(row).collect::<String>(),
        );
        format!(
            "\\begin{{tabular}}{{{alignment}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}"
        )
    }
}

//! A table of text, laid out for a terminal, Markdown, LaTeX or HTML.

use comfy_table::{CellAlignment, presets};

use super::markup::escaped;

/// The first `text_columns` are aligned left, and the figures right.
pub(super) struct TextTable {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub text_columns: usize,
}

/// Beside CommonMark's own marks, these are live on GitHub or in Pandoc: `~` strikes out, `$` opens
/// mathematics, `^` raises, `@` names somebody, and `:` makes a link or an emoji.
fn as_markdown(text: &str) -> String {
    const LIVE: &str = "\\|*_`<>[]&~$^@:";
    let escape = |character| LIVE.contains(character).then_some('\\');
    let escaped = |character| escape(character).into_iter().chain([character]);
    text.chars().flat_map(escaped).collect()
}

impl TextTable {
    pub fn aligned(&self, is_markdown: bool) -> String {
        let escape = |cell: &String| match is_markdown {
            true => as_markdown(cell),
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

    pub fn latex(&self) -> String {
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
        let head = row(&self.titles);
        let body = self.rows.iter().map(row).collect::<String>();
        format!(
            "\\begin{{tabular}}{{{alignment}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}"
        )
    }

    pub fn html(&self) -> String {
        let Self {
            titles,
            rows,
            text_columns,
        } = self;
        let row = |tag: &str, cells: &Vec<String>| {
            let class = |index| {
                if index < *text_columns {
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
            row("th", titles)
        )
    }
}

//! A table of text, laid out for a terminal, Markdown, LaTeX or HTML.

use console::{Alignment, Term, measure_text_width, pad_str};

use super::markup::escaped;

/// Between two columns on a terminal.
pub(super) const GAP: &str = "  ";

/// The width of text that does not go to a terminal.
pub const PAGE_WIDTH: usize = 80;

pub fn terminal_width() -> usize {
    let size = Term::stdout()
        .size_checked()
        .or_else(|| Term::stderr().size_checked());
    size.map_or(PAGE_WIDTH, |(_, cols)| cols.into())
}

pub(super) struct TextTable {
    pub columns: Vec<TextColumn>,
    pub notes: Vec<String>,
}

pub(super) struct TextColumn {
    title: Vec<String>,
    /// Labels stand in every part of a table that is too wide to stay whole.
    pub is_label: bool,
    /// Text is aligned left, and figures right.
    is_text: bool,
    cells: Vec<String>,
    pub width: usize,
}

impl TextColumn {
    pub fn new(title: Vec<String>, is_text: bool, cells: Vec<String>) -> Self {
        let widths = title.iter().chain(&cells).map(|it| measure_text_width(it));
        Self {
            width: widths.max().unwrap_or(0),
            title,
            is_label: false,
            is_text,
            cells,
        }
    }

    pub fn padded(&self, text: &str) -> String {
        let side = match self.is_text {
            true => Alignment::Left,
            false => Alignment::Right,
        };
        pad_str(text, self.width, side, None).into()
    }
}

/// How a format writes the text of a cell in a column.
type CellStyle = fn(&TextColumn, &str) -> String;

/// The lines of the titles, which all end on the last.
fn head(columns: &[&TextColumn], style: CellStyle) -> Vec<Vec<String>> {
    let height = columns.iter().map(|it| it.title.len()).max().unwrap_or(0);
    let line = |from_last: usize| {
        let cell = |it: &&TextColumn| {
            style(
                it,
                it.title
                    .iter()
                    .nth_back(from_last)
                    .map_or("", String::as_str),
            )
        };
        columns.iter().map(cell).collect()
    };
    (0..height).rev().map(line).collect()
}

fn body(columns: &[&TextColumn], style: CellStyle) -> impl Iterator<Item = Vec<String>> {
    let lines = 0..columns.first().map_or(0, |first| first.cells.len());
    lines.map(move |line| Vec::from_iter(columns.iter().map(|it| style(it, &it.cells[line]))))
}

/// The width of these columns on a terminal.
pub(super) fn span<'a>(columns: impl IntoIterator<Item = &'a TextColumn>) -> usize {
    let widths = columns.into_iter().map(|column| column.width + GAP.len());
    widths.sum::<usize>().saturating_sub(GAP.len())
}

/// The lines for a terminal: the titles, a rule, and any cells.
pub(super) fn aligned(columns: &[&TextColumn]) -> Vec<String> {
    let mut lines = head(columns, TextColumn::padded);
    let rule = "─".repeat(span(columns.iter().copied()));
    lines.extend(columns.first().map(|_| vec![rule]));
    lines.extend(body(columns, TextColumn::padded));
    Vec::from_iter(lines.iter().map(|it| it.join(GAP).trim_end().to_owned()))
}

impl TextTable {
    /// A table that is too wide becomes several, one below another.
    pub fn for_a_terminal(&self, width: usize) -> String {
        let parts = match span(&self.columns) <= width {
            true => vec![Vec::from_iter(&self.columns)],
            false => self.split(width),
        };
        let parts = Vec::from_iter(parts.iter().map(|part| aligned(part).join("\n")));
        self.with_notes(parts.join("\n\n"), |note| {
            wrapped(note, width, false).join("\n")
        })
    }

    fn split(&self, width: usize) -> Vec<Vec<&TextColumn>> {
        let (labels, figures): (Vec<_>, Vec<_>) = self.columns.iter().partition(|it| it.is_label);
        let split = |width: usize| {
            let mut parts = vec![labels.clone()];
            for &figure in &figures {
                let last = &parts[parts.len() - 1];
                if last.len() > labels.len() && span(last.iter().copied().chain([figure])) > width {
                    parts.push(labels.clone());
                }
                parts.last_mut().expect("there is a part").push(figure);
            }
            parts
        };
        // The narrowest split into as few parts is the most even.
        let widest = split(width);
        let mut splits = (span(labels.iter().copied())..width).map(split);
        let even = splits.find(|parts| parts.len() == widest.len());
        even.unwrap_or(widest)
    }

    pub fn markdown(&self) -> String {
        let escape = |column: &TextColumn| {
            let cells = column.cells.iter().map(|it| as_markdown(it)).collect();
            let title = as_markdown(&column.title.join(" "));
            TextColumn::new(vec![title], column.is_text, cells)
        };
        let escaped = Vec::from_iter(self.columns.iter().map(escape));
        let columns = Vec::from_iter(&escaped);
        let rule = |column: &TextColumn| {
            let end = if column.is_text { '-' } else { ':' };
            format!("{}{end}|", "-".repeat(column.width + 1))
        };
        let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let mut lines = Vec::from_iter(head(&columns, TextColumn::padded).into_iter().map(row));
        lines.push(format!("|{}", String::from_iter(escaped.iter().map(rule))));
        lines.extend(body(&columns, TextColumn::padded).map(row));
        // A colon before a space is neither a link nor an emoji.
        let note = |note: &str| as_markdown(note).replace("\\: ", ": ");
        self.with_notes(lines.join("\n"), note)
    }

    /// It needs no package.
    pub fn latex(&self) -> String {
        let columns = Vec::from_iter(&self.columns);
        let cell: CellStyle = |column, text| match text.strip_prefix('-') {
            Some(digits) if !column.is_text => format!("$-${}", as_latex(digits)),
            _ => as_latex(text),
        };
        let row = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
        let side = |column: &TextColumn| if column.is_text { 'l' } else { 'r' };
        let sides: String = self.columns.iter().map(side).collect();
        let head: String = head(&columns, cell).into_iter().map(row).collect();
        let body: String = body(&columns, cell).map(row).collect();
        let table = format!(
            "\\begin{{tabular}}{{{sides}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}"
        );
        let note = |note: &str| format!("\\smallskip\\noindent {}\\par", as_latex(note));
        self.with_notes(table, note)
    }

    /// Without its notes, which a page sets apart.
    pub fn html(&self) -> String {
        fn cell(tag: &str, column: &TextColumn, text: &str) -> String {
            let class = column.is_text.then_some(" class=\"name\"");
            format!("<{tag}{}>{}</{tag}>", class.unwrap_or(""), escaped(text))
        }
        let title = |column: &TextColumn| cell("th", column, &column.title.join(" "));
        let head: String = self.columns.iter().map(title).collect();
        let columns = Vec::from_iter(&self.columns);
        let rows = body(&columns, |column, text| cell("td", column, text));
        let body = String::from_iter(rows.map(|cells| format!("<tr>{}</tr>\n", cells.concat())));
        format!("<table>\n<thead><tr>{head}</tr>\n</thead>\n<tbody>\n{body}</tbody>\n</table>")
    }

    fn with_notes(&self, table: String, spell: impl Fn(&str) -> String) -> String {
        let notes = String::from_iter(self.notes.iter().map(|note| spell(note) + "\n"));
        table + if notes.is_empty() { "\n" } else { "\n\n" } + &notes
    }
}

/// Breaks a sentence at spaces into lines of at most `width` columns. A longer word has a line to
/// itself, unless it `breaks_words`.
pub fn wrapped(sentence: &str, width: usize, breaks_words: bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut() {
            Some(line) if measure_text_width(line) + 1 + measure_text_width(word) <= width => {
                line.push(' ');
                line.push_str(word);
            }
            _ if breaks_words => lines.extend(pieces(word, width)),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

fn pieces(word: &str, width: usize) -> Vec<String> {
    let (mut pieces, mut used) = (vec![String::new()], 0);
    for character in word.chars() {
        let needed = measure_text_width(character.encode_utf8(&mut [0; 4]));
        if used + needed > width {
            pieces.push(String::new());
            used = 0;
        }
        pieces.last_mut().expect("there is a piece").push(character);
        used += needed;
    }
    pieces
}

/// Beside CommonMark's own marks, these are live on GitHub or in Pandoc: `~` strikes out, `$` opens
/// mathematics, `^` raises, `@` names somebody, and `:` makes a link or an emoji.
fn as_markdown(text: &str) -> String {
    const LIVE: &str = "\\|*_`<>[]&~$^@:";
    let escape = |character| LIVE.contains(character).then_some('\\');
    let escaped = |character| escape(character).into_iter().chain([character]);
    text.chars().flat_map(escaped).collect()
}

fn as_latex(text: &str) -> String {
    let escape = |character| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".into(),
        '~' | '^' => format!("\\{character}{{}}"),
        '<' | '>' | '|' => format!("${character}$"),
        // At the start of a line, these would be taken for a part of the `\\` before it.
        '[' | '*' => format!("{{{character}}}"),
        'µ' => "$\\mu$".into(),
        _ => character.into(),
    };
    let escaped: String = text.chars().map(escape).collect();
    // Two hyphens would become a dash.
    escaped.replace("--", "-{}-")
}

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

pub(super) struct TextTable(pub Vec<TextColumn>);

pub(super) struct TextColumn {
    pub title: Vec<String>,
    /// Labels stand in every part of a table that is too wide to stay whole.
    pub is_label: bool,
    /// Text is aligned left, and figures right.
    pub is_text: bool,
    pub cells: Vec<String>,
}

impl TextColumn {
    fn width(&self) -> usize {
        let texts = self.title.iter().chain(&self.cells);
        texts.map(|it| measure_text_width(it)).max().unwrap_or(0)
    }

    fn padded(&self, text: &str, width: usize) -> String {
        let side = match self.is_text {
            true => Alignment::Left,
            false => Alignment::Right,
        };
        pad_str(text, width, side, None).into()
    }
}

/// The lines of the titles, which all end on the last.
fn head<'a>(columns: &[&'a TextColumn]) -> Vec<Vec<&'a str>> {
    let height = columns.iter().map(|it| it.title.len()).max().unwrap_or(0);
    let line = |from_last: usize| {
        let part = |column: &&'a TextColumn| column.title.iter().nth_back(from_last);
        let parts = columns.iter().map(part);
        parts.map(|part| part.map_or("", String::as_str)).collect()
    };
    (0..height).rev().map(line).collect()
}

fn body<'a>(columns: &[&'a TextColumn]) -> Vec<Vec<&'a str>> {
    let lines = columns.first().map_or(0, |first| first.cells.len());
    let line = |line: usize| columns.iter().map(|it| &*it.cells[line]).collect();
    (0..lines).map(line).collect()
}

impl TextTable {
    fn columns(&self) -> Vec<&TextColumn> {
        self.0.iter().collect()
    }

    /// A table that is too wide becomes several, one below another.
    pub fn for_a_terminal(&self, width: usize) -> String {
        let span = |columns: &[&TextColumn]| {
            let widths = columns.iter().map(|column| column.width() + GAP.len());
            widths.sum::<usize>().saturating_sub(GAP.len())
        };
        if span(&self.columns()) <= width {
            return aligned(&self.columns());
        }
        let (labels, figures): (Vec<_>, Vec<_>) = self.0.iter().partition(|it| it.is_label);
        let split = |width: usize| {
            let mut parts = vec![labels.clone()];
            for &figure in &figures {
                let last = &parts[parts.len() - 1];
                if last.len() > labels.len() && span(last) + GAP.len() + figure.width() > width {
                    parts.push(labels.clone());
                }
                parts.last_mut().expect("there is a part").push(figure);
            }
            parts
        };
        // The narrowest split into as few parts is the most even.
        let fewest = split(width).len();
        let mut splits = (span(&labels)..width).map(split);
        let even = splits.find(|parts| parts.len() == fewest);
        let parts = even.unwrap_or_else(|| split(width));
        let parts: Vec<String> = parts.iter().map(|part| aligned(part)).collect();
        parts.join("\n\n")
    }

    pub fn markdown(&self) -> String {
        let escape = |column: &TextColumn| TextColumn {
            title: vec![as_markdown(&column.title.join(" "))],
            cells: column.cells.iter().map(|it| as_markdown(it)).collect(),
            ..*column
        };
        let escaped: Vec<TextColumn> = self.0.iter().map(escape).collect();
        let columns: Vec<&TextColumn> = escaped.iter().collect();
        let rule = |column: &&TextColumn| {
            let end = if column.is_text { '-' } else { ':' };
            format!("{}{end}|", "-".repeat(column.width() + 1))
        };
        let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let mut lines: Vec<String> = padded_lines(&columns).map(row).collect();
        let rules: String = columns.iter().map(rule).collect();
        lines.insert(lines.len().min(1), format!("|{rules}"));
        lines.join("\n")
    }

    pub fn markdown_note(note: &str) -> String {
        // A colon before a space is neither a link nor an emoji.
        as_markdown(note).replace("\\: ", ": ")
    }

    /// It needs no package.
    pub fn latex(&self) -> String {
        let columns = self.columns();
        let cell = |(text, column): (&str, &&TextColumn)| match text.strip_prefix('-') {
            Some(digits) if !column.is_text => format!("$-${}", as_latex(digits)),
            _ => as_latex(text),
        };
        let row = |cells: Vec<&str>| {
            let cells: Vec<String> = cells.into_iter().zip(&columns).map(cell).collect();
            cells.join(" & ") + " \\\\\n"
        };
        let side = |column: &TextColumn| if column.is_text { 'l' } else { 'r' };
        let sides: String = self.0.iter().map(side).collect();
        let head: String = head(&columns).into_iter().map(row).collect();
        let body: String = body(&columns).into_iter().map(row).collect();
        format!(
            "\\begin{{tabular}}{{{sides}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}"
        )
    }

    pub fn latex_note(note: &str) -> String {
        format!("\\smallskip\\noindent {}\\par", as_latex(note))
    }

    pub fn html(&self) -> String {
        let row = |tag: &str, cells: Vec<&str>| {
            let cell = |(text, column): (&str, &TextColumn)| {
                let class = if column.is_text {
                    " class=\"name\""
                } else {
                    ""
                };
                format!("<{tag}{class}>{}</{tag}>", escaped(text))
            };
            let cells: String = cells.into_iter().zip(&self.0).map(cell).collect();
            format!("<tr>{cells}</tr>\n")
        };
        let titles: Vec<String> = self.0.iter().map(|it| it.title.join(" ")).collect();
        let head = row("th", titles.iter().map(String::as_str).collect());
        let lines = body(&self.columns()).into_iter();
        let body: String = lines.map(|cells| row("td", cells)).collect();
        format!("<table>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>")
    }
}

/// The head and then the body, with each cell as wide as its column.
fn padded_lines<'a>(columns: &'a [&TextColumn]) -> impl Iterator<Item = Vec<String>> + 'a {
    let widths: Vec<usize> = columns.iter().map(|column| column.width()).collect();
    let pad = move |line: Vec<&str>| {
        let cells = line.into_iter().zip(columns).zip(&widths);
        let padded = cells.map(|((text, column), &width)| column.padded(text, width));
        padded.collect()
    };
    head(columns).into_iter().chain(body(columns)).map(pad)
}

fn aligned(columns: &[&TextColumn]) -> String {
    let mut lines: Vec<String> = padded_lines(columns).map(|it| it.join(GAP)).collect();
    let width = lines.first().map_or(0, |first| measure_text_width(first));
    lines.insert(head(columns).len(), "─".repeat(width));
    let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    lines.join("\n")
}

/// Just the titles of a table, and the rule below them.
pub(super) fn titles(columns: &[TextColumn]) -> Vec<String> {
    let columns = Vec::from_iter(columns);
    let lines = aligned(&columns);
    Vec::from_iter(
        lines
            .lines()
            .take(head(&columns).len() + 1)
            .map(String::from),
    )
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

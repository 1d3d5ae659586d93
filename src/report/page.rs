//! The comparison as one HTML file that loads nothing else.

use clap::ValueEnum;

use super::{PlotKind, TableLayout, markup::escaped};
use crate::{analysis::Comparison, report::figures::counted};

/// A plot that would be empty is left out.
pub fn page(comparison: &Comparison, layout: &TableLayout, command: Option<&str>) -> String {
    let table = layout.table(comparison, true);
    let note = |note: &String| format!("<p class=\"caveat\">{}</p>\n", escaped(note));
    let notes: String = table.notes.iter().map(note).collect();
    let mut by_depth = String::new();
    if !comparison.is_grouped() {
        let table = layout.with_depths().table(comparison, true).text().html();
        by_depth = format!(
            "<details><summary>By depth</summary><div class=\"scroll\">{table}</div></details>\n"
        );
    }
    let figure = |kind: &PlotKind| {
        let (title, plot) = (kind.title(comparison), kind.draw(comparison, true)?);
        Some(format!("<section>\n<h2>{title}</h2>\n{plot}</section>\n"))
    };
    let figures: String = PlotKind::value_variants()
        .iter()
        .filter_map(figure)
        .collect();
    let section = |command| {
        format!(
            "<section class=\"wide\">\n<h2>The command</h2>\n<pre>{command}</pre>\n</section>\n"
        )
    };
    let command = command.map(escaped).map(section).unwrap_or_default();
    let searches = comparison.methods().filter(|it| it.is_search());
    let subjects = match searches.count() {
        0 => counted(comparison.series.len() as u64, "heuristic"),
        methods => counted(methods as u64, "method"),
    };
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1>{title}</h1>
<p>Sliding-tile search, compared by tilesolve {version}</p>
</header>
<main>
<section class="wide">
<h2>Results</h2>
<p>h is the heuristic's value at the start, and b* the effective branching factor.</p>
<div class="scroll">{table}</div>
{notes}{by_depth}</section>
{figures}{command}</main>
</body>
</html>
"#,
        title = format_args!(
            "{subjects} on {}",
            counted(comparison.coverage.boards, "board")
        ),
        style = include_str!("page.css"),
        version = env!("CARGO_PKG_VERSION"),
        table = table.text().html(),
    )
}

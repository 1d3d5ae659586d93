//! The comparison as one HTML file that loads nothing else.

use super::{ComparisonTable, markup::escaped, plots};
use crate::{analysis::Comparison, cli::figures::counted};

type Figure = (&'static str, &'static str, fn(&Comparison) -> String);

const FIGURES: [Figure; 4] = [
    (
        "Nodes against depth",
        "A flatter line gains more the harder the board.",
        plots::nodes_by_depth,
    ),
    (
        "The spread of nodes",
        "A box holds the middle half of the boards; its whiskers reach them all.",
        plots::spread_of_nodes,
    ),
    (
        "h against the true distance",
        "A perfect heuristic would follow the dashed line.",
        plots::estimates_by_depth,
    ),
    (
        "Boards solved against time",
        "Further left is faster.",
        plots::solved_by_time,
    ),
];

pub fn page(comparison: &Comparison, command: &str) -> String {
    let table = ComparisonTable::new(comparison, false);
    let by_depth = ComparisonTable::new(comparison, true).text().html();
    let caveats: String = table
        .caveats()
        .iter()
        .map(|caveat| format!("<p class=\"caveat\">{caveat}</p>\n"))
        .collect();
    let figure = |(title, caption, draw): &Figure| {
        format!(
            "<section>\n<h2>{title}</h2>\n<p>{caption}</p>\n{}</section>\n",
            draw(comparison)
        )
    };
    let methods = comparison
        .series
        .iter()
        .filter(|series| series.is_method())
        .count();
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
<p>Figures are means over the boards; median and max are of the nodes expanded. h is the heuristic's value at the
start, and b* the effective branching factor.</p>
<div class="scroll">{table}</div>
{caveats}<details><summary>By depth</summary><div class="scroll">{by_depth}</div></details>
</section>
{figures}<section class="wide">
<h2>The command</h2>
<pre>{command}</pre>
</section>
</main>
</body>
</html>
"#,
        title = format_args!(
            "{} on {}",
            counted(methods as u64, "method"),
            counted(comparison.boards, "board")
        ),
        style = include_str!("page.css"),
        version = env!("CARGO_PKG_VERSION"),
        table = table.text().html(),
        figures = FIGURES.iter().map(figure).collect::<String>(),
        command = escaped(command),
    )
}

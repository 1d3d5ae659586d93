//! The table, the plots and the page of a comparison: their flags and their files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use console::Term;

use crate::{
    analysis::Comparison,
    cli::{
        commands::{invocation, options::OutputFile},
        console::Console,
        report::{PlotKind, TableFormat, TableLayout, caveats, page},
        signals,
    },
    observer::Observer,
    run::{Outputs, WholeOutput},
};

/// The width of a table that does not go to a terminal.
const USUAL_WIDTH: usize = 80;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct ResultFlags {
    #[command(flatten)]
    pub output: OutputFile,
    /// The default follows the name given to -o, else table
    #[arg(long)]
    format: Option<TableFormat>,
    /// These figures, such as mean_length,mean_expanded; or after +, these too
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    columns: Vec<String>,
    /// A line for each method and true distance
    #[arg(long)]
    pub by_depth: bool,
    /// A line for each method and value of these columns of the input
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    pub by: Vec<String>,
    /// Put the methods side by side
    #[arg(long)]
    wide: bool,
    /// Draw a plot; repeatable
    #[arg(long, value_name = "FILE.svg")]
    plot: Vec<PathBuf>,
    /// What each --plot shows [default: nodes, or accuracy with no search]
    #[arg(long, value_name = "KIND", value_delimiter = ',', requires = "plot")]
    plot_kind: Vec<PlotKind>,
    /// Write one page with the table and every plot
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// The outputs, once they are known to be writable.
pub struct Results {
    table: WholeOutput,
    format: TableFormat,
    width: usize,
    layout: TableLayout,
    plots: Vec<(WholeOutput, Option<PlotKind>)>,
    report: Option<WholeOutput>,
}

impl ResultFlags {
    /// Tries every output, before the long work.
    pub fn open(&self, outputs: &mut Outputs<'_>) -> Result<Results> {
        let (plots, kinds) = (self.plot.len(), self.plot_kind.len());
        ensure!(
            plots == kinds || (plots, kinds) == (1, 0),
            "give one --plot-kind for each --plot, in the same order"
        );
        let groups = self.by.iter().map(String::as_str);
        let groups: Vec<&str> = groups.chain(self.by_depth.then_some("depth")).collect();
        let layout = TableLayout::new(&self.columns, &groups, self.wide).context("--columns")?;
        let mut open = |path: Option<&Path>, what| {
            path.map_or(Ok(()), |path| check_name(path, what))?;
            outputs.whole(path)
        };
        let mut kinds = self.plot_kind.iter().copied();
        let plot = |path: &PathBuf| Ok((open(Some(path), "--plot writes SVG")?, kinds.next()));
        let plots = self.plot.iter().map(plot).collect::<Result<_>>()?;
        let report = (self.report.as_deref()).map(|path| open(Some(path), "--report writes HTML"));
        let path = self.output.path()?;
        let terminal = Term::stdout().size_checked().filter(|_| path.is_none());
        Ok(Results {
            plots,
            report: report.transpose()?,
            table: open(path, "-o writes text")?,
            format: self.format.unwrap_or_else(|| TableFormat::of(path)),
            width: terminal.map_or(USUAL_WIDTH, |(_, columns)| columns.into()),
            layout,
        })
    }

    pub fn plots_a_search(&self) -> bool {
        self.plot_kind.iter().any(|&it| it != PlotKind::Accuracy)
    }
}

impl Results {
    /// One output that fails does not cost the others.
    pub fn write(self, comparison: &Comparison, console: &Console) -> Result<()> {
        let format = self.format.on(console);
        let is_for_people = format.is_for_people();
        let table = self.layout.table(comparison, is_for_people);
        let mut files = Vec::new();
        for (file, kind) in self.plots {
            let kind = kind.unwrap_or(match comparison.has_searches() {
                true => PlotKind::Nodes,
                false => PlotKind::Accuracy,
            });
            let (picture, has_data) = kind.picture(comparison);
            if !has_data {
                console.warn("a plot is empty, since no board has the figures that it needs");
            }
            files.push((file, picture));
        }
        let command = invocation::portable_command();
        files.extend((self.report).map(|file| (file, page(comparison, &self.layout, &command))));
        files.push((self.table, table.render(format, self.width)?));
        let written: Vec<_> = signals::let_it_save(|| {
            let files = files.into_iter();
            files.map(|(file, text)| file.write(text)).collect()
        });
        if !is_for_people {
            for caveat in caveats(comparison) {
                console.warn(&caveat);
            }
        }
        written.into_iter().collect()
    }
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

/// Refuses a name that promises a kind of picture which is never written.
fn check_name(path: &Path, what: &str) -> Result<()> {
    const PICTURES: [&str; 13] = [
        "pdf", "png", "eps", "ps", "jpg", "jpeg", "gif", "webp", "tif", "tiff", "bmp", "emf",
        "svgz",
    ];
    let promised = extension(path).filter(|it| PICTURES.contains(&it.as_str()));
    ensure!(
        promised.is_none(),
        "{what}, so {} would have the wrong name; rsvg-convert turns an SVG into PDF or PNG",
        path.display()
    );
    Ok(())
}

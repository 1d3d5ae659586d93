//! The table, the plots and the page of a comparison: their options and their outputs.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;

use crate::{
    analysis::Comparison,
    input::InputColumns,
    ops::{Completion, Finished, Format, Output, Outputs, Session, width_of},
    output::ResultWriter,
    report::{PAGE_WIDTH, PlotKind, TableLayout, caveats, page, rename},
};

/// What a comparison shows.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Output", about = None, long_about = None)]
pub struct ReportOptions {
    /// The figures to show, such as mean_length,mean_expanded. Start with + to keep the defaults too
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Show a line for each method and depth
    #[arg(long)]
    pub by_depth: bool,
    /// Show a line for each method and each value of these input columns
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    pub by: Vec<String>,
    /// Put the methods side by side
    #[arg(long)]
    pub wide: bool,
    /// Draw a plot; repeatable
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Vec<PathBuf>,
    /// What each --plot shows [default: nodes; sweep for a sweep; accuracy with no search]
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub plot_kind: Vec<PlotKind>,
    /// Give a method another name, as in 'astar,manhattan=A* (h2)'; repeatable
    #[arg(long, value_name = "LABEL=NAME")]
    pub rename: Vec<String>,
    /// Leave out the notes under the table and the plots
    #[arg(long)]
    pub no_footer: bool,
    /// Write one page with the table and every plot
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// The command that makes the comparison again, for the page to show.
    #[arg(skip)]
    pub command: Option<String>,
}

/// The outputs, once they are known to be writable.
pub struct Results<'a> {
    options: &'a ReportOptions,
    table: ResultWriter,
    plots: Vec<ResultWriter>,
    page: Option<ResultWriter>,
}

impl ReportOptions {
    pub(super) fn check(&self, output: &Output, no_search: bool) -> Result<()> {
        let (plots, kinds) = (self.plot.len(), self.plot_kind.len());
        ensure!(
            plots == kinds || (plots, kinds) == (1, 0),
            "give one --plot-kind for each --plot, in the same order"
        );
        let needs_no_search = |kind: &_| matches!(kind, PlotKind::Accuracy | PlotKind::Values);
        ensure!(
            !no_search || self.plot_kind.iter().all(needs_no_search),
            "with --no-search, the only --plot-kind is accuracy or values"
        );
        output.format(Format::OF_FIGURES)?;
        self.layout().map(drop)
    }

    pub(super) fn rename(&self, comparison: &mut Comparison) -> Result<()> {
        for given in &self.rename {
            let parts = given
                .split_once('=')
                .filter(|(_, new)| !new.trim().is_empty());
            let (old, new) =
                parts.with_context(|| format!("--rename: write LABEL=NAME, not '{given}'"))?;
            rename(comparison, old, new.trim()).map_err(|why| anyhow!("--rename: {why}"))?;
        }
        Ok(())
    }

    fn layout(&self) -> Result<TableLayout> {
        let groups = self.by.iter().map(String::as_str);
        let groups: Vec<&str> = groups.chain(self.by_depth.then_some("depth")).collect();
        TableLayout::new(&self.columns, &groups, self.wide).context("--columns")
    }

    /// Opens every output, before the long work.
    pub(super) fn open(&self, table: &Output, outputs: &mut Outputs<'_>) -> Result<Results<'_>> {
        let mut open_at = |path: &PathBuf, format| {
            let output = Output::at(path);
            outputs.open(&output, output.format(&[format])?)
        };
        let plots = self.plot.iter().map(|path| open_at(path, Format::Svg));
        let plots = plots.collect::<Result<_>>()?;
        let page = self.report.as_ref().map(|path| open_at(path, Format::Html));
        Ok(Results {
            options: self,
            plots,
            page: page.transpose()?,
            table: outputs.open(table, table.format(Format::OF_FIGURES)?)?,
        })
    }
}

impl Results<'_> {
    /// `inputs` are the input's columns, where their types are known.
    pub fn write(
        mut self,
        comparison: &mut Comparison,
        inputs: &InputColumns,
        completion: Completion,
        session: &Session,
    ) -> Result<Finished> {
        self.options.rename(comparison)?;
        let (layout, has_footer) = (self.options.layout()?, !self.options.no_footer);
        let mut texts = Vec::new();
        for (index, out) in self.plots.into_iter().enumerate() {
            let usual = PlotKind::usual(comparison);
            let kind = self.options.plot_kind.get(index).unwrap_or(&usual);
            let (picture, has_data) = kind.picture(comparison, has_footer);
            if !has_data {
                (session.reporter)
                    .warn("a plot is empty, since no board has the figures that it needs");
            }
            texts.push((out, picture));
        }
        let command = self.options.command.as_deref();
        if let Some(out) = self.page {
            texts.push((out, page(comparison, &layout, command)));
        }
        // One output that fails does not cost the others.
        let write = |(mut out, text): (ResultWriter, String)| {
            out.write(text)?;
            completion.finish(out, session).map(drop)
        };
        let written = Vec::from_iter(texts.into_iter().map(write));

        let is_for_people = self.table.format().is_for_people();
        let width = width_of(&self.table, PAGE_WIDTH);
        let mut table = layout.table(comparison, is_for_people);
        table.keep_as_text(inputs.0.iter().filter_map(|it| it.field.as_deref()));
        table.notes.retain(|_| has_footer);
        table.write(&mut self.table, width)?;
        let batches = completion.finish(self.table, session)?;
        if !is_for_people || !has_footer {
            (caveats(comparison).iter()).for_each(|caveat| session.reporter.warn(caveat));
        }
        written.into_iter().collect::<Result<()>>()?;
        Ok(completion.with(batches))
    }
}

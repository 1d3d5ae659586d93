//! `tilesolve compare`: several methods on the same boards.

mod job;
mod methods;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use clap::Args;

use self::job::CompareJob;
use super::{
    Ending,
    options::{self, Limits, OutputFile, Tuning},
};
use crate::{
    batch::{self, Sink},
    cli::{
        console::Console,
        figures::{counted, duration},
        report::{
            Comparison, Series, Table, TableFormat, Tally, nodes_by_depth, page, summarise_inputs,
        },
    },
    heuristic::Heuristic,
    observer::Observer,
    read::{InputOptions, Source},
    solver::Algorithm,
    write::{Carried, Columns, Destination, Format, check_is_not_an_input, is_terminal},
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve compare boards.txt
  tilesolve compare boards.txt --heuristics misplaced,manhattan --by-depth --plot nodes.svg
  tilesolve compare predictions.csv --estimates predicted --report report.html")]
pub struct Compare {
    /// Heuristics, apart by commas [default: a useful set for the size]
    #[arg(long, alias = "heuristic", value_name = "A,B,C", value_parser = Heuristic::parse_list, help_heading = "Methods")]
    heuristics: Vec<Vec<Heuristic>>,
    /// Algorithms, apart by commas; each runs with every heuristic, if it takes one
    #[arg(short, long, alias = "algorithm", value_name = "X,Y", value_delimiter = ',', value_parser = options::algorithms(), help_heading = "Methods")]
    algorithms: Vec<Algorithm>,
    /// Score this column of the input against the true distances; repeatable
    #[arg(long, value_name = "COLUMN", help_heading = "Methods")]
    estimates: Vec<String>,
    /// Work out true distances beyond 16 cells too
    #[arg(long, help_heading = "Methods")]
    optimal: bool,
    #[command(flatten, next_help_heading = "Methods")]
    tuning: Tuning,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFile,
    /// The default follows the name given to -o, else table
    #[arg(long)]
    format: Option<TableFormat>,
    /// A line for each method and shortest length
    #[arg(long)]
    by_depth: bool,
    /// Keep every board's row for every method
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Draw nodes against depth
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Write one page with the table and four plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Compare {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let ((capacity, store), goal) = (self.limits.machine.share(console), self.input.goal()?);
        let sources = options::sources(&self.input, "compare")?;
        self.check_outputs(&sources)?;
        let Some(mut feed) = options::feed(&sources, &self.input, console) else {
            return Ok(Ending::Failed);
        };
        let origin = feed
            .reader
            .peek()
            .map(|chunk| Arc::clone(&chunk.origin))
            .context("there are no boards to compare")?;
        let estimates = self
            .estimates
            .iter()
            .map(|given| Carried::find(&origin, given))
            .collect::<Result<Vec<_>, _>>();
        let estimates = Carried::named(estimates.context("--estimates")?);

        let (mut solvers, mut series) = (Vec::new(), Vec::new());
        for (builder, line) in self.methods(feed.reader.first_shape())? {
            solvers.push(builder.build_on(Arc::clone(&store))?);
            series.push(line);
        }
        series.extend(
            estimates
                .names
                .iter()
                .map(|name| Series::new(String::new(), name.clone())),
        );
        let referee = self
            .limits
            .builder()
            .optimal(true)
            .timed(false)
            .build_on(store)?;

        // Every output is opened before the long work.
        let open = |path: &Option<PathBuf>| {
            path.as_deref()
                .map(|path| Destination::open(Some(path), &sources, console))
                .transpose()
        };
        let (plot, report, rows) = (open(&self.plot)?, open(&self.report)?, open(&self.rows)?);
        let mut out = Destination::open(self.output.path()?, &sources, console)?;
        let carried = Carried::all_of(Some(&origin));
        let columns = self.rows.as_deref().map(|path| {
            Columns::new(
                None,
                &carried.names,
                Format::of(Some(path)),
                is_terminal(Some(path)),
            )
        });
        let columns = columns.transpose()?;
        let header = columns
            .as_ref()
            .map(|columns| columns.writer.header())
            .unwrap_or_default();
        let sink = Sink::new(rows.unwrap_or_else(Destination::nowhere), header, true);

        let mut comparison = Comparison {
            series,
            ..Comparison::default()
        };
        let (empty, is_thorough) = (comparison.clone(), self.optimal);
        let job = CompareJob {
            solvers,
            referee,
            is_thorough,
            goal,
            estimates,
            carried,
            columns,
            empty,
        };
        let finished = batch::run(Arc::new(job), feed, sink, capacity, console)?;
        finished
            .workers
            .iter()
            .for_each(|worker| comparison.merge(&worker.comparison));

        let (table, format) = (Table::new(&comparison, self.by_depth), self.table_format()?);
        plot.map_or(Ok(()), |mut file| file.write(nodes_by_depth(&comparison)))?;
        report.map_or(Ok(()), |mut file| {
            file.write(page(&comparison, &options::quoted(&self::command())))
        })?;
        out.write(table.render(format)?)?;
        summarise_inputs(&finished.findings, console);
        console.note(&format!(
            "compared on {} in {}",
            counted(comparison.boards, "board"),
            duration(finished.elapsed)
        ));
        if format == TableFormat::Csv {
            table
                .caveats()
                .iter()
                .for_each(|caveat| console.warn(caveat));
        }
        Tally::sum(finished.workers.iter().map(|worker| &worker.tally)).warn(console);
        Ok(Ending::of(&finished))
    }

    fn check_outputs(&self, sources: &[Source]) -> Result<()> {
        let files = [&self.rows, &self.plot, &self.report]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path);
        let files: Vec<&Path> = files.chain(self.output.path()?).collect();
        for (index, file) in files.iter().enumerate() {
            check_is_not_an_input(Some(file), sources)?;
            ensure!(
                !files[..index].contains(file) || file.starts_with("/dev"),
                "{} is given for two outputs",
                file.display()
            );
        }
        Ok(())
    }

    fn table_format(&self) -> Result<TableFormat> {
        Ok(self.format.unwrap_or(
            match self
                .output
                .path()?
                .and_then(|path| path.extension()?.to_str())
            {
                Some("csv") => TableFormat::Csv,
                Some("md") => TableFormat::Markdown,
                Some("tex") => TableFormat::Latex,
                _ => TableFormat::Table,
            },
        ))
    }
}

/// The command, without the folder that this machine keeps the program in.
fn command() -> Vec<String> {
    ["tilesolve".to_owned()]
        .into_iter()
        .chain(options::arguments().into_iter().skip(1))
        .collect()
}

//! `tilesolve compare`: several methods on the same boards.

mod methods;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use clap::Args;

use super::{
    Ending, invocation,
    options::{self, InputFlags, LimitFlags, OutputFile, TuningFlags},
    pipeline::{self, Pipeline},
};
use crate::{
    analysis::{Comparison, OutcomeTally, Series, most_cells_to_prove},
    batch::Capacity,
    board::Goal,
    cli::{
        console::Console,
        figures::{counted, duration},
        report::{
            ComparisonTable, TableFormat, nodes_by_depth, page, point_to_trouble, summarise_inputs,
        },
        signals,
    },
    heuristic::Heuristic,
    observer::Observer,
    read::{Reader, advice},
    run::{CompareJob, RowSink, Shard},
    solver::Algorithm,
    write::{Carried, Destination, Format, RowWriter},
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
    tuning: TuningFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    limits: LimitFlags,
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
        let goal = self.input.goal()?;
        let sources = pipeline::sources(&self.input, "compare")?;
        // Every output is tried before the long work.
        let mut outputs = self.output.among(&sources, console);
        let mut whole = |path: &Path| outputs.whole(Some(path));
        let plot = self.plot.as_deref().map(&mut whole).transpose()?;
        let report = self.report.as_deref().map(&mut whole).transpose()?;
        let out = outputs.whole(self.output.path()?)?;
        let Some(mut pipeline) = Pipeline::open(&sources, &self.input, Shard::WHOLE, console)
        else {
            return Ok(Ending::Failed);
        };
        let (mut job, capacity) = self.job(&mut pipeline.feed.reader, goal, console)?;
        let mut rows = Destination::nowhere();
        if let Some(path) = self.rows.as_deref() {
            rows = outputs.rows(Some(path))?;
            let format = Format::of(Some(path));
            let writer = RowWriter::new(None, &job.carried.names, format, rows.is_terminal())?;
            job.writer = Some(writer);
        }
        let header = job.writer.as_ref().map(RowWriter::header);
        let sink = RowSink::new(rows, header.unwrap_or_default(), true);

        let mut comparison = job.empty.clone();
        let finished = pipeline.run(job, sink, capacity)?;
        for worker in &finished.workers {
            comparison.merge(&worker.comparison);
        }

        let table = ComparisonTable::new(&comparison, self.by_depth);
        let format = self.table_format()?;
        let command = invocation::portable_command();
        // One output that fails must not cost the others.
        let written = signals::let_it_save(|| {
            [
                plot.map(|plot| plot.write(nodes_by_depth(&comparison))),
                report.map(|report| report.write(page(&comparison, &command))),
                Some(table.render(format).and_then(|text| out.write(text))),
            ]
        });
        written.into_iter().flatten().collect::<Result<()>>()?;
        summarise_inputs(&finished.findings, console);
        console.note(&format!(
            "compared on {} in {}",
            counted(comparison.boards, "board"),
            duration(finished.elapsed)
        ));
        if format == TableFormat::Csv {
            for caveat in table.caveats() {
                console.warn(&caveat);
            }
        }
        let tally = OutcomeTally::sum(finished.workers.iter().map(|worker| &worker.tally));
        point_to_trouble(&tally, console);
        Ok(Ending::of(&finished))
    }

    /// The first records decide the default methods and the input's columns.
    fn job(
        &self,
        reader: &mut Reader,
        goal: Goal,
        console: &Arc<Console>,
    ) -> Result<(CompareJob, Capacity)> {
        let first = reader.peek().context("there are no boards to compare")?;
        let origin = Arc::clone(&first.origin);
        let estimates = self
            .estimates
            .iter()
            .map(|given| Carried::find(&origin, given));
        let estimates: Vec<String> = estimates.collect::<Result<_, _>>().context("--estimates")?;

        let methods = self.methods(reader.first_shape())?;
        let (capacity, store) = self.limits.machine.share_among(methods.len(), console);
        let mut solvers = Vec::new();
        let mut empty = Comparison::default();
        for (builder, series) in methods {
            solvers.push(builder.build_on(Arc::clone(&store))?);
            empty.series.push(series);
        }
        let scored = |name: &String| Series::new(String::new(), name.clone());
        empty.series.extend(estimates.iter().map(scored));

        let referee = self.limits.builder().optimal(true).timed(false);
        let job = CompareJob {
            solvers,
            referee: referee.build_on(store)?,
            most_refereed_cells: most_cells_to_prove(self.optimal),
            goal,
            estimates: Carried::named(estimates),
            writer: None,
            carried: Carried::all_of(Some(&origin)),
            empty,
            explain: advice,
        };
        Ok((job, capacity))
    }

    fn table_format(&self) -> Result<TableFormat> {
        let extension = self.output.path()?.and_then(Path::extension);
        let by_name = match extension.and_then(|extension| extension.to_str()) {
            Some("csv") => TableFormat::Csv,
            Some("md") => TableFormat::Markdown,
            Some("tex") => TableFormat::Latex,
            _ => TableFormat::Table,
        };
        Ok(self.format.unwrap_or(by_name))
    }
}

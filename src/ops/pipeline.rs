//! The steps from an input to its last row, which `solve`, `verify`, `compare` and `read` share:
//! [open](Pipeline::open) the input, [open the rows' output](Pipeline::open_rows), and
//! [run](Pipeline::run) a job on the batch engine.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, ensure};
use arrow_array::RecordBatch;

use super::{
    Completion, Input, MachineOptions, Output, Outputs, Session, Shard,
    job::{ParsingJob, RecordJob},
    width_of,
};
use crate::{
    batch::{self, Capacity},
    board::{Cost, Goal, Shape},
    input::{Findings, InputColumns, Parser, Source},
    journal::{
        Fingerprint, Identity, RecordFeed, RowSink, Run, RunRecord, RunStart, cannot_resume,
    },
    output::{Column, Encoder, Format, ResultWriter, RowWriter, Selection},
    report::{PAGE_WIDTH, RowTable},
    system::CacheAligned,
    tables::PathTable,
};

pub struct Pipeline<'a> {
    session: &'a Session,
    feed: RecordFeed,
    /// It discards the rows, unless an output is opened for them.
    sink: RowSink,
    encoder: Option<Encoder>,
    pub goal: Goal,
    /// Set if that output holds a finished run, so that there is nothing to do.
    pub earlier_completion: Option<Completion>,
    pub outputs: Outputs<'a>,
    pub columns: InputColumns,
    /// Of the first valid board, or else 3x3.
    pub shape: Shape,
}

/// What decides the rows of a result, and how they are kept.
pub struct RowSettings<'a, C> {
    pub output: &'a Output,
    pub format: Format,
    /// Our default columns, before and after the input's.
    pub first: Vec<C>,
    pub last: Vec<C>,
    /// The value of `--columns`.
    pub asked: &'a [String],
    pub cost: Cost,
    pub shard: Shard,
    pub is_ordered: bool,
    /// Set if a file of these rows has a run record.
    pub record: Option<RecordSettings>,
}

impl<'a, C> RowSettings<'a, C> {
    /// For all the rows in the input's order, with no run record.
    pub fn new(output: &'a Output, format: Format, first: Vec<C>) -> Self {
        Self {
            output,
            format,
            first,
            last: Vec::new(),
            asked: &[],
            cost: Cost::Unit,
            shard: Shard::default(),
            is_ordered: true,
            record: None,
        }
    }
}

pub struct RecordSettings {
    /// The options that shape the rows and differ from their defaults, as names and values of flags.
    pub options: Vec<(&'static str, String)>,
    pub resume: bool,
    /// Whether the record stays after a normal end.
    pub is_kept: bool,
    /// How many threads may compute the inputs' fingerprints.
    pub threads: usize,
}

/// A job that has been done for every record that could be read.
pub struct Done<W> {
    pub workers: Vec<W>,
    pub findings: Findings,
    /// The rows of the output, and how many of them an earlier run wrote.
    pub rows: u64,
    pub kept: u64,
    pub elapsed: Duration,
    pub completion: Completion,
    pub batches: Vec<RecordBatch>,
}

impl<'a> Pipeline<'a> {
    /// Reads as far as the first record. `None` means that nothing could be read, and that has been
    /// reported. `rows` is the output of a run that may be resumed.
    pub fn open(
        input: &Input,
        rows: Option<&Output>,
        force: bool,
        machine: &MachineOptions,
        session: &'a Session,
    ) -> Result<Option<Self>> {
        let sources = input.sources_beside(rows.and_then(Output::file))?;
        let mut reader = input.reader(&sources, session.memory(machine), session);
        let mut outputs = Outputs::new(sources, force, machine, session);
        outputs.has_no_boards = reader.peek().is_none();
        if outputs.has_no_boards && reader.findings.failures > 0 {
            return Ok(None);
        }
        let columns = reader.columns();
        // A stop cuts the search for columns short.
        session.cancel.check()?;
        Ok(Some(Self {
            session,
            sink: RowSink::new(ResultWriter::to_nowhere(), true),
            encoder: None,
            goal: input.goal(),
            earlier_completion: None,
            outputs,
            columns,
            shape: reader.first_shape().unwrap_or(Shape::EIGHT_PUZZLE),
            feed: RecordFeed::new(reader),
        }))
    }

    /// The name of the first input that has a record.
    pub fn first_input(&mut self) -> Option<String> {
        Some(self.feed.reader.peek()?.origin.name.clone())
    }

    /// Takes in other inputs that the job reads itself, of which so many have failed.
    pub fn join(&mut self, sources: &[Source], columns: &InputColumns, failures: usize) {
        self.outputs.inputs.extend_from_slice(sources);
        self.columns.add(columns.0.iter().cloned());
        self.feed.reader.findings.failures += failures;
    }

    /// Whether the job is done before a thread could start, so that nobody needs to watch it.
    fn is_over_at_once(&mut self, job: &impl RecordJob) -> bool {
        const MOST_RECORDS: usize = 16;
        let reader = &mut self.feed.reader;
        let count = reader.records_left().filter(|&it| it <= MOST_RECORDS);
        if count.is_none() || !self.sink.out.is_in_memory() {
            return false;
        }
        let Some(chunk) = reader.peek().filter(|it| Some(it.records.len()) == count) else {
            return false;
        };
        let mut parser = Parser::default();
        // A quick board that is larger may first need a table.
        let is_instant =
            |shape: Shape| shape.cells() <= PathTable::MAX_CELLS && job.is_quick(shape);
        chunk.records.iter().all(|record| {
            let item = chunk.parse(record, &mut parser);
            item.fault.is_some() || is_instant(item.board.shape())
        })
    }

    /// Opens the output of the rows, and starts or resumes its run.
    pub fn open_rows<C: Column>(&mut self, settings: RowSettings<'_, C>) -> Result<RowWriter<C>> {
        let (output, cost, asked) = (settings.output, settings.cost, settings.asked);
        let (first, last) = (&settings.first, &settings.last);
        self.feed.keep_to(settings.shard);
        let is_a_table = settings.format == Format::Table;
        ensure!(
            !is_a_table || output.file().is_none(),
            "--format table is only for standard output; for a file, choose another format"
        );
        let Some((path, record)) = output.file().zip(settings.record) else {
            let selection = Selection::new(first, &self.columns.0, last, asked, |_| false)?;
            let mut out = self.outputs.open_for_rows(output, settings.format)?;
            if is_a_table {
                // If the user has named all the columns, the table may leave none out.
                let are_named = asked.first().is_some_and(|it| !it.trim().starts_with('+'));
                let table = RowTable::new(width_of(&out, PAGE_WIDTH), are_named);
                out.layout = Some(Box::new(table));
            }
            let writer = self.writer(selection, cost, &mut out);
            out.push(&mut writer.encoder.header())?;
            self.sink = RowSink::new(out, settings.is_ordered);
            return Ok(writer);
        };

        let file = self.outputs.lock_for_a_run(path, record.resume)?;
        let earlier = match record.resume {
            true => RunRecord::load(path)?,
            false => None,
        };
        if record.resume && earlier.is_none() {
            let is_empty = file.length()? == 0 && path.metadata().map_or(true, |it| it.len() == 0);
            ensure!(is_empty, cannot_resume(path, "it has no run record"));
        }
        let begun_as = earlier.as_ref().map(|earlier| &earlier.identity);
        let mut inputs = self.columns.0.clone();
        begun_as.inspect(|it| it.restrict(&mut inputs));
        let means_the_inputs = |name: &str| begun_as.is_some_and(|it| it.means_the_inputs(name));
        let mut selection = Selection::new(first, &inputs, last, asked, means_the_inputs)?;
        let is_migrated = begun_as.is_some_and(|it| it.is_migrated);
        if is_migrated {
            selection.keep_to_format_2();
        }
        // The extension that once meant JSON lines now means an array.
        let format = match begun_as {
            Some(begun_as) if output.format.is_none() => begun_as.format,
            _ => settings.format,
        };

        let part = file.part().to_owned();
        let mut out = self.outputs.writer_for(file, format);
        let writer = self.writer(selection, cost, &mut out);
        let fingerprint = |source| Fingerprint::of(source, record.threads);
        let run = Run {
            path,
            identity: Identity {
                settings: owned(record.options),
                format,
                columns: writer.encoder.names(),
                inputs: self.outputs.inputs.iter().map(fingerprint).collect(),
                shard: settings.shard,
                is_migrated,
                has_exact_searches: true,
            },
            encoder: &writer.encoder,
            is_ordered: settings.is_ordered,
            keeps_record: record.is_kept,
        };
        let start = match earlier {
            Some(earlier) => run.resume(out, earlier, &mut self.feed, &*self.session.reporter)?,
            None => run.start(out, &mut self.feed)?,
        };
        match start {
            RunStart::Ready(sink) => self.sink = *sink,
            RunStart::AlreadyFinished { has_trouble } => {
                self.earlier_completion = Some(Completion::with_trouble(has_trouble));
            }
        }
        self.session.reporter.writing_to(&part, true);
        Ok(writer)
    }

    fn writer<C: Column>(
        &mut self,
        selection: Selection<C>,
        cost: Cost,
        out: &mut ResultWriter,
    ) -> RowWriter<C> {
        for name in &selection.shared_names {
            let note = format!("the column {name} is tilesolve's; the input's is input_{name}");
            self.session.reporter.note(&note);
        }
        let encoder = out.encoder(selection.output_columns(cost, self.shape));
        self.encoder = Some(encoder.clone());
        selection.writer(encoder)
    }

    /// Does the job for every record, and completes the output unless an input failed.
    pub fn run<J: RecordJob>(mut self, job: J, mut capacity: Capacity) -> Result<Done<J::Worker>> {
        if self.is_over_at_once(&job) {
            capacity.threads = 0;
        }
        let (reporter, cancel) = (&self.session.reporter, &self.session.cancel);
        let mut sink = self.sink;
        for solver in job.solvers() {
            solver.keep_checkpoints(sink.checkpoints.clone());
        }
        let started = Instant::now();
        let job = CacheAligned(ParsingJob::new(job, self.goal, self.encoder));
        let mut feed = self.feed.start(cancel)?;
        let kept = sink.rows;
        let watch = |done, expected| reporter.progress(kept + done, expected);
        let ending = batch::run(&*job, &mut feed, &mut sink, capacity, cancel, watch);
        let workers =
            ending.map_err(|_| anyhow!("a thread failed; this is a bug in tilesolve"))??;
        let (rows, expected) = (sink.rows, feed.rows());
        reporter.progress(rows, Some(rows));
        let findings = feed.into_findings()?;
        let completion = match findings.failures {
            0 => Completion::with_trouble(sink.has_trouble),
            _ => Completion::Failed,
        };
        let mut batches = Vec::new();
        if completion.leaves_untouched(&sink.out) {
            batch::Sink::flush(&mut sink)?;
        } else {
            ensure!(
                rows == expected,
                "the output has {rows} rows, but the input has {expected}"
            );
            batches = sink.finish(cancel)?;
        }
        reporter.end_progress();
        Ok(Done {
            workers: workers.into_iter().map(|worker| worker.own).collect(),
            findings,
            rows,
            kept,
            elapsed: started.elapsed(),
            completion,
            batches,
        })
    }
}

/// Of two options with one name, the later counts.
fn owned(options: Vec<(&str, String)>) -> BTreeMap<String, String> {
    let owned = |(name, value): (&str, String)| (name.to_owned(), value);
    options.into_iter().map(owned).collect()
}

//! A comparison from searches, which may be stopped and resumed.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result, ensure};

use super::Compare;
use crate::{
    analysis::{Method, OutcomeTally},
    batch::Capacity,
    board::Shape,
    cli::{
        commands::{
            Ending, invocation,
            pipeline::{self, Pipeline, with_a_way_round},
        },
        console::Console,
        figures::{counted, duration},
        report::{point_to_trouble, summarise_inputs},
        signals,
    },
    input::{Reader, Source, advice},
    output::{Carried, Destination, Format, paths::is_own_file},
    run::{
        Collector, CompareJob, Fingerprint, Identity, Outputs, Referee, RowSink, RowsKind, RunFile,
        RunOptions, RunStart, Shard,
    },
    tables::Store,
};

impl Compare {
    pub(super) fn search(&self, console: &Arc<Console>) -> Result<Ending> {
        let resumed = self.rows.as_deref().filter(|_| self.resume);
        ensure!(
            resumed.is_none_or(is_own_file),
            "--resume needs --rows with a regular file"
        );
        let sources = pipeline::sources_beside_a_run(&self.input, "compare", resumed, console)?;
        let mut outputs = self.results.output.among(&sources, console);
        let results = self.results.open(&mut outputs)?;
        let Some(mut pipeline) = Pipeline::open(&sources, &self.input, Shard::WHOLE, console)
        else {
            return Ok(Ending::Failed);
        };
        let (mut job, capacity, store) = self.job(&mut pipeline.feed.reader, console)?;
        let collector = Arc::clone(&job.collector);
        let (run_file, start) = self.open_rows(&mut job, &mut pipeline, &sources, &mut outputs)?;

        let mut finished = None;
        if let RunStart::Ready(sink) = start {
            let run = pipeline.run(job, *sink, capacity);
            // A refusal of the collector's is why the run was cancelled.
            collector.add([])?;
            let run = finished.insert(run?);
            for worker in &mut run.workers {
                collector.add(worker.contests.drain(..))?;
            }
            run_file.as_ref().map(|it| it.finish(run)).transpose()?;
        }
        drop(run_file);

        let mut comparison = collector.take();
        let records_searched = comparison.records();
        let mut ending = finished.as_ref().map(Ending::of);
        let is_whole = finished
            .as_ref()
            .is_some_and(|it| it.rows == records_searched);
        if let Some(path) = resumed.filter(|_| !is_whole) {
            let has_trouble;
            (comparison, has_trouble) = self.read_rows(path, &store, console)?;
            ending = ending.max(Some(Ending::with_trouble(has_trouble)));
            let kept = counted(comparison.records() - records_searched, "board");
            console.note(&format!("kept {kept} from the earlier run"));
        }
        results.write(&comparison, console)?;
        if let Some(finished) = &finished {
            summarise_inputs(&finished.findings, console);
            let boards = counted(comparison.coverage.boards, "board");
            console.note(&format!(
                "compared on {boards} in {}",
                duration(finished.elapsed)
            ));
            let tally = OutcomeTally::sum(finished.workers.iter().map(|worker| &worker.tally));
            point_to_trouble(&tally, console);
        }
        Ok(ending.unwrap_or(Ending::Answered))
    }

    /// The first records decide the default methods and the input's columns.
    fn job(
        &self,
        reader: &mut Reader,
        console: &Arc<Console>,
    ) -> Result<(CompareJob, Capacity, Arc<Store>)> {
        reader.peek().context("there are no boards to compare")?;
        let own = reader.columns();
        let shape = reader.first_shape().unwrap_or(Shape::EIGHT_PUZZLE);
        let builders = self.methods.builders(shape, self.limits.builder())?;
        let (capacity, store) = self.limits.machine.share_among(builders.len(), console);
        let mut methods = Vec::new();
        for builder in builders {
            let solver = builder.build_on(Arc::clone(&store))?;
            let method = Method::of(&solver);
            methods.push((solver, method));
        }
        let labels = methods.iter().map(|(_, method)| method.clone()).collect();
        let find = |given: &str| own.find(given);
        let cost = self.methods.cost();
        let (columns, empty) = self.prepare(labels, cost, self.methods.is_sweep(), find)?;
        let job = CompareJob {
            methods,
            referee: Referee::new(self.limits.builder(), cost, self.optimal, &store)?,
            goal: self.input.goal()?,
            cost,
            columns,
            writer: None,
            carried: Carried::all_of(&own),
            collector: Arc::new(Collector::new(empty, &store.budget)),
            explain: advice,
        };
        Ok((job, capacity, store))
    }

    /// Gives the job its writer. Only rows that may be resumed are a run with a record.
    fn open_rows(
        &self,
        job: &mut CompareJob,
        pipeline: &mut Pipeline<'_>,
        sources: &[Source],
        outputs: &mut Outputs<'_>,
    ) -> Result<(Option<RunFile>, RunStart)> {
        let ready = |out, header| RunStart::Ready(Box::new(RowSink::new(out, header, true)));
        let Some(path) = self.rows.as_deref() else {
            return Ok((None, ready(Destination::nowhere(), Vec::new())));
        };
        super::super::options::check_name(path, "text")?;
        let format = Format::of(Some(path));
        let kind = RowsKind {
            has_searches: !self.methods.no_search,
            is_sweep: self.methods.is_sweep(),
            is_complete: self.resume || self.methods.need_complete_rows(),
            cost: self.methods.cost,
        };
        if !self.resume {
            let out = outputs.rows(Some(path))?;
            let writer = kind.writer(&job.carried, format, out.is_terminal());
            return Ok((None, ready(out, job.writer.insert(writer).header())));
        }
        signals::advise(format!("to go on, run: {}", invocation::resume_command()));
        let writer = kind.writer(&job.carried, format, false);
        let threads = job.methods[0].0.threads();
        let identity = Identity {
            settings: self.settings(job),
            format,
            columns: writer.names().to_vec(),
            inputs: sources
                .iter()
                .map(|it| Fingerprint::of(it, threads))
                .collect(),
            shard: Shard::WHOLE,
        };
        let options = RunOptions {
            header: writer.header(),
            format,
            rows_per_place: Some(job.methods.len()),
            is_ordered: true,
            keeps_record: true,
            resume: true,
            force: false,
        };
        job.writer = Some(writer);
        let file = RunFile::lock(outputs, path, options)?;
        let start = file.begin(identity, &mut pipeline.feed, pipeline.console);
        Ok((Some(file), start.map_err(with_a_way_round)?))
    }

    /// All that shapes the rows. Names and spellings are part of the run record's format.
    fn settings(&self, job: &CompareJob) -> BTreeMap<String, String> {
        // No `..` here: a new flag must not compile until it has been thought about.
        let Self {
            input,
            optimal,
            // The job has these as they were resolved.
            methods: _,
            limits: _,
            known: _,
            // These change no row.
            estimates: _,
            results: _,
            rows: _,
            resume: _,
            from: _,
        } = self;
        let mut values = BTreeMap::<String, Vec<String>>::new();
        for (name, value) in job.methods.iter().flat_map(|(_, it)| it.settings()) {
            values.entry(name).or_default().push(value);
        }
        let listed = |(name, mut values): (String, Vec<String>)| {
            if values.iter().all(|value| *value == values[0]) {
                values.truncate(1);
            }
            (name, values.join(","))
        };
        let mut settings: BTreeMap<_, _> = values.into_iter().map(listed).collect();
        let weights = job.methods.iter().filter_map(|(_, it)| it.weight);
        let weights: Vec<String> = weights.map(|weight| weight.to_string()).collect();
        let mut own = input.options().settings();
        own.push((Identity::METHODS, job.methods.len().to_string()));
        own.push(("goal", job.goal.to_string()));
        // A weight of 1 is no setting of its method, but has its place in the sweep.
        own.extend(
            self.methods
                .is_sweep()
                .then(|| ("weight", weights.join(","))),
        );
        own.extend(job.columns.known.clone().map(|known| ("known", known)));
        own.extend(optimal.then(|| ("optimal", String::new())));
        settings.extend(
            own.into_iter()
                .map(|(name, value)| (name.to_owned(), value)),
        );
        settings
    }
}

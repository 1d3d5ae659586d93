//! A comparison from searches, which may be stopped and resumed.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Result, ensure};

use super::{Collector, CompareOptions, job::CompareJob, saved_columns::columns_to_save};
use crate::{
    analysis::{Method, OutcomeTally},
    journal::Identity,
    ops::{
        Completion, Finished, Format, Input, Output, Session,
        pipeline::{Pipeline, RecordSettings, RowSettings},
        session::Machine,
    },
    report::{
        figures::{counted, duration},
        point_to_trouble, summarise_inputs,
    },
    solver::{GUIDES, Solver, SolverBuilder, Takes},
};

/// The formats of saved rows that `--from` reads.
const SAVED_FORMATS: &[Format] = &[Format::Csv, Format::Tsv, Format::Jsonl, Format::Json];

impl CompareOptions {
    pub(super) fn search(
        &self,
        input: &Input,
        output: &Output,
        session: &Session,
    ) -> Result<Finished> {
        let rows = self.rows.as_deref().map(Output::at);
        let rows_format = rows.as_ref().map(|it| it.format(SAVED_FORMATS));
        let rows_format = rows_format.transpose()?;
        let resumed = rows.as_ref().filter(|_| self.resume);
        let (force, limits) = (output.force, &self.limits.machine);
        let Some(mut pipeline) = Pipeline::open(input, resumed, force, limits, session)? else {
            return Ok(Completion::Failed.into());
        };
        ensure!(
            !pipeline.outputs.has_no_boards,
            "there are no boards to compare"
        );
        let results = self.report.open(output, &mut pipeline.outputs)?;
        let (mut job, Machine { capacity, store }) = self.job(&pipeline, session)?;
        let collector = Arc::clone(&job.collector);
        let input_columns = pipeline.columns.clone();

        if let Some((output, format)) = rows.as_ref().zip(rows_format) {
            let (first, last) = columns_to_save(&self.methods);
            let settings = RowSettings {
                last,
                cost: job.cost,
                record: self.resume.then(|| RecordSettings {
                    options: self.identity(&job, input),
                    resume: true,
                    is_kept: true,
                    threads: capacity.threads,
                }),
                ..RowSettings::new(output, format, first)
            };
            job.writer = Some(pipeline.open_rows(settings)?);
        }
        let mut done = None;
        if pipeline.earlier_completion.is_none() {
            for worker in &mut done.insert(pipeline.run(job, capacity)?).workers {
                collector.add(worker.results.drain(..))?;
            }
        }

        let reporter = &*session.reporter;
        let mut comparison = collector.take();
        let searched = comparison.records();
        let completion = done.as_ref().map(|it| it.completion);
        let mut completion = completion.unwrap_or(Completion::Answered);
        let is_whole = done.as_ref().is_some_and(|it| it.rows == searched);
        if let Some(path) = resumed.and_then(Output::path).filter(|_| !is_whole) {
            let has_trouble;
            (comparison, has_trouble) = self.read_rows(path, &store, session)?;
            completion = completion.max(Completion::with_trouble(has_trouble));
            let kept = counted(comparison.records() - searched, "board");
            reporter.note(&format!("kept {kept} from the earlier run"));
        }
        let finished = results.write(&mut comparison, &input_columns, completion, session)?;
        if let Some(done) = &done {
            summarise_inputs(&done.findings, reporter);
            let boards = counted(comparison.coverage.boards, "board");
            reporter.note(&format!(
                "compared on {boards} in {}",
                duration(done.elapsed)
            ));
            let tally = OutcomeTally::sum(done.workers.iter().map(|worker| &worker.tally));
            point_to_trouble(&tally, reporter);
        }
        Ok(finished)
    }

    /// The first board decides the default methods.
    fn job(&self, pipeline: &Pipeline<'_>, session: &Session) -> Result<(CompareJob, Machine)> {
        let (shape, goal, cost) = (pipeline.shape, &pipeline.goal, self.methods.cost());
        let builders = self.methods.builders(shape, goal, self.limits.builder())?;
        let machine = session.machine(&self.limits.machine, builders.len())?;
        let build = |builder: SolverBuilder| builder.build_on(Arc::clone(&machine.store));
        let solvers: Vec<_> = builders.into_iter().map(build).collect::<Result<_, _>>()?;
        solvers.iter().try_for_each(|it| it.check_goal(goal))?;
        let methods = Vec::from_iter(solvers.iter().map(Method::of));
        let find = |given: &str| pipeline.columns.find(given);
        let (columns, empty) =
            self.prepare(methods.clone(), cost, self.methods.is_sweep(), find)?;
        // A name that fits no method is refused before the long work.
        let (_, mut named) = self.prepare(methods.clone(), cost, false, find)?;
        // Which guide a beam gets is known only later.
        let olds = self
            .report
            .rename
            .iter()
            .flat_map(|it| it.split('=').next());
        let guides = GUIDES.map(|guide| olds.clone().any(|old| old.contains(guide)));
        let all = named.series.iter_mut().map(|it| &mut it.method);
        for beam in all.filter(|it| it.takes(Takes::BeamWidth)) {
            beam.guides = guides;
        }
        self.report.rename(&mut named)?;
        let job = CompareJob {
            solvers,
            methods,
            true_distance: self.true_distance(cost, &machine.store)?,
            cost,
            columns,
            writer: None,
            collector: Arc::new(Collector::new(empty, &machine.store.budget)),
        };
        Ok((job, machine))
    }

    /// All that shapes the rows. Run records store these names and spellings.
    fn identity(&self, job: &CompareJob, input: &Input) -> Vec<(&'static str, String)> {
        // No `..` here: a new option must not compile until it has been thought about.
        let Self {
            optimal,
            // The job has these as they were resolved.
            methods: _,
            limits: _,
            known: _,
            // These change no row.
            estimates: _,
            report: _,
            rows: _,
            resume: _,
            from: _,
        } = self;
        let mut values = BTreeMap::<_, Vec<String>>::new();
        for (name, value) in job.solvers.iter().flat_map(Solver::settings) {
            values.entry(name).or_default().push(value);
        }
        let listed = |(name, mut values): (_, Vec<String>)| {
            if values.iter().all(|value| *value == values[0]) {
                values.truncate(1);
            }
            (name, values.join(","))
        };
        let mut settings = Vec::from_iter(values.into_iter().map(listed));
        let weights = job.methods.iter().filter_map(|it| it.weight);
        let weights = Vec::from_iter(weights.map(|weight| weight.to_string()));
        let own = [
            Some((Identity::METHODS, job.methods.len().to_string())),
            Some(("goal", input.goal().to_string())),
            // A weight of 1 is no setting of its method, but has its place in the sweep.
            (self.methods.is_sweep()).then(|| ("weight", weights.join(","))),
            job.columns.known.clone().map(|known| ("known", known)),
            optimal.then(|| ("optimal", String::new())),
        ];
        settings.extend(input.options.settings());
        settings.extend(own.into_iter().flatten());
        settings
    }
}

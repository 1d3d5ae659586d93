//! A comparison from its saved rows.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};

use super::{Collector, CompareOptions, saved::SavedRows};
use crate::{
    analysis::{Comparison, FirstTrouble},
    input::{InputColumns, Source},
    journal::RunRecord,
    ops::{Completion, Finished, Output, Outputs, Session},
    output::paths::part_of,
    report::{figures::counted, name_the_first},
    tables::Store,
};

impl CompareOptions {
    pub(super) fn redraw(
        &self,
        path: &Path,
        output: &Output,
        session: &Session,
    ) -> Result<Finished> {
        ensure!(
            !path.is_dir(),
            "--from needs a file, and {} is a folder",
            path.display()
        );
        let sources = Source::list(&[rows_of(path).0], &[])?;
        let mut outputs = Outputs::new(sources, output.force, &self.limits.machine, session);
        let results = self.report.open(output, &mut outputs)?;
        let store = session.machine(&self.limits.machine, 1)?.store;
        let (mut comparison, has_trouble) = self.read_rows(path, &store, session)?;
        let completion = Completion::with_trouble(has_trouble);
        let inputs = InputColumns::default();
        let finished = results.write(&mut comparison, &inputs, completion, session)?;
        let boards = counted(comparison.coverage.boards, "board");
        (session.reporter).note(&format!("compared on {boards} from {}", path.display()));
        Ok(finished)
    }

    /// Says too whether a row is invalid or lacks an answer.
    pub(super) fn read_rows(
        &self,
        path: &Path,
        store: &Arc<Store>,
        session: &Session,
    ) -> Result<(Comparison, bool)> {
        let (path, is_unfinished) = rows_of(path);
        let name = path.display();
        let unreadable = || format!("cannot compare from {name}");
        let file = File::open(&path).with_context(unreadable)?;
        let rows = SavedRows::new(file).with_context(unreadable)?;
        let (columns, empty) =
            self.prepare(Vec::new(), rows.cost(), rows.is_sweep(), |it| rows.find(it))?;
        let collector = Collector::new(empty, &store.budget);
        let true_distance = self.true_distance(rows.cost(), store)?;
        let mut trouble = FirstTrouble::default();
        let on_fault = |line, why| trouble.note(line, || format!("{name}, line {line}: {why}"));
        let is_torn = rows.collect(&columns, &true_distance, store, &collector, on_fault);
        session.cancel.check()?;
        let is_torn = is_torn.with_context(unreadable)?;

        if is_torn || is_unfinished {
            let warning = format!(
                "{name} is unfinished; only the boards that have all their rows are compared"
            );
            session.reporter.warn(&warning);
        }
        name_the_first(&trouble, &*session.reporter);
        let comparison = collector.take();
        ensure!(
            comparison.records() > 0,
            "there are no boards to compare in {name}"
        );
        let has_trouble = comparison.has_trouble() || trouble.why().is_some();
        Ok((comparison, has_trouble))
    }
}

/// The file that has the rows of `--from`, and whether their run is unfinished. Until the first run
/// on a file has finished, there is only its part file.
fn rows_of(given: &Path) -> (PathBuf, bool) {
    let part = Some(part_of(given)).filter(|part| !given.exists() && part.exists());
    let path = part.unwrap_or(given.into());
    let is_unfinished_in_place =
        |record: RunRecord| record.end.is_none() && record.rows_file(given) == given;
    let record = RunRecord::readable(given);
    let is_unfinished = path.extension().is_some_and(|it| it == "part")
        || record.is_some_and(is_unfinished_in_place);
    (path, is_unfinished)
}

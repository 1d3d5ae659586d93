//! A comparison from its saved rows.

use std::{fs::File, path::Path, sync::Arc};

use anyhow::{Context, Result, ensure};

use super::Compare;
use crate::{
    analysis::{Comparison, FirstTrouble},
    cli::{commands::Ending, console::Console, figures::counted, report::name_the_first, signals},
    input::Source,
    observer::Observer,
    run::{Collector, Referee, RunRecord, SavedRows},
    tables::Store,
};

impl Compare {
    pub(super) fn redraw(&self, path: &Path, console: &Arc<Console>) -> Result<Ending> {
        ensure!(
            !path.is_dir(),
            "--from needs a file, and {} is a folder",
            path.display()
        );
        let sources = Source::list(&[path.to_owned()], &[])?;
        let results = (self.results).open(&mut self.results.output.among(&sources, console))?;
        let (_, store) = self.limits.machine.share(console);
        let (comparison, has_trouble) = self.read_rows(path, &store, console)?;
        results.write(&comparison, console)?;
        let boards = counted(comparison.coverage.boards, "board");
        console.note(&format!("compared on {boards} from {}", path.display()));
        Ok(Ending::with_trouble(has_trouble))
    }

    /// Says too whether a row is invalid or lacks an answer.
    pub(super) fn read_rows(
        &self,
        path: &Path,
        store: &Arc<Store>,
        console: &Console,
    ) -> Result<(Comparison, bool)> {
        let name = path.display();
        let unreadable = || format!("cannot compare from {name}");
        let file = File::open(path).with_context(unreadable)?;
        let rows = SavedRows::new(&file).with_context(unreadable)?;
        let (columns, empty) =
            self.prepare(Vec::new(), rows.cost(), rows.is_sweep(), |it| rows.find(it))?;
        let collector = Collector::new(empty, &store.budget);
        let referee = Referee::new(self.limits.builder(), rows.cost(), self.optimal, store)?;
        let mut trouble = FirstTrouble::default();
        let on_fault = |line, why| trouble.note(line, || format!("{name}, line {line}: {why}"));
        let is_torn = rows.collect(&columns, &referee, store, &collector, on_fault);
        signals::yield_to_a_stop();
        let is_torn = is_torn.with_context(unreadable)?;

        let record = RunRecord::load(path, u64::MAX).ok().flatten();
        if is_torn || record.is_some_and(|record| record.end.is_none()) {
            console.warn(&format!(
                "{name} is unfinished; its whole boards are compared"
            ));
        }
        name_the_first(&trouble, console);
        let comparison = collector.take();
        ensure!(
            comparison.records() > 0,
            "there are no boards to compare in {name}"
        );
        let has_trouble = comparison.has_trouble() || trouble.why().is_some();
        Ok((comparison, has_trouble))
    }
}

//! What makes two runs of `solve` the same run.

use super::Solve;
use crate::{
    board::Notation,
    input::Source,
    run::{Fingerprint, Identity},
    solver::Solver,
};

impl Solve {
    /// The names and spellings of the settings are part of the run record's format.
    pub(super) fn identity(
        &self,
        solver: &Solver,
        columns: &[String],
        sources: &[Source],
    ) -> Identity {
        // No `..` here: a new flag must not compile until it has been thought about.
        let Self {
            input,
            notation,
            unordered,
            each_state,
            output,
            format,
            // The solver has checked these into its own settings.
            method: _,
            limits: _,
            // These count as they were resolved.
            columns: _,
            shard: _,
            // These change no row.
            trace: _,
            resume: _,
        } = self;
        let mut settings = solver.settings();
        settings.extend(input.options().settings());
        if *notation != Notation::Blank {
            settings.push(("notation", notation.to_string()));
        }
        if *each_state {
            settings.push(("each-state", String::new()));
        }
        if *unordered {
            settings.push(("unordered", String::new()));
        }
        let owned = |(name, value): (&str, String)| (name.to_owned(), value);
        let fingerprint = |source| Fingerprint::of(source, solver.threads());
        Identity {
            settings: settings.into_iter().map(owned).collect(),
            format: output.format(*format),
            columns: columns.to_vec(),
            inputs: sources.iter().map(fingerprint).collect(),
            shard: self.shard(),
        }
    }
}

//! `compare`: several methods on the same boards.
//!
//! A comparison comes from searches ([`search`] and its [`job`]) or from the rows that they left
//! ([`redraw`] and [`saved`]). Both turn each record into
//! [`BoardResults`](crate::analysis::BoardResults) for one [`collector`], so they come to the same
//! [`results`].

mod collector;
mod inputs;
mod job;
mod methods;
mod migrate;
mod redraw;
mod results;
mod saved;
mod saved_columns;
mod saved_file;
mod search;
mod true_distance;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use self::{collector::Collector, inputs::UsedColumns};
pub use self::{methods::MethodLists, results::ReportOptions};
use super::{Finished, Input, LimitOptions, Output, Session, options::check_apart};
use crate::{
    analysis::{Comparison, Grouping, Method, Role, STATISTICS},
    board::Cost,
    error::Error,
};

/// The options of [`compare`].
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct CompareOptions {
    /// The methods to run.
    #[command(flatten)]
    pub methods: MethodLists,
    /// Score this column of the input against the true distances; repeatable
    #[arg(long, value_name = "COLUMN", help_heading = "Methods")]
    pub estimates: Vec<String>,
    /// Trust this column of the input for the true distances
    #[arg(long, value_name = "COLUMN", help_heading = "Methods")]
    pub known: Option<String>,
    /// Work out true distances beyond 16 cells too
    #[arg(long, help_heading = "Methods")]
    pub optimal: bool,
    /// The limits on each method's searches.
    #[command(flatten)]
    pub limits: LimitOptions,
    /// The table, the plots and the page.
    #[command(flatten)]
    pub report: ReportOptions,
    /// Save a row for each board and method in this file
    #[arg(long, value_name = "FILE", help_heading = "Saved rows")]
    pub rows: Option<PathBuf>,
    /// Continue the comparison that --rows holds, or start it
    #[arg(long, help_heading = "Saved rows")]
    pub resume: bool,
    /// Make the table, plots and report from a --rows file, with no search
    #[arg(long, value_name = "FILE", help_heading = "Saved rows")]
    pub from: Option<PathBuf>,
}

/// Runs every method on every board, and writes a table of figures with a line for each method.
pub fn compare(
    options: &CompareOptions,
    input: Input,
    output: &Output,
    session: &Session,
) -> Result<Finished> {
    options.check(&input, output)?;
    match &options.from {
        Some(path) => options.redraw(path, output, session),
        None => options.search(&input, output, session),
    }
}

impl CompareOptions {
    fn check(&self, input: &Input, output: &Output) -> Result<()> {
        self.methods.check()?;
        self.report.check(output, self.methods.no_search)?;
        let boards = [
            ("a file of boards", !input.paths.is_empty()),
            ("--board", !input.boards.is_empty()),
            ("--goal", input.options.goal.is_some()),
            ("--rows", self.rows.is_some()),
        ];
        // Saved rows have settled the boards and the methods.
        check_apart(
            ("--from", self.from.is_some()),
            &[&self.methods.given()[..], &boards].concat(),
        )?;
        check_apart(("--resume", self.resume), &[("--force", output.force)])?;
        let rows = self.rows.as_deref().map(Output::at);
        ensure!(
            !self.resume || rows.is_some_and(|rows| rows.file().is_some()),
            "--resume needs --rows with a regular file"
        );
        Ok(())
    }

    /// The columns that the options mean, as `find` spells them, and a comparison of these `methods`
    /// and estimates.
    fn prepare(
        &self,
        mut methods: Vec<Method>,
        cost: Cost,
        is_sweep: bool,
        find: impl Fn(&str) -> Result<String, Error>,
    ) -> Result<(UsedColumns, Comparison)> {
        let mut columns = UsedColumns::default();
        // Saved rows put a prefix before a name that they need themselves.
        let title = |found: &str, given: &str| match found.strip_prefix("input_") {
            Some(name) if name.eq_ignore_ascii_case(given) => name.to_owned(),
            _ => found.to_owned(),
        };
        for given in &self.estimates {
            let found = find(given).context("--estimates")?;
            methods.push(Method::of_estimates(&title(&found, given), cost));
            columns.estimates.push(found);
        }
        columns.known = (self.known.as_deref().map(&find).transpose()).context("--known")?;
        let mut grouping = Grouping {
            columns: Vec::new(),
            by_depth: self.report.by_depth,
        };
        let means_depth =
            |name: &str| name == "depth" || name == "optimal_length" && cost == Cost::Unit;
        let is_a_label = |name: &str| {
            let mut labels = STATISTICS.iter().filter(|it| it.role == Role::Label);
            labels.any(|it| it.name.eq_ignore_ascii_case(name))
        };
        for given in &self.report.by {
            match find(given) {
                Err(_) if means_depth(given) => grouping.by_depth = true,
                // Each method has lines of its own already.
                Err(_) if is_a_label(given) => {}
                found => {
                    let found = found.context("--by")?;
                    grouping.columns.push(title(&found, given));
                    columns.groups.push(found);
                }
            }
        }
        Ok((columns, Comparison::new(methods, grouping, cost, is_sweep)))
    }
}

//! `tilesolve compare`: several methods on the same boards.

mod methods;
mod redraw;
mod results;
mod search;

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use clap::Args;

use self::{methods::MethodListFlags, results::ResultFlags};
use super::{
    Ending,
    options::{InputFlags, LimitFlags},
};
use crate::{
    analysis::{Comparison, Grouping, Method},
    board::Cost,
    cli::console::Console,
    error::Error,
    run::InputColumns,
};

const EXAMPLES: &str = "\
Examples:
  tilesolve compare boards.txt
  tilesolve compare boards.txt --heuristics misplaced,manhattan --by-depth --wide -o nodes.tex
  tilesolve compare boards.txt -a astar --weight 1,2,5 --plot cost.svg --plot-kind tradeoff
  tilesolve compare boards.txt --cost heavy -a astar,mm,bae
  tilesolve compare predictions.csv --no-search --estimates predicted --report report.html
  tilesolve compare boards.txt --rows rows.csv --resume
  tilesolve compare --from rows.csv --by-depth --columns median_expanded";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    #[command(flatten)]
    methods: MethodListFlags,
    /// Score this column of the input against the true distances; repeatable
    #[arg(long, value_name = "COLUMN", help_heading = "Methods")]
    estimates: Vec<String>,
    /// Trust this column of the input for the true distances
    #[arg(long, value_name = "COLUMN", help_heading = "Methods")]
    known: Option<String>,
    /// Work out true distances beyond 16 cells too
    #[arg(long, help_heading = "Methods")]
    optimal: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    results: ResultFlags,
    /// Keep every board's row for every method
    #[arg(long, value_name = "FILE", help_heading = "Saved rows")]
    rows: Option<PathBuf>,
    /// Continue the comparison that --rows holds, or start it
    #[arg(
        long,
        requires = "rows",
        conflicts_with = "force",
        help_heading = "Saved rows"
    )]
    resume: bool,
    /// Make the table, plots and report from such rows, with no search
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with_all = MethodListFlags::IDS,
        conflicts_with_all = ["paths", "boards", "goal", "rows"],
        help_heading = "Saved rows"
    )]
    from: Option<PathBuf>,
}

impl Compare {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        ensure!(
            !(self.methods.no_search && self.results.plots_a_search()),
            "with --no-search, the only --plot-kind is accuracy"
        );
        match &self.from {
            Some(path) => self.redraw(path, console),
            None => self.search(console),
        }
    }

    /// The columns that the flags mean, as `find` spells them, and a comparison of these `methods`
    /// and estimates.
    fn prepare(
        &self,
        mut methods: Vec<Method>,
        cost: Cost,
        is_sweep: bool,
        find: impl Fn(&str) -> Result<String, Error>,
    ) -> Result<(InputColumns, Comparison)> {
        let mut columns = InputColumns::default();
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
            by_depth: self.results.by_depth,
        };
        let means_depth =
            |name: &str| name == "depth" || name == "optimal_length" && cost == Cost::Unit;
        for given in &self.results.by {
            match find(given) {
                Err(_) if means_depth(given) => {
                    grouping.by_depth = true;
                }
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

//! Makes a comparison again from its saved rows.
//!
//! A record's rows stand together, one for each method and always in the same order. Earlier releases
//! saved rows that lack the heuristic's value and the true distance, so those are worked out
//! again, and each method is known only by what its rows say that it used. An A*'s tie-break is
//! then the one that gives the same counts on the first boards.

use std::{collections::HashMap, fs::File, sync::Arc};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{
    Collector, TrueDistance, UsedColumns,
    job::distance_column,
    saved_file::{SavedFile, SavedRow},
};
use crate::{
    analysis::{BoardResults, FoundPath, Method, Series, Trial, Trials},
    board::{Board, Cost, Goal},
    error::Error,
    output::Column,
    solver::{Algorithm, GUIDES, Problem, Solver, Status, TieBreak, Workspace},
    tables::Store,
};

pub struct SavedRows {
    file: SavedFile,
    at: OwnColumns,
    /// The first row of the next record.
    next: Option<SavedRow>,
    /// How many methods there are, once a record has shown it.
    rows_per_record: Option<usize>,
}

/// Where the file has the columns that a comparison writes.
struct OwnColumns {
    row: Option<usize>,
    board: Option<usize>,
    goal: Option<usize>,
    status: Option<usize>,
    length: Option<usize>,
    /// Under a cost other than 1.
    path_cost: Option<usize>,
    bound: Option<usize>,
    nodes: [Option<usize>; 2],
    time: Option<usize>,
    algorithm: Option<usize>,
    heuristic: Option<usize>,
    error: Option<usize>,
    /// The weight and the beam width.
    sweep: Option<[usize; 2]>,
    complete: Option<CompleteColumns>,
}

#[derive(Clone, Copy)]
struct CompleteColumns {
    method: usize,
    initial_h: usize,
    distance: usize,
    /// That of the first row's method.
    cost: Cost,
}

/// Works out what rows with only the default columns lack.
struct Supplier<'a> {
    true_distance: &'a TrueDistance,
    store: &'a Arc<Store>,
    /// `None` for a name that is no heuristic's.
    estimators: HashMap<String, Option<(Solver, Workspace)>>,
    workspace: Workspace,
    /// For each method, the tie-breaks that its rows have not ruled out, the likeliest first.
    tie_breaks: Vec<Vec<TieBreak>>,
    records: usize,
}

impl SavedRows {
    pub fn new(file: File) -> Result<Self> {
        let mut file = SavedFile::new(file)?;
        let mut first = SavedRow::default();
        let next = file.next(&mut first)?.then_some(first);
        Ok(Self {
            at: OwnColumns::find(&file, next.as_ref())?,
            file,
            next,
            rows_per_record: None,
        })
    }

    pub fn is_sweep(&self) -> bool {
        self.at.sweep.is_some()
    }

    pub fn cost(&self) -> Cost {
        self.at.cost()
    }

    /// The column that a user means by a name in any case. One of the input's comes before one of
    /// the comparison's own that took its name.
    pub fn find(&self, given: &str) -> Result<String, Error> {
        // A column that names the method says nothing of the board.
        let at = &self.at;
        let labels = [at.algorithm, at.heuristic, at.complete.map(|it| it.method)];
        let labels = Vec::from_iter(
            labels
                .into_iter()
                .flatten()
                .chain(at.sweep.into_iter().flatten()),
        );
        let others = self
            .file
            .names
            .iter()
            .enumerate()
            .filter(|(place, _)| !labels.contains(place));
        let names = Vec::from_iter(others.map(|(_, name)| name.clone()));
        let wanted = [format!("input_{given}"), given.to_owned()];
        let exact = wanted.iter().find(|wanted| names.contains(wanted));
        let in_any_case = || {
            let find = |wanted: &String| names.iter().find(|it| it.eq_ignore_ascii_case(wanted));
            wanted.iter().find_map(find)
        };
        let unknown = || Error::unknown("column", given, names.iter().map(String::as_str));
        exact.or_else(in_any_case).cloned().ok_or_else(unknown)
    }

    /// Adds every whole record to the collector. Its comparison holds the series of the estimates,
    /// and gets those of the methods before them. Returns whether the file's end was torn.
    pub fn collect(
        mut self,
        columns: &UsedColumns,
        true_distance: &TrueDistance,
        store: &Arc<Store>,
        collector: &Collector,
        mut on_fault: impl FnMut(u64, String),
    ) -> Result<bool> {
        let names = columns.names();
        let places = Vec::from_iter(names.iter().map(|it| self.file.column(it)));
        let mut supplier = Supplier {
            true_distance,
            store,
            estimators: HashMap::new(),
            workspace: Workspace::new(),
            tie_breaks: Vec::new(),
            records: 0,
        };
        let mut rows = Vec::new();
        while self.next_record(&mut rows)? {
            store.cancel.check()?;
            self.name_methods(&rows, columns, collector)?;
            let first = &rows[0];
            for (name, &place) in names.iter().zip(&places) {
                ensure!(
                    rows.iter().all(|row| row.cell(place) == first.cell(place)),
                    "line {}: the column {name} differs from method to method, so it does not describe the board",
                    first.line
                );
            }
            let mut board_results = self.board_results(&rows)?;
            if let BoardResults::Solvable(trials) = &mut board_results {
                let cells = |index: usize| first.cell(places[index]).into();
                columns.read(cells, self.cost(), trials, |why| on_fault(first.line, why));
                if self.at.complete.is_none() {
                    let supplied = supplier.supply(&rows, &self.at, trials);
                    supplied.with_context(|| format!("line {}", first.line))?;
                }
            }
            collector.add([board_results])?;
        }
        if self.at.complete.is_none() {
            collector.change(|comparison| supplier.name_tie_breaks(&mut comparison.series));
        }
        Ok(!rows.is_empty() || self.file.has_more())
    }

    /// Returns false at the end, with the rows of a last record that is not whole.
    fn next_record(&mut self, rows: &mut Vec<SavedRow>) -> Result<bool> {
        let mut spare = std::mem::take(rows);
        while let Some(row) = self.next.take() {
            if rows
                .first()
                .is_some_and(|it| it.cell(self.at.row) != row.cell(self.at.row))
            {
                self.next = Some(row);
                break;
            }
            rows.push(row);
            let mut next = spare.pop().unwrap_or_default();
            self.next = self.file.next(&mut next)?.then_some(next);
        }
        let Some(first) = rows.first() else {
            return Ok(false);
        };
        let methods = *self.rows_per_record.get_or_insert(rows.len());
        if rows.len() == methods || rows.len() < methods && self.next.is_none() {
            return Ok(rows.len() == methods);
        }
        let (line, found) = (first.line, rows.len());
        bail!("line {line}: this board has {found} rows, but the first has {methods}")
    }

    fn name_methods(
        &self,
        rows: &[SavedRow],
        columns: &UsedColumns,
        collector: &Collector,
    ) -> Result<()> {
        collector.change(|comparison| {
            let is_first = comparison.series.len() == columns.estimates.len();
            if is_first {
                let unnamed = rows.iter().map(|_| Series::new(Method::default()));
                comparison.series.splice(..0, unnamed);
            }
            for (series, row) in comparison.series.iter_mut().zip(rows) {
                match self.at.complete {
                    Some(complete) if is_first => {
                        let method = row.text(Some(complete.method)).and_then(Method::parse);
                        let fault = || anyhow!("line {}: it names no method", row.line);
                        let method = method.ok_or_else(fault)?;
                        ensure!(
                            method.cost == complete.cost,
                            "line {}: its cost is {}, but the first row's is {}",
                            row.line,
                            method.cost,
                            complete.cost
                        );
                        series.rename(method);
                    }
                    Some(_) => {}
                    None => series.rename(self.at.method_so_far(&series.method, row)?),
                }
            }
            Ok(())
        })
    }

    fn board_results(&self, rows: &[SavedRow]) -> Result<BoardResults> {
        let (at, first) = (&self.at, &rows[0]);
        if first.text(at.goal).is_none() {
            return Ok(BoardResults::Invalid);
        }
        let each: Vec<Trial> = rows
            .iter()
            .map(|row| at.trial(row))
            .collect::<Result<_>>()?;
        let is_unsolvable = match at.status {
            Some(_) => first.text(at.status) == Some(Status::Unsolvable.name()),
            None => each[0].estimate.is_none() && first.text(at.error).is_none(),
        };
        if is_unsolvable {
            return Ok(BoardResults::Unsolvable);
        }
        let saved_distance = at.amount(first, at.complete.map(|it| it.distance))?;
        Ok(BoardResults::Solvable(Trials {
            row: first.number(at.row)?.unwrap_or_default(),
            distance: saved_distance.or_else(|| each.iter().find_map(Trial::proven_distance)),
            group: Vec::new(),
            each,
        }))
    }
}

impl OwnColumns {
    fn find(file: &SavedFile, first: Option<&SavedRow>) -> Result<Self> {
        let complete = || {
            let method = file.column("method")?;
            // Unless a row names a method there, these are columns of the input.
            let cost = match first {
                Some(row) => Method::parse(row.text(Some(method))?)?.cost,
                None => Cost::Unit,
            };
            Some(CompleteColumns {
                method,
                initial_h: file.column("initial_h")?,
                distance: file.column(distance_column(cost).name())?,
                cost,
            })
        };
        let complete = complete();
        let needed = |name: &str| {
            let column = file.column(name);
            ensure!(
                column.is_some(),
                "it has no column {name}; --rows writes what it needs"
            );
            Ok(column)
        };
        // Rows of no search have no nodes, and then a `status` is the input's.
        let has_searches = complete.is_none() || file.column("nodes_expanded").is_some();
        let of_searches = |name| if has_searches { needed(name) } else { Ok(None) };
        Ok(Self {
            row: needed("row")?,
            board: needed("board")?,
            goal: needed("goal")?,
            heuristic: needed("heuristic")?,
            error: needed("error")?,
            status: of_searches("status")?,
            length: of_searches("path_length")?,
            path_cost: match complete {
                Some(it) if it.cost != Cost::Unit => of_searches("path_cost")?,
                _ => None,
            },
            bound: file.column("lower_bound"),
            nodes: [
                of_searches("nodes_expanded")?,
                of_searches("nodes_generated")?,
            ],
            time: of_searches("time_ns")?,
            algorithm: of_searches("algorithm")?,
            sweep: (file.column("weight").zip(file.column("beam_width"))).map(Into::into),
            complete,
        })
    }

    fn cost(&self) -> Cost {
        self.complete.map_or(Cost::Unit, |it| it.cost)
    }

    fn amount(&self, row: &SavedRow, column: Option<usize>) -> Result<Option<f64>> {
        match self.cost() {
            Cost::Unit => Ok(row.number::<u32>(column)?.map(f64::from)),
            _ => row.amount(column),
        }
    }

    fn trial(&self, row: &SavedRow) -> Result<Trial> {
        let is_proven = row.text(self.status) == Some(Status::Optimal.name());
        let count = |column| row.number(column).map(Option::unwrap_or_default);
        let nodes = [count(self.nodes[0])?, count(self.nodes[1])?];
        let length: Option<u32> = row.number(self.length)?;
        let cost = self.amount(row, self.path_cost.or(self.length))?;
        // `solve --cost` writes such rows, and their lengths are not the shortest.
        let bound = row.amount(self.bound.filter(|_| is_proven))?;
        ensure!(
            bound.is_none() || bound == cost,
            "line {}: it is optimal under a cost that it does not name; compare --cost --rows writes what is needed",
            row.line
        );
        let found = |(length, cost): (u32, f64)| {
            FoundPath::new(length.into(), (cost, self.cost()), is_proven, nodes)
        };
        Ok(Trial {
            path: length.zip(cost).map(found),
            time_ns: count(self.time)?,
            estimate: self.amount(row, self.complete.map(|it| it.initial_h))?,
            guide: Trial::guide_named(row.text(self.heuristic)),
        })
    }

    /// An unsolvable board's row names nothing, and earlier releases wrote `construct` for some of a beam's.
    fn method_so_far(&self, known: &Method, row: &SavedRow) -> Result<Method> {
        let algorithm = row.text(self.algorithm);
        let is_beam = algorithm == Some(Algorithm::Beam.name());
        let first = |known: &Option<String>, now: Option<&str>| {
            known.clone().or_else(|| now.map(str::to_owned))
        };
        let [weight, width] = self.sweep.map_or([None; 2], |both| both.map(Some));
        let beam_width = row.number(width)?;
        Ok(Method {
            algorithm: match is_beam || beam_width.is_some() {
                true => Some(Algorithm::Beam.name().into()),
                false => first(&known.algorithm, algorithm),
            },
            heuristic: first(
                &known.heuristic,
                row.text(self.heuristic).filter(|it| !GUIDES.contains(it)),
            ),
            weight: row.number(weight)?,
            beam_width,
            ..Method::default()
        })
    }
}

impl Supplier<'_> {
    fn supply(&mut self, rows: &[SavedRow], at: &OwnColumns, trials: &mut Trials) -> Result<()> {
        let board = Board::read(rows[0].text(at.board).unwrap_or_default(), None, true)?;
        let goal = &Goal::parse(
            rows[0].text(at.goal).unwrap_or_default(),
            Some(board.shape()),
        )?;
        let problem = Problem {
            board: &board,
            goal,
        };
        for (row, trial) in rows.iter().zip(&mut trials.each) {
            let heuristic = row.text(at.heuristic);
            trial.estimate = heuristic.and_then(|name| self.estimate(name, problem));
        }
        self.rule_out_tie_breaks(rows, at, problem)?;
        let ask = || self.true_distance.distance(problem, &mut self.workspace);
        trials.distance = trials.distance.or_else(ask);
        Ok(())
    }

    fn rule_out_tie_breaks(
        &mut self,
        rows: &[SavedRow],
        at: &OwnColumns,
        problem: Problem<'_>,
    ) -> Result<()> {
        const MOST_RECORDS: usize = 50;
        const MOST_NODES: u64 = 200_000;
        self.records += 1;
        self.tie_breaks
            .resize_with(rows.len(), || vec![TieBreak::Lifo, TieBreak::Deep]);
        for (row, rules) in rows.iter().zip(&mut self.tie_breaks) {
            let is_open = rules.len() > 1 && self.records <= MOST_RECORDS;
            let is_astar = row.text(at.algorithm) == Some(Algorithm::AStar.name());
            let nodes = row
                .number(at.nodes[0])?
                .filter(|&it: &u64| is_open && is_astar && it <= MOST_NODES);
            let heuristic = row.text(at.heuristic).and_then(|name| name.parse().ok());
            let Some((nodes, heuristic)) = nodes.zip(heuristic) else {
                continue;
            };
            let builder = Solver::builder()
                .algorithm(Algorithm::AStar)
                .heuristic(heuristic)
                .max_nodes(nodes);
            let saved = (row.number(at.nodes[1])?, row.text(at.status));
            rules.retain(|&rule| {
                let solver = builder
                    .clone()
                    .tie_break(rule)
                    .build_on(Arc::clone(self.store));
                let outcome = solver
                    .and_then(|it| it.solve_to(problem.board, problem.goal, &mut self.workspace));
                outcome
                    .is_ok_and(|it| (Some(it.nodes_generated()), Some(it.status().name())) == saved)
            });
        }
        Ok(())
    }

    fn name_tie_breaks(&self, series: &mut [Series]) {
        for (Series { method, .. }, rules) in series.iter_mut().zip(&self.tie_breaks) {
            method.tie_break = match method.earlier_tie_break() {
                Some(rule) if rule == TieBreak::Lifo.name() => {
                    rules.first().map(TieBreak::to_string)
                }
                other => other,
            };
        }
    }

    fn estimate(&mut self, name: &str, Problem { board, goal }: Problem<'_>) -> Option<f64> {
        let estimator = || {
            let builder = Solver::builder()
                .heuristic(name.parse().ok()?)
                .without_search();
            let solver = builder.build_on(Arc::clone(self.store)).ok()?;
            Some((solver, Workspace::new()))
        };
        let known = self.estimators.entry(name.to_owned());
        let (solver, workspace) = known.or_insert_with(estimator).as_mut()?;
        let outcome = solver.solve_to(board, goal, workspace).ok()?;
        outcome.initial_h().map(f64::from)
    }
}

//! Makes a comparison again from its saved rows.
//!
//! A record's rows stand together, one for each method and always in the same order.

use std::{fs::File, sync::Arc};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Collector, UsedColumns,
    migrate::{Supplier, method_so_far},
    saved_columns::OwnColumns,
    saved_file::{SavedFile, SavedRow},
    true_distance::TrueDistance,
};
use crate::{
    analysis::{BoardResults, Method, Series, Trial, Trials},
    board::Cost,
    error::Error,
    ops::solve::SolveColumn as C,
    solver::Status,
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
        self.at[C::weight].is_some()
    }

    pub fn cost(&self) -> Cost {
        self.at.cost
    }

    /// The column that a user means by a name in any case. One of the input's comes before one of
    /// the comparison's own that took its name.
    pub fn find(&self, given: &str) -> Result<String, Error> {
        // A column that names the method says nothing of the board.
        use C::{algorithm, beam_width, heuristic, method, weight};
        let labels = [algorithm, heuristic, method, weight, beam_width].map(|it| self.at[it]);
        let others = (0..self.file.names.len()).filter(|&place| !labels.contains(&Some(place)));
        let names = Vec::from_iter(others.map(|place| self.file.names[place].clone()));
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
        let mut supplier = Supplier::default();
        let mut rows = Vec::new();
        while self.next_record(&mut rows)? {
            store.cancel.check()?;
            let estimates = columns.estimates.len();
            collector.change(|it| self.name_methods(&rows, estimates, &mut it.series))?;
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
                if !self.at.is_complete {
                    let supplied = supplier.supply(&rows, &self.at, trials, true_distance, store);
                    supplied.with_context(|| format!("line {}", first.line))?;
                }
            }
            collector.add([board_results])?;
        }
        collector.change(|comparison| supplier.name_tie_breaks(&mut comparison.series));
        Ok(!rows.is_empty() || self.file.has_more())
    }

    /// Returns false at the end, with the rows of a last record that is not whole.
    fn next_record(&mut self, rows: &mut Vec<SavedRow>) -> Result<bool> {
        let mut spare = std::mem::take(rows);
        let number = self.at[C::row];
        while let Some(row) = (self.next).take_if(|row| {
            rows.first()
                .is_none_or(|it| it.cell(number) == row.cell(number))
        }) {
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

    /// Until the first record is read, there are only the `series` of so many `estimates`.
    fn name_methods(
        &self,
        rows: &[SavedRow],
        estimates: usize,
        series: &mut Vec<Series>,
    ) -> Result<()> {
        let is_first = series.len() == estimates;
        if is_first {
            series.splice(..0, rows.iter().map(|_| Series::new(Method::default())));
        }
        for (series, row) in series.iter_mut().zip(rows) {
            if !self.at.is_complete {
                series.rename(method_so_far(&series.method, row, &self.at)?);
            } else if is_first {
                series.rename(self.at.method(row)?);
            }
        }
        Ok(())
    }

    fn board_results(&self, rows: &[SavedRow]) -> Result<BoardResults> {
        let (at, first) = (&self.at, &rows[0]);
        if first.text(at[C::goal]).is_none() {
            return Ok(BoardResults::Invalid);
        }
        let each = rows.iter().map(|row| at.trial(row));
        let each: Vec<Trial> = each.collect::<Result<_>>()?;
        let is_unsolvable = match at[C::status] {
            None => each[0].estimate.is_none() && first.text(at[C::error]).is_none(),
            status => first.text(status) == Some(Status::Unsolvable.name()),
        };
        if is_unsolvable {
            return Ok(BoardResults::Unsolvable);
        }
        let saved_distance = at.distance(first)?;
        Ok(BoardResults::Solvable(Trials {
            row: first.number(at[C::row])?.unwrap_or_default(),
            distance: saved_distance.or_else(|| each.iter().find_map(Trial::proven_distance)),
            group: Vec::new(),
            each,
        }))
    }
}

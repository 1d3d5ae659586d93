//! Our own columns in saved rows: those that `--rows` writes, and what `--from` reads in them.

use std::ops::Index;

use anyhow::{Context, Result, ensure};

use super::{
    MethodLists,
    saved_file::{SavedFile, SavedRow},
};
use crate::{
    analysis::{FoundPath, Method, Trial},
    board::Cost,
    ops::solve::SolveColumn as C,
    output::Column,
    solver::Status,
};

/// The columns before and after the input's. They hold all that `--from` needs.
pub fn columns_to_save(methods: &MethodLists) -> (Vec<C>, Vec<C>) {
    use C::*;
    let first = match methods.no_search {
        false => C::defaults(),
        true => vec![row, board, heuristic, goal, source, line, error],
    };
    let mut last = Vec::new();
    if methods.is_sweep() {
        last.extend([weight, beam_width]);
    }
    if methods.cost.is_some() && !methods.no_search {
        last.push(path_cost);
    }
    last.extend([method, initial_h, distance_column(methods.cost())]);
    (first, last)
}

/// Where saved rows have the true distance.
fn distance_column(cost: Cost) -> C {
    match cost {
        Cost::Unit => C::optimal_length,
        _ => C::optimal_cost,
    }
}

/// Where a file has each of our columns. One of the input's that only has such a name has no place.
pub(super) struct OwnColumns {
    places: Vec<Option<usize>>,
    /// Whether the rows have the method, the heuristic's value and the true distance.
    pub is_complete: bool,
    /// That of the first row's method.
    pub cost: Cost,
}

impl Index<C> for OwnColumns {
    type Output = Option<usize>;

    fn index(&self, column: C) -> &Option<usize> {
        &self.places[column as usize]
    }
}

impl OwnColumns {
    pub fn find(file: &SavedFile, first: Option<&SavedRow>) -> Result<Self> {
        let place = |column: C| file.column(column.name());
        let has_all = |columns: &[C]| columns.iter().all(|&it| place(it).is_some());
        let completing = |cost| [C::method, C::initial_h, distance_column(cost)];
        // Unless a row names a method, these three are columns of the input.
        let named_cost = |row: &SavedRow| Some(Method::parse(row.text(place(C::method))?)?.cost);
        let cost = first.map_or(Some(Cost::Unit), named_cost);
        let cost = cost.filter(|&cost| has_all(&completing(cost)));

        let mut own = vec![C::row, C::board, C::goal, C::heuristic, C::error];
        // Rows of no search have no nodes, and then a `status` is the input's.
        if cost.is_none() || has_all(&[C::nodes_expanded]) {
            own.extend([C::status, C::path_length]);
            own.extend(cost.filter(|&it| it != Cost::Unit).map(|_| C::path_cost));
            own.extend([C::nodes_expanded, C::nodes_generated]);
            own.extend([C::time_ns, C::algorithm]);
        }
        own.extend(cost.into_iter().flat_map(completing));
        for optional in [&[C::lower_bound][..], &[C::weight, C::beam_width]] {
            own.extend(optional.iter().filter(|_| has_all(optional)));
        }
        let mut places = vec![None; C::ALL.len()];
        for column in own {
            let name = column.name();
            let lacking = || format!("it has no column {name}; --rows writes what it needs");
            places[column as usize] = Some(place(column).with_context(lacking)?);
        }
        Ok(Self {
            places,
            is_complete: cost.is_some(),
            cost: cost.unwrap_or_default(),
        })
    }

    fn amount(&self, row: &SavedRow, column: Option<usize>) -> Result<Option<f64>> {
        match self.cost {
            Cost::Unit => Ok(row.number::<u32>(column)?.map(f64::from)),
            _ => row.amount(column),
        }
    }

    pub fn distance(&self, row: &SavedRow) -> Result<Option<f64>> {
        self.amount(row, self[distance_column(self.cost)])
    }

    /// For complete rows.
    pub fn method(&self, row: &SavedRow) -> Result<Method> {
        let method = row.text(self[C::method]).and_then(Method::parse);
        let method = method.with_context(|| format!("line {}: it names no method", row.line))?;
        let (line, cost, first) = (row.line, method.cost, self.cost);
        ensure!(
            cost == first,
            "line {line}: its cost is {cost}, but the first row's is {first}"
        );
        Ok(method)
    }

    pub fn trial(&self, row: &SavedRow) -> Result<Trial> {
        let is_proven = row.text(self[C::status]) == Some(Status::Optimal.name());
        let count = |column| row.number(self[column]).map(Option::unwrap_or_default);
        let nodes = [count(C::nodes_expanded)?, count(C::nodes_generated)?];
        let length: Option<u32> = row.number(self[C::path_length])?;
        let cost = self.amount(row, self[C::path_cost].or(self[C::path_length]))?;
        // `solve --cost` writes such rows, and their lengths are not the shortest.
        let bound = row.amount(self[C::lower_bound].filter(|_| is_proven))?;
        ensure!(
            bound.is_none() || bound == cost,
            "line {}: it is optimal under a cost that it does not name; compare --cost --rows writes what is needed",
            row.line
        );
        let found = |(length, cost): (u32, f64)| {
            FoundPath::new(length.into(), (cost, self.cost), is_proven, nodes)
        };
        Ok(Trial {
            path: length.zip(cost).map(found),
            time_ns: count(C::time_ns)?,
            estimate: self.amount(row, self[C::initial_h])?,
            guide: Trial::guide_named(row.text(self[C::heuristic])),
        })
    }
}

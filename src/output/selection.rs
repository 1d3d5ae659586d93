//! Which columns a result has, among our own and the input's, and what each is called.

use std::collections::HashSet;

use arrow_schema::{DataType, IntervalUnit};

use super::{Cells, Column, ColumnType, Encoder, OutputColumn, Row, Rows};
use crate::{
    board::{Cost, Goal, Shape},
    error::Error,
    input::{InputColumn, ParsedRecord, Projected, Projection},
    system::{AlignedVec, aligned},
};

#[derive(Clone, Copy, PartialEq)]
enum Chosen<C> {
    Own(C),
    /// One of the input's columns, by its index among them.
    Input(usize),
}

pub struct Selection<C> {
    columns: Vec<(String, Chosen<C>)>,
    inputs: Vec<InputColumn>,
    /// Whether the result promises every column of the input.
    has_all_inputs: bool,
    may_state_puzzle: bool,
    /// The names that were asked for and that both we and the input have.
    pub shared_names: Vec<String>,
}

impl<C: Column> Selection<C> {
    /// Exactly these of our own columns.
    pub fn of(own: &[C]) -> Self {
        Self::around(own, &[], &[])
    }

    /// The same, under these names.
    pub fn named(own: &[(&str, C)]) -> Self {
        let columns = own.iter().map(|&(name, it)| (name.into(), Chosen::Own(it)));
        Self {
            columns: columns.collect(),
            ..Self::of(&[])
        }
    }

    /// The default columns: the `first` of our own, then the input's, then the `last` of our own.
    pub fn around(first: &[C], inputs: &[InputColumn], last: &[C]) -> Self {
        Self::new(first, inputs, last, &[], |_| false).expect("no name can be unknown")
    }

    /// Exactly the columns that are `asked` for. If there are none, or the first begins with `+`,
    /// they follow the default ones.
    ///
    /// A name that both we and the input have means our column, unless `means_the_inputs` holds for
    /// it. `input_NAME` always means the input's.
    pub fn new(
        first: &[C],
        inputs: &[InputColumn],
        last: &[C],
        asked: &[String],
        means_the_inputs: impl Fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let (has_defaults, asked) = parse(asked);
        let in_the_input = |name: &str| inputs.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let own_named = |name: &str| {
            let own = C::ALL
                .iter()
                .find(|it| it.name.eq_ignore_ascii_case(name))?;
            // The input's `Status` is meant by just that spelling.
            let is_spelt_as_the_inputs =
                own.name != name && inputs.iter().any(|it| it.name == name);
            let yields = is_spelt_as_the_inputs || in_the_input(name) && means_the_inputs(own.name);
            (!yields).then_some(own.column)
        };
        let asked_own = asked.iter().filter_map(|name| own_named(name));
        let all_own = first.iter().chain(last).copied().chain(asked_own);
        let renamed = free_names(inputs, all_own.map(C::name));

        let own = |&column: &C| (column.name().to_owned(), Chosen::Own(column));
        let mut columns = Vec::new();
        if has_defaults {
            let whole = (0..inputs.len()).filter(|&index| !inputs[index].is_part);
            columns.extend(first.iter().map(own));
            columns.extend(whole.map(|index| (renamed[index].clone(), Chosen::Input(index))));
            columns.extend(last.iter().map(own));
        }
        let mut shared_names = Vec::new();
        for name in asked {
            let chosen = match own_named(name) {
                Some(column) => Chosen::Own(column),
                None => Chosen::Input(find_input::<C>(name, inputs, &renamed)?),
            };
            if matches!(chosen, Chosen::Own(_)) && in_the_input(name) {
                shared_names.push(name.to_owned());
            }
            if !(has_defaults && columns.iter().any(|(_, other)| *other == chosen)) {
                columns.push((name.to_owned(), chosen));
            }
        }
        Ok(Self {
            columns,
            inputs: inputs.to_vec(),
            has_all_inputs: has_defaults,
            may_state_puzzle: true,
            shared_names,
        })
    }

    /// Whether these names ask for a column of ours, given whether it `is_a_default`.
    pub fn asks_for(asked: &[String], column: C, is_a_default: bool) -> bool {
        let (has_defaults, asked) = parse(asked);
        let is_named = asked
            .iter()
            .any(|it| it.eq_ignore_ascii_case(column.name()));
        is_named || has_defaults && is_a_default
    }

    /// Continues the rows of a run record of format 1 or 2. They leave out any column that the first
    /// record lacks, and nothing is known of their shapes and goals.
    pub fn keep_to_format_2(&mut self) {
        self.has_all_inputs = false;
        self.may_state_puzzle = false;
    }

    /// The columns of a run under this `cost`, whose first board has this `shape`.
    pub fn output_columns(&self, cost: Cost, shape: Shape) -> Vec<OutputColumn> {
        let has_own = |name: &str| {
            let is_named =
                |(_, it): &(_, Chosen<C>)| matches!(it, Chosen::Own(own) if own.name() == name);
            self.columns.iter().any(is_named)
        };
        // A board as text shows its shape, so with a goal beside it there is nothing left to state.
        let states_puzzle = self.may_state_puzzle && !(has_own("board") && has_own("goal"));
        let describe = |(name, chosen): &(String, Chosen<C>)| match *chosen {
            Chosen::Own(own) => OutputColumn {
                states_puzzle: states_puzzle && matches!(own.name(), "board" | "tiles"),
                ..OutputColumn::new(name, (own.info().column_type)(cost, shape))
            },
            Chosen::Input(index) => OutputColumn::new(name, type_of(&self.inputs[index])),
        };
        self.columns.iter().map(describe).collect()
    }

    /// The `encoder` must have the [`Self::output_columns`].
    pub fn writer(self, encoder: Encoder) -> RowWriter<C> {
        RowWriter {
            encoder,
            chosen: aligned(self.columns.into_iter().map(|(_, chosen)| chosen)),
            projection: Projection::new(self.inputs.into_iter().map(|it| it.name).collect()),
            has_all_inputs: self.has_all_inputs,
        }
    }
}

/// Whether the default columns are wanted, and the names without any `+`.
fn parse(asked: &[String]) -> (bool, Vec<&str>) {
    let names = asked.iter().map(|name| name.trim());
    let has_defaults = names.clone().next().is_none_or(|it| it.starts_with('+'));
    let bare = |name| {
        str::strip_prefix(name, '+')
            .filter(|_| has_defaults)
            .unwrap_or(name)
    };
    (has_defaults, names.map(bare).collect())
}

/// A name for each column of the input that is not `taken`. It gains the prefix `input_` if it
/// must, and if a few of those are not enough, a number as well.
fn free_names(inputs: &[InputColumn], taken: impl Iterator<Item = &'static str>) -> Vec<String> {
    const MOST_PREFIXES: usize = 8;
    let mut taken: HashSet<String> = taken.map(str::to_owned).collect();
    let free_name = |(index, InputColumn { name, .. }): (usize, &InputColumn)| {
        let prefixed = (0..=MOST_PREFIXES).map(|count| "input_".repeat(count) + name);
        let numbered = (index + 1..).map(|number| format!("input_{name}_{number}"));
        let mut names = prefixed.chain(numbered);
        names
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    inputs.iter().enumerate().map(free_name).collect()
}

/// A name in the very case that it is given in comes before one in another.
fn find_input<C: Column>(
    name: &str,
    inputs: &[InputColumn],
    renamed: &[String],
) -> Result<usize, Error> {
    let matching = |is_same: fn(&str, &str) -> bool| {
        let with_prefix = |prefix: &str| {
            let is_meant = |it: &InputColumn| is_same(&format!("{prefix}{}", it.name), name);
            inputs.iter().position(is_meant)
        };
        let as_in_a_result = renamed.iter().position(|known| is_same(known, name));
        as_in_a_result
            .or_else(|| with_prefix("input_"))
            .or_else(|| with_prefix(""))
    };
    let found = matching(|a, b| a == b).or_else(|| matching(str::eq_ignore_ascii_case));
    found.ok_or_else(|| {
        let own = C::ALL.iter().map(|info| info.name);
        Error::unknown(
            "column",
            name,
            own.chain(renamed.iter().map(String::as_str)),
        )
    })
}

/// A typed column passes through, unless Parquet has no way to store its type.
fn type_of(input: &InputColumn) -> ColumnType {
    fn can_be_stored(kind: &DataType) -> bool {
        use DataType::*;
        match kind {
            Union(..) | RunEndEncoded(..) | Interval(IntervalUnit::MonthDayNano) => false,
            Struct(parts) => {
                !parts.is_empty() && parts.iter().all(|it| can_be_stored(it.data_type()))
            }
            List(item) | LargeList(item) | FixedSizeList(item, _) | Map(item, _) => {
                can_be_stored(item.data_type())
            }
            _ => true,
        }
    }
    let field = input
        .field
        .clone()
        .filter(|it| can_be_stored(it.data_type()));
    field.map_or(ColumnType::Untyped, ColumnType::Arrow)
}

/// Encodes rows with the selected columns. Workers share it.
pub struct RowWriter<C> {
    pub encoder: Encoder,
    chosen: AlignedVec<Chosen<C>>,
    projection: Projection,
    has_all_inputs: bool,
}

/// A row of ours beside the input's cells, in the selected columns.
pub struct SelectedRow<'a, 'row, C: Column> {
    chosen: &'a [Chosen<C>],
    own: &'a C::Row<'row>,
    input: Option<Projected<'a>>,
    /// A second record, whose cells come before the input's.
    pub joined: Option<Projected<'a>>,
}

impl<C: Column> RowWriter<C> {
    pub fn has(&self, column: C) -> bool {
        self.chosen.contains(&Chosen::Own(column))
    }

    /// What a worker needs to pick the input's columns out of its records.
    pub fn projection(&self) -> Projection {
        self.projection.clone()
    }

    /// The input's cells of a record. Fails the `rows` if the result should have a column that it lacks.
    #[inline(always)]
    pub fn project<'a>(
        &self,
        parsed: &'a ParsedRecord<'a>,
        projection: &'a mut Projection,
        rows: &mut Rows,
    ) -> Projected<'a> {
        let input = projection.of(parsed);
        if self.has_all_inputs
            && let Some(name) = input.left_out()
        {
            rows.fail(format!(
                "{}: the column '{name}' first appears here, after the result's columns were \
                 settled; give the input as a file, or choose the columns with --columns",
                parsed.place()
            ));
        }
        input
    }

    #[inline(always)]
    pub fn row<'a, 'row>(
        &'a self,
        own: &'a C::Row<'row>,
        input: Option<Projected<'a>>,
    ) -> SelectedRow<'a, 'row, C> {
        let chosen = &self.chosen;
        SelectedRow {
            chosen,
            own,
            input,
            joined: None,
        }
    }

    /// Appends a row. `input` is `None` if the row comes of no record.
    #[inline(always)]
    pub fn write<'a>(&'a self, own: &'a C::Row<'_>, input: Option<Projected<'a>>, rows: &mut Rows) {
        self.encoder.encode(&self.row(own, input), rows);
    }
}

impl<C: Column> Row for SelectedRow<'_, '_, C> {
    #[inline(always)]
    fn write(&self, cells: &mut impl Cells) {
        for chosen in self.chosen {
            match *chosen {
                Chosen::Own(column) => column.write(self.own, cells),
                Chosen::Input(index) => {
                    let joined = self.joined.and_then(|it| it.get(index));
                    cells.input(joined.or_else(|| self.input?.get(index)));
                }
            }
        }
    }

    fn puzzle(&self) -> Option<(Shape, &Goal)> {
        C::puzzle(self.own)
    }
}

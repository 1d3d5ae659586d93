//! Rows into Arrow arrays, for binary formats and for results in memory.

use std::{collections::HashMap, mem, slice, sync::Arc};

use arrow_array::{
    Array, ArrayRef, BooleanArray, DictionaryArray, FixedSizeListArray, Float64Array, Int8Array,
    Int16Array, Int32Array, Int64Array, ListArray, RecordBatch, StringArray, cast::AsArray,
    new_null_array,
};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use arrow_select::{dictionary::garbage_collect_any_dictionary, interleave::interleave};

use super::{Cells, ColumnType, OutputColumn, Row};
use crate::{
    board::{Goal, Shape, Tile},
    input::{FieldType, GOAL_KEY, SHAPE_KEY, Value},
    output::infer::{Candidates, MIXED},
};

/// The columns of one batch, while its rows arrive.
#[derive(Default)]
pub struct BatchBuilder {
    /// Empty until the first row comes.
    columns: Vec<ColumnBuilder>,
    /// `None` unless a column states the puzzle.
    puzzle: Option<SharedPuzzle>,
}

/// The shape and the goal of the batch's first board, and whether any other board differs.
#[derive(Default)]
struct SharedPuzzle {
    first: Option<(Shape, Goal)>,
    shapes_differ: bool,
    goals_differ: bool,
}

struct ColumnBuilder {
    values: Values,
    nulls: NullBufferBuilder,
}

enum Values {
    Integers(Vec<i64>),
    Reals(Vec<f64>),
    Texts(Lists<u8>),
    Untyped(Lists<u8>, Candidates),
    Tiles(Lists<i32>),
    Grids(Vec<i16>, Shape),
    Masks(Vec<bool>),
    /// Arrays of the input, and for each row an array and a row of it. Array 0 is one null.
    Taken(Vec<ArrayRef>, Vec<(usize, usize)>),
}

/// Lists end to end, as Arrow holds both texts and lists.
struct Lists<T> {
    items: Vec<T>,
    offsets: Vec<i32>,
}

pub struct ArrowCells<'a>(slice::IterMut<'a, ColumnBuilder>);

impl BatchBuilder {
    #[inline]
    pub fn begin_row(&mut self, columns: &[OutputColumn], row: &impl Row) {
        if self.columns.is_empty() {
            self.start(columns);
        }
        if let Some(shared) = &mut self.puzzle
            && let Some((shape, goal)) = row.puzzle()
        {
            let (first_shape, first_goal) =
                shared.first.get_or_insert_with(|| (shape, goal.clone()));
            shared.shapes_differ |= shape != *first_shape;
            shared.goals_differ |= goal != first_goal;
        }
    }

    #[cold]
    fn start(&mut self, columns: &[OutputColumn]) {
        self.columns = Vec::from_iter(columns.iter().map(|it| ColumnBuilder::new(&it.kind)));
        let states_puzzle = columns.iter().any(|column| column.states_puzzle);
        self.puzzle = states_puzzle.then(SharedPuzzle::default);
    }

    /// Leaves the builder empty. A batch that `is_for_a_spool` has a dictionary for each column of
    /// text with only one value, such as the goal. Parquet then hashes that once, and not for each row.
    pub fn finish(
        &mut self,
        columns: &[OutputColumn],
        is_for_a_spool: bool,
    ) -> Result<RecordBatch, ArrowError> {
        if self.columns.is_empty() {
            self.start(columns);
        }
        let puzzle = self.puzzle.as_mut().map(mem::take).unwrap_or_default();
        let (mut fields, mut arrays) = (Vec::new(), Vec::new());
        for (column, builder) in columns.iter().zip(&mut self.columns) {
            let metadata = match (&column.kind, &builder.values) {
                (ColumnType::Arrow(field), _) => field.metadata().clone(),
                (_, Values::Untyped(_, candidates)) => candidates.metadata().into(),
                _ if column.states_puzzle => puzzle.metadata().into(),
                _ => Default::default(),
            };
            let array = builder.finish(is_for_a_spool)?;
            let field = Field::new(&column.name, array.data_type().clone(), true);
            fields.push(field.with_metadata(metadata));
            arrays.push(array);
        }
        RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays)
    }
}

impl SharedPuzzle {
    fn metadata(&self) -> HashMap<String, String> {
        let Some((shape, goal)) = &self.first else {
            return HashMap::new();
        };
        let entry = |key: &str, value: String, differ: bool| {
            (key.to_owned(), if differ { MIXED.into() } else { value })
        };
        HashMap::from([
            entry(SHAPE_KEY, shape.to_string(), self.shapes_differ),
            entry(GOAL_KEY, goal.to_string(), self.goals_differ),
        ])
    }
}

impl ColumnBuilder {
    fn new(kind: &ColumnType) -> Self {
        let values = match kind {
            ColumnType::Integer => Values::Integers(Vec::new()),
            ColumnType::Real => Values::Reals(Vec::new()),
            ColumnType::Text => Values::Texts(Lists::new()),
            ColumnType::Untyped => Values::Untyped(Lists::new(), Candidates::ALL),
            ColumnType::Tiles(_) => Values::Tiles(Lists::new()),
            ColumnType::Grid(shape) => Values::Grids(Vec::new(), *shape),
            ColumnType::Mask => Values::Masks(Vec::new()),
            ColumnType::Arrow(field) => {
                Values::Taken(vec![new_null_array(field.data_type(), 1)], Vec::new())
            }
        };
        Self {
            values,
            nulls: NullBufferBuilder::new(0),
        }
    }

    /// Leaves the builder empty, with room for as many values again.
    fn finish(&mut self, may_use_a_dictionary: bool) -> Result<ArrayRef, ArrowError> {
        let nulls = self.nulls.finish();
        let strings = |lists: &mut Lists<u8>, nulls| {
            let (offsets, bytes) = lists.finish();
            StringArray::try_new(offsets, bytes.into(), nulls)
        };
        let item = |kind: &DataType| Arc::new(Field::new("element", kind.clone(), false));
        let nest = |items: ArrayRef, side: usize| {
            FixedSizeListArray::try_new(item(items.data_type()), side as i32, items, None)
        };
        Ok(match &mut self.values {
            Values::Integers(numbers) => Arc::new(Int64Array::new(renew(numbers).into(), nulls)),
            Values::Reals(numbers) => Arc::new(Float64Array::new(renew(numbers).into(), nulls)),
            Values::Texts(lists) if may_use_a_dictionary && lists.are_all_equal() => {
                let keys = Int8Array::new(vec![0; lists.offsets.len() - 1].into(), nulls);
                let (offsets, bytes) = lists.finish();
                let text = String::from_utf8_lossy(&bytes[..offsets[1] as usize]);
                Arc::new(DictionaryArray::try_new(
                    keys,
                    Arc::new(StringArray::from(vec![&*text])),
                )?)
            }
            Values::Texts(lists) => Arc::new(strings(lists, nulls)?),
            Values::Untyped(lists, candidates) => {
                *candidates = Candidates::ALL;
                Arc::new(strings(lists, nulls)?)
            }
            Values::Tiles(lists) => {
                let (offsets, tiles) = lists.finish();
                let tiles = Arc::new(Int32Array::from(tiles));
                Arc::new(ListArray::try_new(
                    item(&DataType::Int32),
                    offsets,
                    tiles,
                    nulls,
                )?)
            }
            Values::Grids(tiles, shape) => {
                let rows = nest(Arc::new(Int16Array::from(renew(tiles))), shape.cols())?;
                Arc::new(nest(Arc::new(rows), shape.rows())?)
            }
            Values::Masks(all) => Arc::new(nest(Arc::new(BooleanArray::from(renew(all))), 4)?),
            Values::Taken(arrays, rows) => {
                let sources = Vec::from_iter(arrays.iter().map(|array| &**array));
                let taken = interleave(&sources, &renew(rows))?;
                arrays.truncate(1);
                compact(taken)?
            }
        })
    }
}

/// Rows that are taken from a dictionary or from views still refer to all of the source's values,
/// which would be written again with every batch.
fn compact(array: ArrayRef) -> Result<ArrayRef, ArrowError> {
    Ok(match array.data_type() {
        DataType::Dictionary(..) => garbage_collect_any_dictionary(array.as_any_dictionary())?,
        DataType::Utf8View => Arc::new(array.as_string_view().gc()),
        DataType::BinaryView => Arc::new(array.as_binary_view().gc()),
        _ => array,
    })
}

/// Takes the items, and leaves room for as many again.
fn renew<T>(items: &mut Vec<T>) -> Vec<T> {
    mem::replace(items, Vec::with_capacity(items.len()))
}

impl<T> Lists<T> {
    fn new() -> Self {
        Self {
            items: Vec::new(),
            offsets: vec![0],
        }
    }

    #[inline(always)]
    fn push(&mut self, write: impl FnOnce(&mut Vec<T>)) {
        write(&mut self.items);
        self.offsets.push(self.items.len() as i32);
    }

    /// Lists of one length are equal if a shift by that length changes no item. A null counts as an
    /// empty list, and the answer for no lists is false.
    fn are_all_equal(&self) -> bool
    where
        T: PartialEq,
    {
        let Some(&length) = self.offsets.get(1) else {
            return false;
        };
        let (items, shift) = (&self.items, length as usize);
        let steps = self.offsets.iter().zip(&self.offsets[1..]);
        items[shift..] == items[..items.len() - shift]
            && steps.fold(true, |are_equal, (start, end)| {
                are_equal & (end - start == length)
            })
    }

    fn finish(&mut self) -> (OffsetBuffer<i32>, Vec<T>) {
        let offsets = OffsetBuffer::new(renew(&mut self.offsets).into());
        self.offsets.push(0);
        (offsets, renew(&mut self.items))
    }
}

const WRONG_TYPE: &str = "a cell has the type of its column";

impl<'a> ArrowCells<'a> {
    pub fn new(builder: &'a mut BatchBuilder) -> Self {
        Self(builder.columns.iter_mut())
    }

    /// The values of the next column, whose cell in this row is null unless it `is_valid`.
    #[inline(always)]
    fn next(&mut self, is_valid: bool) -> &'a mut Values {
        let column = self.0.next().expect("a row has a cell for each column");
        column.nulls.append(is_valid);
        &mut column.values
    }
}

impl Values {
    /// A number in a column that is not declared as one of numbers.
    #[cold]
    fn push_number(&mut self, number: &dyn ToString) {
        self.push_text(number.to_string().as_bytes(), FieldType::Json);
    }

    fn push_text(&mut self, text: &[u8], kind: FieldType) {
        let text = String::from_utf8_lossy(text);
        let lists = match self {
            Self::Texts(lists) => lists,
            Self::Untyped(lists, candidates) => {
                candidates.narrow(&text, kind);
                lists
            }
            _ => unreachable!("{WRONG_TYPE}"),
        };
        lists.push(|out| out.extend_from_slice(text.as_bytes()));
    }
}

impl Cells for ArrowCells<'_> {
    #[inline(always)]
    fn null(&mut self) {
        match self.next(false) {
            Values::Integers(numbers) => numbers.push(0),
            Values::Reals(numbers) => numbers.push(0.0),
            Values::Texts(lists) | Values::Untyped(lists, _) => lists.push(|_| {}),
            Values::Tiles(lists) => lists.push(|_| {}),
            Values::Taken(_, rows) => rows.push((0, 0)),
            Values::Grids(..) | Values::Masks(_) => unreachable!("{WRONG_TYPE}"),
        }
    }

    #[inline(always)]
    fn integer(&mut self, number: u64) {
        match self.next(true) {
            Values::Integers(numbers) => numbers.push(number.cast_signed()),
            Values::Reals(numbers) => numbers.push(number as f64),
            other => other.push_number(&number),
        }
    }

    fn real(&mut self, number: f64) {
        match self.next(true) {
            Values::Reals(numbers) => numbers.push(number),
            other => other.push_number(&number),
        }
    }

    #[inline(always)]
    fn word(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        match self.next(true) {
            Values::Texts(lists) => lists.push(write),
            _ => unreachable!("{WRONG_TYPE}"),
        }
    }

    fn text(&mut self, text: &[u8], kind: FieldType) {
        self.next(true).push_text(text, kind);
    }

    fn tiles(&mut self, tiles: Option<&[Tile]>) {
        let Some(tiles) = tiles else {
            return self.null();
        };
        let tiles = tiles.iter().copied();
        match self.next(true) {
            Values::Tiles(lists) => lists.push(|out| out.extend(tiles.map(i32::from))),
            Values::Grids(all, _) => all.extend(tiles.map(Tile::cast_signed)),
            _ => unreachable!("{WRONG_TYPE}"),
        }
    }

    fn mask(&mut self, mask: [bool; 4]) {
        match self.next(true) {
            Values::Masks(all) => all.extend(mask),
            _ => unreachable!("{WRONG_TYPE}"),
        }
    }

    fn input(&mut self, value: Option<Value<'_>>) {
        let is_typed = |next: &ColumnBuilder| matches!(next.values, Values::Taken(..));
        if let Some(Value::Arrow(array, row)) = value
            && self.0.as_slice().first().is_some_and(is_typed)
            && let Values::Taken(arrays, rows) = self.next(true)
        {
            if !arrays.last().is_some_and(|last| Arc::ptr_eq(last, array)) {
                arrays.push(Arc::clone(array));
            }
            rows.push((arrays.len() - 1, row));
        } else {
            self.input_as_text(value);
        }
    }
}

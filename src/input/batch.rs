//! Some rows of an Arrow table. Its fields are its columns, and then their parts, such as
//! `reply.text` or `choices.0`.

use std::{
    borrow::Cow,
    ops::Range,
    sync::{Arc, OnceLock},
};

use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, FixedSizeListArray, RecordBatch, UInt64Array,
    cast::AsArray, downcast_integer_array, types::*,
};
use arrow_schema::{DataType, Field, FieldRef};

use super::{
    limits::{MOST_PARTS, NAMED_ITEMS},
    value::{list_items, map_entries, raw_bytes, resolve, spell},
};
use crate::board::Tile;

/// A field that is a part of an earlier one.
pub struct Part {
    parent: usize,
    step: Step,
}

enum Step {
    /// A member of a struct.
    Member(usize),
    /// An item of a list.
    Item(usize),
    /// The value that a map has for this key.
    Key(String),
}

pub struct Batch {
    rows: RecordBatch,
    parts: Arc<[Part]>,
    /// A part is taken out of its column when it is first needed.
    part_arrays: Vec<OnceLock<ArrayRef>>,
    /// The tiles of each column, converted when they are first needed.
    dense: Vec<OnceLock<Option<DenseTiles>>>,
}

/// The tiles of a whole column of small boards of one size, as numpy arrays are. Converting them
/// in one pass spares each row the look at the column's types.
#[derive(Clone)]
struct DenseTiles {
    tiles: Vec<Tile>,
    cells: usize,
    /// The rows of one board.
    rows: usize,
}

impl DenseTiles {
    fn of(column: &ArrayRef) -> Option<Self> {
        const MOST_CELLS: usize = 64;
        fn without_nulls(array: &ArrayRef) -> Option<&FixedSizeListArray> {
            (array.as_fixed_size_list_opt()).filter(|list| list.null_count() == 0)
        }
        let outer = without_nulls(column)?;
        let (rows, row) = match without_nulls(outer.values()) {
            Some(inner) => (outer.value_length() as usize, inner),
            None => (1, outer),
        };
        let cells = Some(rows * row.value_length() as usize).filter(|&it| it <= MOST_CELLS)?;
        let mut tiles = Vec::new();
        push_tiles(row.values().as_ref(), 0..column.len() * cells, &mut tiles)?;
        Some(Self { tiles, cells, rows })
    }
}

impl Step {
    /// The steps that lead into a column, each with its name.
    fn all_into(column: &ArrayRef) -> Vec<(String, Self)> {
        match column.data_type() {
            DataType::Struct(members) => {
                let names = members.iter().map(|member| member.name().clone());
                names.zip((0..).map(Self::Member)).collect()
            }
            DataType::Map(..) => {
                // A goal counts even if none of the first rows has one.
                let mut keys = vec!["goal".to_owned()];
                let entries = (0..column.len()).flat_map(|row| map_entries(column, row));
                for entry in entries.take(MOST_PARTS) {
                    let key = spell(column.as_map().keys(), entry).unwrap_or_default().0;
                    let key = String::from_utf8_lossy(&key).into_owned();
                    if !keys.contains(&key) {
                        keys.push(key);
                    }
                }
                (keys.into_iter().map(|key| (key.clone(), Self::Key(key)))).collect()
            }
            DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _)
                if matches!(item.data_type(), DataType::Struct(_)) =>
            {
                let item = |index: usize| (index.to_string(), Self::Item(index));
                (0..NAMED_ITEMS).map(item).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The part's value in each row of `parent`. It is null where the parent is.
    fn apply(&self, parent: &ArrayRef) -> ArrayRef {
        let values = match (self, parent.data_type()) {
            (Self::Member(index), _) => parent.as_struct().column(*index),
            (Self::Key(_), _) => parent.as_map().values(),
            (_, DataType::List(_)) => parent.as_list::<i32>().values(),
            (_, DataType::LargeList(_)) => parent.as_list::<i64>().values(),
            _ => parent.as_fixed_size_list().values(),
        };
        if matches!(self, Self::Member(_)) && parent.null_count() == 0 {
            return Arc::clone(values);
        }
        let source_row = |row| match self {
            _ if parent.is_null(row) => None,
            Self::Member(_) => Some(row),
            Self::Item(index) => list_items(parent, row)?.1.nth(*index),
            Self::Key(key) => map_entries(parent, row).find(|&entry| {
                spell(parent.as_map().keys(), entry).is_some_and(|it| *it.0 == *key.as_bytes())
            }),
        };
        let rows = (0..parent.len()).map(|row| source_row(row).map(|row| row as u64));
        arrow_select::take::take(values, &UInt64Array::from_iter(rows), None)
            .expect("a part is no larger than its column")
    }
}

/// The name and the type of each field of a table, and how its parts are reached. `sample` is its
/// first rows, which give the keys of its maps.
pub fn fields_of(sample: &RecordBatch) -> (Vec<FieldRef>, Arc<[Part]>) {
    let mut all = sample.schema_ref().fields().to_vec();
    let mut arrays = sample.columns().to_vec();
    let (mut parts, mut parent) = (Vec::new(), 0);
    while parent < arrays.len() {
        let steps = Step::all_into(&arrays[parent]).into_iter();
        for (name, step) in steps.take(MOST_PARTS - parts.len()) {
            let array = step.apply(&arrays[parent]);
            let name = format!("{}.{name}", all[parent].name());
            let mut field = Field::new(name, array.data_type().clone(), true);
            if let (Step::Member(at), DataType::Struct(members)) = (&step, all[parent].data_type())
            {
                field.set_metadata(members[*at].metadata().clone());
            }
            all.push(field.into());
            arrays.push(array);
            parts.push(Part { parent, step });
        }
        parent += 1;
    }
    (all, parts.into())
}

impl Batch {
    pub fn new(rows: RecordBatch, parts: &Arc<[Part]>) -> Self {
        Self {
            dense: vec![OnceLock::new(); rows.num_columns()],
            rows,
            parts: Arc::clone(parts),
            part_arrays: vec![OnceLock::new(); parts.len()],
        }
    }

    pub fn rows(&self) -> &RecordBatch {
        &self.rows
    }

    #[inline]
    pub fn array(&self, field: usize) -> &ArrayRef {
        match field.checked_sub(self.rows.num_columns()) {
            None => self.rows.column(field),
            Some(part) => self.part_arrays[part].get_or_init(|| {
                let Part { parent, step } = &self.parts[part];
                step.apply(self.array(*parent))
            }),
        }
    }

    /// A cell as the text of a board, a goal or a shape. Null is empty, and so is NaN, which
    /// pandas puts in its place. Bytes count as text, since some writers mark no strings.
    pub fn text(&self, field: usize, row: usize) -> Cow<'_, [u8]> {
        let Some((array, row)) = resolve(self.array(field).as_ref(), row) else {
            return Cow::default();
        };
        match raw_bytes(array, row) {
            Some(bytes) => bytes.into(),
            None => match spell(array, row).unwrap_or_default().0 {
                text if array.data_type().is_floating() && *text == *b"NaN" => Cow::default(),
                text => text,
            },
        }
    }

    /// Replaces `tiles` by the numbers in these fields: a list, a list of rows, or a number in each.
    /// Returns how many rows they are in. `None` if there is anything else, such as a string, a
    /// null or a fraction.
    #[inline]
    pub fn tiles(&self, fields: &Range<usize>, row: usize, tiles: &mut Vec<Tile>) -> Option<usize> {
        tiles.clear();
        if fields.len() > 1 {
            let push = |field| push_tiles(self.array(field).as_ref(), row..row + 1, tiles);
            return fields.clone().try_for_each(push).map(|()| 1);
        }
        let column = self.array(fields.start);
        if let Some(dense) = self.dense.get(fields.start)
            && let Some(dense) = dense.get_or_init(|| DenseTiles::of(column))
        {
            tiles.extend_from_slice(&dense.tiles[row * dense.cells..][..dense.cells]);
            return Some(dense.rows);
        }
        let (list, row) = resolve(column.as_ref(), row)?;
        let (items, range) = list_items(list, row)?;
        if items.data_type().is_numeric() {
            return push_tiles(items.as_ref(), range, tiles).map(|()| 1);
        }
        let mut width = None;
        for inner in range.clone() {
            let (list, inner) = resolve(items.as_ref(), inner)?;
            let (numbers, range) = list_items(list, inner)?;
            if *width.get_or_insert(range.len()) != range.len() {
                return None;
            }
            push_tiles(numbers.as_ref(), range, tiles)?;
        }
        Some(range.len())
    }
}

#[inline]
fn push_tiles(array: &dyn Array, rows: Range<usize>, tiles: &mut Vec<Tile>) -> Option<()> {
    /// No board has this tile, so it stands for any number that is none.
    const NO_TILE: Tile = Tile::MAX;

    fn of_integer(number: impl TryInto<Tile>) -> Tile {
        number.try_into().unwrap_or(NO_TILE)
    }
    fn of_floats<T>(array: &dyn Array, rows: Range<usize>) -> impl Iterator<Item = Tile>
    where
        T: ArrowPrimitiveType<Native: Into<f64>>,
    {
        array.as_primitive::<T>().values()[rows]
            .iter()
            .map(|&number| {
                let number: f64 = number.into();
                let tile = number as Tile;
                let is_whole = f64::from(tile) == number;
                if is_whole { tile } else { NO_TILE }
            })
    }
    let has_nulls = array.null_count() > 0 && rows.clone().any(|row| array.is_null(row));
    downcast_integer_array!(
        array => tiles.extend(array.values()[rows].iter().copied().map(of_integer)),
        DataType::Float32 => tiles.extend(of_floats::<Float32Type>(array, rows)),
        DataType::Float64 => tiles.extend(of_floats::<Float64Type>(array, rows)),
        _ => return None
    );
    (!has_nulls).then_some(())
}

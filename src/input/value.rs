//! One cell of an input, and how a typed one is spelt as text.

use std::{borrow::Cow, fmt::Write, ops::Range};

use arrow_array::{
    Array, ArrayRef, OffsetSizeTrait, cast::AsArray, downcast_integer_array,
    downcast_primitive_array, temporal_conversions::as_datetime, types::*,
};
use arrow_buffer::ArrowNativeType;
use arrow_schema::{DataType, IntervalUnit, TimeUnit};

use super::fields::FieldType;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// A field of a text format.
    Text(&'a [u8], FieldType),
    /// A row of a typed column.
    Arrow(&'a ArrayRef, usize),
}

impl<'a> Value<'a> {
    /// The value spelt without loss, and what that text is. `None` for null.
    #[inline]
    pub fn text(self) -> Option<(Cow<'a, [u8]>, FieldType)> {
        match self {
            Self::Text([], FieldType::Untyped | FieldType::Json) => None,
            Self::Text(text, kind) => Some((text.into(), kind)),
            Self::Arrow(array, row) => spell(array.as_ref(), row),
        }
    }
}

/// The array and the row that really hold a value, behind any dictionary, run or union.
/// `None` for null.
#[inline]
pub(super) fn resolve(array: &dyn Array, row: usize) -> Option<(&dyn Array, usize)> {
    match array.data_type() {
        DataType::Null => None,
        _ if array.is_null(row) => None,
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let keys = dictionary.keys();
            let key = downcast_integer_array!(keys => keys.value(row).as_usize(), _ => return None);
            resolve(dictionary.values().as_ref(), key)
        }
        DataType::RunEndEncoded(ends, _) => {
            let run = match ends.data_type() {
                DataType::Int16 => array.as_run::<Int16Type>().get_physical_index(row),
                DataType::Int32 => array.as_run::<Int32Type>().get_physical_index(row),
                _ => array.as_run::<Int64Type>().get_physical_index(row),
            };
            resolve(array.as_any_ree().values().as_ref(), run)
        }
        DataType::Union(..) => {
            let union = array.as_union();
            let child = union.child(union.type_id(row));
            resolve(child.as_ref(), union.value_offset(row))
        }
        _ => Some((array, row)),
    }
}

/// The items of any kind of list: the array that has them, and their rows in it.
#[inline]
pub(super) fn list_items(array: &dyn Array, row: usize) -> Option<(&ArrayRef, Range<usize>)> {
    fn of_list<O: OffsetSizeTrait>(array: &dyn Array, row: usize) -> (&ArrayRef, Range<usize>) {
        let list = array.as_list::<O>();
        (list.values(), between(list.value_offsets(), row))
    }
    fn of_view<O: OffsetSizeTrait>(array: &dyn Array, row: usize) -> (&ArrayRef, Range<usize>) {
        let list = array.as_list_view::<O>();
        let (start, size) = (list.value_offset(row), list.value_size(row));
        (list.values(), start.as_usize()..(start + size).as_usize())
    }
    Some(match *array.data_type() {
        DataType::FixedSizeList(_, length) => {
            let (items, length) = (array.as_fixed_size_list().values(), length as usize);
            (items, row * length..(row + 1) * length)
        }
        DataType::List(_) => of_list::<i32>(array, row),
        DataType::LargeList(_) => of_list::<i64>(array, row),
        DataType::ListView(_) => of_view::<i32>(array, row),
        DataType::LargeListView(_) => of_view::<i64>(array, row),
        _ => return None,
    })
}

/// The rows of a map's keys and values that belong to one of its rows.
pub(super) fn map_entries(array: &dyn Array, row: usize) -> Range<usize> {
    between(array.as_map().value_offsets(), row)
}

fn between<O: OffsetSizeTrait>(offsets: &[O], row: usize) -> Range<usize> {
    offsets[row].as_usize()..offsets[row + 1].as_usize()
}

/// The content of any kind of binary value.
pub(super) fn raw_bytes(array: &dyn Array, row: usize) -> Option<&[u8]> {
    Some(match array.data_type() {
        DataType::Binary => array.as_binary::<i32>().value(row),
        DataType::LargeBinary => array.as_binary::<i64>().value(row),
        DataType::BinaryView => array.as_binary_view().value(row),
        DataType::FixedSizeBinary(_) => array.as_fixed_size_binary().value(row),
        _ => return None,
    })
}

pub(super) fn spell(array: &dyn Array, row: usize) -> Option<(Cow<'_, [u8]>, FieldType)> {
    let (array, row) = resolve(array, row)?;
    let string = match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().value(row),
        DataType::LargeUtf8 => array.as_string::<i64>().value(row),
        DataType::Utf8View => array.as_string_view().value(row),
        _ => {
            let (text, kind) = spell_other(array, row);
            return Some((text.into_bytes().into(), kind));
        }
    };
    Some((string.as_bytes().into(), FieldType::String))
}

/// Spells a value that is neither null nor a string.
fn spell_other(array: &dyn Array, row: usize) -> (String, FieldType) {
    macro_rules! value {
        ($type:ty) => {
            array.as_primitive::<$type>().value(row)
        };
    }
    macro_rules! decimal {
        ($type:ty) => {
            array.as_primitive::<$type>().value_as_string(row)
        };
    }
    // A date, a time or a duration is a count of its unit.
    let count = || {
        let count = downcast_primitive_array!(array => array.value(row).to_i64(), _ => None);
        count.expect("a count is an integer")
    };
    let json = |text| (text, FieldType::Json);
    let string = |text| (text, FieldType::String);
    // JSON has no infinities and no NaN.
    let float = |number: f64, shortest: serde_json::Result<String>| match shortest {
        Ok(text) if number.is_finite() => json(text),
        _ => string(number.to_string()),
    };
    let single = |number: f32| float(number.into(), serde_json::to_string(&number));
    let double = |number: f64| float(number, serde_json::to_string(&number));
    match array.data_type() {
        DataType::Boolean => json(array.as_boolean().value(row).to_string()),
        DataType::Float16 => single(value!(Float16Type).to_f32()),
        DataType::Float32 => single(value!(Float32Type)),
        DataType::Float64 => double(value!(Float64Type)),
        DataType::Decimal32(..) => json(decimal!(Decimal32Type)),
        DataType::Decimal64(..) => json(decimal!(Decimal64Type)),
        DataType::Decimal128(..) => json(decimal!(Decimal128Type)),
        DataType::Decimal256(..) => json(decimal!(Decimal256Type)),
        DataType::Date32 => string(date(count())),
        DataType::Date64 => string(date(count().div_euclid(86_400_000))),
        DataType::Timestamp(unit, zone) => {
            let day = 86_400 * per_second(*unit);
            let (days, time) = (count().div_euclid(day), count().rem_euclid(day));
            // Arrow counts a timestamp that has any time zone in UTC.
            let zone = if zone.is_some() { "Z" } else { "" };
            string(format!("{}T{}{zone}", date(days), clock(time, *unit)))
        }
        DataType::Time32(unit) | DataType::Time64(unit) => string(clock(count(), *unit)),
        DataType::Duration(unit) => string(format!("PT{}S", seconds(count(), *unit))),
        DataType::Interval(IntervalUnit::YearMonth) => string(format!("P{}M", count())),
        DataType::Interval(IntervalUnit::DayTime) => {
            let span = value!(IntervalDayTimeType);
            let seconds = seconds(span.milliseconds.into(), TimeUnit::Millisecond);
            string(format!("P{}DT{seconds}S", span.days))
        }
        DataType::Interval(IntervalUnit::MonthDayNano) => {
            let span = value!(IntervalMonthDayNanoType);
            let seconds = seconds(span.nanoseconds, TimeUnit::Nanosecond);
            string(format!("P{}M{}DT{seconds}S", span.months, span.days))
        }
        DataType::Struct(fields) => {
            let members = fields.iter().zip(array.as_struct().columns());
            let members = members.map(|(field, values)| member(field.name(), values, row));
            json(format!("{{{}}}", Vec::from_iter(members).join(",")))
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let members = map_entries(array, row).map(|entry| {
                let key = spell(map.keys(), entry).unwrap_or_default().0;
                member(&String::from_utf8_lossy(&key), map.values(), entry)
            });
            json(format!("{{{}}}", Vec::from_iter(members).join(",")))
        }
        _ => match (list_items(array, row), raw_bytes(array, row)) {
            (Some((items, rows)), _) => {
                let items = Vec::from_iter(rows.map(|row| as_json(items, row)));
                json(format!("[{}]", items.join(",")))
            }
            (_, Some(bytes)) => string(hexadecimal(bytes)),
            _ => json(downcast_integer_array!(
                array => array.value(row).to_string(),
                other => unreachable!("{other} is resolved before it is spelt")
            )),
        },
    }
}

pub(super) fn as_json(array: &dyn Array, row: usize) -> String {
    let Some((text, kind)) = spell(array, row) else {
        return "null".into();
    };
    let text = String::from_utf8_lossy(&text);
    match kind {
        FieldType::Json => text.into_owned(),
        _ => serde_json::Value::from(text).to_string(),
    }
}

fn member(name: &str, values: &dyn Array, row: usize) -> String {
    format!("{}:{}", serde_json::Value::from(name), as_json(values, row))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

fn per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}

/// The date so many days after 1970-01-01. One beyond the year 262,000 stays a count of days.
fn date(days: i64) -> String {
    let date = as_datetime::<TimestampSecondType>(days.saturating_mul(86_400));
    date.map_or_else(|| days.to_string(), |date| date.date().to_string())
}

/// The time of day so many units after midnight.
fn clock(count: i64, unit: TimeUnit) -> String {
    let minute = 60 * per_second(unit);
    let (minutes, rest) = (count / minute, count % minute);
    let padding = if rest < minute / 6 { "0" } else { "" };
    let seconds = seconds(rest, unit);
    format!("{:02}:{:02}:{padding}{seconds}", minutes / 60, minutes % 60)
}

/// A count of units as seconds. A fraction has all the digits of its unit.
fn seconds(count: i64, unit: TimeUnit) -> String {
    let sign = if count < 0 { "-" } else { "" };
    let (count, second) = (count.unsigned_abs(), per_second(unit) as u64);
    let digits = second.ilog10() as usize;
    match (count / second, count % second) {
        (whole, 0) => format!("{sign}{whole}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction:0digits$}"),
    }
}

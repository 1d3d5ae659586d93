//! Typed tables in memory: where their boards are found, and how their values are spelt.

use std::sync::Arc;

use arrow_array::{
    builder::{MapBuilder, StringBuilder},
    types::*,
    *,
};
use arrow_schema::Field;

use crate::{
    CancelToken, Observer,
    input::{FieldType, Parser, Projection, ReadOptions, Reader, Source, Value, advice},
    reporter::Reporter,
};

const EASY: &str = "1 2 3/4 0 6/7 5 8";
const EASY_TILES: [i64; 9] = [1, 2, 3, 4, 0, 6, 7, 5, 8];

/// Panics with any failure, and allows no announcement.
struct Strict;

impl Observer for Strict {}

impl Reporter for Strict {
    fn note(&self, layout: &str) {
        panic!("a table in memory was announced as {layout}");
    }

    fn input_failed(&self, error: &anyhow::Error) {
        panic!("{error:#}");
    }
}

fn reader<N: AsRef<str>>(columns: Vec<(N, ArrayRef)>, options: ReadOptions) -> Reader {
    let table = RecordBatch::try_from_iter(columns).unwrap();
    let sources = vec![Source::Table(table)];
    Reader::new(sources, options, Arc::new(Strict), CancelToken::new())
}

/// Each row's board and any goal, or its fault.
fn read_with<N: AsRef<str>>(columns: Vec<(N, ArrayRef)>, options: ReadOptions) -> Vec<String> {
    let (mut reader, mut parser, mut rows) = (reader(columns, options), Parser::default(), vec![]);
    while let Some(chunk) = reader.next_chunk() {
        for record in &chunk.records {
            let item = chunk.parse(record, &mut parser);
            rows.push(match (&item.fault, &item.goal) {
                (Some(fault), _) => advice(fault),
                (None, Some(goal)) => format!("{} > {goal}", item.board),
                (None, None) => item.board.to_string(),
            });
        }
    }
    rows
}

fn read<N: AsRef<str>>(columns: Vec<(N, ArrayRef)>) -> Vec<String> {
    read_with(columns, ReadOptions::default())
}

fn strings(texts: &[&str]) -> ArrayRef {
    Arc::new(LargeStringArray::from(texts.to_vec()))
}

fn integers(numbers: &[i64]) -> ArrayRef {
    Arc::new(Int64Array::from(numbers.to_vec()))
}

fn lists_of(length: i32, items: ArrayRef) -> ArrayRef {
    let item = Field::new_list_field(items.data_type().clone(), true);
    Arc::new(FixedSizeListArray::new(item.into(), length, items, None))
}

fn structs(members: Vec<(&str, ArrayRef)>) -> ArrayRef {
    Arc::new(StructArray::try_from(members).unwrap())
}

#[test]
fn a_board_may_be_of_any_type_that_can_hold_one() {
    let floats = Float32Array::from_iter_values(EASY_TILES.map(|tile| tile as f32));
    let list = ListArray::from_iter_primitive::<Int64Type, _, _>([Some(EASY_TILES.map(Some))]);
    let columns: [ArrayRef; 9] = [
        strings(&[EASY]),
        Arc::new(BinaryArray::from_iter_values([EASY])),
        Arc::new(DictionaryArray::<Int8Type>::from_iter([EASY])),
        integers(&[123_406_758]),
        Arc::new(Float64Array::from(vec![123_406_758.0])),
        Arc::new(list),
        lists_of(9, Arc::new(floats)),
        lists_of(3, lists_of(3, integers(&EASY_TILES))),
        structs(vec![("tiles", strings(&[EASY]))]),
    ];
    for column in columns {
        let kind = column.data_type().clone();
        assert_eq!(
            read(vec![("id", integers(&[77])), ("x", column)]),
            [EASY],
            "{kind}"
        );
    }
}

#[test]
fn each_row_of_a_long_array_has_its_own_tiles() {
    let boards = super::boards(3, 5000, 1);
    let tiles = Vec::from_iter(
        boards
            .iter()
            .flat_map(|it| it.tiles())
            .map(|&tile| tile.into()),
    );
    let wanted = Vec::from_iter(boards.iter().map(ToString::to_string));
    for column in [
        lists_of(9, integers(&tiles)),
        lists_of(3, lists_of(3, integers(&tiles))),
    ] {
        assert!(read(vec![("board", column.slice(1, 4999))]) == wanted[1..]);
    }
}

#[test]
fn bad_numbers_have_the_faults_of_the_same_text() {
    for tiles in [
        &[1, 2, 3, 4, 0, 6, 7, 5, 5][..],
        &[1, 2, 3, 4, -1, 6, 7, 5, 8],
        &[1, 2, 3, 4, 65_536, 6, 7, 5, 8],
        &[1, 2, 3, 4, 5, 6, 7, 8, 9],
        &[1, 2, 3, 4, 5, 6, 7, 8],
        &[1, 2, 3, 4, 5, 0],
    ] {
        let as_text = read(vec![("board", strings(&[&format!("{tiles:?}")]))]);
        let list = lists_of(tiles.len() as i32, integers(tiles));
        assert_eq!(read(vec![("board", list)]), as_text);
        assert!(as_text[0].contains("tile"), "{as_text:?}");
    }
}

#[test]
fn numbered_columns_are_tiles_in_the_order_of_their_numbers() {
    let tiles = Vec::from_iter((1..15).chain([0, 15]));
    let mut columns =
        Vec::from_iter((0..16).map(|at| (format!("t{at}"), integers(&tiles[at..=at]))));
    columns.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(read(columns), ["1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15"]);
}

#[test]
fn rows_state_their_goals_and_shapes() {
    let board = || ("board", lists_of(6, integers(&[1, 2, 3, 4, 0, 5])));
    let sides = || [("rows", integers(&[3])), ("cols", integers(&[2]))];
    let goals = [
        ("goal", strings(&["012345"]), "0 1/2 3/4 5"),
        (
            "goal",
            lists_of(6, integers(&[0, 1, 2, 3, 4, 5])),
            "0 1/2 3/4 5",
        ),
        ("target", strings(&["first"]), "first"),
        (
            "meta",
            structs(vec![("goal", strings(&["first"]))]),
            "first",
        ),
    ];
    for (name, column, goal) in goals {
        let columns = [board(), (name, column)].into_iter().chain(sides());
        assert_eq!(read(columns.collect()), [format!("1 2/3 4/0 5 > {goal}")]);
    }
    let size = ("shape", lists_of(2, integers(&[2, 3])));
    let prose = ("task", structs(vec![("goal", strings(&["solve it"]))]));
    assert_eq!(read(vec![board(), size, prose]), ["1 2 3/4 0 5"]);
}

#[test]
fn options_apply_to_numbers_too() {
    let read = |tiles: &[i64], set: fn(&mut ReadOptions)| {
        let mut options = ReadOptions::default();
        set(&mut options);
        read_with(
            vec![("board", lists_of(6, integers(tiles)))],
            ReadOptions {
                size: "2x3".parse().ok(),
                ..options
            },
        )
    };
    assert_eq!(
        read(&[1, 2, 3, 4, -1, 5], |it| it.blank = Some("-1".into())),
        ["1 2 3/4 0 5"]
    );
    assert_eq!(
        read(&[4, 0, 1, 2, 3, 5], |it| it.positions = Some(true)),
        ["1 2 3/4 0 5"]
    );
}

#[test]
#[should_panic = "--delimiter applies only to files"]
fn an_option_of_files_is_refused() {
    let options = ReadOptions {
        delimiter: Some(b','),
        ..ReadOptions::default()
    };
    read_with(vec![("board", strings(&[EASY]))], options);
}

#[test]
fn a_column_named_board_is_the_board_whatever_it_holds() {
    let rows = read(vec![
        ("board", strings(&["?"])),
        ("other", strings(&[EASY])),
    ]);
    assert_eq!(rows, ["'?' is not a tile"]);
    let mut empty = reader(
        vec![("board", strings(&[])), ("id", integers(&[]))],
        ReadOptions::default(),
    );
    assert_eq!(empty.columns().0[0].name, "id");
    assert_eq!((empty.first_shape(), empty.records_left()), (None, Some(0)));
}

#[test]
fn a_long_table_is_counted_exactly_and_keeps_its_arrays() {
    let ids = Vec::from_iter(1..=10_000);
    let columns = vec![("id", integers(&ids)), ("board", strings(&[EASY; 10_000]))];
    let mut reader = reader(columns, ReadOptions::default());
    assert_eq!(
        (reader.expected_rows(), reader.records_left()),
        (Some(10_000), Some(10_000))
    );
    let field = reader.columns().0[0].field.clone().unwrap();
    assert_eq!(*field.data_type(), Int64Type::DATA_TYPE);
    let (mut projection, mut parser, mut left) = (
        Projection::new(vec!["id".into()]),
        Parser::default(),
        10_000,
    );
    while let Some(chunk) = reader.next_chunk() {
        left -= chunk.records.len();
        assert!(chunk.records.len() < 10_000);
        assert_eq!(
            (reader.expected_rows(), reader.records_left()),
            (Some(10_000), Some(left))
        );
        let mut first = None;
        for record in &chunk.records {
            chunk.parse(record, &mut parser);
            let parsed = chunk.parsed(record, &parser);
            let Some(Value::Arrow(array, row)) = projection.of(&parsed).get(0) else {
                panic!("the id has lost its type");
            };
            assert!(Arc::ptr_eq(first.get_or_insert(Arc::clone(array)), array));
            let id = cast::AsArray::as_primitive::<Int64Type>(array).value(row) as u64;
            assert_eq!((record.line, record.row), (id, id));
        }
    }
    assert_eq!(left, 0);
}

#[test]
fn every_type_is_spelt_without_loss() {
    use FieldType::{Json, String};
    let decimal = Decimal128Array::from(vec![-150]).with_precision_and_scale(38, 2);
    let mut map = MapBuilder::new(None, StringBuilder::new(), StringBuilder::new());
    map.keys().append_value("k\"");
    map.values().append_null();
    map.append(true).unwrap();
    let floats = || Arc::new(Float64Array::from(vec![f64::NEG_INFINITY, f64::NAN, 0.1]));
    let runs = RunArray::<Int32Type>::from_iter(["run"]);
    let instant = TimestampMillisecondArray::from(vec![-1]).with_timezone("Europe/Oslo");
    let cases: Vec<(ArrayRef, &str, FieldType)> = vec![
        (strings(&[""]), "", String),
        (strings(&["3.10"]), "3.10", String),
        (
            Arc::new(UInt64Array::from(vec![u64::MAX])),
            "18446744073709551615",
            Json,
        ),
        (Arc::new(Int8Array::from(vec![-128])), "-128", Json),
        (Arc::new(Float32Array::from(vec![0.1])), "0.1", Json),
        (floats(), "-inf", String),
        (lists_of(3, floats()), r#"["-inf","NaN",0.1]"#, Json),
        (Arc::new(BooleanArray::from(vec![true])), "true", Json),
        (Arc::new(decimal.unwrap()), "-1.50", Json),
        (
            Arc::new(BinaryArray::from_iter_values([b"\xff\x00"])),
            "ff00",
            String,
        ),
        (
            Arc::new(Date32Array::from(vec![19_786])),
            "2024-03-04",
            String,
        ),
        (
            Arc::new(TimestampNanosecondArray::from(vec![
                1_709_510_409_000_000_001,
            ])),
            "2024-03-04T00:00:09.000000001",
            String,
        ),
        (Arc::new(instant), "1969-12-31T23:59:59.999Z", String),
        (
            Arc::new(Time32SecondArray::from(vec![3_670])),
            "01:01:10",
            String,
        ),
        (
            Arc::new(DurationMillisecondArray::from(vec![-1_500])),
            "PT-1.500S",
            String,
        ),
        (
            Arc::new(DictionaryArray::<UInt16Type>::from_iter(["a"])),
            "a",
            String,
        ),
        (Arc::new(runs), "run", String),
        (
            structs(vec![("a", integers(&[1])), ("b", strings(&["\n"]))]),
            r#"{"a":1,"b":"\n"}"#,
            Json,
        ),
        (Arc::new(map.finish()), r#"{"k\"":null}"#, Json),
    ];
    for (array, wanted, kind) in cases {
        let (text, found_kind) = Value::Arrow(&array, 0).text().unwrap();
        assert_eq!((str::from_utf8(&text), found_kind), (Ok(wanted), kind));
        let null = new_null_array(array.data_type(), 1);
        assert!(Value::Arrow(&null, 0).text().is_none(), "{wanted}");
    }
}

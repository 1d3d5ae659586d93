//! Nothing that a file states is passed over, be it in a late record, a folder's name or metadata.

use std::{collections::HashMap, io::Write, sync::Arc};

use arrow_array::{ArrayRef, FixedSizeListArray, Int64Array, RecordBatch, StringArray};
use arrow_ipc::{
    CompressionType,
    writer::{FileWriter, IpcWriteOptions, StreamWriter},
};
use arrow_schema::{Field, Schema};

use crate::Folder;

const EASY: &str = "1 2 3/4 0 6/7 5 8";
/// One move from the goal `first`, and 21 from `last`.
const NEAR_FIRST: &str = "1 0 2/3 4 5/6 7 8";
/// One move from the goal as 2x8, and many as 4x4.
const LONG: [i64; 16] = [1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8];
const LONG_BOARD: &str = "1 2 3 4 5 6 7 0/9 10 11 12 13 14 15 8";

impl Folder {
    /// The last row's values in some columns.
    #[track_caller]
    fn last_row(&self, input: &str, columns: &str) -> String {
        let out = self
            .run(&format!("solve {input} --columns {columns}"), 0)
            .out;
        out.lines().last().unwrap().into()
    }
}

fn strings<'a>(texts: impl IntoIterator<Item = Option<&'a str>>) -> ArrayRef {
    Arc::new(StringArray::from_iter(texts))
}

fn list(tiles: &[i64]) -> ArrayRef {
    let items = Arc::new(Int64Array::from(tiles.to_vec()));
    let item = Field::new_list_field(arrow_schema::DataType::Int64, true);
    Arc::new(FixedSizeListArray::new(
        item.into(),
        tiles.len() as i32,
        items,
        None,
    ))
}

fn metadata(pairs: &[(&str, &str)]) -> HashMap<String, String> {
    (pairs.iter().map(|&(key, value)| (key.into(), value.into()))).collect()
}

/// A table of just boards, with metadata on their column and on the whole.
fn boards(column: ArrayRef, of_column: &[(&str, &str)], of_table: &[(&str, &str)]) -> RecordBatch {
    let field =
        Field::new("board", column.data_type().clone(), true).with_metadata(metadata(of_column));
    let schema = Schema::new_with_metadata(vec![field], metadata(of_table));
    RecordBatch::try_new(schema.into(), vec![column]).unwrap()
}

/// The table in every typed format, in batches of at most 1,001 rows.
fn in_each_format(table: &RecordBatch) -> Vec<Vec<u8>> {
    let starts = (0..table.num_rows()).step_by(1001);
    let batches = starts.map(|start| table.slice(start, 1001.min(table.num_rows() - start)));
    let lz4 = IpcWriteOptions::default().try_with_compression(Some(CompressionType::LZ4_FRAME));
    let mut file =
        FileWriter::try_new_with_options(Vec::new(), &table.schema(), lz4.unwrap()).unwrap();
    let mut stream = StreamWriter::try_new(Vec::new(), &table.schema()).unwrap();
    #[cfg(feature = "parquet")]
    let mut parquet =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), table.schema(), None).unwrap();
    for batch in batches {
        file.write(&batch).unwrap();
        stream.write(&batch).unwrap();
        #[cfg(feature = "parquet")]
        parquet
            .write(&batch)
            .and_then(|()| parquet.flush())
            .unwrap();
    }
    vec![
        file.into_inner().unwrap(),
        stream.into_inner().unwrap(),
        #[cfg(feature = "parquet")]
        parquet.into_inner().unwrap(),
    ]
}

#[track_caller]
fn assert_last_row(table: &RecordBatch, options: &str, columns: &str, wanted: &str) {
    let folder = Folder::new();
    for (format, bytes) in in_each_format(table).into_iter().enumerate() {
        let found = folder
            .write("table", bytes)
            .last_row(&format!("table {options}"), columns);
        assert_eq!(found, wanted, "format {format}");
    }
}

#[test]
fn a_tensor_has_its_shape() {
    let tensor = |tiles: &[i64], shape| {
        let kind = ("ARROW:extension:name", "arrow.fixed_shape_tensor");
        boards(
            list(tiles),
            &[kind, ("ARROW:extension:metadata", shape)],
            &[],
        )
    };
    assert_last_row(
        &tensor(&LONG, r#"{"shape":[2,8]}"#),
        "",
        "board",
        LONG_BOARD,
    );
    let by_columns = tensor(
        &[1, 4, 2, 0, 3, 5],
        r#"{"shape":[3,2],"permutation":[1,0]}"#,
    );
    assert_last_row(&by_columns, "", "board", "1 2 3/4 0 5");
    let folder = Folder::new();
    folder
        .write("table", &in_each_format(&by_columns)[0])
        .refuses("solve table --size 3x2", "its boards are 2x3");
}

#[test]
fn metadata_gives_a_shape_and_a_goal_unless_options_do() {
    let stated = [("tilesolve.shape", "2x3"), ("tilesolve.goal", "first")];
    let table = boards(list(&[1, 0, 2, 3, 4, 5]), &stated, &[]);
    assert_last_row(&table, "", "board,path_length", "1 0 2/3 4 5,1");
    assert_last_row(
        &table,
        "--size 3x2 --goal '1 0/2 3/4 5'",
        "board,path_length",
        "1 0/2 3/4 5,0",
    );
}

#[test]
fn an_index_of_pandas_is_a_column_unless_it_is_the_default() {
    let indexed = |range: &str| {
        let pandas = format!(r#"{{"index_columns": [{{"kind": "range", {range}}}]}}"#);
        boards(strings([Some(EASY); 1500]), &[], &[("pandas", &pandas)])
    };
    let named = indexed(r#""name": "id", "start": 100, "stop": 3100, "step": 2"#);
    assert_last_row(&named, "", "id", "3098");
    let folder = Folder::new();
    for range in [
        r#""name": null, "start": 0, "stop": 1500, "step": 1"#,
        r#""name": null, "start": 5, "stop": 9, "step": 1"#,
    ] {
        folder.write("table", &in_each_format(&indexed(range))[0]);
        assert!(!folder.run("solve table", 0).out.contains("index"));
    }
}

#[test]
fn so_is_one_in_the_json_of_pandas() {
    let folder = Folder::new();
    for (label, is_kept) in [("101", true), ("0", false)] {
        for json in [
            format!(r#"{{"board": {{"{label}": "{EASY}"}}}}"#),
            format!(r#"{{"columns": ["board"], "index": [{label}], "data": [["{EASY}"]]}}"#),
        ] {
            let index = folder
                .pipe(&json, "solve", 0)
                .rows()
                .remove(0)
                .remove("index");
            assert_eq!(index.as_deref(), is_kept.then_some(label), "{json}");
        }
    }
}

#[test]
fn a_category_of_truth_values_refuses_nothing() {
    let truths = Arc::new(arrow_array::BooleanArray::from(vec![true]));
    let category = Arc::new(arrow_array::Int8DictionaryArray::new(
        vec![0].into(),
        truths,
    ));
    let table = RecordBatch::try_from_iter([("board", strings([Some(EASY)])), ("x", category)]);
    assert_last_row(&table.unwrap(), "", "x", "true");
}

#[test]
fn a_goal_counts_however_late_it_comes_in_a_table() {
    let late = |goal| strings([None; 5000].into_iter().chain([Some(goal)]));
    let (name, values) = ("goal", late("first"));
    let present = Some((0..5001).map(|row| row == 5000).collect());
    let members = vec![Field::new(name, values.data_type().clone(), true)];
    let inner = arrow_array::StructArray::new(members.into(), vec![values], present);
    for column in [
        ("meta", Arc::new(inner) as ArrayRef),
        ("target", late("012345678")),
    ] {
        let table =
            RecordBatch::try_from_iter([("board", strings([Some(NEAR_FIRST); 5001])), column]);
        assert_last_row(&table.unwrap(), "", "path_length", "1");
    }
}

#[test]
fn pairs_of_rows_span_batches() {
    let rows = [Some(NEAR_FIRST), Some("012345678")].repeat(1001);
    assert_last_row(
        &boards(strings(rows), &[], &[]),
        "--pairs",
        "row,line,path_length",
        "1001,2001,1",
    );
}

#[test]
fn a_goal_a_shape_and_a_column_count_however_late_they_come_in_text() {
    let folder = Folder::new();
    let early = format!("{{\"board\": \"{EASY}\"}}\n").repeat(5000);
    for goal in [
        r#""goal": "first""#,
        r#""target": "012345678""#,
        r#""meta": {"goal": "first"}"#,
    ] {
        let text = format!("{early}{{\"board\": \"{NEAR_FIRST}\", {goal}}}\n");
        assert_eq!(
            folder
                .write("a.jsonl", &text)
                .last_row("a.jsonl", "path_length"),
            "1",
            "{goal}"
        );
        assert!(
            folder
                .pipe(&text, "solve --columns path_length", 0)
                .out
                .ends_with("\n1\n"),
            "{goal}"
        );
    }
    let late = format!(r#"{early}{{"board": {LONG:?}, "rows": 2, "cols": 8, "note": "mine"}}"#);
    assert_eq!(
        folder
            .write("a.jsonl", late)
            .last_row("a.jsonl", "path_length,note"),
        "1,mine"
    );
    let rows = format!("{EASY},\n").repeat(5000);
    folder.write(
        "a.csv",
        format!("board,target\n{rows}{NEAR_FIRST},012345678\n"),
    );
    assert_eq!(folder.last_row("a.csv", "path_length"), "1");
    folder.write(
        "a.json",
        format!(r#"{{"rows": 2, "cols": 8, "boards": [{LONG:?}]}}"#),
    );
    assert_eq!(folder.last_row("a.json", "board"), LONG_BOARD);
}

#[test]
fn a_field_beyond_the_header_is_kept_or_makes_its_row_invalid() {
    let folder = Folder::new();
    folder.write(
        "a.csv",
        format!("id,board\n1,{EASY}\n2,{EASY}\n3,{EASY},mine\n"),
    );
    assert_eq!(folder.last_row("a.csv", "input_1"), "mine");
    let rows = format!("1,{EASY}\n").repeat(5000);
    folder.write(
        "a.csv",
        format!("id,board\n{rows}2,{EASY},,\n3,{EASY},mine\n"),
    );
    let errors = folder.run("solve a.csv", 1).column("error");
    assert_eq!(
        errors[5000..],
        ["", "the row has 3 fields, but the table has 2 columns"]
    );
}

#[test]
fn the_names_of_folders_are_columns() {
    let folder = Folder::new();
    folder
        .write(
            "set/goal=0%201%202%2F3%204%205%2F6%207%208/model=3.10/a.txt",
            NEAR_FIRST,
        )
        .write("set/_SUCCESS", "done")
        .write("set/_notes/a.txt", "none")
        .write("set/r.csv.part", "row,sta");
    assert_eq!(folder.last_row("set", "row,path_length,model"), "1,1,3.10");
    folder.write(
        "b/size=2x3/by=__HIVE_DEFAULT_PARTITION__/a.txt",
        "1 2 3 4 0 5\n",
    );
    assert_eq!(folder.last_row("b", "board,by"), "1 2 3/4 0 5,");
    folder.write(
        "c/size=10/goal=first/a",
        &in_each_format(&boards(strings([Some(NEAR_FIRST)]), &[], &[]))[0],
    );
    assert_eq!(
        folder.last_row("c/size=10/goal=first/a", "path_length"),
        "1"
    );
    folder
        .write("d/goal=fast/a.txt", EASY)
        .refuses("solve d", "unknown goal 'fast'");
}

#[test]
fn archives_are_named_for_what_they_are() {
    let mut tar = vec![0; 512];
    tar[257..263].copy_from_slice(b"ustar\0");
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&tar).unwrap();
    let folder = Folder::new();
    for (bytes, name) in [
        (packer.finish().unwrap(), "a tar archive"),
        (b"BZh51AY&SY\0".to_vec(), "bzip2"),
        (b"\xfd7zXZ\0".to_vec(), "xz"),
        #[cfg(feature = "xlsx")]
        (workbooks::zipped(&[("arr_0.npy", "")]), ".npz"),
        #[cfg(feature = "xlsx")]
        (workbooks::zipped(&[("boards.txt", EASY)]), "a zip archive"),
    ] {
        let said = folder.write("input", bytes).run("solve input", 2).err;
        assert!(
            said.contains(name) && !said.contains("Excel") && !said.contains("--encoding"),
            "{said}"
        );
    }
}

#[test]
fn an_array_is_read_in_any_order_and_arrangement() {
    let npy = |header: &str, numbers: Vec<u8>| {
        [
            &b"\x93NUMPY\x01\0"[..],
            &(header.len() as u16).to_le_bytes(),
            header.as_bytes(),
            &numbers,
        ]
        .concat()
    };
    let header = |kind: &str, fortran: &str, shape: &str| {
        format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n")
    };
    let (easy, solved) = ([1u8, 2, 3, 4, 0, 6, 7, 5, 8], [1, 2, 3, 4, 5, 6, 7, 8, 0]);
    let by_cell = (0..9).flat_map(|cell| [vec![solved[cell]; 4999], vec![easy[cell]]].concat());
    let folder = Folder::new();
    for (header, numbers, options, wanted) in [
        (
            header(">i2", "False", "(9,)"),
            easy.iter().flat_map(|&it| [0, it]).collect(),
            "",
            "1,2",
        ),
        (
            header("|u1", "True", "(5000, 9)"),
            by_cell.collect(),
            "",
            "5000,2",
        ),
        (
            header("|u1", "False", "(6, 3)"),
            [solved, easy].concat(),
            "",
            "2,2",
        ),
        (
            header("|u1", "False", "(2, 9)"),
            [easy, easy].concat(),
            "--pairs",
            "1,0",
        ),
        (
            header("|u1", "False", "(2, 18)"),
            easy.repeat(4),
            "--pairs",
            "2,0",
        ),
    ] {
        folder.write("a.npy", npy(&header, numbers));
        assert_eq!(
            folder.last_row(&format!("a.npy {options}"), "row,path_length"),
            wanted,
            "{header}"
        );
    }
}

#[test]
#[cfg(feature = "parquet")]
fn a_page_that_fails_its_checksum_is_refused() {
    // pyarrow wrote this file with checksums, and with neither compression nor statistics.
    let mut bytes = std::fs::read(format!(
        "{}/tests/layouts/binary/checksums.parquet",
        crate::ROOT
    ))
    .unwrap();
    let folder = Folder::new();
    assert_eq!(
        folder
            .write("a.parquet", &bytes)
            .last_row("a.parquet", "path_length"),
        "1"
    );
    let at = bytes.windows(9).position(|it| it == b"123456708").unwrap();
    bytes.swap(at + 7, at + 8);
    folder
        .write("a.parquet", bytes)
        .refuses("solve a.parquet", "checksum");
}

#[cfg(feature = "xlsx")]
mod workbooks {
    use std::io::{Cursor, Write};

    use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

    use super::{EASY, Folder, NEAR_FIRST};

    pub fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (name, text) in members {
            archive.start_file(*name, stored).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    /// The XML of a sheet. A cell that starts with `=` is a formula with no saved value, and one
    /// that is just `=` has the empty string saved.
    fn sheet(rows: &[&[&str]], merged: &[&str]) -> String {
        let cell = |text: &&str| match text.strip_prefix('=') {
            _ if text.is_empty() => "<c/>".into(),
            Some("") => r#"<c t="str"><f>""</f><v></v></c>"#.into(),
            Some(formula) => format!("<c><f>{formula}</f><v></v></c>"),
            None => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        let row =
            |cells: &&[&str]| format!("<row>{}</row>", String::from_iter(cells.iter().map(cell)));
        let range = |range| format!(r#"<mergeCell ref="{range}"/>"#);
        format!(
            "<worksheet><sheetData>{}</sheetData><mergeCells>{}</mergeCells></worksheet>",
            String::from_iter(rows.iter().map(row)),
            String::from_iter(merged.iter().map(range))
        )
    }

    /// A folder with `a.xlsx`, which has a hidden sheet of one board, and then this one.
    fn with_workbook(rows: &[&[&str]], merged: &[&str]) -> Folder {
        const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        let link = |id: &str, kind: &str, target: &str| {
            format!(r#"<Relationship Id="{id}" Type="{KIND}/{kind}" Target="{target}"/>"#)
        };
        let links = |links: &[String]| format!("<Relationships>{}</Relationships>", links.concat());
        let sheets = r#"<sheet name="old" state="hidden" r:id="a"/><sheet name="now" r:id="b"/>"#;
        let folder = Folder::new();
        folder.write(
            "a.xlsx",
            zipped(&[
                ("[Content_Types].xml", "<Types/>"),
                (
                    "_rels/.rels",
                    &links(&[link("w", "officeDocument", "xl/workbook.xml")]),
                ),
                (
                    "xl/workbook.xml",
                    &format!(r#"<workbook xmlns:r="{KIND}"><sheets>{sheets}</sheets></workbook>"#),
                ),
                (
                    "xl/_rels/workbook.xml.rels",
                    &links(
                        &["a", "b"]
                            .map(|id| link(id, "worksheet", &format!("worksheets/{id}.xml"))),
                    ),
                ),
                ("xl/worksheets/a.xml", &sheet(&[&[EASY]], &[])),
                ("xl/worksheets/b.xml", &sheet(rows, merged)),
            ]),
        );
        folder
    }

    #[test]
    fn a_hidden_sheet_is_read_only_by_its_name() {
        let folder = with_workbook(&[&[NEAR_FIRST]], &[]);
        let run = folder.run("solve a.xlsx", 0);
        assert_eq!(run.column("board"), [NEAR_FIRST]);
        assert!(
            run.err.contains("the hidden sheet 'old' holds boards too"),
            "{}",
            run.err
        );
        assert_eq!(folder.last_row("a.xlsx --sheet 1", "board"), NEAR_FIRST);
        assert_eq!(folder.last_row("a.xlsx --sheet old", "board"), EASY);
    }

    #[test]
    fn a_merged_cell_covers_its_range() {
        let rows: [&[&str]; 5] = [
            &["Week three"],
            &["mine", "goal"],
            &[NEAR_FIRST, "first"],
            &[NEAR_FIRST],
            &[NEAR_FIRST],
        ];
        let folder = with_workbook(&rows, &["A1:B1", "B3:B4"]);
        assert_eq!(
            folder.run("solve a.xlsx", 0).column("path_length"),
            ["1", "1", "21"]
        );
    }

    #[test]
    fn a_formula_with_no_saved_value_makes_its_row_invalid() {
        let rows: [&[&str]; 4] = [
            &["board", "note"],
            &[EASY, "="],
            &[EASY, "=B2"],
            &["=A2", "x"],
        ];
        let errors = with_workbook(&rows, &[])
            .run("solve a.xlsx", 1)
            .column("error");
        let is_blamed = errors.iter().map(|error| error.contains("no saved value"));
        assert_eq!(Vec::from_iter(is_blamed), [false, true, true]);
        with_workbook(&[&["=A2"], &[EASY]], &[]).refuses("solve a.xlsx", "no saved value");
    }
}

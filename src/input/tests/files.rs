//! The reader on files: the columns that it looks ahead for, and files that change or break off.

use std::{
    fs,
    io::Write,
    path::Path,
    sync::{Arc, mpsc},
};

use arrow_array::{ArrayRef, RecordBatch, StringArray};

use crate::{
    CancelToken, Observer,
    input::{Parser, Projection, ReadOptions, Reader, Source},
    reporter::Reporter,
};

struct Failures(mpsc::Sender<String>);

impl Observer for Failures {}

impl Reporter for Failures {
    fn input_failed(&self, error: &anyhow::Error) {
        self.0.send(format!("{error:#}")).unwrap();
    }
}

fn reader(sources: Vec<Source>) -> (Reader, mpsc::Receiver<String>) {
    reader_within(sources, None)
}

fn reader_within(sources: Vec<Source>, memory: Option<u64>) -> (Reader, mpsc::Receiver<String>) {
    let (sender, failures) = mpsc::channel();
    let options = ReadOptions {
        memory,
        ..ReadOptions::default()
    };
    let reporter = Arc::new(Failures(sender));
    (
        Reader::new(sources, options, reporter, CancelToken::new()),
        failures,
    )
}

fn listed(path: &Path) -> Vec<Source> {
    Source::list(&[path.into()], &[]).unwrap()
}

/// The names of the columns, and of each that a record has beyond them.
fn columns_and_left_out(sources: Vec<Source>) -> (Vec<String>, Vec<String>) {
    let mut reader = reader(sources).0;
    let whole = reader
        .columns()
        .0
        .into_iter()
        .filter(|column| !column.is_part);
    let names = Vec::from_iter(whole.map(|column| column.name));
    let (mut projection, mut parser) = (Projection::new(names.clone()), Parser::default());
    let mut left_out = Vec::new();
    while let Some(chunk) = reader.next_chunk() {
        for record in &chunk.records {
            chunk.parse(record, &mut parser);
            left_out.extend(projection.of(&chunk.parsed(record, &parser)).left_out());
        }
    }
    (names, left_out)
}

#[test]
fn a_late_column_is_known_in_a_file_and_named_in_a_pipe() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let late = r#"{"board": "123456708", "goal": "first", "none": null, "note": {"by": "me"}}"#;
    fs::write(&file, "{\"board\": \"123456708\"}\n".repeat(9000) + late).unwrap();
    let note = vec!["note".to_owned()];
    assert_eq!(
        columns_and_left_out(listed(file.path())),
        (note.clone(), vec![])
    );
    let pipe = Source::File {
        path: file.path().into(),
        bytes: None,
        modified: None,
    };
    assert_eq!(columns_and_left_out(vec![pipe]), (vec![], note));
}

#[test]
fn ragged_rows_leave_no_column_out() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows = "1,123456708\n".repeat(9000);
    fs::write(
        &file,
        format!("id,board\n1,123456708\n2,123456708,x\n{rows}3,123456708,x,y\n"),
    )
    .unwrap();
    let (columns, left_out) = columns_and_left_out(listed(file.path()));
    assert_eq!(
        (columns, left_out.len()),
        (vec!["id".into(), "input_1".into()], 0)
    );
}

#[test]
fn no_record_comes_from_a_file_that_has_changed() {
    let changes: [fn(&fs::File); 3] = [
        |file| file.set_len(1_000_005).unwrap(),
        |file| file.set_len(9_000_000).unwrap(),
        |file| file.set_modified(std::time::UNIX_EPOCH).unwrap(),
    ];
    for change in changes {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["a.txt", "b.txt"].map(|name| folder.path().join(name));
        fs::write(&first, "123456708\n".repeat(200_000)).unwrap();
        fs::write(&second, "123456708\n").unwrap();
        let (mut reader, failures) = reader(listed(folder.path()));
        assert!(reader.next_chunk().unwrap().origin.name.ends_with("a.txt"));
        change(&fs::File::options().write(true).open(first).unwrap());
        assert!(reader.next_chunk().unwrap().origin.name.ends_with("b.txt"));
        assert_eq!(reader.findings.failures, 1);
        assert!(
            failures
                .recv()
                .unwrap()
                .ends_with("a.txt: it changed while it was being read")
        );
    }
}

#[test]
fn a_cut_gzip_gives_no_torn_record() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer
        .write_all("1 2 3\n4 5 6\n7 0 8\n".repeat(20_000).as_bytes())
        .unwrap();
    let packed = packer.finish().unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for length in 200_000..200_018 {
        fs::write(&file, &packed[..length]).unwrap();
        let ((mut reader, failures), mut parser) = (reader(listed(file.path())), Parser::default());
        assert!(reader.peek().is_some());
        while let Some(chunk) = reader.next_chunk() {
            assert!(
                chunk
                    .records
                    .iter()
                    .all(|it| chunk.parse(it, &mut parser).fault.is_none())
            );
        }
        assert!(failures.recv().unwrap().contains("cut short"));
    }
}

#[test]
fn a_batch_of_feather_is_refused_before_it_is_unpacked() {
    use arrow_ipc::{
        CompressionType,
        writer::{FileWriter, IpcWriteOptions},
    };

    let boards: ArrayRef = Arc::new(StringArray::from(vec!["123456708"; 500_000]));
    let table = RecordBatch::try_from_iter([("board", boards)]).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let lz4 = IpcWriteOptions::default().try_with_compression(Some(CompressionType::LZ4_FRAME));
    let mut writer =
        FileWriter::try_new_with_options(file.as_file(), &table.schema(), lz4.unwrap()).unwrap();
    writer.write(&table).and_then(|()| writer.finish()).unwrap();
    let (mut reader, failures) = reader_within(listed(file.path()), Some(8 << 20));
    assert!(reader.peek().is_none() && failures.try_recv().unwrap().contains("--memory"));
    let (mut reader, _) = reader_within(listed(file.path()), Some(32 << 20));
    assert!(reader.peek().is_some() && reader.records_left() == Some(500_000));
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_stays_within_its_memory_or_is_refused() {
    use parquet::{arrow::ArrowWriter, file::properties::WriterProperties};

    let column = |text: &dyn Fn(usize) -> String| -> ArrayRef {
        Arc::new(StringArray::from_iter_values((0..600).map(text)))
    };
    let boards = || ("board".to_owned(), column(&|_| "123456708".into()));
    let long = |index: usize| {
        (
            "reply".to_owned(),
            column(&|row| format!("{:x<40000}", row % index)),
        )
    };
    let wide = (0..400).map(|index| {
        (
            format!("note {index}"),
            column(&|row| format!("{row:x<60}")),
        )
    });
    let wide = Vec::from_iter(wide.chain([boards()]));
    // The columns, the rows of a page, and whether 8 MiB are enough.
    for (columns, page_rows, fits) in [
        (vec![boards(), long(600)], 4, true),
        (vec![boards(), long(2)], 600, true),
        (vec![boards(), long(600)], 600, false),
        (wide, 600, false),
    ] {
        let (table, file) = (
            RecordBatch::try_from_iter(columns).unwrap(),
            tempfile::NamedTempFile::new().unwrap(),
        );
        let page_bytes = if fits { 1 << 18 } else { 1 << 30 };
        let properties = WriterProperties::builder()
            .set_write_batch_size(page_rows)
            .set_data_page_size_limit(page_bytes)
            .set_dictionary_page_size_limit(page_bytes);
        let mut writer =
            ArrowWriter::try_new(file.as_file(), table.schema(), Some(properties.build())).unwrap();
        writer.write(&table).unwrap();
        writer.close().unwrap();
        let (mut reader, failures) = reader_within(listed(file.path()), Some(8 << 20));
        let chunks = Vec::from_iter(std::iter::from_fn(|| reader.next_chunk()));
        if fits {
            assert_eq!(chunks.iter().map(|it| it.records.len()).sum::<usize>(), 600);
            assert!(
                chunks
                    .iter()
                    .all(|chunk| (40_000..2 << 20).contains(&chunk.bytes()))
            );
        } else {
            assert!(chunks.is_empty() && failures.try_recv().unwrap().contains("--memory"));
        }
    }
}

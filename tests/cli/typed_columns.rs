//! Random Arrow columns come out of Parquet with the types and the values that they went in with.

use std::{fs::File, sync::Arc};

use arrow_array::{types::*, *};
use arrow_buffer::{NullBuffer, OffsetBuffer, i256};
use arrow_schema::Field;
use arrow_select::concat::concat_batches;
use parquet::arrow::{ArrowWriter, arrow_reader::ParquetRecordBatchReaderBuilder};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{RngCore, SeedableRng},
};

use crate::Folder;

/// The kinds of column that hold no other, and all of them.
const FLAT_KINDS: usize = 24;
const KINDS: usize = FLAT_KINDS + 4;
const TEXTS: [&str; 10] = [
    "",
    "3.10",
    "3.1",
    "007",
    "12",
    "NA",
    "null",
    " a,\"b\"\n",
    "é✓\0",
    "[1]",
];
const FLOATS: [f64; 6] = [
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
    -0.0,
    0.1,
    5e-324,
];

struct Random(ChaCha8Rng);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0.next_u64() as usize % end
    }

    /// Bits that, cut to any width, are often the least or the greatest number.
    fn bits(&mut self) -> u64 {
        let sign = 1 << [7, 15, 31, 63][self.below(4)];
        [
            0,
            u64::MAX,
            sign,
            sign - 1,
            self.0.next_u64(),
            self.0.next_u64(),
        ][self.below(6)]
    }

    fn float(&mut self) -> f64 {
        let any = f64::from_bits(self.0.next_u64());
        FLOATS
            .get(self.below(2 * FLOATS.len()))
            .map_or(any, |it| *it)
    }

    fn text(&mut self) -> &'static str {
        TEXTS[self.below(TEXTS.len())]
    }

    fn bytes(&mut self) -> Vec<u8> {
        self.0.next_u64().to_le_bytes()[..self.below(9)].to_vec()
    }

    /// An array of which none, some or all of the values are null.
    fn array<A: FromIterator<Option<T>>, T>(
        &mut self,
        rows: usize,
        value: fn(&mut Self) -> T,
    ) -> A {
        let nulls = [0, 1, 1, 1, 1, 2, 2, 4][self.below(8)];
        (0..rows)
            .map(|_| (self.below(4) >= nulls).then(|| value(self)))
            .collect()
    }

    fn nulls(&mut self, rows: usize) -> Option<NullBuffer> {
        Some((0..rows).map(|_| self.below(4) > 0).collect())
    }

    /// A column to put inside another that may still hold so many `levels`.
    fn inner(&mut self, name: &str, rows: usize, levels: usize) -> (Arc<Field>, ArrayRef) {
        let kind = self.below(if levels > 0 { KINDS } else { FLAT_KINDS });
        let array = self.column(kind, rows, levels.saturating_sub(1));
        (
            Field::new(name, array.data_type().clone(), true).into(),
            array,
        )
    }

    fn column(&mut self, kind: usize, rows: usize, levels: usize) -> ArrayRef {
        macro_rules! of {
            ($array:ty, $value:expr) => {
                self.array::<$array, _>(rows, $value)
            };
        }
        match kind {
            0 => Arc::new(of!(Int8Array, |it| it.bits() as i8)),
            1 => Arc::new(of!(Int16Array, |it| it.bits() as i16)),
            2 => Arc::new(of!(Int32Array, |it| it.bits() as i32)),
            3 => Arc::new(of!(Int64Array, |it| it.bits() as i64)),
            4 => Arc::new(of!(UInt8Array, |it| it.bits() as u8)),
            5 => Arc::new(of!(UInt16Array, |it| it.bits() as u16)),
            6 => Arc::new(of!(UInt32Array, |it| it.bits() as u32)),
            7 => Arc::new(of!(UInt64Array, Self::bits)),
            8 => Arc::new(of!(Float32Array, |it| it.float() as f32)),
            9 => Arc::new(of!(Float64Array, Self::float)),
            10 => Arc::new(of!(BooleanArray, |it| it.below(2) == 0)),
            11 => Arc::new(of!(StringArray, Self::text)),
            12 => Arc::new(of!(LargeStringArray, Self::text)),
            13 => Arc::new(of!(StringViewArray, Self::text)),
            14 => Arc::new(of!(BinaryArray, Self::bytes)),
            15 => {
                let array = of!(Decimal128Array, |it| i128::from(it.bits() as i64) << 40);
                Arc::new(array.with_precision_and_scale(38, 9).unwrap())
            }
            16 => {
                let array = of!(Decimal256Array, |it| i256::from_parts(it.bits().into(), 1));
                Arc::new(array.with_precision_and_scale(60, 2).unwrap())
            }
            17 => {
                let array = of!(TimestampNanosecondArray, |it| it.bits() as i64);
                Arc::new(array.with_timezone("Europe/Oslo"))
            }
            18 => Arc::new(of!(TimestampMillisecondArray, |it| it.bits() as i64)),
            19 => Arc::new(of!(Date32Array, |it| it.bits() as i32)),
            20 => Arc::new(of!(DurationMicrosecondArray, |it| it.bits() as i64)),
            21 => Arc::new(of!(DictionaryArray<Int8Type>, Self::text)),
            22 => Arc::new(of!(DictionaryArray<UInt32Type>, Self::text)),
            23 => Arc::new(NullArray::new(rows)),
            24 | 25 => {
                let lengths = Vec::from_iter((0..rows).map(|_| self.below(4)));
                let (field, items) = self.inner("item", lengths.iter().sum(), levels);
                let nulls = Some(
                    lengths
                        .iter()
                        .map(|&it| it > 0 || self.below(2) == 0)
                        .collect(),
                );
                match kind {
                    24 => Arc::new(ListArray::new(
                        field,
                        OffsetBuffer::from_lengths(lengths),
                        items,
                        nulls,
                    )),
                    _ => Arc::new(LargeListArray::new(
                        field,
                        OffsetBuffer::from_lengths(lengths),
                        items,
                        nulls,
                    )),
                }
            }
            26 => {
                let (field, items) = self.inner("item", 2 * rows, levels);
                Arc::new(FixedSizeListArray::new(field, 2, items, self.nulls(rows)))
            }
            _ => {
                let members = ["a", "b"].map(|name| self.inner(name, rows, levels));
                let (fields, arrays): (Vec<_>, _) = members.into_iter().unzip();
                Arc::new(StructArray::new(fields.into(), arrays, self.nulls(rows)))
            }
        }
    }
}

fn read(folder: &Folder, name: &str) -> RecordBatch {
    let file = File::open(folder.path(name)).unwrap();
    let builder = ParquetRecordBatchReaderBuilder::try_new(file).unwrap();
    let schema = builder.schema().clone();
    let reader = builder.with_batch_size(1 << 20).build().unwrap();
    concat_batches(&schema, &Vec::from_iter(reader.map(Result::unwrap))).unwrap()
}

#[test]
fn random_columns_pass_through_solve_verify_shards_and_merge_unchanged() {
    for (seed, rows) in [1, 2, 7, 30, 30, 100, 100, 1500].into_iter().enumerate() {
        let mut random = Random(ChaCha8Rng::seed_from_u64(seed as u64));
        let same = |text| -> ArrayRef { Arc::new(StringArray::from(vec![text; rows])) };
        let mut columns = vec![
            ("board".to_owned(), same("123456708")),
            ("moves".into(), same("r")),
        ];
        columns
            .extend((0..KINDS).map(|kind| (format!("kind {kind}"), random.column(kind, rows, 1))));
        let columns = columns.into_iter().map(|(name, array)| (name, array, true));
        let table = RecordBatch::try_from_iter_with_nullable(columns).unwrap();

        let folder = Folder::new();
        let file = File::create(folder.path("in.parquet")).unwrap();

        let mut writer = ArrowWriter::try_new(file, table.schema(), None).unwrap();
        let first = random.below(rows);
        for group in [table.slice(0, first), table.slice(first, rows - first)] {
            writer.write(&group).and_then(|()| writer.flush()).unwrap();
        }
        writer.close().unwrap();

        folder.run("solve in.parquet -o solved.parquet", 0);
        folder.run("verify in.parquet -o verified.parquet", 0);
        for shard in 0..3 {
            folder.run(
                &format!("solve in.parquet --shard {shard}/3 -o {shard}.parquet"),
                0,
            );
        }
        folder.run("merge 0.parquet 1.parquet 2.parquet -o merged.parquet", 0);

        let given = read(&folder, "in.parquet");
        for name in ["solved.parquet", "verified.parquet", "merged.parquet"] {
            let result = read(&folder, name);
            for (field, column) in given.schema().fields().iter().zip(given.columns()).skip(2) {
                let found = result.column_by_name(field.name());
                assert_eq!(found, Some(column), "seed {seed}, {name}, {}", field.name());
            }
        }
    }
}

#[test]
fn our_texts_are_stored_as_text_whether_or_not_they_repeat() {
    // End to end, the texts of each of these sets look like one text that repeats.
    let one = ("123456708", Some("r"));
    let two = ("123456078", Some("rr"));
    let (solved, unsolvable) = (("123456780", Some("")), ("213456780", None));
    for set in [&[one][..], &[one, two, solved], &[solved, unsolvable]] {
        let (boards, moves): (Vec<_>, Vec<_>) = set.repeat(300).into_iter().unzip();
        let folder = Folder::new();
        std::fs::write(folder.path("in.txt"), boards.join("\n")).unwrap();
        folder.run("solve in.txt -o out.parquet", 0);
        let result = read(&folder, "out.parquet");
        let column = |name| result.column_by_name(name).unwrap().as_ref();
        assert_eq!(
            column("goal"),
            &StringArray::from(vec!["last"; moves.len()])
        );
        assert_eq!(column("moves"), &StringArray::from(moves));
    }
}

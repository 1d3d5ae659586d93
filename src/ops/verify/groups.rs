//! The groups of `verify --by`.

use std::sync::Arc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use crate::{
    analysis::{Grade, GroupGrades},
    board::Tile,
    input::FieldType,
    output::{Cells, Row},
    system::{Budget, Lease},
};

const MOST_GROUPS: usize = 100_000;
const TOO_MANY: &str =
    "--by makes more than 100,000 groups; leave it out to get a row for each answer";

/// In a key, these bytes end a value and stand for null. No UTF-8 text holds them.
const VALUE_END: u8 = 0xff;
const NULL: u8 = 0xfe;

/// One worker's sums for each group. A value counts as its text, so that `1` and `"1"` are one
/// group, and `3.1` and `3.10` are two.
pub struct Groups {
    sums: FxHashMap<Vec<u8>, GroupGrades>,
    key: Key,
    memory: Lease,
}

/// The values of one row, end to end.
struct Key(Vec<u8>);

impl Groups {
    pub fn new(budget: &Arc<Budget>) -> Self {
        Self {
            sums: FxHashMap::default(),
            key: Key(Vec::new()),
            memory: budget.lease(),
        }
    }

    /// Adds the grade to the group that the row's values name, or says why there is no room for it.
    pub fn add(&mut self, values: &impl Row, grade: &Grade) -> Result<(), String> {
        /// What a group takes by the time that its line of the table is written.
        const BYTES_PER_GROUP: usize = 1200;
        const COPIES_OF_A_KEY: usize = 6;
        self.key.0.clear();
        values.write(&mut self.key);
        if let Some(sums) = self.sums.get_mut(&self.key.0) {
            sums.add(&GroupGrades::of(grade));
            return Ok(());
        }
        let bytes =
            self.memory.bytes() + (BYTES_PER_GROUP + COPIES_OF_A_KEY * self.key.0.len()) as u64;
        if self.sums.len() == MOST_GROUPS {
            return Err(TOO_MANY.into());
        }
        self.memory.keep(bytes, "the groups of --by")?;
        self.sums.insert(self.key.0.clone(), GroupGrades::of(grade));
        Ok(())
    }

    /// The values and the sums of each group, over all workers.
    pub fn combine(
        all: impl Iterator<Item = Self>,
    ) -> Result<Vec<(Vec<Option<String>>, GroupGrades)>> {
        let mut combined = FxHashMap::<Vec<u8>, GroupGrades>::default();
        for (key, sums) in all.flat_map(|groups| groups.sums) {
            combined.entry(key).or_default().add(&sums);
        }
        ensure!(combined.len() <= MOST_GROUPS, TOO_MANY);
        let values = |key: Vec<u8>| {
            let texts = key[..key.len() - 1].split(|&byte| byte == VALUE_END);
            Vec::from_iter(
                texts.map(|text| (text != [NULL]).then(|| String::from_utf8_lossy(text).into())),
            )
        };
        Ok(combined
            .into_iter()
            .map(|(key, sums)| (values(key), sums))
            .collect())
    }
}

impl Cells for Key {
    fn null(&mut self) {
        self.word(|out| out.push(NULL));
    }

    fn integer(&mut self, number: u64) {
        self.text(
            itoa::Buffer::new().format(number).as_bytes(),
            FieldType::Json,
        );
    }

    fn real(&mut self, number: f64) {
        self.text(number.to_string().as_bytes(), FieldType::Json);
    }

    fn word(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.0);
        self.0.push(VALUE_END);
    }

    fn text(&mut self, text: &[u8], _: FieldType) {
        self.word(|out| out.extend_from_slice(String::from_utf8_lossy(text).as_bytes()));
    }

    fn tiles(&mut self, _: Option<&[Tile]>) {
        unreachable!("verify has no column of tiles");
    }
}

//! Checks that some files are all the shards of one run, and finished.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{Identity, RunRecord, Shard};
use crate::input::Source;

/// The shards of one run, checked against each other.
pub struct Shards {
    pub identity: Identity,
    /// By index.
    pub files: Vec<ShardFile>,
    pub rows: u64,
    pub has_trouble: bool,
}

pub struct ShardFile {
    pub path: PathBuf,
    /// `None` while its run is unfinished.
    rows: Option<u64>,
    /// The sum that its record gives, unless that is of format 1.
    pub crc: Option<u32>,
}

impl ShardFile {
    /// The message for a file that is not what its run wrote.
    pub fn changed(&self) -> String {
        format!("{} has changed since its run", self.path.display())
    }

    pub fn unreadable(&self) -> String {
        format!("cannot read {}", self.path.display())
    }
}

impl Shards {
    /// If a record may have several rows: the column that numbers them, and the first one's number.
    pub fn counter(&self) -> Option<(usize, u64)> {
        const COUNTERS: [(&str, &str, u64); 2] =
            [("each-state", "step", 0), ("solutions", "solution", 1)];
        let Identity {
            settings, columns, ..
        } = &self.identity;
        let (_, column, first) = COUNTERS
            .into_iter()
            .find(|it| settings.contains_key(it.0))?;
        let place = columns
            .iter()
            .position(|name| name.eq_ignore_ascii_case(column))?;
        Some((place, first))
    }

    pub fn check(sources: &[Source]) -> Result<Self> {
        let mut first: Option<(RunRecord, PathBuf)> = None;
        let mut found = BTreeMap::new();
        let mut unfinished = Vec::new();
        let mut has_trouble = false;
        for path in outputs_among(sources)? {
            let name = path.display();
            let record = RunRecord::load(&path)?;
            let record = record.with_context(|| {
                format!("{name} is not a shard: there is no run record {name}.run beside it")
            })?;
            ensure!(
                !record.identity.settings.contains_key(Identity::METHODS),
                "{name} is not a shard: it holds the rows of a comparison"
            );
            let shard = record.identity.shard;
            has_trouble |= record.has_trouble;
            match record.end {
                Some(end) => ensure!(
                    path.metadata().is_ok_and(|file| file.len() == end.bytes),
                    "{name} (shard {shard}) has changed since its run"
                ),
                None => unfinished.push(format!("{name} (shard {shard})")),
            }
            if let Some((first, first_path)) = &first
                && let Some(difference) = difference(first, &record)
            {
                bail!(
                    "{name} is from another run than {}: it was run {difference}",
                    first_path.display()
                );
            }
            let last_mark = record.marks.all().last();
            let file = ShardFile {
                path: path.clone(),
                rows: record.end.map(|end| end.rows),
                crc: last_mark.map(|mark| mark.crc),
            };
            if let Some(twin) = found.insert(shard.index, file) {
                bail!(
                    "shard {shard} is given twice, as {} and as {name}",
                    twin.path.display()
                );
            }
            first.get_or_insert((record, path));
        }
        let (first, _) = first.context("there are no shards to merge")?;
        let count = first.identity.shard.count;
        let missing = (0..count).filter(|index| !found.contains_key(index));
        let missing = missing.map(|index| format!("shard {index}/{count}"));
        let listed = |fault, shards: Vec<String>| match shards.is_empty() {
            true => String::new(),
            false => format!("{fault}: {}; ", shards.join(", ")),
        };
        let faults =
            listed("missing", missing.take(100).collect()) + &listed("unfinished", unfinished);
        let is_to_do = |index: &u64| found.get(index).is_none_or(|file| file.rows.is_none());
        let to_do = (0..count).filter(is_to_do).take(10_000);
        ensure!(
            faults.is_empty(),
            "cannot merge; {faults}run these shard numbers again with --resume: {}",
            Vec::from_iter(to_do.map(|index| index.to_string())).join(",")
        );

        let shares = found.values().filter_map(|file| file.rows);
        let rows = shares.fold(0, u64::saturating_add);
        for (&index, file) in &found {
            let share = Shard { index, count }.share_of(rows);
            let name = file.path.display();
            ensure!(
                file.rows == Some(share),
                "{name} does not have its share of the rows"
            );
        }
        Ok(Self {
            identity: first.identity,
            files: found.into_values().collect(),
            rows,
            has_trouble,
        })
    }
}

/// The outputs that these files belong to. A shard that is unfinished has only `FILE.run` and
/// `FILE.part`, and no `FILE` yet.
fn outputs_among(sources: &[Source]) -> Result<Vec<PathBuf>> {
    let files = sources.iter().map(|source| {
        let path = source.regular_file();
        path.with_context(|| format!("{} is not a regular file", source.name()))
    });
    let files = files.collect::<Result<Vec<&Path>>>()?;
    let output_of = |file: &Path| {
        let output = file.with_extension("");
        let is_beside_it = file
            .extension()
            .is_some_and(|it| it == "run" || it == "part");
        (is_beside_it && RunRecord::path_for(&output).exists()).then_some(output)
    };
    let named = files.iter().filter(|it| output_of(it).is_none());
    let mut outputs = Vec::from_iter(named.map(PathBuf::from));
    let mut known = BTreeSet::from_iter(outputs.clone());
    let others = files.iter().filter_map(|file| output_of(file));
    outputs.extend(others.filter(|output| known.insert(output.clone())));
    Ok(outputs)
}

/// How `other` was run, if not like `first`.
fn difference(first: &RunRecord, other: &RunRecord) -> Option<String> {
    let count = other.identity.shard.count;
    let both_ended = first.end.is_some() && other.end.is_some();
    let searches = match [first, other].map(|it| it.identity.outdated_searches()) {
        [None, Some(how)] => Some(how.to_owned()),
        [Some(how), None] => Some(format!("by this release, and the other {how}")),
        _ => None,
    };
    (first.identity.difference(&other.identity))
        .or(searches)
        .or_else(|| {
            (first.identity.shard.count != count).then(|| format!("as one of {count} shards"))
        })
        .or_else(|| (both_ended && first.read != other.read).then(|| "on other input".into()))
}

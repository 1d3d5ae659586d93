//! The run record, `FILE.run`: what makes a run the same run, and how far it has come.
//!
//! It is JSON lines. The first holds the format's version and the run's [`Identity`]. Each later
//! one is a [`Note`], appended *before* the rows that it speaks of, so a kill at any moment leaves
//! a record that covers the file. A torn last line is ignored.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, ErrorKind::*, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{
    Fingerprint, Shard,
    marks::{Mark, Marks},
};
use crate::{
    output::{
        Format, create_like,
        paths::{followed, hidden_beside, part_of, with_suffix},
        sync,
    },
    search::checkpoint::Checkpoint,
    system::{close, lock},
};

/// [`super::migrate`] reads the earlier ones.
const VERSION: u32 = 3;

/// A file that only has the name of a run record.
#[derive(Debug, thiserror::Error)]
#[error("tilesolve did not write it")]
pub struct NotARecord;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// The options that shape the rows. Those at their defaults are left out, so that a new option
    /// changes no old record.
    pub settings: BTreeMap<String, String>,
    pub format: Format,
    pub columns: Vec<String>,
    pub inputs: Vec<Fingerprint>,
    pub shard: Shard,
    /// Whether the run began under format 1 or 2, whose rules for columns it keeps to its end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_migrated: bool,
    /// Whether the run began after A* came to prefer the greatest g, and weights to be exact.
    #[serde(default)]
    pub has_exact_searches: bool,
}

/// A sum over the first `rows` records of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputSum {
    pub rows: u64,
    pub sum: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct End {
    pub rows: u64,
    pub bytes: u64,
}

/// Finished rows that wait for an earlier one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Held {
    pub first: u64,
    /// How many places they take. Formats 1 and 2 do not say.
    #[serde(default)]
    pub count: u64,
    /// The rows, or for a binary format their Base64.
    pub text: String,
}

impl Held {
    pub fn new(places: &Range<u64>, rows: &[u8], format: Format) -> Self {
        Self {
            first: places.start,
            count: places.end - places.start,
            text: match format.is_binary() {
                true => BASE64_STANDARD.encode(rows),
                false => String::from_utf8_lossy(rows).into(),
            },
        }
    }

    pub fn places(&self) -> Range<u64> {
        self.first..self.first.saturating_add(self.count)
    }

    pub fn rows(&self, format: Format) -> Result<Vec<u8>> {
        match format.is_binary() {
            true => (BASE64_STANDARD.decode(&self.text)).context("the run record is damaged"),
            false => Ok(self.text.clone().into()),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Note {
    Read(InputSum),
    /// In an unordered run, the places of the next rows of the file, each run of them as its start and end.
    Wrote(Vec<[u64; 2]>),
    /// Where the next pieces of the file end.
    Marks(Vec<Mark>),
    Held(Held),
    /// How far the search of a hard board has come, after a sum of that board.
    Search(u64, Checkpoint),
    /// An input failed before this place. The rows from here on belong elsewhere once it is mended.
    Gap(u64),
    /// The inputs that gave records before the gap, each with the place after its last.
    InputEnds(Vec<(String, u64)>),
    /// A row is `invalid` or `limit`.
    Trouble,
    Finished(End),
}

#[derive(Serialize, Deserialize)]
struct Head<T> {
    tilesolve_run: u32,
    #[serde(flatten)]
    rest: T,
}

/// A record with all its notes applied.
pub struct RunRecord {
    /// The format that it was read from.
    pub(super) version: u32,
    pub identity: Identity,
    pub read: InputSum,
    pub(super) wrote: Vec<Range<u64>>,
    pub(super) marks: Marks,
    pub(super) held: BTreeMap<u64, Held>,
    pub(super) searches: BTreeMap<u64, Checkpoint>,
    pub(super) gap: Option<u64>,
    input_ends: Vec<(String, u64)>,
    /// Also those that were not loaded.
    pub(super) has_held_rows: bool,
    pub has_trouble: bool,
    pub end: Option<End>,
}

/// The open end of a record. It closes at the first failed write, which may have torn a line.
#[derive(Debug)]
pub(super) struct Journal {
    path: PathBuf,
    /// Or why that write failed.
    file: Mutex<Result<File, String>>,
}

impl Note {
    pub fn wrote(places: &[Range<u64>]) -> Self {
        Self::Wrote(places.iter().map(|it| [it.start, it.end]).collect())
    }
}

pub(super) fn extend_places(all: &mut Vec<Range<u64>>, more: Range<u64>) {
    match all.last_mut() {
        Some(last) if last.end == more.start => last.end = more.end,
        _ => all.push(more),
    }
}

fn lines<'a, T: Serialize + 'a>(values: impl IntoIterator<Item = &'a T>) -> String {
    values
        .into_iter()
        .map(|value| serde_json::to_string(value).expect("the keys are strings") + "\n")
        .collect()
}

impl Identity {
    /// The setting that only a comparison has: how many rows there are for each record.
    pub const METHODS: &str = "methods";

    pub(super) fn has_a_stream(&self) -> bool {
        self.inputs.iter().any(|input| input.xxh3.is_none())
    }

    /// The first way, shards aside, in which this run is not the `earlier` one.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
        let with = |identity: &Self, flag: &String| match identity.settings.get(flag) {
            Some(value) => format!("with {}", format!("--{flag} {value}").trim_end()),
            None => format!("without --{flag}"),
        };
        let mut flags = self.settings.keys().chain(earlier.settings.keys());
        let pairs = || self.inputs.iter().zip(&earlier.inputs);
        let shows_names = self.columns.iter().any(|column| column == "source");
        if let Some(flag) =
            flags.find(|&flag| self.settings.get(flag) != earlier.settings.get(flag))
        {
            Some(format!("{}, not {}", with(earlier, flag), with(self, flag)))
        } else if self.format != earlier.format {
            Some("with another --format".into())
        } else if self.inputs.len() != earlier.inputs.len() {
            Some(format!(
                "on {} inputs, not {}",
                earlier.inputs.len(),
                self.inputs.len()
            ))
        } else if let Some((now, _)) = pairs().find(|(now, then)| now.xxh3 != then.xxh3) {
            Some(format!("on other input than what {} holds", now.name))
        } else if self.columns != earlier.columns {
            Some(format!("with the columns {}", earlier.columns.join(",")))
        } else {
            let renamed = pairs().find(|(now, then)| shows_names && now.name != then.name);
            renamed.map(|(now, then)| {
                format!(
                    "on {}, not {}, and the source column shows it",
                    then.name, now.name
                )
            })
        }
    }
}

impl RunRecord {
    /// A record stands beside the file itself, so that it is found through any symbolic link. One
    /// of format 1 may stand beside the link.
    pub fn path_for(output: &Path) -> PathBuf {
        let as_named = Some(with_suffix(output, "run")).filter(|path| path.exists());
        as_named.unwrap_or_else(|| with_suffix(&followed(output), "run"))
    }

    /// Whether the rows that it speaks of are in `FILE.part`, and not in the file itself.
    pub(super) fn is_of_a_part(&self) -> bool {
        self.end.is_none() && self.version >= 3
    }

    /// The file that holds the rows of this run on `output`.
    pub fn rows_file(&self, output: &Path) -> PathBuf {
        match self.is_of_a_part() {
            true => part_of(output),
            false => output.to_owned(),
        }
    }

    /// Whether it is unfinished, and has done work that another run would destroy.
    pub fn has_unfinished_work(&self, output: &Path) -> bool {
        let has_rows = fs::metadata(self.rows_file(output)).is_ok_and(|file| file.len() > 0);
        self.end.is_none() && (has_rows || self.has_held_rows || !self.searches.is_empty())
    }

    /// If an input failed in this run, takes the inputs as they are `now`, since mending changes
    /// them. Returns how many places come before the first that has changed.
    pub(super) fn accept_mended(&mut self, now: &[Fingerprint]) -> Option<u64> {
        let then = &mut self.identity.inputs;
        if self.gap.is_none() || then.len() != now.len() {
            return None;
        }
        let first_changed = then.iter().zip(now).position(|(a, b)| a.xxh3 != b.xxh3)?;
        let (same, changed) = then.split_at_mut(first_changed);
        let holds = |inputs: &[Fingerprint], name: &str| inputs.iter().any(|it| it.name == name);
        let ends = self.input_ends.iter();
        let sound = ends.take_while(|(name, _)| holds(same, name) && !holds(changed, name));
        let places = sound.last().map_or(0, |&(_, end)| end);
        changed.clone_from_slice(&now[first_changed..]);
        Some(places)
    }

    /// The output whose run has `path` as its record or as its part file.
    pub fn owner_of(path: &Path) -> Option<PathBuf> {
        let owner = path.with_extension("");
        let is_named_so = matches!(path.extension()?.to_str()?, "run" | "part");
        (is_named_so && Self::readable(&owner).is_some()).then_some(owner)
    }

    pub(super) fn new(identity: Identity) -> Self {
        Self {
            version: VERSION,
            identity,
            read: InputSum::default(),
            wrote: Vec::new(),
            marks: Marks::default(),
            searches: BTreeMap::new(),
            gap: None,
            input_ends: Vec::new(),
            held: BTreeMap::new(),
            has_held_rows: false,
            has_trouble: false,
            end: None,
        }
    }

    /// The record beside `output`, if there is one, without its held rows.
    pub fn load(output: &Path) -> Result<Option<Self>> {
        Self::load_with_held_rows(output, u64::MAX)
    }

    /// The same, where a record that cannot be read counts as none.
    pub fn readable(output: &Path) -> Option<Self> {
        Self::load(output).ok().flatten()
    }

    /// Leaves out the rows held for places before `held_from`.
    pub(super) fn load_with_held_rows(output: &Path, held_from: u64) -> Result<Option<Self>> {
        let path = Self::path_for(output);
        let unreadable = || format!("cannot read the run record {}", path.display());
        let file = match File::open(&path) {
            Err(error) if matches!(error.kind(), NotFound | InvalidFilename) => return Ok(None),
            opened => opened.with_context(unreadable)?,
        };
        let record = Self::parse(BufReader::new(file), held_from);
        record.map(Some).with_context(unreadable)
    }

    fn parse(mut text: impl BufRead, held_from: u64) -> Result<Self> {
        let mut line = Vec::new();
        text.read_until(b'\n', &mut line)?;
        let head: Head<serde_json::Value> =
            serde_json::from_slice(&line).map_err(|_| NotARecord)?;
        ensure!(
            (1..=VERSION).contains(&head.tilesolve_run),
            "its format has version {}, which needs a newer tilesolve",
            head.tilesolve_run
        );
        let mut this = Self::new(serde_json::from_value(head.rest).context("line 1 is damaged")?);
        ensure!(
            this.identity.shard.index < this.identity.shard.count,
            "line 1 is damaged"
        );
        this.version = head.tilesolve_run;
        this.identity.is_migrated |= this.version < 3;
        for number in 2.. {
            line.clear();
            if text.read_until(b'\n', &mut line)? == 0 || !line.ends_with(b"\n") {
                break;
            }
            match serde_json::from_slice(&line).map_err(|_| anyhow!("line {number} is damaged"))? {
                Note::Read(read) => this.read = read,
                Note::Wrote(places) => places
                    .into_iter()
                    .for_each(|[start, end]| extend_places(&mut this.wrote, start..end.max(start))),
                Note::Marks(more) => more.into_iter().for_each(|mark| this.marks.push(mark)),
                Note::Held(held) => {
                    this.has_held_rows = true;
                    // No row is shorter than a byte, so this keeps every piece that may reach that far.
                    if held.first.saturating_add(held.text.len() as u64) > held_from {
                        this.held.insert(held.first, held);
                    }
                }
                Note::Search(board, checkpoint) => _ = this.searches.insert(board, checkpoint),
                Note::Gap(place) => this.gap = Some(place),
                Note::InputEnds(ends) => this.input_ends = ends,
                Note::Trouble => this.has_trouble = true,
                Note::Finished(end) => this.end = Some(end),
            }
        }
        Ok(this)
    }

    /// Replaces the record beside `output` in one step, and opens it for more notes.
    pub(super) fn save(&self, output: &Path) -> Result<Journal> {
        let path = Self::path_for(output);
        let mut notes = Vec::from_iter((self.read.rows > 0).then_some(Note::Read(self.read)));
        notes.extend(self.wrote.chunks(4096).map(Note::wrote));
        let marks = self.marks.all().chunks(1024);
        notes.extend(marks.map(|marks| Note::Marks(marks.to_vec())));
        notes.extend(self.held.values().cloned().map(Note::Held));
        let searches = self.searches.iter().filter(|_| self.end.is_none());
        notes.extend(searches.map(|(&board, saved)| Note::Search(board, saved.clone())));
        notes.extend(self.has_trouble.then_some(Note::Trouble));
        notes.extend(self.end.map(Note::Finished));
        let text = lines([&Head {
            tilesolve_run: VERSION,
            rest: &self.identity,
        }]) + &lines(&notes);
        let scratch = hidden_beside(&path, "new");
        // It may hold rows, so it is as private as they are.
        let model = Some(part_of(output)).filter(|part| part.exists());
        let saved =
            create_like(&scratch, model.as_deref().unwrap_or(output)).and_then(|mut file| {
                file.set_len(0)?;
                file.write_all(text.as_bytes())?;
                // A record with notes replaces one that finished work depends on.
                if !notes.is_empty() {
                    sync(&file)?;
                }
                // SMB renames no file that is open.
                close(file)?;
                fs::rename(&scratch, &path)?;
                File::options().append(true).open(&path)
            });
        let file = saved.inspect_err(|_| _ = fs::remove_file(&scratch));
        let file =
            file.with_context(|| format!("cannot write the run record {}", path.display()))?;
        Ok(Journal {
            path,
            file: Mutex::new(Ok(file)),
        })
    }
}

impl Journal {
    pub fn append(&self, notes: &[Note]) -> Result<()> {
        self.with_file(|file| file.write_all(lines(notes).as_bytes()))
    }

    /// A handle through which another thread can sync it.
    pub fn handle(&self) -> Result<File> {
        self.with_file(|file| file.try_clone())
    }

    fn with_file<T>(&self, act: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut file = lock(&self.file);
        let done = file
            .as_mut()
            .map_or_else(|why| Err(io::Error::other(why.clone())), act);
        done.inspect_err(|why| *file = Err(why.to_string()))
            .with_context(|| format!("cannot write the run record {}", self.path.display()))
    }
}

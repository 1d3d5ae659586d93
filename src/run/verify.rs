//! What a worker of `verify` does with its records.

use anyhow::{Result, ensure};
use regex_lite::Regex;
use rustc_hash::FxHashMap;

use super::job::{Explain, RecordJob, note_trouble};
use crate::{
    analysis::{
        Claim, Extracted, Grade, GradeTally, Grader, GraderState, GroupGrades, final_answer,
    },
    board::{Goal, Notation, Shape},
    error::Error,
    input::ParsedRecord,
    output::{Carried, RowWriter, VerifyColumn, VerifyRow},
    solver::Problem,
};

/// Each group of `--by`, known by its values as a JSON object.
pub type Groups = FxHashMap<Vec<u8>, GroupGrades>;

const MOST_GROUPS: usize = 100_000;

/// The groups of all workers together.
pub fn all_groups(workers: &[VerifyWorker]) -> Result<Groups> {
    let mut groups = Groups::default();
    for (key, grades) in workers.iter().flat_map(|worker| &worker.groups) {
        groups.entry(key.clone()).or_default().add(grades);
    }
    ensure!(
        groups.len() <= MOST_GROUPS,
        "--by makes more than 100,000 groups; leave it out to get a row for each answer"
    );
    Ok(groups)
}

pub struct VerifyJob {
    pub grader: Grader,
    pub goal: Goal,
    pub answers: Answers,
    pub writer: RowWriter<VerifyColumn>,
    pub carried: Carried,
    /// Whether a row is not written, but names the group that its answer counts in.
    pub is_grouped: bool,
    pub explain: Explain,
}

/// Where the parts of a [`Claim`] are.
#[derive(Default)]
pub struct Answers {
    /// Names of the input's columns.
    pub moves: Option<String>,
    pub length: Option<String>,
    pub status: Option<String>,
    pub known: Option<String>,
    /// The moves for every board, in place of a column.
    pub given: Option<String>,
    pub notation: Notation,
    pub extract: Option<Extract>,
}

/// How an answer is found in the text round it.
#[derive(Clone)]
pub enum Extract {
    Auto,
    /// The last match, or its first group.
    Pattern(Regex),
}

pub struct VerifyWorker {
    state: GraderState,
    answers: Carried,
    carried: Carried,
    pub tally: GradeTally,
    groups: Groups,
}

impl Extract {
    fn answer_in(&self, reply: &[u8], notation: Notation) -> Option<Extracted> {
        let reply = String::from_utf8_lossy(reply);
        let Self::Pattern(pattern) = self else {
            return final_answer(&reply, notation);
        };
        let last = pattern.captures_iter(&reply).last()?;
        let found = last.iter().skip(1).flatten().next().or(last.get(0))?;
        Some(Extracted {
            text: found.as_str().trim().into(),
            notation,
        })
    }
}

impl RecordJob for VerifyJob {
    type Worker = VerifyWorker;

    fn worker(&self) -> VerifyWorker {
        let Answers {
            moves,
            length,
            status,
            known,
            ..
        } = &self.answers;
        let names = [moves, length, status, known].map(|name| name.clone().unwrap_or_default());
        VerifyWorker {
            state: GraderState::default(),
            answers: Carried::named(names.into()),
            carried: self.carried.clone(),
            tally: GradeTally::default(),
            groups: Groups::default(),
        }
    }

    fn goal(&self) -> &Goal {
        &self.goal
    }

    fn is_quick(&self, shape: Shape) -> bool {
        Grader::is_quick(shape)
    }

    fn solve(&self, worker: &mut VerifyWorker, problems: &[Problem<'_>]) {
        // With known lengths, only a board whose own is missing is solved, when its turn comes.
        if self.answers.known.is_none() {
            self.grader.solve(problems, &mut worker.state);
        }
    }

    fn write(
        &self,
        worker: &mut VerifyWorker,
        parsed: &ParsedRecord<'_>,
        problem: Problem<'_>,
        index: Result<usize, &Error>,
        out: &mut Vec<u8>,
    ) -> bool {
        let fields = worker.answers.fields(parsed);
        let texts = [0, 1, 2, 3].map(|place| Some(fields.get(place)?.text().unwrap_or_default().0));
        let text = |place: usize| texts[place].as_deref().map(<[u8]>::trim_ascii);
        let mut claim = Claim {
            moves: self.answers.given.as_deref().map(str::as_bytes).or(text(0)),
            notation: self.answers.notation,
            is_missing: false,
            length: text(1),
            status: text(2),
            known: text(3),
        };
        let mut extracted = None;
        if let Some((extract, reply)) = self.answers.extract.as_ref().zip(claim.moves) {
            extracted = extract.answer_in(reply, claim.notation);
            claim.is_missing = extracted.is_none();
        }
        if let Some(found) = &extracted {
            claim.moves = Some(found.text.as_bytes());
            claim.notation = found.notation;
        }
        let solved_at = |index| Some(index).filter(|_| self.answers.known.is_none());
        let grade = index
            .map_err(Error::clone)
            .and_then(|index| {
                self.grader
                    .grade(problem, solved_at(index), claim, &mut worker.state)
            })
            .unwrap_or_else(|fault| Grade::invalid((self.explain)(&fault)));
        let row = VerifyRow {
            parsed,
            grade: &grade,
            extracted: extracted.as_ref().map(|found| &*found.text),
        };

        let start = out.len();
        self.writer
            .write(&row, parsed, worker.carried.fields(parsed), out);
        if self.is_grouped {
            let key = out.split_off(start);
            // One group too many is enough for a refusal.
            if worker.groups.len() <= MOST_GROUPS {
                let group = worker.groups.entry(key).or_default();
                group.add(&GroupGrades::of(&grade));
            }
        }
        worker.tally.add(&grade);
        worker.tally.missing += u64::from(claim.is_missing);
        worker.tally.unusable_known += u64::from(claim.has_unusable_known(grade.cost));
        if !grade.verdict.passes() {
            note_trouble(&mut worker.tally.first_trouble, parsed, &grade.why);
        }
        grade.verdict.passes()
    }
}

//! What a worker of `verify` does with its records.

use std::{borrow::Cow, str::FromStr, sync::Arc};

use regex_lite::Regex;

use super::{
    columns::{VerifyColumn, VerifyRow},
    groups::Groups,
    key::{RecordId, Submissions},
};
use crate::{
    analysis::{
        Claim, Extracted, Grade, GradeTally, Grader, GraderState, Rejection, Verdict, final_answer,
    },
    board::{Notation, Shape},
    error::Error,
    input::{ParsedRecord, Parser, Projection, advice},
    ops::{
        job::{RecordJob, Solved, text_or_empty},
        parse,
    },
    output::{RowWriter, Rows},
    solver::Problem,
    system::Budget,
};

const NO_ANSWER: &str = "this input has no answer to the board";

pub struct VerifyJob<'a> {
    pub grader: Grader,
    pub answers: Answers,
    /// Set if the records are a key's, and the answers stand elsewhere.
    pub submissions: Option<&'a Submissions>,
    pub each_state: bool,
    pub writer: RowWriter<VerifyColumn>,
    /// Set if a row is not written, but names the group that its answer counts in.
    pub budget_for_groups: Option<&'a Arc<Budget>>,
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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Extract {
    /// By the rules that the manual lists.
    Auto,
    /// Only in an `<answer>` tag or a `\boxed{}`.
    Strict,
    /// The last match, or its first group.
    Pattern(Regex),
}

pub struct VerifyWorker {
    state: GraderState,
    /// The columns of the answer's record: its moves, length and status, and those of the result.
    answers: Projection,
    projection: Projection,
    /// The columns of the board's record: its known length, and if it is a key's, what joins it and
    /// those of the result.
    known: Projection,
    id: Projection,
    of_the_key: Projection,
    pub tally: GradeTally,
    pub groups: Option<Groups>,
}

/// Reads `auto`, `strict`, or else a regular expression.
impl FromStr for Extract {
    type Err = regex_lite::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "strict" => Ok(Self::Strict),
            _ => parse::pattern(text).map(Self::Pattern),
        }
    }
}

impl Extract {
    fn answer_in(&self, reply: &[u8], notation: Notation) -> Result<Extracted, Rejection> {
        let reply = String::from_utf8_lossy(reply);
        let Self::Pattern(pattern) = self else {
            return final_answer(&reply, notation, matches!(self, Self::Strict));
        };
        let last = pattern.captures_iter(&reply).last();
        let found = last.and_then(|last| last.iter().skip(1).flatten().next().or(last.get(0)));
        let found =
            found.ok_or_else(|| (Verdict::Invalid, "found no answer in the text".into()))?;
        Ok(Extracted {
            text: found.as_str().trim().into(),
            rule: "pattern",
        })
    }
}

/// Where the answer to a board is.
struct Answer<'a> {
    source: &'a str,
    line: Option<u64>,
    /// Its record. For a missing answer, it is one that names the group.
    parsed: Option<&'a ParsedRecord<'a>>,
    unread: Option<Rejection>,
}

/// A cell that is null counts as an empty one, while a column that is absent claims nothing.
fn cells<'a, const N: usize>(
    columns: &'a mut Projection,
    parsed: &'a ParsedRecord<'a>,
) -> [Option<Cow<'a, [u8]>>; N] {
    let cells = columns.of(parsed);
    std::array::from_fn(|index| cells.get(index).map(text_or_empty))
}

impl RecordJob for VerifyJob<'_> {
    type Worker = VerifyWorker;

    fn worker(&self) -> VerifyWorker {
        let name = |name: &Option<String>| name.clone().unwrap_or_default();
        let given = &self.answers;
        let answers = [&given.moves, &given.length, &given.status].map(name);
        let id = self.submissions.map(|it| it.join.projection());
        VerifyWorker {
            state: GraderState::default(),
            projection: self.writer.projection(),
            known: Projection::new(vec![name(&given.known)]),
            id: id.unwrap_or_default(),
            // A key may have paths of its own, which are nobody's answers.
            of_the_key: self.writer.projection().without(&answers),
            answers: Projection::new(answers.into()),
            tally: GradeTally::default(),
            groups: self.budget_for_groups.map(Groups::new),
        }
    }

    fn is_quick(&self, shape: Shape) -> bool {
        Grader::is_quick(shape)
    }

    fn begin(&self, worker: &mut VerifyWorker, problems: &[Problem<'_>], _: u64) {
        // With known lengths, only a board whose own is missing is solved, when its turn comes.
        if self.answers.known.is_none() {
            self.grader.solve(problems, &mut worker.state);
        }
    }

    fn write(&self, worker: &mut VerifyWorker, solved: Solved<'_>, rows: &mut Rows) -> bool {
        let Some(submissions) = self.submissions else {
            let answer = Answer {
                source: &solved.parsed.origin.name,
                line: Some(solved.parsed.record.line),
                parsed: Some(solved.parsed),
                unread: None,
            };
            return self.write_answer(worker, solved, answer, rows);
        };
        let answers = submissions.answers_to(solved.parsed, &mut worker.id);
        let mut answers = answers.unwrap_or_else(|why| {
            rows.fail(why);
            &[]
        });
        let (mut parser, mut all_pass) = (Parser::default(), true);
        for (input, source) in submissions.names.iter().enumerate() {
            let own;
            (own, answers) = answers.split_at(answers.partition_point(|it| it.input == input));
            let mut said = |&place: &RecordId| {
                let parsed = submissions.parse(place, &mut parser);
                let said =
                    cells::<2>(&mut worker.answers, &parsed).map(|it| it.map(Cow::into_owned));
                (said, parsed.record.line)
            };
            let mut pairs = own.windows(2).map(|it| (said(&it[0]), said(&it[1])));
            let differing = pairs.find(|(a, b)| a.0 != b.0);
            let of_the_group = submissions.firsts[input].filter(|_| worker.groups.is_some());
            let parsed = (own.first().copied().or(of_the_group))
                .map(|it| submissions.parse(it, &mut parser));
            let first = parsed.as_ref().filter(|_| !own.is_empty());
            let unread = match (first.map(|it| &it.item.fault), differing) {
                (None, _) => Some((Verdict::Missing, NO_ANSWER.into())),
                (_, Some(((_, a), (_, b)))) => Some((
                    Verdict::Unclear,
                    format!("lines {a} and {b} have different answers to the board"),
                )),
                (Some(fault), None) => fault.as_ref().map(|it| (Verdict::Invalid, it.to_string())),
            };
            let answer = Answer {
                source,
                line: first.map(|it| it.record.line),
                parsed: parsed.as_ref(),
                unread,
            };
            all_pass &= self.write_answer(worker, solved, answer, rows);
        }
        all_pass
    }

    fn end(&self, worker: &mut VerifyWorker) {
        worker.state.free_huge_paths();
    }
}

impl VerifyJob<'_> {
    fn write_answer(
        &self,
        worker: &mut VerifyWorker,
        solved: Solved<'_>,
        answer: Answer<'_>,
        rows: &mut Rows,
    ) -> bool {
        let (problem, source, line) = (solved.problem, answer.source, answer.line);
        let readable = answer.parsed.filter(|_| answer.unread.is_none());
        let said = readable.map(|it| cells(&mut worker.answers, it));
        let [moves, length, status] = &said.unwrap_or_default();
        let [known] = &cells(&mut worker.known, solved.parsed);
        let [moves, length, status, known] =
            [moves, length, status, known].map(|it| it.as_deref().map(<[u8]>::trim_ascii));
        let moves = self.answers.given.as_deref().map(str::as_bytes).or(moves);
        let notation = self.answers.notation;
        let found = (self.answers.extract.as_ref().zip(moves))
            .map(|(extract, reply)| extract.answer_in(reply, notation));
        let extracted = found.as_ref().and_then(|it| it.as_ref().ok());
        let not_found = found.as_ref().and_then(|it| it.as_ref().err());
        let claim = Claim {
            moves: extracted.map(|it| it.text.as_bytes()).or(moves),
            notation,
            unread: answer.unread.as_ref().or(not_found),
            length,
            status,
            known,
        };
        let (grader, state) = (&self.grader, &mut worker.state);
        let grade = solved.index.map_err(Error::clone).and_then(|index| {
            let solved_at = Some(index).filter(|_| self.answers.known.is_none());
            grader.grade(problem, solved_at, claim, state)
        });
        let grade = grade.unwrap_or_else(|fault| Grade::invalid(advice(&fault)));
        let row = VerifyRow {
            parsed: solved.parsed,
            goal: problem.goal,
            grade: &grade,
            extracted,
            source,
            line,
            step: None,
            board: problem.board,
            distance_left: grade.distance_left,
        };

        let input = (answer.parsed).map(|it| self.writer.project(it, &mut worker.projection, rows));
        let key = self
            .submissions
            .map(|_| worker.of_the_key.of(solved.parsed));
        let mut write = |row: &VerifyRow<'_>| {
            let mut row = self.writer.row(row, input);
            row.joined = key;
            match &mut worker.groups {
                None => self.writer.encoder.encode(&row, rows),
                Some(groups) => groups
                    .add(&row, &grade)
                    .unwrap_or_else(|why| rows.fail(why)),
            }
        };
        if self.each_state && grade.legal_length.is_some() {
            grader.each_state(problem, claim, state, |step, board, distance_left| {
                write(&VerifyRow {
                    step: Some(step),
                    board,
                    distance_left,
                    ..row
                });
            });
        } else {
            write(&row);
        }
        worker.tally.add(&grade, solved.parsed.item.goal.is_some());
        worker.tally.not_found += u64::from(not_found.is_some_and(|it| it.0 == Verdict::Invalid));
        worker.tally.unusable_known += u64::from(claim.has_unusable_known(grade.cost));
        if !grade.verdict.passes() {
            let (parsed, why) = (solved.parsed, &grade.why);
            let explain = || match (solved.index, line) {
                (Ok(_), Some(line)) => format!("{source}, line {line}: {why}"),
                (Ok(_), None) => format!("{source} has no answer to {}", parsed.place()),
                (Err(_), _) => format!("{}: {why}", parsed.place()),
            };
            worker.tally.first_trouble.note(parsed.record.row, explain);
        }
        grade.verdict.passes()
    }
}

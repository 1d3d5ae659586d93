//! An input that is a single object: one record, or a container of them.

use std::borrow::Cow;

use super::values::{Member, content, items, members, quoted, try_members};
use crate::{
    board::Shape,
    input::{
        blank::Blank,
        cursor::offset_in,
        fields::ValueSource,
        line_kind::{is_meant_as_board, near_board},
        names::{GoalWords, board_rank, surely_means_board},
        stated_shape::StatedShape,
    },
};

/// How many items of a list are searched for a board, and how deep objects are.
const SEARCHED_ITEMS: usize = 8;
const SEARCHED_DEPTH: usize = 3;

/// The column that the labels of pandas' rows become.
const INDEX: &str = "index";

#[derive(Default)]
pub struct Container {
    /// The records, as one JSON list.
    pub list: String,
    /// What it states for all of them.
    pub goal: Option<Vec<u8>>,
    pub shape: Option<Shape>,
    /// The names of the members that are none of these.
    pub unused: Vec<String>,
}

/// `None` if the object is one record.
pub fn container(object: &str, goal_words: GoalWords) -> serde_json::Result<Option<Container>> {
    let all = try_members(object)?;
    if let Some(list) = split_table(&all).or_else(|| by_column(&all)) {
        return Ok(Some(Container {
            list,
            ..Container::default()
        }));
    }
    let is_goal = |(name, value): &&Member<'_>| {
        is_board(value) && goal_words.may_name(name) || name.eq_ignore_ascii_case("goal")
    };
    let (goals, others): (Vec<_>, Vec<_>) = all.iter().partition(is_goal);
    let single = Vec::from_iter(others.iter().filter(|it| is_single(it)));
    let stem = |member: &Member<'_>| member.0.replace(char::is_numeric, "");
    let are_peers = single.len() > 1
        && (single.iter().all(|it| stem(it) == stem(single[0]))
            || single.iter().all(|it| board_rank(&it.0).is_none()));
    if !are_peers && !single.is_empty() {
        return Ok(None);
    }
    // A mistyped record among its peers must become a row too.
    let is_peer =
        |it: &Member<'_>| are_peers && (stem(it) == stem(single[0]) || it.1.starts_with('['));
    let (mut holders, mut unused) = (Vec::new(), Vec::new());
    for member in &others {
        match list_in(member.1, 0) {
            _ if is_single(member) => holders.push((&*member.0, vec![member.1])),
            Some(records) => holders.push((&*member.0, records)),
            None if is_peer(member) => holders.push((&*member.0, vec![member.1])),
            None => unused.push(format!("'{}'", member.0)),
        }
    }
    let text_of = |(_, value): &Member<'_>| content(value).0.as_bytes().to_vec();
    let names = all.iter().map(|(name, _)| &**name);
    let stated = StatedShape::default().with(names.zip((0..).map(ValueSource::Field)));
    let shape = stated.of(|place| match place {
        ValueSource::Field(index) => text_of(&all[index]).into(),
        ValueSource::Folder(_) => Default::default(),
    });
    Ok((!holders.is_empty()).then(|| Container {
        list: by_key(object, &holders),
        goal: goals.first().copied().map(text_of),
        shape,
        unused,
    }))
}

fn is_board(value: &str) -> bool {
    let text = content(value).0;
    // A 2x2 board is too small to be nearly right, so its blank must be found.
    is_meant_as_board(text.as_bytes()) || text.starts_with('[') && Blank::Odd.parse(&text).is_some()
}

/// Whether a member holds one record. A list of just one board is a list all the same.
fn is_single((name, value): &Member<'_>) -> bool {
    has_board(value, 0) && (!lists_a_board(&items(value)) || surely_means_board(name))
}

fn lists_a_board(items: &[&str]) -> bool {
    (items.first()).is_some_and(|first| near_board(content(first).0.as_bytes()).is_some())
}

/// Whether a value is a board, or an object with one in it.
fn has_board(value: &str, depth: usize) -> bool {
    is_board(value)
        || depth < SEARCHED_DEPTH && members(value).iter().any(|it| has_board(it.1, depth + 1))
}

/// The records of the list that a value is, or that an object has in it.
fn list_in(value: &str, depth: usize) -> Option<Vec<&str>> {
    if value.starts_with('{') && depth < SEARCHED_DEPTH {
        return (members(value).iter()).find_map(|it| list_in(it.1, depth + 1));
    }
    let is_record = |item: &&str| {
        has_board(item, 0) || items(item).into_iter().take(SEARCHED_ITEMS).any(is_board)
    };
    let all = items(value);
    let is_list = lists_a_board(&all) || !is_board(value);
    (is_list && all.iter().take(SEARCHED_ITEMS).any(is_record)).then_some(all)
}

/// The records of all `holders`, each on its own line of `object`. If there are several holders,
/// each record gains the name of its own as `key`.
fn by_key(object: &str, holders: &[(&str, Vec<&str>)]) -> String {
    let (mut list, mut written_to) = (String::from("["), 0);
    let records = (holders.iter()).flat_map(|(key, all)| all.iter().map(move |it| (key, it)));
    for (key, record) in records {
        let at = offset_in(object.as_bytes(), record.as_bytes());
        list.extend(object[written_to..at].matches('\n'));
        written_to = at + record.len();
        let has_key = || members(record).iter().any(|(name, _)| name == "key");
        match record.strip_prefix('{') {
            _ if holders.len() == 1 || has_key() => list.push_str(record),
            Some(rest) => list.extend(["{\"key\":", &quoted(key), ",", rest]),
            None => list.extend(["{\"key\":", &quoted(key), ",\"board\":", record, "}"]),
        }
        list.push(',');
    }
    list + "]"
}

/// A list of objects, a line to each. The rows' `labels` become a column, unless they only count
/// from 0, as the default index does.
fn table<'a>(
    names: &[Cow<'_, str>],
    rows: impl Iterator<Item = Vec<&'a str>>,
    labels: &[impl AsRef<str>],
) -> String {
    let is_default =
        (labels.iter().zip(0..)).all(|(label, row)| content(label.as_ref()).0 == row.to_string());
    let has_index = !is_default && !names.contains(&INDEX.into());
    let member = |name: &str, value: &str| format!("{}:{}", quoted(name), value.replace('\n', " "));
    let object = |(row, cells): (usize, Vec<&str>)| {
        let members = names.iter().zip(cells).map(|(name, it)| member(name, it));
        let label = labels.get(row).filter(|_| has_index);
        let members = members.chain(label.map(|it| member(INDEX, it.as_ref())));
        format!("{{{}}}", Vec::from_iter(members).join(","))
    };
    let objects = Vec::from_iter(rows.enumerate().map(object));
    format!("[{}]", objects.join(",\n"))
}

/// What pandas writes with `orient="split"`.
fn split_table(all: &[Member<'_>]) -> Option<String> {
    let list = |name: &str| all.iter().find(|it| it.0 == name).map(|it| items(it.1));
    let names = Vec::from_iter(list("columns")?.into_iter().map(|name| content(name).0));
    let rows = list("data").filter(|_| !names.is_empty())?;
    let labels = list(INDEX).unwrap_or_default();
    Some(table(&names, rows.into_iter().map(items), &labels))
}

/// A member for each column: a list, or an object with a key for each row as pandas writes it.
fn by_column(all: &[Member<'_>]) -> Option<String> {
    let column = |value| -> (Vec<String>, Vec<&str>) {
        match members(value) {
            cells if cells.is_empty() && all.len() > 1 => (Vec::new(), items(value)),
            cells => cells.iter().map(|(key, cell)| (quoted(key), *cell)).unzip(),
        }
    };
    let (keys, columns): (Vec<_>, Vec<_>) = all.iter().map(|(_, value)| column(value)).unzip();
    let (labels, count) = (keys.first()?, columns[0].len());
    let names = Vec::from_iter(all.iter().map(|(name, _)| name.clone()));
    let is_board_column = |(name, cells): (&Cow<'_, str>, &Vec<&str>)| {
        let searched = &cells[..cells.len().min(SEARCHED_ITEMS)];
        board_rank(name).is_some()
            && 2 * searched.iter().filter(|it| is_board(it)).count() > searched.len()
    };
    let is_numbered = (labels.first()).is_some_and(|key| content(key).0.parse::<u64>().is_ok());
    let is_table = keys.iter().all(|it| it == labels)
        && columns.iter().all(|it| it.len() == count)
        && (is_numbered || names.iter().zip(&columns).any(is_board_column));
    let rows = (0..count).map(|row| columns.iter().map(|cells| cells[row]).collect());
    is_table.then(|| table(&names, rows, labels))
}

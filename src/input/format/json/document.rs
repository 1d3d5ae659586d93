//! An input that is a single object: one record, or a container of them.

use super::brackets::{Member, content, is_object, members, parts};
use crate::input::{
    cursor::offset_in,
    line_kind::{is_meant_as_board, near_board},
    names::{board_rank, means_goal, surely_means_board},
};

/// How many items of a list are searched for a board, and how deep objects are.
const SEARCHED_ITEMS: usize = 8;
const SEARCHED_DEPTH: usize = 3;

pub enum Document<'a> {
    Record,
    /// The records are the items of this list.
    Wrapped(&'a [u8]),
    /// The records lie scattered, and these objects hold them in one piece each.
    Rewritten(Vec<u8>),
}

/// What an object is. The text may be cut short within its last member.
pub fn survey(object: &[u8]) -> Document<'_> {
    let members: Vec<Member<'_>> = members(object).map_while(Result::ok).collect();
    if let Some(rows) = split_table(&members).or_else(|| by_column(&members)) {
        return Document::Rewritten(rows);
    }
    let starts = members.iter().filter(|member| !means_goal(&name(member)));
    let single: Vec<&Member<'_>> = starts.clone().filter(|it| is_single(it)).collect();
    let lists: Vec<&[u8]> = starts
        .filter_map(|member| list_in(member.value, 0))
        .collect();
    let stem = |member: &Member<'_>| name(member).replace(char::is_numeric, "");
    let are_peers = single.len() > 1
        && (single.iter().all(|member| stem(member) == stem(single[0]))
            || single
                .iter()
                .all(|member| board_rank(&name(member)).is_none()));
    match (&single[..], &lists[..]) {
        _ if are_peers => Document::Rewritten(by_key(object, &members)),
        ([], [list]) => Document::Wrapped(list),
        ([], [_, _, ..]) => Document::Rewritten(by_key(object, &members)),
        _ => Document::Record,
    }
}

pub fn name(member: &Member<'_>) -> String {
    String::from_utf8_lossy(&member.name).into_owned()
}

pub fn is_board(value: &[u8]) -> bool {
    !is_object(value) && is_meant_as_board(&content(value).0)
}

/// Whether a member holds one record. A list of just one board is a list all the same.
fn is_single(member: &Member<'_>) -> bool {
    has_board(member.value, 0)
        && (!lists_a_board(member.value) || surely_means_board(&name(member)))
}

fn lists_a_board(value: &[u8]) -> bool {
    items(value)
        .next()
        .is_some_and(|first| near_board(&content(first).0).is_some())
}

/// Whether a value is a board, or an object with one in it.
fn has_board(value: &[u8], depth: usize) -> bool {
    if !is_object(value) {
        return is_board(value);
    }
    let mut inner = members(value).map_while(Result::ok);
    depth < SEARCHED_DEPTH && inner.any(|member| has_board(member.value, depth + 1))
}

/// The list of records that a value is, or that an object has in it.
fn list_in(value: &[u8], depth: usize) -> Option<&[u8]> {
    if is_object(value) {
        let mut inner = members(value)
            .map_while(Result::ok)
            .filter(|_| depth < SEARCHED_DEPTH);
        return inner.find_map(|member| list_in(member.value, depth + 1));
    }
    let is_record =
        |item: &[u8]| has_board(item, 0) || items(item).take(SEARCHED_ITEMS).any(is_board);
    let is_list = lists_a_board(value) || !is_board(value);
    (is_list && items(value).take(SEARCHED_ITEMS).any(is_record)).then_some(value)
}

fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_list = list.starts_with(b"[") || list.starts_with(b"(");
    is_list
        .then(|| parts(list).map_while(Result::ok))
        .into_iter()
        .flatten()
}

/// Appends an object, with no line break in it. Outside strings these mean nothing.
fn push_object<'a>(out: &mut Vec<u8>, members: impl IntoIterator<Item = (&'a [u8], &'a [u8])>) {
    out.push(b'{');
    for (name, value) in members {
        let name = serde_json::Value::from(String::from_utf8_lossy(name));
        out.extend(format!("{name}:").bytes());
        out.extend(
            value
                .iter()
                .map(|&byte| if byte == b'\n' { b' ' } else { byte }),
        );
        out.push(b',');
    }
    out.push(b'}');
}

/// The column that the labels of pandas' rows become.
const INDEX: &[u8] = b"index";

/// The rows' `labels`, as JSON. There are none if they only count from 0, as the default index does,
/// or if one of the `columns` has their name.
fn index_column<'a>(
    labels: Vec<Vec<u8>>,
    mut columns: impl Iterator<Item = &'a [u8]>,
) -> Vec<Vec<u8>> {
    let is_its_number =
        |(row, label): (usize, &Vec<u8>)| *content(label).0 == *row.to_string().as_bytes();
    match labels.iter().enumerate().all(is_its_number) || columns.any(|name| name == INDEX) {
        true => Vec::new(),
        false => labels,
    }
}

/// What pandas writes with `orient="split"`.
fn split_table(members: &[Member<'_>]) -> Option<Vec<u8>> {
    let list = |name: &[u8]| members.iter().find(|member| *member.name == *name);
    let names: Vec<_> = items(list(b"columns")?.value)
        .map(|name| content(name).0)
        .collect();
    let labels = list(b"index").map(|index| items(index.value).map(Vec::from).collect());
    let index = index_column(labels.unwrap_or_default(), names.iter().map(|name| &**name));
    let mut out = Vec::new();
    for (row, cells) in items(list(b"data")?.value).enumerate() {
        let label = index.get(row).map(|label| (INDEX, &**label));
        let cells = names.iter().map(|name| &**name).zip(items(cells));
        push_object(&mut out, cells.chain(label));
        out.push(b'\n');
    }
    (!names.is_empty()).then_some(out)
}

/// A member for each column: a list, or an object with a key for each row as pandas writes it.
fn by_column(columns: &[Member<'_>]) -> Option<Vec<u8>> {
    let keys = |column: &Member<'_>| -> Vec<Vec<u8>> {
        let first = members(column.value)
            .map_while(Result::ok)
            .take(SEARCHED_ITEMS);
        first.map(|member| member.name.into_owned()).collect()
    };
    let cells = |value| -> Vec<&[u8]> {
        match is_object(value) {
            true => members(value)
                .map_while(Result::ok)
                .map(|it| it.value)
                .collect(),
            false => items(value).collect(),
        }
    };
    let first = columns.first()?;
    let is_keyed = is_object(first.value);
    let is_alike = |column: &Member<'_>| match is_keyed {
        true => is_object(column.value) && keys(column) == keys(first),
        false => column.value.starts_with(b"[") && columns.len() > 1,
    };
    if !columns.iter().all(is_alike) {
        return None;
    }
    let table: Vec<Vec<&[u8]>> = columns.iter().map(|column| cells(column.value)).collect();
    let is_board_column = |(column, cells): (&Member<'_>, &Vec<&[u8]>)| {
        let first_cells = || cells.iter().take(SEARCHED_ITEMS);
        board_rank(&name(column)).is_some()
            && 2 * first_cells().filter(|cell| is_board(cell)).count() > first_cells().count()
    };
    let has_row_numbers = is_keyed
        && keys(first)
            .iter()
            .all(|key| key.iter().all(u8::is_ascii_digit));
    let is_table = has_row_numbers || columns.iter().zip(&table).any(is_board_column);
    let rows = table[0].len();
    if !is_table || table.iter().any(|cells| cells.len() != rows) {
        return None;
    }
    let quoted = |member: Member<'_>| serde_json::Value::from(name(&member)).to_string().into();
    let labels = is_keyed.then(|| {
        members(first.value)
            .map_while(Result::ok)
            .map(quoted)
            .collect()
    });
    let index = index_column(
        labels.unwrap_or_default(),
        columns.iter().map(|it| &*it.name),
    );
    let mut out = Vec::new();
    for row in 0..rows {
        let label = index.get(row).map(|label| (INDEX, &**label));
        let cells = columns.iter().zip(&table);
        push_object(
            &mut out,
            cells
                .map(|(column, cells)| (&*column.name, cells[row]))
                .chain(label),
        );
        out.push(b'\n');
    }
    Some(out)
}

/// Members that are records, or lists of them. Each gains its member's name as `key`, and keeps
/// its line.
fn by_key(object: &[u8], holders: &[Member<'_>]) -> Vec<u8> {
    let (mut out, mut written_to) = (Vec::new(), 0);
    let are_records = |value: &[u8]| has_board(value, 0) || list_in(value, 0).is_some();
    let stem = |member: &Member<'_>| name(member).replace(char::is_numeric, "");
    let first_stem = holders.iter().find(|it| are_records(it.value)).map(stem);
    for holder in holders.iter().filter(|holder| !means_goal(&name(holder))) {
        // A mistyped record among its peers must become a row too.
        let is_peer = Some(stem(holder)) == first_stem || holder.value.starts_with(b"[");
        let records = match list_in(holder.value, 0).filter(|_| !is_single(holder)) {
            Some(list) => items(list).collect(),
            None if are_records(holder.value) || is_peer => vec![holder.value],
            None => Vec::new(),
        };
        let key = serde_json::Value::from(name(holder)).to_string();
        for record in records {
            let at = offset_in(object, record);
            out.extend(object[written_to..at].iter().filter(|&&byte| byte == b'\n'));
            written_to = at;
            let own: Vec<Member<'_>> = match is_object(record) {
                true => members(record).map_while(Result::ok).collect(),
                false => vec![Member {
                    name: b"board"[..].into(),
                    value: record,
                }],
            };
            let has_key = own.iter().any(|member| *member.name == *b"key");
            let key = (!has_key).then_some((&b"key"[..], key.as_bytes()));
            let own = own.iter().map(|member| (&*member.name, member.value));
            push_object(&mut out, key.into_iter().chain(own));
        }
    }
    out
}

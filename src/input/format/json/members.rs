//! An object's members as fields. That of an inner object is a part, named `outer.inner`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::values::{Member, as_json, content, items, members, try_members};
use crate::{
    error::excerpt,
    input::{
        fields::{FieldType, Fields},
        limits::{MOST_FIELDS, MOST_LATE_COLUMNS, MOST_PARTS, NAMED_ITEMS},
    },
};

/// The field of each name.
pub type Places = FxHashMap<String, usize>;

/// Hands on the name and the value of each member and then of its parts, with how deep they lie.
fn each_field(
    own: &[Member<'_>],
    outer: &str,
    depth: usize,
    visit: &mut dyn FnMut(&str, &str, usize),
) {
    const DEEPEST_PART: usize = 8;
    for (name, value) in own.iter().take(MOST_FIELDS + 1) {
        let name = match depth {
            0 => &**name,
            _ => &format!("{outer}.{name}"),
        };
        visit(name, value, depth);
        let inner = match value.strip_prefix('[') {
            _ if depth == DEEPEST_PART => continue,
            Some(list) if list.trim_start().starts_with('{') => {
                let numbers = (0..NAMED_ITEMS).map(|index| index.to_string().into());
                numbers.zip(items(value)).collect()
            }
            _ => members(value),
        };
        each_field(&inner, name, depth + 1, visit);
    }
}

fn each_field_of(
    object: &[u8],
    visit: &mut dyn FnMut(&str, &str, usize),
) -> serde_json::Result<()> {
    as_json(object, |json| {
        try_members(json).map(|own| each_field(&own, "", 0, visit))
    })
}

/// Puts each member in the field that has its name.
pub fn split(object: &[u8], places: &Places, fields: &mut Fields) -> Result<(), String> {
    let mut repeated = None;
    let read = each_field_of(object, &mut |name, value, depth| {
        let (text, kind) = content(value);
        let is_new = match places.get(name) {
            Some(&field) => {
                let was_empty = fields.get(field).is_empty();
                fields.set(field, text.as_bytes(), kind);
                was_empty
            }
            // A null alone makes no new column.
            None if kind == FieldType::Untyped => true,
            None if depth > 0 && fields.len() >= places.len() + MOST_PARTS => true,
            None => fields.push_late(places.len(), name, (text.as_bytes(), kind), depth > 0),
        };
        if !is_new && depth == 0 {
            repeated = Some(format!("the member '{}' appears twice", excerpt(name, 40)));
        }
    });
    read.map_err(|why| format!("the record is not valid JSON: {why}"))?;
    repeated.map_or(Ok(()), Err)
}

/// The names of these objects' members, and those of their parts.
pub fn names<'a>(objects: impl Iterator<Item = &'a [u8]>) -> [Vec<String>; 2] {
    let (mut lists, mut known) = ([Vec::new(), Vec::new()], FxHashSet::default());
    let mut most = [MOST_FIELDS, MOST_PARTS];
    for object in objects {
        let _ = each_field_of(object, &mut |name, _, depth| {
            let list = &mut lists[depth.min(1)];
            if list.len() < most[depth.min(1)] && !known.contains(name) {
                known.insert(name.to_owned());
                list.push(name.into());
            }
        });
        if !lists[0].is_empty() {
            most[0] = most[0].min(lists[0].len() + MOST_LATE_COLUMNS);
        }
    }
    lists
}

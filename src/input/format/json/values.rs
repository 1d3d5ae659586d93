//! Takes JSON values apart with `serde_json`, a level at a time, so that each keeps its spelling.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::value::RawValue;

use super::python;
use crate::input::fields::FieldType;

/// A name, and the JSON of its value.
pub type Member<'a> = (Cow<'a, str>, &'a str);

/// The members of an object in their order, even those whose name is repeated.
struct Members<'a>(Vec<Member<'a>>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((content(name.get()).0, value.get()));
        }
        Ok(self)
    }
}

pub fn try_members(object: &str) -> serde_json::Result<Vec<Member<'_>>> {
    serde_json::from_str(object).map(|Members(members)| members)
}

pub fn try_items(list: &str) -> serde_json::Result<Vec<&str>> {
    let items: Vec<&RawValue> = serde_json::from_str(list)?;
    Ok(items.into_iter().map(RawValue::get).collect())
}

/// There are none if the value is no object.
pub fn members(value: &str) -> Vec<Member<'_>> {
    let members = value.starts_with('{').then(|| try_members(value));
    members.and_then(Result::ok).unwrap_or_default()
}

/// There are none if the value is no list.
pub fn items(value: &str) -> Vec<&str> {
    let items = value.starts_with('[').then(|| try_items(value));
    items.and_then(Result::ok).unwrap_or_default()
}

/// Hands `read` the text as it is, or if that fails, as JSON made of a Python literal.
pub fn as_json<T>(
    text: &[u8],
    mut read: impl FnMut(&str) -> serde_json::Result<T>,
) -> serde_json::Result<T> {
    let text = str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::Borrowed);
    read(&text).or_else(|why| {
        python::to_json(&text)
            .and_then(|it| read(&it).ok())
            .ok_or(why)
    })
}

/// What a value holds, without its quotes and escapes.
pub fn content(value: &str) -> (Cow<'_, str>, FieldType) {
    match value.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(inside) if inside.contains('\\') => {
            let unescaped = serde_json::from_str(value).map_or(inside.into(), Cow::Owned);
            (unescaped, FieldType::String)
        }
        Some(inside) => (inside.into(), FieldType::String),
        None if value == "null" => ("".into(), FieldType::Untyped),
        None => (value.into(), FieldType::Json),
    }
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

//! An object's members as fields. That of an inner object is named `outer.inner`.

use rustc_hash::FxHashSet;

use super::brackets::{content, is_object, members, parts};
use crate::{
    error::excerpt,
    input::{
        fields::{FieldType, Fields},
        layout::Layout,
        limits::{MOST_FIELDS, MOST_PARTS, NAMED_ITEMS},
    },
};

/// What becomes of an inner object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inner {
    /// It is one field, whose parts can be asked for.
    Whole,
    /// Its members are fields.
    Opened,
}

/// A name, a value, and whether that is only a part of a field.
type Visit<'a> = dyn FnMut(&[u8], &[u8], bool) + 'a;

impl Inner {
    fn each_member(
        self,
        object: &[u8],
        prefix: &[u8],
        is_part: bool,
        visit: &mut Visit<'_>,
    ) -> Result<(), String> {
        for member in members(object).take(MOST_FIELDS + 1) {
            let member = member?;
            if prefix.is_empty() {
                self.visit_value(&member.name, member.value, is_part, visit)?;
            } else {
                let name = [prefix, b".", &member.name].concat();
                self.visit_value(&name, member.value, is_part, visit)?;
            }
        }
        Ok(())
    }

    fn visit_value(
        self,
        name: &[u8],
        value: &[u8],
        is_part: bool,
        visit: &mut Visit<'_>,
    ) -> Result<(), String> {
        if self == Self::Opened && is_object(value) {
            return self.each_member(value, name, is_part, visit);
        }
        visit(name, value, is_part);
        // A fault within a field is none of the record's.
        if is_object(value) {
            let _ = self.each_member(value, name, true, visit);
        } else if value.strip_prefix(b"[").is_some_and(is_object) {
            for (index, item) in parts(value).take(NAMED_ITEMS).flatten().enumerate() {
                let name = [name, b".", index.to_string().as_bytes()].concat();
                let _ = self.visit_value(&name, item, true, visit);
            }
        }
        Ok(())
    }

    /// Puts each member where the layout has its name.
    pub fn split(self, object: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        if !object.trim_ascii_start().starts_with(b"{") {
            return Err("expected a JSON object".into());
        }
        let names = &layout.names;
        let (mut expected, mut repeated) = (0, None);
        self.each_member(object, b"", false, &mut |name, value, is_part| {
            let is_it = |index: &usize| names[*index].as_bytes() == name;
            let (text, kind) = content(value);
            let is_repeated = match (expected..names.len()).chain(0..expected).find(is_it) {
                Some(index) => {
                    let is_filled = !fields.get(index).is_empty();
                    fields.set(index, &text, kind);
                    expected = index + 1;
                    is_filled
                }
                // A null alone makes no new column.
                None if kind == FieldType::Untyped => false,
                None if is_part && fields.len() >= names.len() + MOST_PARTS => false,
                None => {
                    let name = String::from_utf8_lossy(name);
                    !fields.push_late(names.len(), &name, (&text, kind), is_part)
                }
            };
            if is_repeated && !is_part {
                repeated = Some(excerpt(&String::from_utf8_lossy(name), 40));
            }
        })?;
        match repeated {
            Some(name) => Err(format!("the member '{name}' appears twice")),
            None => Ok(()),
        }
    }

    /// Gives the layout the names of these objects: those of the first whole one, then those that
    /// come later, then those of parts.
    pub fn name_fields<'a>(self, objects: impl Iterator<Item = &'a [u8]>, layout: &mut Layout) {
        /// So that objects whose names are all different cost no more than this for each member.
        const MOST_LATER_NAMES: usize = 1024;
        let mut known = FxHashSet::default();
        let (mut names, mut parts, mut width) = (Vec::new(), Vec::new(), None);
        for object in objects.filter(|object| is_object(object)) {
            let mut own = Vec::new();
            let mut add = |name: &[u8], _: &[u8], is_part| {
                own.push((String::from_utf8_lossy(name).into_owned(), is_part));
            };
            if self.each_member(object, b"", false, &mut add).is_err() {
                continue;
            }
            for (name, is_part) in own {
                let (list, allowed) = match is_part {
                    true => (&mut parts, MOST_PARTS),
                    false => (
                        &mut names,
                        width.map_or(MOST_FIELDS, |it| it + MOST_LATER_NAMES),
                    ),
                };
                if list.len() < allowed && known.insert(name.clone()) {
                    list.push(name);
                }
            }
            width = width.or(Some(names.len()).filter(|&count| count > 0));
        }
        layout.width = width.unwrap_or(0);
        layout.first_part = names.len();
        layout.names = names.into_iter().chain(parts).collect();
    }
}

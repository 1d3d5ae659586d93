//! Cuts a reply into prose and the parts that enclose an answer, and drops thinking and programs.

use serde_json::Value;

use super::{
    vocabulary::{Kind, kind_of},
    words::is_among,
};

/// Some text, and the rule that marks it as an answer if one does.
pub type Part = (Option<&'static str>, String);

/// The reply without its thinking. A block that is never closed runs to the end.
pub fn without_thinking(mut reply: String) -> String {
    for name in "think thinking thought reasoning scratchpad".split(' ') {
        let (open, close) = (format!("<{name}>"), format!("</{name}>"));
        let mut pieces = reply.split(&close).peekable();
        let mut kept = String::new();
        while let Some(piece) = pieces.next() {
            // A chat template may have opened the block before the reply began.
            let whole = pieces.peek().is_none().then_some(piece.len());
            kept += &piece[..piece.find(&open).or(whole).unwrap_or(0)];
            kept.push('\n');
        }
        reply = kept;
    }
    reply
}

pub fn without_programs(reply: &str) -> String {
    let signs = ["def ", "return ", "import ", "print(", "for (", "while "];
    let is_code = |at: usize, text: &str| at % 2 == 1 && signs.iter().any(|it| text.contains(it));
    let pieces = reply.split("```").enumerate();
    Vec::from_iter(pieces.map(|(at, text)| if is_code(at, text) { "" } else { text })).join("```")
}

pub fn parts(reply: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    for piece in reply.split_inclusive("</answer>") {
        let closed = piece.strip_suffix("</answer>");
        let tagged = closed.and_then(|text| text.rsplit_once("<answer>"));
        add_prose(tagged.map_or(piece, |(before, _)| before), &mut parts);
        parts.extend(tagged.map(|(_, content)| (Some("tag"), content.into())));
    }
    parts
}

fn add_prose(text: &str, parts: &mut Vec<Part>) {
    // Each failure to parse may have read to the end.
    const MOST_FAILURES: usize = 8;
    let (mut done, mut failures) = (0, 0);
    for (at, _) in text.match_indices('{') {
        let rest = &text[at..];
        if at < done {
            continue;
        } else if let Some(before) = text[done..at].strip_suffix("\\boxed") {
            let mut depth = 0;
            let end = rest.bytes().position(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0
            });
            parts.push((None, before.into()));
            parts.push((Some("box"), end.map_or("cut", |end| &rest[1..end]).into()));
            done = end.map_or(text.len(), |end| at + end + 1);
        } else if failures < MOST_FAILURES && rest[1..].trim_start().starts_with('"') {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter();
            let Some(Ok(object)) = values.next() else {
                failures += 1;
                continue;
            };
            let mut members = Vec::new();
            add_members(&object, &mut members);
            if members.iter().any(|(rule, _)| rule.is_some()) {
                parts.push((None, text[done..at].into()));
                parts.append(&mut members);
                done = at + values.byte_offset();
            }
        }
    }
    parts.push((None, text[done..].into()));
}

/// The members that are named like an answer, or that say how moves are written.
fn add_members(object: &Value, parts: &mut Vec<Part>) {
    for (name, value) in object.as_object().into_iter().flatten() {
        let name = name.replace('_', " ");
        let has = |kinds: &[Kind]| name.split(' ').any(|it| kinds.contains(&kind_of(it)));
        let is_other = has(&[Kind::Hedge, Kind::Choice, Kind::Fails]) || name.contains("legal");
        let is_answer = has(&[Kind::Label, Kind::Moves, Kind::Answer]) && !is_other;
        if !is_other {
            add_members(value, parts);
        }
        let text = match value {
            Value::Bool(false) if name.ends_with(" solvable") || name == "solvable" => {
                Some("unsolvable".into())
            }
            Value::String(_) | Value::Array(_) if is_answer => Some(spelt(value)),
            Value::String(text) if has(&[Kind::Convention]) => {
                parts.push((None, format!("\n{name} {text}.\n")));
                None
            }
            _ => None,
        };
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            let mover = has(&[Kind::Piece]).then_some("tile moves: ");
            parts.push((Some("json"), mover.unwrap_or_default().to_owned() + &text));
            parts.push((None, ".\n".into()));
        }
    }
}

fn spelt(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(spelt)).join(", "),
        // Beside a tile, a direction may be its own or the blank's. The tile alone is enough.
        Value::Object(step) => match step.get("tile") {
            Some(tile) => format!("slide {tile}"),
            None => (step.iter())
                .find(|(name, _)| is_among(name, "move direction action"))
                .map_or("unknown".into(), |(_, it)| spelt(it)),
        },
        other => other.to_string(),
    }
}

//! Makes JSON of what Python prints, and of the like in JavaScript.

use super::brackets::string_length;

/// Rewrites single quotes, tuples, bare words, comments and trailing commas. Lines keep their
/// numbers. `None` if a string is left open.
pub fn to_json(mut rest: &str) -> Option<String> {
    let mut json = String::with_capacity(rest.len());
    let is_word = |mark: char| mark.is_alphanumeric() || "_.+-".contains(mark);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => string_length(rest.as_bytes())?,
            '#' | '/' => rest.find('\n').unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|mark| !is_word(mark)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at_checked(length)?;
        let next = || rest.trim_start().chars().next();
        match token {
            "(" => json.push('['),
            ")" => json.push(']'),
            "None" | "null" => json.push_str("null"),
            "True" | "true" | "False" | "false" => json.push_str(&token.to_lowercase()),
            "," if matches!(next(), None | Some(']' | ')' | '}')) => {}
            _ if first == '#' || first == '/' => {}
            _ if first == '\'' => {
                let inside = token[1..].strip_suffix('\'')?;
                json.extend(["\"", &inside.replace("\\'", "'").replace('"', "\\\""), "\""]);
            }
            // A wrapper, such as `array(`.
            _ if is_word(first) && rest.starts_with('(') => {}
            _ if is_word(first)
                && (next() == Some(':') || !token.parse().is_ok_and(f64::is_finite)) =>
            {
                json.extend(["\"", token, "\""]);
            }
            _ => json.push_str(token),
        }
    }
    Some(json)
}

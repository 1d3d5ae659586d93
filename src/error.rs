//! The library's one error type.

/// Why a board, a path or a set of options was refused.
///
/// An unsolvable board and a search that meets a limit are not errors: see [`Status`](crate::Status).
///
/// ```
/// use tilesolve::Board;
///
/// let error = "1 2 3/4 5 5/8 6 0".parse::<Board>().unwrap_err();
/// assert_eq!(error.to_string(), "tile 5 appears twice; 7 is missing");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text does not spell what was asked for.
    #[error("{0}")]
    Syntax(String),
    /// A side is out of range, or the tiles or the goal do not fit the shape.
    #[error("{0}")]
    Shape(String),
    /// The tiles make a board, but not a square one, and nothing says where its rows end.
    #[error("{0} tiles do not make a square, and nothing says where the rows end")]
    UnknownShape(usize),
    /// A tile is repeated, missing or out of range.
    #[error("{0}")]
    Tiles(String),
    /// A move cannot be made.
    #[error("{0}")]
    IllegalMove(String),
    /// The options contradict each other, or ask for the impossible.
    #[error("{0}")]
    Options(String),
}

impl Error {
    /// An error for a mistyped name that suggests the nearest known one.
    #[doc(hidden)]
    pub fn unknown<'a>(kind: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let likeness =
            |name: &str| strsim::jaro_winkler(&given.to_lowercase(), &name.to_lowercase());
        let nearest = known
            .iter()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = match nearest {
            Some(name) if likeness(name) > 0.75 => format!("did you mean '{name}'?"),
            _ => format!("choose from {}", known.join(", ")),
        };
        Self::Syntax(format!("unknown {kind} '{}'; {hint}", excerpt(given, 40)))
    }
}

/// The start of `text`, for quoting in a message.
pub(crate) fn excerpt(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

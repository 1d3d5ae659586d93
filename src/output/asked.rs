//! What `--columns` asks for: exactly some columns, or after a `+` the default ones and those.

pub struct AskedColumns {
    has_defaults: bool,
    names: Vec<String>,
}

impl AskedColumns {
    /// With no `given` names, the default columns.
    pub fn new(given: Option<&[String]>) -> Self {
        let given = given.unwrap_or_default().iter().map(|name| name.trim());
        let has_defaults = given.clone().next().is_none_or(|it| it.starts_with('+'));
        let bare = |name: &str| {
            let added = name.strip_prefix('+').filter(|_| has_defaults);
            added.unwrap_or(name).to_owned()
        };
        Self {
            has_defaults,
            names: given.map(bare).collect(),
        }
    }

    pub fn has_defaults(&self) -> bool {
        self.has_defaults
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether it is named, in any letter case.
    pub fn names_the(&self, column: &str) -> bool {
        self.names.iter().any(|it| it.eq_ignore_ascii_case(column))
    }
}

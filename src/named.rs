//! The choices that a user gives by name.

/// Implements `Display` and `FromStr` for a type with an `ALL` and a `name`. `$kind` is what a
/// message calls it.
macro_rules! spelt_by_name {
    ($type:ty, $kind:literal) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let all = || Self::ALL.iter().copied();
                // Papers write `A*` and `IDA*`.
                let name = text.trim().to_lowercase().replace('*', "star");
                let named = all().find(|known| known.name() == name);
                named.ok_or_else(|| Self::Err::unknown($kind, text, all().map(Self::name)))
            }
        }
    };
}

pub(crate) use spelt_by_name;

//! Optional settings, as flags and keywords give them.

/// Calls a builder's method if there is a value for it.
pub trait SetIf: Sized {
    fn set_if<V>(self, value: Option<V>, method: impl FnOnce(Self, V) -> Self) -> Self {
        match value {
            Some(value) => method(self, value),
            None => self,
        }
    }
}

impl<T> SetIf for T {}

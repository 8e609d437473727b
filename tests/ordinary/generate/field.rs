//! One value of a row.

#[derive(Clone)]
pub struct Field {
    pub text: String,
    /// Numbers and lists stand in JSON as they are; all else is a string.
    pub is_json: bool,
}

impl Field {
    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_json: false }
    }

    pub fn json(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_json: true }
    }

    pub fn to_json(&self) -> String {
        if self.is_json { self.text.clone() } else { serde_json::to_string(&self.text).unwrap() }
    }
}

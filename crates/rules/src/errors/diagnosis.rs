//! What is wrong and how to mend it, as data that each front end words for itself.

use std::fmt;

/// The kind of an error or a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// A cell holds no known mark.
    BadCell,
    /// A board, or a row of a grid, has too few or too many cells or rows.
    CellCount,
    /// Something that is no move stands in a move list.
    BadMove,
    /// A move lies outside the board.
    OffBoard,
    /// A row does not have the table's fields.
    BadRow,
    /// A column or a key that is needed is not there.
    MissingField,
    /// The quotes, brackets or commas around records are wrong.
    Syntax,
    /// The input ends early, or its compression or header is damaged.
    CutOff,
    /// A stated limit is passed.
    OverLimit,
    /// The boards are larger than 3×3.
    LargerBoard,
    /// The input can be read in several ways, which give different records.
    Ambiguous,
    /// A record breaks what the start of the input showed, so skipping it would hide a misreading.
    Changed,
    /// No boards or moves were found.
    NoRecords,
    /// The reading that was taken makes most records invalid.
    MostlyInvalid,
    /// The input is of a kind that is not read.
    Unsupported,
    /// The options contradict each other, or the input.
    BadOptions,
    /// The output format cannot express a record.
    Unwritable,
    /// A GPU failed, and the CPU did its work.
    GpuFailed,
}

/// A problem, what shows it, and the ways to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The kind of problem.
    pub problem: Problem,
    /// What was found, in words that name no flag or keyword.
    pub cause: String,
    /// The ways to mend it, the likeliest first.
    pub remedies: Vec<Remedy>,
}

/// One way to mend a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// What to do. If there are `choices`, these words lead up to them.
    pub advice: String,
    /// Each choice is some settings to give together.
    pub choices: Vec<Vec<Setting>>,
}

/// An option and its value: a flag of the command, or a keyword in Python.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// The option's name, such as `columns`. Its flag has `-` for `_`.
    pub name: &'static str,
    /// Its value.
    pub value: SettingValue,
}

/// The value of a [`Setting`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingValue {
    /// The user has to choose it.
    Open,
    /// The option takes none.
    On,
    /// Yes or no.
    Answer(bool),
    /// A whole number.
    Number(u8),
    /// A word, or any other text.
    Text(String),
    /// Several items, such as the numbers that stand for cells.
    List(Vec<String>),
}

impl Diagnosis {
    #[doc(hidden)]
    pub fn new(problem: Problem, cause: impl Into<String>) -> Self {
        Self { problem, cause: cause.into(), remedies: Vec::new() }
    }

    /// The same, but for its `cause`.
    #[doc(hidden)]
    pub fn because(self, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    #[doc(hidden)]
    pub fn with_remedies(self, remedies: Vec<Remedy>) -> Self {
        Self { remedies, ..self }
    }

    /// Adds a remedy that needs no setting.
    #[doc(hidden)]
    pub fn advise(self, advice: impl Into<String>) -> Self {
        self.offer_any(advice, Vec::new())
    }

    /// Adds a remedy that ends in one setting.
    #[doc(hidden)]
    pub fn offer(self, advice: impl Into<String>, setting: Setting) -> Self {
        self.offer_any(advice, vec![vec![setting]])
    }

    #[doc(hidden)]
    pub fn offer_any(mut self, advice: impl Into<String>, choices: Vec<Vec<Setting>>) -> Self {
        self.remedies.push(Remedy { advice: advice.into(), choices });
        self
    }

    /// The cause and the remedies as one line, in which `spell` words each choice of settings.
    pub fn worded(&self, spell: impl Fn(&[Setting]) -> String) -> String {
        let mut line = self.cause.clone();
        for (index, remedy) in self.remedies.iter().enumerate() {
            line += if index == 0 { ": " } else { "; or " };
            line += &remedy.advice;
            for (index, choice) in remedy.choices.iter().enumerate() {
                line += if index == 0 { " " } else { " or " };
                line += &spell(choice);
            }
        }
        line
    }
}

/// With the settings as the command's flags.
impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|choice| choice.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ")))
    }
}

impl Remedy {
    /// The settings to give `if` an `assumption` is true.
    #[doc(hidden)]
    pub fn assuming(assumption: &str, choice: Vec<Setting>) -> Self {
        Self { advice: format!("if {assumption}, give"), choices: vec![choice] }
    }
}

impl Setting {
    #[doc(hidden)]
    pub fn new(name: &'static str, value: SettingValue) -> Self {
        Self { name, value }
    }

    #[doc(hidden)]
    pub fn open(name: &'static str) -> Self {
        Self::new(name, SettingValue::Open)
    }

    #[doc(hidden)]
    pub fn on(name: &'static str) -> Self {
        Self::new(name, SettingValue::On)
    }

    #[doc(hidden)]
    pub fn text(name: &'static str, text: impl ToString) -> Self {
        Self::new(name, SettingValue::Text(text.to_string()))
    }

    #[doc(hidden)]
    pub fn list(name: &'static str, items: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::new(name, SettingValue::List(items.into_iter().map(|item| item.to_string()).collect()))
    }

    /// The flag and its value, as the command takes them.
    pub fn arguments(&self) -> Vec<String> {
        let value = match &self.value {
            SettingValue::Open | SettingValue::On => None,
            SettingValue::Answer(answer) => Some(if *answer { "yes" } else { "no" }.into()),
            SettingValue::Number(number) => Some(number.to_string()),
            SettingValue::Text(text) => Some(text.clone()),
            SettingValue::List(items) => Some(items.join(",")),
        };
        [format!("--{}", self.name.replace('_', "-"))].into_iter().chain(value).collect()
    }
}

/// As it is typed in a shell.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = |argument: String| {
            let is_plain = argument.chars().all(|letter| letter.is_alphanumeric() || "-_.,:+".contains(letter));
            // Bare, `2..` would look like the end of a sentence.
            if is_plain && !argument.is_empty() && !argument.ends_with('.') {
                argument
            } else {
                format!("'{}'", argument.replace('\'', r"'\''"))
            }
        };
        f.write_str(&self.arguments().into_iter().map(quote).collect::<Vec<_>>().join(" "))
    }
}

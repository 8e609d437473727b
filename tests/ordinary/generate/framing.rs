//! How rows of fields become text.

use super::field::Field;
use crate::dice::Dice;

#[derive(Clone, Copy, Debug)]
pub enum Framing {
    Lines,
    Grids,
    /// Quoted by RFC 4180: where it must be or, as R does, around all text.
    Table {
        delimiter: char,
        quotes_all_text: bool,
    },
    /// Python puts a space after each comma and colon.
    JsonLines {
        is_spaced: bool,
    },
    JsonArray {
        layout: ArrayLayout,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum ArrayLayout {
    OneLine,
    LinePerItem,
    Indented,
}

impl Framing {
    pub fn choose(dice: &mut Dice) -> Self {
        use ArrayLayout::*;
        match dice.below(100) {
            0..14 => Self::Lines,
            14..22 => Self::Grids,
            22..76 => Self::Table {
                delimiter: dice.pick(&[',', ',', ',', ',', ',', '\t', '\t', ';', '|', ' ']),
                quotes_all_text: dice.percent(12),
            },
            76..91 => Self::JsonLines { is_spaced: dice.percent(50) },
            _ => Self::JsonArray { layout: dice.pick(&[OneLine, LinePerItem, Indented]) },
        }
    }

    pub fn is_json(self) -> bool {
        matches!(self, Self::JsonLines { .. } | Self::JsonArray { .. })
    }

    /// What comes before the first record, between two, and after the last.
    pub fn surroundings(self, names: Option<&[String]>) -> (String, &'static str, &'static str) {
        match (self, names) {
            (Self::Table { .. }, Some(names)) => {
                let header: Vec<_> = names.iter().map(Field::text).collect();
                (self.write(&header, None) + "\n", "\n", "\n")
            }
            (Self::Grids, _) => (String::new(), "\n\n", "\n"),
            (Self::JsonArray { layout: ArrayLayout::OneLine }, _) => ("[".into(), ",", "]\n"),
            (Self::JsonArray { .. }, _) => ("[\n  ".into(), ",\n  ", "\n]\n"),
            _ => (String::new(), "\n", "\n"),
        }
    }

    pub fn write(self, fields: &[Field], names: Option<&[String]>) -> String {
        match self {
            Self::Lines | Self::Grids => fields[0].text.clone(),
            Self::Table { delimiter, quotes_all_text } => {
                let quoted = |field: &Field| {
                    if field.text.contains([delimiter, '"', '\n']) || (quotes_all_text && !field.is_json) {
                        format!("\"{}\"", field.text.replace('"', "\"\""))
                    } else {
                        field.text.clone()
                    }
                };
                fields.iter().map(quoted).collect::<Vec<_>>().join(&delimiter.to_string())
            }
            Self::JsonLines { is_spaced } => json_value(fields, names, if is_spaced { " " } else { "" }),
            Self::JsonArray { layout: ArrayLayout::Indented } => {
                let value: serde_json::Value = serde_json::from_str(&json_value(fields, names, "")).unwrap();
                format!("{value:#}").replace('\n', "\n  ")
            }
            Self::JsonArray { .. } => json_value(fields, names, ""),
        }
    }
}

fn json_value(fields: &[Field], names: Option<&[String]>, space: &str) -> String {
    let Some(names) = names else { return fields[0].to_json() };
    let members: Vec<_> =
        names.iter().zip(fields).map(|(name, field)| format!("\"{name}\":{space}{}", field.to_json())).collect();
    format!("{{{}}}", members.join(&format!(",{space}")))
}

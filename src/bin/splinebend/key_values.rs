//! The text of a flag as the value of a scene's key, by what the schema allows there.

use serde_json::{Map, Value};

use crate::schema::{choices, of_type};

/// For a key whose value is an object, the key in that for which a bare number stands.
const SHORTHANDS: [(&str, &str); 5] =
    [("uv", "every"), ("offset", "side"), ("place", "every"), ("drape", "lift"), ("carve", "margin")];

/// The values that a key takes.
#[derive(Clone)]
pub enum Kind {
    Boolean,
    /// `none` is null.
    Number,
    Whole,
    Text,
    Word(Vec<&'static str>),
    /// With commas between them: `count` of them, or else any number.
    Numbers {
        count: Option<u64>,
        may_be_one: bool,
    },
    /// With commas between them: `count` of them, or else any number.
    Names {
        count: Option<u64>,
    },
    /// `key=value` with commas between them, or one of some words.
    Object {
        keys: Vec<(&'static str, Kind)>,
        shorthand: Option<&'static str>,
        words: Vec<&'static str>,
    },
}

impl Kind {
    pub fn of(key: &str, schema: &'static Value) -> Self {
        let choices = choices(schema);
        let of_type = |name: &str| of_type(&choices, name);
        let words: Vec<_> = choices.iter().filter_map(|choice| choice["const"].as_str()).collect();
        let keys = choices.iter().filter_map(|choice| choice["properties"].as_object()).flatten();
        if of_type("object").is_some() {
            let shorthand = SHORTHANDS.iter().find(|&&(owner, _)| owner == key).map(|&(_, key)| key);
            Self::Object {
                keys: keys.map(|(key, schema)| (key.as_str(), Self::of(key, schema))).collect(),
                shorthand,
                words,
            }
        } else if let Some(array) = of_type("array") {
            if self::choices(&array["items"]).iter().any(|item| item["type"] == "string") {
                return Self::Names { count: array["maxItems"].as_u64() };
            }
            Self::Numbers { count: array["maxItems"].as_u64(), may_be_one: of_type("number").is_some() }
        } else if !words.is_empty() {
            Self::Word(words)
        } else {
            let plain = [("string", Self::Text), ("number", Self::Number), ("integer", Self::Whole)];
            plain
                .into_iter()
                .find(|(name, _)| of_type(name).is_some())
                .map_or(Self::Boolean, |(_, kind)| kind)
        }
    }

    pub fn value_name(&self) -> &'static str {
        match self {
            Self::Boolean => "BOOL",
            Self::Number => "NUMBER",
            Self::Whole => "COUNT",
            Self::Text => "NAME",
            Self::Names { .. } => "NAME,...",
            Self::Word(_) => "WORD",
            Self::Numbers { count: Some(2), .. } => "FROM,TO",
            Self::Numbers { count: Some(3), .. } => "A,B,C",
            Self::Numbers { .. } => "A,B,...",
            Self::Object { .. } => "KEY=VALUE,...",
        }
    }

    /// What the help adds to the key's description.
    pub fn help(&self) -> String {
        let Self::Object { keys, shorthand, words } = self else { return String::new() };
        let keys = Vec::from_iter(keys.iter().map(|&(key, _)| key)).join(", ");
        let bare = shorthand.map(|key| format!("; a bare number is {key}")).unwrap_or_default();
        let words: String = words.iter().map(|word| format!("; or {word}")).collect();
        format!(" [keys: {keys}{bare}{words}]")
    }

    pub fn parse(&self, text: &str) -> Result<Value, String> {
        match self {
            Self::Boolean => text.parse::<bool>().map(Value::from).map_err(|_| "use true or false".into()),
            Self::Number if text == "none" => Ok(Value::Null),
            Self::Number => Ok(finite(text)?.into()),
            Self::Whole => {
                text.parse::<u64>().map(Value::from).map_err(|_| "use a whole number, such as 8".into())
            }
            Self::Text => Ok(text.into()),
            &Self::Names { count } => match Vec::from_iter(text.split(',')) {
                names if count.is_none_or(|count| count == names.len() as u64) => Ok(names.into()),
                _ => Err(format!(
                    "use {} names or numbers with commas between them",
                    count.unwrap_or_default()
                )),
            },
            Self::Word(words) => {
                // An axis may leave out its plus.
                let word = words.iter().find(|word| {
                    [word, word.trim_start_matches('+')].iter().any(|word| word.eq_ignore_ascii_case(text))
                });
                word.map(|&word| word.into()).ok_or_else(|| format!("use one of {}", words.join(", ")))
            }
            &Self::Numbers { count, may_be_one } => {
                match (text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?, count) {
                    (numbers, _) if may_be_one && numbers.len() == 1 => Ok(numbers[0].into()),
                    (numbers, Some(count)) if numbers.len() as u64 != count => {
                        Err(format!("use {count} numbers with commas between them"))
                    }
                    (numbers, _) => Ok(numbers.into()),
                }
            }
            Self::Object { words, .. } if words.contains(&text) => Ok(text.into()),
            Self::Object { keys, shorthand, .. } => {
                object(text, keys, *shorthand).ok_or_else(|| format!("use KEY=VALUE{}", self.help()))?
            }
        }
    }
}

/// `None` if the text has a key that is not known, or a value with no key.
fn object(text: &str, keys: &[(&str, Kind)], shorthand: Option<&str>) -> Option<Result<Value, String>> {
    let mut pairs: Vec<(&str, String)> = Vec::new();
    for item in text.split(',').filter(|_| !text.is_empty()) {
        match (item.split_once('='), pairs.last_mut()) {
            (Some((key, value)), _) => pairs.push((key.trim(), value.into())),
            (None, Some((_, list))) => *list += &format!(",{item}"),
            (None, None) => pairs.push((shorthand.filter(|_| finite(item).is_ok())?, item.into())),
        }
    }
    let entry = |(key, value): (&str, String)| {
        let (_, kind) = keys.iter().find(|&&(known, _)| known == key)?;
        Some(
            kind.parse(&value)
                .map(|value| (key.into(), value))
                .map_err(|remedy| format!("for {key}, {remedy}")),
        )
    };
    Some(pairs.into_iter().map(entry).collect::<Option<Result<Map<_, _>, _>>>()?.map(Value::from))
}

pub fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or("use a finite number, such as 1.5")
}

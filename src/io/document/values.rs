//! The values of keys that serde's own rules would read wrongly, or refuse. No user sees these errors: `explain.rs`
//! words the message.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

/// A whole number, also as `8.0`, which is how many programs write one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Whole<T>(T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let whole = as_whole(&value).and_then(|whole| T::try_from(whole).ok()).map(Self);
        whole.ok_or_else(|| de::Error::custom("no whole number"))
    }
}

pub(super) fn whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Ok(Option::deserialize(deserializer)?.map(|Whole(whole)| whole))
}

pub(super) fn wholes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<usize>>, D::Error> {
    let list: Option<Vec<Whole<usize>>> = Option::deserialize(deserializer)?;
    Ok(list.map(|list| list.into_iter().map(|Whole(whole)| whole).collect()))
}

pub(super) fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    Whole::deserialize(deserializer).map(|Whole(version)| version)
}

/// A number of 0 or more that has no fraction, however it is written.
pub(in crate::io) fn as_whole(value: &serde_json::Value) -> Option<u64> {
    // From 2^53 on, a number written with a point may not be the one that was meant.
    let is_exact = |number: &f64| number.fract() == 0.0 && (0.0..(1_u64 << 53) as f64).contains(number);
    value.as_u64().or_else(|| Some(value.as_f64().filter(is_exact)? as u64))
}

/// A string, or a whole number as one.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, description = ""))]
#[serde(untagged)]
pub(super) enum NameOrNumber {
    Name(String),
    Number(#[cfg_attr(test, schemars(with = "u64"))] Whole<u64>),
}

impl From<NameOrNumber> for String {
    fn from(value: NameOrNumber) -> Self {
        match value {
            NameOrNumber::Name(name) => name,
            NameOrNumber::Number(Whole(number)) => number.to_string(),
        }
    }
}

pub(super) fn name_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<NameOrNumber>::deserialize(deserializer)?.map(String::from))
}

pub(super) fn names_or_numbers<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<[String; 3]>, D::Error> {
    Ok(Option::<[NameOrNumber; 3]>::deserialize(deserializer)?.map(|all| all.map(String::from)))
}

/// `N` numbers, or one that stands for them all.
pub(super) fn one_or_each<'de, D: Deserializer<'de>, const N: usize>(
    deserializer: D,
) -> Result<Option<[f64; N]>, D::Error> {
    struct OneOrEach<const N: usize>;

    impl<'de, const N: usize> Visitor<'de> for OneOrEach<N> {
        type Value = Option<[f64; N]>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            write!(formatter, "one number, or an array of {N}")
        }

        fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
            Ok(None)
        }

        fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
            Ok(Some([value; N]))
        }

        fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
            self.visit_f64(value as f64)
        }

        fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self::Value, E> {
            self.visit_f64(value as f64)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
            let values = Vec::<f64>::deserialize(de::value::SeqAccessDeserializer::new(items))?;
            values.as_slice().try_into().map(Some).map_err(|_| de::Error::invalid_length(values.len(), &self))
        }
    }

    deserializer.deserialize_any(OneOrEach)
}

pub(super) fn as_one_or_each<S: Serializer, const N: usize>(
    values: &Option<[f64; N]>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match values {
        Some(values) if *values == [values[0]; N] => values[0].serialize(serializer),
        _ => values.as_ref().map(<[f64; N]>::as_slice).serialize(serializer),
    }
}

/// One name or number, or a list of them.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, description = ""))]
#[serde(untagged)]
pub(super) enum OneOrMore {
    One(NameOrNumber),
    More(Vec<NameOrNumber>),
}

pub(super) fn one_or_more<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    Ok(Option::deserialize(deserializer)?.map(|names| match names {
        OneOrMore::One(name) => vec![name.into()],
        OneOrMore::More(names) => names.into_iter().map(String::from).collect(),
    }))
}

pub(super) fn as_one_or_more<S: Serializer>(
    names: &Option<Vec<String>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match names.as_deref() {
        Some([name]) => name.serialize(serializer),
        names => names.serialize(serializer),
    }
}

/// Rounds to 14 digits, which drops the noise of conversions: 15° does not come back as 14.999….
pub(super) fn tidy(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value) + 0.0
}

/// Lends its schema to the keys that [`one_or_each`] reads.
#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline, description = "")]
#[allow(dead_code, reason = "only its schema is used")]
pub(super) enum OneOrEach<T> {
    One(f64),
    Each(T),
}

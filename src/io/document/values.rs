//! The values of keys that serde's own rules would read wrongly, or refuse.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use super::root::VERSION;

/// A whole number, also as `8.0`, which is how many programs write one.
#[derive(Clone, Copy, Debug)]
struct Whole<T>(T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let whole = as_whole(&value).and_then(|whole| T::try_from(whole).ok()).map(Self);
        whole.ok_or_else(|| {
            de::Error::custom(format!("{value} is out of place; use a whole number, such as 8"))
        })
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
    let value = serde_json::Value::deserialize(deserializer)?;
    let version = as_whole(&value).and_then(|whole| whole.try_into().ok());
    version.ok_or_else(|| {
        de::Error::custom(format!("{value} is no version; write the number {VERSION}, with no quotes"))
    })
}

fn as_whole(value: &serde_json::Value) -> Option<u64> {
    // From 2^53 on, a number written with a point may not be the one that was meant.
    let is_exact = |number: &f64| number.fract() == 0.0 && (0.0..(1_u64 << 53) as f64).contains(number);
    value.as_u64().or_else(|| Some(value.as_f64().filter(is_exact)? as u64))
}

/// A string, or a whole number as one.
pub(super) fn name_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Null => Ok(None),
        serde_json::Value::String(name) => Ok(Some(name)),
        other => match as_whole(&other) {
            Some(number) => Ok(Some(number.to_string())),
            None => Err(de::Error::custom("expected a name or a whole number")),
        },
    }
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

/// Lends its schema to the keys that [`name_or_number`] reads.
#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline, description = "")]
#[allow(dead_code, reason = "only its schema is used")]
pub(super) enum NameOrNumber {
    Name(String),
    Number(u64),
}

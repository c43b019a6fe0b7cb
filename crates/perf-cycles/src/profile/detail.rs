//! The free-form part of an event.

use std::collections::BTreeMap;

/// Anything that JSON can hold. Numbers, text and arrays convert with `into`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub enum Detail {
    /// No value.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// Any other number.
    Number(f64),
    /// A string.
    Text(String),
    /// Values in order.
    List(Vec<Detail>),
    /// Values by name.
    Map(BTreeMap<String, Detail>),
}

macro_rules! convert {
    ($($($source:ty),+ => |$value:ident| $detail:expr;)+) => {$($(
        impl From<$source> for Detail {
            fn from($value: $source) -> Self {
                $detail
            }
        }
    )+)+};
}

convert! {
    bool => |value| Self::Bool(value);
    i32, i64, u32, u64, usize => |value| Self::Integer(value as i128);
    f64 => |value| Self::Number(value);
    &str => |value| Self::Text(value.into());
    String => |value| Self::Text(value);
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Detail {
    fn from(values: [T; N]) -> Self {
        Self::List(values.map(Into::into).into())
    }
}

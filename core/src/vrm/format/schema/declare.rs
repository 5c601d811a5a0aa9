//! Declares schema types, so that each lists only its members and their defaults.

use std::collections::BTreeMap;

/// A member that is left out when written. The schemas forbid null, and most forbid an empty list.
pub(super) trait Omit {
    fn omit(&self) -> bool {
        false
    }
}

impl Omit for bool {}
impl Omit for f32 {}
impl Omit for i32 {}
impl Omit for u32 {}
impl Omit for String {}
impl<const N: usize> Omit for [f32; N] {}

impl<T> Omit for Option<T> {
    fn omit(&self) -> bool {
        self.is_none()
    }
}

impl<T> Omit for Vec<T> {
    fn omit(&self) -> bool {
        self.is_empty()
    }
}

impl<T> Omit for BTreeMap<String, T> {
    fn omit(&self) -> bool {
        self.is_empty()
    }
}

/// Readers for the members that old exporters fill with -1.
pub(crate) mod read {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer};

    fn present(index: Option<i64>) -> Option<usize> {
        usize::try_from(index?).ok()
    }

    pub(crate) fn index<'de, D: Deserializer<'de>>(json: D) -> Result<Option<usize>, D::Error> {
        Option::deserialize(json).map(present)
    }

    pub(crate) fn indices<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<usize>, D::Error> {
        Ok(Vec::deserialize(json)?.into_iter().filter_map(present).collect())
    }

    pub(crate) fn named_indices<'de, D: Deserializer<'de>>(
        json: D,
    ) -> Result<BTreeMap<String, usize>, D::Error> {
        let named = BTreeMap::deserialize(json)?.into_iter();
        Ok(named.filter_map(|(name, index)| Some((name, present(index)?))).collect())
    }
}

macro_rules! objects {
    (@default) => { Default::default() };
    (@default $value:expr) => { $value };
    ($(
        $(#[$doc:meta])*
        $name:ident { $($(#[$attribute:meta])* $member:ident: $type:ty $(= $default:expr)?,)* }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$attribute])*
                #[serde(skip_serializing_if = "crate::vrm::format::schema::declare::Omit::omit")]
                pub $member: $type,
            )*
            /// The members that this type does not know.
            #[serde(flatten)]
            pub other: serde_json::Map<String, serde_json::Value>,
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($member: objects!(@default $($default)?),)* other: serde_json::Map::new() }
            }
        }

        impl $crate::vrm::format::schema::declare::Omit for $name {}
    )*};
}

/// Declares sets of words. The first word of each is its default.
macro_rules! words {
    ($($(#[$doc:meta])* $name:ident { $first:ident = $first_word:literal $(, $variant:ident = $word:literal)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            #[default]
            #[doc = concat!("`", $first_word, "`")]
            #[serde(rename = $first_word)]
            $first,
            $(
                #[doc = concat!("`", $word, "`")]
                #[serde(rename = $word)]
                $variant,
            )*
        }

        impl $crate::vrm::format::schema::declare::Omit for $name {}
    )*};
}

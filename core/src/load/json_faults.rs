//! Finds all that a type refuses in a JSON value, in linear time.
//!
//! serde stops at its first error, and starting over after each repair would be quadratic. So the
//! type is shown a document that holds nothing but the members that it has not yet seen.

use std::fmt;

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, IntoDeserializer, Visitor,
        value::{MapDeserializer, SeqDeserializer},
    },
};
use serde_json::{Error, Value};
use serde_path_to_error::Segment;

/// From an object or a list to one of its members.
#[derive(Clone, Debug)]
pub(super) enum Step<K = String> {
    Key(K),
    Index(usize),
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, ".{key}"),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

/// A value that the type refuses.
pub(super) struct Misfit {
    pub(super) path: Vec<Step>,
    pub(super) error: Error,
}

/// The misfits within `root`, in its order, until there are more than `most`.
pub(super) fn find<T: DeserializeOwned>(root: &Value, most: usize) -> Vec<Misfit> {
    let mut search = Search { path: Vec::new(), found: Vec::new(), most, path_bytes: 0 };
    search.inside::<T>(root);
    search.found
}

type Member<'a> = (Step<&'a str>, &'a Value);

struct Search<'a> {
    path: Vec<Step<&'a str>>,
    found: Vec<Misfit>,
    most: usize,
    path_bytes: usize,
}

impl<'a> Search<'a> {
    /// One long key can stand above any number of misfits.
    const MOST_PATH_BYTES: usize = 16 << 20;

    /// It recurses no deeper than the type nests.
    fn inside<T: DeserializeOwned>(&mut self, value: &'a Value) {
        const MEMBERS_AT_ONCE: usize = 4096;
        let items = (0..).map(Step::Index).zip(value.as_array().into_iter().flatten());
        let named = value.as_object().into_iter().flatten();
        let members = items.chain(named.map(|(key, member)| (Step::Key(&**key), member)));
        let mut members = members.peekable();
        while members.peek().is_some() && !self.is_full() {
            self.among::<T>(&members.by_ref().take(MEMBERS_AT_ONCE).collect::<Vec<_>>());
        }
    }

    fn is_full(&self) -> bool {
        self.found.len() > self.most || self.path_bytes > Self::MOST_PATH_BYTES
    }

    fn among<T: DeserializeOwned>(&mut self, mut unseen: &[Member<'a>]) {
        while !self.is_full() {
            let Some((position, error, lies_deeper)) = self.first_misfit::<T>(unseen) else {
                break;
            };
            let ((step, member), before) = (&unseen[position], self.found.len());
            self.path.push(step.clone());
            if lies_deeper {
                self.inside::<T>(member);
            }
            if self.found.len() == before {
                self.add(error);
            }
            self.path.pop();
            unseen = &unseen[position + 1..];
        }
    }

    fn add(&mut self, error: Error) {
        let path = self.path.iter().map(|step| match *step {
            Step::Key(key) => {
                self.path_bytes += key.len();
                Step::Key(key.to_owned())
            }
            Step::Index(index) => Step::Index(index),
        });
        self.found.push(Misfit { path: path.collect(), error });
    }

    /// Its position, the error, and whether that comes from further inside it.
    fn first_misfit<T: DeserializeOwned>(
        &self,
        members: &[Member<'a>],
    ) -> Option<(usize, Error, bool)> {
        let excerpt = Excerpt { path: &self.path, members };
        let error = serde_path_to_error::deserialize::<_, T>(excerpt).err()?;
        let mut segments = error.path().iter().skip(self.path.len());
        // An error further up, such as a missing field, comes from the excerpt and not from the file.
        let position = match segments.next()? {
            Segment::Seq { index } => Some(*index).filter(|&index| index < members.len())?,
            Segment::Map { key } => {
                members.iter().position(|(step, _)| matches!(step, Step::Key(own) if own == key))?
            }
            _ => return None,
        };
        let lies_deeper = segments.next().is_some();
        Some((position, error.into_inner(), lies_deeper))
    }
}

/// A document with only the way down `path`, and there only `members`.
#[derive(Clone, Copy)]
struct Excerpt<'s, 'a> {
    path: &'s [Step<&'a str>],
    members: &'s [Member<'a>],
}

impl<'a> Deserializer<'a> for Excerpt<'_, 'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let below = Self { path: self.path.get(1..).unwrap_or_default(), ..self };
        let named = self.members.iter().filter_map(|(step, value)| match step {
            Step::Key(key) => Some((*key, *value)),
            Step::Index(_) => None,
        });
        match (self.path.first(), self.members.first()) {
            (Some(Step::Key(key)), _) => {
                visitor.visit_map(MapDeserializer::new([(*key, below)].into_iter()))
            }
            (Some(Step::Index(_)), _) => {
                visitor.visit_seq(SeqDeserializer::new([below].into_iter()))
            }
            (None, Some((Step::Key(_), _))) => visitor.visit_map(MapDeserializer::new(named)),
            // The filter hides the length, for which a list would reserve room in every round.
            (None, _) => visitor.visit_seq(SeqDeserializer::new(
                self.members.iter().map(|member| member.1).filter(|_| true),
            )),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Error> for Excerpt<'_, 'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

//! The serialisation under a `.moc`: big-endian values and tagged objects that may refer back.

use crate::load::{Budget, Fault};

pub(super) mod tag {
    pub(in super::super) const NULL: u32 = 0;
    pub(in super::super) const LIST: &[u32] = &[15];
    pub(in super::super) const INTS: &[u32] = &[25, 16];
    pub(in super::super) const FLOATS: &[u32] = &[27];
    pub(in super::super) const REFERENCE: u32 = 33;
    /// Plain text, and the ids of a mesh, a deformer, a parameter and a part.
    pub(in super::super) const NAME: &[u32] = &[1, 50, 51, 60, 134];
    pub(in super::super) const WARP: u32 = 65;
    pub(in super::super) const BINDING: &[u32] = &[66];
    pub(in super::super) const AXIS: &[u32] = &[67];
    pub(in super::super) const DEFORMER: &[u32] = &[WARP, 68];
    pub(in super::super) const PIVOT: &[u32] = &[69];
    pub(in super::super) const MESH: &[u32] = &[70];
    pub(in super::super) const PARAMETER: &[u32] = &[131];
    pub(in super::super) const PART: &[u32] = &[133];
    pub(in super::super) const MODEL: &[u32] = &[136];
    pub(in super::super) const PARAMETER_SET: &[u32] = &[137];
}

/// Objects are read by the type that their place expects, which bounds their nesting.
pub(super) struct Stream<'a> {
    pub(super) version: u8,
    bytes: &'a [u8],
    position: usize,
    /// Where each finished object starts. A reference is followed by reading there again.
    objects: Vec<usize>,
    rereading: bool,
    budget: Budget,
}

impl<'a> Stream<'a> {
    pub(super) fn open(bytes: &'a [u8], budget: Budget) -> Result<Self, Fault> {
        const NEWEST: u8 = 11;
        let mut stream =
            Self { version: 0, bytes, position: 0, objects: Vec::new(), rereading: false, budget };
        [_, _, _, stream.version] = stream.array()?;
        if stream.version > NEWEST {
            return Err(Fault::Unsupported(format!(
                "version {} of the .moc format",
                stream.version
            )));
        }
        Ok(stream)
    }

    pub(super) fn fault(&self, problem: impl std::fmt::Display) -> Fault {
        Fault::invalid(format_args!("byte {}", self.position), problem)
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let end = self.position.saturating_add(length);
        let taken = self.bytes.get(self.position..end).ok_or_else(|| {
            let place = format_args!("the value at byte {}", self.position);
            Fault::truncated(place, end as u64, self.bytes.len())
        })?;
        self.budget.spend::<u8>(length)?;
        self.position = end;
        Ok(taken)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub(super) fn byte(&mut self) -> Result<u8, Fault> {
        Ok(self.array::<1>()?[0])
    }

    pub(super) fn int(&mut self) -> Result<i32, Fault> {
        self.array().map(i32::from_be_bytes)
    }

    pub(super) fn size(&mut self) -> Result<usize, Fault> {
        usize::try_from(self.int()?).map_err(|_| self.fault("a count is negative"))
    }

    pub(super) fn float(&mut self) -> Result<f32, Fault> {
        let value = f32::from_be_bytes(self.array()?);
        if value.is_finite() { Ok(value) } else { Err(self.fault("a number is not finite")) }
    }

    /// Up to four groups of seven bits, the most significant first.
    fn varint(&mut self) -> Result<u32, Fault> {
        let mut value = 0;
        for _ in 0..4 {
            let byte = self.byte()?;
            value = value << 7 | u32::from(byte & 0x7f);
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(self.fault("a count is too long"))
    }

    /// A count and that many items. The list grows only as the file delivers them.
    pub(super) fn counted<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        (0..self.varint()?).map(|_| self.budget.spend::<T>(1).and_then(|()| item(self))).collect()
    }

    /// An object with one of `tags`, or null. `body` is given the tag.
    pub(super) fn optional<T>(
        &mut self,
        tags: &[u32],
        body: impl FnOnce(&mut Self, u32) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let start = self.position;
        let mut tag = self.varint()?;
        let mut resume = None;
        if tag == tag::REFERENCE {
            let index = self.size()?;
            let target =
                *self.objects.get(index).ok_or_else(|| self.fault("a reference dangles"))?;
            resume = Some((self.position, self.rereading));
            (self.position, self.rereading) = (target, true);
            tag = self.varint()?;
        }
        let object = match tag {
            tag::NULL => None,
            _ if tags.contains(&tag) => Some(body(self, tag)?),
            _ => return Err(self.fault(format_args!("an object of type {tag} is out of place"))),
        };
        match resume {
            Some(state) => (self.position, self.rereading) = state,
            None if self.rereading => {}
            None => self.budget.spend::<usize>(1).map(|()| self.objects.push(start))?,
        }
        Ok(object)
    }

    pub(super) fn object<T>(
        &mut self,
        tags: &[u32],
        body: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let object = self.optional(tags, |stream, _| body(stream))?;
        object.ok_or_else(|| self.fault("an object is missing"))
    }

    /// A counted object of the kind `tags`. Null reads as empty.
    pub(super) fn list<T>(
        &mut self,
        tags: &[u32],
        item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        Ok(self.optional(tags, |stream, _| stream.counted(item))?.unwrap_or_default())
    }

    /// Null reads as empty.
    pub(super) fn name(&mut self) -> Result<String, Fault> {
        Ok(String::from_utf8_lossy(&self.list(tag::NAME, Self::byte)?).into_owned())
    }
}

//! Small values that both families use, and their Rust counterparts.

use bytemuck::{Pod, Zeroable};

use crate::boundary::prelude::*;

/// An index that names nothing.
pub const THRONG_NONE: u32 = u32::MAX;

/// In place of a number that cannot be negative, it leaves the choice to the library.
pub const THRONG_AUTO: f32 = -1.0;

/// A point or a direction in a plane, with y up.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct ThrongVec2 {
    pub x: f32,
    pub y: f32,
}

/// A point or a direction in space: right-handed, with y up, in metres.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct ThrongVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, of any length but 0. `{0, 0, 0, 1}` turns nothing.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ThrongQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A colour, with 1 for full.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct ThrongRgb {
    pub r: f32,
    pub g: f32,
    pub b: f32,
}

/// A colour and its alpha, which is not premultiplied.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ThrongRgba {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

/// A run of elements in an array.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongRange {
    pub first: u32,
    pub count: u32,
}

macro_rules! like_arrays {
    ($($name:ty = $len:literal),*) => {$(
        impl From<[f32; $len]> for $name {
            fn from(array: [f32; $len]) -> Self {
                bytemuck::cast(array)
            }
        }

        impl From<$name> for [f32; $len] {
            fn from(value: $name) -> Self {
                bytemuck::cast(value)
            }
        }
    )*};
}
like_arrays!(ThrongVec2 = 2, ThrongVec3 = 3, ThrongQuat = 4, ThrongRgb = 3, ThrongRgba = 4);

impl From<&std::ops::Range<u32>> for ThrongRange {
    fn from(range: &std::ops::Range<u32>) -> Self {
        Self { first: range.start, count: range.len() as u32 }
    }
}

/// Fails the build unless a C struct lies in memory as the core's does, whose slices it stands for.
macro_rules! same_layout {
    ($ours:ty, $theirs:ty $(, $member:ident)*) => {
        const _: () = {
            assert!(size_of::<$ours>() == size_of::<$theirs>());
            assert!(align_of::<$ours>() == align_of::<$theirs>());
            $(assert!(std::mem::offset_of!($ours, $member) == std::mem::offset_of!($theirs, $member));)*
        };
    };
}
pub(crate) use same_layout;

/// Fails the build unless each constant has the number of the core's variant, which is cast to it.
macro_rules! same_numbers {
    ($ours:ty, $theirs:ty: $($constant:ident = $variant:ident),* $(,)?) => {
        const _: () = { $(assert!(<$ours>::$constant.0 == <$theirs>::$variant as u32);)* };
    };
}
pub(crate) use same_numbers;

pub(crate) fn unless_auto(number: f32) -> Option<f32> {
    (number != THRONG_AUTO).then_some(number)
}

pub(crate) fn unless_zero(number: f32) -> Option<f32> {
    (number != 0.0).then_some(number)
}

pub(crate) fn index_or_none(index: Option<usize>) -> u32 {
    index.map_or(THRONG_NONE, |index| index as u32)
}

pub(crate) fn item<'a, T>(items: &'a [T], index: u32, what: &str) -> Result<&'a T> {
    items.get(index as usize).ok_or_else(|| Failure::missing(what, index))
}

/// The host's view of a slice. An empty one is null, and not the dangling address that Rust gives
/// it.
pub(crate) fn lend<Theirs, Ours>(items: &[Theirs]) -> *const Ours {
    const { assert!(size_of::<Theirs>() == size_of::<Ours>()) };
    if items.is_empty() { std::ptr::null() } else { items.as_ptr().cast() }
}

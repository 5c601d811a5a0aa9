//! throng's C interface. The comments on its public items become `include/throng.h`.
//!
//! Everything here is a promise for ever. A function keeps its signature and a constant its value.
//! A struct that carries or is passed with its size may gain members; any other never changes.
//! `tests/abi.txt` holds all that, and lines may only be added to it.
//!
//! A new member starts past the old size, since an older program's padding holds anything: fill
//! that with a member whose name starts with `padding`. A new option's default is 0 and means the
//! old behaviour, since an older library takes 0 as not set.
#![expect(unsafe_code, reason = "this is the C boundary")]
#![expect(unreachable_pub, reason = "`pub` marks what cbindgen puts in the header")]

// The blank lines keep the order in which the header lists them.
mod boundary;
mod library;

mod family;
mod values;

mod load;
mod model;

mod clip;

mod audio;

mod crowd;

mod vrm;

mod live2d;

mod render;

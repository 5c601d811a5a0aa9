//! What the C tests cannot show. `scripts/test-c` runs those.

mod header;
mod panics;

/// The library is no Rust library, so the modules that need nothing else are built again here.
#[expect(dead_code, unreachable_pub)]
#[path = "../../src/boundary"]
mod boundary {
    #[expect(unsafe_code)]
    pub(crate) mod floats;
    pub(crate) mod status;
    pub(crate) mod strings;
    pub(crate) mod table;
}

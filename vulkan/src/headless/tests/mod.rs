//! Tests that reach under the public API, to misuse the device or to make it fail.

mod faults;
mod hazards;

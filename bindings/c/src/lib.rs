//! throng's C interface.

//! throng's Python extension module.

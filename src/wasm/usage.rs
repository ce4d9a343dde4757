//! Bindings for `crate::usage`.

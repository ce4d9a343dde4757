//! Bindings for `crate::report`.

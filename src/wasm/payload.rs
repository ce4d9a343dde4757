//! Bindings for `crate::payload`.

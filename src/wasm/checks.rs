//! Bindings for `crate::checks`.

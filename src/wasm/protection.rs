//! Bindings for `crate::protection`.

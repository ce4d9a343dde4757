//! Bindings for `crate::plan`.

//! Bindings for `crate::editor`.

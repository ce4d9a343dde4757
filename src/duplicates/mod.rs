//! Text that one agent gets twice.

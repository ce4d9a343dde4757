//! The keep, demote or delete proposal.

//! What is resident, ranked by cost.

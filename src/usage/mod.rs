//! Evidence from transcripts.

//! The parts of a captured request.

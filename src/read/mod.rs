//! One section of a large document.

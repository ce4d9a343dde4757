//! Protected rules that reached an agent before and no longer do.

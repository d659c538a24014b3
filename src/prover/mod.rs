//! Exact threat search.

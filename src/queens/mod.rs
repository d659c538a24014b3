//! The N-queens problem.

//! Files that survive crashes.

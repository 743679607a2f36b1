//! Options that would change nothing are errors.

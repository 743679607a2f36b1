//! Outputs spare the inputs and each other, and keep text as it was typed.

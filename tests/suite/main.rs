//! Tests through the public library and the command, in one binary so that it links once.

mod command;
mod continuum;
mod gpu_gate;
mod growth;
mod report;
mod statistics;
mod support;
mod theory;
mod validate;

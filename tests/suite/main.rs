//! Tests through the public library and the command, in one binary so that it links once.

mod command;
mod continuum;
mod data_commands;
mod desk;
mod differing;
mod fit;
mod gpu;
mod gpu_gate;
mod growth;
mod measures;
mod mechanisms;
mod powerlaw;
mod public_data;
mod reading;
mod report;
mod reproduce;
mod start;
mod statistics;
mod study;
mod support;
mod theory;
mod validate;
mod weights;

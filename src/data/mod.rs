//! Histograms and graphs, their measures, and the readers of their files.

pub(crate) mod graph;
pub(crate) mod histogram;
pub(crate) mod input;
pub(crate) mod measure;

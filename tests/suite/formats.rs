//! Network files of each format, as other programs write them.

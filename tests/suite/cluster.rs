//! Studies on clusters: executors, Slurm scripts and memory limits.

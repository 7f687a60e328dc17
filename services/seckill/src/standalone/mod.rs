//! All three services in one process, on the embedded side of each seam.

pub mod backup;
pub mod demo;
mod samples;
pub mod serve;
mod services;

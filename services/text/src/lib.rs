//! Text that people type, save and read.

//! The rules of a sale. No I/O, no clock and no protobuf.

//! Tests of office files.

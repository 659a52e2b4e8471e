//! Tests of editor tools.

//! Tests of alignment.

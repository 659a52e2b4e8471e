//! The format version, and the migrations that lead to it.

/// The migrations, in order. A file of format N has had the first N. Never change one that was released: add
/// another.
pub(crate) const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/1.sql"),
    include_str!("../migrations/2.sql"),
    include_str!("../migrations/3.sql"),
    include_str!("../migrations/4.sql"),
    include_str!("../migrations/5.sql"),
    include_str!("../migrations/6.sql"),
    include_str!("../migrations/7.sql"),
    include_str!("../migrations/8.sql"),
    include_str!("../migrations/9.sql"),
    include_str!("../migrations/10.sql"),
    include_str!("../migrations/11.sql"),
    include_str!("../migrations/12.sql"),
];

/// The newest format of a project file, which is the one that this release writes.
pub const FORMAT_VERSION: usize = MIGRATIONS.len();

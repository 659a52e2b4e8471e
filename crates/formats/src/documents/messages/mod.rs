//! A program's message files. Each syntax is parsed into one `tree`, whose values are translated in place.

mod android;
mod apple;
mod json;
mod plurals;
mod tree;
mod writer;
mod yaml;

use self::writer::MessageWriter;
use crate::builder::{self, Parsed};
use crate::document_format::{Container, DocumentFormat};
use crate::encoding::Declaration;
use crate::error::Error;
use crate::options::ReadOptions;

type Builder<'a> = builder::Builder<'a, MessageWriter>;

/// Defines a format whose files `$parse` turns into a tree.
macro_rules! message_format {
    ($name:ident, $extensions:expr, $declaration:expr, $parse:path) => {
        pub(crate) struct $name;

        impl DocumentFormat for $name {
            type Writer = MessageWriter;

            const EXTENSIONS: &[&str] = $extensions;
            const CONTAINER: Container = Container::Text($declaration);

            fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
                builder::read_text(bytes, options, $declaration, |builder, template| {
                    tree::read(builder, template, &$parse(template.content)?)
                })
            }
        }
    };
}

message_format!(Json, &["json", "jsonc", "arb"], Declaration::None, json::parse);
message_format!(Yaml, &["yaml", "yml"], Declaration::None, yaml::parse);
message_format!(Android, &["xml"], Declaration::Xml, android::parse);
message_format!(Strings, &["strings"], Declaration::None, apple::parse_strings);
message_format!(Stringsdict, &["stringsdict"], Declaration::Xml, apple::parse_dictionary);

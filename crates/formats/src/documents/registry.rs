//! The macro that turns the list of formats into two enums, and dispatches on them.

/// Defines `Format` and `AnySkeleton` from lines of `Variant => implementation`.
macro_rules! register_formats {
    ($($(#[$attribute:meta])* $name:ident => $format:ty,)*) => {
        use std::collections::BTreeMap;

        use serde::{Deserialize, Serialize};
        use strum::{Display, EnumString, VariantNames};
        use text::Existing;
        use ts_rs::TS;

        use crate::builder::ParsedContent;
        use crate::document_format::Container;
        use crate::error::Error;
        use crate::filling::{Filler, Filling};
        use crate::options::ReadOptions;
        use crate::skeleton::SkeletonBody;

        /// A document's format, which decides how it is cut into segments.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[derive(Serialize, Deserialize, Display, EnumString, VariantNames, TS)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        pub enum Format {
            $($(#[$attribute])* $name,)*
        }

        impl Format {
            /// The format that claims a lower-case file extension.
            pub(crate) fn with_extension(extension: &str) -> Option<Self> {
                $(if <$format>::EXTENSIONS.contains(&extension) {
                    return Some(Self::$name);
                })*
                None
            }

            /// Whether the format's files are text or archives.
            pub(crate) fn container(self) -> Container {
                match self {
                    $(Self::$name => <$format>::CONTAINER,)*
                }
            }

            /// The extension of a translated file, if that is another kind of file than its source.
            pub fn output_extension(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => <$format>::OUTPUT_EXTENSION,)*
                }
            }

            /// The extensions of all formats, in lower case.
            pub fn extensions() -> Vec<&'static str> {
                [$(<$format>::EXTENSIONS,)*].concat()
            }

            /// Reads a file in this format.
            pub(crate) fn read(
                self,
                bytes: &[u8],
                options: &ReadOptions,
            ) -> Result<(ParsedContent, AnySkeleton), Error> {
                match self {
                    $(Self::$name => {
                        let parsed = <$format>::read(bytes, options)?;
                        Ok((parsed.content, AnySkeleton::$name(parsed.skeleton)))
                    })*
                }
            }
        }

        /// A skeleton of any format. It is stored as the fields of its body, and a `format` field.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(tag = "format", rename_all = "snake_case")]
        pub(crate) enum AnySkeleton {
            $($name(SkeletonBody<<$format as DocumentFormat>::Writer>),)*
        }

        impl AnySkeleton {
            pub fn format(&self) -> Format {
                match self {
                    $(Self::$name(_) => Format::$name,)*
                }
            }

            pub fn existing(&self) -> &BTreeMap<usize, Existing> {
                match self {
                    $(Self::$name(skeleton) => &skeleton.existing,)*
                }
            }

            pub fn joint(&self, slot: usize) -> Option<&'static str> {
                match self {
                    $(Self::$name(skeleton) => <$format>::joint(skeleton, slot),)*
                }
            }

            pub fn paragraph_starts(&self) -> Vec<usize> {
                match self {
                    $(Self::$name(skeleton) => skeleton.paragraph_starts(),)*
                }
            }

            pub fn fill(&self, fillings: &[Filling]) -> Result<Vec<u8>, Error> {
                match self {
                    $(Self::$name(skeleton) => <$format>::write(&Filler { skeleton, fillings }),)*
                }
            }
        }
    };
}

pub(super) use register_formats;

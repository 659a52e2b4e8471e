//! The libraries that a project uses: its client's, and those that the user has attached. A library is a second
//! project file. Nothing else takes text from one job to another.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::SystemTime;

use files::output::is_same_file;
use serde::{Deserialize, Serialize};
use store::{Access, Resource, Store};
use ts_rs::TS;

use super::Project;
use crate::error::{Error, Result};

/// The name of the project's fact that holds the path of the link whose role is `Library`.
const LIBRARY: &str = "library";
/// The name of the project's fact that holds all other links.
const LINKS: &str = "links";

/// A project's link to a library. Projects store it: add fields only with a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Link {
    /// The path of the library's file.
    pub path: PathBuf,
    /// Why the project uses the library.
    pub role: LinkRole,
    /// The client whose library it is.
    pub client: Option<String>,
    /// Whether the project's confirmed segments and imports are copied into it.
    pub is_writable: bool,
    /// The part of the library that is used. `None` means all of it.
    pub part: Option<LibraryPart>,
}

/// Why a project uses a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LinkRole {
    /// The library of the client that the project is for.
    Client,
    /// The library that `--library` names. A project has at most one.
    Library,
    /// A library that the user has attached, such as another client's.
    Attached,
    /// The user's file of what the policies have learned. It gives and gets no text.
    Lessons,
}

/// One kind of resource in a library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LibraryPart {
    /// The kind of resource.
    pub resource: Resource,
    /// The name of the file that the entries came from. `None` means all entries of the kind.
    pub origin: Option<String>,
}

/// A link, and whether its library can be opened.
#[derive(Clone, Debug, Serialize, TS)]
pub struct LinkState {
    /// The link.
    pub link: Link,
    /// The link's name, as in "the glossary of Acme".
    pub name: String,
    /// Why the library cannot be opened. `None` means that it is open.
    pub problem: Option<String>,
}

/// A link with its library, or with why that cannot be opened.
#[derive(Clone)]
pub struct Opened {
    link: Link,
    library: std::result::Result<Project, String>,
    /// The file's time at the attempt. A library that failed is tried again when this changes.
    modified: Option<SystemTime>,
}

impl Link {
    /// Makes a read-only link that attaches the whole library at `path`.
    pub fn to_file(path: &Path) -> Result<Self> {
        let path = dunce::canonicalize(path).map_err(files::Error::io(path))?;
        Ok(Self { path, role: LinkRole::Attached, client: None, is_writable: false, part: None })
    }

    /// The link's name for messages, as in "the glossary of Acme".
    pub fn name(&self) -> String {
        let holder = self.client.clone().unwrap_or_else(|| self.path.display().to_string());
        match &self.part {
            None if self.client.is_some() => format!("the library of {holder}"),
            None => format!("the library {holder}"),
            Some(LibraryPart { resource, origin: None }) => format!("the {resource} of {holder}"),
            Some(LibraryPart { resource, origin: Some(origin) }) => {
                format!("the {resource} {origin} of {holder}")
            }
        }
    }

    /// Opens the library, showing only the linked part and no private entries.
    pub fn open(&self) -> Result<Project> {
        let library =
            Project::with_access(&self.path, if self.is_writable { Access::Write } else { Access::Read })?;
        library.with_store(|store| {
            store.hide_private_entries();
            self.part.iter().try_for_each(|part| store.restrict_to(part.resource, part.origin.as_deref()))
        })?;
        Ok(library)
    }
}

impl Project {
    /// The name of the client that the project is for.
    pub fn client(&self) -> Result<Option<String>> {
        Ok(self.links()?.into_iter().find(|link| link.role == LinkRole::Client).and_then(|link| link.client))
    }

    /// The path of the link whose role is [`LinkRole::Library`], if there is one.
    pub fn library_path(&self) -> Result<Option<PathBuf>> {
        self.with_store(|store| store.fact(LIBRARY))
    }

    /// The state of each link, the client's first. The [`LinkRole::Lessons`] link is left out, as the user
    /// need not think of it.
    pub fn link_states(&self) -> Result<Vec<LinkState>> {
        let opened = self.refresh_links()?.into_iter().filter(|opened| opened.link.role != LinkRole::Lessons);
        Ok(opened
            .map(|Opened { link, library, .. }| LinkState { name: link.name(), link, problem: library.err() })
            .collect())
    }

    /// All of the project's links, in the order of their roles.
    pub fn links(&self) -> Result<Vec<Link>> {
        let mut links: Vec<Link> = self.with_store(|store| store.fact(LINKS))?;
        if let Some(path) = self.library_path()? {
            links.push(Link { path, role: LinkRole::Library, client: None, is_writable: true, part: None });
        }
        links.sort_by_key(|link| link.role);
        Ok(links)
    }

    /// Replaces the project's links.
    pub(crate) fn store_links(&self, links: Vec<Link>) -> Result<()> {
        let (library, others): (Vec<Link>, Vec<Link>) =
            links.into_iter().partition(|link| link.role == LinkRole::Library);
        self.with_store(|store| {
            store.set_fact(LIBRARY, &library.first().map(|link| &link.path))?;
            store.set_fact(LINKS, &others)
        })
    }

    pub(crate) fn refuse_itself(&self, path: &Path) -> Result<()> {
        if self.path().is_some_and(|own| is_same_file(own, path)) {
            return Err(Error::OwnLibrary(path.into()));
        }
        Ok(())
    }

    /// Reads the links and opens their libraries. They are read anew each time, as another program may have
    /// detached one, or a library may have come back.
    fn refresh_links(&self) -> Result<Vec<Opened>> {
        let links = self.links()?;
        let mut opened = self.opened_links.lock().unwrap_or_else(PoisonError::into_inner);
        let mut has_changed = links.len() != opened.len();
        let mut refresh = |link: Link| {
            let modified = link.path.metadata().and_then(|file| file.modified()).ok();
            let is_current = |known: &&Opened| {
                known.link == link
                    && if known.library.is_ok() { modified.is_some() } else { known.modified == modified }
            };
            opened.iter().find(is_current).cloned().unwrap_or_else(|| {
                has_changed = true;
                let library = self.refuse_itself(&link.path).and_then(|()| link.open());
                let library = library.map_err(|failure| match failure {
                    Error::Store { cause: store::Error::Missing, .. } => "it is not there".into(),
                    Error::Store { cause, .. } => cause.to_string(),
                    failure => failure.to_string(),
                });
                Opened { link, library, modified }
            })
        };
        *opened = links.into_iter().map(&mut refresh).collect();
        if has_changed {
            self.clear_cache();
        }
        Ok(opened.clone())
    }

    /// The links whose libraries can be opened.
    pub(crate) fn open_links(&self) -> Result<Vec<(Link, Self)>> {
        Ok(self
            .refresh_links()?
            .into_iter()
            .filter_map(|opened| Some((opened.link, opened.library.ok()?)))
            .collect())
    }

    /// The open libraries that hold text for this project.
    pub fn libraries(&self) -> Result<Vec<(Link, Self)>> {
        let mut libraries = self.open_links()?;
        libraries.retain(|(link, _)| link.role != LinkRole::Lessons);
        Ok(libraries)
    }

    /// The project itself, and then its libraries.
    pub fn files(&self) -> Result<Vec<Self>> {
        Ok([self.clone()]
            .into_iter()
            .chain(self.libraries()?.into_iter().map(|(_, library)| library))
            .collect())
    }

    /// The project itself, and then the libraries that it may change.
    pub fn writable_files(&self) -> Result<Vec<Self>> {
        let writable = self.libraries()?.into_iter().filter(|(link, _)| link.is_writable);
        Ok([self.clone()].into_iter().chain(writable.map(|(_, library)| library)).collect())
    }

    /// Runs `action` on the project's store and then on each library's, and returns the results in that
    /// order.
    pub fn with_stores<T>(&self, mut action: impl FnMut(&mut Store) -> store::Result<T>) -> Result<Vec<T>> {
        self.files()?.iter().map(|file| file.with_store(&mut action)).collect()
    }
}

//! The flags and commands that set a project's client and libraries.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use workbench::{
    Home, LibraryPart, Link, LinkRole, Occasion, Project, Resource, Shareable, citations, clients, libraries,
    sharing,
};

use crate::client::find_or_add;
use crate::output::{ask, count, json_lines, note, print, table, warn};
use crate::settings::one_of;

#[derive(clap::Args)]
pub struct LibraryFlags {
    /// Use this client's memories, terms, notes and settings, and no other's, and add the job's to them
    #[arg(long, value_name = "NAME")]
    pub client: Option<String>,
    /// Use this file's memory, terms and lessons, and add the job's to it. It is created if need be
    #[arg(long, value_name = "FILE")]
    pub library: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
pub enum Action {
    /// Prints the name of the project's client, or gives it one
    Client {
        /// The project file
        project: PathBuf,
        name: Option<String>,
    },
    /// Prints the path of the library that --library has set, or changes it
    Library {
        /// The project file
        project: PathBuf,
        /// The library to use and add to from now on; it is created if need be
        library: Option<PathBuf>,
        /// Use none
        #[arg(long, conflicts_with = "library")]
        none: bool,
        /// Also clear the untouched drafts that came from it
        #[arg(long, requires = "none")]
        clear_drafts: bool,
    },
    /// Lists all libraries that the project uses
    Libraries {
        /// The project file
        project: PathBuf,
        /// One JSON object a library
        #[arg(long)]
        json: bool,
    },
    /// Also uses another client's resources, or a library's, read-only
    Attach {
        #[command(flatten)]
        other: OtherLibrary,
        /// Only this kind of resource
        #[arg(long, value_name = "KIND", value_parser = one_of::<Resource>(), ignore_case = true)]
        only: Option<Resource>,
        /// Only the one of this name, as `client show` lists it
        #[arg(long, requires = "only")]
        name: Option<String>,
        /// Also copy this project's confirmed segments and imports into it
        #[arg(long, conflicts_with = "only")]
        writable: bool,
    },
    /// Stops using another client's resources, or a library's
    Detach {
        #[command(flatten)]
        other: OtherLibrary,
        /// Also clear the untouched drafts that came from it
        #[arg(long)]
        clear_drafts: bool,
    },
}

#[derive(clap::Args)]
pub struct OtherLibrary {
    /// The project file
    project: PathBuf,
    /// A library, or another project
    #[arg(required_unless_present = "client", conflicts_with = "client")]
    library: Option<PathBuf>,
    /// That client's library
    #[arg(long, value_name = "NAME")]
    client: Option<String>,
}

impl LibraryFlags {
    /// Gives the project the client and the library that the flags name. Without a flag, it keeps what it has.
    pub fn apply(&self, project: &Project) -> Result<()> {
        if let Some(name) = &self.client {
            set_client(project, name, self.library.as_deref())?;
        }
        if let Some(library) = &self.library {
            set_library(project, library)?;
        }
        sharing::catch_up(project, Occasion::Edit).iter().for_each(warn);
        Ok(())
    }
}

impl Action {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Client { project, name } => {
                let project = Project::open(&project)?;
                LibraryFlags { client: name, library: None }.apply(&project)?;
                print(project.client()?.map(|name| name + "\n").unwrap_or_default())
            }
            Self::Library { project, library, none, clear_drafts } => {
                let project = Project::open(&project)?;
                if none {
                    detach(&project, |link| link.role == LinkRole::Library, clear_drafts)?;
                }
                LibraryFlags { client: None, library }.apply(&project)?;
                print(project.library_path()?.map(|path| format!("{}\n", path.display())).unwrap_or_default())
            }
            Self::Libraries { project, json } => {
                let states = Project::open(&project)?.link_states()?;
                if json {
                    return print(json_lines(states)?);
                }
                let rows = states.into_iter().map(|state| {
                    let access = if state.link.is_writable { "added to" } else { "read-only" };
                    [
                        access.into(),
                        state
                            .problem
                            .map_or(state.name.clone(), |problem| format!("{} ({problem})", state.name)),
                    ]
                });
                print(table(["is", "library"], rows))
            }
            Self::Attach { other, only, name, writable } => {
                let project = Project::open(&other.project)?;
                let mut link = other.link()?;
                link.part = only.map(|resource| LibraryPart { resource, origin: name });
                link.is_writable = writable;
                libraries::attach(&project, link.clone())?;
                if writable {
                    return announce_copy(&project, &link.name());
                }
                note(format!("Using {}, read-only: nothing is copied into it", link.name()));
                Ok(())
            }
            Self::Detach { other, clear_drafts } => {
                let path = match other.library.as_deref() {
                    Some(path) => Some(dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?),
                    None => None,
                };
                let client = match other.client.as_deref() {
                    Some(name) => Some(clients::get(&Home::from_environment(), name)?),
                    None => None,
                };
                let is_selected = |link: &Link| match (&client, &link.client) {
                    (Some(client), Some(name)) => client.is_named(name),
                    _ => Some(&link.path) == path.as_ref(),
                };
                if !detach(&Project::open(&other.project)?, is_selected, clear_drafts)? {
                    bail!("the project does not use that; `project libraries` lists what it does");
                }
                Ok(())
            }
        }
    }
}

impl OtherLibrary {
    fn link(&self) -> Result<Link> {
        Ok(match &self.client {
            Some(name) => clients::get(&Home::from_environment(), name)?.link(),
            None => Link::to_file(self.library.as_deref().unwrap_or(Path::new(""))),
        }?)
    }
}

/// Sets the project's client, and warns if that detaches its library. `next_library` is the library that the same
/// command attaches, which makes the warning needless.
fn set_client(project: &Project, name: &str, next_library: Option<&Path>) -> Result<()> {
    libraries::check_client(project, name)?;
    let client = find_or_add(name)?;
    let is_first = project.client()?.is_none();
    if let Some(library) = libraries::set_client(project, &client)?.filter(|_| next_library.is_none()) {
        warn(format!(
            "the project no longer uses {}, which may hold other clients' text; `project attach` brings it back",
            library.display()
        ));
    }
    if is_first {
        libraries::share_experience(project, &Home::from_environment()).unwrap_or_else(warn);
        if sharing::shareable(project)? != Shareable::default() {
            announce_copy(project, &format!("the library of {}", client.name))?;
        }
    }
    Ok(())
}

fn set_library(project: &Project, library: &Path) -> Result<()> {
    let before = project.library_path()?;
    libraries::set_library(project, library)?;
    if project.library_path()? == before {
        return Ok(());
    }
    announce_copy(project, &format!("the library {}", library.display()))
}

/// Tells the user what the project copies into a writable library.
fn announce_copy(project: &Project, library: &str) -> Result<()> {
    let Shareable { confirmed, units, terms, notes } = sharing::shareable(project)?;
    let kinds =
        [(confirmed, "confirmed segment"), (units, "imported unit"), (terms, "term"), (notes, "note")];
    let present: Vec<String> =
        kinds.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
    let now = if present.is_empty() { String::new() } else { format!("{}, and ", present.join(", ")) };
    note(format!(
        "Copied into {library}: {now}from now on all that is confirmed or imported here, unless it is private"
    ));
    Ok(())
}

/// Detaches the selected libraries, and offers to clear their drafts. Returns whether the project used any of them.
fn detach(project: &Project, is_selected: impl Fn(&Link) -> bool, clear_drafts: bool) -> Result<bool> {
    let mut states = project.link_states()?;
    states.retain(|state| is_selected(&state.link));
    for state in &states {
        let drafts = citations::drafts_from(project, &state.link)?;
        let origin = format!("{} came from {}", count(drafts, "untouched draft"), state.name);
        let answer = if clear_drafts || drafts == 0 {
            Some(clear_drafts)
        } else {
            ask(&format!("{origin}. Clear them?"))?
        };
        let cleared = libraries::detach(project, &state.link, answer == Some(true))?;
        match answer {
            Some(true) => note(format!("Cleared {}", count(cleared, "draft"))),
            Some(false) => {}
            None => warn(format!(
                "{origin}, and stayed. --clear-drafts clears them while detaching, and `translate --again` redoes them"
            )),
        }
    }
    Ok(!states.is_empty())
}

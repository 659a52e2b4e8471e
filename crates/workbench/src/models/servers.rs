//! The user's servers. They have a file of their own, which only the user can read, because of their keys.

use std::io::{self, Write};

use arms::Server;
use tempfile::NamedTempFile;

use crate::{Error, Home, Result, Workbench};

const FILE: &str = "servers.json";

impl Workbench {
    /// Replaces any server of the same name.
    pub fn add_server(&self, server: Server) -> Result<()> {
        server.validate().map_err(Error::model(&server.name))?;
        self.home().replace_server(&server.name.clone(), Some(server))
    }

    /// The name of each server that is not on this machine, with its host.
    pub fn remote_servers(&self) -> Result<Vec<(String, String)>> {
        let remote = |server: Server| server.remote_host().map(|host| (server.name, host));
        Ok(self.home().servers()?.into_iter().filter_map(remote).collect())
    }
}

impl Home {
    pub(crate) fn servers(&self) -> Result<Vec<Server>> {
        self.read_json(FILE)
    }

    pub(super) fn replace_server(&self, name: &str, new: Option<Server>) -> Result<()> {
        let mut servers = self.servers()?;
        servers.retain(|server| !server.name.eq_ignore_ascii_case(name));
        servers.extend(new);
        let path = self.place("", FILE)?;
        let write = || -> io::Result<()> {
            // A temporary file is private from its first byte.
            let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            file.write_all(&serde_json::to_vec_pretty(&servers)?)?;
            file.as_file().sync_all()?;
            Ok(file.persist(&path).map(drop)?)
        };
        write().map_err(Error::file(&path))
    }
}

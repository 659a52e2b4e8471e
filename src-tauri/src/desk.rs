//! What the window has open, and the jobs that it has running.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tauri::ipc::Channel;
use tokio::sync::{Mutex, RwLock};
use workbench::{Error, ErrorLog, Event, Job, JobControl, Project, Workbench};

/// A job in a stalled download cannot end at once. It has nothing unsaved.
const PATIENCE: Duration = Duration::from_secs(3);

/// An error as the user reads it.
#[derive(Serialize)]
pub struct Message(String);

pub type Reply<T> = Result<T, Message>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Translate,
    Compare,
    Complete,
    Train,
    /// An adapter or a model, which takes minutes or hours.
    Learn,
    Examine,
    Tokens,
    /// What the linguist or a privacy check has asked for, and waits for.
    Inquiry,
    /// A download or a check, which belongs to no project.
    Models,
}

#[derive(Default)]
pub struct Desk {
    pub workbench: Workbench,
    project: Mutex<Option<Project>>,
    controls: Mutex<HashMap<JobKind, JobControl>>,
    /// Each job of the project holds a read lock, so a write lock waits for them all.
    running: RwLock<()>,
}

impl<Cause: Display> From<Cause> for Message {
    fn from(cause: Cause) -> Self {
        let message = cause.to_string();
        if message != Error::Cancelled.to_string() {
            ErrorLog::add(&message);
        }
        Self(message)
    }
}

impl Desk {
    pub async fn project(&self) -> Reply<Project> {
        Ok(self.project.lock().await.clone().ok_or("no project is open")?)
    }

    /// Ends the old project's jobs first, so that it closes as one complete file. Returns it.
    pub async fn replace_project(&self, project: Option<Project>) -> Option<Project> {
        self.controls
            .lock()
            .await
            .iter()
            .filter(|(kind, _)| **kind != JobKind::Models)
            .for_each(|(_, job)| job.cancel());
        tokio::time::timeout(PATIENCE, self.running.write()).await.ok();
        std::mem::replace(&mut *self.project.lock().await, project)
    }

    pub async fn with_project<T: Send + 'static>(
        &self,
        action: impl FnOnce(&Project) -> workbench::Result<T> + Send + 'static,
    ) -> Reply<T> {
        let project = self.project().await?;
        self.with_workbench(move |_| action(&project)).await
    }

    /// Runs `action` on a thread that may wait for the disk.
    pub async fn with_workbench<T: Send + 'static>(
        &self,
        action: impl FnOnce(&Workbench) -> workbench::Result<T> + Send + 'static,
    ) -> Reply<T> {
        let workbench = self.workbench.clone();
        Ok(tauri::async_runtime::spawn_blocking(move || action(&workbench)).await??)
    }

    /// Passes the job's events on until it ends. It takes the place of an earlier job of its kind.
    pub async fn follow<T: Send + 'static>(
        &self,
        kind: JobKind,
        mut job: Job<T>,
        events: Channel<Event>,
    ) -> Reply<T> {
        if let Some(earlier) = self.controls.lock().await.insert(kind, job.control()) {
            earlier.cancel();
        }
        let _running = if kind == JobKind::Models { None } else { Some(self.running.read().await) };
        while let Some(event) = job.next_event().await {
            // A window that has gone has no use for events.
            events.send(event).ok();
        }
        Ok(job.wait()?)
    }

    pub async fn steer(&self, kind: JobKind, action: impl FnOnce(&JobControl)) {
        self.controls.lock().await.get(&kind).map(action);
    }
}

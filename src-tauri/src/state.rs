//! What the window has open, and how its commands reach the workbench.

use serde::Serialize;
use tauri::async_runtime::spawn_blocking;
use tauri::ipc::Channel;
use tokio::sync::Mutex;
use workbench::{Cursor, Error, Event, Job, Occasion, Project, Workbench, sharing};

/// An error as the user reads it. Making one logs it.
#[derive(Serialize)]
pub struct Message(String);

/// The result of a command.
pub type Reply<T> = Result<T, Message>;

/// The state that all commands share.
#[derive(Default)]
pub struct AppState {
    pub workbench: Workbench,
    /// The segment that the user is in.
    pub cursor: Cursor,
    project: Mutex<Option<Project>>,
}

impl Message {
    /// Makes the message of a failure that is the window's own, and quotes none of the user's text.
    pub fn new(cause: impl std::fmt::Display) -> Self {
        tracing::error!("{cause}");
        Self(cause.to_string())
    }
}

impl<Cause: Into<Error>> From<Cause> for Message {
    fn from(cause: Cause) -> Self {
        let error = cause.into();
        if !matches!(error, Error::Cancelled) {
            tracing::error!("{}", error.for_log());
        }
        Self(error.to_string())
    }
}

impl AppState {
    /// Returns the open project.
    pub async fn project(&self) -> Reply<Project> {
        self.open_project().await.ok_or_else(|| Message::new("no project is open"))
    }

    /// Returns the open project, if there is one.
    pub async fn open_project(&self) -> Option<Project> {
        self.project.lock().await.clone()
    }

    /// Ends the jobs that serve the old project's view, and brings its libraries and backups up to date. A training
    /// keeps its own hold on its project, and goes on. Returns the old project.
    pub async fn replace_project(&self, project: Option<Project>) -> Option<Project> {
        let workbench = self.workbench.clone();
        spawn_blocking(move || workbench.end_transient_jobs()).await.ok();
        let old = std::mem::replace(&mut *self.project.lock().await, project)?;
        let leaving = old.clone();
        for warning in
            spawn_blocking(move || sharing::catch_up(&leaving, Occasion::Milestone)).await.unwrap_or_default()
        {
            tracing::warn!("{warning}");
        }
        Some(old)
    }

    /// Runs `action` with the open project, on a thread that may wait for the disk.
    pub async fn with_project<T: Send + 'static, Failure: Into<Error>>(
        &self,
        action: impl FnOnce(&Project) -> Result<T, Failure> + Send + 'static,
    ) -> Reply<T> {
        let project = self.project().await?;
        self.with_workbench(move |_| action(&project)).await
    }

    /// Runs `action` on a thread that may wait for the disk.
    pub async fn with_workbench<T: Send + 'static, Failure: Into<Error>>(
        &self,
        action: impl FnOnce(&Workbench) -> Result<T, Failure> + Send + 'static,
    ) -> Reply<T> {
        let workbench = self.workbench.clone();
        let run = move || action(&workbench).map_err(Message::from);
        spawn_blocking(run)
            .await
            .map_err(|_| Message::new("the command ended unexpectedly; all earlier work is saved"))?
    }
}

/// Passes a job's events on until it ends, and returns its result.
pub async fn follow<T: Send + 'static>(mut job: Job<T>, events: Channel<Event>) -> Reply<T> {
    while let Some(event) = job.next_event().await {
        // Sending fails if the window has closed, and then nobody needs the event.
        events.send(event).ok();
    }
    Ok(job.wait()?)
}

//! The sandbox that a test runs `tarjuman` in, and the data and programs that tests share.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::Value;
use tempfile::TempDir;

/// A command's arguments: a plain list such as `["project", "info", "p"]`, or one that [`args!`] has built.
pub trait Arguments: IntoIterator<Item: AsRef<OsStr>> {}

impl<List: IntoIterator<Item: AsRef<OsStr>>> Arguments for List {}

fn owned(arguments: impl Arguments) -> Vec<OsString> {
    arguments.into_iter().map(|argument| argument.as_ref().into()).collect()
}

/// An empty folder to run `tarjuman` in.
pub struct Sandbox {
    folder: TempDir,
    pub environment: Vec<(&'static str, String)>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), environment: Vec::new() }
    }

    /// A sandbox that has no model, and can download none.
    pub fn offline() -> Self {
        let mut sandbox = Self::new();
        sandbox.environment = vec![("HF_HUB_OFFLINE", "1".into()), ("HF_HUB_CACHE", "hub".into())];
        sandbox.environment.push(("XDG_CACHE_HOME", sandbox.path("cache").to_str().unwrap().into()));
        sandbox
    }

    /// A sandbox that scores with the small encoder, which is quick to load, and asks for no download.
    pub fn quick() -> Self {
        model("minilm");
        let mut sandbox = Self::new();
        sandbox.environment = vec![("HF_HUB_OFFLINE", "1".into()), ("TARJUMAN_ENCODER", "minilm".into())];
        sandbox
    }

    /// A [`quick`](Self::quick) sandbox, with t5-small downloaded.
    pub fn quick_with_t5() -> Self {
        model("t5-small");
        Self::quick()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Copies a random checkpoint to `name`.
    pub fn copy_model(&self, family: &str, name: &str) -> &Self {
        fs::create_dir_all(self.path(name)).unwrap();
        for file in fs::read_dir(fixture_path("models").join(family)).unwrap().flatten() {
            fs::copy(file.path(), self.path(name).join(file.file_name())).unwrap();
        }
        self
    }

    /// Puts a folder's files where an offline sandbox would find a download of `repository`.
    pub fn install(&self, repository: &str, folder: &Path, files: &[&str]) -> &Self {
        let root = self.path("hub").join(format!("models--{}", repository.replace('/', "--")));
        fs::create_dir_all(root.join("refs")).unwrap();
        fs::write(root.join("refs/main"), "0").unwrap();
        for file in files {
            let place = root.join("snapshots/0").join(file);
            fs::create_dir_all(place.parent().unwrap()).unwrap();
            let original = folder.join(file).canonicalize().unwrap();
            fs::hard_link(&original, &place).or_else(|_| fs::copy(&original, &place).map(drop)).unwrap();
        }
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// A `tarjuman` command that runs in this sandbox.
    pub fn command(&self, arguments: impl Arguments) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tarjuman"));
        command.args(arguments);
        command.current_dir(self.folder.path()).env("TARJUMAN_HOME", self.path("home"));
        // Another test has the other core.
        command.env("RAYON_NUM_THREADS", "1").envs(self.environment.iter().cloned());
        command
    }

    /// Runs `tarjuman` as `"$@"` of a shell script, which `runner` starts.
    pub fn run_in_script(&self, runner: &[&str], script: &str, arguments: impl Arguments) -> Output {
        let inner = self.command(arguments);
        let mut command = Command::new("env");
        command.args(runner).args(["sh", "-c", script, "sh"]).arg(inner.get_program()).args(inner.get_args());
        command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.current_dir(self.folder.path()).output().unwrap()
    }

    /// Checks a project file's integrity and foreign keys. A missing file passes.
    pub fn assert_intact(&self, project: &str) {
        if self.path(project).exists() {
            let file = rusqlite::Connection::open(self.path(project)).unwrap();
            let sql = "SELECT integrity_check, (SELECT count(*) FROM pragma_foreign_key_check) FROM pragma_integrity_check";
            let found: (String, i64) = file.query_row(sql, [], |row| row.try_into()).unwrap();
            assert_eq!(found, ("ok".into(), 0));
        }
    }

    pub fn run_with(&self, arguments: impl Arguments, input: &str) -> Output {
        let mut command = self.command(arguments);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    /// The standard output and the standard error of a command that must succeed.
    pub fn succeeds(&self, arguments: impl Arguments) -> (String, String) {
        let arguments = owned(arguments);
        let output = self.run_with(&arguments, "");
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments:?}: {messages}");
        (String::from_utf8(output.stdout).unwrap(), messages)
    }

    pub fn output(&self, arguments: impl Arguments) -> String {
        self.succeeds(arguments).0
    }

    pub fn json(&self, arguments: impl Arguments) -> Vec<Value> {
        json_lines(&self.output(arguments))
    }

    pub fn fails(&self, arguments: impl Arguments, causes: &[&str]) {
        let arguments = owned(arguments);
        let output = self.run_with(&arguments, "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{arguments:?}: {message}");
        assert!(causes.iter().all(|cause| message.contains(cause)), "{arguments:?}: {message}");
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn column<'a>(rows: &'a [Value], field: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[field].as_str().unwrap()).collect()
}

pub fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

pub fn fixture(name: &str) -> String {
    fs::read_to_string(fixture_path(name)).unwrap()
}

/// Reports that a test cannot run here. With `TARJUMAN_STRICT_TESTS` set, as it is in CI, the test fails instead.
pub fn skipped(reason: &str) {
    let is_strict = std::env::var_os("TARJUMAN_STRICT_TESTS").is_some();
    assert!(!is_strict, "{reason}, and TARJUMAN_STRICT_TESTS allows no test to be skipped");
    // The test harness would hide the output of `eprintln!`.
    std::io::stderr().write_all(format!("SKIPPED: {reason}\n").as_bytes()).unwrap();
}

/// A path in the public data, which lies beside the repository. `None` means that the test is [`skipped`].
pub fn public_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    if !path.exists() {
        skipped(&format!("../shared/data/{name} is absent"));
    }
    path.exists().then_some(path)
}

/// A catalog model's folder, downloaded if need be.
pub fn model(name: &str) -> PathBuf {
    let repository = arms::Catalog::built_in().find(name).unwrap().repository();
    arms::Hub::from_environment().fetch(&repository, &|_| {}, &|| true).unwrap()
}

/// Whether another program accepts a file. Where the program is missing, the check is [`skipped`].
pub fn is_accepted_by(program: &str, arguments: &[&str], file: &Path) -> bool {
    match Command::new(program).args(arguments).arg(file).stderr(Stdio::null()).status() {
        Ok(status) => status.success(),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            skipped(&format!("{program} is not installed"));
            true
        }
        Err(error) => panic!("{program} cannot be started: {error}"),
    }
}

/// A TMX with one unit for each pair of texts.
pub fn tmx(from: &str, to: &str, units: &[[&str; 2]]) -> String {
    let unit = |[source, target]: &[&str; 2]| {
        format!(
            "<tu><tuv xml:lang=\"{from}\"><seg>{source}</seg></tuv><tuv xml:lang=\"{to}\"><seg>{target}</seg></tuv></tu>\n"
        )
    };
    format!(
        "<tmx version=\"1.4\"><header/><body>\n{}</body></tmx>",
        units.iter().map(unit).collect::<String>()
    )
}

/// A chat server on loopback, added to the sandbox as `name`. It gives each prompt that it was sent.
pub fn chat_server(sandbox: &Sandbox, name: &str, answer: fn(&str) -> String) -> Receiver<String> {
    chat_server_at("127.0.0.1", sandbox, name, answer)
}

/// Like [`chat_server`], with the name by which `tarjuman` reaches this machine.
pub fn chat_server_at(
    host: &str,
    sandbox: &Sandbox,
    name: &str,
    answer: fn(&str) -> String,
) -> Receiver<String> {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let (sender, prompts) = channel();
    let port = server.server_addr().to_ip().unwrap().port();
    sandbox.output(args!["models", "add-server", name, format!("http://{host}:{port}")]);
    std::thread::spawn(move || {
        for mut asked in server.incoming_requests() {
            let body: Value = serde_json::from_reader(asked.as_reader()).unwrap();
            let prompt = column(body["messages"].as_array().unwrap(), "content").join("\n");
            let reply = serde_json::json!({"choices": [{"message": {"content": answer(&prompt)}}]});
            sender.send(prompt).ok();
            asked.respond(tiny_http::Response::from_string(reply.to_string())).ok();
        }
    });
    prompts
}

/// `pattern` on each line, with a number in place of `#`.
pub fn numbered(pattern: &str, numbers: impl IntoIterator<Item = usize>) -> String {
    numbers.into_iter().map(|number| pattern.replace('#', &number.to_string()) + "\n").collect()
}

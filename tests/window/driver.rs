//! As much of a WebDriver client as the tests need.

use std::cell::RefCell;
use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub const CONTROL: &str = "\u{E009}";
pub const SHIFT: &str = "\u{E008}";
pub const ALT: &str = "\u{E00A}";
pub const TAB: &str = "\u{E004}";
pub const ESCAPE: &str = "\u{E00C}";
pub const LEFT: &str = "\u{E012}";
pub const RIGHT: &str = "\u{E014}";
pub const ENTER: &str = "\u{E007}";
const TIMEOUT: Duration = Duration::from_secs(120);

static AXE: LazyLock<String> = LazyLock::new(|| {
    fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/axe-core/axe.min.js"))
        .unwrap()
});
const AUDIT: &str = "axe.run({resultTypes: ['violations'], preload: false}).then(({violations}) => arguments[0](violations
    .filter(({impact}) => impact === 'serious' || impact === 'critical')
    .flatMap(({id, nodes}) => nodes.map(node => `${id} ${node.html.slice(0, 120)} ${node.failureSummary}`))))";

pub struct Window {
    driver: Child,
    address: String,
    /// The accessibility violations so far. They fail the test when the window closes, so that one run shows them all.
    violations: RefCell<Vec<String>>,
}

fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < TIMEOUT, "gave up waiting for {what}");
        sleep(Duration::from_millis(50));
    }
}

fn xdotool(arguments: &[&str]) -> Option<String> {
    let output = Command::new("xdotool").args(arguments).output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

fn find_window(title: &str) -> Option<String> {
    xdotool(&["search", "--onlyvisible", "--limit", "1", "--name", &format!("^{title}$")])
}

fn capture(name: &str) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots");
    fs::create_dir_all(&folder).unwrap();
    sleep(Duration::from_millis(400));
    let mut capture = Command::new("import");
    capture.args(["-window", &find_window("Tarjuman").unwrap()]).arg(folder.join(format!("{name}.png")));
    assert!(capture.status().unwrap().success());
}

/// One of the programs under test. `TARJUMAN_PROGRAMS` names another folder of them, such as `/usr/bin`.
pub fn program(name: &str) -> PathBuf {
    let built = || Path::new(env!("CARGO_BIN_EXE_tarjuman-desktop")).with_file_name(name);
    std::env::var_os("TARJUMAN_PROGRAMS").map_or_else(built, |folder| Path::new(&folder).join(name))
}

impl Window {
    pub fn open(home: &Path, arguments: &[&str]) -> Self {
        Self::open_with(home, arguments, &[])
    }

    /// Like [`Self::open`], with further environment variables.
    pub fn open_with(home: &Path, arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        assert!(std::env::var_os("DISPLAY").is_some(), "there is no display: run `cargo xtask test`");
        // An earlier test's program may still be ending, and its window would get the focus and the size.
        eventually("the last window to close", || find_window("Tarjuman").is_none().then_some(()));
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let driver = Command::new("WebKitWebDriver")
            .arg(format!("--port={port}"))
            .envs([
                ("TAURI_WEBVIEW_AUTOMATION", "true"),
                ("NO_AT_BRIDGE", "1"),
                ("GSETTINGS_BACKEND", "memory"),
            ])
            .envs([("TARJUMAN_HOME", home), ("XDG_DATA_HOME", &home.join("data"))])
            .envs(environment.iter().copied())
            .process_group(0)
            .stdout(Stdio::null())
            .stderr(File::create(home.join("window.log")).unwrap())
            .spawn()
            .unwrap();
        let mut window = Self {
            driver,
            address: format!("http://127.0.0.1:{port}/session"),
            violations: RefCell::default(),
        };
        let program = json!({"binary": program("tarjuman-desktop"), "args": arguments});
        let capabilities = json!({"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": program}}});
        let session = eventually("the window", || window.post("", &capabilities));
        window.address += &format!("/{}", session["sessionId"].as_str().unwrap());
        window.focus();
        window.resize(1366, 768);
        window
    }

    /// Focuses the window. With no window manager, nothing else does.
    fn focus(&self) {
        eventually("the focus", || xdotool(&["windowfocus", "--sync", &find_window("Tarjuman")?]));
    }

    fn post(&self, path: &str, body: &Value) -> Option<Value> {
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let mut response = agent.post(format!("{}{path}", self.address)).send_json(body).ok()?;
        Some(response.body_mut().read_json::<Value>().ok()?["value"].take())
    }

    /// The first element that matches `selector` and holds `text`, once there is one.
    pub fn wait_for(&self, selector: &str, text: &str) -> String {
        let script = "return [...document.querySelectorAll(arguments[0])].find(one => one.textContent.includes(arguments[1]))";
        eventually(&format!("{selector} with {text:?}"), || {
            let found = self.post("/execute/sync", &json!({"script": script, "args": [selector, text]}))?;
            Some(found.as_object()?.values().next()?.as_str()?.into())
        })
    }

    /// Runs a script, and returns the value that it passes to its callback, `arguments[0]`.
    pub fn evaluate(&self, script: &str) -> Value {
        self.post("/timeouts", &json!({"script": TIMEOUT.as_millis() as u64}));
        self.post("/execute/async", &json!({"script": script, "args": []})).unwrap()
    }

    /// Waits for a script to return true.
    pub fn wait_until(&self, script: &str) {
        let call = format!("arguments[0]((() => {{ {script} }})())");
        eventually(script, || (self.evaluate(&call) == true).then_some(()));
    }

    pub fn press_function_key(&self, number: u32) {
        self.keys(&[&char::from_u32(0xE030 + number).unwrap().to_string()]);
    }

    /// Runs the first command that has these words, from the palette.
    pub fn run_command(&self, words: &str) {
        self.keys(&[CONTROL, "p"]);
        self.wait_for(".palette input:focus", "");
        self.write(words);
        self.keys(&[ENTER]);
    }

    pub fn click_with_text(&self, selector: &str, text: &str) {
        eventually(selector, || {
            self.post(&format!("/element/{}/click", self.wait_for(selector, text)), &json!({}))
        });
    }

    pub fn click(&self, selector: &str) {
        self.click_with_text(selector, "");
    }

    pub fn press_button(&self, label: &str) {
        self.click_with_text("button:enabled", label);
    }

    /// Opens More settings, which may have opened by itself while no model was ticked.
    pub fn open_more_settings(&self) {
        self.wait_for("dialog .more", "");
        self.wait_until("return (document.querySelector('dialog .more').open = true)");
    }

    /// Leaves this one of the listed models ticked.
    pub fn tick_only(&self, model: &str) {
        self.wait_for(".option", "");
        let script = "for (const box of document.querySelectorAll('.option input'))
                          if (box.checked !== (box.value === arguments[0])) return box.click() ?? false;
                      return true";
        eventually(model, || {
            self.post("/execute/sync", &json!({"script": script, "args": [model]}))
                .filter(|done| done == true)
        });
    }

    /// Presses the keys together.
    pub fn keys(&self, keys: &[&str]) {
        let downs = keys.iter().map(|key| json!({"type": "keyDown", "value": key}));
        let ups = keys.iter().rev().map(|key| json!({"type": "keyUp", "value": key}));
        let actions: Vec<Value> = downs.chain(ups).collect();
        self.post("/actions", &json!({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}))
            .unwrap();
    }

    pub fn write(&self, text: &str) {
        self.write_into(":focus", text);
    }

    /// Types into a field without clicking it, as a click may miss a field that is still being scrolled into sight.
    pub fn write_into(&self, selector: &str, text: &str) {
        self.post(&format!("/element/{}/value", self.wait_for(selector, "")), &json!({"text": text}))
            .unwrap();
    }

    pub fn answer_file_dialog(&self, title: &str, path: &Path) {
        let dialog = eventually(title, || find_window(title));
        eventually("the file dialog to close", || {
            xdotool(&["windowfocus", "--sync", &dialog, "sleep", "0.5", "key", "ctrl+a"]);
            xdotool(&["type", path.to_str().unwrap()]);
            // Delete takes away what the dialog offers to complete the path with.
            xdotool(&["sleep", "0.5", "key", "Delete", "sleep", "0.2", "key", "Return", "sleep", "1"]);
            find_window(title).is_none().then_some(())
        });
        self.focus();
    }

    /// GTK's dialog takes no typed folder while it lists the recent ones, so it is sent home first.
    pub fn answer_folder_dialog(&self, title: &str, path: &Path) {
        let dialog = eventually(title, || find_window(title));
        xdotool(&["windowfocus", "--sync", &dialog, "sleep", "1", "key", "alt+Home", "sleep", "1"]);
        xdotool(&["key", "ctrl+l"]);
        self.answer_file_dialog(title, path);
    }

    /// Pictures the screen in light and in dark, and has axe-core check both.
    pub fn screenshot(&self, name: &str) {
        for theme in ["dark", "light"] {
            let is_dark = theme == "dark";
            self.evaluate(&format!(
                "document.documentElement.classList.toggle('dark', {is_dark}); requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
            ));
            capture(&format!("{name}-{theme}"));
            let found = self.evaluate(&format!("if (!window.axe) {{ {} }} {AUDIT}", *AXE));
            let found = found.as_array().unwrap().iter().map(|one| format!("{name}-{theme}: {one}"));
            self.violations.borrow_mut().extend(found);
        }
    }

    /// Resizes the window. The size is in CSS pixels, which `GDK_SCALE` multiplies.
    fn resize(&self, width: u32, height: u32) {
        let scale: u32 = std::env::var("GDK_SCALE").map_or(1, |scale| scale.parse().unwrap());
        let width = width * scale;
        let height = height * scale;
        xdotool(&[
            "windowsize",
            "--sync",
            &find_window("Tarjuman").unwrap(),
            &width.to_string(),
            &height.to_string(),
        ])
        .unwrap();
    }

    /// Waits for the Lab's window, and moves it out of the way, as it would take the clicks.
    pub fn wait_for_lab(&self) -> String {
        let lab = eventually("the Lab", || find_window("Tarjuman Lab"));
        xdotool(&["windowmove", &lab, "3000", "0"]).unwrap();
        self.focus();
        lab
    }

    pub fn close_lab(&self) {
        xdotool(&["windowkill", &self.wait_for_lab()]).unwrap();
        self.focus();
    }

    /// Kills the program `delay` after `work` has been started in it.
    pub fn kill_during(&self, delay: Duration, work: impl FnOnce()) {
        let process = xdotool(&["getwindowpid", &find_window("Tarjuman").unwrap()]).unwrap();
        work();
        sleep(delay);
        assert!(Command::new("kill").args(["-KILL", &process]).status().unwrap().success());
        eventually("the program to end", || fs::read_link(format!("/proc/{process}/exe")).err());
    }

    /// Quits as a user does, and waits until the program has ended.
    pub fn quit(self) {
        let process = xdotool(&["getwindowpid", &find_window("Tarjuman").unwrap()]).unwrap();
        xdotool(&["key", "ctrl+q"]).unwrap();
        let is_running = || fs::read_link(format!("/proc/{process}/exe")).is_ok();
        eventually("the program to end", || (!is_running()).then_some(()));
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if std::thread::panicking() && find_window("Tarjuman").is_some() {
            capture(&format!("gave-up-{}", std::thread::current().name().unwrap_or_default()));
        }
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        agent.delete(&self.address).call().ok();
        // The program can outlive its driver, and its window would then take the next test's keyboard.
        Command::new("sh").args(["-c", &format!("kill -KILL -{}", self.driver.id())]).status().ok();
        self.driver.wait().ok();
        let violations = self.violations.take();
        violations.iter().for_each(|violation| eprintln!("{violation}"));
        assert!(violations.is_empty() || std::thread::panicking(), "axe-core found serious faults");
    }
}

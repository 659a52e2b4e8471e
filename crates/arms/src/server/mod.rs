//! A model behind an OpenAI-compatible server.

mod config;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use nn::{Ending, KeepGoing};
use serde_json::{Value, json};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

pub use self::config::Server;
use crate::passages::{self, MOST_TOKENS, Written};
use crate::{Arm, Error, Input, Output, Result, Task, instruction};

const USUAL_TIMEOUT_SECONDS: u32 = 120;
const MOST_ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const REQUESTS_AT_ONCE: usize = 4;
const MOST_ANSWER_BYTES: u64 = 1 << 20;
/// Room for a model that thinks aloud first.
const THINKING_TOKENS: usize = 512;
/// How soon a cancellation is noticed.
const TICK: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct ServerArm {
    agent: Agent,
    endpoint: String,
    model: String,
    key: Option<String>,
}

struct Failure {
    cause: String,
    /// The least wait before another attempt, if one may succeed.
    retry_after: Option<Duration>,
}

type Answer = std::result::Result<Written, Failure>;

impl ServerArm {
    pub fn new(server: &Server) -> Result<Self> {
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_global(Some(Duration::from_secs(
                server.timeout_seconds.unwrap_or(USUAL_TIMEOUT_SECONDS).into(),
            )))
            .http_status_as_error(false)
            // The text goes only where the user was told that it goes.
            .max_redirects(0)
            .proxy(server.remote_host().and_then(|_| Proxy::try_from_env()));
        Ok(Self {
            agent: config.build().into(),
            endpoint: server.endpoint()?,
            model: server.model.clone(),
            key: server.secret()?,
        })
    }

    /// Asks again for those that failed, after the longest wait that the server asked for.
    fn ask_patiently(&self, bodies: &[Value], keep_going: KeepGoing) -> Result<Vec<Written>> {
        let mut answers: Vec<Option<Written>> = bodies.iter().map(|_| None).collect();
        for attempt in 1..=MOST_ATTEMPTS {
            let mut pause = None;
            let open = bodies.iter().enumerate().filter(|(index, _)| answers[*index].is_none());
            for (index, answer) in self.ask_together(open, keep_going)? {
                match answer {
                    Ok(written) => answers[index] = Some(written),
                    Err(Failure { retry_after: Some(wait), .. })
                        if attempt < MOST_ATTEMPTS && wait <= LONGEST_PAUSE =>
                    {
                        pause = pause.max(Some(wait.max(FIRST_PAUSE * (1 << (attempt - 1)))));
                    }
                    Err(Failure { cause, .. }) => {
                        return Err(Error::Server(format!("{}: {cause}", self.endpoint)));
                    }
                }
            }
            let until = Instant::now() + pause.unwrap_or_default();
            while Instant::now() < until {
                keep_going().then(|| thread::sleep(TICK)).ok_or(Error::Cancelled)?;
            }
        }
        Ok(answers.into_iter().flatten().collect())
    }

    /// Each request has a thread, which a cancellation leaves behind to time out.
    fn ask_together<'a>(
        &self,
        bodies: impl Iterator<Item = (usize, &'a Value)>,
        keep_going: KeepGoing,
    ) -> Result<Vec<(usize, Answer)>> {
        let (sender, receiver) = mpsc::channel();
        for (index, body) in bodies {
            let (arm, body, sender) = (self.clone(), body.clone(), sender.clone());
            thread::spawn(move || sender.send((index, arm.ask(&body))));
        }
        drop(sender);
        let mut answers = Vec::new();
        while keep_going() {
            match receiver.recv_timeout(TICK) {
                Ok(answer) => answers.push(answer),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(answers),
            }
        }
        Err(Error::Cancelled)
    }

    fn ask(&self, body: &Value) -> Answer {
        let unreachable = |cause: ureq::Error| Failure {
            cause: self.without_key(&cause.to_string()),
            retry_after: Some(Duration::ZERO),
        };
        let mut request = self.agent.post(&self.endpoint);
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {}", key.trim()));
        }
        let mut response = request.send_json(body).map_err(unreachable)?;
        let text = response
            .body_mut()
            .with_config()
            .limit(MOST_ANSWER_BYTES)
            .lossy_utf8(true)
            .read_to_string()
            .map_err(unreachable)?;
        let (status, answer) = (response.status(), serde_json::from_str::<Value>(&text).unwrap_or_default());
        let choice = &answer["choices"][0];
        if let Some(content) = choice["message"]["content"].as_str().filter(|_| status.is_success()) {
            let ending = if choice["finish_reason"] == "length" { Ending::CutOff } else { Ending::Finished };
            return Ok(Written {
                text: content.into(),
                ending,
                lost_characters: false,
                log_probability: None,
                own_estimate: None,
            });
        }
        let said = answer["error"]["message"]
            .as_str()
            .or(answer["error"].as_str())
            .unwrap_or("no chat completion in the answer");
        let said: String =
            self.without_key(said).chars().filter(|letter| !letter.is_control()).take(200).collect();
        let wait = response.headers().get("Retry-After").and_then(|value| retry_after(value.to_str().ok()?));
        let asked =
            wait.map(|wait| format!(", and asks for a wait of {} s", wait.as_secs())).unwrap_or_default();
        let is_passing = status.is_server_error() || matches!(status.as_u16(), 408 | 429);
        Err(Failure {
            cause: format!("it answers HTTP {} ({said}){asked}", status.as_u16()),
            retry_after: is_passing.then(|| wait.unwrap_or_default()),
        })
    }

    /// Some servers repeat a wrong key in their message, and messages are stored in the project.
    fn without_key(&self, message: &str) -> String {
        self.key.as_ref().map_or(message.into(), |key| message.replace(key.trim(), "[key]"))
    }
}

/// The header gives seconds or a date.
fn retry_after(value: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    value
        .trim()
        .parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(|| httpdate::parse_http_date(value).ok().map(until))
}

impl Arm for ServerArm {
    fn takes_instructions(&self) -> bool {
        true
    }

    fn check(&self, _: &Task) -> Result<()> {
        Ok(())
    }

    fn translate(&self, task: &Task, inputs: &[Input], keep_going: KeepGoing) -> Result<Vec<Output>> {
        let about_tokens = |text: &str| text.len().div_ceil(4);
        let body = |passage: &Input| {
            json!({
                "model": self.model,
                "messages": [{"role": "user", "content": instruction::message(&task.from, &task.to, passage.text, passage.hints)}],
                "temperature": 0,
                "max_tokens": instruction::most_tokens(about_tokens(passage.text)) + THINKING_TOKENS,
            })
        };
        passages::translate(inputs, &task.from, MOST_TOKENS, about_tokens, |passages| {
            let mut written = Vec::new();
            for group in passages.chunks(REQUESTS_AT_ONCE) {
                let answers = self.ask_patiently(&group.iter().map(body).collect::<Vec<_>>(), keep_going)?;
                let found = |(passage, answer): (&Input, Written)| Written {
                    text: instruction::translation_in(&answer.text, passage.text, &task.to),
                    ..answer
                };
                written.extend(group.iter().zip(answers).map(found));
            }
            Ok(written)
        })
    }
}

#[cfg(test)]
mod tests;

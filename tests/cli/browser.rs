//! A real Chromium, driven through chromedriver. It can reach only loopback.

use crate::{serving::Server, world::*};
use base64::{Engine, engine::general_purpose::STANDARD};
use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

pub const PHONE: (u32, u32) = (360, 740);
pub const DESKTOP: (u32, u32) = (1200, 800);
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    driver: Child,
    session: String,
}

impl World {
    /// Starts `delegation console`. The server's `url` is the one-time link.
    pub fn console(&self) -> Server {
        Server::start(&mut self.command("console -q --port 0"))
    }
}

fn request(method: &str, url: &str, body: &Value) -> Result<Value, Value> {
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None);
    let body = if method == "POST" {
        body.to_string()
    } else {
        String::new()
    };
    let request = ureq::http::Request::builder()
        .method(method)
        .uri(url)
        .body(body)
        .unwrap();
    let mut response = config
        .build()
        .new_agent()
        .run(request)
        .map_err(|error| json!(error.to_string()))?;
    let answer: Value =
        serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
    match response.status().is_success() {
        true => Ok(answer["value"].clone()),
        false => Err(answer["value"]["message"].clone()),
    }
}

/// The driver and its port, unless it ended before it listened.
fn start_driver(world: &World) -> Option<(Child, String)> {
    let mut command = world.with("TMPDIR", world.path("")).program("chromedriver");
    let mut driver = command
        .arg("--port=0")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let port = BufReader::new(driver.stdout.as_mut().unwrap())
        .lines()
        .map(Result::unwrap)
        .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
    if port.is_none() {
        driver.wait().unwrap();
    }
    port.map(|port| (driver, port))
}

impl Browser {
    pub fn start(world: &World, size: (u32, u32)) -> Self {
        // The port that it picks for one address family may be taken in the other, and then it exits.
        let (driver, port) = (0..3).find_map(|_| start_driver(world)).unwrap();
        let base = format!("http://127.0.0.1:{port}/session");
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
        ];
        flags.extend(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        );
        let wanted = json!({ "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let made = request(
            "POST",
            &base,
            &json!({ "capabilities": { "alwaysMatch": wanted } }),
        )
        .unwrap();
        let browser = Self {
            driver,
            session: format!("{base}/{}", made["sessionId"].text()),
        };
        browser.resize(size);
        browser
    }

    fn attempt(&self, method: &str, path: &str, body: Value) -> Result<Value, Value> {
        request(method, &format!("{}/{path}", self.session), &body)
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.attempt("POST", path, body).unwrap()
    }

    fn devtools(&self, command: &str, params: Value) {
        self.post(
            "goog/cdp/execute",
            json!({ "cmd": command, "params": params }),
        );
    }

    pub fn resize(&self, (width, height): (u32, u32)) {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Gives it a device that holds passkeys, and returns that device's id.
    pub fn add_authenticator(&self) -> String {
        let device = json!({
            "protocol": "ctap2", "transport": "internal", "hasResidentKey": true, "hasUserVerification": true, "isUserVerified": true,
        });
        self.post("webauthn/authenticator", device).text()
    }

    pub fn open(&self, url: &str) {
        self.post("url", json!({ "url": url }));
    }

    /// Opens another page of the same site.
    pub fn go(&self, path: &str) {
        self.open(&(self.run("return location.origin").text() + path));
    }

    /// What a script returns.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.post("execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Waits until the page shows this text, and returns all that it shows.
    #[track_caller]
    pub fn see(&self, text: &str) -> String {
        let read = json!({ "script": "return document.body.innerText", "args": [] });
        let mut last = String::new();
        eventually(|| {
            let shown = self
                .attempt("POST", "execute/sync", read.clone())
                .ok()?
                .text();
            if shown != last {
                eprintln!("waiting for `{text}` in:\n{shown}\n");
                last.clone_from(&shown);
            }
            Some(shown).filter(|shown| shown.contains(text))
        })
    }

    /// Does something to the first element at an XPath, once there is one that takes it.
    #[track_caller]
    fn act_on(&self, xpath: &str, action: &str, body: Value) {
        eventually(|| {
            let found = self
                .attempt(
                    "POST",
                    "element",
                    json!({ "using": "xpath", "value": xpath }),
                )
                .ok()?;
            let centre = json!({ "script": "arguments[0].scrollIntoView({ block: 'center' })", "args": [found] });
            self.attempt("POST", "execute/sync", centre).ok()?;
            let id = found.as_object()?.values().next()?.text();
            self.attempt("POST", &format!("element/{id}/{action}"), body.clone())
                .ok()
        });
    }

    /// Taps the first button, link or summary whose words start so.
    #[track_caller]
    pub fn tap(&self, words: &str) {
        let xpath = format!(
            "//*[self::button or self::a or self::summary][starts-with(normalize-space(), '{words}')]"
        );
        self.act_on(&xpath, "click", json!({}));
    }

    /// Types into the first input with this name.
    #[track_caller]
    pub fn fill(&self, name: &str, text: &str) {
        self.act_on(
            &format!("//*[@name='{name}']"),
            "value",
            json!({ "text": text }),
        );
    }

    /// Presses keys wherever the focus is.
    pub fn press(&self, keys: &str) {
        let each = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })));
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": Vec::from_iter(each) });
        self.post("actions", json!({ "actions": [keyboard] }));
    }

    /// Fails if a script threw, the content security policy refused something, or the page is wider than its window.
    /// With `SCREENSHOTS=FOLDER`, it also keeps a picture of the page there, in light and in dark.
    #[track_caller]
    pub fn check(&self, name: &str) {
        let log = self.post("se/log", json!({ "type": "browser" }));
        let mut faults = log
            .as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["source"] != "network");
        assert_eq!(faults.next(), None);
        let overhang = self.run(
            "return document.documentElement.scrollWidth - document.documentElement.clientWidth",
        );
        assert_eq!(overhang, 0, "{name} is too wide");
        let Ok(folder) = std::env::var("SCREENSHOTS") else {
            return;
        };
        for scheme in ["dark", "light"] {
            self.devtools(
                "Emulation.setEmulatedMedia",
                json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
            );
            let picture = self
                .attempt("GET", "screenshot", Value::Null)
                .unwrap()
                .text();
            std::fs::write(
                format!("{folder}/{name}-{scheme}.png"),
                STANDARD.decode(picture).unwrap(),
            )
            .unwrap();
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = request("DELETE", &self.session, &Value::Null);
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}

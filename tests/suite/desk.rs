//! A folder in which to run the command.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::command::{netgrow, text};

pub struct Desk(pub tempfile::TempDir);

impl Desk {
    /// With a study in `s.toml`.
    pub fn new(study: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("s.toml", study);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = netgrow(arguments);
        command.current_dir(&self.0);
        command
    }

    /// Its standard output and error.
    #[track_caller]
    pub fn ends(&self, status: i32, arguments: &str) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", text(&output.stderr));
        (text(&output.stdout).into(), text(&output.stderr).into())
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ends(0, &format!("{arguments} --format json")).0).unwrap()
    }
}

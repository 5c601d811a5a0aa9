//! A folder of sample files, and the command run in it.

use std::{
    fs,
    io::{self, Write},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Desk(pub(crate) TempDir);

impl Desk {
    /// Has `avatar.vrm` and `walk.vrma`, and the sample Live2D model's files.
    pub(crate) fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("avatar.vrm", throng_fixtures::vrm::avatar());
        desk.write("walk.vrma", throng_fixtures::vrm::walk());
        throng_fixtures::live2d::avatar()
            .into_iter()
            .for_each(|(path, bytes)| desk.write(&path, bytes));
        desk
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The arguments are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env_remove("THRONG_SIMD")
            .env("THRONG_VALIDATE", "1");
        command
    }

    /// What a command that succeeds prints, as JSON.
    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The file that a command writes. Off a terminal it shows no progress.
    #[track_caller]
    pub(crate) fn draw(&self, arguments: &str, out: &str) -> Vec<u8> {
        let output = self.command(&format!("{arguments} --out {out}")).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(output.status.success());
        self.read(out)
    }

    #[track_caller]
    pub(crate) fn bake(&self, script: &Value) -> Value {
        self.write("script.json", script.to_string());
        self.json("bake script.json")
    }
}

/// The one line that a command prints as it fails with status 1.
#[track_caller]
pub(crate) fn refusal(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert_eq!(
        (status.code(), message.lines().count(), stdout.len()),
        (Some(1), 1, 0),
        "{message}"
    );
    message.trim_end().to_owned()
}

/// Says that a test cannot run here, past the test harness, which would swallow it.
pub(crate) fn skip(test: &str, reason: &str) {
    io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}

/// 64-bit FNV-1a, as `bench` prints it.
pub(crate) fn checksum(parts: &[&[u8]]) -> String {
    let hash = parts.concat().iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

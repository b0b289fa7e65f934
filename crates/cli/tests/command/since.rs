//! `--since` and folders, on real git repositories.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Outcome, assert_refused, run, whyplan};

const MODULE: &str = r#"variable "delay" {
  default = 0
}

resource "aws_sqs_queue" "this" {
  name          = "jobs"
  delay_seconds = var.delay
}
"#;
const STACK: &str = "module \"queue\" {\n  source = \"../../modules/queue\"\n}\n";
const PLAN: &str = r#"
  # module.queue.aws_sqs_queue.this will be updated in-place
  ~ resource "aws_sqs_queue" "this" {
      ~ delay_seconds = 0 -> 45
    }

Plan: 0 to add, 1 to change, 0 to destroy.
"#;

struct Repository(PathBuf);

impl Repository {
    /// Two stacks that call one module, on a branch that has just left `main`.
    fn new(name: &str) -> Self {
        let repository = Self::at(name);
        repository.write("modules/queue/main.tf", MODULE);
        for stack in ["prod", "staging"] {
            repository.write(&format!("stacks/{stack}/main.tf"), STACK);
        }
        repository.git("init --quiet --initial-branch=main");
        repository.commit();
        repository.git("checkout --quiet -b work");
        for stack in ["prod", "staging"] {
            repository.write(&format!("stacks/{stack}/plan.txt"), PLAN);
        }
        repository
    }

    fn at(name: &str) -> Self {
        let top = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("since")
            .join(name);
        let _ = fs::remove_dir_all(&top);
        fs::create_dir_all(&top).unwrap();
        Self(top)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear()
            .env("PATH", env!("PATH"))
            .current_dir(&self.0);
        git.args([
            "-c",
            "user.name=whyplan",
            "-c",
            "user.email=whyplan@example.com",
        ]);
        assert!(git.args(arguments.split(' ')).status().unwrap().success());
    }

    fn commit(&self) {
        self.git("add --all -- . :!*plan.txt");
        self.git("commit --quiet --message=edit");
    }

    fn run(&self, folder: &str, arguments: &[&str]) -> Outcome {
        let mut command = whyplan(
            &[&["--format=json"], arguments].concat(),
            &[("PATH", env!("PATH"))],
        );
        command.current_dir(self.0.join(folder));
        run(command, PLAN)
    }

    /// The place of each change's edit, or else its `edited`.
    fn places(&self, folder: &str, arguments: &[&str]) -> Vec<Value> {
        let outcome = self.run(folder, arguments);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert_eq!(report["warnings"], json!([]));
        let changes = report["changes"].as_array().unwrap().iter();
        changes
            .map(|change| change.get("edited_at").unwrap_or(&change["edited"]).clone())
            .collect()
    }
}

fn at(file: &str, line: usize) -> Value {
    json!({"file": file, "line": line})
}

fn with_delay() -> String {
    STACK.replace("}", "  delay  = 45\n}")
}

#[test]
fn from_a_stacks_folder_uncommitted_work_in_a_module_above_is_found() {
    let repository = Repository::new("above");
    repository.write("modules/queue/main.tf", &MODULE.replace("= 0", "= 45"));
    for arguments in [&["plan.txt", "--since=main"][..], &["--since=main"]] {
        assert_eq!(
            repository.places("stacks/prod", arguments),
            [at("modules/queue/main.tf", 2)]
        );
    }
}

#[test]
fn each_stack_is_compared_with_its_own_sources() {
    let repository = Repository::new("stacks");
    repository.write("stacks/prod/main.tf", &with_delay());
    repository.commit();
    repository.write(
        "stacks/staging/plan.txt",
        &PLAN.replace("0 -> 45", "45 -> 0"),
    );
    let arguments = [
        "stacks/prod/plan.txt",
        "stacks/staging/plan.txt",
        "--since=main",
    ];
    assert_eq!(
        repository.places("", &arguments),
        [at("stacks/prod/main.tf", 3), json!(false)]
    );
}

#[test]
fn a_renamed_file_and_later_work_on_the_base_are_no_edit() {
    let repository = Repository::new("renamed");
    repository.git("checkout --quiet main");
    repository.write("stacks/prod/main.tf", &with_delay());
    repository.commit();
    repository.git("checkout --quiet work");
    repository.write("stacks/prod/plan.txt", &PLAN.replace("0 -> 45", "45 -> 0"));
    repository.git("mv modules/queue/main.tf modules/queue/queue.tf");
    assert_eq!(
        repository.places("stacks/prod", &["plan.txt", "--since=main"]),
        [json!(false)]
    );
}

#[test]
fn a_file_that_git_does_not_track_yet_is_an_edit() {
    let repository = Repository::new("untracked");
    repository.write(
        "stacks/prod/größe \"x\"_override.tf",
        "module \"queue\" {\n  delay = 45\n}\n",
    );
    let wanted = at("stacks/prod/größe \"x\"_override.tf", 2);
    assert_eq!(
        repository.places("stacks/prod", &["plan.txt", "--since=main"]),
        [wanted]
    );
}

#[test]
fn a_missing_ref_and_a_shallow_clone_say_what_to_run() {
    let origin = Repository::new("origin");
    assert_refused(
        &origin.run("", &["--since=origin/trunk"]),
        &["git fetch origin trunk:"],
    );

    origin.write("stacks/prod/main.tf", &with_delay());
    origin.commit();
    let clone = Repository::at("clone");
    let mut git = Command::new("git");
    git.args([
        "clone",
        "--quiet",
        "--depth=1",
        "--no-single-branch",
        "--no-local",
    ]);
    assert!(git.args([&origin.0, &clone.0]).status().unwrap().success());
    assert_refused(
        &clone.run("", &["--since=origin/main"]),
        &["git fetch --unshallow"],
    );
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_the_repository() {
    let (repository, outside) = (Repository::new("links"), Repository::at("outside"));
    outside.write("broken.tf", "resource {{{");
    repository.write("common/broken.txt", "resource {{{");
    let mentions = |target: PathBuf, name: &str| {
        std::os::unix::fs::symlink(target, repository.0.join("stacks/prod").join(name)).unwrap();
        repository
            .run("stacks/prod", &["plan.txt", "."])
            .stdout
            .contains("cannot be parsed")
    };
    assert!(!mentions(outside.0.join("broken.tf"), "far.tf"));
    assert!(!mentions(outside.0.clone(), "folder"));
    assert!(mentions(repository.0.join("common/broken.txt"), "near.tf"));
}

//! Plans that open with one click. `index.html` copies them from the test corpus into the site.

use js_sys::Array;
use web_sys::File;

use crate::site;

#[derive(PartialEq)]
pub struct Example {
    pub title: &'static str,
    /// What the reader of the plan sees.
    pub symptom: &'static str,
    folder: &'static str,
    files: &'static [&'static str],
}

const JSON: &[&str] = &["plan.json", "terraform.lock.hcl"];

const TEXT: &[&str] = &["plan.txt", "version.txt"];

pub const EXAMPLES: &[Example] = &[
    Example {
        title: "A new AMI that nobody asked for",
        symptom: "A launch template and its group change with no edit.",
        folder: "ssm-ami-nested-modules",
        files: JSON,
    },
    Example {
        title: "A published version is destroyed",
        symptom: "An Image Builder component must be replaced.",
        folder: "imagebuilder-component-4.23",
        files: JSON,
    },
    Example {
        title: "A diff that never goes away",
        symptom: "`queued_timeout = 0 -> 480`, on every plan.",
        folder: "codebuild-queued-timeout-5.25",
        files: JSON,
    },
    Example {
        title: "A version that seems to reset",
        symptom: "`latest_version: \"3\" => \"0\"`, in Terraform 0.11 text.",
        folder: "launch-template-asg-0.11",
        files: TEXT,
    },
    Example {
        title: "A replacement with no edit",
        symptom: "The hash of `user_data` differs on every plan.",
        folder: "launch-config-user-data-1.14.1-synthetic",
        files: TEXT,
    },
    Example {
        title: "A harmless edit destroys a volume",
        symptom: "`depends_on` defers a lookup, and a zone goes unknown.",
        folder: "module-depends-on-deferred-read",
        files: JSON,
    },
];

impl Example {
    pub async fn load(&self) -> Option<Vec<File>> {
        let mut files = Vec::new();
        for name in self.files {
            let text = site::fetch_text(&format!("examples/{}/{name}", self.folder)).await?;
            files.push(File::new_with_str_sequence(&Array::of1(&text.into()), name).ok()?);
        }
        Some(files)
    }
}

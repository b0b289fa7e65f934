//! The closed vocabularies of a report. Their JSON names are a public contract.

use serde::{Deserialize, Serialize};

/// Declares an enum with each variant's JSON name and the label that people see.
macro_rules! vocabulary {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $json:literal, $label:literal;)+ }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $json)] $variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $json,)+
                }
            }

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)+
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|kind| kind.name() == name)
            }
        }
    };
}

vocabulary! {
    /// How much harm a change can do.
    Severity {
        None = "none", "None";
        Low = "low", "Low";
        Medium = "medium", "Medium";
        High = "high", "High";
        Critical = "critical", "Critical";
    }
}

vocabulary! {
    /// How well the input supports a claim.
    Confidence {
        /// One of several explanations that fit.
        Possible = "possible", "possible";
        /// The best explanation of the evidence.
        Likely = "likely", "likely";
        /// The plan states it, or it follows strictly.
        Certain = "certain", "certain";
    }
}

vocabulary! {
    /// What the apply does to an object.
    Action {
        Create = "create", "create";
        Update = "update", "update";
        Replace = "replace", "replace";
        Delete = "delete", "destroy";
        Read = "read", "read";
        Forget = "forget", "forget";
        /// A pure move or import.
        NoOp = "no-op", "keep";
        /// An action that this release of whyplan does not know.
        Unknown = "unknown", "unknown action";
    }
}

vocabulary! {
    /// The order of a replacement.
    Order {
        DestroyFirst = "destroy-first", "destroys the old one first";
        CreateFirst = "create-first", "creates the new one first";
        KeepOld = "keep-old", "leaves the old one, unmanaged";
    }
}

vocabulary! {
    /// Why a change is in the plan.
    CauseKind {
        Edit = "edit", "Edit";
        Cascade = "cascade", "Follows another change";
        FloatingInput = "floating-input", "Floating input";
        DeferredRead = "deferred-read", "Deferred read";
        Drift = "drift", "Drift";
        ProviderDefault = "provider-default", "Provider default";
        ProviderBug = "provider-bug", "Provider defect";
        Equivalent = "equivalent", "Same meaning";
        Readdress = "readdress", "New address";
        Forced = "forced", "Forced";
        Unknown = "unknown", "Cause unknown";
    }
}

vocabulary! {
    /// What can go wrong, gravest first.
    RiskKind {
        DataLoss = "data-loss", "Data loss";
        Downtime = "downtime", "Downtime";
        ApplyFailure = "apply-failure", "Apply fails";
        AccessLoss = "access-loss", "Access loss";
        IdentityChange = "identity-change", "Identity change";
        VersionLoss = "version-loss", "Version loss";
        Rollback = "rollback", "Rollback";
        SecondApply = "second-apply", "Second apply";
    }
}

vocabulary! {
    /// What moved a version.
    VersionKind {
        Counter = "counter", "Counter";
        Floating = "floating", "Floating input";
        SelfUpgrade = "self-upgrade", "Upgraded outside Terraform";
        ProviderRelease = "provider-release", "Provider release";
        Configured = "configured", "Edited";
    }
}

vocabulary! {
    Language {
        Hcl = "hcl", "HCL";
        Shell = "shell", "Shell";
    }
}

vocabulary! {
    /// What happens to one attribute or line.
    Edit {
        Add = "add", "+";
        Remove = "remove", "-";
        Change = "change", "~";
        Keep = "keep", " ";
        /// Stands for unchanged lines that are left out.
        Skip = "skip", "⋮";
    }
}

vocabulary! {
    /// The form in which a plan was given.
    Form {
        Json = "json", "plan JSON";
        Text = "text", "plan text";
        Stream = "stream", "the `plan -json` stream";
        Saved = "saved", "a saved plan";
    }
}

impl Action {
    /// The sign that Terraform prints.
    pub fn sign(self, order: Option<Order>) -> &'static str {
        match (self, order) {
            (Self::Create, _) => "+",
            (Self::Update, _) => "~",
            (Self::Replace, Some(Order::CreateFirst)) => "+/-",
            (Self::Replace, Some(Order::KeepOld)) => "+/.",
            (Self::Replace, _) => "-/+",
            (Self::Delete, _) => "-",
            (Self::Read, _) => "<=",
            (Self::Forget, _) => ".",
            (Self::NoOp, _) => "=",
            (Self::Unknown, _) => "?",
        }
    }
}

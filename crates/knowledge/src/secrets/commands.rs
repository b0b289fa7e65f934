//! Programs that take a secret after a flag whose name does not tell.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub(super) programs: Vec<String>,
    flags: Vec<String>,
    /// The secret is the part of the argument after any of these signs.
    after: Option<String>,
    /// The secret must follow the flag with no space.
    #[serde(default)]
    attached: bool,
}

impl Command {
    /// Where the secret starts in `argument`, which follows `previous`.
    pub fn secret_in(&self, previous: &str, argument: &str) -> Option<usize> {
        let value = self.flags.iter().find_map(|flag| {
            if self.ends_with(previous, flag) && !self.attached && !argument.starts_with('-') {
                return Some(argument);
            }
            let rest = argument.strip_prefix(flag.as_str())?;
            if flag.starts_with("--") {
                return rest.strip_prefix('=');
            }
            Some(rest)
        })?;
        let secret = match self
            .after
            .as_deref()
            .map(|signs| value.split_once(|sign| signs.contains(sign)))
        {
            None => value,
            // With no password, the user's name is the token.
            Some(Some((_, ""))) => value,
            Some(parts) => parts?.1,
        };
        // `docker run --name mongo -p 27017:27017`.
        let is_ports =
            secret.contains(':') && secret.split(':').all(|port| port.parse::<u16>().is_ok());
        (!secret.is_empty() && !is_ports).then_some(argument.len() - secret.len())
    }

    /// `-sSu` ends with `-u`. That is trusted only where the argument must have a sign too.
    fn ends_with(&self, flags: &str, flag: &str) -> bool {
        let is_cluster = flags.starts_with('-') && !flags.starts_with("--") && flag.len() == 2;
        flags == flag || (self.after.is_some() && is_cluster && flags.ends_with(&flag[1..]))
    }
}

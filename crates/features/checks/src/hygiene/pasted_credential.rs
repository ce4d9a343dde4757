use super::credentials::Credentials;
use crate::{Check, Diagnostic, Scan, Severity};
use agents::context::Role;
use base::path;
use rustc_hash::FxHashSet;

pub static CHECK: Check = Check {
    code: "pasted-credential",
    severity: Severity::Warning,
    summary: "An instruction file holds a password, a token or a key.",
    explanation: "It goes to the model with the file, and to everyone who can read the repository. Keys are known by \
their issuer's prefix, passwords by their place in an address or after a label such as `API_KEY=`. Placeholders, tokens for the public `anon` role and \
\
passwords for `localhost` are passed. No message of any check repeats a credential.

Name an environment variable instead, and rotate the credential.",
    run,
};

fn run(scan: &Scan, found: &mut Vec<Diagnostic>) {
    Credentials::ahead(&Vec::from_iter(scan.files().map(|entry| &*entry.document)));
    // An import of a secrets file has its own finding.
    for entry in scan.files().filter(|it| it.role != Role::Import || !crate::imports::secret::is_secret(&it.real)) {
        let (credentials, mut seen) = (Credentials::of(&entry.document), FxHashSet::default());
        for credential in credentials.0.iter().filter(|it| it.is_live && seen.insert(&entry.document[it.range.clone()]))
        {
            let message = format!(
                "This looks like a credential, and it is sent to the model with {}. Name an environment variable instead, and rotate it.",
                path::name(&entry.path)
            );
            found.push(CHECK.diagnostic(&entry.real, credential.range.clone(), message));
        }
    }
}

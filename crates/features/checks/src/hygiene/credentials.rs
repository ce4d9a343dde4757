//! Finds credentials by their form, and keeps them out of messages.

use crate::Diagnostic;
use analysis::project::Project;
use language::lists::facts::{LEXICON, SECRET};
use markdown::Document;
use memchr::memmem::Finder;
use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

/// The start that an issuer gives its keys, and the fewest characters after it.
const ISSUED: [(&str, usize); 17] = [
    ("eyJ", 100),
    ("sk-", 32),
    ("sk_live_", 20),
    ("rk_live_", 20),
    ("whsec_", 24),
    ("ghp_", 36),
    ("gho_", 36),
    ("ghs_", 36),
    ("github_pat_", 40),
    ("glpat-", 20),
    ("xoxb-", 24),
    ("xoxp-", 24),
    ("AKIA", 16),
    ("AIza", 35),
    ("npm_", 36),
    ("hf_", 30),
    ("PRIVATE KEY-----\n", 40),
];
const STAND_INS: &str =
    "pass secret token key example sample dummy fake test demo your change xxx 1234 abcd admin local dev";
/// `"role":"anon"` in Base64, at each alignment. Such a token is made to be sent to browsers.
const PUBLIC_ROLE: [&str; 3] = ["InJvbGUiOiJhbm9uI", "Jyb2xlIjoiYW5vbi", "icm9sZSI6ImFub24i"];
/// A message that quotes fewer of a credential's first bytes gives nothing away.
const TELLING_BYTES: usize = 6;
/// A file with more is a list of keys, and one finding tells as much as all.
const MAX_CREDENTIALS: usize = 1_000;

pub struct Credential {
    pub range: Range<usize>,
    /// False for what looks made up, is cut short, or opens only this machine.
    pub is_live: bool,
}

pub struct Credentials(pub Vec<Credential>);

impl Credentials {
    pub fn of(document: &Document) -> Rc<Self> {
        document.derived(|| Self(find(document.text())))
    }

    pub fn ahead(documents: &[&Document]) {
        Document::derive_ahead(documents, |document, _| Self(find(document.text())));
    }
}

fn find(text: &str) -> Vec<Credential> {
    let mut all: Vec<Credential> =
        issued(text).chain(in_addresses(text)).chain(labelled(text)).take(MAX_CREDENTIALS).collect();
    all.sort_by_key(|found| (found.range.start, std::cmp::Reverse(found.range.end)));
    all.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    all
}

fn issued(text: &str) -> impl Iterator<Item = Credential> {
    static FINDERS: LazyLock<Vec<Finder>> =
        LazyLock::new(|| ISSUED.iter().map(|(prefix, _)| Finder::new(prefix.trim_end())).collect());
    ISSUED.iter().zip(&*FINDERS).flat_map(move |((prefix, fewest), finder)| {
        let starts = finder.find_iter(text.as_bytes());
        starts.filter(|at| !text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c))).filter_map(
            move |start| {
                let rest = &text[start + prefix.trim_end().len()..];
                let rest = if prefix.ends_with('\n') { rest.trim_start() } else { rest };
                let length = rest
                    .bytes()
                    .take(400)
                    .take_while(|byte| {
                        byte.is_ascii_alphanumeric() || b"-_+/".contains(byte) || *byte == b'.' && *prefix == "eyJ"
                    })
                    .count();
                let (body, at) = (&rest[..length], text.len() - rest.len());
                let range = if prefix.ends_with('\n') { at..at + length } else { start..at + length };
                let is_public = || PUBLIC_ROLE.iter().any(|it| body.contains(it));
                (length >= *fewest).then(|| Credential { range, is_live: is_random(body) && !is_public() })
            },
        )
    })
}

/// `postgres://app:PASSWORD@host`.
fn in_addresses(text: &str) -> impl Iterator<Item = Credential> {
    memchr::memmem::find_iter(text.as_bytes(), "://").filter_map(|at| {
        let rest = &text[at + 3..text.floor_char_boundary(at + 300)];
        let (user, host) = rest.split(|c: char| c.is_whitespace() || "/`\"".contains(c)).next()?.rsplit_once('@')?;
        let (name, password) = user.split_once(':')?;
        let start = at + 3 + name.len() + 1;
        let is_local = !host.contains('.') || host.starts_with("127.") || host.contains("example.");
        let is_live = !is_local
            && password.len() >= 8
            && !is_made_up(password)
            && password.contains(|c: char| c.is_ascii_digit());
        (password.len() >= TELLING_BYTES && !is_made_up(password))
            .then_some(Credential { range: start..start + password.len(), is_live })
    })
}

/// `API_KEY=…`, `Password: …`, `Bearer …`.
fn labelled(text: &str) -> impl Iterator<Item = Credential> {
    let signs = memchr::memchr2_iter(b':', b'=', text.as_bytes()).map(|at| (at, 1));
    let wide = memchr::memmem::find_iter(text.as_bytes(), "：").map(|at| (at, "：".len()));
    signs.chain(wide).filter_map(|(at, width)| {
        let rest = text[at + width..].trim_start_matches([' ', '*', '`', '"', '\'']);
        let (rest, is_bearer) = rest.strip_prefix("Bearer ").map_or((rest, false), |token| (token, true));
        let length = rest
            .bytes()
            .take(400)
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_+=!@#%".contains(byte))
            .count();
        let value = &rest[..length];
        if length < 10 || rest[length..].starts_with(['(', '/', '[']) || !is_random(value) {
            return None;
        }
        let label = text[text.ceil_char_boundary(at.saturating_sub(24))..at]
            .trim_end_matches([' ', '*', '`', '"', '\''])
            .replace('_', " ");
        let is_named = LEXICON.find(&label).of(SECRET).any(|word| word.range.end == label.len());
        let is_cut_short = ["...", "…"].iter().any(|dots| rest[length..].starts_with(dots));
        // An address on a blockchain is called a token too.
        let start = text.len() - rest.len();
        ((is_named || is_bearer) && !value.starts_with("0x"))
            .then_some(Credential { range: start..start + length, is_live: !is_cut_short })
    })
}

fn is_made_up(value: &str) -> bool {
    let lower = value.to_lowercase();
    value.contains(['$', '<', '{', '[', '*'])
        || value.contains("...")
        || STAND_INS.split(' ').any(|word| lower.contains(word))
}

/// Words and names keep to one kind of character for long, and generated text does not.
fn is_random(value: &str) -> bool {
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = value.as_bytes().windows(2).filter(|pair| kind(&pair[0]) != kind(&pair[1])).count();
    let lower = value.to_lowercase();
    // A long key holds a short word by chance.
    let is_sample = if value.len() < 24 {
        is_made_up(value)
    } else {
        ["example", "xxxx", "12345", "abcde", "your"].iter().any(|it| lower.contains(it))
    };
    let is_word =
        |part: &str| part.bytes().all(|it| it.is_ascii_uppercase()) || part.bytes().all(|it| it.is_ascii_digit());
    let is_variable = value.contains('_') && value.split('_').all(is_word);
    changes * 5 >= value.len() && !is_variable && value.contains(|c: char| c.is_ascii_digit()) && !is_sample
}

/// Masks each credential that a message quotes, whole or cut short, from the files of `projects` that it is about.
pub fn redact(projects: &[&Project], diagnostics: &mut [Diagnostic]) {
    for found in diagnostics {
        let paths: Vec<Rc<str>> = found.related.iter().map(|it| it.path.clone()).chain([found.path.clone()]).collect();
        let documents = paths.iter().flat_map(|path| projects.iter().filter_map(move |it| it.files.read(path).ok()));
        let mut documents: Vec<Rc<Document>> = documents.collect();
        documents.dedup_by(|a, b| Rc::ptr_eq(a, b));
        for message in found.related.iter_mut().map(|it| &mut it.message).chain([&mut found.message]) {
            for document in &documents {
                Credentials::of(document).0.iter().for_each(|it| mask(message, &document[it.range.clone()]));
            }
            // It may also quote a file that it doesn't name.
            find(message).into_iter().rev().for_each(|it| message.replace_range(it.range, "[redacted]"));
        }
    }
}

fn mask(message: &mut String, credential: &str) {
    let (opening, mut from) = (&credential[..credential.ceil_char_boundary(TELLING_BYTES)], 0);
    while let Some(at) = message[from..].find(opening).map(|at| from + at) {
        let shared = message[at..].chars().zip(credential.chars()).take_while(|(a, b)| a == b);
        let length: usize = shared.map(|(c, _)| c.len_utf8()).sum();
        message.replace_range(at..at + length, "[redacted]");
        from = at + "[redacted]".len();
    }
}

//! `~/.gemini/tmp/<project>/chats/session-*.jsonl`. A message is written again each time it changes.

use super::{Format, Row, Transcript, line_files, texts};
use crate::agents::{Loader, gemini_cli};
use crate::path;
use crate::usage::json::Object;
use crate::usage::session::Recorder;

pub static FORMAT: Format = Format { agent: &gemini_cli::AGENT, find, read, reads_skills: false };

fn find(loader: &Loader) -> Vec<Transcript> {
    let home = gemini_cli::home(loader);
    let registered = gemini_cli::project_stores(loader, &home);
    let stores = path::join(&home, "tmp");
    let chats = |store: String| {
        let marked =
            loader.files.read(&path::join(&store, ".project_root")).map(|file| path::from_native(file.text().trim()));
        let folder = marked.ok().or_else(|| Some(registered.iter().find(|(_, known)| *known == store)?.0.clone()))?;
        let is_inside = path::is_within(&loader.files.real(&folder), loader.folder);
        is_inside.then(|| line_files(loader, &path::join(&store, "chats"), 2, Some(&folder)))
    };
    loader.files.list(&stores).iter().filter_map(|child| chats(path::join(&stores, &child.name))).flatten().collect()
}

fn read(row: &Object, to: &mut Recorder) -> Row {
    match row.text("type").as_ref() {
        "user" => {
            // Files that the user attached with `@` follow the prompt as further parts.
            texts(row.get("content")).take(1).for_each(|text| to.said(&text));
        }
        "gemini" => {
            to.request(&row.text("id"), [row.object("tokens").get("input").number()]);
            texts(row.get("content")).for_each(|text| to.said(&text));
            for call in row.get("toolCalls").items().map(|call| call.object()) {
                to.call(&call.text("id"), &call.text("name"), &call.object("args"));
            }
        }
        "" if row.has("sessionId") => {
            // A sub-agent's file is in a folder named after its parent session.
            let parent = (row.text("kind") == "subagent").then(|| path::name(path::folder(to.file)));
            to.start("", &row.text("sessionId"), parent);
        }
        "" if row.has("$set") || row.has("$rewindTo") => {}
        "error" | "info" | "warning" => {}
        _ => return Row::Unknown,
    }
    Row::Known
}

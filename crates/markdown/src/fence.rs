//! Code blocks. Each function takes a whole block, fences included.

use base::text;

const SHELLS: [&str; 9] = ["", "sh", "bash", "shell", "zsh", "console", "fish", "powershell", "shell-session"];

fn info(line: &str) -> Option<&str> {
    let line = line.trim_start();
    line.strip_prefix("```").or(line.strip_prefix("~~~")).map(|rest| rest.trim_start_matches(['`', '~']))
}

/// The first word after the opening fence, as written. Empty when there is none.
pub fn language(block: &str) -> &str {
    let info = text::lines(block).next().and_then(info);
    info.and_then(|info| info.split_whitespace().next()).unwrap_or_default()
}

/// Whether it may hold commands: it names a shell, or no language.
pub fn is_shell(block: &str) -> bool {
    let language = language(block);
    SHELLS.iter().any(|shell| shell.eq_ignore_ascii_case(language))
}

/// Whether another block opens inside it with as long a fence, whose end then ends this one too soon.
pub fn holds_opening(block: &str) -> bool {
    let opens = |line: &str| line.starts_with("```") && info(line).is_some_and(|info| !info.trim().is_empty());
    block.starts_with("```") && !block.starts_with("````") && text::lines(block).skip(1).any(opens)
}

/// The lines that hold code, without the indentation of the block itself.
pub fn lines(block: &str) -> impl Iterator<Item = &str> {
    let lines = text::lines(block).map(str::trim_end).filter(|line| !line.is_empty() && info(line).is_none());
    let indent = lines.clone().map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    lines.map(move |line| &line[indent..])
}

//! Words that show that a sentence doesn't claim that the thing it names exists.

use crate::document::{Document, StatementKind};
use std::ops::Range;

/// How far from a name a cue can be, in bytes.
const REACH: usize = 240;

// `|` separates. A trailing `*` takes any ending.
const EXAMPLE: &str = "e.g|eg|i.e|example*|for instance|such as|like|sample*|hypothetical*|suppose|imagine|etc|\
    例如|例：|例:|示例|範例|范例|比如|譬如|如：|如 |(如|（如|例えば|たとえば|など|のような|例）|例)";
const CREATION: &str = "create*|creating|generat*|write|writes|written|writing|save*|output*|emit*|produce*|add a|adds|\
    add new|new file|new folder|new directory|a new|scaffold*|copy|copied|copies|mkdir|touch|download*|put|place|\
    placed|store*|goes|go in|go to|belong*|name it|named|rename*|will|planned|future|todo|propos*|→|->|\
    创建|建立|新建|新增|生成|產生|产生|写入|寫入|保存|儲存|存放|存到|放在|放到|放置|输出|輸出|复制|複製|下载|下載|计划|計畫|\
    作成|出力|生成|配置|保存|格納|追加|コピー|予定";
const DOUBT: &str = "if|unless|optional*|when present|when available|where present|exist*|missing|absent|may|might|\
    若|如果|如有|存在|可选|可選|選用|あれば|ある場合|任意|なければ";
const ABSENCE: &str = "no longer|removed|deleted|formerly|previously|used to|was|were|old|deprecated|retired|replace*|\
    there is no|has no|have no|not in|isn't|doesn't|not|instead of|rather than|wrong|bad|incorrect|❌|✗|never|don't|avoid|\
    gitignore*|git-ignore*|ignored|untracked|upstream|another repo*|other repo*|separate repo*|\
    已删除|已刪除|已移除|废弃|廢棄|弃用|棄用|不再|原先|旧|舊|不要|禁止|而非|不是|错误|錯誤|削除済|廃止|ではなく|しない|以前";

/// Whether the words around `name`, or those that introduce its list, leave its existence open.
pub fn is_hedged(document: &Document, name: &Range<usize>) -> bool {
    let Some(index) = document.statement_at(name.start) else { return false };
    let (statements, text) = (document.statements(), document.text());
    let statement = &statements[index];
    let is_block = statement.kind == StatementKind::Code;
    let bounds = if is_block { document.whole_lines(name.clone()) } else { statement.range.clone() };
    let before = &text[text.ceil_char_boundary(name.start.saturating_sub(REACH).max(bounds.start))..name.start];
    let after = &text[name.end..text.floor_char_boundary((name.end + REACH).min(bounds.end).max(name.end))];
    let (before, after) = (prose(before, true), prose(after, false));
    let before = sentences(&before).last().unwrap_or("");
    let sentence = format!("{before} {}", sentences(&after).next().unwrap_or(""));
    let opening = |range: &Range<usize>| {
        prose(&text[text.ceil_char_boundary(range.end.saturating_sub(REACH).max(range.start))..range.end], true)
    };
    let introductions = statement.parent.into_iter().chain(statement.lead_in).map(|above| &statements[above].range);
    let heading = opening(&document.sections()[statement.section].heading);
    [EXAMPLE, CREATION, DOUBT, ABSENCE].iter().any(|cues| says(&sentence, cues))
        || says(&heading, "example*|示例|範例|范例|例|output*|输出|輸出|出力|changelog|history|变更记录|變更記錄")
        || introductions.map(opening).any(|above| {
            let last = sentences(&above).last().unwrap_or("");
            [EXAMPLE, CREATION, DOUBT].iter().any(|cues| says(last, cues))
        })
}

/// In lower case, without code spans and paths, whose words are no cues. The text may start inside a code span, so
/// backticks are paired from the end that touches the name.
fn prose(text: &str, from_end: bool) -> String {
    let mut parts: Vec<&str> = text.split('`').collect();
    let skipped = if from_end { parts.len() % 2 } else { 1 };
    parts = parts.into_iter().enumerate().filter(|(index, _)| index % 2 != skipped).map(|(_, part)| part).collect();
    let text = parts.join(" ").to_lowercase().replace('’', "'");
    text.split_whitespace().filter(|word| !(word.contains('/') && word.is_ascii())).collect::<Vec<_>>().join(" ") + " "
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let is_end = |at: usize, mark: &str| match mark {
        "." => {
            text[at + 1..].starts_with(' ') && !["e.g", "i.e", "etc"].iter().any(|short| text[..at].ends_with(short))
        }
        _ => true,
    };
    let ends =
        text.match_indices(['.', '。']).filter(move |(at, mark)| is_end(*at, mark)).map(|(at, mark)| at + mark.len());
    ends.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

/// Whether lower-case `text` holds one of `cues`, as a whole word where the cue is English.
pub fn says(text: &str, cues: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    cues.split('|').any(|cue| {
        let (cue, is_stem) = cue.strip_suffix('*').map_or((cue, false), |stem| (stem, true));
        text.match_indices(cue).any(|(at, _)| {
            !cue.starts_with(is_word)
                || !text[..at].ends_with(is_word) && (is_stem || !text[at + cue.len()..].starts_with(is_word))
        })
    })
}

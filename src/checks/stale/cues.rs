//! What the words around a name say about whether the thing exists.

use crate::document::{Document, StatementKind};
use crate::references::{has_cue, sentence_around};
use std::ops::Range;

/// How much of a line or an introduction is read, in bytes.
const REACH: usize = 240;

const EXAMPLE: &str = "e.g|eg|ex|for example|an example|example:|examples:|for instance|such as|like|sample|hypothetical|\
    suppose|imagine|say|etc|例如|例：|例:|示例|範例|范例|比如|譬如|如：|如 |(如|（如|例えば|たとえば|など|のような|例）|例)";
const DOUBT: &str = "exist|exists|if present|when present|where present|is present|if available|when available|\
    if any|if found|if there|if missing|is missing|if absent|not yet|that repo|that repository|another repo|other repo|\
    separate repo|sibling repo|gitignored|git-ignored|untracked|not committed|not checked in|\
    存在|如有|若有|尚未|あれば|ある場合|なければ|未作成";
/// It was there, is to come, or is somewhere else.
const NOT_NOW: &str = "no longer|removed|deleted|formerly|previously|used to|was|were|old|former|deprecated|retired|\
    replaced|replaces|supersedes|superseded|renamed|moved|there is no|has no|have no|gone|breaks|\
    optional|optionally|planned|future|todo|proposed|upcoming|will|upstream|their|at runtime|\
    已删除|已刪除|已移除|废弃|廢棄|弃用|棄用|不再|原先|旧|舊|取代|可选|可選|選用|计划|計畫|\
    削除済|削除され|削除した|廃止|以前|かつて|任意|予定";
const REJECTION: &str = "not|no|never|don't|avoid|instead of|rather than|wrong|bad|incorrect|\
    ❌|✗|不要|禁止|而非|不是|错误|錯誤|勿|ではなく|しない|使わない|作らない";
const CREATION: &str = "create|creates|created|creating|generate|generates|generated|write|writes|written|save|saves|saved|\
    output|outputs|emit|emits|produce|produces|add|adds|append|log|record|new|scaffold|copy|copied|copies|download|\
    downloads|put|place|placed|store|stores|stored|goes|go in|go to|belong|belongs|name it|named|rename|route|\
    创建|建立|新建|生成|產生|产生|写入|寫入|保存|儲存|存放|存到|放在|放到|放置|输出|輸出|复制|複製|下载|下載|记录到|記錄到|\
    作成|出力|に配置|を配置|格納|に置|コピー|書き出";
const EXAMPLE_HEADINGS: &str = "example|examples|output|outputs|changelog|history|roadmap|planned|\
    示例|範例|范例|例|输出|輸出|出力|变更记录|變更記錄";
const POINTING: &str = "see|read|refer|consult|follow|documented|described|explained|\
    见|見|参考|參考|参阅|參閱|参照|參照|阅读|閱讀|読";

/// The words of the sentence on each side of a name, and those that introduce it.
pub struct Wording {
    before: String,
    after: String,
    introductions: Vec<String>,
    heading: String,
}

impl Wording {
    pub fn around(document: &Document, name: &Range<usize>) -> Self {
        let (statements, text) = (document.statements(), document.text());
        let statement = document.statement_at(name.start).map(|index| &statements[index]);
        let sentence = match statement {
            Some(statement) if statement.kind != StatementKind::Code => sentence_around(document, name),
            _ => document.whole_lines(name.clone()),
        };
        let ending = |range: &Range<usize>| {
            prose(&text[text.ceil_char_boundary(range.end.saturating_sub(REACH).max(range.start))..range.end])
        };
        let above = statement.into_iter().flat_map(|statement| statement.parent.into_iter().chain(statement.lead_in));
        let last_sentence = |index: usize| {
            let end = statements[index].range.end;
            ending(&sentence_around(document, &(text.floor_char_boundary(end.saturating_sub(1))..end)))
        };
        Self {
            before: ending(&(sentence.start.min(name.start)..name.start)),
            after: prose(&text[name.end..text.floor_char_boundary(sentence.end.clamp(name.end, name.end + REACH))]),
            introductions: above.map(last_sentence).collect(),
            heading: ending(&document.sections()[document.section_at(name.start)].heading),
        }
    }

    fn says(&self, cues: &str) -> bool {
        has_cue(&self.before, cues) || has_cue(&self.after, cues)
    }

    fn is_introduced_by(&self, cues: &str) -> bool {
        self.introductions.iter().any(|above| has_cue(above, cues))
    }

    /// Whether it sends the reader there: "see", 详见, を参照.
    pub fn points(&self) -> bool {
        let last_words: Vec<&str> = self.before.split_whitespace().rev().take(3).collect();
        let clause = last_words.iter().map(|word| word.rsplit(['，', '、']).next().unwrap_or(word));
        clause.into_iter().any(|word| has_cue(word, POINTING))
            || ["を参照", "を読", "を見", "を確認", "参照", "に従"]
                .iter()
                .any(|verb| self.after.trim_start().starts_with(verb))
    }

    pub fn is_example(&self) -> bool {
        has_cue(&self.before, EXAMPLE)
            || ["-style", "-like"].iter().any(|suffix| self.after.starts_with(suffix))
            || !self.points()
                && (has_cue(&self.after, "etc|など|のような")
                    || self.is_introduced_by(EXAMPLE)
                    || has_cue(&self.heading, EXAMPLE_HEADINGS))
    }

    /// Whether it is an example, may be absent, is gone, or is named only to be rejected.
    pub fn is_hedged(&self) -> bool {
        self.is_example()
            || self.says(DOUBT)
            || !self.points()
                && (self.says(NOT_NOW)
                    || self.is_introduced_by(DOUBT)
                    || self.is_introduced_by(NOT_NOW)
                    || self.is_rejected())
    }

    fn is_rejected(&self) -> bool {
        let clause = self.before.rsplit([',', ';', '，', '；', '、', '—']).next().unwrap_or("");
        let next = self.after.split([',', ';', '，', '；', '、', '—']).next().unwrap_or("");
        // "Never edit x" takes it for granted that x is there.
        has_cue(clause, REJECTION) && !has_cue(clause, "edit|modify|change|touch|delete|修改|编辑|編輯")
            || has_cue(next, "ではなく|しない|使わない|作らない|❌|✗")
    }

    /// Whether someone is to write it.
    pub fn is_to_be_made(&self) -> bool {
        !self.points()
            && (self.says(CREATION) || self.before.trim_end().ends_with(['→', '>']) || self.is_introduced_by(CREATION))
    }
}

/// In lower case, without code spans and paths, whose words are no cues.
fn prose(text: &str) -> String {
    let mut parts: Vec<&str> = text.split('`').collect();
    if parts.len() % 2 == 1 {
        parts = parts.into_iter().step_by(2).collect();
    }
    let text = parts.join(" ").to_lowercase().replace('’', "'").replace('*', "");
    text.split_whitespace().filter(|word| !(word.contains('/') && word.is_ascii())).collect::<Vec<_>>().join(" ") + " "
}

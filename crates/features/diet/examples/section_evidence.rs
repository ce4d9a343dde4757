//! Feeds `models/sections`. It prints the names of the triggers. Then, for each input line, a Markdown document as a
//! JSON string, it prints what the model sees of each section.

use diet::model::{TRIGGERS, evidence};
use markdown::{Document, StatementKind};
use serde_json::{Value, json};

fn section(document: &Document, index: usize) -> Value {
    let (own, (signs, statements)) = (&document.sections()[index], evidence::of_section(document, index));
    let statements = document.statements()[own.statements.clone()].iter().zip(statements);
    let prose = statements.filter(|(it, _)| matches!(it.kind, StatementKind::Paragraph | StatementKind::Item { .. }));
    let prose: Vec<Value> =
        prose.map(|(it, signs)| json!({ "line": document.line(it.range.start), "signs": signs })).collect();
    json!({ "line": document.line(own.range.start), "bytes": own.range.len(), "signs": signs, "statements": prose })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", json!(TRIGGERS.map(|(name, _)| name)));
    for request in std::io::stdin().lines() {
        let document = Document::new(serde_json::from_str::<String>(&request?)?);
        println!("{}", Value::from_iter((1..document.sections().len()).map(|index| section(&document, index))));
    }
    Ok(())
}

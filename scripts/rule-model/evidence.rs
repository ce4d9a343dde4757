//! Feeds `scripts/rule-model`: for each input line `[markdown, [line, …]]`, prints what the model sees of those lines.

use context_diet::{document::Document, protection};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for request in std::io::stdin().lines() {
        let (text, lines): (String, Vec<usize>) = serde_json::from_str(&request?)?;
        println!("{}", serde_json::to_string(&protection::evidence(&Document::new(text.as_str()), &lines))?);
    }
    Ok(())
}

//! The kinds of words that can say when to read a section.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// Its heading means something only under its chapter's.
    Chapter,
    /// Its heading names a thing that a task can be about.
    Subject,
    /// Its heading names a task.
    Task,
    /// The stock phrase of this name.
    Stock(&'static str),
}

/// Each with its name in the labels, in the order of the model's outputs.
pub const TRIGGERS: [(&str, Trigger); 25] = [
    ("chapter", Trigger::Chapter),
    ("subject", Trigger::Subject),
    ("task", Trigger::Task),
    stock("architecture"),
    stock("layout"),
    stock("api"),
    stock("database"),
    stock("configuration"),
    stock("styling"),
    stock("testing"),
    stock("depending"),
    stock("tooling"),
    stock("setup"),
    stock("release"),
    stock("deployment"),
    stock("migrations"),
    stock("troubleshooting"),
    stock("performance"),
    stock("ci"),
    stock("pull-requests"),
    stock("documentation"),
    stock("translation"),
    stock("history"),
    stock("examples"),
    stock("references"),
];

const fn stock(name: &'static str) -> (&'static str, Trigger) {
    (name, Trigger::Stock(name))
}

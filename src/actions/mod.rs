//! Edits that a user can ask for at a place in a file. Listing is cheap; the edit is built on resolving.

pub mod diet;
pub mod duplicates;
pub mod fixes;
pub mod protection;

use crate::change::{self, Change, Consent, Refusal, Verified};
use crate::document::Document;
use crate::project::Project;
use std::ops::Range;
use std::rc::Rc;

static GROUPS: &[&[&Action]] = &[fixes::ACTIONS, duplicates::ACTIONS, protection::ACTIONS, diet::ACTIONS];

pub struct Action {
    pub id: &'static str,
    /// The code of the diagnostics that it fixes. Without one it is a refactoring.
    pub fixes: Option<&'static str>,
    /// Its point is to save tokens: it is offered only when it does, and its title gains the measured saving.
    pub saves: bool,
    /// The ways in which it applies at a place: usually none or one.
    pub offers: fn(&Project, &Place) -> Vec<Offer>,
    pub build: fn(&Project, &Place, &Arguments) -> Result<Change, Refusal>,
}

/// A cursor or selection.
#[derive(Clone, Debug)]
pub struct Place {
    pub real: Rc<str>,
    pub document: Rc<Document>,
    pub range: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Offer {
    pub title: String,
    /// The defaults. A user may edit the condition and the destination where they are set.
    pub arguments: Arguments,
    /// What the title tells the user, and choosing it therefore allows.
    pub consent: Consent,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, tsify::Tsify)]
#[serde(default)]
pub struct Arguments {
    /// When the agent should read the pointer's target.
    #[tsify(optional)]
    pub condition: Option<String>,
    #[tsify(optional)]
    pub destination: Option<String>,
    /// Tells apart the offers that one action makes at one place.
    #[tsify(optional)]
    pub variant: Option<String>,
}

pub fn all() -> impl Iterator<Item = &'static Action> {
    GROUPS.iter().flat_map(|group| group.iter().copied())
}

/// What can be done at `place`.
pub fn offered(project: &Project, place: &Place) -> Vec<(&'static Action, Offer)> {
    all().flat_map(|action| (action.offers)(project, place).into_iter().map(move |offer| (action, offer))).collect()
}

/// Builds and verifies the Change of an offer. `arguments` are the offer's, perhaps edited.
pub fn resolve(project: &Project, id: &str, place: &Place, arguments: &Arguments) -> Result<Verified, Refusal> {
    let stale = || Refusal("This action no longer applies here.".to_owned());
    let action = all().find(|action| action.id == id).ok_or_else(stale)?;
    let mut offers = (action.offers)(project, place).into_iter();
    let offer = offers.find(|offer| offer.arguments.variant == arguments.variant).ok_or_else(stale)?;
    change::verify(project, (action.build)(project, place, arguments)?, &offer.consent)
}

//! Edits that a user can ask for at a place in a file. Listing is cheap; the edit is built on resolving.

pub mod convert_import;
pub mod convert_named;
pub mod diet;
pub mod duplicates;
pub mod fixes;
pub mod protection;
pub mod restore_import;
pub mod wording;

use crate::change::{self, Change, Consent, Refusal, Verified};
use crate::document::Document;
use crate::project::Project;
use crate::text;
use std::ops::Range;
use std::rc::Rc;

static GROUPS: &[&[&Action]] = &[
    &[&convert_import::ACTION, &restore_import::ACTION],
    fixes::ACTIONS,
    duplicates::ACTIONS,
    protection::ACTIONS,
    diet::ACTIONS,
];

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
    let offers = all().flat_map(|action| (action.offers)(project, place).into_iter().map(move |offer| (action, offer)));
    let with_saving = |(action, mut offer): (&'static Action, Offer)| {
        if action.saves {
            let verified = verified(project, action, place, &offer.arguments, &offer.consent).ok()?;
            offer.title = format!("{} ({})", offer.title, saving(project, &verified)?);
        }
        Some((action, offer))
    };
    offers.filter_map(with_saving).collect()
}

/// Builds and verifies the Change of an offer. `arguments` are the offer's, perhaps edited.
pub fn resolve(project: &Project, id: &str, place: &Place, arguments: &Arguments) -> Result<Verified, Refusal> {
    let action =
        all().find(|action| action.id == id).ok_or_else(|| Refusal(format!("There is no action \"{id}\".")))?;
    let mut offers = (action.offers)(project, place).into_iter();
    let Some(offer) = offers.find(|offer| offer.arguments.variant == arguments.variant) else {
        // Building tells why, where there is more to say.
        let stale = || Refusal("This action no longer applies here.".to_owned());
        return Err((action.build)(project, place, arguments).err().unwrap_or_else(stale));
    };
    worth_making(project, action, verified(project, action, place, arguments, &offer.consent)?)
}

fn worth_making(project: &Project, action: &Action, verified: Verified) -> Result<Verified, Refusal> {
    if action.saves && saving(project, &verified).is_none() {
        return Err(Refusal("This edit would save nothing.".to_owned()));
    }
    Ok(verified)
}

fn verified(
    project: &Project,
    action: &Action,
    place: &Place,
    arguments: &Arguments,
    consent: &Consent,
) -> Result<Verified, Refusal> {
    change::verify(project, (action.build)(project, place, arguments)?, consent)
}

fn saving(project: &Project, verified: &Verified) -> Option<String> {
    let (tokens, when) = match verified.saving() {
        0 => (verified.on_path_saving(project), "whenever this file loads"),
        resident => (resident, "per session"),
    };
    (tokens > 0).then(|| format!("saves {} {when}", text::counted(tokens.unsigned_abs(), "token")))
}

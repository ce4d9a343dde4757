//! Which files of a Context arrive together. Files are grouped by when they load, so that sibling
//! packages and separate skills are never compared, and a group is indexed again only when it changes.

use super::index::Index;
use super::sketch::Sketch;
use super::triggers;
use crate::context::{Context, Entry, Load, Role};
use crate::{memo, path};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// More groups than this, over all projects seen, and the cache starts afresh.
const CACHED_INDEXES: usize = 8192;

enum When<'a> {
    Start,
    /// Some file below this folder is touched.
    Below(Cow<'a, str>),
    /// The skill, command or rule at this entry is asked for.
    Asked(usize),
}

impl When<'_> {
    /// Stands for it in a map, where comparing paths would be dear.
    fn key(&self) -> u64 {
        match self {
            When::Start => 0,
            When::Below(folder) => memo::hash(folder),
            When::Asked(entry) => *entry as u64 + 1,
        }
    }
}

/// Files that are indexed together.
#[derive(Default)]
pub struct Group {
    /// Entries of the Context.
    pub members: Vec<usize>,
    indexed: OnceCell<Rc<Indexed>>,
}

pub struct Indexed {
    /// One for each member.
    pub sketches: Vec<Rc<Sketch>>,
    pub index: Rc<Index>,
}

thread_local! {
    /// The latest index of each group, by its first and last file and its size.
    static INDEXES: RefCell<FxHashMap<u64, Rc<Indexed>>> = RefCell::default();
}

pub fn sketch(entry: &Entry) -> Rc<Sketch> {
    if entry.load == Load::Listed { Sketch::of_description(&entry.document) } else { Sketch::of_body(&entry.document) }
}

impl Group {
    pub fn indexed(&self, context: &Context) -> &Indexed {
        self.indexed.get_or_init(|| {
            let sketches: Vec<_> = self.members.iter().map(|member| sketch(&context.entries[*member])).collect();
            let ends = self.members.first().into_iter().chain(self.members.last());
            let key = ends.fold(sketches.len() as u64, |key, end| memo::hash_after(key, &context.entries[*end].real));
            INDEXES.with_borrow_mut(|indexes| {
                let is_current = |known: &&Rc<Indexed>| {
                    known.sketches.iter().map(|old| old.hash).eq(sketches.iter().map(|new| new.hash))
                };
                if let Some(known) = indexes.get(&key).filter(is_current) {
                    return Rc::new(Indexed { sketches, index: known.index.clone() });
                }
                if indexes.len() >= CACHED_INDEXES {
                    indexes.clear();
                }
                let indexed = Rc::new(Indexed { index: Rc::new(Index::new(&sketches)), sketches });
                indexes.insert(key, indexed.clone());
                indexed
            })
        })
    }
}

#[derive(Default)]
struct Layer {
    own: Group,
    /// The files that load only where this layer does too.
    within: Group,
    /// The nearest layer that is loaded whenever this one is.
    outer: Option<usize>,
}

pub struct Layers {
    /// The first is what loads at the start.
    layers: Vec<Layer>,
    /// The entries that take part, in order.
    pub members: Vec<Member>,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub entry: usize,
    layer: usize,
}

impl Layers {
    pub fn new(context: &Context) -> Self {
        let count = context.entries.len();
        let mut numbers = FxHashMap::with_capacity_and_hasher(count, Default::default());
        numbers.insert(When::Start.key(), 0);
        let mut occasions = vec![When::Start];
        let mut seen = FxHashSet::with_capacity_and_hasher(count, Default::default());
        let mut members = Vec::with_capacity(count);
        for (number, entry) in context.entries.iter().enumerate() {
            let Some(when) = when(context, number) else { continue };
            let layer = *numbers.entry(when.key()).or_insert_with(|| {
                occasions.push(when);
                occasions.len() - 1
            });
            if seen.insert((Rc::as_ptr(&entry.document), layer, entry.load)) {
                members.push(Member { entry: number, layer });
            }
        }
        let outer = |when: &When| match when {
            When::Start => None,
            When::Below(folder) => {
                let mut above = path::ancestors(folder).skip(1);
                above.find_map(|above| numbers.get(&When::Below(above.into()).key()).copied()).or(Some(0))
            }
            When::Asked(_) => Some(0),
        };
        let mut layers: Vec<Layer> =
            occasions.iter().map(|when| Layer { outer: outer(when), ..Layer::default() }).collect();
        for member in &members {
            layers[member.layer].own.members.push(member.entry);
            let mut layer = member.layer;
            while let Some(outer) = layers[layer].outer {
                layers[outer].within.members.push(member.entry);
                layer = outer;
            }
        }
        Self { layers, members }
    }

    /// The groups whose files may be loaded when `member` is, its own among them; the earliest first.
    pub fn beside(&self, member: Member) -> Vec<&Group> {
        let outward = std::iter::successors(Some(member.layer), |layer| self.layers[*layer].outer);
        let mut groups = vec![&self.layers[member.layer].within];
        groups.extend(outward.map(|layer| &self.layers[layer].own));
        groups.retain(|group| !group.members.is_empty());
        groups.reverse();
        groups
    }
}

/// `None` for what is not known to reach this agent's own conversation.
fn when(context: &Context, number: usize) -> Option<When<'_>> {
    let entry = &context.entries[number];
    match entry.load {
        _ if !entry.is_certain => None,
        Load::Always | Load::Listed => Some(When::Start),
        Load::OnPath => triggers::folder(&entry.trigger).map(When::Below),
        Load::OnDemand => {
            let top = context.import_chain(number).last()?;
            matches!(context.entries[top].role, Role::Skill | Role::Command | Role::Rule).then_some(When::Asked(top))
        }
    }
}

//! The clips and props that rules name, found once for each character.

use polloi_brain::{NOBODY, Program};
use polloi_motion::{ActionClip, ActionId, Library};

/// One character's clips for the actions that rules name, and for those that combat plays.
pub(super) struct Repertoire {
    pub named: Vec<Option<ActionId>>,
    /// For each clip, where its action and its group are among those.
    pub known_as: Vec<[u32; 2]>,
    /// For each name that rules drop, a bit for each of its props that has it.
    pub props: Vec<u16>,
    pub hit: Option<ActionId>,
    pub fall: Option<ActionId>,
    pub get_up: Option<ActionId>,
}

impl Repertoire {
    pub fn new(library: &mut Library, program: &Program) -> Self {
        let requests = &program.actions;
        // An action that no rule names still makes an agent busy.
        let place = |name: &String| {
            requests.iter().take_while(|own| own.name != *name || !own.tags.is_empty()).count()
                as u32
        };
        let known_as = |clip: &ActionClip| {
            let is_group = library.action(&clip.entry.group).is_none();
            [place(&clip.action), if is_group { place(&clip.entry.group) } else { NOBODY }]
        };
        Self {
            known_as: library.character().actions.iter().map(known_as).collect(),
            named: requests.iter().map(|own| library.select(&own.name, &own.tags)).collect(),
            props: props_named(&program.props, library),
            hit: library.action("hit"),
            fall: library.action("fall"),
            get_up: library.action("get_up"),
        }
    }
}

fn props_named(names: &[Option<String>], library: &Library) -> Vec<u16> {
    let own = &library.character().attachments;
    let all = ((1_u32 << own.props.len()) - 1) as u16;
    names.iter().map(|name| name.as_ref().map_or(all, |name| own.props_named(name))).collect()
}

//! What a character file says of how actions play: how much of the body, and in which pairs.

use polloi_job::Result;
use polloi_motion::{ActionClip, Character, Cover};
use polloi_shot::settings::{CharacterSettings, ClipSettings};

/// Gives the `actions` that one `[[clip]]` made what it says of them.
pub(super) fn apply(
    own: &ClipSettings,
    actions: &mut [ActionClip],
    character: &Character,
) -> Result<()> {
    let refuse = |key: &str, message: &str, help: &str| {
        Err(own.source.of(key).error(format!("`{key}` {message}")).help(help))
    };
    if own.cover.is_some() && actions.is_empty() {
        let help = "leave it out, or name the action, as in `action = \"wave\"`";
        return refuse("cover", "means nothing to an idle, a walk or a run", help);
    }
    if own.cover.is_some_and(|cover| cover != Cover::Whole) && character.is_creature() {
        return refuse("cover", "needs a waist, and this rig is not a biped", "leave it out");
    }
    if own.reaction.is_some() && actions.iter().all(|clip| clip.blow.is_none()) {
        let help = "set `action = \"attack\"`, or give the frame of the `blow`";
        return refuse("reaction", "answers a blow, and this clip has none", help);
    }
    if own.distance.is_some() && own.reaction.is_none() {
        let help = "name the other's clip, as in `reaction = \"hit\"`";
        return refuse(
            "distance",
            "is between the two of a pair, and there is no `reaction`",
            help,
        );
    }
    if own.reaction.is_some() && own.distance.is_none() && character.is_creature() {
        let help = "give the metres between the two, as in `distance = 1.5`";
        return refuse("reaction", "needs a `distance` on a rig that is not a biped", help);
    }
    for clip in actions {
        clip.cover = own.cover.unwrap_or(clip.cover);
        clip.reaction.clone_from(&own.reaction);
        clip.distance = own.distance.map(|metres| metres as f32 / character.stature());
    }
    Ok(())
}

/// Refuses a `reaction` that names none of the finished character's clips or actions.
pub(super) fn check_reactions(own: &CharacterSettings, character: &Character) -> Result<()> {
    let names = character.actions.iter().flat_map(|clip| [&clip.name, &clip.action]);
    for clip in &own.clip {
        if let Some(name) = &clip.reaction
            && !names.clone().any(|known| known.eq_ignore_ascii_case(name))
        {
            let error =
                clip.source.of("reaction").error(format!("there is no clip or action `{name}`"));
            return Err(
                error.help("name a clip as `polloi info` lists it, or an action such as `hit`")
            );
        }
    }
    Ok(())
}

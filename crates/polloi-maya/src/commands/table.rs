//! The command table.

use super::Takes::{self, Boolean, Number, Text, Whole};
use super::{Command, Flag};

pub(super) const fn flag(
    long: &'static str,
    short: &'static str,
    takes: &'static [Takes],
    help: &'static str,
) -> Flag {
    Flag { long, short, takes, help }
}

pub(super) const SOLVER: Flag =
    flag("solver", "s", &[Text], "Where there are several. With none, that of the selection.");
pub(super) const CACHE: Flag =
    flag("cache", "c", &[Text], "Where there are several. With none, that of the selection.");
const CAMERA: Flag = flag(
    "camera",
    "cam",
    &[Text],
    "What distances and pixels are measured from, or several with commas between them. With none, \
     the solver's, or else the cache's.",
);
const HANDLES: Flag = flag(
    "handles",
    "hnd",
    &[Whole],
    "This many more frames on both sides, as far as they were simulated.",
);
const FRAME_OFFSET: Flag = flag(
    "frameOffset",
    "fof",
    &[Whole],
    "Added to every frame's number. `frames` are then the new numbers.",
);
const AGENTS: Flag = flag("agents", "a", &[Text], "Only these, such as `1,5-9`.");
const PICKED: Flag = flag("picked", "p", &[], "Only the picked agents.");
const NEAREST: Flag =
    flag("nearest", "nr", &[Whole], "Of those, only this many who come nearest to the camera.");
pub(super) const FRAMES: Flag = flag("frames", "fr", &[Whole, Whole], "The first and last frames.");
const LOD_PIXELS: Flag = flag(
    "lodPixels",
    "lp",
    &[Number],
    "The most that a joint may be off on screen: 1 by default, and 0 for a key on every frame.",
);
const BODIES: Flag =
    flag("bodies", "b", &[Boolean], "Whether to add skinned bodies, as by default.");

/// Every command.
pub const COMMANDS: &[Command] = &[
    Command {
        name: "polloiCreate",
        help: "Creates a node from the given nodes, or else from the selection, and selects it. \
               Returns its transform and its shape.",
        flags: &[
            flag(
                "type",
                "t",
                &[Text],
                "`solver`, `agentType`, `placement`, `emitter`, `ground`, `region`, `spot`, \
                 `shape`, `bound`, `road`, `path`, `field`, `force`, `attribute`, `override` or `cache`.",
            ),
            flag("name", "n", &[Text], "Its transform's name."),
            flag(
                "layout",
                "l",
                &[Text],
                "A placement's or an emitter's `layout`. With none, what suits the nodes.",
            ),
            flag("form", "fo", &[Text], "A shape's `form`. With none, a box."),
            flag("file", "f", &[Text], "A cache, a height map, a table or a character."),
            flag("plug", "p", &[Text], "What drives an attribute, such as `lamp.intensity`."),
            flag(
                "alone",
                "al",
                &[],
                "Ignore the selection and the picked agents, and give a spot to no placement.",
            ),
            SOLVER,
        ],
    },
    Command {
        name: "polloiConnect",
        help: "Gives the agent type, spot, curve, mesh, particles or transforms among the given \
               nodes, or else the selection, to the placements and emitters among them; a spot to \
               an override; a mesh to a ground, or to a shape as its hull; a curve to a road, a path, a field or a region; or \
               a camera or any node to a solver. Of placements, emitters and overrides alone, the \
               first becomes the master of the rest. \
               Returns the shapes that it changed.",
        flags: &[
            flag("layout", "l", &[Text], "The placements' `layout`."),
            flag("route", "r", &[], "The curve is their `route`, and not where they start."),
            SOLVER,
        ],
    },
    Command {
        name: "polloiSimulate",
        help: "Simulates a new take, and shows it. Returns the cache node's shape.",
        flags: &[
            flag("file", "f", &[Text], "The cache to write. With none, a new numbered one."),
            flag("note", "nt", &[Text], "What the list of takes says of it."),
            flag("threads", "th", &[Whole], "With none, one for each core."),
            SOLVER,
        ],
    },
    Command {
        name: "polloiBake",
        help: "Bakes a cache to joints, skins and curves, in place of its last bake. Returns their \
               group.",
        flags: &[
            AGENTS,
            PICKED,
            NEAREST,
            FRAMES,
            HANDLES,
            FRAME_OFFSET,
            CAMERA,
            LOD_PIXELS,
            BODIES,
            flag("keep", "k", &[], "Leave the last bake in the scene, as plain nodes."),
            flag(
                "rigFile",
                "rig",
                &[Text],
                "A scene to reference for each agent, whose joints take the keys.",
            ),
            flag("remove", "rm", &[], "Only take the last bake away, with any references."),
            CACHE,
        ],
    },
    Command {
        name: "polloiCharacter",
        help: "Makes a character of the given or selected rig, or adds a clip of its animation to \
               one. Returns the character file.",
        flags: &[
            flag(
                "file",
                "f",
                &[Text],
                "The character file. With none it is beside the scene, or for a clip the agent type's.",
            ),
            flag("agentType", "at", &[Text], "With none, those selected, or the only one."),
            flag("clip", "cl", &[Text], "Add a clip with this name."),
            flag("frames", "fr", &[Whole, Whole], "The clip's. With none, the playback range."),
            flag("action", "act", &[Text], "What the clip is for, such as `walk` or `cheer`."),
            flag(
                "tags",
                "tg",
                &[Text],
                "Words that rules ask for the clip by, such as `upper, right`.",
            ),
            flag("force", "frc", &[], "Replace files that exist."),
        ],
    },
    Command {
        name: "polloiContactSheet",
        help: "Draws a row of poses for each clip of an agent type's character, with contacts \
               marked. Returns the file.",
        flags: &[
            flag("file", "f", &[Text], "The `.png` to write."),
            flag("agentType", "at", &[Text], "With none, the selected one, or the only one."),
            flag("character", "chr", &[Text], "A character file or a rig, in place of the type's."),
            flag("clips", "cl", &[Text], "Only those with this in their name, or with this tag."),
        ],
    },
    Command {
        name: "polloiExport",
        help: "Writes the shot (`.toml`), or the cache as `.ma`, `.usda`, `.glb`, `.bvh`, `.csv`, \
               `.txt`, `.png`, `.gif` or `.mp4`. Returns the file.",
        flags: &[
            flag("file", "f", &[Text], "The file to write."),
            AGENTS,
            PICKED,
            NEAREST,
            FRAMES,
            HANDLES,
            FRAME_OFFSET,
            CAMERA,
            LOD_PIXELS,
            BODIES,
            flag("variables", "var", &[Text], "Columns to add to a `.csv`, such as `energy,hp`."),
            flag("events", "ev", &[], "A `.csv` of footfalls, blows, impacts, deaths and falls."),
            flag(
                "clipFrames",
                "cf",
                &[Whole],
                "Frames in each of USD's value clips. 0 is one file.",
            ),
            flag("subFrames", "sf", &[Whole], "How many times in a frame USD may key a skeleton."),
            flag(
                "instancing",
                "ins",
                &[Boolean],
                "Whether far agents share poses in USD, as by default.",
            ),
            flag(
                "cull",
                "cu",
                &[Number],
                "Leaves out of USD all who stay this far out of view, in the shot's units.",
            ),
            flag("look", "lk", &[Text], "A USD file of materials, or a table into one, to bind."),
            flag("deform", "def", &[], "In USD, deformed meshes with velocities."),
            flag("easeFrames", "ef", &[Whole], "Frames in which those ease from the bind pose."),
            flag("character", "chr", &[Text], "A changed character, as `[WHO=]FILE`."),
            SOLVER,
            CACHE,
        ],
    },
    super::farm::COMMAND,
    Command {
        name: "polloiImport",
        help: "Makes nodes for a shot file. Returns the solver's shape.",
        flags: &[flag("file", "f", &[Text], "The shot file.")],
    },
    Command {
        name: "polloiPick",
        help: "Picks agents of a cache on the current frame. Returns all who are then picked. \
               Points are in world space and the scene's units.",
        flags: &[
            flag(
                "agents",
                "a",
                &[Text],
                "These, such as `1,5-9` or `north/12`. Empty text picks nobody.",
            ),
            flag("camera", "cam", &[Text], "The camera that `through` and `across` are seen from."),
            flag("through", "thr", &[Number; 3], "The nearest agent seen at this point."),
            flag("across", "acr", &[Number; 3], "All in the rectangle from `through` to here."),
            flag("mode", "m", &[Text], "`replace`, as by default, `add`, `remove` or `toggle`."),
            flag("lookWith", "lw", &[Text], "Moves this camera, unturned, to see those picked."),
            CACHE,
        ],
    },
    Command {
        name: "polloiQuery",
        help: "Answers one question, and changes nothing.",
        flags: &[
            flag("version", "v", &[], "Polloi's version."),
            flag("nodes", "nd", &[Text], "The solver's shapes of one `polloiCreate` type."),
            flag("problems", "pb", &[], "The shot's warnings, then any error, without simulating."),
            flag("starts", "st", &[Text], "X, Y and Z of each agent that this placement shows."),
            flag("cacheShape", "cs", &[], "The cache that commands would work on."),
            flag("file", "f", &[], "The cache's file."),
            flag("agentCount", "ac", &[], "How many agents the cache has."),
            flag("frames", "fr", &[], "The cache's first and last frames."),
            flag("picked", "p", &[], "The picked agents."),
            flag("identity", "id", &[Whole], "This agent's placement and index, as `north/12`."),
            flag("jointNames", "jn", &[Whole], "This agent's joints."),
            flag(
                "joints",
                "j",
                &[Whole, Number],
                "X, Y and Z of this agent's joints on this frame, in the scene's units. Nothing \
                 if it is not in the shot then.",
            ),
            SOLVER,
            CACHE,
        ],
    },
    Command {
        name: "polloiBrain",
        help: "Does one task on a text, or on the brain of the given agent type, placement or \
               override, or else of the selected one or the only agent type. A table is returned \
               as one list, row after row. Starts, ends and cursors count characters from 0.",
        flags: super::brain::FLAGS,
    },
    Command {
        name: "polloiCast",
        help: "Writes a cast file that keeps look-alikes apart in a cache's camera, for the solver's \
               `cast`. Returns the number of look-alike pairs before and after.",
        flags: &[
            flag("file", "f", &[Text], "The file to write."),
            flag(
                "camera",
                "cam",
                &[Text],
                "In place of the cache's, or several with commas between them.",
            ),
            flag("threads", "th", &[Whole], "With none, one for each core."),
            CACHE,
        ],
    },
    Command {
        name: "polloiPlot",
        help: "Writes a cache's density, or its flow out of each exit and between the ends of each \
               given or selected curve, as `.png` or `.csv`. Returns the file.",
        flags: &[
            flag("kind", "k", &[Text], "`density` or `flow`."),
            flag("file", "f", &[Text], "The file to write."),
            FRAMES,
            flag(
                "cell",
                "cl",
                &[Number],
                "The side of a cell of density, in the solver's `units`.",
            ),
            flag("interval", "i", &[Number], "The seconds of flow that are counted together."),
            flag("alone", "al", &[], "Ignore the selection."),
            CACHE,
        ],
    },
    Command {
        name: "polloiRoute",
        help: "Finds a route among the shapes at rest on the first frame. Returns its length and then \
               x, y and z of each point, or nothing if there is none. All is in the scene's units.",
        flags: &[
            flag("start", "st", &[Number, Number, Number], "A point in world space."),
            flag("goal", "g", &[Number, Number, Number], "Another."),
            flag(
                "radius",
                "r",
                &[Number],
                "What it keeps from walls. With none, the first agent's.",
            ),
            SOLVER,
        ],
    },
    Command {
        name: "polloiExplain",
        help: "Replays a cache up to a frame. Returns what one agent sensed, how true each of its \
               rules was, and what won.",
        flags: &[
            flag("agent", "a", &[Text], "A number, or an identity. With none, the picked agent."),
            flag("frame", "fr", &[Whole], "With none, the one that the cache shows."),
            flag("threads", "th", &[Whole], "With none, one for each core."),
            CACHE,
        ],
    },
    Command {
        name: "polloiTake",
        help: "Returns each of a solver's takes: number; `shown`, `kept` or `missing`; file; summary; \
               and note.",
        flags: super::take::FLAGS,
    },
    Command {
        name: "polloiLayer",
        help: "Does one task on a cache's stack of layers. A table is returned as one list, row after \
               row. After a change to the stack it returns `list`.",
        flags: super::layers::stack::FLAGS,
    },
    Command {
        name: "polloiEdit",
        help: "Adds an edit to a layer, or changes or removes one. Returns the layer's shape and the \
               edit's index.",
        flags: super::layers::edit::FLAGS,
    },
    Command {
        name: "polloiPin",
        help: "Makes a locator that drags one of a group on one frame, and selects it. Returns its \
               transform, its shape and its layer's shape.",
        flags: super::layers::pin::FLAGS,
    },
    Command {
        name: "polloiHero",
        help: "Bakes agents to rigs that no later bake replaces, and hides them in the crowd by a new \
               layer. Returns their group and the layer's shape.",
        flags: super::layers::hero::FLAGS,
    },
    Command {
        name: "polloiCheck",
        help: "Finds a cache's faults. Returns, for each and largest first: kind, agents, first, last \
               and worst frame, pixels, X, Y and Z in the scene's units, and a sentence.",
        flags: super::check::FLAGS,
    },
];

//! Props, dropping them, and chains.

use glam::{Affine3, DVec3, Vec3};
use polloi_crowd::Crowd;
use polloi_motion::model::{Mesh, Model, Node, Paint, Transform};

use crate::stage::Stage;

/// A blade that is thinnest from side to side.
const SWORD: &str = "v 0 .04 0\nv 0 -.04 0\nv .01 0 .8\nv -.01 0 .8\nf 1 2 3\nf 2 1 4\n";
const ARMED: &str = r#"
[[prop]]
name = "long_sword"
file = "sword.obj"
joint = "RightHand"
[[prop]]
name = "dagger"
file = "sword.obj"
joint = "LeftHand"
scale = 0.4
"#;

/// A cloth 0.9 m long, which stands out behind the top of a pole on four joints.
pub fn flag() -> Model {
    let place = |joint: usize| Vec3::new(0.0, 1.0, -0.3 * joint as f32);
    let node = |joint: usize| Node {
        name: format!("rig:cloth{joint}"),
        parent: joint.checked_sub(1),
        rest: Transform {
            translation: if joint == 0 { place(0) } else { place(1) - place(0) },
            ..Transform::IDENTITY
        },
        is_joint: true,
    };
    let mesh = Mesh {
        name: "cloth".into(),
        node: 4,
        points: vec![place(0), place(0) - Vec3::Y * 0.4, place(3)],
        triangles: vec![[0, 1, 2]],
        paints: vec![0],
        binds: (0..4).map(|joint| (joint, Affine3::from_translation(-place(joint)))).collect(),
        influences: [0, 0, 3].map(|joint| [(joint, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]).into(),
        ..Mesh::default()
    };
    let holder =
        Node { name: "cloth".into(), parent: None, rest: Transform::IDENTITY, is_joint: false };
    Model {
        nodes: (0..4).map(node).chain([holder]).collect(),
        meshes: vec![mesh],
        paints: vec![Paint::default()],
        metres: Some(1.0),
        up: Some(Vec3::Y),
        ..Model::default()
    }
}

fn shot(rules: &str) -> String {
    format!(
        "fps = 24\nframes = [1, 120]\n[[ground]]\npolygon = [[-9, -9], [9, -9], [9, 30], [-9, 30]]\n\
         [[agent_type]]\nname = \"a\"\ncharacter = \"own.toml\"\nrules = \"\"\"{rules}\"\"\"\n\
         [[placement]]\ntype = \"a\"\ncount = 1\nformation = \"grid\"\nat = [0, 0, 0]\n"
    )
}

/// Where two joints are on each frame.
fn paths(character: &str, rules: &str, joints: [&str; 2]) -> Vec<[DVec3; 2]> {
    let stage = Stage::new();
    stage.write("sword.obj", SWORD);
    polloi_io::glb::write_model(&flag(), &stage.path("flag.glb")).unwrap();
    stage.write("own.toml", character);
    stage.simulate(&shot(rules));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let actor = &crowd.actors(&[0], 1..=120).unwrap()[0];
    let joints = joints.map(|name| actor.character().skeleton.find(name).unwrap());
    let frames = (1..=120).map(|frame| actor.joints(&actor.pose(frame.into())));
    frames.map(|all| joints.map(|joint| all[joint])).collect()
}

#[test]
fn a_dropped_prop_falls_from_the_hand_and_stays_where_it_lies() {
    let rules = "rule go then move forward\nrule turn when time > 2 then turn left at 40\n\
                 rule let_go when time > 1 then drop sword";
    let path = paths(ARMED, rules, ["long_sword", "RightHand"]);
    assert!(path[..24].iter().all(|[sword, hand]| sword.distance(*hand) < 1e-3));
    assert!(path.windows(2).all(|pair| pair[0][0].distance(pair[1][0]) < 0.25));
    let [lying, hand] = path[119];
    assert!((0.0..0.05).contains(&lying.y) && lying.distance(hand) > 2.0, "{lying}");
    assert!(lying.distance(path[26][1]) < 2.0);
    assert!(path[45..].iter().all(|[sword, _]| sword.distance(lying) < 1e-3));

    let kept = paths(ARMED, rules, ["dagger", "LeftHand"]);
    assert!(kept.iter().all(|[dagger, hand]| dagger.distance(*hand) < 1e-3));
}

#[test]
fn where_anything_can_fall_a_dropped_prop_falls_by_physics_and_lands_on_a_shape() {
    let stage = Stage::new();
    stage.write("sword.obj", SWORD);
    stage.write("own.toml", ARMED);
    let table =
        "[[shape]]\nname = \"table\"\nbox = [4, 0.3, 4]\nat = [0, 0.15, 0]\navoid = false\n";
    let shot = shot("rule r when time > 1 then drop sword") + table;
    stage.simulate(&shot.replace("name = \"a\"", "name = \"a\"\nragdoll = true"));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let actor = &crowd.actors(&[0], 1..=120).unwrap()[0];
    let sword = actor.character().skeleton.find("long_sword").unwrap();
    let path = Vec::from_iter((1..=120).map(|at| actor.joints(&actor.pose(at.into()))[sword]));
    assert!(path.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.2), "{path:?}");
    assert!(path[20].y > 0.6 && (0.28..0.36).contains(&path[119].y), "{path:?}");
    assert!(path[100].distance(path[119]) < 1e-3);
}

#[test]
fn one_rule_can_drop_two_props() {
    let path = paths(ARMED, "rule r then drop sword and drop dagger", ["long_sword", "dagger"]);
    assert!(path[119].iter().all(|prop| prop.y < 0.05));
}

#[test]
fn a_chain_hangs_then_trails_with_no_pop() {
    let chain = "[[chain]]\njoints = [\"LeftArm\"]\nstiffness = 0.1\n";
    let path = paths(chain, "rule r when time > 1 then move forward at 3", ["LeftArm", "LeftHand"]);
    let reach: Vec<DVec3> = path.iter().map(|[base, tip]| tip - base).collect();
    assert!(reach[10].y < -0.5 && reach[10].z.abs() < 0.1, "{}", reach[10]);
    assert!(reach[90..].iter().all(|reach| reach.z < -0.15), "{reach:?}");
    assert!(reach.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.15));
}

#[test]
fn a_flag_on_a_prop_hangs_streams_out_and_lies_still_when_dropped() {
    let bearer = "[[prop]]\nname = \"flag\"\nfile = \"flag.glb\"\njoint = \"Spine2\"\n\
                  [[chain]]\njoints = [\"cloth0\"]\nstiffness = 0.05\nweight = 0.5\n";
    let rules =
        "rule go when time > 1 then move forward at 3\nrule r when time > 3.5 then drop flag";
    let path = paths(bearer, rules, ["rig:cloth0", "rig:cloth3"]);
    let reach: Vec<DVec3> = path.iter().map(|[base, tip]| tip - base).collect();
    assert!(reach[10].y < -0.65, "{}", reach[10]);
    assert!(reach[60..84].iter().all(|own| own.z < -0.65 && own.length() < 0.901), "{reach:?}");
    assert!(reach[60..84].iter().any(|own| own.distance(reach[60]) > 0.05), "{reach:?}");
    assert!(reach[..88].windows(2).all(|pair| pair[0].distance(pair[1]) < 0.2), "{reach:?}");
    let lying = path[119][1];
    assert!((-0.01..0.1).contains(&lying.y), "{lying}");
    assert!(path[110..].iter().all(|[_, tip]| tip.distance(lying) < 1e-3));
}

#[test]
fn a_prop_finds_its_joint_by_its_humanik_name() {
    let stage = Stage::new();
    stage.write("sword.obj", SWORD);
    stage.write("rig.bvh", crate::motion::synthetic_walk().replace("Hand", "Wrist"));
    stage.write("own.toml", format!("rig = \"rig.bvh\"\n{ARMED}"));
    let skeleton = stage.resolve(&shot("rule r then stop")).characters.remove(0).skeleton;
    let place = |name| skeleton.rest_positions()[skeleton.find(name).unwrap()];
    assert_eq!(place("long_sword"), place("rig:RightWrist"));
}

#[test]
fn a_wrong_joint_or_prop_is_named() {
    let stage = Stage::new();
    stage.write("sword.obj", SWORD);
    stage.write("own.toml", ARMED.replace("RightHand", "RigthHand"));
    stage.refuses(&shot("rule r then stop"), &["no joint `RigthHand`", "`RightHand`"]);
    stage.write("own.toml", "[[chain]]\njoints = [\"Hips\", \"Head\"]");
    stage.refuses(&shot("rule r then stop"), &["`Head` is not a child of `Hips`"]);
    stage.write("own.toml", ARMED);
    stage.write("shot.toml", shot("rule r then drop axe"));
    assert!(stage.remarks("lint shot.toml", 0).contains("`axe`, which no character carries"));
}

#[test]
fn a_beaten_knight_drops_its_sword() {
    let Some(data) = crate::motion::shared("") else { return };
    let (stage, data) = (Stage::new(), data.display().to_string().replace('\\', "/"));
    let knight = include_str!("../../../../examples/battle/knight.toml")
        .replace("\"kaykit/", &format!("\"{data}/characters/kaykit/"))
        .replace("\"cmu/", &format!("\"{data}/mocap/cmu/"));
    stage.write("knight.toml", knight);
    let side = |team: &str, z: i32, energy: i32| {
        format!(
            "[[placement]]\ntype = \"a\"\nteam = \"{team}\"\ncount = 1\nformation = \"grid\"\n\
             at = [0, 0, {z}]\nvariables = {{ energy = {energy} }}\n"
        )
    };
    stage.simulate(&format!(
        "fps = 24\nframes = [1, 400]\n[[agent_type]]\nname = \"a\"\nbrain = \"fight\"\n\
         character = \"knight.toml\"\n{}{}",
        side("red", 0, 900),
        side("blue", 3, 10)
    ));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let heights = crowd.actors(&[0, 1], 400..=400).unwrap().into_iter().map(|actor| {
        let sword = actor.character().attachments.props[0].joint;
        actor.joints(&actor.pose(400.0))[sword].y
    });
    let heights: Vec<f64> = heights.collect();
    assert!(heights[0] > 0.3 && heights[1] < 0.1, "{heights:?}");
}

#[test]
fn a_take_of_the_rigs_own_that_lies_throughout_stays_down() {
    let Some(folder) = crate::motion::shared("characters/kaykit") else { return };
    let knight = folder.join("Knight.glb");
    let stage = Stage::new();
    let clip = format!("[[clip]]\nfile = {knight:?}\ntake = \"Lie_Idle\"\naction = \"lie\"\n");
    stage.write("knight.toml", format!("rig = {knight:?}\n{clip}"));
    stage.simulate(
        "[[agent_type]]\nname = \"a\"\ncharacter = \"knight.toml\"\n\
         rules = \"rule rest\\nwhen always\\nthen play action:lie\"\n\
         [[placement]]\ntype = \"a\"\ncount = 1\nformation = \"grid\"\nat = [0, 0, 0]\n",
    );
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let actor = crowd.actors(&[0], 1..=40).unwrap().remove(0);
    let head = actor.character().skeleton.find("head").unwrap();
    let [standing, lying] = [1.0, 40.0].map(|frame| actor.joints(&actor.pose(frame))[head].y);
    assert!(lying < 0.6 * standing, "{lying} and {standing}");
}

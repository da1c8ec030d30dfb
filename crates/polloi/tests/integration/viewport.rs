//! What Maya's viewport is given to draw, and who is picked in it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use glam::{DMat4, DVec3, Quat, Vec3, Vec4, dvec3};
use polloi_crowd::{Actor, Crowd};
use polloi_job::{Job, Pool, Silent};
use polloi_maya::drawing::{Batch, Drawing, Style};
use polloi_maya::viewport::{Aim, Playback, Show};
use polloi_motion::{Joint, State};
use polloi_shot::{Shot, Up};

use crate::stage::{Stage, WALKER, area, table};

const FRAMES: RangeInclusive<i32> = 1..=200;
const EVERYBODY: usize = usize::MAX;
pub const SHOW: Show = Show {
    frame: 100.25,
    up: Up::Y,
    eye: dvec3(1_002_000.0, 170.0, -300.0),
    posed: 200,
    skinned: 15,
    picked: &[],
    hidden: &[],
};

/// Six hundred on a slope ten kilometres out, over four chunks. Some stand, some leave, and every
/// other placement has a character with 300 more joints.
static BUSY: LazyLock<(Stage, Arc<Crowd>)> = LazyLock::new(|| {
    let stage = Stage::new();
    stage.write("slope.obj", "v 9900 0 -50\nv 9900 0 50\nv 10100 9 50\nv 10100 9 -50\nf 1 2 3 4\n");
    let set = "[[ground]]\nmesh = \"slope.obj\"\n\
        [[spot]]\nname = \"exit\"\nat = [10016, 5, 5]\nremove = true\n";
    let goals = ["goal_offset = [-30, 0, 0]", "goal = \"exit\"", "", "goal_offset = [30, 0, 9]"];
    let crowds: String = (0..4)
        .map(|at| area(&format!("from {at}"), 150, 10_000 + 11 * at, goals[at as usize]))
        .collect();
    let crowd = simulate(&stage, &format!("speed = [0.5, 3.5]\n{set}{crowds}"), add_a_long_neck);
    (stage, crowd)
});

fn add_a_long_neck(shot: &mut Shot) {
    let (mut character, mut kind) = (shot.characters[0].clone(), shot.agent_types[0].clone());
    let (joints, head) = (character.skeleton.joints.len(), character.rig.head);
    character.actions.clear();
    character.skeleton.joints.extend((joints..joints + 300).map(|joint| Joint {
        name: format!("Extra{joint}"),
        parent: Some(if joint == joints { head } else { joint - 1 }),
        offset: Vec3::Y * 0.0002,
        axes: Quat::IDENTITY,
        slides: false,
    }));
    for clip in &mut character.clips {
        let key = |key: &[Quat]| [key, &[Quat::from_rotation_y(0.001); 300]].concat();
        clip.rotations = clip.rotations.chunks(joints).flat_map(key).collect();
    }
    let vertices = character
        .wardrobe
        .pieces
        .iter_mut()
        .flat_map(|piece| &mut piece.levels)
        .flat_map(|body| &mut body.vertices);
    for vertex in vertices.filter(|vertex| usize::from(vertex.joints[0]) == head) {
        vertex.joints[0] = joints as u16 + 299;
    }
    kind.character = shot.characters.len();
    shot.placements.iter_mut().step_by(2).for_each(|own| own.agent_type = shot.agent_types.len());
    shot.characters.push(character);
    shot.agent_types.push(kind);
    shot.navigation.preferences.push(shot.navigation.preferences[0].clone());
}

fn simulate(stage: &Stage, rest: &str, change: impl Fn(&mut Shot)) -> Arc<Crowd> {
    stage.write("shot.toml", format!("frames = [1, {}]\n{WALKER}{rest}", FRAMES.end()));
    let (job, cache) = (&mut Job::new(None, Silent).unwrap(), stage.path("crowd.polloi"));
    let mut shot = polloi_io::shot::read(&stage.path("shot.toml"), None, job).unwrap();
    change(&mut shot);
    let instructions = polloi_steer::InstructionSet::best();
    let options = polloi_sim::Options { instructions, resume: false };
    polloi_sim::simulate(&shot, &cache, options, job).unwrap();
    Arc::new(Crowd::open(&cache).unwrap())
}

/// Those who stand at these rows of `x,y,z`.
fn standing(rows: &str) -> (Stage, Arc<Crowd>) {
    let stage = Stage::new();
    let crowd = simulate(&stage, &table(&stage, &format!("x,y,z\n{rows}")), |_| ());
    (stage, crowd)
}

fn draw(crowd: &Arc<Crowd>, show: Show) -> Drawing {
    Playback::new(crowd.clone()).draw(&show, &Pool::new(Some(2)).unwrap()).unwrap()
}

pub fn in_world(crowd: &Crowd, point: DVec3) -> DVec3 {
    100.0 * (crowd.shot().origin + point)
}

/// Those who are in the shot, nearest first, read without a cursor.
fn present<'a>(crowd: &'a Crowd, show: &Show) -> Vec<Actor<'a>> {
    let mut actors = crowd.actors(&Vec::from_iter(0..crowd.shot().agents.len()), FRAMES).unwrap();
    actors.retain(|actor| actor.root(show.frame).state != State::Absent);
    let distance =
        |actor: &Actor| in_world(crowd, actor.root(show.frame).position).distance(show.eye);
    actors.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    actors
}

/// The ranges that hide all but one agent.
pub fn all_but(agent: usize) -> Vec<RangeInclusive<usize>> {
    agent.checked_sub(1).map(|last| 0..=last).into_iter().chain([agent + 1..=EVERYBODY]).collect()
}

fn copies(drawing: &Drawing) -> impl Iterator<Item = (&Batch, usize, &DMat4)> {
    drawing.batches.iter().flat_map(|batch| {
        batch.instances.iter().enumerate().map(move |(index, matrix)| (batch, index, matrix))
    })
}

pub fn vertices(drawing: &Drawing) -> Vec<DVec3> {
    let of = |(batch, _, matrix): (&Batch, usize, &DMat4)| {
        Vec::from_iter(
            batch.geometry.positions.iter().map(|at| matrix.transform_point3(at.as_dvec3())),
        )
    };
    copies(drawing).flat_map(of).collect()
}

pub fn gap(point: DVec3, others: &[DVec3]) -> f64 {
    others.iter().map(|other| other.distance_squared(point)).fold(f64::MAX, f64::min).sqrt()
}

fn content(drawing: &Drawing) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Batch { key, style, geometry, instances, colors } in &drawing.batches {
        let parts: [&[u8]; 7] = [
            &[*key as u8, *style as u8],
            bytemuck::cast_slice(instances),
            bytemuck::cast_slice(colors),
            bytemuck::cast_slice(&geometry.positions),
            bytemuck::cast_slice(&geometry.normals),
            bytemuck::cast_slice(&geometry.colors),
            bytemuck::cast_slice(&geometry.indices),
        ];
        bytes.extend(parts.concat());
    }
    bytes
}

#[test]
fn the_nearest_are_at_their_joints_and_the_rest_at_their_roots() {
    let (crowd, show) = (&BUSY.1, Show { skinned: 0, posed: 40, ..SHOW });
    let (actors, drawing) = (present(crowd, &show), draw(crowd, show));
    assert!((300..590).contains(&actors.len()), "some have left, and {} stay", actors.len());
    let places: Vec<DVec3> = copies(&drawing).map(|copy| copy.2.w_axis.truncate()).collect();
    let mut expected = Vec::new();
    for actor in &actors[..show.posed] {
        let (joints, rig) = (actor.joints(&actor.pose(show.frame)), &actor.character().rig);
        for joint in [0, rig.legs[0].knee, rig.legs[1].ankle] {
            assert!(gap(in_world(crowd, joints[joint]), &places) < 1e-3, "{}", actor.number);
        }
        expected.extend(joints.into_iter().map(|joint| in_world(crowd, joint)));
    }
    for actor in &actors[show.posed..] {
        expected.push(in_world(crowd, actor.root(show.frame).position));
        assert!(gap(expected[expected.len() - 1], &places) < 1e-6, "{}", actor.number);
    }
    assert!(places.iter().all(|&place| gap(place, &expected) < 1e-3));
}

#[test]
fn skin_and_rigid_parts_are_where_the_body_is_ten_kilometres_out() {
    let crowd = &BUSY.1;
    for actor in crowd.actors(&[0, 460], FRAMES).unwrap() {
        let (pose, character) = (actor.pose(SHOW.frame), actor.character());
        let (mut places, mut points, body) = (
            Vec::new(),
            Vec::new(),
            character.wardrobe.body(&crowd.shot().look(actor.number).pieces, 0),
        );
        character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        body.skin(&character.skeleton.rest_positions(), &places, &mut points);
        let turn = glam::DQuat::from_rotation_y(pose.root.heading);
        let point = |at: &Vec3| in_world(crowd, pose.root.position + turn * at.as_dvec3());
        let exact: Vec<DVec3> = points.iter().map(point).collect();

        let show = Show { eye: exact[0], hidden: &all_but(actor.number), ..SHOW };
        let [skinned, rigid] =
            [1, 0].map(|skinned| vertices(&draw(crowd, Show { skinned, ..show })));
        assert!(skinned.iter().all(|&point| gap(point, &exact) < 1e-3));
        for (&point, vertex) in exact.iter().zip(&body.vertices) {
            assert!(gap(point, &skinned) < 1e-3);
            assert!(gap(point, &rigid) < if vertex.weights[0] == 1.0 { 1.0 } else { 7.0 });
        }
    }
}

#[test]
fn a_shared_pose_keeps_step_with_the_exact_one() {
    let stage = Stage::new();
    let rows = "x,y,z,goal_x,goal_y,goal_z,speed\n\
        0,0,0,30,0,40,0.6\n9,0,0,90,0,-9,1.4\n-9,0,0,-90,0,9,3.4\n0,0,-9,0,0,-9,1";
    let crowd = simulate(&stage, &table(&stage, rows), |_| ());
    let (mut playback, pool) = (Playback::new(crowd.clone()), Pool::new(Some(1)).unwrap());
    for (agent, frame) in (0..4).flat_map(|agent| (0..12).map(move |at| (agent, 80 + 3 * at))) {
        let show = Show { frame: frame.into(), hidden: &all_but(agent), ..SHOW };
        let show = Show { eye: dvec3(0.0, 4000.0, 0.0), ..show };
        let [exact, shared] =
            [1, 0].map(|posed| vertices(&playback.draw(&Show { posed, ..show }, &pool).unwrap()));
        let worst = shared.iter().map(|&point| gap(point, &exact)).fold(0.0, f64::max);
        assert!(worst < 22.0, "agent {agent} is {worst} cm out on frame {frame}");
    }
}

#[test]
fn a_drawing_does_not_depend_on_what_came_before_or_on_the_threads() {
    let (crowd, pool) = (&BUSY.1, Pool::new(Some(5)).unwrap());
    let mut playback = Playback::new(crowd.clone());
    // A chunk ends at frame 61.
    let frames =
        [1.0, 2.0, 4.0, 1.0, 57.0, 59.0, 61.0, 63.5, 60.0, 200.0, 118.0, 150.0, 150.0, 20.0];
    for (index, frame) in frames.into_iter().enumerate() {
        let eye = SHOW.eye + DVec3::X * [-4000.0, 0.0, 6000.0][index % 3];
        let show = Show { frame, eye, posed: [30, 0, 700, 9][index % 4], skinned: index, ..SHOW };
        let drawn = playback.draw(&show, &pool).unwrap();
        assert!(content(&drawn) == content(&draw(crowd, show)), "frame {frame}");
        playback
            .pick(
                &Show { frame: 190.0 - frame, ..show },
                &Aim::Ray { from: eye, along: DVec3::Z },
                &pool,
            )
            .unwrap();
    }
}

#[test]
fn batches_are_well_formed_and_keep_their_geometry() {
    let (mut playback, pool) = (Playback::new(BUSY.1.clone()), Pool::new(None).unwrap());
    let [first, second] = [(5.0, 15), (150.0, 45)]
        .map(|(frame, skinned)| playback.draw(&Show { frame, skinned, ..SHOW }, &pool).unwrap());
    let keys = BTreeSet::from_iter(second.batches.iter().map(|batch| batch.key));
    assert_eq!(keys.len(), second.batches.len());
    let most = 2 * (300 + 6 * 54) + 5;
    assert!(keys.len() <= most, "{} items for two characters", keys.len());
    let mut fresh = 0;
    for (old, new) in first.batches.iter().zip(&second.batches) {
        assert_eq!((old.key, old.style), (new.key, new.style));
        fresh += usize::from(old.geometry.version != new.geometry.version);
    }
    assert_eq!(fresh, 2, "only the skinned meshes are new");
    for Batch { style, geometry, instances, colors, .. } in &second.batches {
        let (count, lit) = (geometry.positions.len(), usize::from(*style == Style::Lit));
        let lengths = [colors.len(), geometry.normals.len(), geometry.colors.len()];
        assert_eq!(lengths, [lit * instances.len(), lit * count, (1 - lit) * count]);
        assert!(count > 0 && geometry.indices.iter().all(|&index| (index as usize) < count));
        assert!(geometry.normals.iter().all(|normal| normal.is_normalized()));
        assert!(geometry.positions.iter().all(|at| at.length() < 3000.0));
        assert!(instances.iter().all(|matrix| (0.5..2.0).contains(&matrix.determinant())));
    }
}

#[test]
fn frames_outside_the_cache_hold_its_ends() {
    let at = |frame| content(&draw(&BUSY.1, Show { frame, ..SHOW }));
    assert!(at(-1e300) == at(1.0) && at(f64::INFINITY) == at(200.0) && at(1.0) != at(1.5));
    let show = Show { frame: f64::NAN, ..SHOW };
    let error = Playback::new(BUSY.1.clone()).draw(&show, &Pool::new(None).unwrap()).unwrap_err();
    assert!(error.to_string().contains("not a number"));
}

#[test]
fn z_up_is_y_up_turned_a_quarter_about_x() {
    let turn = |point: DVec3| dvec3(point.x, -point.z, point.y);
    let level = vertices(&draw(&BUSY.1, SHOW));
    let turned = vertices(&draw(&BUSY.1, Show { up: Up::Z, eye: turn(SHOW.eye), ..SHOW }));
    assert_eq!(level.len(), turned.len());
    assert!(level.iter().zip(turned).all(|(&level, turned)| turn(level).distance(turned) < 0.01));
}

#[test]
fn everybody_has_their_own_shirt_unless_picked_or_hidden() {
    let stage = Stage::new();
    let grid =
        "[[placement]]\ntype = \"walker\"\nformation = \"grid\"\ncount = 4500\nat = [0, 0, 0]\n";
    let crowd = simulate(&stage, grid, |shot| (shot.timing.last, shot.timing.preroll) = (2, 0));
    let show = Show { eye: DVec3::ZERO, posed: 100, skinned: 0, ..SHOW };
    let bits = |color: Vec4| color.to_array().map(f32::to_bits);
    let unseen = |show| {
        let drawing = draw(&crowd, show);
        let colors = drawing.batches.iter().flat_map(|batch| &batch.colors);
        let colors = BTreeSet::from_iter(colors.map(|&color| bits(color)));
        let shirt = |agent| crowd.shot().look(agent).colors[2].extend(1.0);
        Vec::from_iter((0..4500).filter(|&agent| !colors.contains(&bits(shirt(agent)))))
    };
    assert_eq!(unseen(show), [0_usize; 0]);
    let hidden = [4498..=EVERYBODY, 7..=7, RangeInclusive::new(9, 8)];
    assert_eq!(
        unseen(Show { picked: &[2..=3, 9000..=9001], hidden: &hidden, ..show }),
        [2, 3, 7, 4498, 4499]
    );

    let is_green = |color: &Vec4| color.y > 2.0 * color.x.max(color.z);
    for (posed, skinned) in [(0, 0), (1, 0), (1, 1)] {
        let show = Show { posed, skinned, picked: &[5..=5], hidden: &all_but(5), ..show };
        let drawing = draw(&crowd, show);
        let colors =
            copies(&drawing).flat_map(|copy| copy.0.colors.iter().chain(&copy.0.geometry.colors));
        assert!(copies(&drawing).count() > 0 && Vec::from_iter(colors).into_iter().all(is_green));
    }
    assert_eq!(copies(&draw(&crowd, Show { hidden: &[0..=EVERYBODY], ..SHOW })).count(), 0);
}

#[test]
fn a_damaged_chunk_is_an_error_on_its_own_frames_only() {
    let (stage, mut bytes) = (Stage::new(), BUSY.0.read("crowd.polloi"));
    let last = bytes.len() - 100;
    bytes[last] ^= 1;
    stage.write("crowd.polloi", bytes);
    let mut playback = Playback::new(Arc::new(Crowd::open(&stage.path("crowd.polloi")).unwrap()));
    let pool = Pool::new(None).unwrap();
    for frame in [175.0, 177.0] {
        let error = playback.draw(&Show { frame: 180.0, ..SHOW }, &pool).unwrap_err().to_string();
        assert!(error.contains("damaged") && error.contains("crowd.polloi"), "{error}");
        let show = Show { frame, ..SHOW };
        assert!(content(&playback.draw(&show, &pool).unwrap()) == content(&draw(&BUSY.1, show)));
    }
}

#[test]
fn a_ray_picks_the_first_body_and_forgives_only_a_near_miss() {
    let (_stage, crowd) = standing("0,0,10\n0,0,5\n0,0,-5\n20,0,300");
    let (mut playback, pool) = (Playback::new(crowd), Pool::new(None).unwrap());
    for up in [Up::Y, Up::Z] {
        let turn = |at: DVec3| if up == Up::Y { at } else { dvec3(at.x, -at.z, at.y) };
        let from = turn(dvec3(0.0, 120.0, 0.0));
        let mut pick = |at: DVec3, hidden| {
            let aim = Aim::Ray { from, along: turn(at) - from };
            playback.pick(&Show { up, eye: from, hidden, ..SHOW }, &aim, &pool).unwrap()
        };
        assert_eq!(pick(dvec3(0.0, 120.0, 1.0), &[]), [1]);
        assert_eq!(pick(dvec3(0.0, 120.0, 1.0), &[1..=1]), [0]);
        assert_eq!(pick(dvec3(0.0, 120.0, -1.0), &[]), [2]);
        assert_eq!(pick(dvec3(2080.0, 120.0, 30_000.0), &[]), [3]);
        for missed in [
            dvec3(2200.0, 120.0, 30_000.0),
            dvec3(60.0, 120.0, 500.0),
            dvec3(0.0, 120.0, 0.0),
            DVec3::NAN,
        ] {
            assert!(pick(missed, &[]).is_empty(), "{missed}");
        }
    }
}

#[test]
fn a_rectangle_picks_everybody_with_any_part_inside() {
    let (_stage, crowd) = standing("0,0,10\n2,0,10\n4,0,10\n0,0,-10\n8,0,40");
    let (mut playback, pool) = (Playback::new(crowd), Pool::new(None).unwrap());
    let eye = dvec3(0.0, 120.0, 0.0);
    // Its sides where it passes the first three, in centimetres.
    let mut check = |[left, right, low, high]: [f64; 4], expected: [&[usize]; 2]| {
        let corners = [(left, low), (right, low), (right, high), (left, high)];
        let perspective = corners.map(|(x, y)| (eye, dvec3(x, y, 1000.0) - eye));
        let parallel = corners.map(|(x, y)| (dvec3(x, y, 0.0), DVec3::Z));
        for (mut rays, expected) in [perspective, parallel].into_iter().zip(expected) {
            for _ in 0..2 {
                let picked = playback.pick(&Show { eye, ..SHOW }, &Aim::Rectangle(rays), &pool);
                assert_eq!(picked.unwrap(), expected, "{rays:?}");
                rays.reverse();
            }
        }
    };
    check([-900.0, 900.0, -500.0, 500.0], [&[0, 1, 2, 4], &[0, 1, 2, 4]]);
    check([5.0, 300.0, 100.0, 140.0], [&[0, 1, 4], &[0, 1]]);
    check([399.0, 401.0, 119.0, 121.0], [&[2], &[2]]);
    check([60.0, 140.0, 0.0, 200.0], [&[], &[]]);
    check([-900.0, 900.0, 190.0, 500.0], [&[], &[]]);
    check([400.0, 400.0, 120.0, 120.0], [&[2], &[2]]);
}

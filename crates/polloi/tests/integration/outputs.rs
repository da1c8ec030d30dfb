//! Actions and cuts show in the viewport and in baked keys.

use std::sync::{Arc, LazyLock};

use glam::{DVec3, dvec3};
use polloi_crowd::{Bake, Baker, Crowd, Selection, Take};
use polloi_job::{Job, Pool, Silent};
use polloi_maya::viewport::{Aim, Playback, Show};

use crate::stage::{Stage, WALKER, area};
use crate::viewport::{SHOW, all_but, gap, in_world, vertices};

const ACTIONS: [&str; 5] = ["fall", "attack", "hit", "cheer", "guard"];

/// Four agents for each action, on a slope of one in four.
static ACTING: LazyLock<(Stage, Arc<Crowd>)> = LazyLock::new(|| {
    let stage = Stage::new();
    stage.write("slope.obj", "v -9 0 -9\nv -9 7 19\nv 99 7 19\nv 99 0 -9\nf 1 2 3 4\n");
    let crowd = |(action, x): (&&str, i32)| {
        let rules = format!("rules = '''\nrule a\n  when always\n  then play action:{action}\n'''");
        area(action, 4, 15 * x, &rules)
    };
    let crowds = String::from_iter(ACTIONS.iter().zip(0..).map(crowd));
    stage
        .simulate(&format!("frames = [1, 96]\n[[ground]]\nmesh = \"slope.obj\"\n{WALKER}{crowds}"));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    (stage, Arc::new(crowd))
});

#[test]
fn far_agents_share_poses_that_are_like_their_actions() {
    let (mut playback, pool) = (Playback::new(ACTING.1.clone()), Pool::new(Some(1)).unwrap());
    for agent in 0..4 * ACTIONS.len() {
        let (action, hidden) = (ACTIONS[agent / 4], all_but(agent));
        let misses = [16, 23, 31, 44, 70, 96].map(|frame| {
            let show =
                Show { frame: frame.into(), eye: DVec3::Y * 6000.0, hidden: &hidden, ..SHOW };
            let [exact, shared] = [1, 0]
                .map(|posed| vertices(&playback.draw(&Show { posed, ..show }, &pool).unwrap()));
            shared.iter().map(|&point| gap(point, &exact)).fold(0.0, f64::max)
        });
        let mean = misses.iter().sum::<f64>() / 6.0;
        assert!(mean < 28.0, "{action} is {misses:?} cm out");
        assert!(action != "fall" || misses[5] < 12.0, "the fallen are {} cm out", misses[5]);
    }
    let items = playback.draw(&Show { skinned: 0, ..SHOW }, &pool).unwrap().batches.len();
    assert!(items < 760, "{items} render items");
}

#[test]
fn the_fallen_are_picked_where_they_lie_and_not_where_they_stood() {
    let (crowd, pool) = (&ACTING.1, Pool::new(Some(1)).unwrap());
    let mut playback = Playback::new(crowd.clone());
    for actor in crowd.actors(&[0, 1, 2, 3], 96..=96).unwrap() {
        let eye = in_world(crowd, actor.root(96.0).position);
        let show = Show { frame: 96.0, eye, hidden: &all_but(actor.number), ..SHOW };
        let mut pick = |at: DVec3, along: DVec3| {
            let aim = Aim::Ray { from: in_world(crowd, at) - 300.0 * along, along };
            playback.pick(&show, &aim, &pool).unwrap()
        };
        let pose = actor.pose(96.0);
        for joint in actor.joints(&pose) {
            assert_eq!(pick(joint, DVec3::NEG_Y), [actor.number]);
        }
        assert!(pick(pose.root.position + dvec3(0.0, 1.2, 0.0), DVec3::X).is_empty());
    }
}

#[test]
fn a_cut_takes_one_frame_of_reduced_keys() {
    let stage = Stage::new();
    let rules = "rules = '''\nrule walk\n  when always\n  then move forward as speed 1\n\
        rule jump\n  when my position in X < 20 and the frame > 30\n  then set position to (40, 0, 5)\n'''";
    let camera = "[camera]\nat = [20, 30, -150]\nlook_at = [20, 0, 0]\n";
    stage.simulate(&format!("frames = [1, 72]\n{camera}{WALKER}{}", area("a", 1, 0, rules)));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let selection = Selection::new(&crowd, None, None).unwrap();
    let bake = Bake { selection, lod_pixels: 4.0, bodies: false };
    let slides = |take: &Take| {
        let poses = take.poses().into_iter().map(|(frame, pose)| (frame, pose.root.position.x));
        [take.curves().remove(0), poses.collect()]
    };
    let check = |curves: [Vec<(i32, f64)>; 2]| {
        for keys in curves {
            let leaps = keys.windows(2).filter(|pair| (pair[1].1 - pair[0].1).abs() > 3.0);
            assert_eq!(Vec::from_iter(leaps.map(|pair| pair[1].0 - pair[0].0)), [1], "{keys:?}");
            assert!(keys.len() < 30, "{keys:?}");
        }
        Ok(())
    };
    let job = &mut Job::new(None, Silent).unwrap();
    Baker::new(&crowd, &bake).unwrap().each(job, "baking", slides, check).unwrap();
}

//! A bake into a scene that renames nodes, as Maya does.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use glam::DMat4;
use polloi_crowd::Selection;
use polloi_job::{Observer, Silent};
use polloi_shot::{Camera, Faces, Keyed};

use super::*;
use crate::attribute::Attribute;
use crate::edit::{Keys, Triangles, Value};
use crate::scene::{Nurbs, Setup, Source};

/// Methods that a bake has no reason to call.
macro_rules! unused {
    ($($name:ident($this:ty $(, $argument:ty)*) -> $result:ty;)*) => {$(
        fn $name(self: $this $(, _: $argument)*) -> Result<$result> {
            panic!("a bake called `{}`", stringify!($name))
        }
    )*};
}

/// Renames every node, gives paths, and fails the test on a name that it did not give.
#[derive(Clone, Default)]
struct Host {
    /// Each node and its type.
    nodes: Vec<(String, String)>,
    /// The source node of each plug.
    inputs: HashMap<String, String>,
    vectors: HashMap<String, Vec<f64>>,
    keys: u64,
}

impl Host {
    fn has(&self, nodes: &[&str]) -> Result<()> {
        for node in nodes {
            let default = ["renderPartition", "defaultShaderList1"].contains(node);
            assert!(default || self.nodes.iter().any(|own| own.0 == *node), "there is no {node}");
        }
        Ok(())
    }

    fn count(&self, kind: &str) -> usize {
        self.nodes(kind).unwrap().len()
    }

    fn bake(&mut self, crowd: &Crowd, bake: &Bake, up: Up) -> Baked {
        let job = &mut Job::new(Some(2), Silent).unwrap();
        into_scene((crowd, Path::new("")), bake, up, (&self.clone(), self), job).unwrap()
    }
}

impl Edit for Host {
    fn create(&mut self, kind: &str, name: &str, under: Under) -> Result<String> {
        let name = format!("{name}{}", self.nodes.len());
        let node = match under {
            Under::Nothing => name,
            Under::World => format!("|{name}"),
            Under::Parent(parent) => self.has(&[parent]).map(|()| format!("{parent}|{name}"))?,
        };
        self.nodes.push((node.clone(), kind.into()));
        Ok(node)
    }
    fn set(&mut self, node: &str, plug: &str, value: Value) -> Result<()> {
        if let Value::Lengths(numbers) | Value::Angles(numbers) = value {
            self.vectors.insert(format!("{node}.{plug}"), numbers.into());
        }
        self.has(&[node])
    }
    fn connect(&mut self, from: (&str, &str), to: (&str, &str)) -> Result<()> {
        assert_eq!(self.inputs.insert(format!("{}.{}", to.0, to.1), from.0.into()), None);
        self.has(&[from.0, to.0])
    }
    fn append(&mut self, from: (&str, &str), to: (&str, &str)) -> Result<()> {
        self.has(&[from.0, to.0])
    }
    fn keys(&mut self, curve: &str, keys: Keys) -> Result<()> {
        self.keys += if keys.stepped { 0 } else { keys.keys.len() as u64 };
        self.has(&[curve])
    }
    fn mesh(&mut self, name: &str, parent: &str, _: Triangles) -> Result<String> {
        self.create("mesh", name, Under::Parent(parent))
    }
    fn weights(&mut self, cluster: &str, _: &[Vec<(u16, f64)>]) -> Result<()> {
        self.has(&[cluster])
    }
    unused! {
        delete(&mut Self, &str) -> ();
        disconnect(&mut Self, &str, &str) -> ();
        curve(&mut Self, &str, &str, &Nurbs) -> String;
        select(&mut Self, &[String]) -> ();
    }
}

impl Scene for Host {
    fn nodes(&self, kind: &str) -> Result<Vec<String>> {
        Ok(self.nodes.iter().filter(|node| node.1 == kind).map(|node| node.0.clone()).collect())
    }
    fn sources(&self, node: &str, attribute: &Attribute) -> Result<Vec<Source>> {
        let input = self.inputs.get(&format!("{node}.{}", attribute.short)).cloned();
        Ok(input.map(|node| Source { index: 0, node }).into_iter().collect())
    }
    unused! {
        setup(&Self) -> Setup;
        find(&Self, &str) -> Vec<String>;
        kind(&Self, &str) -> String;
        children(&Self, &str) -> Vec<String>;
        selection(&Self) -> Vec<String>;
        numbers(&Self, &str, &Attribute, &[f64]) -> Vec<f64>;
        text(&Self, &str, &Attribute) -> String;
        world_matrices(&Self, &str, &[f64]) -> Vec<DMat4>;
        mesh(&Self, &str, Option<f64>) -> Faces;
        curve(&Self, &str, Option<f64>) -> Nurbs;
        particles(&Self, &str) -> Vec<DVec3>;
    }
}

/// Four agents in a Z-up shot, and a bake of them all.
fn fixture() -> (Crowd, Bake) {
    let path = "../polloi/tests/fixtures/format-1.polloi";
    let crowd = Crowd::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let selection = Selection::new(&crowd, None, None).unwrap();
    (crowd, Bake { selection, lod_pixels: 1.0, bodies: true })
}

#[test]
fn it_lists_all_that_it_made_but_the_materials() {
    let ((crowd, bake), mut host) = (fixture(), Host::default());
    let baked = host.bake(&crowd, &bake, Up::Z);
    let own = host
        .nodes
        .iter()
        .map(|node| &node.0)
        .filter(|name| name.contains("agent") || !name.contains("_c"));
    assert_eq!(baked.nodes.iter().collect::<Vec<_>>(), own.collect::<Vec<_>>());
    assert_eq!((&baked.group, baked.report.keys), (&baked.nodes[0], host.keys));
    assert_eq!(["joint", "skinCluster", "camera"].map(|kind| host.count(kind)), [4 * 23, 4, 0]);
}

#[test]
fn a_second_bake_makes_only_the_materials_that_are_gone() {
    let ((crowd, bake), mut host) = (fixture(), Host::default());
    host.bake(&crowd, &bake, Up::Z);
    let (count, group) = (host.count("lambert"), host.nodes("shadingEngine").unwrap().remove(0));
    host.inputs.remove(&format!("{group}.ss"));
    host.bake(&crowd, &bake, Up::Z);
    host.bake(&crowd, &bake, Up::Z);
    assert_eq!(host.count("lambert"), count + 1);
}

#[test]
fn the_group_takes_the_scenes_up_axis() {
    let ((crowd, bake), mut host) = (fixture(), Host::default());
    let groups = [Up::Y, Up::Z].map(|up| host.bake(&crowd, &bake, up).group);
    let vectors =
        |plug| groups.each_ref().map(|group| host.vectors.get(&format!("{group}.{plug}")));
    assert_eq!(vectors("r"), [None, Some(&vec![FRAC_PI_2, 0.0, 0.0])]);
    let (origin, [y_up, z_up]) = (crowd.shot().origin * 100.0, vectors("t"));
    let place = |at: Option<&Vec<f64>>| at.map_or(DVec3::ZERO, |at| DVec3::from_slice(at));
    assert!(place(y_up).abs_diff_eq(origin, 1e-6));
    assert!(place(z_up).abs_diff_eq(DVec3::new(origin.x, -origin.z, origin.y), 1e-6));
}

#[test]
fn another_camera_decides_the_keys_the_views_and_who_is_nearest() {
    let (mut crowd, bake) = fixture();
    let own = crowd.shot().camera.clone();
    let moved = |to: DVec3| {
        let camera = Camera { at: Keyed::fixed(to), ..own.clone() };
        vec![polloi_crowd::NamedCamera { name: "moved".into(), camera }]
    };
    let near = Host::default().bake(&crowd, &bake, Up::Y).report;
    crowd.set_cameras(moved(DVec3::Z * 200.0));
    let far = Host::default().bake(&crowd, &bake, Up::Y).report;
    assert!(far.keys < near.keys / 2 && far.by_distance[0].from == 160.0, "{far:?}");
    assert_eq!(Baker::new(&crowd, &bake).unwrap().views()[0].1[0].1.position, DVec3::Z * 200.0);
    for actor in crowd.actors(&[0, 3], 101..=101).unwrap() {
        let (mut selection, camera) = (bake.selection.clone(), moved(actor.root(101.0).position));
        selection.keep_nearest(&crowd, 1, &camera).unwrap();
        assert_eq!(selection.agents, [actor.number]);
    }
}

#[test]
fn it_stops_between_one_agent_and_the_next() {
    struct Escape;
    impl Observer for Escape {
        fn progress(&mut self, _: &str, done: usize, _: usize) -> ControlFlow<()> {
            if done == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }
    }
    let ((crowd, bake), mut host) = (fixture(), Host::default());
    let job = &mut Job::new(Some(1), Escape).unwrap();
    assert!(
        into_scene((&crowd, Path::new("")), &bake, Up::Y, (&Host::default(), &mut host), job)
            .is_err()
    );
    assert_eq!(host.count("skinCluster"), 1);
}

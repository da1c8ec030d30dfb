//! Changing the open scene.

use std::pin::Pin;

use bytemuck::cast_slice;
use polloi_job::{Error, Place, Result};
use polloi_maya::edit::{Edit, Keys, Triangles, Under, Value};
use polloi_maya::scene::Nurbs;

use crate::ffi::{self, Number};
use crate::names::{self, failed};

/// The changes of one command.
pub(crate) struct LiveEdit<'a>(pub Pin<&'a mut ffi::Edit>);

impl LiveEdit<'_> {
    fn link(&mut self, from: (&str, &str), to: (&str, &str), append: bool) -> Result<()> {
        let (source, target) = (names::plug(from.0, from.1)?, names::plug(to.0, to.1)?);
        self.0.as_mut().connect(&source, &target, append).map_err(|cause| {
            failed(to.0, &format!("connect `{}.{}` to `{}`", from.0, from.1, to.1), &cause)
        })
    }
}

fn doubles<T: Copy + Into<f64>>(numbers: &[T]) -> Vec<f64> {
    numbers.iter().map(|&number| number.into()).collect()
}

impl Edit for LiveEdit<'_> {
    fn create(&mut self, kind: &str, name: &str, under: Under) -> Result<String> {
        let (dag, parent) = match under {
            Under::Nothing => (false, ""),
            Under::World => (true, ""),
            Under::Parent(parent) => (true, names::node(parent)?),
        };
        let made = self.0.as_mut().create(kind, name, dag, parent);
        made.map_err(|cause| failed(name, &format!("create a `{kind}`"), &cause))
    }

    fn delete(&mut self, node: &str) -> Result<()> {
        let removed = self.0.as_mut().remove(names::node(node)?);
        removed.map_err(|cause| failed(node, "delete it", &cause))
    }

    fn set(&mut self, node: &str, path: &str, value: Value) -> Result<()> {
        let (maya, plug) = (self.0.as_mut(), &names::plug(node, path)?);
        match value {
            Value::Flag(flag) => maya.set_numbers(plug, Number::Flag, &[flag.into()]),
            Value::Wholes(all) => maya.set_numbers(plug, Number::Whole, &doubles(all)),
            Value::Numbers(all) => maya.set_numbers(plug, Number::Double, all),
            Value::Floats(all) => maya.set_numbers(plug, Number::Float, &doubles(all)),
            Value::Lengths(all) => maya.set_numbers(plug, Number::Length, all),
            Value::Angles(all) => maya.set_numbers(plug, Number::Angle, all),
            Value::Text(text) => maya.set_text(plug, text),
            Value::Matrix(matrix) => maya.set_matrix(plug, &matrix.to_cols_array()),
            Value::Faces(run) => maya.set_components(plug, true, run.start as i32, run.end as i32),
            Value::Vertices(count) => maya.set_components(plug, false, 0, count as i32),
        }
        .map_err(|cause| failed(node, &format!("set `{path}`"), &cause))
    }

    fn connect(&mut self, from: (&str, &str), to: (&str, &str)) -> Result<()> {
        self.link(from, to, false)
    }

    fn disconnect(&mut self, node: &str, plug: &str) -> Result<()> {
        let broken = self.0.as_mut().disconnect(&names::plug(node, plug)?);
        broken.map_err(|cause| failed(node, &format!("disconnect `{plug}`"), &cause))
    }

    fn append(&mut self, from: (&str, &str), to: (&str, &str)) -> Result<()> {
        self.link(from, to, true)
    }

    fn keys(&mut self, curve: &str, keys: Keys) -> Result<()> {
        if keys.keys.is_empty() {
            return Ok(());
        }
        let (frames, values): (Vec<f64>, Vec<f64>) = keys.keys.iter().copied().unzip();
        let keyed = self.0.as_mut().keys(names::node(curve)?, &frames, &values, keys.stepped);
        keyed.map_err(|cause| failed(curve, "add keys", &cause))
    }

    fn mesh(&mut self, name: &str, parent: &str, mesh: Triangles) -> Result<String> {
        let (points, corners) = (cast_slice(mesh.points), mesh.triangles.as_flattened());
        // Maya trusts a new mesh's indices, and would crash on these.
        if corners.is_empty() || corners.iter().any(|&corner| corner as usize >= mesh.points.len())
        {
            return Err(Place::named(name).error("a mesh needs faces, and a point at each corner"));
        }
        let (uvs, triangles) = mesh.uvs.map(|uvs| (uvs.points, uvs.triangles)).unwrap_or_default();
        let (us, vs): (Vec<f32>, Vec<f32>) = uvs.iter().map(|uv| (uv.x, uv.y)).unzip();
        let uvs = ffi::Uvs { us: &us, vs: &vs, corners: triangles.as_flattened() };
        let parent = names::node(parent)?;
        let made = self.0.as_mut().mesh(name, parent, points, corners, &uvs, mesh.smooth);
        made.map_err(|cause| failed(name, "create a mesh", &cause))
    }

    fn curve(&mut self, name: &str, parent: &str, curve: &Nurbs) -> Result<String> {
        let flat = ffi::Curve {
            degree: curve.degree as u32,
            knots: curve.knots.clone(),
            points: cast_slice(&curve.points).into(),
        };
        let made = self.0.as_mut().curve(name, names::node(parent)?, &flat, is_periodic(curve));
        made.map_err(|cause| failed(name, "create a curve", &cause))
    }

    fn weights(&mut self, cluster: &str, weights: &[Vec<(u16, f64)>]) -> Result<()> {
        let counts: Vec<u32> = weights.iter().map(|vertex| vertex.len() as u32).collect();
        let (influences, weights): (Vec<u32>, Vec<f64>) =
            weights.iter().flatten().map(|&(joint, weight)| (u32::from(joint), weight)).unzip();
        let set = self.0.as_mut().weights(names::node(cluster)?, &counts, &influences, &weights);
        set.map_err(|cause| failed(cluster, "set `weightList`", &cause))
    }

    fn select(&mut self, nodes: &[String]) -> Result<()> {
        nodes.iter().try_for_each(|node| names::node(node).map(drop))?;
        let selected = self.0.as_mut().select(nodes);
        selected.map_err(|cause| Error::new(format!("cannot select: {}", cause.what())))
    }

    fn reference(&mut self, file: &str, namespace: &str) -> Result<()> {
        let made = self.0.as_mut().reference(file, namespace);
        made.map_err(|cause| Error::new(format!("cannot reference {file}: {}", cause.what())))
    }

    fn remove_reference(&mut self, namespace: &str) -> Result<()> {
        let removed = self.0.as_mut().unreference(namespace);
        removed.map_err(|cause| failed(namespace, "remove its reference", &cause))
    }

    fn python(&mut self, expression: &str) -> Result<String> {
        let reply = self.0.as_mut().python(expression);
        reply.map_err(|cause| Error::new(format!("Maya's Python failed: {cause}")))
    }
}

/// A closed line of straight pieces is left open, as Maya's own curve tool leaves it.
fn is_periodic(Nurbs { degree, points, .. }: &Nurbs) -> bool {
    *degree > 1 && points.len() > 2 * degree && points.ends_with(&points[..*degree])
}

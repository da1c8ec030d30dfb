//! What the writer makes of each edit.

use glam::{DMat4, DVec3, dvec4};

use super::*;

/// The text that `edit` writes after a node called `a` is created.
fn written(edit: impl FnOnce(&mut Script) -> Result<()>) -> Result<String> {
    let mut script = Script::default();
    script.create("transform", "a", Under::World)?;
    script.text.clear();
    edit(&mut script)?;
    Ok(script.text.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn check(expected: &str, edit: impl FnOnce(&mut Script) -> Result<()>) {
    assert_eq!(written(edit).unwrap(), expected);
}

#[test]
fn a_scene_has_its_rate_and_range_and_asks_for_the_plug_in_only_if_told() {
    let text = |plugin| Script::scene(25.0, [-5, 20], plugin).0.finish();
    assert!(text(true).contains("requires \"polloi\"") && !text(false).contains("\"polloi\""));
    assert!(text(true).contains("-t pal;") && text(true).contains("-min -5 -max 20"));
}

#[test]
fn names_are_made_legal_and_counted_up() {
    let mut script = Script::default();
    let wanted = ["a", "a", "a", "b9", "b9", "time1", "top", "", "2 \"é\";"];
    let names = wanted.map(|name| script.create("joint", name, Under::World).unwrap());
    assert_eq!(names, ["a", "a1", "a2", "b9", "b10", "time2", "top1", "joint1", "_2_____"]);
}

#[test]
fn each_value_has_its_type_and_reads_back_as_it_was() {
    for (value, expected) in [
        (Value::Flag(false), "no"),
        (Value::Wholes(&[i32::MIN, 240]), r#"-type "long2" -2147483648 240"#),
        (Value::Numbers(&[0.1 + 0.2]), "0.30000000000000004"),
        (Value::Floats(&[0.1, -0.0, 1.0]), r#"-type "float3" 0.1 0 1"#),
        (Value::Lengths(&[-0.0, 1e-9, 3e10]), r#"-type "double3" 0 0.000000001 30000000000"#),
        (Value::Angles(&[30f64.to_radians(), 1.0]), r#"-type "double2" 30 57.29577951308232"#),
        (Value::Text("C:\\é\"; 群\n'"), r#"-type "string" "C:\\é\"; 群\n'""#),
        (Value::Faces(&(2..5)), r#"-type "componentList" 1 "f[2:4]""#),
        (Value::Faces(&(0..0)), r#"-type "componentList" 0"#),
        (
            Value::Matrix(&DMat4::from_translation(DVec3::new(2.0, 3.0, 4.5))),
            r#"-type "matrix" 1 0 0 0 0 1 0 0 0 0 1 0 2 3 4.5 1"#,
        ),
    ] {
        check(&format!(r#"setAttr ".x" {expected};"#), |script| script.set("a", "x", value));
    }
}

#[test]
fn setting_turns_to_another_node_and_back() {
    let expected = r#"select -ne :time1; setAttr ".x" no; select -ne a; setAttr ".x" no;"#;
    check(expected, |script| {
        ["time1", "a"].iter().try_for_each(|node| script.set(node, "x", Value::Flag(false)))
    });
}

#[test]
fn a_connection_is_replaced_and_broken() {
    let expected =
        r#"connectAttr ":time1.o" "a.x"; connectAttr "b.o" "a.x" -f; disconnectAttr "b.o" "a.x";"#;
    check(expected, |script| {
        script.connect(("time1", "o"), ("a", "x"))?;
        script.connect(("b", "o"), ("a", "x"))?;
        script.disconnect("a", "x")?;
        script.disconnect("a", "x")
    });
}

#[test]
fn the_arrays_of_our_own_nodes_are_filled_by_index() {
    let text = written(|script| {
        let solver = script.create("polloiSolver", "solver", Under::Parent("a"))?;
        ["b", "c"].iter().try_for_each(|node| script.append((node, "msg"), (&solver, "spot")))
    });
    assert!(text.unwrap().ends_with(r#""solver.spot[0]"; connectAttr "c.msg" "solver.spot[1]";"#));
}

#[test]
fn keys_keep_their_sub_frames_when_values_are_rounded() {
    let text = written(|script| {
        script.round_to(1);
        let keys = &[(1.125, 1.0), (2.0, 0.0)];
        script.keys("a", Keys { keys, measure: Measure::Angle, stepped: true })
    });
    assert!(text.unwrap().ends_with(r#"[0:1]" 1.125 57.3 2 0; setAttr -s 2 ".kot[0:1]" 5 5;"#));
}

#[test]
fn a_curve_is_periodic_only_if_its_knots_repeat_too() {
    let [a, b, c] = [0.0, 1.0, 2.0].map(|x| dvec4(x, 0.0, x * x, 1.0));
    let text = |degree, knots: &[f64], points: &[_]| {
        let curve = Nurbs { degree, knots: knots.into(), points: points.into() };
        written(|script| script.curve("shape", "a", &curve).map(drop))
    };
    let has = |text: Result<String>, part: &str| assert!(text.unwrap().contains(part));
    has(text(1, &[0.0, 1.0], &[a, b]), "1 1 0 no 3 2 0 1 2 0 0 0 1 0 1;");
    has(text(1, &[0.0, 1.0], &[a, b.with_w(0.5)]), "1 1 0 yes 3 2 0 1 2 0 0 0 1 1 0 1 0.5;");
    has(text(2, &[-1.0, 0.0, 1.0, 2.0, 3.0, 4.0], &[a, b, c, a, b]), " 2 3 2 no 3 6 -1 ");
    has(text(2, &[0.0, 0.0, 1.0, 2.0, 3.0, 3.0], &[a, b, c, a, b]), " 2 3 0 no 3 6 0 ");
    assert!(text(3, &[0.0, 1.0], &[a, b]).is_err());
}

#[test]
fn what_maya_could_not_read_is_refused_by_name() {
    let refusal = |node, plug, value| {
        written(|script| script.set(node, plug, value)).unwrap_err().to_string()
    };
    assert!(refusal("a", "x", Value::Lengths(&[f64::NAN])).contains("`a`"));
    assert!(refusal("a", "x", Value::Text("\0")).contains("`a`"));
    assert!(refusal("a b", "x", Value::Flag(true)).contains("\"a b\" cannot name a node"));
    assert!(refusal("a", "x\"", Value::Flag(true)).contains("cannot name a plug"));
    let empty = Triangles { points: &[], triangles: &[], smooth: false, uvs: None };
    assert!(written(|script| script.mesh("shape", "a", empty).map(drop)).is_err());
}

//! Maya ASCII, and the samples that are stored at its end.

use polloi_maya::ascii::SavedScene;
use polloi_maya::nodes::{GROUND, PLACEMENT};
use polloi_maya::scene::Scene;

use super::Trial;
use super::mutation::Dice;

#[test]
fn scenes() {
    let scene = include_str!("../../fixtures/format-1.ma");
    let is_idle = |line: &&str| !line.contains("-uid") && !line.contains("-k off");
    let scene = String::from_iter(scene.split_inclusive('\n').filter(is_idle));
    let floor = r#"createNode joint -n "hip"; setAttr ".jo" -type "double3" 0 90 0;
createNode joint -n "knee" -p "hip"; setAttr ".ty" -40;
parent -s -nc -r -add "|hip|knee" "cart";
connectAttr "hip.wm" "locator1.opm";
createNode mesh -n "cutShape" -p "floor";
setAttr ".vt[0:6]" -4000 0 -4000 -4000 0 4000 4000 0 4000 4000 0 -4000 10 0 900 30 0 900 10 0 930;
setAttr ".ed[0:6]" 0 1 0 1 2 0 2 3 0 0 3 0 4 5 0 5 6 0 6 4 0;
setAttr ".pt[1]" -type "float3" 0 1 0;
setAttr ".fc[0]" -type "polyFaces" f 4 0 1 2 -4 h 3 4 5 6;
connectAttr "cutShape.w" "lawnShape.msh";
setAttr "walkerShape.rls" -type "string" "setting hp = 1\nrule r when hp > 0 then move forward";
setAttr "walkerShape.vrs" -type "string" "hp = 1 to 9";
createNode transform -n "track"; createNode polloiPath -n "trackShape" -p "track";
setAttr ".wds" -type "string" "1, 0.5 2";
createNode nurbsCurve -n "trackLine" -p "track"; setAttr .cc 1 1 0 no 3 2 0 1 2 0 0 0 900 0 300;
connectAttr "trackLine.ws" "trackShape.curve";"#;
    let other = scene.replace(r#"connectAttr "floorShape.w" "lawnShape.msh";"#, floor);
    let samples = [scene.as_bytes(), other.as_bytes()];
    Trial::new("scenes", 20).mutate("scene.ma", &samples, |file, job| {
        let scene = SavedScene::open(file)?;
        scene.joints(1.0)?;
        polloi_maya::read_shots(&scene, job)?.into_iter().try_for_each(|own| own.1.map(drop))
    });
}

/// Each change gets a hash that is right, or the reader would look no further.
#[test]
fn stored_samples() {
    let whole = include_str!("../../../../polloi-maya/src/ascii/tests/samples-1.ma");
    let (scene, records) = whole.split_at(whole.find("//: ").unwrap());
    let records = records[..records.find("//: end").unwrap()].replace("//: ", "");
    let make = |dice: &mut Dice| {
        let mut bytes = records.clone().into_bytes();
        dice.mutate(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let hash = xxhash_rust::xxh3::xxh3_64(String::from_iter(lines.clone()).as_bytes());
        let records = String::from_iter(lines.map(|line| format!("//: {line}\n")));
        format!("{scene}{records}//: end,{hash:016x}\n").into_bytes()
    };
    let trial = Trial::new("samples", 200);
    trial.write("set.ma", "createNode transform -n \"floor\";\n");
    trial.run("shot.ma", make, |file, _| {
        let (scene, north) = (SavedScene::open(file)?, "|set:floor|set:north");
        scene.world_matrices("|hero", &[1.0, 1.5, 3.0])?;
        scene.sources("|still|ground", GROUND.attribute("mesh"))?;
        scene.mesh("|set:floor|set:floorShape", Some(1.0))?;
        scene.curve("|set:floor|set:line", None)?;
        scene.particles("set:dots")?;
        scene.numbers(north, PLACEMENT.attribute("size"), &[])?;
        scene.text(north, PLACEMENT.attribute("name")).map(drop)
    });
}

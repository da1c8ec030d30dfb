use super::scene::Scene;

#[test]
fn a_function_is_asked_once_for_all_whose_state_reads_it() {
    let mut scene = Scene::crowd(
        "state A
           rule low when maya python:luck() return value < 3 then set hp to python:luck()
           switch to B when python:luck() > 5
         state B",
        4,
    );
    let asked = scene.minds.questions(|agent| agent != 3);
    assert_eq!(asked.len(), 1);
    assert_eq!((asked[0].function.as_str(), &asked[0].agents[..]), ("luck", &[0, 1, 2][..]));
    assert_eq!(asked[0].rules, ["rule `low`", "rule `switch to B`"]);

    assert!(scene.minds.answer(0, &[0, 1, 2], &[2.0, 7.0, f32::NAN]));
    let trace = scene.trace(1).unwrap().0;
    assert_eq!(trace.variables.last(), Some(&("python:luck()".into(), [7.0; 2])));
    assert_eq!(scene.run(1).column("hp"), [2.0, 100.0, 100.0, 100.0]);
    assert_eq!(scene.minds.questions(|_| true)[0].agents, [0, 2, 3]);

    assert!(!scene.minds.answer(0, &[0, 1], &[1.0]));
    assert!(!scene.minds.answer(0, &[4], &[1.0]));
    assert!(!scene.minds.answer(1, &[0], &[1.0]));
}

#[test]
fn an_action_is_called_once_for_all_who_did_it_in_the_last_step() {
    let mut scene = Scene::crowd(
        "state A
           rule first when my number < 2 and the time < 0.05 then python:game.Reset()
           rule weak when my number > 4 fuzzy 3 then python:other()
           switch to B when my number = 1 or my number = 2
         state B
           on entry python:game.Reset()",
        4,
    );
    assert_eq!(scene.minds.calls(0), []);
    assert_eq!(scene.trace(0).unwrap().0.rules[0].outcomes[0].share, 1.0);
    let calls = scene.run(1).minds.calls(1);
    assert_eq!(calls.len(), 1);
    assert_eq!((calls[0].function.as_str(), &calls[0].agents[..]), ("game.Reset", &[0, 1, 2][..]));
    assert_eq!(calls[0].rules, ["rule `first`", "`on entry` of `B`"]);
    assert_eq!(scene.run(1).minds.calls(2), []);
    assert!(!scene.minds.answer(0, &[0], &[1.0]));
}

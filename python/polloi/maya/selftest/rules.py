"""What the preset picker, the rule window and Explain call."""

from pathlib import Path

from maya import cmds

import polloi.maya as crowd

from .._scene import call
from .scenes import FRAMES, Check, expect, expect_equal, street


def a_preset_is_chosen_set_and_explained(folder: Path) -> None:
    street()
    kind = call("polloiBrain", crowd.nodes("agent_type")[0], node=True)
    crowd.choose_brain(kind, "wander")
    name, setting = next(iter(crowd.brain_settings(kind).items()))
    crowd.set_variable(kind, name, (1, 2))
    expect_equal(crowd.brain_settings(kind)[name].value, (1, 2), name)
    cmds.undo()
    expect_equal(crowd.brain_settings(kind)[name], setting, f"{name} after undo")
    crowd.simulate()
    crowd.pick([1])
    cmds.currentTime(FRAMES[0] + 3)
    expect_equal(crowd.explain(), crowd.explain(1, FRAMES[0] + 3), "the explanation")


def rules_pass_through_commands_as_text(folder: Path) -> None:
    street()
    (kind,) = crowd.nodes("agent_type")
    text = '# l\'été 群衆; `error "a\\n"`\nrule a\n  when always\n  then go to spot dor\n'
    text, _ = call("polloiBrain", insert="my speed > -1", part="condition", cursor=40, text=text)
    (fault,) = crowd.check_rules(text, node=kind)
    expect_equal(text[fault.start : fault.end], "dor", "the word at fault")
    expect("door" in fault.help, f"the fix is: {fault.help}")
    crowd.set_rules(kind, text)
    file = call("polloiBrain", kind, save=(folder / "own.brain").as_posix())
    expect_equal(call("polloiBrain", load=file), text, "the saved rules")


CHECKS: list[Check] = [a_preset_is_chosen_set_and_explained, rules_pass_through_commands_as_text]

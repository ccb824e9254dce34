"""Advice that depends on the rest of the log, on versions and on the OS."""

import json
import re

import pytest
from conftest import ROOT, record

TIMEOUTS = [
    "[rank3]: [Rank 3] Watchdog caught collective operation timeout: WorkNCCL(SeqNum={}, "
    "OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for 600017 milliseconds "
    "before timing out.",
    "NCCL watchdog thread detected timeout: WorkNCCL(OpId={}, Timeout(s)=1800)",
    "RuntimeError: [torch.distributed] Barrier timeout after 600000 ms. "
    "NCCL communicator was aborted on rank {}",
]
LOADING = "Loading checkpoint shards:  41%|████      | 67/163 [09:58<14:17,  8.93s/it]"
TRAINING = "step 20400 | loss 1.873 | lr 2.1e-4"


def ids(fixes):
    return [fix["id"] for fix in fixes]


def by_id(fixes, name):
    return next(fix for fix in fixes if fix["id"] == name)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("timeout", TIMEOUTS, ids=["watchdog", "short", "barrier"])
def test_a_longer_timeout_is_the_fix_or_a_dead_end_or_both(errkb, timeout, language):
    def advice(*lines):
        return errkb.matches("\n".join(lines), "--lang", language)[0]

    slow = advice("start", LOADING, timeout.format(1))
    assert ids(slow["workarounds"])[0] == "raise-timeout"
    assert "raise-timeout-when-stuck" not in ids(slow["dead_ends"])
    assert slow["workarounds"][0]["evidence"][0]["text"] == LOADING

    stuck = advice(LOADING, TRAINING, timeout.format(81577), LOADING)
    assert "raise-timeout" not in ids(stuck["workarounds"])
    assert ids(stuck["dead_ends"])[0] == "raise-timeout-when-stuck"
    assert [item["line"] for item in stuck["dead_ends"][0]["evidence"]][0] == 2

    for number in (1, 81577):
        unsure = advice(timeout.format(number))
        fix = by_id(unsure["workarounds"][:3], "raise-timeout")
        for branch in (fix, by_id(unsure["dead_ends"], "raise-timeout-when-stuck")):
            assert branch["applies"] is None and branch["condition"] and branch["how_to_tell"]
            assert bool(re.search("[\u4e00-\u9fff]", branch["how_to_tell"])) == (language == "zh")


LOADED = "Loading checkpoint shards: 100%|██████████| 163/163 [24:15<00:00,  8.93s/it]"
BAR = " 45%|████      | 450/1000 [5:12:44<6:22:10, 41.69s/it]"


@pytest.mark.parametrize(
    ("lines", "number", "expected"),
    [
        ([LOADED], 2, True),
        ([LOADING], 412, True),
        ([LOADED], 412, None),
        ([LOADING, BAR], 412, None),
        ([LOADED, TRAINING, BAR], 412, False),
        (["Restoring states from the checkpoint path at /c/step=5000-loss=0.43.ckpt"], 1, None),
        ([LOADING, "CUDA out of memory"], 1, None),
        ([TRAINING, "***** Running Evaluation *****", BAR], 81577, None),
        ([TRAINING, TIMEOUTS[0].format(81577), LOADING], 1, None),
        ([LOADING, TIMEOUTS[0].format(1), LOADED, TRAINING], 81577, None),
    ],
)
def test_a_log_that_could_mean_either_rules_out_neither(errkb, lines, number, expected):
    matches = errkb.matches("\n".join([*lines, TIMEOUTS[0].format(number)]))
    fixes = by_id(matches, "pytorch/nccl-watchdog-timeout")["workarounds"]
    assert {fix["id"]: fix["applies"] for fix in fixes}.get("raise-timeout", False) is expected


def test_the_other_branch_reopens_when_the_indicated_fix_was_tried(errkb):
    [match] = errkb.matches(f"{LOADING}\n{TIMEOUTS[0].format(1)}", "--tried", "raise-timeout")
    assert ids(match["workarounds"])[0] == "find-missing-rank"


def test_the_deciding_line_is_shown(errkb):
    assert f"line 1  {TRAINING}" in errkb("match", f"{TRAINING}\n{TIMEOUTS[0].format(9)}").out


def test_one_log_says_nothing_of_another(errkb):
    errkb.write("logs/a.log", TRAINING)
    errkb.write("logs/b.log", TIMEOUTS[0].format(9))
    errkb.write("logs/c.log", LOADING)
    [match] = errkb.json("scan", "logs")["matches"]
    assert by_id(match["workarounds"], "raise-timeout")["applies"] is None


@pytest.mark.parametrize("timeout", TIMEOUTS, ids=["watchdog", "short", "barrier"])
def test_advice_names_the_variables_of_the_torch_in_use(errkb, timeout):
    def variables(log, *arguments):
        match = errkb.matches(log, *arguments)[0]
        return set(re.findall(r"\b(?:TORCH_)?(?:NCCL|FR)_\w+", json.dumps(match)))

    old = variables(timeout.format(9), "--env", "torch=2.1.2")
    new = variables(timeout.format(9), "--env", "PyTorch=2.4.1")
    assert "NCCL_DESYNC_DEBUG" in old and not any(name.startswith("TORCH_") for name in old)
    assert "TORCH_NCCL_TRACE_BUFFER_SIZE" in new
    assert not any(re.match("TORCH_FR|NCCL_(ASYNC|DESYNC|BLOCKING)", name) for name in new)
    assert variables("PyTorch version: 2.1.2+cu121\n" + timeout.format(9)) == old


def test_versions_come_from_the_log_unless_it_contradicts_itself_or_the_user(errkb):
    def known(log, *arguments):
        environment = errkb.matches(log + "\nCUDA out of memory", *arguments)[0]["environment"]
        return {name: (setting["value"], setting["line"]) for name, setting in environment.items()}

    frame = '  File "/env/lib/python{}/site-packages/app.py", line 3, in run'
    log = "NCCL version 2.20.5+cuda12.4\n" + frame.format("3.11")
    assert known(log) == {"nccl": ("2.20.5", 1), "cuda": ("12.4", 1), "python": ("3.11", 2)}
    assert "python" not in known(f"{log}\n{frame.format('3.9')}\n{frame.format('3.11')}")
    assert known(log, "--env", "cuda=11.8")["cuda"] == ("11.8", None)
    assert "NAME=VERSION" in errkb("match", "x", "--env", "torch>=2", status=2).err


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ({"seen": "app/paused"}, True),
        ({"seen": "app/absent"}, None),
        ({"not_seen": ["app/paused"]}, False),
        ({"not_seen": ["app/absent"]}, True),
        ({"seen": "app/absent", "since": "app/paused"}, False),
        ({"captures": {"queue": "4|5"}}, False),
        ({"captures": {"queue": {"min": 40, "max": 42}}}, True),
        ({"captures": {"other": ".*"}}, None),
        ({"versions": ["app<2", "app>=2.9"]}, True),
        ({"versions": ["app>=2", "lib>=1"]}, None),
        ({"versions": ["app<2.9", "lib>=1"]}, False),
        ({"os": "linux"}, True),
        ({"os": ["windows", "macos"]}, False),
        ({"any": [{"seen": "app/absent"}, {"os": "linux"}]}, True),
        ({"all": [{"seen": "app/absent"}, {"os": "linux"}]}, None),
        ({"not": {"seen": "app/absent"}}, None),
        ({"not": {"os": "linux"}}, False),
        ({"hint": {"os": "windows"}}, None),
        ({"other_cause": False}, True),
        ({"same_as": "tested"}, None),
        ({"os": "linux", "moon": "full"}, None),
    ],
    ids=str,
)
def test_conditions_are_true_false_or_unknown(errkb, when, expected):
    fixes = [
        {"id": "plain", "action": "a", "success_rate": 0.9},
        {"id": "tested", "action": "b", "when": when},
    ]
    errkb.add(record(workarounds=fixes), record("app/paused", "consumer paused", severity="info"))
    [match] = errkb.matches(
        "consumer paused\nqueue 42 is full", "--env", "app=2.10", "--env", "os=Ubuntu 22.04"
    )
    order = {True: ["tested", "plain"], None: ["plain", "tested"], False: ["plain"]}
    assert ids(match["workarounds"]) == order[expected]
    assert ids(match["ruled_out"]) == (["tested"] if expected is False else [])


def test_a_bad_condition_is_refused(errkb):
    fixes = [{"action": "a", "when": {"not": {"captures": {"n": "("}}}}]
    assert (
        "when.captures.n: missing )"
        in errkb("import", errkb.write("a.json", record(workarounds=fixes)), status=2).err
    )
    fixes[0]["when"] = {"any": [{"seen": 3}]}
    assert (
        "when.any[0].seen: expected"
        in errkb("import", errkb.write("a.json", record(workarounds=fixes)), status=2).err
    )


@pytest.mark.parametrize(
    ("versions", "outside"),
    [
        ([{"version": "app>=3"}], True),
        ([{"version": "app>=3"}, {"version": "app 2.x"}], False),
        ([{"version": "app>=3"}, {"version": "app from the old days"}], False),
        ([{"version": "lib>=3"}], False),
        ([{"version": "app", "introduced": "2.11"}], True),
        ([{"version": "app>=1", "removed": "2.9"}], True),
        ([{"version": "app>=1", "introduced": "2024-01-15", "removed": "app 3"}], False),
        ([{"version": "app 2.1", "introduced": "2.1", "removed": "3"}], False),
        ([{"version": "app>=2.5", "status": "fixed"}], True),
        ([{"version": "app<3", "status": "fixed"}], False),
    ],
    ids=str,
)
def test_a_record_outside_its_versions_drops_with_a_note(errkb, versions, outside):
    errkb.add(record("a/first", versions=versions), record("b/second"))
    matches = errkb.matches("queue a is full", "--env", "app=2.10")
    assert ids(matches) == (["b/second", "a/first"] if outside else ["a/first", "b/second"])
    match = by_id(matches, "a/first")
    assert (
        match["outside_versions"]
        == outside
        == any("app is 2.10" in note for note in match["notes"])
    )


def test_notes_on_changes_deprecation_and_the_os(errkb):
    versions = [
        {"version": "app 1.x", "behavior_change": "Old."},
        {"version": "app>=2", "behavior_change": "New.", "deprecated": "2.5"},
    ]
    errkb.add(
        record(
            versions=versions,
            os_specific={"windows": "Use a pipe.", "linux": {"note": "Use a socket."}},
        )
    )
    [match] = errkb.matches("queue a is full", "--env", "app=2.10", "--env", "os=win32")
    assert match["notes"] == [
        "app>=2: New.",
        "app>=2: deprecated since 2.5.",
        "On windows: Use a pipe.",
    ]
    assert len(errkb.matches("queue a is full")[0]["notes"]) == 5


def test_tried_moves_on_to_what_is_left(errkb):
    errkb.add(record(workarounds=[{"id": name, "action": name} for name in "abc"]))
    [match] = errkb.matches("queue a is full", "--tried", "a", "--tried", "c")
    assert (ids(match["workarounds"]), match["tried"]) == (["b"], ["a", "c"])
    done = errkb("match", *(f"--tried={name}" for name in "abcz"), "queue a is full")
    assert "tried every fix" in done.out and '"z"' in done.err


def test_a_value_is_quoted_in_an_action_too(errkb):
    errkb.add(record(workarounds=[{"action": "Run: drain {{queue}}"}]))
    assert (
        errkb.matches("queue a;$(b) is full")[0]["workarounds"][0]["action"]
        == "Run: drain 'a;$(b)'"
    )


def test_the_missing_module_fills_the_command_unless_its_package_is_named_otherwise(errkb):
    def first_command(module):
        return errkb.matches(f"ModuleNotFoundError: No module named '{module}'")[0]["workarounds"][
            0
        ]["how"]

    assert "pip install numpy" in first_command("numpy")
    assert "opencv-python" in first_command("cv2") and "install cv2" not in first_command("cv2")


def test_no_record_is_named_in_the_code(errkb):
    code = "".join(
        path.read_text() for folder in ("src", "include") for path in (ROOT / folder).rglob("*.*")
    )
    assert [item["id"] for item in errkb.json("list")["records"] if item["id"] in code] == []


@pytest.mark.parametrize("command", ["match", "scan", "diagnose"])
def test_a_setting_that_is_no_version_gets_a_warning(errkb, command):
    def warnings(*settings):
        options = [f"--env={setting}" for setting in settings]
        done = errkb(command, *options, "-", stdin="CUDA out of memory\n", status=None)
        return done.err.count("gives no version")

    assert warnings("torch=banana") == 1
    assert warnings("torch=2.4.1+cu121", "os=linux", "gpu=Titan") == 0

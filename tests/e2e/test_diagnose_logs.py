"""How a diagnosis reads logs: labels, tracebacks, attempts and the tools' reports."""

import pytest

OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
LOST = "RuntimeError: [gloo/transport/tcp/pair.cc:553] Connection closed by peer [10.0.0.9]:4100"
WATCHDOG = "[Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9, OpType=X)"
PREEMPTED = "error: *** JOB 1 ON a CANCELLED AT 2025-03-06T12:00:00 DUE TO PREEMPTION ***"


def traceback(error, label=""):
    lines = ["Traceback (most recent call last):", '  File "train.py", line 8, in main']
    return [label + line for line in [*lines, "    step()", error]]


def ended(code, local, time="12:00:00"):
    return (
        f"E0306 {time}.000000 700 api.py:869] failed (exitcode: {code}) local_rank: {local} "
        f"(pid: 9{time[3:5]}{local}) of binary: python"
    )


def summary(rank, local, code, host):
    return [
        "Root Cause (first observed failure):",
        "[0]:",
        f"  host      : {host}",
        f"  rank      : {rank} (local_rank: {local})",
        f"  exitcode  : {code} (pid: 900{local})",
        "=" * 60,
    ]


@pytest.fixture
def diagnose(errkb):
    def of(files, *arguments):
        for name, lines in (files if isinstance(files, dict) else {"out.log": files}).items():
            errkb.write("job/" + name, "\n".join(lines) + "\n")
        return errkb.json("diagnose", "job", *arguments)

    return of


@pytest.mark.parametrize(
    "label",
    [
        "[rank{}]: ",
        "[default{}]:",
        " {}: ",
        "[1,{}]<stderr>:",
        "(Worker rank={0} pid=90{0}, ip=10.0.0.4) ",
        "gpu-1: [rank{}]: ",
        "0: [default{0}]:[rank{0}]: ",
    ],
)
def test_interleaved_tracebacks_under_each_launchers_labels(diagnose, label):
    ranks = [traceback(OOM if rank == 2 else LOST, label.format(rank)) for rank in range(4)]
    verdict = diagnose([line for lines in zip(*ranks) for line in lines])
    assert (verdict["root"]["id"], verdict["root"]["line"]) == ("cuda/out-of-memory", 15)
    assert verdict["ranks"] == [2]
    assert [(each["count"], each["ranks"]) for each in verdict["symptoms"]] == [(3, [0, 1, 3])]


def test_a_name_that_is_also_an_enum_value_is_not_translated(errkb):
    xid = "Mar  6 17:42:19 storage kernel: NVRM: Xid (PCI:0000:3b:00): 79, fallen off the bus."
    assert "节点 storage" in errkb("diagnose", "--lang", "zh", stdin=xid).out


def test_a_local_rank_becomes_global_and_torchruns_root_cause_is_a_victim(diagnose):
    verdict = diagnose(
        {
            "a.log": [*traceback(LOST, "[rank1]: "), ended(1, 1), *summary(1, 1, 1, "gpu-a1")],
            "b.log": [*traceback(OOM, "[default1]:"), ended(1, 0), *summary(2, 0, 1, "gpu-b2")],
        }
    )
    assert (verdict["ranks"], verdict["nodes"]) == ([3], ["gpu-b2"])


def test_an_unlabelled_error_belongs_to_the_worker_that_exited(diagnose):
    assert diagnose([*traceback(OOM), *traceback(LOST, "[rank0]: "), ended(1, 1)])["ranks"] == [1]


def test_quoted_source_is_no_error(diagnose):
    lines = traceback("jobs.Stale: lease ran out")
    lines[2] = '    retry_on("CUDA out of memory")'
    root = diagnose(lines)["root"]
    assert (root["id"], root["line"]) == (None, 4)


def test_an_exception_raised_from_a_lost_peer_is_no_cause(diagnose):
    link = ["", "The above exception was the direct cause of the following exception:", ""]
    chain = [*traceback(LOST), *link, *traceback("loop.StepFailed: step 9")]
    verdict = diagnose(["[rank0]: " + line for line in chain] + [ended(-9, 1)])
    assert (verdict["root"]["id"], verdict["ranks"]) == ("pytorch/worker-killed", [1])


def test_the_deepest_java_cause_is_the_root(diagnose):
    lines = ['Exception in thread "main" com.example.StartException: no start']
    lines += [f"\tat com.example.App.f{number}(App.java:3)" for number in range(20)]
    lines += ["Caused by: com.example.PoolException: no pool", "\t... 3 more"]
    lines += ["Caused by: com.example.LeaseException: no lease", "\t... 5 more"]
    assert diagnose(lines)["root"]["text"].endswith("no lease")


def test_an_exception_during_clean_up_is_not_the_root(diagnose):
    ignored = traceback("ModuleNotFoundError: No module named 'yaml'")
    lines = [*traceback(OOM), "Exception ignored in: <function Pool.__del__>", *ignored]
    assert diagnose(lines)["root"]["id"] == "cuda/out-of-memory"


def test_only_the_last_attempt_counts_in_torchruns_folders(diagnose):
    verdict = diagnose(
        {
            "run_x/attempt_0/0/stderr.log": traceback(OOM),
            "run_x/attempt_1/0/stderr.log": traceback(LOST),
            "run_x/attempt_1/1/error.json": ['{"message": {"message": "Stale: lease ran out"}}'],
        }
    )
    assert (verdict["root"]["text"], verdict["ranks"]) == ("Stale: lease ran out", [1])
    assert [each["id"] for each in verdict["set_aside"]] == ["cuda/out-of-memory"]


def test_only_the_last_attempt_counts_in_one_log(diagnose):
    first = [*traceback(OOM, "[rank0]: "), ended(1, 0)]
    again = [*traceback(LOST, "[rank0]: "), ended(-11, 1, "12:05:00")]
    assert diagnose(first + again)["root"]["id"] == "pytorch/worker-segfault"
    recovery = ["2025-03-06 12:01:00 INFO step 5 loss=1.5", "2025-03-06 12:02:00 Training finished"]
    assert diagnose(first + recovery)["terminal_state"] == "succeeded"


def test_sacct_in_columns_gives_state_and_nodes(diagnose):
    table = [
        "JobID             State ExitCode        NodeList ",
        "------------ ---------- -------- --------------- ",
        "4812             FAILED      1:0      gpu[01-02] ",
        "4812.0       OUT_OF_ME+    0:125      gpu[01-02] ",
    ]
    xid = ["Mar  6 12:00:00 gpu09 kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off"]
    verdict = diagnose({"state": table, "other": xid})
    assert (verdict["sub_domain"], verdict["root"]["line"]) == ("host_memory", 4)


def test_perfquery_twice_in_one_file(diagnose):
    def snapshot(downed):
        return ["# Port counters: Lid 4 port 1", f"LinkDownedCounter:...............{downed}"]

    files = {
        "out.log": [WATCHDOG],
        "gpu01.ib": snapshot(7) * 2,
        "gpu02.ib": snapshot(1) + snapshot(3),
    }
    verdict = diagnose(files)
    assert (verdict["sub_domain"], verdict["ports"]) == ("network", ["gpu02/Lid 4 port 1"])


def test_a_healthy_nvidia_smi_report_is_no_error(diagnose):
    report = ["GPU 00000000:3B:00.0", "    ECC Errors", "        Volatile"]
    report += ["            DRAM Uncorrectable            : 0", "        Aggregate"]
    report += ["            DRAM Uncorrectable            : 4"]
    assert diagnose({"smi": report})["root"] is None


def test_a_build_log(diagnose):
    lines = ["a.c:1:10: fatal error: zlib.h: No such file or directory"]
    verdict = diagnose([*lines, "make: *** [Makefile:4: a.o] Error 1"])
    assert (verdict["root"]["line"], verdict["sub_domain"]) == (1, "environment")
    assert [each["id"] for each in verdict["symptoms"]] == ["cpp/make-recipe-failed"]


def test_a_jobs_own_scripts_are_no_evidence(diagnose):
    assert diagnose({"train.py": ['RETRY = ["CUDA out of memory"]']})["root"] is None


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Training finished", 0),
        (
            PREEMPTED,
            10,
        ),
        ("srun: error: Node failure on gpu07", 11),
        (OOM, 12),
        (WATCHDOG, 13),
        ("", 13),
    ],
)
def test_the_exit_code_is_the_recovery(errkb, text, status):
    assert errkb("diagnose", "--exit-code", stdin=text, status=None).returncode == status
    assert errkb("diagnose", stdin=text, status=None).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["absent"], "absent: No such file"),
        (["--since", "yesterday"], '"yesterday" is not a time'),
        (["--since", "2025-03-07", "--until", "2025-03-06"], "before the start"),
        (["--nodes", "gpu[01-"], "is not a list of nodes"),
    ],
)
def test_bad_arguments(errkb, arguments, complaint):
    assert complaint in errkb("diagnose", *arguments, status=2).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_other_encodings_and_line_ends(errkb, encoding):
    text = "\r\n".join(["开始训练", *traceback(LOST, "[rank0]: "), *traceback(OOM, "[rank1]: ")])
    verdict = errkb.json("diagnose", stdin=text.encode(encoding))
    assert (verdict["root"]["line"], verdict["ranks"]) == (9, [1])


def test_a_logs_control_characters_do_not_reach_the_terminal(errkb):
    assert "\x07" not in errkb("diagnose", stdin="OddError: \x07\x1b]0;title\x07 here").out


def test_the_rank_in_every_disagreement_is_the_odd_one(diagnose):
    def mismatch(rank, other):
        return (
            f"[rank{rank}]: RuntimeError: DDP expects same model across all ranks, but Rank {rank} "
            f"has 4 params, while rank {other} has inconsistent 6 params."
        )

    assert diagnose([mismatch(0, 2), mismatch(1, 2), mismatch(2, 0)])["ranks"] == [2]
    assert diagnose([mismatch(0, 1), mismatch(1, 0)])["ranks"] == []


def test_a_traceback_does_not_take_the_time_of_the_step_before_it(diagnose):
    steps = [f"2025-03-06 12:00:00 [rank {rank}] INFO step 5 loss=1.5" for rank in range(3)]
    error = "RuntimeError: Timed out waiting 14000ms for recv operation to complete"
    verdict = diagnose(steps + traceback(error, "[rank0]: ") + traceback(error, "[rank2]: "))
    assert (verdict["sub_domain"], verdict["ranks"]) == ("desync", [1])


def test_reports_of_several_nodes_in_one_file(diagnose):
    def section(node, pauses):
        return [f"=== {node} eth2 ===", "NIC statistics:", f"     rx_prio3_pause: {pauses}"]

    counters = section("a1", 5) + section("a2", 70) + section("a1", 6) + section("a2", 900_000)
    assert diagnose({"out.log": [WATCHDOG], "counters": counters})["ports"] == ["a2/eth2"]
    xid = "a1: [ 90.25] NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus."
    assert diagnose({"all": [xid]})["nodes"] == ["a1"]
    assert diagnose({"all": [xid, "a1: [700000.5] eth2: renamed"]})["nodes"] == ["a2"]


def test_nodes_are_compared_where_lines_have_no_ranks(diagnose):
    timeout = "NCCL watchdog thread detected timeout: WorkNCCL(OpId=412, Timeout(s)=1800)"
    logs = {f"gpu{n}.log": ["step 5 loss=1.5", *[timeout] * (n != 4)] for n in range(9)}
    logs["gpu77/dmesg"] = ["[ 90.25] NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus."]
    verdict = diagnose(logs)
    assert (verdict["sub_domain"], verdict["nodes"]) == ("desync", ["gpu4"])


@pytest.mark.parametrize(
    ("lines", "state"),
    [
        (
            ["Training finished", "Exception ignored in: <function f>", *traceback("OddError: x")],
            "succeeded",
        ),
        ([*traceback("OddError: x"), "retrying", "Training finished"], "succeeded"),
        ([*traceback(OOM), "Job finished"], "failed"),
        (
            [
                PREEMPTED,
                "2025-03-06 12:00:20 step 9 loss=1.5",
            ],
            "preempted",
        ),
    ],
)
def test_what_follows_an_error_decides_whether_it_was_survived(diagnose, lines, state):
    assert diagnose(lines)["terminal_state"] == state


def test_steps_that_were_buffered_show_no_survival(diagnose):
    lines = [*traceback(OOM), "step 9 loss=1.5", "srun: error: a1: task 0: Exited with exit code 1"]
    assert diagnose(lines)["sub_domain"] == "gpu_memory"

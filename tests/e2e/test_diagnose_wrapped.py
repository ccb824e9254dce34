"""A job's verdict is the same in an archive, or in a container runtime's or a logger's wrapping."""

import gzip
import json
import shutil

import pytest
from cluster import HANG, Cluster
from test_diagnose_logs import LOST, OOM, traceback


def essence(verdict):
    root = verdict["root"]
    return root["id"], root["line"], verdict["sub_domain"], verdict["ranks"], verdict["nodes"]


def stamp(second):
    return f"2025-03-06T12:{second // 60:02}:{second % 60:02}.123456789Z"


def docker(line, second=0):
    return json.dumps({"log": line + "\n", "stream": "stderr", "time": stamp(second)})


def cri(line, second=0):
    return f"{stamp(second)} stderr F {line}"


def logger(line, second=0, **fields):
    return json.dumps({"time": stamp(second), "level": "info", "message": line, **fields})


def failed_job(errkb, seed):
    cluster = Cluster(errkb, seed, node_count=8)
    cluster.train()
    cluster.raise_error(cluster.culprit, OOM)
    cluster.time_out(rank for rank in cluster.ranks if rank != cluster.culprit)
    return cluster


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("wrap", [docker, cri, logger])
def test_wrapping_changes_nothing(errkb, seed, wrap):
    cluster = failed_job(errkb, seed)
    plain = cluster.verdict()
    assert plain["ranks"] == [cluster.culprit]
    cluster.files = {name: [wrap(line) for line in lines] for name, lines in cluster.files.items()}
    wrapped = cluster.verdict()
    assert essence(wrapped) == essence(plain)
    assert wrapped["symptoms"] == plain["symptoms"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_a_bundle_is_read_as_its_folder(errkb, seed, kind):
    cluster = Cluster(errkb, seed, node_count=8)
    cluster.train()
    cluster.time_out()
    cluster.xid(cluster.node, HANG, 79, "GPU has fallen off the bus.")
    cluster.add("train.py", f'raise RuntimeError("{OOM}")')
    plain = cluster.verdict()
    assert plain["nodes"] == [cluster.node]
    syslog = errkb.folder / "job/syslog" / cluster.node
    syslog.with_suffix(".gz").write_bytes(gzip.compress(syslog.read_bytes()))
    syslog.unlink()
    bundle = errkb.folder / shutil.make_archive("bundle", kind, ".", "job")
    verdict = errkb.json("diagnose", bundle.name)
    assert essence(verdict) == essence(plain)
    assert verdict["root"]["file"].startswith(f"{bundle.name}!job/syslog/{cluster.node}")
    assert essence(errkb.json("diagnose", stdin=bundle.read_bytes())) == essence(plain)


def test_a_loggers_fields_name_the_rank_and_node(errkb):
    lines = [
        logger(
            "step failed",
            level="error",
            rank=rank,
            hostname=f"gpu-{rank}",
            exc_info="\n".join(traceback(OOM if rank == 2 else LOST)),
        )
        for rank in range(4)
    ]
    verdict = errkb.json("diagnose", stdin="\n".join(lines))
    assert essence(verdict) == ("cuda/out-of-memory", 3, "gpu_memory", [2], ["gpu-2"])


def test_an_unknown_error_is_quoted_by_its_message(errkb):
    lines = [logger("loading the plan"), logger("the plan has no stages", 1, level="error")]
    root = errkb.json("diagnose", stdin="\n".join(lines))["root"]
    assert (root["id"], root["line"], root["text"]) == (None, 2, "the plan has no stages")


@pytest.mark.parametrize("wrap", [docker, cri, logger])
def test_the_envelopes_time_stands_in_for_the_programs(errkb, wrap):
    lines = [wrap(line, 0) for line in traceback(OOM)]
    lines += [wrap(line, 600) for line in traceback("OSError: [Errno 28] No space left on device")]
    early, late = (
        errkb.json("diagnose", bound, "2025-03-06T12:05", stdin="\n".join(lines))["root"]["line"]
        for bound in ("--until", "--since")
    )
    assert (early, late) == (4, 8)

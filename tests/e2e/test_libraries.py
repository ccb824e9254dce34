"""What errkb counts on in Hyperscan, PCRE2, RE2 and libarchive, where machines differ."""

import random
import subprocess

import pytest
from capping import cap
from conftest import record
from serving import OUT_OF_MEMORY

pytestmark = pytest.mark.unsanitized
LINE = "queue mail is full\n"


@pytest.fixture
def stand_in(errkb, monkeypatch):
    """Puts a C function before a library's own, for the commands that follow."""

    def preload(source):
        library = errkb.folder / "stand-in.so"
        command = ["cc", "-shared", "-fPIC", "-o", library, "-xc", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        monkeypatch.setenv("LD_PRELOAD", str(library))

    return preload


def cached_files(errkb):
    return set((errkb.folder / "cache").rglob("*.errkb-cache"))


def test_a_cpu_that_hyperscan_cannot_use_is_named(errkb, stand_in):
    stand_in("int hs_valid_platform(void) { return -11; /* HS_ARCH_ERROR */ }")
    assert "this CPU lacks vector instructions" in errkb("match", LINE, status=2).err


@pytest.mark.heavy
def test_under_another_hyperscan_the_catalog_is_compiled_anew_and_kept(errkb, stand_in):
    expected = errkb.ids(OUT_OF_MEMORY)
    assert not cached_files(errkb)
    stand_in('const char* hs_version(void) { return "5.4.2 of another maker"; }')
    assert errkb.ids(OUT_OF_MEMORY) == expected
    kept = cached_files(errkb)
    assert kept and errkb.ids(OUT_OF_MEMORY) == expected and cached_files(errkb) == kept


@pytest.mark.parametrize(
    "source",
    [
        "#include <string.h>\n#include <sys/utsname.h>\n"
        'int uname(struct utsname* it) { strcpy(it->machine, "another"); return 0; }',
        'const char* hs_version(void) { return "another"; }',
    ],
    ids=["architecture", "library"],
)
def test_machines_that_share_a_cache_do_not_take_each_others_code(errkb, stand_in, source):
    errkb("import", "--no-builtin", errkb.write("record.json", record()))
    first = cached_files(errkb)
    stand_in(source)
    assert errkb.ids(LINE, "--no-builtin") == ["app/queue-full"]
    assert len(cached_files(errkb) - first) == len(first) > 0


def test_a_cpu_without_avx2_finds_the_same(errkb, stand_in):
    expected = errkb.ids(OUT_OF_MEMORY)
    stand_in("int hs_populate_platform(void* zeroed) { return 0; }")
    assert errkb.ids(OUT_OF_MEMORY) == expected and not cached_files(errkb)


def test_where_no_jit_is_allowed_the_hits_and_the_limit_stay(errkb, stand_in):
    errkb.add(record(regex=r"queue (?!junk)(?P<queue>\w+) is full|(a+)+(?<!a)b"))
    log = OUT_OF_MEMORY + "a" * 60 + "b\nqueue junk is full\n" + "x " * 20_000 + LINE
    expected = errkb("scan", "--format", "jsonl", stdin=log)
    assert '"queue":"mail"' in expected.out and "step limit" in expected.err
    stand_in("int pcre2_jit_compile_8(void* code, unsigned options) { return -48; /* NOMEMORY */ }")
    done = errkb("scan", "--format", "jsonl", stdin=log)
    assert (done.out, done.err) == (expected.out, expected.err)


def test_automata_that_outgrow_their_memory_stay_small_and_silent(errkb):
    cap(errkb, memory_mib=200)
    errkb.add(*(record(f"app/{n}", rf"a[ab]{{{20 + n}}}c") for n in range(40)))
    line = "".join(random.Random(1).choices("ab", k=60_000)) + "a" * 60 + "c\n"
    done = errkb("scan", "--no-builtin", "--format", "jsonl", "-j1", stdin=line)
    assert (done.out.count("\n"), done.err) == (40, "")


def test_no_program_is_run_to_unpack_a_file(errkb, monkeypatch):
    magics = {"lzop": b"\x89LZO\0\r\n\x1a\n", "lrzip": b"LRZI\0\6", "grzip": b"GRZipII\0\2\4:)"}
    for program, magic in magics.items():
        (errkb.folder / errkb.write(f"bin/{program}", "#!/bin/sh\n: > sprung\n")).chmod(0o755)
        errkb.write(f"logs/{program}", magic + bytes(100))
    errkb.write("logs/plain", OUT_OF_MEMORY)
    monkeypatch.setenv("PATH", str(errkb.folder / "bin"))
    assert "logs/plain" in errkb("scan", "logs", status=None).out
    assert not (errkb.folder / "sprung").exists()

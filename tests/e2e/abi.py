"""Records the ABI of errkb.h with abidw, and holds a later header to a record with abidiff.

Both read a stand-in library that is made from the header, so a record does not depend on the
compiler or on what lies behind the handles. test_install.py ties the real library to the header.
"""

import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

PROTOTYPE = re.compile(r"^ERRKB_API\b[^;]*", re.M)
# Callers put these in arrays, so they cannot grow.
FIXED_STRUCTS = {"errkb_source"}
PORTABLE = ["--no-architecture", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs"]


def record(header):
    bodies = [each + " { __builtin_trap(); }\n" for each in PROTOTYPE.findall(header)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "errkb.c").write_text(header + "".join(bodies))
        build = ["gcc", "-g", "-shared", "-fPIC", "-nostdlib", "errkb.c", "-o", "errkb.so"]
        subprocess.run(build, cwd=folder, check=True)
        return subprocess.check_output(["abidw", *PORTABLE, "errkb.so"], cwd=folder, text=True)


def drop_growth(old, new):
    """Takes out of `new` what the header allows: more enumerators, and fields past the old end.

    A field in the old padding stays in, as `struct_size` could not tell whether a caller has it.
    """
    for before in old.iterfind(".//class-decl[@size-in-bits]"):
        name, size = before.get("name"), before.get("size-in-bits")
        after = new.find(f".//class-decl[@name='{name}'][@size-in-bits]")
        if after is None or name in FIXED_STRUCTS or int(after.get("size-in-bits")) < int(size):
            continue
        after.set("size-in-bits", size)
        for field in after.findall("data-member"):
            if int(field.get("layout-offset-in-bits")) >= int(size):
                after.remove(field)
    known = {value.get("name") for value in old.iter("enumerator")}
    for values in new.iter("enum-decl"):
        for value in values.findall("enumerator"):
            if value.get("name") not in known:
                values.remove(value)


def breaks(recorded, header):
    """What abidiff finds that would stop a program written against the record, or ""."""
    new = ElementTree.fromstring(record(header))
    drop_growth(ElementTree.fromstring(recorded), new)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "old.xml").write_text(recorded)
        Path(folder, "new.xml").write_bytes(ElementTree.tostring(new))
        # A renamed field is "harmless" to a binary, but its source no longer compiles.
        command = ["abidiff", "--harmless", "--no-added-syms", "old.xml", "new.xml"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode & 3 == 0, done.stderr
    return done.stdout if done.returncode else ""

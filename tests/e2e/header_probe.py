"""Holds ctypes declarations to a C header, with the C compiler as the judge.

The header's text gives only the names of things. Their types, layouts and values come from a
program that includes it.
"""

import ctypes
import enum
import os
import re
import subprocess

# Spells a C type as the ctypes expression that passes it correctly.
SPELLER = r"""
#include <errkb.h>
#include <cstdio>
#include <string>
#include <type_traits>
using std::string;
template <class T> struct Spelling {
  static_assert(std::is_enum_v<T> && sizeof(T) == sizeof(int), "a type that the probe lacks");
  static string get() { return "c_int"; }
};
template <class T> string spell() { return Spelling<std::remove_cv_t<T>>::get(); }
#define SPELL(T, text) template <> struct Spelling<T> { static string get() { return text; } };
template <class T> struct Spelling<T*> {
  static string get() { return "POINTER(" + spell<T>() + ")"; }
};
template <class R, class... P> struct Spelling<R(P...)> {
  static string get() { return "(" + (spell<R>() + ... + (", " + spell<P>())) + ",)"; }
};
template <class R, class... P> struct Spelling<R (*)(P...)> {
  static string get() { return "CFUNCTYPE" + spell<R(P...)>(); }
};
SPELL(void, "None") SPELL(double, "c_double") SPELL(int, "c_int") SPELL(unsigned, "c_uint")
SPELL(int64_t, "c_int64") SPELL(uint64_t, "c_uint64") SPELL(uint8_t, "c_uint8")
SPELL(void*, "c_void_p") SPELL(const void*, "c_void_p")
SPELL(const char*, "c_char_p") SPELL(char*, "Chars")
"""


def class_name(c_name):
    return c_name.removeprefix("errkb_").title().replace("_", "")


def names_in(header):
    text = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    field = re.compile(r"(\w+)\s*(?:\[\w+\])?\s*[;,]")
    structs = re.findall(r"typedef struct (\w+)\s*(?:\{(.*?)\})?\s*\w+;", text, re.S)
    enums = re.findall(r"typedef enum (\w+)\s*\{(.*?)\}", text, re.S)
    return (
        re.findall(r"^ERRKB_API\b[^;(]*?(\w+)\(", text, re.M),
        {name: field.findall(body) for name, body in structs},
        {name: re.findall(r"(ERRKB_\w+)", body) for name, body in enums},
    )


def facts_of(header, folder):
    """By the name of each function, struct, field and enumerator: a Python expression."""
    functions, structs, enums = names_in(header)
    facts = {name: f"spell<decltype({name})>()" for name in functions}
    for name, fields in structs.items():
        facts[name] = f"std::to_string(sizeof({name}))" if fields else 'string("0")'
        for field in fields:
            offset = f"std::to_string(offsetof({name}, {field}))"
            facts[f"{name}.{field}"] = f'{offset} + ", " + spell<decltype({name}::{field})>()'
    for name, values in enums.items():
        facts |= {f"{name}.{value}": f"std::to_string({value})" for value in values}
    (folder / "errkb.h").write_text(header)
    (folder / "probe.cpp").write_text(
        SPELLER
        + "".join(f'SPELL({name}, "{class_name(name)}")\n' for name in structs)
        + "int main() {\n"
        + "".join(f'printf("{key} %s\\n", ({value}).c_str());\n' for key, value in facts.items())
        + "}\n"
    )
    subprocess.run(["c++", "-std=c++17", "-I.", "probe.cpp", "-o", "probe"], cwd=folder, check=True)
    printed = subprocess.run([folder / "probe"], capture_output=True, text=True, check=True).stdout
    return dict(line.split(" ", 1) for line in printed.splitlines())


def declared_in(module, enums):
    """The same facts, as values."""
    declared = {f"errkb_{name}": types for name, types in module.FUNCTIONS.items()}
    for title, kind in vars(module).items():
        if not isinstance(kind, type) or kind.__module__ != module.__name__:
            continue
        name = "errkb" + re.sub(r"[A-Z]", lambda capital: "_" + capital[0].lower(), title)
        if issubclass(kind, ctypes.Structure):
            declared[name] = ctypes.sizeof(kind)
            for field, field_type in getattr(kind, "_fields_", ()):
                declared[f"{name}.{field}"] = (getattr(kind, field).offset, field_type)
        elif issubclass(kind, enum.Enum):
            prefix = os.path.commonprefix(enums.get(name, [])).rpartition("_")[0]
            declared |= {f"{name}.{prefix}_{member.name}": member.value for member in kind}
    return declared


def agrees(expected, declared):
    if isinstance(expected, tuple):
        same_length = isinstance(declared, tuple) and len(expected) == len(declared)
        return same_length and all(map(agrees, expected, declared))
    if hasattr(expected, "_argtypes_") and hasattr(declared, "_argtypes_"):
        # A callback keeps text that comes with a length as a pointer.
        return agrees(
            (expected._restype_, *expected._argtypes_),
            (
                declared._restype_,
                *(it.__base__ if it.__name__ == "Chars" else it for it in declared._argtypes_),
            ),
        )
    return expected == declared


def disagreements(header, module, folder):
    """By name, what the header calls for; None for what it does not have."""
    facts = facts_of(header, folder)
    declared = declared_in(module, names_in(header)[2])
    found = dict.fromkeys(declared.keys() - facts.keys())
    for name, expression in facts.items():
        try:
            is_same = agrees(eval(expression, vars(ctypes) | vars(module)), declared[name])
        except (KeyError, NameError):
            is_same = False
        if not is_same:
            found[name] = expression
    return found

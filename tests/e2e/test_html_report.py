"""The page that `scan --format html` writes, as a reader meets it in Chromium."""

import base64
import hashlib
import re
import subprocess

import pytest
from browser import Browser
from conftest import record

# WebDriver's codes for keys.
RIGHT, SHIFT, ESCAPE, ENTER = "\ue014", "\ue008", "\ue00c", "\ue007"

QUEUE, DISK, CACHE = "app/queue-full", "storage/disk-slow", "app/cache-cold"
RECORDS = [
    record(
        QUEUE,
        root_cause="The consumer is too slow.",
        root_cause_zh="消费者太慢。",
        workarounds=[
            {
                "action": "Add a consumer",
                "action_zh": "增加消费者",
                "how": "scale {{queue}}",
                "success_rate": 0.7,
            }
        ],
        dead_ends=[{"action": "Restart the producer", "why_fails": "It fills up again."}],
    ),
    record(DISK, r"disk \w+ is slow", severity="warning"),
    record(CACHE, r"cache \w+ is cold"),
]
LOG = (
    "2025-03-01 10:00:00 队列 queue mail is full, sadly\n" * 4
    + "2025-03-03 10:00:00 disk sda is slow\n" * 2
    + "2025-03-05 10:00:00 queue mail is full\n"
    + "2025-03-05 10:00:00 cache users is cold\n"
    + "2025-03-05 10:00:00 ERROR flux capacitor 7 failed to charge\n"
)

# No spaces or slashes, so that each can be a capture, a part of an id and a file name.
ATTACKS = [
    "<script>window.ran=1<\\script>",
    '"><img\tsrc=x.png\tonerror=window.ran=1>',
    "'><svg\tonload=window.ran=1>",
    "<iframe\tsrc=x.html>",
    "<style>@import'x.css';",
    "<!--&lt;&#60;",
]
BREAKOUT = "</pre></title></option></script><script>window.ran=1</script><img src=x.png>"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium = Browser(tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


def report(errkb, *arguments, status=0):
    """The path of the page for the given logs and the test's own records."""
    done = errkb("scan", "--no-builtin", "--format", "html", *arguments, status=status)
    return errkb.folder / errkb.write("report.html", done.stdout)


def usual_report(errkb, *arguments):
    errkb.add(*RECORDS)
    return report(errkb, *arguments, errkb.write("app.log", LOG))


def shown(browser):
    return browser.texts("#known .id")


def charted(browser):
    """The hits in each column that has any, from the tooltips; the bars must agree."""
    columns = browser.run(
        """return [...document.querySelectorAll(".column")].map((column) => [
             column.querySelector("title").textContent.split(" · ")[1],
             [...column.querySelectorAll(".bar")].some((bar) => bar.getBBox().height > 0)])"""
    )
    assert all((hits != "0") == has_bar for hits, has_bar in columns)
    return [int(hits.replace(",", "")) for hits, has_bar in columns if has_bar]


def test_the_same_logs_give_the_same_page(errkb):
    first = usual_report(errkb).read_bytes()
    assert report(errkb, "app.log").read_bytes() == first


def test_the_policy_allows_only_the_pages_own_styles_and_scripts(errkb):
    page = usual_report(errkb).read_text(encoding="utf-8")
    policy = re.search(r'Content-Security-Policy" content="([^"]*)"', page)[1]
    expected = ["default-src 'none'", "base-uri 'none'", "form-action 'none'"]
    for element in ("style", "script"):
        texts = re.findall(f"<{element}>(.*?)</{element}>", page, re.DOTALL)
        hashes = (base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in texts)
        expected.append(f"{element}-src " + " ".join(f"'sha256-{h.decode()}'" for h in hashes))
    assert policy.split("; ") == expected


@pytest.mark.heavy
class TestInChromium:
    def test_it_tells_what_when_where_and_what_to_do_without_scripts(self, errkb, browser):
        browser.open(usual_report(errkb), scripts=False)
        assert browser.texts("h1") == ["3 known errors, seen 8 times"]
        assert shown(browser) == [QUEUE, DISK, CACHE]
        assert browser.texts("#known .total") == ["5", "2", "1"]
        assert charted(browser) == [4, 2, 2]
        assert set(browser.texts(".line mark")) == {"queue mail is full"}
        assert browser.texts(".filters") == []
        text = browser.find("#known .finding").text
        for part in (
            "2025-03-01 10:00 – 2025-03-05 10:00",
            "app.log:1",
            "The consumer is too slow.",
            "est. 70%",
            "scale mail",
            "Restart the producer",
        ):
            assert part in text

    def test_it_speaks_chinese(self, errkb, browser):
        browser.open(usual_report(errkb, "--lang", "zh"))
        assert browser.find("html").get_attribute("lang") == "zh-Hans"
        for part in ("发现 3 种已知错误", "消费者太慢。", "增加消费者", "估计成功率 70%"):
            assert part in browser.find("body").text

    def test_it_follows_the_colour_scheme(self, errkb, browser):
        page = usual_report(errkb)
        for dark in (False, True):
            browser.open(page, dark=dark)
            colour = browser.find("body").value_of_css_property("background-color")
            assert (int(re.search(r"\d+", colour)[0]) < 128) == dark

    @pytest.mark.parametrize("policy", [True, False], ids=["as written", "by escaping alone"])
    def test_hostile_text_is_shown_and_does_nothing(self, errkb, browser, policy):
        def hostile(*fields):
            return {field: f"{field} {BREAKOUT}" for field in fields}

        links = ["https://example.org/a?b=1&c=2", 'https://example.org/"onfocus="window.ran=1']
        not_links = ["javascript:window.ran=1", "data:text/html,x", "//example.org", BREAKOUT]
        fields = hostile("signature", "root_cause", "verification_tier")
        fix = hostile("action", "how", "risk", "condition")
        dead_end = hostile("action", "why_fails")
        name = '"><img>/<svg>'
        advice = {"workarounds": [fix], "dead_ends": [dead_end], "sources": links + not_links}
        errkb.add(record(name, r"queue (?P<queue>.+) is full", **fields, **advice))
        for attack in ATTACKS:
            errkb.write(f"logs/{attack}", f"2025-03-01 10:00:00 queue {BREAKOUT} is full\n")
        errkb.write("logs/other", f"ERROR flux capacitor failed {BREAKOUT}\n")
        page = report(errkb, "--no-redact", "logs", "missing<img src=x.png>", status=2)

        browser.open(page, policy=policy)
        browser.run("for (const part of document.querySelectorAll('details')) part.open = true")
        text = browser.texts("main")[0]
        for part in (*fields.values(), *fix.values(), *dead_end.values(), *ATTACKS, *not_links):
            assert part in text
        assert set(browser.texts(".captures code")) == {BREAKOUT}
        assert BREAKOUT in browser.texts("#unknown .line")[0]
        assert "missing<img src=x.png>" in browser.texts(".notice.error")[0]
        assert browser.texts('a:not([href^="#"])') == links
        browser.find("[name=text]").send_keys("<img")
        assert shown(browser) == [name]

        assert browser.run("return window.ran") is None
        assert not browser.run(
            """return document.querySelector("main :is(img, iframe, script, style)") !== null ||
                 [...document.querySelectorAll("*")].some((element) =>
                   element.getAttributeNames().some((name) => name.startsWith("on")))"""
        )
        assert browser.requests() == [page.resolve().as_uri()]
        assert browser.complaints() == []

    def test_characters_that_hide_or_reorder_text_are_spelled_out(self, errkb, browser):
        errkb.add(*RECORDS)
        log = errkb.write("a\nb\u200b\u202egol.exe", "queue x\u2066y\x7f is full\n")
        browser.open(report(errkb, "--no-redact", log))
        assert browser.texts(".files bdi") == [r"a\x0ab\u200b\u202egol.exe"]
        assert browser.texts(".line mark") == [r"queue x\u2066y\x7f is full"]

    @pytest.mark.parametrize("start", ["", "-x ", "[main] "])
    def test_the_command_for_an_unknown_line_passes_it_on_unharmed(self, errkb, browser, start):
        line = start + r"""ERROR flux failed: it's $(touch ran) `touch ran` \'; touch ran; "[x]"""
        errkb.add(*RECORDS)
        browser.open(report(errkb, "--no-redact", errkb.write("app.log", line), status=None))
        browser.find("#unknown summary").send_keys(ENTER)
        (command,) = browser.texts("#unknown .command")
        stand_in = 'errkb() { if [ $# = 2 ]; then printf "%s\\n" "$2"; else cat; fi; }; '
        subprocess.run(["sh", "-c", stand_in + command], stdin=subprocess.DEVNULL, check=True)
        assert (errkb.folder / "draft.json").read_text() == line + "\n"
        assert not (errkb.folder / "ran").exists()

    def test_the_lists_and_the_chart_follow_the_filters(self, errkb, browser):
        browser.open(usual_report(errkb))
        browser.choose("domain", "app")
        assert (shown(browser), charted(browser)) == ([QUEUE, CACHE], [4, 2])
        browser.find("[name=text]").send_keys("CONSUMER mail")
        assert (shown(browser), charted(browser)) == ([QUEUE], [4, 1])
        assert browser.texts(".status") == ["Showing 1 of 4"]
        browser.choose("severity", "warning")
        assert (shown(browser), charted(browser)) == ([], [])
        assert len(browser.texts(".none-left")) == 2
        browser.find("[name=reset]").click()
        assert (shown(browser), charted(browser)) == ([QUEUE, DISK, CACHE], [4, 2, 2])
        browser.find("[name=text]").send_keys("capacitor")
        assert (shown(browser), len(browser.texts("#unknown .template"))) == ([], 1)
        assert browser.complaints() == []

    def test_a_time_is_picked_with_the_pointer_or_the_keys(self, errkb, browser):
        browser.open(usual_report(errkb))
        first, middle, last = browser.driver.find_elements("css selector", ".column:has(.bar)")
        browser.drag(last, last)
        assert shown(browser) == [QUEUE, CACHE]
        assert browser.texts("#known .in-range") == ["1", "1"]
        assert len(browser.texts("#unknown .template")) == 1
        browser.drag(middle, first)
        assert shown(browser) == [QUEUE, DISK]
        assert browser.texts("#unknown .template") == []
        plot = browser.find(".plot")
        plot.send_keys(ESCAPE)
        assert shown(browser) == [QUEUE, DISK, CACHE]
        plot.send_keys(RIGHT, SHIFT, RIGHT)
        assert (shown(browser), len(browser.texts(".picked"))) == ([QUEUE], 2)

    def test_a_baseline_shows_what_is_new_growing_and_gone(self, errkb, browser):
        errkb.add(*RECORDS)
        old = errkb.write("old.log", "queue mail is full\ndisk sda is slow\n")
        baseline = errkb.write("old.json", errkb.json("scan", "--no-builtin", "--summary", old))
        log = errkb.write("new.log", "queue mail is full\n" * 50 + "cache users is cold\n")
        browser.open(report(errkb, "--baseline", baseline, log, status=None))
        assert browser.texts(".changes li") == [f"{CACHE} 1", f"{QUEUE} 1 → 50", f"{DISK} was 1"]
        for trend, ids in (("new", [CACHE]), ("new growing", [QUEUE, CACHE]), ("growing", [QUEUE])):
            browser.choose("trend", trend)
            assert shown(browser) == ids
        browser.find(".changes a").click()
        assert CACHE in browser.texts(".finding[open] .id")

    @pytest.mark.parametrize(
        ("times", "columns"),
        [
            ([], []),
            ([""], []),
            (["2025-03-01 10:00:00", "2025-03-01 10:00:00"], [2]),
            (["2001-01-01 00:00:00", "2025-03-01 10:00:00"], [1, 1]),
        ],
        ids=["no hits", "no times", "one bucket", "years apart"],
    )
    def test_the_chart_copes_with_any_times(self, errkb, browser, times, columns):
        errkb.add(*RECORDS)
        log = errkb.write("app.log", "".join(f"{time} queue mail is full\n" for time in times))
        browser.open(report(errkb, log, status=0 if times else 1))
        assert charted(browser) == columns
        assert (browser.texts("h1") == ["No known errors found"]) == (not times)
        assert browser.complaints() == []

    def test_long_lines_and_names_fit_a_phone(self, errkb, browser):
        errkb.add(record("x" * 90 + "/" + "y" * 90, root_cause="z" * 500))
        line = "2025-03-01 10:00:00 " + "前" * 9000 + " queue mail is full " + "w" * 9000
        browser.open(report(errkb, "--no-redact", errkb.write("n" * 200, line)), width=360)
        assert browser.texts(".line mark") == ["queue mail is full"]
        assert "\ufffd" not in browser.texts("main")[0]
        assert not browser.scrolls_sideways()

    def test_a_filter_finds_a_record_in_the_folded_rest(self, errkb, browser):
        numbers = range(100, 160)
        errkb.add(*(record(f"app/fault-{n}", f"widget fault {n} seen") for n in numbers))
        log = "".join(f"widget fault {n} seen\n" * (160 - n) for n in numbers)
        browser.open(report(errkb, errkb.write("app.log", log)))
        assert browser.texts("#known .more > summary") == ["40 more"]
        browser.find("[name=text]").send_keys("fault-159")
        assert shown(browser) == ["app/fault-159"]

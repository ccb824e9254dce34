"""The page of `errkb serve`, as a reader meets it in Chromium."""

import io
import re
import tarfile

import pytest
from browser import Browser
from conftest import record
from serving import OUT_OF_MEMORY, TOKEN, eventually, serving, tar_gz
from test_serve import CHINESE, failed_job

pytestmark = pytest.mark.heavy

# WebDriver's codes for keys.
TAB, ENTER, CONTROL = "\ue004", "\ue007", "\ue009"

HOSTILE = (
    "</style><script>window.ran=1</script><img src=x.png onerror=window.ran=1>"
    "\"'><svg onload=window.ran=1><iframe src=x.html>&lt;<!--"
)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    opened = Browser(tmp_path_factory.mktemp("profile"))
    yield opened
    opened.close()


class Page:
    def __init__(self, browser, service, query="", **options):
        self.browser, self.find = browser, browser.find
        browser.open(service.url + query, **options)

    def text(self, selector):
        return " ".join(self.browser.texts(selector))

    def wait_for(self, selector, text):
        eventually(lambda: text in self.text(selector))

    def press(self, *keys):
        self.browser.driver.switch_to.active_element.send_keys(*keys)

    def focus(self):
        return self.browser.run("return document.activeElement.id")

    def fill(self, field, text):
        self.browser.run("arguments[0].value = arguments[1]", self.find(field), text)

    def paste(self, text):
        self.fill("#log", text)
        self.find("#submit").click()

    def search(self, words):
        self.fill("#query", words)
        self.find("#query").send_keys(ENTER)

    def choose(self, *paths):
        self.find("#files").send_keys("\n".join(map(str, paths)))

    def drop(self, path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            event = {"type": kind, "x": 300, "y": 300, "data": data}
            self.browser.driver.execute_cdp_cmd("Input.dispatchDragEvent", event)


@pytest.fixture
def service(errkb):
    with serving(errkb, "--max-body", "1") as started:
        yield started


def test_a_pasted_log_gets_its_verdict_by_keyboard_alone(errkb, service, browser):
    page = Page(browser, service)
    eventually(lambda: page.focus() == "log")
    page.press("starting", ENTER, OUT_OF_MEMORY.strip())
    page.press(CONTROL, ENTER)
    root = errkb.json("diagnose", stdin=OUT_OF_MEMORY)["root"]
    page.wait_for("#result", root["signature"])
    assert OUT_OF_MEMORY[slice(*root["span"])] in browser.texts("#result mark")
    assert page.focus() == "result"
    page.find("#result > details > summary").send_keys(ENTER)
    page.wait_for("#result > details > div", root["id"])

    page.find("#query").send_keys("")
    reached = []
    for _ in range(6):
        page.press(TAB)
        reached.append(page.focus())
    assert reached == ["", "language", "log", "submit", "choose", "environment"]
    assert browser.complaints() == []
    assert {address.startswith(service.url) for address in browser.requests()} == {True}


def test_a_few_words_find_their_record(errkb, service, browser):
    errkb.add(record(signature="the mail queue overflows"))
    page = Page(browser, service)
    page.paste("the mail queue overflows")
    page.wait_for("#result > details > div", "app/queue-full")


def test_files_folders_and_bundles_name_the_culprit(errkb, service, browser):
    job = failed_job(errkb)
    folder = errkb.folder / "job"
    bundle = errkb.folder / errkb.write("job.tar.gz", tar_gz(folder))
    kernel_log = folder / "syslog" / job.node
    for give, place in [
        (lambda page: page.drop(folder), f"job/syslog/{job.node}"),
        (lambda page: page.drop(bundle), f"job.tar.gz!job/syslog/{job.node}"),
        (lambda page: page.choose(bundle), f"job.tar.gz!job/syslog/{job.node}"),
        (lambda page: page.choose(*folder.glob("*.log"), kernel_log), job.node),
    ]:
        page = Page(browser, service)
        give(page)
        page.wait_for("#result .conclusions", job.node)
        assert place in page.text("#result .cited")
        assert "fallen off the bus" in page.text("#result .cited pre")
        assert browser.complaints() == []


def test_paths_of_every_length_survive_the_packing(errkb, service, browser):
    paths = ["日" * 2 + "/" + "a" * length for length in (*range(80, 90), *range(980, 990))]
    Page(browser, service)
    packed = browser.run(
        """return import("/page/bundle.js").then(async ({ tarOf }) => {
             const files = arguments[0].map((path) => ({ path, file: new Blob([path]) }));
             return [...new Uint8Array(await tarOf(files).arrayBuffer())];
           })""",
        paths,
    )
    with tarfile.open(fileobj=io.BytesIO(bytes(packed))) as archive:
        assert archive.getnames() == paths
        assert [archive.extractfile(path).read().decode() for path in paths] == paths


def test_records_are_searched_and_read_in_both_languages(errkb, service, browser):
    errkb.add(record(root_cause="The consumer is slow.", root_cause_zh="消费者太慢。"))
    page = Page(browser, service)
    page.search("app/queue-full")
    page.wait_for("#result summary", "app/queue-full")
    page.find("#result summary").click()
    page.wait_for("#result", "The consumer is slow.")

    page.find("#language").click()
    page.wait_for("#result", "消费者太慢。")
    for again in (False, True):
        page = Page(browser, service) if again else page
        assert page.find("html").get_attribute("lang") == "zh"
        assert all(map(CHINESE.search, browser.texts("[data-word]:not(#language)")))
    page.search("zzzzqqq")
    page.wait_for("#progress", "没有记录")
    assert Page(browser, service, "?lang=en").text("#submit") == "Diagnose"


def test_both_languages_have_every_word(service, browser):
    Page(browser, service)
    english, chinese = browser.run(
        """return import("/page/words.js")
             .then(({ words }) => [words.en, words.zh].map(Object.keys))"""
    )
    used = re.findall(r'data-(?:word|label)="(\w+)"', service.get("/").text)
    assert english == chinese and used and set(used) <= set(english)


@pytest.mark.parametrize("policy", [True, False])
def test_hostile_text_stays_text(errkb, service, browser, policy):
    fixes = [{"action": HOSTILE, "how": HOSTILE + " {{queue}}"}]
    name = "app/<img>?#%2e'\""
    errkb.add(
        record(name, "queue (?P<queue>.+) is full", signature=HOSTILE, root_cause=HOSTILE)
        | {"workarounds": fixes}
    )
    line = f"ERROR queue {HOSTILE} is full"
    file = errkb.folder / errkb.write("<img src=x onerror=window.ran=1>&lang=zh", line)
    page = Page(browser, service, policy=policy)

    def check(selector, text):
        page.wait_for(selector, text)
        assert browser.run("return document.body.querySelector('script, img, svg, iframe')") is None
        assert browser.run("return window.ran") is None

    page.paste(line)
    check("#result pre", line)
    page.choose(file)
    check("#result .cited", file.name)
    page.search(HOSTILE)
    check("#progress", HOSTILE)
    page.find("#result summary").click()
    check("#result > details > div", HOSTILE)
    assert browser.complaints() == []
    page.fill("#environment", "<img>")
    page.paste(line)
    check("#trouble", '"<img>" is not NAME=VERSION')


def test_the_policy_stops_markup_that_should_slip_through(service, browser):
    page = Page(browser, service)
    browser.run("document.body.append(Object.assign(new Image(), {src: 'data:image/gif,'}))")
    assert "Content Security Policy" in eventually(browser.complaints)[0]
    refusal = browser.run("try { document.body.innerHTML = '<b>' } catch (e) { return e.name }")
    assert refusal == "TypeError" and page.text("#submit")


def test_refusals_are_shown_and_the_text_is_kept(errkb, browser):
    with serving(errkb, "--max-body", "1") as service:
        page = Page(browser, service)
        page.paste(" ")
        page.wait_for("#trouble", "Paste a log first")
        page.choose(errkb.folder / errkb.write("large.log", "line\n" * 2_000_000))
        page.wait_for("#trouble", "over 1 MiB")
    page.paste(OUT_OF_MEMORY)
    page.wait_for("#trouble", "No answer came")
    assert page.find("#log").get_attribute("value") == OUT_OF_MEMORY


def test_the_token_is_asked_for_once(errkb, browser, monkeypatch):
    monkeypatch.setenv("ERRKB_TOKEN", TOKEN)
    with serving(errkb) as service:
        page = Page(browser, service)
        page.paste(OUT_OF_MEMORY)
        eventually(lambda: page.focus() == "token")
        page.press("not-the-token", ENTER)
        page.wait_for("#trouble", "not this service's token")
        page.press(TOKEN, ENTER)
        page.wait_for("#result mark", "out of memory")
        assert not any(TOKEN in address for address in browser.requests())
        page = Page(browser, service)
        page.search("out of memory")
        page.wait_for("#result", "cuda/out-of-memory")
        assert browser.texts("#unlock") == []


def test_it_is_light_or_dark_and_fits_a_phone(service, browser):
    for dark in (False, True):
        page = Page(browser, service, dark=dark, width=360)
        page.paste("x" * 500 + " " + OUT_OF_MEMORY)
        page.wait_for("#result mark", "out of memory")
        assert not browser.scrolls_sideways()
        ground, ink = (
            int(re.search(r"\d+", page.find(selector).value_of_css_property(name))[0])
            for selector, name in (("html", "background-color"), ("#result pre", "color"))
        )
        assert (ink - ground if dark else ground - ink) > 150

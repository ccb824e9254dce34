"""What a summary's plots draw, read back from matplotlib."""

import io

import errkb as package
import pytest
from conftest import record

pytestmark = [pytest.mark.heavy, pytest.mark.foreign_host]

ODD = r"_app/$\oops{$"


@pytest.fixture
def summarize(errkb):
    import matplotlib

    matplotlib.use("agg")
    from matplotlib import pyplot

    errkb.add(record(), record(ODD, "disk is slow"), record("app/cold", "cache is cold"))
    yield package.KnowledgeBase(errkb.store, builtin=False).summarize
    pyplot.close("all")


def stacks(axes):
    return [[(bar.get_y(), bar.get_height()) for bar in series] for series in axes.containers]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.filterwarnings("error")
def test_the_bars_are_the_counts_and_ids_stay_text(summarize, language):
    summary = summarize(
        "queue a is full\n"
        + "2025-03-01 10:00:00 queue a is full\n" * 3
        + "2025-03-01 10:30:00 disk is slow\n" * 2
        + "2025-03-04 10:00:00 queue a is full\n2025-03-04 10:00:00 cache is cold\n",
        lang=language,
    )
    figure = summary.plot(top=2)
    figure.savefig(io.BytesIO())
    timeline, top = figure.axes
    assert stacks(timeline) == [[(0, 3), (0, 1)], [(3, 2)], [(1, 1)]]
    names = ["app/queue-full", ODD]
    assert [text.get_text() for text in timeline.get_legend().get_texts()][:2] == names
    assert [text.get_text() for text in top.get_yticklabels()] == names
    assert [bar.get_width() for bar in top.patches] == [5, 2]
    if language == "en":
        assert timeline.get_title("left") == "Hits per hour (1 without a time)"


@pytest.mark.parametrize(
    ("last", "step"),
    [("2025-03-01", "minute"), ("2025-05-01", "day"), ("2029-01-01", "month")],
)
def test_columns_widen_with_the_period(summarize, last, step):
    log = f"2025-03-01 10:00:00 queue a is full\n{last} 10:01:00 queue a is full\n"
    axes = summarize(log).plot_timeline()
    assert (axes.get_title("left"), stacks(axes)) == (f"Hits per {step}", [[(0, 1), (0, 1)]])


def test_nothing_to_draw_is_said(summarize):
    figure = summarize("all is well\n").plot()
    assert [axes.texts[0].get_text() for axes in figure.axes] == [
        "No hit has a time in its log",
        "No known errors found",
    ]
    with pytest.raises(ValueError, match="top must be at least 1"):
        summarize("").plot_top(top=0)

"""`ontodoc topics`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ontodoc.cli.common import library_option, main, open_library, say
from ontodoc.errors import NotFoundError
from ontodoc.topics import options
from ontodoc.topics.plot import SUFFIXES, draw, require_matplotlib

if TYPE_CHECKING:
    from ontodoc.topics.compare import Comparison
    from ontodoc.topics.run import Run
    from ontodoc.topics.text_file import TextFile


@main.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("-k", type=click.IntRange(2, options.MAX_TOPICS), help="How many topics.  [default: from the data]")
@click.option(
    "--method",
    "methods",
    type=click.Choice(options.METHODS, case_sensitive=False),
    multiple=True,
    help="clusters (the default), tfidf, lda and cluwords need no download; the others need the 'topics' extra."
    " Repeat it to choose what --compare runs.",
)
@click.option("--format", "format_", type=click.Choice(["table", "json"], case_sensitive=False), default="table")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="The same seed gives the same topics.")
@click.option("--show", is_flag=True, help="Print the library's topics as they stand, without a new run.")
@click.option("--clear", is_flag=True, help="Take the topics out of the library.")
@click.option("--compare", is_flag=True, help="Score methods against each other. Nothing is stored.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the comparison: .png, .svg, .pdf.")
@click.option("--cut", type=click.FloatRange(0, 1, max_open=True), default=options.CUT, help="What global-cut drops.")
@click.option("--splade-model", default=options.SPLADE_MODEL, metavar="NAME|DIR", help="A hub's model, or a folder.")
@click.option("--sentence-model", default=options.SENTENCE_MODEL, metavar="NAME|DIR", help="For --method embedding.")
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="ONTODOC_CACHE",
    show_envvar=True,
    help="Where encodings are kept.  [default: your user's cache folder]",
)
@library_option
def topics(
    file: Path | None,
    methods: tuple[options.Method, ...],
    format_: str,
    show: bool,
    clear: bool,
    compare: bool,
    plot: Path | None,
    folder: Path,
    **settings: Any,
) -> None:
    """Find what a library is about, or a FILE of JSON lines with "id" and "text".

    A library keeps its topics in the graph, in place of the last run's, and assigns later papers to them.

    \b
      ontodoc topics
      ontodoc topics abstracts.jsonl -k 20 --format json
      ontodoc topics --compare --plot coherence.png
    """
    check_usage(click.get_current_context())
    if clear:
        open_library(folder).clear_topics()
        return say("The library has no topics now.")
    if plot:
        require_matplotlib()
    texts = read_file(file) if file else None
    if compare:
        comparison = (texts or open_library(folder)).compare_topics(*methods, **settings)
        for method, cause in comparison.left_out.items():
            say(f"Left out {method}: {cause}")
        click.echo(as_json(comparison) if format_ == "json" else "\n".join(comparison_lines(comparison)))
        if plot:
            draw(comparison, plot)
    else:
        settings["method"] = methods[0] if methods else options.DEFAULT_METHOD
        run = stored_run(folder) if show else new_run(texts, folder, settings)
        click.echo(run_json(run) if format_ == "json" else "\n".join(run_lines(run)))
    if texts and texts.problems:
        raise SystemExit(1)
    return None


def check_usage(context: click.Context) -> None:
    """Refuse what cannot work before the long part begins."""
    values = context.params
    given = {name for name in values if context.get_parameter_source(name) is ParameterSource.COMMANDLINE}
    for action in given & {"show", "clear"}:
        if given - {action, "folder", "format_"}:
            raise click.UsageError(f"--{action} is for a library's stored topics: it takes no FILE and no settings.")
    if not values["compare"] and (values["plot"] or len(values["methods"]) > 1):
        raise click.UsageError("--plot, and more than one --method, go with --compare.")
    if values["plot"] and values["plot"].suffix.lower() not in SUFFIXES:
        raise click.UsageError(f"The plot's name must end in one of {', '.join(SUFFIXES)}.")


def read_file(file: Path) -> "TextFile":
    from ontodoc.topics.text_file import read_texts

    texts = read_texts(file)
    for problem in texts.problems:
        say(problem)
    return texts


def stored_run(folder: Path) -> "Run":
    if run := open_library(folder).topics():
        return run
    raise NotFoundError("the library has no topics yet; run 'ontodoc topics' to find them")


def new_run(texts: "TextFile | None", folder: Path, settings: dict[str, Any]) -> "Run":
    if texts:
        run = texts.find_topics(**settings)
        say(f"Found {len(run.topics)} topics for {len(run.weights):,} of {len(texts.by_id):,} documents.")
    else:
        library = open_library(folder)
        run = library.find_topics(**settings)
        say(f"Stored {len(run.topics)} topics for {len(run.weights):,} of {library.count():,} papers.")
    return run


def as_json(value: object) -> bytes:
    from msgspec import json

    return json.encode(value)


def run_json(run: "Run") -> bytes:
    from msgspec.structs import asdict

    return as_json(asdict(run) | {"documents": run.main_topics})


def run_lines(run: "Run") -> Iterator[str]:
    yield "topic  documents   npmi  name and top words"
    for number, topic in enumerate(run.topics, 1):
        yield f"{number:5}  {topic.size:9,}  {topic.npmi:5.2f}  {topic.name}"
        yield f"{'':25}  {' '.join(topic.words)}"


def comparison_lines(comparison: "Comparison") -> Iterator[str]:
    yield "method          npmi  diversity  npmi of each topic"
    for score in comparison.scores:
        each = " ".join(f"{topic.npmi:.2f}" for topic in score.topics)
        yield f"{score.method:12}  {score.npmi:6.3f}  {score.diversity:9.2f}  {each}"
    if comparison.differences:
        yield f"\nWelch's t-tests, with Bonferroni's correction; * marks p < {options.SIGNIFICANCE}"
        yield "better        worse            gap       t       p"
    for pair in comparison.differences:
        mark = " *" if pair.is_significant else ""
        yield f"{pair.better:12}  {pair.worse:12}  {pair.gap:6.3f}  {pair.t:6.2f}  {pair.p:6.4f}{mark}"

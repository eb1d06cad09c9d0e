"""A library's topic run as triples. Papers' weights are not here: they are part of each paper."""

from collections.abc import Iterator

from ontodoc.graph.mapping.terms import date, literal, typed
from ontodoc.graph.vocabulary import expand
from ontodoc.topics.run import Run


def statements(run: Run) -> Iterator[str]:
    yield from _about(
        run.iri,
        {
            "rdf:type": f"<{expand('od:TopicRun')}>",
            "od:topicMethod": literal(run.method),
            "od:topicModel": run.model and literal(run.model),
            "od:cut": None if run.cut is None else typed(f"{run.cut:f}", "decimal"),
            "od:seed": typed(run.seed, "integer"),
            "prov:endedAtTime": run.time and date(run.time),
        },
    )
    for rank, topic in enumerate(run.topics, 1):
        yield from _about(
            topic.iri,
            {
                "rdf:type": f"<{expand('od:Subject')}>",
                "rdfs:label": literal(topic.name),
                "od:rank": typed(rank, "integer"),
                "od:topWords": literal(", ".join(topic.words)),
                "od:coherence": typed(f"{topic.npmi:f}", "decimal"),
                "prov:wasGeneratedBy": f"<{run.iri}>",
            },
        )


def _about(iri: str | None, facts: dict[str, str | None]) -> Iterator[str]:
    return (f"<{iri}> <{expand(name)}> {value} ." for name, value in facts.items() if value)

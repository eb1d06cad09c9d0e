"""The ResearchArea and Language ontologies, written from the tables that the rest of OntoDoc uses.

`python -m ontodoc.graph.schemes` writes both files again.
"""

from collections.abc import Iterator

from ontodoc.graph.mapping.terms import literal
from ontodoc.graph.ontology import FOLDER
from ontodoc.graph.vocabulary import PREFIXES
from ontodoc.normalize.languages import languages
from ontodoc.subjects.schemes import areas

_AREA_TERMS = """\
<https://w3id.org/ontodoc/area> a owl:Ontology ;
    rdfs:label "ResearchArea"@en ;
    rdfs:comment "The ACM Computing Classification System of 1998. Its codes and labels are copyright ACM."@en .

area:scheme a owl:NamedIndividual, skos:ConceptScheme ;
    rdfs:label "ACM CCS 1998"@en .

od:ResearchArea a owl:Class ;
    rdfs:label "Research area"@en ;
    rdfs:comment "A node of the ACM Computing Classification System of 1998."@en ;
    rdfs:subClassOf skos:Concept .

od:hasSubArea a owl:ObjectProperty ;
    rdfs:label "has sub-area"@en ;
    rdfs:comment "An area one level below this one."@en ;
    rdfs:domain od:ResearchArea ;
    rdfs:range od:ResearchArea ;
    owl:inverseOf od:isSubAreaOf .

od:isSubAreaOf a owl:ObjectProperty ;
    rdfs:label "is sub-area of"@en ;
    rdfs:comment "The area one level above this one."@en ;
    rdfs:subPropertyOf skos:broader .

skos:Concept a owl:Class ; rdfs:label "Concept"@en ; rdfs:comment "An entry of a vocabulary."@en .
skos:ConceptScheme a owl:Class ; rdfs:label "Concept scheme"@en ; rdfs:comment "A vocabulary."@en .
skos:broader a owl:ObjectProperty ; rdfs:label "broader"@en ; rdfs:comment "The next more general concept."@en .
skos:inScheme a owl:ObjectProperty ; rdfs:label "in scheme"@en ; rdfs:comment "The concept's vocabulary."@en .
skos:notation a owl:DatatypeProperty ; rdfs:label "notation"@en ; rdfs:comment "The concept's code."@en .
skos:prefLabel a owl:AnnotationProperty ; rdfs:label "preferred label"@en ; rdfs:comment "The concept's name."@en .
skos:scopeNote a owl:AnnotationProperty ; rdfs:label "scope note"@en ; rdfs:comment "What the concept covers."@en .
"""

_LANGUAGE_TERMS = """\
<https://w3id.org/ontodoc/language> a owl:Ontology ;
    rdfs:label "Language"@en ;
    rdfs:comment "The languages of ISO 639-2, with the codes and names of its registration authority."@en .

od:Language a owl:Class ;
    rdfs:label "Language"@en ;
    rdfs:comment "A language of ISO 639-2."@en ;
    rdfs:subClassOf dcterms:LinguisticSystem .

od:codeISO639 a owl:DatatypeProperty, owl:FunctionalProperty ;
    rdfs:label "ISO 639 code"@en ;
    rdfs:comment "The language's three-letter terminology code."@en ;
    rdfs:domain od:Language .

od:otherCodeISO639 a owl:DatatypeProperty ;
    rdfs:label "other ISO 639 code"@en ;
    rdfs:comment "The language's bibliographic code where that differs, and its two-letter code."@en ;
    rdfs:domain od:Language .

od:nameISO639 a owl:DatatypeProperty ;
    rdfs:label "ISO 639 name"@en ;
    rdfs:comment "The language's name in English."@en ;
    rdfs:domain od:Language .

dcterms:LinguisticSystem a owl:Class ; rdfs:label "Linguistic system"@en ; rdfs:comment "A language of any kind."@en .
"""


def _areas() -> Iterator[list[str]]:
    for area in areas().values():
        label = literal(area.label)
        facts = [f"area:{area.code} a owl:NamedIndividual, od:ResearchArea", f'skos:notation "{area.code}"']
        facts += f"skos:prefLabel {label}", f"rdfs:label {label}", "skos:inScheme area:scheme"
        if area.descriptors:
            facts.append(f"skos:scopeNote {literal('; '.join(area.descriptors))}")
        if area.parent:
            facts += f"od:isSubAreaOf area:{area.parent}", f"skos:broader area:{area.parent}"
        if children := [f"area:{child.code}" for child in areas().values() if child.parent == area.code]:
            facts.append(f"od:hasSubArea {', '.join(children)}")
        yield facts


def _languages() -> Iterator[list[str]]:
    for code, bibliographic, alpha2, name in languages().values():
        facts = [f"language:{code} a owl:NamedIndividual, od:Language", f'od:codeISO639 "{code}"']
        facts += [f'od:otherCodeISO639 "{other}"' for other in (bibliographic, alpha2) if other]
        yield [*facts, f"od:nameISO639 {literal(name)}", f"rdfs:label {literal(name)}"]


def _turtle(prefixes: str, terms: str, individuals: Iterator[list[str]]) -> str:
    head = "".join(f"@prefix {prefix}: <{PREFIXES[prefix]}> .\n" for prefix in prefixes.split())
    body = [" ;\n    ".join(facts) + " .\n" for facts in individuals]
    return "\n".join(["# Written by python -m ontodoc.graph.schemes.", head, terms, *body])


def files() -> dict[str, str]:
    return {
        "research-area.ttl": _turtle("od area owl rdfs skos", _AREA_TERMS, _areas()),
        "language.ttl": _turtle("od language dcterms owl rdfs", _LANGUAGE_TERMS, _languages()),
    }


if __name__ == "__main__":
    for file_name, text in files().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8")

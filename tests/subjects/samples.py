"""Papers and a vocabulary written for these tests."""

import random

RETRIEVAL = {
    "title": "Query expansion for web search engines",
    "abstract": "We study relevance feedback for ranking documents in a search engine. Queries are expanded with terms "
    "from the best retrieved documents, which improves precision and recall on TREC retrieval test collections.",
}
LOGIC = {
    "title": "Cut elimination for a modal sequent calculus",
    "abstract": "We give a sequent calculus for an intuitionistic modal logic, prove cut elimination, and show that "
    "its proofs are sound and complete for Kripke semantics. Decidability of the logic follows.",
}
MEDICINE = {
    "title": "Vitamin D and bone density in older women",
    "abstract": "Serum levels were measured in 412 postmenopausal women at a rural clinic. Patients who lacked it had "
    "lower bone density and more hip fractures during five years of follow-up, after adjusting for age and diet.",
}
FRENCH = {
    "title": "Expansion de requêtes pour les moteurs de recherche",
    "abstract": "Nous étudions le classement des documents dans un moteur de recherche, et nous montrons que cette "
    "méthode améliore la précision sur les collections de test TREC.",
}

NATURE = "https://example.org/nature/"
VOCABULARY = f"""
@prefix : <{NATURE}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Nature"@en ; skos:hasTopConcept :animals, :rocks .
:animals skos:prefLabel "Tiere"@de, "Animals"@en ; skos:narrower :birds .
:birds skos:prefLabel "Birds" .
:fish a skos:Concept ; skos:prefLabel "Fish"@en ; skos:altLabel "Fishes"@en ; skos:broader :animals .
:rocks skos:prefLabel "Rocks"@en ; skos:notation "552" .
"""
WORDS = {
    "birds": "sparrow feather nest wing beak song migration egg flock plumage",
    "fish": "salmon gill fin river spawning trout scale reef shoal trawler",
    "rocks": "granite basalt quartz magma sediment erosion crystal mineral lava fault",
}
FILLER = "study survey record season region method sample change pattern result"


def nature_papers(each=12):
    generator = random.Random(0)
    return [
        {
            "title": f"The {' '.join(generator.sample(words.split(), 4))} of site {concept[0]}{number}",
            "abstract": "This is a study of the " + " ".join(generator.choices(f"{words} {FILLER}".split(), k=30)),
            "subjects": [NATURE + concept],
        }
        for concept, words in WORDS.items()
        for number in range(each)
    ]

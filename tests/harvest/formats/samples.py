"""One invented article, as each database and reference manager exports it."""

import json

TITLE = "Tides & Trees in Besançon"
ORCID = "0000-0002-1825-0097"
ABSTRACT = "We kept tide tables in trees."
_XML_TITLE = TITLE.replace("&", "&amp;")

MEDLINE = f"""
PMID- 90000007
OWN - NLM
IS  - 0000-0019 (Electronic)
VI  - 3
IP  - 2
DP  - 2008 Mar
TI  - Tides & Trees
      in Besançon.
PG  - 215-9
LID - S0000(08)1 [pii]
LID - 10.5555/T_1 [doi]
AB  - {ABSTRACT}
FAU - Müller, Jörg
AU  - Müller J
AUID- ORCID: {ORCID}
AD  - Harbour Institute, Brest. Electronic address: jm@harbour.example.
FAU - van der Vliet, H.
AU  - van der Vliet H
LA  - eng
PT  - Case Reports
JT  - Ports Today
MH  - *Tides/physiology
"""
WOS = f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, J
   van der Vliet, H
AF Müller, Jörg
   van der Vliet, H.
TI {TITLE}
SO Ports Today
DT Editorial Material
AB {ABSTRACT}
C1 [Müller, Jörg] Harbour Institute, Brest.
OI Muller, J./{ORCID}; Nobody, Else/0000-0002-1694-233X
CR Pell N, 1999, SALT REV, V9, P3
   Okafor A, 2001, PORTS, V1, P1
SN 0000-0019
PD MAR
PY 2008
VL 3
IS 2
BP 215
EP 219
DI 10.5555/T_1
ER

EF
"""
ENDNOTE = f"""%0 Journal Article
%T {TITLE}
%A Müller, Jörg
%A van der Vliet, H.
%J Ports Today
%V 3
%N 2
%P 215-219
%D 2008
%8 Mar
%@ 0000-0019
%X {ABSTRACT}
%R 10.5555/T_1
"""
ENDNOTE_XML = f"""<?xml version="1.0" encoding="UTF-8"?><xml><records><record><ref-type>17</ref-type>
<contributors><authors><author><style>Müller, Jörg</style></author><author>van der Vliet, H.</author></authors>
</contributors><titles><title><style>Tides &amp; </style><style face="italic">Trees</style><style> in Besançon</style>
</title><secondary-title>Ports Today</secondary-title></titles><pages>215-219</pages><volume>3</volume>
<number>2</number><dates><year>2008</year><pub-dates><date>Mar</date></pub-dates></dates><isbn>0000-0019</isbn>
<abstract>{ABSTRACT}</abstract><electronic-resource-num>10.5555/T_1</electronic-resource-num></record></records></xml>
"""
JATS = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Publishing DTD v1.2//EN" "JATS-journalpublishing1.dtd">
<article article-type="case-report"><front><journal-meta><journal-title-group><journal-title>Ports Today</journal-title>
</journal-title-group><issn>0000-0019</issn></journal-meta><article-meta>
<article-id pub-id-type="doi">10.5555/T_1</article-id><title-group><article-title>Tides &amp; <italic>Trees</italic> in
Besan&ccedil;on<xref ref-type="fn" rid="f1">*</xref></article-title></title-group><contrib-group>
<contrib contrib-type="author"><contrib-id contrib-id-type="orcid">https://orcid.org/{ORCID}</contrib-id>
<name><surname>Müller</surname><given-names>Jörg</given-names></name><xref ref-type="aff" rid="a1">1</xref></contrib>
<contrib contrib-type="author"><name><surname>van der Vliet</surname><given-names>H.</given-names></name></contrib>
<contrib contrib-type="editor"><name><surname>Handler</surname><given-names>Ed</given-names></name></contrib>
</contrib-group><aff id="a1"><label>1</label><institution>Harbour Institute</institution><city>Brest</city></aff>
<pub-date pub-type="epub"><day>30</day><month>12</month><year>2007</year></pub-date>
<pub-date pub-type="ppub"><month>3</month><year>2008</year></pub-date><volume>3</volume><issue>2</issue>
<fpage>215</fpage><lpage>219</lpage><related-article>10.5555/other</related-article>
<abstract abstract-type="teaser"><p>Tides!</p></abstract><abstract><title>Summary</title><p>{ABSTRACT}</p></abstract>
</article-meta></front><body><p>Text.</p></body><back><ref-list><ref><label>1</label><element-citation><person-group>
<name><surname>Pell</surname><given-names>N</given-names></name></person-group><article-title>Salt</article-title><year
>1999</year></element-citation></ref><ref><mixed-citation>Okafor A (2001) <source>Ports</source> 1.</mixed-citation>
</ref></ref-list></back></article>
"""
MODS = f"""<?xml version="1.0" encoding="UTF-8"?><mods xmlns="http://www.loc.gov/mods/v3">
<titleInfo><title>{_XML_TITLE}</title></titleInfo><name type="personal"><namePart>Müller, Jörg</namePart>
<namePart type="date">1961-</namePart></name><name><namePart type="family">van der Vliet</namePart>
<namePart type="given">H.</namePart><role><roleTerm type="code">aut</roleTerm></role></name>
<name><namePart>Pell, Norris</namePart><role><roleTerm>translator</roleTerm></role></name>
<abstract>{ABSTRACT}</abstract><identifier type="doi">10.5555/T_1</identifier><relatedItem type="host">
<titleInfo><title>Ports Today</title></titleInfo><genre>periodical</genre><identifier type="issn">0000-0019</identifier>
<part><date>2008-03</date><detail type="volume"><number>3</number></detail><detail type="issue"><number>2</number>
</detail><extent unit="page"><start>215</start><end>219</end></extent></part></relatedItem></mods>
"""


def marc(*fields):
    """Each field is its tag, and then its subfields' codes and texts by turns."""
    texts = (
        f'<m:datafield tag="{tag}">'
        + "".join(f'<m:subfield code="{c}">{t}</m:subfield>' for c, t in zip(parts[::2], parts[1::2], strict=True))
        + "</m:datafield>\n"
        for tag, *parts in fields
    )
    return f'<m:record xmlns:m="http://www.loc.gov/MARC21/slim">{"".join(texts)}</m:record>'


MARC = marc(
    ("024", "a", "10.5555/T_1", "2", "doi"),
    ("100", "a", "Müller, Jörg,", "d", "1961-", "e", "author."),
    ("245", "a", f"{_XML_TITLE} /", "c", "by Jörg Müller."),
    ("520", "a", ABSTRACT),
    ("700", "a", "van der Vliet, H."),
    ("773", "t", "Ports Today.", "g", "Vol. 3, no. 2 (Mar. 2008), p. 215-219", "x", "0000-0019"),
)
CROSSREF = {
    "type": "journal-article", "title": [_XML_TITLE], "container-title": ["Ports Today"], "DOI": "10.5555/T_1",
    "author": [
        {"given": "Jörg", "family": "Müller", "ORCID": ORCID, "affiliation": [{"name": "Harbour Institute, Brest"}]},
        {"given": "H.", "family": "van der Vliet"},
    ],
    "issued": {"date-parts": [[2007, 12, 30]]}, "published-print": {"date-parts": [[2008, 3]]}, "volume": "3",
    "issue": "2", "page": "215-219", "ISSN": ["0000-0019"],
    "abstract": f"<jats:title>Abstract</jats:title><jats:p>{ABSTRACT}</jats:p>",
    "reference": [{"unstructured": "Pell N (1999) Salt"}, {"author": "Okafor", "year": "2001", "DOI": "10.5555/p"}],
}  # fmt: skip
OPENALEX = {
    "id": "https://openalex.org/W7", "doi": "https://doi.org/10.5555/T_1", "title": TITLE, "type": "article",
    "publication_year": 2008, "publication_date": "2008-03", "best_oa_location": None,
    "authorships": [
        {"author": {"display_name": "Jörg Müller", "orcid": ORCID},
         "institutions": [{"display_name": "Harbour Institute, Brest"}]},
        {"author": {"display_name": "H. van der Vliet", "orcid": None}},
    ],
    "primary_location": {"source": {"display_name": "Ports Today", "issn": ["0000-0019"]}},
    "biblio": {"volume": "3", "issue": "2", "first_page": "215", "last_page": "219"},
    "abstract_inverted_index": {word: [place] for place, word in reversed(list(enumerate(ABSTRACT.split())))},
}  # fmt: skip

_BOTH = '"Müller, Jörg; van der Vliet, H."'
EXPORTS = {
    "pubmed.nbib": MEDLINE,
    "pubmed.txt": MEDLINE,
    "savedrecs.txt": WOS,
    "a.enw": ENDNOTE,
    "endnote.xml": ENDNOTE_XML,
    "jats.nxml": JATS,
    "mods.xml": MODS,
    "marc.xml": MARC,
    "crossref.json": json.dumps({"status": "ok", "message": {"items": [CROSSREF]}}, ensure_ascii=False, indent=1),
    "openalex.json": json.dumps({"meta": {"count": 1}, "results": [OPENALEX]}, ensure_ascii=False),
    "savedrecs.tsv": "PT\tAF\tTI\tSO\tAB\tC1\tOI\tCR\tSN\tPD\tPY\tVL\tIS\tBP\tEP\tDI\n"
    f"J\t{_BOTH}\t{TITLE}\tPorts Today\t{ABSTRACT}\t[Müller, Jörg] Harbour Institute, Brest\tMuller, Jorg/{ORCID}\t"
    "Pell N, 1999, SALT REV; Okafor A, 2001, PORTS\t0000-0019\tMAR\t2008\t3\t2\t215\t219\t10.5555/T_1\n",
    "dimensions.csv": '"About the data: Exported on Jan 01, 2024."\n'
    "Rank,DOI,Title,Abstract,Source title,ISSN,Publication date,PubYear,Volume,Issue,Pagination,"
    "Publication Type,Authors\n"
    f"1,10.5555/T_1,{TITLE},{ABSTRACT},Ports Today,0000-0019,2008-03,2008,3,2,215-219,Article,{_BOTH}\n",
    "ebsco.csv": "title,publicationDate,authors,abstract,docType,source,issn,pageStart,pageEnd,volume,issue,doi\n"
    f'{TITLE},20080300,"Müller, Jörg ; van der Vliet, H.",{ABSTRACT},Article,Ports Today,'
    '="00000019",215,219,3,2,10.5555/T_1\n',
}

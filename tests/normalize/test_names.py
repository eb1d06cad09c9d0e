import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontodoc.normalize.names import inverted_name, name_parts, names_institution, parse_name, split_names


@pytest.mark.parametrize(
    ("text", "name", "family"),
    [
        ("Ada Lovelace", "Ada Lovelace", "Lovelace"),
        ("Lovelace, Ada", "Ada Lovelace", "Lovelace"),
        ("LOVELACE, ADA MARY", "Ada Mary Lovelace", "Lovelace"),
        ("Ahumada Sempoal, Miguel Angel", "Miguel Angel Ahumada Sempoal", "Ahumada Sempoal"),
        ("van der Vliet, H.", "H. van der Vliet", "van der Vliet"),
        ("Vliet, Henk van der", "Henk van der Vliet", "van der Vliet"),
        ("Henk van der Vliet", "Henk van der Vliet", "van der Vliet"),
        ("Steele, Jr., Guy L.", "Guy L. Steele Jr.", "Steele"),
        ("Steele, Guy L., Jr.", "Guy L. Steele Jr.", "Steele"),
        ("Guy L. Steele, Jr.", "Guy L. Steele Jr.", "Steele"),
        ("Okafor JA", "J. A. Okafor", "Okafor"),
        ("de la Cruz M.-J.", "M.-J. de la Cruz", "de la Cruz"),
        ("Wei LI", "Wei Li", "Li"),
        ("and Mei Tanaka*,†,1", "Mei Tanaka", "Tanaka"),
        ("Prof. Dr. Jörg Weiß, PhD", "Jörg Weiß", "Weiß"),
        ("Austen, Jane, 1775-1817", "Jane Austen", "Austen"),
        ("J&#246;rg Sander", "Jörg Sander", "Sander"),
        ("Carmen de los Santos", "Carmen de los Santos", "de los Santos"),
        ("Aisha binti Omar", "Aisha binti Omar", "binti Omar"),
        ("Escola, Mira", "Mira Escola", "Escola"),
        ("Nora Corp", "Nora Corp", "Corp"),
        ("Plato", "Plato", "Plato"),
    ],
)
def test_people(text, name, family):
    author = parse_name(text)
    assert (author.name, name_parts(author)[1], author.is_organization) == (name, family, False)
    assert parse_name(inverted_name(author)).name == name


@pytest.mark.parametrize(
    "text",
    ["The ATLAS Collaboration", "{Barnes and Noble}", "Food and Agriculture Organization", "Faculdade de Letras"],
)
def test_an_organization_is_never_split_or_inverted(text):
    assert [(a.name, a.is_organization) for a in split_names(text)] == [(text.strip("{}"), True)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada Lovelace, Alan Turing, and Grace Hopper", ["Ada Lovelace", "Alan Turing", "Grace Hopper"]),
        ("Lovelace, Ada; Turing, Alan", ["Ada Lovelace", "Alan Turing"]),
        ("Lovelace, Ada and Turing, Alan", ["Ada Lovelace", "Alan Turing"]),
        ("Lovelace, A., van der Vliet, H. J., & Turing, A.", ["A. Lovelace", "H. J. van der Vliet", "A. Turing"]),
        ("Lovelace A, Turing AM", ["A. Lovelace", "A. M. Turing"]),
        ("Guy Steele, Jr., Alan Turing", ["Guy Steele Jr.", "Alan Turing"]),
        ("Bin Li, Alan Turing", ["Bin Li", "Alan Turing"]),
        ("Mei Du, Alan Turing", ["Mei Du", "Alan Turing"]),
        ("Van Der Vliet, Henk Jan", ["Henk Jan Van Der Vliet"]),
        ("Ada Lovelace1,2, Alan Turing3", ["Ada Lovelace", "Alan Turing"]),
    ],
)
def test_lists(text, names):
    assert [author.name for author in split_names(text)] == names


@pytest.mark.parametrize(
    ("text", "expected"),
    [("2Universität Trier", True), ("Escola de Minas", True), ("Bell Labs", True), ("Mira Escola", False)],
)
def test_the_words_of_an_affiliation(text, expected):
    assert names_institution(text) is expected


def test_an_address_and_an_orcid_leave_the_name():
    author = parse_name("Carberry, Josiah (0000-0002-1825-0097) <jc@example.org>")
    assert (author.name, author.orcid, author.email) == ("Josiah Carberry", "0000-0002-1825-0097", "jc@example.org")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*" ,;.{}*1-", "Jr.", "van", "A", "Ng", " and ", "Team"])).map("".join))
def test_any_text_gives_tidy_names(text):
    for author in split_names(text):
        assert author.name == author.name.strip()
        assert name_parts(author)[1]

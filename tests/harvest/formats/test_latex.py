import pytest

from harvest.bibliography.latex import latex_to_text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"We bound it by $\alpha$ in all cases, well-known or not -- and stop.",
            "We bound it by α in all cases, well-known or not – and stop.",
        ),
        (
            r"See \emph{the first of three parts} and then \' etude two or three",
            "See the first of three parts and then étude two or three",
        ),
        (r"Cut \label{what is not shown at all} out of the plain words here", "Cut out of the plain words here"),
    ],
)
def test_prose_around_commands_is_kept_in_order(latex, text):
    assert latex_to_text(latex) == text

"""DSpace's Simple Archive Format: a folder for each item, with its metadata and its PDF."""

import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ontodoc.export.dspace import dspace_fields
from ontodoc.export.dublin_core import DECLARATION
from ontodoc.record import Paper

ITEM_FILES = ("dublin_core.xml", "metadata_dcterms.xml", "metadata_oaire.xml", "contents", "collections", "paper.pdf")
_FIELD = re.compile(r"(\w+)\.(\w+)(?:\.(\w+))?(?:\[(.+)\])?")


def write(
    papers: Iterable[Paper],
    out: BinaryIO,
    *,
    collection: str = "",
    pdf_of: Callable[[Paper], Path | None] | None = None,
) -> None:
    """As the zip file that DSpace's batch import takes. Its members have no date, so an export is repeatable."""
    with ZipFile(out, "w") as archive:
        for paper in papers:
            for name, content in item_files(paper, collection, pdf_of and pdf_of(paper)).items():
                member = ZipInfo(f"{paper.id}/{name}")
                member.external_attr, member.compress_type = 0o100644 << 16, ZIP_DEFLATED
                if isinstance(content, bytes):
                    archive.writestr(member, content)
                    continue
                with content.open("rb") as pdf, archive.open(member, "w") as copy:
                    shutil.copyfileobj(pdf, copy)


def item_files(paper: Paper, collection: str, pdf: Path | None) -> dict[str, bytes | Path]:
    """By name. Each schema but "dc" has a file of its own."""
    values: dict[str, list[str]] = defaultdict(list)
    for field, texts in dspace_fields(paper.record).items():
        schema, element, qualifier, language = _FIELD.findall(field)[0]
        attributes = f'element="{element}" qualifier="{qualifier or "none"}"' + f' language="{language}"' * bool(
            language
        )
        values[schema] += [f"  <dcvalue {attributes}>{escape(text, quote=False)}</dcvalue>\n" for text in texts]
    files: dict[str, bytes | Path] = {"contents": b"paper.pdf\tbundle:ORIGINAL\n" if pdf else b""}
    for schema in dict.fromkeys(("dc", *values)):
        document = f'{DECLARATION}<dublin_core schema="{schema}">\n{"".join(values[schema])}</dublin_core>\n'
        files["dublin_core.xml" if schema == "dc" else f"metadata_{schema}.xml"] = document.encode()
    if collection:
        files["collections"] = f"{collection}\n".encode()
    if pdf:
        files["paper.pdf"] = pdf
    return files

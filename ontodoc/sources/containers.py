"""Files that are no text. A workbook is read, and the others are refused by name."""

import re
from zipfile import BadZipFile, ZipFile

from ontodoc.errors import InputError
from ontodoc.sources.items import SourceFile

_UNPACK, _AS_TABLE, _AS_PDF = "unpack it first", "save it as .xlsx or CSV", "save it as PDF"
_BY_OPENING = {  # which lacks its zeros
    rb"PK\x03\x04.{0,40}mimetypeapplication/vnd.oasis.opendocument.spreadsheet": ("an OpenDocument sheet", _AS_TABLE),
    rb"PK\x03\x04.{0,40}mimetypeapplication/(?:vnd.oasis|epub)": ("an OpenDocument or EPUB file", _AS_PDF),
    rb"PK\x03\x04.*(?:word|ppt)/": ("a Word or PowerPoint file", _AS_PDF),
    rb"PK\x03\x04.*(?:xl/|\[Content_Types\].xml)": ("a damaged or binary Office file", _AS_TABLE),
    rb"PK[\x03\x05][\x04\x06]": ("a zip archive", _UNPACK),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": ("a compressed file", _UNPACK),
    rb"7z\xbc\xaf|Rar!\x1a|[^\n]{1,300}ustar[ 0]{2}": ("an archive", _UNPACK),
    rb"\xd0\xcf\x11\xe0": ("an old or encrypted Office file", f"{_AS_TABLE}, without a password"),
    rb"SQLite format 3": ("a database", "export its records as RIS, BibTeX or CSL-JSON"),
    rb"\d{5}[acdnp][a-z]{2}.{2}22\d{5}.{3}4500": ("binary MARC", "convert it to MARCXML"),
    rb"\{\\rtf|%!PS|AT&TFORM": ("an RTF, PostScript or DjVu document", _AS_PDF),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*[\x08-\xff]|RIFF.{0,4}WEBP": ("a picture", _AS_PDF),
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def is_workbook(file: SourceFile) -> bool:
    if not file.opening.startswith(b"PK\x03\x04"):
        return False
    try:
        with ZipFile(file.path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (BadZipFile, NotImplementedError, ValueError):
        return False


def refuse_binary(file: SourceFile) -> None:
    for opening, (name, advice) in _BY_OPENING.items():
        if re.match(opening, file.opening, re.DOTALL):
            raise InputError(f"this is {name}, which OntoDoc does not read: {advice}")
    if len(_CONTROL.findall(start := file.head[:2000])) > len(start) // 20 + 2:
        raise InputError("this is no text, and in no format that OntoDoc reads")

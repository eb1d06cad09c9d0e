"""The text of PDFs, page by page. It is the PDF's, so it is never public."""

import zlib

from msgspec import json

from ontodoc.ledger.tables.table import Table


class Texts(Table):
    def exist(self) -> bool:
        return bool(self.value("SELECT 1 FROM texts"))

    def pdfs_read(self) -> set[str]:
        return set(self.column("SELECT pdf FROM texts"))

    def put(self, pdf: str, pages: list[str]) -> None:
        packed = zlib.compress(json.encode(pages), 1)
        if packed != self.value("SELECT pages FROM texts WHERE pdf = ?", pdf):
            self.db.execute("REPLACE INTO texts VALUES (?, ?)", (pdf, packed))
            self.ledger.invalidate_graph(self.column("SELECT paper FROM held_lists WHERE list = ?", pdf))

    def of_paper(self, paper: int) -> list[list[str]]:
        """The pages of each PDF of a live paper."""
        sql = "SELECT pages FROM held_lists JOIN texts ON pdf = list WHERE paper = ? AND is_live ORDER BY place"
        return [json.decode(zlib.decompress(packed)) for packed in self.column(sql, paper)]

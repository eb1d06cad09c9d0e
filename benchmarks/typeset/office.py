"""Runs LibreOffice, with TeX Live's stand-ins for the usual word-processor fonts."""

import os
import subprocess
import tempfile
from pathlib import Path

_FONTS = ["TeXGyreTermesX-Regular.otf", "TeXGyrePagellaX-Regular.otf", "Carlito-Regular.ttf"]
_UPRIGHT = "<selectfont><rejectfont><glob>*Slanted*</glob></rejectfont></selectfont>"  # or it passes for the regular


def convert(sources: list[str]) -> list[bytes]:
    """The PDFs of flat OpenDocument texts. One call takes them all, since LibreOffice is slow to start."""
    fonts = subprocess.run(["kpsewhich", *_FONTS], capture_output=True, text=True, check=True).stdout.split()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        places = "".join(f"<dir>{Path(font).parent}</dir>" for font in fonts)
        (folder / "fonts.conf").write_text(f"<fontconfig>{places}{_UPRIGHT}<cachedir>{folder}</cachedir></fontconfig>")
        files = [folder / f"{number}.fodt" for number in range(len(sources))]
        for file, source in zip(files, sources, strict=True):
            file.write_text(source.strip(), encoding="utf-8")
        command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", "--convert-to", "pdf"]
        environment = os.environ | {"FONTCONFIG_FILE": str(folder / "fonts.conf")}
        if files:
            subprocess.run([*command, *files], cwd=folder, env=environment, capture_output=True, check=True)
        return [file.with_suffix(".pdf").read_bytes() for file in files]

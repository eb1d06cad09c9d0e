import io
import zipfile


def exported(library, name):
    """As text, also where the format is a zip file."""
    library.export(name, out := io.BytesIO())
    if not zipfile.is_zipfile(out):
        return out.getvalue().decode()
    with zipfile.ZipFile(out) as archive:
        return "".join(name + archive.read(name).decode(errors="replace") for name in archive.namelist())

from ontodoc import Record
from ontodoc.sources.formats import read_file
from ontodoc.sources.items import Failure, SourceFile


def items_in(path, **options):
    return list(read_file(SourceFile.at(path, **options)))


def records_in(path, **options):
    """As the file spelt them. An entry that cannot be read is a Record with its error."""
    items = items_in(path, **options)
    return [Record(error=item.cause) if isinstance(item, Failure) else item.record for item in items]

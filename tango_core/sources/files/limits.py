"""Past these, a file is refused. docs/reference.md lists them."""

# Of one file, or of all that an archive unpacks to. A million Shopify orders take about 1 GB.
MAX_BYTES = 8 * 10**9
# In a folder or an archive, and tables in a database.
MAX_FILES = 1_000
# Workbooks and state.json are held in memory whole. A cell takes 32 bytes.
MAX_WHOLE_BYTES = 250 * 10**6
MAX_WORKBOOK_BYTES = 2 * 10**9
MAX_WORKBOOK_CELLS = 50_000_000
MAX_LINE_BYTES = 4_000_000
# Only a description in HTML comes near this.
MAX_CELL_CHARACTERS = 1_000_000
MAX_NAME_CHARACTERS = 1_000
MAX_COLUMNS = 2_000
MAX_ROWS_PER_GROUP = 100_000
MAX_QUANTITY = 10**9
HEADER_WITHIN_ROWS = 30
# What a file may hold beside its data. A spreadsheet pads a table to 1,048,576 rows.
SPARE_CELLS = 5_000_000
SPARE_LINES = 2_200_000
SPARE_BYTES = 128 * 10**6


def is_mostly_empty(size: int, filled: int, spare: float = SPARE_CELLS) -> bool:
    """Whether reading would cost far more than the data is worth."""
    return size > spare + 20 * filled


def most_unpacked(workbook_bytes: int) -> int:
    """A real workbook unpacks to about ten times its size."""
    return 10**7 + 200 * workbook_bytes

"""Everything that is written to disk."""

from .atomic import check_destination, check_folder, is_stream, real_path, write_bytes
from .choices_document import (
    ChoicesV2,
    choices_document,
    choices_from,
    plain,
    question_document,
    question_from,
    read_unfinished_run,
)
from .documents import Count, Document, Number, array_of, as_type, parse_json, require
from .model_file import looks_like_model, read_model_file, write_model_file
from .project_document import (
    AskedV1,
    EarlierV1,
    FileV1,
    HeldV1,
    OutlineV1,
    ProjectV3,
    RunV2,
    block_document,
    block_from,
)
from .project_file import Archive, looks_like_project, read_project_file, refusing_damage, write_project_file
from .schema_document import ReadingV1, SchemaV1, SchemaV2, SchemaV3, SchemaV4, schema_document, schema_from
from .sheets import Sheet, check_sheet_name, write_sheet
from .table_cache import cache_of, cached_table

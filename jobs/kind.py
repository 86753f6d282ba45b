from jobs.layout import LAYOUT
from jobs.models import Job
from jobs.reading import read_job
from jobs.sameness import SAMENESS
from jobs.searchable import SEARCHABLE
from records.kinds import Kind

KIND = Kind(
    name="job",
    plural="jobs",
    model=Job,
    own_fields=(
        "company", "salary", "location", "education", "experience", "tags", "description", "heat", "expires_at",
    ),
    text_field="description",
    many=frozenset({"tags"}),
    verbatim=frozenset({"company", "description"}),
    read=read_job,
    sameness=SAMENESS,
    searchable=SEARCHABLE,
    layout=LAYOUT,
    closes=True,
    signs=(
        r"招聘|招募|诚聘|内推|实习|校招|社招|岗位|职位|薪|工程师|宣讲会"
        r"|\b(?:jobs?|careers?|hiring|positions?|vacanc\w+|salary|engineer|intern)\b|job(?:Posting|_|Url)"
    ),
)  # fmt: skip
